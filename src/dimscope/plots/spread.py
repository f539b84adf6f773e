"""Spread curves, and the figures of Dunne's paper."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dimscope.plots.style import COLOURS, GUIDE, INK, VARIANTS, legend_below, page


def _panels(figure: Figure) -> tuple[Axes, Axes]:
    growth, ratio = figure.subplots(1, 2)
    growth.set(xscale="log", xlabel="scale $t$", ylabel="$G(t)$", title="Spread dimension, d ln σ / d ln $t$")
    ratio.set(xscale="log", xlabel="scale $t$", ylabel="$F(t)$", title="Ratio ln σ / ln $t$, for $t$ > 1")
    return growth, ratio


def circle(table: pd.DataFrame) -> Figure:
    figure = page("Finite subsets of the circle follow its exact curves up to their own spacing", 2.9)
    growth, ratio = _panels(figure)
    for colour, (n, curve) in zip(COLOURS * 4, table.groupby("n_points", dropna=False)):
        look = (
            {"color": INK, "ls": "--", "lw": 1.1, "label": "exact (Eq. 15)"}
            if pd.isna(n)
            else {"color": colour, "label": f"{n:,.0f} points"}
        )
        growth.plot(curve["scale"], curve["G"], **look)
        ratio.plot("scale", "F", data=curve[curve["scale"] > 1], **look)
    ratio.axhline(1, **GUIDE)
    growth.set_ylim(0, 1.1)
    ratio.set(ylim=(0, 4), xlim=(1, None))
    legend_below(figure, [growth])
    return figure


def smoothing(table: pd.DataFrame) -> Figure:
    figure = page("Smoothing draws noisy points back to the line that they scatter about", 2.8)
    for axes, (variant, points) in zip(figure.subplots(1, 2, sharex=True, sharey=True), table.groupby("variant")):
        axes.scatter(points["x"], points["y"], s=3, lw=0, color=VARIANTS[str(variant)]["color"])
        axes.set(aspect="equal", xlabel="$x$", ylabel="$y$", title=str(variant).capitalize())
        axes.label_outer()
    return figure


def draw_growth(axes: Axes, table: pd.DataFrame) -> None:
    """G for each variant, with its peak and the ceiling."""
    for variant, curve in table.groupby("variant"):
        first, look = curve.iloc[0], VARIANTS[str(variant)]
        name = "raw" if variant == "raw" else f"smoothed, $k$ = {first['k']:,.0f}"
        bound = " (a lower bound)" if first["peak_is_lower_bound"] else ""
        axes.plot(curve["scale"], curve["G"], label=f"{name}: peak {first['peak']:.2f}{bound}", **look)
        if curve["stderr"].any():
            band = curve["G"] - 1.96 * curve["stderr"], curve["G"] + 1.96 * curve["stderr"]
            axes.fill_between(
                curve["scale"],
                *band,
                color=look["color"],
                alpha=0.3,
                lw=0,
                label=f"95% band, from {first['n_anchors']:,.0f} anchors",
            )
        axes.plot(first["peak_scale"], first["peak"], "o", color=look["color"])
    ceiling = table["ceiling"].max()
    axes.axhline(ceiling, **GUIDE)
    note = f"most that {table['n_points'].max():,} points can show: {ceiling:.2f}"
    axes.annotate(
        note,
        (0.02, ceiling),
        xycoords=("axes fraction", "data"),
        xytext=(0, 2),
        textcoords="offset points",
        size=7,
    )
    visible = table.loc[table["G"] >= 0.003 * table["G"].max(), "scale"]
    axes.set(xlim=(visible.min(), visible.max()), ylim=(0, 1.1 * ceiling or 1))


def profile(table: pd.DataFrame) -> Figure:
    first = table.iloc[0]
    figure = page(f"{first['dataset']}: {first['sample']} sample of {first['n_points']:,} points", 3.1)
    growth, ratio = _panels(figure)
    draw_growth(growth, table)
    for place, (variant, curve) in enumerate(table.groupby("variant")):
        look, first = VARIANTS[str(variant)], curve.iloc[0]
        ratio.plot("scale", "F", data=curve[curve["scale"] > 1], **look)
        ratio.plot(first["knee_scale"], first["knee"], "D", color=look["color"])
        note = f"{variant}: no knee" if np.isnan(first["knee"]) else f"{variant}: knee at {first['knee']:.2f}"
        ratio.text(0.98, 0.95 - 0.08 * place, note, transform=ratio.transAxes, ha="right", color=look["color"])
    ratio.set(xlim=(1, table["scale"].max()), ylim=(0, 2 * table["ceiling"].max() or 1))
    legend_below(figure, [growth], 2)
    return figure


def examples(table: pd.DataFrame) -> Figure:
    figure = page(f"{table['dataset'].iloc[0]}: smoothing softens the rough edges", 2.4)
    grid = figure.subplots(2, table["image"].nunique(), squeeze=False)
    for row, (variant, images) in zip(grid, table.groupby("variant")):
        for axes, (_, image) in zip(row, images.groupby("image")):
            pixels = image.pivot(index="y", columns="x", values="value")
            axes.imshow(
                pixels,
                cmap="gray",
                vmin=table["value"].min(),
                vmax=table["value"].max(),
                interpolation="none",
            )
            axes.set(xticks=[], yticks=[])
        row[0].set_ylabel("raw" if variant == "raw" else f"$k$ = {images['k'].iloc[0]:,.0f}")
    return figure
