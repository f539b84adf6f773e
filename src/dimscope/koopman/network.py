"""The network and barrier that charts and unit-velocity measurements share."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from dimscope.checks import InputError


class Network(torch.nn.Module):
    """Two hidden SiLU layers. The Jacobian is written out, to spare a second differentiation."""

    def __init__(self, inputs: int, width: int, outputs: int, rng: np.random.Generator) -> None:
        super().__init__()
        sizes = (inputs, width, width, outputs)
        # A layer's last column is its bias.
        drawn = [rng.uniform(-1, 1, (fan_out, fan_in + 1)) / fan_in**0.5 for fan_in, fan_out in pairwise(sizes)]
        self.layers = torch.nn.ParameterList(torch.tensor(layer, dtype=torch.float32) for layer in drawn)

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """The values (n, outputs) and their Jacobians (n, outputs, inputs)."""
        (first, second, last), (*biases, offset) = zip(*(layer.tensor_split([-1], dim=1) for layer in self.layers))
        slopes = []
        for weight, bias in zip((first, second), biases):
            inner = torch.addmm(bias.T, x, weight.T)
            gate = inner.sigmoid()
            x = inner * gate
            slopes.append(torch.addcmul(gate, x, 1 - gate)[:, None])
        return torch.addmm(offset.T, x, last.T), ((last * slopes[1]) @ second * slopes[0]) @ first

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: value.cpu().numpy() for name, value in self.state_dict().items()}


def barrier(gram: Tensor) -> Tensor:
    """Keep the squared cosines between K gradients under 1 / K^2, which makes them independent.

    `gram` holds their inner products. The logarithm goes on as a straight line near its pole, so that a
    start or a step outside the allowed region is led back.
    """
    count = gram.shape[-1]
    squares = gram.diagonal(dim1=1, dim2=2)
    cosines = gram.square() / (squares[:, :, None] * squares[:, None] + 1e-20)
    slack = 1 - count**2 * cosines.triu(1)
    safe = slack.clamp(min=0.05)
    return ((safe - slack) / 0.05 - safe.log()).sum(dim=(1, 2)).mean()


def as_device(name: str) -> torch.device:
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"device {name!r} is not available: {str(error).splitlines()[0][:100]}") from None
