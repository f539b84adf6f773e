"""Steps 1 to 3 of "Measuring the Data" on the paper's Gaussians, and beyond them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from dimscope.datasets import families
from dimscope.datasets.unseen_families import UNSEEN
from dimscope.studies.claims import TRANSPORT, Claim, Kind, Topic, at_most, claim, dimension_claim, synthetic
from dimscope.studies.tables import labelled, outcome
from dimscope.transport.bundle import TangentBundle, spectra, tangent_bundle, transport_curve
from dimscope.transport.dimension import TransportDimension

GAUSSIANS = synthetic("gaussians")
DIMENSION = 2
MU, SIGMA = families.gaussian_grid()
SIGNALS = families.bell(MU, SIGMA)
CENTRE = 17  # the signal in the middle of the grid
CURVE_START, CURVE_END = 6, 28  # of Figure 2: a narrow signal on the left and a wide one on the right
UNSEEN_ROWS = 100


class Shape(NamedTuple):
    """A line or patch of Figure 1, each of whose corners is a signal."""

    part: str
    corners: np.ndarray


def gaussian_frames(mu: np.ndarray, sigma: np.ndarray) -> np.ndarray:
    """(n, 2, length): the derivatives of a Gaussian by mu and by sigma."""
    z = (families.GRID - mu) / sigma
    common_factor = families.bell(mu, sigma) / sigma
    return np.stack([z * common_factor, (z * z - 1) * common_factor], axis=1)


def tangent_errors(neighbours: np.ndarray, tangents: np.ndarray) -> np.ndarray:
    """Between two Gaussians, transport moves mu and sigma along a straight line."""
    parameters = np.hstack([MU, SIGMA])
    steps = parameters[neighbours] - parameters[:, None]
    exact = steps @ gaussian_frames(MU, SIGMA)
    return np.linalg.norm(tangents - exact, axis=2) / np.linalg.norm(exact, axis=2)


def _plain_spectra(bundle: TangentBundle) -> np.ndarray:
    """The singular values that differences to the same neighbours give, in place of tangents."""
    return spectra(SIGNALS[bundle.neighbours] - SIGNALS[:, None])


def _dimension(signals: np.ndarray) -> float:
    return TransportDimension().fit(signals).dimension_


def _long_form(part: str, rows: np.ndarray) -> pd.DataFrame:
    """Each of `rows` is an `item`, with a row of the table for each of its values."""
    item, x = np.indices(rows.shape).reshape(2, -1)
    return labelled(GAUSSIANS, part=part, item=item, x=x, y=rows.ravel())


def data_table() -> pd.DataFrame:
    """Figure 3."""
    table = _long_form("signal", SIGNALS)
    return table.assign(mu=MU[table["item"], 0], sigma=SIGMA[table["item"], 0])


def _shapes_at(point: int, signals: np.ndarray, bundle: TangentBundle) -> list[Shape]:
    """The curves from a signal to its neighbours, their tangents, and the plane that those span."""
    start, tangents = signals[point], bundle.tangents[point]
    times = np.linspace(0, 1, 16)
    shapes = [Shape("curve", transport_curve(start, end, times)) for end in signals[bundle.neighbours[point]]]
    shapes += [Shape("tangent", np.stack([start, start + 0.55 * tangent])) for tangent in tangents]

    _, lengths, directions = np.linalg.svd(tangents, full_matrices=False)
    square = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1]])
    shapes.append(Shape("plane", start + 0.4 * (square * lengths[:2]) @ directions[:2]))
    return shapes


def surface_table() -> pd.DataFrame:
    """Figure 1: the middle of the family, seen along its three principal axes."""
    in_middle = (abs(MU - 500) <= 100) & (SIGMA >= 60)
    signals = SIGNALS[in_middle.ravel()]
    bundle = tangent_bundle(signals, 5)

    mu = np.linspace(390, 610, 45)[:, None]
    shapes = [Shape("surface", families.bell(mu, sigma)) for sigma in np.linspace(56, 108, 16)]
    shapes.append(Shape("data", signals))
    for point in (4, 10):
        shapes += _shapes_at(point, signals, bundle)

    mean = signals.mean(axis=0)
    axes = np.linalg.svd(signals - mean, full_matrices=False).Vh[:3]
    tables = []
    for item, shape in enumerate(shapes):
        table = pd.DataFrame((shape.corners - mean) @ axes.T, columns=["x", "y", "z"])
        tables.append(table.assign(dataset=GAUSSIANS.dataset, data=GAUSSIANS.data, part=shape.part, item=item))
    return pd.concat(tables)


def first_steps_table() -> pd.DataFrame:
    """The first three panels of Figure 2."""
    bundle = tangent_bundle(SIGNALS)
    panels = {
        "curve": transport_curve(SIGNALS[CURVE_START], SIGNALS[CURVE_END], np.linspace(0, 1, 6)),
        "tangent": bundle.tangents[CENTRE],
        "spectrum": bundle.singular_values[[CENTRE]],
    }
    return pd.concat(_long_form(part, rows) for part, rows in panels.items())


def spectra_table() -> pd.DataFrame:
    """The singular values at each signal, as shares of the first."""
    bundle = tangent_bundle(SIGNALS)
    panels = {"plain differences": _plain_spectra(bundle), "transport tangents": bundle.singular_values}
    return pd.concat(_long_form(part, values / values[:, :1]) for part, values in panels.items())


def sweep_table(seed: int, noise: list[float], rows: list[int], repeats: int) -> pd.DataFrame:
    """How often the rule is right, silent and wrong as the Gaussians get noisier or fewer."""
    rng = np.random.default_rng(seed)
    levels, counts = np.repeat(noise, repeats), np.repeat(rows, repeats)
    found = []
    for level in levels:
        found.append(_dimension(families.with_noise(rng, SIGNALS, level)))
    for count in counts:
        mu, sigma = families.gaussian_parameters(rng, count)
        found.append(_dimension(families.bell(mu, sigma)))
    runs = labelled(
        GAUSSIANS,
        sweep=["noise"] * len(levels) + ["rows"] * len(counts),
        value=np.concatenate([levels, counts]),
        outcome=[outcome(dimension, DIMENSION) for dimension in found],
    )
    return runs.groupby(list(runs.columns)).size().reset_index(name="runs")


def _third_over_second(singular_values: np.ndarray) -> np.ndarray:
    return singular_values[:, 2] / singular_values[:, 1]


def _claims_of_paper() -> list[Claim]:
    bundle = tangent_bundle(SIGNALS)
    of_steps = Topic(TRANSPORT, "transport/figure2")
    of_spectra = Topic(TRANSPORT, "transport/spectra")

    agreeing = int(np.sum(TransportDimension().fit(SIGNALS).dimension_pw_ == DIMENSION))
    text = f"Section 6: points of dimension {DIMENSION}"
    claims = [claim(of_steps, text, GAUSSIANS, str(len(SIGNALS)), agreeing, holds=agreeing == len(SIGNALS))]

    gap = _third_over_second(bundle.singular_values).max()
    text = "Section 6: the singular values show the dimension; largest s3/s2"
    claims.append(at_most(of_spectra, text, GAUSSIANS, gap, 0.01))

    error = tangent_errors(bundle.neighbours, bundle.tangents).max()
    text = "Step 1: the velocities are tangents; largest error against the closed form"
    claims.append(at_most(of_steps, text, GAUSSIANS, error, 0.015))

    plain_gap = float(np.median(_third_over_second(_plain_spectra(bundle))))
    text = "Section 6: plain differences do not show it; median s3/s2"
    claims.append(claim(of_spectra, text, GAUSSIANS, "over 0.1", plain_gap, holds=plain_gap > 0.1))
    return claims


def _claims_beyond_paper(seed: int) -> list[Claim]:
    rng = np.random.default_rng(seed)
    found = _dimension(families.with_noise(rng, SIGNALS, 0.01))
    topic = Topic(TRANSPORT, "transport/sweeps", Kind.EXTENSION)
    claims = [dimension_claim(topic, "Beyond the paper: dimension at 1% noise", GAUSSIANS, DIMENSION, found)]

    text = f"Beyond the paper: dimension from {UNSEEN_ROWS} rows of a family that the rule was not tuned on"
    for name, family in UNSEEN.items():
        found = _dimension(family.draw(rng, UNSEEN_ROWS))
        claims.append(
            dimension_claim(Topic(TRANSPORT, kind=Kind.EXTENSION), text, synthetic(name), family.dimension, found)
        )
    return claims


def tangent_claims(seed: int) -> list[Claim]:
    return _claims_of_paper() + _claims_beyond_paper(seed)
