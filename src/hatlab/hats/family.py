"""Hat games, as the commands see them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from hatlab.core import keys
from hatlab.core.family import Maker, call_maker
from hatlab.core.strategy import parameters_of, positional_arguments
from hatlab.games.family import SCORING, TeamFamily
from hatlab.hats.rules.game import COUNTS, FUNCTIONS, KEYS, Game
from hatlab.hats.rules.wording import in_words
from hatlab.runtime.errors import InputError, LimitError, brief


class Hats(TeamFamily):
    kind = "hats"
    noun = "a hat game"
    entry = "game"
    to_write = "game = Game(...)"
    team_game = "hatlab.hats.team:HatGame"
    page = "hatlab.hats.page.routes:PAGE"
    list_keys = ("colors_per_player", "weights", "supply", "at_least")
    file_keys = (*(key for key in KEYS if key != "kind"), "p")
    answers: ClassVar = {
        "solve": "hatlab.hats.solving:solve",
        **SCORING,
        "hat-number": "hatlab.hats.solving:hat_number",
        "verify": "hatlab.hats.search.verification:verify",
    }
    saved_kinds = ("solution", "hat-number", "hat-numbers")
    bundle = "hatlab.hats.search.bundle.contents:contents_of"

    def from_keys(self, keys: Mapping[str, Any], changes: Mapping[str, Any], built_in: bool) -> Game:
        return _game_of(**{**keys, **_without_clash(keys, changes, built_in)})

    def from_object(self, thing: Any, name: str, entry: str) -> Maker | None:
        if isinstance(thing, Game):
            return Maker(self.file_keys, lambda **changes: _changed(thing, changes, name))
        if not callable(thing) or positional_arguments(thing):
            return None
        own = parameters_of(thing)

        def make(**changes: Any) -> Game:
            game = call_maker(thing, **{key: value for key, value in changes.items() if key in own})
            if not isinstance(game, Game):
                raise InputError(f"{name}: the function must return a Game, not {brief(game)}")
            return _changed(game, {key: value for key, value in changes.items() if key not in own}, name)

        return Maker({**own, **{key: None for key in self.file_keys if key not in own}}, make)

    def from_notation(self, given: Any) -> tuple[str, Maker] | None:
        from hatlab.hats.graphs import as_puzzle  # a puzzle of the catalogue need not load it

        found = as_puzzle(given)
        return found and (found[0], Maker(self.file_keys, OnGraph(*found), shown_colors=2))

    def in_words(self, rules: Game) -> tuple[str, ...]:
        return in_words(rules)

    def as_keys(self, rules: Game) -> Mapping[str, Any] | None:
        return rules.given if rules.given.keys().isdisjoint(FUNCTIONS) else None


@dataclass(frozen=True)
class OnGraph:
    """Makes the game in which neighbours see each other."""

    name: str
    graph: tuple[tuple[int, ...], ...]

    def __call__(self, **changes: Any) -> Game:
        from hatlab.hats.search.problem import graph_game

        name, players = self.name, len(self.graph)
        if changes.keys().isdisjoint(("colors", "colors_per_player")):
            raise InputError(
                f"{name} is a graph, which leaves the number of colours open. "
                f"Give -k, or find the most that can be won with: hatlab hat-number {name}"
            )
        if changes.get("players", players) != players:
            raise InputError(f"{name} has {players} players, one at each vertex, not {changes['players']}")
        return _changed(Game(players=players, sight=graph_game(self.graph, 2).sight), changes, name)


def _game_of(p: object = None, **keys: Any) -> Game:
    game = Game(**keys)
    return game if p is None else game.at(p)


def _changed(game: Game, changes: dict[str, Any], name: str) -> Game:
    try:
        if game.won and (idle := [key for key in COUNTS if key in changes]):
            raise InputError(f"{idle[0]} would change nothing, as the game's own function says who has won")
        return _game_of(**{**game.given, **_without_clash(game.given, changes, False)}) if changes else game
    except (InputError, LimitError) as error:
        raise type(error)(f"{name}: {error}") from None


def _without_clash(given: Mapping[str, Any], changes: Mapping[str, Any], built_in: bool) -> Mapping[str, Any]:
    """A number of colours that agrees with a list of names keeps the names."""
    names, number = given.get("colors"), changes.get("colors")
    if not keys.is_list(names) or not isinstance(number, int):
        return changes
    assert names is not None
    if len(names) != number:
        hint = "" if built_in else ". Change the list"
        raise InputError(f"colors lists {len(names)} names, which clashes with {number} colours{hint}")
    return {key: value for key, value in changes.items() if key != "colors"}
