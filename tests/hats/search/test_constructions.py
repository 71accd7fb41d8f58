"""The constructions' theorems and short rules, against the referee."""

import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support.examples import examples
from support.games import brute_force
from support.solving import best_strategy

import hatlab
from hatlab import Game
from hatlab.core.strategy import Strategy
from hatlab.games.solve.results import solution_record
from hatlab.hats.search.instance import HatInstance
from hatlab.hats.search.opening import simple_rules
from hatlab.hats.search.question import HatQuestion
from hatlab.hats.search.strategies import plans
from hatlab.hats.search.verification import verify_record
from hatlab.search.findings import SearchOptions
from hatlab.synthesis.python import function_of

WITH_THEOREMS = [
    *("fixed-color", "modular-sums", "shared-sum", "hamming-code", "announced-sum"),
    *("announced-misses", "lone-wearer", "last-wearer", "counted-wait"),
]


@st.composite
def games_and_teams(draw):
    players, colors = draw(st.integers(2, 4)), draw(st.sampled_from([2, 2, 3]))
    seats = st.integers(0, players - 1)
    lists = [sorted(draw(st.sets(seats, min_size=players - 1)) - {player}) for player in range(players)]
    turns = draw(st.sampled_from(["in-order", "rounds", "together"]))
    keys = (
        {"rounds": draw(st.sampled_from([4, 2, 1]))}
        if turns == "rounds"
        else {"passing": draw(st.booleans())}
    )
    game = Game(
        players=players,
        colors=colors,
        sight=draw(st.sampled_from(["all", "all", "line", lists])),
        turns=turns,
        weights=draw(st.sampled_from([None, None, [*range(colors)], [*range(1, colors + 1)]])),
        at_least=draw(st.sampled_from([None, None, None, [0, 1, 0][:colors]])),
        min_right=draw(seats),
        max_wrong=draw(seats),
        **keys,
    )
    team = draw(st.sampled_from([[*range(players)], [*range(players - 1)]]) | st.lists(seats, max_size=3))
    return game, draw(st.sampled_from([[team], [team], [team[::2], team[1::2]]])), draw(st.integers(0, 2))


@pytest.mark.hypothesis
@pytest.mark.parametrize("name", WITH_THEOREMS)
def test_a_theorem_gives_the_referees_value_or_declines(name, monkeypatch):
    monkeypatch.setattr(plans, "FEW_TURNS", 0)
    applied = []

    @examples(150)
    @example((Game(players=3, passing=True), [[0, 1, 2]], 2))  # these make sure that each theorem applies
    @example((Game(players=3, passing=True), [[0, 1, 2]], 1))
    @example((Game(players=3, turns="in-order"), [[0, 1, 2]], 1))
    @example((Game(players=3, turns="in-order", passing=True), [[0, 1, 2]], 1))
    @example((Game(players=3, turns="rounds", rounds=4), [[0, 1, 2]], 1))
    @example((Game(players=3, colors=3), [[0, 1, 2]], 1))
    @given(games_and_teams())
    def agree(drawn):
        game, teams, number = drawn
        plan = plans.construction_plan(name, teams, number)
        if win := plans.score_by_theorem(HatQuestion(game, "win"), plan):
            right = plans.score_by_theorem(HatQuestion(game, "expected-right"), plan)
            played = brute_force(game, Strategy(plans.strategy_of(plan, game)))
            assert (*win, right[0]) == (played.win, min(played.right_counts), sum(played.right))
            applied.append(plan)

    agree()
    assert applied


def test_the_rule_shown_for_modular_sums_plays_as_they_do():
    game, plan = Game(players=4, colors=3), plans.construction_plan("modular-sums", [range(4)], 1)
    rule, sums = function_of(plans.rule_of(plan, game)), plans.strategy_of(plan, game)
    brute_force(game, Strategy(lambda me: rule(me) if rule(me) == sums(me) else pytest.fail(repr(me))))


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        ({"sight": "line", "turns": "in-order", "min_right": 999}, 1),
        ({"passing": True, "max_wrong": 0}, Fraction(511, 512)),
        ({"colors": 1000}, 1),
    ],
)
def test_a_thousand_players_are_scored_by_a_theorem_that_verify_applies_again(keys, value):
    game = Game(players=1000, **keys)
    [best, *_] = sorted(simple_rules(HatQuestion(game, "win")), key=lambda each: -each.value)
    assert best.value == value
    assert "theorem" in HatInstance(game).check_plan(best.plan, Fraction(value))


@pytest.mark.parametrize("at_least", [[1, 0], [0, 1]])
def test_a_promised_colour_is_the_one_to_count(at_least):
    game = Game(players=12, turns="rounds", min_right="all", at_least=at_least)
    found = best_strategy(game, "win", False, SearchOptions())
    assert (found.lower, found.lower_by) == (1, "the counted-wait construction")


SAVED = json.loads((Path(__file__).parent / "samples" / "short_rules.txt").read_text())


@pytest.mark.parametrize("record", SAVED, ids=lambda record: record["strategy"]["name"])
def test_format_1_still_verifies_where_its_construction_became_a_rule(record):
    assert verify_record(record).lower_verified


@pytest.mark.parametrize("as_data", [False, True])
def test_the_bundle_of_a_rule_is_checked_without_hatlab(tmp_path, as_data):
    game = Game(players=4, colors=3, sight="line", turns="in-order", min_right=3)
    record = solution_record(found := best_strategy(game, "win", False, SearchOptions()))
    if as_data:
        record["strategy"] = {"form": "rule", "rule": plans.rule_of(found.plan, game)}
    (saved := tmp_path / "best.json").write_text(json.dumps({"format": 1} | record))
    assert hatlab.verify(saved, export=tmp_path / "out").lower_verified

    def check():
        return subprocess.run(
            [sys.executable, "-I", tmp_path / "out/check.py"], capture_output=True
        ).returncode

    assert check() == 0
    record["strategy"] = {"form": "rule", "rule": ["say", 0]}
    (tmp_path / "out/result.json").write_text(json.dumps({"format": 1} | record))
    assert check() == 1
