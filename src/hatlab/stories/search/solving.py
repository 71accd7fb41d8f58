"""The family's answer to `solve`: which searches a story gets, and in what order.

- `TreeSearch` works on the game tree, and takes any story that can be unfolded.
- `BeliefSearch` works on the states of a story with one player. If it declines, the tree follows.
- `GraphSearch` works on the states of a story with several players, beside the tree or before it.

A few sample runs choose among them. Each search finds out for itself whether the story suits it, and raises
`Declined` if not. A result holds the story in the form that one of them gave it, which is its `instance`.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

from hatlab.core.sizes import size_from
from hatlab.core.story import Story, changeable_story
from hatlab.core.strategy import Strategy
from hatlab.games.solve.odds import ViewTree
from hatlab.games.solve.problem import Stage
from hatlab.games.solve.results import Solution
from hatlab.games.solve.solving import TeamSolving
from hatlab.games.tables.table import Key
from hatlab.runtime.errors import Declined, InputError, LimitError
from hatlab.runtime.limits import Limit, time_left
from hatlab.search.evidence.bounds import CEILING
from hatlab.search.findings import UNBOUNDED, Bounds, Data, Lower, SearchState, Upper
from hatlab.search.search import ceiling
from hatlab.search.turns import Pace, Steps, to_the_end
from hatlab.stories.beliefs.expansion import STATES
from hatlab.stories.beliefs.solving import BeliefSearch
from hatlab.stories.family import Stories
from hatlab.stories.narration import at_random
from hatlab.stories.rehearsal import Rehearsal
from hatlab.stories.replay import replay
from hatlab.stories.results import StoryEvent, StoryScore
from hatlab.stories.search.playable import PlayableStory
from hatlab.stories.search.saved import StoryInstance
from hatlab.stories.search.script import script_of
from hatlab.stories.search.tree import TreeSearch
from hatlab.stories.teams.solving import GraphSearch

# Sizes, as estimated numbers of runs.
_FEW_RUNS = 25_000  # unfolded before anything else
_FEW_RUNS_BESIDE_SURE_WINS = 8_000  # the same, where the graph could do without the tree
_SOME_RUNS = 150_000  # unfolded in a few seconds, so the tree has the first turns
_MOST_RUNS_WITH_DICE = 1_000_000
_VAST_RUNS = 5_000_000  # the tree waits for the graph to give up
_HUGE_RUNS = 10**11  # the graph waits for the search for a rule
_MOST_RUNS_OF_A_TABLE = 300_000

# Each order of a shuffle is a state, so with few runs for each order the tree is the quicker.
_FEW_ORDERS, _LEAST_GAIN = 200, 50

_BOUND_SECONDS = 5
_CHANCE = "pick", "shuffle"
_FIRST_OPTION = Strategy(lambda me: me.options[0])


@dataclass
class StorySolving(TeamSolving[Story, StoryInstance]):
    family = Stories

    tree_only: bool = False

    def __post_init__(self) -> None:
        self._tree: TreeSearch | None = None
        self._too_large: LimitError | None = None
        self._holds_states = False  # as a saved result does, whichever search would be chosen now
        self._met_a_score = self._met_an_enemy = False  # in runs that the samples may have missed

    def accepted(self) -> Self:
        """Odds are searched on the tree, so then no other form of the story is used."""
        if self.maximize != "win":
            raise InputError(
                "--maximize does not apply to solve on a story: it returns what is to be maximised"
            )
        if self.dice and self.is_small:
            self.first_bounds()  # which meets any enemy that the sample runs missed
        self.tree_only = self.rolls and (self.same_rule or self._rehearsal.runs <= _MOST_RUNS_WITH_DICE)
        return self

    def stages(self) -> dict[Stage, Pace]:
        """Unfolding takes one long turn, so in a large story it lets the search for a rule go first."""
        stages, runs = dict[Stage, Pace](), self._rehearsal.runs
        if beliefs := self._beliefs:
            stages[self._search_beliefs] = Pace(wait=-1 if beliefs.graph.note else -min(120, time_left() / 2))
        elif self._graph and runs > _HUGE_RUNS:
            stages[self._search_graph] = Pace(wait=min(32, time_left()), share=3)
        elif self._graph and self.is_small and self._has_chance:
            stages[self._search_graph] = Pace(wait=1, share=0.25)  # the tree's methods seek a sure win too
        elif self._graph:
            stages[self._search_graph] = Pace(wait=0.05 * self.is_small, share=3)
        if not (beliefs or self._tree_comes_last):
            wait = 0 if self.is_small else -2 if runs <= _SOME_RUNS else min(6, time_left() / 8)
            stages[self.search_tree] = Pace(wait)
        if beliefs or not self.is_small:
            stages[self._bound_by_first_answer] = Pace(wait=1)
        return stages

    def search_tree(self, state: SearchState) -> Steps:
        yield from self.unfolded().steps(state)

    def _search_beliefs(self, state: SearchState) -> Steps:
        before = state.upper
        if beliefs := self._beliefs:
            with suppress(Declined):
                yield from beliefs.steps(state)
                return
        tree = self.unfolded()
        state.upper = before  # the result now holds the tree, and its evidence must suit that
        yield from tree.steps(state)

    def _search_graph(self, state: SearchState) -> Steps:
        if not (graph := self._graph):  # a rare enemy has been met since, so --dice now needs the tree
            return
        with state.within_limits(), suppress(Declined):
            yield from graph.steps(state, is_small=self.is_small, expects_chance=self._has_chance)
        yield  # so that the last bounds are offered, and end the search if they meet
        if self._tree_comes_last:
            yield from self.search_tree(state)

    def _bound_by_first_answer(self, state: SearchState) -> Steps:
        from hatlab.stories.symbolic.relaxation import first_answer_bound

        bound = first_answer_bound(self.rules, min(_BOUND_SECONDS, time_left() / 4))
        if bound and (bound.covers_dice or not self.instance.dice):
            state.tighten(Upper(bound.value, bound.reason, {"kind": "relaxation"}))
        yield

    # What the sample runs suggest.

    @cached_property
    def _rehearsal(self) -> Rehearsal:
        """A few runs with random answers show bad input at once."""
        return Rehearsal(self.rules, Strategy(at_random)).play_some()

    def _events(self, *actions: str) -> list[StoryEvent]:
        return [event for run in self._rehearsal.told_runs for event in run.events if event.action in actions]

    @cached_property
    def _has_chance(self) -> bool:
        return bool(self._events(*_CHANCE))

    @cached_property
    def _search_of_states(self) -> BeliefSearch | GraphSearch | None:
        players = {event.who[0] for event in self._events("ask")}
        if len(players) > 1:  # a table is scored on each run that it can meet
            is_short = Rehearsal(self.rules, _FIRST_OPTION).play_some().runs <= _MOST_RUNS_OF_A_TABLE
            return GraphSearch(self.rules, self.same_rule) if is_short else None
        if self.same_rule or not players or (self._has_chance and self._events("worst")):
            return None
        return None if self._rehearsal.orders > STATES.most else BeliefSearch(self.rules, *players)

    @property
    def _beliefs(self) -> BeliefSearch | None:
        """Once it has declined the story, the tree is tried, and it is not asked again."""
        search = None if self.tree_only or self._tree or self._too_large else self._search_of_states
        if not isinstance(search, BeliefSearch):
            return None
        orders = self._rehearsal.orders
        gains = orders <= _FEW_ORDERS or self._rehearsal.runs >= _LEAST_GAIN * orders
        return search if gains or self._holds_states else None

    @property
    def _graph(self) -> GraphSearch | None:
        search = None if self.tree_only or self.rolls else self._search_of_states
        return search if isinstance(search, GraphSearch) else None

    @property
    def _tree_comes_last(self) -> bool:
        """Where no lot is by chance, the graph's sure wins are the whole answer."""
        is_vast = self._rehearsal.runs > _VAST_RUNS
        return bool(self._graph) and not self.is_small and (is_vast or not self._has_chance)

    @property
    def is_small(self) -> bool:
        runs = self._rehearsal.runs
        return runs <= _FEW_RUNS and (
            runs <= _FEW_RUNS_BESIDE_SURE_WINS or self._has_chance or not self._graph
        )

    # The forms of the story.

    def unfolded(self) -> TreeSearch:
        """Raises `LimitError` if the story is too large to unfold."""
        if self._too_large:
            raise self._too_large
        try:
            _ = self._rehearsal
            self._tree = self._tree or TreeSearch(self.rules, self.scheduler, self.same_rule)
        except LimitError as error:
            self._too_large = error
            raise
        return self._tree

    def _holder(self, evidence: Data | None = None) -> TreeSearch | BeliefSearch | GraphSearch | None:
        """The search whose form of the story a result holds. That is the tree, unless the evidence is not."""
        if self.tree_only or (self._tree and not (self._holds_states or _is_about_states(evidence))):
            return self._tree
        search = self._search_of_states
        return search if search and search.instance else self._tree

    def instance_for(self, evidence: Data | None) -> StoryInstance:
        if (holder := self._holder(evidence)) and holder.instance:
            return holder.instance
        scored = self._met_a_score or any(run.won is None for run in self._rehearsal.told_runs)
        hostile = self._met_an_enemy or bool(self._events("worst"))
        return StoryInstance.of(size_from(self.rules.params), self.same_rule, scored, hostile, None)

    def value_in(self, score: StoryScore) -> Fraction:
        """An exact score covers every run of its strategy, however rare."""
        self._met_a_score |= score.scored
        self._met_an_enemy |= score.hostile
        return score.expected_score

    def restate_as(self, record: Data) -> None:
        self._holds_states = bool(record.get("states") or record.get("graph"))
        with suppress(Declined, LimitError):
            if record["tree"]:
                self.tree_only = True
                self.unfolded()
            elif record.get("states") and self._beliefs:
                self._beliefs.restore(record["states"], self.first_bounds().upper.value)
            elif record.get("graph") and isinstance(self._search_of_states, GraphSearch):
                to_the_end(self._search_of_states.expanded())

    def view_tree(self, limit: Limit) -> ViewTree:
        if self.dice and not self.tree_only:  # its saved result might not hold the tree
            raise LimitError("the story has too many runs for a search of strategies with dice")
        if self.dice or self._tree or self._too_large:
            return self.unfolded().instance.view_tree(limit)
        limit.check(self._rehearsal.runs)  # a brief try leaves the form of the saved rules as it is
        return TreeSearch(self.rules, None, self.same_rule).instance.view_tree(limit)

    @property
    def parameters(self) -> Mapping[str, Any]:
        return self.rules.params

    def playable(self) -> PlayableStory:
        return PlayableStory(self.rules)

    def first_bounds(self) -> Bounds:
        """The range of a large story's scores comes from its code, if that can be understood."""
        if self.is_small or self._tree:
            with suppress(Declined):
                return (self._beliefs or self.unfolded()).first_bounds()
            return self.unfolded().first_bounds()
        from hatlab.stories.score_range import score_range  # the symbolic engine is slow to import

        least, most, _ = score_range(self.rules, min(_BOUND_SECONDS, time_left() / 4))
        self._met_a_score |= not {least, most} <= {0, 1, None}
        floor = Lower(-UNBOUNDED, {"form": "first-option"}, "no strategy has been scored", is_floor=True)
        unknown = Upper(UNBOUNDED, "the highest score could not be worked out", CEILING)
        return Bounds(
            floor if least is None else replace(floor, value=least, by="any strategy"),
            unknown if most is None else ceiling(most),
        )

    # Strategies.

    @property
    def can_table(self) -> bool:
        return self.is_small or not self.instance.lacks_rules

    def adopted(self, start: Strategy, state: SearchState) -> Lower:
        """Under one rule for all, only the tree shows that the strategy is one."""
        by = f"the start, {start.name}"
        if search := self._beliefs or (None if self.is_small or self.same_rule else self._graph):
            with suppress(Declined):
                return search.adopted(start, by)
        state.take(self.unfolded().first_bounds())
        return self.unfolded().adopted(start, by)

    def chances_of(self, start: Strategy) -> dict[Key, dict[int, Fraction]]:
        return self.unfolded().chances_of(start)

    def finished(self, found: Solution[StoryInstance]) -> Solution[StoryInstance]:
        """The strategy is put into the form that the saved rules can score, so that it can be verified."""
        holder, form = self._holder(found.evidence), found.plan["form"]
        if isinstance(holder, BeliefSearch) and not holder.is_expanded:
            holder = None  # it holds only the options that its own strategy uses
        if isinstance(holder, BeliefSearch) and found.upper == (floor := holder.floor).value:
            found = replace(found, plan=floor.plan, lower_by=floor.by, best_rule=None)
        elif holder and form in ("rule", "table", "decisions") and form != holder.form:
            with suppress(Declined, LimitError):
                plan = holder.adopted(Strategy(found.strategy), found.lower_by).plan
                found = replace(found, plan=plan, best_rule=found.found_rule)
        elif form == "decisions" and not self.options.wants_rule:
            found = replace(found, best_rule=None)
        if found.plan["form"] in ("table", "decisions"):
            self._confirm(found)
        if self._beliefs and self._beliefs.graph.note and not self.is_small:
            found = replace(found, notes=(*found.notes, self._beliefs.graph.note))
        return replace(found, instance=self.instance_for(found.evidence))

    def _confirm(self, found: Solution[StoryInstance]) -> None:
        """The story itself must agree with what was searched. Runs that merged may be too many to replay."""
        strategy, is_table = Strategy(found.strategy), found.plan["form"] == "table"
        few = None if is_table and self.is_small else Rehearsal(self.rules, strategy).play_some()
        if few and (few.runs > (1_000_000 if is_table else 5_000) or few.seconds_each > 0.005):
            # A run in which chance had a say may score less than the mean.
            sure = (run for run in few.told_runs if all(each.action not in _CHANCE for each in run.events))
            agrees = not found.hostile or all(run.score >= found.least for run in sure)
        else:
            agrees = replay(self.rules, strategy).expected == found.lower
        if not agrees:
            raise changeable_story(self.rules)

    def script_of_plan(self, found: Solution[StoryInstance]) -> str:
        return script_of(found, self.rules, self.name)


solve = StorySolving.solve


def _is_about_states(evidence: Data | None) -> bool:
    match evidence:
        case {"kind": "lost-beliefs" | "odds" | "occupancy"} | {"recipe": {"model": "runs"}}:
            return True
    return False
