"""Monte Carlo simulation of a hat game: the referee plays random deals, and the results are counted."""

import random
import time
from collections import Counter
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import Any, Self

from hatlab.core.strategy import Strategy
from hatlab.games.game import Sampler
from hatlab.games.scoring.results import Estimate, Sample
from hatlab.hats.results import HatEstimate, HatRun
from hatlab.hats.rules import referee
from hatlab.hats.rules.game import Deal, Game
from hatlab.hats.scoring.dealer import Dealer
from hatlab.hats.scoring.narration import narrate
from hatlab.hats.scoring.table.deck import most_deals
from hatlab.hats.scoring.table.engine import HISTORIES
from hatlab.runtime.errors import LimitError
from hatlab.runtime.limits import Limit

OBSERVATIONS = Limit("hats seen and moves heard in one game", 100_000_000, "Try fewer players or rounds")

_FEW_PLAYERS = 100
_REHEARSAL_SECONDS = 0.05


def _dice(chance: random.Random) -> referee.Dice:
    return lambda _round, _player, sides: chance.randrange(sides)


def play_once(game: Game, strategy: Strategy, hats: Deal | None, seed: int) -> HatRun:
    OBSERVATIONS.check(referee.observations(game))
    chance = random.Random(seed)
    dealt = hats or Dealer(game).deal(chance)[0]
    return narrate(game, strategy, dealt, _dice(chance), seed)


def rehearse(game: Game, strategy: Strategy) -> None:
    """Play a few games, so that a strategy that breaks the rules is told so before any long work."""
    chance = random.Random(0)
    dealer, until = Dealer(game), time.monotonic() + _REHEARSAL_SECONDS
    for _ in range(20):
        try:
            hats = dealer.deal(chance)[0]
        except LimitError:
            break
        narrate(game, strategy, hats, _dice(chance))
        if time.monotonic() > until:
            break


@dataclass
class HatSample(Sample):
    """`by_right` has the weight of the games with each number of right guesses.

    `guessed` is whether any move named a colour, and `rolled` is whether any die was rolled.
    """

    by_right: Counter[int] = field(default_factory=Counter)
    losing_deal: Deal | None = None
    guessed: bool = False
    rolled: bool = False

    def add(self, later: Self) -> None:
        super().add(later)
        self.by_right.update(later.by_right)
        self.losing_deal = self.losing_deal or later.losing_deal
        self.guessed |= later.guessed
        self.rolled |= later.rolled

    def estimate(self, game: Game, common: Estimate) -> HatEstimate:
        right = {count: Fraction(weight, self.sums[0]) for count, weight in sorted(self.by_right.items())}
        # Without dice, each deal has one run of moves, so the table engine is sure to take a small game.
        is_small = game.players <= _FEW_PLAYERS and most_deals(game) <= HISTORIES.most
        return HatEstimate(
            **vars(common),
            win_rate=common.mean,
            mean_right=float(sum(count * share for count, share in right.items())),
            right_rates={count: float(share) for count, share in right.items()},
            losing_deal=self.losing_deal,
            guessed=self.guessed,
            checkable=is_small and not self.rolled,
            game=game,
        )


def sampler(game: Game, strategy: Strategy) -> Sampler:
    OBSERVATIONS.check(observations := referee.observations(game))
    rehearse(game, strategy)
    return Sampler(
        400_000 // (observations + 10 * game.players), partial(_play, game, strategy, Dealer(game))
    )


def _play(game: Game, strategy: Strategy, dealer: Dealer, seed: str, trials: int) -> HatSample:
    chance, move_of = random.Random(seed), partial(referee.ask, strategy)
    games: Counter[Any] = Counter()
    by_right: Counter[Any] = Counter()
    losing_deal, guessed, rolled = None, False, False

    def dice(round: int, player: int, sides: int) -> int:
        nonlocal rolled
        rolled = True
        return chance.randrange(sides)

    for _ in range(trials):
        hats, weight = dealer.deal(chance)
        outcome = referee.play(game, hats, move_of, dice)
        games[outcome.won, weight] += 1
        by_right[outcome.right.count(True)] += weight  # type: ignore[assignment]  # it may be a Fraction
        guessed = guessed or any(right is not None for right in outcome.right)
        if not (outcome.won or losing_deal):
            losing_deal = hats
    sample = HatSample.of(games, scored=False)
    return replace(sample, by_right=by_right, losing_deal=losing_deal, guessed=guessed, rolled=rolled)
