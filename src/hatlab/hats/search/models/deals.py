"""A small game's deals, listed once for all the models that need them."""

import functools
import math
import weakref
from collections.abc import Callable
from typing import TypeVar

from hatlab.hats.rules.deals import all_deals, no_deal, whole_odds
from hatlab.hats.rules.game import Deal, Game
from hatlab.runtime.errors import LimitError
from hatlab.runtime.limits import Limit

Subject = TypeVar("Subject")
T = TypeVar("T")

DEALS = Limit("deals to list for a search", 70_000)
TURNS = Limit("turns in a game to unfold", 200)


def remembered(build: Callable[[Subject], T]) -> Callable[[Subject], T]:
    """A cache that lives as long as its subject, and that also remembers what was too large."""
    known: weakref.WeakKeyDictionary[Subject, T | LimitError] = weakref.WeakKeyDictionary()

    @functools.wraps(build)
    def recall(subject: Subject) -> T:
        if subject not in known:
            try:
                known[subject] = build(subject)
            except LimitError as error:
                known[subject] = LimitError(*error.args)  # its frames would keep the half-built thing alive
        if isinstance(found := known[subject], LimitError):
            raise LimitError(*found.args)
        return found

    return recall


@remembered
def listed_deals(game: Game) -> dict[Deal, int]:
    """Each deal that can occur, in order, with its relative odds."""
    DEALS.check(math.prod(game.colors_per_player))
    TURNS.check(game.players * game.rounds)
    if deals := dict(all_deals(game)):
        return dict(zip(deals, whole_odds(list(deals.values())), strict=True))
    raise no_deal()
