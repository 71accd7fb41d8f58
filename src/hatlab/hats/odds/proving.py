"""Optimality for every p at once, by Pareto-front enumeration with a SAT solver.

Deals whose odds are multiples of one polynomial form a class. A strategy's value is then fixed by its vector
of losses: how much of each class it gives up. CaDiCaL finds a strategy, and its losses are lowered for as
long as they would beat the best so far at no p. Any strategy that loses at least that much in every class is
dominated, so a blocking clause rules it out. When no strategy is left, the best so far are optimal.
"""

from collections import defaultdict
from collections.abc import Generator, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from pysat.solvers import Cadical195
from sympy import Poly

from hatlab.core.strategy import Strategy
from hatlab.hats.odds.envelope import Stretch, envelope, rises_above
from hatlab.hats.odds.formulas import ZERO, coefficients, odds_of, polynomial_weights, value_at
from hatlab.hats.odds.scoring import weighed
from hatlab.hats.rules.deals import own_weight, whole_odds
from hatlab.hats.rules.game import Game, StandIn
from hatlab.hats.search.models import recipes
from hatlab.hats.search.models.deals import listed_deals
from hatlab.hats.search.problem import Problem
from hatlab.hats.search.strategies.plans import strategy_of
from hatlab.runtime.limits import Limit
from hatlab.search.findings import Candidate
from hatlab.search.methods.cadical import checked_proof, verdicts
from hatlab.search.models.formula import Formula
from hatlab.search.turns import Steps

CLASSES = Limit("kinds of deal with different odds, for a proof for every p", 200)

_EASY_CONFLICTS = 1_000
_GRID = [Fraction(step, 64) for step in range(1, 64)]
_GRID += [near for power in range(7, 20, 2) for near in (Fraction(1, 2**power), 1 - Fraction(1, 2**power))]


class BestSoFar:
    """The strategies that are the best so far for some p.

    A strategy's worth is a polynomial: its value times `total`, the odds of all deals.
    `stretches` is a new list whenever a strategy is kept.
    """

    def __init__(self, game: Game, counts_right: bool, first: Candidate) -> None:
        self.game, self.counts_right = game, counts_right
        worth, self.total = self._score(first)
        self.found = {worth: first}
        self.stretches: list[Stretch] = envelope([worth])

    @property
    def is_perfect(self) -> bool:
        return self.total * (self.game.players if self.counts_right else 1) in self.found

    def is_beaten_by(self, worth: Poly) -> bool:
        """Whether that is better at any p."""
        return rises_above(worth, list(self.found))

    def consider(self, candidate: Candidate) -> None:
        if self.is_beaten_by(worth := self._score(candidate)[0]):
            found = self.found | {worth: candidate}
            self.stretches = envelope(list(found))
            self.found = {each.highest: found[each.highest] for each in self.stretches}

    def _score(self, candidate: Candidate) -> tuple[Poly, Poly]:
        strategy = Strategy(strategy_of(candidate.plan, self.game), "the strategy")
        odds = weighed(self.game, strategy, "table" if candidate.plan["form"] == "table" else None)[1]
        scale = abs(odds.total.LC())  # each engine has its own unit
        return (odds.right if self.counts_right else odds.won).quo_ground(scale), odds.total.quo_ground(scale)


class DealClass:
    """Giving up a deal, which a variable of `costs` stands for, loses its cost times `unit`."""

    def __init__(self, polynomial: Poly, odds: dict[int, Fraction], formula: Formula) -> None:
        whole = whole_odds(list(odds.values()))
        self.costs = dict(zip(odds, whole, strict=True))
        self.unit = polynomial.mul_ground(sum(odds.values()) / sum(whole))
        self.at_least = dict(sorted(formula.sums_of(self.costs, sum(whole)).items()))
        """For each loss that can occur, a variable that must be true if so much is lost, or more."""
        formula.add([[less, -more] for less, more in pairwise(self.at_least.values())])
        self.amounts = [0, *self.at_least]


class ParetoSearch:
    def __init__(self, problem: Problem, best: BestSoFar) -> None:
        self.best, weights = best, polynomial_weights(problem.game)
        # Symmetries then swap two colours only where their weights are the same for every p.
        labels = [weights.index(weight) + 1 if weight else 0 for weight in weights]
        labelled = Problem(StandIn(problem.game, labels), problem.goal, problem.same_rule)
        recipe, formula = recipes.general_recipe(labelled), recipes.general_formula(labelled)
        self.formula = recipes.breaking_symmetry(labelled, recipe, formula).formula.copy()
        self.classes = _classes(labelled.game, weights, self.formula)
        self.top = sum((each.unit * each.amounts[-1] for each in self.classes), ZERO)
        scale = self.top.LC() / best.total.LC() / (problem.game.players if problem.counts_right else 1)
        self.units = [each.unit.quo_ground(scale) for each in self.classes]
        self.top = self.top.quo_ground(scale)
        self._sketch = cache(self._on_grid)

    def search(self) -> Steps:
        """It pauses often, and ends when the solver finds no strategy left."""
        with Cadical195(bootstrap_with=self.formula.clauses) as solver:
            while (yield from _is_solvable(solver)):
                true, losses = self._descend(solver)
                if self.best.is_beaten_by(self._worth(losses)):
                    self.best.consider(Candidate(self.formula.plan(true), "CaDiCaL"))
                clause = self._less_than(self._floor(losses))
                self.formula.add([clause])
                if not clause:
                    return
                solver.add_clause(clause)

    def check(self) -> Generator[None, None, bool]:
        """Whether a fresh solver, given all the clauses at once, gives a proof that holds."""
        with Cadical195(with_proof=True, bootstrap_with=self.formula.clauses) as solver:
            if (yield from _is_solvable(solver)):
                raise RuntimeError("CaDiCaL found a strategy after it had said that none was left")
            return checked_proof(solver, self.formula) is not None

    def _descend(self, solver: Any) -> tuple[set[int], list[int]]:
        """A solution and its losses: the solver's last, or one that loses less, while that is easy to find.

        The floor's clause will imply those that are added here, so the proof needs none of them.
        """
        while True:
            true = set(solver.get_model())
            losses = [sum(each.costs[lost] for lost in true & each.costs.keys()) for each in self.classes]
            if not (clause := self._less_than(losses)):
                return true, losses
            solver.add_clause(clause)
            solver.conf_budget(_EASY_CONFLICTS)
            pairs = zip(self.classes, losses, strict=True)
            no_more = [-over for each, loss in pairs for more, over in each.at_least.items() if more > loss]
            if not solver.solve_limited(no_more):
                return true, losses

    def _less_than(self, losses: Sequence[int]) -> list[int]:
        """The clause that less is lost in some class."""
        return [-each.at_least[loss] for each, loss in zip(self.classes, losses, strict=True) if loss]

    def _worth(self, losses: Sequence[int]) -> Poly:
        return self.top - sum((unit * loss for unit, loss in zip(self.units, losses, strict=True)), ZERO)

    def _floor(self, losses: list[int]) -> list[int]:
        """Floats choose how to lower the losses, and exact arithmetic says how far that may go."""
        units = np.array([self._sketch(unit) for unit in self.units])
        least = np.min([self._sketch(self.top - worth) for worth in self.best.found], axis=0) * (1 - 1e-12)
        path, lowering = [losses], list(range(len(losses)))
        while lowering:
            at = lowering.pop(0)
            if place := self.classes[at].amounts.index(path[-1][at]):
                lower = [*path[-1][:at], self.classes[at].amounts[place - 1], *path[-1][at + 1 :]]
                if (np.array(lower, float) @ units >= least).all():
                    path.append(lower)
                    lowering.append(at)
        for floor in reversed(path):
            if not self.best.is_beaten_by(self._worth(floor)):
                return floor
        raise RuntimeError("a strategy is worth less than its model says")

    def _on_grid(self, polynomial: Poly) -> list[float]:
        own, top = coefficients(polynomial), coefficients(self.top)
        return [float(value_at(own, p) / (value_at(top, p) or 1)) for p in _GRID]


def _is_solvable(solver: object) -> Generator[None, None, bool]:
    for verdict in verdicts(solver):
        yield
        if verdict:
            return True
    return False


def _classes(game: Game, weights: Sequence[Poly], formula: Formula) -> list[DealClass]:
    """The formula has a cost for each deal in order or, to count right guesses, for each deal and player."""
    deals, lost = listed_deals(game), list(formula.costs)
    each = len(lost) // len(deals)
    odds: dict[Poly, dict[int, Fraction]] = defaultdict(dict)
    polynomial_of = cache(lambda worn: odds_of(weights, worn))
    for number, hats in enumerate(deals):
        polynomial = polynomial_of(tuple(sorted(hats)))
        size = abs(polynomial.LC())
        factor = Fraction(size.p, size.q) * (own_weight(game, hats) if game.weight else 1)
        odds[polynomial.quo_ground(size)] |= dict.fromkeys(lost[number * each : (number + 1) * each], factor)
        CLASSES.check(len(odds))
    return [DealClass(polynomial, own, formula) for polynomial, own in odds.items()]
