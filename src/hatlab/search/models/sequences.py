"""The sequence form of a game without an enemy, and best responses in it by dynamic programming.

A *sequence* is a player's own views and choices on the way to a leaf. The expected score is a sum of terms,
one for each way to pick a sequence for every player, and a strategy collects the terms whose sequences it
follows. Sequences are told apart by their views, so the bounds hold without perfect recall.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import cast

from hatlab.core.story import Player
from hatlab.search.models.circuit import ONE, SUM, WIRES, Circuit, Wire
from hatlab.search.models.tree import Ask, Chance, Leaf, Tree

Terms = dict[tuple[int, ...], int]
"""For a sequence of each player, the weight of their all being followed."""


class SequenceForm:
    """A strategy is worth `base`, plus the terms that it follows over the tree's `total`.

    So the terms are losses if `base` is the highest score, and gains if it is the lowest.
    """

    def __init__(self, tree: Tree, base: Fraction) -> None:
        if tree.hostile:
            raise ValueError("a story with an enemy has no sequence form")
        self.tree, self.base = tree, base
        self.players: list[Player] = [*dict.fromkeys(view.who for view in tree.own.views)]
        self._firsts: dict[tuple[int, int], int] = {}
        self._steps = [(-1, -1, -1)]  # of each sequence: the one before, the view and the choice
        self._terms = self._merged_leaves()

    def circuit(self, order: Sequence[int]) -> Circuit:
        """Each player in turn responds best, knowing the sequences of those who come later in `order`.

        The last knows no more than in the story. So with one player, or with the others fixed, the value is
        exact if that player's recall is perfect.
        """
        if sorted(order) != list(range(len(self.players))):
            raise ValueError("the order does not list each player once")
        circuit = Circuit(self.tree)
        wires = {tuple([own[p] for p in order]): (ONE, weight) for own, weight in self._terms.items()}
        for _ in order:
            groups: defaultdict[tuple[int, ...], dict[int, Wire]] = defaultdict(dict)
            for sequences, wire in wires.items():
                groups[sequences[1:]][sequences[0]] = wire
            wires = {others: self._response(circuit, own) for others, own in groups.items()}
        return circuit.finish(wires.get((), (ONE, 0)), int(self.base * self.tree.total))

    def _response(self, circuit: Circuit, gains: dict[int, Wire]) -> Wire:
        """The most that one player can gather, by dynamic programming over their sequences."""
        after: dict[int, dict[int, int]] = {0: {}}  # for a sequence, the views next met and their choice 0
        for sequence in gains:
            while sequence:
                before, view, choice = self._steps[sequence]
                is_known = before in after
                after.setdefault(before, {})[view] = sequence - choice
                sequence = 0 if is_known else before
        worth, nothing, views = dict(gains), (ONE, 0), self.tree.views
        for sequence in sorted(after, reverse=True):
            parts = [worth[sequence]] if sequence in worth else []
            for view, first in after[sequence].items():
                options = range(first, first + len(views[view].options))
                parts.append(circuit.gate(view, [worth.get(each, nothing) for each in options]))
            worth[sequence] = circuit.gate(SUM, parts)
        return worth[0]

    def _merged_leaves(self) -> Terms:
        tree, seats = self.tree, {who: seat for seat, who in enumerate(self.players)}
        arriving: defaultdict[int, Terms] = defaultdict(dict)
        arriving[tree.root][(0,) * len(seats)] = tree.total
        terms: Terms = defaultdict(int)
        work = 0
        for number in reversed(range(len(tree.nodes))):
            node, here = tree.nodes[number], arriving.pop(number, {})
            if isinstance(node, Leaf):
                top, bottom = (node.score - self.base).as_integer_ratio()
                for sequences, weight in here.items() if top else ():
                    terms[sequences] += weight * top // bottom
                continue
            WIRES.check(work := work + len(here) * len(node.children))
            onward = [arriving[child] for child in node.children]
            if isinstance(node, Ask) and len(set(node.children)) > 1:
                seat = seats[tree.own.views[cast(Ask, tree.own.nodes[number]).view].who]
                for sequences, weight in here.items():
                    left, right = sequences[:seat], sequences[seat + 1 :]
                    for sequence, there in enumerate(onward, self._first(sequences[seat], node.view)):
                        longer = (*left, sequence, *right)
                        there[longer] = there.get(longer, 0) + weight
            else:
                odds = node.odds if isinstance(node, Chance) else (1,)
                whole = sum(odds)
                for there, share in zip(onward, odds, strict=False):
                    for sequences, weight in here.items():
                        there[sequences] = there.get(sequences, 0) + weight // whole * share
        return terms

    def _first(self, before: int, view: int) -> int:
        """The sequence that goes on with choice 0 at this view. Those of the other choices follow it."""
        if (before, view) not in self._firsts:
            self._firsts[before, view] = len(self._steps)
            self._steps += [(before, view, choice) for choice in range(len(self.tree.views[view].options))]
        return self._firsts[before, view]
