"""Whole workflow runs."""

import json
import tempfile
from pathlib import Path

import numpy as np
from spread import appendix_seconds
from timing import process_seconds, row

SHARDS = 4


def workflow_seconds(config: dict) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.yaml").write_text(json.dumps(config))
        return process_seconds("-m", "dimscope", "run", "--cores", "2", folder=folder, repeats=1)


def one_small_file() -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "small.csv")
        np.savetxt(file, np.random.default_rng(1).normal(size=(1000, 10)), delimiter=",")
        command = process_seconds("-m", "dimscope", "estimate", file)
        config = {"papers": [], "datasets": {"small": {"source": str(file)}}}
        ours = min(workflow_seconds(config) for _ in range(3))
    row("The workflow on one file, 1,000 x 10", ours, "`dimscope estimate`", command, "with two figures and the report")


def exact_curve(rows: int) -> float:
    entry = {
        "simulate": {"family": "survey", "rows": rows},
        "sample_size": "all",
        "shards": SHARDS,
        "methods": ["spread"],
    }
    return workflow_seconds({"papers": [], "datasets": {"large": entry}})


def run() -> None:
    one_small_file()
    appendix = appendix_seconds(np.random.default_rng(1).normal(size=(16_000, 50)))
    row("The whole offline run", workflow_seconds({"offline": True}), "one curve by Appendix A", appendix)
    row(
        f"Exact curve of 160,000 x 50 in {SHARDS} shards",
        exact_curve(160_000),
        "4 times that of 80,000",
        4 * exact_curve(80_000),
    )
