"""Backtracking with isomorph rejection, for games in which all see all and one wrong guess loses.

It finds the most deals that can be won. A *slice* is the deals in which the player with the most colours
wears one given hat. In a won deal somebody guesses right, and would be wrong in any other hat. So if no other
player can safely guess in a won deal, the same hats of the others are lost in every other slice.

Colours and seats can be renamed. So the slices are filled from the fullest down, and the first takes only one
set of each shape. A set of deals in a slice is held as the bits of a number.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from hatlab.hats.search.models import covering, recipes
from hatlab.hats.search.models.deals import listed_deals
from hatlab.hats.search.models.symmetry import Symmetry
from hatlab.hats.search.problem import Problem, all_see_all, fair
from hatlab.runtime.errors import LimitError
from hatlab.runtime.limits import Limit
from hatlab.search.findings import Candidate, Findings, SearchState, Upper

Array = Any

SETS = Limit("sets of deals to try in slices", 500_000_000)
_SETS_AT_ONCE = Limit("sets of deals to try in one slice", 10_000_000)
_SETS_A_CALL = 2_000  # what a call costs, however few sets it tries
_MOST_SLICES, _MOST_PLAYERS, _MOST_DEALS, _MOST_SYMMETRIES = 100, 5, 27, 30_000

_BY = "exhaustive search by slices"


def suits(problem: Problem) -> bool:
    game = problem.game
    if problem.goal != "win" or problem.same_rule or not 2 <= game.players <= _MOST_PLAYERS:
        return False
    *palettes, slices = sorted(game.colors_per_player)
    return (
        (covering.suits(problem) and fair(game) and all_see_all(game))
        and slices <= _MOST_SLICES
        and math.prod(palettes) <= _MOST_DEALS
        and math.prod(map(math.factorial, [len(palettes), *palettes])) <= _MOST_SYMMETRIES
    )


def bound_by_slices(problem: Problem, most: int) -> Fraction:
    """The chance of `most` deals, if no more can be won."""
    if not suits(problem):
        raise ValueError("these rules cannot be cut into slices")
    deals = math.prod(problem.game.colors_per_player)
    if most < deals and any(Slices(problem.game.colors_per_player).beating(lambda: most)):
        raise ValueError(f"some strategy wins more than {most} deals")
    return Fraction(most, deals)


class Slices:
    def __init__(self, all_palettes: Sequence[int]) -> None:
        palettes = list(all_palettes)
        self.cut = palettes.index(max(palettes))
        self.slices = palettes.pop(self.cut)
        deals = list(itertools.product(*map(range, palettes)))
        self.bits = bits = {hats: 1 << at for at, hats in enumerate(deals)}
        self.images = np.array([[bits[way.of_deal(hats)] for hats in deals] for way in _symmetries(palettes)])
        self.lines = [
            sum(bits[(*hats[:player], hat, *hats[player + 1 :])] for hat in range(palette))
            for player, palette in enumerate(palettes)
            for hats in deals
            if hats[player] == 0
        ]
        self.everything, self.work = sum(bits.values()), 0

    def beating(self, most: Callable[[], int]) -> Iterator[list[int] | None]:
        """The fullest slices of ways to win more than `most()` deals, which may rise. `None` is a pause."""
        shapes = [self.everything]
        while shapes and (size := shapes[0].bit_count()) * self.slices > most():
            for shape, uncalled in zip(shapes, self._uncalled(np.array(shapes)).tolist(), strict=True):
                while won := self._filled([shape], self.everything & ~uncalled, shape, most() + 1 - size):
                    yield won
                yield None
            shapes = self._smaller(shapes) if (size - 1) * self.slices > most() else []

    def _smaller(self, shapes: list[int]) -> list[int]:
        """One set of each shape that has a deal fewer."""
        seen, places, found = np.zeros(self.everything // 8 + 1, np.uint8), np.arange(len(self.bits)), []
        for deals in (shape ^ bit for shape in shapes for bit in self.bits.values() if shape & bit):
            if not seen[deals >> 3] >> (deals & 7) & 1:
                found.append(deals)
                alike = self.images @ (deals >> places & 1)
                np.bitwise_or.at(seen, alike >> 3, (1 << (alike & 7)).astype(np.uint8))
        return found

    def _uncalled(self, sets: Array) -> Array:
        """Of each set, the deals that are alone on no line. A line is the deals of one view."""
        called = np.zeros_like(sets)
        for line in self.lines:
            called |= (on_line := sets & line) * (np.bitwise_count(on_line) == 1)
        return sets & ~called

    def _filled(self, won: list[int], free: int, taken: int, needed: int) -> list[int] | None:
        """`won` has the slices so far, and `taken` their union. Later ones can win only what is `free`."""
        if needed <= 0:
            return won
        left, most = self.slices - len(won), won[-1].bit_count()
        if needed > left * min(most, free.bit_count()):
            return None
        sets = self._subsets(free, least=-(-needed // left))
        sizes, uncalled = np.bitwise_count(sets).astype(np.int32), self._uncalled(sets)
        later = (left - 1) * np.minimum(sizes, np.bitwise_count(free & ~uncalled))
        hopeful = (sizes <= most) & (uncalled & taken == 0) & (sizes + later >= needed)
        for own, barred in zip(sets[hopeful].tolist(), uncalled[hopeful].tolist(), strict=True):
            if found := self._filled([*won, own], free & ~barred, taken | own, needed - own.bit_count()):
                return found
        return None

    def _subsets(self, deals: int, least: int) -> Array:
        count = sum(math.comb(deals.bit_count(), size) for size in range(least, deals.bit_count() + 1))
        self.work += _SETS_A_CALL + count
        _SETS_AT_ONCE.check(count)
        SETS.check(self.work)
        sets = np.array([deals], np.int32)
        for bit in (bit for bit in self.bits.values() if deals & bit):
            sets = np.concatenate([sets, sets[np.bitwise_count(sets) > least] ^ bit])
        return sets


def _symmetries(palettes: Sequence[int]) -> Iterator[Symmetry]:
    for seats in itertools.permutations(range(len(palettes))):
        if all(palettes[seat] == palette for seat, palette in zip(seats, palettes, strict=True)):
            for colors in itertools.product(*(itertools.permutations(range(size)) for size in palettes)):
                yield Symmetry(seats, colors)


def run(problem: Problem, state: SearchState) -> Findings:
    """Asks for ever larger sets of won deals, until there is none."""
    if not suits(problem):
        return
    formula, deals = recipes.general_formula(problem), listed_deals(problem.game)
    slices = Slices(problem.game.colors_per_player)

    def most() -> int:
        return int(state.lower.value * len(deals))

    def lost(won: list[int]) -> set[int]:
        cut, won = slices.cut, won + [0] * slices.slices
        return {
            variable
            for variable, hats in enumerate(deals, 1)
            if not won[hats[cut]] & slices.bits[hats[:cut] + hats[cut + 1 :]]
        }

    with suppress(LimitError):  # the other methods can still go on
        for won in slices.beating(most):
            yield Candidate(formula.plan(lost(won)), _BY) if won else None
        yield Upper(state.lower.value, _BY, {"kind": "slices", "most": most()})
