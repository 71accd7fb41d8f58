"""A few sample runs before any long work. They show bad input at once, and give the size of the story."""

import math
import time
from collections import Counter
from typing import Self

from hatlab.core.story import Story
from hatlab.core.strategy import Strategy
from hatlab.runtime.clock import Stopwatch
from hatlab.stories.narration import Fall, Narrator, ScriptedWarden, from_seed
from hatlab.stories.results import StoryRun
from hatlab.stories.states.machine import fewest_orders

_RUNS = 24
_STEPS = 3_000
_SECONDS = 1


class Rehearsal:
    def __init__(self, story: Story, strategy: Strategy) -> None:
        self.story, self._strategy = story, strategy
        self._played: list[tuple[Narrator, StoryRun]] = []
        self.seconds_each = math.inf

    def play(self, fall: Fall, same_fall: Fall, seed: int | None = None) -> StoryRun:
        ScriptedWarden(self.story, self._strategy, same_fall).run()  # finds an endless run much sooner
        narrator, watch = Narrator(self.story, self._strategy, fall), Stopwatch()
        self._played.append((narrator, narrator.narrate(seed)))
        self.seconds_each = min(self.seconds_each, watch.seconds)
        return self._played[-1][1]

    def play_some(self) -> Self:
        until = time.monotonic() + _SECONDS
        for seed in range(_RUNS):
            self.play(from_seed(seed), from_seed(seed))
            steps = sum(narrator.steps for narrator, _ in self._played)
            if seed and (steps > _STEPS or time.monotonic() > until):  # the first run fills caches
                break
        return self

    @property
    def told_runs(self) -> list[StoryRun]:
        return [run for _, run in self._played]

    @property
    def first_steps(self) -> int:
        """The calls of the warden in a run, which is the same on any machine."""
        return self._played[0][0].steps

    @property
    def orders(self) -> int:
        """The story has at least so many states, since each order of a shuffle is one."""
        events = self.told_runs[0].events
        shuffles = [each.value for each in events if each.action == "shuffle" and type(each.value) is tuple]
        return max(map(fewest_orders, shuffles), default=1)

    @property
    def runs(self) -> int:
        """Knuth's estimate of the number of runs: the mean of the products of the choices along each."""
        tallies = (
            Counter(sum(map(bool, lot.odds)) if lot.odds else lot.count for lot in narrator.drawn)
            for narrator, _ in self._played
        )
        choices = [math.prod(ways**times for ways, times in tally.items()) for tally in tallies]
        return sum(choices) // len(choices)


def meets_an_enemy(story: Story, strategy: Strategy) -> bool:
    """Whether an enemy has a say in any of a few random runs. A rare enemy may be missed."""
    until = time.monotonic() + _SECONDS
    for seed in range(_RUNS):
        if any(
            event.action == "worst" for event in Narrator(story, strategy, from_seed(seed)).narrate().events
        ):
            return True
        if time.monotonic() > until:
            break
    return False
