"""A Dask cluster as a pool. There too, each job runs in a worker of our own, which can be killed."""

import contextlib
import logging
import sys
import time
import uuid
from collections.abc import Callable
from concurrent import futures
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, Unpack

from hatlab.runtime import progress
from hatlab.runtime.errors import FaultError, HatlabError, InputError, LostError, WorkerDiedError, brief
from hatlab.runtime.packing import pack, unpack
from hatlab.runtime.versions import source_digest
from hatlab.runtime.workers.pool import LocalPool, Pool, ReusedWorkers, outlasting_ours
from hatlab.runtime.workers.worker import Terms

T = TypeVar("T")

_CONNECT_SECONDS = 10
_IDLE_SECONDS = 5
_COUNT_SECONDS = 1
_POLL_SECONDS = 0.1
_LOGS = ("distributed", "distributed.client")
_REUSED = ReusedWorkers(idle_seconds=_IDLE_SECONDS)
_SAME_VERSIONS = "Install the same Python and hatlab on the scheduler and on every worker"


class Cluster(Pool):
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("--scheduler needs Dask: install hatlab with its extra, [cluster]") from None
        self._address, self._work = address, uuid.uuid4().hex
        try:
            if not isinstance(address, str) or not address.strip():
                raise ValueError("an address looks like tcp://127.0.0.1:8786")
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {brief(address)}: {error}") from None
        self._log_levels = {log: log.level for log in map(logging.getLogger, _LOGS)}
        for log in self._log_levels:
            log.setLevel(logging.CRITICAL + 1)  # we say what went wrong, without its tracebacks
        self._threads, self._counted = 0, -float("inf")

    @property
    def size(self) -> int:
        if time.monotonic() > self._counted + _COUNT_SECONDS:
            if self._client.status != "running":
                raise self._lost()
            with contextlib.suppress(OSError, AttributeError):  # if it has just gone, the jobs say so
                self._threads = sum(self._client.nthreads(callback_timeout=_CONNECT_SECONDS).values())
            self._counted = time.monotonic()
            if not self._threads:
                progress.step("Waiting for the cluster to have a worker")
        return max(self._threads, 1)

    def run(self, job: Callable[[], T], **terms: Unpack[Terms]) -> T:
        done = self._submit(partial(_in_folder, Path.cwd(), job), terms, None)
        while not futures.wait([done], _POLL_SECONDS).done:
            if progress.watcher().stop.is_set():
                raise KeyboardInterrupt
        return done.result()

    def _start(self, job: Callable[[], T], time_limit: float | None) -> futures.Future[T]:
        return self._submit(job, {"time_limit": time_limit or outlasting_ours()}, self._work)

    def _submit(self, job: Callable[[], T], terms: Terms, work: str | None) -> futures.Future[T]:
        done: futures.Future[T] = futures.Future()

        async def finish(remote: Any) -> None:
            try:
                failed, content = await remote
                (done.set_exception if failed else done.set_result)(unpack(content))
            except BaseException as error:
                done.set_exception(self._explained(error))

        packed = pack(job)
        try:
            remote = self._client.submit(_on_cluster, versions(), packed, terms, work, pure=False)
        except Exception as error:
            raise self._explained(error) from None
        # Dask runs all clients' done-callbacks in one thread, where a wait on a closed client never ends.
        self._client.loop.add_callback(finish, remote)
        return done

    def _explained(self, error: BaseException) -> HatlabError:
        from distributed import KilledWorker

        if isinstance(error, HatlabError):
            return error
        if isinstance(error, KilledWorker):
            return WorkerDiedError("the cluster's workers died while running it")
        if self._client.status != "running" or isinstance(error, futures.CancelledError | OSError):
            return self._lost()
        return InputError(f"the cluster cannot run hatlab's jobs: {brief(error, 200)}. {_SAME_VERSIONS}")

    def _lost(self) -> LostError:
        return LostError(f"the Dask scheduler at {self._address} was lost")

    def close(self) -> None:
        was_running = self._client.status == "running"
        with contextlib.suppress(OSError):
            self._client.close(timeout=2)
        if was_running:  # or it is still trying to reconnect, and would yet print its failures
            for log, level in self._log_levels.items():
                log.setLevel(level)


def versions() -> str:
    """What both ends must share: jobs hold bytecode, and hatlab's private classes."""
    python = f"{sys.implementation.name} {sys.version_info.major}.{sys.version_info.minor}"
    return f"{python} and hatlab build {source_digest()[:8]}"


def _on_cluster(theirs: str, packed: bytes, terms: Terms, work: str | None) -> tuple[bool, bytes]:
    """On a Dask worker: whether the job failed, and its error or its value. It may be a piece of `work`."""
    if theirs != versions():
        raise InputError(f"a worker of the cluster has {versions()}, and this is {theirs}. {_SAME_VERSIONS}")
    job = partial(_run_packed, packed)
    try:
        return False, pack(_REUSED.run(job, work, **terms) if work else LocalPool(1).run(job, **terms))
    except (HatlabError, FaultError) as error:
        return True, pack(error)


def _in_folder(folder: Path, job: Callable[[], T]) -> T:
    """Where the machines share the user's folder, a job finds the files that it names."""
    with contextlib.chdir(folder) if folder.is_dir() else contextlib.nullcontext():
        return job()


def _run_packed(packed: bytes) -> Any:
    return unpack(packed)()
