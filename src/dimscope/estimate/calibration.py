"""The calibration: small networks from neighbourhood statistics to a dimension and its likely error."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

FORMAT = 1
SHIPPED = Path(__file__).with_name("calibration.json")
# Statistics are clipped here, in standard deviations, so that no single one can carry the networks away.
CLIP = 5.0
# Simulations cannot vouch for an error smaller than this on data that they have not seen.
LEAST_ERROR = 0.07


def trend_basis(statistics: np.ndarray) -> np.ndarray:
    """Most statistics follow the first, the plain estimate. What informs is how they depart from that trend."""
    return np.vander(statistics[:, 0].clip(-0.5, 4.2), 4, increasing=True)


@dataclass(frozen=True)
class Calibration:
    trend: np.ndarray
    scale: np.ndarray
    layers: list[np.ndarray]  # each (networks, inputs + 1, outputs), with the bias last
    reach: float = 1.0  # half the 95% interval, in predicted errors
    strangest: float = np.inf

    def standardise(self, statistics: np.ndarray) -> np.ndarray:
        return (statistics - trend_basis(statistics) @ self.trend) / self.scale

    def predict(self, statistics: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each row: ln(dimension), its likely error, and how unlike the calibration clouds it is."""
        standard = self.standardise(statistics)
        x = standard.clip(-CLIP, CLIP)
        for place, layer in enumerate(self.layers):
            x = x * (1 + np.tanh(x / 2)) / 2 if place else x  # SiLU
            x = x @ layer[:, :-1] + layer[:, -1:]
        logs = statistics[:, 0] + x[:, :, 0]
        error = np.exp(x[:, :, 1]).mean(axis=0) + logs.std(axis=0)
        # The other outputs redraw the statistics, which works only for the kinds of cloud that were seen.
        strangeness = np.sqrt(np.mean((x[:, :, 2:].mean(axis=0) - standard) ** 2, axis=1))
        return logs.mean(axis=0), error, strangeness

    def save(self, path: Path, about: dict[str, float]) -> None:
        content = {"format": FORMAT, "about": about, "reach": self.reach, "strangest": self.strangest}
        content |= {"trend": self.trend.tolist(), "scale": self.scale.tolist()}
        content["layers"] = [layer.round(3).tolist() for layer in self.layers]
        path.write_text(json.dumps(content, separators=(",", ":")) + "\n")


@cache
def load(path: Path = SHIPPED) -> Calibration:
    content = json.loads(path.read_text())
    layers = [np.array(layer) for layer in content["layers"]]
    return Calibration(
        np.array(content["trend"]), np.array(content["scale"]), layers, content["reach"], content["strangest"]
    )
