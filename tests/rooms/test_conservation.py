"""Proofs by conservation of worth, against the search of every order of visits."""

import operator

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.mutants import mutants, refuted
from support.protocols import ask, built_in, counter, ready, written

from hatlab import DECLARE, Calendar, Param, Prisoner
from hatlab.rooms import conservation
from hatlab.rooms.conservation import conserve, finder
from hatlab.rooms.conservation.moves import DayTable
from hatlab.rooms.exact import proof
from hatlab.rooms.exact.days import DayRange, SymbolicInt, ValuesDiffer
from hatlab.rooms.rules.prison import Prison
from hatlab.rooms.rules.protocol import Protocol


@pytest.fixture
def little_effort(monkeypatch):
    monkeypatch.setattr(proof, "STEPS", 30_000)
    monkeypatch.setattr(finder, "_VISITS", 300)
    monkeypatch.setattr(conservation, "STEPS", 150_000)
    monkeypatch.setattr(conservation, "STEPS_FOR_A_GUESS", 10_000)


def test_check_proves_hybrid_for_100_and_names_the_method(monkeypatch):
    monkeypatch.setattr(proof, "STEPS", 20_000)
    verdict = ask("check", "hybrid")
    assert (verdict.safe, verdict.method, verdict.terminates, verdict.wardens) == (
        True,
        "conservation",
        None,
        (),
    )
    assert "by conservation of worth" in " ".join(str(verdict).split())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "worth"),
    [
        ("collector", "1 - collects + count - counted"),
        ("binary-tokens", "units"),
        ("snowball", "units, with debts covered by held"),
        ("two-stage", "units, with debts covered by held"),
        ("hybrid", "units, with debts covered by held + 4*tops"),
    ],
)
def test_the_worth_is_found_where_none_is_stated(name, worth):
    found = conserve(ready(type("Copy", (built_in(name),), {"worth": None}), 100))
    assert found.moves
    assert found.notes == (f"The worth that was found: {worth}.",)


@pytest.mark.slow
def test_overheard_is_proved():
    assert conserve(ready("overheard", 100)).moves


@pytest.mark.slow
def test_hybrid_that_does_not_round_what_it_heard_is_not_proved():
    class Unrounded(built_in("hybrid")):
        def dawn(self, day, players):
            pass

    found = conserve(ready(Unrounded, 100))
    assert found.moves is None
    assert "allows a declaration" in found.notes[0]


@pytest.mark.parametrize(
    "extra",
    [
        "if day > 10**12: return DECLARE",
        "if day % 1000 == 999: return DECLARE",
        "if is_late(day): return DECLARE",
        "if self.roll(10**9) == 7: return DECLARE",
        "if hash(str(self.count)) == 5: return DECLARE",
    ],
)
def test_a_declaration_that_no_sample_shows_is_not_missed(extra):
    assert conserve(ready(counter("pass"), 20)).moves
    assert conserve(ready(counter(extra), 20)).moves is None


@pytest.mark.parametrize("room", [{"light": "unknown"}, {"switches": 2}, {"flips": 1}, {"clock": False}])
def test_the_collector_is_proved_in_no_other_room(room):
    assert conserve(Protocol(built_in("collector"), Prison(20, **room))).moves is None


@pytest.mark.parametrize(
    ("worth", "why"),
    [
        ("-1", "less than nothing"),
        ("0.5", "whole numbers"),
        ("(1,) * (1 + self.on)", "the same number"),
        ("id(self)", "<cell"),
        ("1", "allows a declaration"),
    ],
)
def test_a_poor_worth_is_explained(worth, why, little_effort):
    reckless = written(f"""
        on: bool = False
        def worth(self): return {worth}
        def visit(self, light, day, players):
            if self.on: return DECLARE
            self.on = True
            return light
        """)
    found = conserve(ready(reckless, 3))
    assert found.moves is None
    assert why in found.notes[0]


class Trader(Prisoner):
    """Each move is a change of `units` and of `held`, and a light. A light of 2 declares."""

    moves: tuple[int, ...] = Param((0,))
    units: int = 1
    held: int = 0
    calendar = Calendar(opening=1, period=2)

    def start(self, index, players):
        if index == 0:
            self.held, self.units = 1, 1 - players

    def worth(self):
        return ((self.held, self.units),)

    def visit(self, light, day, players):
        sign = (self.units > 0) + (self.units >= 0)
        move = self.moves[((2 * sign + light) * 2 + (self.held > 0)) * 2 + day % 2]
        self.units += move // 3 - 1
        return DECLARE if move % 3 == 2 else move % 3 == 1


# A debtor takes a unit, anyone with one drops it, and the holder declares once out of debt.
FAIR = [
    *(3, 3, 3, 3, 6, 6, 6, 6),
    *(3, 3, 5, 5, 4, 4, 5, 5),
    *(1, 1, 1, 1, 4, 4, 4, 4),
]


def test_a_proof_on_random_tables_agrees_with_the_search(little_effort):
    proved = []

    @settings(max_examples=30)  # enough for both outcomes
    @given(st.dictionaries(st.integers(0, 23), st.integers(0, 8), max_size=3), st.integers(2, 4))
    def agrees(changes, players):
        protocol = ready(Trader, players, moves=tuple(changes.get(*pair) for pair in enumerate(FAIR)))
        proved.append(bool(conserve(protocol).moves))
        assert not (proved[-1] and refuted(protocol))

    agrees()
    assert set(proved) == {True, False}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "players", "params"),
    [("hybrid", 4, {"badges": 4}), ("overheard", 3, {})],
)
def test_no_mutant_is_both_proved_and_refuted(name, players, params, little_effort):
    outcomes = set()
    for change, protocol in mutants(name, players, params, most=6):
        outcomes.add(proved := bool(conserve(protocol).moves))
        assert not (proved and refuted(protocol)), change
    assert outcomes == {True, False}


TESTS = [operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt]
SMALL = st.integers(-12, 12)


@given(st.integers(1, 12), st.sampled_from([0, 4, 6]), SMALL, SMALL, SMALL, st.sampled_from(TESTS))
def test_every_day_left_in_a_stretch_gives_the_same_answer(date, period, shift, by, bound, test):
    table = DayTable([0, 0, 0, 1, 1, 0, 2, 2, 2, 2, 3, 3])
    for question in (
        lambda day: test(day + shift, bound),
        lambda day: test((day - shift) % by, bound),
        lambda day: bool(day + shift),
        lambda day: test(abs(day + shift), bound),
        lambda day: test(day * shift, bound),
        lambda day: test(shift - day, bound),
        lambda day: test(day + day, bound),
        lambda day: test(day // 3, bound),
        lambda day: test(day & 3, bound),
        lambda day: table[(shift + day) % by - 3],
    ):
        days, doubts = DayRange(date, 20, period), []
        try:
            answer = question(SymbolicInt(date, period, doubts, days))
        except ValuesDiffer:
            assert doubts
        else:
            assert {question(date + i + period * k) for i in range(days.more + 1) for k in range(9)} == {
                answer
            }
