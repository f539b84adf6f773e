"""The short cuts to distances and neighbours, against their plain definitions."""

import multiprocessing
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_info, threadpool_limits

import dimscope as ds
from dimscope.estimate import estimator
from dimscope.geometry.euclidean import EuclideanSpace
from dimscope.geometry.graph import GraphSpace
from dimscope.geometry.neighbours import nearest


@given(
    seed=st.integers(0, 2**32),
    width=st.sampled_from([1, 50, 255, 258, 259, 1025, 3000]),
    top=st.sampled_from([1, 70, 255, 256, 4096, 4097, 65535]),
    dtype=st.sampled_from([np.uint16, np.int64, np.float32]),
)
def test_whole_numbers_have_exact_distances(seed, width, top, dtype):
    rng = np.random.default_rng(seed)
    # Most rows are low, so that the others lie as far from the centre as they can.
    points = np.vstack([np.zeros((13, width), int), top - rng.integers(0, 2, (12, width))])
    space = EuclideanSpace(points.astype(dtype))
    squares = ((points[:, None] - points) ** 2).sum(axis=2)
    np.testing.assert_array_equal(space.block(np.arange(25)) * space.unit**2, squares)


CLOUDS = {
    "plain": lambda rng, points: points,
    "with copies": lambda rng, points: points[rng.integers(700, size=len(points))],
    "two far clusters": lambda rng, points: points + 300 * rng.integers(2, size=(len(points), 1)),
    "near ties": lambda rng, points: np.eye(points.shape[1])[rng.integers(40, size=len(points))] + 1e-7 * points,
    "an outlier": lambda rng, points: np.vstack([1e40 * points[:1], points[1:]]),
    "rows of all sizes": lambda rng, points: points * 10 ** rng.uniform(-30, 0, (len(points), 1)),
}


@threadpool_limits.wrap(2)
@pytest.mark.parametrize("width", [40, 130])
@pytest.mark.parametrize("name", CLOUDS)
def test_neighbours_are_exact(rng, name, width):
    points = CLOUDS[name](rng, rng.normal(size=(1450, width)))
    distances = cdist(points, points)
    distances[distances == 0] = np.inf
    for rows in (np.arange(1450), np.arange(0, 1450, 5)):
        found = nearest(EuclideanSpace(points), 12, rows)
        np.testing.assert_allclose(found.distances, np.sort(distances[rows])[:, :12], rtol=1e-9)
        np.testing.assert_allclose(found.distances, distances[rows[:, None], found.indices], rtol=1e-9)


@threadpool_limits.wrap(2)
def test_of_tied_neighbours_the_first_are_listed(rng):
    points = rng.integers(0, 2, (1450, 70))
    order = np.argsort(cdist(points, points, "sqeuclidean"), kind="stable")
    np.testing.assert_array_equal(nearest(EuclideanSpace(points), 15).indices, order[:, 1:16])


def test_a_table_of_wide_rows_holds_their_distances(rng):
    points, order = rng.normal(size=(60, 1100)), rng.permutation(60)
    space = EuclideanSpace(points).subset(order).tabulated().subset(np.arange(5, 50))
    distances = cdist(points[order[5:50]], points[order[5:50]])
    np.testing.assert_allclose(space.distances(np.arange(45)), distances, rtol=1e-12)
    np.testing.assert_allclose(space.among(np.arange(45)[None])[0], distances, rtol=1e-12)


@given(seed=st.integers(0, 2**32), lengths=st.sampled_from([[1], [0, 1, 2], [0.3, 0.7, 1.1, 5]]), k=st.integers(1, 30))
def test_searches_of_a_graph_that_stop_early_miss_nothing(seed, lengths, k):
    rng = np.random.default_rng(seed)
    ends = np.unique(np.sort(np.vstack([rng.integers(80, size=(110, 2)), [0, 79]])), axis=0)
    each = rng.choice(lengths, len(ends))
    members = rng.permutation(80)[:50]
    paths = shortest_path(coo_array((each, tuple(ends.T)), (80, 80)).tocsr(), directed=False)[np.ix_(members, members)]
    space = GraphSpace(np.column_stack([ends, each])).subset(members)

    groups = rng.integers(50, size=(9, 6))
    np.testing.assert_allclose(space.among(groups), paths[groups[:, :, None], groups[:, None]])
    np.testing.assert_allclose(nearest(space, k).distances, np.sort(np.where(paths > 0, paths, np.inf))[:, :k])


def test_images_are_measured_without_a_copy_in_floats(rng):
    images = rng.integers(0, 256, (1000, 20_000), np.uint8)
    ds.spread_profile(images[:9])  # so that compiling is not counted
    tracemalloc.start()
    ds.spread_profile(images)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2 * images.nbytes


def noisy_plane(rng):
    return rng.normal(size=(300, 2)) @ rng.normal(size=(2, 20)) + 0.5 * rng.normal(size=(300, 20))


def test_a_later_change_to_the_data_is_harmless_or_refused(rng, monkeypatch):
    points = noisy_plane(rng)
    expected = ds.IntrinsicDimension(random_state=0).fit(points).dimension_pw_
    copied = ds.IntrinsicDimension(random_state=0).fit(points)
    monkeypatch.setattr(estimator, "MOST_COPIED_BYTES", 0)
    watched = ds.IntrinsicDimension(random_state=0).fit(points)
    points[7, 3] *= 2
    np.testing.assert_array_equal(copied.dimension_pw_, expected)
    with pytest.raises(ds.InputError, match="changed since the fit"):
        watched.plot()


def test_a_noisy_fit_survives_being_sent_to_another_process(rng):
    fit = ds.IntrinsicDimension(random_state=0).fit(noisy_plane(rng))
    assert fit.noise_share_
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(fit)).dimension_pw_, fit.dimension_pw_)


@threadpool_limits.wrap(2)
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_gets_threads_of_its_own(rng):
    points = rng.normal(size=(400, 2))
    peak = ds.spread_profile(points).peak
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(ds.spread_profile, [points]).get(60).peak == peak


@threadpool_limits.wrap(2)
@pytest.mark.parametrize("metric", ["euclidean", "correlation", "cityblock"])
def test_many_sparse_rows_agree_with_dense_ones(rng, metric):
    counts = rng.poisson(0.4, (2300, 30)) + np.eye(30)[0]
    sparse, dense = (ds.spread_profile(each, [0.3, 3], metric) for each in (coo_array(counts), counts))
    np.testing.assert_allclose(sparse.dimension, dense.dimension, atol=1e-7)


@threadpool_limits.wrap(2)
def test_fits_in_the_users_own_threads_leave_blas_as_it_was(rng):
    points, before = rng.normal(size=(3000, 5)), threadpool_info()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(ds.IntrinsicDimension.fit, [ds.IntrinsicDimension() for _ in range(2)], [points[:500], points]))
    after = {library["filepath"]: library["num_threads"] for library in threadpool_info()}
    assert all(after[library["filepath"]] == library["num_threads"] for library in before)
