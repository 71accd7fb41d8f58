"""What a player knows when asked to move: an information set, which a strategy receives as `me`.

`me.sees` and `me.heard` are read-only mappings from players to their hats and moves. Looking up a player who
is not there, as in `me.sees[me.index]`, raises `Missing`, from which the referee makes a clear message.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn

from hatlab.hats.rules.game import Game
from hatlab.hats.rules.timetable import Turn
from hatlab.runtime.errors import InputError, brief, whole_number


class _Known(dict[int, Any]):
    """A read-only mapping. It is a dict so that reading it runs at a dict's speed."""

    __slots__ = ()

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("what a player sees and hears is read-only: dict(...) makes a copy")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class Missing(KeyError):
    """A look-up of something that the player does not know. The referee words it for the user."""

    def __init__(self, player: object, where: type[_Known]) -> None:
        super().__init__(player)
        self.player, self.where = player, where


class Sees(_Known):
    __slots__ = ()

    def __missing__(self, player: object) -> NoReturn:
        raise Missing(player, Sees)


class Heard(_Known):
    __slots__ = ()

    def __missing__(self, player: object) -> NoReturn:
        raise Missing(player, Heard)


NOTHING_HEARD = Heard()


def _no_dice(sides: int) -> NoReturn:
    raise InputError("only a strategy may call me.roll")


class View:
    """The `me` that a strategy is given. It holds what its player may know, and nothing else."""

    __slots__ = ("_dice", "colors", "game", "hands", "heard", "history", "index", "players", "round", "sees")

    def __init__(
        self,
        game: Game,
        index: int,
        sees: Mapping[int, int],
        heard: Mapping[int, Any] = NOTHING_HEARD,
        history: Sequence[Mapping[int, Any]] = (),
        round: int = 1,
        hands: tuple[bool, ...] = (),
        dice: Callable[[int], int] = _no_dice,
    ) -> None:
        self.game = game.public
        self.index = index
        self.players = game.players
        self.colors = game.colors_per_player[index]
        self.sees = sees
        self.heard = heard
        self.history = history
        self.round = round
        self.hands = hands
        self._dice = dice

    def color(self, name: str) -> int:
        """A colour's number."""
        return self.game.color(name)

    def roll(self, sides: int) -> int:
        """A private, uniform integer below `sides`."""
        return self._dice(whole_number("the number of sides of a roll", sides, 1))

    def __repr__(self) -> str:
        parts = [f"player {self.index}", f"sees {brief(self.sees, 300)}"]
        if self.game.timetable.has_hearing:
            parts.append(f"heard {brief(self.heard, 300)}")
        if self.game.timetable.may_wait:
            parts.append(f"in round {self.round}")
        if self.hands:
            parts.append(f"hands raised by {brief([p for p, up in enumerate(self.hands) if up], 300)}")
        return ", ".join(parts)


def heard_by(game: Game, player: int, history: Sequence[Turn]) -> Heard:
    """`me.heard`, which is `me.history` without its timing."""
    made = {speaker: move for turn in history for speaker, move in turn.items()}
    return Heard({other: made.get(other) for other in game.timetable.audible(player, len(history))})


def raised_hands(game: Game, hats: Sequence[int]) -> tuple[bool, ...]:
    if game.hands is None:
        return ()
    return tuple(any(hats[other] == game.hands for other in game.seen_by(p)) for p in range(game.players))


def hats_seen(game: Game, player: int, hats: Sequence[int]) -> dict[int, int]:
    return {other: hats[other] for other in game.seen_by(player)}


def view_from(
    game: Game,
    player: int,
    sees: Mapping[int, int],
    hands: tuple[bool, ...],
    history: tuple[Turn, ...],
    dice: Callable[[int], int] = _no_dice,
) -> View:
    """The `me` of a player who was told these three facts."""
    heard, round = heard_by(game, player, history), game.timetable.round_of(len(history))
    return View(game, player, Sees(sees), heard, history, round, hands, dice)


def view_of(game: Game, player: int, hats: Sequence[int], history: Sequence[Turn] = ()) -> View:
    """What `player` knows of a deal after the turns in `history`."""
    sees, hands = hats_seen(game, player, hats), raised_hands(game, hats)
    return view_from(game, player, sees, hands, tuple(map(Heard, history)))
