"""A trained chart's values, Jacobians and quality."""

from typing import Any

import numpy as np
import torch

from dimscope.koopman.network import Network, Output

BATCH = 4096


def _outputs(arrays: dict[str, Any], signals: np.ndarray) -> list[Output]:
    """Run the network that a chart's arrays describe, in batches and in double precision."""
    network = Network(
        inputs=arrays["axes"].shape[1],
        width=len(arrays["layers.0"]),
        outputs=len(arrays["layers.2"]),
        rng=np.random.default_rng(0),
    )
    network.load_state_dict({name: torch.tensor(arrays[name]) for name in network.state_dict()})
    network.double().requires_grad_(False)
    inputs = torch.tensor((signals - arrays["mean"]) @ arrays["axes"])
    return [network(batch) for batch in inputs.split(BATCH)]


def chart_values(arrays: dict[str, Any], signals: np.ndarray) -> np.ndarray:
    """(n, d) coordinates of flat signals."""
    values = torch.cat([output.values for output in _outputs(arrays, signals)])
    return arrays["size"] * values.numpy()


def chart_jacobians(arrays: dict[str, Any], signals: np.ndarray) -> np.ndarray:
    """(n, d, cells) gradients of the coordinates at flat signals."""
    jacobians = torch.cat([output.jacobians for output in _outputs(arrays, signals)])
    return arrays["size"] * jacobians.numpy() @ arrays["axes"].T


def tangent_residuals(jacobians: np.ndarray, tangents: np.ndarray) -> np.ndarray:
    """The length of each unit tangent outside the row space of the Jacobian (Eq. 14, at the best alpha)."""
    row_space = np.linalg.qr(jacobians.mT).Q
    inside = ((tangents @ row_space) ** 2).sum(axis=2)
    total = (tangents**2).sum(axis=2) + 1e-300
    return np.sqrt((1 - inside / total).clip(0))
