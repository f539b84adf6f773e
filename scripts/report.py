from pathlib import Path

from _job import running

from dimscope.report.answers import read_answer
from dimscope.report.page import Figure, Page, read_claims

with running() as job:
    captions = job.params.captions
    page = Page(
        results=list(map(read_answer, job.input.records)),
        expected=job.params.expected,
        families=job.params.families,
        claims=read_claims(Path(job.input.claims)),
        figures=[Figure(name, captions[name], Path(png)) for name, png in zip(captions, job.input.figures)],
    )
    page.write(job.output())
