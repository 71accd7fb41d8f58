"""Starting and ending a worker's process: a new interpreter, or a fork of our `forkserver`.

`multiprocessing` will not do: a fork of the user's own process hangs OxiDD, and its other ways rerun a script
that has no `__main__` guard.
"""

import atexit
import contextlib
import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import IO, Protocol, cast

import psutil

from hatlab.runtime import progress, signals

_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",  # sets of strings iterate alike in every worker
    "OPENBLAS_NUM_THREADS": "1",
    "OXIDD_STACK_SIZE": str(64 * 2**20),  # the default reserves a gigabyte
}

CAN_FORK = sys.platform == "linux"  # the system libraries of macOS are not safe in a fork

_POLL_SECONDS = 0.05
_START_SECONDS, _END_SECONDS = 60, 2
# Python and our libraries read these variables as they start, so a change to one needs a new server.
_READ_AT_START = (
    *("PYTHON", "LANG", "LC_", "LD_", "TZ", "HOME", "XDG_", "TMP"),
    *("HATLAB", "NUMBA", "NPY", "NUMPY", "OMP", "MKL", "SCIPY", "SYMPY", "NETWORKX", "MPL", "MATPLOTLIB"),
)


class WorkerProcess(Protocol):
    jobs: IO[bytes]
    messages: IO[bytes]

    def kill(self) -> int:
        """End it and whatever it started. The value is its exit status."""

    def dismiss(self) -> None:
        """End it, now that it has answered."""


class Spawned:
    """A new interpreter. On Linux it dies with the thread that started it."""

    def __init__(self) -> None:
        self._process = start_python("child", subprocess.PIPE, subprocess.PIPE)
        self.jobs = cast(IO[bytes], self._process.stdin)
        self.messages = cast(IO[bytes], self._process.stdout)

    def kill(self) -> int:
        if self._process.poll() is None:
            family = descendants(self._process.pid)
            self._process.kill()
            kill_all(family)
        return self._process.wait()

    def dismiss(self) -> None:
        self.kill()


def start_python(module: str, stdin: int, stdout: int) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-P", "-m", f"{__package__}.{module}"]
    stderr = None if sys.__stderr__ else subprocess.DEVNULL  # or one of its pipes would take that number
    with signals.blocked():
        return subprocess.Popen(command, stdin=stdin, stdout=stdout, stderr=stderr, env=environment())


def environment() -> dict[str, str]:
    return os.environ | _ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}


def descendants(pid: int) -> list[psutil.Process]:
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.Error:
        return []


def kill_all(processes: list[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()


def fresh_process() -> WorkerProcess:
    """One in which no job has run. The server may have just been killed, or have retired."""
    for _ in range(2 if CAN_FORK else 0):
        with contextlib.suppress(OSError):
            return Forked()
    return Spawned()


class Forked:
    """It runs one job. It lasts no longer than `_line`, on which the server tells how it ended."""

    def __init__(self) -> None:
        variables = environment()
        server, channel, self._line = _servers.ask(variables)
        with channel:
            try:
                self._pid = _await_pid(channel)
                changed = variables.items() - server.variables.items()
                removed = server.variables.keys() - variables.keys()
                channel.sendall(pickle.dumps((changed, removed, [*filter(None, sys.path)])))
            except BaseException as error:
                self._line.close()
                if isinstance(error, OSError):
                    _servers.retire(server)
                raise
            self.jobs: IO[bytes] = channel.makefile("wb")
            self.messages: IO[bytes] = channel.makefile("rb")

    def kill(self) -> int:
        family = descendants(self._pid)
        self._stop()
        kill_all(family)
        with self._line, contextlib.suppress(OSError, ValueError):
            self._line.settimeout(_END_SECONDS)
            self._line.send(b"?")
            return int(self._line.recv(16))
        return -signal.SIGKILL  # as it is when the server dies

    def dismiss(self) -> None:
        self._stop()
        with self._line, contextlib.suppress(OSError):
            self._line.shutdown(socket.SHUT_RDWR)  # a fork of ours may hold a copy

    def _stop(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.kill(self._pid, signal.SIGKILL)  # the number is still its own: the server has not waited


def _await_pid(channel: socket.socket) -> int:
    deadline = time.monotonic() + _START_SECONDS
    channel.settimeout(_POLL_SECONDS)
    while time.monotonic() < deadline:
        if progress.watcher().stop.is_set():
            raise KeyboardInterrupt
        with contextlib.suppress(TimeoutError):
            if not (pid := channel.recv(16)):
                break
            channel.settimeout(None)
            return int(pid)
    raise ConnectionError


class _ServerHandle:
    def __init__(self, variables: dict[str, str], conditions: object) -> None:
        self.variables, self.conditions = variables, conditions
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.process = start_python("forkserver", theirs.fileno(), subprocess.DEVNULL)


class _Servers:
    """The present one, and those that are seeing their last workers out."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._present: _ServerHandle | None = None
        self._all: list[_ServerHandle] = []

    def ask(self, variables: dict[str, str]) -> tuple[_ServerHandle, socket.socket, socket.socket]:
        """Ask for a worker, with our folder and our stderr. We get its channel and its line."""
        conditions = _conditions(variables)
        with self.lock, contextlib.ExitStack() as sent:
            if self._present and self._present.conditions != conditions:
                self.retire(self._present)
            if not self._present:
                self._present = _ServerHandle(variables, conditions)
                self._all = [*(each for each in self._all if each.process.poll() is None), self._present]
            folder = os.open(".", os.O_PATH)
            sent.callback(os.close, folder)
            stderr = 2 if sys.__stderr__ else sent.enter_context(Path(os.devnull).open("wb")).fileno()
            (channel, its_channel), (line, its_line) = socket.socketpair(), socket.socketpair()
            theirs = [sent.enter_context(each).fileno() for each in (its_line, its_channel)]
            with contextlib.suppress(OSError):  # the channel then closes unanswered
                socket.send_fds(self._present.control, [b"!"], [*theirs, folder, stderr], socket.MSG_NOSIGNAL)
            return self._present, channel, line

    def retire(self, server: _ServerHandle) -> None:
        with self.lock:
            server.control.close()
            if server is self._present:
                self._present = None

    def end(self) -> None:
        for server in self._all:
            self.retire(server)
            server.process.send_signal(signal.SIGUSR1)
            with contextlib.suppress(subprocess.TimeoutExpired):
                server.process.wait(_END_SECONDS)
            server.process.kill()

    def disown(self) -> None:
        """In a fork of this process, which will start a server of its own."""
        for server in self._all:
            server.control.close()
            server.process.returncode = 0
        self._present, self._all = None, []
        self.lock.release()


def _conditions(variables: dict[str, str]) -> object:
    """What a server took from us as it started, and cannot be told again."""
    import resource

    return (
        {
            name: variables[name]
            for name in variables
            if name.startswith(_READ_AT_START) and name != "PYTHONPATH"
        },
        [
            resource.getrlimit(each)
            for each in (resource.RLIMIT_AS, resource.RLIMIT_DATA, resource.RLIMIT_FSIZE)
        ],
        (os.sched_getaffinity(0), os.getpriority(os.PRIO_PROCESS, 0), os.geteuid()),
    )


_servers = _Servers()
if CAN_FORK:
    atexit.register(_servers.end)
    os.register_at_fork(
        before=_servers.lock.acquire, after_in_parent=_servers.lock.release, after_in_child=_servers.disown
    )
