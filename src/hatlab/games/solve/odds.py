"""Strategies with dice (behavioural strategies) as plans, and the checks of upper bounds that cover them."""

import pkgutil
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from hatlab.core.results import HIDDEN
from hatlab.games.tables.table import Key, odds_of, table_plan
from hatlab.render.words import exact_text
from hatlab.runtime.limits import Limit
from hatlab.search.dice.chances import Chances, Mixed, reached, shares, value, whole
from hatlab.search.findings import Data, Lower, Upper
from hatlab.search.models.tree import Ask, Tree

POSITIONS = Limit("positions in a search of strategies with dice", 1_000_000)

CHECKERS = {
    "sequence-form": (
        "hatlab.search.dice.sequence_form:bound_from",
        "the linear program was built from the rules, and the weighted sum of its rows gives the bound",
    ),
    "subdivision": (
        "hatlab.search.dice.bernstein:bound_from",
        "the pieces cover all odds, and the Bernstein coefficients of each were worked out again",
    ),
}
"""For each kind of evidence on a tree, the function that gives its bound, and what that does."""


@dataclass(frozen=True)
class BetterWithDice:
    """A strategy that beats the best found without dice. It is no part of the bounds."""

    value: Fraction
    plan: Data = field(metadata=HIDDEN, repr=False)


@dataclass(frozen=True)
class ViewTree:
    """A team game's tree. The family's tables have a key for each view, and an entry for each option."""

    tree: Tree
    keys: Sequence[Key]
    entries: Sequence[Sequence[Hashable]]
    same_rule: bool

    def lower(self, found: Mixed) -> Lower:
        """The strategy as a plan, with its exact value. One that never rolls is a plain table."""
        nodes = map(self.tree.nodes.__getitem__, reached(self.tree, found.chances.get))
        rows = {}
        for view in sorted({node.view for node in nodes if type(node) is Ask}):
            pairs = zip(self.entries[view], whole(found.chances[view]), strict=True)
            rows[self.keys[view]] = tuple(pair for pair in pairs if pair[1])
        if any(odds[1:] for odds in rows.values()):
            plan = table_plan(rows.items(), self.same_rule) | {"form": "odds"}
        else:
            plan = table_plan(((key, odds[0][0]) for key, odds in rows.items()), self.same_rule)
        return Lower(value(self.tree, found.chances), plan, found.by)

    def chances_in(self, plan: Data) -> Chances:
        """Nothing is known of a plan that has no rows."""
        if plan["form"] not in ("table", "odds"):
            return {}
        if plan.get("same_rule", False) != self.same_rule:
            raise ValueError("the strategy and the question differ on whether there is one rule for all")
        return self.chances_by(odds_of(plan))

    def chances_by(self, rows: Mapping[Key, Mapping[Hashable, Fraction | int]]) -> Chances:
        chances = {}
        for view, (key, entries) in enumerate(zip(self.keys, self.entries, strict=True)):
            if odds := rows.get(key):
                if not odds.keys() <= {*entries}:
                    raise ValueError("the strategy chooses an option that is not there")
                chances[view] = shares([odds.get(entry, 0) for entry in entries])
        return chances

    def value_of(self, plan: Data) -> Fraction:
        return value(self.tree, self.chances_in(plan))

    def check_bound(self, evidence: Data, upper: Fraction) -> str:
        """How the bound was shown. Raises `ValueError` if it does not hold."""
        checker, grounds = CHECKERS[evidence["kind"]]
        if (bound := pkgutil.resolve_name(checker)(self.tree, evidence)) > upper:
            raise ValueError(f"the evidence gives {exact_text(bound)}, not {exact_text(upper)}")
        return grounds


def over_dice(upper: Upper) -> Upper:
    """Marks a bound as one that covers strategies with dice."""
    return replace(upper, evidence={"kind": "dice", "by": upper.evidence})


def covers_dice(evidence: Data | None) -> bool:
    return evidence is not None and evidence["kind"] == "dice"
