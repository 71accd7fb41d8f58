"""Checking a saved result before `solve` goes on from it.

Unlike `verify`, this has the puzzle itself, so it can also score a strategy that the file only names.
"""

import math
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from hatlab.core.strategy import Strategy
from hatlab.games.solve.given import own_strategies
from hatlab.games.solve.plans import FoundRule, rule_strategy
from hatlab.games.solve.problem import TeamProblem
from hatlab.games.solve.results import About, Solution, TeamClaim, check_value
from hatlab.render.words import exact_text
from hatlab.runtime.errors import HatlabError
from hatlab.search.claims import Ruling
from hatlab.search.findings import Data, known
from hatlab.search.saved.earlier import SavedBounds, what_holds
from hatlab.synthesis import terms

_SCORING_SECONDS = 120


def resumed(
    solving: TeamProblem[Any, About], record: Data, blank: Solution[About]
) -> SavedBounds[Solution[About]]:
    """The record must be about the same question. `blank` is the answer before any work."""
    kind, lacks_rules = record["evidence"]["kind"], solving.instance.missing_from(record)
    # Without the whole rules, nothing shows that a solver's word was about this game.
    is_hearsay = bool(lacks_rules) and kind == "claim"
    # A bound that came from the puzzle's code is worked out afresh.
    is_from_code = kind == "relaxation" or (bool(lacks_rules) and kind == "ceiling")
    if is_hearsay or is_from_code:
        upper = None if blank.upper is None else exact_text(blank.upper)
        record = record | {"upper": upper, "upper_by": blank.upper_by, "evidence": blank.evidence}
    held = what_holds(blank, partial(_Claim, record, solving, blank))
    if is_hearsay:
        return replace(held, flaw="its upper bound could not be checked")
    if not (held.result and record.get("rule")) or held.flaw or held.result.found_rule:
        return held
    with suppress(HatlabError):
        if rule := _rule_in(record, solving):
            return SavedBounds(replace(held.result, best_rule=rule))
    return replace(held, flaw="its rule does not do as well here")


class _Claim(TeamClaim[Any]):
    def __init__(self, record: Data, solving: TeamProblem[Any, Any], blank: Solution[Any]) -> None:
        super().__init__(record, solving.instance)
        self.solving, self.blank = solving, blank

    def check_upper(self) -> Ruling:
        is_blank = (self.record["evidence"], known(self.upper)) == (self.blank.evidence, self.blank.upper)
        return (True, "the rules allow no more") if is_blank else super().check_upper()

    def check_lower(self) -> Ruling:
        plan, solving = self.record["strategy"], self.solving
        if plan["form"] == "first-option" and self.lower <= self.blank.least:
            return True, "any strategy reaches it"
        if plan["form"] == "rule":
            strategy = Strategy(rule_strategy(plan), "the rule")
        elif plan["form"] == "named":
            given = [each for each in (solving.start, *own_strategies(solving)) if each]
            if not (named := [each for each in given if each.name == plan["name"]]):
                raise ValueError(f"it only names {plan['name']}, which was not given with --start")
            strategy = named[0]
        else:
            return super().check_lower()
        check_value(solving.value_of(strategy, _SCORING_SECONDS), self.lower)
        return True, "the strategy was scored again in the puzzle"


def _rule_in(record: Data, solving: TeamProblem[Any, Any]) -> FoundRule | None:
    """The rule that stands beside the saved strategy, with what it is worth now."""
    term, strategy = terms.read(record["rule"]), Strategy(rule_strategy(record), "the rule")
    saved = record.get("estimate")
    if not saved or record.get("estimate_of"):
        is_scored = record["strategy"]["form"] != "first-option"
        return FoundRule(term, solving.value_of(strategy, _SCORING_SECONDS) if is_scored else None)
    if not (fresh := solving.estimate_of(strategy)):
        return None
    spread = 5 * ((fresh.stderr or 0) + (saved["stderr"] or 0))
    is_alike = math.isclose(fresh.mean, saved["mean"], rel_tol=0.01, abs_tol=spread)
    return FoundRule(term, estimate=fresh) if is_alike else None
