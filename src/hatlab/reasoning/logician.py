"""The strategy of a perfect logician, who names a colour once it is the only one that fits what is known."""

from __future__ import annotations

from functools import lru_cache
from itertools import islice
from typing import Any

from hatlab.core.needs import Needs
from hatlab.hats.rules.game import COUNTS, ODDS, SEATS, TURNS, Game, Move
from hatlab.hats.rules.view import View
from hatlab.hats.symbolic.deals import Deals
from hatlab.hats.symbolic.view import silent
from hatlab.reasoning.stages import DiagramStage, Sight, reason_about, within_limits
from hatlab.reasoning.survey import speakers
from hatlab.runtime.errors import Declined
from hatlab.symbolic.python.flow import Fails
from hatlab.symbolic.space import Condition
from hatlab.symbolic.values import choice

_MOST_STAGES = 20_000
_ALL_AT_ONCE = Needs(
    "reasoning about every deal at once", *SEATS, *TURNS, *COUNTS, *ODDS, "hands", "guess_in", "won"
)


class Logician:
    """The strategy of naming your colour as soon as you know it, among players who all do the same.

    After a history that no deal could bring about among logicians, it stays silent. Where the rules
    forbid silence, the referee refuses it, as it would any strategy that passes.
    """

    __name__ = "logician"

    def __call__(self, me: View) -> int | None:
        cache = _cache_of(me.game.stand_in)
        with within_limits():
            possible = cache.stage_of(me).possible & cache.sight.showing(me.sees)
            fitting = (
                c for c in range(me.colors) if (possible & cache.sight.wears(me.index, c)).satisfiable()
            )
            colors = list(islice(fitting, 2))
        return colors[0] if len(colors) == 1 else None

    def moves_on(self, deals: Deals) -> list[dict[int, Any]]:
        """For each round or turn, the move made in it by each player asked, as a value of the deal."""
        game = deals.game
        game.require(_ALL_AT_ONCE, Declined)  # with moves of its own, a game may not allow theirs
        steps = game.timetable.length
        moves = [
            {player: _move(deals, player, speaks) for player, speaks in speaking.items()}
            for speaking in islice(speakers(deals), steps)
        ]
        if not game.may_pass:
            unsure = deals.space.any_of(silent(deals.space, move) for turn in moves for move in turn.values())
            if (unsure & deals.possible).satisfiable():
                raise Fails(unsure & deals.possible)
        return moves + [dict.fromkeys(game.timetable.called(step)) for step in range(len(moves), steps)]

    def __repr__(self) -> str:
        return self.__name__


logician = Logician()


def _move(deals: Deals, player: int, speaks: Condition) -> Any:
    game = deals.game
    named: list[tuple[Move, Condition]] = [
        (color if game.guesses == 1 else frozenset([color]), speaks & deals.wears(player, color))
        for color in range(game.colors_per_player[player])
    ]
    return choice(deals.space, [*named, (None, ~speaks)])


class _StageCache:
    """The stages met so far in one game, so that each is worked out once for all its views."""

    def __init__(self, deals: Deals) -> None:
        self.sight = Sight(deals)
        self._stages: dict[object, DiagramStage] = {}

    def stage_of(self, me: View) -> DiagramStage:
        stages = self._stages
        if len(stages) > _MOST_STAGES:
            stages.clear()
        if me.hands not in stages:
            stages[me.hands] = self.sight.opening(me.hands)
        stage = stages[me.hands]
        for turn in me.history:
            key = stage, tuple(turn.items())
            if key not in stages:
                stages[key] = stage.after(
                    {p: _color_in(move) for p, move in turn.items() if move is not None}
                )
            stage = stages[key]
        return stage


def _color_in(move: Any) -> int:
    return int(min(move) if isinstance(move, frozenset) else move)


@lru_cache(maxsize=1)
def _cache_of(game: Game) -> _StageCache:
    return reason_about(game, _StageCache)
