"""The claim that the best strategy for a hat game is worth from `lower` to `upper`."""

from fractions import Fraction
from typing import Any

from hatlab.hats.search.bundle.parts.rules import TOO_MANY, CheckedQuestion, HatRules, rule_out, score
from hatlab.search.bundle.parts.verdict import CLAIMS, Unchecked, both_hold, bound_by, require, same, trust


def check_solution(result: Any) -> bool:
    objective, keys, tables = result["objective"], result["rules"], result["functions"]
    lower, upper = Fraction(result["lower"]), Fraction(result["upper"])
    require(objective in ("win", "expected-right", "fewest-right"), "there is no such objective")
    among = " by one rule for all without dice" * result["same_rule"]
    print(f"The best {objective}{among}, where the rules are {keys}")
    if tables is None:
        raise Unchecked("the game's functions were too large to save, so the file lacks its rules")
    if tables:
        trust(f"that the tables of {', '.join(tables)} are those of the game's Python functions")
    if objective != "win":
        tables = {name: table for name, table in tables.items() if name != "won"}
    rules = HatRules(keys, tables, result["same_rule"])

    def check_lower() -> None:
        if lower != 0 or result["strategy"].get("name") != "idle":  # any strategy reaches 0
            if objective not in (worth := score(rules, result["strategy"])):
                raise Unchecked(TOO_MANY)
            same(worth[objective], lower, "the strategy")

    def check_upper() -> None:
        require(not (result["same_rule"] and result.get("dice")), "the evidence does not cover dice")
        if objective != "fewest-right":
            same(bound_by(CheckedQuestion(rules, objective), result["evidence"]), upper, "the evidence")
        elif upper != rules.players:
            one_more = {"min_right": int(upper) + 1, "max_right": None, "max_wrong": None}
            require(0 <= upper < rules.players, "the bound is no number of players")
            rule_out(HatRules(keys | one_more, tables, result["same_rule"]), result["evidence"])

    return both_hold(result, check_lower, check_upper)


CLAIMS["solution"] = check_solution
