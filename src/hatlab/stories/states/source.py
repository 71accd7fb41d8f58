"""A function's syntax tree, what is known of its names, and the way back to a function."""

import __future__

import ast
import builtins
import copy
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

from hatlab.runtime.errors import Declined
from hatlab.runtime.syntax import FunctionSyntax, syntax_of

OURS = "_hatlab_"
"""The start of every name that is added to a story."""

SEE_TOO_MUCH = {"locals", "vars", "dir", "globals", "eval", "exec", "id"}
"""Built-in functions by which code could tell that it has been rewritten."""

COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class Source:
    """`tree` is a copy, to be changed. `bindings` counts where each name is set, in any scope within it.

    `argument` names the one positional parameter, if there is just one and it is never set again.
    """

    def __init__(self, function: Callable[..., Any], tree: FunctionSyntax | None = None) -> None:
        if type(function) is not FunctionType or not (tree := tree or syntax_of(function)):
            raise Declined("its source cannot be read")
        # A class mangles private names, and would not do so again.
        if re.search(rf"{OURS}|(\.|\b)__\w", ast.unparse(tree)):
            raise Declined("it has a name that begins with two underscores")
        self.function, self.tree = function, copy.deepcopy(tree)
        self.bindings = Counter(name for node in ast.walk(tree) if node is not tree for name in bound(node))
        positional = [each.arg for each in (*tree.args.posonlyargs, *tree.args.args)]
        self.argument = positional[0] if len(positional) == 1 == self.bindings[positional[0]] else ""
        self.cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))

    @property
    def ours(self) -> set[str]:
        """The names that `name_for` has given out."""
        return {name for name in self.cells if name.startswith(OURS)}

    def is_builtin(self, name: str) -> bool:
        elsewhere = self.bindings, self.cells, self.function.__globals__
        return hasattr(builtins, name) and not any(name in each for each in elsewhere)

    def global_at(self, node: ast.expr) -> object:
        """What a global's name or a module's attribute stands for, and `None` for anything else."""
        match node:
            case ast.Name(name) if name not in self.bindings and name not in self.cells:
                return self.function.__globals__.get(name, getattr(builtins, name, None))
            case ast.Attribute(of, name) if isinstance(module := self.global_at(of), ModuleType):
                return getattr(module, name, None)
        return None

    def whole_parameters(self, params: Mapping[str, Any]) -> dict[str, int]:
        """Those that are integers, and are never set again."""
        values = {**(self.function.__kwdefaults__ or {}), **params}
        names = [each.arg for each in self.tree.args.kwonlyargs if self.bindings[each.arg] == 1]
        return {name: values[name] for name in names if type(values.get(name)) is int}

    def name_for(self, value: object) -> str:
        """A name by which the rebuilt function can reach this value."""
        self.cells[name := f"{OURS}{len(self.cells)}"] = CellType(value)
        return name

    def compiled(self, arguments: ast.arguments, body: list[ast.stmt], free: Sequence[str] = ()) -> CodeType:
        """A function with the first one's lines. The names in `cells` and `free` are its closure."""
        old = self.function.__code__
        [outer] = statements(f"def outer({', '.join({*self.cells, *free})}):\n def {OURS}(): pass", self.tree)
        outer.body[0].args, outer.body[0].body = arguments, body
        module = ast.fix_missing_locations(ast.Module([outer], []))
        flags = old.co_flags & __future__.annotations.compiler_flag
        code: CodeType = compile(module, old.co_filename, "exec", flags, dont_inherit=True)
        for _ in range(2):
            code = [each for each in code.co_consts if isinstance(each, CodeType)][-1]
        return code.replace(co_name=old.co_name, co_qualname=old.co_qualname)

    def closed(self, code: CodeType, like: FunctionType) -> FunctionType:
        """Compiled code as a function, with the defaults and the closure of one that has this source."""
        cells = self.cells | dict(zip(like.__code__.co_freevars, like.__closure__ or (), strict=True))
        closure = tuple(map(cells.__getitem__, code.co_freevars))
        new = FunctionType(code, like.__globals__, like.__name__, like.__defaults__, closure)
        new.__kwdefaults__ = like.__kwdefaults__
        return new


def bound(node: ast.AST) -> list[str]:
    """The names that this very node sets."""
    match node:
        case ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name) | ast.MatchMapping(rest=str(name)):
            return [name]
        case ast.Global(names) | ast.Nonlocal(names):
            return names
        case ast.alias():
            return [node.asname or node.name.partition(".")[0]]
    return [named] if isinstance(named := getattr(node, "name", None), str) else []


def in_scope(node: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, without the insides of functions, or the targets of comprehensions."""
    yield node
    if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
        for child in ast.iter_child_nodes(node):
            if not (isinstance(node, ast.comprehension) and child is node.target):
                yield from in_scope(child)


def statements(text: str, at: ast.AST, **parts: ast.expr) -> list[Any]:
    """New code, placed on the line of the old. Each of `parts` replaces the name that is its key."""

    class Filling(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return parts.get(node.id, node)

    module = ast.parse(text)
    for node in ast.walk(module):
        ast.copy_location(node, at)
    return (Filling().visit(module) if parts else module).body
