"""Signals and images as distributions of unit mass."""

from typing import Any

import numpy as np

from dimscope.checks import as_numbers, refuse_rows
from dimscope.errors import InputError

# Noise may dip below zero, but not by this share of the peak.
DEEPEST_DIP = 0.5
# Noise under this share of the peak moves too little mass to matter.
NEGLIGIBLE_NOISE = 1e-5
# Signals of at least this length have room for differences of a higher order.
LONG = 100
LONG_ORDER = 10
# The median of |z| for a standard normal z.
NORMAL_MAD = 0.6745
# A row keeps its background if no more than this share of its mass stands above it.
LEAST_KEPT_MASS = 0.4


class NotMasses(InputError):
    """The rows are sound numbers, but no distributions of mass."""


def as_signals(data: Any, least: int = 1) -> np.ndarray:
    """(n, length) signals or (n, height, width) images in float64, each summing to 1."""
    signals = as_numbers(data, "F").astype(float, order="C")
    if signals.ndim not in (2, 3) or min(signals.shape[1:]) < 2:
        raise NotMasses(f"F must be (n, length) signals or (n, height, width) images, not {signals.shape}")
    if len(signals) < least:
        raise InputError(f"F has {len(signals)} rows, and at least {least} are needed")
    flat = signals.reshape(len(signals), -1)
    low, high = flat.min(axis=1), flat.max(axis=1)
    refuse_rows(~np.isfinite(low + high), "F", "holds a NaN or an infinity")
    refuse_rows((low == 0) & (high == 0), "F", "is all zeros, so it has no mass to move", NotMasses)
    total = flat.sum(axis=1)
    negative = (low < -DEEPEST_DIP * high) | (total < 0.25 * np.abs(flat).sum(axis=1))
    refuse_rows(negative, "F", "lies far below zero; transport needs masses, so remove any baseline", NotMasses)
    flat /= total[:, None]
    return signals


def change_per_cell(signals: np.ndarray) -> float:
    """The Euclidean length of the change in a typical signal when it moves by one cell. It is never zero."""
    steps = np.diff(signals, axis=-1, prepend=0, append=0)
    return float(np.linalg.norm(steps) / np.sqrt(len(signals)))


def _per_row(values: np.ndarray, signals: np.ndarray) -> np.ndarray:
    """One value for each row, shaped to broadcast against the signals."""
    return values.reshape(-1, *[1] * (signals.ndim - 1))


def _are_long(signals: np.ndarray) -> bool:
    return signals.ndim == 2 and signals.shape[1] >= LONG


def roughness(signals: np.ndarray, stride: int = 1) -> np.ndarray:
    """High-order differences, scaled so that white noise keeps its size while smooth shapes and fringes vanish."""
    order = LONG_ORDER if _are_long(signals) else min(4, signals.shape[-1] - 1)
    kernel = np.diff(np.eye(order + 1), order)[:, 0]
    windows = np.lib.stride_tricks.sliding_window_view(signals, len(kernel), axis=-1)
    return np.abs(windows[..., ::stride, :] @ (kernel / np.linalg.norm(kernel)))


def noise_level(signals: np.ndarray) -> np.ndarray:
    """The standard deviation of each row's background noise."""
    n = len(signals)
    stride = 5 if signals[0].size > 500 else 1
    differences = roughness(signals, stride).reshape(n, -1)
    negligible = NEGLIGIBLE_NOISE * signals.reshape(n, -1).max(axis=1, keepdims=True)
    noisy = np.count_nonzero(differences > negligible, axis=1) > 0.75 * differences.shape[1]
    level = np.zeros(n)
    level[noisy] = np.median(differences[noisy], axis=1) / NORMAL_MAD
    return level


def cleaned(signals: np.ndarray) -> np.ndarray:
    """The signals without the noise in their empty stretches, which transport would carry over long distances.

    What stays may still dip below zero: clipping it would add mass.
    """
    level = _per_row(noise_level(signals), signals)
    if not level.any():
        return signals
    from scipy import ndimage

    axes = tuple(range(1, signals.ndim))
    window = 9 if signals.ndim == 2 else 3
    above_noise = ndimage.uniform_filter(signals, window, axes=axes) > 2 * level
    support = ndimage.maximum_filter(above_noise, window, axes=axes) | (level == 0)
    kept = signals * support
    mass = kept.sum(axis=axes, keepdims=True)
    return np.where(mass > LEAST_KEPT_MASS, kept / np.maximum(mass, LEAST_KEPT_MASS), signals)


def renoised(signals: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The signals with as much noise again as each seems to hold, to see what that noise does."""
    level = _per_row(noise_level(signals), signals)
    if _are_long(signals):
        from scipy.ndimage import median_filter

        # Shot noise grows with the signal, so measure it locally. The median ignores edges and cusps.
        margin = LONG_ORDER // 2
        differences = np.pad(roughness(signals), ((0, 0), (margin, margin)), "edge")
        local = np.array([median_filter(row, 45) for row in differences])
        level = np.maximum(level, local / NORMAL_MAD)
    noisy = signals + level * rng.standard_normal(signals.shape)
    return noisy / noisy.sum(axis=tuple(range(1, signals.ndim)), keepdims=True)
