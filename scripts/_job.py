"""What every script shares: the right package, a log, and outputs that appear only when whole."""

import hashlib
import importlib.util
import logging
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
PROBLEMS = Path("results/logs/problems")


def _load_own_package() -> None:
    """A job's path also holds the launcher's packages, where a stale dimscope may lie."""
    package = ROOT / "src" / "dimscope" if (ROOT / "src").is_dir() else ROOT.parent
    spec = importlib.util.spec_from_file_location("dimscope", package / "__init__.py")
    assert spec and spec.loader
    sys.modules["dimscope"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["dimscope"])


_load_own_package()


class Job:
    def __init__(self, snakemake: Any) -> None:
        self.input, self.params, self.wildcards = snakemake.input, snakemake.params, snakemake.wildcards
        self.config = snakemake.config
        self.inputs = [Path(path) for path in snakemake.input]
        self._declared = snakemake.output
        self.drafts = {Path(path): Path(path).with_name(f".draft-{Path(path).name}") for path in snakemake.output}

    def output(self, name: str | int = 0) -> Path:
        """Where to write an output. It gets its real name when the job has succeeded."""
        return self.drafts[Path(self._declared[name])]

    def share_of(self, rows: Any) -> Any:
        """This shard's part of the rows."""
        shard, shards = int(self.wildcards.shard), int(self.wildcards.shards)
        return rows[len(rows) * (shard - 1) // shards : len(rows) * shard // shards]

    def discard_drafts(self) -> None:
        for draft in self.drafts.values():
            shutil.rmtree(draft) if draft.is_dir() else draft.unlink(missing_ok=True)


@contextmanager
def running() -> Iterator[Job]:
    from dimscope.checks import InputError

    snakemake = sys.modules["__main__"].snakemake
    log, job = snakemake.log[0], Job(snakemake)
    logging.basicConfig(filename=log, filemode="w", format="%(asctime)s %(message)s", encoding="utf-8", force=True)
    logging.captureWarnings(True)
    logging.warning("%s: %s to %s", snakemake.rule, list(job.input), list(snakemake.output))
    job.discard_drafts()
    try:
        yield job
        for path, draft in job.drafts.items():
            draft.replace(path)
        logging.warning("done")
    except (InputError, OSError) as error:
        dataset = snakemake.wildcards.get("dataset")
        message = f"Data set {dataset}: {error}" if dataset else str(error)
        logging.error(message)
        PROBLEMS.mkdir(exist_ok=True)
        (PROBLEMS / hashlib.sha256(os.fsencode(log)).hexdigest()[:12]).write_text(message, encoding="utf-8")
        sys.exit(1)
    except BaseException:
        logging.exception("failed")
        raise
    finally:
        job.discard_drafts()


def tell(notes: list[str]) -> None:
    """Say something on the screen as well as in the log."""
    for note in notes:
        logging.warning(note)
        print(note, file=sys.stderr)
