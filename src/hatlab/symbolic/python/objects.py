"""Making and changing the objects of users' classes, dataclasses among them."""

import copy
import dataclasses
import inspect
import operator
from collections.abc import Callable, Iterable
from types import FunctionType, MemberDescriptorType
from typing import Any

from hatlab.runtime.errors import Declined
from hatlab.runtime.versions import signature
from hatlab.symbolic.python import dicts
from hatlab.symbolic.python.comparisons import COMPARISONS, compared_fields
from hatlab.symbolic.python.contents import Box, DictContent, DictView
from hatlab.symbolic.python.flow import Flow
from hatlab.symbolic.python.instances import (
    MISSING,
    Array,
    HeapObject,
    defined,
    is_generated,
    object_class,
    special,
)
from hatlab.symbolic.python.outside import adopt, is_named_tuple
from hatlab.symbolic.python.plain import attempt
from hatlab.symbolic.values import Unknown, is_flat, kinds_of

_FIELD, _INIT_VAR = vars(dataclasses)["_FIELD"], vars(dataclasses)["_FIELD_INITVAR"]
_PRINTING = ("__repr__", "__str__", "__format__", "write")
_COPYING = (
    *("__copy__", "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__"),
    *("__getnewargs__", "__getnewargs_ex__", "__slots__", "stands_for"),
)


def make(run: Flow, kind: type, /, *arguments: Any, **keywords: Any) -> HeapObject:
    made = HeapObject(kind, dicts.new_dict(run))
    start = special(made, "init")
    if inspect.isabstract(kind) or (not start and (arguments or keywords)):
        run.throw(TypeError)
    if start and run.call(start, made, *arguments, **keywords) is not None:
        raise Declined("__init__ may return something")
    return made


def set_attribute(run: Flow, target: Any, name: Any, value: Any, /) -> None:
    def on(one: Any) -> None:
        if type(one) is HeapObject and special(one, "setattr"):
            raise Declined("it changes a frozen dataclass; use dataclasses.replace")
        _store(run, one, name, value)

    run.split(target, on)


def _store(run: Flow, target: Any, name: Any, value: Any, /) -> None:
    """`object.__setattr__`"""
    if isinstance(target, Unknown):
        return run.split(target, lambda one: _store(run, one, name, value))  # type: ignore[no-any-return]
    if type(target) is not HeapObject or ("stands_for" in vars(target.kind) and not name.startswith("_")):
        raise Declined("it changes an object that outlives the call; make the object inside the function")
    if type(name) is not str or name.startswith("__"):
        raise Declined("it cannot follow which attribute is set; name it after a dot")
    found = defined(target.kind.__mro__, name)
    if type(found) is property and found.fset:
        run.call(found.fset, target, value)
    elif type(found) is MemberDescriptorType or (
        target.kind.__dictoffset__ and not inspect.isdatadescriptor(found)
    ):
        dicts.put(run, target.state, name, value)
    else:
        raise Declined(f"it cannot follow setting {name}; use a plain attribute, or a property with a setter")
    return None


def call_generated(run: Flow, method: FunctionType, /, *arguments: Any, **keywords: Any) -> Any:
    """A method that `@dataclass` wrote, which has no source."""
    kind, name = object_class(arguments[0]) if arguments else None, method.__name__
    owner = next((base for base in kind.__mro__ if vars(base).get(name) is method), None) if kind else None
    if owner and "__dataclass_fields__" in vars(owner):
        if name == "__init__":
            return _fill(run, owner, method, arguments, keywords)
        if (
            (relation := getattr(operator, name, None)) in COMPARISONS
            and len(arguments) == 2
            and not keywords
        ):
            if object_class(arguments[1]) is kind:
                return COMPARISONS[relation](run, *(compared_fields(run, one, owner) for one in arguments))
            if not isinstance(arguments[1], Unknown) or arguments[1].plain:
                return NotImplemented
    raise Declined(f"it cannot follow {name} of a dataclass; use its fields instead")


def _fill(run: Flow, owner: Any, start: FunctionType, arguments: Any, keywords: dict[str, Any]) -> None:
    given = attempt(run, signature(start).bind, *arguments, **keywords).arguments
    target, passed_on = arguments[0], []
    for name, field in owner.__dataclass_fields__.items():
        if field._field_type not in (_FIELD, _INIT_VAR):
            continue
        if field.init and name in given:
            value = given[name]
        elif _is_given(field.default_factory):
            value = run.call(field.default_factory)
        elif _is_given(field.default) and (
            field.init or name in start.__code__.co_names + start.__code__.co_consts
        ):
            value = adopt(run.space, field.default)
        else:
            continue
        if field._field_type is _INIT_VAR:
            passed_on.append(value)
        else:
            (_store if owner.__dataclass_params__.frozen else set_attribute)(run, target, name, value)
    if "__post_init__" in start.__code__.co_names:
        run.call(run.call(getattr, target, "__post_init__"), *passed_on)


def _is_given(default: Any) -> bool:
    """A class that was pickled for a worker holds copies of `MISSING`."""
    return type(default) is not type(dataclasses.MISSING)


def _replace(run: Flow, record: Any, /, **changes: Any) -> Any:
    kind = object_class(record)
    fields = getattr(kind, "__dataclass_fields__", {}).values()
    if not fields or any(
        field._field_type is _INIT_VAR or (not field.init and field.name in changes) for field in fields
    ):
        raise Declined("it cannot follow this replace; call the class instead")
    kept = [field.name for field in dataclasses.fields(kind) if field.init and field.name not in changes]
    return run.call(kind, **changes, **{name: run.call(getattr, record, name) for name in kept})


def _copy(run: Flow, value: Any, /) -> Any:
    if isinstance(value, Box) and value.kind in (list, set, dict):
        return run.call(run.call(getattr, value, "copy"))
    if type(value) is HeapObject and all(defined(value.kind.__mro__, name) is MISSING for name in _COPYING):
        return HeapObject(value.kind, dicts.copy(run, value.state))
    if kinds_of(value) <= {int, bool, str, tuple} or (isinstance(value, Box) and is_named_tuple(value.kind)):
        return value
    raise Declined("it cannot follow this copy; build the new value by hand")


def check_printable(run: Flow, value: Any, seen: set[int]) -> None:
    """Printing is skipped, so it must not run code that could change an object or raise."""
    if is_flat(value) or id(value) in seen or isinstance(value, Array):
        return
    seen.add(id(value))
    parts: Iterable[Any] = ()
    if isinstance(value, Unknown):
        parts = value.table.values()
    elif type(value) is tuple:
        parts = value
    elif isinstance(value, DictView):
        parts = [value.box]
    elif isinstance(value, Box) and run.exists(value):
        content = run.content(value)
        entries = content.slots.values() if isinstance(content, DictContent) else content.entries
        parts = [item for _, item in entries]
    elif type(value) is HeapObject:
        methods = (inspect.unwrap(defined(value.kind.__mro__, name)) for name in _PRINTING)
        if not all(method is MISSING or is_generated(method) for method in methods):
            raise Declined("it prints an object that makes its own text; print its attributes")
        parts = [value.state]
    for part in parts:
        check_printable(run, part, seen)


FUNCTIONS: dict[Any, Callable[..., Any]] = {
    setattr: set_attribute,
    object.__setattr__: _store,
    dataclasses.replace: _replace,
    copy.copy: _copy,
}
