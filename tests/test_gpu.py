import numpy as np
import pytest
import torch

import dimscope as ds

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="torch finds no GPU")


def fit_on_gpu(estimator, *data):
    def allocations():
        return torch.cuda.memory_stats().get("allocation.all.allocated", 0)

    before = allocations()
    estimator.set_params(device="cuda").fit(*data)
    assert allocations() - before > estimator.steps  # the training itself ran there
    return estimator


def gaussians(mu, sigma):
    signals = np.exp(-0.5 * ((np.arange(1001) - mu.reshape(-1, 1)) / sigma.reshape(-1, 1)) ** 2)
    return signals / signals.sum(axis=1, keepdims=True)


def test_a_chart_trains_on_a_gpu(tmp_path):
    training = gaussians(*np.meshgrid(np.linspace(350, 650, 7), np.linspace(20, 100, 5)))
    chart = fit_on_gpu(ds.KoopmanChart(random_state=0, geometry="network"), training)
    assert chart.n_components_ == 2
    assert chart.residual_ < 0.03

    rng = np.random.default_rng(0)
    unseen = gaussians(rng.uniform(350, 650, 200), rng.uniform(20, 100, 200))
    coordinates = chart.transform(unseen)
    errors = np.linalg.norm(chart.inverse_transform(coordinates) - unseen, axis=1) / np.linalg.norm(unseen, axis=1)
    assert errors.mean() < 0.005

    chart.save(tmp_path / "chart.npz")
    np.testing.assert_array_equal(ds.KoopmanChart.load(tmp_path / "chart.npz").transform(unseen), coordinates)


def test_a_surface_is_relaxed_on_a_gpu():
    along, across = np.random.default_rng(0).uniform(0, 4, (2, 400))
    sheet = np.column_stack([np.cos(along), np.sin(along), across / 2])
    chart = fit_on_gpu(ds.KoopmanChart(2, steps=60, random_state=0, rows="points"), sheet)
    assert chart.held_out_error_ < 0.01


def test_a_field_trains_on_a_gpu():
    spiral = np.array([[-1.0, 2.0], [-2.0, -1.0]])
    points = np.random.default_rng(0).uniform((1, 0.5), (3, 2.5), (600, 2))
    samples, unseen = points[:100], points[100:]
    field = fit_on_gpu(ds.UnitVelocityField(random_state=0), samples, samples @ spiral)
    assert np.linalg.norm(field.predict(unseen) - unseen @ spiral) < 0.02 * np.linalg.norm(unseen @ spiral)
