import pandas as pd
from _job import running

from dimscope.io.store import read_record, write_table
from dimscope.studies.spread_data import data_claims

with running() as job:
    write_table(pd.DataFrame(data_claims(job.wildcards.role, list(map(read_record, job.inputs)))), job.output())
