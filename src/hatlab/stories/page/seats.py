"""Every way to play from one seat, for one fall of the lots, as a graph that is small enough to hand out.

The visitor's answers branch, but two lines of play join again where the story is in the same state, the lots
have fallen alike, and the other players know the same. So four tries at eight boxes need 29 stops, not 4,096.
"""

import contextlib
import io
import random
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from hatlab.core.story import Fact, Player, Story, StoryView
from hatlab.core.strategy import Strategy
from hatlab.core.warden import Lot, Stop, choice_of, size_of
from hatlab.runtime.errors import InputError
from hatlab.stories import states
from hatlab.stories.narration import Narrator, from_seed
from hatlab.stories.page.play import Ending, ShownQuestion, ShownStep, steps_of
from hatlab.stories.results import StoryEvent

T = TypeVar("T")

_MOST_WORK = 20_000  # for one seat, in moves and in events that are played again


class TooManyError(Exception):
    pass


class HeldMove(NamedTuple):
    """The numbers of the steps that happen on the way, and of the stop that they lead to."""

    steps: list[int]
    stop: int


@dataclass(frozen=True)
class HeldSeat:
    """Each of the `stops` has the number of its entry in `meetings`, and its moves.

    There is a move for each answer to the visitor's question, or one where another player answers and
    nothing is met. A move is `None` where the others' strategy cannot go on.
    """

    start: HeldMove
    stops: list[tuple[int, list[HeldMove | None]]]
    steps: list[ShownStep]
    meetings: list[ShownQuestion | Ending | None]


class _Position(NamedTuple):
    """One run, as far as a question or the end. `past` numbers its lots and all that the others know."""

    state: int
    past: int
    answers: tuple[int, ...]
    lots: int
    histories: Mapping[Player, tuple[Fact, ...]]


class _Numbered(Generic[T]):
    def __init__(self) -> None:
        self.items: list[T] = []
        self._numbers: dict[Hashable, int] = {}

    def number(self, item: T, key: Hashable) -> int:
        if (number := self._numbers.setdefault(key, len(self.items))) == len(self.items):
            self.items.append(item)
        return number


class SeatSearch:
    """A breadth-first search. Its lots fall as they do in a served page with this `seed`."""

    def __init__(self, graph: states.StateGraph, strategy: Strategy, seat: Player, seed: int) -> None:
        self.work = 0
        self._graph, self._strategy, self._seat, self._seed = graph, strategy, seat, seed
        self._dice = random.Random(f"dice {seed}")
        self._positions: _Numbered[_Position] = _Numbered()
        self._steps: _Numbered[ShownStep] = _Numbered()
        self._pasts: _Numbered[None] = _Numbered()

    def held(self) -> HeldSeat:
        meetings: _Numbered[ShownQuestion | Ending | None] = _Numbered()
        stops = []
        with contextlib.redirect_stdout(io.StringIO()):
            start = self._arrive(_Position(self._graph.root.state, -1, (), 0, {}), self._graph.root, None)
            for position in self._positions.items:  # which grows
                met, moves = self._stop_at(position)
                stops.append((meetings.number(met, repr(met)), moves))
        return HeldSeat(start, stops, self._steps.items, meetings.items)

    def _stop_at(self, position: _Position) -> tuple[ShownQuestion | Ending | None, list[HeldMove | None]]:
        node = self._graph.node(position.state)
        if isinstance(node, states.End):
            return Ending.of(node.score), []
        assert isinstance(node, states.Decision)
        if node.who != self._seat:
            choice = self._choice(node, position.histories.get(node.who, ()))
            return None, [None if choice is None else self._move(position, node, choice)]
        self._spend(count := size_of(node.options))
        return ShownQuestion.of(node.name, node.options), [
            self._move(position, node, each) for each in range(count)
        ]

    def _choice(self, asked: states.Decision, history: Sequence[Fact]) -> int | None:
        params = self._graph.story.public_params
        with contextlib.suppress(InputError):
            me = StoryView(asked.who, params, history, asked.name, asked.options, self._dice.randrange)
            return choice_of(self._strategy, me)
        return None

    def _move(self, position: _Position, asked: states.Decision, index: int) -> HeldMove | None:
        answer = StoryEvent("ask", (asked.who,), asked.name, asked.options[index], None)
        with contextlib.suppress(InputError):
            answered = position._replace(answers=(*position.answers, index))
            return self._arrive(answered, self._graph.step(position.state, index), answer)
        return None

    def _arrive(self, position: _Position, step: states.Transition, answer: StoryEvent | None) -> HeldMove:
        """The graph names no lot, nor says which facts were told at once. For those the story is replayed."""
        state, fallen = step.state, []
        events = [StoryEvent("tell", (who,), *fact, None) for who, facts in step.told for fact in facts]
        if len(events) > 1 or isinstance(self._graph.node(state), Lot):
            replay = _Replay(self._graph.story, self._strategy, self._seed, position.answers)
            events, fallen = replay.since_last_answer(), replay.fallen[position.lots :]
            self._spend(len(replay.events))
            for index in fallen:
                state = self._graph.step(state, index).state
        events = [answer, *events] if answer else events
        self._spend(1)

        histories, news = dict(position.histories), []
        for event in events:
            for who in event.who:
                histories[who] = (*histories.get(who, ()), (event.name, event.value))
                news += [(who, event.name, repr(event.value))] * (who != self._seat)
        past = self._pasts.number(None, (position.past, *fallen, *news)) if fallen or news else position.past
        reached = _Position(state, past, position.answers, position.lots + len(fallen), histories)
        steps = [self._steps.number(each, repr(each)) for each in steps_of(events)]
        return HeldMove(steps, self._positions.number(reached, (state, past)))

    def _spend(self, work: int) -> None:
        self.work += work
        if self.work > _MOST_WORK:
            raise TooManyError


class _Replay(Narrator):
    """Plays as far as the first question after these answers, whoever gave them."""

    def __init__(self, story: Story, strategy: Strategy, seed: int, answers: Sequence[int]) -> None:
        super().__init__(story, strategy, self._recorded)
        self._chance, self._answers, self._start = from_seed(seed), iter(answers), 0
        self.fallen: list[int] = []

    def since_last_answer(self) -> list[StoryEvent]:
        with contextlib.suppress(Stop):
            self.narrate()
        return self.events[self._start :]

    def _recorded(self, lot: Lot) -> int:
        self.fallen.append(self._chance(lot))
        return self.fallen[-1]

    def _decide(self, who: Player, name: str, options: Sequence[Hashable]) -> int:
        if (answer := next(self._answers, None)) is None:
            raise Stop
        self._start = len(self.events) + 1
        return answer
