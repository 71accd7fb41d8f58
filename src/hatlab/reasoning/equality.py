"""Structural equality: worlds, and what is seen of them, are compared by content and not by identity.

Each value gets a hashable key. Two `Card(3)` have the same key even if `Card` has no `__eq__`.
"""

import dataclasses
import inspect
from collections import Counter, deque
from collections.abc import Hashable, Iterator, Mapping, Set, ValuesView
from enum import Enum
from functools import cached_property, partial
from numbers import Number
from types import FunctionType, MethodType, ModuleType
from typing import Any

from hatlab.runtime.errors import InputError, brief
from hatlab.runtime.limits import Limit

UNHASHABLE = Limit("values of a class with __eq__ but no __hash__", 5_000, "Give the class a __hash__.")

_SCALARS = frozenset({int, str, bool, type(None)})
_NAN = "nan", Number


class ContentKeys:
    """The keys of one dialogue's values. Instances of the classes in `unique` equal only themselves."""

    def __init__(self, *unique: type) -> None:
        self._unique = (type, Enum, ModuleType, *unique)
        self._functions: dict[int, object] = {}
        self._empty: dict[type, object] = {}
        self._unhashable: dict[type, list[object]] = {}

    def key(self, value: object, is_world: bool = False) -> Hashable:
        try:
            return self._key(value, is_world)
        except RecursionError:
            raise _incomparable(value, "it contains itself, or is nested too deeply") from None

    def _key(self, value: Any, is_world: bool) -> Hashable:
        kind: Any = type(value)
        if kind in _SCALARS or (kind is tuple and _SCALARS.issuperset(map(type, value))):
            return value  # type: ignore[no-any-return]
        key = partial(self._key, is_world=is_world)
        if is_world and isinstance(value, Iterator):
            raise InputError(f"a world holds {brief(value)}, which can be read only once. Make it a tuple")
        if isinstance(value, list | tuple | deque | Iterator | ValuesView):
            return tuple(map(key, value))
        if isinstance(value, Mapping | Set):
            items = value.items() if isinstance(value, Mapping) else value
            return isinstance(value, Mapping), frozenset(Counter(map(key, items)).items())
        if kind is object or isinstance(value, self._unique):
            return value  # type: ignore[no-any-return]
        if hasattr(value, "tolist") and type(plain := value.tolist()) is not kind:
            return key(plain)
        if isinstance(value, Number):
            return value if value == value else _NAN
        if inspect.isroutine(value) or isinstance(value, partial):
            return self._function_key(value, is_world)
        return self._object_key(value, is_world)

    def _function_key(self, function: Any, is_world: bool) -> Hashable:
        """A world may hold a function. One that comes from elsewhere was meant to be called."""
        if is_world:
            self._functions[id(function)] = function
        elif id(function) not in self._functions:
            name = getattr(function, "__name__", "<lambda>")
            call = "Call it" if name == "<lambda>" else f"Call it, as in {name}(...)"
            raise InputError(f"this gives the function {name} itself, and not its value. {call}")
        parts: object
        if isinstance(function, FunctionType):
            cells = [cell.cell_contents for cell in function.__closure__ or ()]
            parts = function.__code__, function.__defaults__, function.__kwdefaults__, cells
        elif isinstance(function, MethodType):
            parts = function.__func__, function.__self__
        elif isinstance(function, partial):
            parts = function.func, function.args, function.keywords
        else:
            return function  # type: ignore[no-any-return]
        return "function", self._key(parts, True)

    def _object_key(self, value: Any, is_world: bool) -> Hashable:
        kind: Any = type(value)
        code = getattr(kind.__eq__, "__code__", None)
        # The __eq__ that dataclasses write would compare plain fields by identity.
        if code and code.co_qualname.startswith("__create_fn__"):
            fields = [getattr(value, field.name) for field in dataclasses.fields(value) if field.compare]
            return kind, self._key(fields, is_world)
        if kind.__eq__ is not object.__eq__ and isinstance(value, Hashable):
            return value
        if code:
            met = self._unhashable.setdefault(kind, [])
            if value not in met:
                met.append(value)
                UNHASHABLE.check(len(met))
            return kind, met.index(value)
        parts = _parts(value)
        if parts == [(kind,)] and self._empty.setdefault(kind, value) is not value:
            raise _incomparable(value, "it has no attributes to tell it from others of its class")
        return kind, self._key(parts, is_world)


def _parts(value: object) -> list[object]:
    """What `copy` would make the object from, less the values that a `cached_property` has stored."""
    try:
        reduced = value.__reduce_ex__(2)
    except TypeError:
        raise _incomparable(value, "its contents are hidden") from None
    if isinstance(reduced, str):
        return [reduced]

    def lasting(part: object) -> object:
        if type(part) is tuple:
            return tuple(map(lasting, part))
        if type(part) is not dict:
            return part
        cached = {name for name in part if isinstance(getattr(type(value), str(name), None), cached_property)}
        return {name: item for name, item in part.items() if name not in cached} or None

    return [list(part) if isinstance(part, Iterator) else part for part in map(lasting, reduced[1:]) if part]


def _incomparable(value: object, cause: str) -> InputError:
    return InputError(
        f"this {type(value).__name__} cannot be compared by content: {cause}. "
        "Use plain values, or give the class __eq__ and __hash__"
    )
