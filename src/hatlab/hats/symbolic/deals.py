"""The deals of a game as variables of binary decision diagrams, with weighted model counting for chances.

Each hat is drawn independently. A rule such as `at_least` is a condition on the deals that can occur, and
`supply` or a `weight` function sorts the deals into classes, each with a factor on its odds. A game's own
`weight` and `won` functions are run by the symbolic interpreter, on all the deals at once.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from numbers import Integral, Real
from typing import Any, TypeVar

from hatlab.core.needs import Needs
from hatlab.hats.rules.deals import as_odds, no_deal, own_weight, weight_of, whole_odds
from hatlab.hats.rules.game import COUNTS, ODDS, OWN_MOVES, SEATS, TURNS, Deal, Game
from hatlab.hats.rules.referee import as_win
from hatlab.runtime.errors import Declined
from hatlab.symbolic.counting import ModelCounter
from hatlab.symbolic.python.comparisons import truth
from hatlab.symbolic.python.flow import Fails, PureMethods
from hatlab.symbolic.python.interpreter import Interpreter
from hatlab.symbolic.python.plain import apply
from hatlab.symbolic.space import Condition, Space, in_space, width_of
from hatlab.symbolic.sums import combine
from hatlab.symbolic.values import MOST_CASES, Case, Drawn, cases_of, either, kinds_of, where

T = TypeVar("T")

_DEALS = Needs("dealing on diagrams", *SEATS, *TURNS, *COUNTS, *ODDS, *OWN_MOVES, "hands", "won")

PURE: PureMethods = {Game: ("color", "seen_by", "enough")}


class Deals:
    """Hats are drawn independently, and then each deal's odds are multiplied by the factor of its class."""

    def __init__(self, game: Game, space: Space) -> None:
        self.game, self.space = game, space
        odds = whole_odds(game.weights or ())
        self.draws = [space.draw(p, size, odds[:size]) for p, size in enumerate(game.colors_per_player)]
        """Each player has a group of draws: first their hat, and then their rolls."""
        self.hats = [Drawn(space, draw) for draw in self.draws]
        self.possible = self._allowed()
        """The deals that can occur."""
        self.classes = self._by_supply() if game.supply else {Fraction(1): space.true}
        self.possible &= space.any_of(self.classes.values())
        if game.weight:
            self._apply_own_weight()

    @property
    def independent(self) -> bool:
        """Whether no hat tells anything of another."""
        return self.possible.valid() and len(self.classes) == 1

    def wears(self, player: int, color: int) -> Condition:
        hat = self.hats[player]
        return hat.among([color]) if color in hat.domain else self.space.false

    @cached_property
    def hands(self) -> list[Condition]:
        """Where each player's hand is raised; empty in a game without hands."""
        color, players = self.game.hands, range(self.game.players)
        if color is None:
            return []
        return [self.space.any_of(self.wears(seen, color) for seen in self.game.seen_by(p)) for p in players]

    def only(self, hats: Deal) -> Condition:
        return self.space.all_of(self.wears(player, color) for player, color in enumerate(hats))

    def example(self, condition: Condition) -> Deal | None:
        """A deal that can occur and meets the condition, if there is one."""
        both = condition & self.possible
        return tuple(map(self.space.pick(both).value, self.draws)) if both.satisfiable() else None

    def count(self, condition: Condition) -> int:
        """How many of the deals that can occur meet a condition on hats."""
        return int(
            self._even_counter.chance(condition & self.possible) * math.prod(self.game.colors_per_player)
        )

    def chance(self, condition: Condition) -> Fraction:
        """Call this only after the last roll has been made."""
        return self._mass(condition) / self._total

    @cached_property
    def _total(self) -> Fraction:
        return self._mass(self.space.true)

    def _mass(self, condition: Condition) -> Fraction:
        self.space.keep_time()
        within = condition & self.possible
        return sum(
            (odds * self._counter.chance(within & of) for odds, of in self.classes.items()), Fraction(0)
        )

    @cached_property
    def _even_counter(self) -> ModelCounter:
        return ModelCounter(self.space, evenly=True)

    @cached_property
    def _counter(self) -> ModelCounter:
        return ModelCounter(self.space) if self.game.weights else self._even_counter

    def _allowed(self) -> Condition:
        space, game = self.space, self.game
        rules = []
        if (weights := game.weights) and not all(weights):
            rules += [hat.where(weights.__getitem__) for hat in self.hats]
        for color, least in enumerate(game.at_least or []):
            if least:
                wearers = (either(space, self.wears(player, color), 1, 0) for player in range(game.players))
                rules.append(where(space, combine(space, ((1, one) for one in wearers)), least.__le__))
        return space.all_of(rules)

    def _by_supply(self) -> dict[Fraction, Condition]:
        """The odds of a deal are the number of ways to draw it, which depends only on what is left."""
        supply = self.game.supply or ()
        places = {supply: self.space.true}
        for player in reversed(self.space.layout.order):
            self.space.keep_time()
            before, places = places, {}
            for color in self.hats[player].domain:
                worn = self.wears(player, color)
                for stock, at in before.items():
                    if stock[color]:
                        left = (*stock[:color], stock[color] - 1, *stock[color + 1 :])
                        places[left] = worn.ite(at, places.get(left, self.space.false))
                if len(places) > MOST_CASES:
                    raise Declined("the supply can run down in too many ways")
        classes: dict[Fraction, Condition] = {}
        for left, at in places.items():
            ways = Fraction(
                math.prod(math.perm(had, had - has) for had, has in zip(supply, left, strict=True))
            )
            classes[ways] = classes.get(ways, self.space.false) | at
        return classes

    def _apply_own_weight(self) -> None:
        classes: dict[Fraction, Condition] = {}
        for factor, there in _own_weights(self):
            for odds, at in self.classes.items():
                if factor and (both := at & there).satisfiable():
                    classes[odds * factor] = classes.get(odds * factor, self.space.false) | both
        self.classes = classes
        self.possible &= self.space.any_of(classes.values())
        if not self.possible.satisfiable():
            raise no_deal()


def over_all_deals(
    game: Game, work: Callable[[Deals], T], seconds: float = math.inf, twins: bool = False, free_size: int = 1
) -> T:
    """`work(deals)`, run again whenever it finds a better layout. It raises `Declined` if it cannot finish.

    `twins` leaves room for a second copy of the hats from the start, which saves a whole manager.
    """
    game.require(_DEALS, Declined)
    spare = width_of(game.colors) * twins
    return in_space(game.colors_per_player, lambda space: work(Deals(game, space)), seconds, spare, free_size)


def _own_weights(deals: Deals) -> list[Case]:
    """Each value of the `weight` function, with where it is taken. If it is declined, deals are listed."""
    game, space = deals.game, deals.space
    run = Interpreter(space, deals.possible, space.true, PURE)
    try:
        return cases_of(space, apply(run, as_odds, run.call(game.weight, tuple(deals.hats))))
    except Fails as fails:
        own_weight(game, deals.example(fails.where) or ())  # words the error
        raise Declined("the weight function seems to raise an exception") from None
    except Declined:
        if math.prod(game.colors_per_player) > MOST_CASES:
            raise
    places: dict[Fraction, Condition] = {}
    by_keys = game.replace(weight=None)
    for deal in itertools.product(*map(range, game.colors_per_player)):
        if weight_of(by_keys, deal) and (odds := own_weight(game, deal)):
            places[odds] = places.get(odds, space.false) | deals.only(deal)
    return list(places.items())


def own_win(deals: Deals, moves: Sequence[Any]) -> Condition:
    """Where the game's `won` function says that these moves win."""
    run = Interpreter(deals.space, deals.possible, deals.space.true, PURE)
    verdict = run.call(deals.game.won, tuple(deals.hats), tuple(moves))
    if any(issubclass(kind, Real) and not issubclass(kind, Integral) for kind in kinds_of(verdict)):
        verdict = apply(run, as_win, verdict)
    return truth(run, verdict)
