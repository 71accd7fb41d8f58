"""The shortest way to tell a hat strategy: as decision tables, or as a list of codewords.

A table's columns are the hats seen, or a summary of them such as their total, and what has been said. Players
share a table where they can, if need be by counting the seats from their own.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from hatlab.games.tables.decisions import Answers, Case, Column, DecisionTable, fit
from hatlab.hats.rules.game import Deal, Game, Move
from hatlab.hats.rules.view import View
from hatlab.hats.search.models.deals import listed_deals
from hatlab.hats.search.strategies.plans import strategy_of
from hatlab.hats.search.strategies.rows import moves_made, odds_made
from hatlab.render.words import listing, runs
from hatlab.runtime.errors import LimitError
from hatlab.search.findings import Data

_MOST_VIEWS = 70_000
_MANY_VIEWS = 5_000
_CLEARER_THAN_WORDS = 24  # cells in a table
_EXPLAINING_A_CODE = 12  # the sentence takes as long to read as this many cells
_WORTH_TURNING = 3  # players who share a table, for seats to be counted from their own


class ColumnSeat(NamedTuple):
    """A player's number or, if `relative`, how many seats they come after one's own."""

    number: int
    relative: bool

    def of(self, me: View) -> int:
        return (me.index + self.number) % me.players if self.relative else self.number

    @property
    def code(self) -> str:
        if not self.relative:
            return str(self.number)
        return f"(me.index {'-' if self.number < 0 else '+'} {abs(self.number)}) % me.players"

    def __str__(self) -> str:
        if not self.relative:
            return str(self.number)
        return f"[me{self.number:+}]" if self.number else "[me]"


def seats(me: View, players: Sequence[int], relative: bool) -> list[ColumnSeat]:
    """Relative seats are counted the shorter way round."""
    behind = (me.players - 1) // 2
    numbers = [(player - me.index + behind) % me.players - behind for player in players]
    return [ColumnSeat(number, relative) for number in sorted(numbers if relative else players)]


def hat_columns(me: View, relative: bool) -> list[Column]:
    name = me.game.color_names.__getitem__
    return [
        Column(f"hat {seat}", f"me.sees[{seat.code}]", partial(_hat, seat), name)
        for seat in seats(me, [*me.sees], relative)
    ]


def summary_columns(game: Game) -> Iterator[Column]:
    """What is left of the hats seen when it does not matter who wears them."""
    colors = game.colors
    yield Column(
        f"total seen, mod {colors}",
        f"sum(me.sees.values()) % {colors}",
        lambda me: sum(me.sees.values()) % colors,
    )
    yield Column(
        "sees",
        "tuple(sorted(me.sees.values()))",
        lambda me: tuple(sorted(me.sees.values())),
        lambda seen: ", ".join(f"{seen.count(hat)} × {game.color_names[hat]}" for hat in sorted({*seen})),
        mergeable=False,
    )


def other_columns(me: View, relative: bool) -> list[Column]:
    """All that is known but the hats. The least readable come last."""
    game = me.game
    heard = seats(me, [*me.heard], relative)
    columns = [
        Column(f"hand {seat}", f"me.hands[{seat.code}]", partial(_hand, seat), ("down", "up").__getitem__)
        for seat in seats(me, range(len(me.hands)), relative)
    ]
    columns += [
        Column(f"{seat} said", f"me.heard[{seat.code}]", partial(_said, seat), partial(move_in_words, game))
        for seat in heard
    ]
    if game.timetable.may_wait:
        columns.insert(0, Column("round", "me.round", lambda me: me.round))
        columns += [
            Column(
                f"{seat} spoke in round",
                f"sum(round for round, turn in enumerate(me.history, 1) if {seat.code} in turn)",
                partial(_spoke_in, seat),
                lambda round: str(round or "–"),
            )
            for seat in heard
        ]
    return columns


def move_in_words(game: Game, move: Move) -> str:
    if move is None:
        return "wait" if game.timetable.may_wait else "pass"
    if game.moves:
        return str(move)
    colors = sorted(move) if isinstance(move, frozenset) else [move]
    return listing([game.color_names[color] for color in colors], "or")  # type: ignore[index]


def _hat(seat: ColumnSeat, me: View) -> int:
    return me.sees[seat.of(me)]


def _hand(seat: ColumnSeat, me: View) -> bool:
    return me.hands[seat.of(me)]


def _said(seat: ColumnSeat, me: View) -> Any:
    return me.heard[seat.of(me)]


def _spoke_in(seat: ColumnSeat, me: View) -> int:
    return sum(round for round, turn in enumerate(me.history, 1) if seat.of(me) in turn)


class Codewords(NamedTuple):
    """Each player names the only colour with which the deal would be none of the `words`, or else passes."""

    words: list[Deal]


def reading_of(game: Game, plan: Data) -> Codewords | list[Case] | None:
    """`None` if there are too many views to list, or if a construction's own words are clearer."""
    has_words = plan["form"] == "construction"
    views = math.prod(game.colors_per_player) * game.players
    if plan["form"] == "lookup":
        views = sum(map(len, plan["guesses"]))
    if views > (_MANY_VIEWS if has_words else _MOST_VIEWS):
        return None
    try:
        reading = shortest(game, moves_of(game, plan))
    except LimitError:
        return None
    is_long = isinstance(reading, Codewords) or any(case.table.size > _CLEARER_THAN_WORDS for case in reading)
    return None if is_long and has_words else reading


def moves_of(game: Game, plan: Data) -> Answers:
    """Every view that the plan can meet. A lookup's views hold only the hats that it looks at."""
    if plan["form"] == "odds":
        return odds_made(game, plan)
    strategy = strategy_of(plan, game)
    if plan["form"] != "lookup":
        return moves_made(game, strategy)
    views = (
        View(game, player, dict(zip(looks, hats, strict=True)))
        for player, looks in enumerate(plan["looks"])
        for hats in itertools.product(*(range(game.colors_per_player[seen]) for seen in looks))
    )
    return [(me, strategy(me)) for me in views]


def shortest(game: Game, made: Answers) -> Codewords | list[Case]:
    code = _code_of(game, made)
    if code and len(made) > _MANY_VIEWS:
        return code
    cases = [_case(game, players, table) for players, table in sorted(_covering(made).items())]
    is_shorter = code and _EXPLAINING_A_CODE + len(code.words) < sum(case.table.size for case in cases)
    return code if code and is_shorter else cases


def _covering(made: Answers) -> dict[tuple[int, ...], DecisionTable]:
    """A greedy set cover of the players by tables. It takes first the table with fewest cells per player."""
    own = defaultdict(list)
    for row in made:
        own[row[0].index].append(row)
    fitting: dict[DecisionTable, set[int]] = defaultdict(set)
    turned: dict[DecisionTable, set[int]] = defaultdict(set)
    for player, rows in own.items():
        for table in _tables(rows, relative=False):
            fitting[table].add(player)
        for table in _tables(rows, relative=True):
            turned[table].add(player)
    fitting |= {table: players for table, players in turned.items() if len(players) >= _WORTH_TURNING}
    if len({_outlook(rows[0][0]) for rows in own.values()}) == 1:  # seats may meet different views
        fitting |= {table: set(own) for table in _tables(made, relative=True)}
    chosen, left = {}, set(own)
    while useful := [table for table in fitting if fitting[table] & left]:
        best = min(useful, key=lambda table: table.size / len(fitting[table] & left))
        chosen[tuple(sorted(fitting[best] & left))] = best
        left -= fitting[best]
    return chosen


def _case(game: Game, players: Sequence[int], table: DecisionTable) -> Case:
    if len(players) == 1:
        return Case(f"Player {players[0]}", f"me.index == {players[0]}", table)
    if len(players) == game.players:
        return Case("Everyone", "", table)
    return Case(f"Players {runs(players)}", f"me.index in {[*players]}", table)


def _outlook(me: View) -> tuple[object, ...]:
    seen = len(me.game.seen_by(me.index))
    return seen, *hat_columns(me, relative=True), *other_columns(me, relative=True)


def _tables(made: Answers, relative: bool) -> Iterator[DecisionTable]:
    me = made[0][0]
    hats, context = hat_columns(me, relative), other_columns(me, relative)
    sees_what_it_uses = len(hats) == len(me.game.seen_by(me.index))
    summaries = summary_columns(me.game) if len(hats) > 1 and sees_what_it_uses else ()
    return filter(None, (fit(made, [*seen, *context]) for seen in (hats, *([each] for each in summaries))))


def _code_of(game: Game, made: Answers) -> Codewords | None:
    """The only words that could fit are the deals in which a guess is wrong, or nobody guesses."""
    all_see_all = all(len(me.sees) == game.players - 1 for me, _ in made)
    if not (game.may_pass and game.timetable.at_once and all_see_all) or game.moves:
        return None
    move_at = {(me.index, *(me.sees[p] for p in sorted(me.sees))): move for me, move in made}

    def is_safe(hats: Deal) -> bool:
        moves = [move_at[p, *hats[:p], *hats[p + 1 :]] for p in range(game.players)]
        return {move == hat for move, hat in zip(moves, hats, strict=True) if move is not None} == {True}

    words = {hats for hats in listed_deals(game) if not is_safe(hats)}
    return Codewords(sorted(words)) if all(off_the_list(me, words) == move for me, move in made) else None


def off_the_list(me: View, words: set[Deal]) -> Move:
    """The only colour of one's own hat with which the deal is none of the words, or else a pass."""
    seen = [me.sees[player] for player in range(me.players) if player != me.index]
    before, after = seen[: me.index], seen[me.index :]
    safe = [hat for hat in range(me.colors) if (*before, hat, *after) not in words]
    return safe[0] if len(safe) == 1 else None
