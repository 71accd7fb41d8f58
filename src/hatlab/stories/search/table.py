"""A story's plan: a row for each view that it meets, which ends in the number of the option chosen."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

from hatlab.core.story import StoryView
from hatlab.games.tables.table import answer_from, odds_of, table_strategy
from hatlab.runtime.errors import InputError
from hatlab.search.findings import Data
from hatlab.search.models.tree import View
from hatlab.stories.search.spelling import read_view, spelled_view


def choices_of(plan: Data) -> dict[View, int]:
    choices = {read_view(row): row[4] for row in plan["rows"]}
    if len(choices) < len(plan["rows"]):
        raise InputError("the strategy has two rows for one view")
    if not all(choice >= 0 and view.options[choice : choice + 1] for view, choice in choices.items()):
        raise InputError("the strategy chooses an option that is not there")
    return choices


def odds_in(plan: Data) -> dict[View, dict[int, int]]:
    """The weight of each option's number, for a plan with dice."""
    odds: dict[View, Any] = {
        read_view(row): own for row, own in zip(plan["rows"], odds_of(plan).values(), strict=True)
    }
    if not all(type(at) is int and 0 <= at < len(view.options) for view, own in odds.items() for at in own):
        raise InputError("the strategy chooses an option that is not there")
    return odds


def answer_at(view: View, odds: Mapping[int, int]) -> Hashable:
    return answer_from({view.options[at]: weight for at, weight in odds.items()})


def strategy_of(plan: Data) -> Callable[[StoryView], Hashable]:
    (odds_in if plan["form"] == "odds" else choices_of)(plan)  # refuses a damaged table
    return table_strategy(plan, key_of, lambda me, choice: me.options[choice], _without_row)


def key_of(me: StoryView, same_rule: bool = False) -> View:
    view = spelled_view(View(me.index, me.history, me.asked, me.options))
    return view.shared() if same_rule else view


def _without_row(me: StoryView) -> Hashable:
    raise InputError("the table has no row for this view. Was it found for another story or size?")
