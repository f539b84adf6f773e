from _job import running

from dimscope.data.store import Dataset
from dimscope.pipeline.sampling import smooth

with running() as job:
    smooth(Dataset.load(job.inputs[0]), job.params.k).save(job.output())
