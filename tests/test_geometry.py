import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.neighbors import kneighbors_graph

import dimscope as ds
from dimscope.geometry.samples import global_sample, local_sample
from dimscope.geometry.spaces import as_space
from dimscope.provenance import Provenance


def plain_smooth(points, k):
    distances = cdist(points, points, "sqeuclidean")
    edge = np.sort(distances)[:, k - 1 : k]
    inside, tied = distances < edge, distances == edge
    return (inside + tied * (k - inside.sum(1, keepdims=True)) / tied.sum(1, keepdims=True)) @ points / k


@pytest.mark.parametrize(("k", "count"), [(1, 1), (7, 7), (0.15, 450), (1.0, 3000)])
def test_smoothing_matches_scikit_learn_where_nothing_ties(rng, k, count):
    points = rng.normal(size=(3000, 6))
    expected = kneighbors_graph(points, count, include_self=True) @ points / count
    np.testing.assert_allclose(ds.knn_smooth(points, k), expected, atol=1e-12)


@given(
    seed=st.integers(0, 2**32),
    k=st.integers(1, 120),
    unit=st.sampled_from([1, 0.1, 1e-30]),
    offset=st.sampled_from([0, 1e6]),
)
def test_ties_are_shared_in_any_order_unit_and_offset(seed, k, unit, offset):
    rng = np.random.default_rng(seed)
    answers, order = rng.integers(1, 6, (120, 4)), rng.permutation(120)
    smoothed = ds.knn_smooth((answers[order] + offset) * unit, k)
    np.testing.assert_allclose(smoothed / unit - offset, plain_smooth(answers, k)[order], atol=1e-7)


def test_smoothing_where_the_sampled_columns_mislead(rng):
    points = rng.normal(size=(1200, 3))
    points[::3] *= 1e-3
    np.testing.assert_allclose(ds.knn_smooth(points, 500), plain_smooth(points, 500), atol=1e-12)


@pytest.mark.parametrize("k", [0, -1, 11, 2.5, np.nan, True, "3"])
def test_a_bad_k_is_named(k):
    with pytest.raises(ValueError, match="k must be"):
        ds.knn_smooth(np.eye(10), k)


def test_smoothing_uses_a_data_sets_metric(rng):
    points = rng.normal(size=(60, 3))
    data = ds.Dataset(points, np.arange(60), Provenance(metric="cosine"))
    expected = kneighbors_graph(points, 5, metric="cosine", include_self=True) @ points / 5
    np.testing.assert_allclose(ds.knn_smooth(data, 5), expected, atol=1e-12)


@pytest.mark.parametrize("metric", ["precomputed", "graph"])
def test_smoothing_needs_coordinates(metric):
    data = ds.Dataset(1 - np.eye(3), np.arange(3), Provenance(metric=metric))
    with pytest.raises(ds.InputError, match="coordinates"):
        ds.knn_smooth(data, 2)


def test_a_local_sample_is_a_ball_and_a_global_one_is_not(rng):
    line = as_space(np.arange(1000.0))
    assert np.ptp(local_sample(line, 51, rng)) == 50
    rows = global_sample(1000, 51, rng)
    assert len(set(rows)) == 51
    assert np.ptp(rows) > 500
