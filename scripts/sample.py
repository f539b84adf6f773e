from _job import running, tell

from dimscope.io.store import read_dataset, write_dataset
from dimscope.measure.sampling import sample

with running() as job:
    data = read_dataset(job.inputs[0])
    drawn = sample(data, job.params.sample_size, job.wildcards.sample, job.params.seed)
    write_dataset(drawn, job.output())
    tell([f"{job.wildcards.dataset}: {note}" for note in drawn.notes if note not in data.notes])
