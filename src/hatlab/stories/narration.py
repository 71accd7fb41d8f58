"""One run of a story, with a record of all that was drawn, told and answered.

Its lots come from a `Fall`: a random generator, an engine's worst run, or `--lots`. The engines are tested
against these plain runs.
"""

import ast
import bisect
import io
import itertools
import linecache
import random
import re
import sys
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import redirect_stdout
from fractions import Fraction
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any, Literal, NamedTuple, TypeVar

from hatlab.core import keys
from hatlab.core.facts import frozen
from hatlab.core.story import Fact, Player, Story, StoryView
from hatlab.core.strategy import Strategy
from hatlab.core.warden import Lot, PlayingWarden, size_of
from hatlab.runtime.errors import InputError, brief, whole_number
from hatlab.runtime.usercode import is_users
from hatlab.stories.results import StoryEvent, StoryRun

T = TypeVar("T")

_MOST_PRINTED = 2000
Fall = Callable[[Lot], int]


def at_random(me: StoryView) -> Hashable:
    """Each player picks any of the options, all equally likely."""
    return me.options[me.roll(size_of(me.options))]


def by_chance(chance: random.Random) -> Fall:
    """The enemy too chooses at random."""

    def fall(lot: Lot) -> int:
        if lot.odds is None:
            return chance.randrange(lot.count)
        bounds = list(itertools.accumulate(lot.odds))
        return bisect.bisect(bounds, chance.randrange(bounds[-1]))

    return fall


def from_seed(seed: int) -> Fall:
    return by_chance(random.Random(seed))


def by_indices(indices: Iterable[int]) -> Fall:
    """A run that an engine found. If the story has changed since, it goes on somehow."""
    left = iter(indices)
    return lambda lot: next(left, 0) % lot.count


class GivenLots:
    """A run as `--lots` gives it. A shuffle takes one number for each place: that of the item put there."""

    def __init__(self, lots: Sequence[int]) -> None:
        self._lots, self._used = lots, 0

    def __call__(self, lot: Lot) -> int:
        if self._used == len(self._lots):
            raise InputError(
                f"--lots gives {self._used}, and the story draws another, among {lot.count:,} options"
            )
        number, self._used = self._lots[self._used], self._used + 1
        which = f"--lots: lot {self._used} is {brief(number)}"
        if lot.left is not None:
            index = bisect.bisect(lot.left, number) - 1
            if lot.left[index] != number:
                left = brief(tuple(lot.left))
                raise InputError(f"{which}, but the items left to shuffle are numbers {left}")
            return index
        if number >= lot.count:
            raise InputError(f"{which}, but the options there are numbered 0 to {lot.count - 1}")
        if lot.odds and not lot.odds[number]:
            raise InputError(f"{which}, but that option's weight is 0")
        return number

    def check_all_used(self) -> None:
        if self._used < len(self._lots):
            raise InputError(f"--lots gives {len(self._lots)}, but this run draws only {self._used}")


def read_lots(lots: str | Iterable[int]) -> list[int]:
    """From numbers, or from text such as `1,0,2`."""
    if isinstance(lots, str):
        words = [word for word in re.split(r"[,\s]+", lots.strip().strip("[]()")) if word]
        lots = [int(word) if re.fullmatch(r"\d{1,4000}", word) else word for word in words]  # type: ignore[misc]
    if not keys.is_list(lots):
        raise InputError(f"the lots must be a list of numbers, such as 1,0,2, not {brief(lots)}")
    return [whole_number(f"--lots: lot {place}", lot) for place, lot in enumerate(lots, 1)]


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
