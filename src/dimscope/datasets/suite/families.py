"""The families of the suite, in two halves. The estimate is developed on one, and the other is scored once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dimscope.datasets.suite import series, shapes
from dimscope.datasets.suite.pretrained import hidden_states
from dimscope.datasets.suite.spoiling import (
    answers,
    log_counts,
    spiky,
    uneven,
    white,
    with_copied_columns,
    with_copies,
)


@dataclass(frozen=True)
class Family:
    name: str
    dimension: float
    draw: Callable[[np.random.Generator], np.ndarray]
    noisy: bool = False


DEVELOPMENT = {
    "clean": [
        Family("3-torus", 3, lambda rng: shapes.torus(rng, 2000, 3, 12)),
        Family("falling spectrum, 40", 40, lambda rng: shapes.falling_spectrum(rng, 2000, 40, 128)),
        Family("outer squares", 6, lambda rng: shapes.outer_squares(rng, 1500, 6)),
        Family("Gaussian of 150", 150, lambda rng: shapes.gaussian(rng, 3000, 150, 200)),
        Family("language model, 4 inputs", 4, lambda rng: hidden_states(rng, 2000, 4, 3)),
        Family("language model, 25 inputs", 25, lambda rng: hidden_states(rng, 2000, 25, 6)),
    ],
    "noisy": [
        Family("4 factors, white", 4, lambda rng: white(rng, shapes.factors(rng, 2000, 4, 40), 0.4), noisy=True),
        Family("9 factors, uneven", 9, lambda rng: uneven(rng, shapes.factors(rng, 2000, 9, 60), 0.3), noisy=True),
        Family("survey of 6 traits", 6, lambda rng: answers(rng, shapes.traits(rng, 2000, 6, 48, 0.2), 5), noisy=True),
        Family("test of 2 abilities", 2, lambda rng: answers(rng, shapes.traits(rng, 3000, 2, 30, 0.3), 2), noisy=True),
        Family(
            "ring of 60 cells",
            1,
            lambda rng: rng.poisson(shapes.ring_rates(rng, rng.uniform(0, shapes.TURN, 3000), 60)),
            noisy=True,
        ),
        Family("place cells in a room", 3, lambda rng: rng.poisson(shapes.place_rates(rng, 4000, 3, 200)), noisy=True),
        Family(
            "log gene counts", 10, lambda rng: log_counts(rng, shapes.expression_rates(rng, 2000, 10, 300)), noisy=True
        ),
        Family("Swiss roll", 2, lambda rng: white(rng, shapes.swiss_roll(rng, 3000, 30), 0.05), noisy=True),
        Family("5-sphere", 5, lambda rng: spiky(rng, shapes.sphere(rng, 2500, 5, 50), 0.1), noisy=True),
        Family("moving spot", 2, lambda rng: white(rng, shapes.spots(rng, 1500, 16), 0.4), noisy=True),
        Family("two moving peaks", 4, lambda rng: white(rng, shapes.moving_peaks(rng, 2000, 2, 150), 0.1), noisy=True),
        Family(
            "untrained network, noisy",
            8,
            lambda rng: uneven(rng, shapes.network_states(rng, 3000, 8, 128), 0.15),
            noisy=True,
        ),
        Family("mixed spectra", 4, lambda rng: white(rng, shapes.mixed_spectra(rng, 1000, 5, 200), 0.03), noisy=True),
    ],
    "clumps": [
        Family("10% twins", 15, lambda rng: with_copies(rng, shapes.gaussian(rng, 2000, 15, 30), 0.1, 1, 0.2)),
        Family("five replicates", 8, lambda rng: with_copies(rng, shapes.network_states(rng, 600, 8, 40), 1, 4, 0.15)),
        Family(
            "noisy factors, half twinned",
            6,
            lambda rng: with_copies(rng, white(rng, shapes.factors(rng, 1200, 6, 50), 0.3), 0.5, 1, 0.2),
            noisy=True,
        ),
    ],
    "tracks": [
        Family("AR(1) at 0.95", 6, lambda rng: shapes.rotated(rng, series.autoregressive(rng, 5000, 6, 0.95), 20)),
        Family("smooth track", 8, lambda rng: shapes.rotated(rng, series.smooth_track(rng, 6000, 8, 15), 24)),
        Family("Lorenz orbit", 2.06, lambda rng: series.lorenz(rng, 10_000, 0.005)),
        Family("ordered helix", 1, lambda rng: series.helix(rng, 2000, 8)),
        Family(
            "noisy slow factors",
            4,
            lambda rng: white(rng, shapes.rotated(rng, series.autoregressive(rng, 5000, 4, 0.97), 40), 0.2),
            noisy=True,
        ),
    ],
    "small": [
        Family("10 points", 3, lambda rng: shapes.network_states(rng, 10, 3, 30)),
        Family("20 points", 30, lambda rng: shapes.gaussian(rng, 20, 30, 60)),
        Family("40 points", 2, lambda rng: shapes.torus(rng, 40, 2, 8)),
        Family("79 points", 12, lambda rng: shapes.network_states(rng, 79, 12, 50)),
        Family("60 noisy points", 3, lambda rng: white(rng, shapes.factors(rng, 60, 3, 30), 0.2), noisy=True),
    ],
    "wide": [
        Family("wide network", 7, lambda rng: shapes.network_states(rng, 300, 7, 1000)),
        Family("wide factors", 8, lambda rng: uneven(rng, shapes.factors(rng, 150, 8, 2000), 0.5), noisy=True),
        Family("wide spots", 2, lambda rng: white(rng, shapes.spots(rng, 400, 32), 0.3), noisy=True),
    ],
}

BLIND = {
    "clean": [
        Family("covariance matrices", 10, lambda rng: shapes.covariances(rng, 2000, 4)),
        Family("falling spectrum, 80", 80, lambda rng: shapes.falling_spectrum(rng, 3000, 80, 256)),
        Family("untrained network", 14, lambda rng: shapes.network_states(rng, 2000, 14, 96)),
        Family("cube of 300", 300, lambda rng: shapes.cube(rng, 3000, 300, 384)),
        Family("language model, 10 inputs", 10, lambda rng: hidden_states(rng, 2000, 10, 6)),
        Family("language model, 60 inputs", 60, lambda rng: hidden_states(rng, 2000, 60, 3)),
    ],
    "noisy": [
        Family("12 factors, white", 12, lambda rng: white(rng, shapes.factors(rng, 3000, 12, 100), 0.25), noisy=True),
        Family("3 factors, uneven", 3, lambda rng: uneven(rng, shapes.factors(rng, 1000, 3, 20), 0.5), noisy=True),
        Family("survey of 3 traits", 3, lambda rng: answers(rng, shapes.traits(rng, 1000, 3, 21, 0.35), 7), noisy=True),
        Family(
            "checklist of 8 traits", 8, lambda rng: answers(rng, shapes.traits(rng, 4000, 8, 64, 0.1), 3), noisy=True
        ),
        Family("place cells in a plane", 2, lambda rng: rng.poisson(shapes.place_rates(rng, 3000, 2, 100)), noisy=True),
        Family("gene counts", 7, lambda rng: rng.poisson(shapes.expression_rates(rng, 2000, 7, 200)), noisy=True),
        Family(
            "log counts of a ring",
            1,
            lambda rng: log_counts(rng, shapes.ring_rates(rng, rng.uniform(0, shapes.TURN, 1500), 120)),
            noisy=True,
        ),
        Family("2-torus", 2, lambda rng: white(rng, shapes.torus(rng, 2500, 2, 40), 0.2), noisy=True),
        Family("4-torus", 4, lambda rng: uneven(rng, shapes.torus(rng, 4000, 4, 64), 0.1), noisy=True),
        Family("turning bar", 3, lambda rng: white(rng, shapes.bars(rng, 2500, 18), 0.25), noisy=True),
        Family("chirps", 3, lambda rng: spiky(rng, shapes.chirps(rng, 2000, 120), 0.15), noisy=True),
        Family("language model, noisy", 6, lambda rng: white(rng, hidden_states(rng, 2000, 6, 4), 0.2), noisy=True),
        Family(
            "copied columns",
            5,
            lambda rng: with_copied_columns(uneven(rng, shapes.factors(rng, 2000, 5, 40), 0.2), 8),
            noisy=True,
        ),
    ],
    "clumps": [
        Family("3% twins", 25, lambda rng: with_copies(rng, shapes.cube(rng, 2500, 25, 50), 0.03, 1, 0.1)),
        Family("twelve augmentations", 6, lambda rng: with_copies(rng, shapes.sphere(rng, 400, 6, 30), 1, 11, 0.2)),
        Family(
            "noisy spots in triplicate",
            2,
            lambda rng: with_copies(rng, white(rng, shapes.spots(rng, 700, 14), 0.2), 1, 2, 0.25),
            noisy=True,
        ),
    ],
    "tracks": [
        Family("AR(1) at 0.99", 12, lambda rng: shapes.rotated(rng, series.autoregressive(rng, 10_000, 12, 0.99), 30)),
        Family(
            "track through a network",
            5,
            lambda rng: shapes.deep_network(rng, series.smooth_track(rng, 8000, 5, 12), 40),
        ),
        Family("three oscillators", 3, lambda rng: series.oscillators(rng, 8000, 3, 0.1)),
        Family("ordered spiral", 1, lambda rng: series.spiral(rng, 1500, 5)),
        Family(
            "cells of a turning head",
            1,
            lambda rng: rng.poisson(shapes.ring_rates(rng, 3 * series.smooth_track(rng, 4000, 1, 20)[:, 0], 50)),
            noisy=True,
        ),
    ],
    "small": [
        Family("12 points", 5, lambda rng: shapes.cube(rng, 12, 5, 9)),
        Family("25 points", 40, lambda rng: shapes.sphere(rng, 25, 40, 100)),
        Family("50 points", 3, lambda rng: shapes.chirps(rng, 50, 40)),
        Family("70 points", 6, lambda rng: shapes.covariances(rng, 70, 3)),
        Family("80 answers", 2, lambda rng: answers(rng, shapes.traits(rng, 80, 2, 20, 0.1), 5), noisy=True),
    ],
    "wide": [
        Family("wide peaks", 6, lambda rng: shapes.moving_peaks(rng, 400, 3, 1200)),
        Family(
            "wide gene counts", 5, lambda rng: log_counts(rng, shapes.expression_rates(rng, 200, 5, 3000)), noisy=True
        ),
        Family("wide spectra", 3, lambda rng: uneven(rng, shapes.mixed_spectra(rng, 100, 4, 1500), 0.2), noisy=True),
    ],
}
