"""What a run leaves behind when a job fails: the results that are up to date, and why the others are not."""

import hashlib
import os
import shutil
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

# A job that fails leaves its message here.
MESSAGES = Path("results/logs/problems")
LAST_FAILURE = Path("results/logs/last-failure.txt")
DOWNLOAD_ADVICE = (
    "All that does not need it is built. Run again later; or get the file another way and pass "
    "`--config mirror=FOLDER_OR_URL`; or pass `--config offline=true` for labelled stand-ins."
)


def draft_of(path: Path) -> Path:
    """Where a file lies until it is whole."""
    return path.with_name(f".draft-{path.name}")


def message_file(log: str) -> Path:
    """A job is known by its log."""
    return MESSAGES / hashlib.sha256(os.fsencode(log)).hexdigest()[:12]


def forget_messages() -> None:
    shutil.rmtree(MESSAGES, ignore_errors=True)


@dataclass(frozen=True)
class Failure:
    dataset: str | None
    message: str
    blocked: set[str]  # the job's outputs, and all that would have been made from them

    def __str__(self) -> str:
        return f"Data set {self.dataset}: {self.message}" if self.dataset else self.message


def _failure(job: Any) -> Failure:
    log = job.log[0]
    if message_file(log).exists():
        message = message_file(log).read_text(encoding="utf-8")
    else:
        message = (
            f"The step `{job.rule.name}` stopped with no message, as when it runs out of memory or time; see {log}."
        )
    blocked = {str(path) for later in job.dag.bfs(job.dag.depending, job) for path in later.output}
    return Failure(job.wildcards_dict.get("dataset"), message, blocked)


def failures_of(workflow: Any) -> list[Failure]:
    return sorted(map(_failure, workflow.scheduler.failed), key=str)


def planned_outputs(dag: Any) -> set[str]:
    return {str(path) for job in dag.jobs for path in job.output}


def outdated_outputs(dag: Any) -> set[str]:
    """Of the jobs that have yet to run. What lies under these names is from an earlier run."""
    return {str(path) for job in dag.needrun_jobs() for path in job.output}


def sentences(failures: list[Failure]) -> list[str]:
    return list(dict.fromkeys(map(str, failures)))


def advice(failures: list[Failure]) -> list[str]:
    unreachable = any(failure.message.startswith("Could not download") for failure in failures)
    return [DOWNLOAD_ADVICE] if unreachable else []


def reason_for_lack_of(path: str, failures: list[Failure]) -> str:
    causes = [failure.message for failure in failures if path in failure.blocked]
    return f"Failed: {causes[0]}" if causes else "Not measured, since the run stopped first."


def last_failure() -> list[Path]:
    return [LAST_FAILURE] if LAST_FAILURE.exists() else []


def note_failure(failures: list[Failure]) -> None:
    """The note is an input of the summary and the report, so the next run writes both again."""
    LAST_FAILURE.parent.mkdir(parents=True, exist_ok=True)
    lines = [datetime.now().isoformat(" "), *sentences(failures), ""]
    LAST_FAILURE.write_text("\n".join(lines), encoding="utf-8")


def publish_as_unfinished(path: Path) -> None:
    """Name the draft, and date it before the note by as much as the coarsest file system needs."""
    earlier = LAST_FAILURE.stat().st_mtime - 2
    os.utime(draft_of(path), (earlier, earlier))
    draft_of(path).replace(path)
