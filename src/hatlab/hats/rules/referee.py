"""The referee, which plays one hat game and so defines its rules.

The function `story` tells each player what they see and hear, asks for their move, and says who has won. It
is written to be read and not to be quick. Every faster engine is tested against it.
"""

import numbers
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from hatlab.core.strategy import Strategy
from hatlab.hats.rules.game import Deal, Game, Move
from hatlab.hats.rules.moves import IllegalMove, is_right, legal_moves, own_moves, plain_move
from hatlab.hats.rules.timetable import Turn
from hatlab.hats.rules.view import Heard, Missing, Sees, View, hats_seen, raised_hands, view_from, view_of
from hatlab.runtime.errors import HatlabError, InputError, brief
from hatlab.runtime.state import watched
from hatlab.runtime.usercode import blame

Dice = Callable[[int, int, int], int]
"""Given the round, the player and the number of sides, what is rolled."""


@dataclass(frozen=True)
class PlayedGame:
    history: tuple[Turn, ...]
    moves: tuple[Move, ...]
    right: tuple[bool | None, ...]
    won: bool


class AskingWarden(Protocol):
    """What a hat game needs of a story's warden. Any `core.warden.Warden` will do."""

    def tell(self, who: int, /, **facts: Any) -> None: ...

    def ask(self, who: int, name: str, options: Iterable[Move]) -> Move: ...


def story(warden: AskingWarden, game: Game, hats: Deal) -> PlayedGame:
    """A hat game as a story, from the moment when the hats are dealt."""
    timetable, hands = game.timetable, raised_hands(game, hats)
    history: tuple[Turn, ...] = ()
    while speakers := timetable.speakers(history):
        answers = {}
        for player in speakers:
            warden.tell(player, sees=hats_seen(game, player, hats), hands=hands, history=history)
            answers[player] = warden.ask(player, "move", _options(game, player, hats, history))
        history += (Heard(timetable.moves_among(answers)),)
    moves = timetable.final_moves(history)
    right = tuple(map(partial(is_right, game), moves, hats))
    return PlayedGame(history, moves, right, has_won(game, hats, moves))


def _options(game: Game, player: int, hats: Deal, history: tuple[Turn, ...]) -> Iterator[Move]:
    """Listed only if the warden reads them: sets of colours can be too many."""
    yield from legal_moves(view_of(game, player, hats, history))


def play(game: Game, hats: Deal, move_of: Callable[[View], Move], dice: Dice) -> PlayedGame:
    """One game, in which `move_of` (usually `ask`) gives each legal move."""
    return story(_HatWarden(game, move_of, dice), game, hats)


class _HatWarden:
    """Hands a player what they were told as a hat game's `me`."""

    def __init__(self, game: Game, move_of: Callable[[View], Move], dice: Dice) -> None:
        self._game, self._move_of, self._dice = game, move_of, dice
        self._told: dict[int, dict[str, Any]] = {}

    def tell(self, who: int, /, **facts: Any) -> None:
        self._told[who] = facts

    def ask(self, who: int, name: str, options: Iterable[Move]) -> Move:
        game, told = self._game, self._told.pop(who)
        round = game.timetable.round_of(len(told["history"]))
        return self._move_of(view_from(game, who, **told, dice=lambda sides: self._dice(round, who, sides)))


def observations(game: Game) -> int:
    """About how many hats are seen, and moves heard, by all the players in the longest game."""
    players = game.players
    if isinstance(game.sight, str):
        seen = {"all": players * (players - 1), "line": players * (players - 1) // 2, "cycle": 2 * players}
        hats = seen[game.sight]
    else:
        hats = sum(map(len, game.sight))
    heard = players**2 // 2 if game.timetable.one_by_one else players**2 * game.timetable.may_wait
    return game.rounds * (hats + heard + (0 if game.hands is None else players**2))


def as_win(verdict: Any) -> bool:
    """What a game's `won` gave. A share, such as 2/3, is not taken for a win."""
    if type(verdict) is not bool and isinstance(verdict, numbers.Real) and verdict % 1:
        raise InputError(f"won must give True or False, not {verdict}. For a score, write a story")
    return bool(verdict)


def has_won(game: Game, hats: Deal, moves: tuple[Move, ...]) -> bool:
    if game.won is None:
        right = [is_right(game, move, hat) for move, hat in zip(moves, hats, strict=True)]
        return game.enough(right.count(True), right.count(False))
    try:
        return as_win(watched(game.won)(hats, moves))
    except Exception as error:
        context = f"in the game's won function, for hats {brief(hats, 200)} and moves {brief(moves, 200)}"
        raise blame(error, context) from None


def ask(strategy: Strategy, me: View) -> Move:
    """A strategy's move in plain form, or an error that says what it did wrong, and on which view."""
    game, player = me.game, me.index
    choices = own_moves(me) if game.moves else None
    try:
        answer = strategy.call(me)
    except (Exception, SystemExit) as error:
        raise fault(error, me) from None
    return as_move(strategy, game, player, answer, choices, me)


def as_move(
    strategy: Strategy,
    game: Game,
    player: int,
    answer: Any,
    choices: range | dict[Move, Move] | None,
    me: View,
) -> Move:
    """The answer in plain form. The strategy may have changed `me`, so only the message uses that."""
    try:
        return plain_move(game, player, answer, choices)
    except IllegalMove as why:
        raise InputError(f"{strategy.name}: illegal move {brief(answer)}: {why}\nThe view: {me!r}") from None


def fault(error: BaseException, me: View) -> HatlabError:
    """The error to show when a strategy raises one on this view."""
    if isinstance(error, Missing):
        error = InputError(_not_known(error, me)).with_traceback(error.__traceback__)
    return blame(error, f"The view: {me!r}")


def _not_known(error: Missing, me: View) -> str:
    other = brief(error.player)
    if error.where is not Sees:
        return f"player {me.index} has heard no move of player {other} there"
    if error.player == me.index:
        return f"player {me.index} looks at their own hat, which no player can see"
    return f"player {me.index} cannot see the hat of player {other}"
