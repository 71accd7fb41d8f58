"""The proof checker, beside truth tables and an independent checker."""

import itertools
import math
from unittest import mock

import dratify
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pysat.examples.genhard import PHP
from pysat.solvers import Cadical195
from support.examples import examples

from hatlab.runtime.loops import Loop
from hatlab.search.evidence import proofs
from hatlab.search.evidence.proofs import check_proof, dimacs, hints_for
from hatlab.search.models.formula import Formula

VARIABLES = 4
literals = st.integers(-VARIABLES, VARIABLES).filter(bool)
formulas = st.lists(st.lists(literals, min_size=2, max_size=3), min_size=6, max_size=24)


PLAIN = {"FIRST_FAILURE": Loop(proofs._first_failure, patience=math.inf)}
COMPILED = {"_SECONDS_A_LITERAL": math.inf}


def flaw(way, clauses, proof, variables):
    try:
        with mock.patch.multiple(proofs, **way):
            return check_proof(clauses, variables, proof)
    except ValueError as error:
        return str(error)


def holds(clauses, proof, variables=VARIABLES):
    """The checker gives the same answer compiled or not, down to the line."""
    plain, compiled = (flaw(way, clauses, proof, variables) for way in (PLAIN, COMPILED))
    assert plain == compiled
    return plain is None


def satisfiable(clauses):
    signs = itertools.product(*[(v, -v) for v in range(1, VARIABLES + 1)])
    return any(all(set(clause) & set(true) for clause in clauses) for true in signs)


@pytest.mark.slow
@examples(240)
@given(formulas, st.lists(st.tuples(st.sampled_from(["", "", "d "]), st.lists(literals, max_size=2))))
def test_nothing_refutes_clauses_that_have_a_solution(clauses, steps):
    proof = "\n".join(kind + " ".join(map(str, [*clause, 0])) for kind, clause in [*steps, ("", [])])
    assert not (satisfiable(clauses) and holds(clauses, proof))


@given(formulas)
def test_trying_every_case_is_a_proof_exactly_when_there_is_no_solution(clauses):
    cases = [itertools.product(*[(v, -v) for v in range(1, n + 1)]) for n in range(VARIABLES, -1, -1)]
    proof = "\n".join(" ".join(map(str, [*case, 0])) for case in itertools.chain(*cases))
    assert holds(clauses, proof) == (not satisfiable(clauses))


def test_a_real_proof_holds_and_its_damaged_copies_do_not():
    pigeons = PHP(6)
    with Cadical195(pigeons.clauses, with_proof=True) as solver:
        assert not solver.solve()
        steps = solver.get_proof()
    proof = "\n".join(steps)
    assert holds(pigeons.clauses, proof, pigeons.nv)
    assert dratify.check_proof(dratify.parse_dimacs(dimacs(pigeons.clauses, pigeons.nv)), proof + "\n0\n").ok
    assert not holds(pigeons.clauses[1:], proof, pigeons.nv)
    assert not holds(pigeons.clauses, "\n".join(steps[: len(steps) // 2]), pigeons.nv)
    assert not holds(pigeons.clauses, "\n".join(steps[len(steps) // 2 :]), pigeons.nv)


def test_hints_are_the_same_compiled_or_not():
    pigeons, hints = PHP(4), []
    with Cadical195(pigeons.clauses, with_proof=True) as solver:
        assert not solver.solve()
        proof = "\n".join([*solver.get_proof(), "0"])
    for way in PLAIN, COMPILED:
        with mock.patch.multiple(proofs, **way):
            hints.append(list(hints_for(pigeons.clauses, pigeons.nv, proof)))
    assert hints[0] == hints[1] and len(hints[0]) > 10


def test_a_deleted_clause_is_gone():
    clauses = [[1, 2], [1, -2], [-1, 2], [-1, -2]]
    assert holds(clauses, "1 0\n0")
    assert not holds(clauses, "d -2 1 0\n1 0\n0")


@pytest.mark.parametrize("proof", ["1", "1 0 2 0", "x 0", "9 0", "1 0\n\n0", "99999999999 0", "-0 0", "d"])
def test_text_that_is_no_proof(proof):
    assert not holds([[1, 2], [1, -2], [-1, 2], [-1, -2]], proof)


@given(st.lists(st.integers(1, 9), min_size=1, max_size=6), st.integers(0, 25))
def test_a_budget_allows_exactly_the_choices_within_it(costs, budget):
    formula = Formula(None, sum(costs), sum(costs))
    formula.costs = dict(zip(formula.several([()] * len(costs)), costs, strict=True))
    formula.limit_cost(budget)
    with Cadical195(formula.clauses) as solver:
        for choice in itertools.product(*[(v, -v) for v in formula.costs]):
            assert solver.solve(choice) == (sum(formula.costs.get(v, 0) for v in choice) <= budget)
