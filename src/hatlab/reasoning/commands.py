"""Who can work out what, when, and why?"""

import math
from collections.abc import Iterable
from functools import partial

from hatlab.core.puzzle import Puzzle, Settings
from hatlab.hats.rules.deals import read_deal
from hatlab.reasoning.announcements import eliminate
from hatlab.reasoning.dialogue import Dialogue
from hatlab.reasoning.results import DealSurvey, Deduction, DialogueAnswer
from hatlab.runtime.errors import InputError, brief, whole_number


def deduce_hats(
    puzzle: Puzzle,
    settings: Settings,
    *,
    hats: str | Iterable[int | str] | None = None,
    why: bool = False,
    depth: int | None = None,
    player: int | None = None,
    round: int | None = None,
) -> Deduction | DealSurvey:
    # A dialogue need not wait for the decision diagrams.
    from hatlab.reasoning.deduction import deduction, follow
    from hatlab.reasoning.stages import reason_about
    from hatlab.reasoning.survey import survey

    game = puzzle.settle(settings)[0]
    game.check_odds_are_known()
    if hats is None:
        options = {"depth": depth, "player": player, "round": round}
        given = [name for name, value in options.items() if value is not None]
        if given or why:
            raise InputError(f"--{given[0] if given else 'why'} explains one deal: name it with --hats")
        return reason_about(game, partial(survey, name=puzzle.name), twins=True)
    deal = read_deal(game, hats)
    levels = whole_number("depth", depth, 1) if depth is not None else math.inf if why else 1
    player = None if player is None else whole_number("player", player, 0, game.players - 1)
    round = None if round is None else whole_number("round", round, 1, game.rounds)
    return reason_about(
        game, lambda deals: deduction(follow(deals, deal), puzzle.name, levels, player, round)
    )


def deduce_dialogue(puzzle: Puzzle, settings: Settings, *, why: bool = False) -> DialogueAnswer:
    dialogue = puzzle.settle(settings)[0]
    if not isinstance(dialogue, Dialogue):
        raise InputError(f"{puzzle.name}: the function must return a Dialogue, not {brief(dialogue)}")
    return eliminate(dialogue, puzzle.name, why)
