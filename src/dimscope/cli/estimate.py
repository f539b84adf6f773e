"""`dimscope estimate`."""

import argparse
import json
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from dimscope.cli.options import PLOT_SUFFIXES, add_shared, check_output, load_file, naming

if TYPE_CHECKING:
    from dimscope.measure.quick import Answer

HELP = "a quick answer for one file"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", help="the path or URL of a table, an array, a distance matrix or an edge list; or a folder of images"
    )
    add_shared(parser, "dimension against scale")


def _answer(options: argparse.Namespace) -> "Answer":
    from dimscope.checks import as_count
    from dimscope.measure.quick import quick_answer

    check_output("--plot", options.plot, PLOT_SUFFIXES)
    seed = as_count(options.seed, "--seed", 0)
    data = load_file(options.file, options)
    with naming(options.file):
        answer = quick_answer(data, seed, options.plot)
    measured = data.notes[0]
    return replace(answer, notes=[measured, *(note for note in answer.notes if note != measured)])


def _headline(answer: "Answer") -> str:
    low, high = answer.interval
    interval = f"{low:.3g} to {high:.3g}" if answer.calibrated else f"rough range {low:.3g} to {high:.3g}"
    shape = f" of {answer.n_features:,} values" if answer.n_features else ""
    return f"Dimension {answer.dimension:.3g} ({interval}), from {answer.n_points:,} points{shape}."


def run(options: argparse.Namespace) -> None:
    answer = _answer(options)
    if options.json:
        print(json.dumps(asdict(answer), indent=1))
    else:
        measured, *notes = answer.notes
        print(measured, _headline(answer), *(f"- {note}" for note in notes), sep="\n")
