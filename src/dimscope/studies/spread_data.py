"""Dunne's results on the Big-Five answers and the dice (Sections 4.1 and 4.2)."""

import numpy as np
import pandas as pd

from dimscope.checks import InputError
from dimscope.io.store import Dataset, Record
from dimscope.studies.claims import SPREAD, claim

EXPECTED_PEAKS = {("survey", "smoothed"): 5, ("images", "raw"): 4, ("images", "smoothed"): 3}


def data_claims(role: str, records: list[Record]) -> list[Record]:
    """`role` is "survey" or "images"; `records` are those of the data set's profiles."""
    claims = []
    for record in records:
        what = f"{record['variant']} {record['sample']} sample of {record['n_points']:,}"
        if expected := EXPECTED_PEAKS.get((role, record["variant"])):
            section = "4.1" if role == "survey" else "4.2"
            bound = " (a lower bound)" if record["peak_is_lower_bound"] else ""
            text = f"Section {section}: peak of G{bound}, {what}"
            claims.append(
                claim(
                    SPREAD,
                    text,
                    record,
                    f"{expected} when rounded",
                    record["peak"],
                    round(record["peak"]) == expected,
                )
            )
        knee = record["knee"] and record["knee"]["dimension"]
        if (role, record["variant"], record["sample"]) == ("survey", "smoothed", "local"):
            holds = bool(knee) and round(knee) == 5
            claims.append(
                claim(
                    SPREAD,
                    f"Section 4.1: knee of F, {what}",
                    record,
                    "5 when rounded",
                    knee or "no knee",
                    holds,
                )
            )
        if role == "images":
            claims.append(
                claim(SPREAD, f"Remark 4.4: knee of F, {what}", record, "no knee", knee or "no knee", not knee)
            )
    return claims


def examples_table(raw: Dataset, smoothed: Dataset, count: int = 8) -> pd.DataFrame:
    """Figure 5: the first images of a sample, a pixel to a row."""
    if raw.values.ndim != 3:
        raise InputError(f"spread_paper.images names {raw.record['dataset']}, which does not hold images")
    tables = []
    for data in (raw, smoothed):
        images = np.asarray(data.values[:count])
        image, y, x = np.indices(images.shape).reshape(3, -1)
        origin = {key: data.record.get(key) for key in ("dataset", "data", "variant", "k")}
        tables.append(pd.DataFrame(origin | {"image": image, "y": y, "x": x, "value": images.ravel()}))
    return pd.concat(tables)
