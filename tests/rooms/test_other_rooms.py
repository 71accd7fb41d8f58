"""Several switches, forced flips, no clock, and dice."""

import dataclasses
import itertools
import json
import pkgutil
from collections import Counter
from fractions import Fraction
from importlib import import_module

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.examples import examples
from support.protocols import ask, counter, written

import hatlab.rooms
from hatlab import DECLARE, InputError, Param, Prisoner
from hatlab.commands.dispatch import answer
from hatlab.core.needs import Needs
from hatlab.rooms import chance
from hatlab.rooms.engine import Engine
from hatlab.rooms.exact.proof import ModelChecker
from hatlab.rooms.reader import obstacle
from hatlab.rooms.rules.dice import scripted
from hatlab.rooms.rules.prison import Prison
from hatlab.rooms.rules.protocol import Protocol
from hatlab.rooms.rules.referee import Referee
from hatlab.rooms.wardens import seek_counterexample

TWO = {"switches": 2, "flips": 1, "light": "unknown", "clock": False}

TOSSER = written("""
    tokens: int = 1
    def visit(self, light, day, players):
        if light and self.tokens:
            self.tokens += 1
            return DECLARE if self.tokens == players else False
        if not light and self.tokens and self.roll(self.tokens + 1) == 0:
            self.tokens -= 1
            return True
        return light
""")

TABLED = """
    mind: int = 0
    def start(self, index, players):
        self.mind = STARTS[index][self.roll(2) if STARTS[index][1:] else 0]
    def visit(self, light, day, players):
        choices = TABLE[self.mind][light][{phase}]
        self.mind, left = choices[self.roll(len(choices)) if choices[1:] else 0]
        return DECLARE if left is None else left
"""


@st.composite
def tabled_rooms(draw):
    """A prison, and a protocol as two tables of equally likely choices."""
    players, switches, minds = draw(st.integers(1, 3)), draw(st.integers(1, 2)), draw(st.integers(1, 3))
    flips, light = draw(st.none() | st.integers(0, switches)), draw(st.sampled_from(["off", "unknown"]))
    prison = Prison(players, light, switches, flips, draw(st.booleans()))
    dice = np.random.default_rng(draw(st.integers(0, 2**32)))

    def choice(mind, found):
        legal = [left for left in prison.lights if flips in (None, (left ^ found).bit_count())]
        declares = mind == minds - 1 and found and dice.random() < 0.3
        return int(dice.integers(minds)), None if declares else legal[dice.integers(len(legal))]

    def choices(mind, found):
        return [choice(mind, found) for _ in range(dice.choice([1, 1, 2, 3]))]

    phases = range(1 + prison.clock)
    table = [[[choices(mind, found) for _ in phases] for found in prison.lights] for mind in range(minds)]
    starts = [dice.integers(minds, size=dice.choice([1, 1, 2])).tolist() for _ in range(players)]
    return prison, starts, table


def by_brute_force(prison, starts, table):
    """Safe, ends, and the mean, from states that name each prisoner and who has been in."""
    players, safe, exits = prison.players, True, {}
    first = [
        (minds, light, 1 % (1 + prison.clock), frozenset())
        for minds in itertools.product(*starts)
        for light in prison.start_lights
    ]
    waiting = list(first)
    while waiting:
        if (state := waiting.pop()) in exits:
            continue
        minds, light, phase, been_in = state
        exits[state] = Counter()
        for who in range(players):
            choices = table[minds[who]][light][phase]
            for mind, left in choices:
                after = (*minds[:who], mind, *minds[who + 1 :])
                target = after, left, (phase + 1) % (1 + prison.clock), been_in | {who}
                exits[state][None if left is None else target] += 1 / players / len(choices)
                safe &= left is not None or len(target[3]) == players
                waiting += [] if left is None else [target]
    ending = {None}
    while more := {state for state, row in exits.items() if state not in ending and ending & row.keys()}:
        ending |= more
    if len(ending) <= len(exits):
        return safe, False, None
    places = {state: place for place, state in enumerate(exits)}
    matrix = np.eye(len(places))
    for state, row in exits.items():
        for target in row.keys() - {None}:
            matrix[places[state], places[target]] -= row[target]
    means = np.linalg.solve(matrix, np.ones(len(places)))
    return safe, True, np.mean([means[places[state]] for state in first])


def replayed(protocol, course):
    referee = Referee(protocol, course.light, scripted(course.rolls))
    referee.follow(course.visits)
    return referee


@examples(80)
@given(tabled_rooms())
def test_the_search_agrees_with_brute_force(room):
    prison, starts, table = room
    body = TABLED.format(phase="day % 2" if prison.clock else 0)
    protocol = Protocol(written(body, f"STARTS = {starts}\nTABLE = {table}"), prison)
    assert obstacle(protocol) is None
    prover = ModelChecker(protocol)
    (safe, wrong), timing = prover.safety(), prover.timing()
    expected = by_brute_force(prison, starts, table)
    assert (safe, timing.terminates, timing.mean) == (*expected[:2], pytest.approx(expected[2]))
    if wrong:
        run = replayed(protocol, wrong)
        assert (run.declared, run.won, run.day) == (True, False, len(wrong.visits))
    if timing.trap:
        assert not replayed(protocol, timing.trap).declared


def test_each_key_of_a_prison_has_been_thought_about():
    """A new key is declined by all of these. Decide for each whether it may take it, then list it here."""
    keys = {field.name for field in dataclasses.fields(Prison)}
    assert keys == {"players", "light", "switches", "flips", "clock"}
    for module in pkgutil.walk_packages(hatlab.rooms.__path__, "hatlab.rooms."):
        if ".compiler." not in module.name:
            import_module(module.name)
    assert {"the compiler", "the reader", "the search of states"} <= Needs.declared.keys()
    assert all(needs.allowed <= keys for needs in Needs.declared.values() if "colors" not in needs.allowed)


def test_a_key_that_nobody_was_told_of_is_declined():
    @dataclasses.dataclass(frozen=True)
    class Draughty(Prison):
        draught: bool = False

    prison = Draughty(3, draught=True)
    protocol = Protocol(counter(""), prison)
    assert ModelChecker(protocol).safety() == (None, None)
    assert "draught" in obstacle(protocol)
    assert "draught" in Engine(protocol).why_plain
    assert not any(needs.met_by(prison) for needs in Needs.declared.values())


def test_two_switches():
    verdict = answer("check", "two-switches", strategy="count-twice", players=4)
    assert (verdict.safe, verdict.terminates, verdict.mean_exact) == (True, True, Fraction(941, 27))
    run = answer("play", "two-switches", strategy="count-twice", visits="1,1,0", light=2)
    assert (run.start_light, run.switches, run.lights) == (2, (1, 2, 3), (3, 1, 0))
    assert "10 to 11" in str(run)
    assert [label.get_text() for label in run.plot().axes[0].get_yticklabels()] == ["0", "1"]


def test_a_mean_with_dice_is_exact_and_trials_agree():
    assert ask("check", TOSSER, 4).mean_exact == Fraction(313, 9)
    trials = ask("simulate", TOSSER, 4, trials=1000, seed=1, workers=1)
    assert abs(trials.mean - 313 / 9) < 4 * trials.stderr


def test_a_trial_does_not_depend_on_its_batch_and_play_shows_the_first():
    engine = Engine(Protocol(TOSSER, Prison(4)))
    ends = engine.trials(7, 0, 20, 10**4).tolist()
    assert engine.trials(7, 12, 8, 10**4).tolist() == ends[12:]
    run = ask("play", TOSSER, 4, seed=7)
    assert run.days == ends[0]
    assert ask("play", TOSSER, 4, visits=run.visits, rolls=run.rolls).events == run.events


@pytest.mark.parametrize("sides", [3, 3 * 2**40, 3 * 2**200])
def test_dice_of_any_size_are_even(sides):
    dice = chance.dice(1, 2)
    thirds = Counter(3 * dice(sides) // sides for _ in range(3000))
    assert all(900 < thirds[third] < 1100 for third in range(3))


def test_a_refutation_lists_its_rolls_and_replays(tmp_path):
    rash = counter("if self.roll(50) == 49 and self.roll(3) == 1: return DECLARE")
    verdict = ask("check", rash, 3)
    assert (verdict.safe, verdict.rolls) == (False, (49, 1))
    assert "--rolls 49,1" in str(verdict)
    for result in (verdict, ask("simulate", rash, 9, trials=50, seed=1, workers=1)):
        (path := tmp_path / "run.json").write_text(json.dumps(result.to_dict()))
        run = ask("play", rash, result.players, visits=path)
        assert (run.declared, run.won, run.rolls) == (True, False, result.rolls)


@pytest.mark.parametrize("line", ["while self.roll(2): pass", "if self.roll(500) == 499: return DECLARE"])
def test_rolls_that_were_not_followed_prove_nothing(line, monkeypatch):
    monkeypatch.setattr("hatlab.rooms.exact.moves.MOST_SEQUENCES", 200)
    prover = ModelChecker(Protocol(counter(line), Prison(2)))
    assert (prover.safety(), prover.timing().terminates) == ((None, None), None)
    assert "dice" in prover.notes()[0]


@pytest.mark.slow
def test_loaded_dice_find_a_rare_fall():
    protocol = Protocol(counter("if self.roll(10**30) == 0: return DECLARE"), Prison(5))
    search = seek_counterexample(Engine(protocol), 0, 1e6)
    assert search.winner == "loaded dice"
    assert replayed(protocol, search.wrong).declared


@pytest.mark.parametrize(
    ("line", "room", "says"),
    [
        ("return light", TWO, "flip exactly 1 switch, but this flips 0"),
        ("return light ^ 1 + 2 * self.roll(2)", TWO, "this flips 2"),
        ("return 4", TWO, "0 to 3"),
        ("return -1", {"switches": 3}, "0 to 7"),
        ("return True", {"flips": 1}, "flips 0"),
        ("return day % 2 == 0", {"clock": False}, "uses day"),
        ("return 3 in range(day)", {"clock": False}, "uses day"),
        ("return self.roll(0) == 0", {}, "sides"),
    ],
)
@pytest.mark.parametrize("command", ["check", "play", "simulate"])
def test_a_broken_rule_names_its_line(command, line, room, says):
    cls = written(f"def visit(self, light, day, players):\n    if players == 1: return DECLARE\n    {line}")
    with pytest.raises(InputError, match=f"line 5: .*{says}"):
        ask(command, cls, 3, room, seed=1)


@pytest.mark.parametrize(
    ("head", "extra", "says"),
    [
        (
            "calendar = Calendar(dawns=(1,)); dawn = lambda self, day, players: self.roll(2) and None",
            "",
            "dawn",
        ),
        ("die = __import__('functools').cache(lambda self: self.roll(2))", "self.die()", "cache"),
    ],
)
def test_a_roll_out_of_place_is_not_understood(head, extra, says):
    assert says in obstacle(Protocol(counter(extra, head), Prison(2)))


def test_dawn_has_no_dice_and_needs_a_clock():
    cls = counter("", "calendar = Calendar(dawns=(1,)); dawn = lambda self, day, players: self.roll(2)")
    for command in ("check", "play"):
        with pytest.raises(InputError, match=r"line \d+: a prisoner can roll only"):
            ask(command, cls, 2)
    with pytest.raises(InputError, match=r"line \d+: .*no clock"):
        ask("play", cls, 2, {"clock": False})


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"rolls": "2"}, "must be below 2"),
        ({"rolls": "1"}, "run out"),
        ({"rolls": "x"}, "entry 1 of the rolls"),
        ({"rolls": [-1]}, "roll 1"),
        ({"light": 2}, "on or off"),
        ({"params": {"flips": 2}}, "flips"),
        ({"params": {"clock": 0}}, "clock"),
    ],
)
def test_bad_input(options, says):
    with pytest.raises(InputError, match=says):
        ask("play", TOSSER, 3, visits="0,1", **options)


def test_compare_leaves_out_the_built_in_protocols_that_break_the_rules():
    ranking = ask("compare", (), 3, {"clock": False}, trials=20, seed=1, workers=1)
    assert "collector" in [each.strategy for each in ranking.results]
    assert any("windows" in note and "no clock" in note for note in ranking.notes)


@pytest.mark.parametrize(
    ("head", "extra"), [("roll: int", "self.roll = 1"), ("roll = lambda self: 1", "self.roll()")]
)
def test_a_protocol_may_have_a_roll_of_its_own(head, extra):
    assert ask("check", counter(extra, head), 2).safe


def test_a_protocols_parameter_may_have_a_name_that_rooms_have_too():
    class Waiter(Prisoner):
        flips: int = Param(1)

        def visit(self, light, day, players):
            return DECLARE if day >= self.flips else light

    assert ask("simulate", Waiter, 1, {"strategy.flips": 3}, trials=5, seed=1, workers=1).mean == 3
    with pytest.raises(InputError, match=r"say puzzle\.flips or strategy\.flips"):
        ask("simulate", Waiter, 1, {"flips": 3})
