from _job import running

from dimscope.io.download import download, public_address
from dimscope.io.store import write_record

with running() as job:
    folder = job.output().with_name(job.wildcards.key)
    offline = str(job.config.get("offline")).lower() in ("true", "yes")
    files = [
        download(url, folder / str(place), job.params.checks, offline) for place, url in enumerate(job.params.urls)
    ]
    write_record({"files": list(map(str, files)), "urls": list(map(public_address, job.params.urls))}, job.output())
