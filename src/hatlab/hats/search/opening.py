"""The first bounds of a search, from quick constructions, quick theorems and the user's `--start`."""

import random
from collections.abc import Iterator
from contextlib import suppress

from hatlab.core.strategy import Strategy
from hatlab.hats.rules.referee import observations
from hatlab.hats.search.methods import constructions
from hatlab.hats.search.problem import independent
from hatlab.hats.search.question import HatQuestion, apply_theorems
from hatlab.hats.search.strategies.plans import (
    FEW_TURNS,
    is_same_rule,
    plan_behind,
    score_by_theorem,
)
from hatlab.hats.search.strategies.rows import most_turns, table_of
from hatlab.runtime import clock
from hatlab.runtime.errors import LimitError
from hatlab.search.findings import Bounds, Lower, Upper

_QUICK_TO_SCORE = 10_000  # the hats seen in one game, times the colours
_MOST_SECONDS = 1
_MOST_OBSERVED = 5_000_000
_QUICK_TO_BOUND = 2_500


def simple_rules(question: HatQuestion) -> Iterator[Lower]:
    """The constructions that a theorem or an engine scores in a moment. The others come in the search."""
    game, until = question.game, clock.now() + _MOST_SECONDS
    is_plain, seen = independent(game) and question.by_counts, observations(game)
    is_quick = most_turns(game) <= FEW_TURNS or (is_plain and seen * game.colors <= _QUICK_TO_SCORE)
    with suppress(LimitError):
        for each in constructions.simple(question, FEW_TURNS) if seen <= _MOST_OBSERVED else ():
            if scored := score_by_theorem(question, each.plan):
                is_quick = False  # there is an answer to offer, and the engines may never be needed
            elif is_quick and clock.now() < until:
                scored = question.score(each.plan)
            if scored:
                yield Lower(scored[0], each.plan, each.by, scored[1])


def simple_bound(question: HatQuestion, bounds: Bounds) -> Upper:
    """The best that the theorems give, where they too take only a moment."""
    game = question.game
    is_quick = game.sight in ("all", "line") and game.players <= _QUICK_TO_BOUND
    return min(
        [bounds.upper, *(apply_theorems(question, bounds) if is_quick else ())], key=lambda upper: upper.value
    )


def adopted(question: HatQuestion, start: Strategy, chance: random.Random) -> Lower:
    """`start` in a form that can be saved. Raises `LimitError` if its table is too large."""
    plan = plan_behind(start.function)
    if plan is None or (question.same_rule and not is_same_rule(plan)):
        plan = table_of(question, start, chance)
    value, fewest_right = question.score(plan)
    return Lower(value, plan, f"the start, {start.name}", fewest_right)
