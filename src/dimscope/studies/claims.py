"""A claim beside the measured value. The workflow's launcher imports this module, so it loads no numerics."""

from dataclasses import dataclass, fields, replace
from enum import StrEnum
from math import isnan

from dimscope.provenance import Provenance

SPREAD = "Dunne"
TRANSPORT = "Measuring the Data"
NEAR_CEILING = "(near the ceiling)"  # said of a spread peak that more points would raise
# The number of Dunne's figure for each of his data sets and samples.
SAMPLE_FIGURES = {("survey", "local"): 3, ("survey", "global"): 4, ("images", "global"): 6, ("images", "local"): 7}


class Kind(StrEnum):
    """Only the first is the paper's own."""

    CLAIM = "claim"
    CONTROL = "control"
    IMPROVEMENT = "improvement"
    EXTENSION = "extension"


class Verdict(StrEnum):
    """From the worst to the best."""

    NOT_REPRODUCED = "not reproduced"
    FAILS = "fails"
    STAND_IN_DIFFERS = "stand-in differs"
    NO_ANSWER = "no answer"
    STAND_IN_AGREES = "stand-in agrees"
    HOLDS = "holds"
    REPRODUCED = "reproduced"


@dataclass(frozen=True)
class Topic:
    """What a claim belongs to."""

    paper: str
    figure: str = ""  # the name, below results/figures, of the figure that shows it
    kind: Kind = Kind.CLAIM


@dataclass(frozen=True)
class Origin:
    """The data set on which something was measured."""

    dataset: str
    data: str  # "real", "stand-in" or "synthetic"


@dataclass(frozen=True)
class Claim:
    """A row of claims.tsv. That of release 0.1 ends at the verdict."""

    paper: str
    claim: str
    dataset: str
    data: str
    expected: str
    measured: str
    verdict: str
    kind: str = Kind.CLAIM
    figure: str = ""


COLUMNS = [each.name for each in fields(Claim)]


def origin_of(provenance: Provenance) -> Origin:
    return Origin(provenance.dataset, provenance.data)


def synthetic(name: str) -> Origin:
    return Origin(name, "synthetic")


def _verdict(topic: Topic, origin: Origin, holds: bool) -> Verdict:
    """A stand-in was built to resemble the paper's data, so it reproduces nothing. Nor does a check of our own."""
    if origin.data == "stand-in":
        return Verdict.STAND_IN_AGREES if holds else Verdict.STAND_IN_DIFFERS
    if topic.kind == Kind.CLAIM:
        return Verdict.REPRODUCED if holds else Verdict.NOT_REPRODUCED
    return Verdict.HOLDS if holds else Verdict.FAILS


def claim(topic: Topic, text: str, origin: Origin, expected: str, measured: float | str, holds: bool) -> Claim:
    shown = measured if isinstance(measured, str) else f"{measured:.4g}"
    verdict = _verdict(topic, origin, holds)
    return Claim(topic.paper, text, origin.dataset, origin.data, expected, shown, verdict, topic.kind, topic.figure)


def at_most(topic: Topic, text: str, origin: Origin, measured: float, limit: float) -> Claim:
    return claim(topic, text, origin, f"at most {limit:g}", measured, holds=measured <= limit)


def dimension_claim(topic: Topic, text: str, origin: Origin, truth: float, found: float) -> Claim:
    """A method that declines to answer has neither confirmed the claim nor contradicted it."""
    judged = claim(topic, text, origin, f"{truth:g}", found, holds=found == truth)
    if isnan(found):
        return replace(judged, measured="no answer", verdict=Verdict.NO_ANSWER)
    return judged
