"""Which parts of `me` a strategy reads. Histories that agree on those parts get the same answers."""

import ast
import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from hatlab.core.facts import types_in
from hatlab.core.story import Fact, StoryView
from hatlab.runtime.errors import Declined
from hatlab.stories.states.source import SEE_TOO_MUCH, Source

_PARTS = {"index", "params", "asked", "options", "roll", "told", "history"}


@dataclass(frozen=True)
class Controller:
    """A strategy that hatlab made, whose answers from now on depend on a history only through `memory_of`."""

    guess: Callable[[StoryView], Hashable]
    memory_of: Callable[[Sequence[Fact]], Hashable]

    def __call__(self, me: StoryView) -> Hashable:
        return self.guess(me)


@dataclass
class Reading:
    """`parts` are the attributes of `me` that are read.

    Of `me.told`, only the `facts` are read, unless that is `None`. Of `me.history`, only the length and the
    `last` so many entries are.
    """

    parts: set[str] = field(default_factory=set)
    facts: set[str] | None = field(default_factory=set)
    last: float = 0

    def memory_of(self, history: Sequence[Fact]) -> Hashable:
        """All of a history that can matter, now or after more facts. It needs `last` to be finite."""
        told = dict(history).items()
        kept = [*told] if self.facts is None else sorted(fact for fact in told if fact[0] in self.facts)
        if "history" in self.parts:
            kept += [("", len(history)), *history[max(len(history) - int(self.last), 0) :]]
        return *kept, *map(types_in, kept)


def reading_of(function: Callable[..., Any]) -> Reading | None:
    """`None` unless `me` is only read from, by the strategy and by the functions that it hands `me` to."""
    reading = Reading()
    try:
        _read(function, 0, reading, set())
    except Declined:
        return None
    return reading


def _read(function: Any, position: int, reading: Reading, seen: set[tuple[object, int]]) -> None:
    if (function, position) in seen:
        return
    seen.add((function, position))
    source = Source(function)
    parameters = [each.arg for each in (*source.tree.args.posonlyargs, *source.tree.args.args)]
    if position >= len(parameters) or source.bindings[me := parameters[position]] != 1:
        raise Declined
    above = {child: node for node in ast.walk(source.tree) for child in ast.iter_child_nodes(node)}
    for node, parent in above.items():
        if isinstance(node, ast.Name) and node.id in SEE_TOO_MUCH and source.is_builtin(node.id):
            raise Declined
        if not (isinstance(node, ast.Name) and node.id == me):
            continue
        match parent:
            case ast.Attribute(_, part, ast.Load()) if part in _PARTS:
                reading.parts.add(part)
                if part == "history":
                    reading.last = max(reading.last, _entries_read(parent, above[parent], source))
                elif part == "told" and reading.facts is not None:
                    fact = _fact_read(above[parent], above[above[parent]])
                    reading.facts = None if fact is None else reading.facts | {fact}
            case ast.Call(called, given) if node in given and type(source.global_at(called)) is FunctionType:
                if any(isinstance(each, ast.Starred) for each in given):
                    raise Declined
                _read(source.global_at(called), given.index(node), reading, seen)
            case _:
                raise Declined


def _fact_read(use: ast.AST, above: ast.AST) -> str | None:
    match use, above:
        case (ast.Subscript(_, ast.Constant(str(name))), _) | (
            ast.Compare(ast.Constant(str(name)), [ast.In() | ast.NotIn()]),
            _,
        ):
            return name
        case ast.Attribute(_, "get"), ast.Call(called, [ast.Constant(str(name)), *_]) if called is use:
            return name
    return None


def _entries_read(history: ast.AST, use: ast.AST, source: Source) -> float:
    match use:
        case ast.Subscript(_, ast.UnaryOp(ast.USub(), ast.Constant(int(back)))) if back:
            return back
        case ast.If(test) | ast.IfExp(test) | ast.UnaryOp(ast.Not(), test) if test is history:
            return 0
        case ast.Call(called) if source.global_at(called) is len:
            return 0
    return math.inf
