from _job import running

import numpy as np

from dimscope.estimate.simulation import simulate_cases

with running() as job:
    first = int(job.wildcards.first)
    np.save(job.output(), simulate_cases(job.params.seed, range(first, first + job.params.clouds)))
