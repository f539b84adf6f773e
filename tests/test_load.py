import hashlib
import io
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import dimscope as ds
from dimscope.io.settings import ReadSettings

VALUES = np.round(np.random.default_rng(7).normal(size=(20, 3)), 4)
FRAME = pd.DataFrame(VALUES, columns=list("abc"))
TEXT = FRAME.to_csv(index=False)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("whole.csv").write_text(TEXT)
    FRAME[:12].to_csv("part09.csv", index=False)
    FRAME[12:].to_csv("part10.csv", index=False)


@pytest.mark.parametrize(
    "source",
    [
        "whole.csv",
        Path("whole.csv"),
        "~/whole.csv",
        ["part09.csv", Path("part10.csv")],
        ("part09.csv", "part10.csv"),
        "part{09..10}.csv",
    ],
    ids=str,
)
def test_every_way_to_name_a_source(source):
    data = ds.load(source)
    np.testing.assert_array_equal(data.values, VALUES)
    assert data.names.tolist() == list(range(1, 21))


def test_a_file_whose_name_looks_like_a_count_is_read_as_it_stands():
    FRAME[:5].to_csv("part{09..10}.csv", index=False)
    np.testing.assert_array_equal(ds.load("part{09..10}.csv").values, VALUES[:5])


def test_the_files_and_the_keys_are_recorded():
    provenance = ds.load("part{09..10}.csv", columns=FRAME.columns[:2], missing=0, metric=None).provenance
    assert provenance.dataset == "part09.csv"
    assert provenance.settings == {"columns": ["a", "b"], "missing": [0]}
    assert [source.file for source in provenance.sources] == ["part09.csv", "part10.csv"]
    assert provenance.sources[1].sha256 == hashlib.sha256(Path("part10.csv").read_bytes()).hexdigest()


@pytest.mark.parametrize(
    ("source", "keys", "message"),
    [
        ("whole.csv", {"standardize": True}, "`standardize`: unknown key; did you mean 'standardise'"),
        ("whole.csv", {"decimal": ";"}, "`decimal`"),
        ("whole.csv", {"format": "edge"}, "`format`.*'edges'"),
        ("whole.csv", {"where": {"a": {"least": 0}}}, r"`where\.a\.least`"),
        ("whole.csv", {"verify": {"*.csv": {"sha256": "0" * 64}}}, r"whole\.csv has SHA-256"),
        ("whole.csv", {"verify": {"*.csv": {"unpacked_bytes": 1}}}, r"whole\.csv unpacks to"),
        ("part{09..11}.csv", {}, r"part11\.csv"),
        ([], {}, "source is empty"),
        ("", {}, "source is empty"),
        (VALUES, {}, "source must be a path"),
    ],
)
def test_a_mistake_is_an_input_error_that_names_it(source, keys, message):
    with pytest.raises(ds.InputError, match=message):
        ds.load(source, **keys)


def test_stacked_files_need_the_same_columns():
    FRAME[["a", "c", "b"]].to_csv("other.csv", index=False)
    with pytest.raises(ds.InputError, match=r"other\.csv does not have the same columns as whole\.csv"):
        ds.load(["whole.csv", "other.csv"])


def test_urls_are_fetched_and_only_their_public_part_is_recorded(server):
    server.files = {name: Path(name).read_bytes() for name in ("part09.csv", "part10.csv")}
    data = ds.load(server.url.replace("//", "//ann:secret@") + "/part{09..10}.csv?token=secret")
    np.testing.assert_array_equal(data.values, VALUES)
    assert data.provenance.urls == [f"{server.url}/part09.csv", f"{server.url}/part10.csv"]
    assert "secret" not in repr(data)


def test_a_fetched_array_is_held_in_memory(server):
    content = io.BytesIO()
    np.save(content, VALUES)
    server.files["a.npy"] = content.getvalue()
    values = ds.load(f"{server.url}/a.npy").values
    np.testing.assert_array_equal(values, VALUES)
    assert values.flags.owndata


def test_a_fault_in_a_fetched_file_names_its_address(server):
    server.files["a.csv"] = (TEXT + "1,2\n").encode()
    with pytest.raises(ds.InputError, match=f"^{re.escape(server.url)}/a.csv: line 22 has 2 values"):
        ds.load(f"{server.url}/a.csv?token=secret")


def test_a_local_file_loads_no_library_for_downloads():
    code = "import sys, dimscope; dimscope.load('whole.csv'); assert 'requests' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_graph_and_its_distance_matrix_give_one_profile():
    Path("path.txt").write_text("from,to,km\na,b,1\nb,c,2\nc,d,4\n")
    np.save("matrix.npy", squareform(pdist([[0], [1], [3], [7]])))
    graph, matrix = ds.load("path.txt", format="edges"), ds.load("matrix.npy", metric="precomputed")
    assert (graph.metric, graph.names.tolist(), len(matrix)) == ("graph", list("abcd"), 4)
    np.testing.assert_allclose(ds.spread_profile(graph, [0.5]).spread, ds.spread_profile(matrix, [0.5]).spread)


def test_what_does_not_apply_to_a_graph_or_a_matrix_is_refused():
    np.save("points.npy", VALUES)
    Path("path.txt").write_text("1 2\n2 3\n")
    for source, keys, message in (
        ("path.txt", {"format": "edges", "missing": [0]}, "`missing` does not apply to an edge list"),
        (["path.txt", "path.txt"], {"format": "edges"}, "several files"),
        ("points.npy", {"format": "edges"}, "must be delimited text"),
        ("points.npy", {"metric": "precomputed"}, r"must be square; its shape is \(20, 3\)"),
    ):
        with pytest.raises(ds.InputError, match=message):
            ds.load(source, **keys)


def test_the_docstring_explains_every_key():
    assert set(re.findall(r"^ *(\w+) : ", ds.load.__doc__, re.MULTILINE)) == {
        "source",
        *(each.name for each in fields(ReadSettings)),
    }


def test_a_check_that_matches_no_file_is_named(tmp_path):
    np.save(tmp_path / "points.npy", np.eye(4, 3))
    data = ds.load(tmp_path / "points.npy", verify={"pionts.npy": {"sha256": "0" * 64}})
    assert "'pionts.npy', which matches no file" in data.notes[-1]
