"""Local search for choices that avoid every nogood, by the breakout method.

A *nogood* is a set of choices that may not all be made. Constraints that stay broken gain weight until some
change pays, which breaks the search out of a local optimum.

Some views share no nogood with each other. These *responders* are not searched. Each is one constraint,
which holds while any of its options is unblocked. A nogood without a responder is a constraint by itself.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from hatlab.runtime.loops import Loop, indexed

Array = Any

_SECONDS_A_STEP = 1e-6  # as plain Python
_MOST_TRIES = 40
_RAISES_BEFORE_DECAY = 10


class Breakout:
    """A view is a range of variables, one for each option. A nogood is variables that may not all be true."""

    def __init__(self, views: Sequence[range], nogoods: Collection[tuple[int, ...]], seed: int) -> None:
        self._views, self._seed = views, seed
        owner = {variable: view for view, variables in enumerate(views) for variable in variables}
        # A run that gives two answers at one view cannot happen.
        possible = [set(each) for each in nogoods if len({*each}) == len({owner[at] for at in each})]
        neighbours = defaultdict[int, set[int]](set)
        for together in {frozenset(map(owner.__getitem__, nogood)) for nogood in possible}:
            for view in together:
                neighbours[view] |= together
        self._responders: dict[int, None] = {}
        for view in sorted(neighbours, key=lambda view: len(neighbours[view])):
            if self._responders.keys().isdisjoint(neighbours[view]):
                self._responders[view] = None
        blocking = {variable: list[set[int]]() for view in self._responders for variable in views[view]}
        constraints = [[blocking[variable] for variable in views[view]] for view in self._responders]
        for nogood in possible:
            if own := nogood & blocking.keys():
                blocking[min(own)].append(nogood - own)
            else:
                constraints.append([[nogood]])
        slots = [slot for constraint in constraints for slot in constraint]
        rests = [rest for slot in slots for rest in slot]
        uses: list[list[int]] = [[] for _ in range(max(owner, default=0) + 1)]
        for number, rest in enumerate(rests):
            for variable in rest:
                uses[variable].append(number)
        self._arrays = (
            _whole([owner.get(variable, 0) for variable in range(len(uses))]),
            _whole([view.start for view in views]),
            _whole([*map(len, views)]),
            *_ranges_and_owners(constraints),
            *_ranges_and_owners(slots),
            _ranges_and_owners(rests)[0],
            _whole([variable for rest in rests for variable in rest]),
            _ranges_and_owners(uses)[0],
            _whole([number for each in uses for number in each]),
        )
        chance = np.random.default_rng(seed)
        self._true = _whole([chance.integers(view.start, view.stop) for view in views])
        self._weights = np.ones(len(constraints), np.int64)
        self._blocked = np.zeros(len(slots), np.int64)

    def search(self, work: int) -> set[int] | None:
        """Goes on for about so much work. Gives the true variables, once they avoid every nogood."""
        self._seed = (self._seed + 1) % 2**32
        if BREAKOUT.run(
            work * _SECONDS_A_STEP, *self._arrays, self._true, self._weights, self._blocked, work, self._seed
        ):
            return None
        true, blocked = self._true.tolist(), iter(self._blocked.tolist())
        for view in self._responders:
            true[view] = min(self._views[view], key=lambda _: next(blocked))
        return set(true)


def _whole(numbers: Sequence[Any]) -> Array:
    return np.array(numbers, np.int64)


def _ranges_and_owners(groups: Sequence[Collection[Any]]) -> tuple[Array, Array]:
    sizes = _whole([*map(len, groups)])
    return np.cumsum([0, *sizes]), np.repeat(np.arange(len(groups)), sizes)


def _breakout(
    owner: Array, firsts: Array, sizes: Array, slot_starts: Array, constraint_of: Array, nogood_starts: Array,
    slot_of: Array, member_starts: Array, members: Array, use_starts: Array, uses: Array,
    true: Array, weights: Array, blocked: Array, work: int, seed: int,
) -> int:  # fmt: skip
    """The number of constraints that are still broken. A slot is one option of a constraint."""
    np.random.seed(seed)
    unmet = indexed(np.zeros(len(slot_of), np.int64))  # how many variables of each nogood are false
    unblocked = indexed(np.zeros(len(weights), np.int64))
    broken = indexed(np.zeros(len(weights), np.int64))
    place = indexed(np.zeros(len(weights), np.int64))
    tally = indexed(np.zeros(2, np.int64))  # the broken constraints, and the work done
    for slot in range(len(blocked)):
        blocked[slot] = 0
        for nogood in range(nogood_starts[slot], nogood_starts[slot + 1]):
            for at in range(member_starts[nogood], member_starts[nogood + 1]):
                unmet[nogood] += true[owner[members[at]]] != members[at]
            blocked[slot] += unmet[nogood] == 0
        unblocked[constraint_of[slot]] += blocked[slot] == 0
    for constraint in range(len(weights)):
        if not unblocked[constraint]:
            broken[tally[0]], place[constraint] = constraint, tally[0]
            tally[0] += 1

    def choose(variable: int) -> int:
        """Makes it true in place of its view's other, and returns the change in the broken weight."""
        before, change = true[owner[variable]], 0
        true[owner[variable]] = variable
        tally[1] += 1 + use_starts[variable + 1] - use_starts[variable]
        for at in range(use_starts[variable], use_starts[variable + 1]):
            unmet[uses[at]] -= 1
            if not unmet[uses[at]]:
                slot = slot_of[uses[at]]
                blocked[slot] += 1
                if blocked[slot] == 1:
                    own = constraint_of[slot]
                    unblocked[own] -= 1
                    if not unblocked[own]:
                        broken[tally[0]], place[own] = own, tally[0]
                        tally[0] += 1
                        change += weights[own]
        for at in range(use_starts[before], use_starts[before + 1]):
            unmet[uses[at]] += 1
            if unmet[uses[at]] == 1:
                slot = slot_of[uses[at]]
                blocked[slot] -= 1
                if not blocked[slot]:
                    own = constraint_of[slot]
                    unblocked[own] += 1
                    if unblocked[own] == 1:
                        tally[0] -= 1
                        broken[place[own]], place[broken[tally[0]]] = broken[tally[0]], place[own]
                        change -= weights[own]
        return change

    raises = 0
    while tally[0] and tally[1] < work:
        constraint = broken[np.random.randint(tally[0])]
        first, last = nogood_starts[slot_starts[constraint]], nogood_starts[slot_starts[constraint + 1]]
        best, best_change, tries, turn = -1, 1, 0, np.random.randint(last - first)
        tally[1] += last - first
        for step in range(last - first):
            nogood = first + (turn + step) % (last - first)
            if unmet[nogood] or tries > _MOST_TRIES:
                continue
            for at in range(member_starts[nogood], member_starts[nogood + 1]):
                held, view = members[at], owner[members[at]]
                change, shift = 0, np.random.randint(sizes[view])
                for option in range(min(sizes[view], _MOST_TRIES)):
                    other = firsts[view] + (shift + option) % sizes[view]
                    if other != held:
                        change += choose(other)
                        tries += 1
                        if change < best_change:
                            best, best_change = other, change
                if true[view] != held:
                    choose(held)
        if best >= 0:
            choose(best)
        if best_change >= 0:
            weights[constraint] += 1
            raises += 1
            if raises > len(weights) // _RAISES_BEFORE_DECAY:
                raises = 0
                for each in range(len(weights)):
                    weights[each] -= weights[each] > 1
    return int(tally[0])


BREAKOUT = Loop(_breakout, patience=0.3)
