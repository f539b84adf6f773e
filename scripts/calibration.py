import numpy as np
from _job import running

from dimscope.estimate.training.fitting import fit

with running() as job:
    fitted, about = fit(np.vstack([np.load(file) for file in job.inputs]), job.params.seed)
    fitted.save(job.output(), about)
