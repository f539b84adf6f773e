"""The answer holds in noise as life has it, says where there is no one dimension, and checks itself."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.distance import pdist, squareform
from scipy.stats import special_ortho_group

import dimscope as ds
from dimscope.datasets.suite import series, shapes, spoiling
from dimscope.estimate.noise.fitting import fit_noise
from dimscope.estimate.readings.direct import participation_ratio


def fit(points, seed=0, **options):
    return ds.IntrinsicDimension(random_state=seed, **options).fit(points)


def with_noise_by_row(rng, n, d, columns):
    depths = np.exp(0.5 * rng.normal(size=(n, 1)))
    return 0.4 * shapes.factors(rng, n, d, columns) + depths * rng.normal(size=(n, columns))


def with_smooth_noise(rng, signal):
    noise = gaussian_filter1d(rng.normal(size=signal.shape), 2, axis=1)
    return signal + np.sqrt(0.03 * signal.var(axis=0).sum() / noise.var(axis=0).sum()) * noise


def circle(rng, noise):
    return shapes.torus(rng, 1000, 1, 30) + noise * rng.normal(size=(1000, 30))


def embedding(rng, n):
    """Topics under a power law that has no end, and a few huge columns."""
    points = rng.normal(size=(n, 400)) + rng.normal(size=(60, 400))[rng.integers(60, size=n)]
    points *= np.exp(0.2 * rng.normal(size=(n, 1)))
    return shapes.rotated(rng, points / np.arange(5, 405) ** 0.6, 400) * np.where(np.arange(400) < 3, 10, 1)


LIFELIKE = {
    "noise by row": (4, lambda rng: with_noise_by_row(rng, 150, 4, 800)),
    "smooth noise": (4, lambda rng: with_smooth_noise(rng, shapes.mixed_spectra(rng, 500, 5, 120))),
    "heavy tails": (6, lambda rng: shapes.factors(rng, 800, 6, 60) + rng.standard_t(3, (800, 60))),
    "skewed columns": (5, lambda rng: np.exp(0.7 * spoiling.white(rng, shapes.factors(rng, 2000, 5, 60), 0.1))),
    "very faint noise": (1, lambda rng: circle(rng, 0.003)),
    "faint noise": (1, lambda rng: circle(rng, 0.01)),
    "slight noise": (1, lambda rng: circle(rng, 0.03)),
    "a long axis": (10, lambda rng: shapes.rotated(rng, rng.normal(size=(500, 10)) * [3, *[1] * 9], 50)),
    "a long grid": (2, lambda rng: rng.permutation(np.indices((10, 100)).reshape(2, -1).T)),
}


@pytest.mark.parametrize("name", LIFELIKE)
def test_lifelike_data_give_their_dimension(rng, name):
    truth, draw = LIFELIKE[name]
    fitted = fit(draw(rng))
    assert (fitted.dimension_, fitted.calibrated_) == (pytest.approx(truth, rel=0.1), True)


@given(seed=st.integers(0, 2**32), d=st.integers(1, 5))
def test_noisier_rows_add_no_direction(seed, d):
    rng = np.random.default_rng(seed)
    assert fit_noise(with_noise_by_row(rng, 100, d, 600), rng).spectrum.count == d


def test_a_floor_in_a_subspace_is_no_noise(rng):
    assert fit_noise(shapes.rotated(rng, spoiling.white(rng, shapes.factors(rng, 500, 2, 20), 0.2), 50), rng) is None


@pytest.mark.parametrize("metric", ["braycurtis", "canberra"])
def test_a_metric_without_a_fit_of_noise_says_so_and_is_rough_in_noise(rng, metric):
    fitted = fit(20 + spoiling.white(rng, shapes.factors(rng, 1000, 3, 40), 0.25), metric=metric)
    assert f"No noise can be fitted with the {metric} metric." in fitted.notes_
    assert not fitted.calibrated_
    assert fitted.interval_[0] <= 3
    assert fit(20 + shapes.factors(rng, 1000, 3, 40), metric=metric).calibrated_


@pytest.mark.parametrize("noise", [0.3, 0.6, 1, 1.5])
def test_a_roll_with_no_columns_to_spare_is_right_or_rough(rng, noise):
    fitted = fit(shapes.swiss_roll(rng, 2000, 3) + noise * rng.normal(size=(2000, 3)))
    assert fitted.dimension_ == pytest.approx(2, rel=0.15) or not fitted.calibrated_
    assert fitted.interval_[0] <= 2


@pytest.mark.parametrize("n", [40, 1000])
def test_the_participation_ratio_does_not_follow_the_number_of_rows(rng, n):
    variances = 1 / np.arange(3, 200)
    samples = (rng.normal(size=(n, len(variances))) * np.sqrt(variances) for _ in range(20))
    ratios = [participation_ratio(squareform(pdist(points, "sqeuclidean"))) for points in samples]
    assert np.mean(ratios) == pytest.approx(variances.sum() ** 2 / np.sum(variances**2), rel=0.08)


def test_an_embedding_is_told_that_it_has_no_one_dimension(rng):
    points = embedding(rng, 1000)
    fits = [fit(points, seed) for seed in range(2)]
    capped = points * np.minimum(1, 2 * np.quantile(points.std(axis=0), 0.9) / points.std(axis=0))
    variances = np.linalg.eigvalsh(np.cov(capped.T))
    assert [each.dimension_ for each in fits] == pytest.approx([variances.sum() ** 2 / np.sum(variances**2)] * 2, 0.1)
    assert (fits[0].method_, fits[0].calibrated_) == ("participation ratio", False)
    assert "no one dimension" in fits[0].notes_[-1]
    assert f"among neighbours, {fits[0].fine_dimension_:.3g}" in fits[0].notes_[-1]


def test_an_answer_that_does_not_hold_on_halves_is_rough(rng):
    """Half as many rows no longer resolve the coils of a tight helix, and show a tube."""
    points = rng.permutation(series.helix(rng, 3000, 25) * [1, 1, 0.3])
    fitted = fit(points)
    halves = [fit(half).dimension_ for half in np.split(points, 2)]
    assert min(halves) > fitted.dimension_
    assert not fitted.calibrated_
    assert "does not hold on halves" in fitted.notes_[-1]
    assert fitted.interval_[0] <= 1 < max(fitted._found.halves) <= fitted.interval_[1]


ROUGH = {
    "too few rows to halve": (lambda rng: rng.normal(size=(12, 3)), 3, "too few rows"),
    "a short recording": (lambda rng: series.helix(rng, 300, 1), 1, "too short"),
    "rotations": (lambda rng: special_ortho_group.rvs(10, 2000, random_state=rng).reshape(2000, -1), 45, "sphere"),
    "noise alone": (lambda rng: rng.poisson(np.exp(rng.normal(size=400)), (80, 400)), 0, "No direction stands"),
}


@pytest.mark.parametrize("name", ROUGH)
def test_what_cannot_be_told_is_rough(rng, name):
    draw, truth, cause = ROUGH[name]
    fitted = fit(draw(rng))
    assert not fitted.calibrated_
    assert cause in fitted.notes_[-1]
    assert fitted.interval_[0] <= truth <= fitted.interval_[1]
