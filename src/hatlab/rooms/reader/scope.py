"""The state of the analysis: what all its parts share, and a frame for each function that is read."""

from __future__ import annotations

import ast
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from types import FunctionType, GeneratorType

from hatlab.rooms.reader.constants import ConstantReader
from hatlab.rooms.reader.values import NOTHING, TEXT, AbstractBox, Heap, Possible, not_understood, union
from hatlab.rooms.rules.protocol import Protocol
from hatlab.runtime.syntax import FunctionSyntax
from hatlab.runtime.usercode import is_users

Named = dict[str, Possible]


class Analysis(Heap, ABC):
    """The interface through which the parts of the reader call each other, and the state that they share."""

    def __init__(self, protocol: Protocol) -> None:
        super().__init__()
        self.protocol = protocol
        self.fields = {field.name: field for field in protocol.fields}
        self.constants = ConstantReader(self)
        self.line: tuple[str, int] | None = None

    @abstractmethod
    def attribute(self, value: Possible, name: str) -> Possible: ...

    @abstractmethod
    def call(self, callee: Possible, given: list[Possible], named: Named | None = None) -> Possible: ...

    @abstractmethod
    def call_unpacked(
        self, callee: Possible, given: list[Possible], rest: Possible, named: Named
    ) -> Possible: ...

    @abstractmethod
    def show_prisoner(self) -> None: ...


@dataclass(frozen=True)
class Function:
    """A function to read. `home` is its function object or, if it is nested, that of the outermost one."""

    syntax: FunctionSyntax
    home: FunctionType
    outer: Frame | None = None


class Frame:
    """The abstract frame of one function or comprehension, which holds what each of its names may be."""

    def __init__(self, reader: Analysis, function: Function) -> None:
        self.reader, self.function, self.outer = reader, function, function.outer
        syntax = function.syntax
        nodes = list(_own_nodes(syntax.body if isinstance(syntax.body, list) else [syntax.body]))
        self.yields = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes)
        self._assigned = {name for node in nodes if (name := _name_bound_by(node))}
        self._assigned -= {name for node in nodes if isinstance(node, ast.Nonlocal) for name in node.names}
        self.names = self._assigned | {each.arg for each in parameters(syntax.args)}
        self.packed: dict[str, dict[int | str, Possible]] = {}
        """What `*args` and `**kwargs` hold, kept apart so that a decorator can pass them on."""
        self._loops: dict[ast.AST, Frame] = {}

    def for_loop_in(self, node: ast.AST, targets: list[ast.expr]) -> Frame:
        if node not in self._loops:
            inner = self._loops[node] = Frame(self.reader, self.function)
            inner.outer, inner.names = self, {x for n in _own_nodes(targets) if (x := _name_bound_by(n))}
        return self._loops[node]

    def receive(self, given: list[Possible], named: dict[str, Possible]) -> None:
        arguments, reader = self.function.syntax.args, self.reader
        in_order = [each.arg for each in (*arguments.posonlyargs, *arguments.args)]
        by_name = [each.arg for each in (*arguments.args, *arguments.kwonlyargs)]
        values = {name: named[name] for name in by_name if name in named}
        values |= dict(zip(in_order, given, strict=False))
        for name in {*in_order, *by_name}:
            self.store(name, values.get(name, reader.get((self.function, name))))
        spare: list[Iterable[tuple[int | str, Possible]]] = [
            enumerate(given[len(in_order) :]),
            [(name, value) for name, value in named.items() if name not in by_name],
        ]
        for pack, pairs in zip((arguments.vararg, arguments.kwarg), spare, strict=True):
            if pack and pack.arg in self._assigned:
                raise not_understood(f"{pack.arg} is given a new value", "Use another name")
            if pack:
                parts = self.packed.setdefault(pack.arg, {})
                for key, value in pairs:
                    reader.add((self, pack.arg, key), value)
                    parts[key] = reader.get((self, pack.arg, key))

    def reach(self, node: ast.expr | ast.stmt) -> None:
        filename, line = self.function.home.__code__.co_filename, self.reader.line
        self.reader.site = node
        if line is None or is_users(filename) or line[0] == filename:
            self.reader.line = filename, node.lineno

    def give(self, value: Possible) -> None:
        self.reader.add((self, "return"), value)

    def emit(self, value: Possible) -> None:
        self.reader.put(AbstractBox(self, GeneratorType), value)

    def owner(self, name: str) -> Frame | None:
        return self if name in self.names else self.outer and self.outer.owner(name)

    def store(self, name: str, value: Possible) -> None:
        if (owner := self.owner(name)) is None or name in owner.packed:
            raise not_understood(f"{name} outlives the visit", "Keep what changes in a field")
        self.reader.add((owner, name), value)

    def load(self, name: str) -> Possible:
        reader, home = self.reader, self.function.home
        if name.startswith("__") and not name.endswith("__"):
            raise not_understood(f"Python may rename {name}", "Begin its name with one underscore")
        if (owner := self.owner(name)) and name in owner.packed:
            held, vararg = union(owner.packed[name].values()), owner.function.syntax.args.vararg
            if vararg and vararg.arg == name:
                return reader.make(tuple, held)
            reader.put(box := AbstractBox((owner, name), dict, shared=True), held | TEXT)
            return frozenset([box])
        if owner:
            return reader.get((owner, name))
        cells = dict(zip(home.__code__.co_freevars, home.__closure__ or (), strict=True))
        # mypy's cache drops this attribute, so it is known only to a first run.
        spaces = (home.__globals__, home.__builtins__)  # type: ignore[attr-defined, unused-ignore]
        try:
            found = cells[name].cell_contents if name in cells else next(x[name] for x in spaces if name in x)
        except (ValueError, StopIteration):
            return NOTHING  # a NameError, if it is ever reached
        return reader.constants.read(found, name)

    def mangled(self, name: str) -> str:
        """The real name of an attribute that is private to a class."""
        if not name.startswith("__") or name.endswith("__"):
            return name
        classes = re.sub(r"[^.]+\.<locals>\.", "", self.function.home.__code__.co_qualname).split(".")[:-1]
        return f"_{classes[-1].lstrip('_')}{name}" if classes and classes[-1].lstrip("_") else name


def parameters(arguments: ast.arguments) -> list[ast.arg]:
    packs = [each for each in (arguments.vararg, arguments.kwarg) if each]
    return [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs, *packs]


def _own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """All but the bodies of inner functions and the targets of comprehensions."""
    for node in nodes:
        yield node
        if isinstance(node, FunctionSyntax):
            yield from _own_nodes([node.args, *getattr(node, "decorator_list", [])])
        elif isinstance(node, ast.comprehension):
            yield from _own_nodes([node.iter, *node.ifs])
        else:
            yield from _own_nodes(ast.iter_child_nodes(node))


def _name_bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name, ast.Store() | ast.Del()) | ast.FunctionDef(name):
            return name
        case ast.MatchAs() | ast.MatchStar() | ast.ExceptHandler():
            return node.name
        case ast.alias():
            return node.asname or node.name.partition(".")[0]
    return None
