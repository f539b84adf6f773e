from _job import running

from dimscope.io.store import write_table
from dimscope.studies.transport_fields import field_experiment

with running() as job:
    fields, claims = field_experiment(job.params.seed)
    write_table(fields, job.output("fields"))
    write_table(claims, job.output("claims"))
