from _job import running, tell

from dimscope.io.store import Dataset
from dimscope.measure.sampling import sample

with running() as job:
    data = Dataset.load(job.inputs[0])
    drawn = sample(data, job.wildcards.sample, job.params.sample_size, job.params.seed)
    drawn.save(job.output())
    tell([f"{job.wildcards.dataset}: {note}" for note in drawn.record["notes"] if note not in data.record["notes"]])
