"""Transport between images."""

from dataclasses import dataclass

import numpy as np

from dimscope.errors import InputError
from dimscope.transport import sinkhorn
from dimscope.transport.sinkhorn import centres

EXACT_PIXELS = 6000


@dataclass(frozen=True)
class Plan:
    """Each move takes `mass` from the pixel `start` to the pixel `end`."""

    start: np.ndarray
    end: np.ndarray
    mass: np.ndarray


def positive(images: np.ndarray) -> np.ndarray:
    images = np.maximum(images, 0)
    return images / images.sum(axis=(1, 2), keepdims=True)


def covariances(images: np.ndarray) -> np.ndarray:
    pixels = np.indices(images.shape[1:]).reshape(2, -1)
    products = (pixels[:, None] * pixels).reshape(4, -1)
    second_moments = (images.reshape(len(images), -1) @ products.T).reshape(-1, 2, 2)
    centre = centres(images)
    return second_moments - centre[:, :, None] * centre[:, None]


def natural_blur(images: np.ndarray) -> float:
    """Half the variance of a Gaussian that covers the same area, and enough to hide the pixel grid."""
    area = np.median(1 / (images**2).sum(axis=(1, 2)))
    return max(float(area / (8 * np.pi)), 2.0)


def converged_maps(images: np.ndarray, pairs: np.ndarray, blur: float) -> tuple[np.ndarray, float]:
    """The maps and the blur that they needed. Mass that has to cross a wide gap needs more."""
    while True:
        try:
            return sinkhorn.maps(images, pairs, blur), blur
        except sinkhorn.NotConverged:
            if blur > max(images.shape[1:]) ** 2:
                raise
            blur *= 4


class Reference:
    """Linearised transport: an image is described by the map to it from one typical image.

    That takes one solution for each image, not one for each pair.
    """

    def __init__(self, images: np.ndarray) -> None:
        shapes = covariances(images).reshape(-1, 4)
        deviations = np.abs(shapes - np.median(shapes, axis=0)).sum(axis=1)
        self.image = images[deviations.argmin()]
        self.blur = natural_blur(images)

    def embed(self, images: np.ndarray) -> np.ndarray:
        """Coordinates whose Euclidean distance approximates W2."""
        n = len(images)
        reference_first = np.concatenate([self.image[None], images])
        pairs = np.column_stack([np.zeros(n, int), 1 + np.arange(n)])
        # Keep the blur, so that later images get coordinates that compare with these.
        maps, self.blur = converged_maps(reference_first, pairs, self.blur)
        support = self.image > 1e-4 * self.image.max()
        return (maps[:, :, support] * np.sqrt(self.image[support])).reshape(n, -1)


def tangents(images: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """V = -div(f (T - x)). The map from f to itself stands for x, which cancels the entropic blur."""
    n, k = neighbours.shape
    sources = np.repeat(np.arange(n), k + 1)
    targets = np.column_stack([np.arange(n), neighbours]).ravel()
    maps, _ = converged_maps(images, np.column_stack([sources, targets]), natural_blur(images))
    maps = maps.reshape(n, k + 1, 2, *images.shape[1:])
    flux = (maps[:, 1:] - maps[:, :1]) * images[:, None, None]
    return -np.gradient(flux[:, :, 0], axis=2) - np.gradient(flux[:, :, 1], axis=3)


def _filled_pixels(image: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Their positions, and their masses scaled to sum to 1."""
    filled = image > 1e-7 * image.max()
    if filled.sum() > EXACT_PIXELS:
        raise InputError(f"exact transport takes at most {EXACT_PIXELS:,} filled pixels; shrink the images")
    return np.argwhere(filled).astype(float), image[filled] / image[filled].sum()


def _exact_plan(first: np.ndarray, second: np.ndarray) -> Plan:
    import ot

    starts, supply = _filled_pixels(first)
    ends, demand = _filled_pixels(second)
    coupling = ot.emd(supply, demand, ot.dist(starts, ends), numItermax=10**9)
    source, target = coupling.nonzero()
    return Plan(starts[source], ends[target], coupling[source, target])


def distance(first: np.ndarray, second: np.ndarray) -> float:
    plan = _exact_plan(first, second)
    squared_lengths = ((plan.end - plan.start) ** 2).sum(axis=1)
    return float(np.sqrt(plan.mass @ squared_lengths))


def _linear_shares(positions: np.ndarray, size: int) -> np.ndarray:
    """Split each position between the two nearest of `size` cells."""
    return np.maximum(1 - abs(positions[:, None] - np.arange(size)), 0)


def curve(first: np.ndarray, second: np.ndarray, times: np.ndarray) -> np.ndarray:
    plan = _exact_plan(first, second)
    height, width = first.shape
    frames = []
    for time in times:
        rows, columns = ((1 - time) * plan.start + time * plan.end).T
        frames.append((_linear_shares(rows, height).T * plan.mass) @ _linear_shares(columns, width))
    return np.array(frames)
