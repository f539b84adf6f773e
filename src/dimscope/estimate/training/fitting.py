"""Fit the calibration to simulated cases."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import torch

from dimscope.estimate.calibration import CLIP, Calibration, trend_basis
from dimscope.optimiser import train

NETWORKS = 5
HIDDEN = (96, 64, 48)
STEPS, BATCH, RATE, DECAY = 8000, 256, 4e-3, 0.1
JITTER = 0.05
HELD_BACK = 0.08
# More than the 95% that is claimed, since real data are less like the clouds than held-back clouds are.
COVERAGE = 0.975
FOCUS = 0.5


def _train(inputs: np.ndarray, targets: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
    def tensor(array: np.ndarray) -> torch.Tensor:
        return torch.tensor(array, dtype=torch.float32)

    sizes = pairwise([inputs.shape[1], *HIDDEN, 2 + inputs.shape[1]])
    layers = [
        tensor(rng.normal(0, 0.7 * fan_in**-0.5, (fan_in + 1, fan_out))).requires_grad_() for fan_in, fan_out in sizes
    ]
    x, y, noise = tensor(inputs), tensor(targets), torch.Generator().manual_seed(int(rng.integers(2**31)))

    def loss(_: int) -> torch.Tensor:
        batch = torch.randint(len(x), (BATCH,), generator=noise)
        out = x[batch] + JITTER * torch.randn(x[batch].shape, generator=noise)
        for place, layer in enumerate(layers):
            out = torch.addmm(layer[-1], torch.nn.functional.silu(out) if place else out, layer[:-1])
        miss, log_error = (out[:, 0] - y[batch]).abs(), out[:, 1].clamp(-5, 1)
        # A Laplace likelihood, tempered so that hard clouds still count; and the redrawing of the statistics.
        likelihood = ((miss + 0.002) / log_error.exp() + log_error) * (FOCUS * log_error.detach()).exp()
        return likelihood.mean() + 0.3 * (out[:, 2:] - x[batch]).square().mean()

    train(layers, loss, STEPS, RATE, "calibration", DECAY)
    return [layer.detach().double().numpy() for layer in layers]


def fit(cases: np.ndarray, seed: int) -> tuple[Calibration, dict[str, float]]:
    """`cases` are rows of a dimension and statistics. Some are held back to set the interval."""
    rng = np.random.default_rng(seed)
    held, used = np.split(rng.permutation(cases), [round(HELD_BACK * len(cases))])
    basis = trend_basis(used[:, 1:])
    trend = np.linalg.lstsq(basis, used[:, 1:])[0]
    trend[1:, 0] = 0
    found = Calibration(trend, (used[:, 1:] - basis @ trend).std(axis=0) + 0.01, [])
    inputs, targets = found.standardise(used[:, 1:]).clip(-CLIP, CLIP), np.log(used[:, 0]) - used[:, 1]
    networks = [_train(inputs, targets, rng) for _ in range(NETWORKS)]
    found = replace(found, layers=[np.stack(layers) for layers in zip(*networks)])
    logs, errors, strangeness = found.predict(held[:, 1:])
    misses = logs - np.log(held[:, 0])
    found = replace(
        found,
        reach=float(np.quantile(abs(misses) / errors, COVERAGE)),
        strangest=float(np.quantile(strangeness, 0.995)),
    )
    return found, {
        "seed": seed,
        "clouds": len(cases),
        "held_back_error": float(np.abs(np.expm1(misses)).mean()),
    }
