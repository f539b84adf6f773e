import numpy as np
from _job import running

from dimscope.geometry.samples import share_of
from dimscope.geometry.smoothing import knn_smooth
from dimscope.io.store import read_dataset

with running() as job:
    data = read_dataset(job.inputs[0])
    rows = share_of(np.arange(len(data)), int(job.wildcards.shard), int(job.wildcards.shards))
    np.save(job.output(), knn_smooth(data.points, job.params.k, data.metric, rows))
