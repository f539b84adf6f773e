from _job import running

from dimscope.estimate.training.cases import read_tables
from dimscope.estimate.training.fitting import fit

with running() as job:
    fit(read_tables(job.inputs), job.params.seed).save(job.output())
