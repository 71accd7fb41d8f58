"""The symbolic evaluation of each kind of expression, calls and comprehensions among them."""

import ast
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from hatlab.runtime.errors import Declined
from hatlab.runtime.syntax import FunctionSyntax
from hatlab.symbolic.python import dicts, objects, operators, sets
from hatlab.symbolic.python.attributes import Super, attribute, ones_in
from hatlab.symbolic.python.comparisons import COMPARISONS, negation, truth
from hatlab.symbolic.python.contents import DictView, certain, is_a
from hatlab.symbolic.python.flow import Flow
from hatlab.symbolic.python.functions import check_callable
from hatlab.symbolic.python.iteration import (
    LoopBody,
    Stream,
    collect,
    each,
    each_of,
    entries_of,
    new_list,
    new_sequence,
    opened,
    order_varies,
    with_items,
)
from hatlab.symbolic.python.library import ARITHMETIC
from hatlab.symbolic.python.nodes import assign, spread, test, visit
from hatlab.symbolic.python.plain import apply, printable
from hatlab.symbolic.python.scopes import Closure, Comprehension, Scope, default_names, local_names
from hatlab.symbolic.values import kinds_of, mapped

_SIGNS = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod)
_BIT_SIGNS = (ast.Pow, ast.LShift, ast.RShift, ast.BitAnd, ast.BitOr, ast.BitXor)
OPERATIONS: dict[type, Any] = dict(zip(_SIGNS + _BIT_SIGNS, ARITHMETIC, strict=True)) | {
    ast.MatMult: operator.matmul,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
}
_RELATIONS = (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Is, ast.IsNot)
_COMPARISONS: dict[type, Callable[[Flow, Any, Any], Any]] = {
    **dict(zip(_RELATIONS, COMPARISONS.values(), strict=True)),
    ast.In: lambda run, left, right: operators.contains(run, right, left),
    ast.NotIn: lambda run, left, right: negation(run, operators.contains(run, right, left)),
}
_CONVERSIONS: dict[int, Any] = {-1: lambda value: value, ord("s"): str, ord("r"): repr, ord("a"): ascii}

_BLIND_TO_ORDER = (all, any, frozenset, len, max, min, set, sorted, sum)


def on_Constant(run: Flow, node: ast.Constant, scope: Scope) -> Any:
    return node.value


def on_Name(run: Flow, node: ast.Name, scope: Scope) -> Any:
    return scope.load(run, node.id)


def on_NamedExpr(run: Flow, node: ast.NamedExpr, scope: Scope) -> Any:
    scope.assign(run, node.target.id, value := visit(run, node.value, scope))
    return value


def on_Attribute(run: Flow, node: ast.Attribute, scope: Scope) -> Any:
    return attribute(run, visit(run, node.value, scope), scope.spelled(node.attr))


def on_Subscript(run: Flow, node: ast.Subscript, scope: Scope) -> Any:
    return operators.get_item(run, visit(run, node.value, scope), visit(run, node.slice, scope))


def on_Slice(run: Flow, node: ast.Slice, scope: Scope) -> slice:
    return slice(*(part and visit(run, part, scope) for part in (node.lower, node.upper, node.step)))


def on_BinOp(run: Flow, node: ast.BinOp, scope: Scope) -> Any:
    left, right = visit(run, node.left, scope), visit(run, node.right, scope)
    return operators.binary(run, OPERATIONS[type(node.op)], left, right)


def on_UnaryOp(run: Flow, node: ast.UnaryOp, scope: Scope) -> Any:
    value = visit(run, node.operand, scope)
    if isinstance(node.op, ast.Not):
        return negation(run, value)
    return operators.unary(run, OPERATIONS[type(node.op)], value)


def on_BoolOp(run: Flow, node: ast.BoolOp, scope: Scope, index: int = 0) -> Any:
    value = visit(run, node.values[index], scope)
    if index + 1 == len(node.values):
        return value
    go_on = truth(run, value) if isinstance(node.op, ast.And) else ~truth(run, value)
    return run.fork(go_on, partial(on_BoolOp, run, node, scope, index + 1), lambda: value)


def on_Compare(run: Flow, node: ast.Compare, scope: Scope) -> Any:
    def chain(index: int, left: Any) -> Any:
        right = visit(run, node.comparators[index], scope)
        holds = _COMPARISONS[type(node.ops[index])](run, left, right)
        if index + 1 == len(node.ops):
            return holds
        return run.fork(truth(run, holds), partial(chain, index + 1, right), lambda: mapped(holds, _as_false))

    return chain(0, visit(run, node.left, scope))


def _as_false(value: Any) -> Any:
    return False if type(value) is bool else value


def on_IfExp(run: Flow, node: ast.IfExp, scope: Scope) -> Any:
    ways = (partial(visit, run, way, scope) for way in (node.body, node.orelse))
    return run.fork(test(run, node.test, scope), *ways)


def on_Lambda(run: Flow, node: FunctionSyntax, scope: Scope) -> Closure:
    given = node.args
    names = [*default_names(node), *(each.arg for each in given.kwonlyargs)]
    defaults = zip(names, [*given.defaults, *given.kw_defaults], strict=True)
    values = {name: visit(run, default, scope) for name, default in defaults if default}
    return Closure(node, scope.home, scope, values)


def on_Tuple(run: Flow, node: ast.Tuple, scope: Scope) -> Any:
    return new_sequence(run, tuple, spread(run, node.elts, scope))


def on_List(run: Flow, node: ast.List, scope: Scope) -> Any:
    return new_list(run, spread(run, node.elts, scope))


def on_Set(run: Flow, node: ast.Set, scope: Scope) -> Any:
    return sets.new_set(run, set, sets.gathered(run, spread(run, node.elts, scope, in_order=False)))


def on_Dict(run: Flow, node: ast.Dict, scope: Scope) -> Any:
    box = dicts.new_dict(run)
    for key, value in zip(node.keys, node.values, strict=True):
        if key:
            dicts.put(run, box, visit(run, key, scope), visit(run, value, scope))
        elif is_a(mapping := visit(run, value, scope), dict):
            dicts.update(run, box, mapping)
        else:
            raise Declined("** is given no dict")
    return box


def on_JoinedStr(run: Flow, node: ast.JoinedStr, scope: Scope) -> Any:
    return apply(run, lambda *parts: "".join(parts), *[visit(run, part, scope) for part in node.values])


def on_FormattedValue(run: Flow, node: ast.FormattedValue, scope: Scope) -> Any:
    value, convert = printable(visit(run, node.value, scope)), _CONVERSIONS[node.conversion]
    spec = visit(run, node.format_spec, scope) if node.format_spec else ""
    return apply(run, lambda plain, how: format(convert(plain), how), value, spec)


def on_Yield(run: Flow, node: ast.Yield, scope: Scope) -> None:
    scope.give(node.value and visit(run, node.value, scope))


def on_YieldFrom(run: Flow, node: ast.YieldFrom, scope: Scope) -> None:
    each(run, visit(run, node.value, scope), scope.give)


def on_GeneratorExp(run: Flow, node: ast.GeneratorExp, scope: Scope, any_order: bool = False) -> Stream:
    return Stream(_comprehension(run, node, scope, any_order))


def on_ListComp(run: Flow, node: ast.ListComp, scope: Scope, any_order: bool = False) -> Any:
    return new_list(run, collect(run, _comprehension(run, node, scope, any_order)))


def on_SetComp(run: Flow, node: ast.SetComp, scope: Scope) -> Any:
    entries = collect(run, _comprehension(run, node, scope, any_order=True))
    return sets.new_set(run, set, sets.gathered(run, entries))


def on_DictComp(run: Flow, node: ast.DictComp, scope: Scope) -> Any:
    pairs = collect(run, _comprehension(run, node, scope, any_order=False))
    dicts.put_all(run, box := dicts.new_dict(run), pairs)
    return box


def _comprehension(
    run: Flow, node: Comprehension, outer: Scope, any_order: bool
) -> Callable[[LoopBody], None]:
    """With `any_order`, whatever takes the items cannot tell their order, if they are of one simple type."""
    first = visit(run, node.generators[0].iter, outer)
    if any_order and order_varies(run, first):
        items = Stream(partial(each_of, run, entries_of(run, first, in_order=False)))
        entries = run.on_trial(partial(collect, run, partial(_feed, run, node, outer, items)))
        kinds = {kind for _, item in entries or () for kind in kinds_of(item)}
        if entries is not None and len(kinds) < 2 and kinds <= {int, bool, str}:
            return partial(each_of, run, entries)
    return partial(
        _feed, run, node, outer, opened(run, first) if isinstance(node, ast.GeneratorExp) else first
    )


def _feed(run: Flow, node: Comprehension, outer: Scope, first: Any, body: LoopBody) -> None:
    scope = Scope(outer.home, local_names(node), outer)

    def loop(depth: int) -> None:
        if depth == len(node.generators):
            if isinstance(node, ast.DictComp):
                body((visit(run, node.key, scope), visit(run, node.value, scope)))
            else:
                body(visit(run, node.elt, scope))
            return
        clause = node.generators[depth]

        def sift(tests: list[ast.expr]) -> None:
            if tests:
                run.fork(test(run, tests[0], scope), partial(sift, tests[1:]))
            else:
                loop(depth + 1)

        def step(item: Any) -> None:
            assign(run, clause.target, scope, item)
            sift(clause.ifs)

        each(run, visit(run, clause.iter, scope) if depth else first, step)

    loop(0)
    scope.close(run, node)


def on_Call(run: Flow, node: ast.Call, scope: Scope) -> Any:
    match node:  # the text of a long number has too many possibilities, but its count of ones has few
        case ast.Call(
            ast.Attribute(ast.Call(ast.Name() as name, [number], []), "count"), [ast.Constant("1")], []
        ) if visit(run, name, scope) is bin and not isinstance(number, ast.Starred):
            return ones_in(run, visit(run, number, scope))
    function = visit(run, node.func, scope)
    if function is super and not node.keywords:
        if len(node.args) == 2:
            return Super(*(visit(run, part, scope) for part in node.args))
        if not node.args and scope.first:
            return Super(scope.load(run, "__class__"), scope.load(run, scope.first))
    check_callable(function)  # before its arguments, which may be costly
    parts = node.args
    if function is print:
        parts = [unformatted for part in parts for unformatted in _unformatted(part)]
    match parts:
        case [ast.GeneratorExp() | ast.ListComp() as part] if _is_blind_to_order(function, node):
            items = run.handlers[type(part)](run, part, scope, any_order=True)
            return run.call(function, items, **_keywords(run, node, scope))
        case [ast.Starred()] if node.keywords:  # Python spreads it after the keywords
            entries, still_holds = run.out_of_turn(partial(spread, run, parts, scope))
        case _:
            entries, still_holds = spread(run, parts, scope), lambda: None
    keywords = _keywords(run, node, scope)
    still_holds()
    if function is print:
        objects.check_printable(run, (*keywords.values(), *(item for _, item in entries)), set())
        entries = ()
    return with_items(run, entries, lambda items: run.call(function, *items, **keywords))


def _keywords(run: Flow, node: ast.Call, scope: Scope) -> dict[str, Any]:
    keywords: dict[str, Any] = {}
    for keyword in node.keywords:
        value = visit(run, keyword.value, scope)
        named = {keyword.arg: value} if keyword.arg else _named(run, value)
        if named.keys() & keywords.keys():
            run.throw(TypeError)
        keywords |= named
    return keywords


def _named(run: Flow, mapping: Any) -> dict[str, Any]:
    entries = entries_of(run, DictView(mapping, "items")) if is_a(mapping, dict) else None
    if entries is None or not certain(entries) or not all(type(key) is str for _, (key, _) in entries):
        raise Declined("these keyword arguments are not known")
    return dict(pair for _, pair in entries)


def _is_blind_to_order(function: Any, node: ast.Call) -> bool:
    return any(function is each for each in _BLIND_TO_ORDER) and all(
        keyword.arg in ("default", "reverse") and isinstance(keyword.value, ast.Constant)
        for keyword in node.keywords
    )


def _unformatted(node: ast.expr) -> list[ast.expr]:
    """What must be evaluated of an argument of `print`, whose text nobody reads."""
    if not isinstance(node, ast.JoinedStr):
        return [node]
    return [
        part.value if isinstance(part, ast.FormattedValue) and not part.format_spec else part
        for part in node.values
    ]
