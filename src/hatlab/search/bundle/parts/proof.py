"""Evidence by proof. Suppose that some strategy misses shares worth no more than the `budget`.

Every clause is shown to be true of one such strategy, and the proof then derives a contradiction.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

from hatlab.search.bundle.parts.meanings import Meanings
from hatlab.search.bundle.parts.verdict import EVIDENCE, require

Reason = Callable[[list[int]], bool]  # does this clause follow?
REASONS: defaultdict[str, list[Callable[[Meanings, Any], Reason]]] = defaultdict(list)  # for each model


def by_proof(question: Any, evidence: Any) -> Fraction:
    meanings, budget = Meanings(question, evidence["file"] + ".cnf"), evidence["budget"]
    require(type(budget) is int and budget >= 0, "the budget is no whole number")
    has_shares = any(meanings.each("missed"))
    require(has_shares or budget == 0, "a formula without shares can have no budget")
    clauses = [line[:-1] for line in meanings.lines]
    own = REASONS[evidence["recipe"]["model"]]
    reasons = [make(meanings, evidence) for make in [*own, adding_up, trying_options]]
    for number, clause in enumerate(clauses, 1):
        require(any(reason(clause) for reason in reasons), f"clause {number} does not follow from the rules")
    refute(clauses, evidence["drat"], Path(evidence["file"] + ".hints"))
    most = meanings.most() if has_shares else question.ceiling * question.total
    return Fraction(most - budget - 1, question.total)


def is_about_perfect_play(meanings: Meanings, evidence: Any) -> bool:
    """Without shares, what is supposed is a strategy that does as well as the rules allow in every run."""
    return evidence["budget"] == 0 and not any(meanings.each("missed"))


def trying_options(meanings: Meanings, evidence: Any) -> Reason:
    """The clause is true of every strategy."""
    return lambda clause: meanings.is_always(
        [(1 if literal > 0 else -1, abs(literal)) for literal in clause],
        1 - sum(literal < 0 for literal in clause),
    )


def adding_up(meanings: Meanings, evidence: Any) -> Reason:
    """What is missed in separate ranges of shares adds up, and cannot pass the budget."""
    sums, budget = dict(meanings.each("sum")), evidence["budget"]
    for variable, (share,) in meanings.each("missed"):
        amount = meanings.question.shares[share][1]
        require(share >= 0 and amount > 0, "a variable names no share")
        sums[variable] = share, share, amount
    return lambda clause: {*map(abs, clause)} <= sums.keys() and follows_by_sums(clause, sums, budget)


def follows_by_sums(clause: list[int], sums: dict[int, Any], most: int) -> bool:
    """Each variable says that the items from a first to a last come to some amount, or more.

    Were the clause false, its negated variables would be true. If their ranges are apart, their amounts add
    up. That sum must then pass `most`, or make one of the clause's plain variables true.
    """
    parts = sorted(sums[-literal] for literal in clause if literal < 0)
    if not parts or any(a[1] >= b[0] for a, b in itertools.pairwise(parts)):
        return False
    total = sum(amount for _, _, amount in parts)
    return total > most or any(
        total >= amount and all(first <= part[0] and part[1] <= last for part in parts)
        for first, last, amount in (sums[literal] for literal in clause if literal > 0)
    )


def refute(clauses: list[list[int]], drat: str, hints: Path) -> None:
    """Each step must follow by unit propagation. The hints only say which clauses to look at, from 0.

    A line of hints has the clauses that settle literals for good, a semicolon, and those for one step.
    """
    false: set[int] = set()

    def is_contradicted(numbers: str, made_false: list[int]) -> bool:
        for number in numbers.split():
            left = set(clauses[int(number)]) - false
            if not left:
                return True
            if len(left) == 1 and (literal := -left.pop()) not in false:
                false.add(literal)
                made_false.append(literal)
        return False

    with hints.open() as lines:
        for (number, step), line in zip(steps_of(drat), lines, strict=False):
            for_good, _, for_step = line.partition(";")
            if is_contradicted(for_good, []):
                return
            supposed = list(set(step) - false)
            false.update(supposed)
            follows = any(-literal in false for literal in step) or is_contradicted(for_step, supposed)
            require(follows, f"line {number} of the proof does not follow from those before")
            false.difference_update(supposed)
            clauses.append(step)
    raise ValueError("the proof ends before it reaches a contradiction")


def steps_of(drat: str) -> Iterator[tuple[int, list[int]]]:
    """With their line numbers, and then the empty clause. Deleting a clause proves nothing, so is skipped."""
    for number, line in enumerate([*drat.splitlines(), "0"], 1):
        if line and not line.startswith("d"):
            *step, end = map(int, line.split())
            require(end == 0 and 0 not in step, f"line {number} of the proof is no DRAT step")
            yield number, step


EVIDENCE["proof"] = by_proof
