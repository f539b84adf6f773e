"""Vector fields from unit-velocity measurements ("Measuring the Data", Section 4.3)."""

import numpy as np
import pandas as pd

from dimscope.datasets.fields import FIELDS, noisy_samples
from dimscope.koopman.field import UnitVelocityField
from dimscope.studies.claims import TRANSPORT, at_most, synthetic

SAMPLES = 100
LIMITS = {0.0: 0.02, 0.1: 0.1}  # noise: the error allowed


def field_experiment(seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The true and recovered fields on a grid, and the claims."""
    rng, tables, claims = np.random.default_rng(seed), [], []
    for name, (field, box) in FIELDS.items():
        grid = np.stack(np.meshgrid(*np.linspace(*box, 12).T), axis=2).reshape(-1, 2)
        for noise, limit in LIMITS.items():
            fitted = UnitVelocityField(random_state=seed).fit(*noisy_samples(rng, name, SAMPLES, noise))
            found = fitted.predict(grid)
            error = float(np.linalg.norm(found - field(grid)) / np.linalg.norm(field(grid)))
            table = pd.DataFrame(
                np.hstack([grid, field(grid), found]), columns=["x", "y", "true_u", "true_v", "u", "v"]
            )
            tables.append(table.assign(**synthetic(name), noise=noise, error=error))
            text = f"Eq. 11: relative error of a field from {SAMPLES} samples with {noise:.0%} noise"
            claims.append(at_most(TRANSPORT, text, synthetic(name), error, limit))
    return pd.concat(tables), pd.DataFrame(claims)
