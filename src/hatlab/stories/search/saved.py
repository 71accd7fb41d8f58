"""What a story's solution is about, and how a saved result states it.

A file holds no code, so it holds the story in one of three forms: its game tree, the states of its one
player, or a team's graph of states. A story that is too large for any of them lacks its rules.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

from hatlab.core.results import plain
from hatlab.core.sizes import Size
from hatlab.games.solve import results
from hatlab.games.solve.instance import MEASURES, Instance
from hatlab.games.solve.odds import ViewTree
from hatlab.games.solve.plans import function_of
from hatlab.games.solve.results import check_value
from hatlab.games.tables.spelling import from_json, to_json
from hatlab.render.words import count, exact_text
from hatlab.runtime.errors import InputError, brief
from hatlab.runtime.limits import Limit
from hatlab.search.findings import Data
from hatlab.search.models.tree import Ask, Chance, Enemy, Leaf, Node, Tree, View
from hatlab.search.results import Verdict
from hatlab.search.saved.records import Schema, fraction
from hatlab.search.words import best
from hatlab.stories.beliefs import decisions, evidence, saved
from hatlab.stories.beliefs.model import BeliefModel
from hatlab.stories.family import Stories
from hatlab.stories.search import table
from hatlab.stories.search.question import StoryQuestion
from hatlab.stories.teams import saved as teams
from hatlab.stories.teams.graph import TeamGraph

_FORMS = {"table": table.strategy_of, "decisions": decisions.strategy_of}
_CANNOT_SCORE = "the strategy reads the story's own values, which the file lacks"


@dataclass(frozen=True)
class StoryInstance(Instance):
    """`rules_json` is what a file holds under `key`, or `None` until the story has been put into that form.

    It is text, because every offer carries it. This class is for the tree.
    """

    kind = "story-solution"
    schema = Schema(Stories, "hatlab.stories.search.schema:SAVED")
    words = "hatlab.stories.search.words:describe_solved"
    key: ClassVar[str] = "tree"

    params: Size
    same_rule: bool = False
    objective: str = "win"
    hostile: bool = False
    rules_json: str | None = None

    @classmethod
    def of(cls, params: Size, same_rule: bool, scored: bool, hostile: bool, rules: Data | None) -> Self:
        objective = "expected-score" if scored else "win"
        return cls(params, same_rule, objective, hostile, json.dumps(rules) if rules else None)

    @staticmethod
    def parsed(written: Data, scored: bool, same_rule: bool) -> Any:
        """The rules in this form. Each form has its `scores`, and says whether it is `hostile`."""
        return read_tree(written, scored, same_rule)

    @cached_property
    def rules(self) -> Any:
        return self.parsed(self.written()[self.key], self.objective != "win", self.same_rule)

    @cached_property
    def question(self) -> StoryQuestion:
        return StoryQuestion(self.rules)

    @property
    def settings(self) -> Size:
        return self.params

    @property
    def lacks_rules(self) -> bool:
        return self.rules_json is None

    def written(self) -> Data:
        return {"tree": None} | {self.key: self.rules_json and json.loads(self.rules_json)}

    def can_stand_for(self, later: Instance) -> bool:
        return later.lacks_rules or type(later) is type(self)

    @staticmethod
    def draw_strategy(result: Any, figure: Any) -> bool:
        from hatlab.stories.search.figures import draw_strategy

        return draw_strategy(result, figure)

    @classmethod
    def read(cls, record: Data) -> Self:
        same_rule, scored = record.get("same_rule", False), record["scored"]
        if (written := record[cls.key]) is None:
            return cls.of({}, same_rule, scored, bool(record.get("hostile")), None)
        rules = cls.parsed(written, scored, same_rule)
        instance = cls.of({}, same_rule, scored or not {*rules.scores} <= {0, 1}, rules.hostile, written)
        vars(instance)["rules"] = rules  # large rules are slow to read twice
        return instance

    @staticmethod
    def missing_from(record: Data) -> str | None:
        lacks = record[family_of(record).key] is None
        return "the story was not unfolded, so the file lacks its rules" if lacks else None

    def mismatch(self, record: Data) -> str | None:
        if record.get("same_rule", False) != self.same_rule:
            return f"it was found {'without' if self.same_rule else 'with'} --same-rule"
        if self.missing_from(record):  # its strategy is then scored in the story itself
            is_same = record.get("settings") == plain(self.params)
        else:
            is_same = family_of(record) is type(self) and self._is_written_as(record[self.key])
        return None if is_same else "it was for another story, or for other parameters"

    def _is_written_as(self, written: Data) -> bool:
        return bool(written == self.written()[self.key])

    def in_words(self) -> str:
        measure = best(MEASURES[self.objective], self.dice) + ", with one rule for all," * self.same_rule
        story = "a story that the file does not hold" if self.lacks_rules else self._story_in_words()
        return f"{measure} in {story}"

    def _story_in_words(self) -> str:
        tree = self.rules.own
        players = count(len({view.who for view in tree.views}), "player")
        return (
            f"the story as it is unfolded in the file, with {players}, "
            f"{count(len(tree.views), 'view')} and {count(len(tree.nodes), 'position')}"
        )

    def strategy_of(self, plan: Data) -> Callable[[Any], Any]:
        return strategy_of(plan)

    def cannot_score(self, plan: Data) -> str | None:
        return None if plan["form"] == "table" else _CANNOT_SCORE

    def check_plan(self, plan: Data, value: Fraction) -> str:
        check_value(self.question.score(plan)[0], value)
        return "the strategy was scored again over every run"

    def view_tree(self, limit: Limit) -> ViewTree:
        if self.lacks_rules or self.key != "tree":
            raise ValueError("strategies with dice are scored on a tree, and the file has none")
        tree = self.rules
        limit.check(len(tree.nodes))
        return ViewTree(tree, tree.views, [range(len(view.options)) for view in tree.views], self.same_rule)

    def question_for(self, upper: Fraction) -> StoryQuestion | None:
        return self.question if self.key == "tree" else None


class StatesInstance(StoryInstance):
    """A story with one player, as its states. Those may have only a `part` of the options."""

    key = "states"

    @staticmethod
    def parsed(written: Data, scored: bool, same_rule: bool) -> BeliefModel:
        return saved.read(written)

    @property
    def part(self) -> Any:
        return self.written()["states"]["part"]

    def can_stand_for(self, later: Instance) -> bool:
        is_enough = later.lacks_rules or self.part is None or later.written() == self.written()
        return super().can_stand_for(later) and is_enough

    def _is_written_as(self, written: Data) -> bool:
        try:
            return saved.unpacked(written) == saved.unpacked(self.written()["states"])
        except InputError:
            return False

    def _story_in_words(self) -> str:
        part = "" if self.rules.is_whole else ", and only the options that the strategy uses"
        return (
            f"the story as the file holds it, with 1 player and {count(len(self.rules.rows), 'state')}{part}"
        )

    def cannot_score(self, plan: Data) -> str | None:
        return None if plan["form"] in ("decisions", "first-option") else _CANNOT_SCORE

    def check_plan(self, plan: Data, value: Fraction) -> str:
        if plan["form"] == "decisions":
            check_value(decisions.value_of(self.rules, plan), value)
            return "the strategy was scored again from every state that it can reach"
        if not self.rules.is_whole or value > self.rules.scores[0]:
            raise ValueError("the file has no strategy that reaches it")
        return "no run scores less"

    def bound_from(self, found: Data) -> tuple[Fraction, str]:
        if found["kind"] in ("lost-beliefs", "odds"):
            return evidence.bound_from(self.rules, found)
        if found["kind"] != "ceiling":
            raise ValueError("this kind of evidence is about a tree, and the file has none")
        most = Fraction(self.rules.scores[-1])
        if part := self.part:
            return max(fraction(part["most"]), most), "the rules in the file say that no run scores more"
        return most, "no run scores more"


class GraphInstance(StoryInstance):
    """A story with several players, as its graph of states."""

    key = "graph"

    @staticmethod
    def parsed(written: Data, scored: bool, same_rule: bool) -> TeamGraph:
        return teams.read(written, scored, same_rule)

    def _story_in_words(self) -> str:
        players, states = count(len(self.rules.players), "player"), count(len(self.rules.states), "state")
        return f"the story as the file holds it, with {players} and {states}"

    def check_plan(self, plan: Data, value: Fraction) -> str:
        check_value(self.rules.value_of(plan), value)
        return "the strategy was scored again over every run"

    def bound_from(self, found: Data) -> tuple[Fraction, str] | None:
        return None if found["kind"] == "claim" else teams.bound_from(self.rules, found)


def family_of(record: Data) -> type[StoryInstance]:
    if record.get("graph"):
        return GraphInstance
    return StatesInstance if record.get("states") else StoryInstance


def verify(record: Data) -> Verdict:
    return results.verify(family_of(record), record)


def strategy_of(plan: Data) -> Callable[[Any], Any]:
    return function_of(plan, _FORMS)


def read_strategy(path: Path) -> Callable[..., Any]:
    return StoryInstance.schema.read(path, lambda record: strategy_of(record["strategy"]))


def written_tree(tree: Tree) -> Data:
    def written(node: Node) -> list[Any]:
        if isinstance(node, Leaf):
            return ["score", exact_text(node.score)]
        return [{Chance: "chance", Enemy: "enemy", Ask: "ask"}[type(node)], *node]

    return {
        "views": [[*view[:3], to_json(view.options)] for view in tree.views],
        "nodes": [*map(written, tree.nodes)],
    }


def _read_view(row: list[Any]) -> View:
    try:
        view = View(*from_json(row[:4]))
        len(view.options)
    except (InputError, OverflowError, RecursionError):
        raise InputError(f"the file is damaged at the view {brief(row, 200)}") from None
    return view


def read_tree(written: Data, scored: bool, same_rule: bool = False) -> Tree:
    """Of the right shape. The parts are checked to fit together."""
    views = [*map(_read_view, written["views"])]
    nodes: list[Node] = []
    for number, (kind, *parts) in enumerate(written["nodes"]):
        node: Node
        if kind == "score":
            nodes.append(Leaf(fraction(parts[0])))
            continue
        if kind == "ask":
            node = Ask(parts[0], tuple(parts[1]))
            wanted = len(views[node.view].options) if node.view < len(views) else None
        else:
            node = Chance(*map(tuple, parts)) if kind == "chance" else Enemy(tuple(parts[0]))
            wanted = len(parts[-1])
        if len(node.children) != wanted or max(node.children) >= number:
            raise InputError(f"the file is damaged at tree.nodes.{number}: its branches do not fit")
        nodes.append(node)
    if not len(views) == len(set(views)) == len({node.view for node in nodes if type(node) is Ask}):
        raise InputError("the file is damaged at tree.views: one is listed twice, or is never met")
    tree = Tree(views, nodes, scored)
    return tree.under_one_rule() if same_rule else tree
