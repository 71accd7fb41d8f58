"""A story as a decentralised partially observable Markov decision process (Dec-POMDP), one mover to a turn.

It needs lots that are all by chance, and players who need not share a rule. The n-th question of every run
must go to one player, with one name and one list of options, though a run may end early. No player may be
told a fact under the name of one of their questions. Then players know the turn and forget nothing. It
declines the rest.

The final score is paid out along the way (potential-based reward shaping). So states that differ only in the
score so far become one, however the story keeps count.
"""

import math
from collections import defaultdict
from collections.abc import Generator
from fractions import Fraction
from typing import NamedTuple

from hatlab.runtime.errors import Declined
from hatlab.stories.teams.graph import STEPS, Histories, Number, TeamGraph

_MOST_TURNS = 60

Facts = tuple[int, ...]
_Place = tuple[int, Histories]
"""A state of the graph, and what each player has been told since their last question."""


class Consequence(NamedTuple):
    """`onward` has a state of the next turn, what its mover is told, and a weight."""

    reward: int
    onward: tuple[tuple[int, Facts, int], ...]


class Turn(NamedTuple):
    """`outcomes[state][option]`. All is in whole numbers, on a scale that shrinks from turn to turn."""

    seat: int
    question: int
    outcomes: list[tuple[Consequence, ...]]


class Process(NamedTuple):
    """A strategy is worth its rewards from `start` on, each times the weight of its run, over `scale`."""

    players: int
    start: Consequence
    turns: list[Turn]
    scale: int


class _Spread(NamedTuple):
    """The expected score of the runs that end, and the chance of each place with what its mover is told."""

    ended: Number
    onward: dict[tuple[_Place, Facts], Number]


_Shaped = tuple[Number, tuple[tuple[tuple[int, Facts], Number], ...]]


def process_of(graph: TeamGraph) -> Generator[None, None, Process]:
    if graph.same_rule or graph.hostile:
        raise Declined("there is an enemy, or one rule for all")
    start = _spread(graph, *graph.beginning())
    layers: list[dict[_Place, list[_Spread]]] = []
    asked: list[tuple[int, int]] = []
    spreads, work = [start], 0
    while places := dict.fromkeys(place for spread in spreads for place, _ in spread.onward):
        question, *others = {graph.states[state].detail for state, _ in places}
        if others or len(layers) == _MOST_TURNS:
            raise Declined("the questions do not come in one short, fixed order")
        asked.append(question)
        layers.append(layer := {})
        for state, untold in places:
            steps = graph.states[state].steps
            layer[state, untold] = [_spread(graph, *graph.told(step, list(untold))) for step in steps]
            STEPS.check(work := work + sum(len(spread.onward) for spread in layer[state, untold]))
            yield
        spreads = [spread for row in layer.values() for spread in row]
    own_names = {(graph.players[seat], graph.questions[question][0]) for seat, question in asked}
    if any((who, name) in own_names for told in graph.news for who, facts in told for name, _ in facts):
        raise Declined("a player could take a fact for an answer of their own")
    return (yield from _merged(len(graph.players), start, asked, layers))


def _spread(graph: TeamGraph, state: int, untold: Histories) -> _Spread:
    """Follows the lots to the next questions. States come in falling order, so each is followed once."""
    ended: Number = 0
    onward: dict[tuple[_Place, Facts], Number] = defaultdict(int)
    waiting: dict[int, dict[Histories, Number]] = {state: {untold: 1}}
    while waiting:
        kind, steps, detail = graph.states[state := max(waiting)]
        STEPS.check(len(waiting[state]))
        for untold, chance in waiting.pop(state).items():
            if kind == "score":
                ended += chance * detail
            elif kind == "ask":
                seat = detail[0]
                onward[(state, (*untold[:seat], (), *untold[seat + 1 :])), untold[seat]] += chance
            else:
                each = Fraction(chance, sum(detail))
                for step, odds in zip(steps, detail, strict=True):
                    child, longer = graph.told(step, list(untold))
                    there = waiting.setdefault(child, {})
                    there[longer] = there.get(longer, 0) + each * odds
    return _Spread(ended, onward)


def _merged(
    players: int, start: _Spread, asked: list[tuple[int, int]], layers: list[dict[_Place, list[_Spread]]]
) -> Generator[None, None, Process]:
    """Works from the last turn back. A place's potential is its value if all take their first options."""
    later: dict[_Place, tuple[int, Number]] = {}  # its state, and its potential

    def shaped(spread: _Spread) -> _Shaped:
        reward, onward = spread.ended, defaultdict[tuple[int, Facts], Number](int)
        for (place, facts), chance in spread.onward.items():
            state, potential = later[place]
            reward += chance * potential
            onward[state, facts] += chance
        return reward, tuple(sorted(onward.items()))

    tables: list[list[tuple[_Shaped, ...]]] = []
    for layer in reversed(layers):
        states: dict[tuple[_Shaped, ...], int] = {}
        here = {}
        for place, spreads in layer.items():
            row = [*map(shaped, spreads)]
            potential = row[0][0]
            key = tuple((reward - potential, onward) for reward, onward in row)
            here[place] = states.setdefault(key, len(states)), potential
            yield
        later = here
        tables.append([*states])
    tables.append([(shaped(start),)])

    scale = math.lcm(*(reward.denominator for table in tables for row in table for reward, _ in row))
    whole = []
    for table in tables:
        unit = math.lcm(*(chance.denominator for row in table for _, onward in row for _, chance in onward))
        scale *= unit
        whole.append([tuple(_in_whole_numbers(each, scale, unit) for each in row) for row in table])
    turns = [Turn(*question, table) for question, table in zip(asked, whole[-2::-1], strict=True)]
    return Process(players, whole[-1][0][0], turns, scale)


def _in_whole_numbers(shaped: _Shaped, scale: int, unit: int) -> Consequence:
    reward, onward = shaped
    return Consequence(int(reward * scale), tuple((*way, int(chance * unit)) for way, chance in onward))
