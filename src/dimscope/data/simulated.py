"""Data sets that a config entry can ask for by family."""

from collections.abc import Callable
from typing import Any

import numpy as np

from dimscope.data import dice, survey
from dimscope.data.store import Dataset

FAMILIES: dict[str, Callable[..., np.ndarray]] = {"dice": dice.simulate, "survey": survey.simulate}


def simulate(seed: int, family: str, **options: Any) -> Dataset:
    values = FAMILIES[family](np.random.default_rng(seed), **options)
    return Dataset(values, np.arange(1, len(values) + 1)).noting(rows_read=len(values), seed=seed)
