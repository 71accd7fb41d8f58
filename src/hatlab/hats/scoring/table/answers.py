"""Calling a strategy on a batch of one player's views. This is the inner loop of the table engine.

A call that rolls dice is repeated for every way in which they can fall, and so gives each move a chance.
"""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from hatlab.core.strategy import Strategy
from hatlab.core.tapes import every_roll
from hatlab.hats.rules.game import Game, Move
from hatlab.hats.rules.moves import own_moves
from hatlab.hats.rules.referee import as_move, ask, fault
from hatlab.hats.rules.view import Heard, Sees, View, heard_by, raised_hands
from hatlab.hats.scoring.table.deck import Ints, classify
from hatlab.runtime.limits import Limit

ROLLS = Limit("rolls in one call of a strategy", 200, "If it rolls until it succeeds, use simulate")
FALLS = Limit("ways for the rolls of one call to fall", 100_000, "Estimate the value with simulate")

History = tuple[Heard, ...]

_LONGEST_RUN = 128
_SIMPLE = frozenset({int, bool, str, type(None)})


@dataclass(frozen=True)
class MoveChance:
    """A move, its chance, and one fall of the rolls that leads to it."""

    move: Move
    chance: Fraction = Fraction(1)
    rolls: tuple[int, ...] = ()


MixedMove = tuple[MoveChance, ...]


@dataclass(frozen=True)
class ViewBatch:
    """Views, each given as a column of `hats` and a key of `histories`. Like ones come together."""

    player: int
    hats: Ints
    pasts: Ints
    histories: Mapping[int, History]


@dataclass(frozen=True)
class Replies:
    """The distinct answers, in the order in which they came, and which of them goes with each view."""

    answers: list[MixedMove]
    chosen: array[int]


class Asker:
    """Pure code can neither keep nor change its `me`, so it is given the same one with other hats in it."""

    def __init__(self, game: Game, strategy: Strategy, is_pure: bool) -> None:
        self._game, self._strategy, self._is_pure = game, strategy, is_pure
        self._rolled = 0

    def replies(self, batch: ViewBatch) -> Replies:
        """This is `referee.ask` for each view, with all that views share taken out of the loop."""
        game, strategy, player, dice = self._game, self._strategy, batch.player, self._zero
        call, has_own_moves = strategy.call, bool(game.moves)
        needs_new_view = has_own_moves or not self._is_pure  # an own move could hold on to the view
        sees = Sees(dict.fromkeys(game.seen_by(player), 0))
        show = dict.update.__get__(sees)  # its own `update` refuses
        answers: list[MixedMove] = []
        numbers: dict[object, int] = {}
        known: dict[object, int] = {}  # answers that are the same legal move on every view
        chosen: list[int] = []
        last_past, choices, self._rolled = -1, None, 0
        for past, hands, first_hats, endings in _runs(game, batch):
            if past != last_past:
                last_past, history = past, batch.histories[past]
                heard, round = heard_by(game, player, history), game.timetable.round_of(len(history))
            show(first_hats)
            me = View(game, player, sees, heard, history, round, hands, dice)
            for last_hats in endings:
                show(last_hats)
                if needs_new_view:
                    me = View(game, player, Sees(sees), heard, history, round, hands, dice)
                if has_own_moves:
                    choices = own_moves(me)
                try:
                    answer = call(me)
                except (Exception, SystemExit) as error:
                    raise fault(error, me) from None
                is_simple = type(answer) in _SIMPLE and not self._rolled
                if is_simple and answer in known:
                    chosen.append(known[answer])
                    continue
                move = as_move(strategy, game, player, answer, choices, me)
                key: object = type(move), move
                if self._rolled:
                    key = self._over_rolls((game, player, Sees(sees), heard, history, round, hands))
                if key not in numbers:
                    numbers[key] = len(answers)
                    answers.append(key if self._rolled else (MoveChance(move),))  # type: ignore[arg-type]
                chosen.append(numbers[key])
                self._rolled = 0
                if is_simple and not has_own_moves:
                    known[answer] = numbers[key]
        return Replies(answers, array("i", chosen))

    def _zero(self, sides: int) -> int:
        self._rolled += 1
        ROLLS.check(self._rolled)
        return 0

    def _over_rolls(self, view: tuple[Game, int, Sees, Heard, History, int, tuple[bool, ...]]) -> MixedMove:
        def run(roll: Callable[[int], int]) -> Move:
            dice = [1]

            def counted(sides: int) -> int:
                dice.append(sides)
                return self._zero(sides) + roll(sides)

            self._rolled = 1
            move = ask(self._strategy, View(*view, counted))
            ROLLS.check(self._rolled)  # out here, where the strategy cannot catch it
            FALLS.check(max(dice))
            return move

        options: dict[object, MoveChance] = {}
        for falls, (move, rolls, one_in) in enumerate(every_roll(run)):
            if falls >= FALLS.most:
                raise FALLS.passed()
            before = options.get((type(move), move), MoveChance(move, Fraction(0), rolls))
            options[type(move), move] = MoveChance(move, before.chance + Fraction(1, one_in), before.rolls)
        return tuple(options.values())


def _runs(game: Game, batch: ViewBatch) -> Iterator[tuple[int, tuple[bool, ...], Any, list[dict[int, int]]]]:
    """Views in a row that share a past, hands and the first hats. Each has its own last few hats."""
    seen, hats, size = game.seen_by(batch.player), batch.hats, len(batch.pasts)
    few = 0 if game.hands is not None else int(math.log(_LONGEST_RUN, game.colors + 0.1))
    first, last = list(seen[: max(len(seen) - few, 0)]), list(seen[max(len(seen) - few, 0) :])
    examples, ending_of = classify(size, ((hats[other], game.colors) for other in last))
    distinct = [dict(zip(last, row, strict=True)) for row in hats[:, examples][last].T.tolist()]
    endings = [*map(distinct.__getitem__, ending_of.tolist())]
    changes = np.diff(batch.pasts) != 0
    for row in hats[first] if game.hands is None else hats:
        changes |= row[1:] != row[:-1]
    starts = [0, *(np.flatnonzero(changes) + 1).tolist()]
    runs = zip(
        starts, [*starts[1:], size], batch.pasts[starts].tolist(), hats[:, starts].T.tolist(), strict=True
    )
    for start, end, past, deal in runs:
        first_hats = zip(first, map(deal.__getitem__, first))  # noqa: B905 - strict is slow
        yield past, raised_hands(game, deal), first_hats, endings[start:end]
