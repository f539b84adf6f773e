"""What goes wrong with real tables, and leaves their dimension as it was."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from dimscope.estimate.training.draws import Cloud, log_uniform, log_whole, pick, spacing


def near_copies(rng: Generator, cloud: Cloud) -> Cloud:
    """Some rows gain near-copies, or all gain replicates."""
    points, n = cloud.points, len(cloud.points)
    if cloud.is_track or n < 80:
        return cloud
    if rng.random() < 0.6:
        originals = rng.integers(n, size=round(n * log_uniform(rng, 0.005, 0.7)))
    else:
        copies = log_whole(rng, 1, 20)
        points = points[: 3000 // (1 + copies)]
        originals = np.repeat(np.arange(len(points)), copies)
    jitter = spacing(points) * log_uniform(rng, 0.01, 0.4) / np.sqrt(points.shape[1])
    repeated = points[originals] + jitter * rng.standard_normal((len(originals), points.shape[1]))
    return replace(cloud, points=rng.permutation(np.vstack([points, repeated])), fine_dimension=np.nan)


def wild_rows(rng: Generator, cloud: Cloud) -> Cloud:
    """Scattered, scaled or shifted together. The milder ones are not set aside, and the networks must bear them."""
    points = cloud.points.astype(float)
    rows = np.flatnonzero(rng.random(len(points)) < log_uniform(rng, 0.003, 0.05))
    centre, deviations = points.mean(axis=0), log_uniform(rng, 1, 6) * points.std(axis=0)
    match pick(rng, {"scattered": 3, "scaled": 1, "shifted": 1}):
        case "scattered":
            points[rows] = centre + deviations * rng.standard_normal(points[rows].shape)
        case "scaled":
            points[rows] *= log_uniform(rng, 1.3, 10)
        case "shifted":
            points[rows] += deviations * rng.standard_normal(len(centre))
    return replace(cloud, points=points)


def spikes(rng: Generator, cloud: Cloud) -> Cloud:
    points = cloud.points.astype(float)
    rows = np.flatnonzero(rng.random(len(points)) < log_uniform(rng, 0.005, 0.08))
    heights = points.std(axis=0).mean() * log_uniform(rng, 3, 30) * rng.uniform(0.3, 1, len(rows))
    points[rows, rng.integers(points.shape[1], size=len(rows))] += heights
    return replace(cloud, points=points)


def huge_columns(rng: Generator, cloud: Cloud) -> Cloud:
    """As in the states of a transformer."""
    points = cloud.points.astype(float)
    count = min(log_whole(rng, 1, 8), points.shape[1] // 20)
    points[:, rng.choice(points.shape[1], count, replace=False)] *= log_uniform(rng, 3, 40) * rng.uniform(0.4, 1, count)
    return replace(cloud, points=points, fine_dimension=np.nan)


def other_metric(rng: Generator, cloud: Cloud) -> Cloud:
    """No fault, but a choice that the networks must not take for a sign of anything."""
    points = cloud.points[: 150_000 // cloud.points.shape[1]].astype(float)
    metric = pick(rng, {"cityblock": 4, "chebyshev": 0.5, "braycurtis": 2, "canberra": 2})
    return replace(cloud, points=points - points.min() + rng.uniform(0.1, 3) * points.std(), metric=metric)


# The chance of each.
FAULTS = {near_copies: 0.05, wild_rows: 0.05, spikes: 0.015, huge_columns: 0.025, other_metric: 0.05}
