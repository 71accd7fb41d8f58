"""When a worker, a scheduler or the command itself is ended, what was done is kept."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest
from support.cluster import local_cluster

import hatlab
from hatlab.hats.search import hat_number
from hatlab.runtime import progress, signals
from hatlab.runtime.workers import cluster as clusters
from hatlab.runtime.workers import open_pool

pytestmark = pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")

# It dies in a worker of a worker, which is where all but the first trials are played.
KILLER = """
import functools, os, pathlib, psutil

@functools.cache
def die(once):
    if "workers.child" in " ".join(psutil.Process().parent().cmdline()):
        if not (once and pathlib.Path("died").exists()):
            pathlib.Path("died").touch()
            os.kill(os.getpid(), 9)
"""
FRAIL = {
    "ebert": """
def guess(me, *, once=1):
    die(once)
    return 0
""",
    "bulb -n 2": """
from hatlab import DECLARE, Param, Prisoner
class Frail(Prisoner):
    once: int = Param(1)
    def visit(self, light, day, players):
        die(self.once)
        return DECLARE if day == 40 else light
""",
}


@pytest.mark.slow
@pytest.mark.parametrize("puzzle", FRAIL)
def test_trials_outlive_a_worker(cli, tmp_path, puzzle):
    command = f"simulate {puzzle} frail.py --trials 6000 --seed 1 --workers 2 --json"
    assert cli(command, {"frail.py": KILLER + FRAIL[puzzle]}, cold=True).json["trials"] == 6000
    assert (tmp_path / "died").exists()
    hopeless = cli(f"{command} --set once=0", cold=True).json
    assert 0 < hopeless["trials"] < 6000
    assert any("SIGKILL" in note and "left out" in note for note in hopeless["notes"])


@pytest.mark.slow
def test_a_batch_outlives_a_graph_that_kills_its_workers(monkeypatch, tmp_path):
    search = hat_number._search

    def frail(*arguments):
        if arguments[-1][0] == "bipartite:3,3":
            os.kill(os.getpid(), signal.SIGKILL)
        return search(*arguments)

    monkeypatch.setattr(hat_number, "_search", frail)
    found = hatlab.hat_number(["bipartite:3,3", "complete:3"], out=tmp_path / "all.json", workers=2)
    assert [each.optimal for each in found.results] == [False, True]
    assert "bipartite:3,3" in found.notes[0] and "SIGKILL" in str(found)
    monkeypatch.undo()
    again = hatlab.hat_number(["bipartite:3,3", "complete:3"], out=tmp_path / "all.json", time_limit=0.5)
    assert again.resumed == 1


TELLS_OF_AN_OFFER = """
import pathlib
from hatlab.cli.main import main
from hatlab.runtime.progress import Watcher
Watcher.on_offer = property(lambda _: lambda _: pathlib.Path("offered").touch(), lambda *_: None)
main()
"""


def solving(tmp_path, options, **streams):
    """A command that has an answer to save, and would search on for long."""
    arguments = f"solve ebert -n 10 --time-limit 100 {options}".split()
    command = subprocess.Popen(
        [sys.executable, "-c", TELLS_OF_AN_OFFER, *arguments], cwd=tmp_path, start_new_session=True, **streams
    )
    while not (tmp_path / "offered").exists():
        assert command.poll() is None
        time.sleep(0.05)
    return command


@pytest.mark.slow
@pytest.mark.parametrize(("name", "out"), [("SIGTERM", "best.json"), ("SIGINT", "best.py")])
def test_repeated_signals_to_every_process_leave_the_work_saved(tmp_path, name, out):
    command = solving(tmp_path, f"--out {out} --json", stdout=subprocess.PIPE)
    for _ in range(4):
        os.killpg(command.pid, signal.Signals[name])
        time.sleep(0.03)
    printed = json.loads(command.communicate(timeout=60)[0])
    assert "error" not in printed and printed["lower"] in (tmp_path / out).read_text()


@pytest.mark.slow
def test_a_closed_terminal_leaves_the_work_saved(tmp_path):
    window, terminal = os.openpty()
    command = solving(tmp_path, "--out best.json --plot best.svg", stdout=terminal, stderr=terminal)
    os.close(terminal)
    os.read(window, 1)  # the progress bar is showing
    os.close(window)
    os.killpg(command.pid, signal.SIGHUP)
    command.wait(60)
    assert json.loads((tmp_path / "best.json").read_text())["lower"] and (tmp_path / "best.svg").exists()


def test_a_late_ctrl_c_gives_up_the_saving(monkeypatch, request):
    # A shell's background job inherits Ctrl-C as ignored.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, usual))
    with signals.stopping_once(), signals.saving():
        signal.raise_signal(signal.SIGINT)
        signal.raise_signal(signal.SIGINT)
        monkeypatch.setattr(signals, "_PATIENCE_SECONDS", -1)
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_crash_is_no_refutation():
    script = "import hatlab.catalogue as c; c.CATALOGUE = 0; from hatlab.cli.main import main; main()"
    done = subprocess.run([sys.executable, "-c", script, "list", "--json"], capture_output=True, text=True)
    assert done.returncode == 70 and "AttributeError" in json.loads(done.stdout)["error"]
    assert "Traceback" not in done.stderr


@pytest.mark.slow
def test_a_cluster_that_grows_differs_and_goes(monkeypatch, capfd):
    with local_cluster(1) as cluster:
        address = cluster.scheduler_address
        with open_pool(scheduler=address) as pool:
            assert pool.size == 1
            cluster.add_worker()
            assert any(pool.size == 2 or time.sleep(0.1) for _ in range(600))
            monkeypatch.setattr(clusters, "versions", lambda: "another Python")
            with pytest.raises(hatlab.InputError, match="this is another Python"):
                list(pool.map(abs, [1]))

        def kill_once_under_way(offer):
            if offer.trials > 4000:
                cluster.scheduler.kill()

        with progress.watching(progress.Watcher(on_offer=kill_once_under_way)):
            found = hatlab.simulate("ebert", "opposite", trials=10**9, scheduler=address)
    assert found.win_rate == pytest.approx(0.75, abs=0.05) and "was lost" in found.notes[-1]
    assert "Traceback" not in capfd.readouterr().err
