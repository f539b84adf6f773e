"""How often a comparison calls groups different: `python benchmarks/differences.py [TRIALS] [SEED]`."""

import sys
from itertools import combinations

import numpy as np

import dimscope as ds
from dimscope.datasets.suite import shapes, spoiling

KINDS = {
    "Flat": lambda rng, n, d: shapes.gaussian(rng, n, d, 60),
    "Curved": lambda rng, n, d: shapes.network_states(rng, n, d, 90),
    "Flat, 20% noise": lambda rng, n, d: spoiling.white(rng, shapes.factors(rng, n, d, 120), 0.2),
    "Curved, 10% noise": lambda rng, n, d: spoiling.white(rng, shapes.network_states(rng, n, d, 120), 0.1),
}
DIMENSIONS = (5, 10, 20, 30)
SIZES = (100, 300, 1000, 3000)


def unequal_sizes(draw, rng: np.random.Generator, d: int) -> tuple[list[bool], float]:
    """Whether each pair of groups of one population is called different, and the ratio of the largest to the least."""
    found = ds.compare(draw(rng, sum(SIZES), d), by=np.repeat(SIZES, SIZES), random_state=rng)
    dimensions = found.table["dimension"]
    return list(found.differences["differs"]), dimensions[SIZES[-1]] / dimensions[SIZES[0]]


def thousand_rows(draw, rng: np.random.Generator, d: int) -> tuple[list[bool], list[bool]]:
    """Two draws each of d and of a fifth more. Whether equal ones are called different, and unequal ones."""
    truths = [d, d, d * 6 // 5, d * 6 // 5]
    found = ds.compare([draw(rng, 1000, truth) for truth in truths], random_state=rng)
    false_alarms, hits = [], []
    for first, second in combinations(range(4), 2):
        _, low, high = found.difference(second, first)
        if truths[first] == truths[second]:
            false_alarms.append(not low <= 0 <= high)
        else:
            hits.append(low > 0)
    return false_alarms, hits


def main(trials: int = 2, seed: int = 0) -> None:
    rng = np.random.default_rng(seed)
    print("| Data | Equal, 100 to 3,000 rows | 3,000 rows over 100 | Equal, 1,000 rows | A fifth more, 1,000 rows |")
    print("|---|---|---|---|---|")
    for name, draw in KINDS.items():
        unequal, ratios = zip(*(unequal_sizes(draw, rng, d) for d in DIMENSIONS * trials))
        false_alarms, hits = zip(*(thousand_rows(draw, rng, d) for d in DIMENSIONS * trials))
        counts = [f"{np.sum(each)} of {np.size(each)}" for each in (unequal, false_alarms, hits)]
        print(f"| {name} | {counts[0]} | {np.exp(np.log(ratios).mean()):.2f} | {counts[1]} | {counts[2]} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
