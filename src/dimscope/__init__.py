"""Measure the intrinsic dimension of data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dimscope.version import __version__ as __version__

if TYPE_CHECKING:
    from dimscope.dataset import Dataset as Dataset
    from dimscope.errors import InputError as InputError
    from dimscope.estimate.estimator import IntrinsicDimension as IntrinsicDimension
    from dimscope.geometry.smoothing import knn_smooth as knn_smooth
    from dimscope.io.loading import load as load
    from dimscope.koopman.chart import KoopmanChart as KoopmanChart
    from dimscope.koopman.field import UnitVelocityField as UnitVelocityField
    from dimscope.measure.comparison import Comparison as Comparison
    from dimscope.measure.comparison import compare as compare
    from dimscope.measure.sampling import sample as sample
    from dimscope.spread.profile import SpreadProfile as SpreadProfile
    from dimscope.spread.profile import spread_profile as spread_profile
    from dimscope.transport.bundle import tangent_bundle as tangent_bundle
    from dimscope.transport.bundle import transport_curve as transport_curve
    from dimscope.transport.bundle import wasserstein as wasserstein
    from dimscope.transport.dimension import TransportDimension as TransportDimension

# Names load on first use, so that nobody waits for a library that they do not need.
_HOMES = {
    "load": "io.loading",
    "Dataset": "dataset",
    "sample": "measure.sampling",
    "IntrinsicDimension": "estimate.estimator",
    "compare": "measure.comparison",
    "Comparison": "measure.comparison",
    "spread_profile": "spread.profile",
    "SpreadProfile": "spread.profile",
    "knn_smooth": "geometry.smoothing",
    "wasserstein": "transport.bundle",
    "transport_curve": "transport.bundle",
    "tangent_bundle": "transport.bundle",
    "TransportDimension": "transport.dimension",
    "KoopmanChart": "koopman.chart",
    "UnitVelocityField": "koopman.field",
    "InputError": "errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'dimscope' has no attribute {name!r}")
    return getattr(import_module(f"dimscope.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
