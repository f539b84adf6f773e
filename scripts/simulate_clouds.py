from _job import running

from dimscope.estimate.training.cases import write_tables
from dimscope.estimate.training.simulation import simulate_cases

with running() as job:
    first = int(job.wildcards.first)
    write_tables(simulate_cases(job.params.seed, range(first, first + job.params.clouds)), job.output())
