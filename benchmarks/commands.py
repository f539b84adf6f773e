"""Whole processes: the command line against scripts over other libraries, and reading a large table."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from spaces import roads
from timing import process_seconds, row, seconds

import dimscope as ds

TWONN_SCRIPT = (
    "import sys, numpy, skdim; print(skdim.id.TwoNN().fit(numpy.loadtxt(sys.argv[1], delimiter=',')).dimension_)"
)
PATHS_SCRIPT = (
    "import sys, numpy, scipy.sparse as s; a, b, w = numpy.loadtxt(sys.argv[1]).T; n = int(max(a.max(), b.max())) + 1;"
    "s.csgraph.dijkstra(s.csr_array((w, (a, b)), (n, n)), False, numpy.arange(0, n, n // 1000))"
)


def small_table(file: Path, rng: np.random.Generator) -> None:
    np.savetxt(file, rng.normal(size=(1000, 10)), delimiter=",")
    ours = process_seconds("-m", "dimscope", "estimate", file)
    row("`dimscope estimate`, 1,000 x 10", ours, "a TwoNN script", process_seconds("-c", TWONN_SCRIPT, file))


def grid(side: int) -> np.ndarray:
    nodes = np.arange(side * side).reshape(side, side)
    ends = np.vstack([np.column_stack([each[:-1].ravel(), each[1:].ravel()]) for each in (nodes, nodes.T)])
    return np.column_stack([ends, np.ones(len(ends))])


def graphs(file: Path, rng: np.random.Generator) -> None:
    for name, edges in (("10,000 nodes with lengths", roads(rng, 10_000)), ("a grid of 100,489 nodes", grid(317))):
        np.savetxt(file, edges, fmt="%.6g")
        ours = process_seconds("-m", "dimscope", "estimate", file, "--format", "edges")
        theirs = process_seconds("-c", PATHS_SCRIPT, file, repeats=1)
        row(f"`dimscope estimate`, {name}", ours, "SciPy's paths from 1,000 nodes", theirs)


def large_table(file: Path, rng: np.random.Generator) -> None:
    pd.DataFrame(rng.normal(size=(200_000, 50))).to_csv(file, index=False)
    ours = seconds(lambda: ds.load(file))
    for engine in ("c", "pyarrow"):
        theirs = seconds(lambda engine=engine: pd.read_csv(file, engine=engine))
        row("Checking and reading a CSV, 200,000 x 50", ours, f"pandas, engine `{engine}`", theirs)


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for part in (small_table, graphs, large_table):
            part(Path(folder, "data.csv"), np.random.default_rng(1))
