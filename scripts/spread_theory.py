from _job import running

from dimscope.io.store import write_table
from dimscope.studies.spread_theory import circle_table, smoothing_table, theory_claims
from dimscope.studies.tables import claims_table

with running() as job:
    write_table(circle_table(job.params.circle_points), job.output("circle"))
    write_table(smoothing_table(job.params.seed, **job.params.noisy_line), job.output("smoothing"))
    write_table(claims_table(theory_claims(job.params.seed)), job.output("claims"))
