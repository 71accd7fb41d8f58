"""The routes for stories, and the strategies that a file offers them."""

import ast
import re
from collections.abc import Mapping

from hatlab.core.page import Item, Page, StrategyFiles, functions_of_me
from hatlab.core.references import Reference
from hatlab.games.page.scorecard import scorecard_routes
from hatlab.stories.page import choice, play

_ONLY_IN_STORIES = {"told", "asked", "options"}
_ONLY_IN_HAT_GAMES = re.compile(r'\.(sees|heard|hands)\b|^(def )?game\b|"kind":', re.MULTILINE)


def _strategies_among(named: Mapping[str, ast.stmt], file: ast.Module) -> list[str]:
    """A file that shows no sign of a story is left to the hat games."""
    read = {part.attr for part in ast.walk(file) if isinstance(part, ast.Attribute)}
    is_for_stories = "story" in named or not read.isdisjoint(_ONLY_IN_STORIES)
    return functions_of_me(named, file) if is_for_stories and "game" not in named else []


def _may_suit(item: Item, file: Reference) -> bool:
    """One that was left to the hat games, but shows no sign of them and was not saved for one."""
    return item.role == "strategy" and not _ONLY_IN_HAT_GAMES.search(file.text())


PAGE = Page(
    {
        "stories/describe": choice.DescribeStory,
        "stories/seats": choice.FindSeats,
        "stories/play": play.PlayStory,
        **scorecard_routes("stories", choice.OfStory),
    },
    StrategyFiles(
        "story strategy", _strategies_among, "a function of me", saved='"story-solution"', borrows=_may_suit
    ),
)
