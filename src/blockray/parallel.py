"""Sharing a long call among threads."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from blockray.progress import Progress, check_progress
from blockray.quantities import as_whole

MAX_JOBS = 1024
_Result = TypeVar("_Result")


def thread_count(jobs: int | None) -> int:
    """What a user's `jobs` asks for: by default, a thread for each usable core."""
    if jobs is not None:
        return as_whole(jobs, "jobs", 1, MAX_JOBS)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def slices(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def in_parallel(
    work: Callable[[slice], _Result],
    count: int,
    size: int,
    jobs: int | None,
    progress: Progress | None = None,
) -> list[_Result]:
    """`work` for each slice of `size` items, in order. An error is that of the first to fail."""
    check_progress(progress)
    parts = slices(count, size)
    threads = min(len(parts), thread_count(jobs))
    # A pool that outlived the call would be dead in a forked child.
    pool = ThreadPoolExecutor(threads) if threads > 1 else None
    results = []
    try:
        for part, result in zip(parts, (pool.map if pool else map)(work, parts), strict=True):
            results.append(result)
            if progress:
                progress(part.stop, count)
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)
    return results
