from _job import running

from dimscope.data.store import write_table
from dimscope.pipeline.benchmark import score

with running() as job:
    write_table(score(job.wildcards.suite, job.params.seed), job.output())
