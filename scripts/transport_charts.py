from _job import running

from dimscope.io.store import write_table
from dimscope.studies.transport_charts import chart_experiment

with running() as job:
    for name, table in chart_experiment(job.params.seed, job.params.device).items():
        write_table(table, job.output(name))
