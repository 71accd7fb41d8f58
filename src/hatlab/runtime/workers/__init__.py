"""Where work runs: in processes that can be killed, on this machine or on a Dask cluster."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from contextvars import ContextVar
from typing import TypeVar, Unpack

from hatlab.runtime.errors import InputError, LimitError, whole_number
from hatlab.runtime.limits import Limit
from hatlab.runtime.workers.cluster import Cluster
from hatlab.runtime.workers.pool import LocalPool as LocalPool
from hatlab.runtime.workers.pool import Pool as Pool
from hatlab.runtime.workers.pool import cores as cores
from hatlab.runtime.workers.pool import last_word
from hatlab.runtime.workers.processes import Spawned
from hatlab.runtime.workers.worker import Terms

T = TypeVar("T")

WORKERS = Limit("workers", 256, "For more, use a cluster with --scheduler")

_WORTH_WORKERS_SECONDS = 2
_lent: ContextVar[Pool | None] = ContextVar("lent", default=None)


def isolated(job: Callable[[], T], **terms: Unpack[Terms]) -> T:
    """The value of `job()`, or its best so far, from a worker in which no other job has run."""
    return last_word(lambda: (_lent.get() or LocalPool(1)).run(job, **terms))


def starting_cold() -> AbstractContextManager[None]:
    """For a thread with only a job or two to run, which would gain nothing by a fork server."""
    return lending(LocalPool(1, start=Spawned))


@contextmanager
def lending(pool: Pool) -> Iterator[None]:
    """In this thread, `isolated` gets its workers from `pool`."""
    token = _lent.set(pool)
    try:
        yield
    finally:
        _lent.reset(token)


def count_workers(workers: int | None) -> int:
    """What `--workers` asks for: by default, one a core."""
    if workers is None:
        return cores()
    WORKERS.check(workers := whole_number("the number of workers", workers, 1))
    return workers


@contextmanager
def open_pool(workers: int | None = None, scheduler: str | None = None) -> Iterator[Pool]:
    """The cluster at `scheduler`, or else `workers` processes: by default one a core, started on demand."""
    size = count_workers(workers)
    if workers is not None and scheduler is not None:
        raise InputError("give --workers or --scheduler, not both: a cluster has its own workers")
    with closing(LocalPool(size) if scheduler is None else Cluster(scheduler)) as pool:
        yield pool


def in_order(
    play: Callable[[int], T],
    count: int,
    workers: int | None,
    scheduler: str | None,
    otherwise: Callable[[int, LimitError], T] | None = None,
) -> Iterator[T]:
    """`play` of each number below `count`, in order. The first shows whether the rest are worth workers."""
    started = time.monotonic()
    first = play(0)
    is_brief = (time.monotonic() - started) * count < _WORTH_WORKERS_SECONDS
    if is_brief and workers is None and scheduler is None:
        workers = 1
    with open_pool(workers, scheduler) as pool:
        yield first
        early, due = {}, 0
        for index, played in pool.map(play, range(1, count), otherwise=otherwise):
            early[index] = played
            while due in early:
                yield early.pop(due)
                due += 1
