from _job import running

from dimscope.io.store import Dataset, write_record, write_table
from dimscope.measure.sampling import thinned
from dimscope.measure.transport import measure_transport

with running() as job:
    record, table = measure_transport(thinned(Dataset.load(job.inputs[0]), job.params.rows))
    write_record(record, job.output("record"))
    write_table(table, job.output("table"))
