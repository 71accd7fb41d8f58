"""What goes into a hat game's bundle: the parts of `check.py`, and the words for its README and formulas."""

import inspect
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from types import ModuleType
from typing import Any

from hatlab.games.solve.results import TeamClaim, claim_of
from hatlab.games.tables.scripts import copied
from hatlab.hats.rules.game import Game
from hatlab.hats.rules.wording import in_words
from hatlab.hats.search.bundle.parts import (
    construction,
    cores,
    elimination,
    entropy,
    hat_number,
    large_games,
    one_right,
    responses,
    slices,
    solution,
    symmetry,
    theorems,
    unfolding,
)
from hatlab.hats.search.bundle.parts.cores import by_cores, cores_of
from hatlab.hats.search.bundle.parts.elimination import by_elimination
from hatlab.hats.search.bundle.parts.entropy import by_entropy
from hatlab.hats.search.bundle.parts.rules import MOST_HATS, HatRules, among, graph_rules
from hatlab.hats.search.bundle.parts.theorems import THEOREMS
from hatlab.hats.search.instance import HatInstance
from hatlab.hats.search.models.deals import listed_deals
from hatlab.hats.search.question import HatQuestion
from hatlab.hats.search.strategies.constructions import CONSTRUCTIONS
from hatlab.hats.search.strategies.plans import IDLE, rule_of
from hatlab.hats.search.strategies.table import spelling
from hatlab.hats.search.verification import GraphClaim
from hatlab.hats.search.words import describe_strategy
from hatlab.render.words import exact_text
from hatlab.runtime.errors import HatlabError, InputError
from hatlab.search.bundle.contents import Contents, Glossary, escaped, markdown, page, pieces
from hatlab.search.bundle.parts import duality, proof
from hatlab.search.findings import Data
from hatlab.synthesis.python import source_of

PARTS: Mapping[str, Sequence[ModuleType]] = {
    # kinds of result
    "solution": [solution],
    "hat-number": [hat_number],
    "hat-numbers": [hat_number],
    # forms of strategy
    "table": [],
    "lookup": [],
    "construction": [construction, large_games],
    "rule": [construction],
    "named": [],
    # kinds of evidence
    "ceiling": [],
    "claim": [],
    "theorem": [theorems],
    "cores": [cores],
    "elimination": [elimination],
    "entropy": [entropy],
    "slices": [slices],
    "responses": [responses],
    "duality": [duality],
    "proof": [proof],
    # models
    "one-right": [one_right, symmetry],
    "covering": [unfolding, symmetry],
    "choices": [unfolding],
}
"""For each name that a saved result may hold, the parts of `check.py` that check it. Add a new kind here."""

_GOALS = {
    "win": "How likely can a win be?",
    "sure-win": "Can they win every deal?",
    "expected-right": "How many can be right on average?",
}

HatClaim = GraphClaim | TeamClaim[HatInstance]

_GROUNDS = {
    "ceiling": "The rules allow no more.",
    "claim": "It is only a solver's word. The file holds no proof, so `check.py` does not accept it.",
    "proof": "A formula has a solution if any strategy does better, and a proof refutes it.",
    "slices": "No filling of the slices wins more than `most` deals. See `by_slices` in `check.py`.",
    "responses": "No strategy and best response win more. See `by_responses` in `check.py`.",
    "duality": "A weighted sum of inequalities, which every strategy meets, gives the bound.",
}


def contents_of(record: Data) -> Contents:
    claims = [*map(_claim_in, record["results"] if record["kind"] == "hat-numbers" else [record])]
    formulas = (formula for claim in claims for formula in claim.formulas())
    parts = PARTS if any(map(_is_large, claims)) else {**PARTS, "construction": [construction]}
    layout = page(__package__, "format.md")
    return Contents(_account_of(claims), layout, parts, formulas, _glossary, _functions(record, claims))


def _is_large(claim: HatClaim) -> bool:
    game = _game_in(claim)
    return math.prod(game.colors_per_player) * game.players > MOST_HATS


def _functions(record: Data, claims: Sequence[HatClaim]) -> str:
    """A construction or a rule is the strategy itself, so `check.py` is given it as it is."""
    named = {plan["name"] for _, plan in pieces(record) if plan.get("form") == "construction"}
    builders = {name: CONSTRUCTIONS[name] for name in sorted(named & CONSTRUCTIONS.keys() - {"idle"})}
    sources = dict.fromkeys(source for build in builders.values() for source in copied(build))
    listed = (f"CONSTRUCTIONS[{name!r}] = {build.__name__}" for name, build in builders.items())
    return "\n\n\n".join([*sources, *listed, *(source for claim in claims for source in _rule(claim))])


def _rule(claim: HatClaim) -> Iterator[str]:
    plan = claim.record["strategy"]
    with suppress(InputError):  # check.py then says that it lacks the function
        if plan.get("name") not in CONSTRUCTIONS and (rule := rule_of(plan, _game_in(claim))):
            yield source_of(rule).rstrip()
            yield f"RULES.append(({plan!a}, guess))"


def _glossary(question: HatQuestion) -> Glossary:
    game = question.game
    deals = cache(lambda: list(listed_deals(game)))

    def says(view: Any, option: int, move: Any) -> str:
        player, sees, hands, history = view
        seen = ", ".join(f"{hat} on {other}" for other, hat in zip(game.seen_by(player), sees, strict=True))
        known = f"sees {seen or 'nothing'}" + f" and the hands {[*map(int, hands)]}" * bool(hands)
        known += f" and has heard {[*map(dict, history)]}" * bool(history)
        does = "passes" if move is None else f"{'plays' if game.moves else 'names'} {spelling(move)}"
        return f"player {player}, who {known}, {does}"

    def share(number: int) -> str:
        if not question.counts_right:
            return f"share {number}: a win in the deal {list(deals()[number])}"
        deal, player = divmod(number, game.players)
        return f"share {number}: a right guess by player {player} in the deal {list(deals()[deal])}"

    asked = [
        *in_words(game),
        *["All use one rule, without dice."] * question.same_rule,
        _GOALS[question.goal],
    ]
    if not isinstance(game.sight, str):
        asked.append(f"In full, the players see {[*map(list, game.sight)]}.")
    return Glossary(" ".join(asked), says, share)


def _claim_in(record: Data) -> HatClaim:
    return claim_of(HatInstance, record) if record["kind"] == "solution" else GraphClaim(record)


def _game_in(claim: HatClaim) -> Game:
    return claim.game if isinstance(claim, GraphClaim) else claim.instance.game


def _account_of(claims: Sequence[HatClaim]) -> list[str]:
    lines: list[str] = []
    stated: dict[str, Any] = {}
    for claim in claims:
        record, level = claim.record, "##"
        if isinstance(claim, GraphClaim):
            level = "###"
            lines.append(f"## {escaped(record['name'])}: at least {claim.lower}, and at most {claim.upper}")
            lines.append(
                f"This is {escaped(claim.subject())}: the most colours with which some guess is always "
                f"right. The strategy is for {claim.lower} colours, and the evidence is "
                f"against {claim.upper + 1}."
            )
        lines += [f"{level} The rules", escaped(" ".join(in_words(_game_in(claim))))]
        if record.get("functions", {}) is None:
            lines.append("The game's own functions were too large to save, so nothing can be checked.")
            continue
        lines += [f"{level} The strategy", *_strategy(claim), f"{level} The upper bound"]
        lines += _evidence(*_bounded(claim), record["evidence"], stated)
    if stated:
        lines.append("## What is taken as known")
    return lines + [
        f"**{name}.** {' '.join(inspect.cleandoc(text).split())}" for name, text in stated.items()
    ]


def _strategy(claim: HatClaim) -> list[str]:
    plan = claim.record["strategy"]
    if plan == IDLE:
        return ["Everyone passes if they may, and otherwise makes their first legal move."]
    try:
        return markdown(describe_strategy(_game_in(claim), plan, "result.json"))
    except (HatlabError, LookupError):
        return ["The strategy in result.json cannot be played under these rules."]


def _bounded(claim: HatClaim) -> tuple[HatRules, str]:
    """The rules and the goal that the evidence is about."""
    record = claim.record
    if isinstance(claim, GraphClaim):
        palettes = [int(claim.upper) + 1] * claim.game.players
        return graph_rules(record["graph"], palettes, [*claim.game.guesses_per_player]), "sure-win"
    if claim.instance.objective == "fewest-right":
        one_more = {"min_right": int(claim.upper) + 1, "max_right": None, "max_wrong": None}
        return HatRules(record["rules"] | one_more, {}), "sure-win"
    return HatRules(record["rules"], {}), claim.instance.objective


def _evidence(rules: HatRules, goal: str, evidence: Data, stated: dict[str, Any]) -> Iterator[str]:
    """Adds to `stated` what it appeals to."""
    if evidence["kind"] == "theorem" and (name := evidence["name"]) in THEOREMS:
        stated[f"The {name} theorem"] = THEOREMS[name].__doc__
        figures = THEOREMS[name](rules, goal)
        bound = exact_text(figures.pop("bound"))
        listed = ", ".join(f"{letter} = {exact_text(value)}" for letter, value in figures.items())
        so = ", so no win is sure" * (goal == "sure-win")
        yield f"The {name} theorem, stated below, applies with {listed}. It gives at most {bound}{so}."
        if "luck" in str(THEOREMS[name].__doc__):
            stated["Luck"] = "A player's luck is the best chance of a guess made without information."
    elif evidence["kind"] == "elimination":
        stated["Elimination"] = by_elimination.__doc__
        yield f"It is by elimination, with the front {evidence['front']} and the back {evidence['back']}."
    elif evidence["kind"] == "entropy":
        stated["Entropy"] = by_entropy.__doc__
        yield f"It is by entropy, as stated below, with {len(evidence['rows'])} inequalities."
    elif evidence["kind"] == "cores":
        stated["Cores"] = by_cores.__doc__
        cores = cores_of(rules)
        yield f"A sure win needs one in a core, as stated below. The cores are: {cores or 'none'}."
        for core, part in zip(cores, evidence["parts"], strict=False):
            told = _evidence(among(rules, core), goal, part, stated)
            yield f"- The core {core}, numbered again from 0. {' '.join(told)}"
    else:
        yield _GROUNDS.get(evidence["kind"], f"It rests on evidence of the kind `{evidence['kind']}`.")
