"""What a chart is trained on: signals, and a frame of tangents at each."""

from dataclasses import dataclass
from math import prod

import numpy as np
from scipy.linalg import eigh

from dimscope.geometry.euclidean import EuclideanSpace
from dimscope.geometry.neighbours import neighbourhoods
from dimscope.transport import codes

OVERREACH = 0.6  # how much a simplex of neighbours is enlarged
STEP = 0.1  # cells; the step of the central difference along a transport curve


@dataclass(frozen=True)
class Examples:
    signals: np.ndarray  # (n, cells)
    frames: np.ndarray  # (n, d, cells), orthonormal in W2
    codes: np.ndarray
    guide: np.ndarray  # (n, d), a rough unfolding


@dataclass(frozen=True)
class Patches:
    """Each signal's neighbourhood, with its d leading principal directions."""

    members: np.ndarray  # (n, size), the signal itself first
    scores: np.ndarray  # (n, size, d), the members' orthonormal coordinates along those directions
    unit_steps: np.ndarray  # (n, d, size), the mixtures of members that move one cell along each direction

    def first(self, count: int) -> "Patches":
        return Patches(self.members[:count], self.scores[:count], self.unit_steps[:count])

    def directions(self, values: np.ndarray) -> np.ndarray:
        """(n, d, columns): how the `values` of the signals change along each direction."""
        return np.array([steps @ values[near] for steps, near in zip(self.unit_steps, self.members)])


@dataclass(frozen=True)
class Barycentres:
    corners: np.ndarray  # (count, d + 1), a signal and d of its neighbours
    shares: np.ndarray  # (count, d + 1), summing to 1

    def mix(self, values: np.ndarray) -> np.ndarray:
        return np.einsum("bc,bcv->bv", self.shares, values[self.corners])

    @property
    def heaviest_corners(self) -> np.ndarray:
        return self.corners[np.arange(len(self.corners)), self.shares.argmax(axis=1)]


def local_patches(points: np.ndarray, d: int) -> Patches:
    members = neighbourhoods(EuclideanSpace(points), min(len(points) - 1, 4 * d + 4))
    centred = points[members] - points[members].mean(axis=1, keepdims=True)
    svd = np.linalg.svd(centred, full_matrices=False)
    scores = svd.U[:, :, :d]
    unit_steps = (scores / np.maximum(svd.S[:, None, :d], 1e-9)).mT
    return Patches(members, scores, unit_steps)


def _unfolded(points: np.ndarray, patches: Patches) -> np.ndarray:
    """Local tangent space alignment: coordinates that are affine in each patch's own, scaled to W2 on average."""
    n, size, d = patches.scores.shape
    members = patches.members
    # A trace of the whole family's principal axes ties together groups that share no neighbour.
    # The added 1 rules out the constant coordinate.
    global_scores = np.linalg.svd(points - points.mean(axis=0), full_matrices=False).U[:, :d]
    alignment = 1e-4 * (np.eye(n) - global_scores @ global_scores.T) + 1
    not_affine = np.eye(size) - 1 / size - patches.scores @ patches.scores.mT
    np.add.at(alignment, (members[:, :, None], members[:, None]), not_affine)
    _, unfolded = eigh(alignment, subset_by_index=[0, d - 1])
    stretch = patches.unit_steps @ unfolded[members]
    values, vectors = np.linalg.eigh((stretch.mT @ stretch).mean(axis=0))
    return unfolded @ vectors / np.sqrt(values)


def _draw_barycentres(patches: Patches, count: int, rng: np.random.Generator) -> Barycentres:
    n, size, d = patches.scores.shape
    centres = np.resize(rng.permutation(n), count)
    chosen = 1 + np.argsort(rng.random((count, size - 1)), axis=1)[:, :d]
    corners = np.column_stack([centres, patches.members[centres[:, None], chosen]])
    return Barycentres(corners, rng.dirichlet(np.ones(d + 1), count))


def _widened(barycentres: Barycentres, masses: np.ndarray, data_codes: np.ndarray) -> Barycentres:
    """Reach a little past each simplex, to cover the edge of the data, but not towards ever sharper signals."""
    corners, shares = barycentres.corners, barycentres.shares
    wider = Barycentres(corners, (1 + OVERREACH) * shares - OVERREACH / corners.shape[1])
    sharpness = (_decoded(wider.mix(data_codes), masses.shape[1:]) ** 2).sum(axis=1)
    sharpest_of_data = (masses.reshape(len(masses), -1) ** 2).sum(axis=1).max()
    allowed = sharpness <= 1.1 * sharpest_of_data
    return Barycentres(corners, np.where(allowed[:, None], wider.shares, shares))


def _decoded(some_codes: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Flat signals, of which there may be none."""
    return codes.decode(some_codes, shape).reshape(len(some_codes), prod(shape))


def _frames(at: np.ndarray, directions: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """The velocities of the signals with the codes `at`, along each of their (n, d, code) `directions`."""
    steps = STEP * directions.swapaxes(0, 1)
    differences = [_decoded(at + step, shape) - _decoded(at - step, shape) for step in steps]
    return np.stack(differences, axis=1) / (2 * STEP)


def examples(masses: np.ndarray, points: np.ndarray, d: int, n_barycentres: int, rng: np.random.Generator) -> Examples:
    """The data, then `n_barycentres` mixtures of a signal with d of its neighbours.

    `points` are the transport coordinates of `masses`.
    """
    shape = masses.shape[1:]
    patches = local_patches(points, d)
    data_codes = codes.encode(masses)
    barycentres = _widened(_draw_barycentres(patches, n_barycentres, rng), masses, data_codes)
    all_codes = np.vstack([data_codes, barycentres.mix(data_codes)])

    directions = patches.directions(data_codes)
    # A barycentre borrows the directions of its heaviest corner.
    directions = np.concatenate([directions, directions[barycentres.heaviest_corners]])
    guide = _unfolded(points, patches)
    return Examples(
        signals=_decoded(all_codes, shape),
        frames=_frames(all_codes, directions, shape),
        codes=all_codes,
        guide=np.vstack([guide, barycentres.mix(guide)]),
    )
