"""Published and classical values, each through the whole search."""

from fractions import Fraction

import pytest
from support.solving import best_strategy

from hatlab import Game, InputError
from hatlab.commands.opening import open_puzzle
from hatlab.core.puzzle import Settings
from hatlab.games.solve.results import solution_record
from hatlab.hats.graphs import named_graph
from hatlab.hats.search.hat_number import hat_number_of
from hatlab.hats.search.verification import verify_record
from hatlab.search.findings import SearchOptions

EFFORT = SearchOptions(proof_seconds=0)
CAUTIOUS = {"passing": True, "max_wrong": 0}


def game(name, **params):
    return open_puzzle(name).settle(Settings(params=params))[0]


@pytest.mark.parametrize(
    ("rules", "objective", "value"),
    [
        (game("ebert"), "win", "3/4"),
        (game("ebert", players=5), "win", "25/32"),
        (game("ebert", players=6), "win", "13/16"),
        (game("ebert", players=8), "win", "7/8"),
        (game("ebert", players=31), "win", "31/32"),
        (game("ebert", colors=3), "win", "5/9"),
        (game("ebert", colors=4), "win", "30/64"),
        (game("ebert", players=5, weights=[9, 1]), "win", "91801/100000"),
        (game("ebert", players=5, sight="cycle"), "win", "1/2"),
        (game("circle"), "win", "1023/1024"),
        (game("circle", players=3, colors=3, sight="line"), "win", "19/27"),
        (game("timed"), "win", "1023/1024"),
        (game("line", players=4, colors=3), "expected-right", "10/3"),
        (game("line", players=30, colors=5), "fewest-right", "29"),
        (game("rainbow"), "win", "1"),
        (game("rainbow", players=6, colors=3), "fewest-right", "2"),
        (game("rainbow", players=1000, colors=2000), "fewest-right", "0"),
        (game("rainbow", players=3, colors=7, guesses=2), "win", "6/7"),
        (Game(players=5, min_right="majority"), "win", "13/16"),
        (Game(players=3, colors_per_player=[2, 3, 7]), "win", "41/42"),
        (Game(players=3, supply=[2, 3], sight="line", turns="in-order", **CAUTIOUS), "win", "1"),
        (game("levine", height=1), "win", "1/4"),
        (game("levine", height=2), "win", "5/16"),
        (game("levine"), "win", "22/64"),
        (game("levine", players=3, height=2), "win", "7/32"),
        (game("levine", players=1), "win", "1/2"),
        (Game(players=20, colors=3, min_right=0, max_right=0), "win", "2/3"),
        (Game(players=14, min_right=0, max_right=6), "win", "7/8"),
        (Game(players=20, colors=4, min_right=5, max_right=5), "win", "1"),
        (Game(players=20, colors=3, min_right=3, max_right=3, passing=True), "win", "1"),
        (Game(players=20, max_right=9, max_wrong=10), "win", "0"),
        (game("line", players=20, colors=3, min_right=3, max_right=4), "win", "1"),
        (game("line", players=20, colors=3, min_right=0, max_right=0), "win", "2/3"),
    ],
)
def test_optimum(rules, objective, value):
    found = best_strategy(rules, objective, False, EFFORT)
    assert found.lower == found.upper == Fraction(value)


@pytest.mark.slow
def test_few_right_is_bounded_and_its_file_verifies():
    found = best_strategy(Game(players=28, colors=3, min_right=0, max_right=4), "win", False, EFFORT)
    assert (found.lower, found.upper) == (Fraction(2, 3), Fraction(7, 9))
    verdict = verify_record(solution_record(found))
    assert verdict.lower_verified and verdict.upper_verified


def test_levine_has_no_number_of_colours():
    with pytest.raises(InputError, match="height"):
        open_puzzle("levine").settle(Settings(colors=8))[0]


def test_one_rule_for_all_can_cost_something():
    assert best_strategy(game("ebert"), "win", True, EFFORT).upper == Fraction(3, 4)
    pair = best_strategy(Game(players=2), "win", True, EFFORT)
    assert pair.lower == pair.upper == Fraction(3, 4)  # different rules would always win


def test_one_rule_does_not_follow_the_order_in_which_a_seat_lists_its_moves():
    differ = Game(
        players=2, moves=lambda me: [me.index, 1 - me.index], won=lambda _, made: made[0] != made[1]
    )
    found = best_strategy(differ, "win", True, EFFORT)
    assert found.lower == found.upper == Fraction(1, 2)
    with pytest.raises(InputError, match="legal moves differ"):
        best_strategy(differ.replace(moves=lambda me: [me.index]), "win", True, EFFORT)


def test_odds_too_fine_for_floats():
    odds = [10**20 + 1, 10**20]
    found = best_strategy(Game(players=3, weights=odds, **CAUTIOUS), "win", False, EFFORT)
    assert found.lower == found.upper == 1 - Fraction(odds[0] * odds[1], sum(odds) ** 2)


@pytest.mark.parametrize(
    ("graph", "number"),
    {
        "complete:1": 1,
        "complete:14": 14,
        "path:30": 2,
        "bipartite:1,9": 2,
        "cycle:4": 3,
        "cycle:5": 2,
        "cycle:6": 3,
        "cycle:9": 3,
        "book:3,2": 4,
        "windmill:3,2": 4,
        "g6:D??": 1,
        "g6:Ehd?": 2,  # a 5-cycle with a leaf
        "g6:Gl?GGS": 3,  # two 4-cycles apart
    }.items(),
)
def test_hat_guessing_number(graph, number):
    found = hat_number_of(graph, named_graph(graph), SearchOptions(proof_seconds=60))
    assert found.lower == found.upper == number and found.upper_checked
