"""A process pool, which shares out jobs, replaces the workers that die, and ends them all."""

import contextlib
import itertools
import math
import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import TypeVar, Unpack, cast

from hatlab.runtime import limits, progress
from hatlab.runtime.errors import LimitError, LostError, TimeLimitError, WorkerDiedError
from hatlab.runtime.workers.processes import CAN_FORK, Spawned, WorkerProcess, fresh_process
from hatlab.runtime.workers.worker import Terms, Worker

Job = TypeVar("Job")
T = TypeVar("T")

_MOST_LOST_IN_A_ROW = 8
_LOOK_SECONDS = 0.5  # for workers that have joined


class Pool(ABC):
    @property
    @abstractmethod
    def size(self) -> int:
        """How many jobs can run at once, just now."""

    @abstractmethod
    def run(self, job: Callable[[], T], **terms: Unpack[Terms]) -> T:
        """The value of one job, from a worker in which no other has run. Several threads may ask at once."""

    def map(
        self,
        function: Callable[[Job], T],
        jobs: Iterable[Job],
        *,
        time_limit: float | None = None,
        otherwise: Callable[[Job, LimitError], T] | None = None,
    ) -> Iterator[tuple[int, T]]:
        """`(index, function(job))` as each finishes. Jobs are taken only a little ahead of need.

        They are pieces of one work, so a worker runs one after another, and keeps what it has compiled.
        A job whose worker dies is run again. One that kills a second worker, or passes `time_limit`, gives
        its last `progress.offer`. If it made none, it gives `otherwise(job, error)`, or raises the error.
        """
        waiting = enumerate(jobs)
        running: dict[futures.Future[T], tuple[int, Job, bool]] = {}
        lost_in_a_row = 0

        def start(index: int, job: Job, again: bool) -> None:
            running[self._start(partial(function, job), time_limit)] = index, job, again

        while True:
            for index, job in itertools.islice(waiting, max(self._ahead() - len(running), 0)):
                start(index, job, again=False)
            if not running:
                return
            for future in futures.wait(running, _LOOK_SECONDS, futures.FIRST_COMPLETED).done:
                index, job, again = running.pop(future)
                died = isinstance(error := future.exception(), WorkerDiedError)
                if died and not again:
                    start(index, job, again=True)
                    continue
                lost_in_a_row = lost_in_a_row + 1 if died else 0
                if lost_in_a_row == _MOST_LOST_IN_A_ROW:
                    raise LostError(f"{lost_in_a_row} jobs in a row were lost: {error}")
                try:
                    answer = last_word(future.result)
                except (TimeLimitError, WorkerDiedError) as error:
                    if otherwise is None:
                        raise
                    answer = otherwise(job, error)
                yield index, answer

    def _ahead(self) -> int:
        return 2 * self.size + 1

    @abstractmethod
    def _start(self, job: Callable[[], T], time_limit: float | None) -> futures.Future[T]: ...

    @abstractmethod
    def close(self) -> None: ...


class LocalPool(Pool):
    """Processes on this machine. With `prepare`, jobs find the modules that it imports already loaded."""

    def __init__(
        self,
        size: int,
        *,
        prepare: Callable[[], object] | None = None,
        start: Callable[[], WorkerProcess] = fresh_process,
    ) -> None:
        self._size, self._prepare, self._new_process = size, prepare, start
        # A worker dies with the thread that started it. These threads last until the pool is closed.
        self._threads = ThreadPoolExecutor(size)
        self._reused = ReusedWorkers()
        self._ready: list[Worker] = []
        self._held: list[Worker] = []  # given no job: it keeps the fork server from retiring
        self._stops: list[threading.Event] = []
        self._lock = threading.Lock()
        self._closed = False
        self._get_ready()

    @property
    def size(self) -> int:
        return self._size

    @property
    def jobs(self) -> int:
        """How many have been submitted and have not ended."""
        return len(self._stops)

    def run(self, job: Callable[[], T], **terms: Unpack[Terms]) -> T:
        if progress.watcher().stop.is_set():
            raise KeyboardInterrupt
        with self._lock:
            ready = self._ready.pop() if self._ready else None
        if ready:
            self._get_ready()
        with contextlib.closing(ready if ready and ready.alive else Worker(self._new_process())) as worker:
            return worker.run(job, **terms)

    def submit(
        self, job: Callable[[], T], watcher: progress.Watcher, **terms: Unpack[Terms]
    ) -> futures.Future[T]:
        """`run` in the background. A job that is stopped with no offer ends in `KeyboardInterrupt`."""
        return self._in_background(partial(self.run, job, **terms), watcher)

    def _in_background(self, answer: Callable[[], T], watcher: progress.Watcher) -> futures.Future[T]:
        def run() -> T:
            try:
                with progress.watching(watcher):
                    return answer()
            finally:
                with self._lock:
                    self._stops.remove(watcher.stop)

        with self._lock:
            if self._closed:
                raise LimitError("the work was stopped")
            self._stops.append(watcher.stop)
            return self._threads.submit(run)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for stop in self._stops:
                stop.set()
        self._threads.shutdown()
        self._reused.close()
        for worker in self._ready + self._held:
            worker.close()

    def _ahead(self) -> int:
        return 2 * self.size if self.size > 1 else 1

    def _start(self, job: Callable[[], T], time_limit: float | None) -> futures.Future[T]:
        if self.size > 1 or time_limit is not None:
            piece = partial(self._reused.run, job, time_limit=time_limit or outlasting_ours())
            return self._in_background(piece, progress.Watcher())
        done: futures.Future[T] = futures.Future()  # another process would gain nothing
        with progress.watching(replace(progress.watcher(), on_offer=None)):
            done.set_result(job())
        return done

    def _get_ready(self) -> None:
        """A fork server learns from one job what to import. Without one, a worker is always kept ready."""

        def ready(prepare: Callable[[], object]) -> None:
            worker = Worker(self._new_process())
            with contextlib.suppress(LimitError):
                worker.run(prepare, time_limit=60)
            if CAN_FORK:
                worker.close()
                self._held.append(Worker(self._new_process()))
            else:
                self._ready.append(worker)

        with self._lock:
            if self._prepare and not self._closed:
                self._threads.submit(ready, self._prepare)


def last_word(answer: Callable[[], T]) -> T:
    """`answer()`, or if that fails part of the way, what can be made of the job's last offer."""
    try:
        return answer()
    except LimitError as error:
        if not hasattr(error.so_far, "cut_short"):
            raise
        return cast(T, error.so_far.cut_short(error))


def outlasting_ours() -> float | None:
    """Under a time limit a call of users' code may be slow, and so it may be in the jobs that we start."""
    return None if math.isinf(left := limits.time_left()) else max(left, 0) + 60


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class ReusedWorkers:
    """Workers that run one piece of a job after another, and so keep what they have compiled.

    With `idle_seconds`, a worker that has had no piece for that long is ended.
    """

    def __init__(self, idle_seconds: float | None = None) -> None:
        self._idle_seconds = idle_seconds
        self._idle: dict[object, tuple[Worker, str]] = {}  # by a token of that spell of rest
        self._lock = threading.Lock()

    def run(self, piece: Callable[[], T], work: str = "", **terms: Unpack[Terms]) -> T:
        """`Worker.run`, on a free one that has served no other `work`."""
        if progress.watcher().stop.is_set():
            raise KeyboardInterrupt
        worker = self._free_worker(work)
        try:
            return worker.run(piece, **terms)
        finally:
            self._rest(worker, work)

    def close(self) -> None:
        for spell in [*self._idle]:
            self._retire(spell)

    def _free_worker(self, work: str) -> Worker:
        with self._lock:
            while self._idle:
                _, (worker, served) = self._idle.popitem()  # the last to work has the most compiled
                if worker.alive and served == work:
                    return worker
                worker.close()
        return Worker(Spawned())

    def _rest(self, worker: Worker, work: str) -> None:
        with self._lock:
            self._idle[spell := object()] = worker, work
        if self._idle_seconds is not None:
            timer = threading.Timer(self._idle_seconds, self._retire, [spell])
            timer.daemon = True
            timer.start()

    def _retire(self, spell: object) -> None:
        with self._lock:
            if spell in self._idle:
                self._idle.pop(spell)[0].close()
