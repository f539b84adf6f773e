"""A paper's claim beside the measured value."""

from math import isnan

from dimscope.io.store import Record

SPREAD, TRANSPORT = "Dunne", "Measuring the Data"
COLUMNS = ["paper", "claim", "dataset", "data", "expected", "measured", "verdict"]


def claim(paper: str, text: str, origin: Record, expected: str, measured: float | str, holds: bool) -> Record:
    """`origin` names the data set and says whether it is real. A stand-in reproduces nothing."""
    if origin["data"] == "stand-in":
        verdict = "stand-in agrees" if holds else "stand-in differs"
    else:
        verdict = "reproduced" if holds else "not reproduced"
    shown = measured if isinstance(measured, str) else f"{measured:.4g}"
    return dict(zip(COLUMNS, (paper, text, origin["dataset"], origin["data"], expected, shown, verdict)))


def synthetic(name: str) -> Record:
    return {"dataset": name, "data": "synthetic"}


def at_most(paper: str, text: str, origin: Record, measured: float, limit: float) -> Record:
    return claim(paper, text, origin, f"at most {limit:g}", measured, bool(measured <= limit))


def dimension_claim(text: str, origin: Record, truth: float, found: float) -> Record:
    """A method that declines to answer has neither confirmed the claim nor contradicted it."""
    row = claim(TRANSPORT, text, origin, f"{truth:g}", found, found == truth)
    return row | {"measured": "no answer", "verdict": "no answer"} if isnan(found) else row
