"""The spread and the spread dimension of a finite metric space at all scales."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from dimscope.checks import as_count, as_numbers, refuse_rows
from dimscope.dataset import Dataset
from dimscope.defaults import METRIC
from dimscope.errors import InputError
from dimscope.geometry.base import MetricSpace
from dimscope.geometry.spaces import as_space
from dimscope.notebook import html_table
from dimscope.spread import reading
from dimscope.spread.anchors import choose_anchors
from dimscope.spread.rules import row_rules
from dimscope.spread.sums import RowSums
from dimscope.wording import Number, rounded, spread_peak

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

SCALE_COUNT = 200
SCAN_STEPS_PER_OCTAVE = 3
LIGHTEST_WEIGHT = 1e-100


@dataclass(frozen=True)
class SpreadProfile:
    """The spread of a space and its growth at many scales, as `spread_profile` returns them.

    Attributes
    ----------
    scales : ndarray
        The scales t. A large t sees fine detail.
    spread : ndarray
        The spread at each scale, which rises from 1 to the number of distinct points.
    dimension : ndarray
        The spread dimension G = d ln(spread) / d ln(t) at each scale.
    stderr : ndarray
        The standard error of G that comes from the choice of anchors; 0 for the exact curve.
    peak : float
        The largest G at any t, listed in `scales` or not.
    peak_scale : float
        The t of the peak; NaN if no two points lie a positive, finite distance apart.
    ceiling : float
        The most that G can reach on this many points: W((n - 1) / e), with W the Lambert function. With weights,
        n is their sum divided by the smallest.
    n_points : int
        The number of points of positive weight.
    n_anchors : int
        The number of rows that were summed; `n_points` for the exact curve.

    References
    ----------
    K. Dunne, "Metric Space Spread, Intrinsic Dimension and the Manifold Hypothesis", arXiv:2308.01382, 2023.

    Examples
    --------
    >>> import dimscope as ds
    >>> profile = ds.spread_profile(range(500))
    >>> print(f"{profile.peak:.1f}, and {profile.n_points} points can show {profile.ceiling:.1f}")
    1.0, and 500 points can show 3.9
    """

    scales: np.ndarray
    spread: np.ndarray
    dimension: np.ndarray
    stderr: np.ndarray
    peak: float
    peak_scale: float
    ceiling: float
    n_points: int
    n_anchors: int

    def _repr_html_(self) -> str:
        plateau, knee = self.plateau, self.knee
        numbers = [
            spread_peak(self.peak, self.peak_is_lower_bound),
            Number("Ceiling", rounded(self.ceiling), "The highest peak that this many points can show."),
        ]
        if plateau:
            meaning = f"Where the spread dimension is level, over {plateau.decades:.2f} decades of scale."
            numbers.append(Number("Plateau", rounded(plateau.dimension), meaning))
        if knee:
            numbers.append(Number("Knee", rounded(knee.dimension), "Where the fall of ln(spread) / ln(t) pauses."))
        anchors = f", from {self.n_anchors:,} anchors" if self.n_anchors < self.n_points else ""
        return html_table(f"Spread profile of {self.n_points:,} points{anchors}", numbers)

    @property
    def log_ratio(self) -> np.ndarray:
        """F = ln(spread) / ln(t) at each scale (Dunne, Definition 1.3).

        Unlike G, it depends on the unit of the distances.

        Returns
        -------
        ndarray
            F, which is NaN at t = 1.

        Examples
        --------
        >>> import dimscope as ds
        >>> ds.spread_profile([0, 100], scales=[1, 2, 4]).log_ratio.round(3).tolist()
        [nan, 1.0, 0.5]
        """
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(self.scales == 1, np.nan, np.log(self.spread) / np.log(self.scales))

    @property
    def peak_is_lower_bound(self) -> bool:
        """Whether the peak is so near its ceiling that more points would give a higher one.

        It then bounds the peak of a larger sample. It does not bound the dimension, which a peak can overshoot.

        Returns
        -------
        bool
            True if `peak` is over 60% of `ceiling`.

        Examples
        --------
        >>> import dimscope as ds
        >>> import numpy as np
        >>> ds.spread_profile(range(100)).peak_is_lower_bound, ds.spread_profile(np.eye(100)).peak_is_lower_bound
        (False, True)
        """
        return self.peak > reading.NEAR_CEILING * self.ceiling

    @property
    def plateau(self) -> reading.Plateau | None:
        """The widest run of ln(t) in which G varies by at most 5%, above a tenth of its peak (Dunne, Heuristic 1).

        Returns
        -------
        Plateau or None
            Its `dimension` (the median G), the scales `start` and `stop`, and its width in `decades`. None if no
            two adjacent scales qualify.

        Examples
        --------
        >>> import dimscope as ds
        >>> plateau = ds.spread_profile(range(500)).plateau
        >>> round(plateau.dimension), plateau.decades > 0.5
        (1, True)
        """
        order = np.argsort(self.scales)
        return reading.longest_plateau(self.scales[order], self.dimension[order])

    @property
    def knee(self) -> reading.Knee | None:
        """The first t > 1 where the fall of F pauses while G is at least half its peak (Dunne, Heuristic 2).

        Returns
        -------
        Knee or None
            Its `dimension` (F there) and its `scale`. None if the fall never pauses.

        Examples
        --------
        >>> import dimscope as ds
        >>> import numpy as np
        >>> angles = np.linspace(0, 2 * np.pi, 1000, endpoint=False)
        >>> circle = np.column_stack([np.cos(angles), np.sin(angles)])
        >>> round(ds.spread_profile(circle).knee.dimension)
        1
        """
        order = np.argsort(self.scales)
        return reading.knee(self.scales[order], self.dimension[order], self.log_ratio[order])

    def table(self) -> "pd.DataFrame":
        """The curves as a table, with a row for each scale.

        Returns
        -------
        pandas.DataFrame
            The curves `scale`, `spread`, `G`, `stderr` and `F`. Then, the same in every row: `n_points`,
            `n_anchors`, `peak`, `peak_scale`, `peak_is_lower_bound`, `ceiling`, `knee` and `knee_scale`, with NaN
            for a reading that does not exist.

        Examples
        --------
        >>> import dimscope as ds
        >>> table = ds.spread_profile([0, 1], scales=[0.5, 2]).table()
        >>> table[["scale", "spread", "G"]].round(3)
           scale  spread      G
        0    0.5   1.245  0.189
        1    2.0   1.762  0.238
        """
        import pandas as pd

        knee = self.knee
        return pd.DataFrame(
            {
                "scale": self.scales,
                "spread": self.spread,
                "G": self.dimension,
                "stderr": self.stderr,
                "F": self.log_ratio,
                "n_points": self.n_points,
                "n_anchors": self.n_anchors,
                "peak": self.peak,
                "peak_scale": self.peak_scale,
                "peak_is_lower_bound": self.peak_is_lower_bound,
                "ceiling": self.ceiling,
                "knee": knee.dimension if knee else np.nan,
                "knee_scale": knee.scale if knee else np.nan,
            }
        )

    def plot(self) -> "Figure":
        """Draw G with its peak and ceiling, and F with its knee, as the workflow does.

        Returns
        -------
        matplotlib.figure.Figure
            It shows itself in a notebook, and its `savefig` writes a file.

        Examples
        --------
        >>> import dimscope as ds
        >>> figure = ds.spread_profile(range(500)).plot()
        >>> [axes.get_ylabel() for axes in figure.axes]
        ['$G(t)$', '$F(t)$']
        """
        from dimscope.plots.spread import profile
        from dimscope.plots.style import draw

        return draw(profile, self.table())

    def at(self, scales: np.ndarray, sums: RowSums) -> "SpreadProfile":
        """The same profile at other scales, with no second pass over the distances.

        Parameters
        ----------
        scales : ndarray
            The new scales.
        sums : RowSums
            The sums that this profile was read from.

        Returns
        -------
        SpreadProfile
            New curves, with the same peak and ceiling.

        Examples
        --------
        >>> import dimscope as ds
        >>> import numpy as np
        >>> from dimscope.geometry.spaces import as_space
        >>> from dimscope.spread.profile import row_sums
        >>> sums = row_sums(as_space([0, 1]))
        >>> ds.spread_profile([0, 1]).at(np.array([0.5, 2]), sums).spread.round(3).tolist()
        [1.245, 1.762]
        """
        curve = sums.at(scales)
        return replace(self, scales=scales, spread=curve.spread, dimension=curve.dimension, stderr=curve.stderr)


def _as_scales(scales: Any) -> np.ndarray:
    array = np.atleast_1d(as_numbers(scales, "scales")).astype(float)
    if array.ndim != 1 or not array.size or not np.all((array >= 0) & (array < np.inf)):
        raise InputError("scales must be a list of finite numbers, none below 0")
    return array


def as_weights(weights: Any, n: int) -> np.ndarray:
    """A non-negative weight for each of n points, scaled so that the largest is 1."""
    if weights is None:
        return np.ones(n)
    array = as_numbers(weights, "weights").astype(float)
    if array.shape != (n,):
        raise InputError(f"weights must hold one number for each of the {n} points; its shape is {array.shape}")
    refuse_rows(~((array >= 0) & (array < np.inf)), "weights", "is negative, NaN or infinite")
    if not array.any():
        raise InputError("weights are all zero")
    array /= array.max()
    refuse_rows((array > 0) & (array < LIGHTEST_WEIGHT), "weights", "is under 1e-100 of the largest; make it 0")
    return array


def row_sums(space: MetricSpace, weights: Any = None, anchors: int | None = None, random_state: Any = None) -> RowSums:
    """Make the one pass over the distances, from all rows or from `anchors` of them."""
    weights = as_weights(weights, space.n)
    rows = np.flatnonzero(weights)
    if anchors is None or as_count(anchors, "anchors", 2) >= len(rows):
        return RowSums(row_rules(space, rows, weights), weights)
    chosen = choose_anchors(space, weights, anchors, np.random.default_rng(random_state))
    return RowSums(row_rules(space, chosen.rows, weights), weights, chosen)


def _scan_scales(sums: RowSums, effective_n: float) -> np.ndarray:
    """A coarse grid, from where the space looks like one point to where all its points stand apart."""
    shortest, longest = sums.distances[1], sums.distances[-1]
    low = 0.005 / longest
    high = min((np.log(effective_n) + 10) / shortest, 1e307)
    octaves = np.log2(high) - np.log2(low)
    return np.geomspace(low, high, int(SCAN_STEPS_PER_OCTAVE * octaves))


def _span_of_rise(scales: np.ndarray, spread: np.ndarray) -> tuple[float, float]:
    """The scales that hold all of the rise of the spread but for its first 1% (at most) and its last 0.1%."""
    rise = np.log(spread / spread[0])
    margin = min(rise[-1], 1)
    first, last = np.searchsorted(rise, [0.01 * margin, rise[-1] - 0.001 * margin])
    return scales[max(first - 1, 0)], scales[last]


def _refine_peak(sums: RowSums, scales: np.ndarray, dimension: np.ndarray) -> tuple[float, float]:
    """Zoom in on the best few local maxima of a scan. Returns G and t."""
    inner = dimension[1:-1]
    is_maximum = (inner >= dimension[:-2]) & (inner >= dimension[2:])
    maxima = 1 + np.flatnonzero(is_maximum & (inner > 0.9 * inner.max()))
    highest_first = maxima[np.argsort(-dimension[maxima])]
    centres = scales[highest_first[:4]]
    step = np.log(scales[1] / scales[0])
    for _ in range(3):
        step /= 4
        grid = np.outer(centres, np.exp(step * np.arange(-4, 5)))
        values = sums.at(grid.ravel()).dimension.reshape(grid.shape)
        interior = values[:, 1:-1]
        row, column = np.unravel_index(interior.argmax(), interior.shape)
        # Move to the vertex of the parabola through the best value and its two neighbours.
        before, best, after = values[row, column : column + 3]
        curvature = min(before + after - 2 * best, -1e-300)
        offset = np.clip((before - after) / (2 * curvature), -1, 1)
        centres = grid[row, column + 1, None] * np.exp(offset * step)
    vertex = best + offset * (after - before) / 4
    return float(max(best, vertex)), float(centres[0])


def read_sums(sums: RowSums, scales: np.ndarray | None = None) -> SpreadProfile:
    """Find the range of scales and the peak, and evaluate the curves."""
    weights = sums.weights[sums.weights > 0]
    effective_n = weights.sum() / weights.min()
    if len(sums.distances) == 1:  # no distance but 0, so the spread is constant
        peak, peak_scale = 0.0, np.nan
        span = (0.01, 100.0)
    else:
        scan = _scan_scales(sums, effective_n)
        coarse = sums.at(scan)
        peak, peak_scale = _refine_peak(sums, scan, coarse.dimension)
        span = _span_of_rise(scan, coarse.spread)
    if scales is None:
        scales = np.geomspace(*span, SCALE_COUNT)
    curve = sums.at(scales)
    peak = max(peak, float(curve.dimension.max()))
    ceiling = reading.ceiling(effective_n)
    return SpreadProfile(
        scales=scales,
        spread=curve.spread,
        dimension=curve.dimension,
        stderr=curve.stderr,
        peak=min(peak, ceiling),
        peak_scale=peak_scale,
        ceiling=ceiling,
        n_points=len(weights),
        n_anchors=len(weights) if sums.anchors is None else len(sums.anchors.rows),
    )


def spread_profile(
    X: Any,
    scales: Any = None,
    metric: str = METRIC,
    weights: Any = None,
    anchors: int | None = None,
    random_state: Any = None,
) -> SpreadProfile:
    """The spread of a metric space and its growth G at all scales, in one pass over the distances.

    The spread counts how many distinct points the space resembles at the scale t. With weights w::

        spread(t) = sum_i w_i / sum_j w_j exp(-t d_ij)
        G(t) = d ln spread(t) / d ln t

    On a well-sampled manifold, G has a plateau or a peak near the dimension. G is computed to within 1e-6, and
    no n x n array is built.

    Parameters
    ----------
    X : array-like of shape (n, n_features) or (n, n), or Dataset
        A point in each row, or a distance matrix if `metric` is "precomputed". A flat list is points on a line.
    scales : array-like, optional
        The scales t, none below 0. By default 200 values that cover the rise of the spread.
    metric : str, default "euclidean"
        "precomputed", or the name of a SciPy metric. Left at its default, a Dataset's own is used.
    weights : array-like of shape (n,), optional
        The measure on the points, none below 0. By default a Dataset's own weights, or else equal ones.
    anchors : int, optional
        Sum only this many rows, drawn at random. The time falls from n * n to anchors * n, and `stderr` gives
        the error that this brings. By default all rows are summed.
    random_state : int or numpy.random.Generator, optional
        The seed for the choice of anchors.

    Returns
    -------
    SpreadProfile
        The curves, with their peak, ceiling, plateau and knee.

    References
    ----------
    K. Dunne, "Metric Space Spread, Intrinsic Dimension and the Manifold Hypothesis", arXiv:2308.01382, 2023,
    Definition 1.1 and Eq. 3 and 12.

    Examples
    --------
    >>> import dimscope as ds
    >>> import numpy as np
    >>> square = np.random.default_rng(0).uniform(size=(2000, 2))
    >>> profile = ds.spread_profile(square)
    >>> round(profile.peak), profile.peak_is_lower_bound
    (2, False)
    >>> estimate = ds.spread_profile(square, anchors=256, random_state=0)
    >>> abs(estimate.peak - profile.peak) < 0.05
    True
    """
    if scales is not None:
        scales = _as_scales(scales)
    if weights is None and isinstance(X, Dataset):
        weights = X.weights
    sums = row_sums(as_space(X, metric), weights, anchors, random_state)
    return read_sums(sums, scales)
