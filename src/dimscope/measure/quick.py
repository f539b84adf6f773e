"""The answer of `dimscope estimate`: one data set through the main steps, with no workflow."""

from dataclasses import dataclass
from pathlib import Path

from dimscope.dataset import Dataset
from dimscope.measure import estimate, spread
from dimscope.measure.sampling import sample
from dimscope.measure.settings import MeasureSettings
from dimscope.version import __version__


@dataclass(frozen=True)
class Answer:
    """The fields are the keys of the command's JSON, in its order."""

    n_points: int  # in the data, of which a sample may have been measured
    n_features: int | None  # None for a distance matrix or a graph
    dimension: float
    interval: tuple[float, float]
    spread_peak: float
    spread_ceiling: float | None
    notes: list[str]
    calibrated: bool  # if not, `interval` is only a rough range
    fine_dimension: float | None
    noise_share: float | None
    version: str = __version__


def quick_answer(data: Dataset, seed: int, plot: Path | None = None) -> Answer:
    """Measure as the workflow does by default, and draw dimension against scale to `plot`."""
    settings = MeasureSettings(seed=seed)
    part = sample(data, seed=seed)
    found = estimate.measure(part, settings).measurement
    profile = spread.measure(part, settings)
    if plot:
        from dimscope.plots.estimates import scale
        from dimscope.plots.style import draw

        draw(scale, estimate.figure_table([found], [profile.table()]), plot)

    notes = [found.reason, profile.measurement.reason, *data.notes]
    if len(part) < len(data):
        notes.append(f"The dimension and the spread were measured on {len(part):,} random rows of the {len(data):,}.")
    assert found.dimension is not None and found.interval is not None  # the estimate always answers
    return Answer(
        n_points=len(data),
        n_features=data.points.shape[1] if data.has_coordinates else None,
        dimension=found.dimension,
        interval=found.interval,
        spread_peak=profile.measurement.peak,
        spread_ceiling=profile.measurement.ceiling,
        notes=notes,
        calibrated=found.calibrated,
        fine_dimension=found.fine_dimension,
        noise_share=found.noise_share,
    )
