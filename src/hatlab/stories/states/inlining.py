"""Function inlining: `ask`, `tell` and the strategy are written into the story, so that a step makes no call.

A simple strategy becomes one expression. For example, `return me.told.get("found", me.index)` becomes a
look-up in a table of the latest `found` for each player. Any other strategy is called, with only those parts
of its view that it reads.

A call is inlined if it stands in the story's own statements, branches and loops, its player is a name or a
constant, and its options are a range that the parameters fix. It is guarded: unless the player and the facts
are integers, the warden is called after all. Errors here lack the player's history, so whoever meets one does
the work again without inlining.
"""

import ast
import builtins
import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from types import MappingProxyType
from typing import Any, TypeVar

from hatlab.core import warden
from hatlab.core.facts import PLAIN
from hatlab.core.misuse import Roster
from hatlab.core.story import Player, StoryView
from hatlab.core.strategy import Strategy
from hatlab.runtime.errors import Declined, HatlabError, InputError
from hatlab.runtime.state import is_pure
from hatlab.stories.states.reading import Reading, reading_of
from hatlab.stories.states.source import OURS, Source, statements

T = TypeVar("T")

_ANSWER, _LEFT = f"{OURS}answer", f"{OURS}left"
_DECLINED = Declined, RecursionError, SyntaxError, HatlabError
_MOST_OPTIONS, _LONGEST_COPIED = 10_000, 1_000
_ARITHMETIC = (ast.BinOp, ast.UnaryOp, ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod, ast.USub, ast.Load)
_ENTERED = (
    *(ast.If, ast.Assign, ast.AugAssign, ast.Return, ast.Expr, ast.Call, ast.keyword, ast.Subscript),
    *(ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.NamedExpr, ast.Tuple, ast.List),
)
_FUNCTIONS = {"abs", "int", "len", "max", "min", "sum"}
_OPERATIONS = (
    *(ast.Constant, ast.Tuple, ast.Subscript, ast.Slice, ast.Load, ast.IfExp),
    *(ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.operator, ast.unaryop, ast.boolop),
    *(ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
)


class InliningWarden(warden.PlayingWarden):
    """`facts` is `None` unless the strategy is inlined. It then has what the strategy reads, by player."""

    inlines_any_strategy = True
    """If not, the warden's `_choose` sees every call of a strategy that might keep state."""

    is_inlined = False
    facts: dict[str, dict[Player, Any]] | None = None

    def inlined_if_possible(self, work: Callable[[], T]) -> T:
        """`work()`, which must start afresh each time that it is called."""
        story, roster = self.story, self._roster
        try:
            with suppress(*_DECLINED):
                inliner = _Inliner(self)
                self.story = replace(story, function=inliner.function(), is_pure=inliner.is_pure)
                self.facts, self.is_inlined = inliner.expression.facts if inliner.expression else None, True
                self._roster = inliner.roster
                return work()
        finally:
            self.story, self.facts, self._roster, self.is_inlined = story, None, roster, False
        return work()

    def can_inline(self) -> bool:
        with suppress(*_DECLINED):
            return bool(_Inliner(self).function())
        return False

    def asking(self, name: str, options: range, reading: Reading | None) -> Callable[[Player], int]:
        """`ask` for one question. If it is known what is read, one view serves again and again."""
        histories, told, call = self._histories, self._told, self.strategy.call
        entries = {option: (name, option) for option in options}
        params, roll = self.story.public_params, self._roll
        reads_history, reads_told = _reads(reading, "history"), _reads(reading, "told")
        me = _LightView(params, name, options, StoryView(0, params, (), name, options, roll).roll)

        def ask(who: Player) -> int:
            history = histories[who]
            if reading is None or len(history) > _LONGEST_COPIED:
                entry = entries[call(StoryView(who, params, history, name, options, roll, told[who]))]
            else:
                me.index = who
                if reads_history:
                    me.history = tuple(history)
                if reads_told:
                    me.told = MappingProxyType(told[who])
                entry = entries[call(me)]
            if reads_history:
                history.append(entry)
            if reads_told:
                told[who][name] = entry[1]
            return entry[1]

        return ask

    def _learn(self, players: Sequence[Player], facts: dict[str, Hashable]) -> None:
        if self.facts is None:
            super()._learn(players, facts)
            return
        for name in facts.keys() & self.facts.keys():
            self.facts[name].update(dict.fromkeys(players, self._inert(facts[name])))

    def _choose(self, who: Player, name: str, options: Sequence[Hashable]) -> int:
        if self.facts is None:
            return super()._choose(who, name, options)
        told = {fact: table[who] for fact, table in self.facts.items() if who in table}
        me = StoryView(who, self.story.public_params, (), name, self._inert(options), told=told)
        try:
            choice = warden.choice_of(self.strategy, me)
        except HatlabError as error:
            self.fail(error)
        if name in self.facts:
            self.facts[name][who] = options[choice]
        return choice

    def _inert(self, value: Any) -> Any:
        """A formula has no state only while its operators run none of the user's code."""
        if type(value) is tuple:
            for part in () if PLAIN.issuperset(map(type, value)) else value:
                self._inert(part)
        elif type(value) not in PLAIN:
            self.fail(InputError("this fact is not understood"))
        return value


class _LightView:
    __slots__ = ("asked", "history", "index", "options", "params", "roll", "told")
    index: Player
    history: object
    told: object

    def __init__(self, params: object, asked: str, options: range, roll: object) -> None:
        self.params, self.asked, self.options, self.roll = params, asked, options, roll


def _reads(reading: Reading | None, part: str) -> bool:
    return reading is None or part in reading.parts


class _StrategyExpression(ast.NodeTransformer):
    """A strategy that keeps no state and rolls no dice, as one expression. Any other is declined.

    `text` has a name for each of `me.index`, `me.asked` and `me.options`: see `WHO` and the others.
    It reads each fact from a table in `facts`, which holds the latest value for each player.
    """

    WHO, ASKED, OPTIONS = (f"{OURS}{name}" for name in ("who", "asked", "options"))

    def __init__(self, strategy: Strategy, params: Mapping[str, Any], name_for: Callable[[Any], str]) -> None:
        self._source = source = Source(strategy.function)
        if not source.argument:
            raise Declined
        self._params, self._name_for = params, name_for
        self._names = {name: f"({value})" for name, value in source.whole_parameters(strategy.params).items()}
        self.facts: dict[str, dict[Any, Any]] = {}
        self.tables: dict[str, str] = {}
        body = source.tree.body
        self.text = self._returned(body) if isinstance(body, list) else self._text(body)

    def _returned(self, body: Sequence[ast.stmt]) -> str:
        match body:
            case [ast.Expr(ast.Constant()), *rest]:
                return self._returned(rest)
            case [ast.Return(ast.expr() as value), *_]:
                return self._text(value)
            case [ast.If(test, [*_, ast.Return()] as then, otherwise), *rest]:
                condition, names = self._text(test), self._names
                first, self._names = self._returned(then), names
                return f"({first} if {condition} else {self._returned([*otherwise, *rest])})"
            case [ast.Assign([ast.Name(name)], value), *rest]:
                assigned, ours = self._text(value), f"{OURS}local_{name}"
                self._names = {**self._names, name: ours}
                return f"({ours} := {assigned}, {self._returned(rest)})[1]"
        raise Declined

    def _text(self, node: ast.expr) -> str:
        return f"({ast.unparse(self.visit(node))})"

    def visit(self, node: ast.AST) -> ast.AST:
        if text := self._reading(node):
            return ast.parse(text, mode="eval").body
        if not isinstance(node, _OPERATIONS):
            raise Declined
        return self.generic_visit(node)

    def _reading(self, node: ast.AST) -> str | None:
        match node:
            case ast.Name(name):
                return self._names.get(name)
            case ast.Attribute():
                return {"index": self.WHO, "asked": self.ASKED, "options": self.OPTIONS}.get(self._part(node))
            case ast.Subscript(of, ast.Constant(str(name))) if self._part(of) == "params":
                return repr(self._params[name]) if type(self._params.get(name)) is int else None
            case ast.Subscript(of, ast.Constant(str(name))) if self._part(of) == "told":
                return f"{self._table(name)}[{self.WHO}]"
            case ast.Compare(ast.Constant(str(name)), [ast.In() | ast.NotIn() as test], [of]) if (
                self._part(of) == "told"
            ):
                return f"{self.WHO} {'in' if isinstance(test, ast.In) else 'not in'} {self._table(name)}"
            case ast.Compare(value, [ast.Is() | ast.IsNot() as test], [ast.Constant(None)]):
                return f"{self._text(value)} {'is' if isinstance(test, ast.Is) else 'is not'} None"
            case ast.Call(ast.Attribute(of, "get"), [ast.Constant(str(name)), *default], []) if (
                self._part(of) == "told"
            ):
                return f"{self._table(name)}.get({self.WHO}, {', '.join(map(self._text, default))})"
            case ast.Call(ast.Name(name), given, []) if name in _FUNCTIONS and self._source.is_builtin(name):
                return f"{self._name_for(getattr(builtins, name))}({', '.join(map(self._text, given))})"
        return None

    def _part(self, node: ast.AST) -> str:
        """The `x` of `me.x`."""
        match node:
            case ast.Attribute(ast.Name(self._source.argument), part):
                return part
        return ""

    def _table(self, fact: str) -> str:
        if fact not in self.facts:
            self.tables[fact] = self._name_for(self.facts.setdefault(fact, {}))
        return self.tables[fact]


class _Inliner(ast.NodeTransformer):
    def __init__(self, player: InliningWarden) -> None:
        story, strategy, self._warden = player.story, player.strategy, player
        self._source = source = Source(story.function)
        self.is_pure = is_pure(story.function, *story.params.values())
        self.expression: _StrategyExpression | None = None
        self._reading: Reading | None = None
        try:
            self.expression = _StrategyExpression(strategy, story.public_params, source.name_for)
        except Declined:
            is_stateless = is_pure(strategy.function, *strategy.params.values())
            # The watch on a story looks for messages to the strategy at each call of the warden's `ask`.
            if not (self.is_pure and (is_stateless or player.inlines_any_strategy)):
                raise
            self._reading = reading_of(strategy.function) if is_stateless else None
        self.roster = Roster(story)  # of the calls that the warden will no longer see
        self.roster.told, self.roster.asked = _players(source.tree, "tell"), _players(source.tree, "ask")
        self._constants = source.whole_parameters(story.params)
        self._type, self._int = source.name_for(type), source.name_for(int)
        code = source.function.__code__
        self._locals = {*code.co_varnames} - {*code.co_cellvars}  # which no other function can set
        self._whole = set[str]()  # the counters of the loops round the present statement
        self._steps = 0  # inlined in the body of the present loop

    def function(self) -> Callable[..., Any]:
        tree, half = self._source.tree, warden.STEPS.most // 2
        if isinstance(tree, ast.Lambda) or not self._source.argument:
            raise Declined
        self.generic_visit(body := ast.Module(tree.body, []))
        # Half of the steps are counted here, and half by the warden.
        start = [f"{_LEFT} = {half - self._steps}", f"{self._source.argument}.steps = {half}"]
        if self.expression:
            start += [f"{table}.clear()" for table in self.expression.tables.values()]
        tree.body = statements("\n".join(start), tree) + body.body
        function = self._source.closed(self._source.compiled(tree.args, tree.body), self._source.function)
        function.__kwdefaults__ = {**(function.__kwdefaults__ or {}), **self._constants}
        return function

    def visit(self, node: ast.AST) -> Any:
        match node:
            case ast.For() | ast.While():
                return self._loop(node)
            case ast.Expr(ast.Call(method, [who], facts)) if self._calls(method, "tell", who):
                if all(fact.arg and not _assigns(fact) for fact in facts):
                    return self._tell(node, ast.unparse(who), facts)
            case ast.Call(method, [who, ast.Constant(str(name)), given], []) if self._calls(
                method, "ask", who
            ):
                if (options := self._fixed_range(given)) and not options[_MOST_OPTIONS:]:
                    return self._ask(node, ast.unparse(who), name, options)
        return self.generic_visit(node) if isinstance(node, _ENTERED) else node

    def _loop(self, loop: ast.For | ast.While) -> list[ast.stmt]:
        outer, whole, self._steps = self._steps, self._whole, 0
        match loop:
            case ast.For(ast.Name(name), over) if self._is_range(over) and self._source.bindings[name] == 1:
                self._whole = whole | {name}
        self.generic_visit(body := ast.Module(loop.body, []))
        steps, self._steps, self._whole, loop.body = self._steps, outer, whole, body.body
        if isinstance(loop, ast.For) and (turns := self._fixed_range(loop.iter)):
            loop.iter = statements(self._source.name_for(turns), loop.iter)[0].value
            if (all_steps := steps * warden.size_of(turns)) < warden.STEPS.most // 4:
                self._steps += all_steps  # counted beforehand, though the loop may end early
                return [loop]
        if steps:
            count = f"{_LEFT} -= {steps}\nif {_LEFT} < 0: {self._source.name_for(_out_of_steps)}()"
            loop.body[:0] = statements(count, loop)
        return [loop]

    def _ask(self, call: ast.Call, who: str, name: str, options: range) -> ast.AST:
        self._steps += 1
        if self.expression:
            text = self._formula(self.expression, who, name, options)
        else:
            text = f"{self._source.name_for(self._warden.asking(name, options, self._reading))}({who})"
        for test in self._player_tests(who):
            text = f"({text}) if {test} else {ast.unparse(call)}"
        inlined: ast.AST = statements(text, call)[0].value
        return inlined

    def _formula(self, expression: _StrategyExpression, who: str, name: str, options: range) -> str:
        listed = self._source.name_for(options)
        view = {
            _StrategyExpression.WHO: who,
            _StrategyExpression.ASKED: repr(name),
            _StrategyExpression.OPTIONS: listed,
        }
        formula = re.sub("|".join(view), lambda found: view[found[0]], expression.text)
        text = f"{self._source.name_for({option: option for option in options})}[{formula}]"
        if table := expression.tables.get(name):
            text = f"{table}.__setitem__({who}, {_ANSWER} := {text}) or {_ANSWER}"
        return text

    def _tell(self, call: ast.stmt, who: str, facts: Sequence[ast.keyword]) -> list[ast.stmt]:
        self._steps += 1
        lines, values = [], {}
        for fact in facts:
            values[str(fact.arg)] = value = f"{OURS}fact_{fact.arg}"
            if (text := ast.unparse(self.visit(fact.value))) in self._locals:
                values[str(fact.arg)] = text
            else:
                lines.append(f"{value} = {text}")
        tests = [*self._player_tests(who), *map(self._is_int, values.values())]
        stores = [store for name, value in values.items() for store in self._stores(who, name, value)]
        told = ", ".join(f"{name}={value}" for name, value in values.items())
        lines.append(f"if {' and '.join(tests) or True}: {'; '.join(stores) or 'pass'}")
        return statements("\n".join([*lines, f"else: {self._source.argument}.tell({who}, {told})"]), call)

    def _stores(self, who: str, name: str, value: str) -> Iterator[str]:
        name_for = self._source.name_for
        if self.expression:
            if table := self.expression.tables.get(name):
                yield f"{table}[{who}] = {value}"
            return
        if _reads(self._reading, "history"):
            yield f"{name_for(self._warden._histories)}[{who}].append(({name!r}, {value}))"
        if _reads(self._reading, "told"):
            yield f"{name_for(self._warden._told)}[{who}][{name!r}] = {value}"

    def _calls(self, method: ast.expr, name: str, who: ast.expr) -> bool:
        match who:
            case ast.Constant(value):
                is_simple = type(value) in (int, str)
            case _:
                is_simple = isinstance(who, ast.Name) and who.id in self._locals
        return is_simple and ast.unparse(method) == f"{self._source.argument}.{name}"

    def _player_tests(self, who: str) -> list[str]:
        return [self._is_int(who)] if who in self._locals - self._whole else []

    def _is_int(self, value: str) -> str:
        return f"{self._type}({value}) is {self._int}"

    def _is_range(self, node: ast.expr) -> bool:
        is_call = isinstance(node, ast.Call) and ast.unparse(node.func) == "range"
        return is_call and self._source.is_builtin("range")

    def _fixed_range(self, node: Any) -> range | None:
        if not self._is_range(node) or node.keywords:
            return None
        for part in (part for bound in node.args for part in ast.walk(bound)):
            is_whole = isinstance(part, ast.Constant) and type(part.value) is int
            is_known = isinstance(part, ast.Name) and part.id in self._constants
            if not (is_whole or is_known or isinstance(part, _ARITHMETIC)):
                return None
        with suppress(ArithmeticError, TypeError, ValueError):
            return range(*(eval(ast.unparse(bound), dict(self._constants)) for bound in node.args))
        return None


def _players(tree: ast.AST, method: str) -> set[Player]:
    """The players that are given to this method as constants."""
    names = set[Player]()
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(attr=called), [ast.Constant(str() | int() as who), *_]) if (
                called == method
            ):
                names.add(who)
    return names


def _assigns(node: ast.AST) -> bool:
    return any(isinstance(part, ast.NamedExpr) for part in ast.walk(node))


def _out_of_steps() -> None:
    raise warden.STEPS.passed()
