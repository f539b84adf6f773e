from dataclasses import replace
from pathlib import Path

from _job import running, tell

from dimscope.checks import InputError
from dimscope.datasets.simulated import simulate
from dimscope.io.prepare import prepare, standardised
from dimscope.io.store import read_record

with running() as job:
    settings, name = job.params.settings, job.wildcards.dataset
    if "simulate" in settings:
        data = simulate(job.params.seed, **settings["simulate"]).noting(metric=settings.get("metric", "euclidean"))
        data = replace(data, values=standardised(data.values)) if settings.get("standardise") else data
    elif job.params.downloaded:
        download = read_record(job.inputs[0])
        if not all(Path(file).exists() for file in download["files"]):
            job.inputs[0].unlink()
            raise InputError("a downloaded file has gone missing; run again to fetch it")
        data = prepare([Path(file) for file in download["files"]], settings).noting(urls=download["urls"])
    else:
        data = prepare(job.inputs, settings)
    data.noting(dataset=name, data=job.params.data, settings=settings).save(job.output())
    tell([f"{name}: {note}" for note in data.record["notes"]])
