"""How many free directions do the tangents at a point have?

Their span alone overcounts: a curved family fills more directions than it has parameters. So d is the
dimension if the tangents are a quadratic function of their first d singular directions, down to the noise,
and those d directions are free of each other.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache

import numpy as np

MOST_DIMENSIONS = 8
# What is left over counts as nothing below any of these.
RELATIVE_FLOOR = 0.005  # of the first singular value
CELL_FLOOR = 0.03  # cells; a sharp edge crossing the grid jitters by nearly this much
NOISE_MARGIN = 1.6  # times what the measured noise leaves over
# The weakest free direction must stand this far above what is left over.
GAP = 5.0
# Distance from the nearest quadric, in units of the cloud's own spread: on it, and clear of it.
ON_QUADRIC, OFF_QUADRIC = 0.06, 0.13
# Nearest neighbours this much flatter than those of a filled cloud lie on something thinner.
THIN = 0.6


class Doubt(IntEnum):
    """Why a point has no dimension. Negative, so that one array holds votes and doubts."""

    NO_FIT = -1
    NO_GAP = -2
    NOT_FREE = -3
    DROWNED = -4


@dataclass(frozen=True)
class Votes:
    dimension: np.ndarray  # or a Doubt
    size: np.ndarray  # how many points were looked at
    thickness: np.ndarray  # near 1 in a filled cloud
    resolution: np.ndarray  # the weakest visible direction, as a share of the strongest


def quadratic_terms(d: int) -> int:
    return (d + 1) * (d + 2) // 2


def neighbourhood_size(d: int) -> int:
    return 2 * quadratic_terms(d) + 6


def _monomials(x: np.ndarray) -> np.ndarray:
    """1, then each x_i, then each x_i x_j."""
    padded = np.concatenate([np.ones((*x.shape[:2], 1)), x], axis=2)
    first, second = np.triu_indices(padded.shape[2])
    return padded[:, :, first] * padded[:, :, second]


def _largest(residuals: np.ndarray) -> np.ndarray:
    return np.sqrt(np.linalg.eigvalsh(residuals @ residuals.mT)[:, -1].clip(0))


def _quadrics(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Taubin's fit: a cloud's distances from its best two quadrics, and whether the best is two planes."""
    count, size, d = x.shape
    terms = _monomials(x)[:, :, 1:]
    means = terms.mean(axis=1, keepdims=True)
    # A central difference is the exact gradient of a quadratic.
    slopes = np.concatenate([(_monomials(x + step) - _monomials(x - step))[:, :, 1:] / 2 for step in np.eye(d)], axis=1)
    whiten = np.linalg.inv(np.linalg.cholesky(slopes.mT @ slopes + 1e-9 * np.eye(terms.shape[2]))).mT
    squares, vectors = np.linalg.eigh((scaled := (terms - means) @ whiten).mT @ scaled)
    best = whiten @ vectors[:, :, :1]
    form = np.zeros((count, d + 1, d + 1))
    form[:, *np.triu_indices(d + 1)] = np.concatenate([-means @ best, best], axis=1)[:, :, 0]
    strengths = np.linalg.svd(form + form.mT, compute_uv=False)
    return np.sqrt(squares[:, :2].clip(0) * size / (size - terms.shape[2])), strengths[:, 2] < 0.15 * strengths[:, 0]


def _flatness(x: np.ndarray) -> np.ndarray:
    """The last singular value over the first, for the first point of each cloud and its few nearest."""
    order = np.argsort(((x - x[:, :1]) ** 2).sum(axis=2), axis=1)[:, : x.shape[2] + 3]
    near = np.take_along_axis(x, order[:, :, None], axis=1)
    values = np.linalg.svd(near - near.mean(axis=1, keepdims=True), compute_uv=False)
    return values[:, -1] / np.maximum(values[:, 0], 1e-300)


@cache
def _filled_flatness(size: int, d: int) -> float:
    return float(np.median(_flatness(np.random.default_rng(0).standard_normal((200, size, d)))))


def _test(clouds: np.ndarray, noise: np.ndarray, d: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The verdicts on d, the clouds' thickness, and the resolution."""
    size = clouds.shape[1]
    clouds = clouds - clouds.mean(axis=1, keepdims=True)
    squares, directions = np.linalg.eigh(clouds @ clouds.mT)
    values = np.sqrt(squares[:, ::-1].clip(1e-300) / (size - 1))
    x = directions[:, :, -d:] * np.sqrt(size)
    basis = np.linalg.qr(_monomials(x))[0]
    left, hiss = (_largest(y - basis @ (basis.mT @ y)) / np.sqrt(size - quadratic_terms(d)) for y in (clouds, noise))
    floor = np.maximum(np.maximum(RELATIVE_FLOOR * values[:, 0], CELL_FLOOR), NOISE_MARGIN * hiss)
    clear = (values[:, d - 1] >= GAP * left) & (values[:, d - 1] > floor)
    verdicts = np.where(left > floor, Doubt.NO_FIT, np.where(clear, d, Doubt.NO_GAP))
    verdicts[(verdicts == Doubt.NO_GAP) & (values[:, 0] < GAP * floor)] = Doubt.DROWNED
    thickness = np.ones(len(clouds))
    if d > 1 and (fits := verdicts == d).any():
        distances, planes = _quadrics(x[fits])
        free = distances[:, 0] > OFF_QUADRIC
        bound = (distances[:, 0] < ON_QUADRIC) & (distances[:, 1] > OFF_QUADRIC) & ~planes
        verdicts[fits] = np.where(free, d, np.where(bound, d - 1, Doubt.NOT_FREE))
        thickness[fits] = np.where(free, _flatness(x[fits]) / _filled_flatness(size, d), 1)
    return verdicts, thickness, floor / values[:, 0]


def vote(points: np.ndarray, noise: np.ndarray, members: np.ndarray, least_size: int) -> Votes:
    """Try d = 1, 2, ... at each point. members[i] is point i and its neighbours, nearest first."""
    n, available = members.shape
    votes = Votes(np.full(n, Doubt.NO_FIT), np.zeros(n, int), np.ones(n), np.ones(n))
    for d in range(1, MOST_DIMENSIONS + 1):
        size = min(max(neighbourhood_size(d), least_size), available)
        if size < quadratic_terms(d) + d + 3:
            break
        rows = np.flatnonzero(votes.dimension == Doubt.NO_FIT)
        if len(rows):
            verdicts = _test(points[members[rows, :size]], noise[members[rows, :size]], d)
            votes.dimension[rows], votes.thickness[rows], votes.resolution[rows] = verdicts
            votes.size[rows] = size
    return votes
