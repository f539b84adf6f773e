"""The Snake-Eyes dice of Nicolau Werneck: a model that renders them."""

import numpy as np

SIDE = 20
HALF_WIDTH = 3.5
PIP_RADIUS = 1
EDGE_SOFTNESS = 0.157
BATCH = 256  # images rendered at once, to keep the temporary arrays small


def _soft_step(depth: np.ndarray) -> np.ndarray:
    """0 outside a shape and 1 inside it, with a blurred edge."""
    return (1 + np.tanh(depth / (2 * EDGE_SOFTNESS))) / 2


def render(poses: np.ndarray) -> np.ndarray:
    """A die that shows one, for each row of (x, y, angle)."""
    x, y, angle = poses.astype(np.float32).T.reshape(3, -1, 1, 1)
    pixels = np.arange(SIDE, dtype=np.float32)
    across = pixels - x
    down = pixels[:, None] - y
    u = across * np.cos(angle) + down * np.sin(angle)
    v = down * np.cos(angle) - across * np.sin(angle)
    on_face = _soft_step(HALF_WIDTH - np.maximum(abs(u), abs(v)))
    off_pip = _soft_step(np.sqrt(u * u + v * v) - PIP_RADIUS)
    return np.round(255 * on_face * off_pip).astype(np.uint8)


def _random_poses(rng: np.random.Generator, rows: int) -> np.ndarray:
    """Uniform poses, kept where all four corners lie in the frame."""
    poses = np.empty((0, 3))
    while len(poses) < rows:
        drawn = rng.uniform(0, [SIDE - 1, SIDE - 1, np.pi / 2], (4 * rows, 3))
        centre, angle = drawn[:, :2], drawn[:, 2:]
        reach = HALF_WIDTH * (np.cos(angle) + np.sin(angle))
        fits = (centre >= reach) & (centre <= SIDE - 1 - reach)
        poses = np.vstack([poses, drawn[fits.all(axis=1)]])
    return poses[:rows]


def simulate(rng: np.random.Generator, rows: int) -> np.ndarray:
    batches = np.array_split(_random_poses(rng, rows), 1 + rows // BATCH)
    return np.concatenate([render(poses) for poses in batches])
