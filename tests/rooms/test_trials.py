"""Simulating, ranking and tuning."""

import itertools
import statistics
import threading
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from support.cluster import local_cluster
from support.protocols import ask, counter, written

import hatlab
from hatlab.rooms import chance, trials
from hatlab.rooms.trials import Durations
from hatlab.runtime import progress

COUNTER = "examples/counter.py"


@pytest.fixture(autouse=True)
def at_the_root(monkeypatch, request):
    monkeypatch.chdir(request.config.rootpath)


@given(st.lists(st.integers(1, 50) | st.integers(1, 10**14), min_size=2, max_size=40), st.integers(0, 40))
def test_a_tally_in_two_parts_has_the_statistics_of_the_whole(days, cut):
    tally = Durations.of(np.array(days[:cut], np.int64), 0)
    tally.add(Durations.of(np.array(days[cut:], np.int64), cut))
    assert (tally.mean, tally.sd) == pytest.approx((statistics.mean(days), statistics.stdev(days)), rel=1e-12)
    assert tally.quantiles(50) == pytest.approx([statistics.median_low(days)], rel=1 / 4000)
    edges, counts = vars(tally.histogram()).values()
    assert counts == tuple(sum(low <= day < high for day in days) for low, high in itertools.pairwise(edges))
    assert sum(counts) == len(days)


def test_visitors_are_even_and_independent():
    runs = np.array([list(chance.visitors(0, trial, 7, 200)) for trial in range(500)])
    for first, second in ((runs[:, 0::2], runs[:, 1::2]), (runs[0::2], runs[1::2])):
        assert stats.chisquare(np.bincount((7 * first + second).ravel())).pvalue > 0.001


def test_unfinished_trials_leave_no_mean():
    result = ask("simulate", "collector", 10, trials=1000, seed=1, max_days=120)
    assert 300 < result.unfinished < 600
    assert (result.mean, result.stderr, result.interval, result.quantiles["75%"]) == (None,) * 4
    assert result.quantiles["25%"] < result.mean_at_least < 118.29
    assert not result.refuted


def test_a_protocol_that_never_ends_is_given_up():
    result = ask("simulate", written("def visit(self, light, day, players): return light"), 3, trials=10**6)
    assert result.unfinished == result.trials < 10
    assert "--max-days" in result.notes[0]


def test_a_wrong_declaration_can_be_replayed():
    result = ask("simulate", "collector", 3, {"light": "unknown"}, trials=200, seed=1)
    assert result.refuted
    run = ask("play", "collector", 3, {"light": "unknown"}, visits=result.visits, light=result.start_light)
    assert (run.declared, run.won) == (True, False)


def test_play_is_the_first_trial():
    assert ask("play", "hybrid", seed=4).days == ask("simulate", "hybrid", trials=1, seed=4).mean


@pytest.mark.slow
def test_workers_and_a_cluster_that_loses_one_give_the_same_digits(monkeypatch):
    monkeypatch.setattr(trials, "_BATCH_WORK", 3e6)
    options = {"trials": 10_001, "seed": 7}
    alone = ask("simulate", COUNTER, workers=1, **options)
    assert ask("simulate", COUNTER, workers=2, **options) == alone
    with local_cluster() as cluster:
        doomed = [cluster.processes[-1]]

        def kill_midway(step):
            if doomed and step.total and 0.2 < step.done / step.total < 0.8:
                doomed.pop().kill()

        with progress.watching(progress.Watcher(kill_midway)):
            assert ask("simulate", COUNTER, scheduler=cluster.scheduler_address, **options) == alone
        assert not doomed


@pytest.mark.slow
def test_an_interrupted_run_is_a_whole_run_of_fewer_trials():
    stop = threading.Event()
    with progress.watching(
        progress.Watcher(on_offer=lambda so_far: so_far.trials > 999 and stop.set(), stop=stop)
    ):
        stopped = hatlab.simulate("bulb", COUNTER, trials=10**9, seed=3, workers=2)
    assert 999 < stopped.trials < stopped.trials_wanted
    assert "trials were played" in str(stopped)
    whole = ask("simulate", COUNTER, trials=stopped.trials, seed=3, workers=1)
    assert whole == replace(stopped, trials_wanted=stopped.trials)


Gambler = written(
    """
    patience: int = Param(400, low=390, high=400)
    def visit(self, light, day, players): return DECLARE if day >= self.patience else light
    """
)


@pytest.mark.slow
def test_a_ranking_puts_the_unsafe_last_however_fast():
    ranking = ask(
        "compare", [Gambler, "collector", "snowball", "windows"], 30, {"width": 99}, trials=200, seed=1
    )
    assert [each.strategy for each in ranking.results] == ["snowball", "collector", "windows", "Mine"]
    assert ranking.results[2].params == {"width": 99}
    assert (ranking.results[3].wrong, ranking.results[3].unsafe) == (0, True)


@pytest.mark.slow
def test_the_tuner_finds_the_deeper_of_two_noisy_dips_and_shuns_what_is_unsafe():
    cls = counter(
        """if self.x > 1500 and day == 60: return DECLARE
            if day < min(100 + abs(self.x - 20), 85 + abs(self.x - 600) // 8): return light""",
        "x: int = Param(1600, low=1, high=2000)",
    )
    tuning = ask("tune", cls, 3, trials=3000, seed=1, workers=1)
    assert 590 <= tuning.best["x"] <= 610
    assert "unsafe" in tuning.notes[0]
    assert (tuning.default.unsafe, tuning.winner.unsafe) == (True, False)
    assert tuning.winner == ask("simulate", cls, 3, tuning.best, trials=3000, seed=1)


def test_a_winner_that_is_unsafe_like_all_the_rest_comes_with_a_warning():
    assert "Beware: the best declared wrongly" in " ".join(
        str(ask("tune", Gambler, 2, trials=20, seed=1)).split()
    )


def test_tuning_needs_a_free_parameter():
    with pytest.raises(hatlab.InputError, match="no parameter left to tune"):
        ask("tune", "windows", 5, {"width": 3})
