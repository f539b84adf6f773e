import numpy as np
from _job import running

from dimscope.io.store import Dataset
from dimscope.measure.sampling import space_of
from dimscope.spread.kernel import row_rules
from dimscope.spread.profile import as_weights
from dimscope.spread.shards import save_rules

with running() as job:
    data = Dataset.load(job.inputs[0])
    weights = as_weights(data.weights, len(data))
    save_rules(row_rules(space_of(data), job.share_of(np.flatnonzero(weights)), weights), job.output())
