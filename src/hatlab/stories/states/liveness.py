"""Live-variable analysis: what the rest of a function may do with each variable, from each place on.

A variable that is not read again is no part of a state. Two finer facts come from the same backward pass.
A list that is never changed again need not be copied. A set whose order is never seen can be copied, which
does not keep the order.
"""

import ast
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from hatlab.stories.states.flattening import WAITING, Site
from hatlab.stories.states.source import COMPREHENSIONS, Source, bound


class Use(Enum):
    READ = auto()
    CHANGE = auto()
    """The value may be changed, or handed to something that could change it."""
    ORDER = auto()
    """If the value is a set, its order may be seen."""


Uses = frozenset[tuple[str, Use]]

_ANY, _LOOK = frozenset(Use), frozenset({Use.READ})
_SCAN, _EDIT = _LOOK | {Use.ORDER}, _LOOK | {Use.CHANGE}
_FUNCTIONS = {
    **dict.fromkeys(("len", "bool", "sorted", "min", "max", "sum", "any", "all"), _LOOK),
    **dict.fromkeys(("list", "tuple", "set", "frozenset", "dict", "enumerate", "zip", "reversed"), _SCAN),
}
_METHODS = {
    **dict.fromkeys(("index", "count", "get", "issubset", "issuperset", "isdisjoint"), _LOOK),
    **dict.fromkeys(("copy", "keys", "values", "items"), _SCAN),
    **dict.fromkeys(("add", "discard", "remove", "update", "clear"), _EDIT),
}


class _Exits(NamedTuple):
    """What is live where `break` and `continue` lead."""

    broken: Uses = frozenset()
    continued: Uses = frozenset()


class Liveness:
    """The uses still to come, at the function's start (`at_start`) and after each site (`after`).

    Assigning to a `shared` variable does not end its life: it is live while any mention of it is to come.
    `of_argument(function, position)` says what a helper may do with an argument.
    """

    def __init__(
        self,
        source: Source,
        body: Sequence[ast.stmt],
        shared: set[str],
        of_argument: Callable[[object, int], frozenset[Use]],
    ) -> None:
        self._source, self._shared, self._of_argument = source, shared, of_argument
        self.after: dict[Site, Uses] = {}
        self.at_start = self._block(body, frozenset(), _Exits())

    def _block(self, body: Sequence[ast.stmt], live: Uses, exits: _Exits) -> Uses:
        for statement in reversed(body):
            live = self._before(statement, live, exits)
        return live

    def _before(self, node: ast.stmt, live: Uses, exits: _Exits) -> Uses:
        match node:
            case ast.Assign(targets, value):
                live = self._before_setting(targets, live)
                if isinstance(node, Site):
                    self.after[node] = live
                return live.union(self._uses(value))
            case ast.AugAssign(ast.Name(name), _, value):
                return live.union(self._uses(value), ((name, use) for use in _EDIT))
            case ast.Return() | ast.Raise():
                return frozenset(self._uses(node))
            case ast.Break():
                return exits.broken
            case ast.Continue():
                return exits.continued
            case ast.If(test, body, otherwise):
                either = self._block(body, live, exits) | self._block(otherwise, live, exits)
                return either.union(self._uses(test, _LOOK))
            case ast.For() | ast.While():
                return self._before_loop(node, live, exits)
            case ast.FunctionDef(name):
                live = self._before_setting([ast.Name(name, ast.Store())], live)
            case _ if any(isinstance(part, ast.Break | ast.Continue) for part in ast.walk(node)):
                live = live.union(*exits)
        return live.union(self._uses(node))

    def _before_loop(self, loop: ast.For | ast.While, live: Uses, exits: _Exits) -> Uses:
        head = self._block(loop.orelse, live, exits)
        if isinstance(loop, ast.For):
            head, targets = head.union(self._uses(loop.iter, _SCAN)), [loop.target]
        elif isinstance(loop.test, ast.Constant) and loop.test.value:
            head, targets = frozenset(), []
        else:
            head, targets = head.union(self._uses(loop.test, _LOOK)), []
        while True:
            turn = self._before_setting(targets, self._block(loop.body, head, _Exits(live, head)))
            if turn <= head:
                return head
            head |= turn

    def _before_setting(self, targets: Sequence[ast.expr], live: Uses) -> Uses:
        names = {name for target in targets for name in _set_by(target)} - self._shared
        kept = frozenset(each for each in live if each[0] not in names)
        return kept.union(*map(self._uses, targets))

    def _uses(self, node: ast.AST, how: frozenset[Use] = _ANY) -> Iterator[tuple[str, Use]]:
        """`how` is what is done with the value of the node."""
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store):
            yield from ((node.id, use) for use in how)
        elif isinstance(node, COMPREHENSIONS):
            own = {name for clause in node.generators for name in _set_by(clause.target)}
            yield from self._uses(node.generators[0].iter, _SCAN)
            for part in ast.iter_child_nodes(node):
                yield from (each for each in self._uses(part) if each[0] not in own)
        else:
            yield from ((name, Use.READ) for name in bound(node) if name in self._shared)
            if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
                yield from ((node.target.id, use) for use in _ANY)
            gentle = self._gentle_uses(node)
            for part in ast.iter_child_nodes(node):
                yield from self._uses(part, gentle.get(part, how if isinstance(node, ast.keyword) else _ANY))

    def _gentle_uses(self, node: ast.AST) -> dict[ast.AST, frozenset[Use]]:
        """The operands whose uses are known, with those uses. Any other may be used in every way."""
        match node:
            case ast.Subscript(of, _, ast.Load()) | ast.UnaryOp(ast.Not(), of) | ast.IfExp(of):
                return {of: _LOOK}
            case ast.Compare(first, _, others):
                return dict.fromkeys((first, *others), _LOOK)
            case ast.BinOp(first, _, second):
                return {first: _SCAN, second: _SCAN}
            case ast.Starred(of, ast.Load()) | ast.comprehension(_, of):
                return {of: _SCAN}
            case ast.Attribute(of, method, ast.Load()) if method in _METHODS:
                return {of: _METHODS[method]}
            case ast.Call(ast.Attribute(attr=method), given, named) if method in {*WAITING, "tell"}:
                return dict.fromkeys((*given, *named), _LOOK)  # the warden sorts a set of options
            case ast.Call(ast.Name(name), given, named) if name in _FUNCTIONS and self._source.is_builtin(
                name
            ):
                if len(given) == 1 or name in ("zip", "enumerate"):  # max(a, b) gives a or b itself
                    return dict.fromkeys(given, _SCAN if named else _FUNCTIONS[name])
            case ast.Call(called, given) if not any(isinstance(each, ast.Starred) for each in given):
                helper = self._source.global_at(called)
                return {each: self._of_argument(helper, at) | _LOOK for at, each in enumerate(given)}
        return {}


def _set_by(target: ast.expr) -> Iterator[str]:
    if isinstance(target, ast.Name):
        yield target.id
    elif isinstance(target, ast.Starred):
        yield from _set_by(target.value)
    elif isinstance(target, ast.Tuple | ast.List):
        for part in target.elts:
            yield from _set_by(part)
