"""Several guesses on a graph, and gluing, held to a formula with a clause for each deal."""

import itertools
import json
import math
import random
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pysat.solvers import Cadical195
from support.games import brute_force
from support.solving import best_strategy

import hatlab
from hatlab import Game, InputError
from hatlab.core.strategy import Strategy
from hatlab.hats.graphs import named_graph
from hatlab.hats.search.bundle.parts.cores import cores_of
from hatlab.hats.search.bundle.parts.large_games import score_glued
from hatlab.hats.search.bundle.parts.rules import HatRules
from hatlab.hats.search.evidence.cores import cores
from hatlab.hats.search.evidence.theorems import THEOREMS
from hatlab.hats.search.hat_number import hat_number_of
from hatlab.hats.search.methods import gluing, sat
from hatlab.hats.search.question import HatQuestion, among, on_graph
from hatlab.hats.search.saved.records import write_keys
from hatlab.hats.search.strategies.plans import strategy_of
from hatlab.search.findings import Candidate, SearchOptions
from hatlab.search.search import Search


@st.composite
def graph_games(draw, most_deals=130):
    players = range(draw(st.integers(2, 5)))
    guesses = [draw(st.integers(1, 3)) for _ in players]
    palettes = [draw(st.integers(each + 1, 2 * each + 2)) for each in guesses]
    assume(math.prod(palettes) <= most_deals)
    edges = [(draw(st.integers(0, p - 1)), p) for p in players[1:]]
    arcs = {*edges, *(edge[::-1] for edge in edges)}
    arcs ^= draw(st.sets(st.sampled_from([*itertools.permutations(players, 2)]), max_size=2))
    sight = [[q for q in players if (p, q) in arcs] for p in players]
    return Game(players=len(players), colors_per_player=palettes, guesses=guesses, sight=sight)


def verdict_on(clauses):
    with Cadical195(clauses) as solver:
        solver.conf_budget(5_000)
        verdict = solver.solve_limited()
    assume(verdict is not None)
    return verdict


def can_win(game):
    numbers, views = {}, {}
    clauses = []
    for hats in itertools.product(*map(range, game.colors_per_player)):
        clauses.append([])
        for player, hat in enumerate(hats):
            view = player, *(hats[seen] for seen in game.seen_by(player))
            clauses[-1].append(numbers.setdefault((view, hat), len(numbers) + 1))
            views.setdefault(view, set()).add(-clauses[-1][-1])
    for (player, *_), denials in views.items():
        clauses += map(list, itertools.combinations(denials, game.guesses_per_player[player] + 1))
    return verdict_on(clauses)


def candidates(method, question):
    state = Search(question, random.Random(0), {}).state
    return [each for each in method(question, state) if isinstance(each, Candidate)]


@given(graph_games())
def test_every_short_cut_agrees_with_a_clause_for_each_deal(game):
    question, wins = HatQuestion(game, "sure-win"), can_win(game)
    assert verdict_on(next(question.models_to_refute()).formula.clauses) == wins
    assert any(can_win(among(game, team).game) for team in cores(game)) == wins
    assert cores(game) == cores_of(HatRules(write_keys(game), {}))
    if wins:
        assert all(theorem(question) is None or theorem(question) >= 1 for theorem in THEOREMS.values())
        [found] = candidates(sat.plain, question)
        assert brute_force(game, Strategy(strategy_of(found.plan, game))).win == 1


@given(graph_games(most_deals=1_500))
def test_whatever_is_glued_wins_every_deal(game):
    found = candidates(gluing.run, HatQuestion(game, "sure-win"))
    assume(found)
    assert brute_force(game, Strategy(strategy_of(found[0].plan, game))).win == 1
    assert score_glued(HatRules(write_keys(game), {}), found[0].plan) == {"win": 1}


@pytest.mark.parametrize(
    ("name", "colors", "guesses"),
    [
        ("windmill:3,2", 4, 1),
        ("wheel:6", 4, 1),
        ("wheel:30", 4, 1),
        ("windmill:4,3", 6, 1),
        ("path:4", 6, 2),
        ("path:3", 13, 5),
    ],
)
def test_gluing_reaches_the_known_wins(name, colors, guesses):
    question = on_graph(named_graph(name), colors, guesses)
    [found] = candidates(gluing.run, question)
    assert question.score(found.plan)[0] == 1
    with pytest.raises(ValueError, match="too many colours"):
        score_glued(HatRules(write_keys(question.game.replace(colors=2 * colors)), {}), found.plan)


@pytest.mark.parametrize(("guesses", "value"), [([1, 1, 2], Fraction(59, 60)), ([1, 2, 1], 1)])
def test_a_clique_wins_by_its_guesses_over_its_colours(guesses, value):
    game = Game(players=3, colors_per_player=[3, 4, 5], guesses=guesses)
    found = best_strategy(game, "win", False, SearchOptions())
    assert found.lower == found.upper == value == brute_force(game, Strategy(found.strategy)).win


@pytest.mark.parametrize(
    ("name", "guesses", "number"), [("complete:3", 2, 6), ("path:4", 2, 6), ("path:1", 3, 3)]
)
def test_hat_numbers_with_several_guesses(name, guesses, number):
    found = hat_number_of(name, named_graph(name), SearchOptions(), guesses=guesses)
    assert (found.lower, found.upper, found.upper_checked) == (number, number, True)


@pytest.mark.parametrize("guesses", [[1, 2], [1, 0, 1], [1, "2", 1]])
def test_a_bad_list_of_guesses_is_refused(guesses):
    with pytest.raises(InputError, match="guesses"):
        Game(players=3, guesses=guesses)


def test_a_saved_number_keeps_its_guesses(tmp_path):
    hatlab.hat_number("path:4", guesses=2, out=(path := tmp_path / "path.json"))
    assert hatlab.check("path:4", path).win == 1
    verdict = hatlab.verify(path)
    assert verdict.lower_verified and verdict.upper_verified
    path.write_text(json.dumps(json.loads(path.read_text()) | {"guesses": 3}))
    assert hatlab.verify(path).upper_verified is False


def test_a_batch_is_not_resumed_with_other_guesses(tmp_path):
    hatlab.hat_number(["complete:2"], guesses=2, out=(path := tmp_path / "all.json"), workers=1)
    before = path.read_text()
    with pytest.raises(InputError, match="--guesses 2"):
        hatlab.hat_number(["complete:2"], out=path, workers=1)
    assert path.read_text() == before
