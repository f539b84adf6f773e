"""What the summary and the page have to tell: measurements, and the gaps where one failed."""

from dataclasses import dataclass
from pathlib import Path

from dimscope.io.records import read_record
from dimscope.measure.measurement import Measurement
from dimscope.provenance import Provenance


@dataclass(frozen=True, kw_only=True)
class Answer(Measurement):
    """The record of any method, read without that method's module."""

    calibrated: bool | None = None  # whether `interval` is a 95% interval, where the method says


@dataclass(frozen=True)
class Gap:
    """A measurement that was asked for and not made."""

    provenance: Provenance  # its labels alone
    method: str
    reason: str


def read_answer(path: Path | str) -> Answer:
    return read_record(Path(path), Answer)
