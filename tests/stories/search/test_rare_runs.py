"""An enemy or a score that the sample runs of a large story miss."""

from fractions import Fraction

import pytest

from hatlab.commands.dispatch import answer
from hatlab.search.findings import SearchOptions
from hatlab.stories.search.solving import StorySolving

STORY = """
def story(warden):
    if warden.pick([0, 1], [1, 9999]) == 0:
        {}
    for _ in range(30):
        warden.pick([0, 1])
    return True

def guess(me):
    return me.roll(2)
"""
ENEMY = "return warden.worst([0, 1]) == warden.ask(0, 'side', [0, 1])"


@pytest.fixture
def solve(tmp_path, monkeypatch):
    monkeypatch.setattr(StorySolving, "suits_rules", False)

    def solved(rare_line, dice=False):
        (file := tmp_path / "rare.py").write_text(STORY.format(rare_line))
        keys = {"maximize": "win", "same_rule": False, "options": SearchOptions(), "dice": dice}
        return answer("solve", file, **keys).run(None)

    return solved


def test_a_strategy_with_dice_is_no_bound_without_them_against_a_rare_enemy(solve):
    found = solve(ENEMY)
    assert (found.lower, found.upper) == (Fraction(9999, 10000),) * 2
    assert (found.hostile, found.dice) == (True, False)


def test_dice_are_searched_against_a_rare_enemy(solve):
    found = solve(ENEMY, dice=True)
    assert (found.lower, found.hostile, found.dice) == (Fraction(19999, 20000), True, True)
    assert found.upper >= found.lower


def test_an_enemy_that_was_not_met_is_not_ruled_out(solve, monkeypatch):
    monkeypatch.setattr(StorySolving, "stages", lambda self: {})
    monkeypatch.setattr("hatlab.games.solve.given.own_strategies", lambda solving: iter(()))
    assert solve(ENEMY).to_dict()["hostile"] is None


@pytest.mark.parametrize("line", ["return 5000", "return 0.5"])
def test_a_rare_score_is_not_called_a_win(solve, monkeypatch, line):
    monkeypatch.setattr(StorySolving, "stages", lambda self: {})  # as in a story too large to unfold
    assert solve(line).objective == "expected-score"


@pytest.mark.parametrize(("coins", "start"), [(2, None), (15, lambda me: 0)])
def test_dice_are_searched_in_a_team_with_a_rare_enemy(tmp_path, monkeypatch, coins, start):
    monkeypatch.setattr(StorySolving, "suits_rules", False)
    source = STORY.format(ENEMY).partition("def guess")[0].replace("30", str(coins))
    agree = "warden.ask(0, 'a', [0, 1]) == warden.ask(1, 'b', [0, 1])"
    (file := tmp_path / "rare.py").write_text(source.replace("True", agree))
    keys = {"maximize": "win", "same_rule": False, "options": SearchOptions(), "dice": True}
    found = answer("solve", file, start=start, **keys).run(None)
    assert (found.lower, found.upper, found.dice) == (Fraction(19999, 20000), Fraction(19999, 20000), True)
