"""Translates a protocol into a module for Numba, with a copy of each function for each set of types."""

import ast
import inspect
from contextlib import suppress
from functools import lru_cache
from types import FunctionType
from typing import Any, NamedTuple

from hatlab.rooms.compiler.layout import MemoryLayout
from hatlab.rooms.compiler.shapes import BOOL, INT, NO_DAY, NONE, SELF, Shape, Translated, within
from hatlab.rooms.compiler.statements import Body
from hatlab.rooms.compiler.timetable import DailyValues
from hatlab.rooms.rules.prisoner import Prisoner
from hatlab.rooms.rules.protocol import Protocol
from hatlab.runtime import versions
from hatlab.runtime.errors import Declined
from hatlab.runtime.syntax import syntax_of

_MODULE = """\
from hatlab.rooms.compiler.loop import entry, helper, roll, run_trials
from hatlab.rooms.compiler.checked import *

{functions}

@entry
def run(starts, memories, c, dawns, timetable, dice, given, seed, first, light, max_days, ends):
    run_trials(
        start, visit, dawn, daily, {columns}, {switches}, {rolls},
        starts, memories, c, dawns, timetable, dice, given, seed, first, light, max_days, ends,
    )
"""


class ModuleSource(NamedTuple):
    text: str
    columns: int


class Translation(MemoryLayout):
    def __init__(self, protocol: Protocol) -> None:
        super().__init__(protocol)
        prison = protocol.prison
        self._switches = prison.switches
        self._functions: list[str] = []
        self._translated: dict[object, tuple[str, Shape]] = {}
        self._calling: list[FunctionType] = []
        if self.bound.__getattribute__ is not object.__getattribute__:
            raise Declined("a class with __getattribute__")
        self._may_roll = False
        dawn = self._enter("dawn", day=INT, players=INT)
        if dawn.shape != NONE:
            raise Declined("a dawn that may return something")
        self._may_roll = True
        light, day = BOOL if prison.switches == 1 else INT, INT if prison.clock else NO_DAY
        move, shape = self._enter("visit", light=light, day=day, players=INT)
        if not within(shape, self.moves):
            raise Declined("a visit that may return something other than a light or DECLARE")
        move = move if prison.flips is None else f"flipped({move}, light, {prison.flips})"
        start = "pass"
        if protocol.rolls_at_start:
            start = f"store(m, 0, dice); {self._enter('start', index=INT, players=INT).code}; store(m, 0, 0)"
        self._functions += [
            f"start(m, c, index, players, dice):\n    {start}",
            f"dawn(m, c, day, players):\n    {dawn.code}",
            f"visit(m, c, light, day, players, row):\n    return {move}",
        ]

    def sources(self) -> tuple[ModuleSource, ...]:
        """They all play the same runs. The first is the quickest, and the last fails the fewest checks."""
        return _sources(tuple(self._functions), self._switches)

    def _enter(self, name: str, **shapes: Shape) -> Translated:
        arguments = [Translated("0", SELF), *map(Translated, shapes, shapes.values())]
        return self.call(inspect.getattr_static(self.bound, name), arguments, {})

    def _roll(self, arguments: list[Translated], named: dict[str, Translated]) -> Translated:
        given = [*arguments, *named.values()]
        if not self._may_roll or [each.shape for each in given] != [SELF, INT] or set(named) - {"sides"}:
            raise Declined("this roll")
        return Translated(f"roll(m, c, word({given[0].code}), word({given[1].code}))", INT)

    def call(self, function: Any, arguments: list[Translated], named: dict[str, Translated]) -> Translated:
        if function is Prisoner.roll:
            return self._roll(arguments, named)
        syntax = syntax_of(function) if isinstance(function, FunctionType) else None
        name = getattr(function, "__name__", type(function).__name__)
        if syntax is None:
            raise Declined(f"a call of {name}, which has no Python source here")
        if function in self._calling:
            raise Declined(f"{name}, which calls itself")
        if function.__code__.co_flags & (inspect.CO_GENERATOR | inspect.CO_VARARGS | inspect.CO_VARKEYWORDS):
            raise Declined(f"{name}, which yields or takes * arguments")
        signature = versions.signature(function, follow_wrapped=False)
        try:
            given = signature.bind(*arguments, **named).arguments
        except TypeError:
            raise Declined(f"a call of {name} with the wrong arguments") from None
        if [each for each in given if each in named] != list(named):  # they are worked out in the order given
            raise Declined(f"a call of {name} with its keywords in another order")
        values = {
            each: given[each] if each in given else self.constants.literal(parameter.default)
            for each, parameter in signature.parameters.items()
        }
        body = [ast.Return(syntax.body)] if isinstance(syntax, ast.Lambda) else syntax.body
        self._calling.append(function)
        value = self.define(function, list(body), values, key=function)
        self._calling.pop()
        return value

    def define(
        self, function: FunctionType, body: list[ast.stmt], values: dict[str, Translated], key: object = None
    ) -> Translated:
        """A call of `body` on `values`. It is translated once for each choice of their shapes."""
        shapes = {name: value.shape for name, value in values.items()}
        key = (key or object(), *shapes.values())
        if key not in self._translated:
            lines, result = Body(self, function, shapes).translate(body)
            name = f"f{len(self._functions)}"
            self._functions.append("\n".join([f"{name}(m, c{''.join(f', v_{v}' for v in values)}):", *lines]))
            self._translated[key] = name, result
        name, result = self._translated[key]
        return Translated(
            f"{name}(m, c{''.join(f', word({value.code})' for value in values.values())})", result
        )


@lru_cache(maxsize=32)
def _sources(functions: tuple[str, ...], switches: int) -> tuple[ModuleSource, ...]:
    def source(parts: list[str], columns: int) -> ModuleSource:
        text = "\n\n".join(f"@helper\ndef {part}" for part in parts)
        return ModuleSource(
            _MODULE.format(functions=text, columns=columns, switches=switches, rolls="roll(" in text), columns
        )

    plain = source([*functions, "daily(m, c, day, players, row):\n    pass"], 0)
    with suppress(RecursionError):
        if (timetable := DailyValues(functions)).columns:
            return source(timetable.functions, timetable.columns), plain
    return (plain,)
