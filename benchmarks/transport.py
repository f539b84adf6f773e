"""Transport against loops over POT's solvers."""

import numpy as np
import ot
from timing import row, seconds

import dimscope as ds
from dimscope.datasets import dice, families
from dimscope.transport import plane, sinkhorn
from dimscope.transport.masses import as_signals

PAIRS = 24


def bundles() -> None:
    signals = as_signals(families.skew_normal(np.random.default_rng(1), 1000))
    pairs = [(i, j) for i, near in enumerate(ds.tangent_bundle(signals).neighbours) for j in near]

    def loop() -> None:
        """The maps alone, with the neighbours given."""
        for i, j in pairs:
            plan = ot.emd_1d(families.GRID, families.GRID, signals[i], signals[j], dense=False)
            plan @ families.GRID

    row(
        "Tangent bundles, 1,000 signals",
        seconds(lambda: ds.tangent_bundle(signals)),
        "loop over `emd_1d`",
        seconds(loop, 2),
    )


def images(name: str, raw: np.ndarray) -> None:
    masses = as_signals(raw)
    blur, pixels = plane.natural_blur(masses), np.indices(masses.shape[1:]).reshape(2, -1).T.astype(float)
    pairs = np.column_stack([np.arange(PAIRS), ds.tangent_bundle(masses, 1).neighbours[:PAIRS, 0]])
    flat = masses.reshape(len(masses), -1)

    def loop() -> np.ndarray:
        """On the filled pixels only, which is POT's best case."""
        found = np.zeros((PAIRS, 2, len(pixels)))
        for out, (a, b) in zip(found, flat[pairs]):
            here, there = a > 1e-9, b > 1e-9
            cost = ot.dist(pixels[here], pixels[there])
            plan = ot.sinkhorn(
                a[here], b[there] * a[here].sum() / b[there].sum(), cost, blur, stopThr=sinkhorn.TOLERANCE
            )
            out[:, here] = (plan @ pixels[there]).T / plan.sum(axis=1)
        return found

    def error(found: np.ndarray) -> float:
        gaps = found.reshape(PAIRS, 2, -1) - sinkhorn.maps(masses, pairs, blur, 1e-11).reshape(PAIRS, 2, -1)
        return np.sqrt((gaps**2 * flat[:PAIRS, None] * (flat[:PAIRS, None] > 1e-9)).sum() / PAIRS)

    remark = f"error {error(sinkhorn.maps(masses, pairs, blur)):.0e} against {error(loop()):.0e} pixels"
    row(
        f"Transport of {PAIRS} pairs of {name}",
        seconds(lambda: sinkhorn.maps(masses, pairs, blur)),
        "loop over `sinkhorn`",
        seconds(loop, 2),
        remark,
    )


def run() -> None:
    bundles()
    images("20 x 20 dice", dice.simulate(np.random.default_rng(1), 200))
    images("48 x 48 blobs", families.blobs(np.random.default_rng(1), 60))
