"""Skipping idle visits changes the digits of a seed, and nothing else."""

import math
import random

import numpy as np
import pytest
from scipy import stats
from scipy.signal import lfilter
from support.protocols import ask, counter, written

from hatlab import InputError
from hatlab.rooms import chance
from hatlab.rooms.engine import Engine
from hatlab.rooms.rules.prison import Prison
from hatlab.rooms.rules.protocol import Protocol
from hatlab.rooms.rules.referee import Referee
from hatlab.rooms.skipping import Skipper, tabulate

Counter = counter("pass")


def engine(cls, players=40, **room):
    prison = Prison(players, **room)
    return Engine(Protocol(cls, prison), eager=True)


def test_the_counters_days_have_their_exact_distribution():
    """They are a sum of geometric waits: for one of the k who have not signalled, then for the counter."""
    players, trials = 40, 200_000
    assert Skipper.of(engine(Counter).protocol)
    odds = np.zeros(6000)
    odds[0] = 1
    for waited_for in [*range(1, players), *[1] * (players - 1)]:
        odds = lfilter([0, waited_for / players], [1, waited_for / players - 1], odds)
    ends = engine(Counter).trials(1, 0, trials, 10**7)
    edges = [0, *np.searchsorted(odds.cumsum(), np.arange(1, 50) / 50), len(odds)]
    expected = trials * np.add.reduceat(odds, edges[:-1])
    assert stats.chisquare(np.histogram(ends, edges)[0], expected).pvalue > 0.01
    exact = odds @ np.arange(len(odds))
    assert abs(ends.mean() - exact) < 3 * ends.std() / math.sqrt(trials)


def random_table(dice, lights):
    """Most visits are idle. Some protocols declare too early, and some never."""

    def move(memory, light):
        left = dice.choice([-1, *range(lights)] if memory == 3 else range(lights))
        return (memory, light) if dice.random() < 0.4 else (min(3, memory + dice.randrange(2)), left)

    moves = [[move(memory, light) for light in range(lights)] for memory in range(4)]
    body = f"""
        memory: int = 0
        def start(self, index, players): self.memory = index % 3
        def visit(self, light, day, players):
            self.memory, left = MOVES[self.memory][light]
            return DECLARE if left < 0 else {"left == 1" if lights == 2 else "left"}
        """
    return written(body, f"MOVES = {moves}")


@pytest.mark.parametrize("switches", [1, 2])
def test_the_referee_ends_each_run_on_the_same_day(switches):
    signs = set()
    for seed in range(25):
        plain = engine(random_table(random.Random(seed), 2**switches), 5, light="unknown", switches=switches)
        skipper, ends = Skipper(tabulate(plain.protocol)), np.zeros(8, np.int64)
        skipper.trials(ends, seed, 3, None, 40)
        for trial, end in enumerate(ends, 3):
            light = chance.start_light(seed, trial, plain.prison)
            referee = Referee(plain.protocol, light)
            referee.follow(skipper.visitors(seed, trial, light, 40))
            assert end == referee.day * referee.declared * (1 if referee.won else -1)
            assert referee.declared or referee.day == 40
        signs |= set(np.sign(ends))
    assert signs == {-1, 0, 1}


def test_the_visitors_filled_in_are_uniform():
    skipping = engine(Counter)
    runs = [list(skipping.visitors(0, trial, 200)) for trial in range(60)]
    assert stats.chisquare(np.bincount(np.ravel(runs))).pvalue > 0.01


def test_neither_the_size_of_the_job_nor_the_workers_change_a_digit():
    ends = engine(Counter).trials(7, 0, 300, 10**7)
    assert ask("simulate", Counter, 40, trials=3, seed=7).mean == ends[:3].mean()
    assert ask("simulate", Counter, 40, trials=300, seed=7, workers=2).mean == ends.mean()
    assert ask("play", Counter, 40, seed=7).days == ends[0]


def test_a_wrong_declaration_can_be_replayed():
    hasty = counter("if self.count == 4: return DECLARE")
    assert Skipper.of(engine(hasty, 200).protocol)
    result = ask("simulate", hasty, 200, trials=50, seed=1)
    run = ask("play", hasty, 200, visits=result.visits)
    assert (run.declared, run.won, run.days) == (True, False, len(result.visits))


@pytest.mark.parametrize(
    "line",
    [
        "if day == 10**9: return DECLARE",
        "if self.count == 30 and self.roll(2): return light",
        "if self.leads and not light: self.count -= 1",
        "if self.leads and not light: self.count = self.count**2 + 100",
        "while self.count == 30: pass",
        "if id(self) == 0: return DECLARE",
    ],
)
def test_what_cannot_be_put_in_a_table_is_played_day_by_day(line):
    assert Skipper.of(engine(counter(line)).protocol) is None


@pytest.mark.slow
def test_an_error_is_still_met_on_its_day():
    with pytest.raises(InputError, match=r"(?s)line \d+: ZeroDivisionError.*on day"):
        engine(counter("1 // (self.count - 30)")).trials(0, 0, 1, 10**6)
