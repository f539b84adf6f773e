"""Parts of different dimension are found and labelled, and one manifold is left whole."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import dimscope as ds
from dimscope.datasets.manifolds import SET_ASIDE, set_aside
from dimscope.datasets.suite import shapes
from dimscope.geometry.projection import flat_view
from dimscope.geometry.spaces import as_space

DIMENSIONS = (2, 6, 12)
MIXES = {
    "apart": lambda rng, n, d: shapes.gaussian(rng, n, d, 30) + 3 * rng.normal(size=30),
    "through each other": lambda rng, n, d: shapes.gaussian(rng, n, d, 30),
    "one within the next": lambda rng, n, d: np.pad(rng.uniform(size=(n, d)), ((0, 0), (0, 12 - d))),
    "curved": lambda rng, n, d: shapes.network_states(rng, n, d, 50),
}


def fit(points, **options):
    return ds.IntrinsicDimension(random_state=0, **options).fit(points)


@pytest.mark.parametrize("mix", MIXES)
def test_a_mix_is_labelled(rng, mix):
    sizes = (1200, 600, 900)
    fitted = fit(np.vstack([MIXES[mix](rng, n, d) for n, d in zip(sizes, DIMENSIONS)]))
    truth = np.repeat([0, 1, 2], sizes)
    assert np.mean(fitted.labels_ == truth) >= 0.95
    assert list(fitted.parts_["dimension"]) == pytest.approx(DIMENSIONS, rel=0.15)
    assert list(fitted.parts_["share"]) == pytest.approx(np.divide(sizes, sum(sizes)), abs=0.05)
    assert [np.median(fitted.dimension_pw_[truth == part]) for part in range(3)] == pytest.approx(DIMENSIONS, rel=0.2)
    assert "3 parts" in fitted.notes_[0]
    assert fitted.interval_[0] <= 2.1
    assert not fitted.calibrated_


def test_rows_outside_the_sample_and_those_of_a_matrix_are_labelled(rng):
    points = np.vstack([MIXES["apart"](rng, 9000, d) for d in (2, 6)])
    assert np.mean(fit(points).labels_ == np.repeat([0, 1], 9000)) > 0.99
    labels = fit(squareform(pdist(points[::20])), metric="precomputed").labels_
    assert np.mean(labels == np.repeat([0, 1], 450)) > 0.99


@pytest.mark.parametrize("name", SET_ASIDE)
def test_one_manifold_is_not_split(rng, name):
    fitted = fit(set_aside(rng, name, 1200))
    assert list(fitted.parts_["share"]) == [1]
    assert not fitted.labels_.any()


def test_clusters_of_one_dimension_are_one_part(rng):
    clusters = [width * MIXES["apart"](rng, n, 5) for n, width in ((800, 1), (200, 0.1), (400, 8))]
    assert len(fit(np.vstack(clusters)).parts_) == 1


def test_the_flat_view_of_a_plane_keeps_its_distances(rng):
    points = shapes.gaussian(rng, 500, 2, 7)
    ratios = pdist(flat_view(as_space(points), rng)) / pdist(points)
    np.testing.assert_allclose(ratios, ratios[0], rtol=1e-6)
