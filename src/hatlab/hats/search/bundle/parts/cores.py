"""Evidence by cores: a graph has a sure win only if one of its cores has one."""

from fractions import Fraction
from typing import Any

from hatlab.hats.search.bundle.parts.rules import CheckedQuestion, HatRules, among, rule_out
from hatlab.search.bundle.parts.verdict import EVIDENCE, require, trust


def by_cores(question: CheckedQuestion, evidence: Any) -> Fraction:
    """A sight line on no cycle is of no use: deal first to those who are seen. Nor is a leaf, a player with
    g guesses and more than g(s + 1) colours whose only link is with one who has s guesses. For each view of
    the rest, that other player has at most s colours that they name whenever the leaf is wrong with them
    wearing it, and may as well always name those.
    """
    rules = question.rules
    require(question.goal == "sure-win" and rules.is_graph_game(), "only a sure win on a graph has cores")
    trust("that leaves with enough colours, and sight lines on no cycle, are of no use (README.md)")
    cores = cores_of(rules)
    require(len(cores) == len(evidence["parts"]), "the graph has other cores than the evidence")
    for core, part in zip(cores, evidence["parts"], strict=True):
        rule_out(among(rules, core), part)
    return Fraction(0)


def cores_of(rules: HatRules) -> list[list[int]]:
    reached = []
    for player in rules.seats:
        found, waiting = {player}, [player]
        while waiting:
            waiting += (new := set(rules.sight[waiting.pop()]) - found)
            found |= new
        reached.append(found)
    cores, guesses = [], rules.guesses_per_player
    for team in {frozenset(q for q in reached[p] if p in reached[q]) for p in rules.seats}:
        links = {p: {q for q in team if q in rules.sight[p] or p in rules.sight[q]} for p in team}
        while leaves := [
            p
            for p in links
            if len(links[p]) == 1 and rules.palettes[p] > guesses[p] * (guesses[min(links[p])] + 1)
        ]:
            [stem] = links.pop(min(leaves))
            links[stem].remove(min(leaves))
        if len(links) > 1 or rules.palettes[min(links)] <= guesses[min(links)]:  # or else they can miss
            cores.append(sorted(links))
    return sorted(cores)


EVIDENCE["cores"] = by_cores
