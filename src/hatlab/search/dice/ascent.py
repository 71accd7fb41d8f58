"""Local search for a strategy with dice, by projected gradient ascent on the chances of its answers.

The enemy's minimum is replaced by a smooth one (log-sum-exp), which is sharpened as the search goes on. This
is plain Python on floats, because every `solve` that dice could help makes a brief try, and must not wait for
a library to load.
"""

import itertools
import math
import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from operator import mul

from hatlab.search.dice.chances import Chances, shares
from hatlab.search.models.tree import Ask, Chance, Enemy, Leaf, Tree

Point = list[list[float]]
"""The chance of each option of each view."""

_SOFTNESS = (0.1, 0.02, 4e-3, 8e-4, 2e-4, 4e-5, 1e-5)
_STEPS = 400
_NO_GAIN = 1e-14
_NOT_WORTH_A_DIGIT = 1e-9
_MOST_TO_SIMPLIFY = 300_000  # nodes visited
_SIDES = 100


class Landscape:
    """The function that is maximised. A strategy's *height* is its value, scaled to lie between 0 and 1."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        nodes = list(enumerate(tree.nodes))
        self._scores = [self.height_of(n.score) if type(n) is Leaf else 0 for n in tree.nodes]
        self._forks = [(at, node) for at, node in nodes if not isinstance(node, Leaf)]
        self._lots = {at: [*map(float, shares(n.odds))] for at, n in nodes if type(n) is Chance}

    def even(self) -> Point:
        return [_scaled([1 for _ in view.options]) for view in self.tree.views]

    def anywhere(self, chance: random.Random) -> Point:
        return [_scaled([chance.expovariate(1) ** 2 for _ in view.options]) for view in self.tree.views]

    def near(self, chances: Chances, blur: float = 0) -> Point:
        return [
            [(1 - blur) * float(each) + blur * even[0] for each in chances.get(view, even)]
            for view, even in enumerate(self.even())
        ]

    def height(self, point: Point) -> float:
        return self._worths(point, 0)[0][-1]

    def height_of(self, value: Fraction | int) -> float:
        return float((value - self.tree.least) / (self.tree.most - self.tree.least or 1))

    def reply(self, point: Point) -> list[int]:
        """The enemy's best choice at each of its nodes."""
        worths = self._worths(point, 0)[0]
        choices = ([worths[child] for child in n.children] for _, n in self._forks if type(n) is Enemy)
        return [each.index(min(each)) for each in choices]

    def climb(self, point: Point, steps: int = _STEPS) -> Iterator[Point]:
        """Gradient ascent from `point`. It yields the best point so far at each step."""
        levels = _SOFTNESS if self.tree.hostile else (0,)
        for softness in levels:
            stride, (worths, odds) = softness or 1, self._worths(point, softness)
            slopes = self._slopes(worths, odds)
            for _ in range(steps // len(levels)):
                yield point
                trial = [
                    _projected([at + stride * slope for at, slope in zip(*each, strict=True)])
                    for each in zip(point, slopes, strict=True)
                ]
                new, odds = self._worths(trial, softness)
                if abs(gain := new[-1] - worths[-1]) < _NO_GAIN:
                    break
                if gain > 0:
                    point, worths, slopes = trial, new, self._slopes(new, odds)
                stride = min(stride * 1.5, 1e6) if gain > 0 else stride / 3
        yield point

    def rounded(self, point: Point, is_brief: bool = False) -> Chances:
        """The simplest odds that are about as good: small fractions if possible, and otherwise decimals."""
        point = self._with_fewer_options(point, _MOST_TO_SIMPLIFY // (10 if is_brief else 1))
        tries = [[_simple(each, error) for each in point] for error in (0.1, 0.02, 3e-3, 1e-4)]
        tries += [
            [_in_parts(each, 10**places) for each in point] for places in range(3, 4 if is_brief else 8)
        ]
        heights = [self.height([*map(_scaled, each)]) for each in tries]
        enough = max(heights) - _NOT_WORTH_A_DIGIT
        best = next(each for each, height in zip(tries, heights, strict=True) if height >= enough)
        return dict(enumerate(map(shares, best)))

    def _with_fewer_options(self, point: Point, most_work: int) -> Point:
        """Where one option does as well as two, it takes the chance of both."""
        point, height, work = [*point], self.height(point), 0
        for view in range(len(point)):
            for kept, dropped in itertools.permutations(range(len(point[view])), 2):
                if (old := point[view])[kept] and old[dropped]:
                    if (work := work + len(self._scores)) > most_work:
                        return point
                    point[view] = new = [*old]
                    new[kept], new[dropped] = old[kept] + old[dropped], 0
                    if self.height(point) < height - _NO_GAIN:
                        point[view] = old
        return point

    def _worths(self, point: Point, softness: float) -> tuple[list[float], dict[int, list[float]]]:
        """The value of each node, and the chances of its children."""
        worths, odds = [*self._scores], dict(self._lots)
        for at, node in self._forks:
            below = [worths[child] for child in node.children]
            if isinstance(node, Enemy):
                worths[at] = least = min(below)
                if softness:
                    weights = [math.exp((least - each) / softness) for each in below]
                    worths[at], odds[at] = least - softness * math.log(sum(weights)), _scaled(weights)
                continue
            if isinstance(node, Ask):
                odds[at] = point[node.view]
            worths[at] = sum(map(mul, below, odds[at]))
        return worths, odds

    def _slopes(self, worths: list[float], odds: dict[int, list[float]]) -> Point:
        """The gradient, divided by the chance of meeting each view, so that rare views move as fast."""
        reach, met = [0.0] * (len(worths) - 1) + [1.0], [1e-12] * len(self.tree.views)
        slopes = [[0.0] * len(view.options) for view in self.tree.views]
        for at, node in reversed(self._forks):
            if chance := reach[at]:
                for child, each in zip(node.children, odds[at], strict=True):
                    reach[child] += chance * each
                if isinstance(node, Ask):
                    met[node.view] += chance
                    for option, child in enumerate(node.children):
                        slopes[node.view][option] += chance * worths[child]
        return [[each / total for each in own] for own, total in zip(slopes, met, strict=True)]


def _scaled(weights: Sequence[float]) -> list[float]:
    total = sum(weights)
    return [each / total for each in weights]


def _projected(place: list[float]) -> list[float]:
    """The nearest chances that add up to 1."""
    totals = itertools.accumulate(sorted(place, reverse=True))
    shift = max((total - 1) / count for count, total in enumerate(totals, 1))
    return _scaled([max(each - shift, 0) for each in place])


def _in_parts(chances: list[float], parts: int) -> list[int]:
    """Whole numbers that add up to `parts`."""
    marks = [0, *(round(total * parts) for total in itertools.accumulate(chances))]
    return [after - before for before, after in itertools.pairwise(marks)]


def _simple(chances: list[float], error: float) -> list[int]:
    """The odds on the smallest die that is within this error."""
    for sides in range(1, _SIDES):
        odds = _in_parts(chances, sides)
        if all(abs(each / sides - chance) <= error for each, chance in zip(odds, chances, strict=True)):
            return odds
    return _in_parts(chances, _SIDES)
