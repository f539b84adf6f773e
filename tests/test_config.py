import re

import pytest
import yaml
from catalogue import select
from helpers import ROOT
from reference import reference
from settings import ConfigError, refuse_repeated_keys, validated


def settings_with(text):
    config = yaml.safe_load((ROOT / "config.yaml").read_text())
    extra = yaml.safe_load(text)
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
