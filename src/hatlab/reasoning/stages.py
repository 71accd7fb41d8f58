"""Symbolic model checking of knowledge in one hat game, with the possible deals as a decision diagram.

A player knows their colour if all the possible deals that fit what they see agree on it. Each word or silence
is a public announcement, which removes deals. If at least one hat is red and nobody speaks, the deals with
just one red hat go.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import TypeVar

from hatlab.core.needs import Needs
from hatlab.hats.rules.game import COUNTS, ODDS, OWN_MOVES, SEATS, TURNS, Deal, Game
from hatlab.hats.symbolic.deals import Deals, over_all_deals
from hatlab.runtime.errors import Declined, LimitError
from hatlab.runtime.limits import Limit
from hatlab.symbolic.space import NODES, Condition

T = TypeVar("T")

LOGICIANS = Limit("players to reason about", 1000)
PALETTE = Limit("colours to reason about", 1000)
_REASONING = Needs("reasoning", *SEATS, *TURNS, *COUNTS, *ODDS, *OWN_MOVES, "hands", "won")

Said = Mapping[int, int]
"""The colours named in one step, or turn, by player. Whoever was asked and is not here stayed silent."""


def reason_about(game: Game, work: Callable[[Deals], T], twins: bool = False) -> T:
    game.require(_REASONING)
    LOGICIANS.check(game.players)
    PALETTE.check(game.colors)

    def in_good_order(deals: Deals) -> T:
        deals.space.bring_together([hand] for hand in deals.hands)
        return work(deals)

    with within_limits():
        return over_all_deals(game, in_good_order, twins=twins)


@contextmanager
def within_limits() -> Iterator[None]:
    try:
        yield
    except Declined as why:
        raise LimitError(f"this game is too large to reason about: {why}. Try fewer players") from None
    except MemoryError:
        raise LimitError(f"{NODES.passed()} Try fewer players") from None


class Sight:
    """What the players of a game can tell by looking."""

    def __init__(self, deals: Deals) -> None:
        self.deals, self.game, self.space = deals, deals.game, deals.space
        self.wears, self.only = cache(deals.wears), cache(deals.only)
        self._hidden = [self._bits_hidden_from(player) for player in range(self.game.players)]

    def showing(self, hats: Mapping[int, int]) -> Condition:
        return self.space.all_of(self.wears(player, color) for player, color in hats.items())

    def unsure(self, player: int, possible: Condition) -> Condition:
        """Where what the player sees fits possible deals that give them two different colours."""
        hat, seen = self.deals.draws[player], possible.exists(self._hidden[player])
        if hat.size == 2:
            return seen.forall(hat.bits[0])
        own, once, twice = self.space.all_of(hat.bits), self.space.false, self.space.false
        for color in range(hat.size):
            fits = (seen & self.wears(player, color)).exists(own)
            once, twice = once | fits, twice | (once & fits)
        return twice

    def hand(self, player: int, raised: bool) -> Condition:
        return self.deals.hands[player] if raised else ~self.deals.hands[player]

    def opening(self, hands: Sequence[bool]) -> DiagramStage:
        """The stage after these hands have gone up, and before anyone is asked."""
        shown = self.space.all_of(self.hand(player, raised) for player, raised in enumerate(hands))
        return DiagramStage(self, self.deals.possible & shown)

    def _bits_hidden_from(self, player: int) -> Condition:
        """Those of the other players' hats."""
        hidden = set(range(self.game.players)).difference(self.game.seen_by(player), [player])
        return self.space.all_of(bit for other in hidden for bit in self.deals.draws[other].bits)


@dataclass(frozen=True, eq=False)
class DiagramStage:
    """The moment before a step. `possible` holds the deals that fit all that has happened in public."""

    sight: Sight
    possible: Condition
    step: int = 0
    named: Said = field(default_factory=dict)

    @property
    def round(self) -> int:
        return self.sight.game.timetable.round_of(self.step)

    @cached_property
    def unsure(self) -> dict[int, Condition]:
        """For each player who is asked now, the deals in which they stay silent."""
        asked = self.sight.game.timetable.called(self.step)
        return {p: self.sight.unsure(p, self.possible) for p in asked if p not in self.named}

    @property
    def asked(self) -> list[int]:
        return [*self.unsure]

    @cached_property
    def size(self) -> int:
        """How many deals are possible."""
        return self.sight.deals.count(self.possible)

    def keeps(self, some: Condition) -> Condition:
        return some & self.possible

    def silent(self, player: int, some: Condition) -> Condition:
        """Those of some possible deals in which a player who is asked now stays silent."""
        return some & self.unsure[player]

    def on(self, hats: Deal) -> tuple[Said, DiagramStage]:
        """What is said now on one deal, and the stage that follows."""
        dealt = self.sight.only(hats)
        said = {p: hats[p] for p in self.asked if not self.silent(p, dealt).satisfiable()}
        return said, self.after(said)

    def doing(self, player: int, color: int | None) -> Condition:
        """Where a player who is asked now names this colour or, for `None`, stays silent."""
        unsure = self.unsure[player]
        return unsure if color is None else ~unsure & self.sight.wears(player, color)

    def after(self, said: Said) -> DiagramStage:
        possible = self.possible
        for player in self.unsure:
            possible &= self.doing(player, said.get(player))
        return DiagramStage(
            self.sight, possible, self.step + 1, {**self.named, **said} if said else self.named
        )


MOST_LISTED = 256


def each_deal(deals: Deals, condition: Condition) -> list[Deal]:
    found = []
    while hats := deals.example(condition):
        found.append(hats)
        condition &= ~deals.only(hats)
    return found
