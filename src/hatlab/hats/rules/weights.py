"""Weights that are formulas in an unknown chance `p`, such as "1 - p" or "(1 - p)/2".

The text is parsed into a ratio of polynomials, and is never run as code. SymPy is slow to import, so only a
game with such weights loads this module.
"""

import ast
import operator
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from sympy import QQ, Poly, Symbol

from hatlab.core import keys
from hatlab.runtime.errors import InputError, brief
from hatlab.runtime.limits import Limit

LETTERS = Limit("letters in a weight with p", 200)
DEGREE = Limit("powers of p in a weight", 12)
DIGITS = Limit("digits in a number of a weight with p", 30)

P = Symbol("p")
FORMULAS, _UNKNOWN = QQ.frac_field(P).field, QQ.frac_field(P).field.gens[0]

Weight = Any
"""A ratio of two polynomials in `p`, in lowest terms: an element of `FORMULAS`."""

_OPERATIONS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_ALLOWED = 'a number or arithmetic in p, with + - * / and ** to a whole power, such as "(1 - p)/2"'


def read_weight(key: str, typed: object) -> Weight:
    """A weight as a formula. It is refused unless it is finite and not negative wherever 0 < p < 1."""
    if not isinstance(typed, str):
        return _small(_constant(keys.odds(key, typed)))
    return _parsed(key, typed)


@lru_cache(maxsize=256)
def _parsed(key: str, typed: str) -> Weight:
    LETTERS.check(len(typed))
    text = " ".join(typed.replace("−", "-").split())
    try:
        weight = _value(ast.parse(text, mode="eval").body, text)
    except (SyntaxError, ValueError, InputError):
        raise InputError(f"{key} must be {_ALLOWED}, not {brief(typed)}") from None
    except ZeroDivisionError:
        raise InputError(f"{key} divides by 0: {brief(typed)}") from None
    top, bottom = parts_of(weight)
    if _has_root_inside(bottom):
        raise InputError(f"{key} divides by 0 for some p between 0 and 1: {brief(typed)}")
    scale, factors = (top * bottom).sqf_list()
    signs = [factor for factor, power in factors if power % 2]  # the others are squares
    for factor in signs:
        scale *= factor.eval(QQ(1, 2))
    if scale < 0 or any(map(_has_root_inside, signs)):
        raise InputError(f"{key} is negative for some p between 0 and 1: {brief(typed)}")
    return weight


def parts_of(weight: Weight) -> tuple[Poly, Poly]:
    """The numerator and the denominator."""
    return Poly(weight.numer.as_expr(), P, domain=QQ), Poly(weight.denom.as_expr(), P, domain=QQ)


def weights_at(weights: Sequence[object], p: object) -> list[Fraction]:
    if (chance := keys.odds("p", p)) > 1:
        raise InputError(f"p must lie between 0 and 1, but is {brief(p)}")
    return [_weight_at(f"weights[{color}]", typed, chance) for color, typed in enumerate(weights)]


def _weight_at(key: str, typed: object, p: Fraction) -> Fraction:
    top, bottom = (part.eval(p) for part in parts_of(read_weight(key, typed)))
    if not bottom:
        raise InputError(f"{key} divides by 0 where p = {p}")
    return keys.odds(key, top / bottom)


def _has_root_inside(polynomial: Poly) -> bool:
    return bool(polynomial.count_roots(0, 1) > sum(polynomial.eval(end) == 0 for end in (0, 1)))


def _value(node: ast.expr, text: str) -> Weight:
    match node:
        case ast.Name(id="p"):
            return _UNKNOWN
        case ast.Constant(value=number) if type(number) in (int, float):
            return _small(_constant(keys.odds("a number", ast.get_source_segment(text, node))))
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign):
            return _value(node.operand, text) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(op=ast.Pow()):
            power = _value(node.right, text).as_expr()
            if power.is_Integer:
                DEGREE.check(abs(int(power)))
                return _small(_value(node.left, text) ** int(power))
        case ast.BinOp(op=op) if type(op) in _OPERATIONS:
            return _small(_OPERATIONS[type(op)](_value(node.left, text), _value(node.right, text)))
    raise ValueError


def _constant(number: Fraction) -> Weight:
    return FORMULAS(number.numerator) / number.denominator


def _small(weight: Weight) -> Weight:
    for part in (weight.numer, weight.denom):
        DEGREE.check(max(part.degree(), 0))
        if part.max_norm() >= 10**DIGITS.most:
            raise DIGITS.passed()
    return weight
