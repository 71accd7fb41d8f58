"""The tree-walking interpreter, and its symbolic execution of each kind of statement."""

import ast
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from hatlab.runtime import import_hook
from hatlab.runtime.errors import Declined
from hatlab.symbolic.python import classes, expressions, functions, operators
from hatlab.symbolic.python.attributes import attribute
from hatlab.symbolic.python.expressions import OPERATIONS, on_Lambda
from hatlab.symbolic.python.flow import UNSURE, Flow, PathEnd, PathEnded
from hatlab.symbolic.python.iteration import each
from hatlab.symbolic.python.nodes import assign, block, test, visit
from hatlab.symbolic.python.objects import set_attribute
from hatlab.symbolic.python.patterns import Matcher
from hatlab.symbolic.python.scopes import Scope
from hatlab.symbolic.values import Unknown

_MOST_LAPS = 20_000


def on_Pass(run: Flow, node: ast.stmt, scope: Scope) -> None:
    pass


on_Nonlocal = on_Pass  # `local_names` has seen to it


def on_Expr(run: Flow, node: ast.Expr, scope: Scope) -> None:
    match node.value:
        case ast.Call(ast.Attribute(attr="shuffle") | ast.Name("shuffle")):
            raise Declined("it cannot follow a shuffle in place")
    visit(run, node.value, scope)


def on_Return(run: Flow, node: ast.Return, scope: Scope) -> None:
    run.leave(scope.returns, node.value and visit(run, node.value, scope))


def on_FunctionDef(run: Flow, node: ast.FunctionDef, scope: Scope) -> None:
    if node.decorator_list:
        raise Declined(
            "it cannot follow a decorator inside a function; move the function to the top of the file"
        )
    scope.assign(run, node.name, on_Lambda(run, node, scope))


def on_Assign(run: Flow, node: ast.Assign, scope: Scope) -> None:
    def to_all() -> None:
        value = visit(run, node.value, scope)
        for target in node.targets:
            assign(run, target, scope, value)

    match node.targets:
        case [ast.Subscript(slice=ast.Name(key))] if _mentions(node.value, key):
            _for_each_value(run, key, scope, to_all)  # so that d[x] = d.get(x, 0) + 1 stays linear
        case _:
            to_all()


def _for_each_value(run: Flow, name: str, scope: Scope, action: Callable[[], None]) -> None:
    whole = scope.load(run, name)
    if not isinstance(whole, Unknown):
        return action()

    def one_case(value: Any) -> None:
        scope.assign(run, name, value)
        action()
        if scope.load(run, name) is value:
            scope.assign(run, name, whole)

    run.split(whole, one_case)
    return None


def on_AnnAssign(run: Flow, node: ast.AnnAssign, scope: Scope) -> None:
    if node.value:
        assign(run, node.target, scope, visit(run, node.value, scope))


def on_AugAssign(run: Flow, node: ast.AugAssign, scope: Scope) -> None:
    def changed(old: Any) -> Any:
        return operators.in_place(run, OPERATIONS[type(node.op)], old, visit(run, node.value, scope))

    def change_item(container: Any, key: Any) -> None:
        operators.set_item(run, container, key, changed(operators.get_item(run, container, key)))

    match node.target:
        case ast.Name(name):
            scope.assign(run, name, changed(scope.load(run, name)))
        case ast.Subscript(container, key):
            action = partial(change_item, visit(run, container, scope))
            run.split(visit(run, key, scope), action)
        case ast.Attribute(owner, name):
            target, name = visit(run, owner, scope), scope.spelled(name)
            set_attribute(run, target, name, changed(attribute(run, target, name)))


def on_Delete(run: Flow, node: ast.Delete, scope: Scope) -> None:
    for target in node.targets:
        if not isinstance(target, ast.Subscript):
            raise Declined("it deletes a name")
        operators.delete_item(run, visit(run, target.value, scope), visit(run, target.slice, scope))


def on_If(run: Flow, node: ast.If, scope: Scope) -> None:
    condition = test(run, node.test, scope)
    run.fork(condition, partial(block, run, node.body, scope), partial(block, run, node.orelse, scope))


def on_For(run: Flow, node: ast.For, scope: Scope) -> None:
    def loop(breaks: list[PathEnd]) -> None:
        def lap(item: Any) -> None:
            assign(run, node.target, scope, item)
            _lap(run, node.body, scope, breaks)

        each(run, visit(run, node.iter, scope), lap)
        block(run, node.orelse, scope)

    run.gather(loop)


def on_While(run: Flow, node: ast.While, scope: Scope) -> None:
    def laps(breaks: list[PathEnd], done: list[PathEnd]) -> None:
        for lap in range(_MOST_LAPS):
            run.fork(~test(run, node.test, scope), partial(run.leave, done))
            if lap % 16 == 15 and not run.can(run.space.true):
                raise PathEnded  # it may go on for ever, but only on deals that cannot occur
            _lap(run, node.body, scope, breaks)
        raise Declined("this loop may never end")

    def loop(breaks: list[PathEnd]) -> None:
        run.gather(partial(laps, breaks))
        block(run, node.orelse, scope)

    run.gather(loop)


def _lap(run: Flow, body: list[ast.stmt], scope: Scope, breaks: list[PathEnd]) -> None:
    def lap(continues: list[PathEnd]) -> None:
        scope.loops.append((breaks, continues))
        try:
            block(run, body, scope)
        finally:
            scope.loops.pop()

    run.space.keep_time()
    run.gather(lap)


def on_Break(run: Flow, node: ast.Break, scope: Scope) -> None:
    run.leave(scope.loops[-1][0])


def on_Continue(run: Flow, node: ast.Continue, scope: Scope) -> None:
    run.leave(scope.loops[-1][1])


def on_Import(run: Flow, node: ast.Import, scope: Scope) -> None:
    for alias in node.names:
        module = _imported(alias.name, scope)
        top = alias.name.partition(".")[0]
        scope.assign(run, alias.asname or top, module if alias.asname else _imported(top, scope))


def on_ImportFrom(run: Flow, node: ast.ImportFrom, scope: Scope) -> None:
    module = _imported("." * node.level + (node.module or ""), scope)
    for alias in node.names:
        scope.assign(run, alias.asname or alias.name, attribute(run, module, alias.name))


def on_Match(run: Flow, node: ast.Match, scope: Scope) -> None:
    subject = visit(run, node.subject, scope)

    def cases(done: list[PathEnd]) -> None:
        def body(case: ast.match_case) -> None:
            block(run, case.body, scope)
            run.leave(done)

        def take(case: ast.match_case, matcher: Matcher) -> None:
            for name, value in matcher.captured().items():
                scope.assign(run, name, value)
            run.fork(test(run, case.guard, scope) if case.guard else run.space.true, partial(body, case))

        for case in node.cases:
            matcher = Matcher(run, partial(visit, run, scope=scope))
            run.fork(matcher.fits(case.pattern, subject), partial(take, case, matcher))

    run.gather(cases)


@lru_cache(maxsize=1024)
def _mentions(node: ast.expr, name: str) -> bool:
    return any(isinstance(part, ast.Name) and part.id == name for part in ast.walk(node))


def _imported(name: str, scope: Scope) -> Any:
    if (module := import_hook.imported(name, scope.home.__globals__)) is None:
        raise Declined(f"it imports {name}")
    return module


def on_Assert(run: Flow, node: ast.Assert, scope: Scope) -> None:
    failed = ~test(run, node.test, scope)
    if run.traps and node.msg and not isinstance(node.msg, ast.Constant) and run.can(failed):
        raise Declined("it catches an assertion whose message is worked out")
    run.throw_if(failed, AssertionError)


def on_Raise(run: Flow, node: ast.Raise, scope: Scope) -> None:
    """Only the class of an exception is followed."""
    if not run.traps or not run.can(run.space.true):
        run.throw(Exception)  # the referee will say which
    match node:
        case ast.Raise(ast.Name() as kind, None) | ast.Raise(ast.Call(kind, [] | [ast.Constant()], []), None):
            [known] = _kinds((visit(run, kind, scope),))
            if not issubclass(known, UnicodeError):  # it needs more arguments
                run.throw(known)
    raise Declined("it catches an exception that is worked out")


def _kinds(value: Any) -> tuple[type[Exception], ...]:
    kinds = value if type(value) is tuple else (value,)
    if not all(
        type(kind) is type and issubclass(kind, Exception) and kind.__module__ == "builtins" for kind in kinds
    ):
        raise Declined("it raises or catches an exception that is not built in")
    return kinds


def on_Try(run: Flow, node: ast.Try, scope: Scope) -> None:
    if not node.finalbody:
        return _try(run, node, scope)
    returns, loops = scope.returns, scope.loops
    scope.returns, scope.loops = [], [([], [])]
    raised: list[PathEnd] = []
    ways: list[tuple[list[PathEnd], Any]] = [
        (raised, run.throw),
        (scope.returns, partial(run.leave, returns)),
    ]
    for caught, ends in zip(scope.loops[0], loops[-1] if loops else (), strict=False):
        ways.append((caught, partial(run.leave, ends)))
    ways.append((through := list[PathEnd](), lambda _: None))
    run.traps.append(raised)
    try:
        run.finish(partial(_try, run, node, scope), through)
    finally:
        run.traps.pop()
        scope.returns, scope.loops = returns, loops

    def last_of_all(go_on: Any, value: Any) -> None:
        block(run, node.finalbody, scope)
        go_on(value)

    done: list[PathEnd] = []
    for stopped, go_on in ways:
        for end in stopped:
            run.trail, run.store = end.trail, end.store
            run.finish(partial(last_of_all, go_on, end.value), done)
    run.rejoin(done)
    return None


def _try(run: Flow, node: ast.Try, scope: Scope) -> None:
    raised: list[PathEnd] = []

    def attempt() -> None:
        run.traps.append(raised)
        try:
            block(run, node.body, scope)
        finally:
            run.traps.pop()
        block(run, node.orelse, scope)

    def handle(kind: type[Exception]) -> None:
        for handler in node.handlers:
            if not handler.type or issubclass(kind, _kinds(visit(run, handler.type, scope))):
                if handler.name:
                    scope.assign(run, handler.name, UNSURE)
                block(run, handler.body, scope)
                return
        run.throw(kind)

    ends: list[PathEnd] = []
    run.finish(attempt, ends)
    for end in raised:
        run.trail, run.store = end.trail, end.store
        run.finish(partial(handle, end.value), ends)
    run.rejoin(ends)


_HANDLERS = {
    getattr(ast, name.removeprefix("on_")): handler
    for name, handler in (vars(expressions) | vars(classes) | globals()).items()
    if name.startswith("on_")
}


class Interpreter(Flow):
    """A node of the class `ast.X` is handled by the function `on_X(run, node, scope)`."""

    handlers = _HANDLERS
    call = functions.call
