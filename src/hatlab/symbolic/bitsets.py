"""Bit-parallel evaluation, or bit-slicing: a condition is a bitset with one bit for each listed deal.

On four deals, a condition that holds on the first and the last is `0b1001`, and `&` combines two conditions
on all the deals at once. The cost does not depend on how tangled they are. The interpreter takes these in
place of decision diagrams, so their methods have OxiDD's names.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any, cast

from hatlab.runtime.errors import Declined
from hatlab.symbolic.space import Assignment, Condition, Draw, Layout, Space

_MOST_BITS = 2**32
_HASHED = 2**2048 - 1


class _Points:
    """The manager. `columns[level]` has a bit set for each point at which that variable is."""

    def __init__(self, size: int, columns: Sequence[int]) -> None:
        self.columns, self.every, self.room = columns, (1 << size) - 1, _MOST_BITS
        self.none, self.all = _Subset(self, 0), _Subset(self, self.every)

    def subset(self, bits: int) -> _Subset:
        if not bits or bits == self.every:
            return self.all if bits else self.none
        if self.room < 0:
            raise MemoryError
        return _Subset(self, bits)

    def var(self, level: int) -> _Subset:
        return self.subset(self.columns[level])

    def true(self) -> _Subset:
        return self.all

    def false(self) -> _Subset:
        return self.none

    def num_inner_nodes(self) -> int:
        return 0


class _Subset:
    """Each manager has only one that is empty, and one that is full."""

    __slots__ = ("bits", "manager")

    def __init__(self, manager: _Points, bits: int) -> None:
        self.manager, self.bits = manager, bits
        manager.room -= bits.bit_length()

    def __del__(self) -> None:
        self.manager.room += self.bits.bit_length()

    def __hash__(self) -> int:
        length = self.bits.bit_length()  # only the ends are read, which is far quicker
        return hash((length, self.bits & _HASHED, self.bits >> max(length - 2048, 0)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Subset) and self.bits == other.bits

    def __and__(self, other: _Subset) -> _Subset:
        points = self.manager
        if self is points.all or other is points.all:
            return other if self is points.all else self
        return points.subset(self.bits & other.bits)

    def __or__(self, other: _Subset) -> _Subset:
        if not self.bits or not other.bits:
            return self if self.bits else other
        return self.manager.subset(self.bits | other.bits)

    def __xor__(self, other: _Subset) -> _Subset:
        return self.manager.subset(self.bits ^ other.bits)

    def __invert__(self) -> _Subset:
        return self.manager.subset(self.bits ^ self.manager.every)

    def equiv(self, other: _Subset) -> _Subset:
        return ~(self ^ other)

    def ite(self, yes: _Subset, no: _Subset) -> _Subset:
        if yes is no or self.node_level() is None:
            return yes if self.bits else no
        if not no.bits:
            return self & yes
        return self.manager.subset(no.bits ^ (self.bits & (yes.bits ^ no.bits)))

    def satisfiable(self) -> bool:
        return self is not self.manager.none

    def valid(self) -> bool:
        return self is self.manager.all

    def node_level(self) -> int | None:
        return None if self is self.manager.none or self is self.manager.all else 0


class BitsetSpace(Space):
    """A space of `size` points and one draw in each group. `columns` are the bits of their codes."""

    prefers_bits = True

    def __init__(self, sizes: Sequence[int], size: int, columns: Sequence[int], deadline: float) -> None:
        self._points, self._undrawn = _Points(size, columns), set(range(len(sizes)))
        super().__init__(sizes, Layout(tuple(range(len(sizes)))), deadline)

    def _new_manager(self, bits: int) -> Any:
        return self._points

    def draw(self, group: int, size: int, odds: Sequence[int] = ()) -> Draw:
        if group not in self._undrawn:
            raise Declined("it rolls")
        self._undrawn.remove(group)
        return super().draw(group, size, odds)

    def all_of(self, conditions: Iterable[Condition]) -> Condition:
        return reduce(operator.and_, conditions, self.true)

    def condition(self, bits: int) -> Condition:
        return cast(Condition, self._points.subset(bits))

    def count(self, condition: Condition) -> int:
        return cast(_Subset, condition).bits.bit_count()

    def pick(self, condition: Condition) -> Assignment:
        """The first in the list."""
        bits = cast(_Subset, condition).bits
        first = bits & -bits
        return Assignment(
            frozenset(level for level, column in enumerate(self._points.columns) if column & first)
        )

    def bring_together(self, parts: Iterable[Iterable[Condition]]) -> None:
        """The order of the variables makes no difference here."""
