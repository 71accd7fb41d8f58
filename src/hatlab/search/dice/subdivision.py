"""Branch and bound on the odds: the piece with the highest Bernstein bound is cut in two, again and again.

The first cuts go through the best strategy so far. Where that is exactly the optimum, the bounds can then
meet. With one unknown, a rational optimum is found first, among the rational roots of polynomials.
"""

import heapq
import itertools
import math
import random
from collections.abc import Callable, Generator, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from hatlab.render.words import exact_text
from hatlab.runtime.limits import Limit
from hatlab.search.dice import bernstein
from hatlab.search.dice.ascent import Landscape, Point
from hatlab.search.dice.bernstein import BernsteinForm, Piece, Polynomial
from hatlab.search.dice.chances import Chances, Mixed, shares, value, whole
from hatlab.search.findings import Upper

CUTS = Limit("cuts, for a bound on dice by subdivision", 2_000)
KEPT = Limit("coefficients in all the pieces, for a bound on dice by subdivision", 4_000_000)
_MOST_REPLIES = 64
_DIGITS = 10**10
_CLOSE = Fraction(1, 10**9)
_TINY = 1e-8  # the length of an edge
_ROWS_AT_ONCE = 200

Best = Callable[[], tuple[Fraction, Chances]]
"""The value of the best strategy so far, and its chances so far as they are known."""


class _Open(NamedTuple):
    """For each simplex, `corners` has their chances, and `focus` their weights in the best strategy."""

    rank: Fraction
    number: int
    piece: Piece
    corners: list[dict[int, list[float]]]
    focus: list[dict[int, Fraction]]


def run(land: Landscape, best: Best, chance: random.Random) -> Iterator[Mixed | Upper | None]:
    """Begins again whenever the enemy is found to have a better reply than those in hand."""
    replies = _Replies(land)
    for point in [land.near(best()[1]), *(land.anywhere(chance) for _ in range(20 * land.tree.hostile))]:
        replies.learn(point)
        yield None
    while (yield from _Search(land, replies, best).steps()):
        pass


class _Replies:
    def __init__(self, land: Landscape) -> None:
        self._land = land
        self.choices: list[list[int]] = []
        self.polynomials: list[Polynomial] = []

    def learn(self, point: Point) -> bool:
        """Whether the enemy's best reply to this strategy is better than those in hand, and was added."""
        if len(self.choices) == _MOST_REPLIES or (reply := self._land.reply(point)) in self.choices:
            return False
        tree = self._land.tree
        span = int((tree.most - tree.least) * tree.total) or 1
        heights = (
            sum(each / span * math.prod(point[v][at] for v, at in product) for product, each in terms.items())
            for terms in self.polynomials
        )
        if min(heights, default=math.inf) < self._land.height(point) + 1e-12:
            return False
        self.polynomials.append(bernstein.polynomial(tree, reply))
        self.choices.append(reply)
        return True


class _Search:
    def __init__(self, land: Landscape, replies: _Replies, best: Best) -> None:
        self.land, self.replies, self.best = land, replies, best
        self.form = BernsteinForm(land.tree, replies.polynomials)
        self.open: list[_Open] = []
        self.cuts: list[list[Any]] = []
        self.mixtures: dict[int, list[int]] = {}

    def steps(self) -> Generator[Mixed | Upper | None, None, bool]:
        """Returns whether to begin again, with a new reply."""
        form, land, tree = self.form, self.land, self.land.tree
        if root := self._best_rational():
            yield Mixed(root, "the roots of a polynomial")
        corners = [
            {corner: [float(at == corner) for at in range(len(tree.views[view].options))] for corner in own}
            for view, own, _ in form.simplices
        ]
        self._add(0, form.whole, corners, self._focus(root or self.best()[1]))
        most_cuts = min(CUTS.most, KEPT.most // form.whole.coefficients.size)
        for count in itertools.count():
            top = self.open[0]
            centre, cut = self._centre(top), self._cut_for(top)
            if tree.hostile and self.replies.learn(centre):
                return True
            if cut is None or count.bit_count() == 1:
                yield Mixed(land.rounded(centre), "subdivision")
            gap = -top.rank - self.best()[0]
            is_close = gap <= _CLOSE * (tree.most - tree.least) and not any(map(_is_inside, top.focus))
            is_last = cut is None or gap <= 0 or is_close or count == most_cuts
            yield self._upper() if is_last or count in (0, 30, 300) else None
            if count == most_cuts:
                raise (CUTS if count == CUTS.most else KEPT).passed()
            if is_last or cut is None:
                break
            self._split(heapq.heappop(self.open), *cut)
        return False

    def _upper(self) -> Upper:
        """A bound that is not reached is rounded up to a decimal, unless it is a short fraction."""
        evidence = {
            "kind": "subdivision",
            "replies": [*self.replies.choices],
            "cuts": [*self.cuts],
            "mixtures": [[number, each] for number, each in self.mixtures.items() if each != [1]],
        }
        bound = bernstein.bound_from(self.land.tree, evidence)
        if bound > self.best()[0] and bound.denominator > 10**4:
            bound = Fraction(math.ceil(bound * _DIGITS), _DIGITS)
        return Upper(bound, "subdivision of the odds, with Bernstein bounds", evidence)

    def _add(
        self, number: int, piece: Piece, corners: list[dict[int, list[float]]], focus: list[Any]
    ) -> None:
        bound, self.mixtures[number] = min((self.form.bound(piece, each), each) for each in _mixtures(piece))
        heapq.heappush(self.open, _Open(-bound, number, piece, corners, focus))

    def _split(self, old: _Open, axis: int, first: int, second: int, share: Fraction) -> None:
        self.cuts.append([old.number, axis, first, second, exact_text(share)])
        del self.mixtures[old.number]
        own, weights = old.corners[axis], old.focus[axis]
        new = [a + float(share) * (b - a) for a, b in zip(own[first], own[second], strict=True)]
        halves = self.form.halves(old.piece, axis, first, second, share)
        for at, (moved, other) in enumerate([(first, second), (second, first)]):
            corners, focus = [*old.corners], [*old.focus]
            corners[axis] = own | {moved: new}
            if _is_inside(weights):
                focus[axis] = weights | {moved: weights[first] + weights[second], other: Fraction(0)}
            self._add(2 * len(self.cuts) - 1 + at, halves[at], corners, focus)

    def _cut_for(self, top: _Open) -> tuple[int, int, int, Fraction] | None:
        """Through the best strategy, or else across the longest edge."""
        for axis, weights in enumerate(top.focus):
            if _is_inside(weights):
                first, second, *_ = (corner for corner, weight in weights.items() if weight)
                return axis, first, second, weights[second] / (weights[first] + weights[second])
        edges = [
            (math.dist(own[first], own[second]), axis, first, second)
            for axis, own in enumerate(top.corners)
            # One polynomial is largest at a corner of any simplex in which it is linear.
            if self.form.simplices[axis].degree > 1 or len(self.replies.choices) > 1
            for first, second in itertools.combinations(own, 2)
        ]
        length, axis, first, second = max(edges, default=(0, 0, 0, 0))
        return (axis, first, second, Fraction(1, 2)) if length > _TINY else None

    def _centre(self, top: _Open) -> Point:
        """With one reply, the point that belongs to the largest coefficient. Otherwise the middle."""
        point, coefficients = self.land.even(), top.piece.coefficients
        _, *places = np.unravel_index(coefficients.argmax(), coefficients.shape)
        for simplex, own, place in zip(self.form.simplices, top.corners, places, strict=True):
            names = simplex.basis()[place] if len(coefficients) == 1 else simplex.corners
            point[simplex.view] = np.mean([own[name] for name in names], axis=0).tolist()
        return point

    def _focus(self, chances: Chances) -> list[dict[int, Fraction]]:
        focus = []
        for view, corners, _ in self.form.simplices:
            weights = dict.fromkeys(corners, Fraction(0))
            for option, each in enumerate(chances.get(view, ())):
                while option not in weights:
                    option = self.form.heirs[view, option]
                weights[option] += each
            focus.append(weights)
        return focus

    def _best_rational(self) -> Chances | None:
        """With one unknown, the optimum is at an end, where a slope is 0, or where two replies are equal."""
        simplices, tree = self.form.simplices, self.land.tree
        free = [simplex for simplex in simplices if simplex.corners[1:]]
        if len(free) != 1 or len(free[0].corners) != 2:
            return None
        from sympy import Poly, Symbol  # SymPy is slow to import

        view, (first, second), degree = free[0]
        p, one = Poly(Symbol("p")), Poly(1, Symbol("p"))
        basis = [math.comb(degree, at) * p**at * (one - p) ** (degree - at) for at in range(degree + 1)]
        rows = self.form.whole.coefficients.reshape(-1, degree + 1)
        curves = [sum((term * each for each, term in zip(row, basis, strict=True)), one * 0) for row in rows]
        equations = [each.diff() for each in curves] + [a - b for a, b in itertools.combinations(curves, 2)]
        roots = {
            Fraction(at.p, at.q) for each in equations if not each.is_ground for at in each.ground_roots()
        }
        fixed = {each.view: each.corners[0] for each in simplices}

        def strategy(chance: Fraction) -> Chances:
            weights = [{fixed.get(number, 0): Fraction(1)} for number in range(len(tree.views))]
            weights[view] = {first: 1 - chance, second: chance}
            return {
                number: [own.get(at, Fraction(0)) for at in range(len(tree.views[number].options))]
                for number, own in enumerate(weights)
            }

        points = [Fraction(0), Fraction(1), *sorted(root for root in roots if 0 < root < 1)]
        return max(map(strategy, points), key=lambda chances: value(tree, chances))


def _is_inside(weights: dict[int, Fraction]) -> bool:
    return sum(map(bool, weights.values())) > 1


def _mixtures(piece: Piece) -> Iterator[list[int]]:
    """Mixtures of the replies that keep the largest coefficient low. They solve a matrix game."""
    table = piece.coefficients.reshape(count := len(piece.coefficients), -1)
    highest = table.max(axis=1)
    yield [int(at == highest.argmin()) for at in range(count)]
    if count == 1 or not (spread := highest.min() - table.min(axis=0).max()):
        return
    from scipy.optimize import linprog  # SciPy is slow to import

    payoffs = np.clip(table.T - highest.min(), -spread * 10**6, spread * 10**6) / spread
    payoffs, weights, rows = payoffs.astype(float), np.ones(count), set[int]()
    while not (worst := np.argsort(-(payoffs @ weights))[:_ROWS_AT_ONCE].tolist())[0] in rows:  # noqa: E713
        rows.update(worst)
        below = np.column_stack([payoffs[sorted(rows)], -np.ones(len(rows))])
        ranges: Sequence[Any] = [(0, 1)] * count + [(None, None)]
        solved = linprog([0] * count + [1], below, np.zeros(len(rows)), [[1] * count + [0]], [1], ranges)
        if not solved.success:
            return
        weights = solved.x[:-1].clip(0)
    yield whole(shares([Fraction(each).limit_denominator(1000) for each in weights]))
    yield [round(each * 10**9) for each in weights]
