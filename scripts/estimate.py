from _job import running

from dimscope.estimate.dimension import estimate, pointwise
from dimscope.io.store import Dataset, write_record, write_table
from dimscope.measure.estimates import by_scale, estimate_record, shuffled
from dimscope.measure.sampling import space_of
from dimscope.measure.tables import by_row

with running() as job:
    data = Dataset.load(job.inputs[0])
    space = space_of(data)
    order = shuffled(space, job.params.seed)
    found = estimate(space, order)
    record = estimate_record(found, len(data), job.wildcards.variant) | {"by_scale": by_scale(space, order, found)}
    write_record(data.record | record, job.output("record"))
    write_table(by_row(data, dimension=pointwise(space, order, found.dimension)), job.output("table"))
