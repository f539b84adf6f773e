import re
import subprocess
import sys

import numpy as np
import ot
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import dimscope as ds
from dimscope.datasets import families
from dimscope.datasets.simulated import simulate
from dimscope.plots.style import draw
from dimscope.plots.transport import comparison
from dimscope.studies.transport_tangents import SIGNALS, tangent_errors
from dimscope.transport import plane, sinkhorn


def column(*values):
    return np.array(values, float)[:, None]


def test_spikes():
    assert ds.wasserstein(np.eye(10)[2], np.eye(10)[7]) == pytest.approx(5, abs=1e-9)
    assert ds.transport_curve(np.eye(10)[2], np.eye(10)[7], [0.4])[0] == pytest.approx(np.eye(10)[4], abs=1e-6)


@given(seed=st.integers(0, 2**32))
def test_distance_on_a_line_matches_the_general_solver(seed):
    f, g = families.two_bumps(np.random.default_rng(seed), 2)
    exact = ot.emd2_1d(families.GRID, families.GRID, f / f.sum(), g / g.sum()) ** 0.5
    assert ds.wasserstein(f, g) == pytest.approx(exact, rel=0.01)


def test_the_curve_between_gaussians_is_gaussian():
    curve = ds.transport_curve(families.bell(400, 20), 7 * families.bell(600, 60), [0, 0.25, 1])
    np.testing.assert_allclose(curve, families.bell(column(400, 450, 600), column(20, 30, 60)), atol=2e-6)


def test_gaussian_tangents_match_the_closed_form():
    bundle = ds.tangent_bundle(SIGNALS)
    assert tangent_errors(bundle.neighbours, bundle.tangents).max() < 0.015
    assert (bundle.singular_values[:, 2] / bundle.singular_values[:, 1]).max() < 0.01


def test_dtype_and_mass_do_not_matter(rng):
    single = SIGNALS.astype(np.float32)
    plain, scaled = (
        ds.TransportDimension().fit(F) for F in (single, single.astype(float) * rng.uniform(1, 1e6, (35, 1)))
    )
    assert list(plain.dimension_pw_) == list(scaled.dimension_pw_) == [2] * 35
    assert ds.wasserstein(*single[:2]) == pytest.approx(ds.wasserstein(*SIGNALS[:2]), rel=1e-6)


def test_entropic_maps_match_the_general_solver(rng):
    images = rng.uniform(0.1, 1, (2, 9, 12)) * np.array([np.ones(12), np.arange(1, 13) ** 2])[:, None]
    images /= images.sum(axis=(1, 2), keepdims=True)
    pixels = np.indices((9, 12)).reshape(2, -1).T.astype(float)
    plan = ot.sinkhorn(*images.reshape(2, -1), ot.dist(pixels), 2.0, stopThr=1e-12)
    found = sinkhorn.maps(images, np.array([[0, 1]]), 2.0)
    np.testing.assert_allclose(found.reshape(2, -1), (plan @ pixels).T / plan.sum(axis=1), atol=1e-4)


def test_a_shifted_image_moves_rigidly():
    sigma = column(3, 3, 3)
    start, middle, end = families.blob(column(18, 21, 24), column(18, 22, 26), sigma, sigma)
    assert ds.wasserstein(start, end) == pytest.approx(10, rel=1e-4)
    np.testing.assert_allclose(ds.transport_curve(start, end, [0.5])[0], middle, atol=1e-5)
    down, across = np.indices(start.shape)
    exact = start * (6 * (across - 18) + 8 * (down - 18)) / 9
    found = ds.tangent_bundle([start, end], 1).tangents[0, 0]
    assert np.linalg.norm(found - exact) < 0.06 * np.linalg.norm(exact)


@pytest.mark.parametrize("seed", [11, 12, 13])
@pytest.mark.parametrize(
    ("family", "rows", "noise", "truth"),
    [
        ("gaussians", 35, 0.01, 2),
        ("gaussians", 300, 0, 2),
        ("shifts", 30, 0, 1),
        ("laplace", 40, 0, 2),
        ("skew-normal", 80, 0, 3),
        ("triangles", 100, 0, 3),
        ("two-bumps", 60, 0, 3),
        ("two-bumps", 100, 0.01, 3),
        ("mixtures", 60, 0.01, 2),
        ("round-blobs", 40, 0, 3),
        ("round-blobs", 40, 0.01, 3),
        ("blobs", 60, 0, 5),
    ],
)
def test_known_dimensions(family, rows, noise, truth, seed):
    assert ds.TransportDimension().fit(simulate(seed, family, rows, noise).values).dimension_ == truth


@pytest.mark.parametrize(
    ("family", "truth", "reasons"),
    [
        ("arc", 1, "points agree on 1|more directions than they fill"),
        ("two-bumps", 3, "no smooth family fits"),
        ("two-bumps-grid", 3, "no smooth family fits|points agree on|more directions than they fill"),
        ("pure-noise", 1001, "little more than their noise"),
    ],
)
@given(seed=st.integers(0, 2**32), rows=st.integers(12, 120))
def test_hard_families_are_never_answered_wrongly(family, truth, reasons, seed, rows):
    fitted = ds.TransportDimension().fit(simulate(seed, family, rows).values)
    if fitted.dimension_ != truth:
        assert np.isnan(fitted.dimension_)
        assert re.match(f"No answer: .*({reasons})", fitted.reason_)
    # The control: as many rows of an easy family must be answered.
    assert ds.TransportDimension().fit(simulate(seed, "shifts", rows).values).dimension_ == 1


def test_most_samples_of_a_curved_family_are_answered():
    found = [ds.TransportDimension().fit(simulate(seed, "arc", 60).values).dimension_ for seed in range(20)]
    assert found.count(1) > 10


def boxes(rng, rows):
    left, right, slope = families.uniform(rng, rows, (100, 350), (600, 900), (-0.8, 0.8))
    inside = np.minimum(families.GRID - left, right - families.GRID).clip(0, 1)
    return inside * (1 + slope * (2 * families.GRID - left - right) / (right - left))


def gammas(rng, rows):
    shape, scale = families.uniform(rng, rows, (2, 8), (15, 45))
    return stats.gamma.pdf(families.GRID, shape, scale=scale)


def three_weighted_bumps(rng, rows):
    shift, first, second = families.uniform(rng, rows, (-60, 60), (0.5, 1.5), (0.5, 1.5))
    bumps = [families.bell(centre + shift, 25) for centre in (200, 500, 800)]
    return first * bumps[0] + second * bumps[1] + bumps[2]


def pseudo_voigts(rng, rows):
    centre, width, share = families.uniform(rng, rows, (400, 600), (10, 30), (0, 1))
    return share * stats.cauchy.pdf(families.GRID, centre, width) + (1 - share) * families.bell(centre, width)


def two_triangles(rng, rows):
    left, right, width, weight = families.uniform(rng, rows, (150, 350), (650, 850), (50, 120), (0.5, 2))
    first, second = ((1 - abs(families.GRID - centre) / width).clip(0) for centre in (left, right))
    return first + weight * second


@pytest.mark.parametrize(
    ("family", "truth"), [(boxes, 3), (gammas, 2), (three_weighted_bumps, 3), (pseudo_voigts, 3), (two_triangles, 4)]
)
def test_families_that_set_no_constant_are_never_answered_wrongly(rng, family, truth):
    found = [ds.TransportDimension().fit(family(rng, rows)).dimension_ for rows in (25, 60, 120)]
    assert {each for each in found if not np.isnan(each)} <= {truth}


def test_a_sparse_sample_of_a_much_bent_sheet_is_not_taken_for_a_solid():
    for seed in range(6):
        across, along = families.uniform(np.random.default_rng(seed), 40, (0, 1), (0, 1))
        mu, sigma, skew = 400 + 200 * across, 40 + 40 * along, 3 * np.sin(6 * across + 4 * along)
        signals = families.bell(mu, sigma) * stats.norm.cdf(skew * (families.GRID - mu) / sigma)
        assert not ds.TransportDimension().fit(signals).dimension_ > 2


def test_no_answer_comes_with_the_estimate_and_advice(rng):
    signals = families.two_bumps(rng, 20)
    estimate = ds.IntrinsicDimension(random_state=0).fit(signals).dimension_
    assert re.match(f"No answer: .* finds {estimate:.3g} .* Try more", ds.TransportDimension().fit(signals).reason_)


def test_copies_change_nothing():
    assert list(ds.TransportDimension().fit(np.repeat(SIGNALS, 3, axis=0)).dimension_pw_) == [2] * 105
    assert ds.TransportDimension().fit(np.repeat(SIGNALS[:1], 9, axis=0)).dimension_ == 0


def test_real_dice(real_data):
    images = ds.load(real_data / "snakeeyes_test.dat.gz", where={"label": 1}).values
    assert [ds.TransportDimension().fit(images[:rows]).dimension_ for rows in (60, 860)] == [3, 3]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (0 * SIGNALS[4], "zeros"),
        (-SIGNALS[4], "below zero"),
        (SIGNALS[4] - 0.003, "below zero"),
        (SIGNALS[4] * np.nan, "NaN"),
        (SIGNALS[4, 1:], "1000 values"),
    ],
)
def test_a_bad_signal_is_named(row, message):
    with pytest.raises(ValueError, match=f"row 4.*{message}"):
        ds.TransportDimension().fit([*SIGNALS[:4], row, *SIGNALS[5:]])


def test_too_few_signals():
    with pytest.raises(ValueError, match="3 rows"):
        ds.TransportDimension().fit(SIGNALS[:3])


def test_heavy_libraries_load_only_when_needed():
    program = (
        "import sys, dimscope as ds; ds.TransportDimension; ds.spread_profile([0, 1]);"
        "print({'torch', 'ot', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_mass_that_crosses_a_wide_gap_converges(rng):
    x, weight = families.uniform(rng, 12, (5, 8), (0.2, 0.8))
    y, sigma = np.full((12, 1), 24.0), np.full((12, 1), 1.0)
    images = weight[:, None] * families.blob(x, y, sigma, sigma) + (1 - weight[:, None]) * families.blob(
        x + 34, y, sigma, sigma
    )
    pairs = np.column_stack([np.zeros(12, int), np.arange(12)])
    with pytest.raises(sinkhorn.NotConverged):
        sinkhorn.maps(images, pairs, plane.natural_blur(images))
    maps, blur = plane.converged_maps(images, pairs, plane.natural_blur(images))

    # All images share one vertical profile, so the horizontal motion is a problem on a line.
    columns, marginals = np.arange(48.0), images.sum(axis=1)
    cost, filled = ot.dist(columns[:, None]), marginals[0] > 1e-6
    for target, (_, horizontal) in zip(marginals, maps):
        plan = ot.sinkhorn(marginals[0], target, cost, blur, method="sinkhorn_log", numItermax=10**5, stopThr=1e-10)
        np.testing.assert_allclose(horizontal[24, filled], (plan @ columns / plan.sum(axis=1))[filled], atol=1e-3)

    fitted = ds.TransportDimension().fit(images)
    assert fitted.dimension_ == 2 or "no smooth family fits" in fitted.reason_


@pytest.mark.parametrize("seed", range(3))
def test_a_direction_that_transport_barely_feels_is_not_denied(seed):
    x = np.linspace(0, 1, 200)
    mu, sigma, share = families.uniform(np.random.default_rng(seed), 150, (0.3, 0.7), (0.04, 0.08), (0, 1))
    wide = np.exp(-(((x - mu) / sigma) ** 2) / 2)
    narrow = np.exp(-(((x - mu) / sigma * 4) ** 2) / 2)
    fringed = wide * (1 + np.sin(2 * np.pi * (40 * x + share)))
    on_a_pedestal = 1 + (0.3 + 0.3 * share) * narrow
    for control, signals, reason in [
        (wide, fringed, "no smooth family fits"),
        (narrow, on_a_pedestal, "2 directions show, but one as strong as"),
    ]:
        assert ds.TransportDimension().fit(control).dimension_ == 2
        fitted = ds.TransportDimension().fit(signals)
        assert fitted.dimension_ == 3 or (np.isnan(fitted.dimension_) and reason in fitted.reason_)


@pytest.mark.parametrize(("family", "rows"), [("gaussians", 35), ("round-blobs", 10)])
def test_a_data_set_stands_for_its_values(family, rows):
    data = simulate(0, family, rows)
    assert ds.TransportDimension().fit(data).reason_ == ds.TransportDimension().fit(data.values).reason_
    np.testing.assert_array_equal(ds.tangent_bundle(data, 2).tangents, ds.tangent_bundle(data.values, 2).tangents)
    f, g = data.take(np.array([0])), data.take(np.array([1]))
    assert ds.wasserstein(f, g) == ds.wasserstein(*data.values[:2]) > 0
    np.testing.assert_array_equal(ds.transport_curve(f, g, 0.5), ds.transport_curve(*data.values[:2], 0.5))
    with pytest.raises(ds.InputError, match=f"g must be one signal or image, and this data set has {rows} rows"):
        ds.wasserstein(f, data)


def test_the_comparison_marks_a_peak_near_its_ceiling_without_bounding_the_dimension():
    table = pd.DataFrame({"method": ["spread peak", "MLE"], "dimension": [2.5, 2.1], "lower_bound": [True, False]})
    figure = draw(comparison, table.assign(dataset="cost_$5_to_$10", n_points=35, truth=2, outcome="right"))
    assert [text.get_text() for text in figure.axes[0].texts] == ["2.5*", "2.1"]
    legend = " ".join(text.get_text() for text in figure.legends[0].texts)
    assert "* the peak is near its ceiling" in legend
    assert "bound" not in legend


def test_the_comparison_marks_an_estimate_from_outside_the_calibration():
    table = pd.DataFrame({"dataset": ["a", "b"], "dimension": [2.5, 2.1], "rough": [True, False]})
    figure = draw(comparison, table.assign(method="dimscope", n_points=35, truth=2, outcome="right", lower_bound=False))
    assert [text.get_text() for text in figure.axes[0].texts] == ["2.5†", "2.1"]
