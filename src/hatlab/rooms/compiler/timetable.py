"""Code motion: a binding-time analysis finds what depends on the day alone, and moves it out of the visit.

A value such as `day // 500 % 7` stays the same for many days on end. The day loop keeps these values in a
timetable, with a row for each stretch of days, which all trials share. This pass rewrites translated code,
not the user's.
"""

import ast
import copy
from collections import Counter

_PURE = {
    *("word", "add", "subtract", "multiply", "both", "either", "differ", "minimum", "maximum", "magnitude"),
    *("read", "part", "shift_left", "shift_right", "ordinary"),
}
_COSTLY = {"quotient", "remainder", "quotient_by", "remainder_by", "item", "power"}
"""Pure too, and slow enough to be worth a timetable."""

_MOST_NODES = 1000
_PASSED_ON = ("today", "everyone", "t")
"""The day, the number of prisoners, and the address of the day's row."""

Daily = dict[str, ast.expr]
"""The variables that depend on the day alone, each as an expression in `today`."""


class DailyValues:
    """`functions` has a `visit` that reads its row, and a `daily` that fills a row of `columns` words.

    `daily` also works out what a visit might not have needed, so it may fail a check that no visit would.
    """

    def __init__(self, functions: tuple[str, ...]) -> None:
        trees = ast.parse("\n".join(f"def {text}" for text in functions)).body
        self._given = {tree.name: tree for tree in trees if isinstance(tree, ast.FunctionDef)}
        self._pure, self._costly = _PURE | _COSTLY, set(_COSTLY)
        for name, tree in self._given.items():  # each comes after those that it calls
            loops = any(isinstance(node, ast.For | ast.While) for node in ast.walk(tree))
            if not loops and _calls(tree) <= self._pure:
                self._pure.add(name)
                self._costly |= {name} if self._costly & _calls(tree) else set()
        self._columns: dict[str, int] = {}
        self._checks: list[str] = []
        self._made: dict[object, ast.FunctionDef] = {}
        visit = self._specialised("visit", {"day": ast.Name("today"), "players": ast.Name("everyone")})
        stores = [f"store(t, {column}, {code})" for code, column in self._columns.items()]
        self.columns = len(stores)
        entry = f"return {visit}(m, c, light, 0, 0, 0, day, players, t)"
        filling = [*dict.fromkeys(self._checks), *stores, "pass"]
        self.functions = [
            *(text for text in functions if not text.startswith("visit(")),
            *(ast.unparse(tree).removeprefix("def ") for tree in self._made.values()),
            f"visit(m, c, light, day, players, t):\n    {entry}",
            "\n    ".join(["daily(m, c, today, everyone, t):", *filling]),
        ]

    def _specialised(self, name: str, given: Daily) -> str:
        """A copy of a function, for arguments that are daily and that it does not assign to."""
        key = name, *((each, ast.unparse(value)) for each, value in given.items())
        if key not in self._made:
            tree = copy.deepcopy(self._given[name])
            self._statements(tree.body, dict(given), _assignments(tree))
            tree.args.args += map(ast.arg, _PASSED_ON)
            tree.name = f"{name}_{len(self._made)}"
            self._made[key] = tree
        return self._made[key].name

    def _statements(self, body: list[ast.stmt], known: Daily, assignments: Counter[str]) -> None:
        """A variable that is assigned in one place has that value wherever the translator let it be read."""
        for node in body:
            match node:
                case ast.Assign([ast.Name(name)]) if assignments[name] == 1 and (
                    value := self._daily(node.value, known)
                ):
                    known[name], node.value = value, self._checked(value)
                case ast.Assign() | ast.Return() | ast.Expr() if node.value:
                    node.value = self._rewritten(node.value, known)
                case ast.If() | ast.While():
                    node.test = self._rewritten(node.test, known)
                    self._statements([*node.body, *node.orelse], known, assignments)
                case ast.For():
                    node.iter = self._rewritten(node.iter, known)
                    self._statements(node.body, known, assignments)

    def _daily(self, node: ast.expr, known: Daily) -> ast.expr | None:
        """`node` in terms of the day, if it depends on nothing else that varies."""
        if isinstance(node, ast.Tuple) or not _names(node) <= {*known, *self._pure, "m", "c"}:
            return None

        class Fill(ast.NodeTransformer):
            def visit_Name(self, node: ast.Name) -> ast.expr:
                return known.get(node.id, node)

            def visit_Call(self, node: ast.Call) -> ast.expr:
                self.generic_visit(node)
                idle = ast.unparse(node.func) == "word" and isinstance(node.args[0], ast.Call | ast.Name)
                return node.args[0] if idle else node  # so that equal values look equal

        filled: ast.expr = Fill().visit(copy.deepcopy(node))
        if sum(1 for _ in ast.walk(filled)) > _MOST_NODES:
            raise RecursionError
        return filled

    def _rewritten(self, node: ast.expr, known: Daily) -> ast.expr:
        if value := self._daily(node, known):
            if not self._is_costly(value):
                return value
            column = self._columns.setdefault(ast.unparse(value), len(self._columns) + 1)
            return ast.parse(f"load(t, {column})", mode="eval").body
        match node:
            case ast.Call(ast.Name(name), [m, c, *arguments]) if name in self._given:
                callee, given, passed = self._given[name], {}, []
                for parameter, argument in zip(callee.args.args[2:], arguments, strict=True):
                    if _assignments(callee)[parameter.arg] == 1 and (value := self._daily(argument, known)):
                        given[parameter.arg] = value
                        passed.append(self._checked(value))
                    else:
                        passed.append(self._rewritten(argument, known))
                special = ast.Name(self._specialised(name, given))
                return ast.Call(special, [m, c, *passed, *map(ast.Name, _PASSED_ON)], [])
        for field, child in ast.iter_fields(node):
            if isinstance(child, ast.expr):
                setattr(node, field, self._rewritten(child, known))
            elif isinstance(child, list):
                child[:] = [self._rewritten(x, known) if isinstance(x, ast.expr) else x for x in child]
        return node

    def _checked(self, value: ast.expr) -> ast.expr:
        """In place of a value that nothing will read, but whose checks must still pass."""
        if not self._is_costly(value):
            return value
        self._checks.append(ast.unparse(value))
        return ast.Constant(0)

    def _is_costly(self, value: ast.expr) -> bool:
        return "today" in _names(value) and bool(self._costly & _calls(value))


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _calls(tree: ast.AST) -> set[str]:
    return {ast.unparse(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}


def _assignments(tree: ast.FunctionDef) -> Counter[str]:
    """In how many places each variable gets a value. Being an argument is one."""
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    stored = [node.id for node in names if isinstance(node.ctx, ast.Store)]
    return Counter([*stored, *(argument.arg for argument in tree.args.args)])
