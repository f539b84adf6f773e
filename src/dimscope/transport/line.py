"""Transport on a line, where the optimal map matches quantiles.

Cumulative mass is held as a normal score (probit) at the edges of the cells. Bell-like signals are nearly
straight in it, so interpolation stays accurate far into the tails.
"""

import numpy as np
from scipy.special import ndtr, ndtri

from dimscope.parallel import compiled, map_threads

FAINTEST = 1e-15
BULK = 3.3  # all but 0.1% of the mass
# The outer 2% at each end are left out of the embedding, as noise moves them most.
EMBEDDED = ndtri(np.linspace(0.02, 0.98, 193)[1::2])
CODED = np.linspace(-6, 6, 385)
TAIL_NODES = 108  # the outer 0.4% of the mass


def _scores(masses: np.ndarray) -> np.ndarray:
    """Summed from both ends, so that neither tail is lost to rounding."""
    below, above = np.zeros((2, len(masses), masses.shape[1] + 1))
    np.cumsum(masses, axis=1, out=below[:, 1:])
    np.cumsum(masses[:, ::-1], axis=1, out=above[:, -2::-1])
    tail = np.minimum(below, above)
    result = np.copysign(ndtri(np.maximum(tail, FAINTEST, out=tail), out=tail), below - above, out=tail)
    # Negative noise makes the sum dip; sorting is the rearrangement that evens it out.
    dipping = masses.min(axis=1) < 0
    result[dipping] = np.sort(result[dipping], axis=1)
    return result


def scores(masses: np.ndarray) -> np.ndarray:
    return np.concatenate(map_threads(_scores, np.array_split(masses, 1 + masses.size // 2**16), "scores"))


@compiled
def _places(wanted: np.ndarray, known: np.ndarray, out: np.ndarray) -> None:
    """Where a signal with the scores `known` reaches each of the sorted `wanted`. Cell c is centred on c."""
    cell, last = 0, len(known) - 2
    for j in range(len(wanted)):
        while cell < last and (known[cell + 1] < wanted[j] or known[cell + 1] == known[0]):
            cell += 1
        rise = known[cell + 1] - known[cell]
        out[j] = cell - 0.5 + (min(max((wanted[j] - known[cell]) / rise, 0.0), 1.0) if rise > 0 else 0.0)


@compiled
def quantiles(all_scores: np.ndarray, levels: np.ndarray) -> np.ndarray:
    out = np.empty((len(all_scores), len(levels)))
    for i in range(len(all_scores)):
        _places(levels, all_scores[i], out[i])
    return out


def embed(all_scores: np.ndarray) -> np.ndarray:
    """Coordinates whose Euclidean distance is W2, but for the trimmed tails."""
    return quantiles(all_scores, EMBEDDED) / np.sqrt(len(EMBEDDED))


@compiled
def _fill_tangents(
    masses: np.ndarray, all_scores: np.ndarray, neighbours: np.ndarray, rows: np.ndarray, out: np.ndarray
) -> None:
    length = masses.shape[1]
    image, density = np.empty(length + 1), np.empty(length + 1)
    for i in rows:
        density[0], density[1:-1], density[-1] = (
            masses[i, 0],
            (masses[i, :-1] + masses[i, 1:]) / 2,
            masses[i, -1],
        )
        # The far tails move with the edge of the bulk: where the grid cuts a tail, its own map runs away.
        first = int(np.searchsorted(all_scores[i], -BULK))
        last = max(int(np.searchsorted(all_scores[i], BULK)) - 1, first)
        for j in range(neighbours.shape[1]):
            _places(all_scores[i, first : last + 1], all_scores[neighbours[i, j]], image[first:])
            inflow = density[0] * (image[first] - first + 0.5)
            for c in range(length):
                edge = min(max(c + 1, first), last)
                outflow = density[c + 1] * (image[edge] - edge + 0.5)
                out[i, j, c], inflow = inflow - outflow, outflow


def tangents(masses: np.ndarray, all_scores: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """V = -(f (T - x))', with T the map from each signal to each of its neighbours (compare Eq. 19)."""
    out = np.empty((*neighbours.shape, masses.shape[1]))
    parts = np.array_split(np.arange(len(masses)), 1 + out.size // 2**20)
    map_threads(lambda rows: _fill_tangents(masses, all_scores, neighbours, rows, out), parts, "tangents")
    return out


def encode(masses: np.ndarray) -> np.ndarray:
    """Quantile functions. A mixture of them is a Wasserstein barycentre."""
    codes = quantiles(scores(masses), CODED)
    # Where the grid cuts a tail off, its quantiles stall, and would put a spike into every mixture.
    for tail in (codes[:, TAIL_NODES::-1], codes[:, -TAIL_NODES - 1 :]):
        steps = np.diff(tail)
        tail[:, 1:] = tail[:, :1] + np.sign(steps.sum(axis=1, keepdims=True)) * np.maximum.accumulate(
            abs(steps), axis=1
        ).cumsum(axis=1)
    return codes


@compiled
def _scores_at_edges(codes: np.ndarray, levels: np.ndarray, length: int) -> np.ndarray:
    """Monotone cubic interpolation, so that a decoded signal has no steps."""
    out, last = np.empty((len(codes), length + 1)), codes.shape[1] - 2
    for i in range(len(codes)):
        code, node = codes[i], 0
        for edge in range(length + 1):
            while node < last and code[node + 1] < edge - 0.5:
                node += 1
            width = code[node + 1] - code[node] + 1e-12
            s = min(max((edge - 0.5 - code[node]) / width, 0.0), 1.0)
            before = 2 * width / (code[node + 1] - code[max(node - 1, 0)] + 1e-12)
            after = 2 * width / (code[min(node + 2, last + 1)] - code[node] + 1e-12)
            rise = s + s * (1 - s) * ((before - 1) * (1 - s) - (after - 1) * s)
            out[i, edge] = levels[node] + rise * (levels[node + 1] - levels[node])
    return out


def decode(codes: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    masses = np.diff(ndtr(_scores_at_edges(np.sort(codes, axis=1), CODED, shape[0]))).clip(1e-300)
    return masses / masses.sum(axis=1, keepdims=True)


def distance(first: np.ndarray, second: np.ndarray) -> float:
    levels = ndtri((np.arange(8192) + 0.5) / 8192)
    return float(np.sqrt(np.mean(np.diff(quantiles(scores(np.stack([first, second])), levels), axis=0) ** 2)))


def curve(first: np.ndarray, second: np.ndarray, times: np.ndarray) -> np.ndarray:
    return decode(np.column_stack([1 - times, times]) @ encode(np.stack([first, second])), first.shape)
