"""Bounds on the scores of a story that is too large to unfold, found from its code alone.

Type inference first tries to show that the story returns only a win or a loss. Otherwise the range comes from
symbolic execution, in `stories/symbolic/relaxation`.
"""

import ast
import bisect
import builtins
import collections
import dis
import fractions
import functools
import heapq
import itertools
import math
import operator
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from types import FunctionType
from typing import NamedTuple

from hatlab.core.story import Story
from hatlab.runtime.errors import Declined
from hatlab.runtime.state.reach import Reach
from hatlab.runtime.syntax import code_within
from hatlab.runtime.usercode import is_users
from hatlab.stories.states.source import Source
from hatlab.stories.symbolic.relaxation import extreme_scores
from hatlab.symbolic.values import is_enum, is_plain

_LIBRARY = {
    id(each)
    for module in (bisect, builtins, collections, fractions, functools, heapq, itertools, math, operator)
    for each in (module, *(value for name, value in vars(module).items() if not name.startswith("_")))
}
_CONTAINERS = list, tuple, set, frozenset, dict
_MAKE_CLASSES = {"type", "eval", "exec", "globals", "vars", "getattr", "open"}
_MAKE_CLASSES |= {"LOAD_BUILD_CLASS", "IMPORT_NAME"}


class ScoreRange(NamedTuple):
    """No run scores below `least` or above `most`, whatever the answers, so dice make no difference.

    An end need not be reached, and is `None` if it is not known. Then `reason` says why not.
    """

    least: Fraction | None
    most: Fraction | None
    reason: str


def score_range(story: Story, seconds: float) -> ScoreRange:
    with suppress(Declined):
        if _Returns(story).are_truth_values():
            return ScoreRange(Fraction(0), Fraction(1), "the story returns only a win or a loss")
    try:
        least, most = extreme_scores(story, seconds)
    except Declined as declined:
        return ScoreRange(None, None, f"the range of the scores is not known: {declined}")
    return ScoreRange(least, most, f"whatever the answers, every run scores from {least} to {most}")


class _Returns:
    """Type inference on the syntax tree, without regard to the order of statements.

    Here a truth value is 0, 1 or something that is no score at all, such as the `None` of a missing `return`.
    """

    def __init__(self, story: Story) -> None:
        self._source = source = Source(story.function)
        code = source.function.__code__
        self._locals = {*code.co_varnames, *code.co_cellvars}
        (reach := Reach()).add("", [story.function, *story.params.values()])
        self._compares_plainly = all(map(_is_ordinary, reach.found))
        self._assigned: defaultdict[str, list[ast.expr]] = defaultdict(list)
        self._helpers: dict[str, ast.FunctionDef] = {}
        self._assumed: set[ast.AST] = set()
        for node in ast.walk(source.tree):
            match node:
                case ast.Assign([ast.Name(name)], value) | ast.AugAssign(
                    ast.Name(name), ast.BitAnd() | ast.BitOr() | ast.BitXor(), value
                ):
                    self._assigned[name].append(value)
                case ast.FunctionDef(name, decorator_list=[]) if node is not source.tree:
                    self._helpers[name] = node

    def are_truth_values(self) -> bool:
        tree = self._source.tree
        return self._all(tree.body) if isinstance(tree, ast.Lambda) else self._all(*_returned(tree))

    def _all(self, *nodes: ast.expr) -> bool:
        """One that is met again is assumed to be a truth value, as in a proof by induction."""
        new = [node for node in nodes if node not in self._assumed]
        self._assumed.update(new)
        return all(map(self._is_truth_value, new))

    def _is_truth_value(self, node: ast.expr) -> bool:
        bindings = self._source.bindings
        match node:
            case ast.Constant(value):
                return value in (0, 1)
            case ast.UnaryOp(ast.Not()):
                return True
            case ast.Compare(ops=ops):
                always = ast.Is, ast.IsNot, ast.In, ast.NotIn
                return self._compares_plainly or all(isinstance(op, always) for op in ops)
            case ast.BoolOp(values=values):
                return self._all(*values)
            case ast.IfExp(_, one, other) | ast.BinOp(one, ast.BitAnd() | ast.BitOr() | ast.BitXor(), other):
                return self._all(one, other)
            case ast.Name(name) if name in self._locals:
                return len(self._assigned[name]) == bindings[name] and self._all(*self._assigned[name])
            case ast.Call(ast.Name(name)) if name in self._locals and name in self._helpers:
                return bindings[name] == 1 and self._all(*_returned(self._helpers[name]))
            case ast.Call(ast.Name("all" | "any" | "bool" as name)):
                return self._source.is_builtin(name)
            case ast.Call(ast.Name("int"), [value], []):
                return self._source.is_builtin("int") and self._all(value)
        return False


def _returned(node: ast.AST) -> Iterator[ast.expr]:
    """By this function, and not by those within it."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Return) and child.value:
            yield child.value
        elif not isinstance(child, ast.FunctionDef):
            yield from _returned(child)


def _is_ordinary(value: object) -> bool:
    """Whether this is no class with code of the user's, whose `==` or `<` might return any number."""
    if type(value) is FunctionType and is_users(value.__code__.co_filename):
        codes = value.__code__, *code_within(value.__code__)
        steps = {step.opname for code in codes for step in dis.get_instructions(code)}
        return _MAKE_CLASSES.isdisjoint(steps.union(*(code.co_names for code in codes)))
    return type(value) in _CONTAINERS or id(value) in _LIBRARY or is_plain(value) or is_enum(value)
