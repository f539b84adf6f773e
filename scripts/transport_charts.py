from _job import running

from dimscope.io.store import write_table
from dimscope.studies.tables import claims_table
from dimscope.studies.transport_charts import chart_experiment

with running() as job:
    experiment = chart_experiment(job.params.seed, job.params.device)
    write_table(experiment.steps, job.output("steps"))
    write_table(experiment.charts, job.output("charts"))
    write_table(experiment.reconstruction, job.output("reconstruction"))
    write_table(claims_table(experiment.claims), job.output("claims"))
