"""Random deals, with the game's odds.

Hats are drawn one by one, and a deal that the rules exclude is drawn again (rejection sampling). Deals that
meet `at_least` can be too rare for that, so they are drawn directly, by the number of hats of each colour.
A large game's own `weight` function becomes a weight on each deal (importance sampling).
"""

import itertools
import math
import random
from collections.abc import Sequence
from fractions import Fraction

from hatlab.core.needs import Needs
from hatlab.hats.rules.deals import all_deals, no_deal, own_weight
from hatlab.hats.rules.game import COUNTS, ODDS, OWN_MOVES, SEATS, TURNS, Deal, Game
from hatlab.runtime.limits import Limit

MISDEALS = Limit(
    "random deals in a row that the rules exclude",
    200_000,
    "State the rule with supply where it can be, or try fewer players",
)
_MOST_LISTED = 70_000
_DEALER = Needs("dealing at random", *SEATS, *TURNS, *COUNTS, *ODDS, *OWN_MOVES, "hands", "won")
_MOST_STEPS = 100_000


class Dealer:
    """Deals with the game's odds, except that in a large game a `weight` function is left to the caller."""

    def __init__(self, game: Game) -> None:
        game.require(_DEALER)
        self._game = game
        self._listed: list[Deal] = []
        self._quotas = _Quotas(game) if _Quotas.suit(game) else None
        may_misdeal = game.weight or (game.at_least and not self._quotas)
        if may_misdeal and math.prod(game.colors_per_player) <= _MOST_LISTED:
            if not (deals := dict(all_deals(game))):
                raise no_deal()
            self._listed, self._listed_odds = list(deals), _cumulative(list(deals.values()))
        elif game.weights:
            self._color_odds = {
                size: _cumulative(game.weights[:size]) for size in set(game.colors_per_player)
            }

    def deal(self, chance: random.Random) -> tuple[Deal, Fraction | int]:
        """A possible deal, and its weight in an estimate."""
        if self._listed:
            return chance.choices(self._listed, cum_weights=self._listed_odds)[0], 1
        game = self._game
        for _ in range(MISDEALS.most):
            hats = self._draw(chance)
            if game.supply and any(map(int.__ge__, hats, game.colors_per_player)):
                continue
            if game.at_least and any(hats.count(color) < least for color, least in enumerate(game.at_least)):
                continue
            if times := own_weight(game, hats) if game.weight else 1:
                return hats, times
        raise MISDEALS.passed()

    def _draw(self, chance: random.Random) -> Deal:
        game = self._game
        if self._quotas:
            return self._quotas.draw(chance)
        if game.supply:
            return tuple(chance.sample(range(game.colors), game.players, counts=game.supply))
        if game.weights:
            return tuple(
                chance.choices(range(size), cum_weights=self._color_odds[size])[0]
                for size in game.colors_per_player
            )
        return tuple(map(chance.randrange, game.colors_per_player))


class _Quotas:
    """Draws how many wear each colour, and then who they are."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._known: dict[tuple[int, int], tuple[range, list[float], Fraction]] = {}

    @staticmethod
    def suit(game: Game) -> bool:
        steps = game.players + game.players**2 * (game.colors - 2)
        alike = len(set(game.colors_per_player)) == 1
        small = steps <= _MOST_STEPS and game.colors <= 200
        return bool(game.at_least) and alike and small

    def draw(self, chance: random.Random) -> Deal:
        hats: list[int] = []
        for color in range(self._game.colors):
            numbers, cumulative, _ = self._odds(color, self._game.players - len(hats))
            hats += [color] * chance.choices(numbers, cum_weights=cumulative)[0]
        chance.shuffle(hats)
        return tuple(hats)

    def _odds(self, color: int, bare: int) -> tuple[range, list[float], Fraction]:
        """How many of the `bare` heads may get this colour, with what chances, and the odds of all that."""
        game = self._game
        if (color, bare) not in self._known:
            is_last, odds = color == game.colors - 1, []
            numbers = range(max((game.at_least or ())[color], bare * is_last), bare + 1)
            for worn in numbers:
                weight = game.weights[color] if game.weights else 1
                own = math.perm(game.supply[color], worn) if game.supply else weight**worn
                rest = 1 if is_last else self._odds(color + 1, bare - worn)[2]
                odds.append(Fraction(math.comb(bare, worn) * own * rest))
            self._known[color, bare] = numbers, _cumulative(odds), sum(odds, Fraction(0))
        return self._known[color, bare]


def _cumulative(odds: Sequence[Fraction]) -> list[float]:
    """Cumulative chances, for `random.choices`."""
    total = sum(odds) or 1
    return [float(so_far / total) for so_far in itertools.accumulate(odds)]
