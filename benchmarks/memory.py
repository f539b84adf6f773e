"""The peak memory of large inputs, through each door."""

import json
import tempfile
from pathlib import Path

import numpy as np
from timing import peak_gigabytes

PROGRAM = (
    "import dimscope as ds, numpy as np; X = np.load('data.npy'); X = X.reshape(len(X), -1);"
    "ds.IntrinsicDimension(random_state=0).fit(X).dimension_pw_; ds.spread_profile(X)"
)


def spots(rng: np.random.Generator) -> np.ndarray:
    """Noisy images of a spot of any place and width."""
    images = np.empty((10_000, 128, 128), np.uint8)
    for image in images:
        down, across = np.exp(-(((np.arange(128) - rng.uniform(30, 98, (2, 1))) / rng.uniform(10, 30)) ** 2))
        image[:] = 30 + 190 * np.outer(down, across) + rng.uniform(-6, 6, image.shape)
    return images


def activations(rng: np.random.Generator) -> np.ndarray:
    signal = rng.standard_normal((2000, 8), np.float32) @ rng.standard_normal((8, 50_000), np.float32)
    return np.tanh(signal / 3) + rng.standard_normal(signal.shape, np.float32) / 10


def run() -> None:
    print("\n| Input | Its size | Python | Command | Workflow |\n|---|---|---|---|---|")
    for name, make in (("10,000 images of 128 x 128", spots), ("2,000 x 50,000 float32", activations)):
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "data.npy")
            np.save(file, make(np.random.default_rng(1)))
            config = {"papers": [], "datasets": {"data": {"source": file.name}}}
            Path(folder, "config.yaml").write_text(json.dumps(config))
            sizes = [
                file.stat().st_size / 1e9,
                peak_gigabytes("-c", PROGRAM, folder=folder),
                peak_gigabytes("-m", "dimscope", "estimate", file, folder=folder),
                peak_gigabytes("-m", "dimscope", "run", "--cores", "2", folder=folder),
            ]
        print(f"| {name} |", *(f"{size:.2f} GB |" for size in sizes), flush=True)
