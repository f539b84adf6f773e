"""Validate the config and fill in its defaults. Only Snakemake's own dependencies may be used here."""

import copy
import difflib
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import jsonschema
import yaml

Settings = dict[str, Any]
SCHEMA = yaml.safe_load(Path(__file__).with_name("config.schema.yaml").read_text(encoding="utf-8"))
# A name becomes part of paths and of job scripts.
NAME = re.compile(r"\w(?:[\w.\-]| (?=\w)){0,79}(?<!\.)")
WORDS = {"true": True, "yes": True, "false": False, "no": False}


class ConfigError(ValueError):
    def __init__(self, path: list[Any], problem: str) -> None:
        super().__init__(f"Error in the config at {'.'.join(map(str, path)) or 'the top'}: {problem}")


def suggestion(word: str, known: Any) -> str:
    close = difflib.get_close_matches(word.lower(), list(known), n=1)
    return f"did you mean {close[0]!r}?" if close else f"the choices are {', '.join(known)}"


def _as_meant(value: Any, types: list[str]) -> Any:
    """YAML 1.1 reads 1e-3 as text, and `--config` reads nested values so."""
    if isinstance(value, str) and "boolean" in types and "string" not in types:
        return WORDS.get(value.lower(), value)
    if isinstance(value, str) and (types[:1] == ["number"] or types[:1] == ["integer"]):
        with suppress(ValueError):
            number = float(value)
            value = number if abs(number) < float("inf") else value
    if isinstance(value, float) and value.is_integer() and "integer" in types:
        return int(value)
    if types == ["string"] and type(value) is int:
        return str(value)
    return [value] if types == ["array"] and not isinstance(value, list | dict) else value


def _complete(value: Any, schema: Settings, path: list[Any]) -> Any:
    """A key that is left empty counts as absent, so an empty key unsets a value from config.yaml."""
    types = schema.get("type", [])
    value = _as_meant(value, [types] if isinstance(types, str) else types)
    if isinstance(value, list):
        return [_complete(item, schema.get("items", {}), [*path, place]) for place, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    known, others = schema.get("properties", {}), schema.get("additionalProperties", {})
    for key in value:
        if others is False and key not in known:
            raise ConfigError([*path, key], f"unknown key; {suggestion(str(key), known)}")
    defaults = {key: copy.deepcopy(each["default"]) for key, each in known.items() if "default" in each}
    given = {str(key): each for key, each in value.items() if each is not None}
    return {key: _complete(each, known.get(key, others), [*path, key]) for key, each in (defaults | given).items()}


def refuse_repeated_keys(file: Path) -> None:
    """YAML keeps the last of two equal keys, so a second `datasets:` would silently replace the first."""
    pending = [yaml.compose(file.read_bytes())]
    while pending:
        if isinstance(node := pending.pop(), yaml.MappingNode):
            keys = [key.value for key, _ in node.value]
            for place, (key, value) in enumerate(node.value):
                if key.value in keys[:place]:
                    raise ConfigError(
                        [key.value],
                        f"line {key.start_mark.line + 1} of {file} repeats this key; merge the two",
                    )
                pending.append(value)


def validated(config: Settings) -> Settings:
    settings = _complete(config, SCHEMA, [])
    if error := jsonschema.exceptions.best_match(jsonschema.Draft202012Validator(SCHEMA).iter_errors(settings)):
        raise ConfigError(list(error.absolute_path), error.message)
    for name, entry in settings["datasets"].items():
        if not NAME.fullmatch(name) or name.endswith("-stand-in"):
            problem = "may hold only letters, digits, single spaces, '-', '_' and '.', and not end in '-stand-in'"
            raise ConfigError(["datasets"], f"the name {name!r} {problem}")
        if ("source" in entry) == ("simulate" in entry):
            raise ConfigError(["datasets", name], "give either `source` or `simulate`")
        if "anchors" in entry and "precision" in entry:
            raise ConfigError(["datasets", name], "give either `anchors` or `precision`")
        needs_coordinates = "smoothing" in entry or {"transport", "chart"} & set(entry["methods"])
        if needs_coordinates and (entry.get("metric") == "precomputed" or entry.get("format") == "edges"):
            raise ConfigError(
                ["datasets", name], "smoothing, transport and charts need coordinates, not just distances"
            )
    return settings
