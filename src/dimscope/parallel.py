"""Threads, compiled loops and progress bars."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from functools import cache, wraps
from pathlib import Path
from threading import Lock
from typing import Any

from filelock import FileLock
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

LOOP_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"reassoc", "contract"}}

_unregistered: list[Callable[..., Any]] = []
_is_task = ContextVar("is_task", default=False)


def compiled(function: Callable[..., Any]) -> Any:
    """A loop that runs without the GIL and may reorder its sums. Numba is loaded only once one is called.

    In it, take a row as `array[i]`: iterating over the array gives rows whose loops do not vectorise.
    """
    return wraps(function)(lambda *arguments: _compiled(function)(*arguments))


def in_loops(function: Callable[..., Any]) -> Any:
    """A function that the compiled loops of its own file may call."""
    _unregistered.append(function)
    return function


@cache
def _compiled(function: Callable[..., Any]) -> Any:
    """It is kept on disk if possible."""
    from numba import njit
    from numba.core.compiler_lock import global_compiler_lock
    from numba.extending import register_jitable

    with global_compiler_lock:
        while _unregistered:
            register_jitable(**LOOP_OPTIONS)(_unregistered.pop())
    loop: Any = njit(nogil=True, **LOOP_OPTIONS)(function)
    try:
        loop.enable_caching()
    except RuntimeError:  # neither the install nor the home folder can be written to
        return loop
    lock = FileLock(Path(str(loop.stats.cache_path), f"{function.__name__}.lock"), mode=0o666)
    compile_unlocked = loop.compile

    def compile_locked(signature: Any) -> Any:
        """Two jobs that save at once could leave Numba's index pointing at each other's code."""
        with global_compiler_lock, lock:
            return compile_unlocked(signature)

    loop.compile = compile_locked
    return loop


def progress[Item](items: Iterable[Item] | None, label: str, **options: Any) -> Any:
    """A bar that shows only once the work has proved slow."""
    return tqdm(items, desc=label, delay=3, mininterval=1, leave=False, **options)


@cache
def _blas() -> ThreadpoolController:
    import numpy  # noqa: F401  (the controller sees only libraries that are loaded)

    return ThreadpoolController().select(user_api="blas")


class _SerialBlas:
    """Holds NumPy's BLAS to one thread, while `map_threads` keeps them all. The last user to leave lets go."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._n_users = 0

    def __enter__(self) -> int:
        """Returns the number of threads that BLAS had."""
        with self._lock:
            if not self._n_users:
                self._threads = min((library["num_threads"] for library in _blas().info()), default=1)
                self._limit = _blas().limit(limits=1)
            self._n_users += 1
            return self._threads

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._n_users -= 1
            if not self._n_users:
                self._limit.restore_original_limits()


serial_blas = _SerialBlas()


@cache
def _keep_freed_memory() -> None:
    """glibc keeps twice as much freed memory as the largest block that it has seen freed, up to 32 MB.

    With less, the pages of each tile go back to the system and are faulted in again for the next.
    """
    bytes(31 * 2**20)


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """A forked process inherits no threads, so it needs a pool of its own. A task hands out no further tasks."""
    return ThreadPoolExecutor(threads, initializer=_is_task.set, initargs=(True,))


def stream_threads[Item, Result](work: Callable[[Item], Result], items: Sequence[Item], label: str) -> Iterator[Result]:
    """Run `work` on as many threads as BLAS may use, and hold BLAS to one meanwhile. The results come in order.

    So OMP_NUM_THREADS, which Snakemake sets from a rule's threads, is the one limit on both.
    """
    _keep_freed_memory()
    if len(items) <= 1 or _is_task.get():
        yield from map(work, items)
        return
    with serial_blas as threads:
        results = map(work, items) if threads == 1 else _pool(threads, os.getpid()).map(work, items)
        yield from progress(results, label, total=len(items))


def map_threads[Item, Result](work: Callable[[Item], Result], items: Sequence[Item], label: str) -> list[Result]:
    return list(stream_threads(work, items, label))
