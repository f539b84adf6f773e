"""The product as a user gets it: installed outside the checkout, and run in an empty folder."""

import site
import subprocess
import sys

import pytest
from browser import assert_readable, opened
from helpers import ROOT, Workflow

pytestmark = pytest.mark.slow


def install(folder, source):
    """Into a new environment that borrows only the dependencies of this one."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    (packages,) = folder.glob("lib/*/site-packages")
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "-q", "--no-deps", source],
        check=True,
    )
    (packages / "borrowed.pth").write_text(site.getsitepackages()[0])
    return folder / "bin/dimscope"


def run(folder, *command):
    folder.mkdir(exist_ok=True)
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode == 0, done.stdout[-6000:]
    return done.stdout


def assert_the_papers_page_is_short_and_true(workflow):
    claims = workflow.table("claims.tsv")
    ours = claims["claim"].str.contains("Control|improved loss|Beyond the paper")
    assert "claim" not in set(claims[ours]["kind"])
    assert not claims.query("kind != 'claim'")["verdict"].str.contains("reproduced").any()
    assert all((workflow.results / f"figures/{name}.png").exists() for name in claims["figure"].dropna())
    with opened(workflow.results / "report.html") as page:
        assert page.evaluate("document.body.scrollHeight") < 8000  # pixels; ten screens
        assert_readable(page)
        assert page.locator(".claims tbody tr").count() == len(claims)
        assert "sha256" not in page.inner_text("body").lower().replace("-", "")  # a stand-in reads no file


def test_the_wheel_renders_both_papers_offline_and_a_second_run_does_nothing(tmp_path):
    run(tmp_path, sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
    command = [install(tmp_path / "env", *tmp_path.glob("*.whl")), "run", "--cores", "2", "--config", "offline=true"]
    workflow = Workflow(tmp_path / "an empty folder")
    assert str(ROOT / "scripts") not in run(workflow.folder, *command)
    for name in [f"spread/figure{n}" for n in range(1, 8)] + [f"transport/figure{n}" for n in range(1, 5)]:
        assert all((workflow.results / f"figures/{name}.{suffix}").stat().st_size > 5000 for suffix in ("png", "pdf"))
        on_data = name.startswith("spread") and name[-1] > "2"
        assert set(workflow.table(f"figures/{name}.tsv")["data"]) == {"stand-in" if on_data else "synthetic"}
    claims = workflow.table("claims.tsv")
    assert set(claims[claims["claim"].str.match("Eq. 15|Theorem|Lemma|Section 6|Step 1")]["verdict"]) == {"reproduced"}
    verdicts = set(claims.query("data == 'stand-in'")["verdict"])
    assert {"stand-in agrees"} <= verdicts <= {"stand-in agrees", "stand-in differs"}
    assert (workflow.results / "report.html").read_text().count("<img") == len(list(workflow.results.rglob("*.png")))
    assert "Nothing to be done" in run(workflow.folder, *command)
    assert_the_papers_page_is_short_and_true(workflow)


def test_an_install_from_a_git_url_runs_the_starter_config(tmp_path):
    dimscope, workflow = install(tmp_path / "env", f"git+{ROOT.as_uri()}"), Workflow(tmp_path / "work")
    run(workflow.folder, dimscope, "init")
    run(workflow.folder, dimscope, "run", "--cores", "2")
    assert workflow.table("summary.tsv")["dimension"][0] == pytest.approx(3, abs=0.4)
