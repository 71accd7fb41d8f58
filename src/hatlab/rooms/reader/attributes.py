"""The abstract semantics of reading and writing an attribute, for each kind of value."""

import sys
from enum import Enum
from fractions import Fraction
from functools import partial
from itertools import chain
from types import FunctionType, GeneratorType, MemberDescriptorType, ModuleType
from typing import Any

from hatlab.rooms.reader import listed
from hatlab.rooms.reader.constants import LOGGERS, TUPLE_FIELD, is_generated
from hatlab.rooms.reader.scope import Analysis
from hatlab.rooms.reader.values import (
    BOOL,
    CAUGHT,
    INT,
    KEEP_IN_FIELDS,
    NOTHING,
    TEXT,
    AbstractBox,
    AbstractSuper,
    Known,
    Method,
    Possible,
    Self,
    is_a,
    is_native,
    not_understood,
    one,
    without_self,
)
from hatlab.rooms.rules.memory import Members
from hatlab.runtime.versions import CACHED

_MISSING = object()
# The other types that a kind may really be.
_STANDS_FOR: dict[type, tuple[type, ...]] = {float: (Fraction,), set: (Members,), GeneratorType: (chain,)}


def read(reader: Analysis, thing: Any, name: str) -> Possible:
    """An attribute that does not exist gives nothing, since no understood code can add it."""
    bound = reader.protocol.bound
    match thing:
        case Self() if name == "__class__":
            return one(Known(id(bound), bound))
        case Known(it=type() | FunctionType()) if name == "__name__":
            return TEXT
        case _ if name.endswith("__") and not (isinstance(thing, AbstractSuper) and name == "__init__"):
            pass
        case Self() if name in reader.fields:
            return _field(reader, thing, name)
        case Self():
            return member(reader, thing, bound.__mro__, name)
        case AbstractSuper(after, Self() | AbstractBox() as owner):
            bases = _class_of(reader, owner).__mro__
            return member(reader, owner, bases[bases.index(after) + 1 :], name) if after in bases else NOTHING
        case Known(it=ModuleType() as module) if name in vars(module):
            return reader.constants.read(vars(module)[name], f"{module.__name__}.{name}")
        case Known(it=it) if it is sys.modules["hatlab"] and name in it.__all__:  # these load when asked for
            return reader.constants.read(getattr(it, name), f"hatlab.{name}")
        case Known(it=it) if type(it) in LOGGERS and name in listed.LOG_LEVELS and name not in vars(it):
            return one(Method(name, thing))
        case Known(it=type() as kind) if (kind, name) in listed.CLASS_METHODS:
            return one(Method(name, thing))
        case Known(it=type() as kind) if not listed.is_listed(kind):
            if issubclass(kind, Enum) and name in kind.__members__:
                return reader.constants.read(kind[name], name)
            if (found := find(kind.__mro__, name)) is not _MISSING and not _is_descriptor(found):
                return reader.constants.read(found, name)
            if type(found) in (FunctionType, CACHED, staticmethod, classmethod):
                return member(reader, thing, kind.__mro__, name)
        case AbstractBox(kind=kind) if not is_native(kind):
            if not issubclass(kind, Enum) or not (name in ("name", "value") or name.endswith("_")):
                return reader.held(thing, name) | member(reader, thing, kind.__mro__, name)
            if not name.endswith("_") and find(kind.__mro__, name) is vars(Enum)[name]:
                return reader.held(thing, name)
        case AbstractBox() if one(thing) == CAUGHT:
            pass
        case AbstractBox() | type() if name[0] != "_":
            kind = thing.kind if isinstance(thing, AbstractBox) else thing
            if not any(hasattr(each, name) for each in (kind, *_STANDS_FOR.get(kind, ()))):
                return NOTHING
            if name in ("start", "stop", "step", "numerator", "denominator"):
                return INT
            if name in listed.METHODS:
                return one(Method(name, thing))
    raise not_understood(f"the attribute {name} is not known to be pure or constant")


def write(reader: Analysis, thing: Any, name: str, value: Possible) -> None:
    if isinstance(thing, Self) and name in reader.fields:
        _field(reader, thing, name)
        without_self(value)  # a field keeps a copy
        return
    found = (
        find(_class_of(reader, thing).__mro__, name) if isinstance(thing, Self | AbstractBox) else _MISSING
    )
    if type(found) is property and found.fset:
        reader.call(reader.constants.read(found.fset, name), [one(thing), value])
    elif isinstance(thing, Self):
        raise not_understood(f"{name} is not a field", KEEP_IN_FIELDS)
    elif (
        is_native(thing.kind)
        if isinstance(thing, AbstractBox)
        else isinstance(thing, type) and name[0] == "_"
    ):
        raise not_understood(f"{name} is set on a built-in value", KEEP_IN_FIELDS)
    elif name.endswith("__") or (_is_descriptor(found) and type(found) is not MemberDescriptorType):
        raise not_understood(f"setting {name} may have hidden effects", KEEP_IN_FIELDS)
    else:
        reader.change(thing, value, name)


def find(bases: tuple[type, ...], name: str) -> Any:
    return next((vars(base)[name] for base in bases if name in vars(base)), _MISSING)


def member(reader: Analysis, owner: Any, bases: tuple[type, ...], name: str) -> Possible:
    """What the classes give for `owner.name`."""
    found, constant = find(bases, name), reader.constants.read
    if found is _MISSING:
        return NOTHING
    if type(found) in (TUPLE_FIELD, MemberDescriptorType) and isinstance(owner, AbstractBox):
        return reader.held(owner, name if name in getattr(owner.kind, "_fields", ()) else "")
    if is_a(owner, tuple) and name in ("count", "index") and found is vars(tuple)[name]:
        return one(Method(name, owner))
    if (
        is_a(owner, tuple)
        and name == "_replace"
        and is_generated(found)
        and is_generated(find(bases, "_make"))
    ):
        return one(Method(name, owner))
    if type(found) is property:
        return reader.call(constant(found.fget, name), [one(owner)])
    if type(found) is staticmethod:
        return constant(found.__func__, name)
    if type(found) is classmethod and type(found.__func__) in (FunctionType, CACHED):
        kind = _class_of(reader, owner)
        return frozenset(Method(each, Known(id(kind), kind)) for each in constant(found.__func__, name))
    if type(found) in (FunctionType, CACHED) and not isinstance(owner, Known):
        return frozenset(Method(each, owner) for each in constant(found, name))
    if type(found) is partial:  # whether it takes `self` depends on the version of Python
        raise not_understood(f"{name} is a partial on a class", "Wrap it in staticmethod(...)")
    return constant(found, name)  # which declines any other descriptor


def _field(reader: Analysis, owner: Self, name: str) -> Possible:
    if not owner.has_fields:
        raise not_understood(f"a cached function uses the field {name}", "Pass its value, or drop the cache")
    kind = reader.fields[name].kind
    if kind in ("int", "bool"):
        return INT if kind == "int" else BOOL
    reader.put(box := AbstractBox(name, set if kind == "set" else list), INT)
    return one(box)


def _class_of(reader: Analysis, owner: Any) -> Any:
    return reader.protocol.bound if isinstance(owner, Self) else getattr(owner, "kind", None) or owner.it


def _is_descriptor(found: object) -> bool:
    return any(hasattr(type(found), name) for name in ("__get__", "__set__"))
