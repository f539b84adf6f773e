"""The calibrated estimate as a scikit-learn estimator."""

import zlib
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from dimscope import wording
from dimscope.checks import as_array, as_rows, as_seed
from dimscope.dataset import Dataset, is_sparse
from dimscope.defaults import METRIC
from dimscope.errors import InputError
from dimscope.estimate.dimension import estimate
from dimscope.estimate.explanation import notes
from dimscope.estimate.parts import with_parts
from dimscope.estimate.pointwise import Pointwise, map_table, pointwise
from dimscope.estimate.scales import ScaleStep, answer_table, by_scale, scale_table
from dimscope.geometry.spaces import as_dataset, metric_of
from dimscope.notebook import ShowsFit, html_table

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

COMPUTED_ON_DEMAND = ("_pointwise", "_steps")
MOST_COPIED_BYTES = 200_000_000


def _checksum(values: Any) -> int:
    array = values.data if is_sparse(values) else values
    checksum = 0
    for batch in np.array_split(array, 1 + array.nbytes // 2**22):
        checksum = zlib.crc32(batch.tobytes(), checksum)
    return checksum


class IntrinsicDimension(ShowsFit, BaseEstimator):
    """The number of things that really vary in a data set, with an interval.

    Noise, near-copies, replicates and closeness in time do not count. They are set aside first. Networks
    that were fitted to simulated clouds of known dimension then read the dimension from the shape of the
    neighbourhoods that remain or, for a flat signal in noise, from the steps in its eigenvalues.

    Parameters
    ----------
    metric : str, default "euclidean"
        The name of a metric of SciPy's `cdist`, or "precomputed" for a distance matrix. A `Dataset`
        brings its own.
    random_state : int, Generator, RandomState or None, default None
        Chooses the 16,000 rows that are used where there are more, and their order. A whole number gives
        the answer of the command and of the workflow at that seed.

    Attributes
    ----------
    dimension_ : float
        The dimension of the signal.
    interval_ : (float, float)
        Its 95% interval. Where two readings are both fair, it spans them.
    calibrated_ : bool
        False where the interval cannot be trusted, and is only a rough range.
    fine_dimension_ : float
        The dimension between nearest neighbours, where noise, clumps and the order in time all count.
    noise_share_ : float
        The noise's share of the variance; 0 where none can be told from the signal.
    notes_ : list of str
        Sentences that say what was set aside, and name any other fair reading.

    References
    ----------
    Levina and Bickel, "Maximum likelihood estimation of intrinsic dimension", NIPS 2004.

    Examples
    --------
    Three factors in forty noisy columns:

    >>> import dimscope as ds
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(1000, 3)) @ rng.normal(size=(3, 40)) + rng.normal(size=(1000, 40))
    >>> fit = ds.IntrinsicDimension(random_state=0).fit(X)
    >>> fit.dimension_, round(fit.noise_share_, 1)
    (3.0, 0.2)
    >>> fit.fine_dimension_ > 20
    True
    """

    _checksum: int | None

    def __init__(self, metric: str = METRIC, random_state: Any = None) -> None:
        self.metric = metric
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        tags.input_tags.sparse = self.metric != "precomputed"
        return tags

    def _fit_as_html(self) -> str:
        numbers = [
            wording.signal_dimension(wording.with_interval(self.dimension_, self.interval_, self.calibrated_)),
            wording.fine_dimension(self.fine_dimension_),
            wording.noise_share(self.noise_share_),
        ]
        return html_table(f"Intrinsic dimension of {len(self._data):,} rows", numbers, self.notes_)

    def _as_dataset(self, X: Any) -> Dataset:
        metric = metric_of(X, self.metric)
        if isinstance(X, Dataset):
            return as_dataset(X, metric)
        if np.ma.is_masked(X) and metric != "precomputed":
            X = as_rows(X)
        elif not isinstance(X, np.ndarray) and not hasattr(X, "columns"):  # scikit-learn knows these two
            X = as_array(X, "X")
        values = validate_data(self, X, accept_sparse="csr", ensure_all_finite=False)
        if metric == "precomputed":
            return as_dataset(X, metric)
        # A copy of the points keeps what is computed on demand true. Larger ones are watched instead.
        if values.size * values.dtype.itemsize <= MOST_COPIED_BYTES:
            return as_dataset(values.copy(), metric)
        data = as_dataset(values, metric)
        self._checksum = _checksum(data.values)
        return data

    def _check_unchanged(self) -> None:
        check_is_fitted(self)
        if self._checksum is not None and _checksum(self._data.values) != self._checksum:
            raise InputError("X has been changed since the fit, and was too large to copy; fit again")

    def fit(self, X: Any, y: None = None) -> "IntrinsicDimension":
        """Estimate the dimension.

        Parameters
        ----------
        X : array_like of shape (n, columns) or (n, n), or Dataset
            A point in each row, or a distance matrix: an array, a data frame, a sparse array, an AnnData or a
            tensor. The masked cells of a masked array are filled in. Keep the rows of a recording in their order.
        y : None
            Not used.

        Returns
        -------
        IntrinsicDimension
            This estimator.

        Examples
        --------
        >>> import dimscope as ds
        >>> import numpy as np
        >>> angles = np.random.default_rng(0).uniform(0, 2 * np.pi, (500, 1))
        >>> circle = np.hstack([np.cos(angles), np.sin(angles)])
        >>> round(ds.IntrinsicDimension(random_state=0).fit(circle).dimension_)
        1
        """
        self._checksum = None
        self._data = self._as_dataset(X)
        self._found = found = with_parts(estimate(self._data, as_seed(self.random_state)))
        self.dimension_ = found.dimension
        self.interval_ = found.interval
        self.calibrated_ = found.calibrated
        self.fine_dimension_ = found.fine_dimension
        self.noise_share_ = found.noise_share
        self.notes_ = notes(found)
        for name in COMPUTED_ON_DEMAND:
            self.__dict__.pop(name, None)
        return self

    @cached_property
    def _pointwise(self) -> Pointwise:
        self._check_unchanged()
        return pointwise(self._data, self._found)

    @property
    def dimension_pw_(self) -> np.ndarray:
        """The dimension of the signal around each row. It is computed when it is first read."""
        return self._pointwise.dimensions

    @property
    def parts_(self) -> "pd.DataFrame":
        """The parts of different dimension, numbered from 0: `dimension`, `low`, `high` and `share` of the rows.

        Most data have just one.
        """
        import pandas as pd

        check_is_fitted(self)
        rows = [(part.dimension, *part.interval, part.share) for part in self._found.parts]
        rows = rows or [(self.dimension_, *self.interval_, 1.0)]
        return pd.DataFrame(rows, columns=["dimension", "low", "high", "share"]).rename_axis("part")

    @property
    def labels_(self) -> np.ndarray:
        """The number of the part that each row lies in."""
        check_is_fitted(self)
        return self._pointwise.parts if self._found.parts else np.zeros(len(self._data), int)

    @cached_property
    def _steps(self) -> list[ScaleStep]:
        self._check_unchanged()
        return by_scale(self._found)

    @property
    def by_scale_(self) -> "pd.DataFrame":
        """Dimension against scale, from the nearest neighbours to the whole cloud.

        Each row thins the data to `n_points`, whose tenth neighbours lie `radius` apart, and gives
        `dimension`, `low`, `high` and `calibrated` there. `series` is "as given", or "signal" for the data
        without what was set aside. `chosen` marks the scales at which the answer holds.
        """
        return scale_table(self._steps)

    def plot(self) -> "Figure":
        """Draw dimension against scale, with the answer and the range of scales at which it holds.

        Returns
        -------
        matplotlib.figure.Figure

        Examples
        --------
        >>> import dimscope as ds
        >>> import numpy as np
        >>> X = np.random.default_rng(0).normal(size=(300, 4))
        >>> ds.IntrinsicDimension(random_state=0).fit(X).plot().savefig("dimension.pdf")
        """
        from dimscope.plots.estimates import scale
        from dimscope.plots.style import draw

        table = answer_table(self._steps, self.dimension_, self.interval_, self.calibrated_)
        return draw(scale, table.assign(**self._data.provenance.labels))

    def plot_pointwise(self) -> "Figure":
        """Draw the dimension around each row on a flat view of the signal, and any parts.

        Returns
        -------
        matplotlib.figure.Figure

        Examples
        --------
        >>> import dimscope as ds
        >>> import numpy as np
        >>> X = np.random.default_rng(0).normal(size=(300, 4))
        >>> ds.IntrinsicDimension(random_state=0).fit(X).plot_pointwise().savefig("pointwise.pdf")
        """
        from dimscope.plots.estimates import pointwise_map
        from dimscope.plots.style import draw

        self._check_unchanged()
        return draw(pointwise_map, map_table(self._found, self._pointwise).assign(**self._data.provenance.labels))
