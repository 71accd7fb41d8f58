"""The program inside a worker process: it runs the jobs that `worker.Worker` sends."""

import ctypes
import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from types import FrameType
from typing import IO, Any, NoReturn, cast

from hatlab.runtime import clock, import_hook, limits, progress
from hatlab.runtime.errors import FaultError, HatlabError, LimitError, fault
from hatlab.runtime.packing import pack, unpack
from hatlab.runtime.state import check_watched
from hatlab.runtime.usercode import import_users_afresh, is_users, place
from hatlab.runtime.workers import starting_cold

_TICK_SECONDS = 0.1
_GRACE_SECONDS = 1
_PRCTL = ctypes.CDLL(None).prctl if sys.platform == "linux" else None
# OxiDD recurses on the caller's stack, once for each variable. Windows allows a thread less than 256 MB.
_STACK_BYTES = (255 if sys.platform == "win32" else 512) * 2**20


class Parent:
    """Our end of the pipes."""

    def __init__(self, jobs: IO[bytes], messages: IO[bytes]) -> None:
        self._in, self._out = jobs, messages
        self._lock = threading.Lock()
        self._told = 0.0
        self._label = ""
        self.jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def tell(self, kind: str, content: object) -> None:
        with self._lock:
            try:
                pickle.dump((kind, content), self._out)
                self._out.flush()
            except OSError:
                os._exit(1)

    def tell_step(self, step: progress.Step) -> None:
        now = time.monotonic()
        if now - self._told > _TICK_SECONDS or (step.total is None and step.label != self._label):
            self._told, self._label = now, step.label
            self.tell("step", step)

    def hear(self) -> None:
        self.jobs.put(pickle.load(self._in))

    def listen(self) -> NoReturn:
        try:
            while True:
                self.hear()
        finally:
            os._exit(0)  # the parent has gone

    def watch_users_code(self, thread: int) -> NoReturn:
        """Say which of the user's lines is running, and how long that call has lasted, less any compiling."""
        call, since = None, 0.0
        while True:
            time.sleep(_TICK_SECONDS)
            frames = _users_frames(sys._current_frames()[thread])
            if frames:
                if frames[-1] is not call:
                    call, since = frames[-1], clock.now()
                line = place(frames[0].f_code.co_filename, frames[0].f_lineno)
                self.tell("running", (line, clock.now() - since))
            elif call:
                call = None
                self.tell("running", ("", 0.0))


def _users_frames(innermost: FrameType) -> list[FrameType]:
    return [frame for frame, _ in traceback.walk_stack(innermost) if is_users(frame.f_code.co_filename)]


def die_with_parent() -> None:
    # A solver that holds the interpreter's lock keeps `listen` from running. Linux can still end us.
    if _PRCTL:
        set_parent_death_signal = 1
        _PRCTL(set_parent_death_signal, signal.SIGKILL)


def _die_slowly(number: int, frame: FrameType | None) -> None:
    """A cluster sends SIGTERM to all of a job's processes. The parent should hear of it first, and save."""
    time.sleep(_GRACE_SECONDS)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def _checked(answer: object) -> bytes:
    check_watched()
    return pack(answer)


def _answer(packed: bytes) -> tuple[str, bytes]:
    try:
        return "result", _checked(unpack(packed)())
    except (HatlabError, FaultError) as error:
        return "error", pack(error)
    except MemoryError:
        return "error", pack(LimitError("out of memory. Try a smaller size"))
    except BaseException as error:
        return "error", pack(fault(error))


def _work(parent: Parent, tidy: Callable[[], None]) -> NoReturn:
    watcher = progress.Watcher(parent.tell_step, lambda answer: parent.tell("offer", _checked(answer)))
    clock.OURS.on_change = lambda is_stopped: parent.tell("compiling", is_stopped)
    try:
        with progress.watching(watcher), starting_cold():
            while True:
                packed, time_limit, folders = parent.jobs.get()
                sys.path.extend(folder for folder in folders if folder not in sys.path)
                limits.start_clock(time_limit)
                answer = _answer(packed)
                tidy()
                parent.tell(*answer)
    finally:
        os._exit(1)  # or the parent would wait for ever


def set_up() -> None:
    """What a fork inherits. The standard streams are given up, so that no `print` can reach the parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    signal.signal(signal.SIGTERM, _die_slowly)
    sys.set_int_max_str_digits(0)
    import_users_afresh()
    import_hook.install()
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)


def start_working(parent: Parent, tidy: Callable[[], None] = lambda: None) -> int:
    """Start the thread that runs jobs, and give its id. `tidy` runs before each answer is told."""
    usual = threading.stack_size(_STACK_BYTES)
    working = threading.Thread(target=_work, args=[parent, tidy], daemon=True)
    working.start()
    threading.stack_size(usual)
    return cast(int, working.ident)


def main() -> NoReturn:
    parent = Parent(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    set_up()
    die_with_parent()
    threading.Thread(target=parent.watch_users_code, args=[start_working(parent)], daemon=True).start()
    parent.listen()


if __name__ == "__main__":
    main()
