"""The transition function, memoised: a visit is run once for each memory, light, date and set of rolls."""

import traceback
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from hatlab.rooms.exact.budget import StepBudget
from hatlab.rooms.exact.days import SymbolicInt, ValuesDiffer
from hatlab.rooms.rules.dice import Dice, scripted
from hatlab.rooms.rules.memory import Memory
from hatlab.rooms.rules.prison import Light, light_in_words
from hatlab.rooms.rules.prisoner import Calendar
from hatlab.rooms.rules.protocol import Protocol
from hatlab.rooms.rules.referee import run_visit
from hatlab.runtime.usercode import blame, is_users, place

ENDLESS = Calendar(opening=10**30)
"""The calendar in which no two days are alike."""

_LONGEST = 10**7

UNFOLLOWED = -1
"""The memory number of an outcome that stands for all the sequences of rolls that were not followed."""
Rolls = tuple[int, ...]
Chance = int | Fraction

MOST_SEQUENCES = 100_000
MOST_ROLLS = 64


class VisitOutcome(NamedTuple):
    """The memory and the light that a visit may leave. The light is `None` after a declaration."""

    memory: int
    light: Light | None
    chance: Chance = 1
    rolls: Rolls = ()


Outcomes = tuple[VisitOutcome, ...]
_Left = tuple[int, Light | None]
_Found = dict[_Left, tuple[Chance, Rolls]]


class CalendarError(Exception):
    """The calendar could not be shown to hold at `place`, and `better` is the one to try next."""

    def __init__(self, better: Calendar, place: str) -> None:
        self.better, self.place = better, place


class Moves:
    """The outcomes of visits. Memories are numbered, and a *date* is a day folded by the `calendar`."""

    def __init__(self, protocol: Protocol, calendar: Calendar, budget: StepBudget) -> None:
        self.protocol, self.calendar, self.budget = protocol, calendar, budget
        self._declared = protocol.calendar or Calendar()
        self._dawns = frozenset(self._declared.dawns)
        self._memories: list[Memory] = []
        self._numbers: dict[Memory, int] = {}
        self._known: dict[tuple[int, Light | None, int], Outcomes] = {}
        self._cost = 12 + sum(field.length // 8 for field in protocol.fields if field.kind == "array")
        self.too_many_rolls = False
        self.starts: list[Outcomes] = (
            [self._outcomes(partial(self._start, who)) for who in range(protocol.players)]
            if protocol.rolls_at_start
            else [(VisitOutcome(self._number(memory), None),) for memory in protocol.starts]
        )

    def is_dawn(self, date: int) -> bool:
        return self._declared.fold(date) in self._dawns

    def dawn(self, memory: int, date: int) -> int:
        return self.visit(memory, None, date)[0].memory

    def visit(self, memory: int, light: Light | None, date: int) -> Outcomes:
        question = memory, light, date
        if (outcomes := self._known.get(question)) is None:
            ask = self._on_one_day if date <= self.calendar.opening else self._on_all_alike
            outcomes = self._known[question] = self._outcomes(partial(ask, *question))
        return outcomes

    def growing(self) -> list[str]:
        """The fields that have taken very many values, and so are likely to be what makes the states many."""
        columns = zip(self.protocol.fields, zip(*self._memories, strict=True), strict=False)
        many = 100 + 4 * self.protocol.players
        return [field.name for field, values in columns if field.kind == "int" and len(set(values)) > many]

    def _outcomes(self, call: Callable[[Dice, Rolls], _Left]) -> Outcomes:
        results, whole = _enumerate_rolls(call, self.budget)
        found = tuple(VisitOutcome(*left, *how) for left, how in results.items())
        self.too_many_rolls |= not (whole or self.budget.exhausted)
        return found if whole else (*found, VisitOutcome(UNFOLLOWED, None))

    def _start(self, who: int, dice: Dice, rolls: Rolls) -> _Left:
        self.budget.spend(self._cost)
        return self._number(self.protocol.start(who, dice)), None

    def _on_one_day(self, memory: int, light: Light | None, day: int, dice: Dice, rolls: Rolls) -> _Left:
        try:
            return self._ask(memory, light, day, dice)
        except (Exception, SystemExit) as error:
            when = "at dawn" if light is None else f"with {light_in_words(light)}"
            shown = self.protocol.show(self._memories[memory])
            shown += f", rolls {','.join(map(str, rolls))}" if rolls else ""
            raise blame(
                error, f"Some order of visits leads here: day {day:,}, {when}, memory {shown}."
            ) from None

    def _on_all_alike(self, memory: int, light: Light | None, date: int, dice: Dice, rolls: Rolls) -> _Left:
        doubts: list[ValuesDiffer] = []
        try:
            move = self._ask(memory, light, SymbolicInt(date, self.calendar.period, doubts), dice)
            if not doubts:
                return move
        except (ValuesDiffer, Exception, SystemExit):
            if not doubts:
                self._on_one_day(memory, light, date, scripted(rolls), rolls)
        doubt = doubts[0] if doubts else ValuesDiffer()
        frames = [frame for frame in traceback.extract_tb(doubt.__traceback__) if is_users(frame.filename)]
        where = place(frames[-1].filename, frames[-1].lineno) if frames else self.protocol.name
        raise CalendarError(self._mended(doubt), where)

    def _mended(self, doubt: ValuesDiffer) -> Calendar:
        opening, period, _ = self.calendar
        if doubt.periods:  # at least doubled, so that there are few fresh starts
            opening = max(opening + doubt.periods * period, 2 * opening)
        better = Calendar(opening, period * doubt.factor)
        return ENDLESS if better[:2] == self.calendar[:2] or opening + better.period > _LONGEST else better

    def _ask(self, memory: int, light: Light | None, day: Any, dice: Dice) -> _Left:
        self.budget.spend(self._cost)
        after, left = run_visit(self.protocol, self._memories[memory], light, day, dice)
        declares = light is not None and left is None
        return memory if declares else self._number(after), left

    def _number(self, memory: Memory) -> int:
        if memory not in self._numbers:
            self._numbers[memory] = len(self._memories)
            self._memories.append(memory)
            self.budget.spend(sum(value.bit_length() >> 8 for value in memory if type(value) is int))
        return self._numbers[memory]


class _AnotherRoll(BaseException):
    pass


def _enumerate_rolls(call: Callable[[Dice, Rolls], _Left], budget: StepBudget) -> tuple[_Found, bool]:
    """Each result of a call, with its chance and the fewest rolls that give it; and whether those are all.

    The enumeration is breadth-first, so a loop that may roll for ever hides no short sequence of rolls.
    """
    results: _Found = {}
    waiting: deque[tuple[Iterable[Rolls], int]] = deque([([()], 1)])
    tried, whole = 0, True
    while waiting:
        scripts, one_in = waiting.popleft()
        for rolls in scripts:
            if (tried := tried + 1) > MOST_SEQUENCES or (rolls and budget.exhausted):
                return results, False
            budget.spend(3 * len(rolls))
            dice = _Script(rolls)
            with suppress(_AnotherRoll):
                result = call(dice, rolls)
            if not dice.wanted:
                chance, first = results.get(result, (0, rolls))
                results[result] = chance + (Fraction(1, one_in) if rolls else 1), first
            elif len(rolls) < MOST_ROLLS:
                waiting.append((_longer(rolls, dice.wanted), one_in * dice.wanted))
            else:
                whole = False
    return results, whole


def _longer(rolls: Rolls, sides: int) -> Iterable[Rolls]:
    return ((*rolls, roll) for roll in range(sides))


class _Script:
    """Dice that give the listed rolls. A further roll stops the call, and `wanted` records its sides."""

    def __init__(self, rolls: Rolls) -> None:
        self._rolls, self.wanted = iter(rolls), 0

    def __call__(self, sides: int) -> int:
        for roll in self._rolls:
            return roll
        self.wanted = self.wanted or sides
        raise _AnotherRoll
