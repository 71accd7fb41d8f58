"""Upper bounds on strategies with dice, by Bernstein coefficients, in whole numbers.

Once the enemy's choices are fixed (a *reply*), the value is a polynomial in the chances of the answers. The
chances at one view lie in a simplex. Written in the Bernstein basis of those simplices, a polynomial is an
average of its coefficients, so it is nowhere above the largest. Cutting a simplex in two (de Casteljau's
algorithm) brings the coefficients closer to the values. The enemy does at least as well as any mixture of
its replies, so each piece may use a mixture of its own.
"""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hatlab.runtime.limits import Limit
from hatlab.search.findings import Data
from hatlab.search.models.tree import Ask, Chance, Enemy, Leaf, Tree
from hatlab.search.saved.records import fraction

VIEWS = Limit("views, for a bound on dice by subdivision", 60)
TERMS = Limit("terms to work through, for a bound on dice by subdivision", 3_000_000)
COEFFICIENTS = Limit("coefficients, for a bound on dice by subdivision", 300_000)

Polynomial = dict[tuple[tuple[int, int], ...], int]
"""The coefficient of each product of chances. A chance is named by its view and its option, in order."""


class Simplex(NamedTuple):
    """The chances at one view. Each corner is named by the option at which it began."""

    view: int
    corners: tuple[int, ...]
    degree: int

    def basis(self, less: int = 0) -> list[tuple[int, ...]]:
        return [*itertools.combinations_with_replacement(self.corners, self.degree - less)]

    def places(self) -> dict[tuple[int, ...], int]:
        return {each: at for at, each in enumerate(self.basis())}


class Piece(NamedTuple):
    """The coefficients times `scale`. The first axis is for the replies, and each simplex has one more."""

    coefficients: NDArray[Any]
    scale: int


def polynomial(tree: Tree, reply: Sequence[int]) -> Polynomial:
    """The value, less `tree.least` and times `tree.total`. `reply` has a choice for each enemy node."""
    VIEWS.check(sum(len(view.options) > 1 for view in tree.views))
    if len(reply) != sum(type(node) is Enemy for node in tree.nodes):
        raise ValueError("a reply does not fit the enemy's choices")
    choices, below, work = iter(reply), list[Polynomial](), 0
    for node in tree.nodes:
        own: Polynomial = defaultdict(int)
        match node:
            case Leaf(score) if score > tree.least:
                own[()] = int((score - tree.least) * tree.total)
            case Enemy(children):
                own = below[children[next(choices)]]
            case Ask(view, children):
                for option, child in enumerate(children):
                    chance = [(view, option)] * (len(children) > 1)
                    for product, each in below[child].items():
                        own[tuple(sorted([*product, *chance]))] += each
            case Chance(children, odds):
                for child, weight in zip(children, odds, strict=True):
                    for product, each in below[child].items():
                        own[product] += each * weight
                total = sum(odds)
                own = {product: each // total for product, each in own.items()}
        TERMS.check(work := work + len(own))
        below.append(own)
    return dict(below[-1])


class BernsteinForm:
    """Polynomials in the Bernstein basis. `heirs` has the option that takes the place of each one dropped."""

    def __init__(self, tree: Tree, polynomials: Sequence[Polynomial]) -> None:
        degrees: Counter[int] = Counter()
        for product in itertools.chain(*polynomials):
            degrees |= Counter(view for view, _ in product)
        self.least, self.heirs = tree.least, dict[tuple[int, int], int]()
        self.simplices = [
            Simplex(view, tuple(range(len(tree.views[view].options))), degree)
            for view, degree in sorted(degrees.items())
        ]
        sizes = (math.comb(len(corners) + degree - 1, degree) for _, corners, degree in self.simplices)
        COEFFICIENTS.check(len(polynomials) * math.prod(sizes))
        coefficients = np.stack([_expanded(each, self.simplices) for each in polynomials])
        self.whole = Piece(coefficients, tree.total * math.prod(map(math.factorial, degrees.values())))
        while any([self._drop_dominated(axis) for axis in range(len(self.simplices))]):  # noqa: C419
            pass

    def bound(self, piece: Piece, mixture: Sequence[int]) -> Fraction:
        if len(mixture) != len(piece.coefficients) or min(mixture) < 0 or not any(mixture):
            raise ValueError("a mixture does not fit the replies")
        rows = piece.coefficients.reshape(len(mixture), -1)
        mixed: Any = sum(weight * row for weight, row in zip(mixture, rows, strict=True) if weight)
        return self.least + Fraction(mixed.max(), piece.scale * sum(mixture))

    def halves(self, piece: Piece, axis: int, first: int, second: int, share: Fraction) -> list[Piece]:
        """A new corner lies this share of the way from `first` to `second`. It takes each one's place."""
        simplex = self.simplices[axis]
        if first == second or not {first, second} <= {*simplex.corners} or not 0 < share < 1:
            raise ValueError("a cut is not on an edge")
        old, halves = np.moveaxis(piece.coefficients, axis + 1, -1), []
        for cut in ((first, second, share), (second, first, 1 - share)):
            new = np.zeros_like(old)
            for targets, sources, weights in _de_casteljau(simplex, *cut):
                new[..., targets] += old[..., sources] * weights
            halves.append(
                Piece(np.moveaxis(new, -1, axis + 1), piece.scale * share.denominator**simplex.degree)
            )
        return halves

    def _drop_dominated(self, axis: int) -> bool:
        """An option can go if moving its chance to another never lowers any of the polynomials."""
        simplex, (coefficients, scale) = self.simplices[axis], self.whole
        places, rest = simplex.places(), simplex.basis(less=1)
        slopes = {
            corner: coefficients.take([places[tuple(sorted((*each, corner)))] for each in rest], axis + 1)
            for corner in simplex.corners
        }
        for corner in reversed(simplex.corners):
            own = slopes.pop(corner)
            heir = next((other for other, slope in slopes.items() if (slope >= own).all()), None)
            if heir is None:
                slopes[corner] = own
            else:
                self.heirs[simplex.view, corner] = heir
        self.simplices[axis] = kept = simplex._replace(corners=tuple(sorted(slopes)))
        self.whole = Piece(coefficients.take([places[each] for each in kept.basis()], axis + 1), scale)
        return kept != simplex


def bound_from(tree: Tree, evidence: Data) -> Fraction:
    """Piece 0 holds every strategy. A cut `[piece, axis, first, second, share]` makes the next two."""
    form = BernsteinForm(tree, [polynomial(tree, reply) for reply in evidence["replies"]])
    cuts: dict[int, tuple[int, Sequence[Any]]] = {}
    for number, *cut in evidence["cuts"]:
        if number in cuts or not 0 <= number <= 2 * len(cuts):
            raise ValueError("a cut names no open piece")
        cuts[number] = 2 * len(cuts) + 1, cut
    mixtures, waiting, bounds = dict(evidence["mixtures"]), [(0, form.whole)], []
    while waiting:
        number, piece = waiting.pop()
        if number in cuts:
            onward, (axis, first, second, share) = cuts[number]
            waiting += enumerate(form.halves(piece, axis, first, second, fraction(share)), onward)
        else:
            bounds.append(form.bound(piece, mixtures.get(number, [1])))
    return max(bounds)


def _expanded(terms: Polynomial, simplices: Sequence[Simplex]) -> NDArray[Any]:
    """The coefficients, times the factorial of each degree.

    A product's coefficient is the chance of drawing its options in order from an urn, without putting any
    back. The urn holds the corners that name the coefficient.
    """
    if not simplices:
        return np.array(terms.get((), 0), dtype=object)
    simplex, groups = simplices[0], defaultdict[tuple[int, ...], Polynomial](dict)
    for product, each in (terms or {(): 0}).items():
        own = tuple(option for view, option in product if view == simplex.view)
        groups[own][product[len(own) :]] = each
    total: Any = 0
    for own, rest in groups.items():
        drawn, others = Counter(own).items(), math.factorial(simplex.degree - len(own))
        ways = [others * math.prod(math.perm(urn.count(at), n) for at, n in drawn) for urn in simplex.basis()]
        total = total + np.multiply.outer(np.array(ways, dtype=object), _expanded(rest, simplices[1:]))
    return np.asarray(total, dtype=object)


@lru_cache(256)
def _de_casteljau(simplex: Simplex, moved: int, toward: int, share: Fraction) -> list[tuple[Any, Any, Any]]:
    """The new coefficients when one corner moves towards another, as sums of the old ones with weights."""
    (part, total), places, layers = share.as_integer_ratio(), simplex.places(), []
    for count in range(simplex.degree + 1):
        targets, sources, weights = [], [], []
        for urn, target in places.items():
            if (held := urn.count(moved)) >= count:
                others = [corner for corner in urn if corner != moved]
                targets.append(target)
                sources.append(places[tuple(sorted(others + [moved] * (held - count) + [toward] * count))])
                weight = math.comb(held, count) * part**count * (total - part) ** (held - count)
                weights.append(weight * total ** len(others))
        layers.append((targets, sources, np.array(weights, dtype=object)))
    return layers
