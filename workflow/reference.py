"""Print docs/config.md from the schema."""

import json
from collections.abc import Iterator

from settings import SCHEMA

from dimscope.schema import Schema, types_of

INTRODUCTION = """# Config reference

Generated from the config's schema by `make docs`. The config is checked before any job runs, and
an unknown key is an error. Paths start from the folder that the workflow runs in.

`--configfile FILE` and `--config KEY=VALUE` are laid over `config.yaml`. Mappings merge, lists are replaced,
and a key that is left empty goes back to its default.
"""


def _rows(schema: Schema, prefix: str = "") -> Iterator[str]:
    for key, each in schema.get("properties", {}).items():
        if "description" not in each:
            continue
        kind = " or ".join(types_of(each))
        if choices := each.get("enum") or each.get("items", {}).get("enum"):
            kind = ("list of " if kind else "") + ", ".join(f"`{choice}`" for choice in choices)
        default = f"`{json.dumps(each['default'])}`" if each.get("default", {}) != {} else ""
        yield f"| `{prefix}{key}` | {kind} | {default} | {each['description']} |"
        if key != "stand_in":
            yield from _rows(each, f"{prefix}{key}.")
        if key != "datasets" and isinstance(inner := each.get("additionalProperties"), dict):
            yield from _rows(inner, f"{prefix}{key}.NAME.")


def reference() -> str:
    parts = {
        "The run": SCHEMA,
        "A data set, under `datasets.NAME`": SCHEMA["properties"]["datasets"]["additionalProperties"],
    }
    head = "| Key | Values | Default | Meaning |\n|---|---|---|---|"
    return "\n".join(
        [
            INTRODUCTION,
            *("\n".join([f"## {title}\n", head, *_rows(part), ""]) for title, part in parts.items()),
        ]
    )


if __name__ == "__main__":
    print(reference(), end="")
