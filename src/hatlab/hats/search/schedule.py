"""The algorithm portfolio for hat games: the search methods, each with its start and its share of the time.

A negative `wait` is a head start, in seconds. So a method with a very negative one in effect runs to its end
before those with higher ones begin.
"""

from hatlab.hats.search.evidence import elimination, responses, slices
from hatlab.hats.search.methods import codes, constructions, gluing, guessing_number, sat, subgraphs
from hatlab.hats.search.question import HatQuestion, apply_theorems
from hatlab.search.findings import Findings, SearchState
from hatlab.search.methods import annealing, cadical, cpsat, relaxation
from hatlab.search.search import Schedule
from hatlab.search.turns import Pace


def by_parts(question: HatQuestion, state: SearchState) -> Findings:
    return subgraphs.on_cores(question, state, METHODS)


def by_subgraphs(question: HatQuestion, state: SearchState) -> Findings:
    return subgraphs.on_teams(question, state, subgraphs.small_teams, WHOLE_GAME_METHODS)


def by_cycles(question: HatQuestion, state: SearchState) -> Findings:
    """Searches the graph's cycles. This comes early, as one turn on a wide graph may take seconds."""
    methods = {**WHOLE_GAME_METHODS, sat.within_symmetry: Pace(wait=-0.05, share=3)}
    return subgraphs.on_teams(question, state, subgraphs.bare_cycles, methods)


WHOLE_GAME_METHODS: Schedule[HatQuestion] = {
    apply_theorems: Pace(wait=-2e6),
    constructions.run: Pace(wait=-1e6),
    constructions.on_cycles: Pace(wait=-9e4),
    elimination.run: Pace(wait=-0.2, share=3),
    cadical.run: Pace(),
    sat.within_symmetry: Pace(wait=0.15, share=0.6),
    cpsat.run: Pace(wait=0.2, share=0.3),  # its turns only fetch the news from its thread
    codes.run: Pace(wait=0.25, share=5),
    annealing.run: Pace(wait=0.25, share=3),
    relaxation.run: Pace(wait=0.8),
    responses.run: Pace(wait=0.3, share=5),
    slices.run: Pace(wait=0.7, share=10),
}
METHODS: Schedule[HatQuestion] = {
    **WHOLE_GAME_METHODS,
    by_parts: Pace(wait=-1e5),
    gluing.run: Pace(wait=-9e4),
    guessing_number.run: Pace(wait=-9e4),
    sat.plain: Pace(wait=-8e4, share=6),
    by_cycles: Pace(wait=-4),
    by_subgraphs: Pace(wait=-0.1),
}
