"""Evidence by entropy, where all must be right."""

import math
from collections import defaultdict
from fractions import Fraction
from typing import Any

from hatlab.hats.search.bundle.parts.rules import CheckedQuestion
from hatlab.search.bundle.parts.verdict import EVIDENCE, require, trust


def by_entropy(question: CheckedQuestion, evidence: Any) -> Fraction:
    """Draw a won deal with even odds, and let H(S) be the entropy of the hats of the players S. Each row has
    a set C that is `given`. With two `players`, it says that H(C) + H(C, a, b) - H(C, a) - H(C, b) is at most
    0. With one, it says that H(C, a) - H(C) is at most the logarithm of a's number of colours or, if C holds
    all whom a sees, of a's guesses. So a player with one guess adds nothing to the entropy of those whom
    they see. The rows, each multiplied by its `times`, add up to a bound on H(everyone), which is the
    logarithm of the number of won deals."""
    rules = question.rules
    fits = rules.fair and rules.at_once and rules.all_must_be_right
    require(question.goal != "expected-right" and fits, "the entropy bound does not apply")
    trust("Shannon's inequalities, as README.md states them; their weighted sum was worked out here")

    def closure(*players: int) -> frozenset[int]:
        known, single = set(players), {p for p in rules.seats if rules.guesses_per_player[p] == 1}
        require(known <= {*rules.seats}, "an inequality names a player who is not there")
        while more := {p for p in single - known if known.issuperset(rules.sight[p])}:
            known |= more
        return frozenset(known)

    total: dict[frozenset[int], Fraction] = defaultdict(Fraction, {closure(*rules.seats): Fraction(-1)})
    powers: dict[int, Fraction] = defaultdict(Fraction)
    for row in evidence["rows"]:
        times, given, players = Fraction(row["times"]), row["given"], row["players"]
        require(times >= 0 and len(players) in (1, 2), "a row is no inequality")
        total[closure(*given, *players)] += times
        if len(players) == 2:
            total[closure(*given)] += times
            for player in players:
                total[closure(*given, player)] -= times
        else:
            total[closure(*given)] -= times
            counts = rules.guesses_per_player if {*rules.sight[players[0]]} <= {*given} else rules.palettes
            powers[counts[players[0]]] += times
    total[closure()], powers[1] = Fraction(0), Fraction(0)
    require(not any(total.values()), "the inequalities do not add up to the entropy of all the hats")
    root, deals = math.lcm(*(power.denominator for power in powers.values())), math.prod(rules.palettes)
    require(root * max(1, sum(powers.values())) <= 10_000, "the multipliers give too high a power")
    product, won = math.prod(number ** int(power * root) for number, power in powers.items()), 0
    for bit in reversed(range(deals.bit_length())):  # the root, rounded down
        won += ((won + (1 << bit)) ** root <= product) << bit
    return Fraction(min(won, deals), deals)


EVIDENCE["entropy"] = by_entropy
