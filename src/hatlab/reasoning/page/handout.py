"""A reasoning puzzle as a page to hand out, with every "why?" answered."""

from collections.abc import Sequence
from dataclasses import dataclass

from hatlab.core.handout import Handout
from hatlab.core.puzzle import Puzzle, Settings
from hatlab.games.game import find_function
from hatlab.games.page.handout import usual_strategies
from hatlab.hats.page import handout
from hatlab.hats.page.choice import drawable
from hatlab.hats.page.game import GameInfo
from hatlab.hats.rules.game import Deal, Game
from hatlab.hats.symbolic.deals import Deals
from hatlab.reasoning.commands import deduce_dialogue
from hatlab.reasoning.deduction import Whys, deduction, every_why, follow
from hatlab.reasoning.logician import logician
from hatlab.reasoning.page.routes import ShownDeduction, ShownDialogue, ShownExplanation, asked_in, explained
from hatlab.reasoning.results import Deduction
from hatlab.reasoning.stages import reason_about
from hatlab.runtime.errors import InputError


@dataclass(frozen=True)
class ExplainedDeal:
    """`whys` are by round and player, as in `2 0`."""

    deduction: ShownDeduction
    whys: dict[str, list[ShownExplanation]]


def of_dialogue(puzzle: Puzzle, strategies: Sequence[object], settings: Settings, seed: int) -> Handout:
    if strategies:
        raise InputError(f"{puzzle.name} is a dialogue, which takes no strategy")
    return Handout("dialogue", ShownDialogue.of(deduce_dialogue(puzzle, settings, why=True)))


def of_hats(puzzle: Puzzle, strategies: Sequence[object], settings: Settings, seed: int) -> Handout:
    """A hat game is a reasoning puzzle if only logicians play it, who hear each other and may stay silent."""
    playing = [find_function(puzzle, each).written for each in strategies or usual_strategies(puzzle)]
    settings_shown = settings.or_colors(puzzle.maker.shown_colors)
    game = drawable(puzzle.settle(settings_shown)[0]) if playing in ([], [logician]) else None
    if game is None or game.turns == "together" or game.moves or not game.may_pass:
        return handout.hand_out(puzzle, strategies, settings, seed)
    games = {turns: asked_in(game, turns) for turns in (game.turns, "rounds", "in-order")}
    held = handout.hold_deals(
        game,
        seed,
        lambda hats: {turns: _explained_deal(puzzle.name, each, hats) for turns, each in games.items()},
    )
    return Handout("logicians", GameInfo.of(puzzle, game), held)


def _explained_deal(name: str, game: Game, hats: Deal) -> ExplainedDeal:
    def work(deals: Deals) -> tuple[Whys, Deduction]:
        transcript = follow(deals, hats)
        return every_why(transcript), deduction(transcript, name)

    whys, found = reason_about(game, work)
    shown = {f"{round} {player}": explained(game, why) for (round, player), why in whys.items()}
    return ExplainedDeal(ShownDeduction.of(game, found), shown)
