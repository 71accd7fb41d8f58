"""The whole graph of a story's states, with its values spelled as a file holds them.

It is far smaller than the tree, because what the players know is no part of a state. A walk carries their
histories along. It needs runs that end, and facts that a table can tell apart, and declines the rest.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from hatlab.core.facts import types_in
from hatlab.core.story import Fact, Player, Story
from hatlab.core.warden import Lot, size_of
from hatlab.games.tables.spelling import spelled
from hatlab.games.tables.table import table_plan
from hatlab.runtime.errors import Declined
from hatlab.runtime.limits import Limit
from hatlab.search.findings import Data
from hatlab.search.models.tree import View
from hatlab.search.turns import Task
from hatlab.stories.search.table import choices_of
from hatlab.stories.states import Decision, End, StateGraph, Told

_ADVICE = "Try a smaller size, or write a strategy and use check or simulate"
STEPS = Limit("steps between the states of a team's story", 600_000, _ADVICE)
POSITIONS = Limit("positions that one strategy of a team reaches", 1_500_000, _ADVICE)
MOST_DEPTH = 400

Number = int | Fraction
Histories = tuple[tuple[int, ...], ...]
"""For each player, the numbers of their facts."""
ViewKey = tuple[int, tuple[int, ...], int]
"""The numbers of a player, of their facts and of a question. Under one rule for all, the player is 0."""


class Edge(NamedTuple):
    state: int
    news: int


class State(NamedTuple):
    """`kind` is "score", "chance", "enemy" or "ask". `detail` is the score, the odds, `None`, or the numbers
    of the player and the question. There is a step for each option of a question.
    """

    kind: str
    steps: tuple[Edge, ...]
    detail: Any


@dataclass(frozen=True)
class TeamGraph:
    """A step leads to an earlier state. `news` lists what steps tell. A question is a name and options."""

    players: Sequence[Player]
    questions: Sequence[tuple[str, Sequence[Hashable]]]
    news: Sequence[Told]
    states: Sequence[State]
    start: Edge
    scored: bool
    same_rule: bool
    _facts: dict[Fact, int] = field(default_factory=dict, init=False, compare=False)

    @cached_property
    def hostile(self) -> bool:
        return any(state.kind == "enemy" for state in self.states)

    @cached_property
    def has_chance(self) -> bool:
        return any(state.kind == "chance" and len(state.steps) > 1 for state in self.states)

    @cached_property
    def scores(self) -> list[Number]:
        return sorted({state.detail for state in self.states if state.kind == "score"})

    @cached_property
    def least(self) -> list[Number]:
        """The lowest score of a run from each state."""
        return self._backed_up(min)

    @cached_property
    def most_for_sure(self) -> list[Number]:
        """The score that players who saw each state could make sure of, however the lots fell."""
        return self._backed_up(max)

    def _backed_up(self, at_question: Callable[[list[Number]], Number]) -> list[Number]:
        values: list[Number] = []
        for kind, steps, detail in self.states:
            below = [values[state] for state, _ in steps] or [detail]
            values.append(at_question(below) if kind == "ask" else min(below))
        return values

    @cached_property
    def heard(self) -> list[list[tuple[int, tuple[int, ...]]]]:
        """The news, with players and facts by number. It leaves out those who are never asked."""
        seats = {player: seat for seat, player in enumerate(self.players)}
        return [
            [(seats[who], tuple(map(self._fact, facts))) for who, facts in told if who in seats]
            for told in self.news
        ]

    @cached_property
    def answers(self) -> list[list[int]]:
        """For each question, the fact that each option adds to a history."""
        return [[self._fact((name, option)) for option in options] for name, options in self.questions]

    def _fact(self, fact: Fact) -> int:
        return self._facts.setdefault(fact, len(self._facts))

    @cached_property
    def _facts_in_order(self) -> list[Fact]:
        _ = self.heard, self.answers
        return [*self._facts]

    def beginning(self) -> tuple[int, Histories]:
        return self.told(self.start, [()] * len(self.players))

    def after(self, state: int, histories: Histories, index: int) -> tuple[int, Histories]:
        kind, steps, detail = self.states[state]
        longer = list(histories)
        if kind == "ask":
            longer[detail[0]] += (self.answers[detail[1]][index],)
        return self.told(steps[index], longer)

    def told(self, step: Edge, histories: list[tuple[int, ...]]) -> tuple[int, Histories]:
        for seat, facts in self.heard[step.news]:
            histories[seat] += facts
        return step.state, tuple(histories)

    def key(self, state: int, histories: Histories) -> ViewKey:
        seat, question = self.states[state].detail
        return 0 if self.same_rule else seat, histories[seat], question

    def view(self, key: ViewKey) -> View:
        seat, history, question = key
        facts = tuple(map(self._facts_in_order.__getitem__, history))
        view = View(self.players[seat], facts, *self.questions[question])
        return view.shared() if self.same_rule else view

    def played(self, choose: Callable[[ViewKey], int]) -> tuple[Fraction, dict[ViewKey, int]]:
        """The expected score where the enemy does its worst, and the choice at each view that is met."""
        choices: dict[ViewKey, int] = {}
        known: dict[tuple[int, Histories], Number] = {}

        def worth(state: int, histories: Histories) -> Number:
            while self.states[state].kind == "ask":
                if (key := self.key(state, histories)) not in choices:
                    choices[key] = choose(key)
                state, histories = self.after(state, histories, choices[key])
            kind, steps, detail = self.states[state]
            if kind == "score":
                return detail  # type: ignore[no-any-return]
            if (value := known.get((state, histories))) is None:
                POSITIONS.check(len(known))
                below = []
                for index in range(len(steps)):  # a comprehension would double the depth of the stack
                    below.append(worth(*self.after(state, histories, index)))
                if kind == "enemy" or len(set(below)) == 1:
                    value = min(below)
                else:
                    value = Fraction(sum(a * b for a, b in zip(below, detail, strict=True)), sum(detail))
                known[state, histories] = value
            return value

        return Fraction(worth(*self.beginning())), choices

    def tabled(self, choose: Callable[[ViewKey], int]) -> tuple[Fraction, Data]:
        """A strategy's value, and its plan."""
        value, choices = self.played(choose)
        return value, table_plan(((self.view(key), at) for key, at in choices.items()), self.same_rule)

    def value_of(self, plan: Data) -> Fraction:
        if plan.get("same_rule", False) != self.same_rule:
            raise ValueError("the strategy and the question differ on whether there is one rule for all")
        made = choices_of(plan)
        try:
            return self.played(lambda key: made[self.view(key)])[0]
        except KeyError:
            raise ValueError("the strategy has no row for a view that it meets") from None


def expanded(story: Story, same_rule: bool) -> Task[TeamGraph]:
    """States from which all goes alike become one (hash consing)."""
    graph, builder = StateGraph(story), _Builder()
    numbers: dict[int, int] = {}
    path, work = set[int](), 0

    def visit(state: int) -> Task[None]:
        nonlocal work
        if state in path or len(path) > MOST_DEPTH:
            raise Declined("a run may go on for ever")
        path.add(state)
        STEPS.check(work := work + size_of(choices := graph.choices(state)))
        for child, _ in graph.children(state):
            if child not in numbers:
                yield visit(child)
        steps = [Edge(numbers[child], builder.news_number(told)) for child, told in graph.children(state)]
        numbers[state] = builder.state_number(graph.node(state), dict(zip(choices, steps, strict=True)))
        path.remove(state)

    yield visit(graph.root.state)
    start = Edge(numbers[graph.root.state], builder.news_number(graph.root.told))
    parts = [*builder.players], [*builder.questions], [*builder.news], [*builder.states]
    return TeamGraph(*parts, start, builder.scored, same_rule)


class _Builder:
    def __init__(self) -> None:
        self.players: dict[Player, int] = {}
        self.questions: dict[tuple[str, Sequence[Hashable]], int] = {}
        self.news: dict[Told, int] = {}
        self.states: dict[State, int] = {}
        self.scored = False
        self._meant: dict[Hashable, Hashable] = {}
        self._by_identity: dict[Hashable, tuple[int, object]] = {}  # it keeps the object, so the id holds

    def news_number(self, told: Told) -> int:
        if id(told) not in self._by_identity:
            plain = tuple((who, tuple(map(self._spelled, facts))) for who, facts in told)
            self._by_identity[id(told)] = self.news.setdefault(plain, len(self.news)), told
        return self._by_identity[id(told)][0]

    def state_number(self, node: End | Lot | Decision, steps: dict[int, Edge]) -> int:
        if isinstance(node, End):
            self.scored |= type(node.score) is not bool
            state = State("score", (), node.score + 0)
        elif isinstance(node, Decision):
            first = {node.options[index]: step for index, step in steps.items()}
            seat = self.players.setdefault(node.who, len(self.players))
            state = State("ask", tuple(map(first.__getitem__, node.options)), (seat, self._question(node)))
        else:
            odds = dict.fromkeys(steps.values(), 0)
            for index, step in steps.items():
                odds[step] += node.odds[index] if node.odds else 1
            is_choice = node.hostile and len(odds) > 1
            state = (
                State("enemy", (*odds,), None) if is_choice else State("chance", (*odds,), (*odds.values(),))
            )
        return self.states.setdefault(state, len(self.states))

    def _question(self, node: Decision) -> int:
        _, name, options = node
        if (key := (name, id(options))) not in self._by_identity:
            plain = tuple(self._spelled((name, option))[1] for option in options)
            question = name, options if isinstance(options, range) else plain
            self._by_identity[key] = self.questions.setdefault(question, len(self.questions)), options
        return self._by_identity[key][0]

    def _spelled(self, fact: Fact) -> Any:
        twin = self._meant.setdefault(plain := spelled(fact), fact)
        if twin is not fact and (twin != fact or types_in(twin) != types_in(fact)):
            raise Declined("a strategy can tell apart two facts that a table cannot")
        return plain
