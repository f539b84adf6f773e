from _job import running

from dimscope.io.store import write_table
from dimscope.studies.tables import claims_table
from dimscope.studies.transport_fields import field_experiment

with running() as job:
    experiment = field_experiment(job.params.seed)
    write_table(experiment.table, job.output("fields"))
    write_table(claims_table(experiment.claims), job.output("claims"))
