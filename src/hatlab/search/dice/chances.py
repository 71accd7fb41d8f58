"""The exact value of a strategy with dice, by backward induction on the game tree.

A question or a lot is worth the weighted mean of its children, and an enemy's choice is worth their minimum.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from hatlab.search.models.tree import Ask, Chance, Enemy, Leaf, Tree

Chances = Mapping[int, Sequence[Fraction]]
"""The chance of each option, by the number of the view. Views that are never met may be left out."""


class Mixed(NamedTuple):
    """A strategy that a method has found. It counts for nothing until it has been scored."""

    chances: Chances
    by: str


def reached(tree: Tree, chances_at: Callable[[int], Sequence[Fraction] | None]) -> list[int]:
    """The nodes that the strategy can come to, children first."""
    found, seen = [tree.root], {tree.root}
    for number in found:
        node = tree.nodes[number]
        children = () if isinstance(node, Leaf) else node.children
        if isinstance(node, Ask):
            if (own := chances_at(node.view)) is None:
                raise ValueError(f"the strategy has no row for view {node.view}")
            children = tuple(child for child, each in zip(children, own, strict=True) if each)
        found += set(children) - seen
        seen.update(children)
    return sorted(found)


def value(tree: Tree, chances: Chances) -> Fraction:
    """The expected score, where the enemy does its worst."""
    worth: dict[int, Fraction] = {}
    for number in reached(tree, chances.get):
        match tree.nodes[number]:
            case Ask(view, children):
                pairs = zip(children, chances[view], strict=True)
                worth[number] = Fraction(sum(worth[child] * each for child, each in pairs if each))
            case Chance(children, odds):
                weighed = (worth[child] * each for child, each in zip(children, odds, strict=True))
                worth[number] = Fraction(sum(weighed), sum(odds))
            case Enemy(children):
                worth[number] = min(worth[child] for child in children)
            case Leaf(score):
                worth[number] = Fraction(score)
    return worth[tree.root]


def shares(weights: Sequence[Fraction | int]) -> list[Fraction]:
    """Chances in the ratio of these weights. If all are 0, the first option is taken."""
    total = sum(weights)
    return [Fraction(each, total) if total else Fraction(at == 0) for at, each in enumerate(weights)]


def whole(chances: Sequence[Fraction]) -> list[int]:
    """Whole numbers in the ratio of these chances."""
    total = math.lcm(*(each.denominator for each in chances))
    return [int(each * total) for each in chances]
