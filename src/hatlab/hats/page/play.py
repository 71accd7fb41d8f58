"""A strategy at play: in one game, perhaps with the user in a seat; on every deal; and in every view."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from hatlab.core.page import Shelf, Strict, Whole
from hatlab.core.strategy import Strategy
from hatlab.games.page.choice import OfStrategy
from hatlab.hats.page.choice import OfGame
from hatlab.hats.page.pieces import (
    ShownDeal,
    ShownMove,
    choices_of,
    deal,
    grid_deals,
    pick_of,
    rolls_in,
    rows_of,
)
from hatlab.hats.results import HatRun
from hatlab.hats.rules import referee
from hatlab.hats.rules.deals import weight_of
from hatlab.hats.rules.game import Deal, Game
from hatlab.hats.rules.view import View
from hatlab.hats.scoring.narration import narrate
from hatlab.hats.search.strategies.rows import ViewChoices
from hatlab.render.words import listing
from hatlab.runtime.errors import InputError, whole_number


class UserMoves(Strict):
    """The user's player, and the index of the move that they chose each time they were asked."""

    player: Whole
    picks: tuple[Whole, ...] = ()


@dataclass(frozen=True)
class ShownSpeech:
    player: int
    said: ShownMove
    printed: str


@dataclass(frozen=True)
class ShownGame:
    """`hears` has, for each player, the players whose moves they knew when last asked.

    While the user has a move to make, `choices` lists them and the rest stops at that moment. Afterwards
    `advice` is the strategy's own move where they first departed from it. `redealt` is whether the hats that
    were asked for cannot occur, so that this is another deal. `missed` are the players whose guesses were
    needed, and who made none.
    """

    deal: ShownDeal
    turns: list[list[ShownSpeech]]
    hears: list[list[int]]
    right: tuple[bool | None, ...] | None
    won: bool | None
    choices: list[ShownMove] | None = None
    advice: ShownMove | None = None
    redealt: bool = False
    why_lost: str = ""
    missed: Sequence[int] = ()


class PlayGame(OfGame, OfStrategy):
    """One game, on `hats` or else on a deal made from `seed`. The dice show `rolls` first.

    With `redeal`, hats that cannot occur are no error: the game starts afresh from `seed`.
    """

    hats: list[Whole] | None = None
    seed: Whole = 0
    rolls: tuple[Whole, ...] = ()
    seat: UserMoves | None = None
    redeal: bool = False

    def answer(self, shelf: Shelf) -> ShownGame:
        game, strategy = self.open_both(shelf)
        if self.seat:
            whole_number("the seat", self.seat.player, 0, game.players - 1)
        try:
            hats = deal(game, self.hats, random.Random(self.seed))
        except InputError:
            if not self.redeal:
                raise
            seat = self.seat and UserMoves(player=self.seat.player)
            afresh = self.model_copy(update={"hats": None, "rolls": (), "seat": seat, "redeal": False})
            return replace(afresh.answer(shelf), redealt=True)
        return play(game, strategy, hats, dice_from(self.seed, self.rolls), self.seat)


def play(game: Game, strategy: Strategy, hats: Deal, dice: referee.Dice, seat: UserMoves | None) -> ShownGame:
    mover = _UserOrStrategy(game, strategy, seat)
    played = narrate(game, Strategy(mover.move, strategy.name), hats, dice)
    run = ShownGame(ShownDeal.of(game, hats), _turns(played), mover.hears, played.right, played.won)
    if me := mover.waiting:
        return ShownGame(
            ShownDeal.seen_by(game, hats, me.index),
            [[replace(speech, printed="") for speech in turn] for turn in run.turns[: len(me.history)]],
            [[*me.heard] if player == me.index else [] for player in range(game.players)],
            right=None,
            won=None,
            choices=[ShownMove.of(game, move) for move in choices_of(me)],
        )
    why_lost, missed = ("", []) if played.won or game.won else _shortfall(game, played.right)
    return replace(run, advice=mover.advice, why_lost=why_lost, missed=missed)


def _shortfall(game: Game, right: Sequence[bool | None]) -> tuple[str, list[int]]:
    """The rule that a lost game broke, and the players whose silence broke it."""
    if game.max_wrong is not None and right.count(False) > game.max_wrong:
        return f"At most {game.max_wrong} may be wrong." if game.max_wrong else "Nobody may be wrong.", []
    if right.count(True) >= game.min_right:
        return f"At most {game.max_right} may be right.", []
    needed = f"{'All' if game.min_right == game.players else f'At least {game.min_right}'} must be right"
    silent = [player for player, each in enumerate(right) if each is None]
    if not silent or right.count(True) + len(silent) < game.min_right:
        return f"{needed}.", []
    who = f"player{'s' * (len(silent) > 1)} {listing(silent)} never" if len(silent) < len(right) else "nobody"
    return f"{needed}, and {who} guessed.", silent


class _UserOrStrategy:
    """Asks the strategy for each move, except those that the user has chosen."""

    def __init__(self, game: Game, strategy: Strategy, seat: UserMoves | None) -> None:
        self._strategy, self._seat = strategy, seat
        self._picks = iter(seat.picks if seat else ())
        self.hears: list[list[int]] = [[] for _ in range(game.players)]
        self.waiting: View | None = None
        self.advice: ShownMove | None = None

    def move(self, me: View) -> object:
        self.hears[me.index] = [player for turn in me.history for player in turn]
        if not self._seat or me.index != self._seat.player:
            return self._strategy.call(me)
        own, pick = referee.ask(self._strategy, me), next(self._picks, None)
        if pick is None:
            self.waiting = self.waiting or me
            return own
        if pick >= len(choices := choices_of(me)):
            raise InputError("that move is not open to you. Deal again")
        if choices[pick] != own:
            self.advice = self.advice or ShownMove.of(me.game, own)
        return choices[pick]


def dice_from(seed: int, rolls: Sequence[int] = ()) -> referee.Dice:
    chance, fixed = random.Random(f"dice {seed}"), iter(rolls)
    return lambda _round, _player, sides: next(fixed, chance.randrange(sides)) % sides


def _turns(run: HatRun) -> list[list[ShownSpeech]]:
    silent_to_the_end = run.game.timetable.may_wait and None in run.moves
    count = run.game.rounds if silent_to_the_end else run.steps[-1].turn
    turns: list[list[ShownSpeech]] = [[] for _ in range(count)]
    for step in run.steps:
        turns[step.turn - 1].append(ShownSpeech(step.player, ShownMove.of(run.game, step.move), step.printed))
    return turns


@dataclass(frozen=True)
class GridCell:
    hats: tuple[int, ...]
    right: tuple[bool | None, ...]
    won: bool
    rolls: list[int]


@dataclass(frozen=True)
class Grid:
    """The totals count each deal once, whatever its odds."""

    cells: list[GridCell]
    won: int
    right: int
    wrong: int
    rolled: bool
    even_odds: bool


class PlayEveryDeal(OfGame, OfStrategy):
    """Each deal of a small game, played once."""

    def answer(self, shelf: Shelf) -> Grid:
        game, strategy = self.open_both(shelf)
        dice = dice_from(0)
        runs = [narrate(game, strategy, hats, dice) for hats in grid_deals(game)]
        cells = [GridCell(run.hats, run.right, run.won, rolls_in(run)) for run in runs]
        return Grid(
            cells,
            won=sum(cell.won for cell in cells),
            right=sum(cell.right.count(True) for cell in cells),
            wrong=sum(cell.right.count(False) for cell in cells),
            rolled=any(cell.rolls for cell in cells),
            even_odds=len({weight_of(game, cell.hats) for cell in cells}) == 1,
        )


@dataclass(frozen=True)
class TableRow:
    player: int
    sees: Mapping[int, int]
    hands: list[int]
    history: list[dict[int, ShownMove]]
    choices: list[ShownMove]


@dataclass(frozen=True)
class ShownTable:
    """`faithful` is false if the strategy rolls dice, or has no move for a view, as a table cannot."""

    rows: list[TableRow]
    picks: list[int]
    faithful: bool


class TabulateStrategy(OfGame, OfStrategy):
    """A strategy's move in each view of a small game."""

    def answer(self, shelf: Shelf) -> ShownTable:
        game, strategy = self.open_both(shelf)
        rows = rows_of(game)
        picks = [pick_of(strategy, row) for row in rows]
        return ShownTable([*map(_drawn, rows)], [pick or 0 for pick in picks], None not in picks)


def _drawn(row: ViewChoices) -> TableRow:
    me, game = row.view, row.view.game
    return TableRow(
        me.index,
        dict(me.sees),
        [player for player, raised in enumerate(me.hands) if raised],
        [{player: ShownMove.of(game, move) for player, move in turn.items()} for turn in me.history],
        [ShownMove.of(game, move) for move in row.choices],
    )
