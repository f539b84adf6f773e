"""The command line. It imports the numerics only once it has work for them."""

import argparse
import json
import os
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dimscope import __version__
from dimscope.errors import InputError
from dimscope.io.settings import ReadSettings
from dimscope.io.sources import MissingSource, is_url, public_address
from dimscope.schema import Schema, SettingError, schema_of, types_of

if TYPE_CHECKING:
    from dimscope.measure.quick import Answer

PACKAGE = Path(__file__).resolve().parent
WORKFLOW = PACKAGE / "_workflow" if (PACKAGE / "_workflow").is_dir() else PACKAGE.parents[1]
READING_KEYS: dict[str, Schema] = schema_of(ReadSettings)["properties"]
PLOT_SUFFIXES = (".png", ".pdf", ".svg")


def _flag_options(key: str, schema: Schema) -> dict[str, Any]:
    """How argparse takes a reading key. The values are left as text, and `load` checks them."""
    description = schema["description"].replace("%", "%%")
    match types_of(schema):
        case ["boolean"]:
            return {"help": description, "action": argparse.BooleanOptionalAction}
        case ["array"]:
            return {"help": f"{description} Repeat the flag for each.", "action": "append", "metavar": "VALUE"}
        case ["object"]:
            return {"help": description, "metavar": "YAML"}
    if key == "columns":
        return {"help": description.replace("A list of names, or a", "A"), "metavar": "REGEX"}
    if "enum" in schema:
        return {"help": f"{description} One of {', '.join(map(repr, schema['enum']))}."}
    return {"help": description}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="dimscope", description="Measure the intrinsic dimension of data.")
    parser.add_argument("--version", action="version", version=f"dimscope {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    estimate = commands.add_parser("estimate", help="a quick answer for one file")
    add = estimate.add_argument
    add("file", help="the path or URL of a table, an array, a distance matrix or an edge list; or a folder of images")
    add("--seed", type=int, default=0, help="the seed of every random choice")
    add("--json", action="store_true", help="print the answer as JSON")
    add("--plot", metavar="FILE", type=Path, help=f"draw dimension against scale ({', '.join(PLOT_SUFFIXES)})")
    reading = estimate.add_argument_group("reading the file")
    for key, schema in READING_KEYS.items():
        reading.add_argument(f"--{key.replace('_', '-')}", **_flag_options(key, schema))

    commands.add_parser("init", help="write a starter config.yaml here")
    commands.add_parser("run", help="run the workflow here; all arguments go to Snakemake")
    return parser


def _from_yaml(key: str, text: str) -> Any:
    import yaml

    from dimscope.typed_yaml import read_yaml

    try:
        return read_yaml(text)
    except (yaml.YAMLError, ValueError):
        raise SettingError([key], f"{text!r} is not YAML of the form {{name: value}}") from None


def _reading_keys(options: argparse.Namespace) -> dict[str, Any]:
    keys = {}
    for key, schema in READING_KEYS.items():
        if (value := getattr(options, key)) is not None:
            keys[key] = _from_yaml(key, value) if types_of(schema) == ["object"] else value
    return keys


def _shown(file: str) -> str:
    return public_address(file) if is_url(file) else file


def _answer(options: argparse.Namespace) -> "Answer":
    from dimscope.checks import as_count
    from dimscope.io.loading import load
    from dimscope.measure.quick import quick_answer

    if options.plot and (options.plot.suffix.lower() not in PLOT_SUFFIXES or not options.plot.parent.is_dir()):
        raise InputError(f"--plot needs a file in an existing folder that ends in {', '.join(PLOT_SUFFIXES)}")
    seed = as_count(options.seed, "--seed", 0)
    data = load(options.file, **_reading_keys(options))
    try:
        answer = quick_answer(data, seed, options.plot)
    except InputError as error:
        raise InputError(f"{_shown(options.file)}: {error}") from None
    measured = data.notes[0]
    return replace(answer, notes=[measured, *(note for note in answer.notes if note != measured)])


def _headline(answer: "Answer") -> str:
    low, high = answer.interval
    interval = f"{low:.3g} to {high:.3g}" if answer.calibrated else f"rough range {low:.3g} to {high:.3g}"
    shape = f" of {answer.n_features:,} values" if answer.n_features else ""
    return f"Dimension {answer.dimension:.3g} ({interval}), from {answer.n_points:,} points{shape}."


def _estimate(options: argparse.Namespace) -> None:
    try:
        answer = _answer(options)
    except MissingSource:
        sys.exit(f"dimscope: {options.file}: No such file or directory")
    except (InputError, OSError) as error:
        sys.exit(f"dimscope: {error}")
    except MemoryError:
        sys.exit(f"dimscope: {_shown(options.file)} does not fit in the memory that is available")
    if options.json:
        print(json.dumps(asdict(answer), indent=1))
    else:
        measured, *notes = answer.notes
        print(measured, _headline(answer), *(f"- {note}" for note in notes), sep="\n")


def _init() -> None:
    try:
        with Path("config.yaml").open("xb") as file:
            file.write((WORKFLOW / "workflow" / "starter.yaml").read_bytes())
    except OSError as error:
        sys.exit(f"dimscope: config.yaml was not written: {error.strerror}")
    print("Wrote config.yaml. Add your data to it, then run: dimscope run --cores all")


def _run(arguments: list[str]) -> None:
    def shipped(argument: str) -> str:
        ours = argument.startswith("profiles/") and not Path(argument).exists() and (WORKFLOW / argument).is_dir()
        return str(WORKFLOW / argument) if ours else argument

    start = [sys.executable, "-m", "snakemake", "--snakefile", str(WORKFLOW / "Snakefile")]
    os.execv(sys.executable, [*start, *map(shipped, arguments)])


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments[:1] == ["run"]:
        _run(arguments[1:])
    options = _parser().parse_args(arguments)
    if options.command == "init":
        _init()
    else:
        _estimate(options)
