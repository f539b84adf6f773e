from _job import running

from dimscope.io.store import read_dataset
from dimscope.measure.shards import write_shard

with running() as job:
    write_shard(read_dataset(job.inputs[0]), int(job.wildcards.shard), int(job.wildcards.shards), job.output())
