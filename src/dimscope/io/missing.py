"""What becomes of missing values: a few are filled in, and otherwise their rows are dropped."""

from dataclasses import dataclass

import numpy as np

from dimscope.errors import InputError
from dimscope.io.rows import Rows, is_missing
from dimscope.io.settings import ReadSettings
from dimscope.metrics import BOOLEAN_METRICS

FEW_GAPS = 0.1  # of the cells
# These ask whether two values are the same, which a predicted value never is.
MATCHING_METRICS = (*BOOLEAN_METRICS, "hamming")


@dataclass(frozen=True)
class Gaps:
    cells: np.ndarray  # whether each value is missing, with an image in one row
    dropped: np.ndarray  # which of the wanted rows go; the gaps of the others are filled
    scant: np.ndarray  # those that go, though others are filled, since they lack half of their values or more


def _are_few(cells: np.ndarray) -> bool:
    by_column = cells.sum(axis=0)
    return bool(by_column.sum() <= FEW_GAPS * cells.size and by_column.max() <= len(cells) / 2)


def find_gaps(rows: Rows, wanted: np.ndarray, settings: ReadSettings) -> Gaps:
    """Most rows may be dropped, but only if the user chose the columns or asked for it."""
    cells = is_missing(rows.values.reshape(len(wanted), -1), settings.missing)
    lacking = cells.sum(axis=1) * wanted
    scant = 2 * lacking >= cells.shape[1]
    fills = settings.gaps == "fill"
    if settings.gaps is None and settings.metric not in MATCHING_METRICS and lacking.any():
        fills = _are_few(cells[wanted & ~scant])
    dropped = scant.copy() if fills else lacking > 0
    if rows.weights is not None:
        dropped |= is_missing(rows.weights, settings.missing) & wanted

    count, total = dropped.sum(), wanted.sum()
    if count == total or (count > total / 2 and settings.columns is None and settings.gaps is None):
        worst = rows.column_name(int(cells[wanted].sum(axis=0).argmax()))
        raise InputError(
            f"{count:,} of {total:,} rows lack a value, most often in column {worst}. "
            "Choose `columns` that are filled in, or set `gaps`"
        )
    return Gaps(cells, dropped, scant & fills)
