"""Breadth-first search of the reachable states. The prisoners' memories are a multiset, called a crowd."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from hatlab.rooms.exact.moves import UNFOLLOWED, Chance, Moves, VisitOutcome
from hatlab.rooms.rules.prison import Light
from hatlab.rooms.rules.referee import Course

Crowd = tuple[tuple[int, ...], tuple[int, ...]]
"""The memories that prisoners have, in order, and how many have each."""

DECLARED = -1
_UNKNOWN = -2


class _Start(NamedTuple):
    """`drawn` is how the dice fell for those who rolled: a chain of (prisoner, outcome, earlier ones)."""

    absent: int | None
    drawn: Any


_Step = tuple[int, int, VisitOutcome]
"""A state, the visitor's memory, and what came of the visit."""


class StateSpace:
    """A state is a date, the light and a crowd. `exits[state]` says how many prisoners lead to each other.

    With dice that is a mean. Each of the `absent`, in turn, is never let in. `starts` has the chance of each
    first state. The search is `complete` if it has followed every move from every state.
    """

    def __init__(self, moves: Moves, absent: Sequence[int | None], stop_at_declaration: bool = False) -> None:
        self._moves = moves
        self._crowds: list[Crowd] = []
        self._crowd_numbers: dict[Crowd, int] = {}
        self._changed: dict[tuple[int, int, int], int] = {}
        self._states: list[tuple[int, Light, int]] = []
        self._numbers: dict[tuple[int, Light, int], int] = {}
        self._reached_by: list[_Step | _Start] = []
        self._whole = True
        self.starts: dict[int, Chance] = {}
        self.exits: list[dict[int, Chance]] = []
        self.declaration: _Step | None = None
        self._begin(moves.protocol.prison.start_lights, absent)
        while len(self.exits) < len(self) and not moves.budget.exhausted:
            self._expand(len(self.exits))
            if stop_at_declaration and self.declaration:
                break
        self.complete = self._whole and len(self.exits) == len(self)

    def __len__(self) -> int:
        return len(self._states)

    def course(self, end: int | _Step) -> Course:
        """The fewest visitors that lead to a state, or through a step."""
        steps: list[_Step] = []
        link = self._reached_by[end] if isinstance(end, int) else end
        state = end if isinstance(end, int) else end[0]
        while not isinstance(link, _Start):
            steps.append(link)
            state = link[0]
            link = self._reached_by[state]
        moves, visitors, drawn = self._moves, [], link.drawn
        firsts = [outcomes[0] for outcomes in moves.starts]
        while drawn:
            who, firsts[who], drawn = drawn
        held = [None if who == link.absent else first.memory for who, first in enumerate(firsts)]
        rolls = [roll for first in firsts for roll in first.rolls]
        for before, memory, outcome in reversed(steps):
            if moves.is_dawn(date := self._states[before][0]):
                held = [each if each is None else moves.dawn(each, date) for each in held]
            visitors.append(held.index(memory))
            held[visitors[-1]] = outcome.memory
            rolls += outcome.rolls
        return Course(self._states[state][1], tuple(visitors), tuple(rolls))

    def _begin(self, lights: Sequence[Light], absent: Iterable[int | None]) -> None:
        budget, first_crowds = self._moves.budget, cache(self._first_crowds)
        for light, who in itertools.product(lights, absent):
            for crowd, (chance, drawn) in first_crowds(who).items():
                state = self._state((1, light, crowd), _Start(who, drawn))
                self.starts[state] = chance * Fraction(1, len(lights))
                budget.spend(5)
            if budget.exhausted:
                self._whole = False
                return

    def _first_crowds(self, absent: int | None) -> dict[int, tuple[Chance, Any]]:
        """Each crowd that `start` can leave, with its chance and one way to draw it."""
        budget, starts = self._moves.budget, self._moves.starts
        budget.spend(len(starts) / 4)
        self._whole &= all(each[-1].memory != UNFOLLOWED for each in starts)
        if any(each[0].memory == UNFOLLOWED for each in starts):
            return {}
        present = {who: outcomes for who, outcomes in enumerate(starts) if who != absent}
        crowds: dict[int, tuple[Chance, Any]] = {
            self._crowd(Counter(outcomes[0].memory for outcomes in present.values())): (1, None)
        }
        # All begin with their first outcome, and each who has others then draws again.
        for who, outcomes in present.items():
            if len(outcomes) > 1:
                before, crowds = crowds, {}
                for (crowd, (chance, drawn)), outcome in itertools.product(before.items(), outcomes):
                    budget.spend(6)
                    if budget.exhausted:
                        return {}
                    if outcome.memory != UNFOLLOWED:
                        after = self._change(crowd, outcomes[0].memory, outcome.memory)
                        so_far, way = crowds.get(after, (0, (who, outcome, drawn)))
                        crowds[after] = so_far + chance * outcome.chance, way
        return crowds

    def _expand(self, state: int) -> None:
        moves = self._moves
        date, light, crowd = self._states[state]
        tomorrow = moves.calendar.fold(date + 1)
        if moves.is_dawn(date):
            woken: Counter[int] = Counter()
            for memory, count in zip(*self._crowds[crowd], strict=True):
                woken[moves.dawn(memory, date)] += count
            crowd = self._crowd(woken)
        exits: dict[int, Chance] = {}
        rolled = 0
        for memory, count in zip(*self._crowds[crowd], strict=True):
            for outcome in moves.visit(memory, light, date):
                after, left, chance, rolls = outcome
                if after == UNFOLLOWED:
                    target, self._whole = _UNKNOWN, False
                elif left is None:
                    target = DECLARED
                    self.declaration = self.declaration or (state, memory, outcome)
                else:
                    changed = crowd if after == memory else self._change(crowd, memory, after)
                    target = self._state((tomorrow, left, changed), (state, memory, outcome))
                exits[target] = exits.get(target, 0) + count * chance
                rolled += bool(rolls)
        self.exits.append(exits)
        moves.budget.spend(2 + len(self._crowds[crowd][0]) / 2 + len(exits) + 3 * rolled)

    def _change(self, crowd: int, before: int, after: int) -> int:
        if (crowd, before, after) not in self._changed:
            counts = dict(zip(*self._crowds[crowd], strict=True))
            counts[after] = counts.get(after, 0) + 1
            counts[before] -= 1
            if not counts[before]:
                del counts[before]
            self._changed[crowd, before, after] = self._crowd(counts)
        return self._changed[crowd, before, after]

    def _crowd(self, counts: dict[int, int]) -> int:
        memories = tuple(sorted(counts))
        crowd = memories, tuple(map(counts.__getitem__, memories))
        self._moves.budget.spend(3 + len(memories) / 3)
        number = self._crowd_numbers.setdefault(crowd, len(self._crowds))
        if number == len(self._crowds):
            self._crowds.append(crowd)
        return number

    def _state(self, state: tuple[int, Light, int], reached_by: _Step | _Start) -> int:
        number = self._numbers.setdefault(state, len(self._states))
        if number == len(self._states):
            self._states.append(state)
            self._reached_by.append(reached_by)
        return number
