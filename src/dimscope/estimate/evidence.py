"""All that the estimate reads from a data set. A fit and the calibration gather it in the same way."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from dimscope.estimate.clumps import without_clumps
from dimscope.estimate.columns import without_fills
from dimscope.estimate.dependence import POINTS, describe_dependence, summarised
from dimscope.estimate.noise import Noise, fit_noise
from dimscope.estimate.noise_statistics import describe_floor, describe_residuals, describe_signal, describe_steps
from dimscope.estimate.pool import Pool
from dimscope.estimate.statistics import FEWEST_POINTS, Statistics, describe, prefixed
from dimscope.estimate.tracks import Track, find_track
from dimscope.estimate.twins import Distinct, without_twins
from dimscope.geometry.base import MetricSpace
from dimscope.geometry.euclidean import EuclideanSpace

# So few points lie far enough apart to look past noise, and are still enough to show a shape.
COARSE_POINTS = 300
# Answers on a scale this short coincide by chance, so their copies belong in the fit of the noise.
FEW_LEVELS = 11
RESIDUAL_POINTS = 2000
# The side of the largest matrix that is decomposed. With more columns than this, rows are left out of the fit.
LARGEST_SIDE = 1024
# These help to judge a floor: noise makes small neighbourhoods rounder than the whole cloud.
NEIGHBOURHOOD_STATISTICS = (
    "levina_bickel_10",
    "slope_1_2",
    "slope_20_40",
    "spacing_deviation",
    "spectrum_20.unbiased_participation",
    "spectrum_40.unbiased_participation",
    "wide.unbiased_participation",
    "whole.unbiased_participation",
)


@dataclass(frozen=True)
class View:
    """Shuffled points that are independent of each other."""

    space: MetricSpace
    fine: Statistics | None
    stride: int
    noise: Noise | None = None  # that has been taken out
    dependence: list[Statistics] = field(default_factory=list)  # among the directions above that noise

    def statistics(self) -> Statistics | None:
        """Of all the points, of a few that lie farther apart, and of what was done to them."""
        if self.fine is None:
            return None
        coarse = None
        if self.space.n > COARSE_POINTS:
            coarse = describe(self.space.subset(np.arange(COARSE_POINTS)), briefly=True)
        coarse = coarse or {name: value for name, value in self.fine.items() if not name.startswith("whole.")}
        found = {**prefixed("fine", self.fine), **prefixed("coarse", coarse), "stride": np.log(self.stride)}
        found.update(prefixed("signal", {**describe_signal(self.noise), **summarised(self.dependence)}))
        return found


@dataclass(frozen=True)
class SignalInTime:
    """Some rows without their noise, in their own order."""

    pool: Pool
    noise: Noise
    rows: np.ndarray

    @cached_property
    def space(self) -> MetricSpace:
        return EuclideanSpace(self.pool.signal(self.noise, self.rows))

    @cached_property
    def track(self) -> Track:
        """Noise can hide a track that shows once it is gone."""
        return find_track(self.space, np.random.default_rng(self.pool.seed))


@dataclass(frozen=True)
class Floor:
    """A floor under the eigenvalues, which may be noise."""

    noise: Noise
    statistics: Statistics
    dependence: list[Statistics]
    pool: Pool
    rows: np.ndarray  # shuffled, and independent of each other
    in_time: SignalInTime

    def denoised(self) -> View:
        track = self.in_time.track
        places = np.argsort(np.argsort(self.rows))
        space = self.in_time.space.subset(_thinned(places, track))
        return View(space, describe(space), track.stride, self.noise, self.dependence)

    def reshuffled(self, rng: np.random.Generator) -> "Floor":
        """Its statistics rest on the first rows, so another order gives another opinion of the same noise."""
        rows = rng.permutation(self.rows)
        scores = self.pool.mapped(self.noise.scores, self.pool.first(rows, POINTS), self.noise.spectrum.count)
        dependence = describe_dependence(scores, rng)
        return replace(self, rows=rows, dependence=dependence, statistics=self.statistics | summarised(dependence))

    def steps(self) -> list[Statistics]:
        return describe_steps(self.noise, self.dependence)


@dataclass(frozen=True)
class Evidence:
    track: Track
    distinct: Distinct  # the clumps among the shuffled rows that the track's stride leaves
    rows: np.ndarray  # of the pool, as `plain` holds them
    plain: View
    floor: Floor | None
    as_given: MetricSpace  # shuffled, and with only the twins set aside


def _thinned(order: np.ndarray, track: Track) -> np.ndarray:
    return order[order % track.stride == 0]


def _unfilled(pool: Pool, rows: np.ndarray, most: int) -> np.ndarray:
    return without_fills(pool.points(pool.first(rows, most)))


def _floor(pool: Pool, rows: np.ndarray, kept: np.ndarray, fine: Statistics | None) -> Floor | None:
    """`rows` are shuffled, `kept` has one of each clump among them, and `fine` describes those."""
    if not pool.has_columns or fine is None or len(pool.first(kept, FEWEST_POINTS)) < FEWEST_POINTS:
        return None
    has_few_levels = len(kept) < len(rows) and len(np.unique(_unfilled(pool, kept, 200))) <= FEW_LEVELS
    most = LARGEST_SIDE if pool.width > LARGEST_SIDE else len(rows)
    rng = np.random.default_rng(pool.seed)
    noise = fit_noise(_unfilled(pool, rows if has_few_levels else kept, most), len(kept), rng)
    if noise is None:
        return None
    probed = pool.first(kept, RESIDUAL_POINTS)
    scores = pool.mapped(noise.scores, probed, noise.spectrum.count)
    residuals = pool.mapped(noise.residuals, probed, len(noise.columns.used), np.float32)
    dependence = describe_dependence(scores, rng)
    statistics = {**describe_floor(noise), **describe_residuals(noise, residuals, scores), **summarised(dependence)}
    statistics.update({name: fine[name] for name in NEIGHBOURHOOD_STATISTICS})
    return Floor(noise, statistics, dependence, pool, kept, SignalInTime(pool, noise, np.sort(kept)))


def gather(pool: Pool) -> Evidence:
    track = find_track(pool.space, np.random.default_rng(pool.seed)) if pool.has_row_order else Track()
    rows = _thinned(pool.order, track)
    as_given = without_twins(pool.shuffled())
    distinct = without_clumps(as_given if track.stride == 1 else without_twins(pool.space.subset(rows)))
    plain = View(distinct.space, describe(distinct.space), track.stride)
    kept = rows[distinct.rows]
    return Evidence(track, distinct, kept, plain, _floor(pool, rows, kept, plain.fine), as_given.space)
