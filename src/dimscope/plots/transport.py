"""Transport curves, tangents and ranks."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import MaxNLocator
from mpl_toolkits.mplot3d.art3d import Poly3DCollection

from dimscope.plots.style import BLUE, GREEN, GREY, INK, ORANGE, legend_below, page

OUTCOMES = {"right": "#9FD0EE", "no answer": "#E4E4E4", "wrong": "#F4B183", "unknown": "#FFFFFF"}


def _items(table: pd.DataFrame, part: str) -> list[pd.DataFrame]:
    return [item for _, item in table[table["part"] == part].groupby("item")]


def surface(table: pd.DataFrame) -> Figure:
    figure = page("Transport curves stay on the family's surface; their velocities span its tangent planes", 4.2)
    axes = figure.add_subplot(projection="3d", computed_zorder=False)
    sheet = np.array([row[["x", "y", "z"]] for row in _items(table, "surface")])
    axes.plot_surface(*np.moveaxis(sheet, 2, 0), color="#D8D8D8", alpha=0.45, lw=0)
    planes = [plane[["x", "y", "z"]].to_numpy() for plane in _items(table, "plane")]
    axes.add_collection3d(Poly3DCollection(planes, facecolor=GREEN, edgecolor=GREEN, alpha=0.22, label="tangent plane"))
    looks: dict[str, dict[str, Any]] = {
        "curve": {"color": BLUE, "label": "transport curve"},
        "tangent": {"color": ORANGE, "lw": 1.1, "marker": ".", "markevery": [1], "label": "its velocity"},
        "data": {"color": INK, "ls": "", "marker": "o", "label": "a Gaussian of the data set"},
    }
    for part, look in looks.items():
        for item in _items(table, part):
            axes.plot(item["x"], item["y"], item["z"], **look)
    axes.set(xticklabels=[], yticklabels=[], zticklabels=[])
    for number, axis in enumerate((axes.xaxis, axes.yaxis, axes.zaxis), 1):
        axis.set_label_text(f"principal axis {number}")
        axis.labelpad = -10
        axis.set_major_locator(MaxNLocator(4))
    axes.view_init(42, -72)
    axes.set_box_aspect((1.7, 1.2, 0.8), zoom=1.15)
    legend_below(figure, [axes])
    return figure


def _spectrum_axes(axes: Axes) -> None:
    axes.set(yscale="log", xlabel="singular value, by rank")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))


def steps(table: pd.DataFrame) -> Figure:
    figure = page("The four steps, on the 35 Gaussians", 4.2)
    curves, tangents, rank, chart = figure.subplots(2, 2).ravel()
    frames = _items(table, "curve")
    for place, frame in enumerate(frames):
        curves.plot(frame["x"], frame["y"], color=BLUE if place in (0, len(frames) - 1) else GREY, lw=1.2)
    curves.set(title="1. A transport curve joins two signals", xlabel="position", ylabel="mass", xlim=(200, 900))
    for tangent in _items(table, "tangent"):
        tangents.plot(tangent["x"], tangent["y"], lw=1.2)
    tangents.set(
        title="2. The velocities of six curves at one signal",
        xlabel="position",
        ylabel="change of mass",
        xlim=(250, 750),
    )
    (spectrum,) = _items(table, "spectrum")
    rank.plot(spectrum["x"] + 1, spectrum["y"], "o-")
    _spectrum_axes(rank)
    rank.set(title="3. Their singular values give the dimension", ylabel="size")
    points = table[table["part"] == "training"]
    figure.colorbar(chart.scatter("x", "y", c="mu", data=points, s=16), label="μ")
    chart.set(title="4. A chart gives that many coordinates", xlabel="$φ_1$", ylabel="$φ_2$")
    chart.set_aspect("equal", "datalim")
    return figure


def data(table: pd.DataFrame) -> Figure:
    figure = page("The data set: 35 Gaussians, of 7 means and 5 widths, on 1,001 positions", 2.6)
    axes, shades = (
        figure.subplots(),
        ScalarMappable(Normalize(table["mu"].min(), table["mu"].max()), colormaps["viridis"]),
    )
    for signal in _items(table, "signal"):
        axes.plot(signal["x"], signal["y"], color=shades.to_rgba(signal["mu"].iloc[0]), lw=0.9)
    axes.set(xlabel="position", ylabel="mass", xlim=(0, 1000), ylim=(0, None))
    figure.colorbar(shades, ax=axes, label="μ")
    return figure


def spectra(table: pd.DataFrame) -> Figure:
    figure = page("At each of the 35 Gaussians, only transport tangents show a gap after two", 2.7)
    panels = figure.subplots(1, 2, sharey=True)
    for axes, part, colour in zip(panels, table["part"].unique(), (ORANGE, BLUE)):
        for spectrum in _items(table, part):
            axes.plot(spectrum["x"] + 1, spectrum["y"], "o-", color=colour, lw=0.6, ms=2, alpha=0.5)
        _spectrum_axes(axes)
        axes.set_title(part.capitalize())
    panels[0].set(ylabel="share of the first", ylim=(1e-7, 2))
    return figure


def _outcome_legend(figure: Figure, names: dict[str, str]) -> None:
    patches = [Patch(facecolor=OUTCOMES[outcome], label=name) for outcome, name in names.items()]
    figure.legend(handles=patches, loc="outside lower center", ncols=len(patches))


def sweeps(table: pd.DataFrame) -> Figure:
    figure = page("The dimension of the Gaussians as they get noisier or fewer", 2.6)
    for axes, (sweep, runs) in zip(figure.subplots(1, 2, sharey=True), table.groupby("sweep")):
        counts = runs.pivot_table("runs", "value", "outcome", fill_value=0).reindex(
            columns=list(OUTCOMES), fill_value=0
        )
        names = [f"{100 * value:g}%" if sweep == "noise" else f"{value:g}" for value in counts.index]
        for outcome in counts:
            axes.bar(
                names,
                counts[outcome],
                bottom=(counts.cumsum(axis=1) - counts)[outcome],
                color=OUTCOMES[str(outcome)],
            )
        axes.set(
            xlabel="noise on the 35, as a share of the peak" if sweep == "noise" else "number of random Gaussians",
            ylabel="runs",
        )
        axes.label_outer()
    _outcome_legend(figure, {"right": "right", "no answer": "no answer", "wrong": "wrong"})
    return figure


def comparison(table: pd.DataFrame) -> Figure:
    datasets, methods = list(table["dataset"].unique()), list(table["method"].unique())
    figure = page("Estimates of dimension on the same data", 1.0 + 0.25 * len(datasets))
    axes = figure.subplots()
    for cell in table.to_dict("records"):
        x, y = methods.index(cell["method"]), datasets.index(cell["dataset"])
        axes.add_patch(Rectangle((x - 0.48, y - 0.44), 0.96, 0.88, color=OUTCOMES[cell["outcome"]], lw=0))
        text = "–" if np.isnan(cell["dimension"]) else f"{cell['dimension']:.3g}"
        axes.text(x, y, f"≥ {text}" if cell["lower_bound"] else text, ha="center", va="center")
    names = [
        f"{row['dataset']}, $n$ = {row['n_points']:,}" + ("" if np.isnan(row["truth"]) else f", true {row['truth']:,g}")
        for row in table.drop_duplicates("dataset").to_dict("records")
    ]
    axes.set_xticks(range(len(methods)), methods)
    axes.set_yticks(range(len(datasets)), names)
    axes.set(xlim=(-0.5, len(methods) - 0.5), ylim=(len(datasets) - 0.5, -0.5), frame_on=False)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    _outcome_legend(
        figure,
        {"right": "rounds to the truth", "no answer": "no answer", "wrong": "wrong (≥ marks a lower bound)"},
    )
    return figure
