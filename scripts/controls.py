from _job import running

from dimscope.io.records import read_record
from dimscope.io.store import read_dataset, write_table
from dimscope.measure.spread import SpreadMeasurement
from dimscope.studies.controls import ControlSettings, run_controls
from dimscope.studies.tables import claims_table

with running() as job:
    data = read_dataset(job.inputs[0])
    measured = read_record(job.inputs[1], SpreadMeasurement)
    keys = job.params.settings
    settings = ControlSettings(keys["smoothing"], keys["sizes"], keys["factors"], keys["repeats"])
    experiment = run_controls(data, measured, settings, is_survey=job.wildcards.role == "survey")
    write_table(experiment.table, job.output("table"))
    write_table(claims_table(experiment.claims), job.output("claims"))
