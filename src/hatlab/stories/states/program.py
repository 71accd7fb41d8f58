"""A function compiled so that it can pause, and be resumed any number of times (multi-shot continuations).

It can pause at each `Site`, and these are numbered in the order of the text. To pause, it hands over its live
variables and returns `PAUSED`. To resume, it is entered with the number of a site and those variables. Until
it has come to that site, it skips each statement that ends before it, and each branch and loop leads to it.
"""

import ast
import dis
from collections.abc import Callable, Sequence
from enum import EnumMeta
from types import CellType, CodeType, FunctionType
from typing import Any, Protocol

from hatlab.runtime.errors import Declined
from hatlab.runtime.state.reach import Reach
from hatlab.runtime.syntax import code_within
from hatlab.runtime.usercode import is_users, place
from hatlab.stories.states.flattening import WAITING, Flattener, Site, has_site
from hatlab.stories.states.liveness import Liveness, Use
from hatlab.stories.states.source import OURS, SEE_TOO_MUCH, Source, bound, in_scope, statements

PAUSED: Any = object()
UNSET: Any = object()
"""Stands for a live variable that has no value yet."""

_AT, _SAVED, _ITEM = (f"{OURS}{name}" for name in ("at", "saved", "item"))
_SEE_FRAMES = {"_getframe", "currentframe", "getrefcount"}
_METHODS = {*WAITING, "tell"}


class Point:
    """A site, with the names of its live variables. The cells of those that are `shared` come last."""

    def __init__(self, program: "Program", number: int, line: int, uses: dict[str, set[Use]]) -> None:
        self.program, self.number, self.line = program, number, line
        self.own = sorted(uses.keys() & program.variables - program.shared)
        self.shared = sorted(uses.keys() & program.shared)
        self.uses = [uses[name] for name in self.own] + [set(Use) for _ in self.shared]


Frame = tuple[Point, Sequence[Any]]


class Runner(Protocol):
    """What compiled code calls on."""

    frames: list[Frame]
    stops_at_checkpoint: bool

    def call(self, function: Any, /, *arguments: Any, **named: Any) -> Any: ...

    def resume(self) -> Any: ...

    def use_of_argument(self, function: object, position: int) -> frozenset[Use]: ...


class Program:
    def __init__(self, source: Source, runner: Runner) -> None:
        self.source, tree = source, source.tree
        body = tree.body if isinstance(tree.body, list) else statements("return IT", tree.body, IT=tree.body)
        body = [_Plainer().visit(statement) for statement in body]
        scope = [node for part in (tree.args, *body) for node in in_scope(part)]
        if any(isinstance(node, ast.Yield | ast.YieldFrom | ast.Await | ast.ClassDef) for node in scope):
            raise Declined("it is a generator, or defines a class")
        free = set(source.cells)
        self.variables = {name for node in scope for name in bound(node)} - free
        self.shared = free | (self.variables & _names_in_closures(scope, source))
        body = Flattener(source, self.shared).block(body)
        self.variables |= {name for part in body for node in in_scope(part) for name in bound(node)} - free
        self._liveness = Liveness(source, body, self.shared, runner.use_of_argument)
        self._points: list[Point] = []
        given = {"run": runner, "paused": PAUSED, "unset": UNSET, "next": next, "locals": locals}
        self._names = {key: source.name_for(value) for key, value in given.items()}
        body = self._guarded(body)
        self.can_pause = bool(self._points)
        self._start = source.compiled(tree.args, [*self._opening(free, f"{_AT} = 0"), *body])
        arguments = statements(f"lambda {_AT}, {_SAVED}: 0", tree)[0].value.args
        opening = self._opening(self.shared, "\n".join(map(_restoring, self._points)).format(**self._names))
        self._resume = source.compiled(arguments, [*opening, *body], [*self.shared])
        self._resume_plainly = None if self.shared else self._with_cells({})

    def start(self, function: FunctionType) -> Callable[..., Any]:
        """What to call in place of a function that has this program's source."""
        return self.source.closed(self._start, function)

    def resume(self, point: Point, values: Sequence[Any]) -> Any:
        if self._resume_plainly:
            return self._resume_plainly(point.number, values)
        own = len(point.own)
        return self._with_cells(dict(zip(point.shared, values[own:], strict=True)))(
            point.number, values[:own]
        )

    def use_of_argument(self, position: int) -> frozenset[Use]:
        parameters = [each.arg for each in (*self.source.tree.args.posonlyargs, *self.source.tree.args.args)]
        if position >= len(parameters) or parameters[position] in self.shared:
            return frozenset(Use)
        return frozenset(use for name, use in self._liveness.at_start if name == parameters[position])

    def _with_cells(self, live: dict[str, CellType]) -> FunctionType:
        cells = self.source.cells | {name: CellType() for name in self.shared} | live
        closure = tuple(map(cells.__getitem__, self._resume.co_freevars))
        return FunctionType(self._resume, self.source.function.__globals__, None, None, closure)

    def _opening(self, outer: set[str], text: str) -> list[ast.stmt]:
        return statements(f"nonlocal {', '.join(outer)}\n{text}" if outer else text, self.source.tree)

    def _guarded(self, body: Sequence[ast.stmt]) -> list[ast.stmt]:
        """Each statement is run if the run is under way, or if the site to resume at is not past it."""
        guarded: list[Any] = []
        plain = None
        for statement in body:
            if has_site(statement):
                inner, plain = self._resumable(statement), None
                guarded += statements(f"if {_AT} <= {len(self._points)}: pass", statement)
                guarded[-1].body = inner
            elif plain:
                plain.append(statement)
            else:
                guarded += statements(f"if not {_AT}: pass", statement)
                plain = guarded[-1].body = [statement]
        return guarded

    def _resumable(self, node: Any) -> list[ast.stmt]:
        if isinstance(node, Site):
            return self._pausing(node)
        if isinstance(node, ast.For):
            more = "({item} := {next}(OVER, {unset})) is not {unset}".format(item=_ITEM, **self._names)
            [loop] = statements(f"while {more}: TARGET = {_ITEM}", node, OVER=node.iter, TARGET=node.target)
            loop.body, loop.orelse, node = loop.body + node.body, node.orelse, loop
        node.body = self._guarded(node.body)
        test = f"{_AT} <= {len(self._points)} if {_AT} else TEST"
        node.test, node.orelse = statements(test, node, TEST=node.test)[0].value, self._guarded(node.orelse)
        return [node]

    def _pausing(self, site: Site) -> list[ast.stmt]:
        uses: dict[str, set[Use]] = {}
        for name, use in self._liveness.after[site]:
            uses.setdefault(name, set()).add(use)
        self._points.append(point := Point(self, len(self._points) + 1, site.lineno, uses))
        run, paused, unset, _, variables = self._names.values()
        [call] = statements(f"{paused} if {run}.stops_at_checkpoint else None", site)
        if isinstance(site.value, ast.Call):
            [call] = statements(f"{run}.call(CALLED)", site, CALLED=site.value.func)
            call.value.args += site.value.args
            call.value.keywords = site.value.keywords
        cells = "".join(f"(lambda: {name}).__closure__[0], " for name in point.shared)
        own = "".join(f"{name}, " for name in point.own)
        carefully = "".join(f"{variables}().get({name!r}, {unset}), " for name in point.own)
        result = bound(site.targets[0])[0]
        text = f"""
{result} = {run}.resume() if {_AT} else CALL
{_AT} = 0
if {result} is {paused}:
    try: {_SAVED} = ({own}{cells})
    except {self.source.name_for(NameError)}: {_SAVED} = ({carefully}{cells})
    {run}.frames.append(({self.source.name_for(point)}, {_SAVED}))
    return {paused}"""
        return statements(text, site, CALL=call.value)


def _restoring(point: Point) -> str:
    unsetting = "".join(f"\n    if {name} is {{unset}}: del {name}" for name in point.own)
    return f"if {_AT} == {point.number}:\n    [{', '.join(point.own)}] = {_SAVED}{unsetting}"


class _Plainer(ast.NodeTransformer):
    """Takes out a function's own annotations of variables, and its `nonlocal` statements."""

    def visit(self, node: ast.AST) -> Any:
        match node:
            case ast.AnnAssign(target, _, ast.expr() as value):
                return ast.copy_location(ast.Assign([target], value), node)
            case ast.AnnAssign() | ast.Nonlocal():
                return ast.copy_location(ast.Pass(), node)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.expr():
                return node
        return self.generic_visit(node)


def _names_in_closures(scope: Sequence[ast.AST], source: Source) -> set[str]:
    """The names in inner functions. A `key=lambda` for sorting is left out, since nothing keeps it."""
    keys = {
        each.value
        for call in scope
        if isinstance(call, ast.Call) and any(source.global_at(call.func) is f for f in (sorted, min, max))
        for each in call.keywords
        if each.arg == "key"
    }
    inner = [node for node in scope if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)]
    parts = [part for node in inner if node not in keys for part in ast.walk(node) if part is not node]
    return {name for part in parts for name in ([part.id] if isinstance(part, ast.Name) else bound(part))}


def obstacle_in(reach: Reach) -> tuple[str, str] | None:
    """Code within reach that rules out pausing the story at all: its place, and what is there."""
    for function in reach.found:
        if type(function) is FunctionType and is_users(function.__code__.co_filename):
            for code in (function.__code__, *code_within(function.__code__)):
                if found := _obstacle(code, function):
                    return place(code.co_filename, found[0]), found[1]
    if reach.may_draw or reach.iterators:
        return reach.first_line, "it reaches a library or an iterator that may keep state"
    return None


def _obstacle(code: CodeType, function: FunctionType) -> tuple[int | None, str] | None:
    if code.co_name in _METHODS and code.co_varnames[:1] == ("self",):
        return code.co_firstlineno, f"a method is called {code.co_name}, as one of the warden's is"
    if code.co_qualname.startswith("__create_fn__"):  # a method that a dataclass is given
        return None
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for at, step in enumerate(steps):
        line, name = step.positions and step.positions.lineno, step.argval
        match step.opname:
            case "STORE_GLOBAL" | "DELETE_GLOBAL":
                return line, f"it sets the global {name}"
            case "LOAD_GLOBAL" if name in SEE_TOO_MUCH and name not in function.__globals__:
                return line, f"it uses {name}"
            case "LOAD_ATTR" | "LOAD_METHOD" if name in _SEE_FRAMES:
                return line, f"it uses {name}"
            case "IS_OP" if steps[at - 1].opname not in ("LOAD_CONST", "LOAD_COMMON_CONSTANT"):
                owner, member = steps[at - 2 : at]
                is_global = (owner.opname, member.opname) == ("LOAD_GLOBAL", "LOAD_ATTR")
                if not (is_global and isinstance(function.__globals__.get(owner.argval), EnumMeta)):
                    return line, "it compares two values with `is`"
    return None
