import numpy as np
import pandas as pd
import pytest

import dimscope as ds
from dimscope.gaps import fill_gaps


def with_gaps(values, rng, share=0.01):
    return np.where(rng.random(values.shape) < share, np.nan, values)


def saved(tmp_path, values):
    pd.DataFrame(values).add_prefix("g").to_csv(tmp_path / "a.csv", index=False)
    return tmp_path / "a.csv"


@pytest.mark.parametrize(("n", "width"), [(300, 8), (300, 200), (60, 700), (5000, 20)])
def test_the_gaps_of_a_flat_shape_are_filled_exactly(rng, n, width):
    values = 50 + rng.normal(size=(n, 3)) @ rng.normal(size=(3, width)) * rng.uniform(1, 100, width)
    np.testing.assert_allclose(fill_gaps(with_gaps(values, rng)), values, atol=1e-3)


@pytest.mark.parametrize("width", [10, 40, 200])
def test_a_curved_shape_keeps_its_rows_and_its_dimension(tmp_path, rng, width):
    values = np.sin(rng.uniform(-1, 1, (600, 3)) @ rng.normal(size=(3, width)) + rng.uniform(0, 6, width))
    data = ds.load(saved(tmp_path, with_gaps(values, rng)))
    assert data.values.shape == values.shape
    assert "by regression" in data.notes[1]
    whole, filled = (ds.IntrinsicDimension(random_state=0).fit(each).dimension_ for each in (values, data))
    assert filled == pytest.approx(whole, rel=0.05)


def test_known_values_stay_and_masses_stay_positive(rng):
    values = with_gaps(rng.exponential(size=(200, 30)) ** 4, rng, 0.05)
    values[:, 0] = 7
    values[3, 0] = np.nan
    filled = fill_gaps(values)
    np.testing.assert_array_equal(filled[~np.isnan(values)], values[~np.isnan(values)])
    assert (filled.min() >= 0, filled[3, 0]) == (True, 7)


def test_a_row_that_lacks_most_values_is_dropped_and_named(tmp_path, rng):
    values = rng.normal(size=(100, 10))
    values[4, 2:], values[7, 1] = np.nan, np.nan
    data = ds.load(saved(tmp_path, values))
    assert (len(data), data.provenance.filled_cells) == (99, 1)
    assert data.notes[-1].endswith("half of their values or more: '5'.")
    for settings in ({"gaps": "drop"}, {"metric": "hamming"}):
        assert len(ds.load(tmp_path / "a.csv", **settings)) == 98


def test_many_gaps_are_filled_only_on_request(tmp_path, rng):
    values = rng.normal(size=(100, 10))
    values[20:, 3] = np.nan
    with pytest.raises(ds.InputError, match=r"80 of 100 rows.*'g3'.*`gaps`"):
        ds.load(saved(tmp_path, values))
    assert [len(ds.load(tmp_path / "a.csv", gaps=gaps)) for gaps in ("fill", "drop")] == [100, 20]
