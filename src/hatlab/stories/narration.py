"""One run, with a record of all that was drawn, told and answered. The engines are tested against it."""

import ast
import io
import linecache
import re
import sys
from collections.abc import Hashable, Iterable, Sequence
from contextlib import redirect_stdout
from fractions import Fraction
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any, Literal, NamedTuple, TypeVar

from hatlab.core.facts import frozen
from hatlab.core.story import Fact, Player, Story
from hatlab.core.strategy import Strategy
from hatlab.core.warden import Lot, PlayingWarden
from hatlab.runtime.errors import InputError, brief
from hatlab.runtime.usercode import is_users
from hatlab.stories.lots import Fall, GivenLots
from hatlab.stories.results import StoryEvent, StoryRun

T = TypeVar("T")

_MOST_PRINTED = 2000


class Asked(NamedTuple):
    """A question as it was put, with the strategy's rolls and the index of its choice.

    The player knew the first `known` facts of `history`.
    """

    who: Player
    history: Sequence[Fact]
    known: int
    name: str
    options: Sequence[Hashable]
    rolls: tuple[int, ...]
    choice: int


class ScriptedWarden(PlayingWarden):
    """Its lots come from `fall`, and it keeps no record."""

    def __init__(self, story: Story, strategy: Strategy, fall: Fall) -> None:
        super().__init__(story, strategy)
        self._fall = fall

    def _draw(self, lot: Lot) -> int:
        try:
            return self._fall(lot)
        except InputError as error:
            self.fail(error)


class Narrator(ScriptedWarden):
    def __init__(self, story: Story, strategy: Strategy, fall: Fall) -> None:
        super().__init__(story, strategy, fall)
        self._output = io.StringIO()
        self.drawn: list[Lot] = []
        self.lots: list[int] = []
        self.events: list[StoryEvent] = []
        self.asked: list[Asked] = []

    def narrate(self, seed: int | None = None) -> StoryRun:
        with redirect_stdout(self._output):
            score = self.run()
        won = score if isinstance(score, bool) else None
        lots, events = tuple(self.lots), tuple(self.events)
        return StoryRun(self.strategy.name, Fraction(score), won, lots, events, seed, self._printed_since(0))

    def pick(self, options: Iterable[T], weights: Iterable[Any] | None = None) -> T:
        return self._noted("pick", super().pick(options, weights))

    def worst(self, options: Iterable[T]) -> T:
        return self._noted("worst", super().worst(options))

    def shuffle(self, items: Iterable[T]) -> tuple[T, ...]:
        return self._noted("shuffle", super().shuffle(items))

    def _noted(self, action: Literal["pick", "worst", "shuffle"], value: T) -> T:
        line, name = calling_place()
        try:
            shown = frozen(value)
        except (InputError, RecursionError):  # any object may be drawn, so long as nobody is told it
            shown = re.sub(" at 0x[0-9a-f]+", "", brief(value))
        self.events.append(StoryEvent(action, (), name, shown, line))
        return value

    def _draw(self, lot: Lot) -> int:
        index = super()._draw(lot)
        self.drawn.append(lot._replace(left=None))
        self.lots.append(index if lot.left is None else lot.left[index])
        return index

    def _learn(self, players: Sequence[Player], facts: dict[str, Hashable]) -> None:
        super()._learn(players, facts)
        line, who = calling_place().line, tuple(players)
        self.events += [StoryEvent("tell", who, name, value, line) for name, value in facts.items() if who]

    def _choose(self, who: Player, name: str, options: Sequence[Hashable]) -> int:
        before, written, history = len(self.lots), self._output.tell(), self._histories[who]
        choice = self._decide(who, name, options)
        rolls, printed = tuple(self.lots[before:]), self._printed_since(written)
        self.events.append(
            StoryEvent("ask", (who,), name, options[choice], calling_place().line, rolls, printed)
        )
        self.asked.append(Asked(who, history, len(history), name, options, rolls, choice))
        return choice

    def _decide(self, who: Player, name: str, options: Sequence[Hashable]) -> int:
        return super()._choose(who, name, options)

    def _printed_since(self, start: int) -> str:
        """It is taken out, so that what is left at the end is the story's own."""
        if self._output.tell() == start:
            return ""
        self._output.seek(start)
        text = self._output.read(_MOST_PRINTED).strip()
        self._output.truncate(self._output.seek(start))
        return text


def play_lots(story: Story, strategy: Strategy, lots: Sequence[int]) -> StoryRun:
    given = GivenLots(lots)
    run = Narrator(story, strategy, given).narrate()
    given.check_all_used()
    return run


class Place(NamedTuple):
    line: int | None = None
    name: str = ""


def calling_place() -> Place:
    frame: FrameType | None = sys._getframe(2)
    while frame and not is_users(frame.f_code.co_filename):
        frame = frame.f_back
    return _place_in(frame.f_code, frame.f_lasti) if frame else Place()


@lru_cache(maxsize=256)
def _place_in(code: CodeType, offset: int) -> Place:
    line, end_line, _, end_column = list(code.co_positions())[offset // 2]
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    except (SyntaxError, RecursionError, MemoryError):
        return Place(line)
    for node in ast.walk(tree):
        for name, value in _named_values(node):
            while isinstance(value, ast.ListComp):
                value = value.elt
            if isinstance(value, ast.Call) and (value.end_lineno, value.end_col_offset) == (
                end_line,
                end_column,
            ):
                return Place(line, name)
    return Place(line)


def _named_values(node: ast.AST) -> list[tuple[str, ast.expr]]:
    match node:
        case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)):
            return [*zip(map(ast.unparse, targets), values, strict=False)]
        case ast.Assign(targets=[target], value=value) | ast.NamedExpr(target=target, value=value):
            return [(ast.unparse(target).strip("()"), value)]
        case ast.keyword(arg=str(name), value=value):
            return [(name, value)]
    return []
