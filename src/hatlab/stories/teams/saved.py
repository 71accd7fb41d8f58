"""A team's graph as a saved result holds it, and the bounds that evidence about it proves.

The keys are described in `stories/search/bundle/teams.md`.
"""

from fractions import Fraction
from typing import Any

from hatlab.games.tables.spelling import from_json, to_json
from hatlab.render.words import exact_text
from hatlab.runtime.errors import Declined, InputError
from hatlab.search.findings import Data
from hatlab.search.models.formula import Formula
from hatlab.search.saved.records import fraction
from hatlab.search.turns import to_the_end
from hatlab.stories.teams.graph import MOST_DEPTH, Edge, State, TeamGraph
from hatlab.stories.teams.occupancy import OccupancySearch
from hatlab.stories.teams.runs import RunClauses, run_along
from hatlab.stories.teams.turns import process_of


def written(graph: TeamGraph) -> Data:
    def state(kind: str, steps: tuple[Edge, ...], detail: Any) -> list[Any]:
        if kind == "score":
            return [kind, exact_text(detail)]
        return [kind, [*map(list, steps)], *[list(detail or ())] * (kind != "enemy")]

    return {
        "players": [*graph.players],
        "questions": to_json((*graph.questions,)),
        "news": to_json((*graph.news,)),
        "states": [state(*each) for each in graph.states],
        "start": [*graph.start],
    }


def read(data: Data, scored: bool, same_rule: bool) -> TeamGraph:
    """Of the right shape. The parts are checked to fit together."""
    players, questions, news = data["players"], from_json(data["questions"]), from_json(data["news"])
    states: list[State] = []
    depths: list[int] = []

    def step(pair: list[int]) -> Edge:
        if pair[0] not in range(len(states)) or pair[1] not in range(len(news)):
            raise InputError(f"the file is damaged at graph.states.{len(states)}: a step leads nowhere")
        return Edge(*pair)

    for kind, first, *rest in data["states"]:
        steps = () if kind == "score" else (*map(step, first),)
        detail: Any = fraction(first) if kind == "score" else tuple(rest[0]) if rest else None
        if kind == "ask":
            is_known = detail[0] in range(len(players)) and detail[1] in range(len(questions))
            fits = is_known and _offers(questions[detail[1]][1], steps)
        else:
            fits = kind != "chance" or len(detail) == len(steps)
        depths.append(max((1 + depths[child] for child, _ in steps), default=0))
        if not fits or depths[-1] > MOST_DEPTH:
            raise InputError(f"the file is damaged at graph.states.{len(states)}: its branches do not fit")
        states.append(State(kind, steps, detail))
    asked = {state.detail[1] for state in states if state.kind == "ask"}
    if len({*players}) < len(players) or not len({*questions}) == len(questions) == len(asked):
        raise InputError(
            "the file is damaged at graph: a player or a question is listed twice, or is not met"
        )
    return TeamGraph(players, questions, news, states, step(data["start"]), scored, same_rule)


def _offers(options: Any, steps: tuple[Edge, ...]) -> bool:
    """Whether there is a step for each option, and the same step for equal options."""
    if len(options[: len(steps) + 1]) != len(steps):
        return False
    return len({*zip(options, steps, strict=True)}) == len({*options})


def refuted_formula(graph: TeamGraph, recipe: Data) -> tuple[RunClauses, Formula]:
    from hatlab.search.models.automorphisms import is_symmetry

    clauses = RunClauses(graph, level := fraction(recipe["level"]))
    for path in recipe["runs"]:
        clauses.add(run_along(graph, level, path))
    images = [dict(pairs) for pairs in recipe["symmetries"]]
    if not all(is_symmetry(image, [*clauses.says.values()], clauses.nogoods) for image in images):
        raise ValueError("a symmetry does not leave the clauses as they were")
    return clauses, clauses.breaking(images)


def bound_from(graph: TeamGraph, evidence: Data) -> tuple[Fraction, str]:
    """The bound, and how it was shown. Raises `ValueError` if the evidence shows nothing."""
    match evidence:
        case {"kind": "ceiling"}:
            return Fraction(graph.scores[-1]), "no run scores more"
        case {"kind": "proof", "recipe": {"model": "runs"} as recipe}:
            from hatlab.search.evidence.proofs import check_proof

            if graph.has_chance:
                raise ValueError("where chance has a say, one run that falls short shows no bound")
            formula = refuted_formula(graph, recipe)[1]
            check_proof(formula.clauses, formula.variables, evidence["drat"])
            level = fraction(recipe["level"])
            reason = "each run was followed and falls short, and every step of the proof follows"
            return Fraction(max(score for score in graph.scores if score < level)), reason
        case {"kind": "occupancy", "exact_from": turn}:
            try:
                search = OccupancySearch(process := to_the_end(process_of(graph)))
            except Declined as why:
                raise ValueError(f"this evidence does not suit the story: {why}") from None
            search.sharpen(min(turn, len(process.turns)))
            reason = "the search of the players' histories was repeated, in whole numbers"
            return Fraction(to_the_end(search.bound()), process.scale), reason
    raise ValueError("this kind of evidence is not about a team's graph of states")
