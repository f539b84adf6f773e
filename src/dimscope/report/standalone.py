"""The page of a command: one file, whose links hold the PDFs and tables themselves. It loads the numerics."""

from dataclasses import fields, replace
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

import pandas as pd

from dimscope.io.store import write_table
from dimscope.measure.comparison import Comparison, figure_table, record_of
from dimscope.measure.measurement import Measurement
from dimscope.measure.quick import QuickRun
from dimscope.plots.style import draw
from dimscope.report.answers import Answer
from dimscope.report.blocks import Figure, Link, data_address
from dimscope.report.captions import caption_of
from dimscope.report.page import Page
from dimscope.version import __version__


def embedded_figure(name: str, plot: str, table: pd.DataFrame) -> Figure:
    """`plot` names the function of `dimscope.plots` that draws the table, as in "estimates.scale"."""
    stem = name.removeprefix("datasets/").replace("/", "-")
    with TemporaryDirectory(prefix="dimscope-") as folder:
        png, pdf, tsv = (Path(folder, f"figure.{suffix}") for suffix in ("png", "pdf", "tsv"))
        draw(resolve_name(f"dimscope.plots.{plot}"), table, png, pdf)
        write_table(table, tsv)
        files = [
            Link("PDF", data_address(pdf.read_bytes(), "application/pdf"), f"{stem}.pdf"),
            Link("Table", data_address(tsv.read_bytes(), "text/tab-separated-values"), f"{stem}.tsv"),
        ]
        return Figure(name, caption_of(plot), png.read_bytes(), files)


def as_answer(measurement: Measurement) -> Answer:
    """What `read_answer` would make of its record."""
    shared = [each.name for each in fields(Answer) if hasattr(measurement, each.name)]
    return Answer(version=__version__, **{name: getattr(measurement, name) for name in shared})


def estimate_page(run: QuickRun) -> Page:
    stem = f"datasets/{run.data.provenance.dataset}/global"
    assert run.estimate.view
    figures = [
        embedded_figure(f"{stem}-scale", "estimates.scale", run.figure_table()),
        embedded_figure(f"{stem}-pointwise", "estimates.pointwise_map", run.estimate.view()),
    ]
    answers = [as_answer(outcome.measurement) for outcome in (run.estimate, run.spread)]
    return Page(answers, figures=figures, has_files=False)


def comparison_page(comparison: Comparison) -> Page:
    record = record_of(comparison)
    name = record.provenance.dataset or "the files"
    record = replace(record, provenance=replace(record.provenance, dataset=name))
    figure = embedded_figure(f"datasets/{name}/groups", "comparisons.groups", figure_table(comparison))
    return Page([], figures=[figure], comparisons=[record], has_files=False)
