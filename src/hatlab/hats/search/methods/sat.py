"""Two quick ways to find a strategy with a SAT solver.

`plain` asks for a sure win with the plain formula, and often answers in a moment. The other solvers' formulas
are built for proofs, or to improve on the best strategy so far, and may take far longer to come upon one.

`within_symmetry` searches only the strategies that a random symmetry leaves unchanged (prescribed
automorphisms). These are few, and often good. Finding none proves nothing, so it gives no upper bound.
"""

import itertools
import math
from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any

from hatlab.hats.search.models import recipes
from hatlab.hats.search.models.symmetry import random_symmetry
from hatlab.hats.search.question import HatQuestion
from hatlab.runtime.errors import LimitError
from hatlab.search.findings import Candidate, Findings, SearchState
from hatlab.search.methods import cadical
from hatlab.search.models.formula import Formula
from hatlab.search.turns import Rest, in_turn

_FEW_DEALS, _MOST_DEALS = 1_000, 20_000
_BRIEF_TURNS, _FIRST_TURNS, _MOST_TURNS = 3, 16, 80
_SETTINGS: list[dict[str, int]] = [{}, {"stabilizeonly": 1}]  # either may be many times the quicker


def plain(question: HatQuestion, state: SearchState) -> Findings:
    game = question.game
    if question.counts_right or state.upper.value < 1 or math.prod(game.colors_per_player) > _MOST_DEALS:
        return
    recipe = {"model": "one-right", "groups": [[*range(game.players)]]}
    if question.is_graph_game:
        formula = recipes.build(question, recipe)
    else:
        formula = recipes.general_formula(question).copy()
        formula.limit_cost(0)
    with closing(in_turn([_attempt(formula, settings) for settings in _SETTINGS])) as turns:
        for turn, (solver, verdict) in enumerate(itertools.islice(turns, _MOST_TURNS), 1):
            if verdict:
                yield Candidate(formula.plan(set(solver.get_model())), "CaDiCaL")
            elif verdict is None:
                yield Rest(0) if turn == _FIRST_TURNS else None
            elif question.is_graph_game:  # in other games, the general formula gives a better bound
                yield from cadical.refusal(question, solver, formula, recipe, 0)
            if verdict is None and turn == len(_SETTINGS):
                yield from _brief_refutation(question, state)
            if verdict is not None or state.upper.value < 1:
                return


def _brief_refutation(question: HatQuestion, state: SearchState) -> Findings:
    """On a small graph, the formula that is built for proofs may do at once what takes the plain one long."""
    game, turns = question.game, 0
    if question.is_graph_game and game.guesses == 1 and math.prod(game.colors_per_player) <= _FEW_DEALS:
        with suppress(LimitError), closing(cadical.run(question, state)) as findings:
            for finding in findings:
                yield finding
                if (turns := turns + (finding is None)) == _BRIEF_TURNS:
                    return


def _attempt(formula: Formula, settings: dict[str, int]) -> Generator[tuple[Any, bool | None], None, None]:
    from pysat.solvers import Cadical195

    with Cadical195(with_proof=True) as solver:
        solver.configure(settings)
        solver.append_formula(formula.clauses)
        yield from ((solver, verdict) for verdict in cadical.verdicts(solver))


def within_symmetry(question: HatQuestion, state: SearchState) -> Findings:
    from pysat.solvers import Cadical195

    sure = question.is_graph_game
    recipe = recipes.sure_recipe(question) if sure else recipes.general_recipe(question)
    if not recipes.is_symmetric(question, recipe):
        return
    model = recipes.sure_formula(question) if sure else recipes.general_formula(question)
    if model.variables == len(model.costs):
        return  # a plain set cover has a method of its own
    for attempt in itertools.count():
        yield None
        if state.closed or (sure and state.upper.value < 1):
            return
        count = state.random.choice([1, 1, 2])
        symmetries = [random_symmetry(question.game, state.random) for _ in range(count)]
        formula = _unchanged_by(model, [model.image(symmetry) for symmetry in symmetries])
        try:
            formula.limit_cost(model.budget_to_beat(state.lower.value) if model.costs else 0)
        except LimitError:
            continue
        with Cadical195(formula.clauses) as solver:
            for verdict in itertools.islice(cadical.verdicts(solver), 1 + attempt // 40):
                plan = verdict and model.plan(set(solver.get_model()))
                yield Candidate(plan, "CaDiCaL within a symmetry") if plan else None


def _unchanged_by(model: Formula, images: list[dict[int, int]]) -> Formula:
    """Each orbit's variables are made equal, and its first bears the cost of all."""
    formula = replace(model.copy(), costs={})
    placed: set[int] = set()
    for first in images[0]:
        orbit = [] if first in placed else [first]
        placed.add(first)
        for variable in orbit:
            for twin in {image[variable] for image in images} - placed:
                placed.add(twin)
                orbit.append(twin)
                formula.clauses += [first, -twin], [-first, twin]
        if orbit and model.costs:
            formula.costs[first] = sum(model.costs[variable] for variable in orbit)
    return formula
