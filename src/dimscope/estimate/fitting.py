"""Fit the calibration to simulated cases."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import torch

from dimscope.estimate.calibration import CLIP, Calibration
from dimscope.parallel import progress

NETWORKS = 3
HIDDEN = (96, 64, 48)
STEPS, BATCH, RATE, DECAY = 12_000, 256, 4e-3, 0.1
JITTER = 0.03
HELD_BACK = 0.08


def _train(inputs: np.ndarray, targets: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
    def tensor(array: np.ndarray) -> torch.Tensor:
        return torch.tensor(array, dtype=torch.float32)

    sizes = list(pairwise([inputs.shape[1], *HIDDEN, 2 + inputs.shape[1]]))
    weights = [
        tensor(rng.normal(0, fan_in**-0.5, (NETWORKS, fan_in, fan_out))).requires_grad_() for fan_in, fan_out in sizes
    ]
    biases = [torch.zeros(NETWORKS, 1, fan_out, requires_grad=True) for _, fan_out in sizes]
    groups: list[dict] = [{"params": weights}, {"params": biases, "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, STEPS, pct_start=0.1)
    x, y, noise = tensor(inputs), tensor(targets), torch.Generator().manual_seed(int(rng.integers(2**31)))
    for _ in progress(range(STEPS), "calibration"):
        batch = torch.randint(len(x), (NETWORKS, BATCH), generator=noise)
        out = x[batch] + JITTER * torch.randn(x[batch].shape, generator=noise)
        for place, (weight, bias) in enumerate(zip(weights, biases)):
            out = torch.baddbmm(bias, torch.nn.functional.silu(out) if place else out, weight)
        miss, log_error = (out[:, :, 0] - y[batch]).abs(), out[:, :, 1]
        # The absolute error, a Laplace likelihood for its size, and the redrawing of the statistics.
        loss = miss.mean() + 0.03 * ((miss.detach() + 0.003) / log_error.exp() + log_error).mean()
        optimiser.zero_grad()
        (loss + 0.1 * (out[:, :, 2:] - x[batch]).square().mean()).backward()
        optimiser.step()
        schedule.step()
    return [torch.cat(pair, dim=1).detach().double().numpy() for pair in zip(weights, biases)]


def fit(cases: np.ndarray, seed: int) -> tuple[Calibration, dict[str, float]]:
    """`cases` are rows of a dimension and statistics. Some are held back to set the interval."""
    rng = np.random.default_rng(seed)
    held, used = np.split(rng.permutation(cases), [round(HELD_BACK * len(cases))])
    found = Calibration(used[:, 1:].mean(axis=0), used[:, 1:].std(axis=0) + 0.02, [])
    inputs = found.standardise(used[:, 1:]).clip(-CLIP, CLIP)
    found = replace(found, layers=_train(inputs, np.log(used[:, 0]) - used[:, 1], rng))
    logs, errors, strangeness = found.predict(held[:, 1:])
    misses = logs - np.log(held[:, 0])
    found = replace(
        found,
        reach=float(np.quantile(abs(misses) / errors, 0.95)),
        strangest=float(np.quantile(strangeness, 0.995)),
    )
    return found, {
        "seed": seed,
        "clouds": len(cases),
        "held_back_error": float(np.abs(np.expm1(misses)).mean()),
    }
