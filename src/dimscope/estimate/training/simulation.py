"""The evidence of simulated clouds, beside the truth about them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from dimscope.defaults import SAMPLE_SIZE
from dimscope.estimate.evidence import Evidence, gather
from dimscope.estimate.pool import Pool
from dimscope.estimate.statistics import FEWEST_POINTS
from dimscope.estimate.training import clouds, noisy_clouds
from dimscope.estimate.training.cases import Case, Cases
from dimscope.estimate.training.draws import Cloud, log_uniform, log_whole, pick, spacing
from dimscope.geometry.spaces import as_space
from dimscope.parallel import progress

KINDS = {
    clouds.bent: 24,
    clouds.rough: 20,
    clouds.thin: 4,
    clouds.high: 4,
    clouds.smooth_spectrum: 3,
    clouds.embedding: 4,
    clouds.endless_spectrum: 3,
    clouds.images: 1.5,
    clouds.hops: 1,
    clouds.track: 2,
    noisy_clouds.factors: 7,
    noisy_clouds.cell_types: 4,
    noisy_clouds.neurons: 4.5,
    noisy_clouds.shapes: 16,
    noisy_clouds.photographs: 2,
    noisy_clouds.survey: 9,
}
# Ranges of the number of points, and their weights.
SIZES = {(FEWEST_POINTS, 80): 22, (80, 500): 20, (500, 4000): 48, (4000, SAMPLE_SIZE): 10}
CLUMPED_SHARE = 0.06
MOST_FALSE_DIRECTIONS = 30


def _clumped(rng: Generator, cloud: Cloud) -> Cloud:
    """Some rows or all gain near-copies."""
    points, n = cloud.points, len(cloud.points)
    if rng.random() < 0.6:
        originals = rng.integers(n, size=round(n * log_uniform(rng, 0.005, 0.7)))
    else:
        points = points[:1500]
        originals = np.repeat(np.arange(len(points)), log_whole(rng, 1, 6))
    jitter = spacing(points) * log_uniform(rng, 0.01, 0.4) / np.sqrt(points.shape[1])
    copies = points[originals] + jitter * rng.standard_normal((len(originals), points.shape[1]))
    return replace(cloud, points=rng.permutation(np.vstack([points, copies])), fine_dimension=np.nan)


def draw_cloud(rng: Generator) -> Cloud:
    cloud = pick(rng, KINDS)(rng, log_whole(rng, *pick(rng, SIZES)))
    if rng.random() < CLUMPED_SHARE and cloud.metric == "euclidean" and not cloud.is_track and len(cloud.points) > 80:
        return _clumped(rng, cloud)
    return cloud


def _cases_of(cloud: Cloud, evidence: Evidence, number: int) -> Iterator[tuple[str, Case]]:
    """Each case, and the name of the table that it belongs in."""
    if cloud.is_track and evidence.track.stride == 1:
        return  # too short to tell from a curve
    if evidence.plain.fine and not np.isnan(cloud.fine_dimension):
        yield "fine", Case(number, cloud.fine_dimension, evidence.plain.fine)
    if cloud.is_plain and (statistics := evidence.plain.statistics()):
        yield "plain", Case(number, cloud.dimension, statistics)
    if (floor := evidence.floor) is None:
        return
    # Curvature may add to a floor, but a floor that is mostly curvature is no noise.
    is_noise = cloud.noise_share > floor.noise.share / 3
    yield "floor", Case(number, is_noise, floor.statistics)
    # A floor that is no noise may be taken for it, and the reading should then be right all the same.
    is_readable = is_noise or cloud.dimension <= floor.noise.spectrum.count <= MOST_FALSE_DIRECTIONS
    if is_readable and (statistics := floor.denoised().statistics()):
        yield "denoised", Case(number, cloud.dimension, statistics)
        for rank, step in enumerate(floor.steps(), 1):
            yield "steps", Case(number, rank == round(cloud.dimension), step)


def simulate_cases(seed: int, numbers: Sequence[int]) -> dict[str, Cases]:
    """A table for each kind of statistics. A cloud depends only on the seed and its number."""
    tables: dict[str, list[Case]] = {}
    for number in progress(numbers, "clouds"):
        cloud = draw_cloud(np.random.default_rng([seed, number]))
        evidence = gather(Pool(as_space(cloud.points, cloud.metric), number))
        for name, case in _cases_of(cloud, evidence, number):
            tables.setdefault(name, []).append(case)
    return {name: Cases.of(cases) for name, cases in tables.items()}
