"""The estimate against scikit-dimension."""

import numpy as np
import skdim
from timing import row, seconds

import dimscope as ds
from dimscope.datasets.manifolds import set_aside
from dimscope.datasets.suite import shapes, spoiling

PEERS = {"DANCoFit": skdim.id.DANCo(ver="DANCoFit", random_state=0), "TwoNN": skdim.id.TwoNN()}


def compare(name: str, points: np.ndarray, peer: str) -> None:
    PEERS[peer].fit(points[:200, :50])
    ours = seconds(lambda: ds.IntrinsicDimension().fit(points))
    theirs = seconds(lambda: PEERS[peer].fit(points), 3 if len(points) < 10_000 else 1)
    row(f"Estimate, {name}, {len(points):,} x {points.shape[1]}", ours, peer, theirs)


def run() -> None:
    rng = np.random.default_rng(1)
    compare("bond lengths", set_aside(rng, "bond lengths", 2500), "DANCoFit")
    compare("noisy factors", spoiling.white(rng, shapes.factors(rng, 2500, 5, 28), 0.3), "DANCoFit")
    states = shapes.network_states(rng, 20_000, 20, 768)
    compare("network states", states, "TwoNN")
    compare("the same with noise", spoiling.white(rng, states, 0.2), "TwoNN")
    compare("a knot", set_aside(rng, "trefoil knot", 100_000), "TwoNN")
    layers = [shapes.network_states(rng, 5000, 10 + 2 * layer, 768) for layer in range(12)]
    theirs = seconds(lambda: [PEERS["TwoNN"].fit(layer) for layer in layers], 1)
    row(
        "Comparing 12 layers of 5,000 x 768",
        seconds(lambda: ds.compare(layers), 1),
        "a loop of TwoNN",
        theirs,
        "with no intervals",
    )
