"""The parts of `check.py` that a story needs, and the words for its README and its formulas."""

from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import Any

from hatlab.core.story import player_name
from hatlab.games.solve.results import claim_of
from hatlab.runtime.errors import InputError, brief
from hatlab.search.bundle.contents import Contents, Glossary, markdown, page
from hatlab.search.bundle.parts import duality, proof
from hatlab.search.findings import Data
from hatlab.search.models.tree import View
from hatlab.stories.search.bundle.parts import beliefs, cases, graph, perfect, runs, shares, states, tree
from hatlab.stories.search.saved import family_of
from hatlab.stories.search.words import describe_plan
from hatlab.stories.teams.saved import refuted_formula

PARTS: Mapping[str, Sequence[ModuleType]] = {
    "story-solution": [tree],
    "table": [],
    "decisions": [],
    # kinds of evidence
    "ceiling": [],
    "claim": [],
    "cases": [cases],
    "duality": [duality],
    "proof": [proof],
    "lost-beliefs": [beliefs],
    "odds": [beliefs],
    "occupancy": [],
    # models
    "runs": [runs],
    "perfect": [perfect],
    "shares": [shares],
    "losses": [],
    "gains": [],
    "all-seeing": [],
}
"""For each name that a saved story may hold, the parts of `check.py` that check it. Add a new kind here."""

_RULES = (
    "The rules are the tree in `result.json`, which holds every run of the story: each lot with its odds, "
    "each question with all that the player then knows, and each score. A strategy has one answer a view."
)
_STATES = (
    "The rules are the graph in `result.json`. It has each state at which the one player is asked, and what "
    "can follow each answer: a score, or an observation and another state. The player never sees the state."
)
_GRAPH = (
    "The rules are the graph in `result.json`. It has each state of the story, with its lot, its question or "
    "its score, and what each step tells the players. A strategy has one answer for all that a player knows."
)
_FORMS = {
    "tree": (tree, "format.md", _RULES),
    "states": (states, "states.md", _STATES),
    "graph": (graph, "teams.md", _GRAPH),
}
_GROUNDS = {
    "occupancy": "It rests on a search of the players' histories. `hatlab verify` repeats that search, with "
    "the code that first made it. `check.py` has no such search, so it does not accept this bound.",
    "lost-beliefs": "A belief is a set of states that the player cannot tell apart. In each belief that is "
    "listed, every answer can end below the target, or leave a belief that is lost: one listed earlier, or "
    "one that needs more different last answers than the observations to come can tell apart.",
    "odds": "A belief is the odds on the states. Each that is listed is worth at most its best answer. Any "
    "other is worth no more than if the state were shown, less the cases that cannot be told apart.",
    "ceiling": "No run scores more.",
    "claim": "It is only a solver's word. The file holds no proof, so `check.py` does not accept it.",
    "cases": "The strategies are split into cases by their answers at some views. In each case the players "
    "are told more than the story tells them, which can only help, and their best responses give a bound.",
    "proof": "A formula has a solution if any strategy does better, and a proof refutes it.",
    "duality": "A weighted sum of inequalities, which every strategy meets, gives the bound.",
}


def contents_of(record: Data) -> Contents:
    claim = claim_of(family_of(record), record)
    if claim.missing:
        raise InputError(f"no bundle can be written: {claim.missing}")
    if record["evidence"]["kind"] not in _GROUNDS or (
        record["tree"] and record["strategy"]["form"] != "table"
    ):
        raise InputError("no bundle can be written: the result rests on the story's code, which it lacks")

    views: list[View] = []

    def says(number: int, option: int, move: Any) -> str:
        view = views[number] if views else claim.instance.rules.views[number]
        told = f"told {brief(view.history, 200)} and asked for {view.asked}"
        return f"{player_name(view.who)}, {told}, answers {brief(view.options[option])}"

    try:
        blocks, is_whole = describe_plan(record["strategy"])
        strategy = [*markdown(blocks), *["The whole strategy is in `result.json`."] * (not is_whole)]
    except InputError:
        strategy = ["The strategy in `result.json` cannot be played."]
    grounds = _GROUNDS[record["evidence"]["kind"]]
    part, keys, rules = _FORMS[claim.instance.key]
    strategy = strategy or ["Any strategy reaches the lower bound."]
    account = ["## The rules", rules, "## The strategy", *strategy, "## The upper bound", grounds]
    glossary = Glossary(f"{claim.subject()}.", says, "share {} of the score".format)
    formulas: Any = claim.formulas()
    if part is graph and (evidence := record["evidence"])["kind"] == "proof":
        clauses, formula = refuted_formula(claim.instance.rules, evidence["recipe"])
        views += map(claim.instance.rules.view, clauses.says)
        formulas = iter([(None, formula, evidence)])
    parts = {**PARTS, "story-solution": [part]}
    return Contents(account, page(__package__, keys), parts, formulas, lambda _: glossary)
