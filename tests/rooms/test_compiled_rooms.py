"""In other rooms, with dice, and with a timetable, compiled code plays the referee's runs."""

import random
from dataclasses import replace

import numpy as np
import pytest
from support.protocols import ready, written

from hatlab import InputError
from hatlab.rooms import chance
from hatlab.rooms.compiler.machine import CompiledProtocol
from hatlab.rooms.compiler.program import Translation
from hatlab.rooms.engine import Engine
from hatlab.rooms.rules.prison import Prison
from hatlab.rooms.rules.protocol import Protocol
from hatlab.rooms.rules.referee import Referee


def refereed(protocol, seed, trial, days):
    light = chance.start_light(seed, trial, replace(protocol.prison, light="unknown"))
    referee = Referee(protocol, light, chance.dice(seed, trial))
    referee.follow(chance.visitors(seed, trial, protocol.players, days))
    return referee.day * referee.declared * (1 if referee.won else -1)


def agree(protocol, seed, days, trials=10):
    machine, ends = CompiledProtocol(protocol), np.zeros(trials, np.int64)
    machine.trials(ends, seed, 0, None, days)
    assert ends.tolist() == [refereed(protocol, seed, trial, days) for trial in range(trials)]
    visitors = np.array(list(chance.visitors(seed, 0, protocol.players, days)), np.uint32)
    assert (
        machine.follow(visitors, chance.start_light(seed, 0, replace(protocol.prison, light="unknown")), seed)
        == ends[0]
    )
    return ends.tolist()


Gambler = written(
    """
    moves: tuple[int, ...] = Param((0,))
    sides: int = Param(2)
    h: int = 0
    def start(self, index, players): self.h = index + self.roll(sides=index + 1)
    def choose(self, light, day):
        move = DECLARE
        if self.roll(30):
            move = light ^ self.moves[self.h % len(self.moves)]
        return move
    def visit(self, light, day, players):
        self.h = (31 * self.h + light + (self.h % 3 and self.roll(self.sides))) % 1009
        move = self.choose(light, day)
        if move is DECLARE and self.h % 2:
            return light ^ 3
        return DECLARE if self.h == 0 else move
    """
)
ROOM = {"light": "unknown", "switches": 3, "flips": 2, "clock": False}


@pytest.mark.slow
def test_random_tables_of_moves_in_a_room_with_every_rule():
    for seed in range(20):
        dice = random.Random(seed)
        params = {"moves": tuple(dice.choices([3, 5, 6], k=7)), "sides": dice.choice([1, 2, 7, 2**32])}
        assert len(set(agree(Protocol(Gambler, Prison(dice.randint(1, 20), **ROOM), params), seed, 200))) > 3


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ({"moves": (3, 3, 3, 1)}, r"line \d+: a visitor must flip exactly 2"),
        ({"moves": (3, 3, 3, 9)}, "0 to 7"),
        ({"moves": (3, 3, 3, -1)}, "0 to 7"),
        ({"moves": tuple(2**63 - 1 - low for low in range(8))}, "0 to 7"),
        ({"moves": (3,), "sides": 0}, "sides of a roll"),
    ],
)
def test_a_broken_rule_is_the_referees_error(params, words):
    protocol = Protocol(Gambler, Prison(4, **ROOM), params)
    with pytest.raises(InputError, match=words) as plain:
        [refereed(protocol, 0, trial, 200) for trial in range(9)]
    with pytest.raises(InputError) as compiled:
        Engine(protocol, eager=True).trials(0, 0, 9, 200)
    assert str(compiled.value) == str(plain.value)


def test_dice_of_very_many_sides_are_left_to_the_referee():
    protocol = Protocol(Gambler, Prison(4, **ROOM), {"moves": (3,), "sides": 2**40})
    ends = Engine(protocol, eager=True).trials(0, 0, 3, 200)
    assert ends.tolist() == [refereed(protocol, 0, trial, 200) for trial in range(3)]


@pytest.mark.parametrize(
    ("body", "room", "words"),
    [
        ("def visit(self, light, day, players): return day > 0", {"clock": False}, "no clock"),
        ("def visit(self, light, day, players): return 1", {}, "True, False or DECLARE"),
        (
            "calendar = Calendar(dawns=(1,))\ndef dawn(self, day, players): self.roll(2)\n"
            "def visit(self, light, day, players): return self.roll(2) == 0",
            {},
            "only in start and in visit",
        ),
    ],
)
def test_what_the_room_forbids_is_not_compiled_away(body, room, words):
    prison = Prison(2, **room)
    with pytest.raises(InputError, match=words):
        Engine(Protocol(written(body), prison), eager=True).trials(0, 0, 1, 9)


Timed = written(
    """
    width: int = Param(1)
    table: tuple[int, ...] = Param((0,))
    last: int = Param(0)
    h: int = 0
    def stir(self, by, twice):
        twice += by
        self.h = (31 * self.h + by + twice) % 10007
    def visit(self, light, day, players):
        week = day // self.width
        for i in range(week % 3):
            self.stir(week, week % 5)
        if week < 9:
            self.stir(self.table[week % 9 if self.last else week], light)
        return DECLARE if day > self.last and self.h % 50 == 0 else self.h % 2 == 0
    """
)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("width", "last"),
    [(7, 300), (3000, 7000), (1, 5000), (1, 0)],
    ids=["short stretches", "long ones", "too short to keep", "a check that only the timetable fails"],
)
def test_a_timetable_changes_nothing(width, last):
    protocol = ready(Timed, 3, width=width, last=last, table=tuple(range(9)))
    assert Translation(protocol).sources()[0].columns
    assert all(agree(protocol, 0, 9000, trials=3))


@pytest.mark.slow
def test_a_run_may_outlast_the_timetable(monkeypatch):
    monkeypatch.setattr("hatlab.rooms.compiler.machine._TIMETABLE_WORDS", 40)
    assert all(agree(ready(Timed, 3, width=7, last=300, table=tuple(range(9))), 0, 9000))
