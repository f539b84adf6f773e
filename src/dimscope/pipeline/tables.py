"""Tables that say where they came from."""

from typing import Any

import numpy as np
import pandas as pd

from dimscope.data.store import Dataset, Record

LABELS = ("dataset", "data", "sample", "variant")


def labels(record: Record) -> Record:
    """What every row of every table says about its origin."""
    return {key: record[key] for key in LABELS if key in record}


def by_row(data: Dataset, **columns: Any) -> pd.DataFrame:
    """Results keyed by the user's own row names."""
    return pd.DataFrame({"row": np.asarray(data.names)} | columns | labels(data.record))
