import subprocess
import sys

import numpy as np
import pytest

from dimscope.dataset import Dataset
from dimscope.datasets import survey
from dimscope.datasets.simulated import FAMILIES, simulate
from dimscope.measure.spread import SpreadMeasurement
from dimscope.provenance import Provenance
from dimscope.spread.reading import Knee
from dimscope.studies.claims import COLUMNS, Kind, Origin, Topic, claim, dimension_claim
from dimscope.studies.controls import ControlSettings, run_controls
from dimscope.studies.spread_data import image_claims, survey_claims
from dimscope.studies.tables import claims_table


def smoothed_profile(peak, sample="global", near_ceiling=False, knee=None):
    return SpreadMeasurement(
        provenance=Provenance(dataset="a", sample=sample, sample_seed=0, variant="smoothed", k=150),
        method="spread",
        n_points=1000,
        n_anchors=1000,
        dimension=peak,
        reason="",
        ceiling=4.4,
        peak=peak,
        peak_scale=1.0,
        peak_is_lower_bound=near_ceiling,
        plateau=None,
        knee=knee,
    )


@pytest.mark.parametrize(
    ("kind", "data", "holds", "verdict"),
    [
        (Kind.CLAIM, "real", True, "reproduced"),
        (Kind.CLAIM, "real", False, "not reproduced"),
        (Kind.CLAIM, "stand-in", True, "stand-in agrees"),
        (Kind.CLAIM, "stand-in", False, "stand-in differs"),
        (Kind.IMPROVEMENT, "synthetic", True, "holds"),
        (Kind.CONTROL, "real", False, "fails"),
        (Kind.CONTROL, "stand-in", True, "stand-in agrees"),
    ],
)
def test_neither_a_stand_in_nor_a_check_of_our_own_reproduces_anything(kind, data, holds, verdict):
    assert claim(Topic("paper", kind=kind), "text", Origin("a", data), "1", 1.0, holds).verdict == verdict


def test_no_answer_is_a_verdict_of_its_own():
    assert dimension_claim(Topic("paper"), "text", Origin("a", "real"), 3, np.nan).verdict == "no answer"


def test_a_table_of_no_claims_still_has_its_columns():
    assert list(claims_table([])) == COLUMNS


def test_a_peak_near_its_ceiling_is_marked_and_not_called_a_bound():
    (peak,) = survey_claims([smoothed_profile(4.6, near_ceiling=True)])
    assert peak.claim == "Section 4.1: peak of G (near the ceiling), smoothed global sample of 1,000"
    assert (peak.verdict, peak.kind, peak.figure) == ("reproduced", "claim", "spread/figure4")


@pytest.mark.parametrize(
    ("knee", "of_survey", "of_images"),
    [
        (None, "not reproduced", "reproduced"),
        (Knee(5.2, 2.0), "reproduced", "not reproduced"),
        (Knee(6.1, 2.0), "not reproduced", "not reproduced"),
    ],
)
def test_the_survey_should_have_a_knee_at_five_and_the_images_none(knee, of_survey, of_images):
    profiles = [smoothed_profile(3.0, "local", knee=knee)]
    assert survey_claims(profiles)[-1].verdict == of_survey
    assert image_claims(profiles)[-1].verdict == of_images


def test_parallel_analysis_finds_the_factors_of_a_model_and_shuffling_raises_its_peak(rng):
    data = Dataset(survey.simulate(rng, 1000, factors=3), np.arange(1000))
    settings = ControlSettings(smoothing=[], sizes=[], factors=[3], repeats=1)
    controls = run_controls(data, smoothed_profile(0), settings, is_survey=True)
    peaks = controls.table.groupby("control")["y"].first()
    assert peaks["model"] == pytest.approx(peaks["global"], abs=0.2)
    assert peaks["shuffled"] > peaks["global"] + 0.5
    (kept,) = (each for each in controls.claims if "parallel analysis" in each.claim)
    assert (kept.measured, kept.verdict) == ("3", "fails")
    assert {each.kind for each in controls.claims} == {"control"}


@pytest.mark.parametrize("family", FAMILIES)
def test_every_named_family_can_be_drawn(family):
    assert len(simulate(0, family, 7).values) == 7


def test_the_launcher_can_list_the_families_and_the_columns_without_numpy():
    code = "import sys, dimscope.datasets.simulated, dimscope.studies.claims; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
