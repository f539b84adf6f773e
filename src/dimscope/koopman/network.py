"""The network and barrier that charts and unit-velocity measurements share."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from dimscope.errors import InputError

# Below this slack the barrier is a straight line.
LEAST_SLACK = 0.05


class Output(NamedTuple):
    values: Tensor  # (n, outputs)
    jacobians: Tensor  # (n, outputs, inputs)


def _weight_and_bias(layer: Tensor) -> tuple[Tensor, ...]:
    """A layer's last column is its bias."""
    return layer.tensor_split([-1], dim=1)


def _silu(x: Tensor) -> tuple[Tensor, Tensor]:
    """The values (n, width) and the derivatives (n, 1, width)."""
    gate = x.sigmoid()
    values = x * gate
    return values, torch.addcmul(gate, values, 1 - gate)[:, None]


class Network(torch.nn.Module):
    """Two hidden SiLU layers. The Jacobian is written out, to spare a second differentiation."""

    def __init__(self, inputs: int, width: int, outputs: int, rng: np.random.Generator) -> None:
        super().__init__()
        sizes = (inputs, width, width, outputs)
        drawn = [rng.uniform(-1, 1, (fan_out, fan_in + 1)) / fan_in**0.5 for fan_in, fan_out in pairwise(sizes)]
        self.layers = torch.nn.ParameterList(torch.tensor(layer, dtype=torch.float32) for layer in drawn)

    def forward(self, x: Tensor) -> Output:
        first, first_bias = _weight_and_bias(self.layers[0])
        second, second_bias = _weight_and_bias(self.layers[1])
        last, last_bias = _weight_and_bias(self.layers[2])
        x, first_slopes = _silu(torch.addmm(first_bias.T, x, first.T))
        x, second_slopes = _silu(torch.addmm(second_bias.T, x, second.T))
        values = torch.addmm(last_bias.T, x, last.T)
        jacobians = ((last * second_slopes) @ second * first_slopes) @ first
        return Output(values, jacobians)

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: value.cpu().numpy() for name, value in self.state_dict().items()}


def barrier(gram: Tensor) -> Tensor:
    """Keep the squared cosines between K gradients under 1 / K^2, which makes them independent.

    `gram` holds their inner products. The logarithm goes on as a straight line near its pole, so that a
    start or a step outside the allowed region is led back.
    """
    count = gram.shape[-1]
    squared_norms = gram.diagonal(dim1=1, dim2=2)
    squared_cosines = gram.square() / (squared_norms[:, :, None] * squared_norms[:, None] + 1e-20)
    slack = 1 - count**2 * squared_cosines.triu(1)
    clamped = slack.clamp(min=LEAST_SLACK)
    return ((clamped - slack) / LEAST_SLACK - clamped.log()).sum(dim=(1, 2)).mean()


def as_tensor(array: ArrayLike, device: torch.device) -> Tensor:
    return torch.tensor(array, dtype=torch.float32, device=device)


def as_device(name: str) -> torch.device:
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"device {name!r} is not available: {str(error).splitlines()[0][:100]}") from None
