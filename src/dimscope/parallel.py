"""Threads, compiled loops and progress bars."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController
from tqdm import tqdm

Item = TypeVar("Item")
Result = TypeVar("Result")


def compiled(function: Callable[..., Any]) -> Any:
    """Compile a loop that runs without the GIL and may reorder its sums."""
    import numba

    return numba.njit(nogil=True, cache=True, error_model="numpy", fastmath={"reassoc", "contract"})(function)


def progress(items: Iterable[Item] | None, label: str, **options: Any) -> Any:
    """A bar that shows only once the work has proved slow."""
    return tqdm(items, desc=label, delay=3, mininterval=1, leave=False, **options)


@cache
def _blas() -> ThreadpoolController:
    import numpy  # noqa: F401  (the controller sees only libraries that are loaded)

    return ThreadpoolController().select(user_api="blas")


def map_threads(work: Callable[[Item], Result], items: Sequence[Item], label: str) -> list[Result]:
    """Run `work` on as many threads as BLAS may use, and hold BLAS to one meanwhile.

    So OMP_NUM_THREADS, which Snakemake sets from a rule's threads, is the one limit on both.
    """
    threads = min((library["num_threads"] for library in _blas().info()), default=1)
    if threads == 1 or len(items) == 1:
        return [work(item) for item in progress(items, label)]
    with _blas().limit(limits=1), ThreadPoolExecutor(threads) as pool:
        return list(progress(pool.map(work, items), label, total=len(items)))
