import re
import subprocess
import sys

import pytest
from catalogue import select
from helpers import ROOT
from reference import reference
from settings import ConfigError, refuse_repeated_keys, validated

from dimscope.typed_yaml import read_yaml


def settings_with(text):
    config = read_yaml((ROOT / "config.yaml").read_text())
    extra = read_yaml(text)
    config["datasets"] |= extra.pop("datasets", {})
    return validated(config | extra)


def test_scientific_notation_is_a_number():
    entry = settings_with("datasets: {a: {source: x, smoothing: 1e-3, sample_size: 2e3}}")["datasets"]["a"]
    assert (entry["smoothing"], entry["sample_size"]) == (0.001, 2000)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("datasets: {a: {source: x, smothing: 3}}", r"datasets\.a\.smothing.*'smoothing'"),
        ("ofline: true", "ofline"),
        ("seed: -1", "seed"),
        ("datasets: {a: {source: x, sample_size: many}}", r"datasets\.a\.sample_size"),
        ("datasets: {a: {smoothing: 3}}", "source"),
        ("datasets: {a: {source: 'x{3..1}'}}", r"datasets\.a\.source.*must count"),
        ("datasets: {a: {source: x, format: edges, methods: [chart]}}", r"datasets\.a.*chart.*coordinates"),
        ("datasets: {a: {source: x, metric: precomputed, smoothing: 3}}", r"datasets\.a.*smoothing.*coordinates"),
        ("datasets: {a: {simulate: {family: cats, rows: 3}}}", r"datasets\.a\.simulate\.family.*dice"),
        *(
            (f"datasets: {{a: {{source: x, where: {{site: {value}}}}}}}", r"datasets\.a\.where\.site")
            for value in ("", "null", "[]", "{}", "{min: }")
        ),
        ("run: [big6]", "run.*big5"),
        *(
            (f"datasets: {{'{name}': {{source: x}}}}", "the name")
            for name in ("../a", "=a", "<b>", "a;b", "$(a)", "{a}")
        ),
    ],
)
def test_a_mistake_is_refused_with_its_path(text, message):
    with pytest.raises(ConfigError, match=message):
        select(settings_with(text))


def test_a_missing_file_is_named_with_its_path():
    entry = select(settings_with("datasets: {a: {source: nowhere.csv}}"))["a"]
    assert re.search(r"datasets\.a\.source.*nowhere\.csv", entry.missing)


def test_stand_ins_come_only_when_asked_for_and_under_their_own_name():
    online, offline = select(settings_with("seed: 0")), select(settings_with("offline: true"))
    assert (online["dice"].name, online["dice"].data, len(online["dice"].sources)) == ("dice", "real", 10)
    assert (offline["dice"].name, offline["dice"].data, offline["dice"].sources) == (
        "dice-stand-in",
        "stand-in",
        [],
    )


def test_a_local_file_is_used_even_offline(tmp_path):
    (tmp_path / "IPIP-FFM-data-8Nov2018.zip").touch()
    entry = select(settings_with(f"{{offline: true, papers: [], run: [big5], mirror: {tmp_path}}}"))["big5"]
    assert (entry.data, entry.download) == ("real", None)


def test_the_reference_follows_the_schema():
    assert (ROOT / "docs" / "config.md").read_text() == reference(), "run `make docs`"


def test_a_repeated_key_is_refused(tmp_path):
    (tmp_path / "config.yaml").write_text("datasets:\n  a: {source: x}\nseed: 1\ndatasets:\n  b: {source: y}\n")
    with pytest.raises(ConfigError, match="datasets: line 4"):
        refuse_repeated_keys(tmp_path / "config.yaml")


def test_names_and_filters_are_as_typed_and_other_keys_keep_their_types():
    config = settings_with(
        """
        offline: no
        seed: 010
        datasets:
          007: {source: 010, where: {country: [NO, SE], site: 010, wave: 2, day: 2026-01-02, age: {max: .inf}}}
          no: {source: x, columns: [NO, 1.10], answers: {Yes: 1, No: 0}, standardise: Yes, missing: [-9, NA]}
          1.10: {source: x}
        """
    )
    first, second = config["datasets"]["007"], config["datasets"]["no"]
    assert (config["offline"], config["seed"], first["source"]) == (False, 10, "010")
    assert "1.10" in config["datasets"]
    expected = {"country": ["NO", "SE"], "site": "010", "wave": 2, "day": "2026-01-02", "age": {"max": float("inf")}}
    assert first["where"] == expected
    assert (second["columns"], second["answers"], second["standardise"]) == (["NO", "1.10"], {"Yes": 1, "No": 0}, True)


def test_the_papers_data_drop_incomplete_rows_and_other_data_do_not():
    entries = select(settings_with("{datasets: {a: {source: x}, b: {source: x}}, spread_paper: {survey: a}}"))
    assert (entries["a"].reading.gaps, entries["b"].reading.gaps) == ("drop", None)
    for name in ("big5", "big5-2014", "big5-all"):
        assert settings_with("seed: 0")["datasets"][name]["gaps"] == "drop"


def test_the_workflow_reads_its_files_and_its_arguments_as_typed(tmp_path):
    rows = [f"{('NO', 'SE', 'DK')[n % 3]},{('008', '010')[n % 2]},{n % 5},{n % 7}" for n in range(12)]
    (tmp_path / "a.csv").write_text("\n".join(["country,site,a,b", *rows]))
    (tmp_path / "config.yaml").write_text("datasets: {010: {source: a.csv, where: {country: DK}}, no: {source: a.csv}}")
    (tmp_path / "more.yaml").write_text("{papers: [], datasets: {010: {where: {country: [NO, SE]}}}}")
    arguments = ["--configfile", "more.yaml", "--config", "run=010", "datasets={010: {where: {site: 010}}}"]
    command = [sys.executable, "-m", "dimscope", "run", "--cores", "1", "--until", "prepare", *arguments]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "010: Measuring 4 rows" in done.stdout + done.stderr
    assert [folder.name for folder in (tmp_path / "results" / "data").iterdir()] == ["010"]
