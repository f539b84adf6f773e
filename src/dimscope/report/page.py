"""The report: one page that holds its own figures and needs no network."""

import base64
import csv
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import jinja2

from dimscope.report.answers import Answer, Gap
from dimscope.studies.claims import Claim
from dimscope.version import __version__

TEMPLATE = Path(__file__).with_name("page.html.jinja")


@dataclass(frozen=True)
class Figure:
    name: str
    caption: str
    png: Path

    @property
    def encoded(self) -> str:
        return base64.b64encode(self.png.read_bytes()).decode()


@dataclass(frozen=True)
class Section:
    """All that the page says of one data set."""

    name: str
    expected: float | None
    answers: list[Answer] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for answer in self.answers for note in answer.provenance.notes))


@dataclass(frozen=True)
class Page:
    results: Sequence[Answer | Gap]
    expected: dict[str, float | None]  # the true dimension of each data set, where it is known
    families: list[str]  # the data sets that share one short table
    claims: list[Claim]
    figures: list[Figure]
    failures: list[str] = field(default_factory=list)

    def _sections(self) -> list[Section]:
        sections: dict[str, Section] = {}
        for result in self.results:
            name = result.provenance.dataset
            section = sections.setdefault(name, Section(name, self.expected[name]))
            if isinstance(result, Gap):
                section.gaps.append(result)
            else:
                section.answers.append(result)
        return list(sections.values())

    def write(self, path: Path) -> None:
        environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
        template = environment.from_string(TEMPLATE.read_text(encoding="utf-8"))
        text = template.render(page=self, sections=self._sections(), version=__version__)
        path.write_text(text, encoding="utf-8")


def read_claims(path: Path) -> list[Claim]:
    with path.open(encoding="utf-8", newline="") as file:
        return [Claim(**row) for row in csv.DictReader(file, delimiter="\t")]
