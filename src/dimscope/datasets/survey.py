"""A factor model of questionnaire answers. Its factors are built in, so it is a control and no evidence."""

import numpy as np

ITEMS = 50
LIKERT_CUTS = (-1.25, -0.45, 0.35, 1.15)


def simulate(rng: np.random.Generator, rows: int, factors: int = 5) -> np.ndarray:
    """Answers from 1 to 5. Each item loads near 0.65, with either sign, on one factor."""
    loadings = rng.uniform(0.55, 0.75, ITEMS) * rng.choice([-1, 1], ITEMS)
    latent = rng.standard_normal((factors, rows), np.float32)
    answers = np.ones((ITEMS, rows), np.uint8)
    for item, loading in enumerate(loadings.tolist()):  # Python floats keep the scores in float32
        factor = latent[item * factors // ITEMS]
        residual = rng.standard_normal(rows, np.float32)
        score = loading * factor + (1 - loading**2) ** 0.5 * residual
        for cut in LIKERT_CUTS:
            answers[item] += score > cut
    return np.ascontiguousarray(answers.T)
