"""The calibrated estimate against scikit-dimension."""

import numpy as np
import skdim
from timing import row, seconds

import dimscope as ds
from dimscope.datasets.manifolds import set_aside


def run() -> None:
    rng = np.random.default_rng(1)
    cases = [("bond lengths", 2500, "DANCo"), ("trefoil knot", 100_000, "TwoNN"), ("bond lengths", 100_000, "TwoNN")]
    for name, n, peer in cases:
        points = set_aside(rng, name, n)
        getattr(skdim.id, peer)().fit(points[:200])
        ours = seconds(lambda points=points: ds.IntrinsicDimension().fit(points))
        theirs = seconds(lambda points=points, peer=peer: getattr(skdim.id, peer)().fit(points), 1)
        row(f"Calibrated estimate, {n:,} x {points.shape[1]}", ours, peer, theirs)
