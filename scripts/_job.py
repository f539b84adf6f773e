"""What every script shares: the right package, a log, and outputs that appear only when whole."""

import logging
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "workflow"))

import own_package  # noqa: F401
from failures import draft_of, message_file

from dimscope.errors import InputError


class Job:
    def __init__(self, snakemake: Any) -> None:
        self.input, self.params, self.wildcards = snakemake.input, snakemake.params, snakemake.wildcards
        self.inputs = [Path(path) for path in snakemake.input]
        self._declared = snakemake.output
        self.drafts = {Path(path): draft_of(Path(path)) for path in snakemake.output}

    def output(self, name: str | int = 0) -> Path:
        """Where to write an output. It gets its real name when the job has succeeded."""
        return self.drafts[Path(self._declared[name])]

    def discard_drafts(self) -> None:
        for draft in self.drafts.values():
            if draft.is_dir():
                shutil.rmtree(draft)
            draft.unlink(missing_ok=True)


def _leave_message(message: str, log: str) -> None:
    """For the launcher, which puts it on the screen and in the report."""
    message_file(log).parent.mkdir(exist_ok=True)
    message_file(log).write_text(message, encoding="utf-8", errors="backslashreplace")


@contextmanager
def running() -> Iterator[Job]:
    snakemake = sys.modules["__main__"].snakemake
    log, job = snakemake.log[0], Job(snakemake)
    logging.basicConfig(filename=log, filemode="w", format="%(asctime)s %(message)s", encoding="utf-8", force=True)
    logging.captureWarnings(True)
    logging.getLogger("urllib3").setLevel(logging.CRITICAL)  # its warnings quote whole URLs
    logging.warning("%s: %s to %s", snakemake.rule, list(job.input), list(snakemake.output))
    job.discard_drafts()
    message_file(log).unlink(missing_ok=True)
    try:
        yield job
        for path, draft in job.drafts.items():
            draft.replace(path)
        logging.warning("done")
    except (InputError, OSError) as error:
        logging.error(error)
        _leave_message(str(error), log)
        sys.exit(1)
    except BaseException as error:
        logging.exception("failed")
        _leave_message(f"The step `{snakemake.rule}` stopped with {type(error).__name__}: {error}; see {log}.", log)
        raise
    finally:
        job.discard_drafts()


def tell(notes: list[str]) -> None:
    """Say something on the screen as well as in the log."""
    for note in notes:
        logging.warning(note)
        print(note, file=sys.stderr)
