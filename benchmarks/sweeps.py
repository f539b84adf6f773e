"""Whether a calibrated answer jumps as noise or rows are added: `python benchmarks/sweeps.py [SEED]`."""

import sys
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

import dimscope as ds
from dimscope.datasets.suite import shapes, spoiling

FAMILIES = {
    "3 factors": lambda rng, n: shapes.factors(rng, n, 3, 30),
    "12 factors": lambda rng, n: shapes.factors(rng, n, 12, 100),
    "circle": lambda rng, n: shapes.torus(rng, n, 1, 30),
    "3-torus": lambda rng, n: shapes.torus(rng, n, 3, 40),
    "5-sphere": lambda rng, n: shapes.sphere(rng, n, 5, 50),
    "Swiss roll": lambda rng, n: shapes.rotated(rng, shapes.swiss_roll(rng, n, 3), 20),
    "network states of 8": lambda rng, n: shapes.network_states(rng, n, 8, 96),
    "moving spot": lambda rng, n: shapes.spots(rng, n, 14),
    "two moving peaks": lambda rng, n: shapes.moving_peaks(rng, n, 2, 150),
    "mixed spectra of 4": lambda rng, n: shapes.mixed_spectra(rng, n, 5, 200),
}
NOISE_SHARES = (0, 0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.4, 0.5)
SIZES = (50, 100, 200, 500, 1000, 2000, 5000)
USUAL_SIZE, USUAL_SHARE = 1000, 0.1
JUMP = 1.3


def sweep(title: str, steps: Iterable[np.ndarray], seed: int) -> int:
    """Print the answers, with rough ones in brackets, and count the jumps between calibrated neighbours."""
    fits = [ds.IntrinsicDimension(random_state=seed).fit(points) for points in steps]
    pairs = [sorted(fit.dimension_ for fit in pair) for pair in pairwise(fits) if all(fit.calibrated_ for fit in pair)]
    jumps = sum(higher > JUMP * lower for lower, higher in pairs)
    answers = [f"{fit.dimension_:.3g}" if fit.calibrated_ else f"({fit.dimension_:.3g})" for fit in fits]
    print(f"| {title} | {', '.join(answers)} | {jumps} |", flush=True)
    return jumps


def main(seed: int = 0) -> None:
    rng = np.random.default_rng(seed)
    print("| Sweep | Answers | Jumps |\n|---|---|---|")
    jumps = 0
    for name, draw in FAMILIES.items():
        clean = draw(rng, max(SIZES))
        noisy = spoiling.white(rng, clean, USUAL_SHARE)
        jumps += sweep(f"{name}, noise", (spoiling.white(rng, clean[:USUAL_SIZE], each) for each in NOISE_SHARES), seed)
        jumps += sweep(f"{name}, rows", (clean[:n] for n in SIZES), seed)
        jumps += sweep(f"{name}, noisy rows", (noisy[:n] for n in SIZES), seed)
    print(f"| All | | {jumps} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
