"""Checked 64-bit arithmetic as LLVM intrinsics. Each operation gives Python's result, or else raises."""

import inspect
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import int64
from numba.core import cgutils
from numba.extending import intrinsic

from hatlab.rooms.compiler.shapes import DECLARES, NOTHING

_WORD = ir.IntType(64)
_MOST_TURNS = 10**7


class _Instructions:
    """LLVM's instruction builder, with a few phrases."""

    def __init__(self, context: Any, builder: Any) -> None:
        self._context, self.llvm = context, builder

    def __getattr__(self, name: str) -> Any:
        def instruction(*operands: Any) -> Any:
            return getattr(self.llvm, name)(*(_WORD(x) if type(x) is int else x for x in operands))

        return instruction

    def fail_if(self, condition: Any, error: type[Exception]) -> None:
        with self.llvm.if_then(condition, likely=False):
            self._context.call_conv.return_user_exc(self.llvm, error, ())

    def checked(self, name: str, a: Any, b: Any) -> Any:
        pair = getattr(self, f"{name}_with_overflow")(a, b)
        self.fail_if(self.llvm.extract_value(pair, 1), OverflowError)
        return self.llvm.extract_value(pair, 0)

    def at(self, base: Any, offset: Any) -> Any:
        return self.gep(self.inttoptr(base, _WORD.as_pointer()), [offset])

    def constant(self, base: Any, offset: Any) -> Any:
        value = self.load(self.at(base, offset))
        value.set_metadata("invariant.load", self.llvm.module.add_metadata([]))
        return value

    def choose(self, usual: Any, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
        result = cgutils.alloca_once(self.llvm, _WORD)
        with self.llvm.if_else(usual, likely=True) as branches:
            for branch, make in zip(branches, (then, otherwise), strict=True):
                with branch:
                    self.store(make(), result)
        return self.load(result)

    def place(self, index: Any, length: Any) -> Any:
        """An index counted from the end if it is negative, and after the word that holds the length."""

        def from_end() -> Any:
            self.fail_if(self.icmp_unsigned(">=", wrapped := self.add(index, length), length), IndexError)
            return wrapped

        return self.add(self.choose(self.icmp_unsigned("<", index, length), lambda: index, from_end), 1)

    def divide(self, x: Any, y: Any, part: int) -> Any:
        """Python's `divmod(x, y)[part]`."""

        def short() -> Any:
            narrow = [self.trunc(each, ir.IntType(32)) for each in (x, y)]
            return self.zext((self.udiv, self.urem)[part](*narrow), _WORD)

        def long() -> Any:
            self.fail_if(self.icmp_signed("==", y, 0), ZeroDivisionError)
            self.fail_if(self.icmp_signed("==", x, -(2**63)), OverflowError)
            rest = self.srem(x, y)
            floors = self.and_(self.icmp_signed("!=", rest, 0), self.icmp_signed("<", self.xor(rest, y), 0))
            if part:
                return self.add(rest, self.select(floors, y, 0))
            return self.sub(self.sdiv(x, y), self.zext(floors, _WORD))

        return self.choose(self.icmp_unsigned("<", self.or_(x, self.sub(y, 1)), 2**31), short, long)

    def divide_by(self, x: Any, y: Any, inverse: Any, below: Any, part: int) -> Any:
        """The same by way of 2⁶² / y, rounded up, which is exact while x and y are below 2³¹."""

        def short() -> Any:
            wide = [self.zext(each, ir.IntType(128)) for each in (self.shl(x, 2), inverse)]
            times = self.trunc(self.lshr(self.mul(*wide), ir.IntType(128)(64)), _WORD)
            return self.sub(x, self.mul(times, y)) if part else times

        return self.choose(self.icmp_unsigned("<", x, below), short, lambda: self.divide(x, y, part))

    def bit(self, m: Any, members: Any, who: Any) -> tuple[Any, Any]:
        """The word of a set that holds `who`, and the mask of their bit."""
        return self.at(m, self.add(self.add(members, 1), self.lshr(who, 6))), self.shl(1, self.and_(who, 63))

    def flip_if(self, sign: str, m: Any, members: Any, who: Any, change: int) -> Any:
        """With no branch, since the processor could not foresee it."""
        address, mask = self.bit(m, members, who)
        old, size = self.load(address), self.at(m, members)
        flips = self.zext(self.icmp_unsigned(sign, self.and_(old, mask), 0), _WORD)
        self.store(self.or_(old, mask) if change > 0 else self.and_(old, self.not_(mask)), address)
        self.store(self.add(self.load(size), self.mul(flips, change)), size)
        return _WORD(NOTHING)


def _operation(emit: Callable[..., Any]) -> Any:
    """A function of words for Numba, from one that emits its instructions."""
    names = list(inspect.signature(emit).parameters.values())

    def define(_typing: Any, *types: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, words: Any) -> Any:
            return emit(_Instructions(context, builder), *words)

        return int64(*[int64] * len(types)), generate

    define.__name__ = emit.__name__
    define.__signature__ = inspect.Signature(names)  # type: ignore[attr-defined]
    return intrinsic(define)


word = _operation(lambda b, x: x)
add = _operation(lambda b, x, y: b.checked("sadd", x, y))
subtract = _operation(lambda b, x, y: b.checked("ssub", x, y))
multiply = _operation(lambda b, x, y: b.checked("smul", x, y))
quotient = _operation(lambda b, x, y: b.divide(x, y, 0))
remainder = _operation(lambda b, x, y: b.divide(x, y, 1))
quotient_by = _operation(lambda b, x, y, inverse, below: b.divide_by(x, y, inverse, below, 0))
remainder_by = _operation(lambda b, x, y, inverse, below: b.divide_by(x, y, inverse, below, 1))
both = _operation(lambda b, x, y: b.and_(x, y))
either = _operation(lambda b, x, y: b.or_(x, y))
differ = _operation(lambda b, x, y: b.xor(x, y))
minimum = _operation(lambda b, x, y: b.select(b.icmp_signed("<", y, x), y, x))
maximum = _operation(lambda b, x, y: b.select(b.icmp_signed(">", y, x), y, x))
magnitude = _operation(lambda b, x: b.checked("smul", x, b.or_(b.ashr(x, 63), 1)))

read = _operation(lambda b, c, at: b.constant(c, at))
part = _operation(lambda b, c, record, at: b.constant(c, b.add(record, at)))
item = _operation(lambda b, c, table, at: b.constant(c, b.add(table, b.place(at, b.constant(c, table)))))
load = _operation(lambda b, m, at: b.load(b.at(m, at)))
cell = _operation(lambda b, m, array, at: b.add(array, b.place(at, b.load(b.at(m, array)))))


@_operation
def store(b: _Instructions, m: Any, at: Any, value: Any) -> Any:
    b.store(value, b.at(m, at))
    return value


@_operation
def ordinary(b: _Instructions, x: Any) -> Any:
    """An integer that cannot be taken for `DECLARE` or `None`."""
    b.fail_if(b.icmp_signed(">=", x, DECLARES), OverflowError)
    return x


@_operation
def flipped(b: _Instructions, move: Any, light: Any, flips: Any) -> Any:
    wrong = b.icmp_signed("!=", b.ctpop(b.xor(move, light)), flips)
    b.fail_if(b.and_(wrong, b.icmp_signed("!=", move, DECLARES)), ValueError)
    return move


@_operation
def shift_left(b: _Instructions, x: Any, by: Any) -> Any:
    b.fail_if(b.icmp_unsigned(">", by, 62), OverflowError)
    return b.checked("smul", x, b.shl(1, by))


@_operation
def shift_right(b: _Instructions, x: Any, by: Any) -> Any:
    b.fail_if(b.icmp_signed("<", by, 0), ValueError)
    return b.ashr(x, b.select(b.icmp_signed("<", by, 63), by, 63))


@_operation
def power(b: _Instructions, x: Any, exponent: Any) -> Any:
    b.fail_if(b.icmp_unsigned(">", exponent, 63), OverflowError)
    result = cgutils.alloca_once_value(b.llvm, _WORD(1))
    with cgutils.for_range(b.llvm, exponent):
        b.store(b.checked("smul", b.load(result), x), result)
    return b.load(result)


@_operation
def range_bound(b: _Instructions, x: Any) -> Any:
    """An end or step of a range, small enough that its length cannot overflow."""
    b.fail_if(b.icmp_unsigned(">", b.add(x, 2**60), 2**61), OverflowError)
    return x


@_operation
def next_turn(b: _Instructions, turns: Any) -> Any:
    b.fail_if(b.icmp_signed(">", turns, _MOST_TURNS), TimeoutError)
    return b.add(turns, 1)


@_operation
def has(b: _Instructions, m: Any, who: Any, members: Any, players: Any) -> Any:
    def look() -> Any:
        return b.and_(b.lshr(b.load(b.bit(m, members, who)[0]), b.and_(who, 63)), 1)

    return b.choose(b.icmp_unsigned("<", who, players), look, lambda: _WORD(0))


@_operation
def set_add(b: _Instructions, m: Any, members: Any, who: Any, players: Any) -> Any:
    b.fail_if(b.icmp_unsigned(">=", who, players), IndexError)
    return b.flip_if("==", m, members, who, 1)


@_operation
def set_discard(b: _Instructions, m: Any, members: Any, who: Any, players: Any) -> Any:
    inside = b.icmp_unsigned("<", who, players)
    return b.choose(inside, lambda: b.flip_if("!=", m, members, who, -1), lambda: _WORD(NOTHING))


@_operation
def set_clear(b: _Instructions, m: Any, members: Any, players: Any) -> Any:
    with cgutils.for_range(b.llvm, b.lshr(b.add(players, 127), 6)) as loop:
        b.store(0, b.at(m, b.add(members, loop.index)))
    return _WORD(NOTHING)
