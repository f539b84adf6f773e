from pathlib import Path

from _job import running, tell

from dimscope.dataset import Dataset, noting
from dimscope.io.downloaded import read_downloaded
from dimscope.io.groups import Name, named_files
from dimscope.io.loading import read, read_arrays
from dimscope.io.settings import ReadSettings
from dimscope.io.store import read_dataset
from dimscope.measure.batches import write_groups
from dimscope.measure.groups import plan, split
from dimscope.measure.settings import CompareSettings


def read_groups(files: list[Path], settings: ReadSettings) -> dict[Name, Dataset]:
    if len(files) == 1:
        return read_arrays(files[0], settings)
    return {name: read([files[place]], settings) for name, place in named_files(list(map(str, files))).items()}


with running() as job:
    comparing, settings = CompareSettings(**job.params.comparing), ReadSettings(**job.params.reading)
    groups: dict[Name, Dataset]
    if comparing.datasets:
        groups = {data.provenance.dataset: data for data in map(read_dataset, job.inputs)}
    elif comparing.window or settings.by is not None:
        groups = split(read_dataset(job.inputs[0]), comparing.window)
    else:
        files = read_downloaded(job.inputs[0]).paths if job.params.downloaded else job.inputs
        groups = {
            name: noting(data, settings=job.params.reading) for name, data in read_groups(files, settings).items()
        }
    groups = {name: noting(data, dataset=job.wildcards.dataset) for name, data in groups.items()}
    planned = plan(groups, comparing.size)
    write_groups(groups, planned, job.output())
    tell([f"{job.wildcards.dataset}: {note}" for note in planned.notes])
