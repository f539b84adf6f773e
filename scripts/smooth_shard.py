import numpy as np
from _job import running

from dimscope.geometry.smoothing import knn_smooth
from dimscope.io.store import read_dataset

with running() as job:
    data = read_dataset(job.inputs[0])
    shares = np.array_split(np.arange(len(data)), int(job.wildcards.shards))
    rows = shares[int(job.wildcards.shard) - 1]
    np.save(job.output(), knn_smooth(data.points, job.params.k, data.metric, rows))
