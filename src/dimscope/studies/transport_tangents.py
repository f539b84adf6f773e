"""Steps 1 to 3 of "Measuring the Data" on the paper's Gaussians, and beyond them."""

from typing import Any

import numpy as np
import pandas as pd

from dimscope.datasets import families
from dimscope.datasets.unseen_families import UNSEEN
from dimscope.io.store import Record
from dimscope.studies.claims import TRANSPORT, at_most, claim, dimension_claim, synthetic
from dimscope.transport.bundle import spectra, tangent_bundle, transport_curve
from dimscope.transport.dimension import TransportDimension

GAUSSIANS = synthetic("gaussians")
MU, SIGMA = families.gaussian_grid()
SIGNALS = families.bell(MU, SIGMA)
CENTRE = 17  # the signal in the middle of the grid


def gaussian_frames(mu: np.ndarray, sigma: np.ndarray) -> np.ndarray:
    """(n, 2, length): the derivatives of a Gaussian by mu and by sigma."""
    z = (families.GRID - mu) / sigma
    return np.stack([z, z * z - 1], axis=1) * (families.bell(mu, sigma) / sigma)[:, None]


def tangent_errors(neighbours: np.ndarray, tangents: np.ndarray) -> np.ndarray:
    """Between two Gaussians, transport moves mu and sigma along a straight line."""
    parameters = np.hstack([MU, SIGMA])
    exact = (parameters[neighbours] - parameters[:, None]) @ gaussian_frames(MU, SIGMA)
    return np.linalg.norm(tangents - exact, axis=2) / np.linalg.norm(exact, axis=2)


def lines(part: str, rows: Any, **columns: Any) -> pd.DataFrame:
    """Signals in long form, one `item` each."""
    item, x = np.indices(np.shape(rows)).reshape(2, -1)
    extra = {name: np.ravel(values)[item] for name, values in columns.items()}
    return pd.DataFrame(GAUSSIANS | {"part": part, "item": item, "x": x, "y": np.ravel(rows)} | extra)


def data_table() -> pd.DataFrame:
    """Figure 3."""
    return lines("signal", SIGNALS, mu=MU, sigma=SIGMA)


def surface_table() -> pd.DataFrame:
    """Figure 1: the middle of the family, seen along its three principal axes."""
    patch = ((abs(MU - 500) <= 100) & (SIGMA >= 60)).ravel()
    mean = SIGNALS[patch].mean(axis=0)
    axes = np.linalg.svd(SIGNALS[patch] - mean, full_matrices=False)[2][:3].T
    signals, bundle = SIGNALS[patch], tangent_bundle(SIGNALS[patch], 5)
    mu, sigma = np.meshgrid(np.linspace(390, 610, 45), np.linspace(56, 108, 16))
    shapes = [("surface", families.bell(m[:, None], s[:, None])) for m, s in zip(mu, sigma)]
    shapes.append(("data", signals))
    for point in (4, 10):
        times = np.linspace(0, 1, 16)
        shapes += [
            ("curve", transport_curve(signals[point], signals[other], times)) for other in bundle.neighbours[point]
        ]
        shapes += [("tangent", signals[point] + np.outer([0, 0.55], tangent)) for tangent in bundle.tangents[point]]
        _, sizes, plane = np.linalg.svd(bundle.tangents[point], full_matrices=False)
        shapes.append(
            (
                "plane",
                signals[point] + 0.4 * (np.array([[1, 1], [1, -1], [-1, -1], [-1, 1]]) * sizes[:2]) @ plane[:2],
            )
        )
    return pd.concat(
        pd.DataFrame((rows - mean) @ axes, columns=["x", "y", "z"]).assign(**GAUSSIANS, part=part, item=item)
        for item, (part, rows) in enumerate(shapes)
    )


def first_steps_table() -> pd.DataFrame:
    """The first three panels of Figure 2."""
    bundle = tangent_bundle(SIGNALS)
    curve = transport_curve(SIGNALS[6], SIGNALS[CENTRE + 11], np.linspace(0, 1, 6))
    spectrum = bundle.singular_values[CENTRE : CENTRE + 1]
    return pd.concat([lines("curve", curve), lines("tangent", bundle.tangents[CENTRE]), lines("spectrum", spectrum)])


def spectra_table() -> pd.DataFrame:
    bundle = tangent_bundle(SIGNALS)
    found = {
        "plain differences": spectra(SIGNALS[bundle.neighbours] - SIGNALS[:, None]),
        "transport tangents": bundle.singular_values,
    }
    return pd.concat(lines(name, values / values[:, :1]) for name, values in found.items())


def sweep_table(seed: int, noise: list[float], rows: list[int], repeats: int) -> pd.DataFrame:
    """How often the rule is right, silent and wrong as the Gaussians get noisier or fewer."""
    rng, found = np.random.default_rng(seed), []
    for sweep, values in (("noise", noise), ("rows", rows)):
        for value in np.repeat(values, repeats):
            if sweep == "noise":
                signals = families.with_noise(rng, SIGNALS, value)
            else:
                signals = families.bell(*families.gaussian_parameters(rng, value))
            dimension = TransportDimension().fit(signals).dimension_
            outcome = "no answer" if np.isnan(dimension) else "right" if dimension == 2 else "wrong"
            found.append(GAUSSIANS | {"sweep": sweep, "value": value, "outcome": outcome})
    table = pd.DataFrame(found)
    return table.groupby(list(table)).size().reset_index(name="runs")


def tangent_claims(seed: int) -> list[Record]:
    bundle, rng = tangent_bundle(SIGNALS), np.random.default_rng(seed)
    agreeing = int(np.sum(TransportDimension().fit(SIGNALS).dimension_pw_ == 2))
    plain = spectra(SIGNALS[bundle.neighbours] - SIGNALS[:, None])
    gap, plain_gap = (values[:, 2] / values[:, 1] for values in (bundle.singular_values, plain))
    errors = tangent_errors(bundle.neighbours, bundle.tangents)
    noisy = TransportDimension().fit(families.with_noise(rng, SIGNALS, 0.01)).dimension_
    return [
        claim(TRANSPORT, "Section 6: points of dimension 2", GAUSSIANS, "35", agreeing, agreeing == 35),
        at_most(
            TRANSPORT,
            "Section 6: the singular values show the dimension; largest s3/s2",
            GAUSSIANS,
            gap.max(),
            0.01,
        ),
        at_most(
            TRANSPORT,
            "Step 1: the velocities are tangents; largest error against the closed form",
            GAUSSIANS,
            errors.max(),
            0.015,
        ),
        claim(
            TRANSPORT,
            "Section 6: plain differences do not show it; median s3/s2",
            GAUSSIANS,
            "over 0.1",
            np.median(plain_gap),
            np.median(plain_gap) > 0.1,
        ),
        dimension_claim("Beyond the paper: dimension at 1% noise", GAUSSIANS, 2, noisy),
        *(
            dimension_claim(
                "Beyond the paper: dimension of 100 from a family that the rule was not tuned on",
                synthetic(name),
                truth,
                TransportDimension().fit(family(rng, 100)).dimension_,
            )
            for name, (family, truth) in UNSEEN.items()
        ),
    ]
