"""Work in a process that can be killed, so that time limits and Ctrl-C hold for solvers and users' code."""

import contextlib
import math
import pickle
import queue
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any, TypedDict, TypeVar, cast

from hatlab.runtime import clock, limits, progress
from hatlab.runtime.errors import HatlabError, InputError, LimitError, TimeLimitError, WorkerDiedError
from hatlab.runtime.packing import pack, unpack
from hatlab.runtime.workers.processes import WorkerProcess

T = TypeVar("T")

STUCK_SECONDS = 20
"""Without a time limit, one call of users' code may last this long."""

_POLL_SECONDS = 0.05


class Terms(TypedDict, total=False):
    """See `Worker.run`. `advice` says what to try if time runs out."""

    time_limit: float | None
    grace: float
    advice: str


class Worker:
    """A child process that runs one job at a time. It ends when it is closed, or with its parent."""

    def __init__(self, process: WorkerProcess) -> None:
        self._process = process
        self._status: int | None = None
        self._busy = False
        self._messages: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    @property
    def alive(self) -> bool:
        return self._status is None and self._reader.is_alive()

    def run(
        self, job: Callable[[], T], *, time_limit: float | None = None, advice: str = "", grace: float = 0
    ) -> T:
        """The value of `job()`, or its last `progress.offer` if time runs out or Ctrl-C comes first.

        Either of those ends the worker. Any other `LimitError` holds that offer.
        A job that has offered nothing yet may overstay its time by `grace` seconds.
        """
        limits.check_time_limit(time_limit)
        self._busy = True
        offers: list[bytes] = []
        try:
            self._send(job, time_limit)
            with contextlib.ExitStack() as pause:
                return cast(T, self._await(time_limit, grace, advice, offers, pause))
        except (TimeLimitError, KeyboardInterrupt):
            self.close()
            if offers:
                return cast(T, unpack(offers[-1]))
            raise
        except LimitError as error:
            error.so_far = unpack(offers[-1]) if offers else None
            raise

    def close(self) -> int:
        """Kill the worker and whatever it started. The value is its exit status, if it was at work."""
        if self._status is None:
            if self._busy:
                self._status = self._process.kill()
            else:
                self._status = 0
                self._process.dismiss()
            with contextlib.suppress(OSError):
                self._process.jobs.close()
        return self._status

    def _send(self, job: Callable[[], object], time_limit: float | None) -> None:
        try:
            packed = pack(job)
        except (pickle.PicklingError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(
                f"your code cannot be sent to a worker process: {error}. "
                "Make that object inside the function, or give the path of a file that holds it"
            ) from None
        pipe = self._process.jobs
        with contextlib.suppress(OSError):  # if the worker died, the reader says so
            pickle.dump((packed, time_limit, sys.path), pipe)
            pipe.flush()

    def _read(self) -> None:
        with self._process.messages as pipe, contextlib.suppress(Exception):
            while True:
                self._messages.put(pickle.load(pipe))
        self._messages.put(("died", None))

    def _await(
        self,
        time_limit: float | None,
        grace: float,
        advice: str,
        offers: list[bytes],
        pause: contextlib.ExitStack,
    ) -> object:
        watcher, its_clock = progress.watcher(), clock.Clock()
        deadline = math.inf if time_limit is None else its_clock.now() + time_limit
        running = ""
        while not watcher.stop.is_set():
            if its_clock.now() > deadline + (0 if offers else grace) and self._messages.empty():
                where = f" while running {running}" if running else ""
                message = f"the time limit of {time_limit:g} s passed{where}. {advice}"
                raise TimeLimitError(message.strip())
            try:
                kind, content = self._messages.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                if its_clock.is_stopped:
                    watcher.on_step(progress.Step("Compiling, which does not count against the time limit"))
                continue
            match kind:
                case "result":
                    self._busy = False
                    return unpack(content)
                case "error":
                    self._busy = False
                    raise unpack(content)
                case "step":
                    watcher.on_step(content)
                case "offer":
                    offers[:] = [content]
                    if watcher.on_offer:
                        watcher.on_offer(unpack(content))
                case "compiling" if content:
                    pause.enter_context(its_clock.stopped())
                    pause.enter_context(clock.stopped())  # we may be a worker too, and waiting for this one
                case "compiling":
                    pause.close()
                case "running":
                    running, seconds = content
                    if time_limit is None and seconds > STUCK_SECONDS:
                        self.close()
                        raise _stuck(running)
                case "died":
                    raise _died(self.close(), running)
        raise KeyboardInterrupt


def _stuck(running: str) -> HatlabError:
    return LimitError(
        f"{running}: one call has not returned after {STUCK_SECONDS} s, the time limit for a single call. "
        "If it is slow and not endless, allow it longer with --time-limit"
    )


def _died(status: int, running: str) -> HatlabError:
    name = {each.value: each.name for each in signal.Signals}.get(-status)
    how = f"was ended by {name}" if name else f"exited with status {status}"
    where = f" while running {running}" if running else ""
    hint = ", which the system also sends when memory runs out" if name == "SIGKILL" else ""
    return WorkerDiedError(f"a worker process {how}{where}{hint}")
