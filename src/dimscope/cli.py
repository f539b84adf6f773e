"""The command line. It imports the numerics only once it has work for them."""

import argparse
import json
import os
import sys
from contextlib import suppress
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
WORKFLOW = PACKAGE / "_workflow" if (PACKAGE / "_workflow").is_dir() else PACKAGE.parents[1]
SETTINGS = ("columns", "missing", "standardise", "metric", "format", "member", "decimal", "header")
PLOT_SUFFIXES = (".png", ".pdf", ".svg")


def _missing_code(text: str) -> float | str:
    with suppress(ValueError):
        return float(text)
    return text


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="dimscope", description="Measure the intrinsic dimension of data.")
    commands = parser.add_subparsers(dest="command", required=True)
    estimate = commands.add_parser("estimate", help="a quick answer for one file")
    add, switch = estimate.add_argument, argparse.BooleanOptionalAction
    add("file", type=Path, help="a table, an array, a folder of images, a distance matrix or an edge list")
    add("--columns", metavar="REGEX", help="use the columns whose whole name matches")
    add("--missing", metavar="VALUE", type=_missing_code, action="append", help="a code for a missing value")
    add("--standardise", action=switch, help="scale each column to unit variance")
    add("--metric", help="a SciPy metric, or 'precomputed' for a distance matrix (default: euclidean)")
    add("--format", choices=["edges", "snake-eyes"], help="where the file's name does not tell")
    add("--member", help="the sheet, array or file to read, if there are several")
    add("--decimal", choices=[".", ","], help="the decimal mark, if the file leaves it open")
    add("--header", action=switch, help="whether a row names the columns, if the file leaves it open")
    add("--seed", type=int, default=0)
    add("--json", action="store_true", help="print the answer as JSON")
    add("--plot", metavar="FILE", type=Path, help="draw dimension against scale (.png, .pdf or .svg)")
    commands.add_parser("init", help="write a starter config.yaml here")
    commands.add_parser("run", help="run the workflow here; all arguments go to Snakemake")
    return parser


def _estimate(options: argparse.Namespace) -> None:
    from dimscope.checks import InputError, as_count
    from dimscope.measure.quick import quick_answer

    if options.plot and (options.plot.suffix.lower() not in PLOT_SUFFIXES or not options.plot.parent.is_dir()):
        sys.exit(f"dimscope: --plot needs a file in an existing folder that ends in {', '.join(PLOT_SUFFIXES)}")
    settings = {key: getattr(options, key) for key in SETTINGS if getattr(options, key) is not None}
    try:
        answer = quick_answer(options.file, settings, as_count(options.seed, "--seed", 0), options.plot)
    except (InputError, OSError) as error:
        sys.exit(f"dimscope: {error}")
    except MemoryError:
        sys.exit(f"dimscope: {options.file} does not fit in the memory that is available")
    if options.json:
        print(json.dumps(answer, indent=1))
        return
    shape = f" of {answer['n_features']:,} values" if answer["n_features"] else ""
    low, high = answer["interval"]
    print(f"Dimension {answer['dimension']:.3g} ({low:.3g} to {high:.3g}), from {answer['n_points']:,} points{shape}.")
    print(*(f"- {note}" for note in answer["notes"]), sep="\n")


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
    _init() if options.command == "init" else _estimate(options)
