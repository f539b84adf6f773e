"""The groups of a comparison on disk, in batches that are each worth a job."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from dimscope.dataset import Dataset
from dimscope.estimate.steps import Steps
from dimscope.io.groups import Name
from dimscope.io.records import read_record, write_record
from dimscope.io.store import read_dataset, write_dataset
from dimscope.measure.comparison import Comparison, gathered, measure_group
from dimscope.measure.differences import GroupEstimate
from dimscope.measure.groups import Plan

# A group with this many values is large, and a job of its own. Smaller ones share a job, up to this number.
LARGE_VALUES, MOST_IN_BATCH = 250_000, 20


@dataclass(frozen=True)
class StoredGroups:
    plan: Plan
    batches: list[list[int]]  # places in the plan
    # Of the largest group, from which the workflow sizes the jobs.
    shape: tuple[int, int]
    metric: str


@dataclass(frozen=True)
class Batch:
    groups: list[GroupEstimate]


def _batches(value_counts: list[int]) -> list[list[int]]:
    large = [[place] for place, count in enumerate(value_counts) if count >= LARGE_VALUES]
    small = [place for place, count in enumerate(value_counts) if count < LARGE_VALUES]
    return large + [small[start : start + MOST_IN_BATCH] for start in range(0, len(small), MOST_IN_BATCH)]


def write_groups(groups: Mapping[Name, Dataset], plan: Plan, folder: Path) -> None:
    """Folders are numbered, since the name of a group may be any text."""
    compared = [groups[name] for name in plan.names]
    folder.mkdir()
    for place, data in enumerate(compared):
        write_dataset(data, folder / str(place))
    largest = max(compared, key=lambda data: data.values.size)
    shape = (len(largest), largest.values.size // len(largest))
    batches = _batches([data.values.size for data in compared])
    write_record(StoredGroups(plan, batches, shape, largest.metric), folder / "record.json")


def measure_batch(folder: Path, number: int, seed: int, steps: Steps) -> Batch:
    stored = read_record(folder / "record.json", StoredGroups)
    plan = stored.plan
    groups = {plan.names[place]: read_dataset(folder / str(place)) for place in stored.batches[number]}
    return Batch([measure_group(name, data, plan.size, seed, steps) for name, data in groups.items()])


def merge_batches(folder: Path, records: list[Path], seed: int, steps: Steps) -> Comparison:
    plan = read_record(folder / "record.json", StoredGroups).plan
    estimates = {group.name: group for path in records for group in read_record(path, Batch).groups}
    return gathered([estimates[name] for name in plan.names], plan, seed, steps)
