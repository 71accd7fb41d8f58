"""A story in extensive form: the game tree of its lots and questions, with equal subtrees stored once.

A `View` is what game theory calls an information set.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from hatlab.core.story import Fact, Player


class View(NamedTuple):
    """All that a player knows when asked. The history does not hold the options of earlier questions."""

    who: Player
    history: tuple[Fact, ...]
    asked: str
    options: Sequence[Hashable]

    def shared(self) -> "View":
        """The view under one rule for all, which may not use who the player is."""
        return self._replace(who="everyone")


class Leaf(NamedTuple):
    score: int | Fraction


class Chance(NamedTuple):
    children: tuple[int, ...]
    odds: tuple[int, ...]


class Enemy(NamedTuple):
    children: tuple[int, ...]


class Ask(NamedTuple):
    """There is a child for each option of this view."""

    view: int
    children: tuple[int, ...]


Node = Leaf | Chance | Enemy | Ask

Choose = Callable[[int], int]
"""A strategy without dice: the number of its option, from the number of a view."""


@dataclass(frozen=True)
class Tree:
    """A child is the number of an earlier node, so the root is the last.

    Unless the story is `scored`, each leaf is 1 for a win and 0 for a loss. If the tree was made by
    `under_one_rule`, `original` is the story's own.
    """

    views: Sequence[View]
    nodes: Sequence[Node]
    scored: bool
    original: "Tree | None" = None

    def under_one_rule(self) -> "Tree":
        """Views that differ only in their player are merged, so one run may meet a view twice."""
        numbers: dict[View, int] = {}
        merged = [numbers.setdefault(view.shared(), len(numbers)) for view in self.views]
        nodes = [Ask(merged[node.view], node.children) if type(node) is Ask else node for node in self.nodes]
        return Tree([*numbers], nodes, self.scored, self)

    @property
    def own(self) -> "Tree":
        """The tree in which each player has views of their own. Its nodes are numbered as these are."""
        return self.original or self

    @property
    def same_rule(self) -> bool:
        return self.original is not None

    @property
    def root(self) -> int:
        return len(self.nodes) - 1

    @cached_property
    def hostile(self) -> bool:
        return any(type(node) is Enemy for node in self.nodes)

    @cached_property
    def scores(self) -> list[Fraction]:
        return sorted({Fraction(node.score) for node in self.nodes if type(node) is Leaf})

    @property
    def least(self) -> Fraction:
        return self.scores[0]

    @property
    def most(self) -> Fraction:
        return self.scores[-1]

    @cached_property
    def scales(self) -> list[int]:
        """For each node, a number that makes its value whole, whatever the strategy, and every score too."""
        unit = math.lcm(*(score.denominator for score in self.scores))
        scales: list[int] = []
        for node in self.nodes:
            scale = unit if isinstance(node, Leaf) else math.lcm(*map(scales.__getitem__, node.children))
            scales.append(scale * sum(node.odds) if type(node) is Chance else scale)
        return scales

    @property
    def total(self) -> int:
        """Every strategy without dice is worth a whole number over this."""
        return self.scales[-1]

    def reached(self, choose: Choose) -> tuple[list[int], dict[int, int]]:
        """The nodes that a strategy can come to, and its choice at each view among them."""
        found, seen, choices = [self.root], {self.root}, dict[int, int]()
        for number in found:
            node = self.nodes[number]
            children = () if isinstance(node, Leaf) else node.children
            if isinstance(node, Ask):
                if node.view not in choices:
                    choices[node.view] = choose(node.view)
                children = (children[choices[node.view]],)
            found += set(children) - seen
            seen.update(children)
        return sorted(found), choices

    def value(self, choose: Choose) -> Fraction:
        """The expected score of a strategy, where the enemy does its worst."""
        numbers, choices = self.reached(choose)
        total, worth = self.total, dict[int, int]()
        for number in numbers:
            match self.nodes[number]:
                case Ask(view, children):
                    worth[number] = worth[children[choices[view]]]
                case Chance(children, odds):
                    weighed = (worth[child] * each for child, each in zip(children, odds, strict=True))
                    worth[number] = sum(weighed) // sum(odds)
                case Enemy(children):
                    worth[number] = min(worth[child] for child in children)
                case Leaf(score):
                    worth[number] = int(score * total)
        return Fraction(worth[self.root], total)
