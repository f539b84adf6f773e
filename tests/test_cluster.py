"""Conda and a real Slurm. `tests/with-cluster.sh` provides both."""

import os
import re
import shutil
import subprocess

import anndata
import pandas as pd
import pytest
from helpers import (
    ROOT,
    Workflow,
    assert_same_curves,
    files_holding,
    points_csv,
    spread_config,
    toy_config,
    write_anndata,
)
from scipy import sparse

ROWS = 7000  # enough for a job to ask for threads
CONFIG = toy_config(ROWS, shards=2)
# Keeps the arguments and the job script of each submission.
SPY = """#!/bin/sh
for each; do echo "$each"; if [ -f "$each" ]; then cat "$each"; fi; done >>{kept}
exec {sbatch} "$@"
"""
pytestmark = [
    pytest.mark.slow,
    pytest.mark.xdist_group("cluster"),
    pytest.mark.skipif("DIMSCOPE_TEST_CLUSTER" not in os.environ, reason="run under tests/with-cluster.sh"),
]


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    workflow = Workflow(tmp_path_factory.mktemp("local"))
    workflow.run(toy_config(ROWS))
    return workflow


def test_conda_from_a_launcher_that_holds_only_snakemake(workflow, local, rng):
    scratch = os.environ["DIMSCOPE_TEST_CLUSTER"]
    workflow.python = f"{scratch}/launcher/bin/python"
    workflow.environment["PATH"] = f"{scratch}/launcher/bin:{os.environ['PATH']}"
    assert subprocess.run([workflow.python, "-c", "import numpy"], capture_output=True).returncode
    assert "Activating conda environment" in workflow.run(CONFIG, "--sdm", "conda", "--conda-prefix", f"{scratch}/envs")
    assert_same_curves(workflow, local)

    broken = CONFIG | {"datasets": CONFIG["datasets"] | {"gone": {"source": "gone.csv"}}}
    workflow.run(broken, "--sdm", "conda", "--conda-prefix", f"{scratch}/envs", succeeds=False)
    assert list(workflow.table("summary.tsv").dropna(subset="dimension")["dataset"]) == ["toy", "toy"]
    assert "there is no file gone.csv" in (workflow.results / "report.html").read_text()

    counts = rng.poisson(0.5, (120, 30)).astype(float)
    write_anndata(anndata.AnnData(sparse.csr_matrix(counts)), workflow.folder / "cells.h5ad")
    pd.DataFrame(counts).add_prefix("gene").to_parquet(workflow.folder / "cells.parquet")
    files = spread_config(anndata="cells.h5ad", parquet="cells.parquet")
    workflow.run(files, "--sdm", "conda", "--conda-prefix", f"{scratch}/envs")
    summary = workflow.table("summary.tsv")
    assert list(summary["n_points"]) == [120, 120]
    assert summary["dimension"][0] == pytest.approx(summary["dimension"][1])


PROFILES = pytest.mark.parametrize(
    ("profile", "haste"),
    [
        ("slurm", "--slurm-status-command squeue --slurm-init-seconds-before-status-checks 1 --slurm-no-account"),
        ("cluster-generic", ""),
    ],
)


@PROFILES
def test_a_profile_gives_the_local_results_with_threads_beyond_the_submit_node(workflow, local, profile, haste):
    def jobs():
        return set(subprocess.check_output("squeue --noheader --states=all --format=%i:%C".split(), text=True).split())

    before = jobs()
    workflow.prefix, workflow.cores = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))], []
    arguments = ["--profile", ROOT / "profiles" / profile, "--seconds-between-status-checks", "1", *haste.split()]
    output = workflow.run(CONFIG, *arguments)
    assert_same_curves(workflow, local)
    assert sorted(job.partition(":")[2] for job in jobs() - before) == ["1"] * 2 + ["2"] * 9
    assert re.search(r"^localrule plot:", output, re.MULTILINE)


@PROFILES
def test_a_failed_job_is_reported_and_no_job_script_holds_a_secret(workflow, server, profile, haste):
    """The profile lies in a folder with a space in its name."""
    copy = shutil.copytree(ROOT / "profiles" / profile, workflow.folder / "my profiles" / profile)
    spy = workflow.folder / "bin" / "sbatch"
    spy.parent.mkdir()
    spy.write_text(SPY.format(kept=workflow.folder / "submitted", sbatch=shutil.which("sbatch")))
    spy.chmod(0o755)
    workflow.environment["PATH"] = f"{spy.parent}:{workflow.environment['PATH']}"
    server.files = {"good.csv": points_csv(0), "bad.csv": b"only,words\nin,here\n"}
    config = spread_config(good="http://127.0.0.1:9/good.csv", bad="http://127.0.0.1:9/bad.csv") | {"threads": 2}
    mirror = server.url.replace("//", "//me:sesame-opens@") + "?token=sesame-opens"

    workflow.cores = []
    arguments = ["--profile", copy, "--seconds-between-status-checks", "1", "--retries", "0", *haste.split()]
    output = workflow.run(config, *arguments, "--config", f"mirror={mirror}", succeeds=False)
    assert list(workflow.table("summary.tsv").dropna(subset="dimension")["dataset"]) == ["good"]
    assert re.search(r"Data set bad: \S*bad.csv", (workflow.results / "report.html").read_text())
    assert "mirror=" in (workflow.folder / "submitted").read_text()
    assert "sesame-opens" not in output
    assert files_holding(workflow.folder, "sesame-opens") == []
