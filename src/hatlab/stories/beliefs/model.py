"""A story with one player as a partially observable decision process, against chance or an enemy.

Its states are those at which the player is asked. All that happens from one answer to the next question is
one outcome. A state comes after all those that it leads to, so there are no cycles.
"""

import math
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from hatlab.core.story import Fact, Player

Number = int | Fraction

Possible = frozenset[int]
"""A belief against an enemy: the states that the story may be in."""

Odds = tuple[tuple[int, int], ...]
"""A belief under chance: states in order, each with its weight, in lowest terms."""


class Observation(NamedTuple):
    """What is new to the player at a question. `options` is `None` unless they alone tell two apart."""

    told: tuple[Fact, ...]
    asked: str
    options: Hashable


class Outcome(NamedTuple):
    """`ends` are (score, chance), and `onward` are (observation, state, chance). An enemy's chances are 1."""

    ends: tuple[tuple[Number, Number], ...]
    onward: tuple[tuple[int, int, Number], ...]


@dataclass(frozen=True, eq=False)
class BeliefModel:
    """State s offers `menus[menu_at[s]]`, and `rows[s]` numbers the outcome of each. All values are spelled.

    Unless it `is_whole`, some options are left out. Its strategies are then still strategies for the story.
    """

    player: Player
    hostile: bool
    is_whole: bool
    observations: list[Observation]
    menus: list[tuple[Hashable, ...]]
    menu_at: list[int]
    rows: list[tuple[int, ...]]
    outcomes: list[Outcome]
    start: int

    @cached_property
    def scores(self) -> list[Number]:
        return sorted({score for outcome in self.outcomes for score, _ in outcome.ends})

    @cached_property
    def open_values(self) -> list[Number]:
        """What each state is worth to a player who could always see the state. No belief is worth more."""
        values: list[Number] = []
        known: dict[int, Number] = {}
        for row in self.rows:
            for number in (numbers := set(row)):
                if number not in known:
                    ends, onward = self.outcomes[number]
                    known[number] = self.value([*ends, *((values[at], chance) for _, at, chance in onward)])
            values.append(max(map(known.__getitem__, numbers)))
        return values

    def value(self, ways: Iterable[tuple[Number, Number]]) -> Number:
        """The worst or the mean, of values with their chances."""
        if self.hostile:
            return min(value for value, _ in ways)
        return simplest(sum(value * chance for value, chance in ways))

    def answers_at(self, state: int) -> tuple[Hashable, ...]:
        return self.menus[self.menu_at[state]]

    def columns(self, states: Iterable[int]) -> dict[tuple[int, ...], int]:
        """The outcomes at these states, for each option that does something new, with its number."""
        first: dict[tuple[int, ...], int] = {}
        for option, column in enumerate(zip(*map(self.rows.__getitem__, states), strict=True)):
            first.setdefault(column, option)
        return first

    def possible_after(self, column: Iterable[int]) -> dict[int, Possible]:
        """The belief that each observation would leave."""
        parts: dict[int, list[int]] = {}
        for number in column:
            for seen, state, _ in self.outcomes[number].onward:
                if seen in parts:
                    parts[seen].append(state)
                else:
                    parts[seen] = [state]
        return {seen: frozenset(states) for seen, states in parts.items()}

    def odds_after(
        self, column: Iterable[int], weights: Iterable[int]
    ) -> tuple[Number, dict[int, dict[int, Number]]]:
        """What the runs that end now gain, and the weights of the states that each observation leaves."""
        gain: Number = 0
        parts: dict[int, dict[int, Number]] = {}
        for number, weight in zip(column, weights, strict=True):
            ends, onward = self.outcomes[number]
            for score, chance in ends:
                gain += score * weight * chance
            for seen, state, chance in onward:
                part = parts.setdefault(seen, {})
                part[state] = part.get(state, 0) + weight * chance
        return gain, parts


def lowest_terms(weights: Mapping[int, Number]) -> tuple[Odds, Number]:
    """The belief, and the scale by which it gives these weights."""
    bottom = math.lcm(*(weight.denominator for weight in weights.values()))
    top = math.gcd(*(weight.numerator for weight in weights.values()))
    odds = ((state, each.numerator // top * (bottom // each.denominator)) for state, each in weights.items())
    return tuple(sorted(odds)), simplest(Fraction(top, bottom))


def simplest(number: Number) -> Number:
    """Arithmetic on `int` is many times quicker."""
    return number.numerator if number.denominator == 1 else number
