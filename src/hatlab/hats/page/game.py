"""A hat game's rules, and what the page can do with it."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from hatlab.core import puzzle_file
from hatlab.core.page import Item, Shelf, statement
from hatlab.core.puzzle import Puzzle
from hatlab.core.strategy import parameters_of
from hatlab.games.game import find_function
from hatlab.hats.colors import worn
from hatlab.hats.page.choice import OfGame, sized
from hatlab.hats.page.pieces import DEALS, ShownColor, colors_of, counts_guesses, rows_of
from hatlab.hats.rules.game import Game
from hatlab.hats.rules.wording import in_words, most_named
from hatlab.render.words import count
from hatlab.runtime.errors import HatlabError

T = TypeVar("T")


@dataclass(frozen=True)
class SizeControl:
    """A size of the puzzle, and whether it can be one less and one more."""

    name: str
    value: int
    less: bool
    more: bool


@dataclass(frozen=True)
class GameInfo:
    """`setting` is what is worn, told and seen. `table_moves` counts the moves in each row of a table."""

    about: str
    rules: tuple[str, ...]
    how_to_play: list[str]
    setting: list[str]
    worn: str
    file: str | None
    players: int
    colors: list[ShownColor]
    sight: str
    sees: list[tuple[int, ...]]
    turns: str
    counts_guesses: bool
    sizes: Sequence[SizeControl] = ()
    strategies: Sequence[Item] = ()
    has_grid: bool = False
    table_moves: list[int] | None = None

    @classmethod
    def of(cls, puzzle: Puzzle, game: Game) -> "GameInfo":
        """The rules alone, with nothing on offer."""
        about = statement(puzzle)
        return cls(
            about=about,
            how_to_play=_how_to_play(game, about),
            setting=_setting(game),
            worn=worn(game.color_names),
            rules=puzzle.family.in_words(game),
            file=puzzle_file.write_keys(keys) if (keys := puzzle.family.as_keys(game)) else None,
            players=game.players,
            colors=colors_of(game),
            sight=game.sight if isinstance(game.sight, str) else "graph",
            sees=[game.seen_by(player) for player in range(game.players)],
            turns=game.turns,
            counts_guesses=counts_guesses(game),
        )


class DescribeGame(OfGame):
    """A game's rules, sizes and strategies."""

    def answer(self, shelf: Shelf) -> GameInfo:
        game = self.rules(puzzle := self.find(shelf))
        return replace(
            GameInfo.of(puzzle, game),
            sizes=self._sizes(puzzle, game) if puzzle.reference else [],
            strategies=_suitable(puzzle, game, shelf.strategies(puzzle)),
            has_grid=math.prod(game.colors_per_player) <= DEALS.most,
            table_moves=_unless_refused(lambda: [len(row.choices) for row in rows_of(game)]),
        )

    def _sizes(self, puzzle: Puzzle, game: Game) -> list[SizeControl]:
        def fits(name: str, value: int) -> bool:
            least = 2 if name == "colors" else 1
            return value >= least and bool(
                _unless_refused(lambda: sized(puzzle, self.params | {name: value}))
            )

        sizes = _own_sizes(puzzle) or {"players": game.players, "colors": game.colors}
        values = {name: int(self.params.get(name, value)) for name, value in sizes.items()}
        controls = [
            SizeControl(name, at, fits(name, at - 1), fits(name, at + 1)) for name, at in values.items()
        ]
        return [each for each in controls if each.less or each.more]


def _suitable(puzzle: Puzzle, game: Game, strategies: list[Item]) -> list[Item]:
    """The general strategies name a colour or stay silent, so they need a game that allows both."""
    general = puzzle.general_strategies if game.moves or not game.may_pass else ()
    return [
        item
        for item in strategies
        if item.name not in general and not _is_for_another_game(puzzle, game, item)
    ]


def _is_for_another_game(puzzle: Puzzle, game: Game, item: Item) -> bool:
    """Only a saved strategy says so. One that is damaged stays on offer, and tells why when it is chosen."""
    is_saved = puzzle.find_strategy(item.name).suffix == ".json"
    saved: Any = is_saved and _unless_refused(lambda: find_function(puzzle, item.name).written)
    return bool(saved) and not _unless_refused(lambda: saved.fits(game) or game)


def _own_sizes(puzzle: Puzzle) -> dict[str, int]:
    """The whole-number parameters of a puzzle that is a function."""
    reference = puzzle.reference
    maker = reference and reference.suffix == ".py" and getattr(puzzle.module(reference), "game", None)
    defaults = parameters_of(maker) if callable(maker) else {}
    return {name: value for name, value in defaults.items() if type(value) is int}


def _unless_refused(attempt: Callable[[], T]) -> T | None:
    try:
        return attempt()
    except HatlabError:
        return None


def _how_to_play(game: Game, about: str) -> list[str]:
    """A paragraph for each step. What the game's own functions do, only its `about` can say, so it leads."""
    hats, sight = _setting(game)
    parts = map(str.strip, about.replace("`", "").split("\n\n"))
    own = [part for part in parts if part and not part.startswith(("Source:", "hatlab "))]
    steps = [
        *(own if game.weight or game.moves or game.won else []),
        " ".join([hats, *_repeats(game)]),
        f"You can never see your own {'stack' if _height(game) else worn(game.color_names)}. {sight}",
        " ".join(_turns(game)),
    ]
    if game.won:
        return steps if own else [*steps, "The puzzle has a rule of its own for who wins."]
    return [*steps, in_words(game)[-1]]


def _setting(game: Game) -> list[str]:
    hats, sight, *_ = in_words(game)
    if height := _height(game):
        stack = f"A stack has {count(height, 'hat')}, each white or black, numbered from 0 at the bottom."
        return [f"{stack} {_about('stack', hats.partition('. ')[2])}", _about("stack", sight)]
    if (noun := worn(game.color_names)) != "hat":
        return [_about(noun, re.sub(r"\bwear\b", "have", hats)), _about(noun, sight)]
    return [hats, sight]


def _about(noun: str, text: str) -> str:
    return re.sub(r"\bhat(?=s?\b)", noun, text)


def _height(game: Game) -> int:
    """That of a stack of hats, or 0 if each player wears one."""
    return len(colors_of(game)[0].tower or ())


def _repeats(game: Game) -> Iterator[str]:
    if game.players > 1 and not (game.weight or _height(game)) and max(game.supply or [game.players]) > 1:
        yield "Colours can repeat: several players may wear the same one."


def _turns(game: Game) -> Iterator[str]:
    tries = "" if game.guesses == 1 else f", naming {most_named(game)}"
    move = "make a move" if game.moves else f"guess the colour of your own hat{tries}"
    if game.turns == "rounds":
        yield f"In each round, up to round {game.rounds}, you {move}, or wait. You may speak only once."
        yield "When a round is over, everyone hears what was said in it."
    elif game.turns == "in-order":
        yield f"The players take turns, from player 0. On your turn you {move}{', or pass' * game.passing}."
        yield "Everyone hears it."
    else:
        yield f"You {move}{', or pass' * game.passing}."
        yield "Everyone answers at the same moment, so you hear nobody first."
    yield "The team may agree on a plan before the hats go on, but may not talk after that."
