"""The strategies that a handout holds, each with its value and a run that it loses."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import replace

from hatlab.core.handout import HeldStrategy
from hatlab.core.puzzle import Puzzle, Settings
from hatlab.core.strategy import Strategy
from hatlab.games.game import open_strategies
from hatlab.games.page.choice import Adapter, Rules
from hatlab.games.page.scorecard import score_of
from hatlab.runtime.errors import InputError, LimitError


def usual_strategies(puzzle: Puzzle) -> Sequence[object]:
    """Those that a handout holds if the teacher names none. The shortest comes first, as the plainest."""
    with contextlib.suppress(InputError):
        return [puzzle.sole_strategy()]
    own = puzzle.own_strategies
    return sorted(own, key=lambda name: len(own[name].text()))


def open_teams(
    adapter: Adapter[Rules],
    replay: Callable[..., object],
    puzzle: Puzzle,
    strategies: Sequence[object],
    settings: Settings,
) -> tuple[list[tuple[Rules, Strategy]], list[HeldStrategy], list[str]]:
    """Each strategy with its rules, what the page reveals of each, and notes for the teacher.

    `replay` plays a lost run, given the rules, the strategy and the fields of the score's `loss`.
    """
    planned = strategies or usual_strategies(puzzle)
    entrants = planned or [adapter.default_strategy()]
    teams, shown = [], []
    notes = [] if planned else ["No strategy was named, so the players on the page answer at random."]
    for given, (game, strategy) in zip(entrants, open_strategies(puzzle, entrants, settings), strict=True):
        rules = adapter.drawable(game.rules)
        held = HeldStrategy.of(puzzle, given, strategy.name, strategy.function, strategy.params)
        held = replace(held, planned=bool(planned))
        try:
            score = score_of(adapter, game, strategy)
            lost = score.details.loss
            held = replace(held, worth=score, loss=lost and replay(rules, strategy, **lost))
        except LimitError as error:
            notes.append(f"The page gives no value for {held.name}: {str(error).rstrip('.')}.")
        except InputError as error:
            if strategies or len(entrants) == 1:
                raise
            notes.append(f"Left out: {error}.")
            continue
        teams.append((rules, strategy))
        shown.append(held)
    if not teams:
        raise InputError("\n".join([f"no built-in strategy suits {puzzle.name}. Name your own", *notes]))
    return teams, shown, notes
