"""The answer of `dimscope estimate`: one file through the main steps, with no workflow."""

from pathlib import Path

from dimscope.checks import InputError
from dimscope.estimate.dimension import estimate
from dimscope.io.prepare import prepare
from dimscope.io.store import Record
from dimscope.measure.estimates import by_scale, estimate_record, shuffled
from dimscope.measure.profiles import curve_table, peak_sentence
from dimscope.measure.sampling import sample, space_of
from dimscope.spread.profile import spread_profile

SPREAD_POINTS = 16_000


def quick_answer(file: Path, settings: Record, seed: int, plot: Path | None) -> Record:
    data = prepare([file], settings)
    try:
        space = space_of(data)
        order = shuffled(space, seed)
        found = estimate(space, order)
        part = sample(data, "global", min(len(data), SPREAD_POINTS), seed)
        profile = spread_profile(space if len(part) == len(data) else space_of(part))
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    if plot:
        import pandas as pd

        from dimscope.plots.estimates import scale
        from dimscope.plots.style import draw

        origin = {"dataset": file.name, "sample": "global", "variant": "raw"}
        steps = pd.DataFrame(by_scale(space, order, found) or [{"radius": None}]).assign(part="estimate", **origin)
        draw(scale, pd.concat([steps, curve_table(profile, origin).assign(part="curve")]), plot)
    notes = [estimate_record(found, len(data))["reason"], peak_sentence(profile), *data.record["notes"]]
    if len(part) < len(data):
        notes.append(f"The spread was measured on {len(part):,} random rows.")
    return {
        "n_points": len(data),
        "n_features": data.points.shape[1] if data.has_coordinates else None,
        "dimension": found.dimension,
        "interval": list(found.interval),
        "spread_peak": profile.peak,
        "spread_ceiling": profile.ceiling,
        "notes": notes,
    }
