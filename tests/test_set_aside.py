"""Wild rows and cells, replicates and short trials do not count, and are named."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform

import dimscope as ds
from dimscope.cli import main
from dimscope.datasets import survey
from dimscope.datasets.suite import series, shapes, spoiling
from dimscope.estimate.pool import Pool
from dimscope.estimate.rows.wild import find_wild
from dimscope.geometry.spaces import as_space


def fit(points, **options):
    return ds.IntrinsicDimension(random_state=0, **options).fit(points)


def noisy_factors(rng, n, d, columns=40):
    return spoiling.white(rng, shapes.factors(rng, n, d, columns), 0.2)


@given(seed=st.integers(0, 2**32), d=st.integers(2, 12), n=st.integers(50, 600), share=st.floats(0.005, 0.06))
def test_the_wild_rows_are_found_and_no_others(seed, d, n, share):
    rng = np.random.default_rng(seed)
    points = shapes.gaussian(rng, n, d, 40)
    is_wild = rng.permutation(n) < share * n
    points[is_wild] = 10 * points.std(axis=0) * rng.normal(size=points[is_wild].shape)
    np.testing.assert_array_equal(find_wild(Pool(as_space(points), 0)).is_set_aside, is_wild)


SPOILT = {
    "shifted together": (8, lambda rng: rng.normal(size=(400, 8)), lambda rng, rows: rows + 20),
    "scattered": (3, lambda rng: noisy_factors(rng, 1000, 3), lambda rng, rows: 20 * rng.normal(size=rows.shape)),
    "in another unit": (5, lambda rng: noisy_factors(rng, 600, 5), lambda rng, rows: 100 * rows),
    "far in one cell": (4, lambda rng: noisy_factors(rng, 400, 4), lambda rng, rows: rows + 1e6 * np.eye(1, 40)),
}


@pytest.mark.parametrize("name", SPOILT)
def test_wild_rows_are_named_and_do_not_count(rng, name):
    truth, draw, spoil = SPOILT[name]
    points, wild = draw(rng), [3, 50, 51, 399]
    points[wild] = spoil(rng, points[wild])
    fitted = fit(points)
    assert (fitted.dimension_, fitted.calibrated_) == (pytest.approx(truth, rel=0.05), True)
    assert list(fitted.set_aside_.index) == wild
    assert fitted.notes_[0].endswith(": 3, 50, 51, 399.")
    assert fit(points, outliers=False).set_aside_.empty


def test_a_distance_matrix_loses_its_wild_rows(rng):
    points = rng.normal(size=(500, 6))
    points[:5] *= 30
    fitted = fit(squareform(pdist(points)), metric="precomputed")
    assert fitted.dimension_ == pytest.approx(6, rel=0.08)
    assert list(fitted.set_aside_["reason"]) == ["wild row"] * 5


@pytest.mark.parametrize(("count", "reason"), [(12, "wild cell"), (150, "wild cell, filled in")])
def test_cosmic_rays_add_no_direction(rng, count, reason):
    spectra = spoiling.white(rng, shapes.mixed_spectra(rng, 400, 5, 120), 0.05)
    struck = np.sort(rng.choice(400, count, replace=False))
    spectra[struck, rng.integers(120, size=count)] += 12 * spectra.std(axis=0).max()
    fitted = fit(spectra)
    assert fitted.dimension_ == pytest.approx(4, rel=0.05)
    assert list(fitted.set_aside_.index) == list(struck)
    assert fitted.set_aside_["reason"].mode().item() == reason


def test_a_far_part_is_no_wild_row(rng):
    points = rng.normal(size=(1000, 4))
    points[:150] += 100
    assert fit(points).set_aside_.empty


@pytest.mark.parametrize("repeats", [(20, 21), (60, 61), (8, 40)], ids=["20 each", "60 each", "8 to 40"])
def test_any_number_of_replicates_count_once(rng, repeats):
    subjects = np.repeat(shapes.gaussian(rng, 100, 5, 30), rng.integers(*repeats, 100), axis=0)
    points = rng.permutation(subjects + 0.08 * rng.normal(size=subjects.shape))
    fitted = fit(points)
    assert fitted.dimension_ == pytest.approx(5, rel=0.1)
    assert len(points) - len(fitted.set_aside_.query("reason == 'copy'")) == pytest.approx(100, abs=20)
    assert fit(points, copies=False).set_aside_.empty


def test_many_short_trials_are_thinned(rng):
    trials = np.vstack([series.smooth_track(rng, 200, 5, 8)[:20] for _ in range(100)])
    fitted = fit(shapes.rotated(rng, trials, 30))
    assert fitted.dimension_ == pytest.approx(5, rel=0.1)
    assert set(fitted.set_aside_["reason"]) == {"close in time"}
    assert fit(trials, time=False).dimension_ < 4


def test_repeated_answers_to_a_few_items_are_data(rng):
    fitted = fit(spoiling.answers(rng, shapes.traits(rng, 1000, 1, 5, 0), 2))
    assert fitted.dimension_ == pytest.approx(1, rel=0.1)
    assert fitted.set_aside_.empty


def test_a_survey_that_was_saved_twice_counts_once(rng):
    assert len(fit(np.tile(survey.simulate(rng, 500), (2, 1))).set_aside_) == 500


@pytest.mark.parametrize("stamps", [1, 2])
def test_columns_that_swamp_the_distances_stop_every_door(rng, tmp_path, stamps):
    times = 1.7e9 + 1e6 * rng.random((300, stamps))
    values = np.hstack([survey.simulate(rng, 300), times])
    frame = pd.DataFrame(values).add_prefix("c")
    frame.to_csv(tmp_path / "survey.csv", index=False)
    for door in (fit, lambda X: ds.compare(X, window=100), lambda X: ds.compare([X, X])):
        for X in (values, frame):
            with pytest.raises(ds.InputError, match=r"50.* swamps? the distances.*`standardise`"):
                door(X)
    with pytest.raises(SystemExit, match=r"'c50'.* swamps? the distances"):
        main(["estimate", str(tmp_path / "survey.csv")])
    assert fit(frame, standardise=True).dimension_ == pytest.approx(5, rel=0.1)
    assert fit(frame, standardise=False).dimension_ > 0


def test_the_command_names_the_rows_and_turns_steps_off(rng, tmp_path, capsys):
    table = pd.DataFrame(noisy_factors(rng, 300, 3), [f"s{row}" for row in range(300)]).add_prefix("x")
    table.loc["s7"] *= 20
    table.to_csv(tmp_path / "table.csv")

    def answer(*flags):
        main(["estimate", str(tmp_path / "table.csv"), "--json", *flags])
        return json.loads(capsys.readouterr().out)

    assert "far from all the others: s7." in " ".join(answer("--rows", str(tmp_path / "rows.tsv"))["notes"])
    reasons = pd.read_csv(tmp_path / "rows.tsv", sep="\t", index_col="row")["set_aside"]
    assert reasons.dropna().to_dict() == {"s7": "wild row"}
    assert "s7" not in " ".join(answer("--no-outliers")["notes"])
    assert answer("--no-noise")["noise_share"] == 0


@pytest.mark.parametrize("options", [{"noise": "no"}, {"sample_size": 0}, {"standardise": "yes"}])
def test_a_bad_option_is_named(options):
    with pytest.raises(ds.InputError, match=next(iter(options))):
        fit(np.eye(5), **options)


def test_a_smaller_sample_names_rows_by_their_place_in_the_data(rng):
    points = rng.normal(size=(3000, 4))
    points[::50] += 50
    fitted = fit(points, sample_size=500)
    assert len(fitted.set_aside_) > 0
    assert not (fitted.set_aside_.index % 50).any()
    assert len(fitted.dimension_pw_) == 3000


def test_one_wild_cell_in_a_named_column_is_set_aside(rng):
    frame = pd.DataFrame(rng.normal(size=(200, 3)), columns=list("abc"))
    frame.loc[5, "a"] = 1e4
    assert list(fit(frame).set_aside_.index) == [5]


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
def test_spikes_are_filled_and_columns_standardised_in_any_unit(rng, unit):
    points = noisy_factors(rng, 300, 3)
    points[rng.random(points.shape) < 0.005] = 1e30
    assert fit(unit * points).dimension_ == pytest.approx(3, rel=0.05)
    assert fit(unit * noisy_factors(rng, 300, 3), standardise=True).dimension_ == pytest.approx(3, rel=0.05)


def test_a_comparison_names_a_column_that_may_swamp_the_others(rng):
    points = rng.normal(size=(200, 8)) * [12, *[1] * 7]
    assert "Column 0 swamps" in ds.compare(points, window=100, random_state=0).notes[-1]
