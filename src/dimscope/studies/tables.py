"""The tables that the studies hand back."""

from dataclasses import dataclass
from math import isnan

import pandas as pd
from numpy.typing import ArrayLike

from dimscope.studies.claims import COLUMNS, Claim, Origin


@dataclass(frozen=True)
class Experiment:
    """The table of a figure, and the claims that rest on it."""

    table: pd.DataFrame
    claims: list[Claim]


def labelled(origin: Origin, **columns: ArrayLike | None) -> pd.DataFrame:
    """A table whose first two columns name its origin."""
    return pd.DataFrame({"dataset": origin.dataset, "data": origin.data, **columns})


def claims_table(claims: list[Claim]) -> pd.DataFrame:
    return pd.DataFrame(claims, columns=COLUMNS)


def outcome(found: float, truth: float | None) -> str:
    """How a dimension compares with the truth, in a word."""
    if isnan(found):
        return "no answer"
    if truth is None:
        return "unknown"
    return "right" if round(found) == truth else "wrong"
