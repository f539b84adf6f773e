"""Simulated signals under noise that is far wider than their spacing: measured, counted or answered."""

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d

from dimscope.estimate.training import bends, latents
from dimscope.estimate.training.draws import (
    Cloud,
    is_faint,
    log_uniform,
    log_whole,
    mixed,
    pick,
    principal_components,
    standard,
)
from dimscope.estimate.training.sprites import sprites

MOST_CELLS = 900_000
LAWS = {
    latents.gaussian: 5,
    latents.box: 5,
    latents.shell: 4,
    latents.product: 3,
    latents.ball: 1,
    latents.beta: 1,
    latents.skewed: 1,
    latents.clusters: 1,
}
BENDS = {
    bends.waves: 3,
    bends.layer: 3,
    bends.fields: 5,
    bends.sensors: 2,
    bends.coils: 2,
    bends.curves: 2,
    bends.rotors: 1,
    bends.modulation: 2,
    bends.polynomial: 1,
    bends.twist: 1,
}
# The weakest main factor is at least this many times as strong as the strongest minor one.
CLEAR_STEP = 1.7


def _width(rng: Generator, n: int, least: int) -> int:
    """A number of columns that leaves room for a noise floor."""
    most = max(min(MOST_CELLS // n, 2500 if n < 300 else 400), least)
    return log_whole(rng, least, most)


def _minor_factors(rng: Generator, n: int, width: int) -> np.ndarray:
    """Many weak, shared directions of falling strength, with a mean variance of one (Tucker, Koopman and Linn)."""
    count = min(int(rng.integers(width // 3, width + 1)) + 2, 60)
    loadings = rng.standard_normal((count, width)) * (1 - log_uniform(rng, 0.03, 0.3)) ** np.arange(count)[:, None]
    if rng.random() < 0.5:  # each joins a few columns, as near-synonyms in a questionnaire do
        loadings *= rng.random(loadings.shape) < rng.uniform(2, 6) / width
        loadings[0, 0] += 0.01
    return standard(rng.standard_normal((n, count)) @ loadings)


def _noise(rng: Generator, signal: np.ndarray) -> np.ndarray:
    """Normal or heavy-tailed, and perhaps smooth along the columns, or uneven by column, by row or with the signal."""
    n, width = signal.shape
    noise = rng.standard_t(rng.uniform(2.5, 8), (n, width)) if rng.random() < 0.12 else rng.standard_normal((n, width))
    if width > 40 and rng.random() < 0.1:
        noise = gaussian_filter1d(noise, log_uniform(rng, 0.5, min(width / 30, 6)), axis=1)
    if rng.random() < 0.35:
        noise *= log_uniform(rng, 1.5, 10) ** rng.random(width)
    if rng.random() < 0.2:
        noise *= np.exp(rng.uniform(0.1, 0.6) * rng.standard_normal((n, 1)))
    if rng.random() < 0.08:
        noise *= np.sqrt(signal - signal.min() + signal.std())
    return standard(noise)


def _steep_response(rng: Generator, values: np.ndarray) -> np.ndarray:
    """Each column rises exponentially with what it measures, which skews it."""
    steepness = log_uniform(rng, 0.4, 4) * rng.uniform(0.7, 1, values.shape[1])
    scores = (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-12)
    responses = np.exp(steepness * scores.clip(-4, 4))
    return responses / responses.max(axis=0)


def _measured(rng: Generator, signal: np.ndarray, d: int, is_flat: bool) -> Cloud:
    """Added noise, from faint to strong, perhaps with minor factors in it, or read through a steep response."""
    n, width = signal.shape
    if rng.random() < 0.04:
        signal, is_flat = _steep_response(rng, signal), False
    noise = _noise(rng, signal)
    shares = [log_uniform(rng, 1e-5, 0.01), log_uniform(rng, 0.01, 0.3), rng.uniform(0.1, 0.75)]
    # Noise that swamps single directions leaves nothing to find.
    share = min(shares[pick(rng, {0: 1.5, 1: 4, 2: 5})], width / (width + 4 * d))
    signal = standard(signal) * np.sqrt(1 - share)
    if rng.random() < 0.25:
        main = np.linalg.svd(signal[:300], compute_uv=False)[d - 1]
        minor = _minor_factors(rng, n, width) * np.sqrt(min(share * rng.uniform(0.03, 0.35), 0.1 * (1 - share)))
        signal = signal + minor * min(1, main / 3 / np.linalg.norm(minor[:300], 2))
    points = signal + np.sqrt(share) * noise
    if rng.random() < 0.03:
        return Cloud(_steep_response(rng, points), d, noise_share=share, is_plain=False)
    is_round = (
        is_flat and share > 0.25 and width < 150 and np.linalg.norm(noise[:300], 2) < 1.2 * (300**0.5 + width**0.5)
    )
    is_plain = share < 0.01 and not is_flat and is_faint(signal, np.sqrt(share * width))
    return Cloud(
        points, d, noise_share=share, fine_dimension=width if is_round and n >= 300 else np.nan, is_plain=is_plain
    )


def _counted(rng: Generator, signal: np.ndarray, d: int, shared_gain: float = 0.35, arousal: float = 0.0) -> Cloud:
    """Poisson or overdispersed counts, perhaps under a logarithm. `arousal` varies the gain of each whole row."""
    n, width = signal.shape
    if signal.min() >= 0:
        rates = signal / signal.mean() + log_uniform(rng, 0.005, 0.3)
    else:
        rates = np.exp(rng.uniform(0.3, 1.2) * standard(signal).clip(-4, 4))
    levels = np.exp(rng.uniform(0, 1.2) * rng.standard_normal(width))
    rates = rates * levels * log_uniform(rng, 0.7, 25) / (rates.mean() * levels.mean())
    excited = rates * np.exp(arousal * rng.standard_normal((n, 1)))
    if rng.random() < shared_gain:  # cells share slight changes of gain
        excited = excited * np.exp(
            rng.uniform(0.03, 0.3) * (_minor_factors(rng, n, width) + rng.standard_normal((n, 1)) / 2)
        )
    if rng.random() < 0.4:
        shape = log_uniform(rng, 2, 20)
        excited = excited * rng.gamma(shape, 1 / shape, rates.shape)
    counts = rng.poisson(excited).astype(float)
    share = 1 - np.sqrt(rates).var(axis=0).sum() / (np.sqrt(counts).var(axis=0).sum() + 1e-9)
    transform = pick(rng, {np.positive: 6, np.log1p: 3, np.sqrt: 1})
    return Cloud(transform(counts), d, noise_share=max(share, 0.05), is_plain=False)


def _spoilt(rng: Generator, signal: np.ndarray, d: int, is_flat: bool, reduced: float = 0.08) -> Cloud:
    """Measured or counted and then, with the chance `reduced`, cut to principal components."""
    cloud = (
        _counted(rng, signal, d)
        if rng.random() < 0.3 and signal.shape[1] > 6 * d + 6
        else _measured(rng, signal, d, is_flat)
    )
    if rng.random() > reduced or cloud.points.shape[1] < 40 + 6 * d:
        return cloud
    scores = principal_components(cloud.points, log_whole(rng, d + 3 if is_flat else 2 * d + 6, 4 * d + 80))
    return Cloud(scores, d, noise_share=cloud.noise_share, is_plain=False)


def factors(rng: Generator, n: int) -> Cloud:
    """A flat signal, whose directions may differ much in strength."""
    d = min(log_whole(rng, 0.8, 60 if rng.random() < 0.3 else 16), max(1, n // 8))
    law = pick(rng, {latents.gaussian: 8, latents.box: 3, latents.skewed: 2, latents.heavy_tailed: 1})
    scores = latents.process(rng, n, d) if n > 1500 and rng.random() < 0.1 else law(rng, n, d)
    if rng.random() < 0.5:
        scores = latents.stretched(rng, standard(scores), log_uniform(rng, 1.2, 4))
    width = _width(rng, n, round(1.5 * d) + 3)
    if rng.random() < 0.08:
        return _measured(rng, np.pad(scores, ((0, 0), (0, width - d))), d, True)
    return _spoilt(rng, mixed(rng, scores, width), d, True)


def noise_alone(rng: Generator, n: int) -> Cloud:
    """More columns than rows, each with noise of its own size, and no signal."""
    n = min(n, log_whole(rng, 20, 300))
    levels = np.exp(rng.uniform(0.2, 1.2) * rng.standard_normal(log_whole(rng, 2 * n, 1500)))
    counts = rng.poisson(log_uniform(rng, 0.3, 10) * levels, (n, len(levels)))
    points = pick(rng, {np.log1p: 2, np.positive: 1})(counts) if rng.random() < 0.7 else levels * _noise(rng, counts)
    return Cloud(points, 0, noise_share=1, is_plain=False)


def cell_types(rng: Generator, n: int) -> Cloud:
    """Groups of unequal size, some related, that each vary a little in the directions that set them apart."""
    d = min(log_whole(rng, 2, 20), max(2, n // 15))
    count = int(rng.integers(d + 1, 2 * d + 3))
    centres = latents.gaussian(rng, count, d)
    if rng.random() < 0.5:  # each has markers of its own, so a rare one stands far out in a direction of its own
        count, centres = d + 1, np.sqrt(d) * np.eye(d + 1, d)
    shares = rng.dirichlet(np.full(count, log_uniform(rng, 0.6, 5))) + 0.01
    owners = rng.choice(count, n, p=shares / shares.sum())
    widths = log_uniform(rng, 0.08, 1) * np.exp(rng.uniform(0, 0.8) * latents.gaussian(rng, count, d))
    scores = centres[owners] + widths[owners] * latents.gaussian(rng, n, d)
    if rng.random() < 0.5:  # some cells lie on the way to another type
        scores += (centres[rng.integers(count, size=count)] - centres)[owners] * rng.beta(0.4, 2, (n, 1))
    signal = mixed(rng, latents.stretched(rng, scores, rng.uniform(1, 3)), _width(rng, n, 12 * d + 20))
    return _spoilt(rng, signal, d, True, reduced=0.45)


def neurons(rng: Generator, n: int) -> Cloud:
    """Spikes of cells that are tuned to angles or places, which are visited unevenly."""
    d, n = pick(rng, {1: 5, 2: 3, 3: 1}), int(np.clip(n, 400, 6000))
    states = latents.process(rng, n, d) if rng.random() < 0.3 else pick(rng, LAWS)(rng, n, d)[:, :d]
    states = standard(states)
    if rng.random() < 0.5:
        angles = rng.uniform(1.5, 4) * states
        states = standard(np.hstack([np.cos(angles), np.sin(angles)]))
    rates = bends.fields(rng, states, log_uniform(rng, 0.6, 3))
    cells = log_whole(rng, 10 * d + 2, 40 * d if rng.random() < 0.4 else 300)
    return _counted(rng, rates[:, :cells], d, shared_gain=0.7, arousal=float(rng.choice([0, rng.uniform(0.1, 0.4)])))


def shapes(rng: Generator, n: int) -> Cloud:
    """A curved signal, gently enough that noise does not hide its bends."""
    d = min(log_whole(rng, 0.7, 20 if rng.random() < 0.3 else 7), max(1, n // 15))
    n = min(n, 6000)
    points = standard(latents.process(rng, n, d) if n > 1500 and rng.random() < 0.08 else pick(rng, LAWS)(rng, n, d))
    if rng.random() < 0.25:
        points = standard(latents.stretched(rng, points, rng.uniform(1, 2.5)))
    if points.shape[1] == d or rng.random() < 0.6:
        pace = log_uniform(rng, 0.4, min(3.5, 0.5 * n ** (1 / (d + 2)) + 0.6))
        points = pick(rng, BENDS)(rng, points, pace)
    if points.shape[1] < 6 * d + 8 or rng.random() < 0.25:
        width = _width(rng, n, points.shape[1] + 2 + d)
        if rng.random() < 0.15:
            return _measured(rng, np.pad(points, ((0, 0), (0, width - points.shape[1]))), d, False)
        points = mixed(rng, points - points.mean(axis=0), width)
    return _spoilt(rng, points, d, False)


def photographs(rng: Generator, n: int) -> Cloud:
    d = pick(rng, {1: 1, 2: 3, 3: 4, 4: 3, 5: 1})
    return _spoilt(rng, sprites(rng, int(np.clip(n, 80 * d, 2500)), d).astype(float), d, False)


def _trait_loadings(rng: Generator, d: int) -> np.ndarray:
    """(d, items) loadings on independent scores, for items that each measure one of d correlated traits."""
    usual = rng.uniform(4, 14) if d > 2 else log_uniform(rng, 4, 60 / d)
    sizes = np.maximum(np.round(usual * np.exp(rng.uniform(0, 0.35) * rng.standard_normal(d))), 3).astype(int)
    owners = np.repeat(np.arange(d), sizes)
    strengths = rng.uniform(0.5 if d > 2 else 0.4, 0.78) + rng.uniform(0, 0.08) * rng.standard_normal(d)
    loadings = rng.choice([0, rng.uniform(0, 0.14)]) * rng.standard_normal((d, len(owners)))
    loadings[owners, np.arange(len(owners))] = strengths[owners] + rng.uniform(-0.16, 0.16, len(owners))
    general = np.sqrt(rng.uniform(0, 0.65)) * rng.uniform(0.6, 1.1, d) * (rng.random() < 0.8)
    correlations = np.outer(general, general) + np.diag(1 - general**2)
    loadings = np.linalg.cholesky(correlations).T @ loadings
    return loadings / np.maximum(np.linalg.norm(loadings, axis=0) / 0.87, 1) * rng.choice([-1, 1], len(owners))


def _facets(rng: Generator, n: int, items: int) -> np.ndarray:
    """Runs of a few items within a trait share a minor factor. With a mean variance of one."""
    owners = np.cumsum(rng.random(items) < 1 / rng.uniform(2, 6))
    strengths = rng.uniform(0.3, 1, owners.max() + 1)
    return standard((strengths * rng.standard_normal((n, len(strengths))))[:, owners])


def survey(rng: Generator, n: int) -> Cloud:
    """Answers to items that measure a few traits, with minor factors and habits of answering."""
    d = min(log_whole(rng, 0.6, 16), max(1, n // 20))
    loadings = _trait_loadings(rng, d)
    items = loadings.shape[1]
    n = min(n, MOST_CELLS // items)
    unique = np.sqrt(1 - (loadings**2).sum(axis=0))
    noise = rng.standard_normal((n, items))
    if rng.random() < 0.75:
        minor = _minor_factors(rng, n, items) + rng.uniform(0, 0.6) * rng.standard_normal((n, 1))
        if rng.random() < 0.5:
            minor += rng.uniform(0.5, 2) * _facets(rng, n, items)
        weakest_main = np.linalg.svd(loadings / unique, compute_uv=False)[-1] ** 2
        strongest_minor = np.linalg.norm(minor[:2000], 2) ** 2 / len(minor[:2000])
        noise += minor * np.sqrt(min(rng.uniform(0.05, 0.6), weakest_main / CLEAR_STEP / strongest_minor))
        noise /= noise.std(axis=0)
    scores = rng.standard_normal((n, d)) @ loadings + unique * noise
    if rng.random() < 0.5:  # some people favour the ends of the scale, and others its middle
        scores *= np.exp(rng.uniform(0, 0.4) * rng.standard_normal((n, 1)))
    if levels := pick(rng, {0: 1, 2: 2.5, 3: 1, 4: 2, 5: 5, 6: 1, 7: 2, 10: 0.5}):
        cuts = rng.uniform(1.3, 2.6) * np.linspace(-1, 1, levels + 1)[1:-1]
        scores = np.digitize(scores + rng.uniform(0, 0.7) * (rng.standard_normal(items) + rng.normal()), cuts).astype(
            float
        )
    fine = items if items >= 20 and levels != 2 else np.nan
    return Cloud(scores, d, noise_share=float(np.mean(unique**2)), fine_dimension=fine, is_plain=False)
