"""Evidence by a theorem. Its conditions and figures are worked out here; its proof is taken on trust.

The hats are independent. A player's luck is the best chance of a guess made without information.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

from hatlab.hats.search.bundle.parts.rules import CheckedQuestion, HatRules
from hatlab.search.bundle.parts.verdict import EVIDENCE, Unchecked, require, trust

Figures = dict[str, Any]  # what went into a theorem, and the `bound` that came out
ONE = Fraction(1)


def chances(rules: HatRules) -> list[list[Fraction]]:
    """For each player, the chances of their colours, least first."""
    of = {k: sorted(w / sum(rules.weights[:k]) for w in rules.weights[:k]) for k in set(rules.palettes)}
    return [of[size] for size in rules.palettes]


def lucks(rules: HatRules) -> list[Fraction]:
    return [Fraction(sum(own[-g:])) for own, g in zip(chances(rules), rules.guesses_per_player, strict=True)]


def blind(rules: HatRules) -> list[int]:
    """Those who hear nobody that sees them."""
    if rules.at_once:
        return list(rules.seats)
    told = {q for p in rules.seats for q in rules.sight[p] if q > p or rules.turns == "rounds"}
    return [p for p in rules.seats if p not in told]


def fewest_right(rules: HatRules) -> int:
    return rules.min_right if rules.may_pass else max(rules.min_right, rules.players - rules.max_wrong)


def most_wrong(rules: HatRules) -> int:
    return min(rules.max_wrong, rules.players - rules.min_right)


def links_of(rules: HatRules) -> list[set[int]]:
    """For each player, those whom they see or are seen by."""
    links = [set(seen) for seen in rules.sight]
    for p in rules.seats:
        for q in rules.sight[p]:
            links[q].add(p)
    return links


def independence_polynomial(links: list[set[int]], luck: list[Fraction]) -> Callable[[Any], Fraction]:
    """At minus their luck, for any frozen set of players. It must stay positive as they are added."""

    @cache
    def polynomial(players: frozenset[int]) -> Fraction:
        if not players:
            return ONE
        rest = players - {last := max(players)}
        value = polynomial(rest) - luck[last] * polynomial(rest - links[last])
        require(value > 0 and polynomial.cache_info().currsize < 30_000, "Shearer's form gives nothing")
        return value

    return polynomial


def counting(rules: HatRules, goal: str) -> Figures:
    """A player who hears nobody that sees them is right only by luck. So at most L of those are right on
    average, where L sums their luck. If i others may know more, at most L + i are right on average, and a
    win that needs m right guesses has a chance of at most L/(m - i), by Markov's inequality."""
    luck, players = lucks(rules), blind(rules)
    lucky, informed = Fraction(sum(luck[p] for p in players)), rules.players - len(players)
    if goal == "expected-right":
        return {"L": lucky, "i": informed, "bound": lucky + informed}
    require(fewest_right(rules) > informed, "the informed players could win alone")
    return {
        "L": lucky,
        "i": informed,
        "m": fewest_right(rules),
        "bound": lucky / (fewest_right(rules) - informed),
    }


def missing(rules: HatRules, goal: str) -> Figures:
    """Let nobody pass. Each of the b players who hear nobody that sees them is right at least as often as
    their rarest colour comes up, so at most W of them are wrong on average. A win with at most M right
    needs b - M of them wrong, so its chance is at most W/(b - M). If it also needs m > M right, it is 0."""
    require(goal != "expected-right" and not rules.may_pass, "players who may pass need not miss")
    if fewest_right(rules) > rules.max_right:
        return {"m": fewest_right(rules), "M": rules.max_right, "bound": Fraction(0)}
    odds, players = chances(rules), blind(rules)
    require(len(players) > rules.max_right, "no guess needs to miss")
    wrong = Fraction(sum(1 - odds[p][0] for p in players))
    return {
        "b": len(players),
        "W": wrong,
        "M": rules.max_right,
        "bound": wrong / (len(players) - rules.max_right),
    }


def crowding(rules: HatRules, goal: str) -> Figures:
    """Let n players guess at once, with luck at most p. Then (1 - p) right - p wrong is at most 0 on average.
    A win with at least m right and at most w wrong adds at least s = m(1 - p) - wp, and a loss takes away at
    most np. So if s > 0, the chance of a win is at most np/(np + s)."""
    n, p, m, w = rules.players, max(lucks(rules)), rules.min_right, most_wrong(rules)
    s = m * (1 - p) - w * p
    require(goal != "expected-right" and rules.at_once and s > 0, "the theorem does not apply")
    return {"n": n, "p": p, "m": m, "w": w, "s": s, "bound": n * p / (n * p + s)}


def covering_excess(rules: HatRules, goal: str) -> Figures:
    """Let n players with two fair colours guess at once, and need a right guess and no wrong one. The lost
    deals are then a covering code of radius 1. By van Wee's bound, for even n that holds at least 1/n of
    all deals, so the chance of a win is at most 1 - 1/n."""
    fair = all(own == [ONE / 2] * 2 for own in chances(rules)) and rules.one_guess
    risky = rules.at_once and rules.min_right > 0 and rules.max_wrong == 0
    require(goal != "expected-right" and fair and risky and rules.players % 2 == 0, "it does not apply")
    return {"n": rules.players, "bound": 1 - ONE / rules.players}


def first_guess(rules: HatRules, goal: str) -> Figures:
    """Let a win need a guess, and bear no wrong one. Somebody must be first to risk it. In order or at once,
    the share L of deals lost is at least the product of every player's 1 - luck. In rounds, the earliest
    guess follows only silence, so L is at least one player's 1 - luck times the others' rarest chances."""
    require(goal != "expected-right" and rules.min_right > 0 and most_wrong(rules) == 0, "it does not apply")
    risks, rarest = [1 - luck for luck in lucks(rules)], [min(filter(None, own)) for own in chances(rules)]
    lost = math.prod(risks)
    if rules.turns == "rounds":
        lost = math.prod(rarest) * min(risk / rare for risk, rare in zip(risks, rarest, strict=True))
    return {"L": lost, "bound": 1 - lost}


def local_lemma(rules: HatRules, goal: str) -> Figures:
    """When all guess at once, whether a player is right is independent of the results of all who have no
    sight line with them. By Shearer's form of the Lovász local lemma, all are wrong with a chance Z of at
    least the graph's independence polynomial at minus their luck, if that stays positive as the players are
    added one by one. In the plain form, where nobody has more than d links and no luck passes
    x(1 - x)^d with x = 1/(d + 1), Z is at least (1 - x)^n. The chance of a win is at most 1 - Z."""
    require(goal != "expected-right" and rules.at_once and rules.min_right > 0, "it does not apply")
    luck = lucks(rules)
    if rules.keys["sight"] in ("all", "line"):
        return {"Z": (none := max(ONE - sum(luck), 0 * ONE)), "bound": 1 - none}
    links = links_of(rules)
    try:
        require(rules.players <= 400, "Shearer's form would take too long")
        return {
            "Z": (none := independence_polynomial(links, luck)(frozenset(rules.seats))),
            "bound": 1 - none,
        }
    except ValueError:
        d = max(1, *map(len, links))
        x = ONE / (d + 1)
        none = (1 - x) ** rules.players if max(luck) <= x * (1 - x) ** d else 0 * ONE
        return {"d": d, "Z": none, "bound": 1 - none}


def long_cycle(rules: HatRules, goal: str) -> Figures:
    """Let n players in a ring see their two neighbours, and each have three colours or more. By Szczechla's
    theorem (arXiv:1412.3435), some guess can always be right only
    if n is 4 or a multiple of 3. Otherwise a deal is lost, and its chance is at least 1/T."""
    require(goal != "expected-right" and rules.is_graph_game() and rules.one_guess, "it does not apply")
    ring = [0]
    for player in ring:
        ring += [q for q in rules.sight[player] if q not in ring]
    n, links = rules.players, links_of(rules)
    require(len(ring) == n and all(len(links[p]) == len(rules.sight[p]) == 2 for p in ring), "it is no ring")
    require(n > 4 and n % 3 and min(rules.palettes) >= 3, "this ring may have a sure win")
    total = CheckedQuestion(rules, goal).total
    return {"n": n, "T": total, "bound": 1 - ONE / total}


THEOREMS: dict[str, Callable[[HatRules, str], Figures]] = {
    each.__name__.replace("_", "-"): each
    for each in (counting, missing, crowding, covering_excess, first_guess, local_lemma, long_cycle)
}


def by_theorem(question: CheckedQuestion, evidence: Any) -> Fraction:
    if (name := evidence["name"]) not in THEOREMS:
        raise Unchecked(f"this program does not know the theorem {name!r}")
    require(question.rules.plain, "the theorems need independent hats and plain guesses")
    figures = THEOREMS[name](question.rules, question.goal)
    trust(f"the {name} theorem, as README.md states it; its conditions and figures were worked out here")
    return Fraction(figures["bound"])


EVIDENCE["theorem"] = by_theorem
