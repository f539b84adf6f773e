"""The settings of a data set that act after it has been read."""

from dataclasses import dataclass

from dimscope.defaults import SAMPLE_SIZE
from dimscope.estimate.steps import Steps
from dimscope.measure.methods import METHODS
from dimscope.schema import setting

SAMPLES = ["global", "local"]
CHART_ROWS = ["auto", "masses", "points"]
# With fewer rows a group cannot be checked on its halves.
FEWEST_COMPARED = 20


@dataclass(frozen=True)
class MeasureSettings(Steps):
    # These two belong to the whole run.
    seed: int = 0
    device: str = "cpu"

    samples: list[str] = setting(
        "A `global` sample is drawn at random; a `local` one is a random row and its nearest.",
        type="array",
        items={"enum": SAMPLES},
        minItems=1,
        uniqueItems=True,
        default=["global"],
    )
    sample_size: int | str = setting(
        "Rows in each sample, or `all`. A data set with fewer is taken whole.",
        type=["integer", "string"],
        minimum=1,
        pattern="^all$",
        default=SAMPLE_SIZE,
    )
    smoothing: float | None = setting(
        "Also measure each sample smoothed over this many neighbours, or this fraction of it.",
        type="number",
        exclusiveMinimum=0,
    )
    shards: int = setting(
        "Split the exact spread curve and the smoothing into this many jobs each.",
        type="integer",
        minimum=1,
        maximum=10_000,
        default=1,
    )
    anchors: int | None = setting(
        "Estimate the spread curve from this many random rows, with a standard error.", type="integer", minimum=2
    )
    precision: float | None = setting(
        "Or take as many anchors as bring that standard error down to this, at every scale.",
        type="number",
        exclusiveMinimum=0,
    )
    methods: list[str] = setting(
        "What to measure. `transport` needs rows that are signals or images.",
        type="array",
        items={"enum": list(METHODS)},
        minItems=1,
        uniqueItems=True,
        default=["estimate", "spread"],
    )
    expected_dimension: float | None = setting(
        "The true dimension, if you know it. It is shown beside the results and never used by them.",
        type="number",
        minimum=0,
    )
    transport_rows: int = setting(
        "The most rows of a sample that `transport` takes.", type="integer", minimum=8, default=2000
    )
    chart_dimension: int | None = setting(
        "The number of the chart's coordinates. By default, the transport dimension or else the estimate, "
        "and one more for a family that closes on itself.",
        type="integer",
        minimum=1,
    )
    chart_rows: str = setting(
        "`masses` are scaled to unit mass, and `points` keep their units. "
        "`auto` takes the rows as masses if transport finds their dimension.",
        enum=CHART_ROWS,
        default="auto",
    )
    chart_colour: str | None = setting(
        "The measured column that colours the chart's figure. For any other, set `by` and `compare: false`.",
        type="string",
    )


@dataclass(frozen=True)
class CompareSettings:
    """With none of these set, the groups are those of `by`, or else the files of the source, or the arrays of one."""

    window: int | None = setting(
        "Compare windows of this many consecutive rows.", type="integer", minimum=FEWEST_COMPARED
    )
    datasets: list[str] | None = setting(
        "Compare these other data sets. The entry then needs no source.",
        type="array",
        items={"type": "string"},
        minItems=2,
        uniqueItems=True,
    )
    size: int | None = setting(
        "The number of rows at which to compare; smaller groups are left out. By default, that of the smallest group "
        "that is not rare.",
        type="integer",
        minimum=FEWEST_COMPARED,
    )
