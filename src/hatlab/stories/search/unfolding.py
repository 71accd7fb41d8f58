"""Any story, unfolded into its tree. One that is far too large is refused soon."""

import math
import random
import time
from collections.abc import Generator, Hashable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from typing import NamedTuple

from hatlab.core.story import Player, Story
from hatlab.core.warden import Lot, Warden, size_of
from hatlab.runtime import progress
from hatlab.runtime.errors import LimitError
from hatlab.runtime.limits import about, time_left
from hatlab.runtime.workers import in_order
from hatlab.search.models.tree import Tree
from hatlab.stories.search.unfolder import DEPTH, POSITIONS, RUNS, Position, Unfolder
from hatlab.stories.states.nodes import choices_at

_PROBES, _PROBED_STEPS = 40, 200_000
_MARGIN = 4  # the estimate of the runs is rough
_JOBS = 64
_TRIAL_RUNS = 4_000, 60_000
"""How many runs are played before the work is foreseen: if they hardly merge, and if they do."""


def unfold(story: Story, scheduler: str | None = None) -> Tree:
    """Views are numbered as they are first met."""
    runs, answers = _Probe(story).estimates()
    if (least := runs if scheduler else answers) > _MARGIN * RUNS.most:  # runs with other answers never merge
        raise RUNS.passed(max(runs, least), estimated=True)
    if scheduler is not None:
        return _on_cluster(story, scheduler)

    def report(share: float) -> None:
        progress.step("Unfolding the story", share, 1)
        played, covered = unfolder.played, unfolder.covered
        if played < _TRIAL_RUNS[covered > 2 * played]:
            return
        left = (runs - covered) * played // covered
        if left > _MARGIN * RUNS.most:
            raise RUNS.passed(runs, estimated=True)
        if (seconds := left * (time.process_time() - started) / played) > _MARGIN * max(allowed, 5):
            would_fit = left <= RUNS.most and unfolder.size * left // played <= POSITIONS.most
            more_time = "Allow more time with --time-limit, or try" if would_fit else "Try"
            raise LimitError(
                f"the story has {about(runs)} runs, and unfolding them would take {about(round(seconds))} "
                f"seconds. {more_time} a smaller size"
            )

    unfolder, started, allowed = Unfolder(story, report), time.process_time(), time_left()
    try:
        return unfolder.unfold()
    except LimitError as error:
        note = unfolder.machine.note
        raise type(error)(f"{error}\n{note}") if note else error from None


_Start = tuple[int, ...]
"""The index at each of the first lots and questions of some runs."""


class _Split(NamedTuple):
    position: Position
    parts: "list[_Split | None]"


def _on_cluster(story: Story, scheduler: str) -> Tree:
    """The very tree that one process would make, with its views and nodes in the same order."""
    starts: list[_Start] = []

    def plan(start: _Start, wanted: float) -> _Split | None:
        if wanted > 1 and (choices := choices_at((position := planner.position_after(start)).state.node)):
            return _Split(position, [plan((*start, at), wanted / len(choices)) for at in choices])
        starts.append(start)
        return None

    def grafted(split: _Split | None, pieces: Iterator[Tree]) -> int:
        if split is None:
            return whole.graft(next(pieces))
        return whole.joined(split.position, [grafted(part, pieces) for part in split.parts])

    def arriving() -> Generator[list[Tree], None, None]:
        each = math.ceil(len(starts) / _JOBS)
        jobs = [starts[first : first + each] for first in range(0, len(starts), each)]
        for done, pieces in enumerate(in_order(partial(_pieces, story, jobs), len(jobs), None, scheduler)):
            progress.step("Unfolding the story", done, len(jobs))
            yield pieces

    whole, planner = Unfolder(story), Unfolder(story)
    with closing(arriving()) as jobs:
        grafted(plan((), _JOBS), chain.from_iterable(jobs))
    return whole.tree()


def _pieces(story: Story, jobs: list[list[_Start]], job: int) -> list[Tree]:
    return [Unfolder(story).unfold(start) for start in jobs[job]]


class _Probe(Warden):
    """Knuth's estimate of the number of runs: the product of the choices along a uniformly random one."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self._chance, self._runs, self._answers, self._depth = random.Random(0), 1, 1, 0

    def estimates(self) -> tuple[int, int]:
        """Of the runs, and of the ways to answer the questions of a run."""
        runs = answers = steps = done = 0
        while done < _PROBES and steps <= _PROBED_STEPS:
            self._runs, self._answers, self._depth = 1, 1, 0
            self.run()
            runs, answers, steps, done = (
                runs + self._runs,
                answers + self._answers,
                steps + self.steps,
                done + 1,
            )
        return runs // done, answers // done

    def _draw(self, lot: Lot) -> int:
        possible = choices_at(lot)
        self._runs, self._depth = self._runs * size_of(possible), self._depth + 1
        if self._depth > DEPTH.most:
            self.fail(DEPTH.passed())
        return possible[self._chance.randrange(size_of(possible))]

    def _choose(self, who: Player, name: str, options: Sequence[Hashable]) -> int:
        self._answers *= size_of(options)
        return self._draw(Lot(size_of(options)))
