"""A plan is a strategy as JSON data. Its `form` says how it becomes a function of `me`.

One form is a short rule, which a solution may also hold beside its plan, with what is known of its value.
"""

import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NoReturn

from hatlab.runtime.errors import InputError, brief, unknown
from hatlab.search.findings import Data
from hatlab.synthesis import python, terms
from hatlab.synthesis.terms import sentence_of

Form = Callable[[Data], Callable[[Any], Any]]


@dataclass(frozen=True)
class RuleEstimate:
    mean: float
    stderr: float | None
    trials: int
    seed: int


@dataclass(frozen=True)
class FoundRule:
    """It has an exact `value` at the size that was asked, or an `estimate`, or against an enemy neither.

    `best_at` has the parameters of each smaller size at which no strategy beats it.
    """

    term: terms.Term
    value: Fraction | None = None
    estimate: RuleEstimate | None = None
    best_at: tuple[dict[str, int], ...] = ()

    def __str__(self) -> str:
        return textwrap.shorten(f"So far: {sentence_of(self.term)}", 120)

    def merit(self, otherwise: Fraction) -> Fraction:
        if self.value is not None:
            return self.value
        return Fraction(self.estimate.mean) if self.estimate else otherwise


def rule_plan(rule: terms.Term) -> Data:
    return {"form": "rule", "rule": _as_lists(rule)}


def rule_strategy(plan: Data) -> Callable[[Any], Any]:
    try:
        return python.function_of(terms.read(plan["rule"]), readable=True)
    except (SyntaxError, TypeError):
        raise InputError("the parts of the rule do not fit together") from None


def _as_lists(term: terms.Term) -> Any:
    return term if terms.is_literal(term) else [*map(_as_lists, term)]


def only_named(plan: Data) -> str:
    return f"the result only names its strategy, {brief(plan['name'], 200)}, as no table of it could be made"


def _named(plan: Data) -> NoReturn:
    raise InputError(f"{only_named(plan)}. Use that strategy itself")


FORMS: dict[str, Form] = {
    "first-option": lambda plan: lambda me: me.options[0],
    "rule": rule_strategy,
    "named": _named,
}
"""The forms that need no knowledge of a family. A family's schema lists those that its files may hold."""


def function_of(plan: Data, own_forms: Mapping[str, Form]) -> Callable[[Any], Any]:
    """`own_forms` are those that only the plan's family has."""
    forms = FORMS | dict(own_forms) | {"odds": own_forms["table"]}  # a table may have odds as its entries
    if plan["form"] not in forms:
        raise unknown("form of strategy", plan["form"], forms)
    return forms[plan["form"]](plan)
