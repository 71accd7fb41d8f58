"""Decision tables, their words and their Python, and values as JSON."""

import json
from operator import itemgetter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hatlab.games.tables import scripts
from hatlab.games.tables.decisions import UNTOLD, Case, Column, fit, fits, merged_rows, value_in_words
from hatlab.games.tables.spelling import from_json, to_json
from hatlab.runtime.errors import InputError

COLUMNS = [Column(f"fact {place}", f"me[{place}]", itemgetter(place)) for place in range(3)]
FACTS = st.sampled_from([0, 1, "a", (0,), UNTOLD])
STRATEGIES = st.dictionaries(st.tuples(FACTS, FACTS, FACTS), st.sampled_from([None, 0, "b"]), min_size=1)
VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=3) | st.builds(range, st.integers(0, 5)),
    lambda inner: st.tuples(inner, inner) | st.frozensets(inner, max_size=3),
)


@given(STRATEGIES)
def test_the_merged_rows_give_each_view_its_answer(strategy):
    table = fit([*strategy.items()], COLUMNS)
    rows = merged_rows(table)
    for view, answer in strategy.items():
        point = tuple(column.read(view) for column in table.columns)
        expected = [] if table.else_none and answer is None else [answer]
        assert [given for cells, given in rows if fits(cells, point)] == expected


@given(STRATEGIES)
def test_the_python_gives_each_view_its_answer(strategy):
    case = Case("Everyone", "", fit([*strategy.items()], COLUMNS))
    guess = scripts.guess_in(scripts.cases_as_python([case], "()"))
    assert {view: guess(view) for view in strategy} == strategy


def test_only_the_columns_that_matter_are_kept():
    answers = [((a, b, c), a ^ c) for a in (0, 1) for b in (0, 1) for c in (0, 1)]
    assert fit(answers, COLUMNS).columns == (COLUMNS[0], COLUMNS[2])
    assert fit(answers, COLUMNS[:2]) is None


def test_a_file_that_answers_otherwise_is_refused():
    with pytest.raises(InputError, match="cannot be written as Python"):
        scripts.check_written([scripts.guess_of(["return 0"])], [((), 1)])


def test_a_tuple_of_one_has_its_comma():
    assert value_in_words(((0,), (), (1, "a"))) == "((0,), (), (1, a))"


@given(VALUES)
def test_values_come_back_from_json(value):
    assert from_json(json.loads(json.dumps(to_json(value)))) == value


@pytest.mark.parametrize("data", [{}, {"set": 1}, {"range": [0, 1, 0]}, {"set": [], "more": 1}])
def test_other_objects_are_refused(data):
    with pytest.raises(InputError):
        from_json([data])
