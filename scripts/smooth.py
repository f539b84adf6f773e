import numpy as np
from _job import running

from dimscope.geometry.smoothing import knn_smooth
from dimscope.io.store import read_dataset, write_dataset
from dimscope.measure.sampling import smoothed

with running() as job:
    data, shards = read_dataset(job.inputs[0]), job.inputs[1:]
    if shards:
        points = np.concatenate([np.load(shard, mmap_mode="r") for shard in shards])
    else:
        points = knn_smooth(data.points, job.params.k, data.metric)
    write_dataset(smoothed(data, points, job.params.k), job.output())
