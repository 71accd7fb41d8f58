"""Reading the keys of a puzzle: each reader takes a value as typed and returns it in one plain form."""

import math
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeVar

from hatlab.core.floats import exact_number
from hatlab.runtime.errors import InputError, brief, unknown, whole_number
from hatlab.runtime.limits import Limit

T = TypeVar("T")

PLAYERS = Limit("players", 10_000)
COLORS = Limit("colours", 100_000)


def spelling(key: str) -> str:
    """A key as hatlab spells it."""
    return key.strip().lower().replace("colour", "color").replace("-", "_").replace(" ", "_")


def size(key: str, value: object, limit: Limit) -> int:
    number = whole_number(key, value, 1)
    limit.check(number)
    return number


def choose_seed(seed: int | None) -> int:
    """Every random result names its seed, so that it can be had again."""
    return secrets.randbelow(10**9) if seed is None else whole_number("the seed", seed, 0, 2**63 - 1)


def word(key: str, value: object, choices: Sequence[str]) -> str:
    text = value.strip().lower().replace("_", "-").replace(" ", "-") if isinstance(value, str) else value
    if not isinstance(text, str) or text not in choices:
        raise unknown(f"value of {key}", value, choices)
    return text


def flag(key: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{key} must be true or false, not {brief(value)}")
    return value


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def check_ordered(what: str, value: object) -> None:
    """For entries that are matched with others by their places."""
    if isinstance(value, set | frozenset):
        raise InputError(f"{what} must be a list: a set has no order, so its entries cannot be matched up")


def one_each(key: str, value: Any, count: int, of: str, read: Callable[[str, Any], T]) -> tuple[T, ...]:
    """A list with one entry for each player or each colour."""
    if not is_list(value):
        raise InputError(f"{key} must be a list with an entry for each of the {of}, not {brief(value)}")
    check_ordered(key, value)
    entries = list(value)
    if len(entries) != count:
        raise InputError(f"{key} has {len(entries)} entries, but the number of {of} is {count}")
    return tuple(read(f"{key}[{index}]", entry) for index, entry in enumerate(entries))


def odds(key: str, value: object) -> Fraction:
    """A weight: a number, or text such as "9/10"."""
    try:
        if (weight := exact_number(key, value)) is None:
            text = str(value).replace(" ", "")
            # Through float first, or "1e999999999" would be written out in full.
            if "e" in text.lower() and not (0 < abs(float(text)) < math.inf):
                raise ValueError
            weight = Fraction(text)
    except (ValueError, ZeroDivisionError):
        raise InputError(f'{key} must be a number or a fraction such as "9/10", not {brief(value)}') from None
    if weight < 0:
        raise InputError(f"{key} must not be negative, but is {brief(value)}")
    return weight
