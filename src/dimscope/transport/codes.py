"""Codes for signals and images in which a weighted mean is a transport barycentre.

For signals that is exact. An image's code holds its centre, the square root of its covariance and its
shape with those two taken out: the affine part of the motion is transported and the rest is blended.
"""

import numpy as np
from scipy.ndimage import map_coordinates

from dimscope.transport import line, plane
from dimscope.transport.masses import change_per_cell
from dimscope.transport.sinkhorn import centres

AFFINE_COLUMNS = 6  # an image's centre, then the root of its covariance
SHAPE_SIDE = 40
SHAPE_REACH = 5.0  # standard deviations
PER_DEVIATION = (SHAPE_SIDE - 1) / (2 * SHAPE_REACH)


def _matrix_power(matrices: np.ndarray, power: float) -> np.ndarray:
    values, vectors = np.linalg.eigh(matrices)
    return vectors * np.maximum(values, 0.05)[:, None] ** power @ vectors.mT


def _resample(images: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """The values of each image at its own (2, count) positions."""
    values = np.empty(positions[:, 0].shape)
    for i, image in enumerate(images):
        values[i] = map_coordinates(image, positions[i], order=3)
    return values


def encode(masses: np.ndarray) -> np.ndarray:
    if masses.ndim == 2:
        return line.encode(masses)
    centre = centres(masses)
    root = _matrix_power(plane.covariances(masses), 0.5)
    standard = np.indices((SHAPE_SIDE, SHAPE_SIDE)).reshape(2, -1) / PER_DEVIATION - SHAPE_REACH
    shapes = _resample(masses, centre[:, :, None] + root @ standard)
    return np.hstack([centre, root.reshape(-1, 4), shapes / shapes.sum(axis=1, keepdims=True)])


def decode(codes: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    if len(shape) == 1:
        return line.decode(codes, shape)
    centre, root, shapes = np.split(codes, [2, AFFINE_COLUMNS], axis=1)
    offsets = np.indices(shape).reshape(2, -1) - centre[:, :, None]
    standard = _matrix_power(root.reshape(-1, 2, 2), -1) @ offsets
    images = _resample(shapes.reshape(-1, SHAPE_SIDE, SHAPE_SIDE), (standard + SHAPE_REACH) * PER_DEVIATION)
    return plane.positive(images.reshape(-1, *shape) + 1e-300)


def weights(masses: np.ndarray, their_codes: np.ndarray) -> np.ndarray:
    """A factor for each column of the codes, with which their distances are roughly W2."""
    if masses.ndim == 2:
        shares = np.exp(-(line.CODED_LEVELS**2) / 2)
        return np.sqrt(shares / shares.sum())
    shapes = their_codes[:, AFFINE_COLUMNS:].reshape(-1, SHAPE_SIDE, SHAPE_SIDE)
    deviation = their_codes[:, [2, 5]].mean()
    per_pixel = change_per_cell(shapes) * PER_DEVIATION / deviation
    return np.concatenate([np.ones(AFFINE_COLUMNS), np.full(SHAPE_SIDE**2, 1 / per_pixel)])


def width(shape: tuple[int, ...]) -> int:
    """The length of the code of a row of this shape."""
    return len(line.CODED_LEVELS) if len(shape) == 1 else AFFINE_COLUMNS + SHAPE_SIDE**2
