import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from dimscope.cli import main


@pytest.fixture
def table(tmp_path, rng):
    frame = pd.DataFrame(rng.uniform(size=(600, 3)) @ rng.normal(size=(3, 6)), columns=[f"Q{c}" for c in range(6)])
    frame.loc[:9, "Q2"] = -9
    frame.assign(income=rng.uniform(0, 1e5, 600)).to_csv(tmp_path / "mes données.csv")
    return str(tmp_path / "mes données.csv")


def test_estimate_as_json_and_as_a_plot(table, tmp_path, capsys):
    main(["estimate", table, "--columns", r"Q\d", "--missing", "-9", "--json", "--plot", str(tmp_path / "a.png")])
    answer = json.loads(capsys.readouterr().out)
    assert list(answer) == "n_points n_features dimension interval spread_peak spread_ceiling notes".split()
    assert (answer["n_points"], answer["n_features"]) == (590, 6)
    assert answer["interval"][0] < 3 < answer["interval"][1]
    assert "Dropped 10 of 600 rows with a missing value." in answer["notes"]
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_a_problem_is_one_line_that_names_the_file(table, tmp_path):
    with pytest.raises(SystemExit, match=r"mes données\.csv: column 'income' swamps"):
        main(["estimate", table])
    with pytest.raises(SystemExit, match=r"gone\.csv: No such file"):
        main(["estimate", str(tmp_path / "gone.csv")])
    np.save(tmp_path / "d.npy", [[0, 1], [2, 0]])
    with pytest.raises(SystemExit, match=r"d\.npy: the distance matrix is not symmetric"):
        main(["estimate", str(tmp_path / "d.npy"), "--metric", "precomputed"])


def test_init_never_overwrites_and_its_config_is_valid(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main(["init"])
    plan = subprocess.check_output([sys.executable, "-m", "dimscope", "run", "--dry-run"], text=True)
    assert "example" in plan
    assert "download" not in plan
    with pytest.raises(SystemExit, match="exists"):
        main(["init"])


def test_help_loads_no_numerics():
    command = [sys.executable, "-X", "importtime", "-m", "dimscope", "--help"]
    assert "numpy" not in subprocess.run(command, capture_output=True, text=True, check=True).stderr


@pytest.mark.parametrize(
    ("text", "options"), [("0 1\n2 3\n", ["--format", "edges"]), ("1,1\n" * 20, []), ("4,7\n", [])]
)
def test_a_space_with_no_extent_gets_a_plain_answer_and_a_plot(tmp_path, capsys, text, options):
    (tmp_path / "a.txt").write_text(text)
    main(["estimate", str(tmp_path / "a.txt"), "--plot", str(tmp_path / "a.pdf"), *options])
    assert capsys.readouterr().out.startswith("Dimension 0 ")
    assert (tmp_path / "a.pdf").exists()
