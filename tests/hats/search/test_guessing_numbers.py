"""Where all must be right: clique covers and the entropy bound."""

import itertools
import math
import random
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support.examples import examples
from support.games import brute_force
from support.optimum import TooMany, optimum

from hatlab import Game
from hatlab.core.strategy import Strategy
from hatlab.hats.search.bundle.parts.entropy import by_entropy
from hatlab.hats.search.bundle.parts.large_games import score_cover
from hatlab.hats.search.bundle.parts.rules import CheckedQuestion, HatRules
from hatlab.hats.search.evidence.entropy import bound_by_entropy
from hatlab.hats.search.methods import guessing_number
from hatlab.hats.search.question import HatQuestion
from hatlab.hats.search.saved.records import write_keys
from hatlab.hats.search.strategies.plans import strategy_of
from hatlab.search.findings import Candidate, Upper
from hatlab.search.search import Search
from hatlab.search.turns import Pace


@st.composite
def all_right_games(draw):
    players = range(draw(st.integers(2, 4)))
    palettes = [draw(st.integers(2, 4)) for _ in players]
    assume(math.prod(palettes) <= 16)
    guesses = [draw(st.sampled_from([1, 1, 1, 2])) for _ in players]
    sight = [[q for q in players if q != p and draw(st.integers(0, 3))] for p in players]
    return Game(
        players=len(players), colors_per_player=palettes, guesses=guesses, sight=sight, min_right="all"
    )


def ring(players, colors=4, **keys):
    return Game(**{"players": players, "colors": colors, "sight": "cycle", "min_right": "all"} | keys)


def by_check_py(game, evidence):
    return by_entropy(CheckedQuestion(HatRules(write_keys(game), {}), "win"), evidence)


def bounds_of(game):
    search = Search(HatQuestion(game, "win"), random.Random(0), {guessing_number.run: Pace()})
    list(search.steps())
    return search.state


@examples(30)
@given(all_right_games())
def test_the_best_of_all_strategies_lies_between_the_bounds(game):
    try:
        best = optimum(game, most_plays=600)
    except TooMany:
        assume(False)
    for found in guessing_number.run(HatQuestion(game, "win"), None):
        if isinstance(found, Upper):
            assert best <= found.value == by_check_py(game, found.evidence)
        elif isinstance(found, Candidate):
            won = brute_force(game, Strategy(strategy_of(found.plan, game))).win
            assert best >= won == score_cover(HatRules(write_keys(game), {}), found.plan)["win"]


@pytest.mark.parametrize(("players", "root"), [*itertools.product([4, 5, 7], [2, 3]), (9, 2), (16, 2)])
def test_a_cycle_with_a_square_number_of_colours(players, root):
    state = bounds_of(ring(players, root**2))
    assert state.proved and state.lower.value == Fraction(1, root**players)


def test_a_bound_that_is_no_whole_number_of_deals_is_rounded_down():
    assert bounds_of(ring(5, 2)).upper.value == Fraction(5, 32)


def test_false_evidence_is_refused():
    rows = bounds_of(ring(5)).upper.evidence["rows"]
    others = [
        {"min_right": 4},
        {"weights": [1, 1, 1, 9]},
        {"turns": "in-order"},
        {"sight": "all"},
        {"guesses": 2},
    ]
    for game, claimed in [
        *((ring(5, **keys), rows) for keys in others),
        (ring(5), rows[1:]),
        (ring(5), [row | {"times": str(Fraction(row["times"]) / 2)} for row in rows]),
        (ring(5), [*rows, rows[0] | {"times": "-1"}, rows[0] | {"times": "1"}]),
        (ring(5), [*rows, {"players": [5], "given": [], "times": "0"}]),
    ]:
        with pytest.raises(ValueError):
            bound_by_entropy(HatQuestion(game, "win"), claimed)
        with pytest.raises(ValueError):
            by_check_py(game, {"rows": claimed})
