"""Binary decision diagrams (BDDs) over the random draws, and the order of their variables.

A draw among four values takes two Boolean variables. A `Condition`, such as "the first two draws are equal",
is a diagram over those variables, and stands for the set of deals on which it holds.
"""

import gc
import math
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise, permutations
from typing import Any, TypeVar
from weakref import WeakSet

from oxidd.bcdd import BCDDFunction, BCDDManager

from hatlab.runtime.errors import Declined
from hatlab.runtime.limits import Limit

T = TypeVar("T")

Condition = BCDDFunction
"""A set of deals, or ways for all the draws to fall. Truthy even if empty: ask `satisfiable()`."""

NODES = Limit("nodes in the decision diagrams", 2**25)
_MOST_SPARE_BITS = 512
_MOST_BITS = 2**20  # OxiDD takes up to 200 bytes of stack for each, which a worker has room for
_MOST_REORDERINGS = 3
_LOCAL_GROUPS = 12
_LARGE: WeakSet["Space"] = WeakSet()


@dataclass(frozen=True)
class Layout:
    """The groups from the top of the diagram down, each with `spare` bits for further draws.

    Above them all lies the free variable, which takes `free_size` values.
    """

    order: tuple[int, ...]
    spare: int = 0
    free_size: int = 1
    reorderings: int = 0


class RestartWithLayout(Exception):
    """The diagrams need more variables or a better order, so the work must start again with this layout."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout


class Draw:
    """A random number below `size`, which is the sum of the `steps` whose `bits` are set.

    The top step is shortened so that no code means a number out of range. Some numbers then have two
    codes, which no condition tells apart; only counting has to choose one.
    `odds` are those of each number; without them the draw is fair.
    """

    def __init__(self, manager: BCDDManager, group: int, level: int, size: int, odds: Sequence[int]) -> None:
        width = width_of(size)
        self.group, self.level, self.size, self.odds = group, level, size, odds
        self.bits = [manager.var(level + offset) for offset in range(width)]
        self.steps = [min(2**power, size - 2**power) for power in reversed(range(width))]
        self._true = manager.true()
        self._shown = {(0, 0): self._true}

    def code(self, value: int) -> int:
        return code_of(value, self.size)

    def shows(self, value: int) -> Condition:
        """Where the number is `value`."""
        if not self.bits:
            return self._true
        top = self.bits[0]
        return top.ite(self._lower_bits_show(value - self.steps[0]), self._lower_bits_show(value))

    def _lower_bits_show(self, value: int) -> Condition:
        if not 0 <= value < 2 ** (len(self.bits) - 1):
            return ~self._true
        return self._last_bits_show(len(self.bits) - 1, value)

    def _last_bits_show(self, width: int, value: int) -> Condition:
        if (width, value) not in self._shown:
            high, rest = divmod(value, 2 ** (width - 1))
            bit = self.bits[-width]
            self._shown[width, value] = (bit if high else ~bit) & self._last_bits_show(width - 1, rest)
        return self._shown[width, value]


def width_of(size: int) -> int:
    return (size - 1).bit_length()


def code_of(value: int, size: int) -> int:
    """The bits with which a draw shows this number."""
    half = 2 ** width_of(size) // 2
    return value if value < max(half, 1) else value - size + 2 * half


class Space:
    """One manager of diagrams, and what its variables stand for. Running out of nodes is a `MemoryError`.

    The draws of a group lie side by side. Each group has room for one of its size, and its spare bits.
    The `free` variable is not drawn. `restrict` gives it a value afterwards, so that one run stands for many.
    """

    prefers_bits = False
    """Whether all conditions cost the same, so that a number is best kept in as few as can be."""

    def __init__(self, sizes: Sequence[int], layout: Layout, deadline: float = math.inf) -> None:
        self.layout = layout
        bits = sum(map(width_of, [layout.free_size, *sizes]))
        self.levels = bits + layout.spare * len(sizes)
        self.manager = self._new_manager(bits)
        self.true, self.false = self.manager.true(), self.manager.false()
        self.draw_at: dict[int, Draw] = {}
        self._free: dict[int, range] = {}
        self.free = Draw(self.manager, -1, 0, layout.free_size, ())
        level = len(self.free.bits)
        for group in layout.order:
            self._free[group] = range(level, level := level + width_of(sizes[group]) + layout.spare)
        self._deadline, self._most_nodes = deadline, 0
        # What `values` remembers, so that equal things are one object.
        self.origins: dict[Condition, Any] = {}
        self.interned: dict[Any, Any] = {}

    def _new_manager(self, bits: int) -> BCDDManager:
        capacity = min(NODES.most, 2 ** (12 + bits + self.layout.spare // 2))
        if capacity == NODES.most:
            if _LARGE:  # each reserves half a gigabyte, which only the collector gives back
                gc.collect()
            _LARGE.add(self)
        manager = BCDDManager(capacity, 2 ** min(22, 12 + bits // 3), 1)
        manager.add_vars(self.levels)
        return manager

    def draw(self, group: int, size: int, odds: Sequence[int] = ()) -> Draw:
        """A new variable, independent of the rest. Put it in the group that it is most compared with."""
        if len(self.draw_at) + width_of(size) > _MOST_BITS:
            raise Declined("there are too many random draws")
        free = self._free[group]
        if len(free) < width_of(size):
            if self.layout.spare >= _MOST_SPARE_BITS:
                raise Declined("it rolls too often")
            raise RestartWithLayout(replace(self.layout, spare=max(4 * self.layout.spare, 8)))
        draw = Draw(self.manager, group, free.start, size, odds)
        self._free[group] = free[len(draw.bits) :]
        self.draw_at.update(dict.fromkeys(free[: len(draw.bits)], draw))
        return draw

    def restrict(self, condition: Condition, position: int) -> Condition:
        """The condition with the free variable set to a value, as it must be before it is weighed."""
        code, width = self.free.code(position), len(self.free.bits)
        while (level := self.depth(condition)) < width and (branches := condition.cofactors()):
            condition = branches[0 if code >> width - 1 - level & 1 else 1]
        return condition

    def keep_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise Declined("it takes too long; --time-limit can allow it more")
        if self._most_nodes and self.manager.num_inner_nodes() > self._most_nodes:
            raise Declined("the decision diagrams grow too large")

    @contextmanager
    def allowance(self, nodes: int) -> Iterator[None]:
        """Work that is declined once it has made this many more nodes."""
        self._most_nodes = self.manager.num_inner_nodes() + nodes
        try:
            yield
        finally:
            self._most_nodes = 0

    def any_of(self, conditions: Iterable[Condition]) -> Condition:
        union = self.false
        for condition in sorted(conditions, key=self.depth, reverse=True):  # from the bottom up is cheapest
            union |= condition
        return union

    def all_of(self, conditions: Iterable[Condition]) -> Condition:
        return ~self.any_of(~condition for condition in conditions)

    def depth(self, condition: Condition) -> int:
        level = condition.node_level()
        return self.levels if level is None else level

    def pick(self, condition: Condition) -> "Assignment":
        """One member of a satisfiable condition, with low numbers where there is a choice."""
        chosen = set()
        while branches := condition.cofactors():
            high, low = branches
            if not low.satisfiable():
                chosen.add(self.depth(condition))
            condition = low if low.satisfiable() else high
        return Assignment(frozenset(chosen))

    def bring_together(self, parts: Iterable[Iterable[Condition]]) -> None:
        """Before these are combined: start again if the groups within each part could be much closer."""
        if self.layout.reorderings < _MOST_REORDERINGS:
            links = [groups for part in parts if len(groups := self._few_groups_in(part)) > 1]
            if order := _better_order(self.layout.order, links):
                raise RestartWithLayout(
                    replace(self.layout, order=order, reorderings=self.layout.reorderings + 1)
                )

    def _few_groups_in(self, conditions: Iterable[Condition]) -> frozenset[int]:
        """Those on which the conditions depend, or none if they are many: then no order helps."""
        groups: set[int] = set()
        for nodes, draw in enumerate(self.draws_in(conditions), 1):
            groups.add(draw.group)
            if len(groups) > _LOCAL_GROUPS or nodes > 5000:
                return frozenset()
        return frozenset(groups)

    def lie_apart(self, conditions: Iterable[Condition]) -> bool:
        """Whether each rests only on draws above all those of the next. Then they are independent."""
        unsure = sorted((each for each in conditions if each.node_level() is not None), key=self.depth)
        for upper, lower in pairwise(unsure):
            self.keep_time()
            end = self.draw_at[self.depth(lower)].level
            if any(draw.level >= end for draw in self.draws_in([upper])):
                return False
        return True

    def draws_in(self, conditions: Iterable[Condition]) -> Iterator[Draw]:
        """The draw that each node asks about."""
        waiting, seen = list(conditions), set()
        while waiting:
            node = waiting.pop()
            if node not in seen and (branches := node.cofactors()):
                seen.add(node)
                if draw := self.draw_at.get(self.depth(node)):  # or else it is the free variable
                    yield draw
                waiting.extend(branches)


def in_space(
    sizes: Sequence[int], work: Callable[[Space], T], seconds: float, spare: int = 0, free_size: int = 1
) -> T:
    """`work(space)`, run again whenever it needs another layout. It raises `Declined` if it cannot finish."""
    layout = Layout(tuple(range(len(sizes))), spare, free_size)
    deadline = time.monotonic() + seconds
    with deep_work():
        while True:
            try:
                return work(Space(sizes, layout, deadline))
            except RestartWithLayout as again:
                layout = again.layout


@contextmanager
def deep_work() -> Iterator[None]:
    """Work in a space, which is declined if it runs out of room."""
    usual_depth = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual_depth, 100_000))  # a value may be built on thousands of others
    try:
        yield
    except MemoryError:
        raise Declined("the decision diagrams grow too large") from None
    except RecursionError:
        raise Declined("its values are built in too many steps") from None
    finally:
        sys.setrecursionlimit(usual_depth)


@dataclass(frozen=True)
class Assignment:
    """One deal, as the levels whose bits are set."""

    levels: frozenset[int]

    def value(self, draw: Draw) -> int:
        return sum(step for level, step in enumerate(draw.steps, draw.level) if level in self.levels)

    def meets(self, condition: Condition) -> bool:
        while branches := condition.cofactors():
            condition = branches[0 if condition.node_level() in self.levels else 1]
        return condition.valid()


_NARROW = 4


def _better_order(order: Sequence[int], links: Collection[frozenset[int]]) -> tuple[int, ...] | None:
    """Greedy variable ordering: one that keeps linked groups clearly closer than `order` does, if found.

    A diagram that pairs each group i with group i + n/2 is exponentially large in the natural order.
    """
    neighbours: dict[int, set[int]] = defaultdict(set)
    for link in links:
        for group, other in permutations(link, 2):
            neighbours[group].add(other)
    width = _width(order, neighbours)
    if width <= _NARROW:
        return None
    greedy = _greedy(order, neighbours)
    return greedy if _width(greedy, neighbours) < width - 1 else None


def _width(order: Sequence[int], neighbours: dict[int, set[int]]) -> int:
    """The most groups that must be remembered at once, reading them in this order."""
    position = {group: index for index, group in enumerate(order)}
    changes = [0] * len(order)
    for index, group in enumerate(order):
        changes[index] += 1
        changes[max([index, *(position[other] for other in neighbours[group])])] -= 1
    return max(accumulate(changes))


def _greedy(order: Sequence[int], neighbours: dict[int, set[int]]) -> tuple[int, ...]:
    awaited = {group: set(neighbours[group]) for group in order}
    placed: dict[int, None] = {}

    def growth(group: int) -> tuple[int, int, int]:
        freed = sum(other in placed and awaited[other] == {group} for other in neighbours[group])
        return bool(awaited[group]) - freed, len(awaited[group]), group

    for start in sorted(order, key=lambda group: len(neighbours[group])):
        candidates = {start} - placed.keys()
        while candidates:
            group = min(candidates, key=growth)
            placed[group] = None
            for other in neighbours[group]:
                awaited[other].discard(group)
            candidates = (candidates | awaited[group]) - {group}
    return tuple(placed)
