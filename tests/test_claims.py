import numpy as np
import pytest

from dimscope.datasets import survey
from dimscope.io.store import Dataset
from dimscope.studies.claims import claim, dimension_claim
from dimscope.studies.controls import control_claims, control_table


@pytest.mark.parametrize(
    ("data", "holds", "verdict"),
    [
        ("real", True, "reproduced"),
        ("real", False, "not reproduced"),
        ("stand-in", True, "stand-in agrees"),
        ("stand-in", False, "stand-in differs"),
    ],
)
def test_a_stand_in_reproduces_nothing(data, holds, verdict):
    assert claim("paper", "text", {"dataset": "a", "data": data}, "1", 1.0, holds)["verdict"] == verdict


def test_no_answer_is_a_verdict_of_its_own():
    assert dimension_claim("text", {"dataset": "a", "data": "real"}, 3, np.nan)["verdict"] == "no answer"


def test_parallel_analysis_finds_the_factors_of_a_model_and_shuffling_raises_its_peak(rng):
    data = Dataset(survey.simulate(rng, 1000, factors=3), np.arange(1000))
    measured = {"dataset": "a", "data": "real", "n_points": 1000, "sample_seed": 0, "metric": "euclidean", "k": 150}
    measured |= {"peak": 0, "ceiling": 4.4, "peak_is_lower_bound": False}
    table = control_table(data, measured, {"smoothing": [], "sizes": [], "factors": [3], "repeats": 1}, True)
    peaks = table.groupby("control")["y"].first()
    assert peaks["model"] == pytest.approx(peaks["global"], abs=0.2)
    assert peaks["shuffled"] > peaks["global"] + 0.5
    (kept,) = (row for row in control_claims(table) if "parallel analysis" in row["claim"])
    assert (kept["measured"], kept["verdict"]) == ("3", "not reproduced")
