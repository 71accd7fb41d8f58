"""Checking a DRAT proof that some clauses have no solution, by reverse unit propagation (RUP).

A step of a proof is a clause. It follows from the earlier ones if assuming it false, and setting every
literal that is then forced, makes some clause false. The inner loop uses two watched literals for each
clause. There, literal `2v` is variable `v`, and `2v + 1` is its negation.
"""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from hatlab.runtime.limits import Limit
from hatlab.runtime.loops import Loop, indexed

PROOF_BYTES = Limit("bytes in a proof", 400_000_000)

_SECONDS_A_LITERAL = 2e-5  # as plain Python

_NOT_A_STEP = re.compile(r"^(?!(?:d )?(?:-?[1-9][0-9]{0,8} )*0$)", re.MULTILINE)

Array = Any

SETTLED, REFUTED = -1, -2
_MASK = 2**63 - 1


def check_proof(clauses: Sequence[Sequence[int]], variables: int, proof: str) -> None:
    """Raises `ValueError`, with the line, unless `proof` refutes the clauses."""
    _follow(clauses, variables, proof, explain=None)


def hints_for(clauses: Sequence[Sequence[int]], variables: int, proof: str) -> Iterator[str]:
    """A line for each step that adds a clause, as docs/bundle.md describes."""
    hints, deletes = _follow(clauses, variables, proof, explain=True)
    words = [*map(str, (np.cumsum(~deletes) - 1).tolist()), "", ""]
    words[SETTLED] = ";"
    for line in np.split(hints, np.flatnonzero(hints == REFUTED) + 1):
        yield " ".join([words[each] for each in line.tolist()]).rstrip() + "\n"


def _follow(
    clauses: Sequence[Sequence[int]], variables: int, proof: str, explain: bool | None
) -> tuple[Any, Any]:
    """Any hints, and which clauses and steps are deletions."""
    PROOF_BYTES.check(len(proof))
    proof = proof.rstrip("\n") or "0"
    if stray := _NOT_A_STEP.search(proof):
        raise ValueError(f"line {proof.count(chr(10), 0, stray.start()) + 1} of the proof is no DRAT step")
    given = np.fromiter(itertools.chain.from_iterable((*dict.fromkeys(c), 0) for c in clauses), np.int32)
    numbers = np.concatenate([given, np.fromstring(proof.replace("d", ""), np.int32, sep=" ")])
    if np.abs(numbers).max() > variables:
        raise ValueError("the proof has a variable that the formula lacks")
    ends = np.flatnonzero(numbers == 0)
    deletes = np.array([False] * len(clauses) + [line[0] == "d" for line in re.findall("(?m)^.", proof)])
    literals = (2 * np.abs(numbers) + (numbers < 0)).astype(np.int32)
    seconds = len(numbers) * _SECONDS_A_LITERAL
    failed, hints = FIRST_FAILURE.run(seconds, literals, ends, deletes, len(clauses), variables, explain)
    if failed == len(ends):
        raise ValueError("the proof ends before it reaches a contradiction")
    if failed >= 0:
        raise ValueError(f"line {failed - len(clauses) + 1} of the proof does not follow from those before")
    return hints, deletes


def dimacs(clauses: Sequence[Sequence[int]], variables: int) -> str:
    lines = (" ".join(map(str, [*clause, 0])) for clause in clauses)
    return "\n".join([f"p cnf {variables} {len(clauses)}", *lines, ""])


def _first_failure(
    literals: Array, ends: Array, deletes: Array, given: int, variables: int, explain: bool | None
) -> tuple[int, Array]:
    """-1 if a contradiction is reached. Otherwise the first clause that does not follow, or their number.

    Clause `c` stops before `literals[ends[c]]`. The first `given` are the formula; the rest are steps.
    With `explain` there are hints too. For each step they list the clauses that have since settled a literal
    for good, then `SETTLED`, the clauses that refute the step's negation in turn, and `REFUTED`.
    Given `None`, Numba leaves that work out, and compiles sooner.
    """
    starts = indexed(np.zeros(len(ends), np.int64))
    for clause in range(1, len(ends)):
        starts[clause] = ends[clause - 1] + 1
    true = indexed(np.zeros(2 * variables + 2, np.bool_))
    trail = indexed(np.zeros(variables + 1, np.int32))
    # Watch 2c + i is on literal i of clause c. The watches on a literal form a linked list.
    first = indexed(np.full(2 * variables + 2, -1, np.int32))
    following = indexed(np.zeros(2 * len(ends), np.int32))
    blockers = indexed(np.zeros(2 * len(ends), np.int32))  # while this literal is true, so is the clause
    deleted = indexed(np.zeros(len(ends), np.bool_))
    database = literals, starts, ends, deleted, first, following, blockers
    by_digest = {0: -1}  # a clash of digests deletes the wrong clause, which can only make a proof fail
    twin = indexed(np.full(len(ends), -1, np.int32))
    fixed = 0
    reasons = indexed(np.full(variables + 1, -1, np.int32))  # the clause that forced each variable, if any
    needed = indexed(np.full(variables + 1, -1, np.int32))  # the last step that rested on it
    hints, told, conflict = [np.int32(0)], 0, -1
    hints.pop()  # it only told Numba the type

    for clause in range(len(ends)):
        own = literals[starts[clause] : ends[clause]]
        digest = 0
        for literal in own:
            mixed = literal * 0x1E3779B97F4A7C15 & _MASK
            digest = (digest + (mixed ^ mixed >> 29) * 0x3F58476D1CE4E5B9) & _MASK
        if deletes[clause]:
            if digest in by_digest and by_digest[digest] >= 0:
                deleted[by_digest[digest]] = True
                by_digest[digest] = twin[by_digest[digest]]
            continue

        if clause >= given:  # assume the clause false, and expect a conflict
            size, is_true = fixed, False
            for literal in own:
                is_true |= true[literal]
                if not (true[literal] or true[literal ^ 1]):
                    true[literal ^ 1], trail[size] = True, literal ^ 1
                    reasons[literal >> 1], size = -1, size + 1
            if not is_true:
                conflict, size = _propagate(database, true, trail, reasons, fixed, size)
                if conflict < 0:
                    return clause, np.zeros(0, np.int32)
            if explain is not None:
                for literal in trail[told:fixed]:
                    hints.append(reasons[literal >> 1])
                hints.append(np.int32(SETTLED))
                if conflict >= 0:
                    _explain(
                        literals, starts, ends, trail[fixed:size], reasons, needed, conflict, clause, hints
                    )
                hints.append(np.int32(REFUTED))
            told, conflict = fixed, -1
            for literal in trail[fixed:size]:
                true[literal] = False

        twin[clause] = by_digest.get(digest, -1)
        by_digest[digest] = clause
        still_open = 0
        for place in range(len(own)):
            if not true[own[place] ^ 1]:
                own[place], own[still_open] = own[still_open], own[place]
                still_open += 1
        if still_open == 0:
            conflict = clause
        elif still_open > 1:
            for side in range(2):
                following[2 * clause + side], blockers[2 * clause + side] = first[own[side]], own[1 - side]
                first[own[side]] = 2 * clause + side
        elif not true[own[0]]:
            true[own[0]], trail[fixed], reasons[own[0] >> 1] = True, own[0], clause
            conflict, fixed = _propagate(database, true, trail, reasons, fixed, fixed + 1)
        if conflict >= 0:
            if explain is not None:
                for literal in trail[told:fixed]:
                    hints.append(reasons[literal >> 1])
                hints.append(np.int32(conflict))
                return -1, np.array(hints, np.int32)
            return -1, np.zeros(0, np.int32)
    return len(ends), np.zeros(0, np.int32)


def _explain(
    literals: Array, starts: Array, ends: Array, trail: Array, reasons: Array, needed: Array,
    conflict: int, step: int, hints: list[Any],
) -> None:  # fmt: skip
    """Add the clauses that the conflict rests on, in the order of the trail."""
    for literal in literals[starts[conflict] : ends[conflict]]:
        needed[literal >> 1] = step
    for place in range(len(trail) - 1, -1, -1):
        reason = reasons[trail[place] >> 1]
        if needed[trail[place] >> 1] == step and reason >= 0:
            for literal in literals[starts[reason] : ends[reason]]:
                needed[literal >> 1] = step
    for forced in trail:
        if needed[forced >> 1] == step and reasons[forced >> 1] >= 0:
            hints.append(reasons[forced >> 1])
    hints.append(np.int32(conflict))


def _propagate(
    database: tuple[Array, ...], true: Array, trail: Array, reasons: Array, done: int, size: int
) -> tuple[int, int]:
    """Extend the trail by every literal that is forced. Returns a false clause or -1, and its size."""
    literals, starts, ends, deleted, first, following, blockers = database
    while done < size:
        false = trail[done] ^ 1
        done += 1
        before, watch = -1, first[false]
        while watch >= 0:
            if true[blockers[watch]]:
                before, watch = watch, following[watch]
                continue
            after, clause = following[watch], watch >> 1
            leaves, start = deleted[clause], starts[clause]
            other = blockers[watch] = literals[start + 1 - (watch & 1)]
            if not (leaves or true[other]):
                place, end = start + 2, ends[clause]
                while place < end and true[literals[place] ^ 1]:
                    place += 1
                if place < end:
                    spare, leaves = literals[place], True
                    literals[start + (watch & 1)], literals[place] = spare, false
                    following[watch], first[spare] = first[spare], watch
                elif true[other ^ 1]:
                    return clause, size
                else:
                    true[other], trail[size], reasons[other >> 1] = True, other, clause
                    size += 1
            if not leaves:
                before = watch
            elif before < 0:
                first[false] = after
            else:
                following[before] = after
            watch = after
    return -1, size


FIRST_FAILURE = Loop(_first_failure, _explain, _propagate, patience=2, boundscheck=True)
