"""From rows of numbers to a data set that can be measured, with a record of all that was left out."""

from dataclasses import replace

import numpy as np

from dimscope.dataset import Dataset, noting
from dimscope.defaults import METRIC
from dimscope.errors import InputError
from dimscope.io.formats import VALUE_SETTINGS
from dimscope.io.messages import some
from dimscope.io.rows import Rows, is_missing
from dimscope.io.settings import ReadSettings
from dimscope.provenance import Provenance

# A column swamps the distances if it has most of the variance, and this many times that of any other.
SWAMPING_RATIO = 25
SCALE_FREE = ("seuclidean", "mahalanobis", "canberra", "hamming", "jaccard")


def standardised(values: np.ndarray) -> np.ndarray:
    """Unit variance in each column; a constant column becomes zero."""
    centred = values - values.mean(axis=0, dtype=float)
    centred /= np.where(np.ptp(centred, axis=0) > 0, centred.std(axis=0), np.inf)
    return centred


def _is_square(values: np.ndarray) -> bool:
    return values.shape == (len(values), len(values))


def _looks_like_distances(values: np.ndarray) -> bool:
    """Square, about zero on the diagonal, and symmetric or filled on one side only."""
    if not _is_square(values) or len(values) <= 3:
        return False
    row, column = np.nan_to_num([values[0], values[:, 0]])
    largest = max(row.max(), column.max())
    slack = 1e-5 * largest
    hollow = largest > 0 and np.all(np.abs(np.nan_to_num(values.diagonal())) <= slack)
    one_sided = not row.any() or not column.any()
    return bool(hollow and (one_sided or np.allclose(row, column, atol=slack)))


def _incomplete_rows(rows: Rows, wanted: np.ndarray, settings: ReadSettings) -> np.ndarray:
    """The wanted rows that lack a value. Most of them may, but only if the user chose the columns."""
    gaps = is_missing(rows.values.reshape(len(wanted), -1), settings.missing)
    incomplete = gaps.any(axis=1) & wanted
    if rows.weights is not None:
        incomplete |= is_missing(rows.weights, settings.missing) & wanted
    lacking, total = incomplete.sum(), wanted.sum()
    if lacking == total or (lacking > total / 2 and settings.columns is None):
        worst = rows.column_name(int(gaps[wanted].sum(axis=0).argmax()))
        raise InputError(
            f"{lacking:,} of {total:,} rows lack a value, most often in column {worst}. "
            "Choose `columns` that are filled in"
        )
    return incomplete


def _refuse_infinities(rows: Rows, kept: np.ndarray) -> None:
    infinite = np.isinf(rows.values.reshape(len(kept), -1)) & kept[:, None]
    if infinite.any():
        row, column = np.argwhere(infinite)[0]
        raise InputError(f"row {row + 1} is infinite in column {rows.column_name(column)}")


def _usable_part(data: Dataset, rows: Rows, settings: ReadSettings) -> Dataset:
    """The rows that pass the filter and have all their values, with a count of the others."""
    wanted = np.ones(len(data), bool) if rows.wanted is None else rows.wanted
    if not wanted.any():
        raise InputError("no row passes the filter in `where`")
    incomplete = _incomplete_rows(rows, wanted, settings)
    kept = wanted & ~incomplete
    _refuse_infinities(rows, kept)
    if kept.all():
        return data
    dropped = {"outside the row filter": ~wanted, "with a missing value": incomplete}
    counts = {reason: int(which.sum()) for reason, which in dropped.items() if which.any()}
    return noting(data.take(np.flatnonzero(kept)), dropped_rows=counts)


def _balance_notes(rows: Rows, values: np.ndarray) -> list[str]:
    """Refuse one column that swamps the others. Several may be a flat shape in faint noise, so they get a note."""
    variances = values.var(axis=0, dtype=float)
    order = np.argsort(-variances)[: np.count_nonzero(variances)]
    ranked = variances[order]
    above_cliff = ranked[:-1] > SWAMPING_RATIO * ranked[1:]
    hold_most = ranked.cumsum()[:-1] > ranked.sum() / 2
    swamping = above_cliff & hold_most
    if not swamping[:4].any():
        return []

    count = swamping.argmax() + 1
    names = ", ".join(rows.column_name(place) for place in order[:count])
    share = f"{ranked[:count].sum() / ranked.sum():.1%} of the variance"
    advice = "Choose `columns`, or set `standardise` (to false, if the columns share a unit)"
    if count == 1:
        raise InputError(f"column {names} swamps the distances, with {share}. {advice}")
    return [f"Columns {names} hold {share}, so the others hardly count. {advice}."]


def _omission_notes(provenance: Provenance) -> list[str]:
    notes = []
    for reason in dict.fromkeys(provenance.left_out.values()):
        names = [name for name, why in provenance.left_out.items() if why == reason]
        notes.append(f"Left out {some(names)}: {reason}.")
    for reason, count in provenance.dropped_rows.items():
        notes.append(f"Dropped {count:,} of {provenance.rows_read:,} rows {reason}.")
    return notes


def _clean_points(data: Dataset, rows: Rows, settings: ReadSettings) -> Dataset:
    if settings.metric is None and _looks_like_distances(rows.values):
        raise InputError(
            "this looks like a distance matrix. Set `metric` to precomputed (or to euclidean, if the rows are points)"
        )
    data = noting(data, *rows.notes, columns=rows.columns, left_out=rows.left_out)
    data = _usable_part(data, rows, settings)
    user_has_chosen = settings.columns is not None or settings.standardise is not None
    if settings.standardise:
        data = replace(data, values=standardised(data.values))
    elif not user_has_chosen and data.values.ndim == 2 and data.metric not in SCALE_FREE:
        data = noting(data, *_balance_notes(rows, data.values))
    return noting(data, *_omission_notes(data.provenance))


def clean(rows: Rows, settings: ReadSettings) -> Dataset:
    n = len(rows.values)
    names = np.arange(1, n + 1) if rows.names is None else rows.names
    data = Dataset(rows.values, names, Provenance(metric=settings.metric or METRIC, rows_read=n), rows.weights)
    if data.has_coordinates:
        return _clean_points(data, rows, settings)
    settings.refuse(VALUE_SETTINGS, "a distance matrix")
    if not _is_square(rows.values):
        raise InputError(f"a distance matrix must be square; its shape is {rows.values.shape}")
    return data
