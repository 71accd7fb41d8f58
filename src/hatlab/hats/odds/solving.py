"""`solve` for every value of the unknown chance p at once.

Two kinds of work take turns. Ordinary searches at a few values of p find good strategies quickly. The
enumeration in `proving` also finds strategies, and only it can show that they are the best for every p.
"""

import itertools
import random
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from fractions import Fraction
from typing import NoReturn

from hatlab.core.strategy import Strategy
from hatlab.hats.odds.envelope import Stretch
from hatlab.hats.odds.formulas import RationalFunction
from hatlab.hats.odds.proving import BestSoFar, ParetoSearch
from hatlab.hats.odds.results import FormulaPiece, FormulaSolution
from hatlab.hats.rules.game import Game
from hatlab.hats.search.models.symmetry import check_seats_alike
from hatlab.hats.search.opening import adopted, simple_rules
from hatlab.hats.search.question import HatQuestion
from hatlab.hats.search.schedule import METHODS
from hatlab.hats.search.strategies.plans import IDLE
from hatlab.runtime import clock, limits, progress
from hatlab.runtime.errors import InputError, LimitError
from hatlab.runtime.files import FilePath
from hatlab.search.findings import Candidate, SearchOptions
from hatlab.search.following import CHECKED, UNCHECKED
from hatlab.search.search import Search, ceiling
from hatlab.search.turns import Steps

_SAMPLES = [Fraction(tenths, 10) for tenths in (5, 2, 8, 4, 6, 1, 9, 3, 7)]
_PROVING_SECONDS, _SAMPLE_SECONDS = 3, 1.5


class SolvingForEveryP:
    def __init__(
        self, game: Game, objective: str, same_rule: bool, options: SearchOptions, start: Strategy | None
    ) -> None:
        if options.saving:
            self.check("")
        if objective == "fewest-right":
            raise InputError(
                "the fewest right guesses do not depend on the odds. Give p any value: --set p=1/2"
            )
        if same_rule:
            check_seats_alike(game.stand_in)
        self.game, self.objective, self.same_rule = game, objective, same_rule
        self.options, self.start, self.chance = options, start, random.Random(options.seed)
        self.upper_by: str | None = None
        self.too_large: str | None = None

    def check(self, out: FilePath) -> NoReturn:
        raise InputError(
            "--out saves the answer for one p: give it, as in --set p=9/10. "
            "For every p at once, --json lists each piece with its strategy"
        )

    def run(self, earlier: None) -> FormulaSolution:
        self.best = BestSoFar(self.game, self.objective != "win", Candidate(IDLE, "the idle construction"))
        told = None
        with closing(self._work()) as work:
            for _ in work:
                if told != (news := (list(self.best.found), self.upper_by)):
                    told = news
                    progress.offer(self._answer())
                progress.step("Checking the proof" if self.upper_by else "Seeking the best for every p")
                if self.best.is_perfect or limits.time_left() < 0.1:
                    break
        return self._answer()

    def _work(self) -> Steps:
        self._open()
        yield
        proving, sampling = self._proving(), self._sampling()
        with closing(proving), closing(sampling):
            try:
                while not (yield from _for_a_while(proving, _PROVING_SECONDS)):
                    if not self.upper_by:
                        yield from _for_a_while(sampling, _SAMPLE_SECONDS)
            except LimitError as error:
                self.too_large = str(error)
                yield from sampling

    def _open(self) -> None:
        question = self._question(self.game.stand_in)
        start = self.start and adopted(question, self.start, self.chance)
        for lower in itertools.chain([start] if start else [], simple_rules(question)):
            with suppress(LimitError):  # a strategy that cannot be scored is no bound
                self.best.consider(Candidate(lower.plan, lower.by))
                progress.offer(self._answer())

    def _proving(self) -> Steps:
        prover = ParetoSearch(self._question(self.game), self.best)
        yield from prover.search()
        self.upper_by = "CaDiCaL" + UNCHECKED
        yield
        if (yield from prover.check()):
            self.upper_by = "a DRAT proof from CaDiCaL" + CHECKED

    def _sampling(self) -> Steps:
        for question in self._sample_questions():
            search = Search(question, self.chance, METHODS, self.options.workers)
            with closing(search.steps()) as steps:
                yield from _for_a_while(steps, _SAMPLE_SECONDS)
            with suppress(LimitError):
                self.best.consider(Candidate(search.state.lower.plan, search.state.lower.by))
            yield

    def _sample_questions(self) -> Iterator[HatQuestion]:
        for p in _SAMPLES:
            with suppress(InputError):  # at this very p, weights of 0 may leave no deal
                game = self.game.at(p)
                if self.best.total.eval(p):
                    yield self._question(game)

    def _question(self, game: Game) -> HatQuestion:
        return HatQuestion(game, "win" if self.objective == "win" else "expected-right", self.same_rule)

    def _answer(self) -> FormulaSolution:
        upper_by = ceiling(1).by + CHECKED if self.best.is_perfect else self.upper_by
        return FormulaSolution(
            pieces=tuple(map(self._piece, self.best.stretches)),
            optimal=upper_by is not None,
            upper_by=upper_by,
            upper_checked=upper_by is not None and upper_by.endswith(CHECKED),
            too_large=None if upper_by else self.too_large,
            objective=self.objective,
            same_rule=self.same_rule,
            seed=self.options.seed,
        )

    def _piece(self, stretch: Stretch) -> FormulaPiece:
        low, high, found = stretch.low, stretch.high, self.best.found[stretch.highest]
        ends = float(low), float(high)
        middle = (low.high + high.low) / 2
        while not self.best.total.eval(middle):  # at this very p, no deal can occur
            middle = (middle + high.low) / 2
        shorter = (middle.limit_denominator(2**power) for power in itertools.count(1))
        example = next(p for p in shorter if low.high < p < high.low and self.best.total.eval(p))
        formula = RationalFunction.of(stretch.highest, self.best.total)
        return FormulaPiece(*ends, str(low), str(high), formula, example, found.by, found.plan, self.game)


def _for_a_while(work: Iterator[None], seconds: float) -> Generator[None, None, bool]:
    """Whether the work came to its end."""
    until = clock.now() + seconds
    for _ in work:
        yield
        if clock.now() > until:
            return False
    return True
