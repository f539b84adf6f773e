"""The two papers, and what each of our figures is to them."""

from dataclasses import dataclass

from dimscope.report.blocks import Link, Text
from dimscope.studies.claims import SPREAD, TRANSPORT


@dataclass(frozen=True)
class Paper:
    key: str  # in the column `paper` of claims.tsv
    folder: str  # below results/figures
    author: str
    initial: str
    year: int
    title: str
    arxiv: str
    figures: dict[str, str]  # the title of each by its name in the folder; `figure3` redraws the paper's Figure 3

    @property
    def citation(self) -> Text:
        link = Link(f"arXiv:{self.arxiv}", f"https://arxiv.org/abs/{self.arxiv}")
        return [f"{self.author}, {self.initial} ({self.year}). {self.title}. ", link, "."]


PAPERS = [
    Paper(
        key=SPREAD,
        folder="spread",
        author="Dunne",
        initial="K.",
        year=2023,
        title="Metric Space Spread, Intrinsic Dimension and the Manifold Hypothesis",
        arxiv="2308.01382",
        figures={
            "figure1": "Subsets of the circle",
            "figure2": "Smoothing",
            "figure3": "The survey, local sample",
            "figure4": "The survey, global sample",
            "figure5": "The images, raw and smoothed",
            "figure6": "The images, global sample",
            "figure7": "The images, local sample",
            "controls-survey": "Controls on the survey",
            "controls-images": "Controls on the images",
        },
    ),
    Paper(
        key=TRANSPORT,
        folder="transport",
        author="Cohen",
        initial="I.",
        year=2025,
        title="Measuring the Data",
        arxiv="2504.02083",
        figures={
            "figure1": "The data manifold",
            "figure2": "The four steps",
            "figure3": "The data set",
            "figure4": "The chart",
            "spectra": "Singular values",
            "sweeps": "Noisier and fewer signals",
            "comparison": "Methods compared",
            "reconstruction": "Reconstruction",
            "fields": "Recovered fields",
        },
    ),
]
