import itertools
import os
import signal
import threading
import time
from contextlib import closing
from functools import partial

import psutil
import pytest
from support.cluster import local_cluster

from hatlab import InputError, LimitError
from hatlab.runtime.usercode import is_users, load_module
from hatlab.runtime.workers import isolated, open_pool
from hatlab.runtime.workers.pool import ReusedWorkers

JOBS = """
import os, time
from hatlab import InputError
from hatlab.runtime import progress

def square(job):
    return job * job

def pid(job):
    return os.getpid()

def dawdle(job):
    if job == "offers":
        progress.offer("so far")
    if job != "quick":
        time.sleep(60)
    return "done"

def die(job):
    if job == "always" or (job != "never" and not os.path.exists(job)):
        if job != "always":
            open(job, "w").close()
        os.kill(os.getpid(), 9)
    return "done"

def refuse(job):
    raise InputError(f"job {job} is bad")
"""


def shout(job, error):
    return job.upper()


@pytest.fixture
def jobs(tmp_path):
    (tmp_path / "jobs.py").write_text(JOBS)
    return load_module(tmp_path / "jobs.py")


@pytest.fixture(scope="module", params=["one", "two", pytest.param("cluster", marks=pytest.mark.slow)])
def where(request):
    if request.param == "cluster":
        with local_cluster() as cluster:
            yield {"scheduler": cluster.scheduler_address}
    else:
        yield {"workers": 1 if request.param == "one" else 2}


def test_results_errors_and_laziness(where, jobs):
    with open_pool(**where) as pool:
        assert dict(pool.map(jobs.square, range(9))) == {job: job * job for job in range(9)}
        with pytest.raises(InputError, match="job 0 is bad"):
            list(pool.map(jobs.refuse, [0]))
        endless = itertools.count()
        assert len(list(itertools.islice(pool.map(jobs.square, endless), 5))) == 5
        assert next(endless) < 20


@pytest.mark.slow
def test_a_cluster_answers_while_dasks_callback_thread_is_held_up(jobs):
    held, answered, gave_up = threading.Event(), threading.Event(), threading.Event()

    def hold(future):
        held.set()
        if not answered.wait(60):
            gave_up.set()

    with local_cluster(1) as cluster:
        from distributed import Client

        with Client(cluster.scheduler_address, set_as_default=False) as other:
            other.submit(abs, 1).add_done_callback(hold)
            assert held.wait(60)
            with open_pool(scheduler=cluster.scheduler_address) as pool:
                found = dict(pool.map(jobs.square, [3]))
            answered.set()
    assert found == {0: 9} and not gave_up.is_set()


@pytest.mark.slow
def test_a_late_job_gives_its_offer_or_a_stand_in(where, jobs):
    with open_pool(**where) as pool:
        found = pool.map(jobs.dawdle, ["offers", "silent", "quick"], time_limit=3, otherwise=shout)
        assert dict(found) == {0: "so far", 1: "SILENT", 2: "done"}


@pytest.mark.slow
def test_a_job_whose_worker_dies_is_run_again_and_then_named(where, jobs, tmp_path):
    with open_pool(**where) as pool:
        work = [str(tmp_path / "once"), "always", "never"]
        found = dict(pool.map(jobs.die, work, time_limit=60, otherwise=lambda job, error: str(error)))
    assert (found[0], found[2]) == ("done", "done") and "ended by SIGKILL" in found[1]


def test_a_worker_lasts_for_the_pieces_of_one_work(jobs):
    with closing(ReusedWorkers(idle_seconds=1)) as reused:
        first = reused.run(os.getpid, "a")
        assert reused.run(os.getpid, "a") == first != reused.run(os.getpid, "b")
        with pytest.raises(LimitError, match="time limit"):
            reused.run(partial(jobs.dawdle, "slow"), "b", time_limit=0.1)
        psutil.Process(reused.run(os.getpid, "b")).wait(timeout=20)  # an idle one is ended


def test_a_death_names_its_signal_and_a_bug_is_no_answer():
    with pytest.raises(LimitError, match=r"ended by SIGSEGV$"):
        isolated(partial(signal.raise_signal, signal.SIGSEGV))
    with pytest.raises(RuntimeError, match="a bug in hatlab itself: ZeroDivisionError"):
        isolated(partial(divmod, 1, 0))


def test_a_library_installed_in_any_folder_is_not_the_users(tmp_path):
    (tmp_path / "lib-1.0.dist-info").mkdir()
    (tmp_path / "lib-1.0.dist-info/RECORD").write_text("lib/__init__.py,,\nlone.py,,\n")
    found = {name: is_users(str(tmp_path / name)) for name in ("lib/deep/a.py", "lone.py", "mine.py")}
    assert found == {"lib/deep/a.py": False, "lone.py": False, "mine.py": True}


def test_one_worker_is_this_process_and_more_leave_none_behind(jobs):
    with open_pool(1) as pool:
        assert list(pool.map(jobs.pid, [0])) == [(0, os.getpid())]
    started = time.monotonic()
    with open_pool(2) as pool:
        pids = {pid for _, pid in pool.map(jobs.pid, range(6))}
        next(pool.map(jobs.dawdle, ["quick", "slow", "slow"]))
    assert os.getpid() not in pids
    assert not any(map(psutil.pid_exists, pids))
    assert time.monotonic() - started < 30


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"workers": 0}, InputError),
        ({"workers": 10**6}, LimitError),
        ({"scheduler": ""}, InputError),
        ({"scheduler": "nonsense://"}, InputError),
        ({"workers": 2, "scheduler": "x"}, InputError),
    ],
)
def test_bad_options(options, error):
    with pytest.raises(error), open_pool(**options):
        pass
