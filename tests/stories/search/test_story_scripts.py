"""A story's strategy, written as Python."""

import random
from dataclasses import replace
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.examples import examples
from support.stories import load, sources

import hatlab
from hatlab.core.strategy import Strategy
from hatlab.games.solve.results import Solution
from hatlab.games.tables.scripts import guess_in
from hatlab.search.findings import SearchOptions
from hatlab.search.following import unsearched
from hatlab.stories.replay import replay
from hatlab.stories.search.script import script_of
from hatlab.stories.search.solving import StorySolving

ODD_VALUES = r'''
from enum import Enum
from fractions import Fraction

Suit = Enum("Suit", "HEARTS SPADES")

def story(warden):
    hand = warden.pick([frozenset("ab"), frozenset("c"), Suit.HEARTS, Fraction(1, 3)])
    warden.tell('"""\nme', **{"class": hand, "a\nb": warden.pick(range(2))})
    return warden.ask('"""\nme', "suit\n", [*Suit, (1, frozenset("xy"))]) == hand
'''


def assert_written_alike(source, seed):
    story, chance = load(source)[0], random.Random(seed)
    solving = StorySolving(story, SearchOptions(), tree_only=True)
    views = solving.unfolded().question.tree.views
    plan = solving.unfolded().question.plan_of(
        [chance.randrange(len(view.options)) for view in views].__getitem__
    )
    make = partial(Solution, instance=solving.instance)
    found = replace(unsearched(solving.first_bounds(), SearchOptions(), int, make), plan=plan)
    written = guess_in([script_of(found, story, "a story")])
    assert replay(story, Strategy(written)).expected == solving.unfolded().question.score(plan)[0]


@examples(15)
@given(sources(dice=False), st.integers(0, 999))
def test_a_written_strategy_scores_the_same(source, seed):
    assert_written_alike(source, seed)


@pytest.mark.parametrize("most_work", [0, 10**6])
def test_values_and_names_that_python_cannot_write_down(most_work, monkeypatch):
    monkeypatch.setattr("hatlab.stories.search.table._MOST_WORK", most_work)
    assert_written_alike(ODD_VALUES, 1)


def test_check_takes_the_file(tmp_path):
    best = hatlab.solve("tiger", out=tmp_path / "best.py")
    assert hatlab.check("tiger", tmp_path / "best.py").expected_score == best.lower


def test_a_script_is_written_where_any_strategy_is_best():
    story, _ = load("def story(warden):\n    return warden.worst([0, 1]) == warden.ask(0, 'side', [0, 1])")
    found = (solving := StorySolving(story, SearchOptions())).run(None)
    assert found.plan["form"] == "first-option"
    assert replay(story, Strategy(guess_in([solving.script(found)]))).expected == found.upper == 0
