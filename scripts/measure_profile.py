from _job import running

from dimscope.io.store import Dataset, write_record, write_table
from dimscope.measure.profiles import curve_table, profile_for_figure, profile_record, sums_to_precision
from dimscope.measure.sampling import space_of
from dimscope.spread.profile import as_weights, row_sums
from dimscope.spread.shards import load_rules
from dimscope.spread.sums import RowSums

with running() as job:
    data, shards = Dataset.load(job.inputs[0]), job.inputs[1:]
    if shards:
        sums = RowSums([batch for shard in shards for batch in load_rules(shard)], as_weights(data.weights, len(data)))
    elif job.params.precision:
        sums = sums_to_precision(space_of(data), data.weights, job.params.precision, data.record["sample_seed"])
    else:
        sums = row_sums(space_of(data), data.weights, job.params.anchors, data.record["sample_seed"])
    profile = profile_for_figure(sums)
    write_table(curve_table(profile, data.record), job.output("table"))
    write_record(profile_record(profile, data.record), job.output("record"))
