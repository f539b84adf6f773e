import base64
import csv
from pathlib import Path

import jinja2
from _job import running

from dimscope.io.store import read_record

with running() as job:
    datasets: dict[str, list] = {}
    for record in (read_record(Path(file)) for file in job.input.records):
        datasets.setdefault(record["dataset"], []).append(record)
    figures = [
        {"name": name, "caption": caption, "image": base64.b64encode(Path(file).read_bytes()).decode()}
        for (name, caption), file in zip(job.params.captions.items(), job.input.figures)
    ]
    claims = list(csv.DictReader(Path(job.input.claims).read_text(encoding="utf-8").splitlines(), delimiter="\t"))
    template = jinja2.Environment(autoescape=True).from_string(Path(job.input.template).read_text(encoding="utf-8"))
    page = template.render(
        datasets=datasets,
        figures=figures,
        claims=claims,
        expected=job.params.expected,
        examples=job.params.examples,
    )
    job.output().write_text(page, encoding="utf-8")
