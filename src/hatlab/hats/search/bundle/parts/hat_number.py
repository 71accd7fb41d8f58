"""The claim that on a graph some guess can always be right with `lower` colours, and not with `upper` + 1."""

import itertools
import math
from typing import Any

from hatlab.hats.search.bundle.parts.rules import (
    MOST_HATS,
    SHORT_CUTS,
    TOO_MANY,
    HatRules,
    graph_rules,
    legal_strategy,
    rule_out,
    score,
)
from hatlab.search.bundle.parts.verdict import CLAIMS, Unchecked, both_hold, require, same, trust


def check_hat_number(result: Any) -> bool:
    graph, lower, upper = result["graph"], result["lower"], result["upper"]
    guesses = result.get("guesses", 1)
    sight = f"whose vertices see {graph}" + f", with {guesses} guesses each" * (guesses != 1)
    print(f"The hat guessing number of the graph labelled {result['name']!a}, {sight}")
    trust("that fewer colours are never harder, so that ruling out one number rules out all above it")
    return both_hold(
        result,
        lambda: require_sure_win(graph_rules(graph, [lower] * len(graph), guesses), result["strategy"]),
        lambda: rule_out(graph_rules(graph, [upper + 1] * len(graph), guesses), result["evidence"]),
    )


def require_sure_win(rules: HatRules, plan: Any) -> None:
    """Take the players one by one, and keep the ways to deal that leave all of them wrong so far.

    A hat is forgotten once nobody who is left uses it, so a long, narrow graph takes little work.
    """
    if rules.is_too_large() and plan.get("name") in SHORT_CUTS:
        return require(score(rules, plan)["win"] == 1, "in some deal every guess is wrong")
    move_at, uses = legal_strategy(rules, plan), {p: {p} | hats_of(rules, plan, p) for p in rules.seats}
    dealt: list[int] = []
    ways: set[tuple[int, ...]] = {()}
    while uses and ways:
        player = min(uses, key=lambda p: len(uses[p].difference(dealt)))
        fresh = sorted(uses.pop(player).difference(dealt))
        if len(ways) * math.prod(rules.palettes[p] for p in fresh) > MOST_HATS // 3:
            raise Unchecked(TOO_MANY)
        known, dealt = dealt + fresh, [p for p in dealt + fresh if any(p in own for own in uses.values())]
        earlier, ways, looks = ways, set(), hats_of(rules, plan, player)
        for old, new in itertools.product(
            earlier, itertools.product(*(range(rules.palettes[p]) for p in fresh))
        ):
            hats = dict(zip(known, old + new, strict=True))
            sees = tuple([hats[p] if p in looks else 0 for p in rules.sight[player]])
            if not rules.is_right(move_at((player, sees, (), ())), hats[player]):
                ways.add(tuple([hats[p] for p in dealt]))
    return require(not ways, "in some deal every guess is wrong")


def hats_of(rules: HatRules, plan: Any, player: int) -> set[int]:
    """The hats that this player is shown. Any other passes for colour 0, which tells them nothing."""
    seen = set(rules.sight[player])
    if plan["form"] == "lookup":
        return seen & set(plan["looks"][player])
    if teams := plan.get("teams"):
        members = {member for team in teams for member in team}
        return seen & members if player in members else set()
    return seen


def check_batch(batch: Any) -> bool:
    found = [check_hat_number(each) for each in batch["results"]]
    for side in ("lower", "upper"):
        same(max(each[side] for each in batch["results"]), batch[side], f"the largest {side} bound")
    print(f"Both bounds hold for {sum(found)} of {len(found)} graphs.")
    return all(found)


CLAIMS.update({"hat-number": check_hat_number, "hat-numbers": check_batch})
