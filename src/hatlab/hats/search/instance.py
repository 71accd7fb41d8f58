"""A hat game with an objective: what its solution is about, and how a saved result states it."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from hatlab.core.sizes import Size
from hatlab.games.solve.instance import Instance
from hatlab.games.solve.odds import ViewTree
from hatlab.games.solve.results import check_value
from hatlab.hats.results import size_of_game
from hatlab.hats.rules.game import FUNCTIONS, KEYS, Game
from hatlab.hats.rules.wording import ONE_MOVE_EACH
from hatlab.hats.search.dice import view_tree
from hatlab.hats.search.models.symmetry import check_seats_alike
from hatlab.hats.search.question import HatQuestion, at_least_right
from hatlab.hats.search.results import made_for
from hatlab.hats.search.saved import records
from hatlab.hats.search.saved.records import write_functions, write_keys
from hatlab.hats.search.strategies.constructions import Guess
from hatlab.hats.search.strategies.plans import IDLE, how_scored, is_same_rule, rule_of, strategy_of
from hatlab.runtime.errors import HatlabError
from hatlab.runtime.limits import Limit
from hatlab.search.findings import Data
from hatlab.synthesis.terms import Term


@dataclass(frozen=True)
class HatInstance(Instance):
    kind = "solution"
    schema = records.SCHEMA
    words = "hatlab.hats.search.words:describe_solved"
    hostile = False

    game: Game
    objective: str = "win"
    same_rule: bool = False

    @property
    def settings(self) -> Size:
        return size_of_game(self.game)

    @property
    def reminders(self) -> tuple[str, ...]:
        return (ONE_MOVE_EACH,) * self.game.timetable.may_wait

    @property
    def holds_user_code(self) -> bool:
        return any(getattr(self.game, name) for name in FUNCTIONS)

    @property
    def question(self) -> HatQuestion:
        """For `fewest-right` this asks about the average, and its `score` also gives the fewest right."""
        return HatQuestion(self.game, "win" if self.objective == "win" else "expected-right", self.same_rule)

    @property
    def _relevant(self) -> Game:
        """Where right guesses are counted, it does not matter who has won."""
        return self.game if self.objective == "win" else self.game.replace(won=None)

    def written(self) -> Data:
        return {"rules": write_keys(self._relevant), "functions": write_functions(self._relevant)}

    @classmethod
    def read(cls, record: Data) -> Self:
        return cls(records.game_of(record), record["objective"], record["same_rule"])

    @staticmethod
    def missing_from(record: Data) -> str | None:
        return "the game's functions were too large to save" if record["functions"] is None else None

    def mismatch(self, record: Data) -> str | None:
        """Rules are compared by what they mean, however they were written."""
        game, asked = self._relevant, {key: getattr(self, key) for key in ("kind", "objective", "same_rule")}
        if any(record[key] != value for key, value in asked.items()):
            return records.OTHER_QUESTION
        try:
            saved = records.game_of(record, with_functions=False)
        except HatlabError:
            return records.OTHER_QUESTION
        is_alike = all(getattr(saved, key) == getattr(game, key) for key in KEYS)
        return None if is_alike and record["functions"] == write_functions(game) else records.OTHER_QUESTION

    def in_words(self) -> str:
        tables = [f"{name} as tabled in the file" for name in FUNCTIONS if getattr(self.game, name)]
        rules = ", ".join([*(f"{key} = {value}" for key, value in write_keys(self.game).items()), *tables])
        among = " by one rule for all" * self.same_rule + " without dice" * (not self.dice)
        return f"the optimum of {self.objective}{among} where {rules}"

    def strategy_of(self, plan: Data) -> Guess:
        return made_for(strategy_of(plan, self.game), self.game)

    def rule_of(self, plan: Data) -> Term | None:
        return rule_of(plan, self.game)

    def check_plan(self, plan: Data, value: Fraction) -> str:
        if plan == IDLE and value == 0:
            return "any strategy reaches it"
        if self.same_rule:
            check_seats_alike(self.game)
            if not is_same_rule(plan):
                raise ValueError("the strategy is not one rule for all")
        mean, fewest_right = self.question.score(plan)
        check_value(fewest_right if self.objective == "fewest-right" else mean, value)
        return how_scored(self.question, plan)

    def view_tree(self, limit: Limit) -> ViewTree:
        return view_tree(self.game, self.objective, self.same_rule, limit)

    def question_for(self, upper: Fraction) -> HatQuestion | None:
        if self.same_rule:
            check_seats_alike(self.game)
        if self.objective != "fewest-right":
            return self.question
        above = math.floor(upper) + 1
        return at_least_right(self.game, above, self.same_rule) if above <= self.game.players else None
