"""Python, the command and the workflow give the same numbers for the same file and seed."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from helpers import Workflow
from scipy.spatial.distance import cdist

import dimscope as ds

SEED = 7
LARGE = 20_164  # 142 x 142


def table(path, rng, rows):
    latent = rng.uniform(size=(rows, 4))
    values = np.sin(latent @ rng.normal(size=(4, 8)))
    pd.DataFrame(values, columns=list("abcdefgh")).to_csv(path, index=False, float_format="%.6f")


def array(path, rng, rows):
    np.save(path, rng.normal(size=(rows, 12)).astype(np.float32))


def matrix(path, rng, rows):
    points = rng.uniform(size=(rows, 3))
    distances = np.lib.format.open_memmap(path, "w+", np.float32, (rows, rows))
    for start in range(0, rows, 1000):
        distances[start : start + 1000] = cdist(points[start : start + 1000], points)
    distances.flush()


def graph(path, rng, rows):
    grid = np.arange(rows).reshape(round(rows**0.5), -1)
    pairs = [*zip(grid[1:].flat, grid[:-1].flat), *zip(grid[:, 1:].flat, grid[:, :-1].flat)]
    path.write_text("".join(f"n{a} n{b} {rng.uniform(0.5, 1.5):.4f}\n" for a, b in pairs))


SOURCES = {
    "table.csv": (table, {}),
    "array.npy": (array, {}),
    "matrix.npy": (matrix, {"metric": "precomputed"}),
    "graph.txt": (graph, {"format": "edges"}),
}


def through_python(path, keys):
    data = ds.load(path, **keys)
    fit = ds.IntrinsicDimension(random_state=SEED).fit(data)
    return [fit.dimension_, *fit.interval_, ds.spread_profile(ds.sample(data, seed=SEED)).peak]


def through_the_command(path, keys):
    flags = [f"--{key}={value}" for key, value in keys.items()]
    command = [sys.executable, "-m", "dimscope", "estimate", path, "--json", f"--seed={SEED}", *flags]
    answer = json.loads(subprocess.check_output(command))
    return [answer["dimension"], *answer["interval"], answer["spread_peak"]]


def through_the_workflow(path, keys):
    workflow = Workflow(path.parent)
    config = {"papers": [], "seed": SEED, "datasets": {"data": {"source": path.name, **keys}}}
    workflow.run(config, "results/summary.tsv")
    estimate, spread = workflow.table("summary.tsv").itertuples()
    return [estimate.dimension, estimate.low, estimate.high, spread.dimension]


@pytest.mark.parametrize("rows", [400, pytest.param(LARGE, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", SOURCES)
def test_the_three_doors_agree(tmp_path, rng, name, rows):
    (write, keys), path = SOURCES[name], tmp_path / name
    write(path, rng, rows)
    expected = through_python(path, keys)
    assert np.isfinite(expected).all()
    assert through_the_workflow(path, keys) == pytest.approx(expected, rel=1e-8)
    if name == "graph.txt" and rows == LARGE:  # the command takes its curve from anchors
        quick = ds.spread_profile(ds.sample(ds.load(path, **keys), seed=SEED), anchors=256, random_state=SEED)
        assert abs(quick.peak - expected[-1]) < 3 * quick.stderr[quick.dimension.argmax()]
        expected[-1] = quick.peak
    assert through_the_command(path, keys) == pytest.approx(expected, rel=1e-8)
