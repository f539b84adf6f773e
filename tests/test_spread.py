import subprocess
import sys

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from helpers import plain_profile
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar
from scipy.spatial.distance import pdist, squareform
from threadpoolctl import threadpool_limits

import dimscope as ds
from dimscope.plots import spread as plots
from dimscope.plots.style import draw
from dimscope.provenance import Provenance
from dimscope.spread import exact
from dimscope.studies.spread_theory import circle_profile


def assert_follows_definition(data, distances, step=5, **options):
    profile = ds.spread_profile(data, **options)
    spread, dimension = plain_profile(distances, profile.scales[::step], options.get("weights"))
    np.testing.assert_allclose(profile.spread[::step], spread, rtol=1e-6)
    np.testing.assert_allclose(profile.dimension[::step], dimension, rtol=0, atol=1e-6)
    assert dimension.max() - 1e-6 <= profile.peak <= profile.ceiling
    return profile


@given(
    seed=st.integers(0, 2**32),
    n=st.integers(2, 150),
    width=st.integers(1, 30),
    unit=st.integers(-100, 100),
    offset=st.sampled_from([0, 1e3, 1e9]),
    jitter=st.sampled_from([0, 1e-4, 1e-12]),
    outlier=st.sampled_from([1, 1e12]),
)
def test_any_cloud_follows_the_definition(seed, n, width, unit, offset, jitter, outlier):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(n, width))
    points = np.vstack([points, points[: n // 3] + jitter * rng.normal(size=(n // 3, width))])
    points[0] *= outlier
    points = (points + offset) * 10.0**unit
    assert_follows_definition(points, squareform(pdist(points)))


@given(seed=st.integers(0, 2**32), decades=st.sampled_from([0.5, 8, 60]), zeros=st.integers(0, 10))
def test_weights_are_the_measure(seed, decades, zeros):
    rng = np.random.default_rng(seed)
    points, weights = rng.normal(size=(40, 8)), 10 ** rng.uniform(-decades, 0, 40)
    weights[:zeros] = 0
    kept = slice(zeros, None)
    profile = ds.spread_profile(points, weights=weights)
    spread, dimension = plain_profile(squareform(pdist(points[kept])), profile.scales, weights[kept])
    np.testing.assert_allclose(profile.spread, spread, rtol=1e-6)
    np.testing.assert_allclose(profile.dimension, dimension, rtol=0, atol=1e-6)


@given(distance=st.floats(1, 4), decades=st.sampled_from([0, 5, 5.4, 7, 9.4, 12, 40]), matrix=st.booleans())
def test_all_mass_at_one_distance_is_the_worst_case_and_holds(distance, decades, matrix):
    distances = np.array([[0, distance], [distance, 0]])
    data = {"data": distances, "metric": "precomputed"} if matrix else {"data": [0, distance]}
    assert_follows_definition(distances=distances, step=1, weights=np.array([1, 10.0**-decades]), **data)


@threadpool_limits.wrap(2)
def test_several_tiles_and_threads(rng):
    points = np.vstack([rng.normal(size=(2100, 3)), 1e7 + 1e-3 * rng.normal(size=(300, 3))])
    assert_follows_definition(points, squareform(pdist(points)), step=20)


@threadpool_limits.wrap(2)
@pytest.mark.parametrize(("metric", "weighted"), [("euclidean", False), ("euclidean", True), ("cityblock", False)])
def test_pairs_that_serve_both_of_their_rows(rng, metric, weighted):
    points = rng.normal(size=(1500, 3)) @ rng.normal(size=(3, 40))
    points[-100:] = points[:100] + 1e-9 * rng.integers(2, size=(100, 1))
    weights = rng.uniform(0.01, 1, 1500) if weighted else None
    assert_follows_definition(points, squareform(pdist(points, metric)), step=25, metric=metric, weights=weights)


@pytest.mark.parametrize("unit", [1e-100, 1e100])
def test_squared_distances_in_extreme_units(rng, unit):
    points = unit * rng.normal(size=(40, 3))
    assert_follows_definition(points, squareform(pdist(points, "sqeuclidean")), metric="sqeuclidean")


def test_a_negative_zero_is_a_copy():
    matrix = -np.log([[1, 1, 0.5], [1, 1, 0.5], [0.5, 0.5, 1]])
    assert_follows_definition(matrix, abs(matrix), metric="precomputed")


def test_distances_of_two_hundred_decades():
    points = 10.0 ** -np.arange(0, 200, 5)
    assert_follows_definition(points, abs(points[:, None] - points))


@pytest.mark.parametrize(
    "metric",
    "cityblock chebyshev cosine correlation sqeuclidean seuclidean mahalanobis canberra hamming".split(),
)
def test_scipy_metrics(rng, metric):
    points = rng.integers(0, 5, (300, 9)) * rng.uniform(1, 9, 9)
    assert_follows_definition(points, squareform(pdist(points, metric)), metric=metric)


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float16, np.float32, ">f8"])
def test_dtype_unit_offset_and_order_do_not_matter(rng, dtype):
    points = rng.integers(0, 256, (80, 12))
    plain = assert_follows_definition(points.astype(dtype), squareform(pdist(points)))
    moved = ds.spread_profile(pd.DataFrame(rng.permutation(points) / 7 + 1e4), 7 * plain.scales)
    np.testing.assert_allclose(moved.dimension, plain.dimension, atol=1e-7)
    assert moved.peak == pytest.approx(plain.peak, abs=1e-6)


def test_points_and_their_distance_matrix_agree(rng):
    points = rng.normal(size=(50, 4))
    direct = ds.spread_profile(points)
    from_matrix = ds.spread_profile(squareform(pdist(points)), direct.scales, "precomputed")
    np.testing.assert_allclose(from_matrix.spread, direct.spread, rtol=1e-7)


def test_duplicates_count():
    profile = ds.spread_profile([[0], [0], [1]], [1])
    assert (profile.spread[0], profile.dimension[0]) == pytest.approx((1.420754, 0.264248), abs=1e-6)
    assert np.isnan(profile.log_ratio[0])


def test_infinite_distances():
    matrix = np.full((4, 4), np.inf)
    matrix[:2, :2] = matrix[2:, 2:] = [[0, 1], [1, 0]]
    profile = ds.spread_profile(matrix, [1, 0], "precomputed")
    assert (*profile.spread, *profile.dimension) == pytest.approx((2.924234, 2, 0.268941, 0), abs=1e-6)


@pytest.mark.parametrize("points", [[[3, 4]], np.full((9, 2), 0.1)])
def test_a_single_place_has_dimension_zero(points):
    profile = ds.spread_profile(points)
    np.testing.assert_allclose(profile.spread, 1)
    assert (profile.peak, profile.plateau, profile.knee) == (0, None, None)


def test_the_peak_is_refined_whatever_scales_are_listed(rng):
    points = rng.normal(size=(200, 3))
    distances = squareform(pdist(points))
    best = minimize_scalar(lambda t: -plain_profile(distances, [t])[1][0], bounds=(0.5, 9), method="bounded")
    profile = ds.spread_profile(points, [0.01])
    assert profile.peak == pytest.approx(-best.fun, abs=1e-6)
    assert profile.peak_scale == pytest.approx(best.x, rel=1e-3)


def test_a_simplex_reaches_the_ceiling():
    profile = ds.spread_profile(np.eye(860))
    assert profile.peak == pytest.approx(profile.ceiling, abs=1e-6)
    assert profile.ceiling == pytest.approx(4.30, abs=0.005)


def test_few_points_in_many_dimensions_give_a_lower_bound(rng):
    points = rng.normal(size=(64, 52))
    profile = ds.spread_profile((points / np.linalg.norm(points, axis=1, keepdims=True))[:, :50])
    assert np.isfinite(profile.dimension).all()
    assert profile.peak_is_lower_bound
    assert profile.spread[[0, -1]] == pytest.approx([1, 64], rel=0.02)


def test_the_circle_has_a_long_plateau_at_one_and_a_knee():
    profile = circle_profile(1000, np.geomspace(0.01, 1e4, 300))
    assert profile.plateau.dimension == pytest.approx(1, abs=0.01)
    assert profile.plateau.decades > 1.5
    assert 1 < profile.knee.dimension < 1.3
    assert not profile.peak_is_lower_bound


def test_there_is_no_knee_when_the_spread_rises_below_one(rng):
    assert ds.spread_profile(1e4 * rng.normal(size=(300, 3)), np.geomspace(1e-6, 100, 300)).knee is None


@pytest.mark.parametrize("form", [exact.interval, *(lambda t, d=d: exact.sphere(t, d) for d in range(1, 6))])
def test_closed_form_growth_is_the_log_derivative(form):
    t, step = np.geomspace(0.05, 900, 30), 1e-5
    slope = np.log(form(t * np.exp(step))[0] / form(t * np.exp(-step))[0]) / (2 * step)
    np.testing.assert_allclose(form(t)[1], slope, atol=1e-7)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([[0, 1], [2, np.nan]], {}, "row 1"),
        ([[0, 1], [2, 3], [np.inf, 0]], {}, "row 2"),
        ([[0, 1], [2]], {}, "row 1 has 1 values"),
        ([], {}, "shape"),
        ([[1j], [2]], {}, "real"),
        ([[0], [1]], {"scales": [-1]}, "scales"),
        ([[0], [1]], {"weights": [1, -1]}, "weights: row 1"),
        ([[0], [1]], {"weights": [1]}, "weights"),
        ([[0], [1]], {"metric": "taxi"}, "metric"),
        ([[1, 1], [0, 0]], {"metric": "cosine"}, "row 1"),
        ([[0, 1], [2, 0]], {"metric": "precomputed"}, "not symmetric at row 0, column 1"),
        ([[1, 0.5], [0.5, 1]], {"metric": "precomputed"}, "diagonal"),
        ([[0, -1], [-1, 0]], {"metric": "precomputed"}, "negative"),
        ([[0, 1, 2]], {"metric": "precomputed"}, "square"),
    ],
)
def test_bad_input_is_named(data, options, message):
    with pytest.raises(ValueError, match=message):
        ds.spread_profile(data, **options)


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "precomputed"])
def test_a_data_set_brings_its_metric_and_weights(rng, metric):
    points, weights = rng.normal(size=(40, 3)), rng.uniform(0.1, 1, 40)
    distances = squareform(pdist(points, "cityblock" if metric == "precomputed" else metric))
    values = distances if metric == "precomputed" else points
    data = ds.Dataset(values, np.arange(40), Provenance(metric=metric), weights)
    for given_weights, used in [(None, weights), (np.ones(40), None)]:
        profile = ds.spread_profile(data, [0.5, 2], weights=given_weights)
        np.testing.assert_allclose(profile.spread, plain_profile(distances, [0.5, 2], used)[0], rtol=1e-6)


def test_the_table_holds_the_curves_and_their_readings():
    profile = circle_profile(1000, np.geomspace(0.01, 1e4, 300))
    table = profile.table()
    readings = "n_points n_anchors peak peak_scale peak_is_lower_bound ceiling knee knee_scale".split()
    assert list(table) == ["scale", "spread", "G", "stderr", "F", *readings]
    curves = [profile.scales, profile.spread, profile.dimension, profile.stderr, profile.log_ratio]
    np.testing.assert_array_equal(table.iloc[:, :5].T, curves)
    assert table[readings].drop_duplicates().to_numpy().tolist() == [
        [
            1000,
            1000,
            profile.peak,
            profile.peak_scale,
            False,
            profile.ceiling,
            profile.knee.dimension,
            profile.knee.scale,
        ]
    ]
    assert ds.spread_profile([[3, 4]]).table()[["peak_scale", "knee", "knee_scale"]].isna().all(axis=None)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("points", "options"),
    [
        (np.arange(300.0), {"anchors": 64, "random_state": 0}),
        (1e6 * np.arange(50.0), {}),
        (np.arange(50.0), {"scales": [3, 0, 0.1]}),
        (np.arange(50.0), {"scales": [2]}),
        ([[3, 4]], {}),
    ],
)
def test_any_profile_plots_its_own_curve(points, options):
    profile = ds.spread_profile(points, **options)
    growth, ratio = profile.plot().axes
    np.testing.assert_array_equal(growth.lines[0].get_ydata(), profile.dimension[np.argsort(profile.scales)])
    assert not growth.xaxis_inverted()
    assert not ratio.xaxis_inverted()


def test_a_peak_near_its_ceiling_is_not_called_a_bound():
    (label,) = ds.spread_profile(np.eye(860)).plot().legends[0].texts
    assert label.get_text() == "peak 4.30 (near the ceiling)"


def test_a_plot_is_saved_for_print_whatever_the_users_settings(tmp_path):
    figure = ds.spread_profile(np.arange(50.0)).plot()
    with mpl.rc_context({"savefig.dpi": 30, "pdf.fonttype": 3}):
        figure.savefig(tmp_path / "plot.png")
        figure.savefig(tmp_path / "plot.pdf")
    assert mpl.image.imread(tmp_path / "plot.png").shape[:2] == (620, 1400)
    assert b"/Type3" not in (tmp_path / "plot.pdf").read_bytes()


def test_a_plot_shows_itself_without_pyplot():
    program = (
        "import sys, dimscope as ds; image = ds.spread_profile([0, 1]).plot()._repr_png_();"
        "print(image[1:4], 'matplotlib.pyplot' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "b'PNG' False"


@pytest.mark.parametrize("name", ["cost_$5_to_$10.csv", "$x$", r"a\$b_$"])
def test_a_users_name_is_drawn_as_text(tmp_path, name):
    table = ds.spread_profile(np.arange(50.0)).table()
    figure = draw(plots.profile, table.assign(dataset=name, data="stand-in", sample="global", variant="raw", k=np.nan))
    with mpl.rc_context({"svg.fonttype": "none"}):
        figure.savefig(tmp_path / "plot.svg")
    drawn = (tmp_path / "plot.svg").read_text()
    assert f">{name}: global sample of 50 points</text>" in drawn
    assert f"about the real data: {name}</text>" in drawn


def test_reference_values_of_the_authors_package(real_data):
    answers = ds.load(real_data / "big5-2014.csv", columns=r"[ENACO]\d+", missing=[0], gaps="drop")
    dice = ds.load(real_data / "snakeeyes_test.dat.gz", where={"label": 1})
    samples = {"big5_first_4000_complete": answers.points[:4000], "snakeeyes_test_label_1": dice.points}
    for name, known in pd.read_csv(real_data / "reference_values.tsv", sep="\t").groupby("sample"):
        profile = ds.spread_profile(samples[name], known["scale"])
        np.testing.assert_allclose(profile.spread, known["spread"], rtol=1e-6)
        np.testing.assert_allclose(profile.dimension, known["spread_dimension"], rtol=0, atol=1e-6)
