"""The exact value of a strategy, by dynamic programming over positions.

A *position* is a state, with what each player remembers as far as the strategy can tell. It is worth the mean
of what follows, or the least if the enemy chooses (expectimin), and it is worked out only once.
"""

import math
from collections import Counter
from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import count, islice
from typing import Any, NamedTuple

from hatlab.core.facts import types_in
from hatlab.core.story import Fact, Player, Score, Story, StoryView
from hatlab.core.strategy import Strategy
from hatlab.core.tapes import every_roll
from hatlab.core.warden import Lot, Stop, choice_of, size_of
from hatlab.runtime import progress
from hatlab.runtime.errors import Declined
from hatlab.stories.results import Value
from hatlab.stories.states.graph import StateGraph, Transition
from hatlab.stories.states.machine import Decision, End, Told
from hatlab.stories.states.reading import Controller, reading_of

LEAST_GAIN = 4  # runs for each step, below which replay is as quick
_DEEPEST = 10_000
_MOST_ROLLS = 10_000

_Known = dict[Player, tuple[Hashable, tuple[Fact, ...]]]
"""Each player's memory, with one history that leaves it."""


class _Way(NamedTuple):
    """A way on from a position, with the indices of the lots or rolls that lead there."""

    weight: int
    drawn: tuple[int, ...]
    step: Transition
    answer: Told = ()


class _Worth(NamedTuple):
    expected: Score
    least: Score
    runs: int
    ways: Sequence[tuple[int, tuple[int, ...], int]]  # a weight, what is drawn, and the number of a position


class Scorer:
    """Raises `Declined` if runs hardly merge, or if they can go on for ever."""

    def __init__(self, story: Story, strategy: Strategy) -> None:
        self.graph, self._strategy = StateGraph(story), strategy
        self._memory_of = _memory_for(strategy)
        self._histories: dict[Hashable, int] = {}
        self._numbers: dict[Hashable, int | None] = {}  # None while the position is being worked out
        self._worths: list[_Worth] = []  # each after those that it leads to
        self._answers: dict[Hashable, object] = {}
        self._steps = self._runs = 0
        self._scored = self._hostile = False
        self._stack = [self._position(self.graph.root.state, self._told({}, self.graph.root.told))]
        self._last: Any = None  # the number of the position that was just finished
        self._hopeless: Declined | None = None

    def value(self, most_steps: int, trial_steps: int) -> Value:
        """After `trial_steps`, merging must pay. A second call goes on where the first stopped."""
        stack = self._stack
        while stack:
            self._check_progress(most_steps, trial_steps)
            try:
                stack.append(stack[-1].send(self._last))
                self._last = None
            except StopIteration as done:
                self._last, self._steps = done.value, self._steps + 1
                stack.pop()
            except Declined as why:
                self._hopeless = why
        self.graph.check_players()
        root = self._worths[-1]
        expected, least = Fraction(root.expected), Fraction(root.least)
        chances = None if self._hostile else self._chances()
        return Value(expected, least, [*self._worst()], self._scored, self._hostile, chances, root.runs)

    def _check_progress(self, most_steps: int, trial_steps: int) -> None:
        if not self._steps % 512:
            progress.step("Scoring each state")
        if self._hopeless:
            raise self._hopeless
        if len(self._stack) > _DEEPEST:
            raise Declined("a run is too long")
        if self._steps > most_steps:
            raise Declined("there are too many states")
        if self._steps > trial_steps and self._runs < LEAST_GAIN * self._steps:
            raise Declined("its runs hardly ever come to the same state")

    def _position(self, state: int, known: _Known) -> Generator[Any, int, int]:
        """Gives the position's number. It yields each position that it needs, and is sent that one's."""
        node = self.graph.node(state)
        memories = () if isinstance(node, End) else [(who, each[0]) for who, each in known.items()]
        if (key := (state, frozenset(memories))) in self._numbers:
            if (number := self._numbers[key]) is None:
                raise Declined("a run can go on for ever")
            self._runs += self._worths[number].runs
            return number
        self._numbers[key] = None
        if isinstance(node, End):
            self._scored |= type(node.score) is not bool
            self._runs += 1
            worth = _Worth(node.score, node.score, 1, ())
        else:
            ways = []
            onward = (
                self._lots(state, node) if isinstance(node, Lot) else self._answers_to(state, node, known)
            )
            for way in onward:
                after = self._told(known, way.answer + way.step.told)
                ways.append((way.weight, way.drawn, (yield self._position(way.step.state, after))))
            worth = self._joined(ways, isinstance(node, Lot) and node.hostile)
        self._numbers[key] = number = len(self._worths)
        self._worths.append(worth)
        return number

    def _joined(self, ways: Sequence[tuple[int, tuple[int, ...], int]], hostile: bool) -> _Worth:
        worths = [self._worths[number] for _, _, number in ways]
        if hostile or len(ways) == 1:
            self._hostile |= hostile
            expected = min(each.expected for each in worths)
        else:
            total = sum(way[0] * each.expected for way, each in zip(ways, worths, strict=True))
            expected = Fraction(total, sum(way[0] for way in ways))
        return _Worth(expected, min(each.least for each in worths), sum(each.runs for each in worths), ways)

    def _lots(self, state: int, lot: Lot) -> Iterator[_Way]:
        for index in self.graph.choices(state):
            yield _Way(lot.odds[index] if lot.odds else 1, (index,), self.graph.step(state, index))

    def _answers_to(self, state: int, question: Decision, known: _Known) -> Iterator[_Way]:
        who, name, options = question
        memory, history = known.get(who, (None, ()))
        answers = self._rolled(
            partial(StoryView, who, self.graph.story.public_params, history, name, options)
        )
        shown = options if size_of(options) < 100 else state
        if self._answers.setdefault((who, memory, name, shown), answers) != answers:
            raise Declined("the strategy gave two answers to one view")
        scale = math.lcm(*(one_in for _, _, one_in in answers))
        for index, rolls, one_in in answers:
            yield _Way(
                scale // one_in, rolls, self.graph.step(state, index), ((who, ((name, options[index]),)),)
            )

    def _rolled(self, view_with: Callable[..., StoryView]) -> list[tuple[Any, tuple[int, ...], int]]:
        """For each way that the dice can fall: the option chosen, the rolls, and one in how many that is."""

        def choose(roll: Callable[[int], int]) -> int:
            rolled = count()

            def counted(sides: int) -> int:
                if next(rolled) == _MOST_ROLLS:
                    raise Stop  # which a strategy's `except Exception` does not catch
                return roll(sides)

            return choice_of(self._strategy, view_with(counted))

        with suppress(Stop):
            if len(answers := [*islice(every_roll(choose), _MOST_ROLLS + 1)]) <= _MOST_ROLLS:
                return answers
        raise Declined("the strategy's dice can fall in too many ways")

    def _told(self, known: _Known, told: Told) -> _Known:
        known = known.copy() if told else known
        for who, facts in told:
            memory, history = known.get(who, (None, ()))
            history += facts
            if self._memory_of:
                memory = self._memory_of(history)
            else:
                for fact in facts:
                    memory = self._histories.setdefault(
                        (memory, fact, types_in(fact[1])), len(self._histories)
                    )
            known[who] = memory, history
        return known

    def _worst(self) -> Iterator[int]:
        worth = self._worths[-1]
        while worth.ways:
            _, drawn, number = min(worth.ways, key=lambda way: self._worths[way[2]].least)
            yield from drawn
            worth = self._worths[number]

    def _chances(self) -> dict[Fraction, Fraction]:
        reached, scores = {len(self._worths) - 1: Fraction(1)}, Counter[Fraction]()
        for number, worth in reversed([*enumerate(self._worths)]):
            chance = reached.pop(number)
            if not worth.ways:
                scores[Fraction(worth.least)] += chance  # type: ignore[assignment]
            total = sum(way[0] for way in worth.ways)
            for weight, _, child in worth.ways:
                reached[child] = reached.get(child, 0) + chance * weight / total
        return {score: Fraction(scores[score]) for score in sorted(scores)}


def _memory_for(strategy: Strategy) -> Callable[[Sequence[Fact]], Hashable] | None:
    """`None` if the whole history may matter."""
    if type(strategy.function) is Controller:
        return strategy.function.memory_of
    reading = reading_of(strategy.function)
    return reading.memory_of if reading and reading.last < math.inf else None
