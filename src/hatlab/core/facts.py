"""What a player may be told: values that nobody can change afterwards, and that lead to nothing else."""

import dataclasses
from collections.abc import Hashable, ItemsView, Iterator, KeysView, Mapping, ValuesView
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from itertools import chain
from typing import Any

from hatlab.runtime.errors import InputError, brief

PLAIN = frozenset({int, bool, str, float, bytes, range, complex, Fraction, Decimal, type(None)})


class FrozenDict(Mapping[Any, Any]):
    """A dict as a fact. Its order can be seen, so two in different orders are different facts."""

    __slots__ = ("_items",)

    def __init__(self, items: Any) -> None:
        self._items = dict(items)

    def __getitem__(self, key: Any) -> Any:
        return self._items[key]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, FrozenDict):
            return [*self.items()] == [*other.items()]
        return self._items == other

    def __hash__(self) -> int:
        return hash(tuple(self._items.items()))

    def __repr__(self) -> str:
        return repr(self._items)


def frozen(value: Any) -> Hashable:
    """Lists and arrays become tuples, sets frozensets, and dicts read-only."""
    kind = type(value)
    if kind in PLAIN:
        return value  # type: ignore[no-any-return]
    if kind is tuple or kind is list:
        kinds = {*map(type, value)}
        is_frozen = kinds <= PLAIN or (
            kinds == {tuple} and PLAIN.issuperset(map(type, chain.from_iterable(value)))
        )
        return tuple(value) if is_frozen else tuple(map(frozen, value))
    if isinstance(value, Enum):
        return value
    if isinstance(value, tuple) and hasattr(value, "_make"):
        return value._make(map(frozen, value))  # type: ignore[no-any-return]
    if isinstance(value, list | tuple | KeysView | ValuesView | ItemsView):
        return tuple(map(frozen, value))
    if isinstance(value, set | frozenset):
        return frozenset(map(frozen, value))
    if isinstance(value, Mapping):
        return FrozenDict((frozen(key), frozen(item)) for key, item in value.items())
    if kind.__module__ == "numpy" and hasattr(value, "tolist"):
        return frozen(value.tolist())
    if _is_frozen_record(value):
        return value  # type: ignore[no-any-return]
    raise InputError(
        f"{brief(value)} cannot be frozen. A fact is made of numbers, strings, None, Enums, lists, tuples, "
        "sets, dicts and frozen dataclasses"
    )


def types_in(fact: Any) -> Hashable:
    """What tells equal facts apart, such as 0 from False, or 1 from 1.0."""
    name = type(fact).__name__
    if type(fact) in PLAIN:
        return name
    if isinstance(fact, tuple):
        return name, *map(types_in, fact)
    if isinstance(fact, frozenset):
        return frozenset((member, types_in(member)) for member in fact)
    if isinstance(fact, FrozenDict):
        return name, *map(types_in, fact.items())
    if dataclasses.is_dataclass(fact):
        return name, *(types_in(getattr(fact, field.name)) for field in dataclasses.fields(fact))
    return name


def _is_frozen_record(value: Any) -> bool:
    options = getattr(type(value), "__dataclass_params__", None)
    if not (options and options.frozen and options.eq):
        return False
    parts = [(field.compare, getattr(value, field.name)) for field in dataclasses.fields(value)]
    return all(compared and isinstance(part, Hashable) and frozen(part) == part for compared, part in parts)
