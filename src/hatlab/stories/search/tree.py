"""The search of a story's game tree, which suits any story that is small enough to unfold."""

import time
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from typing import TypeVar, cast

from hatlab.core.sizes import size_from
from hatlab.core.story import Story, StoryView, player_name
from hatlab.core.strategy import Strategy
from hatlab.core.tapes import every_roll
from hatlab.core.warden import choice_of
from hatlab.games.tables.table import Key
from hatlab.runtime.errors import InputError
from hatlab.runtime.limits import Limit
from hatlab.search.dice.chances import reached
from hatlab.search.findings import Bounds, Lower, SearchState
from hatlab.search.methods import annealing, branching, cadical, cpsat, relaxation
from hatlab.search.models.tree import View
from hatlab.search.search import Schedule, Search, ceiling
from hatlab.search.turns import Pace, Steps
from hatlab.stories.search.question import StoryQuestion
from hatlab.stories.search.saved import StoryInstance, written_tree
from hatlab.stories.search.table import spelled_views
from hatlab.stories.search.unfolding import unfold

T = TypeVar("T")

_FALLS = Limit("falls of one player's dice, to write a strategy as a table", 100_000)


class TreeSearch:
    """It unfolds the story at once, or raises `LimitError`.

    `views` hold the story's own values, and those of `question` are spelled as a file holds them.
    """

    form = "table"

    def __init__(self, story: Story, scheduler: str | None, same_rule: bool) -> None:
        started, tree = time.monotonic(), unfold(story, scheduler)
        self._seconds, self.views = time.monotonic() - started, tree.views
        self._story, self._same_rule = story, same_rule
        tree = replace(tree, views=spelled_views(tree.views))
        if same_rule:  # two players' views may be one only if they are equal, and not merely spelled alike
            spelled_views([*dict.fromkeys(view.shared() for view in self.views)])
        self.question = question = StoryQuestion(tree.under_one_rule() if same_rule else tree)
        self.instance = StoryInstance.of(
            size_from(story.params), same_rule, tree.scored, tree.hostile, written_tree(tree)
        )
        plan = question.floor.plan
        self._first_options = Lower(question.score(plan)[0], plan, "always the first option")

    def first_bounds(self) -> Bounds:
        return Bounds(self._first_options, ceiling(self.question.ceiling))

    def steps(self, state: SearchState) -> Steps:
        """The later methods' models take about as long to build as the tree did, so they wait that long."""
        state.take(self.first_bounds())
        if not self.question.suits_annealing:
            state.start = None
        yield
        delay = self._seconds
        methods: Schedule[StoryQuestion] = {
            branching.run: Pace(wait=-0.05, share=2),
            cadical.run: Pace(),
            branching.other_circuits: Pace(wait=delay + 0.05, share=0.5),
            annealing.run: Pace(wait=delay + 0.3),
            relaxation.run: Pace(wait=delay + 0.6),
            cpsat.run: Pace(wait=delay + 0.8, share=0.3),  # its turns only fetch the news from its thread
        }
        yield from Search(self.question, state.random, methods, state=state).steps()

    def adopted(self, strategy: Strategy, by: str) -> Lower:
        """The strategy as a table, with its value."""
        tree, made = self.question.tree, dict[Key, int]()

        def choose(number: int) -> int:
            return self._noted(made, number, choice_of(strategy, self._me(number)()), strategy)

        tree.own.reached(cache(choose))
        plan = self.question.plan_of(lambda number: made[tree.views[number]])
        return Lower(self.question.score(plan)[0], plan, by)

    def chances_of(self, strategy: Strategy) -> dict[Key, dict[int, Fraction]]:
        """The chance of each option, at every view that a strategy with dice can meet."""
        made: dict[Key, dict[int, Fraction]] = {}

        def chances_at(number: int) -> list[Fraction]:
            me, chances = self._me(number), [Fraction(0)] * len(self.views[number].options)
            for falls, (at, _, one_in) in enumerate(every_roll(lambda roll: choice_of(strategy, me(roll)))):
                _FALLS.check(falls)
                chances[cast(int, at)] += Fraction(1, one_in)
            self._noted(made, number, dict(enumerate(chances)), strategy)
            return chances

        reached(self.question.tree.own, cache(chances_at))
        return made

    def _key(self, number: int) -> View:
        """Where a table has the row for one player's view."""
        view = self.question.tree.own.views[number]
        return view.shared() if self._same_rule else view

    def _me(self, number: int) -> partial[StoryView]:
        view = self.views[number]
        return partial(StoryView, view.who, self._story.public_params, *view[1:])

    def _noted(self, made: dict[Key, T], number: int, answer: T, strategy: Strategy) -> T:
        if made.setdefault(self._key(number), answer) != answer:
            view = self.views[number]
            raise InputError(
                f"{strategy.name} is not one rule for all, so --same-rule cannot start from it: asked for "
                f"{view.asked}, {player_name(view.who)} answers otherwise than another with the same view"
            )
        return answer
