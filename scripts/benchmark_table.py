import pandas as pd
from _job import running

from dimscope.io.store import read_table, write_table
from dimscope.studies.benchmark import overview

with running() as job:
    write_table(overview(pd.concat(map(read_table, job.inputs), ignore_index=True)), job.output())
