"""The upper envelope of some polynomials: which of them is highest, at every p between 0 and 1.

For p and 1 - p, it is 1 - p up to 1/2, and then p. Two polynomials cross at the real roots of their
difference. Those are isolated in intervals with rational ends, so every comparison is exact.
"""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from sympy import QQ, CRootOf, Poly

from hatlab.hats.odds.formulas import coefficients, value_at
from hatlab.hats.rules.weights import P


@dataclass
class RealRoot:
    """The only root, from `low` to `high`, of a polynomial that has no factors. A fraction is both ends."""

    polynomial: Poly
    low: Fraction
    high: Fraction

    @classmethod
    def at(cls, value: Fraction) -> "RealRoot":
        return cls(Poly([1, -value], P, domain=QQ), value, value)

    def narrow(self) -> None:
        rising, middle = coefficients(self.polynomial), (self.low + self.high) / 2
        if value_at(rising, self.low) * value_at(rising, middle) > 0:
            self.low = middle
        else:
            self.high = middle

    def __float__(self) -> float:
        while self.high - self.low > self.low / 2**60:
            self.narrow()
        return float(self.low)

    def __str__(self) -> str:
        """In SymPy's syntax: a fraction, a square root, or the place among a polynomial's real roots."""
        below = int(self.polynomial.count_roots(sup=self.low)) * (self.low != self.high)
        if self.polynomial.degree() <= 2:
            return str(CRootOf(self.polynomial, below, radicals=True))
        return f"CRootOf({self.polynomial.clear_denoms()[1].as_expr()}, {below})"


class Stretch(NamedTuple):
    """`highest` is highest from `low` to `high`."""

    low: RealRoot
    high: RealRoot
    highest: Poly


def envelope(polynomials: Sequence[Poly]) -> list[Stretch]:
    """By rising p. No two of the polynomials may be equal."""
    stretches: list[Stretch] = []
    for low, high in itertools.pairwise(_cuts(a - b for a, b in itertools.combinations(polynomials, 2))):
        inside = (low.high + high.low) / 2
        highest = max(polynomials, key=lambda each: value_at(coefficients(each), inside))
        if stretches and stretches[-1].highest == highest:
            low = stretches.pop().low
        stretches.append(Stretch(low, high, highest))
    return stretches


def rises_above(polynomial: Poly, others: Sequence[Poly]) -> bool:
    """Whether it is higher than all the others somewhere."""
    leads = [polynomial - other for other in others]
    if not all(leads):
        return False
    points = ((low.high + high.low) / 2 for low, high in itertools.pairwise(_cuts(leads)))
    return any(all(value_at(coefficients(lead), p) > 0 for lead in leads) for p in points)


def _cuts(polynomials: Iterable[Poly]) -> list[RealRoot]:
    """0, 1 and every root between, in order, and narrowed until no two touch."""
    factors = dict.fromkeys(factor for each in polynomials for factor in _factors(each))
    roots = [
        RealRoot.at(Fraction(0)),
        RealRoot.at(Fraction(1)),
        *itertools.chain(*map(_roots_inside, factors)),
    ]
    while True:
        roots.sort(key=lambda root: (root.low, root.high))
        touching = [root for a, b in itertools.pairwise(roots) if a.high >= b.low for root in (a, b)]
        if not touching:
            return roots
        for root in touching:
            root.narrow()


@lru_cache(maxsize=4096)
def _factors(polynomial: Poly) -> list[Poly]:
    return [factor.monic() for factor, _ in polynomial.factor_list()[1]]


@lru_cache(maxsize=4096)
def _roots_inside(factor: Poly) -> list[RealRoot]:
    if factor.degree() == 1:
        return [RealRoot.at(value)] if 0 < (value := -coefficients(factor)[0]) < 1 else []
    spans = (span for span, _ in factor.intervals(inf=0, sup=1))
    return [RealRoot(factor, *sorted(Fraction(end.p, end.q) for end in span)) for span in spans]
