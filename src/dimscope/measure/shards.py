"""The exact spread profile in several jobs: each writes the rules of its rows, and one merges them."""

from pathlib import Path

import numpy as np

from dimscope.dataset import Dataset
from dimscope.geometry.samples import share_of
from dimscope.geometry.spaces import as_space
from dimscope.measure.measurement import Outcome
from dimscope.measure.spread import SpreadMeasurement, from_sums
from dimscope.spread.profile import as_weights
from dimscope.spread.rules import RowRules, row_rules
from dimscope.spread.sums import RowSums


def write_shard(data: Dataset, shard: int, shards: int, path: Path) -> None:
    weights = as_weights(data.weights, len(data))
    batches = row_rules(as_space(data), share_of(np.flatnonzero(weights), shard, shards), weights)
    with path.open("wb") as file:
        np.save(file, len(batches))
        for batch in batches:
            for array in (batch.rows, batch.distances, batch.masses):
                np.save(file, array)


def _read_shard(path: Path) -> list[RowRules]:
    with path.open("rb") as file:
        count = np.load(file)
        return [RowRules(rows=np.load(file), distances=np.load(file), masses=np.load(file)) for _ in range(count)]


def merge_shards(data: Dataset, paths: list[Path]) -> Outcome[SpreadMeasurement]:
    batches = [batch for path in paths for batch in _read_shard(path)]
    return from_sums(data, RowSums(batches, as_weights(data.weights, len(data))))
