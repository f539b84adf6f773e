"""A paper's claim beside the measured value."""

from dimscope.data.store import Record


def claim(paper: str, text: str, origin: Record, expected: str, measured: float | str, holds: bool) -> Record:
    """`origin` names the data set and says whether it is real. A stand-in reproduces nothing."""
    if origin["data"] == "stand-in":
        verdict = "stand-in agrees" if holds else "stand-in differs"
    else:
        verdict = "reproduced" if holds else "not reproduced"
    return {
        "paper": paper,
        "claim": text,
        "dataset": origin["dataset"],
        "data": origin["data"],
        "expected": expected,
        "measured": measured if isinstance(measured, str) else f"{measured:.4g}",
        "verdict": verdict,
    }


def synthetic(name: str) -> Record:
    return {"dataset": name, "data": "synthetic"}


def at_most(paper: str, text: str, origin: Record, measured: float, limit: float) -> Record:
    return claim(paper, text, origin, f"at most {limit:g}", measured, bool(measured <= limit))
