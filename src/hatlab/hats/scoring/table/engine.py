"""Exhaustive enumeration, vectorised with NumPy: all the deals are played side by side, one row for each.

In each turn, the rows are grouped by a player's view, and the strategy is called once for each group. A roll
of a die splits a row into one for each move. Rows that reach the same state are merged, and their odds added.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from hatlab.core.needs import Needs
from hatlab.core.strategy import Strategy
from hatlab.hats.rules.game import COUNTS, ODDS, OWN_MOVES, SEATS, TURNS, Game, Move
from hatlab.hats.rules.moves import named_colors
from hatlab.hats.rules.referee import has_won
from hatlab.hats.rules.view import Heard
from hatlab.hats.scoring.narration import Example, Rolls, Tally
from hatlab.hats.scoring.table.answers import History, MixedMove, MoveChance, ViewBatch
from hatlab.hats.scoring.table.deck import DEALS, Deck, Ints, able_to_hold, classify, deck_of, sum_by
from hatlab.hats.scoring.table.helpers import Helpers
from hatlab.runtime import progress
from hatlab.runtime.limits import Limit

T = TypeVar("T")

GAMES = Limit("deals and falls of the rolls for a table", DEALS.most, DEALS.advice)
HISTORIES = Limit("different runs of moves for a table", 2**20, DEALS.advice)

_TABLE = Needs("the table engine", *SEATS, *TURNS, *COUNTS, *ODDS, *OWN_MOVES, "hands", "won")

_BATCH = 2**15
_SILENCE: MixedMove = (MoveChance(None),)


@dataclass(frozen=True)
class _Rows:
    """`past`, `turn` and `fall` are indexes: of the earlier turns, the moves of this one, and the rolls.

    `source` is the row that this one was when the turn began.
    """

    deal: Ints
    odds: Ints
    right: Ints
    wrong: Ints
    past: Ints
    turn: Ints
    fall: Ints
    source: Ints

    def __len__(self) -> int:
        return len(self.deal)

    def __getitem__(self, rows: Ints) -> "_Rows":
        return _Rows(*(getattr(self, column.name)[rows] for column in fields(self)))


def tally(game: Game, strategy: Strategy, workers: int = 1) -> Tally:
    return played(game, strategy, workers).result()


def played(game: Game, strategy: Strategy, workers: int = 1) -> "AllGames":
    game.require(_TABLE)
    games = AllGames(game)
    views = sum(
        min(len(games.rows), math.prod(game.colors_per_player[other] for other in game.seen_by(player)))
        for player in range(game.players)
    )
    with Helpers(game, strategy, workers, views) as helpers:
        while any(speakers := [game.timetable.speakers(history) for history in games.histories]):
            games.play_turn(speakers, helpers)
    return games


class AllGames:
    def __init__(self, game: Game) -> None:
        self.game, self.deck = game, deck_of(game)
        size = len(self.deck.odds)
        self.rows = _Rows(
            np.arange(size, dtype=np.int32),
            self.deck.odds,
            *(np.zeros(size, np.int16) for _ in range(2)),
            *(np.zeros(size, np.int32) for _ in range(4)),
        )
        self.total = int(self.deck.odds.sum())
        self.histories: list[History] = [()]
        self.turns: list[dict[int, Move]] = [{}]
        self.falls: list[Rolls] = [{}]
        self.right = [Fraction(0)] * game.players
        self.wrong = [Fraction(0)] * game.players

    def play_turn(self, speakers: list[Sequence[int]], helpers: Helpers) -> None:
        """`speakers` says who is asked after each history."""
        turn = _Turn(self.game, self.deck, self.rows.deal, self.rows.past, self.histories)
        self.rows = replace(self.rows, source=np.arange(len(self.rows), dtype=np.int32))
        for player, answers, chosen in turn.answers(speakers, helpers):
            self._move(player, answers, chosen[self.rows.source])
        turns = [*map(Heard, self.turns)]
        past, self.histories = _paired(
            self.rows.past, self.histories, self.rows.turn, turns, lambda history, turn: (*history, turn)
        )
        self.rows, self.turns = replace(self.rows, past=past, turn=np.zeros_like(past)), [{}]

    def _move(self, player: int, answers: list[MixedMove], chosen: Ints) -> None:
        options = [option for answer in answers for option in answer]
        if rolled := any(option.rolls for option in options):
            chosen = self._split(player, answers, options, chosen)
        mark = _marks(self.game, player, options)[chosen, self.deck.hats[player][self.rows.deal]]
        for count, chances, sign in ((self.rows.right, self.right, 1), (self.rows.wrong, self.wrong, -1)):
            count += mark == sign
            chances[player] += self._chance(mark == sign)
        if self.game.timetable.has_hearing or self.game.won:
            self._record(player, options, chosen)
        if rolled:
            self._join()

    def _split(self, player: int, answers: list[MixedMove], options: list[MoveChance], chosen: Ints) -> Ints:
        """Give each row a copy for each option of its answer, and return the copies' options."""
        sizes = np.array([len(answer) for answer in answers])
        copies = sizes[chosen]
        GAMES.check(int(copies.sum()))
        parent = np.repeat(np.arange(len(chosen)), copies)
        nth = np.arange(len(parent)) - (np.cumsum(copies) - copies)[parent]
        chosen = np.asarray((np.cumsum(sizes) - sizes)[chosen[parent]] + nth)
        unit = math.lcm(*(option.chance.denominator for option in options))
        self.total *= unit
        rows = self.rows[parent]
        odds = able_to_hold(rows.odds, self.total)
        odds = odds * np.array([int(option.chance * unit) for option in options], odds.dtype)[chosen]
        call = self.game.timetable.round_of(len(self.histories[0])), player
        fall, self.falls = _paired(
            rows.fall, self.falls, chosen, options, lambda rolls, option: {**rolls, call: option.rolls}
        )
        self.rows = replace(rows, odds=odds, fall=fall)
        return chosen

    def _record(self, player: int, options: list[MoveChance], chosen: Ints) -> None:
        numbers: dict[tuple[type, Move], int] = {}
        move_of = np.array([numbers.setdefault((type(o.move), o.move), len(numbers)) for o in options])

        def longer(turn: dict[int, Move], move: Move) -> dict[int, Move]:
            return {**turn, player: move} if self.game.timetable.is_move(move) else turn

        moves = [move for _, move in numbers]
        turn, self.turns = _paired(self.rows.turn, self.turns, move_of[chosen], moves, longer)
        self.rows = replace(self.rows, turn=turn)

    def _join(self) -> None:
        rows = self.rows
        columns = (rows.deal, rows.right, rows.wrong, rows.past, rows.turn)
        members, group = classify(len(rows), ((column, int(column.max()) + 1) for column in columns))
        self.rows = replace(rows[members], odds=sum_by(group, len(members), rows.odds))

    def _chance(self, where: Ints) -> Fraction:
        return Fraction(int(self.rows.odds[where].sum()), self.total)

    @cached_property
    def won(self) -> Ints:
        game, rows = self.game, self.rows
        if not game.won:
            members, group = classify(len(rows), ((n, game.players + 1) for n in (rows.right, rows.wrong)))
            return np.array([game.enough(rows.right[row], rows.wrong[row]) for row in members])[group]
        moves = [*map(game.timetable.final_moves, self.histories)]
        won = np.empty(len(rows), bool)
        for row, (deal, past) in enumerate(zip(rows.deal, rows.past, strict=True)):
            if not row % 5000:
                progress.step("Judging each game", row, len(rows))
            won[row] = has_won(game, self.deck.deal(deal), moves[past])
        return won

    def result(self) -> Tally:
        rows, won = self.rows, self.won
        by_count = sum_by(rows.right, self.game.players + 1, rows.odds).tolist()
        return Tally(
            deals=len(self.deck.odds),
            win=self._chance(won),
            fewest_right=int(rows.right.min()),
            right_counts={count: Fraction(odds, self.total) for count, odds in enumerate(by_count) if odds},
            any_wrong=self._chance(rows.wrong > 0),
            right=tuple(self.right),
            wrong=tuple(self.wrong),
            worst=self._example(int(rows.right.argmin())),
            losing=None if won.all() else self._example(int(won.argmin())),
        )

    def _example(self, row: int) -> Example:
        return Example(self.deck.deal(self.rows.deal[row]), self.falls[self.rows.fall[row]])


def _paired(
    left: Ints, lefts: Sequence[Any], right: Ints, rights: Sequence[Any], join: Callable[[Any, Any], T]
) -> tuple[Ints, list[T]]:
    """Two columns of indexes made one, with what its indexes now stand for."""
    members, group = classify(len(left), [(left, len(lefts)), (right, len(rights))])
    HISTORIES.check(len(members))
    pairs = zip(left[members].tolist(), right[members].tolist(), strict=True)
    return group, [join(lefts[one], rights[other]) for one, other in pairs]


def _marks(game: Game, player: int, options: Sequence[MoveChance]) -> Ints:
    """For each option and each hat: 1 if right, -1 if wrong, 0 for no guess."""
    palette = range(game.colors_per_player[player])
    marks = np.zeros((len(options), len(palette)), np.int8)
    for row, option in zip(marks, options, strict=True):
        if (named := named_colors(game, option.move)) is not None:
            row[:] = -1
            row[[palette.index(cast(int, color)) for color in named if color in palette]] = 1
    return marks


@dataclass(frozen=True)
class _Views:
    """One player's, each as a deal and a past. `of_row` gives the view of each row in `rows`."""

    player: int
    deals: Ints
    pasts: Ints
    rows: Ints | slice
    of_row: Ints


@dataclass(frozen=True)
class _Turn:
    """Asks the players of one turn about every view that they can have.

    `deals` and `pasts` have a row for each game that is being played.
    """

    game: Game
    deck: Deck
    deals: Ints
    pasts: Ints
    histories: Sequence[History]

    def answers(
        self, speakers: Sequence[Sequence[int]], helpers: Helpers
    ) -> Iterator[tuple[int, list[MixedMove], Ints]]:
        """Each speaker, their distinct answers, and each row's. Those who have spoken stay silent."""
        begun: deque[_Views] = deque()

        def batches() -> Iterator[ViewBatch]:
            for player in sorted(set().union(*speakers)):
                begun.append(views := self._views(player, np.array([player in those for those in speakers])))
                for start in range(0, len(views.deals), _BATCH):
                    pasts = views.pasts[start : start + _BATCH]
                    histories = {past: self.histories[past] for past in range(pasts[0], pasts[-1] + 1)}
                    hats = self.deck.hats.take(views.deals[start : start + _BATCH], axis=1)
                    yield ViewBatch(player, hats, pasts, histories)

        numbers: dict[tuple[MixedMove, type], int] = {}
        parts: list[Ints] = []
        for replies in helpers.replies(batches()):
            views = begun[0]
            renumbered = [
                numbers.setdefault((one, type(one[0].move)), len(numbers)) for one in replies.answers
            ]
            parts.append(np.array(renumbered, np.int32)[np.asarray(replies.chosen)])
            done = sum(map(len, parts))
            progress.step(f"Asking player {views.player} about each view", done, len(views.deals))
            if done == len(views.deals):
                answers, chosen = [answer for answer, _ in numbers], np.concatenate(parts)
                begun.popleft()
                answer_of_row = np.full(len(self.deals), len(answers), np.int32)
                answer_of_row[views.rows] = chosen[views.of_row]
                yield views.player, [*answers, _SILENCE], answer_of_row
                numbers, parts = {}, []

    def _views(self, player: int, asked: Ints) -> _Views:
        """In the order of their pasts."""
        game, hats = self.game, self.deck.hats
        rows = slice(None) if asked.all() else asked[self.pasts]
        deals, pasts = self.deals[rows], self.pasts[rows]
        is_whole_deck = np.array_equal(deals, np.arange(hats.shape[1]))
        dealt = slice(None) if is_whole_deck else deals

        def known() -> Iterator[tuple[Ints, int]]:
            yield pasts, len(self.histories)
            for other in game.seen_by(player):
                yield hats[other][dealt], game.colors_per_player[other]
            for other in range(game.players if game.hands is not None else 0):
                yield (hats[list(game.seen_by(other))] == game.hands).any(axis=0)[dealt], 2

        views, of_row = classify(len(deals), known())
        return _Views(player, deals[views], pasts[views], rows, of_row)
