"""One row for each data set, sample and method."""

import pandas as pd

from dimscope.io.store import LABELS, Record, labels

COLUMNS = [
    *LABELS,
    "method",
    "n_points",
    "dimension",
    "low",
    "high",
    "lower_bound",
    "ceiling",
    "expected",
    "meaning",
]


def summary_table(records: list[Record], expected: dict[str, float | None]) -> pd.DataFrame:
    rows = [
        labels(record)
        | {key: record.get(key) for key in ("method", "n_points", "dimension", "ceiling")}
        | dict(zip(("low", "high"), record.get("interval", ())))
        | {
            "lower_bound": record.get("peak_is_lower_bound"),
            "expected": expected[record["dataset"]],
            "meaning": record["reason"],
        }
        for record in records
    ]
    return pd.DataFrame(rows, columns=COLUMNS)
