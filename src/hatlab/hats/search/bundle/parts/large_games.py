"""Scoring constructions that bet on sums of hats, where the deals are too many to play one by one."""

import math
from collections import Counter
from fractions import Fraction
from typing import Any

from hatlab.hats.search.bundle.parts.rules import SHORT_CUTS, TOO_MANY, HatRules
from hatlab.search.bundle.parts.verdict import Unchecked, require


def score_by_totals(rules: HatRules, plan: Any) -> dict[str, Fraction]:
    """A player who sees the rest of their team can name the colour that gives the team's total any remainder
    they like, and is right just when it has that remainder. With fair hats, all remainders are as likely."""
    colors, teams = rules.palettes[0], plan["teams"] or [rules.seats]
    is_fair = rules.fair and len(set(rules.palettes)) == 1
    if not (is_fair and rules.turns == "together" and rules.one_guess) or rules.same_rule:
        raise Unchecked(TOO_MANY)
    if plan["name"] == "shared-sum":  # one total, on which the first team bets 0, the second 1, and so on
        bets = [[(player, bet) for bet, team in enumerate(teams) for player in team]]
    else:  # a total for each team, with `number` players in a row on each remainder
        bets = [[(player, place // plan["number"]) for place, player in enumerate(team)] for team in teams]
    members = [player for team in bets for player, _ in team]
    require(len(set(members).intersection(rules.seats)) == len(members), "the players are not distinct")
    if not rules.may_pass:  # the others name colour 0, which is a bet on their own hat
        bets += [[(player, 0)] for player in set(rules.seats).difference(members)]
    ways = Counter([0])  # for each number of right guesses
    for team in bets:
        players = {player for player, _ in team}
        sees_all = rules.keys["sight"] == "all" or all(players <= {p, *rules.sight[p]} for p in players)
        require(sees_all, "the players of a team do not all see each other")
        backers, before, ways = Counter(bet % colors for _, bet in team), ways, Counter()
        for more, remainders in Counter(backers[each] for each in range(colors)).items():
            ways.update({right + more: count * remainders for right, count in before.items()})
    guessing, total = sum(map(len, bets)), ways.total()
    return {
        "win": Fraction(sum(ways[n] for n in ways if rules.is_enough(n, guessing - n)), total),
        "expected-right": Fraction(sum(right * ways[right] for right in ways), total),
        "fewest-right": Fraction(min(ways)),
    }


def require_cliques(rules: HatRules, teams: list[list[int]]) -> None:
    for team in teams:
        require(0 < len(team) == len({*team} & {*rules.seats}), "the players of a team are not distinct")
        require(
            all({*team} <= {p, *rules.sight[p]} for p in team), "a team's players do not all see each other"
        )


def score_glued(rules: HatRules, plan: Any) -> dict[str, Fraction]:
    """Each team's total falls in the share of one member. In a tree, somebody is that member in all of their
    teams, and is right. What is left to check is that no player ever has more such colours than guesses."""
    if not rules.is_graph_game():
        raise Unchecked(TOO_MANY)
    require_cliques(rules, plan["teams"])
    fitting: dict[int, set[frozenset[int]]] = {}
    for team, members in zip(plan["teams"], plan["details"], strict=True):
        require(len(fitting.keys() & team) <= 1, "the teams do not form a tree")
        shares = [share for share, _, _ in members]
        require(min(shares) >= 0 < (modulus := sum(shares)), "a team's shares are damaged")
        for p, (share, unit, step) in zip(team, members, strict=True):
            values = [color // unit * step for color in range(rules.palettes[p])]
            # A share holds the most when it begins at one of the values.
            runs = {
                frozenset(c for c, v in enumerate(values) if (v - first) % modulus < share)
                for first in values
            }
            fitting[p] = {old & new for old in fitting[p] for new in runs} if p in fitting else runs
    require(fitting, "there is no team")
    for p, sets in fitting.items():
        require(max(map(len, sets)) <= rules.guesses_per_player[p], f"player {p} names too many colours")
    return {"win": Fraction(1)}


def score_cover(rules: HatRules, plan: Any) -> dict[str, Fraction]:
    """All are right just when no hat is beyond its digits, and each team's digits have the right sum."""
    is_fair = rules.fair and rules.at_once and not rules.same_rule
    if not (rules.all_must_be_right and is_fair and rules.is_enough(rules.players, 0)):
        raise Unchecked(TOO_MANY)
    require_cliques(rules, plan["teams"])
    teams = list(zip(plan["teams"], plan["details"], strict=True))
    require(all(base > 0 for _, base in teams), "a base is not positive")
    for p in rules.seats:
        require(math.prod(base for team, base in teams if p in team) <= rules.palettes[p], "too many digits")
    won = math.prod(base ** (len(team) - 1) for team, base in teams)
    return {"win": Fraction(won, math.prod(rules.palettes))}


SHORT_CUTS.update({"modular-sums": score_by_totals, "shared-sum": score_by_totals})
SHORT_CUTS.update({"glued-cliques": score_glued, "clique-cover": score_cover})
