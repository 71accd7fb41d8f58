"""Calls: of the user's functions, of those that they define, and of the built-ins."""

import ast
import inspect
import operator
from enum import Enum
from fractions import Fraction
from functools import lru_cache, partial
from types import (
    FunctionType,
    MethodType,
    ModuleType,
    NoneType,
    NotImplementedType,
    SimpleNamespace,
    UnionType,
)
from typing import Any
from weakref import WeakKeyDictionary

from hatlab.runtime.errors import Declined
from hatlab.runtime.syntax import FunctionSyntax, syntax_of
from hatlab.runtime.versions import CACHED, is_standard_class
from hatlab.symbolic.python import arrays, attributes, dicts, library, objects, operators
from hatlab.symbolic.python.attributes import Native
from hatlab.symbolic.python.comparisons import stored
from hatlab.symbolic.python.contents import Box, DictContent, ListContent
from hatlab.symbolic.python.flow import Flow, PathEnd
from hatlab.symbolic.python.instances import HeapObject, is_followed, is_generated, special
from hatlab.symbolic.python.iteration import LoopBody, Stream
from hatlab.symbolic.python.library import Partial
from hatlab.symbolic.python.nodes import block, visit
from hatlab.symbolic.python.outside import adopt, is_named_tuple
from hatlab.symbolic.python.plain import attempt
from hatlab.symbolic.python.scopes import Closure, Scope, is_generator, local_names, place_in, signature_of
from hatlab.symbolic.values import Unknown, identity, is_enum, is_flat, is_plain, kinds_of

_DEEPEST = 150
_KNOWN = library.FUNCTIONS | arrays.FUNCTIONS | attributes.FUNCTIONS | objects.FUNCTIONS
_KINDS_KNOWN = frozenset(map(type, _KNOWN))
_ORDINARY = (
    *(NoneType, bool, int, float, str, bytes, range, Fraction, tuple, frozenset, slice),
    *(object, ModuleType, SimpleNamespace, UnionType, NotImplementedType),
)
_INSTEAD = {
    "OrderedDict": "; use a dict, which keeps its order too",
    "SimpleNamespace": "; use a dataclass",
    "hasattr": "; set the attribute to None in __init__, and test for that",
}
_INTERPRETED = (
    Closure,
    HeapObject,
    Native,
    Partial,
    Unknown,
    FunctionType,
    MethodType,
    partial,
    CACHED,
    operator.itemgetter,
)


def check_callable(function: Any) -> None:
    if not (
        isinstance(function, _INTERPRETED)
        or _is_known(function)
        or is_named_tuple(function)
        or is_enum(function)
        or is_followed(function)
        or _own_call(function)
    ):
        name = getattr(function, "__qualname__", f"a {type(function).__name__}")
        raise Declined(f"it cannot follow a call of {name}{_INSTEAD.get(name, '')}")


def call(run: Flow, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
    check_callable(function)
    run.space.keep_time()
    match function:
        case Closure():
            return _interpret(run, function, arguments, keywords)
        case Partial():
            return call(
                run, function.function, *function.arguments, *arguments, **function.keywords | keywords
            )
        case HeapObject():
            return call(run, special(function, "call"), function, *arguments, **keywords)
        case Unknown():
            return run.split(function, lambda one: call(run, one, *arguments, **keywords))
        case Native(native):
            pass
        case _ if _is_known(function):
            native = _KNOWN[function]
            if function is not print:
                _check_arguments((*arguments, *keywords.values()))
        case _:
            return _call_outside(run, function, arguments, keywords)
    if not _takes(native, len(arguments), tuple(keywords)):
        raise Declined("it cannot follow a call with these arguments")
    return native(run, *arguments, **keywords)


def _check_arguments(arguments: tuple[Any, ...]) -> None:
    """A library may give its own objects a meaning that our version of it lacks, as with `Placeholder`."""
    for kind in (kind for argument in arguments for kind in kinds_of(argument)):
        if not _is_ordinary(kind):
            raise Declined(f"it cannot follow what the library does with this {kind.__name__}")


@lru_cache(maxsize=256)
def _is_ordinary(kind: type) -> bool:
    return (
        kind in _ORDINARY
        or not is_standard_class(kind)
        or is_followed(kind)
        or issubclass(kind, (Enum, Exception))
        or any("__call__" in vars(base) for base in kind.__mro__)  # it is checked when it is called
    )


def _call_outside(run: Flow, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    if is_generated(function):
        return objects.call_generated(run, function, *arguments, **keywords)
    if is_followed(function):
        return objects.make(run, function, *arguments, **keywords)
    if type(function) in (FunctionType, CACHED):
        return _call_real(run, function, arguments, keywords)
    if type(function) is MethodType:
        return call(run, function.__func__, adopt(run.space, function.__self__), *arguments, **keywords)
    if type(function) is partial:
        _check_arguments(function.args)
        named = {name: adopt(run.space, value) for name, value in function.keywords.items()}
        return call(run, function.func, *adopt(run.space, function.args), *arguments, **named | keywords)
    if type(function) is operator.itemgetter and len(arguments) == 1 and not keywords:
        keys = adopt(run.space, function.__reduce__()[1])
        items = tuple(operators.get_item(run, arguments[0], key) for key in keys)
        return items if len(keys) > 1 else items[0]
    if is_named_tuple(function):
        fields = attempt(run, function, *arguments, **keywords)  # it only puts them in order
        return Box(function, ListContent(stored(run, [adopt(run.space, field) for field in fields])))
    if is_enum(function):
        return library.natively(function, run, *arguments, **keywords)
    if not (method := _own_call(function)):
        raise Declined("it cannot follow this call")
    return call(run, method, function, *arguments, **keywords)


def _call_real(run: Flow, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    """A call that sees nothing of the deal is worked out once for all runs."""
    known, cached = run.space.interned, type(function) is CACHED
    key = (function, identity(arguments)) if not keywords and is_plain(arguments) else None
    if key in known:
        return known[key]
    if not cached:
        if function not in known:
            known[function] = _closure_of(run, function)
        value = _interpret(run, known[function], arguments, keywords)
    elif all(_is_hashable(value) for value in (*arguments, *keywords.values())):
        value = _sealed(run, call(run, function.__wrapped__, *arguments, **keywords))
    else:
        raise Declined("a cached function is given something that may change")
    if key and (cached or is_plain(value)):
        known[key] = value
    return value


def _sealed(run: Flow, value: Any) -> Any:
    """A cache hands the same object to every caller, so nobody may change it."""
    if isinstance(value, Box) and value.factory is None:
        value.fixed = content = run.content(value)
        for _, item in content.slots.values() if isinstance(content, DictContent) else content.entries:
            _sealed(run, item)
    elif type(value) is tuple:
        for item in value:
            _sealed(run, item)
    elif not is_flat(value):
        raise Declined("it cannot follow what this cached function returns")
    return value


def _closure_of(run: Flow, function: FunctionType) -> Closure:
    code = function.__code__
    if not (syntax := syntax_of(function)):
        reason = (
            f"the source of {function.__name__} is missing, or has changed since it was loaded. "
            "Define it in a file or a notebook cell, and load it afresh"
        )
        raise Declined(reason, place_in(function, code.co_firstlineno))
    given = reversed(function.__defaults__ or ())
    defaults = dict(zip(reversed(code.co_varnames[: code.co_argcount]), given, strict=False))
    defaults |= function.__kwdefaults__ or {}
    return Closure(syntax, function, None, {name: adopt(run.space, each) for name, each in defaults.items()})


def _interpret(run: Flow, closure: Closure, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    syntax = closure.syntax
    try:
        scope, lazy = Scope(closure.home, local_names(syntax), closure.parent), is_generator(syntax)
    except Declined as declined:
        raise Declined(declined.reason, place_in(closure.home, syntax.lineno)) from None
    bound = _bound(run, closure, arguments, keywords)
    scope.first = next((each.arg for each in (*syntax.args.posonlyargs, *syntax.args.args)), None)

    def feed(body: LoopBody) -> None:
        scope.give = body
        _execute(run, syntax, scope, bound)

    return Stream(feed) if lazy else _execute(run, syntax, scope, bound)


def _execute(run: Flow, syntax: FunctionSyntax, scope: Scope, bound: dict[str, Any]) -> Any:
    for name, value in bound.items():
        run.store[scope, name] = value

    def body(returns: list[PathEnd]) -> Any:
        scope.returns = returns
        if isinstance(syntax, ast.Lambda):
            return visit(run, syntax.body, scope)
        return block(run, syntax.body, scope)

    if run.depth >= _DEEPEST:
        raise Declined("its calls nest too deeply")
    run.depth += 1
    try:
        value = run.gather(body)
    finally:
        run.depth -= 1
    scope.close(run, syntax)
    return value


def _bound(
    run: Flow, closure: Closure, arguments: tuple[Any, ...], keywords: dict[str, Any]
) -> dict[str, Any]:
    signature, given = signature_of(closure.syntax), closure.syntax.args
    if not keywords and len(arguments) == len(given.args) == len(signature.parameters):
        return dict(zip(signature.parameters, arguments, strict=True))
    try:
        bound = closure.defaults | signature.bind(*arguments, **keywords).arguments
    except TypeError:
        run.throw(TypeError)
    if given.vararg:
        bound.setdefault(given.vararg.arg, ())
    if given.kwarg:
        bound[given.kwarg.arg] = dicts.new_dict(run, **bound.get(given.kwarg.arg, {}))
    if len(bound) < len(signature.parameters):
        run.throw(TypeError)
    return bound


def _is_known(function: Any) -> bool:
    return type(function) in _KINDS_KNOWN and function in _KNOWN


def _own_call(function: Any) -> FunctionType | None:
    """The `__call__` of an instance of one of the user's classes."""
    method = inspect.getattr_static(type(function), "__call__", None)
    return method if type(method) is FunctionType and not isinstance(function, type) else None


def _is_hashable(value: Any) -> bool:
    return all(map(_is_hashable, value)) if type(value) is tuple else is_flat(value)


_CALLS: WeakKeyDictionary[Any, dict[tuple[int, tuple[str, ...]], bool]] = WeakKeyDictionary()
"""Weak, since a function may hold a space, whose diagrams must not outlive their check."""


def _takes(native: Any, arguments: int, keywords: tuple[str, ...]) -> bool:
    if isinstance(native, partial):
        return _takes(native.func, arguments + len(native.args), (*native.keywords, *keywords))
    if isinstance(native, MethodType):
        return _takes(native.__func__, arguments + 1, keywords)
    if (shape := (arguments, keywords)) not in (tried := _CALLS.setdefault(native, {})):
        tried[shape] = _binds(native, *shape)
    return tried[shape]


def _binds(native: Any, arguments: int, keywords: tuple[str, ...]) -> bool:
    try:
        inspect.signature(native).bind(*[None] * (arguments + 1), **dict.fromkeys(keywords))
    except TypeError:
        return False
    return True
