"""The abstract semantics of statements. It is flow-insensitive: a name may hold all that it is ever given."""

import ast
from collections import Counter, deque
from functools import partial
from types import ModuleType

from hatlab.rooms.reader.expressions import assign, define, evaluate, message, operate, unknown
from hatlab.rooms.reader.library import arithmetic
from hatlab.rooms.reader.listed import is_listed
from hatlab.rooms.reader.scope import Frame
from hatlab.rooms.reader.values import (
    CATCHERS,
    CAUGHT,
    NONE,
    NOTHING,
    NUMBER,
    Known,
    Possible,
    boxes,
    is_a,
    is_native,
    not_understood,
    one,
    union,
    without_self,
)
from hatlab.runtime import import_hook

# A stand-in for many days never causes one of these where an integer would not. Nor does a full stack.
_CATCHABLE = (LookupError, ValueError, ZeroDivisionError, AssertionError, StopIteration)


def run(scope: Frame, body: list[ast.stmt]) -> None:
    for node in body:
        scope.reach(node)
        _statement(scope, node)


def _statement(scope: Frame, node: ast.stmt) -> None:
    reader, value = scope.reader, partial(evaluate, scope)
    match node:
        case ast.Pass() | ast.Break() | ast.Continue() | ast.Nonlocal():
            pass
        case ast.Expr(ast.YieldFrom(source)):
            scope.emit(reader.items(value(source)))
        case ast.Expr(inner):
            value(inner)
        case ast.Return(result):
            scope.give(value(result) if result else NONE)
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(parts)) if _pair_up(targets, parts):
            for target, part in zip(targets, parts, strict=True):
                assign(scope, target, value(part))
        case ast.Assign(targets, source):
            for target in targets:
                assign(scope, target, value(source))
        case ast.AnnAssign(ast.Name() | ast.Attribute(ast.Name()) as target, _, given):
            assign(scope, target, value(given))
        case ast.AugAssign(target, sign, source):
            left, right = value(target), value(source)
            if isinstance(sign, ast.Mult) or not right <= NUMBER:  # else a collection would raise
                for box in boxes(left):
                    if is_a(box, list | set | dict | deque | bytearray):
                        items = reader.items(right, in_order=box.kind is not set)
                        reader.change(box, items | reader.items(items) if is_a(box, dict) else items)
                        if box.kind is Counter:
                            if not all(is_native(each.kind) for each in boxes(right)):
                                raise unknown(node)  # it would call the record's `items`
                            reader.change(box, arithmetic(reader, reader.held(box)))
            assign(scope, target, operate(scope, left, sign, source))
        case ast.Delete(targets) if all(isinstance(each, ast.Name | ast.Subscript) for each in targets):
            for target in targets:
                assign(scope, target, NOTHING)
        case ast.If(test, body, orelse) | ast.While(test, body, orelse):
            value(test)
            run(scope, [*body, *orelse])
        case ast.For(target, source, body, orelse):
            assign(scope, target, reader.items(value(source)))
            run(scope, [*body, *orelse])
        case ast.Assert(test, text):
            union([value(test), message(scope, text)])
        case ast.Raise(ast.Call(kind, [text], []), cause) if all(map(_is_built_in_error, value(kind))):
            reader.call(value(kind), [message(scope, text)])
            reader.call(value(cause), [])
        case ast.Raise(error, cause):
            reader.call(value(error) | value(cause), [])  # a class is called
        case ast.Try(body, handlers, orelse, last):
            for handler in handlers:
                _check_handler(scope, handler)
            reader.add(CATCHERS, one(node) if handlers else NOTHING)
            if last:
                _check_finally(scope, node, last)
            run(scope, [*body, *orelse, *(line for handler in handlers for line in handler.body), *last])
        case ast.Match(subject, cases):
            for case in cases:
                _match(scope, case.pattern, without_self(value(subject)))
                value(case.guard)
                run(scope, case.body)
        case ast.FunctionDef(name=name, decorator_list=decorators):
            function = one(define(scope, node))
            for decorator in reversed(decorators):
                function = reader.call(value(decorator), [function])
            scope.store(name, function)
        case ast.Import(names) if all("." not in each.name and _imported(scope, each.name) for each in names):
            for each in names:
                scope.store(
                    each.asname or each.name, reader.constants.read(_imported(scope, each.name), each.name)
                )
        case ast.ImportFrom(str(module), names, 0) if _imported(scope, module):
            for each in names:
                found = reader.attribute(reader.constants.read(_imported(scope, module), module), each.name)
                scope.store(each.asname or each.name, found)
        case ast.Import() | ast.ImportFrom():
            raise not_understood("this import may run code", "Move it to the top of the file")
        case ast.Global(names):
            for name in names:
                if scope.owner(name) or name in scope.function.home.__code__.co_freevars:
                    raise not_understood(f"{name} is shared by all prisoners", "Keep what changes in a field")
        case _:
            raise unknown(node)


def _is_built_in_error(thing: object) -> bool:
    kind = thing.it if isinstance(thing, Known) else None
    return isinstance(kind, type) and issubclass(kind, BaseException) and is_native(kind)


def _pair_up(targets: list[ast.expr], parts: list[ast.expr]) -> bool:
    return len(targets) == len(parts) and not any(isinstance(x, ast.Starred) for x in (*targets, *parts))


def _check_handler(scope: Frame, handler: ast.ExceptHandler) -> None:
    names = handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]
    kinds = [
        each.it if isinstance(each, Known) else None for each in union(map(partial(evaluate, scope), names))
    ]
    is_narrow = all(isinstance(kind, type) and issubclass(kind, _CATCHABLE) for kind in kinds)
    if not (handler.type and is_narrow):
        raise not_understood(
            "this `except` could hide what a proof has to see",
            "Test with `if`, or catch only a LookupError, ValueError or ZeroDivisionError",
        )
    scope.reader.show_prisoner()  # the message of an error may show them
    if handler.name:
        scope.store(handler.name, CAUGHT)


def _check_finally(scope: Frame, node: ast.Try, last: list[ast.stmt]) -> None:
    """It could drop an error, by leaving early or by raising another that is then caught."""
    leaves = any(
        isinstance(x, ast.Return | ast.Break | ast.Continue) for line in last for x in ast.walk(line)
    )
    if leaves or scope.yields or scope.reader.get(CATCHERS) - {node}:
        raise not_understood(
            "this `finally` could hide what a proof has to see", "Put its lines after the `try`"
        )


def _match(scope: Frame, pattern: ast.pattern, subject: Possible) -> None:
    reader = scope.reader
    inner: list[tuple[ast.pattern, Possible]] = []
    match pattern:
        case ast.MatchValue(constant):
            without_self(evaluate(scope, constant))
        case ast.MatchSingleton():
            pass
        case ast.MatchAs(part, name):
            inner = [(part, subject)] if part else []
            if name:
                scope.store(name, subject)
        case ast.MatchStar(name):
            if name:
                scope.store(name, reader.make(list, subject, "rest"))
        case ast.MatchOr(parts):
            inner = [(part, subject) for part in parts]
        case ast.MatchSequence(parts):
            inner = [(part, reader.items(subject)) for part in parts]
        case ast.MatchMapping(keys, parts, None):
            without_self(union(map(partial(evaluate, scope), keys)))
            inner = [(part, reader.items(subject)) for part in parts]
        case ast.MatchClass(kind, parts, names, named_parts):
            reader.add(CATCHERS, one(AttributeError))
            inner = [(part, reader.attribute(subject, x)) for x, part in zip(names, named_parts, strict=True)]
            for each in evaluate(scope, kind):
                if not isinstance(each, Known):
                    raise unknown(pattern)
                fields = () if is_listed(each.it) else getattr(each.it, "__match_args__", ())
                found = [reader.attribute(subject, field) for field in fields] or [subject]
                inner += zip(parts, found, strict=False)
        case _:
            raise unknown(pattern)
    for part, value in inner:
        _match(scope, part, value)


def _imported(scope: Frame, name: str) -> ModuleType | None:
    return import_hook.imported(name, scope.function.home.__globals__)
