"""A story's strategy table: a row for each view that it meets, which ends in the number of the option chosen.

A view's key is the view with its facts and options spelled, so that a file can hold it. To be read, the
rows are cut down to a decision table for each player and question, whose columns are the facts told.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from hatlab.core.story import Player, StoryView, player_name
from hatlab.games.tables.decisions import UNTOLD, Case, Column, DecisionTable, fit, value_in_words
from hatlab.games.tables.spelling import spelled
from hatlab.games.tables.table import answer_from, odds_of, table_strategy
from hatlab.render.words import listing
from hatlab.runtime.errors import InputError, brief
from hatlab.search.findings import Data
from hatlab.search.models.tree import View

_MOST_WORK = 5_000_000  # beyond this, the whole history is one column

_TOLD = '''\
def told(me, name, back=0):
    """The fact of this name, `back` tellings before the latest. It is `Ellipsis` if there is none."""
    values = [value for fact, value in me.history if fact == name]
    return values[-1 - back] if back < len(values) else Ellipsis'''

_column = partial(Column, show=value_in_words)
_HISTORY = _column("history", "me.history", lambda me: me.history)
_OPTIONS = _column("options", "me.options", lambda me: me.options)
_ORDER = _column(
    "order of facts", "tuple(fact for fact, _ in me.history)", lambda me: tuple(f for f, _ in me.history)
)
_TURN = _column(
    "time asked",
    "1 + sum(fact == me.asked for fact, _ in me.history)",
    lambda me: 1 + sum(fact == me.asked for fact, _ in me.history),
)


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


def cases_of(answers: Iterable[tuple[View, Hashable]], same_rule: bool = False) -> list[Case]:
    """Players who answer a question alike share its table."""
    own: defaultdict[tuple[Player, str], list[tuple[View, Hashable]]] = defaultdict(list)
    for view, answer in answers:
        own[view.shared().who if same_rule else view.who, view.asked].append((view, answer))
    players = [*dict.fromkeys(who for who, _ in own)]
    sharing: defaultdict[tuple[str, DecisionTable], list[Player]] = defaultdict(list)
    for who, asked in sorted(own, key=lambda question: players.index(question[0])):
        sharing[asked, _table(own[who, asked])].append(who)
    return [
        Case(
            f"{listing([*map(player_name, team)], 'and')}, asked for {asked}",
            f"me.index in {team} and " * (not same_rule) + f"me.asked == {asked!r}",
            table,
        )
        for (asked, table), team in sharing.items()
    ]


def _table(answers: Sequence[tuple[View, Hashable]]) -> DecisionTable:
    """The least readable columns are dropped first, and then the oldest facts."""
    most: Counter[str] = Counter()
    for view, _ in answers:
        most |= Counter(name for name, _ in view.history)
    if len(answers) * most.total() ** 2 > _MOST_WORK:
        table = fit(answers, [_HISTORY, _OPTIONS])
    else:
        tellings = [(name, back) for name, times in most.items() for back in range(times)]
        tellings.sort(key=lambda telling: -telling[1])
        facts = [_fact(name, back, most[name] > 1) for name, back in tellings]
        older, latest = facts[: len(facts) - len(most)], facts[len(facts) - len(most) :]
        table = fit(answers, [_TURN, *facts, _OPTIONS, _ORDER], [_ORDER, _OPTIONS, *older, _TURN, *latest])
    assert table, "the columns hold the whole view"
    return table


def _fact(name: str, back: int, is_repeated: bool) -> Column:
    def read(me: View) -> Hashable:
        values = [value for fact, value in me.history if fact == name]
        return values[-1 - back] if back < len(values) else UNTOLD

    heading = f"{name}, {back} before" if back else "latest " * is_repeated + name
    return _column(heading, f"told(me, {name!r}{f', {back}' * bool(back)})", read, helper=_TOLD)
