"""Code generation for expressions, with calls of the user's functions, of a few built-ins and of set methods.

In the output, `m` points to the memory and `c` to the constants.
"""

import ast
import builtins
import inspect
from functools import reduce
from types import FunctionType, ModuleType
from typing import Any

from hatlab.rooms.compiler.layout import MemoryLayout
from hatlab.rooms.compiler.shapes import (
    BOOL,
    DECLARATION,
    INT,
    MOVE,
    NONE,
    NUMBER,
    SELF,
    SETTING,
    WORD,
    RecordShape,
    Shape,
    TableShape,
    Translated,
    join,
    within,
)
from hatlab.rooms.rules.memory import Field
from hatlab.runtime.errors import Declined

_ARITHMETIC = {
    ast.Add: "add", ast.Sub: "subtract", ast.Mult: "multiply", ast.FloorDiv: "quotient", ast.Mod: "remainder",
    ast.LShift: "shift_left", ast.RShift: "shift_right", ast.Pow: "power",
}  # fmt: skip
_BITWISE = {ast.BitAnd: "both", ast.BitOr: "either", ast.BitXor: "differ"}
_ORDER = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
# What comes before a loop, in it and after it. The names in capitals are filled in.
_LOOPS = {
    "all": ("", "if not ITEM: return False", "return True"),
    "any": ("", "if ITEM: return True", "return False"),
    "sum": ("TOTAL = 0", "TOTAL += ITEM", "return TOTAL"),
    "in": ("", "if ITEM == GIVEN: return True", "return False"),
    "update": ("", "GIVEN.add(ITEM)", ""),
    "issuperset": ("", "if ITEM not in GIVEN: return False", "return True"),
}


class Variables:
    """The symbol table of one function, with definite assignment analysis.

    A variable keeps one shape. `defined` holds those sure to be set, or is `None` in dead code.
    """

    def __init__(self, program: MemoryLayout, function: FunctionType, arguments: dict[str, Shape]) -> None:
        self.program, self.function = program, function
        self.shapes = dict(arguments)
        self.defined: set[str] | None = set(arguments)

    def value(self, node: ast.expr) -> Translated:
        return _translate(self, node)

    def number(self, node: ast.expr) -> str:
        return number(self.value(node))

    def variable(self, name: str) -> Translated:
        if name not in (self.defined or ()):
            raise Declined(f"the name {name}, which may not be set")
        return Translated(f"v_{name}", self.shapes[name])

    def outside(self, node: ast.expr) -> list[Any]:
        """What a name from outside the function stands for, as a list of one; or else an empty list."""
        code = self.function.__code__
        if isinstance(node, ast.Attribute) and (owner := self.outside(node.value)):
            static = isinstance(owner[0], ModuleType | type) and hasattr(owner[0], node.attr)
            return [getattr(owner[0], node.attr)] if static else []
        if not isinstance(node, ast.Name) or node.id in (*self.shapes, *code.co_varnames, *code.co_cellvars):
            return []
        cells = dict(zip(code.co_freevars, self.function.__closure__ or (), strict=True))
        if node.id in cells:
            return [cells[node.id].cell_contents]
        return [home[node.id] for home in (self.function.__globals__, vars(builtins)) if node.id in home][:1]

    def inherited(self, name: str) -> Any:
        """What `super().name` is."""
        order, own = self.program.bound.__mro__, self.outside(ast.Name("__class__"))
        later = order[order.index(own[0]) + 1 :] if own and own[0] in order else ()
        return next((vars(base)[name] for base in later if name in vars(base)), None)

    def nested(self, body: list[ast.stmt], extra: dict[str, Translated]) -> Translated:
        seen = {name: self.variable(name) for name in sorted(self.defined or ())}
        return self.program.define(self.function, body, extra | seen)


def _translate(scope: Variables, node: ast.expr) -> Translated:
    constants = scope.program.constants
    if found := scope.outside(node):
        return constants.literal(found[0])
    match node:
        case ast.Constant(value):
            return constants.literal(value)
        case ast.Name(name):
            return scope.variable(name)
        case ast.Attribute(owner, name):
            return attribute(scope, scope.value(owner), name)
        case ast.Subscript(owner, index):
            return _item(scope.value(owner), scope.number(index))
        case ast.BinOp(left, operator, right):
            return arithmetic(scope, operator, scope.value(left), scope.value(right))
        case ast.UnaryOp(ast.Not(), operand):
            return Translated(f"(not {truth(scope, operand)})", BOOL)
        case ast.UnaryOp(ast.USub() | ast.Invert() as operator, operand):
            return Translated(f"subtract({-isinstance(operator, ast.Invert)}, {scope.number(operand)})", INT)
        case ast.BoolOp(operator, operands):
            values = [scope.value(operand) for operand in operands]
            codes = [*map(number, values[:-1]), values[-1].code]
            return Translated(_joined(operator, codes), reduce(join, (value.shape for value in values)))
        case ast.IfExp(test, body, other):
            yes, no = (scope.program.as_move(scope.value(branch)) for branch in (body, other))
            shape = join(yes.shape, no.shape, scope.program.moves)
            return Translated(f"({yes.code} if {truth(scope, test)} else {no.code})", shape)
        case ast.Compare(left, [ast.In() | ast.NotIn() as operator], [right]):
            code = contains(scope, scope.value(left), right)
            return Translated(f"(not {code})" if isinstance(operator, ast.NotIn) else code, BOOL)
        case ast.Compare(left, operators, others):
            return _compare(operators, [scope.value(operand) for operand in (left, *others)])
        case ast.Call():
            return call(scope, node)
    raise Declined(f"`{ast.unparse(node)[:40]}`")


def truth(scope: Variables, node: ast.expr) -> str:
    if isinstance(node, ast.BoolOp):
        return _joined(node.op, [truth(scope, operand) for operand in node.values])
    value = scope.value(node)
    return length(scope, value) if isinstance(value.shape, Field | TableShape) else number(value)


def number(value: Translated) -> str:
    if not within(value.shape, NUMBER):
        raise Declined("a value that may not be a number")
    return value.code


def length(scope: Variables, value: Translated) -> str:
    """A set starts with its size, as an array or a table does with its length."""
    if not isinstance(value.shape, Field | TableShape):
        raise Declined("the length of something that is not a set, an array or a tuple")
    if isinstance(value.shape, Field):
        return f"load(m, {value.code})"
    constants = scope.program.constants
    if value.code in constants.known:
        return constants.read((value.code, len), len(constants.known[value.code])).code
    return f"read(c, {value.code})"


def arithmetic(scope: Variables, operator: ast.operator, left: Translated, right: Translated) -> Translated:
    name = (_ARITHMETIC | _BITWISE).get(type(operator))
    if name is None:
        raise Declined("an operator that does not give an integer")
    code = f"{name}({number(left)}, {number(right)})"
    if isinstance(operator, ast.FloorDiv | ast.Mod) and right.code in scope.program.constants.known:
        code = f"{name}_by({left.code}, {right.code}, {scope.program.constants.reciprocal(right)})"
    if type(operator) in _BITWISE and INT not in (left.shape, right.shape):
        return Translated(code, join(left.shape, right.shape))
    return Translated(code, INT)


def attribute(scope: Variables, owner: Translated, name: str) -> Translated:
    program = scope.program
    if owner.shape == SELF and not owner.code.isidentifier():  # its code is left out below, so may do nothing
        raise Declined("an attribute of an expression that gives the prisoner")
    if owner.shape == SELF and name in program.fields:
        field = program.fields[name]
        if field.kind in ("bool", "int"):
            return Translated(f"load(m, {program.offsets[name]})", BOOL if field.kind == "bool" else INT)
        if name == program.first_of_any_length:  # its place is the same for any number of prisoners
            return Translated(f"word({program.offsets[name]})", field)
        return Translated(program.constants.read(field, program.offsets[name]).code, field)
    if isinstance(owner.shape, RecordShape):
        for place, (field_name, shape) in enumerate(owner.shape.fields):
            if field_name == name:
                return Translated(f"part(c, {owner.code}, {place})", shape)
    found = member(scope, owner, name)
    if isinstance(found, property):
        return program.call(found.fget, [owner], {})
    if owner.shape != SELF:
        raise Declined(f"the attribute {name}")
    return program.constants.read(name, found)


def member(scope: Variables, owner: Translated, name: str) -> Any:
    """What the class of `owner` holds under `name`."""
    cls = scope.program.bound if owner.shape == SELF else getattr(owner.shape, "cls", None)
    if cls is None or name.startswith("__") or not hasattr(cls, name):
        raise Declined(f"the attribute {name}")
    return inspect.getattr_static(cls, name, NotImplemented)


def _item(owner: Translated, index: str) -> Translated:
    if isinstance(owner.shape, TableShape):
        return Translated(f"item(c, {owner.code}, {index})", owner.shape.item)
    if isinstance(owner.shape, Field) and owner.shape.kind == "array":
        return Translated(f"load(m, cell(m, {owner.code}, {index}))", INT)
    raise Declined("an index into something that is not an array or a tuple")


def _compare(operators: list[ast.cmpop], values: list[Translated]) -> Translated:
    shapes = [value.shape for value in values]
    if all(within(shape, NUMBER) for shape in shapes):
        signs = dict(_ORDER)
    else:
        same = shapes == [WORD, WORD] or all(within(shape, MOVE) for shape in shapes)
        signs = {ast.Eq: "==", ast.NotEq: "!="} if same else {}
    may_declare = all(within(shape, SETTING) and not within(shape, NUMBER) for shape in shapes)
    if all(within(shape, MOVE) for shape in shapes) or (may_declare and shapes[1:] == [DECLARATION]):
        signs |= {ast.Is: "==", ast.IsNot: "!="}
    code = values[0].code
    for operator, value in zip(operators, values[1:], strict=True):
        if type(operator) not in signs:
            raise Declined("a comparison of these types")
        code += f" {signs[type(operator)]} {value.code}"
    return Translated(f"({code})", BOOL)


def _joined(operator: ast.boolop, codes: list[str]) -> str:
    return f"({(' and ' if isinstance(operator, ast.And) else ' or ').join(codes)})"


def call(scope: Variables, node: ast.Call) -> Translated:
    if any(keyword.arg is None for keyword in node.keywords):
        raise Declined("a call with **")
    given: list[Translated] = []
    match node.func:
        case target if found := scope.outside(target):
            function = found[0]
            if getattr(function, "__module__", None) == "builtins" and not node.keywords:
                return _built_in(scope, function.__name__, node.args)
        case ast.Attribute(ast.Call(name, [], []), method) if scope.outside(name) == [super]:
            function, given = scope.inherited(method), [Translated("0", SELF)]
        case ast.Attribute(target, method):
            owner = scope.value(target)
            if isinstance(owner.shape, Field) and owner.shape.kind == "set" and not node.keywords:
                return set_method(scope, owner, method, node.args)
            function, given = member(scope, owner, method), [owner]
            if isinstance(function, staticmethod) and isinstance(target, ast.Name):
                function, given = function.__func__, []
        case _:
            raise Declined(f"the call `{ast.unparse(node)[:40]}`")
    named = {str(keyword.arg): scope.value(keyword.value) for keyword in node.keywords}
    return scope.program.call(function, [*given, *map(scope.value, node.args)], named)


def contains(scope: Variables, item: Translated, node: ast.expr) -> str:
    if not isinstance(node, ast.Set | ast.List | ast.Tuple | ast.Call):
        owner = scope.value(node)
        if isinstance(owner.shape, Field) and owner.shape.kind == "set":
            join(item.shape, INT)
            return f"has(m, {item.code}, {owner.code}, {scope.program.players})"
    return _loop(scope, "in", node, item).code


def set_method(scope: Variables, owner: Translated, name: str, arguments: list[ast.expr]) -> Translated:
    match name, arguments:
        case "add" | "discard", [item]:
            code = f"set_{name}(m, {owner.code}, {scope.number(item)}, {scope.program.players})"
            return Translated(code, NONE)
        case "clear", []:
            return Translated(f"set_clear(m, {owner.code}, {scope.program.players})", NONE)
        case "update" | "issuperset", [items]:
            return _loop(scope, name, items, owner)
    raise Declined(f"the method {name} of a set")


def _built_in(scope: Variables, name: str, arguments: list[ast.expr]) -> Translated:
    match name, arguments:
        case "len", [owner]:
            return Translated(length(scope, scope.value(owner)), INT)
        case "int", [operand]:
            return Translated(f"word({scope.number(operand)})", INT)
        case "bool", [operand]:
            return Translated(f"(not not {truth(scope, operand)})", BOOL)
        case "abs", [operand]:
            return Translated(f"magnitude({scope.number(operand)})", INT)
        case "min" | "max", [_, _, *_]:
            code = reduce(lambda one, other: f"{name}imum({one}, {other})", map(scope.number, arguments))
            return Translated(code, reduce(join, (scope.value(argument).shape for argument in arguments)))
        case "all" | "any" | "sum", [items]:
            return _loop(scope, name, items)
    raise Declined(f"this call of {name}")


def _loop(scope: Variables, name: str, items: ast.expr, given: Translated | None = None) -> Translated:
    """One of `_LOOPS` over `items`, as a call of a function that sees the caller's variables."""
    hidden = {part: scope.program.fresh() for part in ("ITEM", "TOTAL", "GIVEN")}
    item: ast.expr = ast.Name(hidden["ITEM"])
    if isinstance(items, ast.Set) and name != "sum":  # the others care for neither order nor repeats
        items = ast.Tuple(items.elts)
    loops = [ast.comprehension(item, items, [], 0)]
    if isinstance(items, ast.GeneratorExp):
        item, loops = items.elt, items.generators

    class Fill(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return item if node.id == "ITEM" else ast.Name(hidden[node.id])

    before, body, after = (Fill().visit(ast.parse(text)).body for text in _LOOPS[name])
    for loop in reversed(loops):
        for test in reversed(loop.ifs):
            body = [ast.If(test, body, [])]
        body = [ast.For(loop.target, loop.iter, body, [])]
    extra: dict[str, Any] = {hidden["GIVEN"]: given} if given else {}
    return scope.nested([*before, *body, *after], extra)
