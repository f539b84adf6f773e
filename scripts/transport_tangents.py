from _job import running

from dimscope.io.store import write_table
from dimscope.studies import transport_tangents as paper
from dimscope.studies.tables import claims_table

with running() as job:
    write_table(paper.surface_table(), job.output("surface"))
    write_table(paper.data_table(), job.output("data"))
    write_table(paper.spectra_table(), job.output("spectra"))
    write_table(paper.sweep_table(job.params.seed, **job.params.sweeps), job.output("sweeps"))
    write_table(claims_table(paper.tangent_claims(job.params.seed)), job.output("claims"))
