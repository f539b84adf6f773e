"""A spread profile as a table and a record."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import numpy as np

from dimscope.geometry.base import MetricSpace
from dimscope.io.store import Record, labels
from dimscope.spread.profile import SpreadProfile, read_sums, row_sums
from dimscope.spread.sums import RowSums

if TYPE_CHECKING:
    import pandas as pd

FIRST_ANCHORS = 512


def sums_to_precision(space: MetricSpace, weights: np.ndarray | None, precision: float, seed: int) -> RowSums:
    """Take more anchors until the standard error of G is within `precision` at every scale."""
    count = FIRST_ANCHORS
    while (error := read_sums(sums := row_sums(space, weights, count, seed)).stderr.max()) > precision:
        count = int(count * np.clip(1.2 * (error / precision) ** 2, 1.5, 16))
    return sums


def profile_for_figure(sums: RowSums) -> SpreadProfile:
    """F is drawn for t > 1 wherever the spread rises, so those scales join the data's own."""
    own = read_sums(sums)
    extra = np.geomspace(1.02, 100, 60)
    scales = np.union1d(own.scales, extra[(extra < own.scales[0]) | (extra > own.scales[-1])])
    return own.at(scales, sums)


def readings(profile: SpreadProfile) -> Record:
    plateau, knee = profile.plateau, profile.knee
    return {
        "n_points": profile.n_points,
        "n_anchors": profile.n_anchors,
        "peak": profile.peak,
        "peak_scale": None if np.isnan(profile.peak_scale) else profile.peak_scale,
        "peak_is_lower_bound": bool(profile.peak_is_lower_bound),
        "ceiling": profile.ceiling,
        "plateau": asdict(plateau) | {"decades": plateau.decades} if plateau else None,
        "knee": asdict(knee) if knee else None,
    }


def peak_sentence(profile: SpreadProfile, k: int | None = None) -> str:
    if k is None:
        sentence = f"The spread dimension, which looks at all scales of the raw data, peaks at {profile.peak:.2f}."
    else:
        sentence = (
            f"With each point averaged over its {k:,} nearest, which hides noise and fine detail, the broad shape "
            f"that remains has a spread dimension of {profile.peak:.2f}."
        )
    if profile.n_anchors < profile.n_points:
        error = profile.stderr[profile.dimension.argmax()]
        sentence += f" From {profile.n_anchors:,} anchors, its standard error is {error:.2g}."
    if profile.peak_is_lower_bound:
        sentence += f" That is a lower bound: {profile.n_points:,} points can show at most {profile.ceiling:.2f}."
    return sentence


def profile_record(profile: SpreadProfile, record: Record) -> Record:
    found = {"method": "spread", "dimension": profile.peak, "reason": peak_sentence(profile, record.get("k"))}
    return record | found | readings(profile)


def curve_table(profile: SpreadProfile, record: Record) -> "pd.DataFrame":
    """The curves, with the readings that a figure marks on them."""
    import pandas as pd

    curves = {
        "scale": profile.scales,
        "spread": profile.spread,
        "G": profile.dimension,
        "stderr": profile.stderr,
        "F": profile.log_ratio,
    }
    read = readings(profile)
    knee = read.pop("knee") or {}
    del read["plateau"]
    marks = read | {"knee": knee.get("dimension"), "knee_scale": knee.get("scale"), "k": record.get("k")}
    return pd.DataFrame(
        labels(record) | curves | {name: np.nan if mark is None else mark for name, mark in marks.items()}
    )
