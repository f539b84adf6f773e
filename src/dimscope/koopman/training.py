"""Fit intrinsic coordinates to frames of tangents ("Measuring the Data", Eq. 14 and 20 to 23)."""

import numpy as np
import torch
from torch import Tensor

from dimscope.koopman.network import Network, as_device, barrier
from dimscope.optimiser import train

WIDTH = 96
BATCH = 128
RATE = 2e-2
ISOMETRY_WEIGHT = 0.1
BARRIER_WEIGHT = 1e-3
GUIDED_SHARE = 0.1


def fit_network(
    inputs: np.ndarray,
    frames: np.ndarray,
    guide: np.ndarray | None,
    steps: int,
    device: str,
    rng: np.random.Generator,
) -> dict[str, np.ndarray]:
    """With no `guide`, the paper's loss. With one, also isometry and a pull towards it, against folds.

    The best alpha of Eq. 14 has a closed form, which leaves the share of each tangent that lies outside
    the row space of the Jacobian.
    """
    where, d = as_device(device), frames.shape[1]

    def tensor(array: np.ndarray) -> Tensor:
        return torch.tensor(array, dtype=torch.float32, device=where)

    network = Network(inputs.shape[1], WIDTH, d, rng).to(where)
    x, tangents, identity = tensor(inputs), tensor(frames.mT), tensor(np.eye(d))
    inverse_squares = tensor(1 / np.maximum((frames**2).sum(axis=2), 1e-20))
    target = None if guide is None else tensor(guide)
    batches = torch.tensor(rng.integers(len(inputs), size=(steps, BATCH)), device=where)

    def loss(step: int) -> Tensor:
        batch = batches[step]
        values, jacobian = network(x[batch])
        stray = None if target is None else (values - target[batch]).square().sum() / BATCH
        # The residual ignores a coordinate's sign and size, so the guide settles those first.
        if stray is not None and step < GUIDED_SHARE * steps:
            return stray
        pushed, gram = jacobian @ tangents[batch], jacobian @ jacobian.mT
        ridge = 1e-6 * gram.detach().abs().amax(dim=(1, 2), keepdim=True) * identity
        captured = (pushed * torch.linalg.solve(gram + ridge, pushed)).sum(dim=1) * inverse_squares[batch]
        total = 1 - captured.mean() + BARRIER_WEIGHT * barrier(gram)
        if stray is None:
            return total
        return total + stray + ISOMETRY_WEIGHT / BATCH * (pushed.mT @ pushed - identity).square().sum()

    train(network.layers, loss, steps, RATE, "chart")
    return network.arrays()
