"""The caption of each kind of plot."""

from functools import cache
from pathlib import Path

import yaml


@cache
def _captions() -> dict[str, str]:
    return yaml.safe_load(Path(__file__).with_name("captions.yaml").read_bytes())


def caption_of(plot: str) -> str:
    """`plot` names a function of `dimscope.plots`, as in "spread.circle"."""
    return _captions().get(plot, "")
