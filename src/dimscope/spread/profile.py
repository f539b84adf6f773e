"""The spread and the spread dimension of a finite metric space at all scales."""

from dataclasses import dataclass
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
from dimscope.spread.scan import Scan, scan
from dimscope.spread.sums import RowSums
from dimscope.wording import Number, rounded, spread_peak

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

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


def read_sums(sums: RowSums, found: Scan) -> SpreadProfile:
    """Evaluate the curves at the scales of a scan."""
    scales, n_points = found.scales, int(np.count_nonzero(sums.weights))
    curve = sums.at(scales)
    peak = max(found.peak, float(curve.dimension.max()))
    ceiling = reading.ceiling(sums.effective_n)
    return SpreadProfile(
        scales=scales,
        spread=curve.spread,
        dimension=curve.dimension,
        stderr=curve.stderr,
        peak=min(peak, ceiling),
        peak_scale=found.peak_scale,
        ceiling=ceiling,
        n_points=n_points,
        n_anchors=n_points if sums.anchors is None else len(sums.anchors.rows),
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
    found = scan(sums)
    return read_sums(sums, found if scales is None else found._replace(scales=scales))
