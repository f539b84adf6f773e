from dataclasses import replace
from pathlib import Path

from _job import running, tell

from dimscope.dataset import Dataset, noting
from dimscope.datasets.simulated import simulate
from dimscope.defaults import METRIC
from dimscope.errors import InputError
from dimscope.io.cleaning import standardised
from dimscope.io.download import Downloaded
from dimscope.io.loading import read
from dimscope.io.records import read_record
from dimscope.io.settings import ReadSettings
from dimscope.io.store import write_dataset


def read_download(record: Path, settings: ReadSettings) -> Dataset:
    downloaded = read_record(record, Downloaded)
    files = [Path(file) for file in downloaded.files]
    if not all(file.exists() for file in files):
        record.unlink()
        raise InputError("a downloaded file has gone missing; run again to fetch it")
    return noting(read(files, settings), urls=downloaded.urls)


with running() as job:
    name, shown = job.wildcards.dataset, dict(job.params.reading)
    settings = ReadSettings(**job.params.reading)
    if job.params.simulation:
        # A stand-in keeps the entry of its download, whose checksum and other keys for the file have no effect.
        shown = {key: shown[key] for key in ("metric", "standardise") if key in shown}
        shown["simulate"] = job.params.simulation
        data = noting(simulate(job.params.seed, **job.params.simulation), metric=settings.metric or METRIC)
        if settings.standardise:
            data = replace(data, values=standardised(data.values))
    elif job.params.downloaded:
        data = read_download(job.inputs[0], settings)
    else:
        data = read(job.inputs, settings)
    write_dataset(noting(data, dataset=name, data=job.params.data, settings=shown), job.output())
    tell([f"{name}: {note}" for note in data.notes])
