import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dimscope as ds
from dimscope.geometry.spaces import as_space
from dimscope.measure.spread import sums_to_precision
from dimscope.spread.profile import read_sums
from dimscope.spread.scan import scan

CLOUDS = {
    "gaussian": lambda rng: rng.normal(size=(3000, 8)),
    "student": lambda rng: rng.standard_t(2, size=(3000, 5)),
    "cauchy": lambda rng: rng.standard_cauchy(size=(3000, 3)),
    "outliers": lambda rng: rng.normal(size=(3000, 4)) * np.where(np.arange(3000) < 6, 500, 1)[:, None],
}


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("name", CLOUDS)
def test_the_band_covers_the_exact_curve(rng, name, weighted):
    points, weights = CLOUDS[name](rng), rng.lognormal(0, 1.5, 3000) if weighted else None
    exact = ds.spread_profile(points, weights=weights)
    runs = [
        ds.spread_profile(points, exact.scales, weights=weights, anchors=256, random_state=seed) for seed in range(40)
    ]
    misses = np.array([abs(run.dimension - exact.dimension) / run.stderr for run in runs])
    assert np.mean(misses <= 1.96) >= 0.9
    assert np.mean(misses <= 0.3) < 0.6  # the negative control: a far narrower band does not cover


@given(n=st.integers(3, 400), anchors=st.integers(2, 450))
def test_any_number_of_anchors_is_taken_as_asked(n, anchors):
    points = np.random.default_rng(n).normal(size=(n, 2))
    profile = ds.spread_profile(points, [1e-9, 1, 1e9], anchors=anchors, random_state=0)
    assert profile.n_anchors == min(n, anchors)
    assert profile.spread[[0, 2]] == pytest.approx([1, n])
    assert (profile.stderr[1] == 0) == (anchors >= n)


def test_a_precision_is_reached_with_only_some_rows(rng):
    sums = sums_to_precision(as_space(rng.normal(size=(8000, 5))), None, 0.02, 0)
    profile = read_sums(sums, scan(sums))
    assert profile.stderr.max() <= 0.02
    assert 512 < profile.n_anchors < 8000
