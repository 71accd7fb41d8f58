"""Finding the highest level at which a hat game has a sure win.

A level is a number of colours, or of right guesses. Bisection finds the lowest that a theorem rules out,
and then the search works up from the bottom.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction

from hatlab.hats.search.methods import constructions
from hatlab.hats.search.question import HatQuestion, apply_theorems
from hatlab.search.findings import Lower, SearchState
from hatlab.search.ladder import climb
from hatlab.search.search import Schedule, Search
from hatlab.search.turns import Pace, Steps


@dataclass(frozen=True)
class LevelSearch:
    """A win at one level is a win at all below. Any strategy reaches `lowest`.

    `reached` gives the level that a strategy shows, when it was scored at some level. `likely` gives, from
    an upper bound, the levels at which to try the constructions before any search.
    """

    question: Callable[[int], HatQuestion]
    lowest: int
    reached: Callable[[int, Lower], int]
    likely: Callable[[int], Iterable[int]]
    state: SearchState

    def steps(self) -> Steps:
        state, open_level = self.state, self.lowest
        while open_level < state.upper.value:
            level = (open_level + int(state.upper.value)) // 2 + 1
            yield from self._at(level, {apply_theorems: Pace()})
            open_level = level if state.upper.value >= level else open_level
        for level in self.likely(int(state.upper.value)):
            if state.lower.value < level <= state.upper.value:
                yield from self._at(level, {constructions.run: Pace()})
        from hatlab.hats.search.schedule import METHODS  # they are slow to import, and a theorem may do

        yield from climb(self._open_levels, lambda level: self._at(level, METHODS))

    def keep(self, lower: Lower, level: int = 0) -> None:
        """A strategy that was scored at `level`."""
        if (reached := self.reached(level, lower)) > self.state.lower.value:
            self.state.lower = replace(lower, value=Fraction(reached), is_floor=False)

    def _open_levels(self) -> range:
        lower, upper = self.state.lower, self.state.upper
        return range(int(lower.value) + 1, int(upper.value) + 1 + (not upper.checked))

    def _at(self, level: int, methods: Schedule[HatQuestion]) -> Steps:
        state = self.state
        search = Search(self.question(level), state.random, methods, state.workers)
        search.state.start = state.start
        for _ in search.steps():
            self.keep(search.state.lower, level)
            upper = search.state.upper
            if not upper.value:
                state.tighten(replace(upper, value=Fraction(level - 1)))
            state.too_large = state.too_large or search.state.too_large
            state.check_order()
            yield
