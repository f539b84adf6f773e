"""The transport dimension of a sample, as a record and a table of its rows."""

import numpy as np
import pandas as pd

from dimscope.io.store import Dataset, Record
from dimscope.measure.tables import by_row
from dimscope.transport.dimension import TransportDimension


def measure_transport(data: Dataset) -> tuple[Record, pd.DataFrame]:
    fitted = TransportDimension().fit(data.values)
    found = None if np.isnan(fitted.dimension_) else fitted.dimension_
    spectrum = {f"s{place + 1}": values for place, values in enumerate(fitted.singular_values_.T)}
    record = data.record | {
        "method": "transport",
        "n_points": len(data),
        "dimension": found,
        "reason": fitted.reason_,
    }
    return record, by_row(data, dimension=fitted.dimension_pw_, **spectrum)
