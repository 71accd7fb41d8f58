import time

import pytest

from hatlab.runtime import clock, limits, progress
from hatlab.runtime.errors import LimitError
from hatlab.runtime.workers import isolated
from hatlab.search.turns import in_turn


def test_stops_that_overlap_are_left_out_once(monkeypatch):
    wall, changes, ours = [0], [], clock.Clock()
    monkeypatch.setattr(time, "monotonic", lambda: wall[0])
    ours.on_change = changes.append
    wall[0] += 1
    with ours.stopped():
        wall[0] += 10
        with ours.stopped():
            wall[0] += 100
        assert ours.now() == 1
    wall[0] += 2
    assert (ours.now(), changes) == (3, [True, False])


@pytest.mark.parametrize(
    ("cpu", "wall", "seconds"),
    [(0, 0.001, 0.001), (0.016, 0.001, 0.001), (0.002, 0.5, 0.002)],
    ids=["between ticks", "across a tick", "on a busy machine"],
)
def test_a_stopwatch_sees_short_work(monkeypatch, cpu, wall, seconds):
    with monkeypatch.context() as patch:
        patch.setattr(time, "thread_time", iter([0, cpu]).__next__)
        patch.setattr(time, "perf_counter", iter([0, wall]).__next__)
        found = clock.Stopwatch().seconds
    assert found == seconds


@pytest.mark.slow
def test_the_time_limit_waits_for_a_worker_of_a_worker_and_then_goes_on():
    def compile_():
        with clock.stopped():
            time.sleep(2.5)

    def job():
        isolated(compile_)
        progress.offer(limits.time_left())
        time.sleep(60)

    steps = []
    with progress.watching(progress.Watcher(steps.append)):
        assert 0 < isolated(job, time_limit=2.4) < 2.4
    assert {step.label for step in steps} == {"Compiling, which does not count against the time limit"}


def test_compiling_is_no_part_of_a_users_call(monkeypatch):
    """A translated protocol is compiled by a module in the cache, which looks like a user's file."""
    monkeypatch.setattr("hatlab.runtime.workers.worker.STUCK_SECONDS", 0.5)

    def compile_():
        with clock.stopped():
            time.sleep(1)
        return "compiled"

    assert isolated(compile_) == "compiled"
    with pytest.raises(LimitError, match="one call has not returned"):
        isolated(lambda: time.sleep(60))


def test_a_task_loses_no_turns_by_compiling(monkeypatch):
    wall = [0]
    monkeypatch.setattr(time, "monotonic", lambda: wall[0])
    monkeypatch.setattr(clock, "now", (ours := clock.Clock()).now)

    def task(name, compiling):
        with ours.stopped():
            wall[0] += compiling
        for _ in range(3):
            wall[0] += 1
            yield name

    assert "".join(in_turn([task("a", 100), task("b", 0)])) == "ababab"
