"""The Snake-Eyes dice of Nicolau Werneck: a model that renders them."""

import numpy as np

SIDE = 20
HALF_WIDTH = 3.5
EDGE_SOFTNESS = 0.157


def render(x: np.ndarray, y: np.ndarray, angle: np.ndarray) -> np.ndarray:
    """A die that shows one, for each pose."""
    x, y, angle = (part.astype(np.float32)[:, None, None] for part in (x, y, angle))
    across, down = np.arange(SIDE, dtype=np.float32) - x, np.arange(SIDE, dtype=np.float32)[:, None] - y
    u, v = across * np.cos(angle) + down * np.sin(angle), down * np.cos(angle) - across * np.sin(angle)

    def step(inside: np.ndarray) -> np.ndarray:
        return (1 + np.tanh(inside / (2 * EDGE_SOFTNESS))) / 2

    face, pip = step(HALF_WIDTH - np.maximum(abs(u), abs(v))), step(np.sqrt(u * u + v * v) - 1)
    return np.round(255 * face * pip).astype(np.uint8)


def simulate(rng: np.random.Generator, rows: int) -> np.ndarray:
    """Uniform poses, kept where all four corners lie in the frame."""
    poses = np.empty((0, 3))
    while len(poses) < rows:
        drawn = rng.uniform(0, [SIDE - 1, SIDE - 1, np.pi / 2], (4 * rows, 3))
        reach = HALF_WIDTH * (np.cos(drawn[:, 2:]) + np.sin(drawn[:, 2:]))
        fits = (drawn[:, :2] >= reach) & (drawn[:, :2] <= SIDE - 1 - reach)
        poses = np.vstack([poses, drawn[fits.all(axis=1)]])
    return np.concatenate([render(*part.T) for part in np.array_split(poses[:rows], 1 + rows // 256)])
