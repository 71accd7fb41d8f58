"""The search of a team's graph of states: first for sure wins, and then under chance as a Dec-POMDP."""

from collections.abc import Hashable
from fractions import Fraction

from hatlab.core.sizes import size_from
from hatlab.core.story import Story, StoryView
from hatlab.core.strategy import Strategy
from hatlab.core.warden import choice_of
from hatlab.games.tables.table import table_plan
from hatlab.runtime.errors import Declined
from hatlab.search.findings import Lower, SearchState, Upper
from hatlab.search.models.tree import View
from hatlab.search.search import ceiling
from hatlab.search.turns import Steps, Task, in_spells, to_the_end
from hatlab.stories.replay import replay
from hatlab.stories.search.saved import GraphInstance
from hatlab.stories.search.table import key_of
from hatlab.stories.teams import saved
from hatlab.stories.teams.graph import TeamGraph, expanded
from hatlab.stories.teams.occupancy import OccupancySearch
from hatlab.stories.teams.sure import sure_wins
from hatlab.stories.teams.turns import process_of

_BY = "a search of the players' clustered histories"


class GraphSearch:
    """`instance` holds the graph, once the story has been expanded into it."""

    form = "table"

    def __init__(self, story: Story, same_rule: bool) -> None:
        self._story, self._same_rule = story, same_rule
        self.instance: GraphInstance | None = None
        self._graph: TeamGraph | None = None
        self._was_tried = False

    def expanded(self) -> Task[TeamGraph]:
        """It is tried only once, and raises `Declined` if it has not given a graph."""
        if not self._was_tried:
            self._was_tried = True
            graph = yield from in_spells(expanded(self._story, self._same_rule))
            about = size_from(self._story.params), self._same_rule, graph.scored, graph.hostile
            self.instance = GraphInstance.of(*about, saved.written(graph))
            self._graph = graph
        if not self._graph:
            raise Declined("the story has no graph of states")
        return self._graph

    def steps(self, state: SearchState, *, is_small: bool, expects_chance: bool) -> Steps:
        """It gives way to the tree if it meets a lot by chance that was not expected."""
        graph = yield from self.expanded()
        state.tighten(ceiling(graph.scores[-1]))
        yield
        if state.lower.is_floor:
            state.keep(Lower(*graph.tabled(lambda view: 0), "always the first option"))
            yield
        if expects_chance or not graph.has_chance:
            yield from sure_wins(graph, state)
            if not is_small:
                yield from in_spells(_search_histories(graph, state))

    def adopted(self, strategy: Strategy, by: str) -> Lower:
        """The strategy as a table, with its value. It need not be one rule for all."""
        graph, made = to_the_end(self.expanded()), dict[View, int]()

        def noting(me: StoryView) -> Hashable:
            return me.options[made.setdefault(key_of(me), choice_of(strategy, me))]

        replay(self._story, Strategy(noting))
        plan = table_plan(made.items())
        return Lower(graph.value_of(plan), plan, by)


def _search_histories(graph: TeamGraph, state: SearchState) -> Steps:
    """Ever more of the last turns are solved exactly, and each pass gives both bounds."""
    process = yield from process_of(graph)
    search, turns = OccupancySearch(process), len(process.turns)
    if turns <= len(graph.players):
        raise Declined("with one question each, branch and bound on the tree does the same")
    for turn in [*range(turns, len(graph.players), -len(graph.players)), 0]:
        search.sharpen(turn)
        bound = Fraction((yield from search.bound()), process.scale)
        state.tighten(Upper(bound, _BY, {"kind": "occupancy", "exact_from": turn}))
        worth, rules = yield from search.strategy()
        if Fraction(worth, process.scale) > state.lower.value:
            choices = yield from search.choices(graph, rules)
            value, plan = graph.tabled(choices.__getitem__)
            if value != Fraction(worth, process.scale):
                raise RuntimeError(f"a strategy from {_BY} is not worth what the search found")
            state.keep(Lower(value, plan, _BY))
