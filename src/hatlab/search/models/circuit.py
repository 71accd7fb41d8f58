"""An upper bound on a story's value by relaxation, as an arithmetic circuit of sums, maxima and minima.

As in expectiminimax, chance is a sum, the enemy is a minimum, and a player's choice is a maximum. A real
strategy must choose alike at all the maxima that belong to one view. The circuit lets each choose for itself,
so no strategy beats its value. With the choices at some views fixed, it bounds the strategies that choose so.
If the maxima of every view happen to agree, its value is that of a real strategy.
"""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from hatlab.runtime.limits import Limit
from hatlab.runtime.loops import Loop
from hatlab.search.models.tree import Ask, Chance, Enemy, Leaf, Tree

WIRES = Limit("terms in the bound for a story", 6_000_000)

ONE = 0

Wire = tuple[int, int]
"""The number of a gate, and what its value is multiplied by."""

_WORK_BEFORE_COMPILING = 2_000_000  # about as long as loading Numba takes

Array = Any

SUM, LEAST = -1, -2


class Outlook(NamedTuple):
    """`bound` is over the tree's `total`. The maxima disagree at the view `disputed`, if there is one."""

    bound: int
    disputed: int | None


class Circuit:
    """Add the gates, each after those that it reads, and then `finish`."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._kinds, self._starts, self._largest = [SUM], [0, 0], [1]
        self._inputs: list[int] = []
        self._factors: list[int] = []
        self._work = 0

    def gate(self, kind: int, wires: Sequence[Wire]) -> Wire:
        """`kind` is `SUM`, `LEAST`, or the view whose options the wires stand for."""
        if len(wires) == 1 or (kind != SUM and len(set(wires)) == 1):
            return wires[0]
        largest = 0
        for gate, factor in wires:
            self._inputs.append(gate)
            self._factors.append(factor)
            size = max(abs(factor), 1) * self._largest[gate]
            largest = largest + size if kind == SUM else max(largest, size)
        WIRES.check(len(self._inputs))
        self._kinds.append(kind)
        self._starts.append(len(self._inputs))
        self._largest.append(max(largest, 1))
        return len(self._kinds) - 1, 1

    def finish(self, output: Wire, base: int = 0) -> "Circuit":
        self.gate(SUM, [output, (ONE, base)])
        views, gates = self.tree.views, len(self._kinds)
        wiring = [self._kinds, self._starts, self._inputs, self._factors, [len(v.history) for v in views]]
        scratch = [[0] * size for size in (gates, gates, gates, gates, len(views), len(views))]
        self._arrays: list[Any] = [*wiring, *scratch, [-1] * len(views)]
        self._fixed: Mapping[int, int] = {}
        self._evaluate: Callable[..., tuple[int, int]] = evaluate
        self._stamp = 0
        return self

    def outlook(self, fixed: Mapping[int, int]) -> Outlook:
        """`fixed` has the number of an option for some views."""
        if self._evaluate is evaluate and self._work > _WORK_BEFORE_COMPILING and self._largest[-1] < 2**62:
            self._compile()
        forced = self._arrays[-1]
        for view in self._fixed:
            forced[view] = -1
        for view, choice in fixed.items():
            forced[view] = choice
        self._fixed, self._stamp, self._work = fixed, self._stamp + 2, self._work + len(self._inputs)
        bound, disputed = self._evaluate(*self._arrays, self._stamp)
        return Outlook(int(bound), None if disputed < 0 else int(disputed))

    def choices(self) -> list[int]:
        """The choice at each view in the last outlook. If none was disputed, these reach its bound."""
        return [max(int(choice), 0) for choice in self._arrays[-2]]

    def value(self, outlook: Outlook) -> Fraction:
        return Fraction(outlook.bound, self.tree.total)

    def _compile(self) -> None:
        import numpy as np

        self._arrays = [np.array(each, np.int64) for each in self._arrays]
        self._evaluate = _EVALUATE.compiled_for(*self._arrays, self._stamp)


def all_seeing(tree: Tree) -> Circuit:
    """The tree as it stands: each player may act on all that has happened."""
    circuit, wires, scales = Circuit(tree), list[Wire](), tree.scales

    def scaled(child: int, scale: int, times: int = 1) -> Wire:
        gate, factor = wires[child]
        return gate, factor * times * (scale // scales[child])

    for node, scale in zip(tree.nodes, scales, strict=True):
        match node:
            case Leaf(score):
                wires.append((ONE, int(score * scale)))
            case Chance(children, odds):
                share = scale // sum(odds)
                parts = [scaled(child, share, each) for child, each in zip(children, odds, strict=True)]
                wires.append(circuit.gate(SUM, parts))
            case Enemy(children):
                wires.append(circuit.gate(LEAST, [scaled(child, scale) for child in children]))
            case Ask(view, children):
                wires.append(circuit.gate(view, [scaled(child, scale) for child in children]))
    return circuit.finish(wires[-1])


def evaluate(
    kinds: Array, starts: Array, inputs: Array, factors: Array, depths: Array,
    values: Array, stamps: Array, stack: Array, cursors: Array, disputes: Array, choices: Array,
    forced: Array, stamp: int,
) -> tuple[int, int]:  # fmt: skip
    """The last gate's value, and the earliest view whose maxima disagree, or -1. It fills `choices`.

    This runs as plain Python on integers of any size, or compiled. A depth-first pass works out the value of
    each gate. A second pass goes down along the best choices, and looks for a view at which two gates differ.
    Gate 0 is the number 1. Only gates that `forced` leaves in use are visited, and marked with `stamp`.
    """
    root = len(kinds) - 1
    values[0], stamps[0] = 1, stamp
    top, stack[0], cursors[root] = 0, root, starts[root]
    while top >= 0:
        gate = stack[top]
        kind, first, end = kinds[gate], starts[gate], starts[gate + 1]
        if kind >= 0 and forced[kind] >= 0:
            first += forced[kind]
            end = first + 1
        wire = max(cursors[gate], first)
        while wire < end and stamps[inputs[wire]] == stamp:
            wire += 1
        if wire < end:
            cursors[gate], top = wire + 1, top + 1
            stack[top], cursors[inputs[wire]] = inputs[wire], 0
            continue
        value = values[inputs[first]] * factors[first]
        for wire in range(first + 1, end):
            other = values[inputs[wire]] * factors[wire]
            value = (
                value + other if kind == SUM else min(value, other) if kind == LEAST else max(value, other)
            )
        values[gate], stamps[gate], top = value, stamp, top - 1

    for view in range(len(forced)):
        choices[view], disputes[view] = forced[view], 0
    disputed, done, found = -1, 0, 1
    stamps[0] = stamp + 1
    while done < found:
        gate, done = stack[done], done + 1
        view, first, end = kinds[gate], starts[gate], starts[gate + 1]
        if view >= 0:
            wire = first + max(choices[view], 0)
            if values[inputs[wire]] * factors[wire] != values[gate]:
                wire = first
                while values[inputs[wire]] * factors[wire] != values[gate]:
                    wire += 1
            if choices[view] < 0:
                choices[view] = wire - first
            elif choices[view] != wire - first:
                disputes[view] += 1
                if disputed < 0 or (depths[view], disputes[disputed]) < (depths[disputed], disputes[view]):
                    disputed = view
            first, end = wire, wire + 1
        for wire in range(first, end):
            if stamps[inputs[wire]] == stamp:
                stamps[inputs[wire]], stack[found], found = stamp + 1, inputs[wire], found + 1
    return values[root], disputed


_EVALUATE = Loop(evaluate)
