"""Data sets that a config entry can ask for by family.

The workflow's launcher imports this module, so a family is named here and loaded only when it is drawn.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from dimscope.provenance import Provenance

if TYPE_CHECKING:
    from dimscope.dataset import Dataset

# Each function takes a random generator and a number of rows.
FAMILIES = {
    "survey": "dimscope.datasets.survey:simulate",
    "dice": "dimscope.datasets.dice:simulate",
    "gaussians": "dimscope.datasets.families:gaussians",
    "shifts": "dimscope.datasets.families:shifts",
    "laplace": "dimscope.datasets.families:laplace",
    "skew-normal": "dimscope.datasets.families:skew_normal",
    "arc": "dimscope.datasets.families:arc",
    "two-bumps": "dimscope.datasets.families:two_bumps",
    "two-bumps-grid": "dimscope.datasets.families:two_bumps_grid",
    "triangles": "dimscope.datasets.families:triangles",
    "mixtures": "dimscope.datasets.families:mixtures",
    "pure-noise": "dimscope.datasets.families:pure_noise",
    "round-blobs": "dimscope.datasets.families:round_blobs",
    "blobs": "dimscope.datasets.families:blobs",
}


def simulate(seed: int, family: str, rows: int, noise: float = 0) -> "Dataset":
    """Draw from one of `FAMILIES`. `noise` is a share of each row's peak."""
    import numpy as np

    from dimscope.dataset import Dataset
    from dimscope.datasets.families import with_noise

    rng = np.random.default_rng(seed)
    draw = resolve_name(FAMILIES[family])
    values = draw(rng, rows)
    if noise:
        values = with_noise(rng, values, noise)
    return Dataset(values, names=np.arange(1, rows + 1), provenance=Provenance(rows_read=rows, seed=seed))
