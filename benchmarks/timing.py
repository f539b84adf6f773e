"""Side-by-side timing."""

import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any


def seconds(work: Callable[[], Any], repeats: int = 3) -> float:
    """The best of a few runs, which leaves out compilation."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_gigabytes(program: str) -> float:
    """The peak resident memory of a fresh Python that runs `program` (Linux)."""
    report = "\nprint(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    return int(subprocess.check_output([sys.executable, "-c", program + report]).split()[-1]) * 1024 / 1e9


def row(task: str, ours: float, peer: str, theirs: float, remark: str = "") -> None:
    ratio = f"{theirs / ours:,.{1 if theirs < 100 * ours else 0}f}"
    print(f"| {task} | {ours:.3g} s | {peer} | {theirs:.3g} s | **{ratio}** | {remark} |", flush=True)
