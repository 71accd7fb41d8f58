"""Strategies that `solve` is given: the user's start, and those that come with the puzzle."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from hatlab.core.strategy import Strategy
from hatlab.games.game import find_function
from hatlab.games.solve.dice import DiceState
from hatlab.games.solve.problem import TeamProblem
from hatlab.games.solve.results import Estimated, Solution
from hatlab.runtime import limits
from hatlab.runtime.errors import HatlabError, LimitError
from hatlab.search.findings import Lower, SearchState
from hatlab.search.turns import Steps

_BRIEF_SECONDS = 4


class GivenStrategies:
    """Each is kept as a table if one can be made, and else by name. One with no exact value is estimated."""

    def __init__(self, solving: TeamProblem[Any, Any], state: SearchState) -> None:
        self.solving, self.state = solving, state
        self.estimated: Estimated | None = None
        self._named: Strategy | None = None

    def start(self) -> Steps:
        start = self.solving.start
        if start and (yield from self._take(start, limits.time_left() / 2)) and not self.estimated:
            self.state.too_large = f"the start, {start.name}, could be neither scored nor sampled"

    def stage(self, state: SearchState) -> Steps:
        """A puzzle's strategy need not suit every size and setting, so one that fails is passed over."""
        waiting = []
        for strategy in own_strategies(self.solving):
            with suppress(HatlabError):
                if not state.closed and (yield from self._take(strategy, _BRIEF_SECONDS)):
                    waiting.append(strategy)
            yield
        for strategy in waiting:
            with suppress(HatlabError):
                if not state.closed:
                    yield from self._take(strategy, limits.time_left() / 2)

    def tabled(self, found: Solution[Any]) -> Solution[Any]:
        """With a table in place of a name, if the search has since made that possible."""
        if found.plan["form"] == "named" and self._named and self.solving.can_table:
            with suppress(HatlabError):
                if (own := self.solving.tabled(self._named, self.state)) and own.value == found.lower:
                    return replace(found, plan=own.plan)
        return found

    def _take(self, strategy: Strategy, seconds: float) -> Generator[None, None, bool]:
        """Returns whether the strategy could not be scored in this time, and may yet be the best."""
        solving, state, is_start = self.solving, self.state, strategy is self.solving.start
        by = f"the start, {strategy.name}" if is_start else f"the puzzle's strategy {strategy.name}"
        is_named = False
        if not (solving.is_small or solving.same_rule):  # only a table shows that it is one rule for all
            try:
                score = solving.game.score(strategy, workers=1, seconds=seconds)
            except LimitError:
                return self._estimate(strategy)
            value = solving.value_in(score)
            if value < state.lower.value or (value == state.lower.value and not is_start):
                return False
            if self.estimated and self.estimated.name == strategy.name:
                self.estimated = None
            # The bounds against an enemy leave out dice, which are no help if every run scores the same.
            is_hostile = getattr(score, "hostile", False) and not isinstance(state, DiceState)
            if is_named := not is_hostile or score.least_score == value:  # type: ignore[attr-defined]
                state.keep(Lower(value, {"form": "named", "name": strategy.name}, by))
                self._named = strategy if state.lower.by == by else self._named
                yield
        if is_start or solving.can_table or not is_named:
            with suppress(LimitError) if is_named or not is_start else state.within_limits():
                if own := solving.tabled(strategy, state):
                    if state.lower.by == by and own.value >= state.lower.value:
                        state.lower = replace(own, by=by)
                    state.keep(replace(own, by=by))
                    state.start = own.plan if is_start else state.start
        return False

    def _estimate(self, strategy: Strategy) -> bool:
        """Returns whether the strategy may beat the lower bound."""
        if self.estimated and self.estimated.name == strategy.name:
            return True
        if not (estimate := self.solving.estimate_of(strategy)):
            return True
        if not self.estimated or estimate.mean > self.estimated.estimate.mean:
            self.estimated = self.state.aside = Estimated(strategy.name, estimate)
        return estimate.mean > self.state.lower.value


def own_strategies(solving: TeamProblem[Any, Any]) -> Iterator[Strategy]:
    """Those of the puzzle in the catalogue, or the `guess` in its own file, with their default parameters."""
    if not (puzzle := solving.puzzle):
        return
    sources: list[object] = [*puzzle.own_strategies]
    with suppress(HatlabError):
        sources = sources or [puzzle.sole_strategy()]
    for source in sources:
        with suppress(HatlabError):
            named = find_function(puzzle, source)
            yield Strategy(named.written, named.name)
