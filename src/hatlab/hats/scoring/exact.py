"""The exact value of a hat strategy, by whichever engine suits the game.

A small game goes to the table, which calls the strategy once for each view. A larger one goes to the symbolic
interpreter, on decision diagrams or else on bitsets, and back to the table if that declines the code. The
referee then replays the worst game that the engine found, and must agree with it.
"""

import math
import time
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import TypeVar

from hatlab.core.strategy import Strategy
from hatlab.hats.results import Chances, Method, Score, size_of_game
from hatlab.hats.rules.game import Game
from hatlab.hats.rules.referee import observations
from hatlab.hats.scoring import bitsets, diagrams
from hatlab.hats.scoring.narration import Tally, replay
from hatlab.hats.scoring.sampling import rehearse
from hatlab.hats.scoring.table import engine as table
from hatlab.hats.scoring.table.deck import DEALS, most_deals
from hatlab.runtime.errors import Declined, InputError, LimitError, unknown
from hatlab.runtime.limits import Limit, time_left

T = TypeVar("T")

OBSERVATIONS = Limit(
    "hats seen and moves heard in one game, for an exact value",
    20_000_000,
    "Try fewer players or rounds, or estimate the value with simulate",
)

_SECONDS_A_VIEW = 4e-6
_QUICK_SECONDS = 0.02
_PATIENCE_SECONDS = 120


def score(
    game: Game, strategy: Strategy, method: str | None = None, workers: int = 1, seconds: float = math.inf
) -> Score:
    """`method` forces an engine. Work that is likely to take more than `seconds` is refused."""
    by_table = partial(table.tally, workers=workers)
    return confirmed(
        game, strategy, *by_either_engine(game, strategy, method, by_table, _symbolically, seconds)
    )


def by_either_engine(
    game: Game,
    strategy: Strategy,
    method: str | None,
    by_table: Callable[[Game, Strategy], T],
    on_diagrams: Callable[[Game, Strategy, float], T],
    seconds: float = math.inf,
) -> tuple[Method, T]:
    """The engine that suits, and its answer."""
    if method not in (None, "table", "symbolic"):
        raise unknown("method", method, ["table", "symbolic"])
    OBSERVATIONS.check(observations(game))
    deals = most_deals(game)
    table_seconds = deals * game.players * _SECONDS_A_VIEW if deals <= DEALS.most else math.inf
    if method == "table" or (method is None and table_seconds < _QUICK_SECONDS):
        try:
            return "table", by_table(game, strategy)
        except LimitError:
            if method:
                raise
            table_seconds = math.inf  # few deals, but too many rolls
    rehearse(game, strategy)
    try:
        allowed = min(math.inf if method else 1 + table_seconds / 4, _patience(), seconds)
        return "symbolic", on_diagrams(game, strategy, allowed)
    except Declined as declined:
        why = f"the symbolic engine declined: {declined}"
    if method:
        raise LimitError(f"{why}. Try --method table, or estimate the value with simulate")
    if table_seconds > seconds:
        raise LimitError(f"a table would take over {seconds} seconds, and {why}")
    try:
        return "table", by_table(game, strategy)
    except LimitError as error:
        raise LimitError(f"{error}\nA table was needed because {why}") from None


def _symbolically(game: Game, strategy: Strategy, seconds: float) -> Tally:
    """On diagrams, unless they prove so slow that bitsets are likely to be quicker."""
    on_bitsets, started = bitsets.likely_seconds(game, strategy), time.monotonic()
    first_try = min(seconds, 1 + on_bitsets / 8)
    try:
        return diagrams.tally(game, strategy, first_try)
    except Declined:
        if math.isinf(on_bitsets) or time.monotonic() - started < first_try:
            raise
    try:
        return bitsets.tally(game, strategy, 4 * seconds)  # their time can be foreseen, so they get longer
    except Declined:
        if first_try == seconds:
            raise
    return diagrams.tally(game, strategy, seconds)


def _patience() -> float:
    """Diagrams can grow for a very long time before they are too large, so by default they get a while."""
    return _PATIENCE_SECONDS if math.isinf(time_left()) else math.inf


def confirmed(game: Game, strategy: Strategy, method: Method, tally: Tally) -> Score:
    worst = replay(game, strategy, tally.worst)
    losing = replay(game, strategy, tally.losing) if tally.losing else None
    if worst.right.count(True) != tally.fewest_right or (losing and losing.won):
        raise InputError(
            f"{strategy.name}: the referee replayed a game that the {method} engine found, and it went "
            "otherwise. The strategy, or a function of the game, keeps state between calls or has "
            "randomness of its own; use me.roll for chance. If neither does, this is a bug in hatlab"
        )
    return Score(
        strategy=strategy.name,
        settings=size_of_game(game),
        deals=tally.deals,
        win=tally.win,
        expected_right=sum(tally.right, Fraction(0)),
        fewest_right=tally.fewest_right,
        losing_deal=losing.hats if losing else None,
        method=method,
        expected_wrong=sum(tally.wrong, Fraction(0)),
        any_wrong=tally.any_wrong,
        right_counts=tally.right_counts and dict(sorted(tally.right_counts.items())),
        by_player=tuple(
            Chances(right, wrong, 1 - right - wrong)
            for right, wrong in zip(tally.right, tally.wrong, strict=True)
        ),
        losing_run=losing,
        game=game,
    )
