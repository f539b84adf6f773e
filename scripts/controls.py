import pandas as pd
from _job import running

from dimscope.io.store import Dataset, read_record, write_table
from dimscope.studies.claims import COLUMNS
from dimscope.studies.controls import control_claims, control_table

with running() as job:
    data, measured = Dataset.load(job.inputs[0]), read_record(job.inputs[1])
    table = control_table(data, measured, job.params.settings, job.wildcards.role == "survey")
    write_table(table, job.output("table"))
    write_table(pd.DataFrame(control_claims(table), columns=COLUMNS), job.output("claims"))
