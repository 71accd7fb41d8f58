"""The best strategy for a team game, in words."""

import pkgutil
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from hatlab.games.solve.instance import MEASURES
from hatlab.games.solve.plans import FoundRule, RuleEstimate
from hatlab.games.solve.results import Solution
from hatlab.render.blocks import Block, Code, Paragraph, Span
from hatlab.render.words import exact, listing
from hatlab.search.words import NO_DICE, describe_bounds, the_best
from hatlab.synthesis.python import source_of
from hatlab.synthesis.terms import sentence_of

_ONLY_NAMED = "The strategy is too large for a table, so the result only names it. hatlab show prints it."


def describe(result: Solution[Any]) -> list[Block]:
    return [*_bounds_and_strategy(result), *_about_dice(result)]


def _about_dice(result: Solution[Any]) -> list[Block]:
    if not (better := result.with_dice):
        return [Paragraph(Span(NO_DICE, "quiet"))] * result.dice_may_help
    news: list[str | Span] = ["With dice, this strategy reaches ", Span(exact(better.value), "strong"), "."]
    shown = replace(result, plan=better.plan, lower=better.value, saved_in=None)
    advice = (
        "It comes from a brief try, and the bounds above leave it out. --dice searches further, and saves it."
    )
    return [
        Paragraph(news),
        *pkgutil.resolve_name(result.instance.words)(shown),
        Paragraph(Span(advice, "quiet")),
    ]


def _bounds_and_strategy(result: Solution[Any]) -> list[Block]:
    headline, *bounds = describe_bounds(result, subject_of(result))
    bounds += map(Paragraph, result.instance.reminders)
    if given := result.estimated:
        bounds.insert(0, Paragraph(_estimated(f"With {given.name}, the", given.estimate, result)))
    if not (found := result.found_rule):
        is_named = result.plan["form"] == "named"
        strategy = [Paragraph(Span(_ONLY_NAMED, "quiet"))] * is_named
        return [headline, *bounds, *(strategy or pkgutil.resolve_name(result.instance.words)(result))]
    rule: list[Block] = [
        Paragraph(Span(sentence_of(found.term), "strong")),
        Code(source_of(found.term).rstrip()),
    ]
    return [headline, *rule, *map(Paragraph, worth_of(found, result)), *bounds]


def worth_of(found: FoundRule, result: Solution[Any]) -> Iterator[Span]:
    """What is known of a rule, beyond the bounds."""
    if estimate := found.estimate:
        yield _estimated("At this size its", estimate, result)
    elif found.value is None:
        yield Span("Its value at this size is not known. It was neither worked out nor sampled.", "doubt")
    if found.best_at and not result.optimal:
        sizes = [", ".join(f"{name}={value}" for name, value in each.items()) for each in found.best_at]
        where = listing([f"with {each}" for each in sizes])
        yield Span(f"It is proved best {where}. That says nothing of other sizes.")


def _estimated(whose: str, estimate: RuleEstimate, result: Solution[Any]) -> Span:
    error = f" ± {estimate.stderr:.2g} (one standard error)" if estimate.stderr else ""
    return Span(
        f"{whose} {MEASURES[result.objective]} is about {estimate.mean:.3g}{error}. That is an "
        f"estimate, from {estimate.trials:,} fresh trials with --seed {estimate.seed}.",
        "doubt",
    )


def subject_of(result: Solution[Any]) -> str:
    measure = MEASURES[result.objective] + " with dice" * (result.dice and not result.instance.dice)
    return the_best(measure, result.settings, dice=not result.dice_may_help, same_rule=result.same_rule)
