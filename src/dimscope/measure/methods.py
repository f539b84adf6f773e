"""The table of methods. The workflow makes a rule of each entry, and the config's choices follow from it.

The workflow's launcher imports this module, so a method is named here and loaded only when it runs.
"""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType

from dimscope.defaults import SAMPLE_SIZE
from dimscope.estimate.steps import STEP_NAMES


@dataclass(frozen=True)
class Cost:
    """What a job asks a cluster for."""

    copies: float = 4  # of the sample, in float64
    row_bytes: int = 0  # kept for each row
    library_mb: int = 0  # for libraries beyond NumPy and SciPy
    passes: float = 0  # over all pairs of rows, on threads; with none the job has one thread and a fixed time
    partners: int | None = None  # the most rows that each row is paired with


@dataclass(frozen=True)
class Method:
    """`module` has a function `measure(data: Dataset, settings: MeasureSettings) -> Outcome`.

    The paths start from `results/`, and may hold {dataset}, {sample} and {variant}. A method whose paths
    hold {variant} measures the smoothed sample too.
    """

    module: str
    rule: str
    record: str
    table: str
    model: str | None = None  # where `Outcome.model` is saved
    view: str | None = None  # where `Outcome.view` is saved
    settings: tuple[str, ...] = ()  # the fields of `MeasureSettings` that it reads; editing one reruns it
    needs_coordinates: bool = False
    merge: str | None = None  # the "module:function" that replaces `measure` where `profile_shard` did the work
    plot: str | None = None  # the function in `dimscope.plots` that draws `table`, if that lies under figures/
    environment: str = "core"
    cost: Cost = Cost()

    @property
    def measures_smoothed(self) -> bool:
        return "{variant}" in self.record

    @property
    def modules(self) -> list[str]:
        """Those whose edits rerun it, along with all that they import."""
        return [self.module, self.merge.partition(":")[0]] if self.merge else [self.module]

    def load(self) -> ModuleType:
        return import_module(self.module)


METHODS = {
    "estimate": Method(
        module="dimscope.measure.estimate",
        rule="estimate",
        record="estimates/{dataset}/{sample}-{variant}.json",
        table="pointwise/{dataset}/{sample}-{variant}.tsv",
        view="figures/datasets/{dataset}/{sample}-{variant}-pointwise.tsv",
        settings=("seed", *STEP_NAMES),
        cost=Cost(copies=4, row_bytes=500, passes=2, partners=SAMPLE_SIZE),
    ),
    "spread": Method(
        module="dimscope.measure.spread",
        rule="profile",
        record="profiles/{dataset}/{sample}-{variant}.json",
        table="profiles/{dataset}/{sample}-{variant}.tsv",
        settings=("seed", "anchors", "precision"),
        merge="dimscope.measure.shards:merge_shards",
        cost=Cost(copies=2.5, row_bytes=4000, passes=1),
    ),
    "transport": Method(
        module="dimscope.measure.transport",
        rule="transport",
        record="transport/{dataset}/{sample}.json",
        table="pointwise/{dataset}/{sample}-transport.tsv",
        settings=("seed", "transport_rows"),
        needs_coordinates=True,
        cost=Cost(copies=12),
    ),
    "chart": Method(
        module="dimscope.measure.chart",
        rule="chart",
        record="charts/{dataset}/{sample}.json",
        table="figures/datasets/{dataset}/{sample}-chart.tsv",
        model="charts/{dataset}/{sample}.npz",
        view="figures/datasets/{dataset}/{sample}-chart-moves.tsv",
        settings=("seed", "device", "chart_dimension", "chart_rows", "chart_colour"),
        needs_coordinates=True,
        plot="charts.places",
        environment="train",
        cost=Cost(copies=12, row_bytes=40_000, library_mb=2200),
    ),
}
