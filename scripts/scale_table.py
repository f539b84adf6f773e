from pathlib import Path

import pandas as pd
from _job import running

from dimscope.io.store import labels, read_record, read_table, write_table

with running() as job:
    records = [read_record(Path(file)) for file in job.input.estimates]
    rows = [labels(record) | row for record in records for row in record["by_scale"] or [{"radius": None}]]
    curves = [read_table(Path(file)).assign(part="curve") for file in job.input.curves]
    write_table(pd.concat([pd.DataFrame(rows).assign(part="estimate"), *curves]), job.output())
