"""A hat game as a team game."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from hatlab.core.keys import choose_seed
from hatlab.core.named_strategy import Function, Named
from hatlab.core.puzzle import Puzzle, Settings
from hatlab.core.results import Result
from hatlab.core.sizes import Size
from hatlab.core.strategy import Strategy
from hatlab.games.game import Sampler, TeamGame
from hatlab.games.scoring.results import Estimate
from hatlab.hats.family import OnGraph
from hatlab.hats.results import HatEstimate, HatRanking, HatRun, Score, size_of_game
from hatlab.hats.rules.deals import read_deal
from hatlab.hats.rules.game import Game
from hatlab.hats.scoring import exact, sampling
from hatlab.runtime.errors import InputError
from hatlab.runtime.workers import count_workers


class HatGame(TeamGame[Game]):
    run_option = "hats"
    ranking = HatRanking

    @staticmethod
    def read_saved(puzzle: Puzzle, path: Path) -> Function:
        from hatlab.hats.search.saved.records import read_strategy

        make = puzzle.maker.make
        return read_strategy(path, make.graph if isinstance(make, OnGraph) else None)

    @classmethod
    def settle(cls, puzzle: Puzzle, named: Named, settings: Settings) -> tuple[Self, Strategy]:
        """A solved strategy supplies the colours and guesses on a graph, and refuses any other game."""
        if isinstance(puzzle.maker.make, OnGraph):
            settings = settings.or_colors(getattr(named.written, "made_for_colors", None))
            if (guesses := getattr(named.written, "made_for_guesses", 1)) != 1:
                settings = replace(settings, params={"guesses": guesses, **(settings.params or {})})
        game, strategy = super().settle(puzzle, named, settings)
        if fits := getattr(named.written, "fits", None):
            fits(game.rules)
        return game, strategy

    @property
    def size(self) -> Size:
        return size_of_game(self.rules)

    def play(self, strategy: Strategy, seed: int | None, given: Any = None) -> HatRun:
        self.rules.check_odds_are_known()
        hats = None if given is None else read_deal(self.rules, given)
        run = sampling.play_once(self.rules, strategy, hats, choose_seed(seed))
        by_chance = hats is None or any(step.rolls for step in run.steps)
        return run if by_chance else replace(run, seed=None)

    def score(
        self,
        strategy: Strategy,
        method: str | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        seconds: float = math.inf,
    ) -> Score:
        """The exact engines use this machine alone."""
        self.rules.check_odds_are_known()
        return exact.score(self.rules, strategy, method, count_workers(workers), seconds)

    def check(
        self, strategy: Strategy, method: str | None, workers: int | None, scheduler: str | None
    ) -> Result:
        if scheduler is not None:
            raise InputError("--scheduler does not apply to check on a hat game")
        if not self.rules.has_unknown_odds:
            return self.score(strategy, method, workers)
        from hatlab.hats.odds.scoring import score  # SymPy is slow to import

        return score(self.rules, strategy, method, count_workers(workers))

    def sampler(self, strategy: Strategy) -> Sampler:
        self.rules.check_odds_are_known()
        return sampling.sampler(self.rules, strategy)

    def estimate(self, common: Estimate, sample: sampling.HatSample) -> HatEstimate:
        return sample.estimate(self.rules, common)
