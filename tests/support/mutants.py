"""Token protocols with one small change to their code."""

import ast
import inspect
import random
from pathlib import Path

from hatlab.catalogue.bulb import _tokens
from hatlab.rooms.exact.proof import ModelChecker
from hatlab.runtime.errors import HatlabError
from hatlab.runtime.usercode import remember_source
from support.protocols import built_in, ready

_SWAPS = {
    ast.Add: [ast.Sub], ast.Sub: [ast.Add], ast.Mod: [ast.FloorDiv], ast.FloorDiv: [ast.Mod],
    ast.BitAnd: [ast.BitOr], ast.And: [ast.Or], ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt], ast.LtE: [ast.Lt], ast.Gt: [ast.GtE, ast.Lt], ast.GtE: [ast.Gt, ast.Eq],
    ast.Eq: [ast.GtE, ast.LtE, ast.NotEq], ast.NotEq: [ast.Eq],
}  # fmt: skip


def mutants(name, players, params, most=None):
    """Each comes with its change in words. Those that cannot even be set up are left out."""
    original = built_in(name)
    shared = "from hatlab.catalogue.bulb._tokens import"
    lines = Path(_tokens.__file__).with_name(f"{name.replace('-', '_')}.py").read_text().splitlines(True)
    own = [line for line in lines if not line.startswith(shared)]
    tree = ast.parse(inspect.getsource(_tokens) + "".join(own))
    methods = [
        method
        for node in tree.body
        if isinstance(node, ast.ClassDef) and node.name in [base.__name__ for base in original.__mro__]
        for method in node.body
        if isinstance(method, ast.FunctionDef) and not method.decorator_list and method.name != "allows"
    ]
    changes = [
        (node, *change)
        for method in methods
        for statement in method.body
        if not isinstance(statement, ast.While)  # it might never end
        for node in ast.walk(statement)
        for change in _changes(node)
    ]
    random.Random(0).shuffle(changes)
    for number, (node, field, value) in enumerate(changes[:most]):
        before, old = ast.unparse(node), getattr(node, field)
        setattr(node, field, value)
        source, after = ast.unparse(tree), ast.unparse(node)
        setattr(node, field, old)
        place, names = f"<mutant {number} of {name} for {players}>", {"__name__": "__main__"}
        remember_source(place, source.splitlines(keepends=True))
        exec(compile(source, place, "exec"), names)
        try:
            yield f"{before} -> {after}", ready(names[original.__name__], players, **params)
        except HatlabError:
            continue


def _changes(node):
    match node:
        case ast.Constant(bool(value)):
            yield "value", not value
        case ast.Constant(int(value)):
            yield from [("value", value + 1), ("value", value - 1)]
        case ast.BinOp() | ast.BoolOp() | ast.AugAssign():
            yield from [("op", other()) for other in _SWAPS.get(type(node.op), [])]
        case ast.Compare(ops=[relation]):
            yield from [("ops", [other()]) for other in _SWAPS.get(type(relation), [])]
        case ast.If() | ast.IfExp():
            yield from [("test", ast.Constant(True)), ("test", ast.Constant(False))]
    if isinstance(node, ast.AugAssign):
        yield "value", ast.Constant(0)


def refuted(protocol):
    """Whether the search of every order finds a wrong declaration, or a visit that fails."""
    try:
        return ModelChecker(protocol).safety()[0] is False
    except HatlabError:
        return True
