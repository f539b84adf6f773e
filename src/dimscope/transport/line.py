"""Transport on a line, where the optimal map matches quantiles.

Cumulative mass is held as a normal score (probit) at the edges of the cells. Bell-like signals are nearly
straight in it, so interpolation stays accurate far into the tails.
"""

import numpy as np
from scipy.special import ndtr, ndtri

from dimscope.parallel import compiled, in_loops, map_threads

FAINTEST = 1e-15
BULK = 3.3  # scores within this hold all but 0.1% of the mass
# The outer 2% at each end are left out of the embedding, as noise moves them most.
EMBEDDED_LEVELS = ndtri(np.linspace(0.02, 0.98, 193)[1::2])
CODED_LEVELS = np.linspace(-6, 6, 385)
TAIL_NODES = 108  # the outer 0.4% of the mass


def _scores(masses: np.ndarray) -> np.ndarray:
    """Summed from both ends, so that neither tail is lost to rounding."""
    below, above = np.zeros((2, len(masses), masses.shape[1] + 1))
    np.cumsum(masses, axis=1, out=below[:, 1:])
    np.cumsum(masses[:, ::-1], axis=1, out=above[:, -2::-1])
    result = np.minimum(below, above)
    np.maximum(result, FAINTEST, out=result)
    ndtri(result, out=result)
    np.copysign(result, below - above, out=result)
    # Negative noise makes the sum dip; sorting is the rearrangement that evens it out.
    dipping = masses.min(axis=1) < 0
    result[dipping] = np.sort(result[dipping], axis=1)
    return result


def scores(masses: np.ndarray) -> np.ndarray:
    """(n, length + 1) normal scores of the cumulative mass at the edges of the cells."""
    batches = np.array_split(masses, 1 + masses.size // 2**16)
    return np.concatenate(map_threads(_scores, batches, "scores"))


@in_loops
def _invert(levels: np.ndarray, edge_scores: np.ndarray, out: np.ndarray) -> None:
    """The positions at which one signal reaches each of the sorted `levels`. Cell c is centred on c."""
    cell, last = 0, len(edge_scores) - 2
    for j in range(len(levels)):
        while cell < last and (edge_scores[cell + 1] < levels[j] or edge_scores[cell + 1] == edge_scores[0]):
            cell += 1
        rise = edge_scores[cell + 1] - edge_scores[cell]
        fraction = min(max((levels[j] - edge_scores[cell]) / rise, 0.0), 1.0) if rise > 0 else 0.0
        out[j] = cell - 0.5 + fraction


@compiled
def quantiles(all_scores: np.ndarray, levels: np.ndarray) -> np.ndarray:
    out = np.empty((len(all_scores), len(levels)))
    for i in range(len(all_scores)):
        _invert(levels, all_scores[i], out[i])
    return out


def embed(all_scores: np.ndarray) -> np.ndarray:
    """Coordinates whose Euclidean distance is W2, but for the trimmed tails."""
    return quantiles(all_scores, EMBEDDED_LEVELS) / np.sqrt(len(EMBEDDED_LEVELS))


@compiled
def _fill_tangents(
    masses: np.ndarray, all_scores: np.ndarray, neighbours: np.ndarray, rows: np.ndarray, out: np.ndarray
) -> None:
    length = masses.shape[1]
    # Both are held at the edges of the cells.
    destination = np.empty(length + 1)
    density = np.empty(length + 1)
    for i in rows:
        for edge in range(length + 1):
            density[edge] = (masses[i, max(edge - 1, 0)] + masses[i, min(edge, length - 1)]) / 2
        # The far tails move with the edge of the bulk: where the grid cuts a tail, its own map diverges.
        first = int(np.searchsorted(all_scores[i], -BULK))
        last = max(int(np.searchsorted(all_scores[i], BULK)) - 1, first)
        for j in range(neighbours.shape[1]):
            _invert(all_scores[i, first : last + 1], all_scores[neighbours[i, j]], destination[first:])
            inflow = density[0] * (destination[first] - first + 0.5)
            for c in range(length):
                edge = min(max(c + 1, first), last)
                outflow = density[c + 1] * (destination[edge] - edge + 0.5)
                out[i, j, c] = inflow - outflow
                inflow = outflow


def tangents(masses: np.ndarray, all_scores: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """V = -(f (T - x))', with T the map from each signal to each of its neighbours (compare Eq. 19)."""
    out = np.empty((*neighbours.shape, masses.shape[1]))
    parts = np.array_split(np.arange(len(masses)), 1 + out.size // 2**20)
    map_threads(lambda rows: _fill_tangents(masses, all_scores, neighbours, rows, out), parts, "tangents")
    return out


def encode(masses: np.ndarray) -> np.ndarray:
    """Quantile functions. A mixture of them is a Wasserstein barycentre."""
    codes = quantiles(scores(masses), CODED_LEVELS)
    # Where the grid cuts a tail off, its quantiles stall, and would put a spike into every mixture.
    # So the steps may not shrink outwards.
    for tail in (codes[:, TAIL_NODES::-1], codes[:, -TAIL_NODES - 1 :]):
        steps = np.diff(tail)
        direction = np.sign(steps.sum(axis=1, keepdims=True))
        growing_steps = np.maximum.accumulate(abs(steps), axis=1)
        tail[:, 1:] = tail[:, :1] + direction * growing_steps.cumsum(axis=1)
    return codes


@compiled
def _scores_at_edges(codes: np.ndarray, levels: np.ndarray, length: int) -> np.ndarray:
    """Monotone cubic interpolation, so that a decoded signal has no steps."""
    out = np.empty((len(codes), length + 1))
    last = codes.shape[1] - 2
    for i in range(len(codes)):
        code, node = codes[i], 0
        for edge in range(length + 1):
            while node < last and code[node + 1] < edge - 0.5:
                node += 1
            width = code[node + 1] - code[node] + 1e-12
            s = min(max((edge - 0.5 - code[node]) / width, 0.0), 1.0)
            slope_before = 2 * width / (code[node + 1] - code[max(node - 1, 0)] + 1e-12)
            slope_after = 2 * width / (code[min(node + 2, last + 1)] - code[node] + 1e-12)
            rise = s + s * (1 - s) * ((slope_before - 1) * (1 - s) - (slope_after - 1) * s)
            out[i, edge] = levels[node] + rise * (levels[node + 1] - levels[node])
    return out


def decode(codes: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    edge_scores = _scores_at_edges(np.sort(codes, axis=1), CODED_LEVELS, shape[0])
    masses = np.diff(ndtr(edge_scores)).clip(1e-300)
    return masses / masses.sum(axis=1, keepdims=True)


def distance(first: np.ndarray, second: np.ndarray) -> float:
    levels = ndtri((np.arange(8192) + 0.5) / 8192)
    start, end = quantiles(scores(np.stack([first, second])), levels)
    return float(np.sqrt(np.mean((end - start) ** 2)))


def curve(first: np.ndarray, second: np.ndarray, times: np.ndarray) -> np.ndarray:
    ends = encode(np.stack([first, second]))
    shares = np.column_stack([1 - times, times])
    return decode(shares @ ends, first.shape)
