from pathlib import Path

import pandas as pd
from _job import running

from dimscope.io.store import Dataset, read_record, write_table
from dimscope.measure.sampling import thinned
from dimscope.studies.claims import COLUMNS
from dimscope.studies.comparison import compare

with running() as job:
    records = [read_record(Path(file)) for file in job.input.records]
    samples = [
        thinned(Dataset.load(Path(folder)), record["n_points"]) for folder, record in zip(job.input.samples, records)
    ]
    table, claims = compare(samples, records, job.params.truths)
    write_table(table, job.output("table"))
    write_table(pd.DataFrame(claims, columns=COLUMNS), job.output("claims"))
