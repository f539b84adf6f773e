"""The one style of every figure."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.transforms import Bbox

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
BLUE, ORANGE, GREEN, PURPLE, SKY, AMBER = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#56B4E9", "#E69F00"
GREY, INK = "#8A8A8A", "#222222"
COLOURS = (BLUE, ORANGE, GREEN, PURPLE, SKY, AMBER)
VARIANTS: dict[str, dict[str, Any]] = {
    "raw": {"color": BLUE, "ls": "--", "zorder": 2.1},
    "smoothed": {"color": ORANGE, "ls": "-"},
}
GUIDE: dict[str, Any] = {"color": GREY, "lw": 0.9, "ls": ":"}
PAGE_WIDTH = 7.0

STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=COLOURS),
    "figure.titlesize": 9.5,
    "figure.titleweight": "bold",
    "figure.constrained_layout.use": True,
    "legend.frameon": False,
    "legend.fontsize": 7.5,
    "lines.linewidth": 1.5,
    "lines.markersize": 4,
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
}


def page(title: str, height: float) -> Figure:
    figure = Figure(figsize=(PAGE_WIDTH, height))
    figure.suptitle(title, x=0.006, ha="left", parse_math=False, wrap=True)
    return figure


def legend_below(figure: Figure, axes: Any, columns: int | None = None) -> None:
    """One legend for the panels, where it can cover no data."""
    entries = {label: handle for each in axes for handle, label in zip(*each.get_legend_handles_labels())}
    figure.legend(entries.values(), entries.keys(), loc="outside lower center", ncols=columns or len(entries))


def draw(plot: Callable[[pd.DataFrame], Figure], table: pd.DataFrame, *paths: Path) -> Figure:
    """Draw a table and save it. A figure that shows a stand-in says so, whichever plot made it."""
    with mpl.rc_context(STYLE):
        figure = plot(table)
        banner = 0.0
        if "data" in table and (table["data"] == "stand-in").any():
            banner = 0.2
            names = ", ".join(table.loc[table["data"] == "stand-in", "dataset"].unique())
            mark = f"STAND-IN, simulated and no evidence about the real data: {names}"
            figure.text(0.006, 1 + 0.04 / figure.get_figheight(), mark, color=ORANGE, weight="bold")
        box = Bbox.from_extents(0, 0, figure.get_figwidth(), figure.get_figheight() + banner)
        figure.draw_without_rendering()
        figure.set_layout_engine("none")  # one layout serves every format
        for path in paths:
            undated = {"CreationDate": None} if path.suffix == ".pdf" else None
            figure.savefig(path, bbox_inches=box, metadata=undated)
    return figure
