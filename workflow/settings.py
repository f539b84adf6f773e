"""Validate the config and fill in its defaults. Only Snakemake's own dependencies may be used here."""

import re
from pathlib import Path
from typing import Any

import yaml
from snakemake.common.configfile import load_configfile
from snakemake.utils import update_config

from dimscope import schema
from dimscope.datasets.simulated import FAMILIES
from dimscope.estimate.steps import STEP_NAMES
from dimscope.io.settings import ReadSettings
from dimscope.measure.methods import METHODS
from dimscope.measure.settings import CompareSettings, MeasureSettings
from dimscope.typed_yaml import read_yaml

Config = dict[str, Any]
READ_KEYS = schema.schema_of(ReadSettings)["properties"]
MEASURE_KEYS = schema.schema_of(MeasureSettings)["properties"]
# A name becomes part of paths and of job scripts.
NAME = re.compile(r"\w(?:[\w.\-]| (?=\w)){0,79}(?<!\.)")


def _whole_schema() -> schema.Schema:
    whole = yaml.safe_load(Path(__file__).with_name("config.schema.yaml").read_text(encoding="utf-8"))
    run_keys = whole["properties"]
    run_keys["seed"]["default"] = MeasureSettings.seed
    run_keys["device"]["default"] = MeasureSettings.device
    dataset_keys = run_keys["datasets"]["additionalProperties"]["properties"]
    dataset_keys.update(READ_KEYS)
    dataset_keys.update(MEASURE_KEYS)
    dataset_keys["compare"]["properties"] = schema.schema_of(CompareSettings)["properties"]
    for key in ("simulate", "stand_in"):
        dataset_keys[key]["properties"]["family"]["enum"] = list(FAMILIES)
    return whole


SCHEMA = _whole_schema()


class ConfigError(ValueError):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"Error in the config at {key or 'the top'}: {problem}")


def refuse_repeated_keys(file: Path) -> None:
    """YAML keeps the last of two equal keys, so a second `datasets:` would silently replace the first."""
    pending = [yaml.compose(file.read_bytes())]
    while pending:
        if isinstance(node := pending.pop(), yaml.MappingNode):
            keys = [key.value for key, _ in node.value]
            for place, (key, value) in enumerate(node.value):
                if key.value in keys[:place]:
                    line = key.start_mark.line + 1
                    raise ConfigError(key.value, f"line {line} of {file} repeats this key; merge the two")
                pending.append(value)


def _read_config(file: Path) -> Config:
    """A file that asks for Snakemake's templates is left to it."""
    refuse_repeated_keys(file)
    config = read_yaml(file.read_bytes())
    return load_configfile(file) if "__use_yte__" in config else config


def config_as_typed(workflow: Any) -> Config:
    """Snakemake has made NO false and 010 a number, so the files and `--config` are read again, in its order."""
    given = workflow.config_settings
    in_snakefile = [] if given.replace_workflow_config else workflow.configfiles[len(given.configfiles) :]
    config: Config = {}
    for file in [*in_snakefile, *given.configfiles]:
        update_config(config, _read_config(Path(file)))
    update_config(config, given.config or {})
    for argument in given.config_args:  # of these, Snakemake converts only a lone number
        key, _, text = argument.partition("=")
        if type(config.get(key)) in (int, float):
            config[key] = schema.as_typed(text)
    return config


def compare_settings(keys: Config) -> CompareSettings | None:
    """From the validated keys of a data set; None if it is measured whole."""
    compare = keys.get("compare", "by" in keys)
    if isinstance(compare, bool):
        return CompareSettings() if compare else None
    return CompareSettings(**compare)


def _check_comparison(name: str, keys: Config, comparing: CompareSettings) -> None:
    if sum([comparing.window is not None, comparing.datasets is not None, "by" in keys]) > 1:
        raise ConfigError(f"datasets.{name}", "give only one of `by`, `compare.window` and `compare.datasets`")
    if "simulate" in keys and not comparing.window:
        raise ConfigError(f"datasets.{name}", "simulated data can be compared only by `compare.window`")
    unused = READ_KEYS | MEASURE_KEYS if comparing.datasets else MEASURE_KEYS
    for key, description in unused.items():
        if key not in STEP_NAMES and keys.get(key) != description.get("default"):
            raise ConfigError(f"datasets.{name}.{key}", "it does not apply to a comparison")


def _check_dataset(name: str, keys: Config) -> None:
    if not NAME.fullmatch(name) or name.endswith("-stand-in"):
        problem = "may hold only letters, digits, single spaces, '-', '_' and '.', and not end in '-stand-in'"
        raise ConfigError("datasets", f"the name {name!r} {problem}")
    comparing = compare_settings(keys)
    if sum(["source" in keys, "simulate" in keys, bool(comparing and comparing.datasets)]) != 1:
        raise ConfigError(f"datasets.{name}", "give either `source` or `simulate`, or else `compare.datasets`")
    if comparing:
        _check_comparison(name, keys, comparing)
    if "anchors" in keys and "precision" in keys:
        raise ConfigError(f"datasets.{name}", "give either `anchors` or `precision`")
    steps = [method for method in keys["methods"] if METHODS[method].needs_coordinates]
    if "smoothing" in keys:
        steps.append("smoothing")
    if steps and (keys.get("metric") == "precomputed" or keys.get("format") == "edges"):
        raise ConfigError(f"datasets.{name}", f"`{steps[0]}` needs coordinates, not just distances")


def validated(config: Config) -> Config:
    try:
        checked = schema.validated(config, SCHEMA)
    except schema.SettingError as error:
        raise ConfigError(error.key, error.problem) from None
    for name, keys in checked["datasets"].items():
        _check_dataset(name, keys)
    return checked


def read_settings(keys: Config) -> ReadSettings:
    """From the validated keys of a data set."""
    return ReadSettings(**{key: value for key, value in keys.items() if key in READ_KEYS})


def measure_settings(keys: Config, config: Config) -> MeasureSettings:
    """From the validated keys of a data set, and those of the run."""
    own = {key: value for key, value in keys.items() if key in MEASURE_KEYS}
    return MeasureSettings(seed=config["seed"], device=config["device"], **own)
