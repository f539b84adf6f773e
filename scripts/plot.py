from importlib import import_module

from _job import running

from dimscope.io.store import read_table
from dimscope.plots.style import draw, page

with running() as job:
    table = read_table(job.inputs[0])
    if table.empty:
        draw(lambda _: page("No answer, so there is nothing to draw", height=0.3), table, job.output(0), job.output(1))
    else:
        module, function = job.params.plot.split(".")
        plot = getattr(import_module(f"dimscope.plots.{module}"), function)
        draw(plot, table, job.output(0), job.output(1))
