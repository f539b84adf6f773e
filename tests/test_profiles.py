"""The scripts of profiles/cluster-generic, against a mock of Slurm with two clusters."""

import os
import shutil
import subprocess

import pytest
from helpers import ROOT, toy_config

PROFILE = ROOT / "profiles" / "cluster-generic"
MOCKS = {
    "squeue": """
case "$*" in
  --clusters=other*--jobs=123) printf 'CLUSTER: other\\nRUNNING\\n' ;;
  --clusters=other*--jobs=124) printf 'CLUSTER: other\\nTIMEOUT\\n' ;;
  --clusters=other*--jobs=125) printf 'CLUSTER: other\\nCOMPLETED\\n' ;;
  --clusters=down*) echo 'squeue: error: Unable to contact slurm controller' >&2; exit 1 ;;
  *--jobs=7) echo COMPLETED ;;
  *--jobs=8) echo OUT_OF_MEMORY ;;
  *) echo 'slurm_load_jobs error: Invalid job id specified' >&2; exit 1 ;;
esac""",
    "scancel": 'echo "$*"',
    "sbatch": 'for script; do :; done; sh "$script" >&2; echo 7',
}


@pytest.fixture
def path(tmp_path):
    (tmp_path / "bin").mkdir()
    for name, body in MOCKS.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / "bin" / name).chmod(0o755)
    return f"{tmp_path / 'bin'}:{os.environ['PATH']}"


@pytest.mark.parametrize(
    ("job", "status"),
    [
        ("7", "success"),
        ("8", "failed"),
        ("123", "success"),  # forgotten, so judged by its outputs
        ("123;other", "running"),
        ("124;other", "failed"),
        ("125;other", "success"),
        ("123;down", "running"),
    ],
)
def test_a_job_is_asked_of_its_own_cluster(path, job, status):
    assert subprocess.check_output([PROFILE / "status.sh", job], env={"PATH": path}, text=True) == f"{status}\n"


def test_a_job_is_cancelled_on_its_own_cluster(path):
    requests = subprocess.check_output([PROFILE / "cancel.sh", "7", "123;other", "8"], env={"PATH": path}, text=True)
    assert sorted(requests.splitlines()) == ["--clusters=other 123", "7 8"]


def test_the_profile_works_from_a_path_with_a_space(workflow, path):
    profile = shutil.copytree(PROFILE, workflow.folder / "my profile")
    workflow.environment["PATH"], workflow.cores = path, []
    arguments = ["--profile", profile, "--seconds-between-status-checks", "1"]
    assert "external jobid '7'" in workflow.run(toy_config(), *arguments, "--", "results/data/toy/prepared")
