"""What a chart is trained on: signals, and a frame of tangents at each."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh

from dimscope.geometry.euclidean import EuclideanSpace
from dimscope.geometry.neighbours import nearest
from dimscope.transport import codes

OVERREACH = 0.6
STEP = 0.1  # cells; the step of the central difference along a transport curve


@dataclass(frozen=True)
class Examples:
    signals: np.ndarray  # (n, cells)
    frames: np.ndarray  # (n, d, cells), orthonormal in W2
    codes: np.ndarray
    guide: np.ndarray  # (n, d), a rough unfolding


def _unfolded(points: np.ndarray, members: np.ndarray, left: np.ndarray, recipes: np.ndarray) -> np.ndarray:
    """Coordinates that are affine in each neighbourhood's own (`left`), scaled to W2 on average."""
    n, size, d = left.shape
    # A trace of the whole family's principal axes ties together groups that share no neighbour.
    overall = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[0][:, :d]
    misfit = 1e-4 * (np.eye(n) - overall @ overall.T) + 1
    np.add.at(misfit, (members[:, :, None], members[:, None]), np.eye(size) - 1 / size - left @ left.mT)
    unfolded = eigh(misfit, subset_by_index=[0, d - 1])[1]
    stretch = recipes @ unfolded[members]
    values, vectors = np.linalg.eigh((stretch.mT @ stretch).mean(axis=0))
    return unfolded @ vectors / np.sqrt(values)


def examples(masses: np.ndarray, points: np.ndarray, d: int, barycentres: int, rng: np.random.Generator) -> Examples:
    """The data, then `barycentres` mixtures of a signal with d of its neighbours.

    `points` are the transport coordinates of `masses`.
    """
    n, shape = len(masses), masses.shape[1:]
    k = min(n - 1, 4 * d + 4)
    members = np.column_stack([np.arange(n), nearest(EuclideanSpace(points), k)[1]])
    own = codes.encode(masses)

    # The mixtures of neighbours that move one cell along each leading singular direction.
    local = points[members] - points[members].mean(axis=1, keepdims=True)
    left, values, _ = np.linalg.svd(local, full_matrices=False)
    recipes = (left[:, :, :d] / np.maximum(values[:, None, :d], 1e-9)).mT
    directions = np.array([recipe @ own[near] for recipe, near in zip(recipes, members)])

    anchors = np.resize(rng.permutation(n), barycentres)
    chosen = np.argsort(rng.random((barycentres, k)), axis=1)[:, :d] + 1
    corners = np.column_stack([anchors, members[anchors[:, None], chosen]])
    shares = rng.dirichlet(np.ones(d + 1), barycentres)

    # Reach a little past each simplex, to cover the edge of the data, but not towards ever sharper signals.
    wider = (1 + OVERREACH) * shares - OVERREACH / (d + 1)
    trial = codes.decode(np.einsum("bc,bcv->bv", wider, own[corners]), shape).reshape(barycentres, masses[0].size)
    tame = (trial**2).sum(axis=1) <= 1.1 * (masses.reshape(n, -1) ** 2).sum(axis=1).max()
    shares[tame] = wider[tame]

    def with_mixtures(values: np.ndarray) -> np.ndarray:
        return np.vstack([values, np.einsum("bc,bcv->bv", shares, values[corners])])

    mixed = with_mixtures(own)
    homes = np.concatenate([np.arange(n), corners[np.arange(barycentres), shares.argmax(axis=1)]])

    def decoded(values: np.ndarray) -> np.ndarray:
        return codes.decode(values, shape).reshape(len(values), -1)

    steps = STEP * directions[homes].swapaxes(0, 1)
    frames = np.stack([decoded(mixed + step) - decoded(mixed - step) for step in steps], axis=1) / (2 * STEP)
    return Examples(decoded(mixed), frames, mixed, with_mixtures(_unfolded(points, members, left[:, :, :d], recipes)))
