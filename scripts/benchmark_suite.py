from _job import running

from dimscope.io.store import write_table
from dimscope.studies.benchmark import score

with running() as job:
    write_table(score(job.wildcards.suite, job.params.seed), job.output())
