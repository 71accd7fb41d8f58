"""Formulas. Each variable means something of a strategy, and each line is shown to be true of that meaning.

The meanings are read from the formula's comments. A wrong one can only make a line fail its check.
A question's `shares` are amounts, each with a condition. A strategy is worth `sure`, and the shares whose
conditions it meets, all over `total`.
"""

import json
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from hatlab.search.bundle.parts.verdict import frozen, require


class Choice:
    """A node of a decision diagram: a view, with a condition on the strategy for each of its options."""

    def __init__(self, view: Hashable, branches: tuple["Condition", ...]) -> None:
        self.view, self.branches = view, branches
        self.views: frozenset[Hashable] = frozenset([view]).union(
            *(each.views for each in branches if isinstance(each, Choice))
        )


Condition = Choice | bool


@cache
def choice(view: Hashable, branches: tuple[Condition, ...]) -> Condition:
    """Like conditions are one object."""
    return branches[0] if len(set(branches)) == 1 else Choice(view, branches)


@cache
def given(condition: Condition, view: Hashable, option: int) -> Condition:
    """What is left of the condition, if the strategy takes this option at this view."""
    if isinstance(condition, bool) or view not in condition.views:
        return condition
    if condition.view == view:
        return given(condition.branches[option], view, option)
    return choice(condition.view, tuple(given(each, view, option) for each in condition.branches))


def always(terms: Iterable[tuple[Condition, int]], least: int, options: dict[Hashable, int]) -> bool:
    """Whether, for every strategy, the numbers beside the conditions that it meets sum to `least` or more.

    It tries each option at one view after another. `options` says how many a view has.
    """
    seen: set[object] = set()

    def search(terms: Iterable[tuple[Condition, int]], least: int) -> bool:
        summed = Counter[Condition]()
        for condition, number in terms:
            summed[condition] += number
        least -= summed[True]
        left = [(each, number) for each, number in summed.items() if number and isinstance(each, Choice)]
        state = frozenset(left), least
        if sum(min(number, 0) for _, number in left) >= least or state in seen:
            return True
        if not left:
            return False
        seen.add(state)
        [(view, _)] = Counter(view for each, _ in left for view in each.views).most_common(1)
        return all(
            search([(given(each, view, option), number) for each, number in left], least)
            for option in range(options[view])
        )

    return search(terms, least)


class Meanings:
    def __init__(self, question: Any, file: str) -> None:
        self.question = question
        self.of: dict[int, Any] = {}
        self.lines: list[list[int]] = []
        self.options: dict[Hashable, int] = question.options
        self.tests: dict[int, tuple[Condition, bool]] = {}  # each is true if its condition has this value
        for line in Path(file).read_text("utf-8").splitlines():
            if line.startswith("c var "):
                _, _, number, rest = line.split(" ", 3)
                require(int(number) == len(self.of) + 1, f"{file} lists its variables out of order")
                self.of[int(number)] = meaning = frozen(json.JSONDecoder().raw_decode(rest)[0])
                self.define(int(number), meaning)
            elif not line.startswith(("c", "p")):
                self.lines.append([*map(int, line.split())])

    def define(self, variable: int, meaning: Any) -> None:
        match meaning:
            case "says", view, option, *_:
                branches = tuple(each == option for each in range(self.question.count_options(view)))
                self.tests[variable] = choice(view, branches), True
            case "either", one, other:
                (first, value), (second, also) = self.tests[one], self.tests[other]
                if isinstance(first, Choice) and isinstance(second, Choice):
                    pairs = zip(first.branches, second.branches, strict=True)
                    self.tests[variable] = choice(first.view, tuple(a or b for a, b in pairs)), value and also
            case ("missed" | "gains") as kind, share:
                self.tests[variable] = self.question.shares[share][0], kind == "gains"
            case "after", earlier, option:
                if isinstance(before := self.tests[earlier][0], Choice):
                    self.tests[variable] = before.branches[option], True

    def each(self, kind: str) -> Iterator[tuple[int, Any]]:
        return ((variable, meaning[1:]) for variable, meaning in self.of.items() if meaning[0] == kind)

    def most(self) -> int:
        """What a strategy that misses no share is worth, times `total`."""
        return int(self.question.sure + sum(amount for _, amount in self.question.shares))

    def is_always(self, terms: Sequence[tuple[int, int]], least: int) -> bool:
        """Whether every strategy meets this inequality. A term is a coefficient and a variable."""
        if not all(variable in self.tests for _, variable in terms):
            return False
        conditions = []
        for number, variable in terms:
            condition, value = self.tests[variable]
            conditions.append((condition, number if value else -number))
            least -= 0 if value else number
        return always(conditions, least, self.options)
