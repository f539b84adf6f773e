"""Measure the intrinsic dimension of data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dimscope.geometry.smoothing import knn_smooth as knn_smooth
    from dimscope.spread.profile import SpreadProfile as SpreadProfile
    from dimscope.spread.profile import spread_profile as spread_profile

# Names load on first use, so that nobody waits for a library that they do not need.
_HOMES = {
    "SpreadProfile": "spread.profile",
    "knn_smooth": "geometry.smoothing",
    "spread_profile": "spread.profile",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'dimscope' has no attribute {name!r}")
    return getattr(import_module(f"dimscope.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
