"""A paper's claim beside the measured value. The workflow's launcher imports this module, so it loads no numerics."""

from dataclasses import dataclass, fields, replace
from math import isnan

from dimscope.provenance import Provenance

SPREAD = "Dunne"
TRANSPORT = "Measuring the Data"
NEAR_CEILING = "(near the ceiling)"  # said of a spread peak that more points would raise


@dataclass(frozen=True)
class Origin:
    """The data set on which something was measured."""

    dataset: str
    data: str  # "real", "stand-in" or "synthetic"


@dataclass(frozen=True)
class Claim:
    """A row of claims.tsv."""

    paper: str
    claim: str
    dataset: str
    data: str
    expected: str
    measured: str
    verdict: str


COLUMNS = [each.name for each in fields(Claim)]


def origin_of(provenance: Provenance) -> Origin:
    return Origin(provenance.dataset, provenance.data)


def synthetic(name: str) -> Origin:
    return Origin(name, "synthetic")


def claim(paper: str, text: str, origin: Origin, expected: str, measured: float | str, holds: bool) -> Claim:
    """A stand-in was built to resemble the paper's data, so it reproduces nothing."""
    if origin.data == "stand-in":
        verdict = "stand-in agrees" if holds else "stand-in differs"
    else:
        verdict = "reproduced" if holds else "not reproduced"
    shown = measured if isinstance(measured, str) else f"{measured:.4g}"
    return Claim(paper, text, origin.dataset, origin.data, expected, shown, verdict)


def at_most(paper: str, text: str, origin: Origin, measured: float, limit: float) -> Claim:
    return claim(paper, text, origin, f"at most {limit:g}", measured, holds=measured <= limit)


def dimension_claim(text: str, origin: Origin, truth: float, found: float) -> Claim:
    """A method that declines to answer has neither confirmed the claim nor contradicted it."""
    judged = claim(TRANSPORT, text, origin, f"{truth:g}", found, holds=found == truth)
    if isnan(found):
        return replace(judged, measured="no answer", verdict="no answer")
    return judged
