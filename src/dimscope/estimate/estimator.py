"""The calibrated estimate as a scikit-learn estimator."""

from functools import cached_property
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from dimscope.dataset import Dataset
from dimscope.estimate.dimension import estimate
from dimscope.estimate.pointwise import pointwise
from dimscope.geometry.spaces import metric_of
from dimscope.provenance import Provenance


class IntrinsicDimension(BaseEstimator):
    """The dimension between near neighbours, from the spread and shape of small neighbourhoods.

    `metric` is a SciPy metric's name or "precomputed". After `fit`: `dimension_`, its 95% `interval_`,
    `calibrated_` (False where the data lie outside the calibration), `notes_` in plain sentences, and
    `dimension_pw_`, which is computed when it is first read.
    """

    def __init__(self, metric: str = "euclidean", random_state: Any = None) -> None:
        self.metric = metric
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        return tags

    def fit(self, X: Any, y: None = None) -> "IntrinsicDimension":
        # The space checks for NaN itself, and names the row. A copy of the points keeps `dimension_pw_` true.
        if not isinstance(X, Dataset):
            values = validate_data(self, X, ensure_all_finite=False, copy=self.metric != "precomputed")
            X = Dataset(values, np.arange(len(values)), Provenance(metric=metric_of(X, self.metric)))
        self._data, self._seed = X, self.random_state or 0
        found = estimate(self._data, self._seed)
        self.dimension_, self.interval_ = found.dimension, found.interval
        self.calibrated_, self.notes_ = found.calibrated, found.notes
        self.__dict__.pop("dimension_pw_", None)
        return self

    @cached_property
    def dimension_pw_(self) -> np.ndarray:
        check_is_fitted(self)
        return pointwise(self._data, self.dimension_, self._seed)
