"""The exact value of a strategy in a story, by symbolic execution and weighted model counting.

The interpreter follows the story once, with each lot as variables of a binary decision diagram. That gives
a diagram for each score, which holds on the runs that end with it. Its weighted count is the score's chance.

An enemy knows the past but not the future, so lots are first eliminated from the last back to the enemy's
first (expectimin). A chance lot is replaced by the mean over its options, and an enemy's choice by the
minimum. For `worst`, `pick`, `worst`, the value is the minimum of a mean of minima.
"""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import groupby
from typing import Any

from hatlab.core.story import Score, Story
from hatlab.core.strategy import Strategy
from hatlab.runtime import progress
from hatlab.runtime.errors import Declined, InputError
from hatlab.stories.narration import Narrator, by_indices, from_seed
from hatlab.stories.results import Value
from hatlab.stories.symbolic.lots import LayoutOutgrown, SymbolicLot, VariableLayout, lots_at
from hatlab.stories.symbolic.warden import MOST_EFFECTS, SymbolicPlayingWarden, check_shuffle
from hatlab.symbolic.counting import ModelCounter
from hatlab.symbolic.python.flow import Fails
from hatlab.symbolic.python.interpreter import Interpreter
from hatlab.symbolic.python.outside import adopt
from hatlab.symbolic.space import Condition, Draw, Space, in_space
from hatlab.symbolic.values import MOST_CASES, cases_of, is_plain, too_many_cases

Scores = dict[Fraction, Condition]
"""Where each score is to be expected. These conditions cover the space without overlap."""


def on_diagrams(story: Story, strategy: Strategy, seconds: float) -> Value:
    """It raises `Declined` if it cannot follow the code, or needs more than `seconds`."""
    deadline = time.monotonic() + seconds
    played = Narrator(story, strategy, from_seed(0))
    for event in played.narrate().events:
        if event.action == "shuffle" and type(event.value) is tuple:  # spares setting up the diagrams
            check_shuffle(event.value, f"line {event.line}" if event.line else "")
    if played.steps > MOST_EFFECTS:
        raise Declined("it calls the warden too often")
    layout = VariableLayout(played)
    while True:
        with suppress(LayoutOutgrown):
            return in_space(
                layout.sizes, partial(_value, story, strategy, layout), deadline - time.monotonic()
            )


def _value(story: Story, strategy: Strategy, layout: VariableLayout, space: Space) -> Value:
    progress.step("Following the story")
    run = Interpreter(space, space.true, space.true, {})
    warden = SymbolicPlayingWarden(story, strategy, layout)
    try:
        params = {name: adopt(space, value) for name, value in story.params.items()}
        returned = run.call(story.function, warden, **params)
        cases = [(_score(story, value, at), at) for value, at in cases_of(space, returned)]
    except Fails as fails:
        failing = by_indices(lots_at(run.effects, space.pick(fails.where)))
        Narrator(story, strategy, failing).narrate()  # which words the error
        raise Declined("it seems to raise an exception that the warden does not see") from None
    warden.roster.check()
    progress.step("Weighing the runs")
    lots = [effect for effect in run.effects if type(effect) is SymbolicLot]
    hostile = any(lot.hostile for lot in lots)
    scores = gathered(space, ((Fraction(score), at) for score, at in cases))
    counter, chances = ModelCounter(space), {}
    for score, at in sorted(_before_the_enemy(space, scores, lots).items()):
        space.keep_time()
        chances[score] = counter.chance(at)
    return Value(
        expected=sum((score * chance for score, chance in chances.items()), Fraction(0)),
        least=min(scores),
        worst=lots_at(lots, space.pick(scores[min(scores)])),
        scored=any(type(score) is not bool for score, _ in cases),
        hostile=hostile,
        chances=None if hostile else chances,
    )


def _score(story: Story, returned: Any, at: Condition) -> Score:
    if is_plain(returned):
        with suppress(InputError):
            return story.score(returned)
    raise Fails(at)


def _before_the_enemy(space: Space, scores: Scores, lots: Sequence[SymbolicLot]) -> Scores:
    """What to expect, given only the lots that fall before the enemy's first choice.

    `lots` has those of every run in their order. One that a run does not draw changes nothing on that run.
    """
    first = next((turn for turn, lot in enumerate(lots) if lot.hostile), len(lots))
    for hostile, stretch in groupby(reversed(lots[first:]), key=lambda lot: lot.hostile):
        draws = [digit for lot in stretch for digit in lot.digits]
        scores = (least_over if hostile else mean_over)(space, scores, draws)
    return scores


def least_over(space: Space, scores: Scores, draws: Sequence[Draw]) -> Scores:
    chosen = space.all_of(bit for draw in draws for bit in draw.bits)
    least, lower = {}, space.false
    for score in sorted(scores):
        space.keep_time()
        if (at := scores[score].exists(chosen) & ~lower).satisfiable():
            least[score] = at
            lower |= at
    return least


def mean_over(space: Space, scores: Scores, draws: Sequence[Draw]) -> Scores:
    for draw in draws:
        scores = _mean(space, scores, draw)
    return scores


def _mean(space: Space, scores: Scores, draw: Draw) -> Scores:
    bits, odds = space.all_of(draw.bits), draw.odds or [1] * draw.size
    if all(at.exists(bits) == at for at in scores.values()):
        return scores
    mean, total = {Fraction(0): space.true}, sum(odds)
    for number, weight in enumerate(odds):
        shown = draw.shows(number)
        shares = [(score * weight / total, (at & shown).exists(bits)) for score, at in scores.items()]
        shares = [share for share in shares if share[1].satisfiable()]
        pairs = ((so_far + share, at & there) for so_far, at in mean.items() for share, there in shares)
        mean = gathered(space, pairs)
    return mean


def gathered(space: Space, cases: Iterable[tuple[Fraction, Condition]]) -> Scores:
    scores: Scores = {}
    for score, at in cases:
        space.keep_time()
        if at.satisfiable():
            scores[score] = scores.get(score, space.false) | at
        if len(scores) > MOST_CASES:
            raise too_many_cases()
    return scores
