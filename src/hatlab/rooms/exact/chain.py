"""An absorbing Markov chain: whether it is sure to end, and the mean and variance of the time that takes.

Its equations are solved one strongly connected component at a time, by state elimination. That is Gaussian
elimination in the Grassmann-Taksar-Heyman form, which never subtracts.
"""

import heapq
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from hatlab.rooms.exact.budget import StepBudget
from hatlab.rooms.exact.moves import Chance
from hatlab.rooms.exact.states import DECLARED

Exits = Sequence[Mapping[int, Chance]]


class Chain(NamedTuple):
    exits: Exits
    starts: Mapping[int, Chance]

    def chances(self, days: int) -> list[float]:
        """The chance of a declaration on each day from the first, in floating point."""
        import numpy as np
        from scipy.sparse import csr_array

        size, players = len(self.exits) + 1, sum(self.exits[0].values())
        moves = [
            (float(n / players), to % size, at) for at, row in enumerate(self.exits) for to, n in row.items()
        ]
        odds, targets, sources = zip(*moves, strict=True)
        one_day = csr_array((odds, (targets, sources)), shape=(size, size))
        spread = np.zeros(size)
        spread[list(self.starts)] = list(map(float, self.starts.values()))
        return [(spread := one_day @ spread)[DECLARED] for _ in range(days)]


def components(exits: Exits) -> list[list[int]]:
    """The strongly connected components, each after all that it leads to."""
    import networkx as nx  # it is slow to import

    states = range(len(exits))
    graph = nx.DiGraph((state, to) for state in states for to in (state, *exits[state]) if to in states)
    parts = nx.condensation(graph)
    return [sorted(parts.nodes[part]["members"]) for part in nx.topological_sort(parts)][::-1]


def trap(exits: Exits, parts: Sequence[list[int]]) -> int | None:
    """The nearest state of a component that nothing leads out of."""
    closed = [min(part) for part in parts if set(part).issuperset(t for state in part for t in exits[state])]
    return min(closed, default=None)


def moments(
    exits: Exits, parts: Sequence[list[int]], starts: Mapping[int, Chance], number: type, budget: StepBudget
) -> tuple[Any, Any] | None:
    """The mean and variance from `starts` at their odds, in a type of `number`. There must be no trap."""
    players = sum(exits[0].values())
    mean: dict[int, Any] = {DECLARED: 0}
    square: dict[int, Any] = {DECLARED: 0}
    for part in parts:
        system = _System(exits, part, number, budget)
        if not system.solve(mean, dict.fromkeys(part, players)):
            return None
        # T = 1 + T', so T² = 2T − 1 + T'².
        if not system.solve(square, {state: players * (2 * mean[state] - 1) for state in part}):
            return None
    first, second = (sum(odds * values[state] for state, odds in starts.items()) for values in (mean, square))
    return first, second - first * first


class _System:
    """One component's equations, made triangular by removing the least connected state first.

    A state's own weight is the sum of its ways out, so nothing is subtracted and floats stay accurate.
    """

    def __init__(self, exits: Exits, part: list[int], number: type, budget: StepBudget) -> None:
        self._exits, self._budget = exits, budget
        self._rows: dict[int, dict[int, Any]] = {state: {} for state in part}
        self._removed: list[tuple[int, Any, list[tuple[int, Any]]]] = []
        sources: dict[int, set[int]] = {state: set() for state in (*part, DECLARED)}
        for state, row in self._rows.items():
            for target, count in exits[state].items():
                if target != state:
                    inside = target if target in self._rows else DECLARED
                    row[inside] = row.get(inside, 0) + count
                    sources[inside].add(state)
        queue = sorted((len(sources[state]) * len(self._rows[state]), state) for state in part)
        while queue and not budget.exhausted:
            guess, state = heapq.heappop(queue)
            if (fill := len(sources[state]) * len(self._rows[state])) > guess:
                heapq.heappush(queue, (fill, state))
            else:
                self._remove(state, sources, number)

    def _remove(self, state: int, sources: dict[int, set[int]], number: type) -> None:
        row = self._rows[state]
        weight = number(sum(row.values()))
        shares = [(source, self._rows[source].pop(state) / weight) for source in sorted(sources[state])]
        for target, count in row.items():
            sources[target].discard(state)
            for source, share in shares:
                if source != target:
                    self._rows[source][target] = self._rows[source].get(target, 0) + share * count
                    sources[target].add(source)
        self._removed.append((state, weight, shares))
        self._budget.spend(3 + len(row) * len(shares) * _price(weight))

    def solve(self, values: dict[int, Any], costs: dict[int, Any]) -> bool:
        """Add these states to `values`, which has all that they lead to. False if budget ran out."""
        rows, budget = self._rows, self._budget
        for state, _, shares in self._removed:
            costs[state] += sum(n * values[to] for to, n in self._exits[state].items() if to not in rows)
            for source, share in shares:
                costs[source] += share * costs[state]
            budget.spend((len(self._exits[state]) + len(shares)) * _price(costs[state]))
            if budget.exhausted:
                return False
        for state, weight, _ in reversed(self._removed):
            onward = sum(
                count * values[target] for target, count in rows[state].items() if target != DECLARED
            )
            values[state] = (costs[state] + onward) / weight
            budget.spend(len(rows[state]) * _price(values[state]))
            if budget.exhausted:
                return False
        return not budget.exhausted


def _price(value: Any) -> float:
    """The steps that it takes to multiply and add numbers like this one."""
    if not isinstance(value, Fraction):
        return 0.3
    size = value.denominator.bit_length() / 500
    return 2 + size + size * size / 5
