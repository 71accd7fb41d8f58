"""A strategy as a table, with a row for each view.

A view's *key* is a tuple of plain values that holds all that the player knows, beginning with who they are.
Under one rule for all (`same_rule`) the key does not tell the players apart, so they share their rows.
A saved row is the parts of a key, followed by the *entry* that says what to answer. A hat game's entry is a
move, and a story's is the number of an option. In a table of the form `odds` (a behavioural strategy), a row
ends in a list of pairs instead: an entry, and its whole weight.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeVar

from hatlab.games.tables.spelling import from_json, to_json
from hatlab.render.words import exact_text
from hatlab.runtime.errors import InputError, brief
from hatlab.search.findings import Data

Me = TypeVar("Me")
Key = tuple[Any, ...]


def table_plan(rows: Iterable[tuple[Key, Hashable]], same_rule: bool = False) -> Data:
    return {"form": "table", "same_rule": same_rule, "rows": [to_json((*key, entry)) for key, entry in rows]}


def table_strategy(
    plan: Data,
    key_of: Callable[[Me, bool], Key],
    answer: Callable[[Me, Any], Hashable],
    without_row: Callable[[Me], Hashable],
) -> Callable[[Me], Hashable]:
    """The function of `me` that plays a table. `answer` turns an entry into the game's own answer."""
    rolls, same_rule = plan["form"] == "odds", plan.get("same_rule", False)
    entries = odds_of(plan) if rolls else {row[:-1]: row[-1] for row in from_json(plan["rows"])}

    def guess(me: Me) -> Hashable:
        key = key_of(me, same_rule)
        return answer(me, entries[key]) if key in entries else without_row(me)

    def guess_by_odds(me: Me) -> Hashable:
        key = key_of(me, same_rule)
        return answer(me, by_odds(me, entries[key])) if key in entries else without_row(me)

    return guess_by_odds if rolls else guess


@dataclass(frozen=True)
class Odds:
    """An answer that is left to the dice. Each pair is an answer and its weight."""

    pairs: tuple[tuple[Hashable, int], ...]

    def in_words(self, show: Callable[[Any], str]) -> str:
        total = sum(weight for _, weight in self.pairs)
        return ", ".join(f"{show(each)} with chance {_chance(weight, total)}" for each, weight in self.pairs)


def answer_from(odds: Mapping[Hashable, int]) -> Hashable:
    """The answer itself, where there is only one."""
    return Odds(tuple(odds.items())) if len(odds) > 1 else next(iter(odds))


def odds_of(plan: Data) -> dict[tuple[Any, ...], dict[Hashable, int]]:
    """The weight of each entry, by the key of the view. A plain table has one entry for each."""
    rows = from_json(plan["rows"])
    if plan["form"] == "table":
        return {row[:-1]: {row[-1]: 1} for row in rows}
    odds = {}
    for row in rows:
        try:
            own = dict(row[-1])
        except (TypeError, ValueError, OverflowError):
            own = {}
        if not (own and len(own) == len(row[-1]) and all(type(n) is int and n > 0 for n in own.values())):
            raise InputError(f"the strategy's odds must pair each answer with a weight: {brief(row[-1])}")
        odds[row[:-1]] = own
    if len(odds) < len(rows):
        raise InputError("the strategy has two rows for one view")
    return odds


def by_odds(me: Any, odds: Mapping[Hashable, int]) -> Hashable:
    """One of the answers, with chances in the ratio of their weights.

    It rolls small dice, and stops once the answer is settled, so that check has few rolls to follow.
    """
    low, size = 0, sum(odds.values())
    while True:
        start = 0
        for answer, weight in odds.items():
            if start <= low and low + size <= start + weight:
                return answer
            start += weight
        sides = 2
        while size % sides:
            sides = sides + 1 if sides < 1000 else size
        size //= sides
        low += size * me.roll(sides)


def _chance(weight: int, total: int) -> str:
    chance = Fraction(weight, total)
    is_decimal = chance.denominator > 20 and 10**7 % chance.denominator == 0
    return f"{float(chance):.7f}".rstrip("0") if is_decimal else exact_text(chance)
