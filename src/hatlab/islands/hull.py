"""The private coast, from the convex hull of the islands. Nothing is rounded until the hull is known.

The hull is found by divide and conquer, as the upper envelope of the discs' support functions. That is, it
finds the disc that reaches furthest in each direction. Two discs change places at most twice in a turn, so a
hull of n discs has fewer than 2n arcs, and merging hulls in pairs takes n log n steps, whatever the radii.

Directions are pseudo-angles in fixed point, called bearings, which can be compared without error. The
direction θ is the point 1 − cos θ on the upper half of the circle and 3 + cos θ on the lower half. Its
bearing is that, times 2¹²⁸, rounded down. The rounding is exact, so equal directions have equal bearings
however they were reached, and bearings are never out of order. One step is less than 10⁻¹⁹ radians.
"""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from hatlab.islands.chart import Chart, Disc, GivenIsland, whole_discs
from hatlab.islands.overlap import refuse_overlap
from hatlab.islands.results import Arc, Coast, HullEdge, Island
from hatlab.runtime.errors import InputError

_EAST = (1, 0)
_BITS = 128
_ONE = 1 << _BITS
FULL_TURN = 4 * _ONE
_GUARD_BITS = 32  # the sine is finer than a step, so the narrowest arc still turns the right way

Vector = tuple[int, int]


class Hull(NamedTuple):
    """Disc `owners[i]` leads from the bearing `ends[i - 1]` (or 0) up to `ends[i]`."""

    owners: list[int]
    ends: list[int]


def private_coast(chart: Chart) -> Coast:
    if not chart.sites:
        raise InputError("there are no islands")
    discs, scale = whole_discs(chart.sites)
    refuse_overlap(chart.sites, discs, scale)
    owners, corners = _corners(hull_of(discs))

    spans: defaultdict[int, list[tuple[float, float]]] = defaultdict(list)
    for index, owner in enumerate(owners):
        start, end = corners[index - 1], corners[index]
        spans[owner].append((turn(_EAST, start), turn(start, end) if len(owners) > 1 else math.tau))
    islands = tuple(_island(index, site, spans.get(index, ())) for index, site in enumerate(chart.sites))
    arcs = [arc for island in islands for arc in island.arcs]
    sides = zip(owners, owners[1:] + owners[:1], corners, strict=True)
    return Coast(
        private_length=math.fsum(arc.length for arc in arcs),
        private_angle=math.fsum(arc.angle for arc in arcs),
        islands=islands,
        edges=tuple(_edge(islands, one, other, facing) for one, other, facing in sides if one != other),
        seed=chart.seed,
        notes=chart.notes,
    )


def _corners(hull: Hull) -> tuple[list[int], list[Vector]]:
    """Each arc's island and the direction in which it ends. An arc across the x axis is one arc."""
    owners, ends = hull
    if len(owners) > 1 and owners[0] == owners[-1]:
        owners, ends = owners[:-1], ends[:-1]
    return owners, [vector(end) for end in ends]


def _island(index: int, site: GivenIsland, spans: Sequence[tuple[float, float]]) -> Island:
    radius = float(site.radius)
    arcs = tuple(Arc(start, angle, angle * radius) for start, angle in sorted(spans))
    private_length = math.fsum(arc.length for arc in arcs)
    return Island(site.name or str(index + 1), float(site.x), float(site.y), radius, private_length, arcs)


def _edge(islands: Sequence[Island], one: int, other: int, facing: Vector) -> HullEdge:
    size = math.hypot(*facing)
    cosine, sine = facing[0] / size, facing[1] / size
    first, second = islands[one], islands[other]
    return HullEdge(
        (one, other),
        (first.x + first.radius * cosine, first.y + first.radius * sine),
        (second.x + second.radius * cosine, second.y + second.radius * sine),
    )


def hull_of(discs: Sequence[Disc]) -> Hull:
    # Any order is right. From left to right, two hulls cross in few places and most of a merge is copying.
    order = sorted(range(len(discs)), key=discs.__getitem__)

    def part(low: int, high: int) -> Hull:
        if high - low == 1:
            return Hull([order[low]], [FULL_TURN])
        middle = (low + high) // 2
        return _merged(part(low, middle), part(middle, high), discs)

    return part(0, len(order))


def _merged(one: Hull, other: Hull, discs: Sequence[Disc]) -> Hull:
    leads: dict[tuple[int, int], tuple[int, int, bool]] = {}  # most pairs meet more than once
    owners: list[int] = []
    ends: list[int] = []
    at = 0
    while at < FULL_TURN:
        i, j = bisect_right(one.ends, at), bisect_right(other.ends, at)
        pair = one.owners[i], other.owners[j]
        if pair not in leads:
            leads[pair] = lead(discs[pair[0]], discs[pair[1]])
        start, stop, one_between = leads[pair]
        if (start <= at < stop) == one_between:
            winner, first, loser_ends = one, i, other.ends[j]
        else:
            winner, first, loser_ends = other, j, one.ends[i]
        # While the winning disc beats the losing one, so does its whole hull: copy its arcs that far.
        at = min(loser_ends, start if at < start else stop if at < stop else FULL_TURN)
        last = bisect_left(winner.ends, at, first)
        if owners and owners[-1] == winner.owners[first]:
            del owners[-1], ends[-1]
        owners += winner.owners[first : last + 1]
        ends += winner.ends[first:last]
        ends.append(at)
    return Hull(owners, ends)


def lead(first: Disc, second: Disc) -> tuple[int, int, bool]:
    """Where each of two discs reaches further than the other.

    One leads from the first bearing returned up to the second, and the other everywhere else. The flag is
    true if the one between the bearings is `first`.
    """
    dx, dy, dr = first[0] - second[0], first[1] - second[1], first[2] - second[2]
    is_first = (dx + dr, -dy, dr) < (0, 0, 0)  # it trails just before a full turn
    if not is_first:
        dx, dy, dr = -dx, -dy, -dr
    apart = dx * dx + dy * dy
    tangent = apart - dr * dr
    if tangent <= 0:  # the other holds it
        return 0, 0, is_first
    # They tie where dx cos θ + dy sin θ + dr = 0, that is at cos θ = (−dr dx ± dy √tangent) / apart.
    square = dy * dy * tangent << 2 * _BITS
    root = math.isqrt(square)
    less = -root - (root * root != square)
    upper, lower = (apart + dr * dx) << _BITS, (3 * apart - dr * dx) << _BITS
    if dr > dx:  # it leads at θ = π, so there is a tie on each half
        signed = less if dy > 0 else root
        return (upper + signed) // apart, (lower + signed) // apart, is_first
    half = upper if dy > 0 else lower
    return (half + less) // apart, (half + root) // apart, is_first


def vector(bearing: int) -> Vector:
    """A long vector that points along a bearing."""
    upper = bearing <= 2 * _ONE
    cosine = _ONE - bearing if upper else bearing - 3 * _ONE
    sine = math.isqrt((_ONE * _ONE - cosine * cosine) << 2 * _GUARD_BITS)
    return cosine << _GUARD_BITS, sine if upper else -sine


def turn(start: Vector, end: Vector) -> float:
    """The angle anticlockwise from one vector to another, as precise when tiny as when large."""
    return math.atan2(start[0] * end[1] - start[1] * end[0], start[0] * end[0] + start[1] * end[1]) % math.tau
