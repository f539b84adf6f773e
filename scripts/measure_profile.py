from _job import running

from dimscope.data.store import Dataset, write_record, write_table
from dimscope.pipeline.profiles import curve_table, profile_for_figure, profile_record
from dimscope.pipeline.sampling import space_of
from dimscope.spread.profile import row_sums

with running() as job:
    data = Dataset.load(job.inputs[0])
    profile = profile_for_figure(row_sums(space_of(data), data.weights))
    write_table(curve_table(profile, data.record), job.output("table"))
    write_record(profile_record(profile, data.record), job.output("record"))
