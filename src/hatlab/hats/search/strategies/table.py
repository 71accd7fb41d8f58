"""A hat strategy as a table, which has a row for each view, or as a lookup, which has a list for each player.

A lookup serves games on graphs, where a player's guess depends on only a few of the hats.
"""

import itertools
import numbers
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from hatlab.games.tables import table
from hatlab.games.tables.spelling import to_json
from hatlab.hats.rules.game import Move
from hatlab.hats.rules.moves import legal_moves
from hatlab.hats.rules.view import View
from hatlab.runtime.errors import InputError, brief
from hatlab.runtime.limits import Limit
from hatlab.search.findings import Data

CHOICES = Limit("legal moves at one turn, for a search", 5_000)

Key = tuple[int, tuple[int, ...], tuple[bool, ...], tuple[tuple[tuple[int, Move], ...], ...]]
"""All that a player knows: their seat, the hats seen, the hands raised, and the moves of each turn."""


def key_of(me: View, same_rule: bool = False) -> Key:
    """Under `same_rule`, seats are counted from the player's own."""
    if not (same_rule or me.history):
        return me.index, tuple(me.sees.values()), me.hands, ()
    origin = me.index if same_rule else 0

    def by_seat(known: Mapping[int, Any]) -> tuple[tuple[int, Any], ...]:
        return tuple(sorted(((seat - origin) % me.players, portable(item)) for seat, item in known.items()))

    sees = tuple(hat for _, hat in by_seat(me.sees))
    return me.index - origin, sees, me.hands[origin:] + me.hands[:origin], tuple(map(by_seat, me.history))


def portable(move: Move) -> Move:
    """A move as saved hat games name it. Unlike `spelled`, this keeps sets, which are guesses of colours."""
    if move is None or type(move) in (int, str, bool):
        return move
    if isinstance(move, numbers.Integral):
        return int(move)
    if isinstance(move, tuple):
        return tuple(map(portable, move))
    if isinstance(move, frozenset):
        return frozenset(map(portable, move))
    if isinstance(move, float) and move.is_integer():
        return int(move)
    if " at 0x" in repr(move):  # an address, which differs in every process
        raise InputError(f"the move {brief(move)} has no lasting name. Use a string, a tuple or an Enum")
    return repr(move)


def spelling(move: Move) -> str:
    return repr(to_json(portable(move)))


def table_plan(rows: Iterable[tuple[Key, Move]], same_rule: bool = False) -> Data:
    return table.table_plan(((key, portable(move)) for key, move in rows), same_rule)


def listed_moves(me: View) -> tuple[Move, ...]:
    moves = tuple(itertools.islice(legal_moves(me), CHOICES.most + 1))
    CHOICES.check(len(moves))
    if not moves:
        raise InputError(f"the game's moves function allows no move for {me!r}")
    if len(set(map(portable, moves))) < len(moves):
        raise InputError(f"two of the game's moves have the same repr, for {me!r}. Use strings or tuples")
    return moves


def idle_move(me: View) -> Move:
    """The move of a player who has no instructions: a pass, or else the first legal move."""
    if me.game.may_pass:
        return None
    if not me.game.moves:
        return 0
    for move in legal_moves(me):
        return move
    raise InputError(f"the game's moves function allows no move for {me!r}")


def table_strategy(plan: Data) -> Callable[[View], Move]:
    same_rule = plan["same_rule"]

    def without_row(me: View) -> Move:
        by_seat = same_rule and me.game.moves and not me.game.may_pass  # seats may list moves differently
        return min(listed_moves(me), key=spelling) if by_seat else idle_move(me)

    return table.table_strategy(plan, key_of, _own_move, without_row)


def _own_move(me: View, move: Move) -> Move:
    return next((own for own in legal_moves(me) if portable(own) == move), move) if me.game.moves else move


def lookup_plan(looks: Sequence[Sequence[int]], guesses: Sequence[Sequence[int | list[int]]]) -> Data:
    """The hats that a player `looks` at, read as the digits of a number, give a place in their `guesses`."""
    return {"form": "lookup", "looks": [*map(list, looks)], "guesses": [*map(list, guesses)]}


def lookup_strategy(plan: Data, palettes: Sequence[int]) -> Callable[[View], Move]:
    looks = tuple(map(tuple, plan["looks"]))
    guesses = tuple(
        tuple(frozenset(each) if isinstance(each, list) else each for each in own) for own in plan["guesses"]
    )

    def guess(me: View) -> Move:
        place = 0
        for player in looks[me.index]:
            place = place * palettes[player] + me.sees[player]
        return guesses[me.index][place]

    return guess
