"""The best strategy for a story, in words."""

from typing import Any

from hatlab.core.story import player_name
from hatlab.games.solve.results import Solution
from hatlab.games.tables.decisions import describe_cases
from hatlab.render.blocks import Block
from hatlab.search.findings import Data
from hatlab.search.words import where_the_rest_is
from hatlab.stories.beliefs.decisions import forks_of, forks_of_table
from hatlab.stories.beliefs.outline import Outline, as_tree
from hatlab.stories.search.table import answer_at, cases_of, choices_of, odds_in

_MOST_LINES = 64


def describe_solved(result: Solution[Any]) -> list[Block]:
    """What follows the bounds of `solve`."""
    blocks, whole = describe_plan(result.plan)
    advice = "--out best.json saves the whole strategy."
    if result.plan["form"] == "decisions":
        advice = "--out best.py writes out the whole tree."
    return blocks if whole else [*blocks, where_the_rest_is(result.saved_in, advice)]


def describe_plan(plan: Data) -> tuple[list[Block], bool]:
    """The plan's decision tree or tables, and whether that is all of it."""
    if outline := outline_of(plan):
        return [as_tree(outline.top)], outline.is_whole
    odds = odds_in(plan) if plan["form"] in ("table", "odds") else {}
    return describe_cases(cases_of((view, answer_at(view, own)) for view, own in odds.items()))


def outline_of(plan: Data, most_lines: int = _MOST_LINES) -> Outline | None:
    """The decision tree, if the plan has one player."""
    if plan["form"] == "decisions":
        return Outline(forks_of(plan), player_name(plan["player"]), most_lines)
    players = {row[0] for row in plan.get("rows", ())}
    if len(players) == 1 and plan["form"] == "table" and not plan.get("same_rule"):
        return Outline(forks_of_table(choices_of(plan)), player_name(*players), most_lines)
    return None
