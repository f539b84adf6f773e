"""The calibrated estimate, its benchmark, and the controls on the spread peak."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from dimscope.plots.spread import draw_growth
from dimscope.plots.style import BLUE, GREY, GUIDE, INK, ORANGE, VARIANTS, legend_below, page

SUITES = {
    "standard": "24 standard manifolds\n2,500 points",
    "small": "14 set aside\n500 points",
    "large": "14 set aside\n10,000 points",
    "noisy": "14 set aside, noisy\n2,500 points",
}


def _plain_log(axes: Axes) -> None:
    axes.set_xscale("log")
    low, high = axes.get_xlim()
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 150 * low else (1,)))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())


def scale(table: pd.DataFrame) -> Figure:
    first = table.iloc[0]
    figure = page(f"{first['dataset']}, {first['sample']} sample: dimension against scale", 3.2)
    curves, estimates = table[table["part"] == "curve"], table[table["part"] == "estimate"]
    panels = figure.subplots(1, 1 + bool(len(curves)), squeeze=False)[0]
    for variant, rows in estimates.dropna(subset="radius").groupby("variant"):
        look = VARIANTS[str(variant)]
        panels[0].fill_between(rows["radius"], rows["low"], rows["high"], color=look["color"], alpha=0.18, lw=0)
        rough = "" if rows["calibrated"].iloc[0] else " (rough)"
        label = f"{variant}: {rows['dimension'].iloc[0]:.3g} between neighbours{rough}"
        panels[0].plot(rows["radius"], rows["dimension"], marker="o", label=label, **look)
    panels[0].set(title="Calibrated estimate, with its 95% interval", ylabel="dimension", ylim=(0, None))
    panels[0].set_xlabel("distance to the 10th neighbour, as the data are thinned")
    if len(curves):
        draw_growth(panels[1], curves)
        panels[1].set(
            xscale="log",
            title="Spread dimension",
            xlabel="scale $t$ (large $t$ sees fine detail)",
            ylabel="$G(t)$",
        )
    legend_below(figure, panels, len(panels))
    return figure


def _peaks(axes: Axes, rows: pd.DataFrame, line: str = "-") -> None:
    rows = rows.sort_values("x")
    bound = rows["lower_bound"].astype(bool)
    axes.plot(rows["x"], rows["y"], ls=line, color=BLUE)
    axes.plot("x", "y", "o", data=rows[~bound], color=BLUE, label="smoothed peak")
    axes.plot("x", "y", "^", data=rows[bound], color=BLUE, ms=5, label="the same, a lower bound")
    axes.plot(rows["x"], rows["ceiling"], label="ceiling", **GUIDE)
    axes.set(ylabel="peak of $G$", ylim=(0, 1.08 * rows["ceiling"].max()))


def controls(table: pd.DataFrame) -> Figure:
    first, found = table.iloc[0], dict(list(table.groupby("control")))
    full = "shuffled" in found
    title = f"{first['dataset']}: controls on the peak at n = {first['n_points']:,} and k = {first['k']:,}"
    figure = page(title, 4.8 if full else 2.8)
    panels = figure.subplot_mosaic("kkknnn;mmssee" if full else "kn")
    for key, name in (
        ("k", "neighbours in the smoothing, $k$"),
        ("n", "points, $n$, smoothed over the same share"),
    ):
        _peaks(panels[key], found[key])
        _plain_log(panels[key])
        panels[key].set(xlabel=name, title=f"Against ${key}$")
    if full:
        models, seeds, spectrum = panels["m"], panels["s"], panels["e"]
        _peaks(models, found["model"])
        models.axline((0, 0), slope=1, color=INK, lw=0.8, label="truth")
        models.axhline(first["y"], color=BLUE, lw=0.9, ls="--", label="the data")
        models.axhline(found["shuffled"]["y"].item(), color=ORANGE, lw=1.1, ls="--", label="shuffled columns")
        models.set(title="Models of known dimension", xlabel="factors in the model", xticks=found["model"]["x"])
        draws = pd.concat([found["global"], found["local"]])
        _peaks(seeds, draws.assign(x=(draws["control"] == "local") + 0.12 * (draws["x"] - draws["x"].mean())), "")
        seeds.set(title="Other seeds and centres", xlim=(-0.6, 1.6), xlabel="sample")
        seeds.set_xticks([0, 1], ["global", "local"])
        spectrum.plot("x", "y", "s-", data=found["eigenvalue"].head(12), color=INK, ms=3, lw=0.9, label="eigenvalue")
        spectrum.plot("x", "y", "--", data=found["chance"].head(12), color=ORANGE, lw=1.1, label="shuffled columns")
        spectrum.set(
            title="Parallel analysis",
            xlabel="rank",
            ylabel="eigenvalue",
            ylim=(0, None),
            xticks=range(1, 12, 2),
        )
    legend_below(figure, panels.values(), 4)
    return figure


def benchmark(table: pd.DataFrame) -> Figure:
    figure = page("Mean error, and seconds for each fit, on manifolds of known dimension", 3.9)
    grid = figure.subplots(2, table["suite"].nunique(), sharey=True, sharex="row", squeeze=False)
    for (errors, times), (suite, rows) in zip(grid.T, table.groupby("suite", sort=False)):
        colours = [BLUE if method == "dimscope" else GREY for method in rows["method"]]
        errors.bar_label(
            errors.barh(rows["method"], 100 * rows["mean_error"], color=colours),
            fmt="%.1f",
            padding=2,
            size=7,
        )
        times.bar_label(
            times.barh(rows["method"], rows["seconds"], color=colours, log=True),
            fmt="%.2g",
            padding=2,
            size=7,
        )
        errors.set(title=SUITES[str(suite)], xlabel="error, %", xlim=(0, 130 * table["mean_error"].max()))
        times.set(xlabel="seconds", xlim=(table["seconds"].min() / 3, 12 * table["seconds"].max()))
    grid[0, 0].invert_yaxis()
    return figure
