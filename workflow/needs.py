"""The memory (MB) and time (minutes) that a job asks for. Both follow its input, and double with each retry."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from dimscope.defaults import SAMPLE_SIZE
from dimscope.measure.methods import Cost

# The sizes assumed while the input does not exist yet, as in a dry run.
USUAL_SHAPE = (SAMPLE_SIZE, 400)
BASE_MB = 800
# Core-nanoseconds for each pair of points and for each of their columns: four times what was measured.
PAIR_NS, COLUMN_NS = 24, 0.5
Need = Callable[..., int]


def _shape(input: Any) -> tuple[int, int]:
    """Of the data set that is the job's first input."""
    record = Path(input[0], "record.json")
    return tuple(json.loads(record.read_bytes())["shape"]) if record.exists() else USUAL_SHAPE


def _file_mb(input: Any) -> float:
    return sum(path.stat().st_size for path in map(Path, input) if path.is_file()) / 1e6


def _growing(amount: Callable[..., float]) -> Need:
    return lambda wildcards, input, threads, attempt: int(2 ** (attempt - 1) * amount(wildcards, input, threads))


def fixed(amount: int) -> Need:
    return _growing(lambda wildcards, input, threads: amount)


def reading_memory() -> Need:
    """A compressed table grows most when it is read. A download's list stands for the largest of the papers'."""
    return _growing(lambda wildcards, input, threads: 2500 + 12 * _file_mb(input))


def memory(copies: float, row_bytes: int = 0, whole_rows: bool = False, base: int = BASE_MB) -> Need:
    """For so many float64 copies of the data set, bytes kept for each row, and the other inputs."""

    def amount(wildcards: Any, input: Any, threads: int) -> float:
        n, width = _shape(input)
        block = 8 * min(128 * n, max(2**25, n)) if whole_rows else 40e6
        kept = row_bytes * n / int(wildcards.get("shards", 1))
        return base + (8 * copies * n * (width + 2) + kept + threads * block) / 1e6 + 1.5 * _file_mb(input)

    return _growing(amount)


def minutes(passes: float = 1, columns: int | None = None) -> Need:
    """For so many passes over all pairs (or each row against `columns` others). A merge makes none."""

    def amount(wildcards: Any, input: Any, threads: int) -> float:
        n, width = _shape(input)
        merging = any("shards" in Path(path).parts[:2] for path in input)
        pairs = 0 if merging else n * min(n, columns or n) / int(wildcards.get("shards", 1))
        summed_columns = 0 if width == n else min(width, 10**5)  # a distance matrix is only looked up
        nanoseconds = passes * pairs * (PAIR_NS + COLUMN_NS * summed_columns)
        return 10 + nanoseconds / threads / 6e10

    return _growing(amount)


def method_memory(cost: Cost) -> Need:
    return memory(cost.copies, cost.row_bytes, base=BASE_MB + cost.library_mb)


def method_minutes(cost: Cost) -> Need:
    return minutes(cost.passes, cost.partners) if cost.passes else fixed(60)
