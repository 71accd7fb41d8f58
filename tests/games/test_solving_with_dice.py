"""`solve --dice`, from the rules to the saved file. The referee scores each strategy again."""

import itertools
import json
import random
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import pytest

import hatlab
from hatlab.core.tapes import every_roll
from hatlab.games.solve.odds import POSITIONS
from hatlab.games.tables.table import by_odds
from hatlab.hats.search.instance import HatInstance
from hatlab.runtime.errors import InputError
from hatlab.search.dice.chances import Mixed, shares


def hide(warden):
    prize = warden.worst([1, 2, 3])
    return prize if warden.ask("seeker", "box", [1, 2, 3]) == prize else 0


def differ(warden):
    sides = [frozenset("a"), frozenset("b")]
    return warden.ask(0, "side", sides) != warden.ask(1, "side", sides)


def pennies(warden):
    """Shared dice would give 1/2."""
    coin = warden.worst([0, 1])
    return warden.ask(0, "call", [0, 1]) == warden.ask(1, "call", [0, 1]) == coin


def flippers(players):
    return hatlab.Game(players=players, sight="none", passing=True, max_wrong=0)


def worth(puzzle, strategy):
    score = hatlab.check(puzzle, strategy)
    return score.win if isinstance(puzzle, hatlab.Game) else score.expected_score


@pytest.mark.parametrize(
    ("puzzle", "same_rule", "best"),
    [(hide, False, "6/11"), (differ, True, "1/2"), (pennies, False, "1/4"), (flippers(2), True, "1/3")],
)
def test_the_best_odds_are_proved_saved_and_written(puzzle, same_rule, best, tmp_path):
    saved, script = tmp_path / "best.json", tmp_path / "best.py"
    found = hatlab.solve(puzzle, same_rule=same_rule, dice=True, out=saved)
    assert found.lower == found.upper == Fraction(best) and found.dice and found.upper_checked
    assert "with chance" in str(found) and "without dice" not in str(found)
    verdict = hatlab.verify(saved)
    assert verdict.lower_verified and verdict.upper_verified and verdict.dice
    hatlab.solve(puzzle, same_rule=same_rule, dice=True, start=saved, out=script)
    assert "me.roll" in script.read_text()
    assert worth(puzzle, saved) == worth(puzzle, script) == found.lower


def lone(warden, *, seed=0):
    """The enemy, chance and one player take turns, and the scores are random."""
    past = []
    for _ in range(2):
        past += [warden.worst([0, 1]), warden.pick([0, 1], [1, 2])]
        warden.tell("player", hint=past[-1] * past[-2])
        past.append(warden.ask("player", "move", [0, 1]))
    return sum((at + 1) * 7**each for at, each in enumerate(past)) ** 3 // (seed + 5) % 11 - 4


@pytest.mark.parametrize("seed", range(3))
def test_one_player_against_an_enemy_is_settled(seed):
    found = hatlab.solve(lone, params={"seed": seed}, dice=True)
    assert found.optimal and found.upper_checked
    assert hatlab.check(lone, found.strategy, params={"seed": seed}).expected_score == found.lower


def test_an_irrational_optimum_has_close_bounds():
    found = hatlab.solve(flippers(4), same_rule=True, dice=True)
    chance = (1 - 2 ** (-1 / 3)) / (1 - 2 ** (-1 / 3) / 2)
    best = (1 - chance / 2) ** 4 - (1 - chance) ** 4
    assert best - 1e-8 < found.lower < best < found.upper < best + 1e-8 and not found.optimal


def test_a_file_cannot_claim_more_than_its_evidence(tmp_path):
    plain, rolled = tmp_path / "plain.json", tmp_path / "rolled.json"
    hatlab.solve(differ, same_rule=True, out=plain)
    hatlab.solve(differ, same_rule=True, dice=True, out=rolled)
    without, record = json.loads(plain.read_text()), json.loads(rolled.read_text())

    def verdict(changed):
        (tmp_path / "changed.json").write_text(json.dumps(changed))
        return hatlab.verify(tmp_path / "changed.json")

    assert not verdict(without | {"evidence": {"kind": "dice", "by": without["evidence"]}}).upper_verified
    assert verdict(without | {"strategy": record["strategy"], "lower": "1/2"}).lower_verified is False
    assert verdict(record | {"upper": "49/100", "optimal": False}).upper_verified is False
    assert verdict(record | {"lower": "51/100", "optimal": False}).lower_verified is False
    with pytest.raises(InputError, match="no bundle"):
        hatlab.verify(rolled, export=tmp_path / "bundle")
    again = hatlab.solve(differ, same_rule=True, dice=True, out=plain)
    assert again.lower == Fraction(1, 2) and "found without --dice" in again.notes[0]


@pytest.mark.parametrize("name", ["hide", "flippers"])
def test_a_file_of_format_1_still_holds(name):
    verdict = hatlab.verify(Path(__file__).parent / "samples" / f"{name}-dice-format-1.json")
    assert verdict.lower_verified and verdict.upper_verified and verdict.dice


def test_a_brief_try_is_shown_apart_from_the_bounds():
    found = hatlab.solve(hide)
    assert found.lower == found.upper == 0 and not found.dice
    assert found.with_dice.value == Fraction(6, 11) and "1 with chance 6/11" in str(found)


def test_nothing_is_said_of_dice_where_the_team_always_wins():
    def told(warden):
        warden.tell("seeker", prize=(prize := warden.worst([1, 2])))
        return warden.ask("seeker", "box", [1, 2]) == prize

    assert "dice" not in str(hatlab.solve(told))


def test_dice_do_not_help_the_worst_deal():
    found = hatlab.solve(hatlab.Game(players=2), maximize="fewest-right", same_rule=True, dice=True)
    assert found.lower == found.upper == 0 and found.dice


@pytest.mark.parametrize("objective", ["win", "expected-right"])
@pytest.mark.parametrize(
    "keys",
    [
        {"players": 3, "passing": True, "max_wrong": 0},
        {"players": 3, "sight": "cycle", "min_right": 2},
        {"players": 2, "turns": "rounds", "rounds": 2, "max_wrong": 0},
        {"players": 2, "colors": 3, "won": lambda hats, moves: (hats[0] + moves[1]) % 3 == moves[0]},
    ],
)
def test_a_hat_tree_agrees_with_check_on_random_odds(keys, objective):
    game, chance = hatlab.Game(**keys), random.Random(0)
    instance = HatInstance(game, objective, same_rule=True)
    views = instance.view_tree(POSITIONS)
    odds = [shares([chance.randrange(3) for _ in entries]) for entries in views.entries]
    lower = views.lower(Mixed(dict(enumerate(odds)), ""))
    assert instance.question.score(lower.plan)[0] == lower.value == views.value_of(lower.plan)


@pytest.mark.parametrize("weights", [(1,), (1, 1), (3417, 6583), (6, 3, 2), (1, 1008, 1009)])
def test_rolls_give_exactly_the_odds(weights):
    chances = [Fraction(0)] * len(weights)
    falls = every_roll(lambda roll: by_odds(SimpleNamespace(roll=roll), dict(enumerate(weights))))
    for answer, _, one_in in itertools.islice(falls, 10_000):
        chances[answer] += Fraction(1, one_in)
    assert chances == shares(weights)
