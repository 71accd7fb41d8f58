"""The size that an answer is about, in words. An answer's `settings` hold it."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Protocol

from hatlab.render.words import count, listing
from hatlab.runtime.errors import brief

Setting = bool | int | float | Fraction | str | None
Size = Mapping[str, Setting]

_COUNTED = {"players": "player", "colors": "colour"}
_LONGEST = 60


class Ranked(Protocol):
    @property
    def strategy(self) -> str: ...
    @property
    def settings(self) -> Size: ...


def size_from(params: Mapping[str, object]) -> Size:
    """A value that is no number becomes short text, so that an answer holds none of the user's objects."""
    return {name: _setting(value) for name, value in params.items()}


def _setting(value: object) -> Setting:
    if type(value) is int and abs(value) < 10**_LONGEST:
        return value
    if value is None or type(value) is bool or type(value) is float or type(value) is Fraction:
        return value
    is_word = type(value) is str and value.isidentifier() and len(value) <= _LONGEST
    return str(value) if is_word else brief(value, _LONGEST)


def size_in_words(size: Size, *more: str) -> str:
    """`3 players and 10 colours`, `doors=3`."""
    parts = [
        count(value, _COUNTED[name]) if name in _COUNTED and type(value) is int else f"{name}={value}"
        for name, value in size.items()
    ]
    return listing([*parts, *more])


def with_size(size: Size, clause: str, *more: str) -> str:
    """`With 3 players, ` and then the clause. A story without parameters has no size to name."""
    return f"With {words}, {clause}" if (words := size_in_words(size, *more)) else clause


def of_entrants(entrants: Sequence[Ranked]) -> list[str]:
    """The sentences that give a ranking's size. Saved strategies for one graph may differ in colours."""
    names: dict[str, list[str]] = {}
    for each in entrants:
        names.setdefault(size_in_words(each.settings), []).append(each.strategy)
    if len(names) > 1:
        return [f"With {size}: {listing(own)}." for size, own in names.items()]
    return [f"With {size}:" for size in names if size]
