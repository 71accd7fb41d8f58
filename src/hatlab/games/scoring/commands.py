"""`show STRATEGY`, `check`, `play`, `simulate` and `compare` for any team game. They run inside a worker."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from hatlab.core.family import StrategyCode
from hatlab.core.keys import choose_seed
from hatlab.core.named_strategy import values_of
from hatlab.core.puzzle import Puzzle, Settings
from hatlab.core.references import is_named
from hatlab.core.results import Result
from hatlab.core.strategy import Strategy
from hatlab.games.game import TeamGame, find_function, game_class, open_strategies, open_strategy
from hatlab.games.scoring.results import Estimate, ExactScore, TeamRanking
from hatlab.games.scoring.sampling import DEFAULT_TRIALS, estimates
from hatlab.runtime import progress
from hatlab.runtime.errors import InputError, LimitError, LostError, whole_number

_QUICK_SECONDS = 10
"""`compare` estimates a strategy whose exact value is likely to take longer than this."""


def show(puzzle: Puzzle, strategy: Any, settings: Settings) -> StrategyCode:
    named = find_function(puzzle, strategy)
    is_saved = is_named(strategy) and puzzle.find_strategy(strategy).suffix != ".py"
    rules = game_class(puzzle).settle(puzzle, named, settings)[0].saved_rules if is_saved else None
    return StrategyCode(named.name, named.written, values_of(named), rules)


def check(
    puzzle: Puzzle,
    strategy: object,
    settings: Settings,
    *,
    method: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Result:
    game, opened = open_strategy(puzzle, strategy, settings)
    return game.check(opened, method, workers, scheduler)


def play(
    puzzle: Puzzle,
    strategy: object,
    settings: Settings,
    *,
    hats: str | Iterable[int | str] | None = None,
    lots: str | Iterable[int] | None = None,
    seed: int | None = None,
) -> Result:
    runs = {"hats": hats, "lots": lots}
    given = runs.pop(game_class(puzzle).run_option)
    for option, value in runs.items():
        if value is not None:
            raise InputError(f"--{option} does not apply to play on {puzzle.family.noun}")
    game, opened = open_strategy(puzzle, strategy, settings)
    return game.play(opened, seed, given)


def simulate(
    puzzle: Puzzle,
    strategy: object,
    settings: Settings,
    *,
    trials: int = DEFAULT_TRIALS,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Estimate:
    trials, seed = whole_number("the number of trials", trials, 1), choose_seed(seed)
    for found in estimates(*open_strategy(puzzle, strategy, settings), trials, seed, workers, scheduler):
        progress.offer(found)
    return found


def compare(
    puzzle: Puzzle,
    strategies: Sequence[object],
    settings: Settings,
    *,
    trials: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> TeamRanking[Any]:
    """Each value is exact if that is quick, and otherwise an estimate. `trials` asks for estimates only.

    A strategy that is past a limit is listed as skipped, as is a built-in one that does not fit the game.
    """
    wanted = DEFAULT_TRIALS if trials is None else whole_number("the number of trials", trials, 1)
    chosen = choose_seed(seed)
    own_file = [puzzle.reference.path] if puzzle.reference else []
    if not (entrants := strategies or [*(puzzle.own_strategies or puzzle.general_strategies)] or own_file):
        raise InputError("name the strategies to compare")
    opened = open_strategies(puzzle, entrants, settings)
    found: dict[int, ExactScore | Estimate] = {}
    failures: dict[str, Exception] = {}

    def values(game: TeamGame[Any], strategy: Strategy) -> Iterator[ExactScore | Estimate]:
        if trials is None and (score := _exact_if_quick(game, strategy, workers, scheduler)):
            return iter([score])
        return estimates(game, strategy, wanted, chosen, workers, scheduler)

    def ranking(begun: int) -> TeamRanking[Any]:
        results = sorted(found.values(), key=lambda each: each.merit, reverse=True)
        skipped = {name: str(error) for name, error in failures.items()}
        # Any seed repeats a ranking that is all exact, so its JSON need not change from call to call.
        named = chosen if seed is not None or any(each.trials for each in results) else 0
        notes = (f"It was stopped before {each.name} had a value." for _, each in opened[begun:])
        return game_class(puzzle).ranking(tuple(results), skipped, wanted, named, tuple(notes))

    for place, (game, strategy) in enumerate(opened):
        try:
            for found[place] in values(game, strategy):
                progress.offer(ranking(place + 1))
        except (InputError, LimitError) as error:
            if isinstance(error, LostError) or (strategies and isinstance(error, InputError)):
                raise
            found.pop(place, None)
            failures[strategy.name] = error
    if not found:
        raise next(iter(failures.values()))
    return ranking(len(opened))


def _exact_if_quick(
    game: TeamGame[Any], strategy: Strategy, workers: int | None, scheduler: str | None
) -> ExactScore | None:
    """A game that cannot be sampled is given as long as `check` would take."""
    progress.step(f"Checking {strategy.name}")
    try:
        return game.score(strategy, None, workers, scheduler, _QUICK_SECONDS)
    except LostError:
        raise
    except LimitError:
        return None if game.can_sample(strategy) else game.score(strategy, None, workers, scheduler)
