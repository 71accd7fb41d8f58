"""Code generation for statements. The types of local variables are inferred by iterating to a fixed point."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import contextmanager

from hatlab.rooms.compiler.expressions import Variables, arithmetic, attribute, number, set_method, truth
from hatlab.rooms.compiler.shapes import (
    BOOL,
    INT,
    MOVE,
    RANGE,
    SELF,
    RecordShape,
    Shape,
    TableShape,
    Translated,
    join,
)
from hatlab.rooms.rules.memory import Field
from hatlab.runtime.errors import Declined
from hatlab.runtime.usercode import place


class Body(Variables):
    def translate(self, body: list[ast.stmt]) -> tuple[list[str], Shape]:
        """The lines, and the shape of what they return."""
        self._arguments, known = set(self.shapes), None
        while known != self.shapes:  # a later assignment may widen a shape that an earlier line relied on
            known, self.defined = dict(self.shapes), set(self._arguments)
            self._lines: list[str] = []
            self._result: Shape | None = None
            self._depth = 1
            self._block([*body, ast.Return(None)])
        return self._lines, self._result or BOOL

    def _block(self, body: list[ast.stmt]) -> None:
        for node in body:
            if self.defined is None:
                return
            try:
                self._statement(node)
            except Declined as error:
                if not error.place and getattr(node, "lineno", 0) >= self.function.__code__.co_firstlineno:
                    error.place = place(self.function.__code__.co_filename, node.lineno)
                raise

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case ast.Expr(value):
                self._emit(self.value(value).code)
            case ast.Return(value):
                result = self.program.as_move(self.value(value or ast.Constant(None)))
                self._result = join(self._result or result.shape, result.shape, self.program.moves)
                self._leave(f"return word({result.code})")
            case ast.Break() | ast.Continue():
                self._leave(ast.unparse(node))
            case ast.Raise():
                self._leave("raise ValueError")  # the referee will say what was raised
            case ast.Assert(test):
                self._statement(ast.If(test, [], [ast.Raise()]))
            case ast.Assign([ast.Tuple(targets)], value):
                for target, part in zip(targets, self._unpacked(value, len(targets)), strict=True):
                    self._assign(target, part)
            case ast.Assign(targets, value):
                kept = self._keep(self.value(value))
                for target in targets:
                    self._assign(target, kept)
            case ast.AnnAssign(target, _, value) if value:
                self._assign(target, self._keep(self.value(value)))
            case ast.AugAssign(target, operator, value):
                self._update(target, operator, value)
            case ast.If(test, body, other):
                self._branch(test, body, other)
            case ast.While(test, body, []):
                with self._loop(f"while {truth(self, test)}:"):
                    self._block(body)
            case ast.For(target, items, body, []):
                counter = self.program.fresh()
                source, item = self._items(items, counter)
                with self._loop(f"for {counter} in {source}:"):
                    self._assign(target, item)
                    self._block(body)
            case _:
                raise Declined(f"`{ast.unparse(node).splitlines()[0][:40]}`")

    def _branch(self, test: ast.expr, body: list[ast.stmt], other: list[ast.stmt]) -> None:
        before, after = set(self.defined or ()), []
        for head, block in ((f"if {truth(self, test)}:", body), ("else:", other)):
            self.defined = set(before)
            with self._indented(head):
                self._block(block)
            after += [] if self.defined is None else [self.defined]
        self.defined = set.intersection(*after) if after else None

    @contextmanager
    def _loop(self, head: str) -> Iterator[None]:
        """A loop that may be endless gives up, since only plain Python can be watched for that."""
        before, turns = set(self.defined or ()), self._keep(Translated("word(0)", INT)).code
        with self._indented(head):
            self._emit(f"{turns} = next_turn({turns})")
            yield
        self.defined = before

    def _items(self, node: ast.expr, counter: str) -> tuple[str, Translated]:
        """What `counter` runs over, and the item that it stands for."""
        if isinstance(node, ast.Call) and self.outside(node.func) == [range] and not node.keywords:
            if not 1 <= len(node.args) <= 3:
                raise Declined("this call of range")
            return f"range({', '.join(f'range_bound({self.number(end)})' for end in node.args)})", Translated(
                counter, INT
            )
        if isinstance(node, ast.Tuple | ast.List) and node.elts:
            values = [self.value(part) for part in node.elts]
            shape = values[0].shape
            for value in values:
                shape = join(shape, value.shape)
            return f"({''.join(f'word({value.code}), ' for value in values)})", Translated(counter, shape)
        code, shape = self._keep(self.value(node))
        if shape == RANGE:
            return f"range(range_bound(part(c, {code}, 0)), range_bound(part(c, {code}, 1)))", Translated(
                counter, INT
            )
        if isinstance(shape, TableShape):
            return f"range(read(c, {code}))", Translated(f"item(c, {code}, {counter})", shape.item)
        if isinstance(shape, Field) and shape.kind == "array":
            return f"range(load(m, {code}))", Translated(f"load(m, cell(m, {code}, {counter}))", INT)
        raise Declined(f"a loop over `{ast.unparse(node)[:40]}`")

    def _unpacked(self, node: ast.expr, count: int) -> list[Translated]:
        if isinstance(node, ast.Tuple):
            parts = [self._keep(self.value(part)) for part in node.elts]
        elif isinstance(node, ast.Call) and self.outside(node.func) == [divmod] and len(node.args) == 2:
            pair = [self._keep(self.value(part)) for part in node.args]
            parts = [self._keep(arithmetic(self, op, *pair)) for op in (ast.FloorDiv(), ast.Mod())]
        else:
            whole = self._keep(self.value(node))
            fields = (
                whole.shape.fields if isinstance(whole.shape, RecordShape) and whole.shape != RANGE else ()
            )
            parts = [attribute(self, whole, name) for name, _ in fields]
        if len(parts) != count or not parts:
            raise Declined("this unpacking")
        return parts

    def _assign(self, target: ast.expr, value: Translated) -> None:
        if isinstance(target, ast.Name) and self.defined is not None:
            moves = MOVE if target.id in self._arguments else self.program.moves  # those came in unchecked
            self.shapes[target.id] = join(self.shapes.get(target.id, value.shape), value.shape, moves)
            self.defined.add(target.id)
            self._emit(f"v_{target.id} = word({self.program.as_move(value).code})")
        else:
            self._store(self._address(target), value)

    def _update(self, target: ast.expr, operator: ast.operator, operand: ast.expr) -> None:
        old = self.value(target)
        if isinstance(old.shape, Field) and old.shape.kind == "set":
            if not isinstance(operator, ast.BitOr) or not isinstance(operand, ast.Set):
                raise Declined("this operation on a set")
            self._emit(set_method(self, old, "update", [operand]).code)
        elif isinstance(target, ast.Name):
            self._assign(target, arithmetic(self, operator, old, self.value(operand)))
        else:
            address = self._address(target)
            old = Translated(f"load(m, {address.code})", address.shape)
            self._store(address, arithmetic(self, operator, old, self.value(operand)))

    def _address(self, target: ast.expr) -> Translated:
        """Where in the memory `target` is, with the shape of what it holds."""
        match target:
            case ast.Attribute(ast.Name() as owner, name) if self.value(owner).shape == SELF:
                field = self.program.fields.get(name)
                if field and field.kind in ("bool", "int"):
                    return Translated(str(self.program.offsets[name]), BOOL if field.kind == "bool" else INT)
            case ast.Subscript(owner, index):
                array = self.value(owner)
                if isinstance(array.shape, Field) and array.shape.kind == "array":
                    return self._keep(Translated(f"cell(m, {array.code}, {self.number(index)})", INT))
        raise Declined(f"an assignment to `{ast.unparse(target)[:40]}`")

    def _store(self, address: Translated, value: Translated) -> None:
        if address.shape == BOOL and value.shape != BOOL:
            raise Declined("a value for a bool field that may not be a bool")
        self._emit(f"store(m, {address.code}, {number(value)})")

    def _keep(self, value: Translated) -> Translated:
        name = self.program.fresh()
        self._emit(f"{name} = {value.code}")
        return Translated(name, value.shape)

    def _leave(self, line: str) -> None:
        self._emit(line)
        self.defined = None

    def _emit(self, line: str) -> None:
        self._lines.append("    " * self._depth + line)

    @contextmanager
    def _indented(self, head: str) -> Iterator[None]:
        self._emit(head)
        self._depth += 1
        self._emit("pass")
        yield
        self._depth -= 1
