"""`dimscope estimate`."""

import argparse
import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from dimscope.cli.options import (
    PLOT_SUFFIXES,
    REPORT_SUFFIXES,
    add_report,
    add_shared,
    add_steps,
    check_output,
    load_file,
    naming,
    steps_of,
)

if TYPE_CHECKING:
    from dimscope.measure.quick import Answer, QuickRun

HELP = "a quick answer for one file"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", help="the path or URL of a table, an array, a distance matrix or an edge list; or a folder of images"
    )
    add_shared(parser, "dimension against scale")
    add_steps(parser)
    add_report(parser)
    parser.add_argument(
        "--rows",
        metavar="FILE",
        type=Path,
        help="write each row's dimension, its part, and why it was set aside (.tsv)",
    )


def _write_files(measured: "QuickRun", options: argparse.Namespace) -> None:
    if options.plot:
        from dimscope.plots.estimates import scale
        from dimscope.plots.style import draw

        draw(scale, measured.figure_table(), options.plot)
    if options.rows:
        from dimscope.io.store import write_table

        write_table(measured.estimate.table(), options.rows)
    if options.report:
        from dimscope.report.standalone import estimate_page

        estimate_page(measured).write(options.report)


def _answer(options: argparse.Namespace) -> "Answer":
    from dimscope.checks import as_count
    from dimscope.measure.quick import quick_run

    check_output("--plot", options.plot, PLOT_SUFFIXES)
    check_output("--report", options.report, REPORT_SUFFIXES)
    check_output("--rows", options.rows, (".tsv",))
    seed = as_count(options.seed, "--seed", 0)
    data = load_file(options.file, options)
    with naming(options.file):
        measured = quick_run(data, seed, steps_of(options), for_figures=bool(options.plot or options.report))
    _write_files(measured, options)
    answer, description = measured.answer(), data.notes[0]
    return replace(answer, notes=[description, *(note for note in answer.notes if note != description)])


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
