"""A multi-valued decision diagram, which says whether the players' moves succeed.

Each node asks for the move at one view, and has a child for each move. Equal nodes are stored once. A
strategy is worth the odds of the roots from which its moves lead to `WON`. A hat game has a root for each
deal, and a story has one for each share of its score.
"""

import itertools
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hatlab.runtime.limits import Limit
from hatlab.search.findings import Data
from hatlab.search.models.tree import Ask, Chance, Leaf, Tree

LOST, WON = -1, -2

NODES = Limit("positions in an unfolded game", 600_000)

SHARES = Limit("shares of the score to line up in a story", 6_000_000)


class Node(NamedTuple):
    """A player with this view is to move. Each move leads to an earlier node's number, `LOST` or `WON`."""

    view: int
    children: tuple[int, ...]


@dataclass
class Diagram:
    """A strategy is worth `sure` and the `odds` of the `roots` from which it reaches `WON`, over `total`.

    `views` numbers what a player may know, and `moves` lists what may be done on it. `table` makes a plan
    of pairs of a view and a move.
    """

    table: Callable[[list[tuple[Any, Any]]], Data]
    total: int
    roots: list[int] = field(default_factory=list)
    odds: list[int] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    views: dict[Hashable, int] = field(default_factory=dict)
    moves: list[tuple[Any, ...]] = field(default_factory=list)
    sure: int = 0
    _numbers: dict[Node, int] = field(default_factory=dict)

    def plan(self, choices: Sequence[int]) -> Data:
        """The strategy that makes move number `choices[view]`, less the views where that cannot matter."""
        reached = set()
        for at in self.roots:
            while at >= 0:
                view, children = self.nodes[at]
                reached.add(view)
                at = children[choices[view]]
        rows = [(key, self.moves[view][choices[view]]) for key, view in self.views.items() if view in reached]
        return self.table(rows)

    def node(self, view: int, children: Sequence[int]) -> int:
        """The number of this node, which is added if it is new."""
        if len(set(children)) == 1:
            return children[0]
        node = Node(view, tuple(children))
        if node not in self._numbers:
            NODES.check(len(self.nodes))
            self._numbers[node] = len(self.nodes)
            self.nodes.append(node)
        return self._numbers[node]


class _Shares(NamedTuple):
    """`sure`, and the amount of each node of the diagram from which the strategy reaches `WON`."""

    sure: int
    shares: dict[int, int]


def diagram_of(tree: Tree, table: Callable[[list[tuple[Any, Any]]], Data]) -> Diagram:
    """A story's expected score as a diagram. Its views and moves are the tree's numbers. It has no enemy.

    The score is cut into layers, called *shares*, each of which is won or lost whole. Suppose that options A,
    B and C score 1, 3 and 4. Then 1 is sure, a share of 2 is won by B or C, and a share of 1 is won by C
    alone. Chance nodes scale their children's shares by the odds.
    """
    diagram = Diagram(table, tree.total)
    diagram.views = {number: number for number in range(len(tree.views))}
    diagram.moves = [tuple(range(len(view.options))) for view in tree.views]
    worths: list[_Shares] = []
    work = 0
    for node in tree.nodes:
        match node:
            case Leaf(score):
                worths.append(_Shares(int(score * tree.total), {}))
                continue
            case Chance(children, odds):
                worths.append(_mean([worths[child] for child in children], odds))
            case Ask(view, children):
                worths.append(_lined_up(diagram, view, [worths[child] for child in children]))
            case _:
                raise ValueError("a story with an enemy has no such model")
        SHARES.check(work := work + len(worths[-1].shares) * (len(children) if type(node) is Ask else 1))
    diagram.sure, shares = worths[-1]
    diagram.roots, diagram.odds = list(shares), list(shares.values())
    return diagram


def _mean(parts: Sequence[_Shares], odds: Sequence[int]) -> _Shares:
    sure, shares, whole = 0, Counter[int](), sum(odds)
    for part, each in zip(parts, odds, strict=True):
        sure += part.sure * each // whole
        for node, amount in part.shares.items():
            shares[node] += amount * each // whole
    return _Shares(sure, shares)


def _lined_up(diagram: Diagram, view: int, options: Sequence[_Shares]) -> _Shares:
    """Lay each option's shares end to end, and cut all the rows wherever one of them has a joint."""
    sure = min(option.sure for option in options)
    joints: dict[int, list[tuple[int, int]]] = {}
    for move, option in enumerate(options):
        at = option.sure
        for node, amount in [*option.shares.items(), (LOST, 0)]:
            joints.setdefault(at, []).append((move, node))
            at += amount
    children, shares = [WON] * len(options), Counter[int]()
    for start, end in itertools.pairwise(sorted(joints)):
        for move, node in joints[start]:
            children[move] = node
        shares[diagram.node(view, children)] += end - start
    return _Shares(sure, shares)
