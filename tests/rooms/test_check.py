"""Proofs and refutations, against a search that names every prisoner and folds nothing."""

import operator
from fractions import Fraction

import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.examples import examples
from support.protocols import ask, counter, ready, written

from hatlab import DECLARE, Calendar, Param, Prisoner
from hatlab.rooms import conservation
from hatlab.rooms import verdict as verdicts
from hatlab.rooms.exact import proof
from hatlab.rooms.exact.budget import StepBudget
from hatlab.rooms.exact.chain import components, moments
from hatlab.rooms.exact.days import SymbolicInt, ValuesDiffer


class Tabled(Prisoner):
    """Any protocol with three memories and a period of two days. A move of 6 declares."""

    moves: tuple[int, ...] = Param((0,))
    wakes: tuple[int, ...] = Param((0,))
    memory: int = 0
    calendar = Calendar(period=2, dawns=(2,))

    def start(self, index, players):
        self.memory = index == 0

    def dawn(self, day, players):
        self.memory = self.wakes[self.memory]

    def visit(self, light, day, players):
        move = self.moves[4 * self.memory + 2 * light + day % 2]
        if move == 6:
            return DECLARE
        self.memory = move // 2
        return move % 2 == 1


def by_brute_force(moves, wakes, players, lights):
    starts = [(1, light, (1,) + (0,) * (players - 1), frozenset()) for light in lights]
    graph, safe, waiting = networkx.MultiDiGraph(), True, list(starts)
    graph.add_nodes_from([*starts, "end"])
    while waiting:
        odd, light, memories, been_in = state = waiting.pop()
        memories = memories if odd else tuple(wakes[memory] for memory in memories)
        for who in range(players):
            move = moves[4 * memories[who] + 2 * light + odd]
            after = (1 - odd, move % 2, (*memories[:who], move // 2, *memories[who + 1 :]), been_in | {who})
            if move == 6:
                after, safe = "end", safe and len(after[3]) == players
            elif after not in graph:
                waiting.append(after)
            graph.add_edge(state, after)
    states = [state for state in graph if state != "end"]
    if networkx.ancestors(graph, "end") != set(states):
        return safe, False, None, None
    step = networkx.to_numpy_array(graph, [*states, "end"])[:-1, :-1] / players
    visits = np.linalg.inv(np.eye(len(states)) - step)
    means = visits.sum(axis=1)
    mean, square = (values[: len(starts)].mean() for values in (means, visits @ (2 * means - 1)))
    return safe, True, mean, max(square - mean**2, 0) ** 0.5


@examples(80)
@given(st.randoms(use_true_random=True), st.integers(1, 3), st.sampled_from(["off", "unknown"]))
def test_random_protocols(dice, players, light):
    moves = [dice.randrange(6) for _ in range(12)]
    moves[dice.choice([6, 7, 10, 11, dice.randrange(12)])] = 6
    wakes = [dice.choice([memory] * 4 + [0, 1, 2]) for memory in range(3)]
    params = {"moves": moves, "wakes": wakes, "light": light}
    safe, ends, mean, sd = by_brute_force(moves, wakes, players, [0] if light == "off" else [0, 1])
    verdict = ask("check", Tabled, players, params)
    assert (verdict.safe, verdict.terminates) == (safe, ends)
    assert (verdict.mean, verdict.sd) == pytest.approx((mean, sd), abs=1e-5)
    if not safe:
        run = ask("play", Tabled, players, params, visits=verdict.visits, light=verdict.start_light)
        assert (run.declared, run.won) == (True, False)
    if not ends:
        onward = [*verdict.endless_visits, *dice.choices(range(players), k=50)]
        assert not ask("play", Tabled, players, params, visits=onward, light=verdict.endless_light).declared


SIGNS = ["add", "sub", "mul", "floordiv", "mod", "and_", "rshift", "lt", "le", "eq", "ne", "ge", "gt"]


@examples(500)
@given(
    st.integers(1, 30),
    st.integers(1, 12),
    st.lists(st.tuples(st.sampled_from(SIGNS), st.integers(-9, 40), st.booleans()), max_size=3),
)
def test_what_holds_of_days_together_holds_of_each(first, period, steps):
    def compute(value):
        for name, other, flipped in steps:
            value = getattr(operator, name)(*((other, value) if flipped else (value, other)))
        return value

    try:
        together = compute(SymbolicInt(first, period, []))
    except (ValuesDiffer, ZeroDivisionError, ValueError):
        return
    for turns in (*range(60), 10**9):
        expected = together._first + turns * together._step if type(together) is SymbolicInt else together
        assert compute(first + turns * period) == expected


@pytest.mark.parametrize(
    ("extra", "day"),
    [
        ("if day == 777: return DECLARE", 777),
        ("if day % 101 == 100 and day // 101 % 3 == 2: return DECLARE", 302),
        ("if day * day > 900: return DECLARE", 31),
        ("if str(day) == '40': return DECLARE", 40),
        ("if isinstance(day, int) and day > 20: return DECLARE", 21),
        ("if is_late(day): return DECLARE", 51),
        ("if type(day) is int and day == 33: return DECLARE", 33),
    ],
)
def test_a_false_calendar_is_not_believed(extra, day):
    verdict = ask("check", counter(extra, "calendar = Calendar(period=2)"), 3)
    assert (verdict.safe, len(verdict.visits)) == (False, day)
    if "is_late" in extra or "type" in extra:
        assert ", line " in verdict.not_understood
    else:
        assert "the declared calendar could not be shown to hold" in verdict.notes[0]


@pytest.mark.slow
@pytest.mark.parametrize("culprit", [0, 1])
def test_a_false_calendar_is_caught_by_one_move_among_very_many(culprit):
    cls = written(
        f"""
        me: int = 0
        calendar = Calendar(period=26_000)
        def start(self, index, players): self.me = index
        def is_plain(self, day): return type(day) is int
        def visit(self, light, day, players):
            is_due = self.me == {culprit} and day % 26_000 == 1
            return DECLARE if is_due and self.is_plain(day) and day > 1 else False
        """
    )
    safe, (_, visits, _) = proof.ModelChecker(ready(cls, 2)).safety()
    assert (safe, len(visits)) == (False, 26_001)


def test_an_undeclared_calendar_is_found():
    verdict = ask("check", counter("if day <= 10 or day % 7 == 0: return light"), 3)
    assert (verdict.safe, verdict.terminates) == (True, True)
    assert "a period of 7" in verdict.notes[0]


@pytest.fixture
def little_effort(monkeypatch):
    monkeypatch.setattr(proof, "STEPS", 20_000)
    monkeypatch.setattr(verdicts, "_WARDEN_WORK", 2e7)
    monkeypatch.setattr(conservation, "STEPS_FOR_A_GUESS", 20_000)


@pytest.mark.slow
def test_what_is_out_of_reach_is_not_settled(little_effort):
    for cls in (counter("if day > 10**12: return DECLARE", "calendar = Calendar(period=2)"), "rebroadcast"):
        verdict = ask("check", cls)
        assert (verdict.safe, verdict.terminates, verdict.mean, verdict.visits) == (None, None, None, None)
        assert len(verdict.wardens) == 5
        assert "Not proved safe" in str(verdict)


@pytest.mark.slow
def test_a_field_that_keeps_growing_is_named(little_effort):
    verdict = ask("check", counter("self.visits += 1", "visits: int = 0"), 2)
    assert verdict.safe is None
    assert "The field visits" in verdict.notes[0]
    assert "-n 4" not in str(verdict)


@pytest.mark.slow
def test_wardens_refute_what_the_search_cannot_reach(little_effort):
    verdict = ask("check", counter("if day > 300_000: return DECLARE"), 30)
    assert (verdict.safe, len(verdict.visits)) == (False, 300_001)
    assert sum(report.won for report in verdict.wardens) == 1


def test_a_light_that_may_start_on():
    verdict = ask("check", "collector", 5, {"light": "unknown"})
    assert (verdict.safe, verdict.start_light, verdict.refuted) == (False, True, True)


def test_floats_stay_accurate_where_the_way_out_is_very_unlikely():
    # Forty heads in a row, at odds of 1 in 10: about 10^40 days.
    exits = [{0: 9, state + 1 if state < 39 else -1: 1} for state in range(40)]
    parts = list(components(exits))
    exact, rough = (
        moments(exits, parts, {0: 1}, number, StepBudget("", 1e6)) for number in (Fraction, float)
    )
    assert exact[0] == sum(10**power for power in range(1, 41))
    assert rough == pytest.approx([float(value) for value in exact], rel=1e-12)
    assert moments(exits, parts, {0: 1}, Fraction, StepBudget("", 10)) is None
