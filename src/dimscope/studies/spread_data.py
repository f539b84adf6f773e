"""Dunne's results on the Big-Five answers and the dice (Sections 4.1 and 4.2)."""

import numpy as np
import pandas as pd

from dimscope.dataset import Dataset
from dimscope.errors import InputError
from dimscope.measure.spread import SpreadMeasurement
from dimscope.studies.claims import NEAR_CEILING, SAMPLE_FIGURES, SPREAD, Claim, Topic, claim, origin_of
from dimscope.studies.tables import labelled

SURVEY_DIMENSION = 5
DICE_PEAKS = {"raw": 4, "smoothed": 3}
EXAMPLES = 8


def _sample_name(profile: SpreadMeasurement) -> str:
    return f"{profile.provenance.variant} {profile.provenance.sample} sample of {profile.n_points:,}"


def _topic(role: str, profile: SpreadMeasurement) -> Topic:
    return Topic(SPREAD, f"spread/figure{SAMPLE_FIGURES[role, profile.provenance.sample]}")


def _peak_claim(topic: Topic, section: str, profile: SpreadMeasurement, expected: int) -> Claim:
    peak = f"peak of G {NEAR_CEILING}" if profile.peak_is_lower_bound else "peak of G"
    text = f"{section}: {peak}, {_sample_name(profile)}"
    holds = round(profile.peak) == expected
    return claim(topic, text, origin_of(profile.provenance), f"{expected} when rounded", profile.peak, holds)


def _knee_claim(topic: Topic, section: str, profile: SpreadMeasurement, expected: int | None) -> Claim:
    """`expected` is None where the paper finds no knee."""
    knee = profile.knee
    found = None if knee is None else round(knee.dimension)
    return claim(
        topic,
        f"{section}: knee of F, {_sample_name(profile)}",
        origin_of(profile.provenance),
        expected="no knee" if expected is None else f"{expected} when rounded",
        measured="no knee" if knee is None else knee.dimension,
        holds=found == expected,
    )


def survey_claims(profiles: list[SpreadMeasurement]) -> list[Claim]:
    claims = []
    for profile in profiles:
        if profile.provenance.variant != "smoothed":
            continue
        topic = _topic("survey", profile)
        claims.append(_peak_claim(topic, "Section 4.1", profile, SURVEY_DIMENSION))
        if profile.provenance.sample == "local":
            claims.append(_knee_claim(topic, "Section 4.1", profile, SURVEY_DIMENSION))
    return claims


def image_claims(profiles: list[SpreadMeasurement]) -> list[Claim]:
    claims = []
    for profile in profiles:
        topic = _topic("images", profile)
        claims.append(_peak_claim(topic, "Section 4.2", profile, DICE_PEAKS[profile.provenance.variant]))
        claims.append(_knee_claim(topic, "Remark 4.4", profile, expected=None))
    return claims


def _pixels(data: Dataset) -> pd.DataFrame:
    images = np.asarray(data.values[:EXAMPLES])
    image, y, x = np.indices(images.shape).reshape(3, -1)
    source = data.provenance
    return labelled(origin_of(source), variant=source.variant, k=source.k, image=image, y=y, x=x, value=images.ravel())


def examples_table(raw: Dataset, smoothed: Dataset) -> pd.DataFrame:
    """Figure 5: the first images of a sample, a pixel to a row."""
    if raw.values.ndim != 3:
        raise InputError(f"spread_paper.images names {raw.provenance.dataset}, which does not hold images")
    return pd.concat([_pixels(raw), _pixels(smoothed)])
