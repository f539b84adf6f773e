"""Results for each row of a data set."""

from typing import Any

import numpy as np
import pandas as pd

from dimscope.io.store import Dataset, labels


def by_row(data: Dataset, **columns: Any) -> pd.DataFrame:
    """Results keyed by the user's own row names."""
    return pd.DataFrame({"row": np.asarray(data.names)} | columns | labels(data.record))
