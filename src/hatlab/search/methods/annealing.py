"""Simulated annealing with restarts: a local search for a good strategy. It gives no upper bound.

A step changes the move at one view. A change for the better is kept. A change for the worse is kept with a
chance that falls as the run cools (the Metropolis rule), which lets the search leave a local optimum. Views
after which nobody moves are not searched, because their best response can be worked out.

The inner loop works on a decision diagram held as arrays. It keeps the value up to date incrementally: a
change at one view follows again only the roots that can meet that view.
"""

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from hatlab.runtime.loops import Loop, indexed
from hatlab.search.findings import Candidate, Findings, SearchState
from hatlab.search.models.diagram import LOST, WON, Diagram
from hatlab.search.question import Question
from hatlab.search.turns import before_compiling

_WORK_A_TURN = 6_000_000
_TRIES_FROM_A_START = 12

Array = Any

_SECONDS_A_STEP = 3e-6  # as plain Python


def run(question: Question, state: SearchState) -> Findings:
    afresh = question.suits_annealing
    if not (afresh or state.start):
        return
    diagram = question.diagram()
    yield None
    annealer, chance = Annealer(diagram), state.random
    best = Fraction(diagram.sure, diagram.total)
    start, start_odds = question.choices(state.start) if state.start else {}, 0
    for attempt in itertools.count() if afresh else range(_TRIES_FROM_A_START):
        if state.closed:
            return
        sweeps = _restart_length(attempt)
        heat = annealer.typical_change * 2 ** chance.uniform(-3, 0)
        first = start if not afresh or attempt % 3 == 0 else {}
        if first:  # a high temperature would undo the start, so the first run only climbs
            heat /= 3 if attempt else 1e6
        yield from before_compiling(ANNEAL, annealer.plain_seconds(sweeps))
        for _ in annealer.cool(sweeps, heat, chance.randrange(2**32), _WORK_A_TURN, first):
            yield None
        odds = annealer.best_odds()
        if first and odds >= start_odds:
            start, start_odds = dict(enumerate(annealer.best.tolist())), odds
        if (value := Fraction(diagram.sure + odds, diagram.total)) > max(best, state.lower.value):
            best = value
            by = "simulated annealing" + " from the start" * bool(first)
            yield Candidate(diagram.plan(annealer.best.tolist()), by)
        if not len(annealer.free):
            return


def _restart_length(attempt: int) -> int:
    """Luby-style restarts: the sweeps go as 1, 2, 1, 4, 1, 2, 1, 8, ..., in a unit that slowly grows."""
    number = attempt + 1
    return 16 * (number & -number) * math.isqrt(1 + attempt // 4)


class Annealer:
    """A view is `last` if nobody moves after it. Those follow from the other, `free`, views."""

    def __init__(self, diagram: Diagram) -> None:
        self.diagram = diagram
        sizes = np.array([len(moves) for moves in diagram.moves], np.int64)
        last = np.ones(len(sizes), np.bool_)
        last[[view for view, children in diagram.nodes if max(children) >= 0]] = False
        met: list[list[int]] = [[] for _ in sizes]
        for number, root in enumerate(diagram.roots):
            for view in _views_below(diagram, root):
                met[view].append(number)
        self.free = np.flatnonzero(~last)
        dearest = max(diagram.odds)
        odds = np.array([each / dearest for each in diagram.odds])
        self.graph = (
            np.array([node.view for node in diagram.nodes], np.int64),
            np.cumsum([0, *(len(node.children) for node in diagram.nodes)]),
            np.array([child for node in diagram.nodes for child in node.children], np.int64),
            np.array(diagram.roots, np.int64),
            odds,
            last,
            np.cumsum([0, *sizes]),
            np.cumsum([0, *map(len, met)]),
            np.array([root for roots in met for root in roots], np.int64),
        )
        self.sizes, self.best = sizes, np.zeros_like(sizes)
        self.sweep = 1 + sum(len(met[view]) * int(sizes[view]) for view in self.free)
        touched = np.mean([len(met[view]) for view in self.free] or [1])
        self.typical_change = float(odds.mean() * np.sqrt(touched))

    def cool(self, sweeps: int, heat: float, seed: int, work: int, first: dict[int, int]) -> Iterator[None]:
        """One run, with a pause after about each `work` steps. It leaves `best`.

        It begins with the moves that `first` gives to views, and with random ones at the others.
        """
        choices = np.random.default_rng(seed).integers(self.sizes)
        choices[list(first)] = list(first.values())
        heats = heat * np.geomspace(1, 0.05, sweeps)
        record = -1.0
        for part, some in enumerate(np.array_split(heats, min(sweeps, 1 + sweeps * self.sweep // work))):
            arguments = *self.graph, self.free, choices, self.best, record, some, (seed + part) % 2**32
            record = ANNEAL.run(self.plain_seconds(len(some)), *arguments)
            yield

    def plain_seconds(self, sweeps: int) -> float:
        return (sweeps * self.sweep + len(self.diagram.roots)) * _SECONDS_A_STEP

    def best_odds(self) -> int:
        """What `best` wins, exactly."""
        views, starts, children, at = self.graph[:4]
        at = at.copy()
        while len(going := np.flatnonzero(at >= 0)):
            at[going] = children[starts[at[going]] + self.best[views[at[going]]]]
        return sum(self.diagram.odds[root] for root in np.flatnonzero(at == WON))


def _views_below(diagram: Diagram, root: int) -> set[int]:
    seen, waiting, views = {LOST, WON}, [root], set()
    for node in waiting:
        if node not in seen:
            seen.add(node)
            views.add(diagram.nodes[node].view)
            waiting += diagram.nodes[node].children
    return views


def _anneal(
    views: Array, starts: Array, children: Array, roots: Array, odds: Array, last: Array, offsets: Array,
    met_starts: Array, met: Array, free: Array, choices: Array, best: Array, record: float,
    heats: Array, seed: int,
) -> float:  # fmt: skip
    np.random.seed(seed)
    gains = indexed(np.zeros(offsets[-1]))  # what each move of each last view would win
    tops = indexed(np.zeros(len(last)))
    ends = indexed(np.full(len(roots), LOST))

    def follow(root: int) -> float:
        """Bring one root up to date with the choices, and return the change in value."""
        at = roots[root]
        while at >= 0 and not last[views[at]]:
            at = children[starts[at] + choices[views[at]]]
        change = 0.0
        if at != ends[root]:
            for end, weight in ((ends[root], -odds[root]), (at, odds[root])):
                if end == WON:
                    change += weight
                elif end >= 0:
                    view, top = views[end], 0.0
                    for move in range(offsets[view + 1] - offsets[view]):
                        gains[offsets[view] + move] += weight * (children[starts[end] + move] == WON)
                        top = max(top, gains[offsets[view] + move])
                    change += top - tops[view]
                    tops[view] = top
            ends[root] = at
        return change

    def choose(view: int, move: int) -> float:
        choices[view], change = move, 0.0
        for place in range(met_starts[view], met_starts[view + 1]):
            change += follow(met[place])
        return change

    value = 0.0
    for root in range(len(roots)):
        value += follow(root)
    for heat in heats:
        for view in free:
            size = offsets[view + 1] - offsets[view]
            for _ in range(min(size - 1, 8)):
                before = choices[view]
                change = choose(view, (before + 1 + np.random.randint(size - 1)) % size)
                if change >= 0 or np.random.random() < math.exp(change / heat):
                    value += change
                else:
                    choose(view, before)
        if value > record + 1e-9:
            record = value
            best[:] = choices
            for view in np.flatnonzero(last):
                best[view] = np.argmax(gains[offsets[view] : offsets[view + 1]])
    return record


ANNEAL = Loop(_anneal, patience=0.4)
