"""Symbolic strings whose characters depend on many draws, such as `"".join(map(str, coins))`.

Listing every possible string would take too long, so a `LongText` keeps one symbolic value for each
character.
"""

from collections.abc import Iterator
from typing import Any

from hatlab.symbolic.python.comparisons import equal, flag, truth
from hatlab.symbolic.python.contents import Entries, LongText, certain
from hatlab.symbolic.python.flow import Flow
from hatlab.symbolic.python.iteration import entries_of, total_of
from hatlab.symbolic.python.plain import apply, flat_entries
from hatlab.symbolic.sums import combine
from hatlab.symbolic.values import Unknown, cases_of, mapped

_MOST_LISTED_CHARACTERS = 12


def join(run: Flow, separator: Any, iterable: Any, /) -> Any:
    entries = entries_of(run, iterable)
    roots = {item.root for _, item in entries if isinstance(item, Unknown)}
    values = _possible(run, entries)
    if separator == "" and len(roots) > _MOST_LISTED_CHARACTERS and all(map(_is_character, values)):
        return LongText(entries)
    return apply(run, str.join, separator, flat_entries(run, entries))


def _possible(run: Flow, entries: Entries) -> Iterator[Any]:
    return (value for _, item in entries for value, _ in cases_of(run.space, item))


def _is_character(value: Any) -> bool:
    return type(value) is str and len(value) == 1


def count(run: Flow, text: LongText, part: Any, /) -> Any:
    if not _is_character(part):
        return apply(run, str.count, text, part)
    return total_of(run, tuple((guard, equal(run, character, part)) for guard, character in text.entries))


def contains(run: Flow, text: LongText, part: str) -> Any:
    """For a text of known length."""
    space, letters = run.space, [letter for _, letter in text.entries]
    return flag(
        run,
        space.any_of(
            space.all_of(truth(run, equal(run, *pair)) for pair in zip(letters[start:], part, strict=False))
            for start in range(len(letters) - len(part) + 1)
        ),
    )


def number(run: Flow, text: LongText, base: Any = 10) -> Any:
    """`int(text, base)`"""
    digits = {str(digit): digit for digit in range(base)} if type(base) is int and 2 <= base <= 10 else {}
    if not certain(text.entries) or not all(value in digits for value in _possible(run, text.entries)):
        return apply(run, int, text, base)
    places = enumerate(reversed(text.entries))
    terms = [(base**place, mapped(item, lambda one: digits.get(one, 0))) for place, (_, item) in places]
    return combine(run.space, terms)
