"""Simulated data whose variances fall smoothly and without end, as those of embeddings and of cells do.

No sample shows where such a spectrum ends, so these clouds have no true dimension.
"""

import numpy as np
from numpy.random import Generator
from scipy.fft import dct

from dimscope.estimate.training import faults, latents
from dimscope.estimate.training.draws import Cloud, log_uniform, log_whole, pick, standard


def _topics(rng: Generator, points: np.ndarray) -> np.ndarray:
    """Broad topics and narrower ones within them, each with a centre and a shape of its own."""
    n, width = points.shape
    for count in (log_whole(rng, 3, 80), log_whole(rng, 20, max(n / 2, 21))):
        owners = rng.choice(count, n, p=rng.dirichlet(np.full(count, log_uniform(rng, 0.3, 3))))
        points = points + rng.uniform(0.1, 1.3) * latents.gaussian(rng, count, width)[owners]
        points *= np.exp(rng.uniform(0, 0.5) * latents.gaussian(rng, count, width))[owners]
    return points


def _tokens(rng: Generator, points: np.ndarray) -> np.ndarray:
    """Each row lies near its token, and tokens follow Zipf's law."""
    tokens = np.floor(log_uniform(rng, 300, 30_000) ** rng.random(len(points)))
    used, owners = np.unique(tokens, return_inverse=True)
    centres = latents.gaussian(rng, len(used), points.shape[1])
    centres *= np.exp(rng.uniform(0, 0.25) * latents.gaussian(rng, len(used), 1))
    places = rng.random((len(points), 1)) * np.arange(1, 9) * rng.uniform(1, 4)  # in the text, which adds a curve
    points = centres[owners] + log_uniform(rng, 0.03, 1.5) * points
    points[:, :8] += rng.choice([0, rng.uniform(1, 5)]) * np.cos(places) / np.arange(1, 9) ** 0.5
    return points


def _contrasts(rng: Generator, points: np.ndarray) -> np.ndarray:
    """Rows differ in how much detail they hold, as photographs and spectra do."""
    n, width = points.shape
    log_gains = rng.uniform(0.15, 0.9) * latents.gaussian(rng, n, 1)
    log_gains = log_gains + rng.uniform(0, 0.3) * latents.gaussian(rng, n, 4) @ latents.gaussian(rng, 4, width)
    log_gains[:, : rng.integers(4)] = 0
    return points * np.exp(log_gains)


def _turned(rng: Generator, points: np.ndarray) -> np.ndarray:
    """A cosine transform turns a cloud as a random rotation would, at a fraction of the cost."""
    for _ in range(2):
        points = dct(rng.choice([-1, 1], points.shape[1]) * rng.permutation(points, axis=1), norm="ortho")
    return points


def _falling(rng: Generator, width: int, exponent: float) -> np.ndarray:
    """Deviations under a power law, which starts flat or at once, and whose first few may stand out."""
    variances = (np.arange(width) + log_uniform(rng, 0.5, 20)) ** -exponent
    variances[:4] *= np.exp(rng.uniform(0, 0.8) * rng.standard_normal(4))
    return np.sqrt(variances)


def embedding(rng: Generator, n: int) -> Cloud:
    """States of a trained network, or spectra with many slight sources of variation."""
    n, width = int(np.clip(n, 100, 1400)), log_whole(rng, 20, 200) if rng.random() < 0.4 else log_whole(rng, 200, 800)
    points = latents.gaussian(rng, n, width)
    structure = pick(rng, {_topics: 5, _tokens: 3, _contrasts: 4})
    points = structure(rng, points)
    if rng.random() < 0.3:
        points = _contrasts(rng, points)
    if width < 200:
        exponent = log_uniform(rng, 1.2, 4.5)
    else:
        exponent = rng.uniform(0.2, 1.3) if structure is _tokens else log_uniform(rng, 0.55, 3)
    points = standard(_turned(rng, points * _falling(rng, width, exponent)))
    if rng.random() < 0.35:
        points = np.logaddexp(0, log_uniform(rng, 0.3, 3) * (points + rng.random() * rng.standard_normal(width)))
    if rng.random() < 0.4:
        points /= np.linalg.norm(points, axis=1, keepdims=True) ** rng.uniform(0.3, 1)
    if rng.random() < 0.5:
        points *= np.exp(rng.uniform(0, 0.6) * rng.standard_normal(width))
    if rng.random() < 0.3:
        points += points.std() * log_uniform(rng, 1e-4, 0.03) * rng.standard_normal(points.shape)
    cloud = Cloud(points, np.nan, is_endless=True)
    return faults.huge_columns(rng, cloud) if rng.random() < 0.2 else cloud


def cells(rng: Generator, n: int) -> Cloud:
    """Counts of genes in cells of unequal depth, whose programmes fade into the noise. They are log-normalised."""
    n = log_whole(rng, 30, 900)
    width, programmes = log_whole(rng, 150, 1200), 60
    scores = latents.gaussian(rng, n, programmes)
    if rng.random() < 0.5:
        scores = _topics(rng, scores)
    scores *= _falling(rng, programmes, rng.uniform(0.9, 2.5)) * np.arange(1, programmes + 1) ** -0.3
    loadings = rng.standard_t(rng.uniform(2.5, 12), (programmes, width))
    signal = log_uniform(rng, 0.3, 1.5) * standard(scores @ loadings)
    rates = np.exp((signal + rng.uniform(0.5, 1.8) * rng.standard_normal(width)).clip(-8, 8))
    depths = np.exp(rng.uniform(0.1, 0.8) * rng.standard_normal((n, 1)))
    rates *= log_uniform(rng, 0.3, 15) * depths / rates.mean(axis=1, keepdims=True)
    shape = log_uniform(rng, 1, 20)
    counts = rng.poisson(rates * rng.gamma(shape, 1 / shape, rates.shape))
    points = np.log1p(log_uniform(rng, 0.5, 20) * counts / (counts.mean(axis=1, keepdims=True) + 0.01))
    if rng.random() < 0.25:
        points /= points.std(axis=0) + 1e-3
    return Cloud(points, np.nan, noise_share=0.5, is_plain=False)
