"""Transport between images."""

import numpy as np

from dimscope.checks import InputError
from dimscope.transport import sinkhorn
from dimscope.transport.sinkhorn import centres

EXACT_PIXELS = 6000


def positive(images: np.ndarray) -> np.ndarray:
    images = np.maximum(images, 0)
    return images / images.sum(axis=(1, 2), keepdims=True)


def covariances(images: np.ndarray) -> np.ndarray:
    pixels = np.indices(images.shape[1:]).reshape(2, -1)
    second = (images.reshape(len(images), -1) @ (pixels[:, None] * pixels).reshape(4, -1).T).reshape(-1, 2, 2)
    centre = centres(images)
    return second - centre[:, :, None] * centre[:, None]


def natural_blur(images: np.ndarray) -> float:
    """Half the variance of a Gaussian that covers the same area, and enough to hide the pixel grid."""
    area = np.median(1 / (images**2).sum(axis=(1, 2)))
    return max(float(area / (8 * np.pi)), 2.0)


def settled_maps(images: np.ndarray, pairs: np.ndarray, blur: float) -> tuple[np.ndarray, float]:
    """The maps and the blur that they needed. Mass that has to cross a wide gap needs more."""
    while True:
        try:
            return sinkhorn.maps(images, pairs, blur), blur
        except sinkhorn.NotConverged:
            if (blur := 4 * blur) > 4 * max(images.shape[1:]) ** 2:
                raise


class Reference:
    """Linearised transport: an image is described by the map to it from one typical image.

    That takes one solution for each image, not one for each pair.
    """

    def __init__(self, images: np.ndarray) -> None:
        shapes = covariances(images).reshape(-1, 4)
        self.image = images[np.abs(shapes - np.median(shapes, axis=0)).sum(axis=1).argmin()]
        self.blur = natural_blur(images)

    def embed(self, images: np.ndarray) -> np.ndarray:
        """Coordinates whose Euclidean distance approximates W2."""
        pairs = np.column_stack([np.zeros(len(images), int), 1 + np.arange(len(images))])
        found, self.blur = settled_maps(np.concatenate([self.image[None], images]), pairs, self.blur)
        used = self.image > 1e-4 * self.image.max()
        return (found[:, :, used] * np.sqrt(self.image[used])).reshape(len(images), -1)


def tangents(images: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """V = -div(f (T - x)). The map from f to itself stands for x, which cancels the entropic blur."""
    n, k = neighbours.shape
    pairs = np.column_stack([np.repeat(np.arange(n), k + 1), np.column_stack([np.arange(n), neighbours]).ravel()])
    found = settled_maps(images, pairs, natural_blur(images))[0].reshape(n, k + 1, 2, *images.shape[1:])
    flux = (found[:, 1:] - found[:, :1]) * images[:, None, None]
    return -np.gradient(flux[:, :, 0], axis=2) - np.gradient(flux[:, :, 1], axis=3)


def _exact_plan(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The start, end and mass of each move."""
    import ot

    filled = [image > 1e-7 * image.max() for image in (first, second)]
    start, end = map(np.argwhere, filled)
    if max(len(start), len(end)) > EXACT_PIXELS:
        raise InputError(f"exact transport takes at most {EXACT_PIXELS:,} filled pixels; shrink the images")
    a, b = first[filled[0]], second[filled[1]]
    plan = ot.emd(a / a.sum(), b / b.sum(), ot.dist(start.astype(float), end.astype(float)), numItermax=10**9)
    source, target = plan.nonzero()
    return start[source], end[target], plan[source, target]


def distance(first: np.ndarray, second: np.ndarray) -> float:
    start, end, mass = _exact_plan(first, second)
    return float(np.sqrt(mass @ ((end - start) ** 2).sum(axis=1)))


def curve(first: np.ndarray, second: np.ndarray, times: np.ndarray) -> np.ndarray:
    start, end, mass = _exact_plan(first, second)

    def frame(time: float) -> np.ndarray:
        place = (1 - time) * start + time * end
        down, across = (
            np.maximum(1 - abs(place[:, axis, None] - np.arange(size)), 0) for axis, size in enumerate(first.shape)
        )
        return (down.T * mass) @ across

    return np.array([frame(time) for time in times])
