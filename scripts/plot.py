from importlib import import_module

from _job import running

from dimscope.io.store import read_table
from dimscope.plots.style import draw

with running() as job:
    module, function = job.params.plot.split(".")
    plot = getattr(import_module(f"dimscope.plots.{module}"), function)
    draw(plot, read_table(job.inputs[0]), job.output(0), job.output(1))
