"""Python's data model for users' objects: which classes can be followed, and the dispatch of special methods.

For example, `a + b` tries `a.__add__` and then `b.__radd__`, as Python does. A class that defines a hook such
as `__getattr__` or `__new__` is not followed.
"""

from abc import ABCMeta
from dataclasses import dataclass
from functools import lru_cache
from types import FunctionType, NotImplementedType
from typing import Any

import numpy as np

from hatlab.runtime.errors import Declined
from hatlab.symbolic.python.contents import Box, is_a
from hatlab.symbolic.python.flow import Flow
from hatlab.symbolic.values import NUMPY_SCALARS, Unknown, is_flat, kinds_of

MISSING: Any = object()
METACLASSES = (type, ABCMeta)

_HOOKS = ("__new__", "__del__", "__getattr__", "__getattribute__", "__setattr__", "__delattr__", "__class__")
_IMMUTABLE_TYPE = 1 << 8  # CPython's flag on a class written in C
_MIRRORS = {"eq": "eq", "ne": "ne", "lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}


@dataclass(eq=False)
class HeapObject:
    """An object made during the call. `state` is a dict of its attributes."""

    kind: type
    state: Box


@dataclass(eq=False)
class Array(HeapObject):
    """A NumPy array. `state` lists its scalars, and views share it. `places` has each cell's index there."""

    places: Any
    dtype: Any


def is_generated(function: Any) -> bool:
    """Whether `@dataclass` wrote it."""
    return type(function) is FunctionType and function.__code__.co_qualname.startswith("__create_fn__.")


def is_followed(kind: Any) -> bool:
    """Whether a value is a class in plain Python, whose instances are made, read and changed as usual."""
    return type(kind) in METACLASSES and kind is not object and _has_no_hooks(kind)


@lru_cache(maxsize=256)
def _has_no_hooks(kind: type) -> bool:
    return all(
        not base.__flags__ & _IMMUTABLE_TYPE
        and (not base.__module__.startswith("hatlab.") or "stands_for" in vars(base))
        and all(is_generated(vars(base)[name]) for name in _HOOKS if name in vars(base))
        for base in kind.__mro__[:-1]
    )


def object_class(value: Any) -> Any:
    """The class of an object, from inside the call or outside, if that is the same on every deal."""
    if isinstance(value, HeapObject):
        return value.kind
    if isinstance(value, Unknown):
        kinds = {one.kind for one in value.table.values()} if value.kinds == {HeapObject} else ()
        return next(iter(kinds)) if len(kinds) == 1 else None
    return type(value) if is_followed(type(value)) else None


def may_be_object(value: Any) -> bool:
    if isinstance(value, Unknown):
        return not value.plain and any(map(object_class, value.table.values()))
    return object_class(value) is not None


def defined(classes: Any, name: str) -> Any:
    """What the first of the classes to have this name holds under it. `object` does not count."""
    return next((vars(base)[name] for base in classes if name in vars(base) and base is not object), MISSING)


def special(value: Any, name: str) -> Any:
    """The unbound special method of an object, such as `__len__` for "len", or `None`."""
    kind = object_class(value)
    found = defined(kind.__mro__, f"__{name}__") if kind else MISSING
    if found is MISSING:
        return None
    if kind is not np.ndarray and not getattr(found, "binds", type(found) is FunctionType):
        raise Declined(f"{kind.__name__}.__{name}__ is no plain method; write it with def")
    return found


def ask(run: Flow, value: Any, name: str, *arguments: Any, gives: type | None = None) -> Any:
    """Call a special method of an object, such as `__len__` for "len". `gives` is the type required."""
    if not (method := special(value, name)):
        raise Declined(f"it needs __{name}__, which this {object_class(value).__name__} lacks")
    answer = run.call(method, value, *arguments)
    if gives and kinds_of(answer) != {gives}:
        raise Declined(f"__{name}__ may give no {gives.__name__}; wrap what it returns in {gives.__name__}()")
    return answer


def operate(run: Flow, name: str, left: Any, right: Any, in_place: bool = False) -> Any:
    """A binary operator or a comparison with an object on one side. It may give `NotImplemented`."""
    kind, other = object_class(left), object_class(right)
    for side, known in ((left, kind), (right, other)):
        if isinstance(side, Unknown) and not known and not side.plain:
            return run.split(
                side,
                lambda one: (
                    operate(run, name, one, right, in_place)
                    if side is left  # noqa: B023
                    else operate(run, name, left, one, in_place)
                ),
            )
    if not kind and not (other and _gives_way(left, name, other, in_place)):
        raise Declined("it cannot follow this operator between an object and another value")
    if not other and name in _MIRRORS and kind is not np.ndarray and not _gives_way(right, name, kind, False):
        raise Declined("it cannot follow this comparison of an object with another value")
    mirror = _MIRRORS.get(name, f"r{name}")
    tries = [(left, name, right), (right, mirror, left)]
    if kind and other and kind is not other and kind in other.__mro__:
        if name in _MIRRORS or special(right, mirror) is not special(left, mirror):
            tries.reverse()
    elif kind is other and name not in _MIRRORS:
        tries.pop()
    return _first_answer(run, [(left, f"i{name}", right)] * in_place + tries)


def _gives_way(value: Any, name: str, kind: type, in_place: bool) -> bool:
    """Whether a built-in value leaves the operator to an object of this class."""
    if kind is np.ndarray:
        return (is_a(value, list, tuple) and not in_place) or kinds_of(value) <= {
            int,
            bool,
            float,
            *NUMPY_SCALARS,
        }
    if name in ("eq", "ne"):
        return isinstance(value, Box | tuple) or (is_flat(value) and not kinds_of(value) & NUMPY_SCALARS)
    return kinds_of(value) <= {int, bool, float}


def _first_answer(run: Flow, tries: list[tuple[Any, str, Any]]) -> Any:
    if not tries:
        return NotImplemented
    (value, name, other), *rest = tries
    if method := special(value, name):
        answer = run.call(method, value, other)
    elif name == "ne" and (method := special(value, "eq")):
        answer = run.split(
            run.call(method, value, other),
            lambda same: same if same is NotImplemented else run.split(run.call(bool, same), False.__eq__),
        )
    else:
        answer = NotImplemented
    if NotImplementedType not in kinds_of(answer):
        return answer
    return run.split(answer, lambda one: _first_answer(run, rest) if one is NotImplemented else one)


def answered(answer: Any) -> Any:
    if NotImplementedType in kinds_of(answer):
        raise Declined("the class of this object may not define this operator")
    return answer
