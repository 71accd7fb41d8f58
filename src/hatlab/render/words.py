"""Numbers, lists and other values, as people read them."""

import dataclasses
import math
from collections.abc import Iterable, Mapping, Sequence
from decimal import Context, Decimal
from enum import Enum
from fractions import Fraction
from typing import Any

_LONGEST_EXACT = 40
_MOST_PLACES = 12

_LONGEST_VALUE = 600


def decimal(value: Fraction, digits: int = 6) -> str:
    """A fraction in decimals. One that is close to a whole number is never rounded to it."""
    nearest = round(value)
    rounded = _rounded(value, max(digits, len(str(nearest)) + 2) if abs(value) < 10**15 else digits)
    if rounded == nearest != value:
        return f"{nearest} {'+' if value > nearest else '−'} {_rounded(abs(value - nearest), 3):g}"
    return f"{rounded.normalize():,f}" if Fraction(1, 10**4) <= abs(value) < 10**15 else f"{rounded:g}"


def decimals(values: Iterable[Fraction]) -> dict[Fraction, str]:
    """For a column: all to as many places as keep them apart, from each other and from whole numbers."""
    column = set(values)
    apart = column | {Fraction(round(value)) for value in column}
    for places in range(1, _MOST_PLACES + 1):
        scaled = {value: round(value * 10**places) for value in apart}
        has_digits = all(scaled[x] == x * 10**places or abs(scaled[x]) >= 1000 for x in column)
        if (
            has_digits
            and len(set(scaled.values())) == len(apart)
            and max(map(abs, apart), default=0) < 10**15
        ):
            return {value: f"{Decimal(scaled[value]).scaleb(-places):f}" for value in column}
    enough = (d for d in range(6, 24) if len({_rounded(value, d) for value in column}) == len(column))
    digits = next(enough, 24)
    return {value: decimal(value, digits).replace(",", "") for value in column}


def exact(value: Fraction | int) -> str:
    """`3/4 = 0.75`, `2/3 ≈ 0.666667`, or the decimal alone where the fraction would fill the line."""
    value = Fraction(value)
    text = exact_text(value)
    if len(text) > _LONGEST_EXACT:
        return f"≈ {decimal(value)}"
    if value.denominator == 1:
        return f"{value.numerator:,}"
    return f"{text} {'=' if _rounded(value, 6) == value else '≈'} {decimal(value)}"


def count(number: int, thing: str, things: str = "") -> str:
    """`1 deal`, `1,024 deals`, `10^100 deals`."""
    return f"{whole(number)} {thing if number == 1 else things or thing + 's'}"


def whole(number: int) -> str:
    if number < 10**15:
        return f"{number:,}"
    for base in (10, *range(2, 100)):
        power = round(math.log(number, base))
        if base**power == number:
            return f"{base}^{power}"
    return f"about {Decimal(number):.3g}"


def runs(numbers: Sequence[int]) -> str:
    """Increasing numbers, with runs joined: `0, 2–9`."""
    groups: list[list[int]] = []
    for number in numbers:
        if groups and number == groups[-1][-1] + 1:
            groups[-1].append(number)
        else:
            groups.append([number])
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in groups)


def _rounded(value: Fraction, digits: int) -> Decimal:
    return Context(prec=digits).divide(Decimal(value.numerator), Decimal(value.denominator))


def exact_text(value: Fraction | int) -> str:
    """Lowest terms, at any length: `str` refuses integers of over 4,300 digits."""
    top = str(Decimal(value.numerator))
    return top if value.denominator == 1 else f"{top}/{Decimal(value.denominator)}"


def listing(items: Sequence[object], last: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    names = [str(item) for item in items]
    return f" {last} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def in_words(value: object) -> str:
    """Any value, with none of Python's notation."""
    text = _words(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"


def _words(value: Any, inner: bool = False) -> str:
    if isinstance(value, Enum):
        return str(value.name)
    if value is None or isinstance(value, bool):
        return {None: "nothing", False: "no", True: "yes"}[value]
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        parts = [f"{_words(key, True)}: {_words(item, True)}" for key, item in value.items()]
    elif isinstance(value, frozenset):
        parts = sorted((_words(each, True) for each in value), key=lambda text: (len(text), text))
    elif isinstance(value, tuple | list | range):
        parts = [_words(each, True) for each in value[:_LONGEST_VALUE]]
    else:
        return str(value) or "“”"
    return f"({', '.join(parts)})" if inner else ", ".join(parts) or "none"
