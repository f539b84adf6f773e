"""Whole processes: the command line against a script over scikit-dimension, and reading a large table."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import row, seconds

import dimscope as ds

PEER_SCRIPT = (
    "import sys, numpy, skdim; print(skdim.id.TwoNN().fit(numpy.loadtxt(sys.argv[1], delimiter=',')).dimension_)"
)


def process(*arguments: str | Path) -> float:
    return seconds(lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True), 5)


def run() -> None:
    rng = np.random.default_rng(1)
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.csv"), Path(folder, "large.csv")
        np.savetxt(small, rng.normal(size=(1000, 10)), delimiter=",")
        row(
            "`dimscope estimate`, 1,000 x 10",
            process("-m", "dimscope", "estimate", small),
            "a TwoNN script",
            process("-c", PEER_SCRIPT, small),
        )
        row("`dimscope --help`", process("-m", "dimscope", "--help"), "importing NumPy", process("-c", "import numpy"))
        pd.DataFrame(rng.normal(size=(200_000, 50))).to_csv(large, index=False)
        theirs = seconds(lambda: pd.read_csv(large, engine="pyarrow"), 2)
        row(
            "Checking and reading a CSV, 200,000 x 50",
            seconds(lambda: ds.load(large), 2),
            "pandas, with its Arrow engine",
            theirs,
        )
