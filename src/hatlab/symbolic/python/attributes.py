"""Attribute lookup and method binding for symbolic values, and for the objects that a family provides."""

import inspect
import operator
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from types import (
    FunctionType,
    MemberDescriptorType,
    MethodDescriptorType,
    ModuleType,
    SimpleNamespace,
    WrapperDescriptorType,
)
from typing import Any

from hatlab.runtime.errors import Declined
from hatlab.runtime.versions import CACHED
from hatlab.symbolic.arithmetic import as_bits
from hatlab.symbolic.bits import Bits
from hatlab.symbolic.python import arrays, dicts, library, operators, sequences, sets, sorting, text
from hatlab.symbolic.python.comparisons import truth
from hatlab.symbolic.python.contents import Box, DictView, LongText, ReadOnlyMapping, class_of
from hatlab.symbolic.python.flow import Flow, PathEnded
from hatlab.symbolic.python.instances import METACLASSES, MISSING, Array, HeapObject, defined, object_class
from hatlab.symbolic.python.iteration import count_of
from hatlab.symbolic.python.library import Builtin, Partial, natively
from hatlab.symbolic.python.outside import adopt, is_named_tuple
from hatlab.symbolic.python.plain import apply, flat
from hatlab.symbolic.python.scalars import has_numpy
from hatlab.symbolic.python.scopes import Closure
from hatlab.symbolic.values import Unknown, is_enum, is_flat, is_integer, kinds_of

_READERS: dict[str, Builtin] = {"__getitem__": operators.get_item, "__contains__": operators.contains}
_METHODS: dict[type, dict[str, Builtin]] = {
    Counter: dicts.METHODS
    | {
        "update": dicts.count_in,
        "most_common": sorting.most_common,
        "total": lambda run, box, /: run.call(sum, DictView(box, "values")),
    },
    ReadOnlyMapping: {name: dicts.METHODS[name] for name in ("keys", "values", "items", "get")},
    dict: dicts.METHODS,
    list: sequences.LIST_METHODS | {"sort": sorting.sort_in_place},
    tuple: sequences.TUPLE_METHODS,
    set: sets.SET_METHODS,
    frozenset: sets.FROZENSET_METHODS,
}
_INT_OPERATORS = ("__add__", "__sub__", "__mul__", "__and__", "__or__", "__xor__")


@dataclass(frozen=True, eq=False)
class Native:
    """One of the interpreter's own functions, as a value in the program."""

    function: Builtin


class Provided:
    """An object that the caller provides, such as `me`. Its methods are attributes that are `Native`."""

    def attribute(self, name: str) -> Any:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Super:
    """What `super()` gives."""

    after: Any
    receiver: Any


def attribute(run: Flow, value: Any, name: str) -> Any:
    if isinstance(value, Array):
        method = getattr(value.kind, name, None)
        return (
            Partial(method, (value,), {})
            if method in arrays.FUNCTIONS
            else arrays.attribute(run, value, name)
        )
    if isinstance(value, HeapObject | Unknown) and (kind := object_class(value)):
        return _of_instance(run, value, kind, name)
    if isinstance(value, Super):
        return _of_super(run, value, name)
    if has_numpy(value) and name not in ("item", "astype", "tolist"):
        raise _unknown(name)
    if has_numpy(value) and name == "astype":
        return bound(arrays.scalar_as, value)
    if isinstance(value, Provided):
        return value.attribute(name)
    if isinstance(value, Box) or type(value) in (tuple, frozenset):
        return _of_container(run, value, name)
    if operators.is_set_like(value) and name == "isdisjoint":
        return bound(sets.is_disjoint, value)
    if isinstance(value, LongText):
        return bound(text.count, value) if name == "count" else attribute(run, flat(run, value), name)
    if kinds_of(value) == {str} and name == "join":
        return bound(text.join, value)
    if is_integer(value) and name == "bit_count":
        return bound(ones_in, value)
    if isinstance(value, Unknown) and (not value.plain or len(value.kinds) > 1 or frozenset in value.kinds):
        return run.split(value, lambda one: attribute(run, one, name))
    if is_flat(value) and not name.startswith("_"):
        [kind] = kinds_of(value)
        if callable(getattr(kind, name, None)):
            return bound(partial(_call_method, name), value)
        return apply(run, getattr, value, name)
    if any(name in names and isinstance(value, kind) for kind, names in run.pure.items()):
        return Native(partial(natively, getattr(value, name)))
    if type(value) is ModuleType and name in vars(value):
        return adopt(run.space, vars(value)[name])
    if is_enum(value) and name in value.__members__:
        return value[name]
    if value is object and name == "__setattr__":
        return object.__setattr__
    if type(value) is type and value in library.FUNCTIONS:
        return _of_builtin_class(value, name)
    if type(value).__module__.startswith("hatlab.symbolic") or is_flat(value):
        raise _unknown(name)
    return _of_object(run, value, name)


def _unknown(name: str) -> Declined:
    return Declined(f"it cannot follow the attribute {name} here")


def _of_instance(run: Flow, value: Any, kind: type, name: str) -> Any:
    """A method runs once on a choice of objects of one class, or each call could double the choice."""
    found = defined(kind.__mro__, name)
    if name == "__class__":
        return run.call(type, value)
    if name == "stands_for":
        raise _unknown(name)
    if type(found) is property:
        return _as_found_on(run, value, kind, name)
    if inspect.isdatadescriptor(found) and type(found) is not MemberDescriptorType:
        raise _unknown(name)

    def own() -> Any:
        return run.split(value, lambda one: dicts.get(run, one.state, name, 0))

    def inherited() -> Any:
        if not run.can(run.space.true):
            raise PathEnded
        if type(found) is cached_property and kind.__dictoffset__ and found.attrname == name:
            worked_out = run.call(found.func, value)
            run.split(value, lambda one: dicts.put(run, one.state, name, worked_out))
            return worked_out
        return _as_found_on(run, value, kind, name)

    is_own = run.split(value, lambda one: dicts.contains(run, one.state, name))
    return run.fork(truth(run, is_own), own, inherited)


def _of_super(run: Flow, proxy: Super, name: str) -> Any:
    on_class = type(proxy.receiver) in METACLASSES
    kind = proxy.receiver if on_class else object_class(proxy.receiver)
    if not kind or proxy.after not in kind.__mro__:
        raise _unknown(name)
    later = kind.__mro__[kind.__mro__.index(proxy.after) + 1 :]
    if name == "__init__" and not on_class and defined(later, name) is MISSING:
        return Native(lambda run, /: None)
    return _as_found_on(run, None if on_class else proxy.receiver, kind, name, later)


def _named(run: Flow, value: Any, name: Any, /) -> Any:
    if kinds_of(name) != {str}:
        raise Declined("getattr is given no name")
    return run.split(name, partial(attribute, run, value))


def _getter(run: Flow, *names: Any) -> Any:
    if not names or not all(type(name) is str and name.isidentifier() for name in names):
        raise Declined("it cannot follow this attrgetter; use a lambda")

    def get(run: Flow, value: Any, /) -> Any:
        values = tuple(attribute(run, value, name) for name in names)
        return values if len(names) > 1 else values[0]

    return Native(get)


def _replaced(run: Flow, record: Box, /, **changes: Any) -> Any:
    fields = vars(record.kind)["_fields"]
    if changes.keys() - fields:
        raise Declined("_replace is given a name that is no field")
    return run.call(record.kind, **{name: attribute(run, record, name) for name in fields} | changes)


FUNCTIONS: dict[Any, Builtin] = {getattr: _named, operator.attrgetter: _getter}


def _of_container(run: Flow, value: Any, name: str) -> Any:
    kind = class_of(value)
    if name in (fields := vars(kind).get("_fields", ())):
        return operators.get_item(run, value, fields.index(name))
    if is_named_tuple(kind) and name == "_replace":
        return bound(_replaced, value)
    if is_named_tuple(kind) and name in vars(kind) and (name in ("_fields", "_asdict") or name[0] != "_"):
        return _as_found_on(run, value, kind, name)
    methods = next(_METHODS[base] for base in kind.__mro__ if base in _METHODS)
    if method := methods.get(name) or _READERS.get(name):
        return bound(method, value)
    if kind is Counter and name in ("elements", "subtract", "_keep_positive"):  # written in Python
        return _as_found_on(run, value, kind, name)
    raise _unknown(name)


def _of_builtin_class(kind: type, name: str) -> Any:
    """Such as `dict.fromkeys`, or `int.bit_count` without its number."""
    found = getattr(kind, name, None)
    if callable(found) and found in library.FUNCTIONS:
        return found
    if type(found) not in (MethodDescriptorType, WrapperDescriptorType):
        raise _unknown(name)

    def unbound(run: Flow, receiver: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if kind is int and all(map(is_integer, [receiver, *arguments])) and name in _INT_OPERATORS:
            return run.call(getattr(operator, name), run.call(int, receiver), *arguments, **keywords)
        if (receiver.kind if isinstance(receiver, Box) else None) is not kind and kinds_of(receiver) != {
            kind
        }:
            raise Declined(f"it cannot follow this use of {kind.__name__}.{name}")
        return run.call(attribute(run, receiver, name), *arguments, **keywords)

    return Native(unbound)


def _of_object(run: Flow, value: Any, name: str) -> Any:
    """A class or an instance from outside the call, such as a dataclass of settings."""
    kind: Any = type(value)
    usual = kind in (*METACLASSES, SimpleNamespace) or kind.__getattribute__ is object.__getattribute__
    if not usual or hasattr(kind, "__getattr__") or (name.startswith("__") and name != "__init__"):
        raise _unknown(name)
    if kind in METACLASSES:
        return _as_found_on(run, None, value, name)
    on_class = inspect.getattr_static(kind, name, None)
    in_slot = type(on_class) is MemberDescriptorType and hasattr(value, name)
    if in_slot or (name in getattr(value, "__dict__", ()) and not inspect.isdatadescriptor(on_class)):
        return adopt(run.space, getattr(value, name))
    return _as_found_on(run, value, kind, name)


def _as_found_on(run: Flow, instance: Any, kind: type, name: str, bases: Any = None) -> Any:
    """What a class holds, as its `instance` sees it, or as the class itself does."""
    for found in (vars(base)[name] for base in bases or kind.__mro__ if name in vars(base)):
        if type(found) is Closure:
            return found if instance is None else Partial(found, (instance,), {})
        if not hasattr(type(found), "__get__"):
            return adopt(run.space, found)
        if type(found) is staticmethod:
            return found.__func__
        if type(found) is classmethod:
            return Partial(found.__func__, (kind,), {})
        if type(found) in (FunctionType, CACHED):
            return found if instance is None else Partial(found, (instance,), {})
        if type(found) is property and instance is not None:
            return run.call(found.fget, instance)
        break
    raise _unknown(name)


def ones_in(run: Flow, number: Any, /) -> Any:
    """`bin(number).count("1")`"""
    number = as_bits(run.space, number)
    if isinstance(number, Bits):
        return count_of(run, number.bits)
    return apply(run, lambda plain: bin(plain).count("1"), number)


def bound(method: Callable[..., Any], receiver: Any) -> Partial:
    return Partial(Native(method), (receiver,), {})


def _call_method(name: str, run: Flow, receiver: Any, /, *arguments: Any, **keywords: Any) -> Any:
    """For numbers and text, none of whose methods has an effect."""
    gives_list = name in ("split", "rsplit", "splitlines")

    def call(plain: Any, /, *rest: Any, **named: Any) -> Any:
        answer = getattr(plain, name)(*rest, **named)
        return tuple(answer) if gives_list else answer

    answer = natively(call, run, receiver, *arguments, **keywords)
    return run.call(list, answer) if gives_list else answer
