from _job import running

from dimscope.io.records import read_record
from dimscope.io.store import write_table
from dimscope.measure.spread import SpreadMeasurement
from dimscope.studies.spread_data import image_claims, survey_claims
from dimscope.studies.tables import claims_table

with running() as job:
    profiles = [read_record(path, SpreadMeasurement) for path in job.inputs]
    claims = survey_claims(profiles) if job.wildcards.role == "survey" else image_claims(profiles)
    write_table(claims_table(claims), job.output())
