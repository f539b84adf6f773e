"""Conda and a real Slurm. `tests/with-cluster.sh` provides both."""

import os
import re
import subprocess

import pytest
from helpers import ROOT, Workflow, assert_same_curves, toy_config

CONFIG = toy_config(shards=2)
pytestmark = [
    pytest.mark.slow,
    pytest.mark.xdist_group("cluster"),
    pytest.mark.skipif("DIMSCOPE_TEST_CLUSTER" not in os.environ, reason="run under tests/with-cluster.sh"),
]


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    workflow = Workflow(tmp_path_factory.mktemp("local"))
    workflow.run(toy_config())
    return workflow


def test_conda_from_a_launcher_that_holds_only_snakemake(workflow, local):
    scratch = os.environ["DIMSCOPE_TEST_CLUSTER"]
    workflow.python = f"{scratch}/launcher/bin/python"
    workflow.environment["PATH"] = f"{scratch}/launcher/bin:{os.environ['PATH']}"
    assert subprocess.run([workflow.python, "-c", "import numpy"], capture_output=True).returncode
    assert "Activating conda environment" in workflow.run(CONFIG, "--sdm", "conda", "--conda-prefix", f"{scratch}/envs")
    assert_same_curves(workflow, local)


@pytest.mark.parametrize(
    ("profile", "haste"),
    [
        ("slurm", "--slurm-status-command squeue --slurm-init-seconds-before-status-checks 1 --slurm-no-account"),
        ("cluster-generic", ""),
    ],
)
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
