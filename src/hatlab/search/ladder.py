"""Optimisation as a series of decision problems, each of which asks for a sure win at one level.

A level is a target, such as a score or a number of colours. The search works up from the lowest level that is
still open, and stops when none is left or it has given up on the lowest few.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from hatlab.runtime import clock
from hatlab.search.turns import Steps

Level = TypeVar("Level", bound=Hashable)

_NEXT_SHARE = 0.3
_HEAD_START = 1.5
_MOST_GIVEN_UP = 3


def climb(open_levels: Callable[[], Sequence[Level]], search_at: Callable[[Level], Steps]) -> Steps:
    """The lowest open level has most of the time. The next, perhaps easier to rule out, has some.

    A level that is ruled out only on a solver's word should stay open, so that its proof can follow.
    """
    running: dict[Level, Steps] = {}
    given_up: set[Level] = set()
    owed = -_HEAD_START
    try:
        while levels := [level for level in open_levels()[:_MOST_GIVEN_UP] if level not in given_up][:2]:
            for level in running.keys() - levels:
                running.pop(level).close()
            level, started = levels[-1] if owed > 0 else levels[0], clock.now()
            running[level] = running.get(level) or search_at(level)
            if next(running[level], False) is False:
                given_up.add(level)
            if len(levels) > 1:
                owed += (clock.now() - started) * (_NEXT_SHARE if level == levels[0] else -1)
            yield
    finally:
        for steps in running.values():
            steps.close()
