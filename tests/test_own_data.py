"""The worked examples of docs/your-data.md, and the report, in a folder with an awkward name."""

import os
import re

import anndata
import cv2
import numpy as np
import pandas as pd
import pytest
import safetensors.numpy
import yaml
from browser import assert_readable, opened
from helpers import ROOT, Workflow, spread_config, write_anndata
from scipy.sparse import csr_matrix
from scipy.spatial import Delaunay

from dimscope.datasets import families, survey
from dimscope.datasets.manifolds import set_aside

MARKUP = "<img src=http://127.0.0.1:9/a.png>$(touch x)../"
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("own data")]


def write_examples(folder, rng):
    answers = pd.DataFrame(survey.simulate(rng, 400).astype(int), columns=[f"Q{item}" for item in range(50)])
    answers.loc[:4, "Q7"] = -9
    answers.assign(age=np.resize([17, 30, 45, 60], 400)).to_excel(folder / "answers.xlsx", index=False)
    np.save(folder / "vectors.npy", set_aside(rng, "softmax", 800).astype(np.float32))
    (folder / "scans").mkdir()
    for number, image in enumerate(families.round_blobs(rng, 120)):
        cv2.imencode(".png", (image / image.max() * 65535).astype(np.uint16))[1].tofile(folder / f"scans/{number}.png")
    names = pd.Index(["=1+1", *(f"batch {row}" for row in range(1, 35))], name=MARKUP)
    pd.DataFrame(families.gaussians(rng, 35)[:, ::4], names, range(400, 902, 2)).to_csv(folder / "spectra.csv")
    towns = rng.uniform(size=(500, 2))
    roads = Delaunay(towns).simplices[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
    lines = [f"town{a} town{b} {np.linalg.norm(towns[a] - towns[b])}\n" for a, b in roads]
    (folder / "roads.txt").write_text("".join(lines))
    counts = csr_matrix(rng.poisson(0.5, (150, 60)))
    obs = pd.DataFrame({"cell_type": pd.Categorical(["B", "T", "NK"] * 50)}, [f"cell{row}" for row in range(150)])
    write_anndata(anndata.AnnData(counts.log1p(), obs, layers={"counts": counts}), folder / "cells.h5ad")
    safetensors.numpy.save_file({"hidden": rng.normal(size=(3, 120, 8))}, folder / "activations.safetensors")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own") / "mes données (2)"
    folder.mkdir()
    write_examples(folder, np.random.default_rng(8))
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/your-data.md").read_text(), re.DOTALL)
    datasets = {name: entry for block in blocks for name, entry in yaml.safe_load(block)["datasets"].items()}
    datasets["enquête 2"] = datasets.pop("survey")
    workflow = Workflow(folder)
    workflow.config, workflow.before = {"papers": [], "datasets": datasets}, set(folder.iterdir())
    workflow.run(workflow.config)
    return workflow


def test_the_examples_give_their_known_dimensions(finished):
    summary = finished.table("summary.tsv")
    known = summary.query("method != 'spread'").dropna(subset="expected")
    assert set(known["dataset"]) == {"embeddings", "images", "signals", "graph"}
    assert list(known["dimension"]) == pytest.approx(list(known["expected"]), rel=0.2)
    assert list(summary.query("dataset == 'enquête 2'")["n_points"]) == [300] * 2
    assert set(summary.query("dataset in ['cells', 'last-layer']")["n_points"]) == {100, 120}


def test_results_are_keyed_by_row_names_that_stay_text(finished):
    for table in ("pointwise/signals/global-transport.tsv", "figures/datasets/signals/global-chart.tsv"):
        assert list(finished.table(table)["row"][:2]) == ["'=1+1", "batch 1"]
    assert finished.table("pointwise/graph/global-raw.tsv")["row"].str.fullmatch(r"town\d+").all()


def test_nothing_is_written_outside_the_results(finished):
    assert {path.name for path in set(finished.folder.iterdir()) - finished.before} == {
        "results",
        ".snakemake",
        "test.yaml",
    }


def test_snakemakes_own_report_builds(finished):
    finished.run(finished.config, "--report", "results/snakemake.html")
    assert "global-chart" in (finished.results / "snakemake.html").read_text()


def test_the_report_is_readable_and_asks_nothing_of_the_network(finished):
    with opened(finished.results / "report.html") as page:
        assert_readable(page)
        widths, text = page.evaluate("[...document.images].map(image => image.naturalWidth)"), page.inner_text("body")
        assert page.locator(".answer").count() == len(finished.config["datasets"])
    assert widths == [1400] * 14  # two for each data set
    assert MARKUP in text
    assert "Dropped 100 of 400 rows outside the row filter." in text


def test_an_edited_image_is_read_again(finished):
    assert finished.pending_rules(finished.config) == set()
    image = finished.folder / "scans/0.png"
    image.write_bytes(image.with_name("1.png").read_bytes())
    assert "prepare" in finished.pending_rules(finished.config)


def test_an_image_replaced_under_its_old_date_and_size_is_read_again(workflow):
    def write_image(name, shade):
        cv2.imwrite(str(workflow.folder / "scans" / name), np.full((4, 4), shade, np.uint8))
        os.utime(workflow.folder / "scans" / name, (1e9, 1e9))

    (workflow.folder / "scans").mkdir()
    for shade in (1, 2, 3):
        write_image(f"{shade}.bmp", shade)
    for shade in (1, 9):
        write_image("1.bmp", shade)
        workflow.run(spread_config(images="scans"), "results/data/images/prepared")
        assert np.load(workflow.results / "data/images/prepared/values.npy")[0].max() == shade
