"""Simulated clouds of known dimension, with no noise or with noise about as wide as their spacing."""

import numpy as np
from numpy.random import Generator
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path
from scipy.spatial import KDTree

from dimscope.estimate.training import bends, latents
from dimscope.estimate.training.draws import (
    Cloud,
    is_faint,
    log_uniform,
    log_whole,
    mixed,
    pick,
    principal_components,
    spacing,
    standard,
)
from dimscope.estimate.training.sprites import sprites

HIGHEST_DIMENSION = 460
MOST_CELLS = 600_000
ROUGH_LAWS = {
    latents.box: 8,
    latents.lopsided: 5,
    latents.gaussian: 2,
    latents.beta: 2,
    latents.heavy_tailed: 2,
    latents.shell: 2,
}
ROUGH_BENDS = {
    bends.curves: 5,
    bends.rotors: 4,
    bends.modulation: 2,
    bends.coils: 2,
    bends.waves: 1,
    bends.polynomial: 2,
}
ROUND_LAWS = {latents.box: 4, latents.gaussian: 4, latents.ball: 1, latents.shell: 1}
GENTLE_BENDS = {bends.waves: 2, bends.layer: 2, bends.ripples: 1, bends.polynomial: 1}


def _with_faint_noise(rng: Generator, points: np.ndarray, d: float, chance: float, widest: float = np.inf) -> Cloud:
    """With this chance, white noise that is no longer than `widest`, nor than a few steps between neighbours."""
    if rng.random() > chance:
        return Cloud(points, d, fine_dimension=d)
    nearest = spacing(points)
    lengths = [
        nearest * rng.uniform(0.01, 0.6),
        spacing(points, 10) * rng.uniform(0.03, 0.45),
        spacing(points, 40) * log_uniform(rng, 0.02, 0.6),
    ]
    length = min(lengths[pick(rng, {0: 4, 1: 4, 2: 2})], widest)
    if rng.random() < 0.35:
        points = np.pad(points, ((0, 0), (0, log_whole(rng, 1, 100))))
    points = points + length / np.sqrt(points.shape[1]) * rng.standard_normal(points.shape)
    share = length**2 / points.var(axis=0).sum()
    return Cloud(points, d, noise_share=share, fine_dimension=d if length < 0.6 * nearest else np.nan)


def _resolved_pace(points: np.ndarray, d: int, turn: float) -> float:
    """The pace at which one step to the nearest neighbour turns by `turn`, along one direction."""
    step = spacing(points) / np.sqrt(points.shape[1]) + 1e-6
    return turn / step / (1 + 2 / d**2)


def bent(rng: Generator, n: int) -> Cloud:
    """Any law, perhaps stretched, under up to two random maps."""
    d = log_whole(rng, 0.8, 110 if rng.random() < 0.5 else 30)
    if d <= 4 and n > 80 and rng.random() < 0.06:
        points, dimension = latents.dust(rng, n, d)
        return Cloud(points, dimension, fine_dimension=dimension)
    points = standard(pick(rng, latents.LAWS)(rng, n, d))
    if rng.random() < 0.35:
        points = latents.stretched(rng, points, log_uniform(rng, 1.2, 15))
    for _ in range(pick(rng, {0: 3, 1: 5.5, 2: 1.5})):
        points = standard(points)
        bend = pick(rng, bends.BENDS)
        too_wide = points.shape[1] > (10 if bend is bends.sensors else 120)
        if points.size <= MOST_CELLS and not too_wide:
            turn = log_uniform(rng, 0.03, 0.3) if rng.random() < 0.35 else rng.uniform(0.2, 1.5)
            points = bend(rng, points, min(_resolved_pace(points, d, turn), log_uniform(rng, 1.5, 40)))
    if rng.random() < 0.2 and points.shape[1] < 150:
        points = mixed(rng, points, log_whole(rng, 1.3 * points.shape[1], 4 * points.shape[1]) + 1)
    return _with_faint_noise(rng, points, d, chance=0.45)


def rough(rng: Generator, n: int) -> Cloud:
    """Strongly curved or very uneven, where plain estimates go most wrong."""
    d = log_whole(rng, 1, 32)
    points = standard(pick(rng, ROUGH_LAWS)(rng, n, d))
    is_coupled = rng.random() < 0.3
    if is_coupled:
        points = standard(latents.coupled(rng, points))
    if is_coupled or rng.random() < 0.8:
        pace = min(_resolved_pace(points, d, rng.uniform(0.3, 1.4)), log_uniform(rng, 1.2, 12 if d > 1 else 40))
        points = pick(rng, ROUGH_BENDS)(rng, points, pace)
    return _with_faint_noise(rng, points, d, chance=0.4)


def attractor(rng: Generator, n: int) -> Cloud:
    """Smooth along some directions and a Cantor set across them, as a strange attractor is."""
    n, smooth = int(np.clip(n, 500, 8000)), pick(rng, {1: 1, 2: 1})
    ratio, share = rng.uniform(0.08, 0.4), rng.uniform(0.5, 0.85)
    layers = (rng.random((n, 20)) < share) @ ratio ** np.arange(20)
    dimension = smooth + float((share * np.log(share) + (1 - share) * np.log(1 - share)) / np.log(ratio))
    points = np.column_stack([standard(latents.beta(rng, n, smooth)), rng.uniform(0.2, 1) * standard(layers)])
    points[:, -1] += rng.uniform(0, 1) * points[:, 0] ** 2
    return Cloud(points, dimension, fine_dimension=dimension)


def thin(rng: Generator, n: int) -> Cloud:
    """Far longer in some directions than in others, perhaps gently bent, with any noise under the thinnest."""
    d = log_whole(rng, 1.6, 60)
    points = standard(latents.stretched(rng, pick(rng, ROUND_LAWS)(rng, n, d), log_uniform(rng, 5, 150)))
    thinnest = points.std(axis=0).min()
    if rng.random() < 0.6:
        points = standard(pick(rng, GENTLE_BENDS)(rng, points, log_uniform(rng, 0.1, 1)))
    elif rng.random() < 0.6:
        points = standard(mixed(rng, points, d + int(rng.choice([0, d]))))
    return _with_faint_noise(rng, points, d, chance=0.3, widest=thinnest * np.sqrt(points.shape[1]) / 2)


def long_axes(rng: Generator, n: int) -> Cloud:
    """A few long axes and many alike, which would pass for noise if they reached all the columns."""
    d = log_whole(rng, 2, 60)
    points = standard(pick(rng, ROUND_LAWS)(rng, n, d))
    points[:, : log_whole(rng, 1, d / 3 + 1)] *= log_uniform(rng, 1.3, 10)
    return Cloud(mixed(rng, points, log_whole(rng, 1.5 * d + 2, 8 * d)), d, fine_dimension=d)


def high(rng: Generator, n: int) -> Cloud:
    """Tens to hundreds of dimensions, round or with a spectrum that falls smoothly."""
    d = log_whole(rng, 20, HIGHEST_DIMENSION)
    points = pick(rng, {**ROUND_LAWS, latents.skewed: 1, latents.heavy_tailed: 1})(rng, min(n, 5000), d)
    if rng.random() < 0.5:
        points = latents.stretched(rng, standard(points), log_uniform(rng, 1.2, 30 if d < 140 else 3))
    if rng.random() < 0.4:
        points = mixed(rng, points, round(points.shape[1] * rng.choice([1, 1.2, 1.6])))
    return Cloud(points, d, fine_dimension=d)


def smooth_spectrum(rng: Generator, n: int) -> Cloud:
    """Every direction counts, and the variances fall with no step: by a power law, or as in correlated neighbours."""
    d = log_whole(rng, 6, 150)
    ranks = np.arange(1, d + 1)
    if rng.random() < 0.5:
        variances = (ranks + rng.choice([0, rng.uniform(0, d / 5)])) ** -rng.uniform(0.4, 2.2)
    else:
        variances = (1 + (np.sin(np.pi / 2 * ranks / d) / log_uniform(rng, 0.06, 0.6)) ** 2) ** -rng.uniform(0.7, 1.4)
    scores = standard(pick(rng, ROUND_LAWS)(rng, min(n, 6000), d))
    axes = np.linalg.qr(rng.standard_normal((scores.shape[1], scores.shape[1])))[0]
    return Cloud(scores * np.sqrt(np.resize(variances, len(axes))) @ axes, d, fine_dimension=d)


def network_states(rng: Generator, n: int) -> Cloud:
    """Inputs of falling importance, perhaps in topics, through a few layers of a random network."""
    d, width, n = log_whole(rng, 3, 110), log_whole(rng, 64, 512), min(n, 4000)
    width = max(width, round(2.2 * d))
    inputs = latents.gaussian(rng, n, d) * np.arange(1, d + 1) ** -rng.choice([0, rng.uniform(0.1, 0.4)])
    if rng.random() < 0.5:
        topics = log_whole(rng, 3, 200)
        owners = rng.choice(topics, n, p=rng.dirichlet(np.full(topics, log_uniform(rng, 0.3, 3))))
        shapes = np.exp(
            rng.uniform(0, 0.8) * rng.standard_normal((topics, d)) + 0.25 * rng.standard_normal((topics, 1))
        )
        inputs = inputs * shapes[owners] + log_uniform(rng, 0.3, 1.5) * inputs[rng.integers(n, size=topics)][owners]
    states = (standard(inputs) * np.exp(rng.uniform(0, 0.35) * rng.standard_normal((n, 1)))).astype(np.float32)
    gain = log_uniform(rng, 0.3, 2)
    for _ in range(rng.integers(1, 4)):
        weights = rng.standard_normal((states.shape[1], width), np.float32) / states.shape[1] ** 0.5
        inner = gain * states @ weights + rng.standard_normal(width, np.float32) * rng.random()
        outer = standard(np.tanh(inner) if rng.random() < 0.5 else np.maximum(inner, 0))
        states = standard(outer + states) if states.shape == outer.shape and rng.random() < 0.6 else outer
    if rng.random() < 0.5:
        states += rng.uniform(0, 2) * rng.standard_normal(width, np.float32)
        states /= np.linalg.norm(states, axis=1, keepdims=True)
    if rng.random() < 0.12:
        scores = principal_components(states.astype(float), log_whole(rng, 10, 100))
        return Cloud(scores, min(d, scores.shape[1]), fine_dimension=min(d, scores.shape[1]))
    return Cloud(states.astype(float), d, fine_dimension=d)


def narrow(rng: Generator, n: int) -> Cloud:
    """A curved shape in noise, with too few columns to spare for a fit of it."""
    d, n = pick(rng, {1: 3, 2: 5, 3: 2, 4: 1}), int(np.clip(n, 100, 5000))
    if rng.random() < 0.25:
        points = standard(pick(rng, {latents.shell: 2, latents.product: 1})(rng, n, d))
    else:
        points = standard(pick(rng, {latents.box: 3, latents.ball: 1})(rng, n, d))
        bend = pick(rng, {bends.roll: 3, bends.coils: 1, bends.twist: 1, bends.wave: 2})
        points = standard(bend(rng, points, min(_resolved_pace(points, d, 0.5), rng.uniform(1.2, 4))))
    points = np.pad(points, ((0, 0), (0, pick(rng, {0: 4, 1: 1}))))
    deviation = log_uniform(rng, 0.02, 0.35)
    noisy = points + deviation * rng.standard_normal(points.shape)
    is_plain = is_faint(points, deviation * np.sqrt(points.shape[1]))
    return Cloud(noisy, d, noise_share=deviation**2 / noisy.var(axis=0).mean(), is_plain=is_plain)


def images(rng: Generator, n: int) -> Cloud:
    d = pick(rng, {1: 1, 2: 3, 3: 4, 4: 3, 5: 2, 6: 1})
    return _with_faint_noise(rng, sprites(rng, int(np.clip(n, 50 * d, 3000)), d).astype(float), d, chance=0.3)


def hops(rng: Generator, n: int) -> Cloud:
    """Hop counts in a graph that joins near points, or steps on a grid."""
    d, n = int(rng.integers(1, 5)), int(np.clip(n, 300, 900))
    if rng.random() < 0.6:
        stretches = rng.choice([0.3, 3 / d]) * rng.uniform(-1, 1, d)
        sides = np.round((log_uniform(rng, 0.3, 3) * n) ** (1 / d) * np.exp(stretches - stretches.mean()))
        sides = sides.clip(4).astype(int)
        grid = rng.permutation(np.indices(sides).reshape(d, -1).T).astype(float)
        return Cloud(grid, d, pick(rng, {"cityblock": 1, "euclidean": 1}), fine_dimension=d)
    points = pick(rng, ROUND_LAWS)(rng, n, d)
    neighbours = KDTree(points).query(points, int(rng.integers(2 + d, 4 + 3 * d)) + 6 * (d == 1))[1]
    starts = np.repeat(np.arange(n), neighbours.shape[1])
    graph = coo_array((np.ones(len(starts)), (starts, neighbours.ravel())), shape=(n, n))
    return Cloud(shortest_path(graph, directed=False, unweighted=True), d, "precomputed", fine_dimension=d)


def track(rng: Generator, n: int) -> Cloud:
    """A series in time, perhaps bent."""
    d = log_whole(rng, 1.6, 40)
    points = standard(latents.process(rng, max(n, 1500), d))
    if rng.random() < 0.3:
        points = standard(latents.stretched(rng, points, log_uniform(rng, 1.2, 5)))
    if rng.random() < 0.4:
        points = pick(rng, GENTLE_BENDS)(rng, points, log_uniform(rng, 0.2, 1.2))
    return Cloud(points, d, is_track=True)
