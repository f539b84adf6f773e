import tomllib

import pytest
import yaml
from helpers import ROOT
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
WANTED = {
    each.name: each.specifier
    for each in map(Requirement, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["benchmark"])
}
WANTED["python"] = SpecifierSet(PROJECT["requires-python"])
PYPI_NAMES = {"matplotlib-base": "matplotlib", "ml_dtypes": "ml-dtypes", "pytorch-cpu": "torch"}


def pins(name):
    environment = yaml.safe_load((ROOT / f"envs/{name}.yaml").read_text())
    assert environment["channels"] == ["conda-forge"]
    lines = [
        line for entry in environment["dependencies"] for line in (entry["pip"] if isinstance(entry, dict) else [entry])
    ]
    pairs = [line.replace("==", "=").split("=") for line in lines if line != "pip"]
    return {PYPI_NAMES.get(package, package): version for package, version in pairs}


ENVIRONMENTS = {path.stem: pins(path.stem) for path in (ROOT / "envs").glob("*.yaml")}


@pytest.mark.parametrize("name", ENVIRONMENTS)
def test_each_pin_meets_the_projects_requirement_and_the_other_environments(name):
    for package, version in ENVIRONMENTS[name].items():
        assert WANTED[package].contains(f"{version}.999"), package
        assert {each.get(package, version) for each in ENVIRONMENTS.values()} == {version}


def test_every_dependency_that_a_job_uses_is_in_an_environment_and_torch_in_few():
    # Snakemake is the launcher, and POT serves only the Python functions on pairs of images.
    assert set(WANTED).difference(*ENVIRONMENTS.values()) == {"snakemake", "pot"}
    assert {name for name, packages in ENVIRONMENTS.items() if "torch" in packages} == {"train", "benchmark"}


def test_the_core_environment_has_the_arrow_that_reads_parquet():
    assert "pyarrow-core" not in (ROOT / "envs/core.yaml").read_text()
