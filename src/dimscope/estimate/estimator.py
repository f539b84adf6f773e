"""The calibrated estimate as a scikit-learn estimator."""

import zlib
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from dimscope import wording
from dimscope.checks import as_array, as_count, as_rows, as_seed
from dimscope.dataset import Dataset, is_sparse
from dimscope.defaults import METRIC, SAMPLE_SIZE
from dimscope.errors import InputError
from dimscope.estimate.dimension import estimate
from dimscope.estimate.explanation import notes, set_aside_table
from dimscope.estimate.pointwise import Pointwise, map_table, pointwise
from dimscope.estimate.scales import ScaleStep, answer_table, by_scale, scale_table
from dimscope.estimate.steps import Steps
from dimscope.geometry.balance import balanced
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

    Wild rows, near-copies and closeness in time are set aside, and the noise is fitted. Networks that were
    trained on simulated clouds then read the dimension from the neighbourhoods that remain, or from the steps in
    the eigenvalues. Data with no one dimension, as most embeddings are, get a figure that is computed directly.
    Last, the answer is checked on two halves of the rows.

    Parameters
    ----------
    metric : str, default "euclidean"
        The name of a metric of SciPy's `cdist`, or "precomputed" for a distance matrix. A `Dataset`
        brings its own.
    random_state : int, Generator, RandomState or None, default None
        Chooses the rows that are used where there are many, their order and their halves. A whole number gives
        the answer of the command and of the workflow at that seed.
    outliers, copies, time, noise : bool, default True
        False turns a step off: setting wild rows and cells aside, counting near-copies and replicates once,
        thinning a recording, or fitting the noise.
    standardise : bool, optional
        Scale each column to unit variance. Unset means no, but columns that swamp the distances are then an error.
    sample_size : int, default 16,000
        The most rows that are used. The calibration has seen up to 16,000.

    Attributes
    ----------
    dimension_ : float
        The dimension of the signal, or the figure that `method_` names where there is no one dimension.
    interval_ : (float, float)
        Its 95% interval.
    calibrated_ : bool
        False where the interval is only a rough range, as when the answer does not hold on halves of the rows.
    method_ : str
        How the number was read: "neighbourhoods" or "count of directions"; or, where there is no one dimension,
        "participation ratio", "participation ratio of the signal" or "Levina-Bickel estimate"; or
        "blend of readings" where the data lie between two kinds.
    fine_dimension_ : float
        The dimension between nearest neighbours, where noise, clumps and the order in time all count.
    noise_share_ : float
        The noise's share of the variance; 0 where none can be told from the signal.
    notes_ : list of str
        Sentences that say what was set aside, and why an answer is rough.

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

    def __init__(
        self,
        metric: str = METRIC,
        random_state: Any = None,
        *,
        outliers: bool = True,
        copies: bool = True,
        time: bool = True,
        noise: bool = True,
        standardise: bool | None = None,
        sample_size: int = SAMPLE_SIZE,
    ) -> None:
        self.metric = metric
        self.random_state = random_state
        self.outliers = outliers
        self.copies = copies
        self.time = time
        self.noise = noise
        self.standardise = standardise
        self.sample_size = sample_size

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        tags.input_tags.sparse = self.metric != "precomputed"
        return tags

    def _fit_as_html(self) -> str:
        numbers = [
            wording.signal_dimension(
                wording.with_interval(self.dimension_, self.interval_, self.calibrated_), self.method_
            ),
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
        steps = Steps(self.outliers, self.copies, self.time, self.noise)
        sample_size = as_count(self.sample_size, "sample_size", 1)
        self._checksum = None
        self._data = self._as_dataset(X)
        data = balanced(self._data, X, self.standardise)
        self._found = found = estimate(data, as_seed(self.random_state), steps, sample_size)
        self.dimension_ = found.dimension
        self.interval_ = found.interval
        self.calibrated_ = found.calibrated
        self.method_ = str(found.reading.method)
        self.fine_dimension_ = found.fine_dimension
        self.noise_share_ = found.noise_share
        self.notes_ = [*data.notes[len(self._data.notes) :], *notes(found)]
        for name in COMPUTED_ON_DEMAND:
            self.__dict__.pop(name, None)
        return self

    @property
    def set_aside_(self) -> "pd.DataFrame":
        """Each row that did not count, by its position from 0, with its `name` and the `reason`.

        That is "wild row", "wild cell", "copy" or "close in time". A row marked "wild cell, filled in" counted
        without that cell. Rows that were not drawn into the sample are not listed.
        """
        check_is_fitted(self)
        return set_aside_table(self._found)

    @cached_property
    def _pointwise(self) -> Pointwise:
        self._check_unchanged()
        return pointwise(self._found)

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
        rows = [(part.reading.dimension, *part.reading.interval, part.share) for part in self._found.parts]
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
