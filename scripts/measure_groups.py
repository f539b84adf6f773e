from _job import running

from dimscope.estimate.steps import Steps
from dimscope.io.records import write_record
from dimscope.measure.batches import measure_batch

with running() as job:
    batch = measure_batch(job.inputs[0], int(job.wildcards.batch), job.params.seed, Steps(**job.params.steps))
    write_record(batch, job.output())
