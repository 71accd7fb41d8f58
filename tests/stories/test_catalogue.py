"""The built-in stories, against values that are known from elsewhere."""

from fractions import Fraction as F
from itertools import combinations

import pytest

import hatlab
from hatlab import InputError, LimitError
from hatlab.catalogue.five_cards.puzzle import hand_of
from hatlab.commands.dispatch import answer


def run(command, puzzle, params, **options):
    return answer(command, puzzle, params=params, **options)


@pytest.mark.parametrize(
    ("puzzle", "params", "value"),
    [
        ("monty-hall", {}, F(2, 3)),
        ("monty-hall", {"doors": 5}, F(4, 15)),
        ("secretary", {"candidates": 1}, 1),
        ("secretary", {"candidates": 5}, F(13, 30)),
        ("magic-square", {}, F(8, 9)),
        ("five-cards", {"deck": 12}, 1),
        ("five-cards", {"deck": 6, "size": 3}, 1),
        ("five-cards", {"deck": 15, "size": 4}, 1),
        ("boxes", {"players": 4}, F(5, 12)),
        ("boxes", {"players": 8}, F(307, 840)),
        pytest.param("chessboard", {}, 1, marks=pytest.mark.slow),
        ("chessboard", {"squares": 4, "hostile": True}, 1),
        ("chessboard", {"squares": 6}, F(19, 24)),
        ("chessboard", {"squares": 6, "hostile": True}, 0),
        ("blind-line", {}, F(107, 16)),
        ("blind-line", {"players": 3}, 2),
        ("signals", {}, 1),
        ("signals", {"players": 4, "colors": 5}, 1),
        ("signals", {"colors": 5}, F(4, 5) ** 3),
        ("tiger", {"horizon": 2}, -4),
        ("tiger", {}, F("5.1908125")),
        ("tiger", {"horizon": 4}, pytest.approx(4.802755, abs=1e-6)),
    ],
)
def test_the_known_strategy(puzzle, params, value):
    assert run("check", puzzle, params, strategy=None).expected_score == value


@pytest.mark.parametrize(
    ("puzzle", "params", "value"),
    [
        ("monty-hall", {}, F(2, 3)),
        ("monty-hall", {"doors": 5}, F(4, 15)),
        ("secretary", {"candidates": 5}, F(13, 30)),
        ("magic-square", {}, F(8, 9)),
        ("five-cards", {"deck": 8, "size": 3}, 1),
        ("boxes", {"players": 4}, F(5, 12)),
        ("chessboard", {"squares": 4, "hostile": True}, 1),
        ("blind-line", {"players": 3}, F(25, 12)),
        pytest.param("signals", {}, 1, marks=pytest.mark.slow),
        ("tiger", {"horizon": 2}, -4),
    ],
)
def test_the_best_strategy(puzzle, params, value):
    best = hatlab.solve(puzzle, params=params)
    assert best.lower == best.upper == value


@pytest.mark.parametrize(
    ("puzzle", "chance"), [("five-cards", 1), ("boxes", 1 - sum(1 / length for length in range(51, 101)))]
)
def test_a_sample_at_full_size(puzzle, chance):
    found = run("simulate", puzzle, {}, strategy=None, trials=300, seed=1, workers=1)
    assert abs(found.mean - chance) <= 3 * found.stderr


def test_every_hand_has_one_number():
    assert sorted(tuple(hand_of(deal, 9, 4)) for deal in range(126)) == list(combinations(range(9), 4))


def test_a_hundred_boxes_are_too_many_to_check():
    with pytest.raises(LimitError, match="simulate"):
        hatlab.check("boxes")


@pytest.fixture
def own_story(tmp_path):
    file = tmp_path / "coin.py"
    file.write_text("def story(warden):\n    return warden.ask(0, 'side', [0, 1])\n")
    return file


def test_with_no_strategy_named(own_story):
    with pytest.raises(InputError, match="name a STRATEGY for ebert: hamming, one-guesses, opposite"):
        run("check", "ebert", {}, strategy=None)
    with pytest.raises(InputError, match="name a STRATEGY"):
        run("check", own_story, {}, strategy=None)
    own_story.write_text(own_story.read_text() + "def guess(me):\n    return 1\n")
    assert run("check", own_story, {}, strategy=None).expected_score == 1
