"""Calls from one script share a fork server, and nothing else."""

import builtins
import importlib
import os
import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import partial

import numpy as np
import psutil
import pytest

import hatlab
from hatlab.runtime import limits
from hatlab.runtime.usercode import load_module
from hatlab.runtime.workers import LocalPool, isolated, pool, processes

pytestmark = pytest.mark.skipif(not processes.CAN_FORK, reason="there is no fork server here")

GAME = hatlab.Game(players=1, weights=[1, 3])
COLOR = 0


def guessed(strategy):
    return {Fraction(1, 4): 0, Fraction(3, 4): 1}[hatlab.check(GAME, strategy).win]


def has_ended(processes):
    def is_gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    deadline = time.monotonic() + 20
    while not all(map(is_gone, processes)) and time.monotonic() < deadline:
        time.sleep(0.02)
    return all(map(is_gone, processes))


def run_script(folder, text):
    (folder / "script.py").write_text(text)
    command = [sys.executable, "-W", "error::ResourceWarning", "script.py"]
    return subprocess.Popen(command, cwd=folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def spoil():
    builtins.SPOILED = limits.SPOILED = os.environ["SPOILED"] = "yes"
    os.chdir("/")
    sys.path.append("spoiled")
    sys.setrecursionlimit(4321)
    random.seed(0)
    np.random.seed(0)
    threading.Thread(target=time.sleep, args=[60]).start()
    return subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"]).pid


def state():
    marks = hasattr(builtins, "SPOILED"), hasattr(limits, "SPOILED"), "SPOILED" in os.environ
    fixed = marks, os.path.realpath("."), sys.path, sys.getrecursionlimit(), threading.active_count()
    return fixed, random.random(), np.random.random()


@pytest.mark.parametrize("can_fork", [True, False])
def test_nothing_that_a_job_did_reaches_the_next(monkeypatch, can_fork):
    monkeypatch.setattr(processes, "CAN_FORK", can_fork)
    monkeypatch.setattr(pool, "CAN_FORK", can_fork)
    workers = LocalPool(1, prepare=int)
    before = workers.run(state)
    started = workers.run(spoil)
    after, again = workers.run(state), workers.run(state)
    workers.close()
    assert before[0] == after[0]
    assert after[1] != again[1] and after[2] != again[2]
    assert not psutil.pid_exists(started) or has_ended([psutil.Process(started)])


def test_the_server_learns_our_modules_and_no_others():
    def load(name):
        was_loaded = name in sys.modules
        importlib.import_module(name)
        return was_loaded

    for name, is_learnt in {"hatlab.hats.scoring.exact": True, "tabnanny": False}.items():
        isolated(partial(load, name))
        assert isolated(partial(load, name)) == is_learnt


def test_rows_of_a_table_are_kept_apart(tmp_path):
    (tmp_path / "s.py").write_text(
        "import math\nmath.rows = COLOR = getattr(math, 'rows', -1) + 1\ndef guess(me): return COLOR"
    )
    table = hatlab.check(GAME, tmp_path / "s.py", players=range(1, 4), workers=1)
    assert [row.result.by_player[0].right for row in table.rows] == [Fraction(1, 4)] * 3


def test_an_edit_is_read_even_with_the_same_size_and_time(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    for own, helped in [(0, 0), (0, 1), (1, 1)]:
        (tmp_path / "helper.py").write_text(f"COLOR = {helped}")
        (tmp_path / "s.py").write_text(f"import helper\ndef guess(me): return helper.COLOR ^ {own}")
        for name in ("helper.py", "s.py"):
            os.utime(tmp_path / name, (10**9, 10**9))
        assert guessed(tmp_path / "s.py") == own ^ helped


def test_a_reloaded_module_is_read_as_it_is_now(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    for rule in ("me.index", "me.index + 10"):
        (tmp_path / "reloaded.py").write_text(f"def guess(me): return ({rule} - sum(me.sees.values())) % 10")
        score = hatlab.check("rainbow", importlib.import_module("reloaded").guess)
        del sys.modules["reloaded"]
        assert (score.win, score.method) == (1, "symbolic")


def test_a_function_sees_its_globals_as_they_are_now(monkeypatch):
    def guess(me):
        return COLOR

    for color in (0, 1, 0):
        monkeypatch.setitem(globals(), "COLOR", color)
        assert guessed(guess) == color


def test_a_class_that_comes_back_leaves_ours_as_it_was(monkeypatch):
    class Mine:
        calls = 0

        def color(self):
            return COLOR

    def job():
        Mine.calls += 1
        return Mine()

    assert type(isolated(job)) is Mine
    monkeypatch.setitem(globals(), "COLOR", 1)
    assert isolated(lambda: (Mine.calls, Mine().color())) == (0, 1)


def test_a_folder_that_came_with_an_answer_is_not_searched_again(tmp_path):
    (tmp_path / "near_one.py").write_text("COLOR = 1")
    (tmp_path / "s.py").write_text("def guess(me):\n    import near_one\n    return near_one.COLOR")
    guess = isolated(lambda: load_module(tmp_path / "s.py").guess)
    assert isolated(lambda: importlib.util.find_spec("near_one")) is None
    assert guessed(guess) == 1


def test_the_callers_folder_environment_path_and_stderr_apply(tmp_path, monkeypatch, capfd):
    def job():
        print("heard", file=sys.stderr)
        return os.path.realpath("."), os.environ.get("COLOR"), importlib.import_module("on_the_path").NAME

    for name in "ab":
        (folder := tmp_path.resolve() / name).mkdir()
        (folder / "on_the_path.py").write_text(f"NAME = {name!r}")
        monkeypatch.chdir(folder)
        monkeypatch.setenv("COLOR", name)
        monkeypatch.syspath_prepend(folder)
        assert isolated(job) == (str(folder), name, name)
    assert capfd.readouterr().err == "heard\n" * 2
    monkeypatch.delenv("COLOR")
    assert isolated(job)[1] is None
    monkeypatch.setenv("PYTHONOPTIMIZE", "1")
    assert isolated(lambda: sys.flags.optimize) == 1


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_server_or_spare_is_replaced(number):
    server = psutil.Process(isolated(os.getppid))
    server.send_signal(number)
    server = psutil.Process(isolated(os.getppid))
    while len(spares := server.children()) != 1:
        time.sleep(0.02)
    spares[0].kill()
    assert isolated(int) == 0


def test_an_idle_server_ends_and_is_replaced(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import time\nnow = time.monotonic\ntime.monotonic = lambda: 100 * now()"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("HATLAB_ANOTHER_SERVER", "1")
    server = psutil.Process(isolated(os.getppid))
    assert has_ended([server, *server.children()])
    assert isolated(os.getppid) != server.pid


STARTS_A_THREAD = """
import sys, threading, time
def hook(event, arguments):
    if event == "exec" and arguments[0].co_filename.endswith("islands/commands.py"):
        threading.Thread(target=time.sleep, args=[60], daemon=True).start()
sys.addaudithook(hook)
"""


def test_a_server_that_gains_a_thread_forks_no_more_but_sees_its_jobs_out(tmp_path, monkeypatch):
    def wait_for(name):
        while not (tmp_path / name).exists():
            time.sleep(0.02)
        return os.getppid()

    (tmp_path / "sitecustomize.py").write_text(STARTS_A_THREAD)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("HATLAB_ANOTHER_SERVER", "3")
    with ThreadPoolExecutor(1) as threads:
        slow = threads.submit(isolated, lambda: (tmp_path / "begun").touch() or wait_for("go"), time_limit=60)
        wait_for("begun")
        first = isolated(lambda: importlib.import_module("hatlab.islands.commands") and os.getppid())
        second = isolated(os.getppid)
        (tmp_path / "go").touch()
        assert slow.result() == first != second


def test_threads_that_come_and_go(monkeypatch):
    monkeypatch.setenv("HATLAB_ANOTHER_SERVER", "2")
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(lambda n: isolated(lambda: (n, os.getppid())), range(12)))
    server = isolated(os.getppid)
    assert found == [(n, server) for n in range(12)]


FORKS = """
import multiprocessing, os, signal, time
from hatlab.runtime.workers import isolated
def square(n): return isolated(lambda: n * n)
print(square(2), isolated(os.getppid))
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(sum(pool.map(square, range(4))))
signal.signal(signal.SIGINT, signal.default_int_handler)
me = os.getpid()
try:
    isolated(lambda: (os.kill(me, signal.SIGINT), time.sleep(60)))
except KeyboardInterrupt:
    print(square(3), isolated(os.getppid))
"""


def test_a_script_forks_is_interrupted_goes_on_and_ends_quietly(tmp_path):
    printed, errors = run_script(tmp_path, FORKS).communicate(timeout=60)
    server = printed.split()[1]
    assert (printed, errors) == (f"4 {server}\n14\n9 {server}\n", "")
    assert not psutil.pid_exists(int(server))


SESSION = """
import functools, os, pathlib, random, signal, time
import hatlab
from hatlab.runtime.workers import isolated
def guessed(strategy, **options):
    try:
        return int(hatlab.check(hatlab.Game(players=1, weights=[1, 3]), strategy, **options).win > 0.5)
    except Exception as error:
        return type(error).__name__
@functools.cache
def cached(): return COLOR
def remembering(memory=[]):
    memory.append(cached())
    random.FIRST = getattr(random, "FIRST", memory[0])
    return random.FIRST
def session():
    global COLOR
    server = isolated(os.getppid)
    pathlib.Path("s.py").write_text("import helper\\ndef guess(me): return helper.COLOR")
    for COLOR in 0, 1:
        pathlib.Path("helper.py").write_text(f"COLOR = {COLOR}")
        print(*map(guessed, ["s.py", lambda me: COLOR, lambda me: cached()]), isolated(remembering))
    print(guessed(lambda me: os.kill(os.getpid(), signal.SIGKILL)), guessed("s.py"))
    print(guessed(lambda me: time.sleep(60), time_limit=0.1), guessed("s.py"))
    print(server == isolated(os.getppid) != os.getpid())
"""
IN_A_THREAD = "import threading; (thread := threading.Thread(target=session)).start(); thread.join()"
IN_IPYTHON = "import sys, IPython; IPython.InteractiveShell.instance().run_cell(sys.argv[1]).raise_error()"
AS_A_DAEMON = "import os, signal, sys; os.close(2); signal.signal(signal.SIGCHLD, signal.SIG_IGN); "
AS_A_DAEMON += "os.execv(sys.executable, [sys.executable, 'script.py'])"
HOSTS = {
    "a thread of python -c": ["-c", SESSION + IN_A_THREAD],
    "IPython": ["-c", IN_IPYTHON, SESSION + "session()"],
    "a script with no stderr, which ignores its children": ["-c", AS_A_DAEMON],
}


@pytest.mark.slow
@pytest.mark.parametrize("host", HOSTS)
def test_a_session_of_edits_and_mishaps(tmp_path, monkeypatch, host):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    (tmp_path / "script.py").write_text(SESSION + "session()")
    printed = subprocess.check_output([sys.executable, *HOSTS[host]], cwd=tmp_path, text=True, timeout=60)
    assert printed.splitlines() == ["0 0 0 0", "1 1 1 1", "WorkerDiedError 1", "TimeLimitError 1", "True"]


BUSY = """
import sys
from hatlab.runtime.workers import isolated
isolated(lambda: (print("busy", file=sys.stderr), 9 ** 9 ** 12))  # which holds the interpreter's lock
"""


def test_none_outlives_a_killed_script(tmp_path):
    with run_script(tmp_path, BUSY) as script:
        assert script.stderr.readline() == "busy\n"
        family = psutil.Process(script.pid).children(recursive=True)
        script.kill()
    assert len(family) >= 2 and has_ended(family)
