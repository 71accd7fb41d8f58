"""On tiny games, whatever any method finds must enclose the optimum that trying all strategies gives."""

import itertools
import math
import random
from contextlib import closing

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support.examples import examples
from support.games import brute_force, games, tiny
from support.optimum import TooMany, optimum
from support.solving import best_strategy

from hatlab import Game, InputError
from hatlab.core.strategy import Strategy
from hatlab.games.solve.results import solution_record
from hatlab.hats.search.evidence import slices
from hatlab.hats.search.methods import codes, sat
from hatlab.hats.search.models import covering, recipes
from hatlab.hats.search.models.symmetry import check_seats_alike
from hatlab.hats.search.question import HatQuestion, apply_theorems
from hatlab.hats.search.saved import records
from hatlab.hats.search.schedule import METHODS, by_parts
from hatlab.hats.search.verification import verify_record
from hatlab.search.evidence.bounds import bound_from
from hatlab.search.findings import Candidate, SearchOptions, Upper
from hatlab.search.methods import cadical, cpsat
from hatlab.search.saved.records import write
from hatlab.search.search import Search
from hatlab.search.turns import Pace

MANY = examples(120)
FEW = examples(30)


@st.composite
def python_games(draw):
    """Random `weight`, `moves` and `won` functions, with moves that JSON cannot hold."""
    salt, game = draw(st.integers(0, 10**6)), draw(games(most_players=2, most_colors=2))

    def luck(*about):
        return random.Random(repr((salt, about))).random()

    def moves(me):
        about = list(me.sees.values()) if salt % 2 else (me.index, dict(me.sees), dict(me.heard))
        return [0, ("up", 1), 2.5][: 1 + int(3 * luck(about))][:: -1 if me.index else 1]

    return game.replace(
        rounds=min(game.rounds, 2),
        weight=draw(st.sampled_from([None, lambda hats: 1 + int(3 * luck(hats))])),
        moves=draw(st.sampled_from([None, moves])),
        won=draw(st.sampled_from([None, lambda hats, made: luck(hats, made) < 0.4])),
    )


@st.composite
def graph_games(draw, most_players=4):
    """Any sight, one-way too, and any palettes."""
    players = draw(st.integers(1, most_players))
    pairs = list(itertools.permutations(range(players), 2))
    lines = {pair for pair in pairs if draw(st.booleans())}
    lines |= {pair[::-1] for pair in lines} if draw(st.booleans()) else set()
    palettes = draw(st.lists(st.sampled_from([2, 2, 3, 3, 4]), min_size=players, max_size=players))
    sight = [[seen for player, seen in lines if player == p] for p in range(players)]
    return Game(players=players, colors_per_player=palettes, sight=sight)


def known_optimum(game, *how):
    try:
        return optimum(game, *how)
    except TooMany:
        assume(False)


def alike(game):
    try:
        check_seats_alike(game)
    except InputError:
        return False
    return True


def alone(method, question, turns=6):
    """The state after a method has worked by itself, and every upper bound that it gave."""
    uppers = []

    def watched(question, state):
        for finding in method(question, state):
            uppers.extend([finding] if isinstance(finding, Upper) else [])
            yield finding

    search = Search(question, random.Random(1), {watched: Pace()})
    with closing(search.steps()) as steps:
        for _ in itertools.islice(steps, turns):
            pass
    return search.state, uppers


def assert_sound(question, best):
    for method in METHODS:
        complete = method is cadical.run or (method is cpsat.run and question.goal != "sure-win")
        state, uppers = alone(method, question, None if complete else 6)
        assert state.lower.value <= best <= state.upper.value, method.__module__
        for upper in uppers:
            assert upper.value >= best, upper.by
            assert not upper.checked or bound_from(question, upper.evidence) == upper.value
        assert state.closed or not complete, method.__module__
        assert state.proved or method is not cadical.run


@pytest.mark.slow
@MANY
@given(tiny() | python_games(), st.sampled_from(["win", "sure-win", "expected-right"]), st.booleans())
def test_every_method_encloses_the_optimum(game, goal, same_rule):
    same_rule = same_rule and alike(game)
    best = known_optimum(game, goal.removeprefix("sure-"), same_rule)
    assert_sound(HatQuestion(game, goal, same_rule), int(best == 1) if goal == "sure-win" else best)


@pytest.mark.slow
@FEW
@given(tiny(turns=["together"]), st.booleans())
def test_where_one_wrong_guess_loses(game, same_rule):
    game = game.replace(passing=True, min_right=1, max_right=None, max_wrong=0, guesses=1)
    question = HatQuestion(game, "win", same_rule and alike(game))
    assert covering.suits(question)
    assert_sound(question, known_optimum(game, "win", question.same_rule))


@pytest.mark.slow
@FEW
@given(graph_games(most_players=3))
def test_graph_games(game):
    assert_sound(HatQuestion(game, "sure-win"), min(known_optimum(game, "fewest-right"), 1))


@pytest.mark.slow
@MANY
@given(tiny(), st.sampled_from([None, [1, 1, 1], [3, 1, 2]]), st.sampled_from(["win", "expected-right"]))
def test_theorems_where_hats_are_independent(game, weights, goal):
    game = game.replace(supply=None, at_least=None, hands=None, weights=weights and weights[: game.colors])
    best = known_optimum(game, goal)
    assert all(upper.value >= best for upper in alone(apply_theorems, HatQuestion(game, goal))[1])


@given(tiny(), st.sampled_from([None, [3, 1, 2], [1, 0, 2]]), st.integers(0, 2))
def test_theorems_where_few_may_be_right(game, weights, most):
    game = game.replace(supply=None, at_least=None, hands=None, weights=weights and weights[: game.colors])
    game = game.replace(passing=False, min_right=min(game.min_right, most), max_right=most)
    best = known_optimum(game, "win")
    assert all(upper.value >= best for upper in alone(apply_theorems, HatQuestion(game, "win"))[1])


@given(graph_games())
def test_short_cuts_for_graphs_agree_with_the_plain_model(game):
    """Too large to try all strategies, so the judge is a formula without summing out or symmetry."""
    from pysat.solvers import Cadical195

    question = HatQuestion(game, "sure-win")
    assume(math.prod(game.colors_per_player) <= 36)
    formula = recipes.general_formula(question).copy()
    formula.limit_cost(0)
    with Cadical195(formula.clauses) as solver:
        solver.conf_budget(5_000)
        wins = solver.solve_limited()
    assume(wins is not None)
    for method in (cadical.run, by_parts, apply_theorems, sat.within_symmetry):
        state, _ = alone(method, question, 30)
        assert state.lower.value <= wins <= state.upper.value, method.__module__


@given(tiny() | python_games(), st.sampled_from(["win", "expected-right", "fewest-right"]), st.booleans())
def test_the_search_finds_the_optimum_and_its_file_verifies(tmp_path, game, objective, same_rule):
    same_rule = same_rule and alike(game)
    best = known_optimum(game, objective, same_rule)
    found = best_strategy(game, objective, same_rule, SearchOptions(proof_seconds=60))
    assert found.lower == best == found.upper and found.optimal and found.upper_checked

    value = brute_force(game, Strategy(found.strategy))
    worth = {"win": value.win, "expected-right": sum(value.right), "fewest-right": min(value.right_counts)}
    assert worth[objective] == best
    assert "Proved" in str(found)

    write(tmp_path / "best.json", solution_record(found))
    verdict = verify_record(records.read(tmp_path / "best.json"))
    assert verdict.lower_verified and verdict.upper_verified, verdict


@pytest.mark.parametrize("palettes", [[2, 2, 2, 2], [3, 3, 3], [2, 3, 4], [4, 2, 2, 3], [3, 2, 2, 2], [5, 4]])
def test_slices_agree_with_a_proof(palettes):
    game = Game(players=len(palettes), colors_per_player=palettes, passing=True, max_wrong=0)
    by_slices, _ = alone(slices.run, HatQuestion(game, "win"), None)
    by_proof, _ = alone(cadical.run, HatQuestion(game, "win"), None)
    assert by_slices.lower.value == by_slices.upper.value == by_proof.upper.value
    assert by_slices.proved


@pytest.mark.slow
@pytest.mark.parametrize(("players", "words"), [(5, 7), (6, 12), (9, 62)])
def test_local_search_finds_the_smallest_covering_codes(players, words):
    question = HatQuestion(Game(players=players, passing=True, max_wrong=0), "win")
    search = Search(question, random.Random(2), {codes.run: Pace()})
    for _ in itertools.islice(search.steps(), 3_000):
        if (1 - search.state.lower.value) * 2**players == words:
            return
    pytest.fail(f"only reached {search.state.lower.value}")


def test_a_method_is_not_believed():
    game = Game(players=2)

    def boastful(question, state):
        yield Candidate({"form": "lookup", "looks": [[], []], "guesses": [[0], [0]]}, "a sure win")
        yield Upper(0, "a guess", None)

    search = Search(HatQuestion(game, "win"), random.Random(0), {boastful: Pace()})
    with pytest.raises(RuntimeError, match="beat the upper bound"):
        list(search.steps())
    assert search.state.lower.value == 0.75
