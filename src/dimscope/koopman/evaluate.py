"""A trained chart's values, Jacobians and quality."""

from typing import Any

import numpy as np
import torch

from dimscope.koopman.network import Network

BATCH = 4096


def evaluate(arrays: dict[str, Any], signals: np.ndarray, jacobian: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """The coordinates of flat signals and, if asked, their Jacobians (otherwise an empty array)."""
    width, outputs = len(arrays["layers.0"]), len(arrays["layers.2"])
    network = Network(arrays["axes"].shape[1], width, outputs, np.random.default_rng(0))
    network.load_state_dict({name: torch.tensor(arrays[name]) for name in network.state_dict()})
    network.double().requires_grad_(False)
    inputs = torch.tensor((signals - arrays["mean"]) @ arrays["axes"])
    values, slopes = (arrays["size"] * torch.cat(part).numpy() for part in zip(*map(network, inputs.split(BATCH))))
    return values, slopes @ arrays["axes"].T if jacobian else np.empty(0)


def tangent_residuals(jacobians: np.ndarray, tangents: np.ndarray) -> np.ndarray:
    """The length of each unit tangent outside the row space of the Jacobian (Eq. 14, at the best alpha)."""
    inside = ((tangents @ np.linalg.qr(jacobians.mT)[0]) ** 2).sum(axis=2)
    return np.sqrt((1 - inside / ((tangents**2).sum(axis=2) + 1e-300)).clip(0))
