"""A strategy's exact value as a rational function of the unknown chance p.

An ordinary engine first plays a stand-in: a game with known odds, in which the same deals can occur. The
deals that it wins are then counted again with polynomial weights. With weights p and 1 - p, for example, a
strategy that wins only when both of two hats have the first colour is worth p**2.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np
from sympy import QQ, Poly

from hatlab.core.strategy import Strategy
from hatlab.hats.odds.formulas import (
    ZERO,
    RationalFunction,
    coefficients,
    odds_of,
    polynomial_weights,
    value_at,
)
from hatlab.hats.odds.results import FormulaScore
from hatlab.hats.results import Score
from hatlab.hats.rules.game import Game
from hatlab.hats.rules.weights import P
from hatlab.hats.scoring import diagrams, exact
from hatlab.hats.scoring.narration import Tally
from hatlab.hats.scoring.table import engine as table
from hatlab.hats.scoring.table.deck import Ints, able_to_hold, classify, sum_by
from hatlab.hats.symbolic.deals import Deals
from hatlab.runtime import progress
from hatlab.symbolic.counting import ModelCounter
from hatlab.symbolic.space import Condition


class PolynomialOdds(NamedTuple):
    """The total odds of all games, of the games won, and of all games weighted by their right guesses."""

    total: Poly
    won: Poly
    right: Poly


def score(game: Game, strategy: Strategy, method: str | None = None, workers: int = 1) -> FormulaScore:
    plain, odds = weighed(game, strategy, method, workers)
    return FormulaScore(
        strategy=strategy.name,
        settings=plain.settings,
        deals=plain.deals,
        win_formula=RationalFunction.of(odds.won, odds.total),
        expected_right_formula=RationalFunction.of(odds.right, odds.total),
        fewest_right=plain.fewest_right,
        losing_deal=plain.losing_deal,
        method=plain.method,
        game=game,
    )


def weighed(
    game: Game, strategy: Strategy, method: str | None = None, workers: int = 1
) -> tuple[Score, PolynomialOdds]:
    """The score in the stand-in, which the referee has confirmed, and the odds in the game itself."""
    weights = polynomial_weights(game)
    engines = partial(_by_table, weights, workers), partial(_on_diagrams, weights)
    used, (tally, odds) = exact.by_either_engine(game.stand_in, strategy, method, *engines)
    return exact.confirmed(game.stand_in, strategy, used, tally), odds


def _by_table(
    weights: Sequence[Poly], workers: int, game: Game, strategy: Strategy
) -> tuple[Tally, PolynomialOdds]:
    games = table.played(game, strategy, workers)
    progress.step("Weighing the deals")
    kinds = np.array([weights.index(weight) for weight in weights], games.deck.hats.dtype)
    worn = np.sort(kinds[games.deck.hats], axis=0)  # who wears what makes no difference to the odds
    examples, kind_of_deal = classify(worn.shape[1], ((row, game.colors) for row in worn))
    polynomials = [odds_of(weights, worn[:, deal]) for deal in examples]
    rows = games.rows
    odds = able_to_hold(rows.odds, games.total * game.players)

    def total(times: Ints | int) -> Poly:
        sums = sum_by(kind_of_deal[rows.deal], len(examples), odds * times).tolist()
        return sum((each * number for each, number in zip(polynomials, sums, strict=True)), ZERO)

    return games.result(), PolynomialOdds(
        total(1), total(games.won.astype(int)), total(rows.right.astype(int))
    )


def _on_diagrams(
    weights: Sequence[Poly], game: Game, strategy: Strategy, seconds: float
) -> tuple[Tally, PolynomialOdds]:
    def work(played: diagrams.SymbolicGame) -> tuple[Tally, PolynomialOdds]:
        tally, counter = played.tally(), _PolynomialCounter(played.deals, weights)
        return tally, PolynomialOdds(*map(counter.odds, ([played.space.true], [played.won], played.right)))

    return diagrams.on_diagrams(game, strategy, seconds, work)


class _PolynomialCounter:
    """Weighs conditions at one p so small that the coefficients can be read off as digits.

    That is Kronecker's substitution. At p = 1/base, the weights scale to whole numbers, none negative.
    """

    def __init__(self, deals: Deals, weights: Sequence[Poly]) -> None:
        self.deals, palettes = deals, deals.game.colors_per_player
        rising = [coefficients(weight) for weight in weights]
        degree = max(map(len, rising)) - 1
        self.digits = degree * len(palettes) + 1
        others = set(deals.space.draw_at.values()) - set(deals.draws)
        rolls = math.prod(sum(draw.odds) if draw.odds else draw.size for draw in others)
        largest = int(sum(abs(each) for weight in rising for each in weight)) ** len(palettes) * rolls
        self.base = 2 * largest * len(palettes) + 1  # no coefficient reaches half of this
        whole = [int(value_at(weight, Fraction(1, self.base)) * self.base**degree) for weight in rising]
        self.parts = rolls * math.prod(sum(whole[:palette]) for palette in palettes)
        self.counter = ModelCounter(deals.space, instead={draw: whole[: draw.size] for draw in deals.draws})

    def odds(self, conditions: Sequence[Condition]) -> Poly:
        """The sum of their odds."""
        deals, total = self.deals, ZERO
        for factor, there in deals.classes.items():
            number = 0
            for condition in conditions:
                deals.space.keep_time()
                number += int(self.counter.chance(condition & deals.possible & there) * self.parts)
            total += self._polynomial(number).mul_ground(factor)
        return total

    def _polynomial(self, number: int) -> Poly:
        falling, half = [], self.base // 2
        for _ in range(self.digits):
            number, digit = divmod(number + half, self.base)
            falling.append(digit - half)
        return Poly(falling, P, domain=QQ)
