"""Sampled runs of a game, on which candidates are scored. A seed fixes a run's luck for every candidate.

`Trees` scores thousands of candidates at once, on arrays. It needs every way in which a run can be played,
so it suits only tiny games. `PlainRuns` runs one candidate's Python at a time, at any size.
"""

import math
import random
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from hatlab.runtime.errors import HatlabError
from hatlab.runtime.limits import Limit
from hatlab.synthesis import Playable
from hatlab.synthesis.candidates import Batch, Features, Floats

QUESTIONS = Limit("questions in one run, in the search for a rule", 25_000)
OPTIONS = Limit("options at one question, in the search for a rule", 5_000)

VIEWS = 160
_MOST_STEPS = 1_000_000

_FEW = 3


class Survey(NamedTuple):
    """What random play shows of a game: some views, and the size of one run and of its whole tree.

    A `cost` is in about a microsecond. Budgets count these, so the same seed always gives the same rule.
    """

    game: Playable
    views: list[Any]
    questions: float
    cost: float
    leaves: float


def survey(game: Playable, seed: int) -> Survey:
    """Each run leans to a favourite option, so that runs in which all wait, or all go on, are met too.

    The number of leaves is Knuth's estimate: one over the chance of a run's choices.
    """
    chance, views = random.Random(seed), list[Any]()
    leaves, played, asked, product = 0.0, 0, 0, 1.0

    def decide(me: Any, options: Sequence[Any]) -> int:
        nonlocal product, asked
        asked += 1
        if options[OPTIONS.most : OPTIONS.most + 1] or asked > QUESTIONS.most:
            raise (QUESTIONS if asked > QUESTIONS.most else OPTIONS).passed()
        views.append(me)
        if len(views) > VIEWS:  # Reservoir sampling keeps each view with the same chance.
            views[min(chance.randrange(asked), VIEWS)] = me
            views.pop()
        count = len(options)
        choice = favourite % count if chance.random() < lean else chance.randrange(count)
        product = min(product / ((1 - lean) / count + lean * (choice == favourite % count)), 1e100)
        return choice

    while played < 60 and asked < 10 * VIEWS:
        favourite, lean, product = chance.choice([0, -1]), chance.choice([0, 0, 0.6, 0.9]), 1.0
        game.play(chance.getrandbits(32), decide)
        leaves, played = leaves + product, played + 1
    chance.shuffle(views)
    questions = asked / played
    sizes = [len(str(game.key(me))) for me in views[:20]] or [0]
    return Survey(
        game, views, questions, 20 + questions * (10 + sum(sizes) / len(sizes) / 20), leaves / played
    )


class PlainRuns:
    def __init__(self, survey: Survey, seed: int) -> None:
        self.game, self.seed, self.cost = survey.game, seed, survey.cost

    def scores(self, guesses: Sequence[Callable[[Any], Any]], runs: range) -> Floats:
        """A row for each strategy. One that breaks a rule of the game scores minus infinity."""
        return np.array([self._scores(guess, runs) for guess in guesses], float)

    def _scores(self, guess: Callable[[Any], Any], runs: range) -> list[Any]:
        def decide(me: Any, options: Sequence[Any]) -> int:
            return options.index(guess(me))

        try:
            return [self.game.play(self.seed + run, decide) for run in runs]
        except (HatlabError, TypeError, ValueError, LookupError, ArithmeticError):
            return [-math.inf] * len(runs)


class Trees:
    """A node is a question or an end. The children of a question are numbered in a row."""

    def __init__(self, survey: Survey, seed: int, features: Features) -> None:
        self.game, self.seed, self.features = survey.game, seed, features
        self.cost = 0.2 * survey.questions
        self.leaves = 0
        self._roots: list[int] = []
        self._view: list[int] = []
        self._first_child: list[int] = []
        self._score: list[float] = []
        self._numbers: dict[Hashable, int] = {}

    @property
    def runs(self) -> int:
        return len(self._roots)

    def grow(self, leaves: float, most_runs: int) -> None:
        """Add whole runs, until there are about this many leaves."""
        with suppress(HatlabError):  # A shrunken story may break on answers that the survey never gave.
            while self.leaves < leaves and self.runs < most_runs and self._unfold(3 * leaves):
                pass
        self._arrays = np.array(self._roots), np.array(self._view), np.array(self._first_child)
        self._scores = np.array(self._score)

    def _unfold(self, most_leaves: float) -> bool:
        """Depth first. Each play follows a waiting path, and then takes the first option to the end."""
        root = node = self._add(1)
        waiting: list[tuple[int, tuple[int, ...]]] = [(root, ())]

        def decide(me: Any, options: Sequence[Any]) -> int:
            nonlocal node
            made.append(path[len(made)] if len(made) < len(path) else 0)
            if len(made) > len(path):
                if (key := self.game.key(me)) not in self._numbers:
                    self._numbers[key] = self.features.add(me, options)
                self._view[node], self._first_child[node] = (
                    self._numbers[key],
                    (first := self._add(len(options))),
                )
                waiting.extend((first + choice, (*made[:-1], choice)) for choice in range(1, len(options)))
                node = first
            return made[-1]

        while waiting:
            if self.leaves + len(waiting) > most_leaves:
                return False
            (node, path), made = waiting.pop(), list[int]()
            score = self.game.play(self.seed + self.runs, decide)
            self._score[node] = float(score)
            self.leaves += 1
        self._roots.append(root)
        return True

    def _add(self, nodes: int) -> int:
        self._view += [-1] * nodes
        self._first_child += [0] * nodes
        self._score += [0.0] * nodes
        return len(self._view) - nodes

    def scores(self, batch: Batch, runs: range) -> Floats:
        """A row for each candidate. All of them walk down the trees together, a question at a time."""
        roots, view, first_child = self._arrays
        step = max(1, _MOST_STEPS // len(runs))
        if len(batch) > step:
            return np.vstack([self.scores(batch[at : at + step], runs) for at in range(0, len(batch), step)])
        node = np.tile(roots[runs.start : runs.stop], len(batch))
        walking = np.arange(len(node))
        while len(walking := walking[view[node[walking]] >= 0]):
            at = node[walking]
            node[walking] = first_child[at] + batch.choices(walking // len(runs), view[at], self.features)
        scores: Floats = self._scores[node].reshape(len(batch), len(runs))
        return scores


def shrunken(params: Mapping[str, Any]) -> Iterator[dict[str, int]]:
    """The parameters to change for each smaller size of a puzzle, smallest first.

    Many rules work only at sizes of one kind: even ones, or powers of two. So the largest parameter shrinks
    to sizes of its own kind, and the others keep their relation to it. With 100 players and 50 tries, the
    sizes are (2, 1), (4, 2), (6, 3) and (8, 4).
    """
    numbers = {name: value for name, value in params.items() if type(value) is int and value > 2}
    largest = max(numbers.values(), default=0)
    for size in sorted({3, *_of_the_same_kind(largest)}):
        if size < largest:
            yield {name: _in_step(value, largest, size) for name, value in numbers.items()}


def _of_the_same_kind(number: int) -> tuple[int, ...]:
    if number.bit_count() == 1 and number > 8:
        return 2, 4, 8, 16
    return (3, 5, 7, 9) if number % 2 else (2, 4, 6, 8)


def _in_step(value: int, largest: int, size: int) -> int:
    """The value of a parameter once the largest has become `size`."""
    if value == largest:
        return size
    if value <= _FEW:
        return min(value, size)
    if largest - value <= 2:
        return max(1, size - (largest - value))
    if value == (largest - 1).bit_length():
        return (size - 1).bit_length()
    if 4 * value >= largest:
        return max(1, size * value // largest)
    return min(value, max(2, (size + 2) // 2))
