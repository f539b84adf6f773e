"""Train the ensembles of the calibration."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from dimscope.estimate.answer import Kind
from dimscope.estimate.readings.network import CLIP, LOG_ERROR_RANGE, Ensemble, trend_basis
from dimscope.estimate.training.cases import Cases
from dimscope.optimiser import train

BATCH, RATE, DECAY = 256, 4e-3, 0.05
RECONSTRUCTION_WEIGHT = 0.3
# The likelihood is tempered by the predicted error to this power, so that hard clouds still count.
TEMPERING = 0.5

# What two samples of one cloud pay for differing in dimension, beside what each pays for its own error.
CONSISTENCY_WEIGHT = 0.3

# From a batch's outputs, inputs and targets. The batch's second half holds the partners of its first.
Loss = Callable[[Tensor, Tensor, Tensor], Tensor]


@dataclass(frozen=True)
class Design:
    networks: int
    hidden: tuple[int, ...]
    epochs: int
    jitter: float  # standard deviations, added to the inputs
    folds: int | None = None  # if set, network i never sees the clouds whose number leaves the remainder i + 1

    def sees(self, network: int, clouds: np.ndarray) -> np.ndarray:
        return clouds % self.folds != network + 1 if self.folds else np.ones(len(clouds), bool)


def _regression_loss(outputs: Tensor, inputs: Tensor, targets: Tensor) -> Tensor:
    """A Laplace likelihood, the disagreement of partners, and the misfit of the reconstructed inputs."""
    signed_miss = outputs[:, 0] - targets
    miss = signed_miss.abs()
    log_error = outputs[:, 1].clamp(*LOG_ERROR_RANGE)
    likelihood = (miss + 0.002) / log_error.exp() + log_error
    tempered = likelihood * (TEMPERING * log_error.detach()).exp()
    disagreement = torch.sub(*signed_miss.chunk(2)).abs().mean()
    misfit = (outputs[:, 2:] - inputs).square().mean()
    return tempered.mean() + CONSISTENCY_WEIGHT * disagreement + RECONSTRUCTION_WEIGHT * misfit


def _kind_loss(outputs: Tensor, inputs: Tensor, targets: Tensor) -> Tensor:
    disagreement = torch.sub(*outputs.softmax(dim=1).chunk(2)).square().sum(dim=1).mean()
    return torch.nn.functional.cross_entropy(outputs, targets.long()) + disagreement


def _yes_or_no_loss(outputs: Tensor, inputs: Tensor, targets: Tensor) -> Tensor:
    return torch.nn.functional.binary_cross_entropy_with_logits(outputs[:, 0], targets)


def _network(
    standardiser: Ensemble, cases: Cases, outputs: int, loss: Loss, design: Design, rng: np.random.Generator
) -> list[np.ndarray]:
    inputs = torch.tensor(standardiser.standardise(cases.values).clip(-CLIP, CLIP), dtype=torch.float32)
    targets, partners = torch.tensor(cases.truths, dtype=torch.float32), torch.tensor(cases.partners)
    sizes = pairwise([inputs.shape[1], *design.hidden, outputs])
    drawn = [rng.normal(0, 0.7 * fan_in**-0.5, (fan_in + 1, fan_out)) for fan_in, fan_out in sizes]
    layers = [torch.tensor(layer, dtype=torch.float32, requires_grad=True) for layer in drawn]
    generator = torch.Generator().manual_seed(int(rng.integers(2**31)))

    def batch_loss(_: int) -> Tensor:
        firsts = torch.randint(len(inputs), (BATCH // 2,), generator=generator)
        batch = torch.cat([firsts, partners[firsts]])
        x = inputs[batch] + design.jitter * torch.randn(BATCH, inputs.shape[1], generator=generator)
        for depth, layer in enumerate(layers):
            x = torch.addmm(layer[-1], torch.nn.functional.silu(x) if depth else x, layer[:-1])
        return loss(x, inputs[batch], targets[batch])

    steps = max(design.epochs * len(inputs) // BATCH, 100)
    train(layers, batch_loss, steps, RATE, "calibration", DECAY)
    return [layer.detach().double().numpy() for layer in layers]


def _standardiser(cases: Cases, terms: int) -> Ensemble:
    values = cases.values.astype(float)
    values = np.where(np.isnan(values), np.nanmean(values, axis=0), values)
    basis = trend_basis(values, terms)
    trend = np.linalg.lstsq(basis, values)[0]
    trend[:, 0] = 0
    trend[0, 0] = values[:, 0].mean()
    return Ensemble(cases.names.tolist(), trend, (values - basis @ trend).std(axis=0) + 0.01, [])


def _trained(cases: Cases, terms: int, outputs: int, loss: Loss, design: Design, rng: np.random.Generator) -> Ensemble:
    standardiser = _standardiser(cases, terms)
    seen = (cases.where(design.sees(network, cases.clouds)) for network in range(design.networks))
    networks = [_network(standardiser, own, outputs, loss, design, rng) for own in seen]
    return replace(standardiser, layers=[np.stack(layers) for layers in zip(*networks)])


def train_regressors(cases: Cases, design: Design, rng: np.random.Generator) -> Ensemble:
    corrections = replace(cases, truths=np.log(cases.truths) - cases.values[:, 0])
    return _trained(corrections, 4, 2 + len(cases.names), _regression_loss, design, rng)


def train_kinds(cases: Cases, design: Design, rng: np.random.Generator) -> Ensemble:
    return _trained(cases, 1, len(Kind), _kind_loss, design, rng)


def train_yes_or_no(cases: Cases, design: Design, rng: np.random.Generator) -> Ensemble:
    return _trained(cases, 1, 1, _yes_or_no_loss, design, rng)
