"""Data sets that a config entry can ask for by family."""

from collections.abc import Callable

import numpy as np

from dimscope.datasets import dice, families, survey
from dimscope.io.store import Dataset

FAMILIES: dict[str, Callable[[np.random.Generator, int], np.ndarray]] = {
    "survey": survey.simulate,
    "dice": dice.simulate,
    "gaussians": families.gaussians,
    "shifts": families.shifts,
    "laplace": families.laplace,
    "skew-normal": families.skew_normal,
    "arc": families.arc,
    "two-bumps": families.two_bumps,
    "two-bumps-grid": families.two_bumps_grid,
    "pure-noise": families.pure_noise,
    "round-blobs": families.round_blobs,
    "blobs": families.blobs,
}


def simulate(seed: int, family: str, rows: int, noise: float = 0) -> Dataset:
    rng = np.random.default_rng(seed)
    values = FAMILIES[family](rng, rows)
    values = families.with_noise(rng, values, noise) if noise else values
    return Dataset(values, np.arange(1, rows + 1)).noting(rows_read=rows, seed=seed)
