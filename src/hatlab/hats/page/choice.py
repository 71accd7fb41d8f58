"""What the shared requests need to know of hat games, and how a request names one."""

import json
from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field

from hatlab.core.named_strategy import Function
from hatlab.core.page import Name, Shelf, ShownNumber, Strict, Whole
from hatlab.core.puzzle import Puzzle
from hatlab.games.page.choice import Adapter, OfRules, ScoreDetails
from hatlab.hats.page.pieces import at_random, counts_guesses, picked_strategy, rolls_in
from hatlab.hats.results import HatRun, Score
from hatlab.hats.rules.game import Game
from hatlab.hats.search.problem import fair
from hatlab.hats.search.saved.schema import PLAN
from hatlab.hats.search.strategies.plans import strategy_of
from hatlab.render.words import count, whole
from hatlab.runtime.errors import InputError, whole_number
from hatlab.runtime.limits import Limit
from hatlab.search.results import Bounded

_ADVICE = "The command line takes larger games."
PLAYERS = Limit("players to draw", 20, _ADVICE)
COLORS = Limit("colours to draw", 64, _ADVICE)
ROUNDS = Limit("rounds to show", 40, _ADVICE)


def drawable(game: Game) -> Game:
    if game.has_unknown_odds:
        raise InputError(
            "the weights hold an unknown, p, and the browser needs numbers. Give p a value in the file, "
            'as in p = "9/10", or get formulas from check and solve on the command line'
        )
    PLAYERS.check(game.players)
    COLORS.check(game.colors)
    ROUNDS.check(game.rounds)
    return game


def sized(puzzle: Puzzle, sizes: Mapping[str, str | int]) -> Game:
    return drawable(puzzle.settle(HATS.settings(puzzle, sizes))[0])


class _Hats(Adapter[Game]):
    kind = "hats"
    drawable = staticmethod(drawable)
    from_table = staticmethod(picked_strategy)

    def read_params(self, puzzle: Puzzle, typed: Mapping[str, str | int]) -> Mapping[str, int]:
        sizes = {name: whole_number(name, size, 0) for name, size in typed.items()}
        PLAYERS.check(sizes.get("players", 0))
        if any(size > COLORS.most for size in sizes.values()):
            raise InputError(f"a size on this page is at most {COLORS.most}. {_ADVICE}")
        return sizes

    def from_plan(self, game: Game, text: bytes) -> Function:
        PLAN.validate_json(text)
        return strategy_of(json.loads(text), game)

    def default_strategy(self) -> Function:
        return at_random

    def details(self, game: Game, found: Score) -> ScoreDetails:
        facts = {"deals, all counted": whole(found.deals)}
        if counts_guesses(game):
            facts["right on average"] = ShownNumber.of(found.expected_right).text
            facts["right at worst"] = str(found.fewest_right)
        return ScoreDetails(self.loss(found.losing_run) if found.losing_run else None, facts=facts)

    def why_best(self, game: Game, found: Bounded) -> str | None:
        return counting_argument(game, (found.evidence or {}).get("name"), found.most)

    def loss(self, run: HatRun) -> dict[str, object]:
        return {"hats": run.hats, "rolls": rolls_in(run)}


HATS = _Hats()


class GameKeys(Strict):
    """The keys of a puzzle file, from the page's form. `Game` checks what they mean."""

    players: Whole
    colors: Whole | list[Name] = 2
    weights: list[Annotated[str, Field(max_length=20)]] | None = None
    supply: list[Whole] | None = None
    at_least: list[Whole] | None = None
    hands: Whole | None = None
    sight: Literal["all", "line", "cycle", "none"] | list[list[Whole]] = "all"
    turns: Literal["together", "in-order", "rounds"] = "together"
    rounds: Whole | None = None
    passing: bool = False
    guesses: Whole = 1
    min_right: Whole | Literal["all", "all-but-one", "majority"] = 1
    max_right: Whole | None = None
    max_wrong: Whole | None = None


class OfGame(OfRules):
    """`puzzle` may also be the rules themselves. `params` sets sizes, such as `players`."""

    adapter = HATS

    puzzle: Name | GameKeys  # type: ignore[assignment]

    def find(self, shelf: Shelf) -> Puzzle:
        if not isinstance(self.puzzle, GameKeys):
            return super().find(shelf)
        PLAYERS.check(self.puzzle.players)
        return shelf.puzzle_of(Game(**self.puzzle.model_dump()))


def counting_argument(game: Game, theorem: object, upper: Fraction) -> str | None:
    """Why no strategy does better, in words for a pupil.

    It is given only for the plain cases of the `theorem`, and only if it comes to the bound that was proved.
    """
    colors, players, needed = game.colors, game.players, game.min_right
    is_plain = {*game.colors_per_player} == {colors} and game.guesses == 1 and needed > 0
    if theorem not in ("counting", "crowding", "first-guess") or not (is_plain and fair(game)):
        return None
    luck = (
        f"What a player sees says nothing about their own hat, so a guess is right just 1 time in {colors}, "
        "whatever the plan."
    )
    arguments = {}
    if needed == players and game.turns == "in-order":
        arguments[Fraction(1, colors)] = (
            f"Player 0 has heard nothing, and so is right just 1 time in {colors}. "
            "All must be right, so the team can do no better."
        )
    if game.turns == "together":
        arguments[Fraction(players, colors * needed)] = (
            f"{luck} So {count(colors * needed, 'deal')} bring at most {_guesses(players * needed, 'right')} "
            f"on average. Each win takes at least {needed}, so at most {players} of those deals can be won."
        )
    if game.turns == "together" and game.max_wrong == 0:
        wrong = needed * (colors - 1)
        arguments[Fraction(players, players + wrong)] = (
            f"{luck} A win takes {_guesses(needed, 'right')}, and so costs {_guesses(wrong, 'wrong')} in "
            f"other deals. Those deals are lost, and each has room for only {_guesses(players, 'wrong')}. "
            f"So for every {count(players, 'win')} there must be at least {count(wrong, 'loss', 'losses')}."
        )
    return arguments.get(upper)


def _guesses(number: int, kind: str) -> str:
    return f"{number} {kind} guess{'es' * (number != 1)}"
