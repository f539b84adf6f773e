"""From source files to a data set, with a record of all that was left out on the way."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from dimscope.checks import InputError
from dimscope.io.edges import read_edges
from dimscope.io.matrices import looks_like_distances
from dimscope.io.readers import TABLE_SETTINGS, read, refuse_settings, unpacked
from dimscope.io.rows import Rows, is_missing
from dimscope.io.store import Dataset
from dimscope.io.table import some
from dimscope.io.verify import DAMAGE, folder_digest, verify

# A column swamps the distances if it has most of the variance, and this many times that of any other.
SWAMPING_RATIO = 25
SCALE_FREE = ("seuclidean", "mahalanobis", "canberra", "hamming", "jaccard")


@contextmanager
def _naming(file: Path) -> Iterator[None]:
    """Whatever a library finds wrong with a file reaches the user as a message that names it."""
    try:
        yield
    except (ValueError, OSError, csv.Error, NotImplementedError, *DAMAGE) as error:
        raise InputError(f"{file}: {getattr(error, 'strerror', None) or error}") from None


def _read_all(files: list[Path], settings: dict[str, Any]) -> Rows:
    parts = []
    for file in files:
        with _naming(file):
            parts.append(read(file, settings))
        if (parts[-1].columns, parts[-1].values.shape[1:]) != (parts[0].columns, parts[0].values.shape[1:]):
            raise InputError(f"{file} does not have the same columns as {files[0]}")
    if len(parts) == 1:
        return parts[0]

    def joined(name: str) -> Any:
        arrays = [getattr(part, name) for part in parts]
        return None if arrays[0] is None else np.concatenate(arrays)

    rows = replace(
        parts[0],
        notes=[note for part in parts for note in part.notes],
        **{name: joined(name) for name in ("values", "names", "wanted", "weights")},
    )
    counted = rows.names is not None and len(np.unique(rows.names)) < len(rows.names)
    return replace(rows, names=None) if counted else rows


def _complete_rows(rows: Rows, settings: dict[str, Any]) -> tuple[np.ndarray, dict[str, int]]:
    """Which rows to keep, and how many go for each reason."""
    flat = rows.values.reshape(len(rows.values), -1)
    kept = np.ones(len(flat), bool) if rows.wanted is None else rows.wanted.copy()
    dropped = {"outside the row filter": int((~kept).sum())}
    if not kept.any():
        raise InputError("no row passes the filter in `where`")
    gaps = is_missing(flat, settings.get("missing", []))
    incomplete = gaps.any(axis=1) & kept
    if rows.weights is not None:
        incomplete |= is_missing(rows.weights, settings.get("missing", [])) & kept
    if incomplete.sum() > kept.sum() / 2 and ("columns" not in settings or incomplete.sum() == kept.sum()):
        worst = int(gaps[kept].sum(axis=0).argmax())
        raise InputError(
            f"{incomplete.sum():,} of {kept.sum():,} rows lack a value, most often in column "
            f"{_column_name(rows, worst)}. Choose `columns` that are filled in"
        )
    kept &= ~incomplete
    for row, column in np.argwhere(np.isinf(flat) & kept[:, None])[:1]:
        raise InputError(f"row {row + 1} is infinite in column {_column_name(rows, column)}")
    dropped["with a missing value"] = int(incomplete.sum())
    return kept, {reason: count for reason, count in dropped.items() if count}


def _column_name(rows: Rows, place: int) -> str:
    return repr(rows.columns[place]) if rows.columns else str(place + 1)


def _check_balance(rows: Rows, values: np.ndarray) -> list[str]:
    """Refuse one column that swamps the others. Several may be a flat shape in faint noise, so they get a note."""
    variances = values.var(axis=0, dtype=float)
    order = np.argsort(-variances)[: np.count_nonzero(variances)]
    ranked, ways_on = variances[order], "Choose `columns`, or set `standardise` (to false, if the columns share a unit)"
    cliffs = (ranked[:-1] > SWAMPING_RATIO * ranked[1:]) & (ranked.cumsum()[:-1] > ranked.sum() / 2)
    for last in np.flatnonzero(cliffs)[:1]:
        share = f"{ranked[: last + 1].sum() / ranked.sum():.1%} of the variance"
        if last == 0:
            raise InputError(f"column {_column_name(rows, order[0])} swamps the distances, with {share}. {ways_on}")
        if last < 4:
            names = ", ".join(_column_name(rows, place) for place in order[: last + 1])
            return [f"Columns {names} hold {share}, so the others hardly count. {ways_on}."]
    return []


def standardised(values: np.ndarray) -> np.ndarray:
    """Unit variance in each column; a constant column becomes zero."""
    centred = values - values.mean(axis=0, dtype=float)
    centred /= np.where(np.ptp(centred, axis=0) > 0, centred.std(axis=0), np.inf)
    return centred


def _clean(rows: Rows, settings: dict[str, Any]) -> Dataset:
    names = np.arange(1, len(rows.values) + 1) if rows.names is None else rows.names
    data = Dataset(rows.values, names, {"metric": settings.get("metric", "euclidean")}, rows.weights)
    if not data.has_coordinates:
        refuse_settings(settings, ("missing", "standardise"), "a distance matrix")
        return data.noting(rows_read=len(data))
    if "metric" not in settings and looks_like_distances(rows.values):
        raise InputError(
            "this looks like a distance matrix. Set `metric` to precomputed (or to euclidean, if the rows are points)"
        )
    kept, dropped = _complete_rows(rows, settings)
    data = data if kept.all() else data.take(np.flatnonzero(kept))
    notes = list(rows.notes)
    if settings.get("standardise"):
        data = replace(data, values=standardised(data.values))
    elif (
        data.values.ndim == 2
        and not {"columns", "standardise"} & set(settings)
        and data.record["metric"] not in SCALE_FREE
    ):
        notes += _check_balance(rows, data.values)
    for reason in dict.fromkeys(rows.left_out.values()):
        notes.append(f"Left out {some([name for name, why in rows.left_out.items() if why == reason])}: {reason}.")
    notes += [f"Dropped {count:,} of {len(kept):,} rows {reason}." for reason, count in dropped.items()]
    return data.noting(*notes, rows_read=len(kept), dropped_rows=dropped, columns=rows.columns, left_out=rows.left_out)


def prepare(files: list[Path], settings: dict[str, Any]) -> Dataset:
    """`settings` are those of a data set in the config; any may be absent."""
    sources = []
    for file in files:
        with _naming(file):
            digest = folder_digest(file) if file.is_dir() else verify(file, file.name, settings.get("verify", {}))
        sources.append({"file": file.name, "sha256": digest})
    if settings.get("format") == "edges":
        with _naming(files[0]), unpacked(files[0], settings.get("member")) as stream:
            refuse_settings(
                settings | {"several files": files[1:]},
                (*TABLE_SETTINGS, "missing", "standardise", "metric", "several files"),
                "an edge list",
            )
            if files[0].suffix.lower() in (".xlsx", ".ods", ".parquet", ".npy", ".npz"):
                raise InputError("an edge list must be delimited text; save it as CSV")
            return read_edges(stream, settings).noting(sources=sources)
    rows = _read_all(files, settings)
    with _naming(files[0]):
        return _clean(rows, settings).noting(sources=sources)
