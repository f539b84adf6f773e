"""Vector fields from unit-velocity measurements ("Measuring the Data", Section 4.3)."""

import numpy as np
import pandas as pd

from dimscope.datasets.fields import FIELDS, Box, noisy_samples
from dimscope.koopman.field import UnitVelocityField
from dimscope.studies.claims import TRANSPORT, Kind, Topic, at_most, synthetic
from dimscope.studies.tables import Experiment

SAMPLES = 100
GRID_SIDE = 12
LIMITS = {0.0: 0.02, 0.1: 0.1}  # noise: the error allowed


def _grid(box: Box) -> np.ndarray:
    ticks = np.linspace(box.lower, box.upper, GRID_SIDE)
    x, y = np.meshgrid(ticks[:, 0], ticks[:, 1])
    return np.column_stack([x.ravel(), y.ravel()])


def field_experiment(seed: int) -> Experiment:
    """The true and recovered fields on a grid."""
    rng = np.random.default_rng(seed)
    tables, claims = [], []
    for name, field in FIELDS.items():
        origin = synthetic(name)
        grid = _grid(field.box)
        truth = field.velocity(grid)
        for noise, limit in LIMITS.items():
            points, velocities = noisy_samples(rng, name, SAMPLES, noise)
            found = UnitVelocityField(random_state=seed).fit(points, velocities).predict(grid)
            error = float(np.linalg.norm(found - truth) / np.linalg.norm(truth))

            table = pd.DataFrame(np.hstack([grid, truth, found]), columns=["x", "y", "true_u", "true_v", "u", "v"])
            tables.append(table.assign(dataset=origin.dataset, data=origin.data, noise=noise, error=error))
            text = f"Eq. 11: relative error of a field from {SAMPLES} samples with {noise:.0%} noise"
            topic = Topic(TRANSPORT, "transport/fields", Kind.EXTENSION if noise else Kind.CLAIM)
            claims.append(at_most(topic, text, origin, error, limit))
    return Experiment(pd.concat(tables), claims)
