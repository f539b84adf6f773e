"""Step 4 of "Measuring the Data": charts of the Gaussians, and the uses that Section 7 foresees."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.interpolate import RBFInterpolator
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.manifold import Isomap
from sklearn.pipeline import make_pipeline

from dimscope.datasets import families
from dimscope.io.store import Record
from dimscope.koopman.chart import KoopmanChart
from dimscope.koopman.evaluate import tangent_residuals
from dimscope.studies.claims import TRANSPORT, at_most, claim
from dimscope.studies.transport_tangents import (
    GAUSSIANS,
    MU,
    SIGMA,
    SIGNALS,
    first_steps_table,
    gaussian_frames,
)
from dimscope.transport import line

HELD_OUT = 200
NOISE = 0.05


def _errors(found: np.ndarray, signals: np.ndarray) -> np.ndarray:
    return np.linalg.norm(found - signals, axis=1) / np.linalg.norm(signals, axis=1)


def chart_quality(chart: KoopmanChart, signals: np.ndarray, frames: np.ndarray) -> tuple[float, float, float]:
    """The mean residual of the true tangents `frames`, the folded share, and the mean signal error."""
    jacobians = chart.jacobian(signals)
    flipped = np.mean(np.linalg.det(jacobians @ frames.mT) < 0)
    decoded = chart.inverse_transform(chart.transform(signals)).reshape(len(signals), -1)
    error = _errors(decoded, signals.reshape(decoded.shape)).mean()
    return float(tangent_residuals(jacobians, frames).mean()), float(min(flipped, 1 - flipped)), float(error)


def _rivals() -> dict[str, Callable[[np.ndarray], np.ndarray]]:
    """Other ways to two coordinates and back."""
    pca = PCA(2, svd_solver="full").fit(SIGNALS)

    def quantiles(signals: np.ndarray) -> np.ndarray:
        return line.embed(line.scores(signals))

    flat = make_pipeline(PCA(2, svd_solver="full"), LinearRegression()).fit(quantiles(SIGNALS), line.encode(SIGNALS))
    isomap = Isomap(n_neighbors=6, n_components=2, eigen_solver="dense").fit(SIGNALS)
    back = RBFInterpolator(isomap.embedding_, SIGNALS)
    return {
        "PCA": lambda signals: pca.inverse_transform(pca.transform(signals)),
        "Isomap": lambda signals: back(isomap.transform(signals)),
        "PCA of quantiles": lambda signals: line.decode(flat.predict(quantiles(signals)), signals.shape[1:]),
    }


def _use_claims(chart: KoopmanChart, mu: np.ndarray, sigma: np.ndarray, rng: np.random.Generator) -> list[Record]:
    signals = families.bell(mu, sigma)
    noisy = families.with_noise(rng, signals, NOISE)
    coordinates = chart.transform(noisy)
    left = _errors(chart.inverse_transform(coordinates), signals).mean() / _errors(noisy, signals).mean()
    truth = cdist(np.hstack([mu, sigma]), np.hstack([MU, SIGMA])).argmin(axis=1)
    hits, plain_hits = (
        np.mean(d.argmin(axis=1) == truth)
        for d in (cdist(coordinates, chart.transform(SIGNALS)), cdist(noisy, SIGNALS))
    )
    retrieval = "Section 7: retrieval; share of noisy queries that find the signal nearest in (mu, sigma)"
    return [
        at_most(TRANSPORT, f"Section 7: denoising; share of {NOISE:.0%} noise that is left", GAUSSIANS, left, 0.5),
        claim(
            TRANSPORT,
            retrieval,
            GAUSSIANS,
            f"over {plain_hits:.3g}, as by Euclidean distance",
            hits,
            hits > plain_hits,
        ),
    ]


def chart_experiment(seed: int, device: str) -> dict[str, Any]:
    """The tables of Figures 2 and 4, of the held-out errors, and of the claims."""
    rng = np.random.default_rng(seed)
    mu, sigma = families.gaussian_parameters(rng, HELD_OUT)
    held_out = families.bell(mu, sigma)
    charts = {
        loss: KoopmanChart(loss=loss, device=device, random_state=seed).fit(SIGNALS) for loss in ("paper", "improved")
    }
    places, claims, errors = [], [], {}
    for loss, chart in charts.items():
        for part, (m, s) in {"training": (MU, SIGMA), "held out": (mu, sigma)}.items():
            x, y = chart.transform(families.bell(m, s)).T
            places.append(
                pd.DataFrame(GAUSSIANS | {"loss": loss, "part": part, "x": x, "y": y, "mu": m[:, 0], "sigma": s[:, 0]})
            )
        name = "the paper's loss" if loss == "paper" else "improved loss"
        errors[f"Chart, {name}"] = _errors(chart.inverse_transform(chart.transform(held_out)), held_out)
        residual, folded, error = chart_quality(chart, held_out, gaussian_frames(mu, sigma))
        claims += [
            at_most(TRANSPORT, f"Eq. 23: held-out tangent residual, {name}", GAUSSIANS, residual, 0.03),
            at_most(
                TRANSPORT,
                f"Step 4: a diffeomorphism; folded share of held-out points, {name}",
                GAUSSIANS,
                folded,
                0,
            ),
            at_most(
                TRANSPORT,
                f"Figure 4: no loss of information; held-out signal error, {name}",
                GAUSSIANS,
                error,
                0.005,
            ),
        ]
    errors |= {name: _errors(round_trip(held_out), held_out) for name, round_trip in _rivals().items()}
    return {
        "steps": pd.concat([first_steps_table(), places[2].drop(columns="loss")]),
        "charts": pd.concat(places),
        "reconstruction": pd.concat(
            pd.DataFrame(GAUSSIANS | {"method": name, "error": each}) for name, each in errors.items()
        ),
        "claims": pd.DataFrame(claims + _use_claims(charts["improved"], mu, sigma, rng)),
    }
