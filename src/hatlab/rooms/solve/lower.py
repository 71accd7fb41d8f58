"""A mean that no safe protocol beats, whatever its memory, names or dice. It is a fooling-set argument.

docs/bulb-methods.md has the proof. In short, fix the prisoner x who is the last to come. A night is
*reserved* if its light is the same in all runs that have so far missed x and somebody else. A newcomer can
declare only after a reserved night, but such a night carries no other news. Each choice of reserved nights
thus forces delays, and dynamic programming finds the choice with the least mean delay.
"""

import math
from fractions import Fraction
from functools import cache

from hatlab.core.needs import Needs
from hatlab.rooms.rules.prison import Prison

NEEDS = Needs("the bound by reserved nights", "players", "light", "flips", "clock")
FLOOR, RESERVED = "the day by which everyone has been in", "the delays that one light forces"
_MOST_PLAYERS = 12
_RECALLED = 3

Nights = tuple[bool, ...]
"""Whether each night was reserved, from the latest back."""


def lower_bound(prison: Prison) -> tuple[Fraction, str]:
    """With the name of its argument. A forced flip, an unknown start or no clock only takes options away."""
    players = prison.players
    floor = players * sum((Fraction(1, count) for count in range(1, players + 1)), Fraction())
    if NEEDS.met_by(prison) and 4 <= players <= _MOST_PLAYERS:
        return Fraction(math.floor((floor + least_delay(players, 5 * players)) * 1000), 1000), RESERVED
    return floor, FLOOR


def needed(nights: Nights, gap: int, alone: bool) -> tuple[int, ...]:
    """What must happen after x first comes, before anyone can declare: a wait for each number here.

    Each is for a visit by any but so many prisoners. The `nights` are those before x's visit, and older ones
    count as not reserved. The last newcomer but one came `gap` days before x, and was `alone` if nobody else
    came in between.
    """
    if len(nights) > gap and all(nights[: gap + 1]):
        return 1, 2
    if len(nights) > gap and nights[gap] and alone:
        return (2,)
    return () if nights[0] else (1,)


@cache
def least_delay(players: int, days: int) -> Fraction:
    """The least mean delay after the last newcomer, if that is counted only in the first `days`."""
    n = players
    # Of the n**day orders, so many have the last newcomer but one on that day.
    arrivals, orders = [0], [1] + [0] * n
    for _ in range(days):
        arrivals.append(2 * orders[n - 2])
        orders = [0] + [k * orders[k] + (n - k + 1) * orders[k - 1] for k in range(1, n + 1)]
    unit = (n - 1) * (n - 2)

    @cache
    def wait(nights: Nights, gap: int, alone: bool) -> int:
        return sum(n * unit // (n - barred) for barred in needed(nights, gap, alone))

    def delay(nights: Nights, day: int) -> int:
        return sum(
            arrivals[day - gap]
            * (wait(nights, gap, True) + ((n - 1) ** (gap - 1) - 1) * wait(nights, gap, False))
            for gap in range(1, day)
        )

    least: dict[Nights, int] = {(): 0}
    for day in range(1, days + 1):
        before, least = least, {}
        for earlier, so_far in before.items():
            for nights in ((False, *earlier), (True, *earlier)):
                total = n * so_far + delay(nights, day)
                kept = nights[: max((*nights, False).index(False), _RECALLED)]
                least[kept] = min(least.get(kept, total), total)
    return Fraction(min(least.values()), unit * n**days)
