from _job import running

from dimscope.errors import InputError

with running() as job:
    raise InputError(job.params.problem)
