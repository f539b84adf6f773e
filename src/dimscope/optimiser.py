"""Adam in the eigenbases of each layer's gradients (SOAP, Vyas and others, 2024).

A loss on a network's derivatives is badly conditioned. Plain Adam needs several times the steps.
"""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor

from dimscope.parallel import progress

MOMENTUM, MEMORY = 0.9, 0.98
REFRESH_EVERY = 20


class RotatedAdam:
    """The optimiser of one layer."""

    def __init__(self, parameter: Tensor) -> None:
        self.parameter = parameter
        self.matrix = parameter.detach()
        self.mean, self.square = torch.zeros_like(self.matrix), torch.zeros_like(self.matrix)
        self.left, self.right = (torch.eye(size, device=parameter.device) for size in self.matrix.shape)
        self.rows, self.columns = torch.zeros_like(self.left), torch.zeros_like(self.right)

    def step(self, count: int, rate: float, decay: float) -> None:
        """`count` starts at 0."""
        gradient, self.parameter.grad = self.parameter.grad, None
        assert gradient is not None
        self.rows.addmm_(gradient, gradient.T, beta=MEMORY)
        self.columns.addmm_(gradient.T, gradient, beta=MEMORY)
        if not count % REFRESH_EVERY:
            left, right = (torch.linalg.eigh(sums.double())[1].float() for sums in (self.rows, self.columns))
            to_left, to_right = left.T @ self.left, self.right.T @ right
            self.mean, self.square = (
                to_left @ self.mean @ to_right,
                to_left.square() @ self.square @ to_right.square(),
            )
            self.left, self.right = left, right
        rotated = self.left.T @ gradient @ self.right
        self.mean.lerp_(rotated, 1 - MOMENTUM)
        self.square.lerp_(rotated.square(), 1 - MEMORY)
        self.matrix.addmm_(
            self.left @ (self.mean / (self.square + 1e-20).sqrt()), self.right.T, beta=1 - rate * decay, alpha=-rate
        )


def train(
    layers: Iterable[Tensor], loss: Callable[[int], Tensor], steps: int, rate: float, label: str, decay: float = 0
) -> None:
    """One cycle of the learning rate. `loss` gets the number of the step."""
    parameters = list(layers)
    optimisers = [RotatedAdam(parameter) for parameter in parameters]
    for step in progress(range(steps), label):
        loss(step).backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
        for optimiser in optimisers:
            optimiser.step(step, rate * min(20 * (step + 1) / steps, (1 - step / steps) / 0.95), decay)
