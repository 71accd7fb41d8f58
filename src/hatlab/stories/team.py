"""A story as a team game, with the warden that plays its random runs."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from hatlab.core.keys import choose_seed
from hatlab.core.named_strategy import Function
from hatlab.core.puzzle import Puzzle
from hatlab.core.sizes import Size, size_from
from hatlab.core.story import Score, Story
from hatlab.core.strategy import Strategy
from hatlab.core.warden import Lot
from hatlab.games.game import Sampler, TeamGame
from hatlab.games.scoring.results import Estimate, Sample
from hatlab.runtime.errors import InputError
from hatlab.stories import exact
from hatlab.stories.narration import GivenLots, by_chance, from_seed, read_lots
from hatlab.stories.rehearsal import Rehearsal, meets_an_enemy
from hatlab.stories.results import StoryEstimate, StoryRanking, StoryRun, StoryScore
from hatlab.stories.states.inlining import InliningWarden

_NO_ODDS = (
    "an enemy's worst choice has no odds, so it cannot be sampled. Use check, at a size that it can manage, "
    "or write warden.pick in place of warden.worst to estimate the value against chance"
)
_BATCH_STEPS = 200_000
_INLINED_BATCH_STEPS = 5_000_000


class StoryGame(TeamGame[Story]):
    run_option = "lots"
    ranking = StoryRanking

    @staticmethod
    def read_saved(puzzle: Puzzle, path: Path) -> Function:
        from hatlab.stories.search.saved import read_strategy

        return read_strategy(path)

    @property
    def size(self) -> Size:
        return size_from(self.rules.params)

    @property
    def saved_rules(self) -> Story:
        """The saved table itself says for which parameters it was found."""
        return replace(self.rules, params={})

    def play(self, strategy: Strategy, seed: int | None, given: Any = None) -> StoryRun:
        rehearsal = Rehearsal(self.rules, strategy)
        if given is None:
            seed = choose_seed(seed)
            run = rehearsal.play(from_seed(seed), from_seed(seed), seed)
        elif seed is not None:
            raise InputError("give --lots or --seed, not both: the lots leave nothing to chance")
        else:
            run = rehearsal.play(lots := GivenLots(numbers := read_lots(given)), GivenLots(numbers))
            lots.check_all_used()
        return run if run.lots else replace(run, seed=None)

    def score(
        self,
        strategy: Strategy,
        method: str | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        seconds: float = math.inf,
    ) -> StoryScore:
        return exact.score(self.rules, strategy, method, workers, scheduler, seconds)

    def can_sample(self, strategy: Strategy) -> bool:
        return not meets_an_enemy(self.rules, strategy)

    def sampler(self, strategy: Strategy) -> Sampler:
        steps_in_a_run = Rehearsal(self.rules, strategy).play_some().first_steps + 1
        steps = _INLINED_BATCH_STEPS if SamplingWarden(self.rules, strategy).can_inline() else _BATCH_STEPS
        return Sampler(steps // steps_in_a_run, partial(_play, self.rules, strategy))

    def estimate(self, common: Estimate, sample: Sample) -> StoryEstimate:
        return StoryEstimate(**vars(common))


class SamplingWarden(InliningWarden):
    def __init__(self, story: Story, strategy: Strategy) -> None:
        super().__init__(story, strategy)
        self._chance = random.Random()
        self._fall = by_chance(self._chance)

    def scores(self, seed: str, trials: int) -> list[Score]:
        self._chance.seed(seed)
        self._shuffler = np.random.default_rng(self._chance.getrandbits(128))
        return [self.run() for _ in range(trials)]

    def _draw(self, lot: Lot) -> int:
        if lot.hostile:
            self.fail(InputError(_NO_ODDS))
        return self._fall(lot)

    def _order(self, count: int) -> Sequence[int]:
        order: list[int] = self._shuffler.permutation(count).tolist()
        return order


def _play(story: Story, strategy: Strategy, seed: str, trials: int) -> Sample:
    warden = SamplingWarden(story, strategy)
    scores = warden.inlined_if_possible(partial(warden.scores, seed, trials))
    runs: dict[tuple[Score, Score], int] = {(score, 1): times for score, times in Counter(scores).items()}
    return replace(Sample.of(runs, scored=any(type(score) is not bool for score in scores)), opening=scores)
