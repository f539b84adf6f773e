from _job import running

from dimscope.data.store import Dataset, write_record, write_table
from dimscope.pipeline.sampling import thinned
from dimscope.pipeline.transport import measure_transport

with running() as job:
    record, table = measure_transport(thinned(Dataset.load(job.inputs[0]), job.params.rows))
    write_record(record, job.output("record"))
    write_table(table, job.output("table"))
