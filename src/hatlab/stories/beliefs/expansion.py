"""From a story's graph of states to the model of its one player.

It needs one player, lots that are all by chance or all an enemy's, and runs that end. It declines the rest.
States that lead to the same outcomes become one (hash consing), even where the graph keeps them apart.
"""

import random
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from hatlab.core.facts import types_in
from hatlab.core.story import Fact, Player
from hatlab.core.warden import Lot, size_of
from hatlab.games.tables.spelling import spelled
from hatlab.runtime.errors import Declined
from hatlab.runtime.limits import Limit
from hatlab.search.turns import Task
from hatlab.stories.beliefs.model import BeliefModel, Number, Observation, Outcome, simplest
from hatlab.stories.states import Decision, End, StateGraph, Told, Transition

_ADVICE = "Try a smaller size, or write a strategy and use check or simulate"
STATES = Limit("states of a story with one player", 1_000_000, _ADVICE)
MOVES = Limit("options at all the states of a story with one player", 30_000_000, _ADVICE)
_DEEPEST = 10_000

Narrowing = Callable[[Sequence[Any], Sequence[int]], Sequence[int]]
"""From a question's options and the numbers of those that differ, the numbers to keep."""


def every_option(options: Sequence[Any], choices: Sequence[int]) -> Sequence[int]:
    return choices


def sample_of(width: int) -> Narrowing:
    """Of a far longer list: the first options, which tend to be the simplest, and as many at random."""

    def narrow(options: Sequence[Any], choices: Sequence[int]) -> Sequence[int]:
        if (count := size_of(choices)) <= 8 * width:
            return choices
        chance = random.Random(width)
        places = {*range(width // 2), *(chance.randrange(count) for _ in range(width // 2))}
        return [choices[place] for place in sorted(places)]

    return narrow


def only(answers: Collection[Hashable]) -> Narrowing:
    """These spelled answers, or else the first option, so that every question has one."""

    def narrow(options: Sequence[Any], choices: Sequence[int]) -> Sequence[int]:
        if type(options) is range:
            kept = [options.index(each) for each in answers if isinstance(each, int) and each in options]
        else:
            kept = [at for at in choices if spelled(options[at]) in answers]
        return sorted(kept) or [0]

    return narrow


class _Menu(NamedTuple):
    number: int
    kept: Sequence[int]
    is_whole: bool


class _Arrival(NamedTuple):
    asked: str
    options: int
    state: int


_Fate = dict[tuple[int, _Arrival | Number], Number]
"""The chance of each next question or last score, with the number of what is told on the way."""


class _Numbering:
    """Values that are equal in Python, such as 1 and True, get two numbers if a strategy can tell which."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self._equal: dict[Hashable, list[tuple[int, str]]] = {}  # the number and the text of each

    def __call__(self, value: Hashable) -> int:
        equal, text = self._equal.setdefault(value, []), repr(value)
        for number, its_text in equal:
            if text == its_text or types_in(value) == types_in(self.values[number]):
                return number
        equal.append((len(self.values), text))
        self.values.append(value)
        return equal[-1][0]


class Expansion:
    def __init__(self, graph: StateGraph, player: Player, narrow: Narrowing = every_option) -> None:
        self._graph, self._player, self._narrow = graph, player, narrow
        self.scored = False
        self._hostile: bool | None = None
        self._moves = 0
        self._fates: dict[int, _Fate] = {}
        self._open: set[int] = set()
        self._facts, self._options = _Numbering(), _Numbering()
        self._facts(())
        self._menus: list[_Menu] = []
        self._by_address: dict[int, tuple[Sequence[Hashable], _Menu]] = {}
        self._observations: dict[tuple[int, str, int], int] = {}
        self._outcomes: dict[Outcome, int] = {}
        self._outcome_after: dict[tuple[int, int], int] = {}
        self._states: dict[tuple[int, tuple[int, ...]], int] = {}

    def model(self) -> Task[BeliefModel]:
        (start,) = yield self._row([self._graph.root])
        twins = Counter((spelled(self._facts.values[told]), asked) for told, asked, _ in self._observations)
        observations = []
        for told, asked, options in self.observed():
            key = spelled(told), asked
            shown = None if twins[key] == 1 else options if isinstance(options, range) else spelled(options)
            observations.append(Observation(*key, shown))
        return BeliefModel(
            self._player,
            bool(self._hostile),
            all(menu.is_whole for menu in self._menus),
            observations,
            [*map(_answers, self._options.values, self._menus)],
            [menu for menu, _ in self._states],
            [row for _, row in self._states],
            [*self._outcomes],
            start,
        )

    def observed(self) -> list[tuple[tuple[Fact, ...], str, Sequence[Hashable]]]:
        """Each observation in the story's own values: the facts, the question and its options."""
        facts, options = self._facts.values, self._options.values
        return [(facts[told], name, options[at]) for told, name, at in self._observations]

    def _row(self, steps: Sequence[Transition]) -> Task[tuple[int, ...]]:
        numbers = {}
        for address, (state, told) in {id(step): step for step in steps}.items():
            if (number := self._outcome_after.get(key := (state, self._heard(told)))) is None:
                fate = self._fates.get(state) or (yield self._fate(state))
                number = self._outcome_after[key] = self._outcome(fate, key[1])
            numbers[address] = number
        return tuple(map(numbers.__getitem__, map(id, steps)))

    def _fate(self, state: int) -> Task[_Fate]:
        if state in self._open or len(self._open) > _DEEPEST:
            raise Declined("the story may go on for ever")
        self._open.add(state)
        STATES.check(len(self._graph))
        fate: _Fate
        if isinstance(node := self._graph.node(state), End):
            self.scored |= type(node.score) is not bool
            fate = {(0, simplest(Fraction(node.score))): 1}
        elif isinstance(node, Lot):
            fate = yield from self._fate_of_lot(state, node)
        else:
            menu = self._menu(state, node)
            self._count_moves(size_of(menu.kept))
            graph = self._graph
            steps = graph.children(state) if menu.is_whole else [graph.step(state, at) for at in menu.kept]
            row = yield from self._row(steps)
            number = self._states.setdefault((menu.number, row), len(self._states))
            fate = {(0, _Arrival(node.name, menu.number, number)): 1}
        self._open.remove(state)
        self._fates[state] = fate
        return fate

    def _fate_of_lot(self, state: int, lot: Lot) -> Task[_Fate]:
        self._count_moves(lot.count)
        choices, total = self._graph.choices(state), sum(lot.odds) if lot.odds else lot.count
        if len(choices) > 1:
            if self._hostile not in (None, lot.hostile):
                raise Declined("the story has both chance and an enemy")
            self._hostile = lot.hostile
        fate: _Fate = {}
        for at, (child, told) in zip(choices, self._graph.children(state), strict=True):
            first, share = self._heard(told), lot.odds[at] if lot.odds else 1
            for (then, end), chance in (self._fates.get(child) or (yield self._fate(child))).items():
                key = 0 if type(end) is not _Arrival else self._joined(first, then), end
                fate[key] = fate.get(key, 0) + share * chance
        self._count_moves(len(fate))
        if self._hostile:
            return dict.fromkeys(fate, 1)
        return {key: simplest(Fraction(weight, total)) for key, weight in fate.items()}

    def _outcome(self, fate: _Fate, first: int) -> int:
        ends, onward = [], []
        for (then, end), chance in fate.items():
            if isinstance(end, _Arrival):
                seen = self._joined(first, then), end.asked, end.options
                onward.append(
                    (self._observations.setdefault(seen, len(self._observations)), end.state, chance)
                )
            else:
                ends.append((end, chance))
        return self._outcomes.setdefault(
            Outcome(tuple(sorted(ends)), tuple(sorted(onward))), len(self._outcomes)
        )

    def _heard(self, told: Told) -> int:
        for who, facts in told:
            if who == self._player:
                return self._facts(facts)
        return 0

    def _joined(self, first: int, then: int) -> int:
        values = self._facts.values
        return self._facts(values[first] + values[then]) if first and then else first or then

    def _menu(self, state: int, question: Decision) -> _Menu:
        if question.who != self._player:
            raise Declined("the story has several players")
        options = question.options
        if known := self._by_address.get(id(options)):
            return known[1]
        if (number := self._options(options)) == len(self._menus):
            kept = self._narrow(options, choices := self._graph.choices(state))
            self._menus.append(_Menu(number, kept, size_of(kept) == size_of(choices)))
        self._by_address[id(options)] = options, self._menus[number]
        return self._menus[number]

    def _count_moves(self, moves: int) -> None:
        self._moves += moves
        if self._moves > MOVES.most:
            raise MOVES.passed()


def _answers(options: Sequence[Hashable], menu: _Menu) -> tuple[Hashable, ...]:
    """A saved strategy names its answer by its spelling, so no other option may share that."""
    answers = tuple(spelled(options[at]) for at in menu.kept)
    is_plain = answers == tuple(options[at] for at in menu.kept)
    if not is_plain and len({*map(spelled, options)}) < len({*options}):
        raise Declined("two options are written alike")
    return answers
