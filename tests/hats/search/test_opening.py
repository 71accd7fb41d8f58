"""The simple rules, and a strategy to start from."""

import functools
import itertools
import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.games import brute_force, games
from support.solving import best_strategy

from hatlab import Game, InputError
from hatlab.core.strategy import Strategy
from hatlab.games.solve.results import solution_record
from hatlab.hats.rules.moves import legal_moves
from hatlab.hats.search.question import HatQuestion
from hatlab.hats.search.strategies.plans import construction_plan, plan_behind, strategy_of
from hatlab.hats.search.strategies.rows import table_of
from hatlab.hats.search.verification import verify_record
from hatlab.runtime import progress
from hatlab.search.findings import SearchOptions
from hatlab.search.methods import annealing
from hatlab.search.search import Search
from hatlab.search.turns import Pace

EFFORT = SearchOptions(proof_seconds=0)


def ebert(players):
    return Game(players=players, passing=True, max_wrong=0)


def worth(game, function):
    value = brute_force(game, Strategy(function))
    return {"win": value.win, "expected-right": sum(value.right)}, min(value.right_counts)


@pytest.mark.parametrize(("players", "value"), [(2, "1/2"), (5, "3/4"), (20, "15/16")])
def test_the_first_offer_is_a_simple_rule(players, value):
    offers = []

    def first(offer):
        offers.append(offer)
        raise StopAsyncIteration

    with pytest.raises(StopAsyncIteration), progress.watching(progress.Watcher(on_offer=first)):
        best_strategy(ebert(players), "win", False, EFFORT)
    assert offers[0].lower == Fraction(value)


@given(games(most_players=2), st.integers(0, 10**6), st.sampled_from(["win", "expected-right"]))
def test_a_table_is_worth_no_less_than_the_dice(game, salt, goal):
    def guess(me):
        moves = random.Random(f"{salt}{me!r}").choices(list(legal_moves(me)), k=3)
        return moves[me.roll(3)]

    plan = table_of(HatQuestion(game, goal), Strategy(guess), random.Random(0))
    assert worth(game, strategy_of(plan, game))[0][goal] >= worth(game, guess)[0][goal]


def test_a_start_is_offered_before_any_search_and_verifies():
    game = Game(players=2, won=lambda hats, moves: moves == hats[::-1])
    saved = best_strategy(game, "win", False, EFFORT).strategy
    for function in (saved, lambda me: me.sees[1 - me.index]):
        offers = []
        with progress.watching(progress.Watcher(on_offer=offers.append)):
            best_strategy(game, "win", False, EFFORT, Strategy(function, "mine"))
        assert (offers[1].lower, offers[1].lower_by) == (1, "the start, mine")
        assert verify_record(solution_record(offers[1])).lower_verified


def test_a_wrapper_is_not_taken_for_the_plan_that_it_wraps():
    found = strategy_of(plan := construction_plan("hamming-code", [range(3)], 2), ebert(3))
    assert plan_behind(found) == plan
    assert plan_behind(functools.wraps(found)(lambda me: None)) is None


def test_one_rule_for_all_refuses_a_start_that_is_none():
    with pytest.raises(InputError, match="mine is not one rule for all"):
        best_strategy(ebert(3), "win", True, EFFORT, Strategy(lambda me: None if me.index else 0, "mine"))


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        ({"colors": 3, "min_right": 0, "max_right": 0}, "2/3"),
        ({"turns": "rounds", "min_right": 9}, "511/512"),
    ],
)
def test_one_rule_for_all_has_simple_rules_in_a_large_game(keys, value):
    found = best_strategy(Game(players=9, **keys), "win", True, EFFORT)
    assert found.lower == Fraction(value) and verify_record(solution_record(found)).lower_verified


def test_a_better_start_that_is_too_large_to_keep_is_named(monkeypatch):
    monkeypatch.setattr("hatlab.hats.solving.HatSolving.suits_rules", False)
    game = Game(players=20, at_least=[0, 20], passing=True, max_wrong=0)
    found = best_strategy(game, "expected-right", False, EFFORT, Strategy(lambda me: 1, "mine"))
    assert (found.lower, found.optimal, found.plan["form"]) == (20, True, "named")
    assert verify_record(solution_record(found)).lower_verified is None


def test_annealing_improves_on_a_start():
    hamming = strategy_of(construction_plan("hamming-code", [range(7)], 3), game := ebert(7))
    flawed = Strategy(lambda me: None if me.index == 0 and me.sees[1] else hamming(me))
    search = Search(HatQuestion(game, "win"), random.Random(0), {annealing.run: Pace()})
    search.state.start = table_of(search.question, flawed, random.Random(0))
    list(itertools.islice(search.steps(), 3))
    assert search.state.lower.value > worth(game, flawed.function)[0]["win"]
    assert search.state.lower.by == "simulated annealing from the start"
