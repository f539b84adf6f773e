"""The estimate against scale and from row to row, and its benchmark."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from dimscope.plots.spread import draw_growth
from dimscope.plots.style import BLUE, COLOURS, GREEN, GREY, INK, ORANGE, legend_below, page, plain_log
from dimscope.wording import with_interval

SERIES = {"as given": BLUE, "signal": GREEN}
# The panels of the benchmark, by suite and part.
PANELS = {
    ("blind", "all"): "Blind half, all 35 families",
    ("blind", "all with noise"): "Blind half, the noisy families",
    ("standard", "all"): "24 standard manifolds",
    ("eta-0.4", "all"): "The same at η = 0.4",
    ("small", "all"): "14 set aside, 500 points",
    ("large", "all"): "14 set aside, 10,000 points",
}


def _draw_answer(axes: Axes, answer: pd.Series, chosen: pd.DataFrame) -> None:
    dimension = answer["dimension"]
    shown = with_interval(dimension, (answer["low"], answer["high"]), bool(answer["calibrated"]))
    axes.axhline(dimension, color=INK, lw=0.9, zorder=1.9, label=f"answer: {shown}")
    if len(chosen):
        ends = chosen["radius"].min() / 1.04, chosen["radius"].max() * 1.04
        axes.plot(ends, [dimension] * 2, color=INK, alpha=0.25, lw=7, zorder=1.8, label="scales at which it holds")


def _draw_steps(axes: Axes, steps: pd.DataFrame, label: str, colour: str) -> None:
    axes.fill_between(steps["radius"], steps["low"], steps["high"], color=colour, alpha=0.15, lw=0)
    axes.plot(steps["radius"], steps["dimension"], "o-", color=colour, label=label)
    rough = steps[steps["calibrated"].eq(False)]
    axes.plot(rough["radius"], rough["dimension"], "o", color=colour, markerfacecolor="white")


def _draw_scales(axes: Axes, table: pd.DataFrame) -> None:
    raw = table[table["variant"] == "raw"]
    steps = raw[raw["part"] == "estimate"]
    for series, rows in steps.groupby("series"):
        _draw_steps(axes, rows, "the data as given" if series == "as given" else "their signal", SERIES[str(series)])
    smoothed = table.query("variant == 'smoothed' and part == 'estimate' and series == 'as given'")
    if len(smoothed):
        _draw_steps(axes, smoothed, "the smoothed data", ORANGE)
    drawn = pd.concat([steps, smoothed])
    if drawn["calibrated"].eq(False).any():
        axes.plot([], [], "o", color=GREY, markerfacecolor="white", label="a rough reading")
    _draw_answer(axes, raw[raw["part"] == "answer"].iloc[0], steps[steps["chosen"].eq(True)])

    axes.set(title="Dimension, as the data are thinned", xlabel="distance to the 10th neighbour", ylabel="dimension")
    if drawn["high"].max() > 5 * drawn["dimension"].min() > 0:
        plain_log(axes, "y")
    else:
        axes.set_ylim(0, 1.1 * axes.get_ylim()[1])
    if drawn["radius"].max() > 5 * drawn["radius"].min():
        plain_log(axes, "x")


def scale(table: pd.DataFrame) -> Figure:
    first = table.iloc[0]
    title = f"{first['dataset']}, {first['sample']} sample: dimension" if first["dataset"] else "Dimension"
    figure = page(f"{title} against scale", 3.6)
    curves = table[table["part"] == "curve"]
    panels = figure.subplots(1, 1 + bool(len(curves)), squeeze=False)[0]
    _draw_scales(panels[0], table)
    if curves.empty:
        legend_below(figure, panels, 3)
        return figure
    draw_growth(panels[1], curves)
    panels[1].set(xscale="log", title="Spread dimension (Dunne)", ylabel="$G(t)$")
    panels[1].set_xlabel("scale $t$ (large $t$ sees fine detail)")
    # The panels use the same colours for different things, so each has its own legend.
    for axes in panels:
        axes.legend(loc="upper left", bbox_to_anchor=(0, -0.22), borderaxespad=0)
    return figure


def _draw_local_dimensions(axes: Axes, table: pd.DataFrame, limits: tuple[float, float]) -> None:
    edges = np.geomspace(*limits, 41)
    parts = table.groupby("part")["dimension"]
    for colour, (part, dimensions) in zip(cycle(COLOURS), parts):
        label = f"part {part}, {len(dimensions) / len(table):.0%} of the rows"
        axes.hist(dimensions.clip(*limits), edges.tolist(), color=colour, alpha=0.75, label=label)
    axes.set(xlabel="dimension around a row", ylabel="rows")
    plain_log(axes, "x")
    if len(parts) > 1:
        axes.set_ylim(0, (1.1 + 0.1 * len(parts)) * axes.get_ylim()[1])
        axes.legend(loc="upper right")


def pointwise_map(table: pd.DataFrame) -> Figure:
    name = table.iloc[0]["dataset"]
    figure = page(f"{name}: dimension around each row" if name else "Dimension around each row", 3.1)
    view, counts = figure.subplots(1, 2, width_ratios=(3, 2))
    # The scale spans a factor of four at least, so that chance does not look like structure.
    low, middle, high = table["dimension"].clip(0.1).quantile([0.01, 0.5, 0.99])
    limits = min(low, middle / 2), max(high, 2 * middle)
    colours = table["dimension"].clip(*limits)
    size = float(np.clip(6000 / len(table), 3, 20))
    dots = view.scatter(table["x"], table["y"], size, colours, norm=LogNorm(*limits), lw=0, rasterized=True)
    view.set(xticks=[], yticks=[], xlabel="first principal coordinate", ylabel="second")
    view.set_aspect("equal", "datalim")
    plain_log(figure.colorbar(dots, label="dimension").ax, "y")
    _draw_local_dimensions(counts, table, limits)
    return figure


def benchmark(table: pd.DataFrame) -> Figure:
    figure = page("Mean error on data of known dimension", 4.6)
    grid = figure.subplots(2, 3, sharey=True, sharex=True)
    groups = dict(list(table.groupby(["suite", "part"])))
    for axes, (key, title) in zip(grid.T.ravel(), PANELS.items()):
        rows = groups[key]
        colours = [BLUE if method == "dimscope" else GREY for method in rows["method"]]
        errors = 100 * rows["mean_error"]
        bars = axes.barh(rows["method"], errors, color=colours)
        axes.bar_label(bars, [f"{error:,.{1 if error < 100 else 0}f}" for error in errors], padding=2, size=7)
        axes.set(title=title, xlim=(1, 500 * table["mean_error"].max()))
        plain_log(axes, "x")
    for axes in grid[-1]:
        axes.set_xlabel("error, %")
    grid[0, 0].invert_yaxis()
    return figure
