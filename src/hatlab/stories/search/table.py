"""A story's strategy table: a row for each view that it meets, which ends in the number of the option chosen.

A view's key is the view with its facts and options spelled, so that a file can hold it.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from hatlab.core.story import StoryView, player_name
from hatlab.games.tables.spelling import from_json, spelled
from hatlab.games.tables.table import answer_from, odds_of, table_strategy
from hatlab.runtime.errors import InputError, brief
from hatlab.search.findings import Data
from hatlab.search.models.tree import View


def spelled_views(views: Sequence[View]) -> list[View]:
    """Refuses different views that would be spelled alike, which a table could not tell apart."""
    seen: dict[View, View] = {}
    for view in views:
        if (twin := seen.setdefault(spelled_view(view), view)) is not view:
            raise InputError(
                f"{player_name(view.who)} has two views that are written alike but are not equal, at the "
                f"question {view.asked!r}: {brief(twin.history, 200)} and {brief(view.history, 200)}. "
                "Tell plain numbers or strings instead"
            )
    return list(seen)


def spelled_view(view: View) -> View:
    options = view.options if isinstance(view.options, range) else spelled(view.options)
    return View(view.who, spelled(view.history), view.asked, options)


def read_view(row: Sequence[Any]) -> View:
    try:
        view = View(*from_json(row[:4]))
        len(view.options)
    except (InputError, OverflowError, RecursionError):
        raise InputError(f"the file is damaged at the view {brief(row, 200)}") from None
    return view


def odds_in(plan: Data) -> dict[View, dict[int, int]]:
    """The weight of each option's number. A table without dice has one at each view."""
    odds: dict[View, Any] = {View(*key): own for key, own in odds_of(plan).items()}
    if len(odds) < len(plan["rows"]):
        raise InputError("the strategy has two rows for one view")
    if not all(at >= 0 and view.options[at : at + 1] for view, own in odds.items() for at in own):
        raise InputError("the strategy chooses an option that is not there")
    return odds


def choices_of(plan: Data) -> dict[View, int]:
    return {view: at for view, [at] in odds_in(plan).items()}


def answer_at(view: View, odds: Mapping[int, int]) -> Hashable:
    return answer_from({view.options[at]: weight for at, weight in odds.items()})


def strategy_of(plan: Data) -> Callable[[StoryView], Hashable]:
    odds_in(plan)  # refuses a damaged table
    return table_strategy(plan, key_of, lambda me, choice: me.options[choice], _without_row)


def key_of(me: StoryView, same_rule: bool = False) -> View:
    view = spelled_view(View(me.index, me.history, me.asked, me.options))
    return view.shared() if same_rule else view


def _without_row(me: StoryView) -> Hashable:
    raise InputError("the table has no row for this view. Was it found for another story or size?")
