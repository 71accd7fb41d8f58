"""Shamos and Hoey's sweep line, which finds two overlapping islands in n log n steps whatever their sizes.

A line sweeps from left to right. Discs that do not overlap cross it in the order of their centres' heights,
so the leftmost overlap is between two that are neighbours in that order at some time. A neighbour search by
distance would be quadratic when some islands dwarf the others.
"""

import math
from collections.abc import Sequence
from decimal import Context, Decimal

from hatlab.islands.chart import Disc, GivenIsland, Number
from hatlab.runtime.errors import InputError, brief

_BY_HAND = Context(prec=11)  # a number with more digits than this has probably been rounded by a computer
_FINER = 10**6


class OverlapError(InputError):
    """Two islands share land."""


def refuse_overlap(sites: Sequence[GivenIsland], discs: Sequence[Disc], scale: int) -> None:
    pair = find_overlap([_core(site, disc) for site, disc in zip(sites, discs, strict=True)])
    if pair is None:
        return
    first, second = sorted(pair)
    (x, y, r), (other_x, other_y, other_r) = discs[first], discs[second]
    apart_squared, reach = (x - other_x) ** 2 + (y - other_y) ** 2, r + other_r
    apart = math.hypot((x - other_x) / scale, (y - other_y) / scale)
    depth = (reach**2 - apart_squared) / scale**2 / (reach / scale + apart)
    raise OverlapError(
        f"the islands at {_called(sites[first])} and {_called(sites[second])} overlap by {depth:.3g}: "
        f"their centres are {apart:.12g} apart, and their radii add up to {reach / scale:.12g}. "
        "Move one, or make them smaller"
    )


def _called(site: GivenIsland) -> str:
    return f"{site.place} ({brief(site.name)})" if site.name else site.place


def _core(site: GivenIsland, disc: Disc) -> Disc:
    """The part of an island that is land even if its numbers were rounded to a spreadsheet's 15 digits."""
    x, y, radius = disc[0] * _FINER, disc[1] * _FINER, disc[2] * _FINER
    if _rounded(site.x) or _rounded(site.y) or _rounded(site.radius):
        radius -= min((max(abs(x), abs(y)) + radius) * 2 // 10**14, radius // 10**4)
    return x, y, radius


def _rounded(number: Number) -> bool:
    return isinstance(number, Decimal) and _BY_HAND.plus(number) != number


def find_overlap(discs: Sequence[Disc]) -> tuple[int, int] | None:
    """Two discs that share more than a point, if any do."""
    count = len(discs)
    by_height = sorted(range(count), key=lambda index: discs[index][1])
    ranked = [discs[index] for index in by_height]
    # Right sides come first, so that at one x a disc leaves the line before another joins it.
    sides = [x + r for x, _, r in ranked] + [x - r for x, _, r in ranked]
    line = _Line(count)
    for side in sorted(range(2 * count), key=sides.__getitem__):
        for low, high in line.leave(side) if side < count else line.join(side - count):
            if low >= 0 and high >= 0:
                (x, y, r), (other_x, other_y, other_r) = ranked[low], ranked[high]
                dx, dy, reach = x - other_x, y - other_y, r + other_r
                if dx * dx + dy * dy < reach * reach:
                    return by_height[low], by_height[high]
    return None


class _Line:
    """An ordered set of ranks. Each change returns the pairs that it makes neighbours, with -1 for an end.

    The members are the bits of a tree of 64-bit words, since inserting into a sorted list takes linear time.
    """

    def __init__(self, size: int) -> None:
        self._levels = [[0] * ((size >> shift) + 1) for shift in range(6, size.bit_length() + 6, 6)]
        self._above = [-1] * (size + 1)
        self._below = [-1] * (size + 1)

    def join(self, rank: int) -> tuple[tuple[int, int], ...]:
        low = self._highest_below(rank)
        high = self._above[low]
        self._below[rank], self._above[rank] = low, high
        self._above[low] = self._below[high] = bit = rank
        for words in self._levels:
            words[bit >> 6] |= 1 << (bit & 63)
            bit >>= 6
        return (low, rank), (rank, high)

    def leave(self, rank: int) -> tuple[tuple[int, int], ...]:
        low, high = self._below[rank], self._above[rank]
        self._above[low], self._below[high] = high, low
        for words in self._levels:
            words[rank >> 6] ^= 1 << (rank & 63)
            rank >>= 6
            if words[rank]:
                break
        return ((low, high),)

    def _highest_below(self, rank: int) -> int:
        for depth, words in enumerate(self._levels):
            if lower := words[rank >> 6] & ((1 << (rank & 63)) - 1):
                found = (rank & ~63) + lower.bit_length() - 1
                for finer in reversed(self._levels[:depth]):
                    found = (found << 6) + finer[found].bit_length() - 1
                return found
            rank >>= 6
        return -1
