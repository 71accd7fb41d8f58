"""Which moves are legal, and which of them are right.

A strategy may write one move in several ways, such as "red", 0 or a NumPy integer. `plain_move` turns each
into the *plain form* that the engines compare: a colour's number, a frozenset of them where a player has
several guesses, `None` for a pass, or one of the game's own moves.
"""

import itertools
import operator
from collections.abc import Iterable, Iterator
from typing import Any

from hatlab.hats.rules.game import Game, Move
from hatlab.hats.rules.view import View
from hatlab.runtime.errors import InputError, brief
from hatlab.runtime.state import watched
from hatlab.runtime.usercode import blame


class IllegalMove(InputError):
    """The message says why the move is illegal."""


def legal_moves(me: View) -> Iterator[Move]:
    """Every move open to a player, in plain form, with any pass last."""
    game = me.game
    if game.moves:
        own = own_moves(me)
        yield from own
        if None in own:
            return
    elif game.guesses == 1:
        yield from range(me.colors)
    else:
        for size in range(1, min(game.guesses_per_player[me.index], me.colors) + 1):
            yield from map(frozenset, itertools.combinations(range(me.colors), size))
    if game.may_pass:
        yield None


def own_moves(me: View) -> range | dict[Move, Move]:
    """What the game's `moves` function allows."""
    assert me.game.moves
    try:
        return as_choices(watched(me.game.moves)(me))
    except Exception as error:
        raise blame(error, f"in the game's moves function, for {me!r}") from None


def as_choices(moves: Iterable[Move]) -> range | dict[Move, Move]:
    return moves if isinstance(moves, range) else {move: move for move in moves}


def plain_move(game: Game, player: int, answer: Any, choices: range | dict[Move, Move] | None = None) -> Move:
    """A strategy's answer as a move. `choices` are those of the game's `moves` function, if it has one."""
    is_simple = type(answer) is int and choices is None and game.guesses == 1
    if is_simple and 0 <= answer < game.colors_per_player[player]:
        return answer  # type: ignore[no-any-return]
    if answer is None and game.may_pass:
        return None
    if choices is not None:
        return _own_move(game, answer, choices)
    if answer is None:
        raise IllegalMove(
            "this game has no passing, so a strategy must return a colour (or set passing = true)"
        )
    if game.guesses == 1:
        return _color(game, player, answer)
    several = answer if isinstance(answer, set | frozenset | list | tuple | range) else [answer]
    colors = frozenset(_color(game, player, each) for each in several)
    if len(colors) > (most := game.guesses_per_player[player]):
        raise IllegalMove(f"it names {len(colors)} colours, and guesses = {most} for this player")
    return colors or plain_move(game, player, None)


def _color(game: Game, player: int, answer: Any) -> int:
    if isinstance(answer, str):
        try:
            color = game.color(answer)
        except InputError as error:
            raise IllegalMove(str(error)) from None
    elif getattr(answer, "dtype", None) == "bool" and answer.ndim == 0:
        color = int(answer)
    else:
        try:
            color = int(operator.index(answer))
        except TypeError:
            raise IllegalMove(
                f"a move here is a colour's number or name, not a {type(answer).__name__}"
            ) from None
    if not 0 <= color < game.colors_per_player[player]:
        raise IllegalMove(f"this player's colours are 0 to {game.colors_per_player[player] - 1}")
    return color


def _own_move(game: Game, answer: Any, choices: range | dict[Move, Move]) -> Move:
    move: Any = frozenset(answer) if isinstance(answer, set) else answer
    try:
        if isinstance(move, str) and move not in choices:
            move = game.color(move)
        if move in choices:
            return choices[choices.index(move)] if isinstance(choices, range) else choices[move]
    except (TypeError, ValueError, InputError):
        pass  # unhashable, or no colour's name
    raise IllegalMove(
        f"the game's moves here are {brief(choices if isinstance(choices, range) else [*choices])}"
    )


def named_colors(game: Game, move: Move) -> frozenset[Move] | None:
    """The colours that a move names: it is right if the hat is among them. `None` if it is no guess."""
    if move is not None and game.guess_in:
        try:
            move = watched(game.guess_in)(move)
            hash(move)
        except Exception as error:
            raise blame(error, f"in the game's guess_in function, for the move {brief(move)}") from None
    if move is None:
        return None
    return move if isinstance(move, frozenset) else frozenset([move])


def is_right(game: Game, move: Move, hat: int) -> bool | None:
    """Whether a move names the hat; `None` for a pass, which is neither right nor wrong."""
    named = named_colors(game, move)
    return None if named is None else hat in named
