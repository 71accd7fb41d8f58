"""The exact value of any story and strategy, by playing every run.

The tree of lots is cut near its root into pieces, which workers search as `branches` describes. The cuts do
not depend on the number of workers, so neither does the answer.
"""

import itertools
import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from hatlab.core.story import Score, Story
from hatlab.core.strategy import Strategy
from hatlab.runtime import progress
from hatlab.runtime.errors import InputError
from hatlab.runtime.workers import in_order
from hatlab.stories.branches import RUNS, Piece, Replayer, RunTotals
from hatlab.stories.results import Value

_RUNS_IN_A_PIECE = 25_000
_MOST_PIECES = 256


class _Split(NamedTuple):
    """A lot whose options are shared out. Its value is the sum of its parts, or the least if `hostile`."""

    hostile: bool
    parts: "list[_Split | Piece]"


def replay(
    story: Story,
    strategy: Strategy,
    expected_runs: int = 1,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Value:
    """A strategy that gave two answers to one view is refused, so the value is that of a legal one."""
    wanted = min(expected_runs // _RUNS_IN_A_PIECE, _MOST_PIECES)
    plan = _plan(Replayer(story, strategy), (), wanted)
    pieces, values, tally = [*_pieces(plan)], [], RunTotals()
    play = partial(_play, story, strategy, expected_runs, pieces)
    for value, found in in_order(play, len(pieces), workers, scheduler):
        values.append(value)
        tally.add(found)
        RUNS.check(tally.runs)
        progress.step("Replaying every run", len(values), len(pieces))
    if clashes := tally.answers.clashes():  # look again, for the view to name
        Replayer(story, strategy, clashes).every_run((), expected_runs)
        raise InputError(f"{strategy.name} keeps state between calls, or has randomness of its own")
    expected, chances = Fraction(_value(plan, iter(values))), _chances(tally.shares)
    return Value(
        expected, Fraction(tally.least), tally.worst, tally.scored, tally.hostile, chances, tally.runs
    )


def _plan(replayer: Replayer, piece: Piece, wanted: int) -> _Split | Piece:
    """About so many pieces, in the order of their runs. They do not depend on the number of workers."""
    if wanted < 2 or len(piece) == _MOST_PIECES or (lot := replayer.lot_after(piece)) is None:
        return piece
    if (count := lot.count) > wanted:
        cuts = [count * place // wanted for place in range(wanted + 1)]
    else:
        cuts = [*range(count + 1)]
    spans = [range(*ends) for ends in itertools.pairwise(cuts) if not lot.odds or any(lot.odds[slice(*ends)])]
    each = math.ceil(wanted / len(spans)) if count <= wanted else 1
    return _Split(lot.hostile, [_plan(replayer, (*piece, (lot, span)), each) for span in spans])


def _pieces(plan: _Split | Piece) -> Iterator[Piece]:
    if isinstance(plan, _Split):
        for part in plan.parts:
            yield from _pieces(part)
    else:
        yield plan


def _value(plan: _Split | Piece, values: Iterator[Score]) -> Score:
    if not isinstance(plan, _Split):
        return next(values)
    parts = [_value(part, values) for part in plan.parts]
    return min(parts) if plan.hostile else sum(parts)


def _play(
    story: Story, strategy: Strategy, expected_runs: int, pieces: list[Piece], place: int
) -> tuple[Score, RunTotals]:
    replayer = Replayer(story, strategy)
    work = partial(replayer.every_run, pieces[place], None if place else expected_runs)
    return replayer.inlined_if_possible(work)


def _chances(shares: Counter[tuple[Score, int]]) -> dict[Fraction, Fraction]:
    chances: dict[Fraction, Fraction] = {}
    for (score, one_in), share in sorted(shares.items()):
        chances[Fraction(score)] = chances.get(Fraction(score), 0) + Fraction(share, one_in)
    return chances
