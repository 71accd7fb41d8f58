"""The abstract semantics of expressions. Each gives the set of things that its value may be."""

import ast
import string
from enum import Enum
from functools import partial
from types import GeneratorType, NoneType
from typing import Any

from hatlab.rooms.reader import attributes, listed
from hatlab.rooms.reader.library import arithmetic, is_writer, show
from hatlab.rooms.reader.scope import Frame, Function, parameters
from hatlab.rooms.reader.values import (
    BOOL,
    CATCHERS,
    NONE,
    NOTHING,
    REAL,
    TEXT,
    AbstractBox,
    AbstractSuper,
    Known,
    Possible,
    boxes,
    classes,
    is_a,
    not_understood,
    one,
    union,
    without_self,
)
from hatlab.runtime.errors import Declined
from hatlab.runtime.syntax import FunctionSyntax

_KINDS: dict[type, Any] = {ast.Tuple: tuple, ast.List: list, ast.Set: set, ast.GeneratorExp: GeneratorType}
_KINDS |= {ast.ListComp: list, ast.SetComp: set, ast.DictComp: dict}


def evaluate(scope: Frame, node: ast.expr | None) -> Possible:
    if node is None:
        return NOTHING
    outside = scope.reader.site
    scope.reach(node)
    found = _expression(scope, node)
    scope.reader.site = outside
    return found


def _expression(scope: Frame, node: ast.expr) -> Possible:
    reader, value = scope.reader, partial(evaluate, scope)
    match node:
        case ast.Constant(constant):
            return NONE if constant is ... else reader.constants.read(constant, repr(constant))
        case ast.Name(name):
            return scope.load(name)
        case ast.Attribute(owner, name):
            return reader.attribute(value(owner), scope.mangled(name))
        case ast.Subscript(owner, index):
            return item(scope, value(owner), index)
        case ast.Slice(lower, upper, step):
            return without_self(value(lower) | value(upper) | value(step))
        case ast.Starred(inner):
            return reader.items(value(inner))
        case ast.Tuple(parts) | ast.List(parts) | ast.Set(parts):
            return reader.make(_KINDS[type(node)], union(map(value, parts)))
        case ast.Dict(keys, values):
            pairs = zip(keys, map(value, values), strict=True)
            return reader.make(dict, union(value(key) | x if key else reader.items(x) for key, x in pairs))
        case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
            inner_scope = scope.for_loop_in(node, [loop.target for loop in node.generators])
            for loop in node.generators:
                source = evaluate(scope if loop is node.generators[0] else inner_scope, loop.iter)
                assign(inner_scope, loop.target, reader.items(source))
                union(map(partial(evaluate, inner_scope), loop.ifs))
            parts = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
            return reader.make(_KINDS[type(node)], union(map(partial(evaluate, inner_scope), parts)))
        case ast.BoolOp(_, parts):
            return union(map(value, parts))
        case ast.IfExp(test, body, orelse):
            value(test)
            return value(body) | value(orelse)
        case ast.UnaryOp(sign, operand):
            found = value(operand)
            return BOOL if isinstance(sign, ast.Not) else arithmetic(reader, found)
        case ast.BinOp(left, sign, right):
            return operate(scope, value(left), sign, right)
        case ast.Compare(left, signs, rights):
            sides = [without_self(value(side)) for side in (left, *rights)]
            for relation, *pair in zip(signs, sides, sides[1:], strict=False):
                if isinstance(relation, ast.Is | ast.IsNot) and not any(
                    all(map(_is_unique, x)) for x in pair
                ):
                    raise not_understood("`is` may tell equal values apart", "Compare them with ==")
            return BOOL
        case ast.JoinedStr(parts):
            return reader.text(union(map(value, parts)))
        case ast.FormattedValue(inner, _, spec):
            return value(inner) | value(spec)
        case ast.NamedExpr(ast.Name(name), inner):
            scope.store(name, found := value(inner))
            return found
        case ast.Lambda():
            return one(define(scope, node))
        case ast.Yield(inner):
            scope.emit(value(inner) if inner else NONE)
            return NONE
        case ast.Call():
            return _call(scope, node)
    raise unknown(node)


def message(scope: Frame, node: ast.expr | None) -> Possible:
    """An f-string that the protocol can never read back may show anything."""
    if not isinstance(node, ast.JoinedStr):
        return evaluate(scope, node)
    for part in node.values:
        if isinstance(part, ast.FormattedValue):
            show(scope.reader, evaluate(scope, part.value))
            evaluate(scope, part.format_spec)
    return TEXT


def define(scope: Frame, syntax: FunctionSyntax) -> Function:
    function, arguments = Function(syntax, scope.function.home, scope), syntax.args
    last = reversed([*arguments.posonlyargs, *arguments.args])
    pairs = zip(last, reversed(arguments.defaults), strict=False)
    for each, default in [*pairs, *zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)]:
        scope.reader.add((function, each.arg), evaluate(scope, default))
    for note in [getattr(syntax, "returns", None), *(each.annotation for each in parameters(arguments))]:
        evaluate(scope, note)
    return function


def unknown(node: ast.AST) -> Declined:
    return not_understood(f"`{ast.unparse(node).splitlines()[0][:60]}` is not among what hatlab reads")


def operate(scope: Frame, left: Possible, sign: ast.operator, node: ast.expr) -> Possible:
    right = evaluate(scope, node)
    if isinstance(sign, ast.Mod) and any(each is str or is_a(each, str | bytes | bytearray) for each in left):
        scope.reader.text(right)
    found = arithmetic(scope.reader, left | right, isinstance(sign, ast.BitAnd | ast.BitOr | ast.BitXor))
    is_whole_power = isinstance(node, ast.Constant)  # a minus sign is no part of a constant
    if isinstance(sign, ast.Div) or (isinstance(sign, ast.Pow) and not is_whole_power):
        return found | REAL
    return found


def item(scope: Frame, owner: Possible, index: ast.expr) -> Possible:
    without_self(evaluate(scope, index))
    items = scope.reader.items(owner)
    if not isinstance(index, ast.Slice):
        return items | frozenset(x for x in classes(owner) if not issubclass(x.it, Enum))
    _check_slice(owner)
    kinds = {tuple if is_a(box, tuple) else box.kind for box in boxes(owner) if not is_a(box, Enum)}
    return union(scope.reader.make(kind, items) for kind in kinds) | (items & TEXT)


def assign(scope: Frame, target: ast.expr, value: Possible) -> None:
    reader = scope.reader
    match target:
        case ast.Name(name):
            scope.store(name, value)
        case ast.Tuple(parts) | ast.List(parts):
            for part in parts:
                assign(scope, part, reader.items(value))
        case ast.Starred(inner):
            assign(scope, inner, reader.make(list, value, "rest"))
        case ast.Attribute(owner, name):
            for thing in evaluate(scope, owner):
                attributes.write(reader, thing, scope.mangled(name), value)
        case ast.Subscript(owner, index):
            key = without_self(evaluate(scope, index))
            stored = value
            if isinstance(index, ast.Slice):
                _check_slice(evaluate(scope, owner))
                stored = reader.items(value)
            for thing in evaluate(scope, owner):
                reader.change(thing, stored | key if is_a(thing, dict) else stored)
        case _:
            raise unknown(target)


def _check_slice(owner: Possible) -> None:
    if any(is_a(thing, dict) for thing in owner):
        raise not_understood("this slice may be the key of a dict", "Slice a list(...) of it")


def _is_unique(thing: object) -> bool:
    """Whether nothing else is equal to it."""
    is_sentinel = isinstance(thing, AbstractBox) and thing.kind is object
    return thing in (bool, NoneType) or is_sentinel or isinstance(thing, Known) or is_a(thing, Enum)


def _call(scope: Frame, node: ast.Call) -> Possible:
    reader = scope.reader
    match node.func:
        case ast.Attribute(ast.Constant(str(form)), "format") if _has_plain_fields(form):
            parts = [*node.args, *(keyword.value for keyword in node.keywords)]
            return reader.text(union(evaluate(scope, part) for part in parts))
    callee, named = evaluate(scope, node.func), {}
    function = next(iter(callee)).it if len(callee) == 1 and isinstance(next(iter(callee)), Known) else None
    match node.args:
        case [owner, ast.Constant(str(name)), *rest] if any(function is x for x in listed.BY_NAME):
            return _by_name(
                scope, function, evaluate(scope, owner), name, [*rest, *(x.value for x in node.keywords)]
            )
    for keyword in node.keywords:
        if keyword.arg:
            named[keyword.arg] = evaluate(scope, keyword.value)
        elif (packed := _packed(scope, keyword.value, str)) is not None:
            named |= packed
        else:
            raise not_understood("a call with ** is not among what hatlab reads", "Name the arguments")
    given: list[Possible] = []
    start = None
    is_shown = all(map(is_writer, callee))
    for argument in node.args:
        if isinstance(argument, ast.Starred) and (packed := _packed(scope, argument.value, int)) is not None:
            values = list(packed.values())
        else:
            values = [(message if is_shown else evaluate)(scope, argument)]
            start = len(given) if start is None and isinstance(argument, ast.Starred) else start
        given += values
    if function is super:
        return _super(scope, given)
    if start is None:
        return reader.call(callee, given, named)
    return reader.call_unpacked(callee, given[:start], union(given[start:]), named)


def _by_name(scope: Frame, function: object, owner: Possible, name: str, rest: list[ast.expr]) -> Possible:
    """`getattr`, `hasattr` or `setattr`, with the name written out."""
    other = union(evaluate(scope, each) for each in rest)
    if function is setattr:
        for thing in owner:
            attributes.write(scope.reader, thing, name, other)
        return NONE
    scope.reader.add(CATCHERS, one(AttributeError))
    found = scope.reader.attribute(owner, name)
    return found | other if function is getattr else BOOL


def _packed(scope: Frame, node: ast.expr, keys: type) -> dict[Any, Possible] | None:
    if isinstance(node, ast.Name) and (owner := scope.owner(node.id)) and node.id in owner.packed:
        parts = owner.packed[node.id]
        return parts if all(isinstance(key, keys) for key in parts) else None
    return None


def _super(scope: Frame, given: list[Possible]) -> Possible:
    arguments = scope.function.syntax.args
    if not given and (names := [*arguments.posonlyargs, *arguments.args]):
        given = [scope.load("__class__"), scope.load(names[0].arg)]
    if len(given) != 2 or not all(isinstance(each, Known) for each in given[0]):
        raise not_understood("this use of super is not among what hatlab reads", "Write super().name")
    return frozenset(AbstractSuper(kind.it, owner) for kind in given[0] for owner in given[1])


def _has_plain_fields(form: str) -> bool:
    """A field such as {0.name} would read an attribute unseen."""
    try:
        fields = [
            f"{name}{'.' * ('{' in (spec or ''))}" for _, name, spec, _ in string.Formatter().parse(form)
        ]
    except ValueError:
        return False
    return not any("." in field or "[" in field for field in fields)
