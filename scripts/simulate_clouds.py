import numpy as np
from _job import running

from dimscope.estimate.training.simulation import simulate_cases

with running() as job:
    first = int(job.wildcards.first)
    np.save(job.output(), simulate_cases(job.params.seed, range(first, first + job.params.clouds)))
