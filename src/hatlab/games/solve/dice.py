"""The stages of `solve --dice`, and the brief try that is made without it.

They are needed only against an enemy or under one rule for all. The family's own stages assume that nobody
rolls, so they work on bounds of their own, and hand over only what also holds with dice.
"""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from hatlab.games.solve.odds import POSITIONS, BetterWithDice, ViewTree, covers_dice, over_dice
from hatlab.games.solve.problem import Stage, TeamProblem
from hatlab.runtime import clock
from hatlab.runtime.errors import LimitError
from hatlab.runtime.limits import Limit
from hatlab.search.dice.ascent import Landscape, Point
from hatlab.search.dice.chances import Chances, Mixed
from hatlab.search.findings import Bounds, Data, Lower, SearchState, Upper
from hatlab.search.turns import Pace, Steps

_BRIEF = Limit("positions in a brief try of dice", 3_000)
_BRIEF_SECONDS, _BRIEF_STARTS, _BRIEF_STEPS = 0.05, 3, 210
_STARTS = 40
_CLOSE = Fraction(1, 10**8)


class DiceState(SearchState):
    """Takes no upper bound but one that covers dice."""

    def tighten(self, found: Upper) -> None:
        if found.evidence == {"kind": "ceiling"}:
            found = over_dice(found)
        if covers_dice(found.evidence):
            super().tighten(found)


class DiceSearch:
    def __init__(self, solving: TeamProblem[Any, Any]) -> None:
        self._solving = solving
        self._views: ViewTree | None = None

    def stages(self) -> dict[Stage, Pace]:
        if self._solving.maximize == "fewest-right":
            return {self._without_dice: Pace()}
        stages: dict[Stage, Pace] = {
            self._without_dice: Pace(),
            self._climbing: Pace(),
            self._subdividing: Pace(0.1),
        }
        if self._solving.same_rule:
            stages[self._with_own_rules] = Pace(wait=0.05, share=0.5)
        return stages | {self._programming: Pace(wait=0.02)}

    @property
    def views(self) -> ViewTree:
        self._views = self._views or self._solving.view_tree(POSITIONS)
        return self._views

    def _without_dice(self, state: SearchState) -> Steps:
        """Dice cannot help the worst case: keep any one fall of them at each view, and it is no worse."""
        for own in self._solving.apart(state.start):
            state.take(own)  # of the upper bounds, only the ceiling
            state.too_large = state.too_large or own.too_large
            if self._solving.maximize == "fewest-right":
                if own.upper.checked:
                    state.tighten(over_dice(own.upper))
            elif own.upper.value <= state.lower.value:
                return
            yield

    def _with_own_rules(self, state: SearchState) -> Steps:
        """With no enemy, one rule with dice is an average of teams that have no dice and any rules."""
        free = replace(self._solving, same_rule=False, dice=False, start=None)
        for own in free.apart():
            if not free.instance.dice:
                return
            if own.upper.checked:
                by = f"{own.upper.by}, even with a rule for each player"
                state.tighten(over_dice(replace(own.upper, by=by)))
            if own.lower.value >= state.upper.value:
                return
            yield

    def _programming(self, state: SearchState) -> Steps:
        from hatlab.search.dice import sequence_form

        if self.views.tree.hostile:
            yield from self._taking(sequence_form.run(self.views.tree), state)

    def _climbing(self, state: SearchState) -> Steps:
        land = Landscape(self.views.tree)
        for number in range(_STARTS):
            point = _start(land, number, self.views.chances_in(state.lower.plan), state.random)
            for step in land.climb(point):
                point = step
                yield
            if land.height(point) > land.height_of(state.lower.value) - 1e-6:
                state.keep(self.views.lower(Mixed(land.rounded(point), "local search of the odds")))
            if number > _BRIEF_STARTS and _is_close(state):
                return

    def _subdividing(self, state: SearchState) -> Steps:
        from hatlab.search.dice import subdivision  # NumPy is slow to import

        def best() -> tuple[Fraction, Chances]:
            return state.lower.value, self.views.chances_in(state.lower.plan)

        yield from self._taking(subdivision.run(Landscape(self.views.tree), best, state.random), state)
        state.too_large = "the best odds may be irrational, and dice can only come close to such odds"

    def _taking(self, findings: Iterator[Mixed | Upper | None], state: SearchState) -> Steps:
        for found in findings:
            if isinstance(found, Upper):
                state.tighten(over_dice(found))
            elif found:
                state.keep(self.views.lower(found))
            yield


def brief_try(solving: TeamProblem[Any, Any], to_beat: Fraction, plan: Data) -> BetterWithDice | None:
    """A moment of local search, in a small game."""
    if solving.maximize == "fewest-right":
        return None
    best: Lower | None = None
    with suppress(LimitError):
        views = solving.view_tree(_BRIEF)
        land, chance, until = Landscape(views.tree), random.Random(0), clock.now() + _BRIEF_SECONDS
        for number in range(_BRIEF_STARTS):
            point = _start(land, number, views.chances_in(plan), chance)
            if clock.now() > until:
                break
            for step in land.climb(point, _BRIEF_STEPS):
                point = step
                if clock.now() > until:
                    break
            if land.height(point) > land.height_of(best.value if best else to_beat) + 1e-6:
                found = views.lower(Mixed(land.rounded(point, is_brief=True), "local search of the odds"))
                if found.plan["form"] == "odds" and found.value > (best.value if best else to_beat):
                    best = found
    return BetterWithDice(best.value, best.plan) if best else None


def _start(land: Landscape, number: int, best: Chances, chance: random.Random) -> Point:
    return (
        land.even()
        if number == 0
        else land.near(best, blur=0.2)
        if number % 8 == 1
        else land.anywhere(chance)
    )


def _is_close(bounds: Bounds) -> bool:
    return bounds.upper.value - bounds.lower.value <= _CLOSE
