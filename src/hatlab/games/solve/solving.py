"""The driver of `solve`: an anytime search, in which stages take turns to close one pair of bounds.

The bounds begin as a floor and a ceiling. The opening adds what takes only a moment, an earlier result and
the user's start. Then the stages run until the bounds are proved, none has more to try, or time is up.
"""

from abc import abstractmethod
from dataclasses import replace
from fractions import Fraction
from typing import Any

from hatlab.core.puzzle import Puzzle, Settings
from hatlab.games.game import open_strategy
from hatlab.games.solve.dice import DiceSearch, DiceState, brief_try
from hatlab.games.solve.finding import RuleFinder
from hatlab.games.solve.given import GivenStrategies
from hatlab.games.solve.odds import covers_dice, over_dice
from hatlab.games.solve.problem import Rules, TeamProblem
from hatlab.games.solve.results import About, Solution
from hatlab.games.solve.resuming import resumed
from hatlab.games.solve.words import subject_of, worth_of
from hatlab.games.tables.scripts import heading, joined
from hatlab.runtime import limits, progress
from hatlab.runtime.errors import InputError
from hatlab.runtime.files import FilePath
from hatlab.search.findings import Bounds, Data, Lower, SearchOptions, SearchState
from hatlab.search.following import follow, unsearched
from hatlab.search.running import Solving
from hatlab.search.saved.earlier import SavedBounds
from hatlab.search.turns import Pace, Steps
from hatlab.synthesis.python import source_of
from hatlab.synthesis.terms import sentence_of


class TeamSolving(TeamProblem[Rules, About]):
    """It may run users' code, so use it inside a worker."""

    @classmethod
    def solve(
        cls,
        puzzle: Puzzle,
        settings: Settings,
        *,
        maximize: str,
        same_rule: bool,
        options: SearchOptions,
        start: object = None,
        scheduler: str | None = None,
        dice: bool = False,
    ) -> Solving[Any]:
        """The family's answer to the command."""
        if start is None:
            rules, strategy = puzzle.settle(settings)[0], None
        else:
            game, strategy = open_strategy(puzzle, start, settings)
            rules = game.rules
        return cls(
            rules, options, strategy, maximize, same_rule, scheduler, puzzle, settings, dice
        ).accepted()

    def run(self, earlier: Solution[About] | None) -> Solution[About]:
        """The search goes on from an `earlier` result, which must have been checked."""
        first, rolls = self._beginning(), self.rolls
        state = (DiceState if rolls else SearchState).beginning(first, self.options)
        finder, given = RuleFinder(self, state), GivenStrategies(self, state)
        stages = DiceSearch(self).stages() if rolls else self.stages()
        head_start = min(self.head_start, limits.time_left() / 2)
        if self.suits_rules:
            stages[finder.stage] = Pace(wait=1 if self.is_small else head_start, share=0.5)
        stages[given.stage] = Pace(wait=min(0.3, limits.time_left() / 10) if self.is_small else head_start)
        opening, steps = self._opening(state, earlier, given), self._steps(state, stages)

        def solution(**fields: Any) -> Solution[About]:
            return self._solution(best_rule=finder.found, best_given=given.estimated, **fields)

        found = given.tabled(follow(state, opening, steps, self.options, Fraction, solution))
        if self.suits_rules and found.optimal and not found.found_rule:
            progress.offer(found)
            finder.in_place_of(found.plan)
            found = replace(found, best_rule=finder.found)
            if found.plan["form"] == "named":
                found = replace(found, plan=state.lower.plan, lower_by=state.lower.by)
        if self.rolls and not rolls:  # the search has met an enemy that the first runs did not
            return self.accepted().run(None)
        found = self.finished(found)
        if found.dice_may_help and self.is_small:
            progress.offer(found)
            found = replace(found, with_dice=brief_try(self, found.least, found.plan))
        return found

    def script(self, found: Solution[About]) -> str:
        """The strategy as a file of Python."""
        if not (rule := found.found_rule):
            if name := found.estimate_of or (found.plan["form"] == "named" and found.plan["name"]):
                raise InputError(f"the best strategy is {name}, which has its own file. Use: hatlab show")
            return self.script_of_plan(found)
        about = [
            sentence_of(rule.term),
            *(each.text for each in worth_of(rule, found)),
            "It plays at any size.",
        ]
        return joined([heading(found, self.name, subject_of(found), about), source_of(rule.term).rstrip()])

    def check(self, out: FilePath) -> SavedBounds[Solution[About]]:
        """What holds of the result that is saved there."""
        return self.believed(self.instance.schema.held_in(out) or {})

    def believed(self, record: Data) -> SavedBounds[Solution[About]]:
        if damage := self.instance.schema.damage_in(record):
            return SavedBounds(None, f"it was {damage}")
        self.restate_as(record)
        if covers_dice(record["evidence"]) != self.rolls:
            return SavedBounds(None, f"it was found {'without' if self.rolls else 'with'} --dice")
        if mismatch := self.instance.mismatch(record):
            return SavedBounds(None, mismatch)
        return resumed(self, record, unsearched(self._beginning(), self.options, Fraction, self._solution))

    def _beginning(self) -> Bounds:
        first = self.first_bounds()
        return replace(first, upper=over_dice(first.upper)) if self.rolls else first

    def _solution(self, **fields: Any) -> Solution[About]:
        return Solution(instance=self.instance_for(fields["evidence"]), **fields)

    def _opening(self, state: SearchState, earlier: Solution[About] | None, given: GivenStrategies) -> Steps:
        self.open(state)
        yield
        if earlier:
            if earlier.least > state.lower.value:
                state.keep(Lower(earlier.least, earlier.plan, earlier.lower_by))
            if earlier.plan["form"] == "table":
                state.start = earlier.plan
        yield from given.start()
        yield

    @abstractmethod
    def accepted(self) -> Solving[Solution[About]]:
        """This search, or another that suits the rules better. Options that do not apply are refused."""

    def restate_as(self, record: Data) -> None:
        """Does the work, if it can be done, that lets `instance` hold the rules in the record's form."""

    def finished(self, found: Solution[About]) -> Solution[About]:
        """The last work on the answer, once the search has ended."""
        return found

    @abstractmethod
    def script_of_plan(self, found: Solution[About]) -> str:
        """The file of Python, for a strategy that is no short rule."""
