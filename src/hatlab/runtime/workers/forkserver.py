"""The program of the fork server: a process that has imported the engines, and is forked for each job.

It never sees a job or runs users' code, so every worker starts from the same clean state. All that it takes
from a worker is which of our own modules to import. It has no thread or OxiDD manager, so a fork is safe.
"""

import contextlib
import gc
import importlib
import itertools
import os
import pickle
import pkgutil
import selectors
import signal
import socket
import sys
import time
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple, NoReturn

import psutil

from hatlab.runtime.workers import child
from hatlab.runtime.workers.processes import descendants, kill_all

_IDLE_SECONDS = 60
_LOOK_SECONDS = 0.5
_REPORT_BYTES = 2**16
# Or the first worker would import them, and then we would.
_ALWAYS = ("hatlab.commands.dispatch", "charset_normalizer", "numpy")
_NEVER = ("hatlab.__main__", "hatlab.cli", "hatlab.catalogue.")
# Those that hatlab imports only inside its functions. A library of the user's may do anything on import.
_LIBRARIES = {
    *("encodings.utf_8_sig", "unicodedata", "networkx", "numba", "numpy", "numpy.ma", "numpy.random"),
    *("ortools.pdlp.python.pdlp", "ortools.sat.python.cp_model", "pysat.solvers"),
    *("scipy.optimize", "scipy.sparse", "scipy.special", "matplotlib.figure"),
}


class _Fork(NamedTuple):
    pid: int
    link: socket.socket


class _Server:
    def __init__(self, control: socket.socket) -> None:
        self._parent = os.getppid()
        self._control = control
        self._selector = selectors.PollSelector()
        self._selector.register(control, selectors.EVENT_READ)
        self._spare: _Fork | None = None
        self._working: dict[socket.socket, _Fork] = {}  # by its line
        self._dying: set[int] = set()

    def serve(self) -> None:
        """Until the parent has gone, or has had no use for us for a while."""
        self._learn(_ALWAYS)
        used = time.monotonic()
        while self._selector.get_map() and os.getppid() == self._parent:
            if self._working:
                used = time.monotonic()
            elif time.monotonic() > used + _IDLE_SECONDS:
                return
            ready = [key.fileobj for key, _ in self._selector.select(_LOOK_SECONDS)]
            for line in self._working.keys() & ready:
                self._see_out(line)
            if self._control in ready and self._control.fileno() >= 0:
                self._hand_over()
            if self._spare is None and self._control.fileno() >= 0:
                self._spare = self._fork()
            self._dying = {pid for pid in self._dying if not os.waitpid(pid, os.WNOHANG)[0]}

    def end(self, *_: object) -> NoReturn:
        """We wait for our workers, so that their time and memory are counted as the parent's."""
        try:
            for fork in filter(None, [self._spare, *self._working.values()]):
                kill_all(descendants(fork.pid) if fork is not self._spare else [])
                os.kill(fork.pid, signal.SIGKILL)
            while True:
                os.wait()
        finally:
            os._exit(0)

    def _retire(self) -> None:
        """Take no more jobs, but see out those that are running."""
        if self._control.fileno() >= 0:
            self._selector.unregister(self._control)
            self._control.close()

    def _learn(self, names: Iterable[str]) -> None:
        _import(names)
        if psutil.Process().num_threads() > 1:  # a library has started one, so a fork could hang
            self._retire()

    def _hand_over(self) -> None:
        fork = self._spare = self._spare or self._fork()  # first, so that it inherits none of these files
        _, files, _, _ = socket.recv_fds(self._control, 1, 4)
        if not files:
            self._retire()
            return
        line, theirs = socket.socket(fileno=files[0]), files[1:]
        os.fchdir(theirs[1])
        self._spare = None
        with contextlib.suppress(OSError):  # it was killed, and the parent will ask again
            socket.send_fds(fork.link, [b"!"], theirs)
        for file in theirs:
            os.close(file)
        self._working[line] = fork
        self._selector.register(line, selectors.EVENT_READ)

    def _see_out(self, line: socket.socket) -> None:
        self._selector.unregister(line)
        fork = self._working.pop(line)
        self._kill(fork.pid)
        with line, contextlib.suppress(OSError):
            if line.recv(1):
                self._dying.remove(fork.pid)
                line.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(fork.pid, 0)[1]))
        names = []
        with fork.link, contextlib.suppress(OSError):
            names = fork.link.recv(_REPORT_BYTES, socket.MSG_DONTWAIT).decode(errors="replace").split()
        if names := [name for name in names if _is_ours(name) and name not in sys.modules]:
            if spare := self._spare:
                self._spare = None
                self._kill(spare.pid)
                spare.link.close()
            self._learn(names)

    def _kill(self, pid: int) -> None:
        os.kill(pid, signal.SIGKILL)
        self._dying.add(pid)

    def _fork(self) -> _Fork:
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        if pid := os.fork():
            theirs.close()
            return _Fork(pid, ours)
        try:
            for each in (
                ours,
                self._control,
                *self._working,
                *(fork.link for fork in self._working.values()),
            ):
                each.close()
            _be_worker(theirs)
        finally:
            os._exit(1)


def _is_ours(name: str) -> bool:
    return name in _LIBRARIES or (name.startswith("hatlab.") and not name.startswith(_NEVER))


def _import(names: Iterable[str]) -> None:
    for name in names:
        with contextlib.suppress(Exception):  # a worker that needs it will say what is wrong
            importlib.import_module(name)
    if registry := sys.modules.get("numba.core.registry"):
        with contextlib.suppress(Exception):
            registry.cpu_target.target_context.refresh()  # Numba puts off half of its imports until then
    sys.path_importer_cache.clear()  # it lists folders as they are now
    gc.freeze()  # or a worker's collector would touch, and so copy, every page


def _be_worker(link: socket.socket) -> NoReturn:
    """Get ready ahead of need. Then take the caller's folder, stderr, environment and path, and its job."""
    child.die_with_parent()
    signal.signal(signal.SIGUSR1, signal.SIG_DFL)
    if "numpy.random" in sys.modules:  # `random` seeds itself again. Or all workers would draw alike
        sys.modules["numpy.random"].seed(memoryview(os.urandom(16)).cast("I"))
    channel = os.dup(0)  # a number for the channel that is to come
    jobs, messages = os.fdopen(channel, "rb"), os.fdopen(channel, "wb", closefd=False)
    parent = child.Parent(jobs, messages)
    working = child.start_working(parent, partial(_tidy, link, next(reversed(sys.modules))))
    _, (theirs, folder, stderr), _, _ = socket.recv_fds(link, 1, 3)
    os.dup2(theirs, channel, inheritable=False)
    os.write(channel, b"%d" % os.getpid())
    os.fchdir(folder)
    os.dup2(stderr, 2)
    for file in (theirs, folder, stderr):
        os.close(file)
    changed, removed, sys.path[:] = pickle.load(jobs)
    os.environ.update(changed)
    for name in removed:
        os.environ.pop(name, None)
    parent.hear()
    try:
        parent.watch_users_code(working)
    finally:
        parent.listen()  # the job goes on, whatever it has done to the watching


def _tidy(link: socket.socket, last_inherited: str) -> None:
    """End what the job started, and tell the server what it imported."""
    with contextlib.suppress(ChildProcessError):
        os.waitpid(-1, os.WNOHANG)  # far quicker than looking for them
        kill_all(descendants(os.getpid()))
    with contextlib.suppress(OSError, RuntimeError):  # the job may have left a thread that imports
        new = itertools.takewhile(last_inherited.__ne__, reversed(sys.modules))
        link.send(" ".join([*filter(_is_ours, new)][::-1]).encode())


def main() -> NoReturn:
    server = _Server(socket.socket(fileno=os.dup(0)))
    child.set_up()
    signal.signal(signal.SIGUSR1, server.end)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if the parent ignores it, we could not wait for a worker
    try:
        pkgutil.resolve_name("hatlab")  # its first use compiles a long pattern
        server.serve()
    finally:
        server.end()


if __name__ == "__main__":
    main()
