"""Adam in the eigenbases of each layer's gradients (SOAP, Vyas and others, 2024).

A loss on a network's derivatives is badly conditioned. Plain Adam needs several times the steps.
"""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor

from dimscope.parallel import progress

MOMENTUM = 0.9  # Adam's beta 1
MEMORY = 0.98  # Adam's beta 2, and the decay of the covariances
REFRESH_EVERY = 20


def _eigenbasis(covariance: Tensor) -> Tensor:
    return torch.linalg.eigh(covariance.double()).eigenvectors.float()


class RotatedAdam:
    """The optimiser of one layer. Adam's two moments are held in the bases of its rows and columns."""

    def __init__(self, parameter: Tensor) -> None:
        self.parameter = parameter
        self.weights = parameter.detach()
        self.mean = torch.zeros_like(self.weights)
        self.mean_square = torch.zeros_like(self.weights)
        n_rows, n_columns = parameter.shape
        self.row_basis = torch.eye(n_rows, device=parameter.device)
        self.column_basis = torch.eye(n_columns, device=parameter.device)
        self.row_covariance = torch.zeros_like(self.row_basis)
        self.column_covariance = torch.zeros_like(self.column_basis)

    def _refresh_bases(self) -> None:
        row_basis = _eigenbasis(self.row_covariance)
        column_basis = _eigenbasis(self.column_covariance)
        row_change = row_basis.T @ self.row_basis
        column_change = self.column_basis.T @ column_basis
        self.mean = row_change @ self.mean @ column_change
        self.mean_square = row_change.square() @ self.mean_square @ column_change.square()
        self.row_basis, self.column_basis = row_basis, column_basis

    def step(self, count: int, rate: float, decay: float) -> None:
        """Use the gradient and clear it. `count` starts at 0, and `decay` is the weight decay."""
        gradient = self.parameter.grad
        assert gradient is not None
        self.parameter.grad = None
        self.row_covariance.addmm_(gradient, gradient.T, beta=MEMORY)
        self.column_covariance.addmm_(gradient.T, gradient, beta=MEMORY)
        if count % REFRESH_EVERY == 0:
            self._refresh_bases()
        rotated = self.row_basis.T @ gradient @ self.column_basis
        self.mean.lerp_(rotated, 1 - MOMENTUM)
        self.mean_square.lerp_(rotated.square(), 1 - MEMORY)
        update = self.mean / (self.mean_square + 1e-20).sqrt()
        self.weights.addmm_(self.row_basis @ update, self.column_basis.T, beta=1 - rate * decay, alpha=-rate)


def train(
    layers: Iterable[Tensor], loss: Callable[[int], Tensor], steps: int, rate: float, label: str, decay: float = 0
) -> None:
    """Minimise `loss(step)`. The learning rate rises to `rate` in the first 5% of the steps, then falls to 0."""
    parameters = list(layers)
    optimisers = [RotatedAdam(parameter) for parameter in parameters]
    for step in progress(range(steps), label):
        loss(step).backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
        warm_up = 20 * (step + 1) / steps
        cool_down = (1 - step / steps) / 0.95
        for optimiser in optimisers:
            optimiser.step(step, rate * min(warm_up, cool_down), decay)
