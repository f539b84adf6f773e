"""The dimension of the signal in a data set: the readings of its evidence, and the choice between them."""

from dataclasses import dataclass, field, replace

import numpy as np

from dimscope.dataset import Dataset
from dimscope.estimate import calibration
from dimscope.estimate.calibration import Calibration
from dimscope.estimate.counting import Count, count_directions
from dimscope.estimate.evidence import Evidence, Floor, View, gather
from dimscope.estimate.pool import Pool, draw_pool
from dimscope.estimate.readings import Reading, read
from dimscope.estimate.statistics import Statistics, describe
from dimscope.estimate.walks import steps_of_walk
from dimscope.geometry.spaces import is_squared

# A second reading is fair if its probability is at least this.
FAIR = 0.15
SQUARED = (
    "The distances break the triangle inequality, as squared ones such as cosine distances do. Squaring halves "
    "the dimension; if they are squared, pass their square roots"
)
SHORT_WALK = "The recording is too short to show whether the space that it moves in is curved"
# A curve is read as no more than this, unless it is rough.
CURVE_ERROR = 1.15
ROUGH_CURVE = "The path turns sharply from one row to the next"


@dataclass(frozen=True)
class Signal:
    """One account of the data."""

    reading: Reading
    view: View
    statistics: Statistics | None  # of the view
    count: Count | None = None  # where the dimension was counted
    is_walk: bool = False  # whether the view holds the steps between the rows

    @property
    def flat_count(self) -> int | None:
        """The count, if the signal lies along that many leading directions and does not curve through more."""
        return self.count.best if self.count and self.count.is_flat else None


@dataclass(frozen=True)
class Part:
    dimension: float
    interval: tuple[float, float]
    share: float  # of the rows
    rows: np.ndarray  # some of them, by their place in the pool


@dataclass(frozen=True)
class Estimate:
    dimension: float
    interval: tuple[float, float]
    doubt: str | None  # why the interval cannot be trusted
    fine_dimension: float
    signal: Signal
    rivals: list[Signal]  # other fair accounts, which the interval spans
    evidence: Evidence
    pool: Pool
    parts: list[Part] = field(default_factory=list)  # of different dimension, the lowest first

    @property
    def calibrated(self) -> bool:
        return self.doubt is None

    @property
    def noise_share(self) -> float:
        return self.signal.view.noise.share if self.signal.view.noise else 0.0


def _denoised_signal(floor: Floor, fitted: Calibration) -> Signal:
    view = floor.denoised()
    statistics = view.statistics()
    count = count_directions(floor, statistics, fitted.denoised, fitted.is_count) if statistics else None
    reading = count.reading() if count else read(view.space, statistics, fitted.denoised)
    return Signal(reading, view, statistics, count)


def _plain_signal(view: View, fitted: Calibration) -> Signal:
    statistics = view.statistics()
    return Signal(read(view.space, statistics, fitted.plain), view, statistics)


def _accounts(evidence: Evidence, fitted: Calibration) -> list[Signal]:
    """The fair accounts of the data, the best first."""
    floor, plain = evidence.floor, evidence.plain
    is_noise = fitted.is_noise.probabilities(fitted.is_noise.values_of([floor.statistics]))[0] if floor else 0.0
    accounts = []
    if floor and is_noise >= FAIR:
        accounts.append(_denoised_signal(floor, fitted))
    if 1 - is_noise >= FAIR:
        accounts.append(_plain_signal(plain, fitted))
    return accounts if is_noise > 0.5 else accounts[::-1]


def _along_the_track(signal: Signal, pool: Pool, evidence: Evidence, fitted: Calibration) -> Signal:
    """Rows in order may say more than their neighbourhoods do."""
    reading = signal.reading
    if steps := steps_of_walk(pool, evidence):
        walk = replace(_plain_signal(steps, fitted), is_walk=True)
        # The steps of a walk on a curved surface span up to twice its dimension.
        if evidence.track.stride == 1:
            return replace(walk, reading=replace(walk.reading, low=walk.reading.low / 2, doubt=SHORT_WALK))
        if reading.admits(walk.reading.dimension):
            return replace(walk, reading=walk.reading.spanning(reading))
    elif evidence.track.is_curve and reading.dimension > CURVE_ERROR:
        return replace(signal, reading=Reading(1.0, 1.0, reading.high, ROUGH_CURVE), count=None)
    return signal


def _fine_dimension(pool: Pool, evidence: Evidence, fitted: Calibration) -> float:
    space = evidence.as_given
    statistics = evidence.plain.fine if space is evidence.plain.space else describe(space)
    return read(space, statistics, fitted.fine).capped(pool.space.most_dimensions).dimension


def estimate_pool(pool: Pool, may_be_squared: bool = False) -> Estimate:
    fitted = calibration.load()
    evidence = gather(pool)
    signal, *others = _accounts(evidence, fitted)
    rivals = [other for other in others if not signal.reading.admits(other.reading.dimension)]
    signal = _along_the_track(signal, pool, evidence, fitted)
    reading = signal.reading
    for rival in rivals:
        reading = reading.spanning(rival.reading)
    if may_be_squared and is_squared(pool.space):
        reading = replace(reading, high=2 * reading.high, doubt=SQUARED)
    reading = reading.capped(pool.space.most_dimensions)

    fine = _fine_dimension(pool, evidence, fitted)
    is_untouched = signal.view is evidence.plain and evidence.plain.space.n == pool.space.n
    if is_untouched and signal.reading.admits(fine):
        fine = reading.dimension  # two readings of one thing would only confuse
    interval = (float(reading.low), float(reading.high))
    return Estimate(reading.dimension, interval, reading.doubt, fine, signal, rivals, evidence, pool)


def estimate(data: Dataset, seed: int) -> Estimate:
    pool = draw_pool(data, seed)
    with pool.threads():
        return estimate_pool(pool, may_be_squared=data.metric == "precomputed")
