"""Signals and images as distributions of unit mass."""

from typing import Any

import numpy as np

from dimscope.checks import InputError, as_numbers, refuse_rows

# Noise may dip below zero, but not by this share of the peak.
DEEPEST_DIP = 0.5
# Noise under this share of the peak moves too little mass to matter.
NEGLIGIBLE_NOISE = 1e-5
LONG, LONG_ORDER = 100, 10


def as_signals(data: Any, least: int = 1) -> np.ndarray:
    """(n, length) signals or (n, height, width) images in float64, each summing to 1."""
    signals = as_numbers(data, "F").astype(float, order="C")
    if signals.ndim not in (2, 3) or min(signals.shape[1:]) < 2:
        raise InputError(f"F must be (n, length) signals or (n, height, width) images, not {signals.shape}")
    if len(signals) < least:
        raise InputError(f"F has {len(signals)} rows, and at least {least} are needed")
    flat = signals.reshape(len(signals), -1)
    low, high = flat.min(axis=1), flat.max(axis=1)
    refuse_rows(~np.isfinite(low + high), "F", "holds a NaN or an infinity")
    refuse_rows((low == 0) & (high == 0), "F", "is all zeros, so it has no mass to move")
    total = flat.sum(axis=1)
    negative = (low < -DEEPEST_DIP * high) | (total < 0.25 * np.abs(flat).sum(axis=1))
    refuse_rows(negative, "F", "lies far below zero; transport needs masses, so remove any baseline")
    flat /= total[:, None]
    return signals


def _each(values: np.ndarray, like: np.ndarray) -> np.ndarray:
    return values.reshape(-1, *[1] * (like.ndim - 1))


def roughness(signals: np.ndarray, stride: int = 1) -> np.ndarray:
    """High differences, scaled so that white noise keeps its size while smooth shapes and fringes vanish."""
    order = LONG_ORDER if signals.ndim == 2 and signals.shape[1] >= LONG else min(4, signals.shape[-1] - 1)
    kernel = np.diff(np.eye(order + 1), order)[:, 0]
    windows = np.lib.stride_tricks.sliding_window_view(signals, len(kernel), axis=-1)
    return np.abs(windows[..., ::stride, :] @ (kernel / np.linalg.norm(kernel)))


def noise_level(signals: np.ndarray) -> np.ndarray:
    """The standard deviation of each row's background noise."""
    flat = roughness(signals, 5 if signals[0].size > 500 else 1).reshape(len(signals), -1)
    level = np.zeros(len(signals))
    limit = NEGLIGIBLE_NOISE * signals.reshape(len(signals), -1).max(axis=1)
    noisy = np.count_nonzero(flat > limit[:, None], axis=1) > 0.75 * flat.shape[1]
    level[noisy] = np.median(flat[noisy], axis=1) / 0.6745
    return level


def cleaned(signals: np.ndarray) -> np.ndarray:
    """Without the empty stretches' noise, which transport would carry over long distances.

    What stays may still dip below zero: clipping it would add mass.
    """
    level = noise_level(signals)
    if not level.any():
        return signals
    from scipy import ndimage

    axes, reach = tuple(range(1, signals.ndim)), 4 if signals.ndim == 2 else 1
    filled = ndimage.uniform_filter(signals, 2 * reach + 1, axes=axes) > 2 * _each(level, signals)
    kept = signals * (ndimage.maximum_filter(filled, 2 * reach + 1, axes=axes) | _each(level == 0, signals))
    mass = kept.sum(axis=axes, keepdims=True)
    # A row that is mostly background is no noisy bump, and stays as it is.
    return np.where(mass > 0.4, kept / np.maximum(mass, 0.4), signals)


def renoised(signals: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """With as much noise again as each row seems to hold, to see what that noise does."""
    level = _each(noise_level(signals), signals)
    if signals.ndim == 2 and signals.shape[1] >= LONG:
        from scipy.ndimage import median_filter

        # Counting noise follows the signal. The median passes over edges and cusps.
        local = [median_filter(row, 45) for row in np.pad(roughness(signals), ((0, 0), (LONG_ORDER // 2,) * 2), "edge")]
        level = np.maximum(level, np.array(local) / 0.6745)
    noisy = signals + level * rng.standard_normal(signals.shape)
    return noisy / noisy.sum(axis=tuple(range(1, signals.ndim)), keepdims=True)
