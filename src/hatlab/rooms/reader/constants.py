"""Abstract values for the objects that exist before a visit: data, functions, and classes without hooks."""

import collections
import dataclasses
import enum
import functools
import inspect
import logging
import reprlib
import sys
import typing
from abc import ABC, ABCMeta
from collections.abc import Hashable
from fractions import Fraction
from types import FunctionType, MappingProxyType, MemberDescriptorType, MethodType, ModuleType, NoneType
from typing import Any

from hatlab.rooms.reader.listed import is_listed
from hatlab.rooms.reader.values import (
    INT,
    NONE,
    REAL,
    AbstractBox,
    Heap,
    Known,
    Method,
    Possible,
    is_a,
    is_native,
    not_understood,
    one,
    union,
)
from hatlab.rooms.rules.prisoner import DECLARE
from hatlab.runtime.usercode import is_users
from hatlab.runtime.versions import CACHED

LOGGERS = (logging.Logger, logging.RootLogger)
TUPLE_FIELD = type(vars(collections.namedtuple("Pair", "first"))["first"])

_CONTAINERS = (tuple, list, set, frozenset, dict, collections.deque, collections.Counter)
_BASES = (object, tuple, ABC, typing.Generic, enum.Enum, enum.ReprEnum, enum.IntEnum, enum.StrEnum)
_ENUM_BASES = (int, str, enum.Flag, enum.IntFlag)
_WRITERS = {module.__file__ for module in (collections, dataclasses, enum, reprlib)}
_USE_PLAIN_DATA = (
    "Use plain Python in a visit. A cached_property may use any library, if it returns plain data, "
    "as from list(...), dict(...) or an array's tolist()"
)
_READ_WHEN_CALLED = {"__init__", "__post_init__"}
_NEVER_RUN = {"__init_subclass__", "__annotate__", "__annotate_func__", "_generate_next_value_"}
# `self` is never compared or hashed, `Protocol` guards its fields, and `print` reads the other two.
_ALLOWED_ON_SELF = {"__repr__", "__str__", "__eq__", "__hash__", "__setattr__"}


class ConstantReader:
    def __init__(self, heap: Heap) -> None:
        self._heap = heap
        self._seen: dict[int, tuple[Possible, object]] = {}
        self._checked: set[type] = set()

    def read(self, it: Any, name: str, origin: Hashable = None) -> Possible:
        """`name` is for messages. The items of one table have one `origin`, and so are read as one."""
        kind = type(it)
        if kind in (int, bool, float, str, NoneType):
            return one(kind)
        if kind is Fraction or it is DECLARE:
            return NONE if it is DECLARE else REAL
        if id(it) in self._seen:
            return self._seen[id(it)][0]
        if kind is MethodType and type(it.__func__) is FunctionType and not is_standard(it.__func__):
            [function], [owner] = self.read(it.__func__, name), self.read(it.__self__, name)
            return one(Method(function, owner))
        if (
            is_listed(it)
            or kind in (ModuleType, CACHED, *LOGGERS)
            or (kind is FunctionType and not is_standard(it))
        ):
            return one(Known(id(it), it))
        if kind is functools.partial:
            given = [self.read(each, name) for each in (it.func, *it.args)]
            return self._heap.partial(
                id(it), given, {key: self.read(x, name) for key, x in it.keywords.items()}
            )
        if isinstance(it, type):
            self.check_record(it, name)
            return one(Known(id(it), it))
        box = AbstractBox(enum.Enum if isinstance(it, enum.Enum) else origin or id(it), kind, shared=True)
        if kind is MappingProxyType:
            box = dataclasses.replace(box, kind=dict)
        self._seen[id(it)] = one(box), it  # kept, so that its id is not reused
        self._fill(box, it, name)
        return one(box)

    def _fill(self, box: AbstractBox, it: Any, name: str) -> None:
        parts: dict[str, Any] = {}
        if box.kind in (range, bytes, bytearray, collections.Counter):
            self._heap.put(box, INT)
        if box.kind in (range, bytes, bytearray):
            return
        if isinstance(it, BaseException):
            raise not_understood(f"{name} is an exception, which raising changes", "Raise a new one")
        if box.kind not in _CONTAINERS or (box.kind is collections.Counter and vars(it)):
            self.check_record(box.kind, name)
            slots = [key for base in box.kind.__mro__ for key, x in vars(base).items() if _is_slot(x)]
            parts = {key: getattr(it, key) for key in slots if hasattr(it, key)} | getattr(it, "__dict__", {})
        if isinstance(it, enum.Enum):
            parts = {key: x for key, x in parts.items() if not key.endswith("_")}
            parts |= {"name": it._name_, "value": it._value_}
        elif isinstance(it, (*_CONTAINERS, MappingProxyType)):
            items = {id(x): x for x in ([*it, *it.values()] if is_a(box, dict) else it)}  # type: ignore[union-attr]
            self._heap.put(box, union({self.read(item, name, box) for item in items.values()}))
        for part, item in parts.items():
            self._heap.put(box, self.read(item, name, (box, part)), part)

    def check_record(self, kind: type, name: str) -> None:
        if kind not in self._checked:
            check_class(kind, name)
            for field in dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ():
                found = inspect.getattr_static(kind, field.name, None)
                if hasattr(found, "__get__") and not _is_slot(found):  # comparing two records would run it
                    raise not_understood(f"{name}.{field.name} is not plain data", "Give it a plain default")
            self._checked.add(kind)
            if issubclass(kind, enum.Enum):
                for member in kind.__members__.values():
                    self.read(member, name)


def check_class(kind: type, name: str, is_prisoner: bool = False) -> None:
    """Python calls special methods unasked, so a class may have only those that are accounted for."""
    allowed = _READ_WHEN_CALLED | _NEVER_RUN | (_ALLOWED_ON_SELF if is_prisoner else set())
    for base in kind.__mro__:
        if base in _BASES or (base in _ENUM_BASES and issubclass(kind, enum.Enum)):
            continue
        if base.__module__ == "builtins" and issubclass(base, BaseException):
            continue
        if is_native(base) or type(base) not in (type, ABCMeta, enum.EnumType):
            raise not_understood(f"{name} is not known to be pure or constant", _USE_PLAIN_DATA)
        for key, member in vars(base).items():
            is_hook = key[0] == key[-1] == "_" and (callable(member) or hasattr(member, "__get__"))
            is_data = key in ("__dict__", "__weakref__", "_member_type_", "_new_member_", "_value_repr_")
            # Only an enum borrows Python's own methods: `__int__ = object.__hash__` would show an address.
            is_borrowed = hasattr(member, "__objclass__") and not issubclass(base, enum.Enum)
            if is_hook and not is_data and key not in allowed and (is_borrowed or not is_generated(member)):
                raise not_understood(
                    f"{name} has the special method {base.__name__}.{key}", "Use plain data and named methods"
                )


def is_generated(member: Any) -> bool:
    """Whether Python wrote this method, for a named tuple, a dataclass or an enum."""
    function = getattr(member, "__func__", member)
    if type(function) is not FunctionType:
        return getattr(function, "__objclass__", None) in (object, int, str)
    code = function.__code__
    if code.co_filename in _WRITERS:
        return not hasattr(function, "__wrapped__") or is_generated(function.__wrapped__)
    home = str(function.__globals__.get("__name__"))
    is_made = code.co_qualname.startswith("__create_fn__.") or home.startswith("namedtuple_")
    return is_made and code.co_filename == "<string>"


def is_standard(function: FunctionType) -> bool:
    package = str(function.__globals__.get("__name__")).partition(".")[0]
    return package in sys.stdlib_module_names and not is_users(function.__code__.co_filename)


def _is_slot(member: object) -> bool:
    return type(member) in (MemberDescriptorType, TUPLE_FIELD)
