"""A story's game tree as a `Question`, which is the interface that the search methods work on."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from hatlab.games.tables.table import table_plan
from hatlab.search.findings import Data, Lower
from hatlab.search.models.circuit import Circuit, all_seeing
from hatlab.search.models.diagram import Diagram, diagram_of
from hatlab.search.models.encodings import formula_of, perfect_formula
from hatlab.search.models.formula import Formula
from hatlab.search.models.sequences import SequenceForm
from hatlab.search.models.tree import Choose, Tree
from hatlab.search.question import Model, Question
from hatlab.stories.search import table

_MOST_STEPS_TO_COUNT = 20_000  # CaDiCaL adds up in unary


@dataclass(frozen=True)
class StoryQuestion(Question):
    """The tree's views must be spelled as a file holds them (see `games/tables/spelling`)."""

    tree: Tree

    @property
    def floor(self) -> Lower:
        return Lower(self.tree.least, self.plan_of(lambda view: 0), "any strategy", is_floor=True)

    @property
    def ceiling(self) -> Fraction:
        return self.tree.most

    @property
    def suits_annealing(self) -> bool:
        return not self.tree.hostile

    def plan_of(self, choose: Choose) -> Data:
        choices = sorted(self.tree.reached(choose)[1].items())
        return table_plan(((self.tree.views[view], choice) for view, choice in choices), self.tree.same_rule)

    def score(self, plan: Data) -> tuple[Fraction, int]:
        try:
            return self.tree.value(self.choices(plan).__getitem__), 0
        except KeyError as missing:
            raise ValueError(f"the strategy has no row for view {missing}") from None

    def choices(self, plan: Data) -> dict[int, int]:
        if plan.get("same_rule", False) != self.tree.same_rule:
            raise ValueError("the strategy and the question differ on whether there is one rule for all")
        made = table.choices_of(plan)
        return {number: made[view] for number, view in enumerate(self.tree.views) if view in made}

    def diagram(self) -> Diagram:
        return self._diagram

    def model(self) -> Model | None:
        return None if self.tree.hostile else Model({"model": "shares"}, self._formula)

    def models_to_refute(self) -> Iterator[Model]:
        yield Model(recipe := {"model": "perfect"}, self.build(recipe))
        tree = self.tree
        if (tree.most - tree.least) * tree.total <= _MOST_STEPS_TO_COUNT:
            yield from super().models_to_refute()

    def build(self, recipe: Data) -> Formula:
        is_perfect = recipe["model"] == "perfect"
        return perfect_formula(self.tree, self.plan_of) if is_perfect else self._formula.copy()

    def circuit_recipes(self) -> Iterator[Data]:
        """At first the player who has the most to choose responds last, as that one's views are never split.

        Adding up gains instead of losses gives bounds by counting, such as that there are too few signals.
        """
        if not self.tree.hostile:
            freedom = dict.fromkeys((view.who for view in self.tree.own.views), 0.0)
            for view in self.tree.own.views:
                freedom[view.who] += math.log(len(view.options))
            latest_first = tuple(reversed(range(len(freedom))))
            by_freedom = tuple(sorted(latest_first, key=[*freedom.values()].__getitem__))
            for terms in ("losses", "gains"):
                for order in dict.fromkeys([by_freedom, latest_first, latest_first[::-1]]):
                    yield {"model": terms, "order": [*order]}
        yield {"model": "all-seeing", "order": []}

    def circuit(self, recipe: Data) -> Circuit:
        if recipe["model"] == "all-seeing":
            return all_seeing(self.tree)
        return (self._losses if recipe["model"] == "losses" else self._gains).circuit(recipe["order"])

    def rounded_down(self, bound: Fraction) -> Fraction:
        total = self.tree.total
        return Fraction(math.floor(super().rounded_down(bound) * total), total)

    @cached_property
    def _losses(self) -> SequenceForm:
        return SequenceForm(self.tree, self.tree.most)

    @cached_property
    def _gains(self) -> SequenceForm:
        return SequenceForm(self.tree, self.tree.least)

    @cached_property
    def _diagram(self) -> Diagram:
        return diagram_of(self.tree, lambda rows: self.plan_of(Counter(dict(rows)).__getitem__))

    @cached_property
    def _formula(self) -> Formula:
        return formula_of(self._diagram)[0]
