"""Shards, and runs that are killed or run out of disk."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from helpers import ROOT, Workflow, assert_same_curves, toy_config


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    workflow = Workflow(tmp_path_factory.mktemp("undisturbed"))
    workflow.run(toy_config(rows=5000))
    return workflow


@pytest.mark.xdist_group("faults")
@pytest.mark.slow
def test_a_killed_sharded_run_resumes_to_the_results_of_one_job(workflow, undisturbed):
    config = toy_config(rows=5000, shards=3)
    run = subprocess.Popen(
        workflow.command(config), cwd=workflow.folder, env=workflow.environment, start_new_session=True
    )
    while len(list(workflow.results.glob("logs/profile_shard/*/*"))) < 2 and run.poll() is None:
        time.sleep(0.005)
    os.killpg(run.pid, signal.SIGKILL)
    assert run.wait() == -signal.SIGKILL
    assert not (workflow.results / "summary.tsv").exists()

    workflow.run(config, "--unlock")
    assert not {"prepare", "sample"} & workflow.pending_rules(config)
    workflow.run(config)
    assert_same_curves(workflow, undisturbed)
    assert not list(workflow.results.rglob(".draft-*"))


@pytest.mark.xdist_group("faults")
@pytest.mark.slow
def test_a_full_disk_leaves_no_result_and_a_rerun_finishes(workflow, undisturbed):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))

    config = toy_config(rows=5000)
    assert subprocess.run(
        workflow.command(config), cwd=workflow.folder, env=workflow.environment, preexec_fn=small_disk
    ).returncode
    assert sorted(path.name for path in (workflow.results / "data/toy").iterdir()) == ["global-raw", "prepared"]
    workflow.run(config)
    assert_same_curves(workflow, undisturbed)


@pytest.mark.parametrize("writable", [True, False])
def test_jobs_that_start_together_share_a_cold_install(tmp_path, writable):
    shutil.copytree(ROOT / "src", tmp_path / "src", ignore=shutil.ignore_patterns("__pycache__"))
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "src")}
    if not writable:
        # A file in the place of each cache folder stops even root from writing there.
        for folder in [tmp_path, *(tmp_path / "src").rglob("*/")]:
            (folder / "__pycache__").touch()
        environment |= dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(tmp_path / "__pycache__"))
    programs = [
        f"import dimscope; print(dimscope.spread_profile([0, 1], 1, weights={w}).spread[0])" for w in (None, [1, 3])
    ]
    for _ in range(1 + writable):
        jobs = [
            subprocess.Popen([sys.executable, "-c", each], env=environment, stdout=subprocess.PIPE) for each in programs
        ]
        decay = np.exp(-1)
        expected = [2 / (1 + decay), 1 / (1 + 3 * decay) + 3 / (3 + decay)]
        assert [float(job.communicate()[0]) for job in jobs] == pytest.approx(expected)
    assert bool(list(tmp_path.rglob("*.nbi"))) == writable
