"""The encoding of a story's lots as variables of binary decision diagrams (BDDs), and the variable order.

`warden.pick(range(6))` becomes three Boolean variables, which spell the index in binary. The variables must
be laid out before the story is followed, so their sizes are guessed from one sample run. If another run
needs more, the layout grows and the work starts again.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

from hatlab.runtime.errors import Declined
from hatlab.stories.narration import Narrator
from hatlab.stories.results import StoryEvent
from hatlab.symbolic.bits import from_bits
from hatlab.symbolic.python.flow import Flow
from hatlab.symbolic.space import Assignment, Condition, Draw, width_of
from hatlab.symbolic.values import MOST_CASES, mapped

_MOST_DRAWS = 5000
_LISTED_OPTIONS = 4096
_WAYS_ON_TOP = 2**14


class SymbolicLot(NamedTuple):
    """A lot that is drawn on the runs in `where`. Its `digits` spell a number, the highest digit first.

    That number is the index of the option drawn. If some options have no weight, `indices` lists the others,
    and the number is a position in that list.
    """

    where: Condition
    digits: Sequence[Draw]
    hostile: bool
    indices: Sequence[int]

    def index_at(self, point: Assignment) -> int:
        number = 0
        for digit in self.digits:
            number = number * digit.size + point.value(digit)
        return self.indices[number] if self.indices else number


class LayoutOutgrown(Exception):
    """More decision-diagram variables are needed, so the work must start again."""


class VariableLayout:
    """The variable order: a group of variables for each draw, with sizes taken from one sample run.

    Draws lie in the order in which they are made, except that a lot drawn only once by its line goes on top.
    Such a lot often says which of the others matter. On top, it multiplies the size of a diagram by no more
    than its number of options.
    """

    def __init__(self, played: Narrator) -> None:
        lines = [event.line for event in played.events for _ in range(_lots_in(event))]
        draws = [
            (line, size)
            for line, lot in zip(chain(lines, repeat(None)), played.drawn, strict=False)
            for size in _digit_sizes(lot.count)
        ]
        alike, ways, on_top = Counter(draws), 1, []
        for turn, (line, size) in enumerate(draws):
            if alike[line, size] == 1 and ways * size <= _WAYS_ON_TOP:
                ways *= size
                on_top.append(turn)
        turns = [*dict.fromkeys([*on_top, *range(len(draws))])]
        self._groups = {turn: group for group, turn in enumerate(turns)}
        self.sizes = [min(draws[turn][1], MOST_CASES) for turn in turns]

    def group_for(self, turn: int, size: int) -> int:
        """Where the draw goes that comes after `turn` others."""
        if turn >= _MOST_DRAWS:
            raise Declined("it draws too many lots")
        group = self._groups.get(turn, turn)
        if group >= len(self.sizes):
            self.sizes += [max([size, *self.sizes])] * (group + 2)
        elif width_of(size) > width_of(self.sizes[group]):
            self.sizes = [max(size, each) for each in self.sizes]
        else:
            return group
        raise LayoutOutgrown

    def draw(self, run: Flow, count: int, odds: Sequence[int] = (), hostile: bool = False) -> Any:
        """The index that is drawn. Options whose odds are 0 get no code, so that every run can occur."""
        indices = [index for index, weight in enumerate(odds) if weight]
        sizes = [len(indices)] if odds else _digit_sizes(count)
        if max(sizes) > MOST_CASES:
            raise Declined("this lot has too many options")
        odds = [*filter(None, odds)]
        numbers = [run.draw(self.group_for(len(run.draws), size), size, odds) for size in sizes]
        digits = [drawn.draw for _, drawn in run.draws[-len(sizes) :]]
        run.effects.append(SymbolicLot(run.trail.whole, digits, hostile, indices))
        if len(digits) > 1:
            return from_bits(run.space, [digit.bits[0] for digit in reversed(digits)])
        return mapped(numbers[0], indices.__getitem__) if indices else numbers[0]


def lots_at(effects: Iterable[object], point: Assignment) -> list[int]:
    """The index that is drawn at each lot of one run."""
    return [lot.index_at(point) for lot in effects if type(lot) is SymbolicLot and point.meets(lot.where)]


def _digit_sizes(count: int) -> list[int]:
    """A large power of 2, such as a row of coins in one number, is drawn bit by bit."""
    return [2] * width_of(count) if count > _LISTED_OPTIONS and count.bit_count() == 1 else [count]


def _lots_in(event: StoryEvent) -> int:
    if event.action == "shuffle" and type(event.value) is tuple:
        return len(event.value)
    return len(event.rolls) if event.action in ("tell", "ask") else 1
