from pathlib import Path
from pkgutil import resolve_name

from _job import running

from dimscope.io.records import write_record
from dimscope.io.store import read_dataset, write_table
from dimscope.measure.methods import METHODS
from dimscope.measure.settings import MeasureSettings

with running() as job:
    method = METHODS[job.params.method]
    data = read_dataset(Path(job.input.sample))
    if method.merge and job.input.shards:
        outcome = resolve_name(method.merge)(data, list(map(Path, job.input.shards)))
    else:
        outcome = method.load().measure(data, MeasureSettings(**job.params.settings))

    write_record(outcome.measurement, job.output("record"))
    write_table(outcome.table(), job.output("table"))
    if outcome.view:
        write_table(outcome.view(), job.output("view"))
    if outcome.model is not None:
        outcome.model.save(job.output("model"))
