import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.utils.estimator_checks import parametrize_with_checks

import dimscope as ds
from dimscope.datasets.manifolds import SET_ASIDE, set_aside
from dimscope.estimate import calibration
from dimscope.estimate.training import fitting
from dimscope.estimate.training.simulation import simulate_cases
from dimscope.geometry.neighbours import nearest
from dimscope.geometry.spaces import as_space
from dimscope.io.prepare import prepare


def fit(points, **options):
    return ds.IntrinsicDimension(random_state=0, **options).fit(points)


@parametrize_with_checks([ds.IntrinsicDimension()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@given(seed=st.integers(0, 2**32), n=st.integers(30, 2500), k=st.integers(1, 25))
def test_neighbours_are_the_nearest(seed, n, k):
    points = np.random.default_rng(seed).normal(size=(n, 4))
    distances, neighbours = nearest(as_space(points), k, np.arange(20))
    np.testing.assert_array_equal(neighbours, cdist(points[:20], points).argsort()[:, 1 : k + 1])
    np.testing.assert_allclose(distances, np.sort(cdist(points[:20], points))[:, 1 : k + 1], rtol=1e-9)


@pytest.mark.parametrize(("n", "d"), [(100, 2), (100, 10), (1000, 1), (2500, 7), (2500, 40), (3000, 100), (60_000, 12)])
def test_flat_clouds(rng, n, d):
    fitted = fit(rng.normal(size=(n, d)) @ np.linalg.qr(rng.normal(size=(d + 5, d)))[0].T)
    assert fitted.dimension_ == pytest.approx(d, rel=0.08)
    assert fitted.interval_[0] <= d <= fitted.interval_[1]


def test_the_interval_covers_and_is_narrow_on_the_set_aside_manifolds(rng):
    fits = [(fit(set_aside(rng, name, 1500)), truth) for name, (_, truth) in SET_ASIDE.items()]
    assert np.mean([each.interval_[0] <= truth <= each.interval_[1] for each, truth in fits]) >= 0.85
    assert np.median([np.ptp(each.interval_) / each.dimension_ for each, _ in fits]) < 0.3


def test_the_shipped_calibration_fits_the_simulations_as_they_are_now():
    cases = simulate_cases(777, range(60))
    logs = calibration.load().predict(cases[:, 1:])[0]
    assert np.median(abs(logs - np.log(cases[:, 0]))) < 0.05


def test_unit_offset_dtype_and_a_distance_matrix_give_the_same_answer(rng):
    points = set_aside(rng, "robot arm", 600)
    others = [
        fit(1e-9 * points + 1e-5),
        fit(points.astype(np.float32)),
        fit(squareform(pdist(points)), metric="precomputed"),
    ]
    assert [each.dimension_ for each in others] == pytest.approx([fit(points).dimension_] * 3, rel=1e-3)


@pytest.mark.parametrize(("metric", "truth"), [("cityblock", 6), ("chebyshev", 6), ("sqeuclidean", 6), ("cosine", 5)])
def test_other_metrics(rng, metric, truth):
    assert fit(rng.normal(size=(2000, 6)), metric=metric).dimension_ == pytest.approx(truth, rel=0.1)


@pytest.mark.parametrize(
    ("copies", "share", "jitter"), [(2, 1, 0), (2, 0.2, 1e-4), (5, 1, 1e-3), (25, 1, 1e-4), (100, 1, 0)]
)
def test_copies_and_near_copies_count_once(rng, copies, share, jitter):
    points = np.pad(rng.uniform(size=(int(400 / share), 4)), ((0, 0), (0, 4)))
    points = np.vstack([points, *[points[:400]] * (copies - 1)])
    fitted = fit(points + jitter * rng.normal(size=points.shape))
    assert fitted.dimension_ == pytest.approx(4, rel=0.08)
    assert "copies" in fitted.notes_[0]


def test_pointwise_dimensions_tell_parts_apart(rng):
    sheet, solid = np.pad(rng.uniform(size=(1500, 2)), ((0, 0), (0, 4))), 5 + rng.uniform(size=(1500, 6))
    pointwise = fit(np.vstack([sheet, solid])).dimension_pw_
    assert np.median(pointwise.reshape(2, -1), axis=1) == pytest.approx([2, 6], rel=0.25)


def test_outside_the_calibration_the_interval_widens_and_a_note_says_why(rng):
    fitted = fit(rng.normal(size=(64, 50)))
    assert not fitted.calibrated_
    assert fitted.interval_[0] < 50 <= fitted.interval_[1]
    assert "rough" in fitted.notes_[0]
    assert fit(rng.normal(size=(1000, 400))).interval_[1] == 400


@pytest.mark.parametrize("points", [[[1, 2]], np.ones((200, 3))])
def test_one_place_has_dimension_zero(points):
    fitted = fit(points)
    assert (fitted.dimension_, fitted.interval_, fitted.dimension_pw_.max()) == (0, (0, 0), 0)


def test_a_nan_is_named_by_row():
    with pytest.raises(ValueError, match="row 2"):
        fit([[0], [1], [np.nan]])


def test_real_dice(real_data):
    images = prepare([real_data / "snakeeyes_test.dat.gz"], {"where": {"label": 1}})
    assert fit(images.points).dimension_ == pytest.approx(3, abs=0.3)


def test_a_few_tight_clusters_are_no_copies(rng):
    fitted = fit(np.repeat(20 * rng.normal(size=(20, 5)), 40, axis=0) + rng.normal(size=(800, 5)))
    assert fitted.interval_[0] < 5 <= fitted.interval_[1]


@pytest.mark.parametrize("sides", [(500,), (40, 40), (14, 14, 14)])
@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
def test_regular_grids(sides, metric):
    points = np.pad(np.indices(sides).reshape(len(sides), -1).T, ((0, 0), (0, 3)))
    assert fit(points, metric=metric).dimension_ == pytest.approx(len(sides), rel=0.17)


def test_past_the_end_of_the_calibration_the_interval_is_open(rng):
    assert fit(rng.normal(size=(2000, 150))).interval_[1] == 150


def test_a_fitted_calibration_learns_a_known_bias_and_survives_its_file(rng, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "STEPS", 250)
    monkeypatch.setattr(fitting, "NETWORKS", 2)
    statistics = rng.uniform(0, 3, (2000, 4))
    truth = np.exp(statistics[:, 0] + 0.2 * statistics[:, 1])
    fitted, about = fitting.fit(np.column_stack([truth, statistics]), 0)
    fitted.save(tmp_path / "calibration.json", about)
    logs = calibration.load(tmp_path / "calibration.json").predict(statistics)[0]
    assert np.abs(logs - np.log(truth)).mean() < 0.02
