"""The `Game` class, which reads and checks the keys of a hat game and holds them unchanged.

It says nothing of how a game is played. That is in `referee`, `moves`, `view` and `timetable`.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from types import MappingProxyType
from typing import Any, NoReturn

from hatlab.core import keys
from hatlab.core.needs import Needs
from hatlab.hats.rules.timetable import Timetable
from hatlab.runtime.errors import InputError, LimitError, brief, unknown, whole_number
from hatlab.runtime.limits import Limit

# Groups of keys, from which each `Needs` is made up.
SEATS = ("kind", "players", "colors", "colors_per_player", "sight")
TURNS = ("turns", "rounds", "passing", "guesses")
COUNTS = ("min_right", "max_right", "max_wrong")
ODDS = ("weights", "supply", "at_least", "weight")
OWN_MOVES = ("moves", "guess_in")

Deal = tuple[int, ...]
Move = Hashable
"""A colour, a frozenset of colours, `None` for a pass, or one of a game's own moves."""

ROUNDS = Limit("rounds", 10_000)


class Game:
    """A hat game. It takes the keys of a puzzle file, and functions for what those cannot say.

    `weight(hats)` gives a deal's relative odds, on top of any other keys; 0 rules it out.
    `moves(me)` gives the legal moves, any hashable values.
    `won(hats, moves)` says whether the team wins, in place of `min_right`, `max_right` and `max_wrong`.
    `guess_in(move)` gives the colour that one of those moves names, or `None`; by default the move itself.

    Each key is also an attribute, in plain form: `colors` is a number and `min_right` is never a word.
    `guesses` is a number if the players all have as many, and `guesses_per_player` always lists them.
    `weights` may be arithmetic in an unknown chance, as `["p", "1 - p"]`; reading them is then an error.
    """

    def __init__(
        self,
        *,
        players: int,
        colors: int | Sequence[str] | None = None,
        colors_per_player: Sequence[int] | None = None,
        weights: Sequence[float | Fraction | str] | None = None,
        supply: Sequence[int] | None = None,
        at_least: Sequence[int] | None = None,
        hands: int | str | None = None,
        sight: str | Sequence[Iterable[int]] = "all",
        turns: str = "together",
        rounds: int | None = None,
        passing: bool = False,
        guesses: int | Sequence[int] = 1,
        min_right: int | str = 1,
        max_right: int | None = None,
        max_wrong: int | None = None,
        kind: str = "hats",
        weight: Callable[[Deal], Any] | None = None,
        moves: Callable[[Any], Iterable[Move]] | None = None,
        won: Callable[[Deal, tuple[Any, ...]], Any] | None = None,
        guess_in: Callable[[Any], int | None] | None = None,
    ) -> None:
        typed = locals()
        given = {key: typed[key] for key, default in _DEFAULTS.items() if _differs(typed[key], default)}
        self.kind = keys.word("kind", kind, ["hats"])
        self.players = keys.size("players", players, keys.PLAYERS)

        self.color_names, self.colors_per_player = _palettes(self.players, colors, colors_per_player)
        self.colors = len(self.color_names)
        self._numbers = {name.casefold(): number for number, name in enumerate(self.color_names)}
        if keys.is_list(weights):
            keys.check_ordered("weights", weights)
            given["weights"] = weights = list(weights or ())
        self.has_unknown_odds = isinstance(weights, list) and any(
            isinstance(each, str) and "p" in each for each in weights
        )
        read = _can_be_dealt if self.has_unknown_odds else keys.odds
        self._weights = self._per_color("weights", weights, read)
        self.supply = self._per_color("supply", supply, whole_number)
        self.at_least = self._per_color("at_least", at_least, whole_number)

        self.sight = _read_sight(sight, self.players)
        self.hands = None if hands is None else self._hand_color(hands)
        self.turns = keys.word("turns", turns, ("together", "in-order", "rounds"))
        self.rounds = self._rounds(rounds)
        self.timetable = Timetable(
            self.players, self.rounds, one_by_one=self.turns == "in-order", may_wait=self.turns == "rounds"
        )
        self.passing = keys.flag("passing", passing)
        self.guesses_per_player = each = _read_guesses(guesses, self.players)
        self.guesses = each[0] if len(set(each)) == 1 else each

        self.min_right = _read_min_right(min_right, self.players)
        self.max_right = None if max_right is None else whole_number("max_right", max_right, self.min_right)
        self.max_wrong = None if max_wrong is None else whole_number("max_wrong", max_wrong)

        self.weight, self.moves, self.won, self.guess_in = weight, moves, won, guess_in
        for key in FUNCTIONS:
            if key in given and not callable(given[key]):
                raise InputError(f"{key} must be a function, not {brief(given[key])}")
        self._check_that_a_deal_exists()
        # The user's own lists may be changed later, and generators have been used up, so copies are kept.
        copies: dict[str, Any] = {"colors": [*self.color_names], "sight": self.sight, "guesses": each}
        for key in ("colors_per_player", "supply", "at_least"):
            copies[key] = [*(getattr(self, key) or ())]
        self._given = given | {key: copy for key, copy in copies.items() if keys.is_list(given.get(key))}

    @property
    def given(self) -> MappingProxyType[str, Any]:
        """The keys as they were typed, less those left at their defaults."""
        return MappingProxyType(self._given)

    @property
    def weights(self) -> tuple[Fraction, ...] | None:
        self.check_odds_are_known()
        return self._weights

    @property
    def keys_in_use(self) -> list[str]:
        """What a `Needs` must allow. No `Needs` allows unknown odds, because every method uses numbers."""
        idle = () if any(self.at_least or ()) else ("at_least",)  # all 0 asks for nothing
        return [key for key in self.given if key not in idle] + ["unknown odds"] * self.has_unknown_odds

    def require(self, needs: Needs, error: type[Exception] = LimitError) -> None:
        self.check_odds_are_known()
        if unmet := needs.unmet(self):
            raise error(f"{needs.name} cannot take a game with {unmet[0]}")

    def check_odds_are_known(self) -> None:
        if self.has_unknown_odds:
            raise InputError(
                "the weights hold an unknown, p, and this needs a number. Give one, as in --set p=9/10"
            )

    def at(self, p: object) -> Game:
        """The same game with a number for the unknown in its weights."""
        if not self.has_unknown_odds:
            raise InputError('p is set, but no weight holds it. Try weights = ["p", "1 - p"]')
        from hatlab.hats.rules.weights import weights_at

        return self.replace(weights=weights_at(self._given["weights"], p))

    @cached_property
    def stand_in(self) -> Game:
        """A game with known odds, in which the same deals can occur."""
        return StandIn(self, self._weights or ()) if self.has_unknown_odds else self

    @property
    def public(self) -> Game:
        """What the players get as `me.game`."""
        return self

    def replace(self, **changes: Any) -> Game:
        """The same game with some keys changed."""
        return Game(**(self._given | changes))

    def color(self, name: str | int) -> int:
        """A colour's number, from its name in any letter case or from the number itself."""
        if not isinstance(name, str):
            return whole_number("a colour", name, 0, self.colors - 1)
        text = name.strip().casefold()
        if text in self._numbers:
            return self._numbers[text]
        if text.isdecimal() and len(text) < 10:
            return self.color(int(text))
        raise unknown("colour", name, self.color_names)

    def seen_by(self, player: int) -> tuple[int, ...]:
        """The players whose hats `player` sees, in order."""
        match self.sight:
            case "all":
                return (*range(player), *range(player + 1, self.players))
            case "line":
                return tuple(range(player + 1, self.players))
            case str():
                return tuple(sorted({(player - 1) % self.players, (player + 1) % self.players} - {player}))
        return self.sight[player]

    @property
    def may_pass(self) -> bool:
        return self.passing or self.timetable.may_wait

    def enough(self, right: int, wrong: int) -> bool:
        """Whether these numbers of right and wrong guesses win, in a game without its own `won`."""
        return (
            right >= self.min_right
            and (self.max_right is None or right <= self.max_right)
            and (self.max_wrong is None or wrong <= self.max_wrong)
        )

    def __setattr__(self, name: str, value: object) -> None:
        if "_given" in self.__dict__:
            self.__delattr__(name)
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a Game cannot be changed: game.replace(...) makes another")

    def __repr__(self) -> str:
        return f"Game({', '.join(f'{key}={value!r}' for key, value in self._given.items())})"

    def _per_color(
        self, key: str, value: object, read: Callable[[str, Any], keys.T]
    ) -> tuple[keys.T, ...] | None:
        return None if value is None else keys.one_each(key, value, self.colors, "colours", read)

    def _hand_color(self, hands: int | str) -> int:
        try:
            return self.color(hands)
        except InputError as error:
            raise InputError(f"hands: {error}") from None

    def _rounds(self, rounds: int | None) -> int:
        if self.turns == "rounds":
            return self.players if rounds is None else keys.size("rounds", rounds, ROUNDS)
        if rounds not in (None, 1):
            raise InputError(f'rounds needs turns = "rounds", but turns is "{self.turns}"')
        return 1

    def _check_that_a_deal_exists(self) -> None:
        if self.supply and self._weights:
            raise InputError("supply and weights cannot both be given: the supply fixes the odds")
        if self._weights and not any(self._weights):
            raise InputError("weights are all 0, so no hat can be dealt")
        most = self.supply or [self.players if odds else 0 for odds in self._weights or [1] * self.colors]
        least = self.at_least or [0] * self.colors
        source = "supply" if self.supply else "weights"
        if sum(least) > self.players:
            raise InputError(f"at_least asks for {sum(least)} hats, but there are {self.players} players")
        for name, needed, stock in zip(self.color_names, least, most, strict=True):
            if needed > stock:
                raise InputError(f"at_least asks for {needed} of colour {name}, but {source} allows {stock}")
        if sum(most) < self.players:
            raise InputError(f"supply has {sum(most)} hats, too few for {self.players} players")
        # Palettes are nested, so Hall's condition has only to hold at each palette's size.
        for palette in set(self.colors_per_player):
            confined = sum(own <= palette for own in self.colors_per_player)
            if confined > sum(most[:palette]):
                raise InputError(f"{source} leaves too few hats for the players with {palette} colours")
            if sum(least[palette:]) > self.players - confined:
                raise InputError("at_least asks for colours that too few players have in colors_per_player")


class StandIn(Game):
    """Lets an engine play a game with unknown odds. The players never see its made-up weights."""

    def __init__(self, game: Game, weights: Sequence[int | Fraction]) -> None:
        self._game = game
        given: dict[str, Any] = {**game.given, "weights": weights}
        super().__init__(**given)

    @property
    def public(self) -> Game:
        return self._game


def _differs(value: object, default: object) -> bool:
    return type(value) is not type(default) or value != default


def _palettes(players: int, colors: object, per_player: object) -> tuple[tuple[str, ...], tuple[int, ...]]:
    if per_player is None:
        names = _read_color_names(2 if colors is None else colors)
        return names, (len(names),) * players
    sizes = keys.one_each(
        "colors_per_player", per_player, players, "players", lambda key, n: keys.size(key, n, keys.COLORS)
    )
    names = _read_color_names(max(sizes) if colors is None else colors)
    if len(names) != max(sizes):
        raise InputError(f"colors gives {len(names)} colours, but colors_per_player goes up to {max(sizes)}")
    return names, sizes


def _read_color_names(value: Any) -> tuple[str, ...]:
    if not keys.is_list(value):
        count = keys.size("colors", value, keys.COLORS)
        return ("white", "black") if count == 2 else tuple(map(str, range(count)))
    keys.check_ordered("colors", value)
    names = tuple(value)
    keys.size("the number of colors", len(names), keys.COLORS)
    seen = set()
    for index, name in enumerate(names):
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"colors must be a number or a list of names, but holds {brief(name)}")
        folded = name.strip().casefold()
        if folded in seen:
            raise InputError(f"colors names {brief(name)} twice")
        if folded.isdecimal() and folded != str(index):
            raise InputError(f"colors: the name {brief(name)} would be mistaken for another colour's number")
        seen.add(folded)
    return tuple(name.strip() for name in names)


def _read_sight(value: Any, players: int) -> str | tuple[tuple[int, ...], ...]:
    if isinstance(value, str):
        shape = keys.word("sight", value, ("all", "line", "cycle", "none"))
        return ((),) * players if shape == "none" else shape

    def seen(key: str, others: Any) -> tuple[int, ...]:
        if not keys.is_list(others):
            raise InputError(f"{key} must be a list of the players seen, not {brief(others)}")
        return tuple(sorted({whole_number(f"a player in {key}", one, 0, players - 1) for one in others}))

    lists = keys.one_each("sight", value, players, "players", seen)
    for player, others in enumerate(lists):
        if player in others:
            raise InputError(f"sight[{player}] holds {player}, but no player may see their own hat")
    return lists


def _read_guesses(value: Any, players: int) -> tuple[int, ...]:
    if keys.is_list(value):
        return keys.one_each(
            "guesses", value, players, "players", lambda key, each: whole_number(key, each, 1)
        )
    return (whole_number("guesses", value, 1),) * players


def _read_min_right(value: object, players: int) -> int:
    if not isinstance(value, str):
        return whole_number(f"min_right, with {players} players,", value, 0, players)
    named = {"all": players, "all-but-one": players - 1, "majority": players // 2 + 1}
    return named[keys.word("min_right", value, list(named))]


def _can_be_dealt(key: str, typed: object) -> Fraction:
    """For a weight beside an unknown: 0 if it is always 0, and otherwise 1."""
    from hatlab.hats.rules.weights import read_weight

    return Fraction(bool(read_weight(key, typed)))


_DEFAULTS = {key: parameter.default for key, parameter in inspect.signature(Game).parameters.items()}
FUNCTIONS = ("weight", "moves", "won", "guess_in")
KEYS = tuple(key for key in _DEFAULTS if key not in FUNCTIONS)
"""The keys that a puzzle file may hold."""
