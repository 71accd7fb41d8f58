"""Symmetry reduction by counter abstraction, for games where all see all and the rules treat them alike.

It then matters only how many wear each colour, so 100 players with two colours have 101 cases. A round on
diagrams costs about the square of the number of players, and on headcounts next to nothing.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from hatlab.core.needs import Needs
from hatlab.hats.rules.deals import weight_of
from hatlab.hats.rules.game import COUNTS, ODDS, OWN_MOVES, SEATS, TURNS, Deal
from hatlab.hats.symbolic.deals import Deals
from hatlab.reasoning.stages import Said, Sight, each_deal
from hatlab.symbolic.space import Condition

Headcount = tuple[int, ...]
"""How many of all the players wear each colour."""

_COUNTING = Needs("reasoning by headcounts", *SEATS, *TURNS, *COUNTS, *ODDS, *OWN_MOVES, "hands", "won")
_MOST_HEADCOUNTS = 10_000


def counted_opening(sight: Sight, hands: Sequence[bool]) -> CountedStage | None:
    """`Sight.opening`, if headcounts will do."""
    game, players = sight.game, sight.game.players
    if not (
        _COUNTING.met_by(game)
        and players > 1
        and not game.timetable.one_by_one
        and set(game.colors_per_player) == {game.colors}
        and math.comb(players + game.colors - 1, players) <= min(_MOST_HEADCOUNTS, players**2)
        and all(len({*game.seen_by(player)} - {player}) == players - 1 for player in range(players))
        and len(set(hands)) < 2
        and (not game.weight or _treats_all_alike(sight.deals))
    ):
        return None

    def fits(counts: Headcount) -> bool:
        # One wearer would leave their own hand down, and raise all the others.
        if game.hands is not None and min(counts[game.hands], 2) != 2 * hands[0]:
            return False
        return weight_of(game, sum(((color,) * count for color, count in enumerate(counts)), ())) > 0

    counts = frozenset(filter(fits, _headcounts(players, game.colors)))
    return CountedStage(_DealLister(sight), counts, counts, sum(map(_orders, counts)), 0, {})


def _treats_all_alike(deals: Deals) -> bool:
    """One swap of two seats, and one shift of them all, make up every reseating."""
    seats = deals.draws
    for moved in ([seats[1], seats[0], *seats[2:]], [*seats[1:], seats[0]]):
        pairs = [
            pair for old, new in zip(seats, moved, strict=True) for pair in enumerate(new.bits, old.level)
        ]
        if pairs and deals.possible.substitute(Condition.make_substitution(pairs)) != deals.possible:
            return False
    return True


def _headcounts(players: int, colors: int) -> Iterator[Headcount]:
    for cuts in itertools.combinations_with_replacement(range(players + 1), colors - 1):
        yield tuple(high - low for low, high in itertools.pairwise((0, *cuts, players)))


def _orders(counts: Iterable[int]) -> int:
    return math.prod(map(math.comb, itertools.accumulate(counts := [*counts]), counts))


def _changed(counts: Headcount, color: int) -> Iterator[Headcount]:
    """Were one hat of this colour any other."""
    for other in range(len(counts)):
        if other != color:
            yield tuple(count - (each == color) + (each == other) for each, count in enumerate(counts))


class _DealLister:
    """Lists a few deals, and remembers them: stage after stage is asked about the same ones."""

    def __init__(self, sight: Sight) -> None:
        self.sight, self.listed = sight, cache(self._listed)

    def _listed(self, few: Condition) -> list[tuple[Deal, Headcount, Condition]]:
        deals, colors = self.sight.deals, range(self.sight.game.colors)
        return [(hats, tuple(map(hats.count, colors)), deals.only(hats)) for hats in each_deal(deals, few)]


@dataclass(frozen=True, eq=False)
class CountedStage:
    """As `DiagramStage`. A deal is possible if it has one of the `counts`, and fits the colours `named`.

    Nobody can know their colour unless the headcount is among the `exposed`.
    """

    lister: _DealLister
    counts: frozenset[Headcount]
    exposed: frozenset[Headcount]
    size: int
    step: int
    named: Said

    @property
    def round(self) -> int:
        return self.lister.sight.game.timetable.round_of(self.step)

    @cached_property
    def asked(self) -> list[int]:
        return [player for player in range(self.lister.sight.game.players) if player not in self.named]

    def keeps(self, few: Condition) -> Condition:
        return self.lister.sight.space.any_of(
            only
            for hats, counts, only in self.lister.listed(few)
            if counts in self.counts and all(hats[player] == color for player, color in self.named.items())
        )

    def silent(self, player: int, few: Condition) -> Condition:
        return self.lister.sight.space.any_of(
            only for hats, counts, only in self.lister.listed(few) if not self._knows(counts, hats[player])
        )

    def on(self, hats: Deal) -> tuple[Said, CountedStage]:
        real = tuple(map(hats.count, range(self.lister.sight.game.colors)))
        knowing = {color for color in set(hats) if self._knows(real, color)}
        said = {player: hats[player] for player in self.asked if hats[player] in knowing}
        named = {**self.named, **said} if said else self.named
        spoken, just_now = Counter(named.values()), set(said.values())

        def fits(counts: Headcount) -> bool:
            """Whoever spoke knew, and whoever is still silent did not."""
            return all(
                count == spoken[color] and self._knows(counts, color)
                if color in just_now
                else count == spoken[color] or not self._knows(counts, color)
                for color, count in enumerate(counts)
            )

        def deals_with(some: Iterable[Headcount]) -> int:
            return sum(_orders(count - spoken[color] for color, count in enumerate(each)) for each in some)

        if said:
            counts = exposed = frozenset(filter(fits, self.counts))
            size = deals_with(counts)
        else:
            gone = frozenset(itertools.filterfalse(fits, self.exposed))
            counts, size = self.counts - gone, self.size - deals_with(gone)
            exposed = counts & {near for each in gone for c in range(len(each)) for near in _changed(each, c)}
        return said, CountedStage(self.lister, counts, exposed, size, self.step + 1, named)

    def _knows(self, counts: Headcount, color: int) -> bool:
        """Whether those who wear this colour, and have not spoken, know it."""
        return self.counts.isdisjoint(_changed(counts, color))
