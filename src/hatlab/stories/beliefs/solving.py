"""The search of a story with one player, over belief states: the sets of states that the player may be in.

Where a question has a great many options, some of them are tried first (iterative broadening), since a
strategy that wins with those needs no more. Against an enemy, scores are a ladder of sure wins.
"""

import json
from collections.abc import Hashable
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from hatlab.core.sizes import size_from
from hatlab.core.story import Fact, Player, Story, StoryView
from hatlab.core.strategy import Strategy
from hatlab.core.warden import choice_of
from hatlab.games.tables.spelling import from_json, spelled
from hatlab.runtime.errors import Declined
from hatlab.search.findings import Bounds, Data, Lower, Upper
from hatlab.search.search import ceiling
from hatlab.search.turns import Steps, Task, in_spells, to_the_end
from hatlab.stories.beliefs import decisions, evidence, saved
from hatlab.stories.beliefs.climbing import few_answers
from hatlab.stories.beliefs.counting import Counting, under_chance
from hatlab.stories.beliefs.decisions import Fork
from hatlab.stories.beliefs.expansion import Expansion, Narrowing, every_option, only, sample_of
from hatlab.stories.beliefs.model import BeliefModel, Odds, Possible, lowest_terms
from hatlab.stories.beliefs.odds import OddsSearch
from hatlab.stories.beliefs.sure import SureSearch
from hatlab.stories.search.saved import StatesInstance
from hatlab.stories.states import StateGraph

_WIDTHS = (256, 2048, 16384)
_MOST_MOVES_TO_SAVE = 1_000_000
_BY = "a search of what the player can know"

_Known = tuple[Possible, tuple[Fact, ...]]


class BeliefSearch:
    """Its methods raise `Declined` at a story that does not suit them."""

    form = "decisions"

    def __init__(self, story: Story, player: Player) -> None:
        self.story, self.player = story, player
        self._scored = self._hostile = False
        self._whole: tuple[Expansion, BeliefModel] | None = None
        self._saved: tuple[BeliefModel, str] | None = None
        self._ceiling = Fraction(0)

    @property
    def instance(self) -> StatesInstance | None:
        """It holds as much of the story as the bounds so far rest on."""
        if not self._saved:
            return None
        about = StatesInstance.of(size_from(self.story.params), False, self._scored, self._hostile, None)
        return replace(about, rules_json=self._saved[1])

    @cached_property
    def graph(self) -> StateGraph:
        return StateGraph(self.story)

    @property
    def is_expanded(self) -> bool:
        return self._whole is not None

    @property
    def floor(self) -> Lower:
        least = Fraction(self._expanded_whole()[1].scores[0])
        return Lower(least, {"form": "first-option"}, "any strategy", is_floor=True)

    def first_bounds(self) -> Bounds:
        model = self._expanded_whole()[1]
        self._save(model)
        return Bounds(self.floor, ceiling(model.scores[-1]))

    def restore(self, states: Data, most: Fraction) -> None:
        """Expands the same part of the story as a saved result holds."""
        if part := states["part"]:
            answers = set(from_json(part["only"]))
            self._save(to_the_end(self._expanded(only(answers))), answers, most)
        else:
            self._save(self._expanded_whole()[1])

    def adopted(self, strategy: Strategy, by: str) -> Lower:
        expansion, model = self._expanded_whole()
        observed = expansion.observed()

        def move(seen: int, known: _Known) -> tuple[Hashable, dict[int, _Known]]:
            (states, history), (told, asked, options) = known, observed[seen]
            me = StoryView(self.player, self.story.public_params, history + told, asked, options)
            answer = options[choice_of(strategy, me)]
            option = model.answers_at(min(states)).index(spelled(answer))
            parts = model.possible_after(model.rows[state][option] for state in states)
            return spelled(answer), {
                at: (part, (*history, *told, (asked, answer))) for at, part in parts.items()
            }

        start: dict[int, _Known] = {
            at: (part, ()) for at, part in model.possible_after([model.start]).items()
        }
        self._save(model)
        return self._valued(model, to_the_end(decisions.grown(model, start, move)), by)

    def steps(self, bounds: Bounds) -> Steps:
        """It ends with the bounds closed."""
        self._ceiling = bounds.upper.value
        hint = None if self._whole else (yield from few_answers(self.graph, self._ceiling))
        for narrow in [*([only(hint)] if hint else []), *map(sample_of, _WIDTHS), every_option]:
            model = self._whole[1] if self._whole else (yield from self._expanded(narrow))
            if model.is_whole:
                break
            yield from self._climb(model, bounds)
            if bounds.closed:
                return
        if model.scores[0] > bounds.lower.value or model.scores[-1] < self._ceiling:
            plain = self.first_bounds()
            bounds.lower = max(bounds.lower, plain.lower, key=lambda lower: lower.value)
            bounds.tighten(plain.upper)
        yield from self._climb(model, bounds)
        if not model.hostile and not bounds.closed:
            yield from self._weigh(model, bounds)

    def _climb(self, model: BeliefModel, bounds: Bounds) -> Steps:
        """Bisection on the score that can be made sure of. Under chance, only the top score is tried."""
        rungs = model.scores if model.hostile else model.scores[-1:]
        while rungs := [score for score in rungs if bounds.lower.value < score <= bounds.upper.value]:
            search = SureSearch(model, target := rungs[len(rungs) // 2])
            if (yield from in_spells(search.wins())):
                yield from self._keep(model, _sure_forks(search), bounds)
            else:
                rungs = [score for score in rungs if score < target]
                if model.hostile and model.is_whole:
                    self._tighten(
                        search.counting, evidence.against_enemy(target, search.refutation()), bounds
                    )
            yield

    def _weigh(self, model: BeliefModel, bounds: Bounds) -> Steps:
        self._tighten(counting := under_chance(model), evidence.against_chance([]), bounds)
        for greedy in (True, False):
            search = OddsSearch(counting, greedy)
            yield from in_spells(search.value())
            yield from self._keep(model, _odds_forks(search), bounds)
            if bounds.closed:
                return
        self._tighten(counting, evidence.against_chance(search.refutation()), bounds)

    def _keep(self, model: BeliefModel, growing: Task[list[Fork]], bounds: Bounds) -> Steps:
        """A strategy that reaches the ceiling needs only its own options to be saved."""
        forks = yield from in_spells(growing)
        if (found := self._valued(model, forks, _BY)).value > bounds.lower.value:
            is_large = sum(map(len, model.rows)) > _MOST_MOVES_TO_SAVE
            if model.is_whole and not (is_large and found.value == self._ceiling):
                self._save(model)
            else:
                answers = {branch.answer for fork in forks for branch in fork}
                if any({*menu} != answers for menu in model.menus):
                    model = yield from self._expanded(only(answers))
                self._save(model, answers, self._ceiling)
            bounds.keep(found)

    def _tighten(self, counting: Counting, found: Data, bounds: Bounds) -> None:
        bound, reason = evidence.bound_from(counting.model, found, counting)
        if bound < bounds.upper.value:
            self._save(counting.model)
            bounds.tighten(Upper(bound, reason, found))

    def _valued(self, model: BeliefModel, forks: list[Fork], by: str) -> Lower:
        if not all(map(decisions.is_clear, forks)):
            raise Declined("the player forgets something that the best strategy would use")
        plan = decisions.plan_of(self.player, forks)
        return Lower(decisions.value_of(model, plan), plan, by)

    def _expanded(self, narrow: Narrowing) -> Task[BeliefModel]:
        expansion = Expansion(self.graph, self.player, narrow)
        model = yield from in_spells(expansion.model())
        self._scored, self._hostile = self._scored or expansion.scored, self._hostile or model.hostile
        if model.is_whole:
            self._whole = expansion, model
        return model

    def _expanded_whole(self) -> tuple[Expansion, BeliefModel]:
        if not self._whole:
            to_the_end(self._expanded(every_option))
        assert self._whole
        return self._whole

    def _save(
        self, model: BeliefModel, answers: set[Hashable] | None = None, most: Fraction = Fraction(0)
    ) -> None:
        if not (self._saved and self._saved[0].is_whole):
            self._saved = model, json.dumps(saved.written(model, answers, most))


def _sure_forks(search: SureSearch) -> Task[list[Fork]]:
    model = search.model

    def move(seen: int, belief: Possible) -> tuple[Hashable, dict[int, Possible]]:
        option = search.option(belief)
        assert option is not None, "what follows a won belief is won"
        parts = model.possible_after(model.rows[state][option] for state in belief)
        return model.answers_at(min(belief))[option], parts

    return decisions.grown(model, model.possible_after([model.start]), move)


def _odds_forks(search: OddsSearch) -> Task[list[Fork]]:
    model = search.model

    def beliefs(column: list[int], weights: list[int]) -> dict[int, Odds]:
        return {seen: lowest_terms(part)[0] for seen, part in model.odds_after(column, weights)[1].items()}

    def move(seen: int, belief: Odds) -> tuple[Hashable, dict[int, Odds]]:
        option = search.options[belief]
        parts = beliefs([model.rows[state][option] for state, _ in belief], [weight for _, weight in belief])
        return model.answers_at(belief[0][0])[option], parts

    return decisions.grown(model, beliefs([model.start], [1]), move)
