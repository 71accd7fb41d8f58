"""The columns of a story's decision tables. Each player has a table for each question."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import partial

from hatlab.core.story import Player, player_name
from hatlab.games.tables.decisions import UNTOLD, Case, Column, DecisionTable, fit, value_in_words
from hatlab.render.words import listing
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
