"""Settings are declared once, as fields of a dataclass. The config's schema and the flags follow from them.

The workflow's launcher imports this module, so it may use only Snakemake's own dependencies.
"""

import copy
import difflib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import field, fields
from math import isfinite
from typing import Any

from dimscope.errors import InputError

Schema = dict[str, Any]
BOOLEAN_WORDS = {"true": True, "yes": True, "false": False, "no": False, "on": True, "off": False}


class SettingError(InputError):
    def __init__(self, path: list[Any], problem: str) -> None:
        self.key, self.problem = ".".join(map(str, path)), problem
        super().__init__(f"`{self.key}`: {problem}" if self.key else problem)


def setting(description: str, **schema: Any) -> Any:
    """A field that users can set. `schema` holds its JSON Schema keywords; with no `default` it is None."""
    schema = {"description": description, **schema}
    return field(default_factory=lambda: copy.deepcopy(schema.get("default")), metadata=schema)


def schema_of(settings: Any) -> Schema:
    """The JSON Schema of a dataclass of settings."""
    properties = {each.name: dict(each.metadata) for each in fields(settings) if each.metadata}
    return {"type": "object", "additionalProperties": False, "properties": properties}


def types_of(schema: Schema) -> list[str]:
    types = schema.get("type", [])
    return [types] if isinstance(types, str) else types


def suggestion(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word.lower(), list(known), n=1)
    return f"did you mean {close[0]!r}?" if close else f"the choices are {', '.join(known)}"


def as_typed(text: str) -> str | float | bool:
    """A number or a truth value only if that is spelt the same way, so that NO, 010 and 1.10 can still be names."""
    for kind in (int, float):
        with suppress(ValueError):
            if str(kind(text)) == text and isfinite(kind(text)):
                return kind(text)
    return {"true": True, "false": False}.get(text, text)


def _as_meant(value: Any, types: list[str]) -> Any:
    """Values such as 1e-3 and `no` arrive as text, and only their key tells what they mean."""
    if hasattr(value, "tolist"):  # an array, an index or a scalar of NumPy
        value = value.tolist()
    if isinstance(value, tuple | range):
        value = list(value)
    if isinstance(value, str) and "boolean" in types and "string" not in types:
        return BOOLEAN_WORDS.get(value.lower(), value)
    if isinstance(value, str) and types[:1] in (["number"], ["integer"]):
        with suppress(ValueError):
            value = float(value) if isfinite(float(value)) else value
    if isinstance(value, float) and value.is_integer() and "integer" in types:
        return int(value)
    if types == ["string"] and type(value) in (int, float):
        return str(value)
    if types == ["array"] and not isinstance(value, list | dict):
        return [value]
    return value


def _completed(value: Any, schema: Schema, path: list[Any]) -> Any:
    """A key that is left empty counts as absent, so an empty key unsets a value from config.yaml.

    A column of a filter is no such key: with no value it would filter nothing.
    """
    value = _as_meant(value, types_of(schema))
    if isinstance(value, str) and "aliases" in schema:
        return schema["aliases"].get(value.lower(), value.lower())
    if isinstance(value, list):
        return [_completed(item, schema.get("items", {}), [*path, place]) for place, item in enumerate(value)]
    if not isinstance(value, dict):
        return value
    known = schema.get("properties", {})
    others = schema.get("additionalProperties", {})
    for key, each in value.items():
        if each is None and key not in known and others and others.get("type") != "object":
            raise SettingError([*path, key], "it has no value")
        if others is False and key not in known:
            raise SettingError([*path, key], f"unknown key; {suggestion(str(key), known)}")
    merged = {key: copy.deepcopy(each["default"]) for key, each in known.items() if "default" in each}
    merged.update({str(key): each for key, each in value.items() if each is not None})
    return {key: _completed(each, known.get(key, others), [*path, key]) for key, each in merged.items()}


def validated(keys: dict[str, Any], schema: Schema) -> dict[str, Any]:
    """The keys as they were meant, with defaults filled in. A mistake is refused with its path."""
    import jsonschema

    completed = _completed(keys, schema, [])
    error = jsonschema.exceptions.best_match(jsonschema.Draft202012Validator(schema).iter_errors(completed))
    if error:
        raise SettingError(list(error.absolute_path), error.message)
    return completed
