"""Colours, moves and deals as the page draws them, and the views of a small game in a fixed order.

That order lets the page hold a strategy as a list of numbers, with the index of a move for each view.
"""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

from hatlab.core.strategy import Strategy
from hatlab.hats.colors import ink
from hatlab.hats.results import HatRun
from hatlab.hats.rules import referee
from hatlab.hats.rules.deals import all_deals, read_deal, weight_of
from hatlab.hats.rules.game import Deal, Game, Move
from hatlab.hats.rules.moves import legal_moves, named_colors
from hatlab.hats.rules.view import View, raised_hands, view_of
from hatlab.hats.scoring.dealer import Dealer
from hatlab.hats.search.strategies.rows import ViewChoices, list_rows
from hatlab.hats.search.strategies.table import key_of, listed_moves
from hatlab.hats.words import are_guesses
from hatlab.render.words import count, listing
from hatlab.runtime.errors import InputError
from hatlab.runtime.limits import Limit

_ADVICE = "Try fewer players or colours."
DEALS = Limit("deals to list", 1024, _ADVICE)
VIEWS = Limit("views for a table", 200, _ADVICE)
MOVES = Limit("moves to choose from", 64, _ADVICE)
_HIGHEST_TOWER = 6


def choices_of(me: View) -> tuple[Move, ...]:
    MOVES.check(len(choices := listed_moves(me)))
    return choices


def at_random(me: View) -> Move:
    """Each player makes any of the moves, all equally likely."""
    moves = listed_moves(me)
    return moves[me.roll(len(moves))]


def grid_deals(game: Game) -> list[Deal]:
    DEALS.check(math.prod(game.colors_per_player))
    return [hats for hats, _ in all_deals(game)]


def rows_of(game: Game) -> list[ViewChoices]:
    """Player by player. It gives up as soon as there are too many, since every game on the page is tried."""
    DEALS.check(math.prod(game.colors_per_player))
    rows = list_rows(game, VIEWS, choices_of)
    return sorted(rows, key=lambda row: (row.view.index, row.view.round, *row.view.sees.values()))


def picked_strategy(game: Game, picks: Sequence[int]) -> Callable[[View], Move]:
    rows = rows_of(game)
    if len(picks) != len(rows) or any(
        pick >= len(row.choices) for row, pick in zip(rows, picks, strict=True)
    ):
        raise InputError("this table was made for another game. Choose a strategy to start again")
    moves = {key_of(row.view): row.choices[pick] for row, pick in zip(rows, picks, strict=True)}

    def guess(me: View) -> Move:
        return moves[key_of(me)]

    guess.__name__ = "your table"
    return guess


def pick_of(strategy: Strategy, row: ViewChoices) -> int | None:
    """`None` if the strategy rolls dice here, or makes no legal move."""
    try:
        return row.choices.index(referee.ask(strategy, row.view))
    except (InputError, ValueError):
        return None


@dataclass(frozen=True)
class ShownColor:
    """`mark` is written on the hat, so that no hat is told by its ink alone.

    A colour named like `wbb` is drawn as a `tower` of white and black hats.
    """

    name: str
    mark: str
    ink: str
    tower: list["ShownColor"] | None = None


def colors_of(game: Game) -> list[ShownColor]:
    names = game.color_names
    marks = [name if name.isdecimal() else name[0].upper() for name in names]
    if len(set(marks)) < len(marks):
        marks = [str(color) for color in range(game.colors)]
    plain = {name[0]: ShownColor(name, name[0].upper(), ink([name], 0)) for name in ("white", "black")}
    are_towers = all(set(name) <= plain.keys() and len(name) <= _HIGHEST_TOWER for name in names)
    return [
        ShownColor(
            name, marks[color], ink(names, color), [plain[hat] for hat in name] if are_towers else None
        )
        for color, name in enumerate(names)
    ]


def counts_guesses(game: Game) -> bool:
    """Whether a move is right or wrong, as a stake or a position is not."""
    if not game.moves:
        return True
    me = view_of(game, 0, deal(game, None, random.Random(0)))
    return any(ShownMove.of(game, move).colors for move in islice(legal_moves(me), MOVES.most))


@dataclass(frozen=True)
class ShownMove:
    """A move in words, with the colours that it names. `extra` is what a tuple adds to its colour."""

    words: str
    colors: list[int]
    silent: bool
    extra: str = ""

    @classmethod
    def of(cls, game: Game, move: Move) -> "ShownMove":
        if move is None:
            return cls("wait" if game.timetable.may_wait else "pass", [], True)
        named = (named_colors(game, move) or ()) if are_guesses(game, any_names_a_colour=True) else ()
        colors = sorted(color for color in named if isinstance(color, int) and 0 <= color < game.colors)
        if isinstance(move, tuple) and len(move) > 1 and colors == [move[0]]:
            extra = " ".join(f"+ {part}" for part in move[1:])
            return cls(f"{game.color_names[colors[0]]} {extra}", colors, False, extra)
        only_colors = colors and isinstance(move, int | frozenset)
        words = listing([game.color_names[color] for color in colors], "or") if only_colors else str(move)
        return cls(words, colors, False)


@dataclass(frozen=True)
class ShownDeal:
    """A hat is `None` where it is hidden. `next_colors` holds what a click on each hat turns it into."""

    hats: list[int | None]
    next_colors: list[int | None]
    hands: tuple[bool, ...]

    @classmethod
    def of(cls, game: Game, hats: Deal) -> "ShownDeal":
        return cls(
            [*hats], [_next_color(game, hats, p) for p in range(game.players)], raised_hands(game, hats)
        )

    @classmethod
    def seen_by(cls, game: Game, hats: Deal, player: int) -> "ShownDeal":
        seen = game.seen_by(player)
        shown = [hat if wearer in seen else None for wearer, hat in enumerate(hats)]
        return cls(shown, [None] * game.players, raised_hands(game, hats))


def deal(game: Game, hats: list[int] | None, chance: random.Random) -> Deal:
    if hats is None:
        return Dealer(game).deal(chance)[0]
    if len(hats) != game.players:
        given, players = count(len(hats), "hat"), count(game.players, "player")
        raise InputError(f"this deal has {given}, and the game has {players}. Deal again")
    return read_deal(game, hats)


def _next_color(game: Game, hats: Deal, player: int) -> int | None:
    palette = game.colors_per_player[player]
    others = ((hats[player] + step) % palette for step in range(1, palette))
    return next((hat for hat in others if weight_of(game, (*hats[:player], hat, *hats[player + 1 :]))), None)


def rolls_in(run: HatRun) -> list[int]:
    return [roll for step in run.steps for roll in step.rolls]
