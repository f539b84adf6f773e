"""The dimensions of groups, side by side."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, StrMethodFormatter

from dimscope.plots.style import BLUE, GREY, GUIDE, ORANGE, legend_below, literal, page, shortened

MOST_LABELS, LONGEST_LABEL = 40, 32
WIDE_RANGE = 8
LINE_HEIGHT = 0.2  # inches


def _draw_intervals(axes: Axes, table: pd.DataFrame, columns: list[str], label: str, colour: str) -> None:
    middle, low, high = (table[column] for column in columns)
    if len(table):
        axes.hlines(table.index, low, high, color=colour, lw=1.2)
        axes.plot(middle, table.index, "o", color=colour, label=label, clip_on=False)


def _label(name: object, n_points: int) -> str:
    return literal(f"{shortened(name, LONGEST_LABEL)} ({n_points:,})")


def _compress_far_values(axes: Axes) -> None:
    """So that one very wide interval does not flatten the rest."""
    axes.set_xscale("symlog", linthresh=1, linscale=0.5)
    axes.xaxis.set_major_locator(FixedLocator([-100, -10, -1, 0, 1, 10, 100]))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))


def groups(table: pd.DataFrame) -> Figure:
    first = table.iloc[0]
    subject = f"{first['dataset']}: dimension" if first["dataset"] else "Dimension"
    title = f"{subject} of each group, compared at {first['compared_at']:,} rows"
    figure = page(title, 1.3 + LINE_HEIGHT * min(len(table), MOST_LABELS))
    left, right = panels = figure.subplots(1, 2, sharey=True)

    own = ["dimension", "low", "high"]
    _draw_intervals(left, table[table["calibrated"]], own, "estimate and 95% interval", BLUE)
    _draw_intervals(left, table[~table["calibrated"]], own, "rough range", GREY)
    shown = table.iloc[:: int(np.ceil(len(table) / MOST_LABELS))]
    left.set_yticks(shown.index, list(map(_label, shown["name"], shown["n_points"])))
    left.set(xlabel="dimension", ylabel="group (its rows)", xlim=0, ylim=(len(table) - 0.5, -0.5))

    if table["high"].max() > WIDE_RANGE * max(table["dimension"].max(), 1):
        _compress_far_values(left)
        _compress_far_values(right)

    steps = table.dropna(subset="difference")
    differs = steps["differs"].astype(bool)
    step = ["difference", "low_difference", "high_difference"]
    is_rough = ~steps["calibrated_difference"].astype(bool)
    _draw_intervals(right, steps[~differs & ~is_rough], step, "estimate and 95% interval", BLUE)
    _draw_intervals(right, steps[~differs & is_rough], step, "rough range", GREY)
    _draw_intervals(right, steps[differs], step, "differs from the group above", ORANGE)
    right.axvline(0, **GUIDE)
    right.set_xlabel("difference from the group above")
    for axes in panels:
        axes.grid(axis="y", color=GREY, alpha=0.2, lw=0.5)
    legend_below(figure, panels)
    return figure
