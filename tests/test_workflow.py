import hashlib
import shutil

import pytest
from helpers import BIG5_ZIP, ROOT, Workflow, big5_replica, dice_replica, toy_config

SMALL = toy_config()


def test_a_misspelt_key_stops_the_run_before_any_job(workflow):
    output = workflow.run({"datasets": {"dice": {"smothing": 9}}}, succeeds=False)
    assert "datasets.dice.smothing" in output
    assert "Traceback" not in output
    assert not workflow.results.exists()


def test_an_edit_reruns_just_what_depends_on_it(tmp_path):
    copy = tmp_path / "checkout"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "results", "tests", "docs"))
    workflow = Workflow(tmp_path, copy)
    assert "takes all 300 rows" in workflow.run(SMALL)
    assert workflow.pending_rules(SMALL) == set()

    edited = toy_config(smoothing=12)
    raw = workflow.results / "profiles/toy/global-raw.json"
    before = raw.stat().st_mtime_ns
    assert not {"prepare", "sample"} & workflow.pending_rules(edited)
    workflow.run(edited)
    assert workflow.record("profiles/toy/global-smoothed.json")["k"] == 12
    assert raw.stat().st_mtime_ns == before

    with (copy / "src/dimscope/spread/kernel.py").open("a") as kernel:
        kernel.write("EDITED = True\n")
    pending = workflow.pending_rules(edited)
    assert "profile" in pending
    assert not {"prepare", "sample", "smooth"} & pending


@pytest.mark.slow
def test_a_failed_download_holds_up_only_what_needs_it(workflow, server, rng):
    server.files[BIG5_ZIP], _ = big5_replica(rng, 500, 3, 20)
    for shard in range(9):
        server.files[f"snakeeyes_0{shard}.dat.gz"], _ = dice_replica(rng, 400)
    config = {
        "papers": ["spread"],
        "mirror": server.url,
        "spread_paper": {"controls": {"enabled": False}},
        "datasets": {
            "big5": {"verify": {BIG5_ZIP: {"sha256": hashlib.sha256(server.files[BIG5_ZIP]).hexdigest()}}},
            "dice": {"verify": {"snakeeyes_0?.dat.gz": {"unpacked_bytes": 400 * 401}}},
        },
    }
    output = workflow.run(config, succeeds=False)
    assert output.count(f"Could not download {server.url}/snakeeyes_09.dat.gz") == 1
    assert "offline=true" in output
    assert "Traceback" not in output
    assert [(workflow.results / f"figures/spread/figure{n}.png").exists() for n in range(1, 8)] == [True] * 4 + [
        False
    ] * 3

    server.files["snakeeyes_09.dat.gz"], _ = dice_replica(rng, 400)
    workflow.run(config)
    assert server.requests["snakeeyes_00.dat.gz"] == 1
    assert workflow.record("profiles/dice/global-raw.json")["rows_read"] == 4000


@pytest.mark.slow
def test_real_files_reach_the_papers_figures(workflow, real_data):
    sources = {"big5-2014": "big5-2014.csv", "dice": "snakeeyes_test.dat.gz"}
    datasets = {name: {"source": str(real_data / file)} for name, file in sources.items()}
    output = workflow.run(
        {
            "papers": ["spread"],
            "spread_paper": {"survey": "big5-2014", "controls": {"enabled": False}},
            "datasets": datasets,
        }
    )
    assert "takes all 860 rows" in output
    assert workflow.record("profiles/big5-2014/global-smoothed.json")["peak"] == pytest.approx(4.51, abs=0.01)
    assert workflow.record("profiles/dice/global-raw.json")["peak"] == pytest.approx(3.28, abs=0.005)
    assert set(workflow.table("figures/spread/figure6.tsv")["data"]) == {"real"}
    assert (workflow.results / "figures/spread/figure4.pdf").exists()
