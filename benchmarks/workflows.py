"""Whole workflow runs. They take about ten minutes, so `run.py` runs them only by name."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from spread import appendix_seconds
from timing import row, seconds

SHARDS = 4


def workflow_seconds(config: dict) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.yaml").write_text(json.dumps(config))
        command = [sys.executable, "-m", "dimscope", "run", "--cores", "2"]
        return seconds(lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True), 1)


def exact_curve(rows: int) -> float:
    entry = {
        "simulate": {"family": "survey", "rows": rows},
        "sample_size": "all",
        "shards": SHARDS,
        "methods": ["spread"],
    }
    return workflow_seconds({"papers": [], "datasets": {"large": entry}})


def run() -> None:
    appendix = appendix_seconds(np.random.default_rng(1).normal(size=(16_000, 50)))
    row("The whole offline run", workflow_seconds({"offline": True}), "one curve by Appendix A", appendix)
    row(
        f"Exact curve of 160,000 x 50 in {SHARDS} shards",
        exact_curve(160_000),
        "4 times that of 80,000",
        4 * exact_curve(80_000),
    )
