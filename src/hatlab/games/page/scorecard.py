"""The requests of the scorecard: what a strategy is, what it is worth, and the best that any can do."""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from pydantic import create_model

from hatlab.core.controls import StrategyInfo
from hatlab.core.page import Name, Request, Shelf, ShownNumber
from hatlab.core.results import describe
from hatlab.core.strategy import Strategy
from hatlab.games.game import TeamGame, find_function
from hatlab.games.page.best import ShownBest, search
from hatlab.games.page.choice import Adapter, OfRules, OfStrategy, ScoreDetails
from hatlab.games.scoring.sampling import estimates
from hatlab.games.scoring.words import estimated
from hatlab.runtime import progress
from hatlab.runtime.errors import InputError, LimitError

_AT_ONCE_SECONDS = 2
_EXACT_SECONDS = 40
_SAMPLING_SECONDS = 2
_RUNS_FOR_A_LOSS = 200
_TRIALS = 20_000


class DescribeStrategy(OfRules):
    """A strategy's own words and its parameters."""

    strategy: Name

    def answer(self, shelf: Shelf) -> StrategyInfo:
        puzzle = self.find(shelf)
        written = find_function(puzzle, self.strategy).written
        return StrategyInfo.of(written, puzzle.find_strategy(self.strategy))


@dataclass(frozen=True)
class ShownEstimate:
    """`interval` holds the true value with 95% confidence."""

    mean: str
    interval: list[str] | None
    trials: int


@dataclass(frozen=True)
class ShownScore:
    """An `exact` value or an `estimate`: of the score if `scored`, and else of the chance of a win."""

    exact: ShownNumber | None
    estimate: ShownEstimate | None
    scored: bool
    details: ScoreDetails


class CheckStrategy(OfStrategy):
    """A strategy's value, and a run that it loses. A draft is an estimate."""

    seconds = 60
    slow = True

    def answer(self, shelf: Shelf) -> ShownScore:
        return score_of(self.adapter, *self.open_game(shelf))


def score_of(adapter: Adapter[Any], game: TeamGame[Any], strategy: Strategy) -> ShownScore:
    """The exact value, or an estimate where that is out of reach."""

    def exact(workers: int | None, seconds: float) -> ShownScore:
        found = game.score(strategy, workers=workers, seconds=seconds)
        value = ShownNumber.of(found.merit[0], scored=found.scored)
        return ShownScore(value, None, found.scored, adapter.details(game.rules, found))

    with contextlib.suppress(LimitError):
        return exact(1, _AT_ONCE_SECONDS)
    estimate = None
    with contextlib.suppress(InputError):  # an enemy has no odds. Any other mistake is met again below
        progress.offer(estimate := _estimate(adapter, game, strategy))
    try:
        return exact(None, _EXACT_SECONDS)
    except LimitError:
        if estimate:
            return estimate
        raise LimitError("at this size, the page can neither work out its value nor estimate it.") from None


def _estimate(adapter: Adapter[Any], game: TeamGame[Any], strategy: Strategy) -> ShownScore:
    until = time.monotonic() + _SAMPLING_SECONDS
    for found in estimates(game, strategy, _TRIALS, seed=0, workers=1):
        interval = [estimated(found, end) for end in found.interval] if found.interval else None
        shown = ShownEstimate(estimated(found, found.mean), interval, found.trials)
        if time.monotonic() > until:
            break
    lost = None if found.scored or found.mean == 1 else _some_loss(game, strategy)
    return ShownScore(None, shown, found.scored, ScoreDetails(lost and adapter.loss(lost)))


def _some_loss(game: TeamGame[Any], strategy: Strategy) -> Any:
    until = time.monotonic() + _SAMPLING_SECONDS
    seeds = takewhile(lambda _: time.monotonic() < until, range(_RUNS_FOR_A_LOSS))
    runs: Iterator[Any] = (game.play(strategy, seed) for seed in seeds)
    return next((run for run in runs if not run.won), None)


class FindBest(OfRules):
    """Bounds on the best value. Each draft has closer ones."""

    seconds = 60
    slow = True
    command = "solve"

    def answer(self, shelf: Shelf) -> ShownBest:
        rules = self.rules(puzzle := self.find(shelf))  # which refuses a game that the page cannot draw
        found = search(self, shelf, puzzle, self.adapter.settings(puzzle, self.params))
        return ShownBest.of(found, describe(found), self.adapter.why_best(rules, found))


def scorecard_routes(prefix: str, family: type[Any]) -> dict[str, type[Request]]:
    """These requests for one `family`: its subclass of `OfRules`, which sets the adapter."""
    kinds = {"strategy": DescribeStrategy, "check": CheckStrategy, "best": FindBest}
    return {
        f"{prefix}/{path}": create_model(kind.__name__, __base__=(family, kind), __doc__=kind.__doc__)
        for path, kind in kinds.items()
    }
