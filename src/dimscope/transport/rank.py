"""How many free directions do the tangents at a point have?

Their span alone overcounts: a curved family fills more directions than it has parameters. So d is the
dimension if the tangents are a polynomial in their first d singular directions, down to the noise, and those
d directions are free of each other.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import combinations_with_replacement
from math import comb

import numpy as np

MOST_DIMENSIONS = 8
# A residual below any of these counts as zero.
RELATIVE_FLOOR = 0.005  # of the first singular value
CELL_FLOOR = 0.03  # cells; a sharp edge crossing the grid jitters by nearly this much
NOISE_MARGIN = 1.6  # times the residual of the measured noise
# The weakest free direction must stand this far above the residual.
GAP = 5.0
# Distance from the nearest quadric, in units of the cloud's own spread: on it, and clear of it.
ON_QUADRIC, OFF_QUADRIC = 0.06, 0.13
OFF_CUBIC = 0.12
# Nearest neighbours this much flatter than those of a filled cloud lie on something thinner, or may do so.
THIN, RATHER_THIN = 0.6, 0.75
STEP = 1e-3  # of a central difference, in units of the cloud's spread


class Doubt(IntEnum):
    """Why a point has no dimension. Negative, so that one array holds votes and doubts."""

    NO_FIT = -1
    NO_GAP = -2
    NOT_FREE = -3
    TOO_NOISY = -4


@dataclass(frozen=True)
class Votes:
    dimension: np.ndarray  # or a Doubt
    size: np.ndarray  # how many points were looked at
    thickness: np.ndarray  # near 1 in a filled cloud
    resolution: np.ndarray  # the weakest visible direction, as a share of the strongest

    @classmethod
    def concatenate(cls, parts: list["Votes"]) -> "Votes":
        return cls(
            dimension=np.concatenate([part.dimension for part in parts]),
            size=np.concatenate([part.size for part in parts]),
            thickness=np.concatenate([part.thickness for part in parts]),
            resolution=np.concatenate([part.resolution for part in parts]),
        )


@dataclass(frozen=True)
class Surfaces:
    """The two polynomials whose zeros lie nearest to each cloud."""

    best_distance: np.ndarray
    second_distance: np.ndarray
    coefficients: np.ndarray  # of the best


def fewest_points(d: int, degree: int = 2) -> int:
    """With fewer, a polynomial in d directions leaves too little residual to judge."""
    return comb(d + degree, d) + d + 3


def neighbourhood_size(d: int, degree: int) -> int:
    return 2 * comb(d + degree, d) + 6


def _monomials(x: np.ndarray, degree: int = 2) -> np.ndarray:
    """1, then each x_i, then each x_i x_j, and so on."""
    padded = np.concatenate([np.ones((*x.shape[:2], 1)), x], axis=2)
    factors = list(combinations_with_replacement(range(padded.shape[2]), degree))
    return padded[:, :, factors].prod(axis=3)


def _residual_size(values: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """The standard deviation, in its strongest direction, of what an orthonormal basis leaves unexplained."""
    _, size, n_terms = basis.shape
    residuals = values - basis @ (basis.mT @ values)
    smaller_gram = residuals @ residuals.mT if size <= values.shape[2] else residuals.mT @ residuals
    largest_square = np.linalg.eigvalsh(smaller_gram)[:, -1]
    return np.sqrt(largest_square.clip(0)) / np.sqrt(size - n_terms)


def _fit_surfaces(x: np.ndarray, degree: int) -> Surfaces:
    """Taubin's fit, which minimises a polynomial's values on a cloud relative to its gradients there."""
    _, size, d = x.shape
    terms = _monomials(x, degree)[:, :, 1:]
    n_terms = terms.shape[2]
    means = terms.mean(axis=1, keepdims=True)
    differences = [_monomials(x + step, degree) - _monomials(x - step, degree) for step in STEP * np.eye(d)]
    gradients = np.concatenate(differences, axis=1)[:, :, 1:] / (2 * STEP)
    factor = np.linalg.cholesky(gradients.mT @ gradients + 1e-9 * np.eye(n_terms))
    whitening = np.linalg.inv(factor).mT
    whitened = (terms - means) @ whitening
    squares, vectors = np.linalg.eigh(whitened.mT @ whitened)
    best_distance, second_distance = np.sqrt(squares[:, :2].clip(0) * size / (size - n_terms)).T
    coefficients = whitening @ vectors[:, :, :1]
    constant = -means @ coefficients
    return Surfaces(best_distance, second_distance, np.concatenate([constant, coefficients], axis=1)[:, :, 0])


def _is_two_planes(quadrics: Surfaces, d: int) -> np.ndarray:
    """A pair of planes is a quadric whose matrix has rank 2."""
    upper = np.zeros((len(quadrics.coefficients), d + 1, d + 1))
    upper[:, *np.triu_indices(d + 1)] = quadrics.coefficients
    singular_values = np.linalg.svd(upper + upper.mT, compute_uv=False)
    return singular_values[:, 2] < 0.15 * singular_values[:, 0]


def _flatness(x: np.ndarray) -> np.ndarray:
    """The last singular value over the first, for the first point of each cloud and its few nearest."""
    squared_distances = ((x - x[:, :1]) ** 2).sum(axis=2)
    order = np.argsort(squared_distances, axis=1)[:, : x.shape[2] + 3]
    near = np.take_along_axis(x, order[:, :, None], axis=1)
    values = np.linalg.svd(near - near.mean(axis=1, keepdims=True), compute_uv=False)
    return values[:, -1] / np.maximum(values[:, 0], 1e-300)


@cache
def _filled_flatness(size: int, d: int) -> float:
    clouds = np.random.default_rng(0).standard_normal((200, size, d))
    return float(np.median(_flatness(clouds)))


def _free_directions(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How many of each cloud's d coordinates are free (d, d - 1 or a doubt), and its thickness."""
    _, size, d = x.shape
    quadrics = _fit_surfaces(x, degree=2)
    free = quadrics.best_distance > OFF_QUADRIC
    on_one_quadric = (quadrics.best_distance < ON_QUADRIC) & (quadrics.second_distance > OFF_QUADRIC)
    constrained = on_one_quadric & ~_is_two_planes(quadrics, d)
    dimension = np.select([free, constrained], [d, d - 1], Doubt.NOT_FREE)
    thickness = np.where(free, _flatness(x) / _filled_flatness(size, d), 1)
    return dimension, thickness


def clearance(points: np.ndarray, members: np.ndarray, d: int) -> float:
    """How far the neighbourhoods typically lie from any cubic surface in their d leading directions.

    A sparse sample of a much bent family of d - 1 parameters is clear of every quadric, but close to a cubic.
    The answer is NaN where there are too few points to tell.
    """
    size = min(neighbourhood_size(d, degree=3), members.shape[1])
    if size < fewest_points(d, degree=3):
        return np.nan
    clouds = points[members[:: 1 + len(members) // 100, :size]]
    x = np.linalg.svd(clouds - clouds.mean(axis=1, keepdims=True), full_matrices=False).U[:, :, :d] * np.sqrt(size)
    return float(np.median(_fit_surfaces(x, degree=3).best_distance))


def _principal(clouds: np.ndarray, d: int) -> tuple[np.ndarray, np.ndarray]:
    """The squared singular values, rising, and the last d left singular vectors, from the smaller Gram matrix."""
    _, size, width = clouds.shape
    if not d <= width < size:
        squares, directions = np.linalg.eigh(clouds @ clouds.mT)
        return squares, directions[:, :, -d:]
    squares, axes = np.linalg.eigh(clouds.mT @ clouds)
    scores = clouds @ axes[:, :, -d:]
    return squares, scores / np.linalg.norm(scores, axis=1, keepdims=True).clip(1e-300)


def _try_dimension(clouds: np.ndarray, noise: np.ndarray, d: int, degree: int) -> Votes:
    """The vote of each cloud on d. `clouds` and `noise` have the shape (count, size, coordinates)."""
    count, size, _ = clouds.shape
    clouds = clouds - clouds.mean(axis=1, keepdims=True)
    squares, directions = _principal(clouds, d)
    deviations = np.sqrt(squares[:, ::-1].clip(1e-300) / (size - 1))
    strongest, weakest = deviations[:, 0], deviations[:, d - 1]
    x = directions * np.sqrt(size)

    polynomials = np.linalg.qr(_monomials(x, degree)).Q
    residual = _residual_size(clouds, polynomials)
    noise_residual = _residual_size(noise, polynomials)
    floor = np.maximum(RELATIVE_FLOOR * strongest, CELL_FLOOR)
    floor = np.maximum(floor, NOISE_MARGIN * noise_residual)

    no_fit = residual > floor
    clear_gap = (weakest >= GAP * residual) & (weakest > floor)
    too_noisy = strongest < GAP * floor
    dimension = np.select([no_fit, clear_gap, too_noisy], [Doubt.NO_FIT, d, Doubt.TOO_NOISY], Doubt.NO_GAP)
    thickness = np.ones(count)
    fits = dimension == d
    if d > 1 and fits.any():
        dimension[fits], thickness[fits] = _free_directions(x[fits])
    return Votes(dimension, np.full(count, size), thickness, resolution=floor / strongest)


def vote(points: np.ndarray, noise: np.ndarray, members: np.ndarray, least_size: int, degree: int) -> Votes:
    """Try d = 1, 2, ... at each point. members[i] is point i and its neighbours, nearest first."""
    n, available = members.shape
    votes = Votes(
        dimension=np.full(n, Doubt.NO_FIT), size=np.zeros(n, int), thickness=np.ones(n), resolution=np.ones(n)
    )
    for d in range(1, MOST_DIMENSIONS + 1):
        size = min(max(neighbourhood_size(d, degree), least_size), available)
        undecided = np.flatnonzero(votes.dimension == Doubt.NO_FIT)
        if size < fewest_points(d, degree) or not len(undecided):
            break
        clouds = members[undecided, :size]
        trial = _try_dimension(points[clouds], noise[clouds], d, degree)
        votes.dimension[undecided] = trial.dimension
        votes.size[undecided] = trial.size
        votes.thickness[undecided] = trial.thickness
        votes.resolution[undecided] = trial.resolution
    return votes
