"""Side-by-side timing."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any


def seconds(work: Callable[[], Any], repeats: int = 3) -> float:
    """The best of a few runs, which leaves out compilation."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_gigabytes(*arguments: str | Path, folder: str | Path | None = None) -> float:
    """The peak resident memory of a fresh Python, or of the largest process that it starts (Linux)."""
    # A child starts with its parent's peak, so a small process stands between.
    watcher = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    kibibytes = subprocess.check_output([sys.executable, "-c", watcher, sys.executable, *arguments], cwd=folder)
    return int(kibibytes) * 1024 / 1e9


def process_seconds(*arguments: str | Path, folder: str | Path | None = None, repeats: int = 3) -> float:
    """Of a fresh Python."""
    command = [sys.executable, *arguments]
    return seconds(lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True), repeats)


def row(task: str, ours: float, peer: str, theirs: float, remark: str = "") -> None:
    ratio = f"{theirs / ours:,.{2 if theirs < ours else 1 if theirs < 100 * ours else 0}f}"
    print(f"| {task} | {ours:.3g} s | {peer} | {theirs:.3g} s | **{ratio}** | {remark} |", flush=True)
