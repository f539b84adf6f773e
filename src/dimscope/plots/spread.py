"""Spread curves, and the figures of Dunne's paper."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dimscope.plots.style import COLOURS, GUIDE, INK, VARIANTS, legend_below, page


@dataclass(frozen=True)
class Variant:
    """The rows of one curve, sorted by scale."""

    name: str | None  # None in the table of a single profile
    rows: pd.DataFrame

    @property
    def look(self) -> dict[str, Any]:
        return VARIANTS[self.name or "raw"]

    @property
    def readings(self) -> pd.Series:
        return self.rows.iloc[0]


def _variants(table: pd.DataFrame) -> list[Variant]:
    table = table.sort_values("scale")
    if "variant" not in table:
        return [Variant(None, table)]
    return [Variant(str(name), rows) for name, rows in table.groupby("variant")]


def _labelled(name: str | None, text: str) -> str:
    return f"{name}: {text}" if name else text


def _panels(figure: Figure) -> tuple[Axes, Axes]:
    growth, ratio = figure.subplots(1, 2)
    growth.set(xscale="log", xlabel="scale $t$", ylabel="$G(t)$", title="Spread dimension, d ln σ / d ln $t$")
    ratio.set(xscale="log", xlabel="scale $t$", ylabel="$F(t)$", title="Ratio ln σ / ln $t$, for $t$ > 1")
    return growth, ratio


def circle(table: pd.DataFrame) -> Figure:
    figure = page("Finite subsets of the circle follow its exact curves up to their own spacing", 2.9)
    growth, ratio = _panels(figure)
    for colour, (n, curve) in zip(COLOURS * 4, table.groupby("n_points", dropna=False)):
        look: dict[str, Any] = {"color": colour, "label": f"{n:,.0f} points"}
        if pd.isna(n):
            look = {"color": INK, "ls": "--", "lw": 1.1, "label": "exact (Eq. 15)"}
        growth.plot(curve["scale"], curve["G"], **look)
        ratio.plot("scale", "F", data=curve[curve["scale"] > 1], **look)
    ratio.axhline(1, **GUIDE)
    growth.set_ylim(0, 1.1)
    ratio.set(ylim=(0, 4), xlim=(1, None))
    legend_below(figure, [growth])
    return figure


def smoothing(table: pd.DataFrame) -> Figure:
    figure = page("Smoothing draws noisy points back to the line that they scatter about", 2.8)
    panels = figure.subplots(1, 2, sharex=True, sharey=True)
    for axes, (variant, points) in zip(panels, table.groupby("variant")):
        axes.scatter(points["x"], points["y"], s=3, lw=0, color=VARIANTS[str(variant)]["color"])
        axes.set(aspect="equal", xlabel="$x$", ylabel="$y$", title=str(variant).capitalize())
        axes.label_outer()
    return figure


def _draw_curve(axes: Axes, variant: Variant) -> None:
    rows, readings, colour = variant.rows, variant.readings, variant.look["color"]
    name = f"smoothed, $k$ = {readings['k']:,.0f}" if variant.name == "smoothed" else variant.name
    label = _labelled(name, f"peak {readings['peak']:.2f}")
    if readings["peak_is_lower_bound"]:
        label += " (near the ceiling)"
    axes.plot(rows["scale"], rows["G"], label=label, **variant.look)
    if rows["stderr"].any():
        margin = 1.96 * rows["stderr"]
        label = f"95% band, from {readings['n_anchors']:,.0f} anchors"
        axes.fill_between(
            rows["scale"], rows["G"] - margin, rows["G"] + margin, color=colour, alpha=0.3, lw=0, label=label
        )
    axes.plot(readings["peak_scale"], readings["peak"], "o", color=colour)


def draw_growth(axes: Axes, table: pd.DataFrame) -> None:
    """G for each variant, with its peak and the ceiling. The table needs only the columns of a profile's own."""
    for variant in _variants(table):
        _draw_curve(axes, variant)
    ceiling = table["ceiling"].max()
    axes.axhline(ceiling, **GUIDE)
    axes.annotate(
        f"most that {table['n_points'].max():,.0f} points can show: {ceiling:.2f}",
        (0.02, ceiling),
        xycoords=("axes fraction", "data"),
        xytext=(0, 2),
        textcoords="offset points",
        size=7,
    )
    axes.set_ylim(0, 1.1 * ceiling or 1)
    visible = table.loc[(table["G"] >= 0.003 * table["G"].max()) & (table["scale"] > 0), "scale"]
    if visible.nunique() > 1:
        axes.set_xlim(visible.min(), visible.max())


def _draw_ratio(axes: Axes, table: pd.DataFrame) -> None:
    """F for each variant, with its knee."""
    for line, variant in enumerate(_variants(table)):
        readings, colour = variant.readings, variant.look["color"]
        shown = variant.rows[variant.rows["scale"] > 1]
        axes.plot(shown["scale"], shown["F"], **variant.look)
        axes.plot(readings["knee_scale"], readings["knee"], "D", color=colour)
        if shown.empty:
            note = "no scale of this profile is above 1"
        elif np.isnan(readings["knee"]):
            note = "no knee"
        else:
            note = f"knee at {readings['knee']:.2f}"
        note = _labelled(variant.name, note)
        axes.text(0.98, 0.95 - 0.08 * line, note, transform=axes.transAxes, ha="right", color=colour)
    axes.set(xlim=(1, max(table["scale"].max(), 10)), ylim=(0, 2 * table["ceiling"].max() or 1))


def profile(table: pd.DataFrame) -> Figure:
    """The table of one profile, or those of a sample's variants with their labels."""
    first = table.iloc[0]
    subject = f"{first['dataset']}: {first['sample']} sample" if "dataset" in table else "Spread profile"
    figure = page(f"{subject} of {first['n_points']:,} points", 3.1)
    growth, ratio = _panels(figure)
    draw_growth(growth, table)
    _draw_ratio(ratio, table)
    legend_below(figure, [growth], 2)
    return figure


def examples(table: pd.DataFrame) -> Figure:
    figure = page(f"{table['dataset'].iloc[0]}: smoothing softens the rough edges", 2.4)
    grid = figure.subplots(2, table["image"].nunique(), squeeze=False)
    darkest, brightest = table["value"].min(), table["value"].max()
    for row, (variant, images) in zip(grid, table.groupby("variant")):
        for axes, (_, image) in zip(row, images.groupby("image")):
            pixels = image.pivot(index="y", columns="x", values="value")
            axes.imshow(pixels, cmap="gray", vmin=darkest, vmax=brightest, interpolation="none")
            axes.set(xticks=[], yticks=[])
        row[0].set_ylabel("raw" if variant == "raw" else f"$k$ = {images['k'].iloc[0]:,.0f}")
    return figure
