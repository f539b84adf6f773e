"""Transport curves, tangents and ranks."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import MaxNLocator
from mpl_toolkits.mplot3d.art3d import Poly3DCollection

from dimscope.plots.style import BLUE, GREEN, GREY, INK, ORANGE, legend_below, literal, page

OUTCOMES = {"right": "#9FD0EE", "no answer": "#E4E4E4", "wrong": "#F4B183", "unknown": "#FFFFFF"}
MARKS = {"lower_bound": "*", "rough": "†"}  # by the column that asks for each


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


def _draw_curve(axes: Axes, frames: list[pd.DataFrame]) -> None:
    for number, frame in enumerate(frames):
        is_end = number in (0, len(frames) - 1)
        axes.plot(frame["x"], frame["y"], color=BLUE if is_end else GREY, lw=1.2)
    axes.set(xlabel="position", ylabel="mass", xlim=(200, 900))


def steps(table: pd.DataFrame) -> Figure:
    figure = page("The four steps, on the 35 Gaussians", 4.2)
    curves, tangents, rank, chart = figure.subplots(2, 2).ravel()

    curves.set_title("1. A transport curve joins two signals")
    _draw_curve(curves, _items(table, "curve"))

    tangents.set_title("2. The velocities of six curves at one signal")
    for tangent in _items(table, "tangent"):
        tangents.plot(tangent["x"], tangent["y"], lw=1.2)
    tangents.set(xlabel="position", ylabel="change of mass", xlim=(250, 750))

    rank.set(title="3. Their singular values give the dimension", ylabel="size")
    (spectrum,) = _items(table, "spectrum")
    rank.plot(spectrum["x"] + 1, spectrum["y"], "o-")
    _spectrum_axes(rank)

    chart.set(title="4. A chart gives that many coordinates", xlabel="$φ_1$", ylabel="$φ_2$")
    dots = chart.scatter("x", "y", c="mu", data=table[table["part"] == "training"], s=16)
    figure.colorbar(dots, label="μ")
    chart.set_aspect("equal", "datalim")
    return figure


def data(table: pd.DataFrame) -> Figure:
    figure = page("The data set: 35 Gaussians, of 7 means and 5 widths, on 1,001 positions", 2.6)
    axes = figure.subplots()
    shades = ScalarMappable(Normalize(table["mu"].min(), table["mu"].max()), "viridis")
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


def _outcome_legend(figure: Figure, right: str, *others: Artist) -> None:
    labels = {"right": right, "no answer": "no answer", "wrong": "wrong"}
    patches = [Patch(facecolor=OUTCOMES[outcome], label=label) for outcome, label in labels.items()]
    figure.legend(handles=[*patches, *others], loc="outside lower center", ncols=len(patches) + len(others))


def sweeps(table: pd.DataFrame) -> Figure:
    figure = page("The dimension of the Gaussians as they get noisier or fewer", 2.6)
    for axes, (sweep, runs) in zip(figure.subplots(1, 2, sharey=True), table.groupby("sweep")):
        counts = runs.pivot_table("runs", "value", "outcome", fill_value=0)
        counts = counts.reindex(columns=list(OUTCOMES), fill_value=0)
        bottoms = counts.cumsum(axis=1) - counts
        if sweep == "noise":
            names = [f"{100 * value:g}%" for value in counts.index]
            axes.set_xlabel("noise on the 35, as a share of the peak")
        else:
            names = [f"{value:g}" for value in counts.index]
            axes.set_xlabel("number of random Gaussians")
        for outcome, colour in OUTCOMES.items():
            axes.bar(names, counts[outcome], bottom=bottoms[outcome], color=colour)
        axes.set_ylabel("runs")
        axes.label_outer()
    _outcome_legend(figure, "right")
    return figure


def _dataset_label(row: pd.Series) -> str:
    label = f"{literal(row['dataset'])}, $n$ = {row['n_points']:,}"
    return label if pd.isna(row["truth"]) else f"{label}, true {row['truth']:,g}"


def comparison(table: pd.DataFrame) -> Figure:
    datasets = list(table["dataset"].unique())
    methods = list(table["method"].unique())
    figure = page("Estimates of dimension on the same data", 1.0 + 0.25 * len(datasets))
    axes = figure.subplots()
    for cell in table.to_dict("records"):
        x, y = methods.index(cell["method"]), datasets.index(cell["dataset"])
        axes.add_patch(Rectangle((x - 0.48, y - 0.44), 0.96, 0.88, color=OUTCOMES[cell["outcome"]], lw=0))
        text = "–" if np.isnan(cell["dimension"]) else f"{cell['dimension']:.3g}"
        text += "".join(mark for column, mark in MARKS.items() if cell.get(column))
        weight = "bold" if cell["outcome"] == "right" else "normal"  # the two colours are one grey in print
        axes.text(x, y, text, ha="center", va="center", weight=weight)
    labels = [_dataset_label(row) for _, row in table.drop_duplicates("dataset").iterrows()]
    axes.set_xticks(range(len(methods)), methods)
    axes.set_yticks(range(len(datasets)), labels)
    axes.set(xlim=(-0.5, len(methods) - 0.5), ylim=(len(datasets) - 0.5, -0.5), frame_on=False)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    footnote = Line2D([], [], ls="", label="* the peak is near its ceiling   † rough")
    _outcome_legend(figure, "rounds to the truth (bold)", footnote)
    return figure
