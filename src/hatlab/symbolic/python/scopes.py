"""Where names live, and how arguments become variables."""

from __future__ import annotations

import ast
import builtins
import inspect
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from types import FunctionType
from typing import Any

from hatlab.runtime.errors import Declined
from hatlab.runtime.syntax import FunctionSyntax
from hatlab.runtime.usercode import place
from hatlab.symbolic.python.flow import Flow, PathEnd
from hatlab.symbolic.python.outside import adopt

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

_P = inspect.Parameter


@dataclass(eq=False)
class Scope:
    """One call, or one comprehension. `home` is the real function whose source holds it."""

    home: FunctionType
    names: frozenset[str]
    parent: Scope | None
    returns: list[PathEnd] = field(default_factory=list)
    loops: list[tuple[list[PathEnd], list[PathEnd]]] = field(default_factory=list)  # breaks, and continues
    first: str | None = None  # the argument that super() takes
    give: Callable[[Any], Any] = field(init=False)  # in a generator, what takes each item

    def owner(self, name: str) -> Scope | None:
        scope: Scope | None = self
        while scope and name not in scope.names:
            scope = scope.parent
        return scope

    def load(self, run: Flow, name: str) -> Any:
        if owner := self.owner(name):
            return run.read((owner, name))
        home = self.home
        try:
            if name in (free := home.__code__.co_freevars):
                return adopt(run.space, (home.__closure__ or ())[free.index(name)].cell_contents)
            found = home.__globals__ if name in home.__globals__ else vars(builtins)
            return adopt(run.space, found[name])
        except (KeyError, ValueError):
            run.throw(NameError)

    def assign(self, run: Flow, name: str, value: Any) -> None:
        if not (owner := self.owner(name)):
            raise Declined(f"it changes {name}, which outlives the call; keep it in a local variable")
        run.store[owner, name] = value

    def spelled(self, name: str) -> str:
        """An attribute's real name: within `class Hat`, `__color` is `_Hat__color`."""
        if not name.startswith("__") or name.endswith("__"):
            return name
        path = self.home.__code__.co_qualname.split(".")
        classes = [one for one, after in pairwise(path) if "<" not in one and after != "<locals>"]
        owner = classes[-1].lstrip("_") if classes else ""
        return f"_{owner}{name}" if owner else name

    def close(self, run: Flow, node: ast.AST) -> None:
        """Forget the variables if nothing can still read them, which keeps forks cheap."""
        if not _may_be_captured(node):
            for name in self.names:
                run.store.pop((self, name), None)


@dataclass(frozen=True, eq=False)
class Closure:
    """A function to interpret: a real one, or one that the program defined."""

    syntax: FunctionSyntax
    home: FunctionType
    parent: Scope | None
    defaults: dict[str, Any]
    binds = True  # in a class, it is a method


def place_in(function: FunctionType, line: int) -> str:
    """Nothing for a library's function: the user's line that called it says more."""
    module = function.__globals__.get("__name__", "")
    is_library = module.startswith(f"{__package__}.") or module.partition(".")[0] in sys.stdlib_module_names
    return "" if is_library else place(function.__code__.co_filename, line)


def default_names(syntax: FunctionSyntax) -> list[str]:
    """The positional arguments that have defaults."""
    names = [each.arg for each in (*syntax.args.posonlyargs, *syntax.args.args)]
    return names[len(names) - len(syntax.args.defaults) :]


@lru_cache(maxsize=1024)
def signature_of(syntax: FunctionSyntax) -> inspect.Signature:
    """Every argument is optional here; the caller fills in the real defaults."""
    given = syntax.args
    groups = (
        (given.posonlyargs, _P.POSITIONAL_ONLY, None),
        (given.args, _P.POSITIONAL_OR_KEYWORD, None),
        ([given.vararg], _P.VAR_POSITIONAL, _P.empty),
        (given.kwonlyargs, _P.KEYWORD_ONLY, None),
        ([given.kwarg], _P.VAR_KEYWORD, _P.empty),
    )
    return inspect.Signature(
        [_P(each.arg, kind, default=default) for group, kind, default in groups for each in group if each]
    )


@lru_cache(maxsize=1024)
def local_names(node: FunctionSyntax | Comprehension) -> frozenset[str]:
    if isinstance(node, Comprehension):
        parts = [part for loop in node.generators for part in ast.walk(loop.target)]
        return frozenset(part.id for part in parts if isinstance(part, ast.Name) and _is_bound(part))
    body = node.body if isinstance(node.body, list) else [node.body]
    return frozenset(signature_of(node).parameters) | bound_in(body)


def bound_in(body: list[Any]) -> frozenset[str]:
    names, shared = set(), set()
    for part in _own_nodes(body):
        match part:
            case ast.Name(name) if _is_bound(part):
                names.add(name)
            case ast.alias(name, other_name):
                names.add(other_name or name.partition(".")[0])
            case ast.Nonlocal(listed):
                shared.update(listed)
            case ast.Global() | ast.AsyncFunctionDef():
                raise Declined(f"it cannot follow '{ast.unparse(part).split()[0]}'; pass values as arguments")
            case ast.FunctionDef() | ast.ExceptHandler() | ast.MatchAs() | ast.MatchStar() if part.name:
                names.add(part.name)
            case ast.ClassDef(name) | ast.MatchMapping(rest=str(name)):
                names.add(name)
    return frozenset(names - shared)


@lru_cache(maxsize=1024)
def is_generator(node: FunctionSyntax) -> bool:
    """A generator runs its caller's loop at each `yield`, so no `try` of its own may be open there."""
    if not _yields(body := node.body if isinstance(node.body, list) else [node.body]):
        return False
    for part in _own_nodes(body):
        if (isinstance(part, ast.Try) and _yields([part])) or (isinstance(part, ast.Return) and part.value):
            raise Declined("it cannot follow a generator that yields within 'try', or returns a value")
    if isinstance(node, ast.Lambda):
        raise Declined("it cannot follow a lambda that yields")
    return True


def _yields(nodes: list[Any]) -> bool:
    return any(isinstance(part, ast.Yield | ast.YieldFrom) for part in _own_nodes(nodes))


def _is_bound(name: ast.Name) -> bool:
    return not isinstance(name.ctx, ast.Load)


def _own_nodes(nodes: list[Any]) -> Iterator[ast.AST]:
    """The nodes whose names a function binds: not those of inner functions, nor a comprehension's targets."""
    for node in nodes:
        yield node
        inner: list[ast.AST]
        if isinstance(node, FunctionSyntax):
            inner = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
        elif isinstance(node, ast.ClassDef):
            inner = [*node.bases, *node.decorator_list]
        elif isinstance(node, ast.comprehension):
            inner = [node.iter, *node.ifs]
        else:
            inner = list(ast.iter_child_nodes(node))
        yield from _own_nodes(inner)


@lru_cache(maxsize=1024)
def _may_be_captured(node: ast.AST) -> bool:
    return any(
        isinstance(part, FunctionSyntax | ast.GeneratorExp) for part in ast.walk(node) if part is not node
    )
