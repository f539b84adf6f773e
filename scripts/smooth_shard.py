import numpy as np
from _job import running

from dimscope.geometry.smoothing import knn_smooth
from dimscope.io.store import Dataset

with running() as job:
    data = Dataset.load(job.inputs[0])
    np.save(
        job.output(), knn_smooth(data.points, job.params.k, data.record["metric"], job.share_of(np.arange(len(data))))
    )
