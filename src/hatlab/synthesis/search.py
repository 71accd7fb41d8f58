"""The search for a rule: ever more candidates, raced on sampled runs.

Each round tries some *sketches*: one expression for everyone; one for each of two roles; an answer or else a
pass; two answers under a condition. It then tries to better the leader by refilling or splitting each of its
slots in the same ways. The candidates race first on the trees of tiny games, and the survivors in plain play
at the larger sizes. Every round has more candidates than the one before, as in Hyperband: a narrow race can
tell close chances apart, and a wide one finds a rare rule that always wins.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from hatlab.runtime.errors import LimitError
from hatlab.synthesis.candidates import Batch, Expressions, Features, Floats, Ints, slots_of
from hatlab.synthesis.grammar import grammar_of
from hatlab.synthesis.python import function_of
from hatlab.synthesis.samples import VIEWS, PlainRuns, Survey, Trees
from hatlab.synthesis.terms import Term

_FEW_RUNS = 12
_ENOUGH_RUNS = 50
_SHORT_RUN = 2_000
_STANDARD_ERRORS = 2


class Arena(NamedTuple):
    """One size of a game. `scores` plays the candidates of these numbers on these of its `runs`."""

    scores: Callable[[Ints, range], Floats]
    cost: float
    runs: int


class Race:
    """Successive halving: all candidates play a few runs, the best third play more, and so on.

    `left` numbers the candidates that are still in, best first. All of them have played the same runs.
    `costs` say how long each is. With `worst_case` the least score counts, and otherwise the mean.
    """

    def __init__(self, costs: Floats, arenas: Sequence[Arena], worst_case: bool) -> None:
        self.costs, self.arenas, self.worst_case = costs, arenas, worst_case
        self.left = np.arange(len(costs))
        self.scores = [np.empty((len(costs), 0)) for _ in arenas]

    def heats(self, work: float, few: int) -> Iterator[None]:
        """Each heat spends the same `work` in each arena, so the fewer are left, the more each one plays."""
        last_heats = 2
        while last_heats and self.play(work):
            tied, before = self.rank(), len(self.left)
            # A short rule that is behind may yet prove to be as good, and a tie is no reason to drop any.
            best = np.arange(min(before, max(few, tied, before // 3)))
            self.keep(np.union1d(best, self.pareto_front()))
            is_stuck = len(self.left) == before and sum(each.shape[1] for each in self.scores) > _FEW_RUNS
            last_heats -= is_stuck
            yield

    def final(self, work: float, few: int) -> None:
        """One long heat for the best few and the front."""
        self.keep(np.union1d(np.arange(min(few, len(self.left))), self.pareto_front()))
        self.play(work)
        self.rank()

    def play(self, work: float) -> bool:
        """Whether any runs were left to play. If the work pays for none, one short run is played anyway."""
        played = False
        for at, arena in enumerate(self.arenas):
            done = self.scores[at].shape[1]
            is_due = at == 0 or (not played and arena.cost < _SHORT_RUN)
            more = max(int(work / (len(self.left) * arena.cost)), is_due)
            if runs := range(done, min(done + more, arena.runs)):
                self.scores[at], played = np.hstack([self.scores[at], arena.scores(self.left, runs)]), True
        return played

    def rank(self) -> int:
        """Sort by merit, and then by cost. It gives the number that tie for first place."""
        merits = np.zeros(len(self.left))
        for weight, scores in self._weighted():
            mean = scores.mean(axis=1)
            merits += weight * (scores.min(axis=1) + mean / 4 if self.worst_case else mean)
        merits = merits.round(9)
        self.keep(np.lexsort((self.costs[self.left], -merits)))
        return int((merits == merits.max()).sum())

    def keep(self, places: Ints) -> None:
        self.left, self.scores = self.left[places], [each[places] for each in self.scores]

    def pareto_front(self) -> Ints:
        """The places of those that are shorter than all that rank above them."""
        costs = self.costs[self.left]
        return np.flatnonzero(costs < np.minimum.accumulate(np.concatenate([[np.inf], costs[:-1]])))

    def winners(self) -> list[int]:
        """The front, starting from the shortest candidate that the best has not clearly beaten."""
        front = self.pareto_front()
        level = [place for place in front if not self._is_beaten(place)]
        return [int(self.left[place]) for place in dict.fromkeys([*level[::-1], *front])]

    def _is_beaten(self, place: int) -> bool:
        """By a paired test of the means. A single worse run refutes a rival to a rule that never fails."""
        lead = variance = lead_at_worst = 0.0
        for weight, scores in self._weighted():
            best, own = scores[0], scores[place]
            if np.isinf(own).any():
                return bool(place)
            if (self.worst_case or best.min() == best.max()) and len(best) >= _ENOUGH_RUNS:
                lead_at_worst += weight * (best.min() - own.min())
            lead += weight * (best - own).mean()
            variance += weight**2 * (best - own).var() / len(best)
        is_clear = lead > _STANDARD_ERRORS * variance**0.5
        if self.worst_case and any(
            each.shape[1] >= _ENOUGH_RUNS and np.ptp(each) > 1 for each in self.scores
        ):
            return lead_at_worst > 0
        return bool(lead_at_worst > 0 or is_clear)

    def _weighted(self) -> Iterator[tuple[float, Floats]]:
        """Larger sizes count for more, but a size counts for little until some runs are played there."""
        for at, scores in enumerate(self.scores):
            if runs := scores.shape[1]:
                finite = scores[np.isfinite(scores)]
                spread = np.ptp(finite) if finite.size else 0
                yield 2.0**at * runs / (runs + 20) / (spread or 1), scores


class Effort(NamedTuple):
    """`bound` limits the candidates of a sketch, and `leaves` the trees. `work` is for one heat of a race."""

    bound: int
    leaves: int
    work: int


ROUNDS = (
    Effort(60, 1_000, 8_000),
    Effort(600, 4_000, 30_000),
    Effort(5_000, 12_000, 80_000),
    Effort(40_000, 30_000, 200_000),
)

_SMALL_RUN, _LARGEST_RUN, _LARGEST_VIEW = 1_500, 50_000, 60  # as a survey counts cost
_MOST_RUNS = 600
_MOST_SLOTS = 7
_MOST_REFINEMENTS = 3
_FINALISTS = 3
_FIRST_OPTION = Batch(0, np.zeros((1, 1, 5), np.int64))


class RuleSearch:
    """The `surveys` are of one puzzle at several sizes, smallest first."""

    def __init__(self, surveys: Sequence[Survey], seed: int) -> None:
        game = surveys[-1].game
        self.surveys, self.worst_case, self.seed = surveys, game.worst_case, seed << 32
        small = [
            each for each in surveys if each.cost <= min(_SMALL_RUN, _LARGEST_VIEW * each.questions + 20)
        ]
        small = small[:4] or [surveys[0]]
        if small[0].cost > min(_LARGEST_RUN, _LARGEST_VIEW * small[0].questions + 20):
            raise LimitError("no size of the puzzle is small enough for the search for a rule")
        views = [me for each in small for me in each.views[: VIEWS // len(small)]]
        facts = [*dict.fromkeys(fact for me in views for fact in game.facts(me))]
        self.features = Features(grammar_of(views, facts, game.options, game.passes))
        for me in views:
            self.features.add(me, game.options_at(me))
        self.expressions = Expressions(self.features, len(views))
        self.plays = [PlainRuns(each, self.seed) for each in self.surveys]
        self.trees: dict[int, Trees] = {}
        self.leaders = [_FIRST_OPTION]

    def round(self, effort: Effort) -> Iterator[list[Term] | None]:
        """It pauses often, and whenever a race ends it gives the winners, best first."""
        for at, each in enumerate(self.surveys):
            if each.leaves * (4 if at else 1) <= effort.leaves:
                self.trees.setdefault(at, Trees(each, self.seed, self.features))
        for trees in [*self.trees.values()][-3:]:
            trees.grow(effort.leaves, _MOST_RUNS // 3)
            yield None
        tried = [_FIRST_OPTION]
        while len(tried) <= 1 + _MOST_REFINEMENTS:
            bound = effort.bound // (3 if tried[1:] else 1)
            entrants = yield from self._on_trees(self._sketches(tried[-1], bound), effort)
            yield (yield from self._in_play([*self.leaders, *entrants], effort))
            if any(self.leaders[0] is each for each in tried):
                return
            tried.append(self.leaders[0])

    def _sketches(self, candidate: Batch, bound: int) -> Iterator[Batch]:
        expressions, views = self.expressions, self.expressions.views
        reached = candidate.slots(np.zeros_like(views), views, self.features)
        for slot, is_answer in slots_of(candidate.shape):
            if not is_answer:
                yield candidate.replaced(slot, [expressions.conditions(views)], 8 * bound)
            elif len(here := views[reached == slot]):
                answers = expressions.answers(here, 8 * bound)
                yield candidate.replaced(slot, [answers], 8 * bound)
                if candidate.rows.shape[1] < _MOST_SLOTS:
                    yield from self._splits(candidate, slot, here, answers, bound)

    def _splits(self, candidate: Batch, slot: int, views: Ints, answers: Ints, bound: int) -> Iterator[Batch]:
        expressions = self.expressions
        for role in expressions.roles()[:, None]:
            holds = self.features.holds(role, views)
            if holds.any() and not holds.all():
                sides = [expressions.answers(views[side], bound) for side in (holds, ~holds)]
                yield candidate.replaced(slot, [role, *sides], bound)
        conditions = expressions.conditions(views)
        # What the leader answers now may stay on one side, so that it can gain an exception.
        own = [] if candidate is _FIRST_OPTION else [candidate.rows[:, slot]]
        for other in [*expressions.passes()[:, None], *own]:
            yield candidate.replaced(slot, [conditions, answers, other], 3 * bound)
        yield candidate.replaced(slot, [conditions, answers, answers], bound // 2)

    def _on_trees(self, sketches: Iterator[Batch], effort: Effort) -> Generator[None, None, list[Batch]]:
        """Each sketch has its own race, and then their survivors meet."""
        trees, most = [each for each in self.trees.values() if each.runs][-3:], effort.work // 80

        def race_of(batches: Sequence[Batch]) -> Race:
            arenas = [Arena(partial(_scores, each, batches), each.cost, each.runs) for each in trees]
            return Race(np.concatenate([*map(self.expressions.lengths, batches)]), arenas, self.worst_case)

        survivors = []
        for batch in filter(len, sketches):
            race = race_of([batch])
            yield from race.heats(effort.work / 2, 12) if trees else ()
            survivors.append(batch[race.left[:most]])
        race = race_of(survivors)
        if trees:
            race.play(10 * effort.work)
        tied = race.rank()
        places = np.union1d(np.arange(min(len(race.left), most, max(tied, most // 6))), race.pareto_front())
        singles = [batch[at : at + 1] for batch in survivors for at in range(len(batch))]
        return [singles[at] for at in race.left[places]]

    def _in_play(self, candidates: list[Batch], effort: Effort) -> Generator[None, None, list[Term]]:
        by_rule: dict[Term, Batch] = {}
        for each in candidates:
            by_rule.setdefault(self.expressions.rule(each), each)
        rules, guesses = [*by_rule], [*map(function_of, by_rule)]

        def scores(plays: PlainRuns, left: Ints, runs: range) -> Floats:
            return plays.scores([guesses[at] for at in left], runs)

        arenas = [Arena(partial(scores, each), each.cost, _MOST_RUNS) for each in self.plays[-4:]]
        race = Race(
            np.concatenate([*map(self.expressions.lengths, by_rule.values())]), arenas, self.worst_case
        )
        yield from race.heats(effort.work, _FINALISTS)
        race.final(2 * effort.work, _FINALISTS)
        winners = [rules[at] for at in race.winners()[:_FINALISTS]]
        self.leaders = [by_rule[each] for each in winners]
        return winners


def _scores(trees: Trees, batches: Sequence[Batch], left: Ints, runs: range) -> Floats:
    """`left` counts through the batches, one after another."""
    scores, start = np.empty((len(left), len(runs))), 0
    for batch in batches:
        own = (start <= left) & (left < start + len(batch))
        scores[own] = trees.scores(batch[left[own] - start], runs)
        start += len(batch)
    return scores
