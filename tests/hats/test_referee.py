"""The referee is what the engines are tested against, so here it is tested against the rules as stated."""

from fractions import Fraction

import pytest

from hatlab import Game
from hatlab.core.strategy import Strategy
from hatlab.hats.rules import referee
from hatlab.hats.rules.deals import all_deals
from hatlab.hats.scoring.sampling import play_once


def play(game, hats, function):
    views = []

    def move_of(me):
        views.append(me)
        return referee.ask(Strategy(function), me)

    return referee.play(game, hats, move_of, lambda *_: 0), views


@pytest.mark.parametrize(
    ("sight", "seen"),
    [("all", [0, 2, 3]), ("line", [2, 3]), ("cycle", [0, 2]), ([[1], [3, 0], [], []], [0, 3])],
)
def test_what_player_1_sees(sight, seen):
    _, views = play(Game(players=4, colors=4, sight=sight), (3, 2, 1, 0), lambda me: 0)
    assert list(views[1].sees.items()) == [(player, 3 - player) for player in seen]
    assert (views[1].heard, views[1].history, views[1].round) == ({}, (), 1)


def test_in_order_each_hears_those_before():
    game = Game(players=3, turns="in-order", passing=True)
    outcome, views = play(game, (1, 1, 1), lambda me: [None, "Black", False][me.index])
    assert (views[2].heard, views[2].history) == ({0: None, 1: 1}, ({0: None}, {1: 1}))
    assert (outcome.moves, outcome.right) == ((None, 1, 0), (None, True, False))


def test_in_rounds_a_guess_is_heard_only_afterwards_and_is_final():
    game = Game(players=3, turns="rounds")
    outcome, views = play(game, (0, 0, 0), lambda me: 1 if me.index == 0 else None)
    assert [(me.round, me.index) for me in views] == [(1, 0), (1, 1), (1, 2), (2, 1), (2, 2), (3, 1), (3, 2)]
    assert views[1].heard == {0: None, 2: None}
    assert (views[-1].heard, views[-1].history) == ({0: 1, 1: None}, ({0: 1}, {}))
    assert outcome.right == (False, None, None)


def test_hands_are_raised_by_those_who_see_the_colour():
    _, views = play(Game(players=3, hands="black"), (1, 0, 0), lambda me: 0)
    assert views[0].hands == (False, True, True)


def test_one_of_several_guesses_is_enough():
    outcome, _ = play(Game(players=2, colors=3, guesses=2), (1, 2), lambda me: {0, 1})
    assert outcome.right == (True, False)


@pytest.mark.parametrize(
    ("keys", "won"),
    [
        ({}, True),
        ({"min_right": "majority"}, False),
        ({"min_right": 2, "max_right": 2}, True),
        ({"max_right": 1}, False),
        ({"max_wrong": 1}, False),
        ({"max_wrong": 2}, True),
        ({"min_right": 4, "won": lambda hats, moves: hats != moves}, True),
    ],
)
def test_whether_two_right_of_four_win(keys, won):
    assert play(Game(players=4, **keys), (0, 0, 1, 1), lambda me: 0)[0].won is won


@pytest.mark.parametrize(
    ("keys", "odds"),
    [
        ({"weights": ["9/10", 0.1]}, [81, 9, 9, 1]),
        ({"supply": [1, 3]}, [0, 3, 3, 6]),
        ({"at_least": [0, 1], "weights": [2, 1]}, [0, 2, 2, 1]),
        ({"colors_per_player": [1, 2]}, [1, 1, 0, 0]),
        ({"weight": sum}, [0, 1, 1, 2]),
    ],
)
def test_the_odds_of_each_deal(keys, odds):
    deals = dict(all_deals(Game(players=2, **keys)))
    found = [deals.get(hats, 0) / sum(deals.values()) for hats in [(0, 0), (0, 1), (1, 0), (1, 1)]]
    assert found == [Fraction(each, sum(odds)) for each in odds]


@pytest.mark.parametrize("form", [lambda entries: entries, iter])
@pytest.mark.parametrize(
    ("key", "entries"),
    [
        ("colors", ["a", "b"]),
        *((key, [2, 2]) for key in ("colors_per_player", "weights", "supply")),
        ("at_least", [1, 0]),
    ],
)
def test_a_game_keeps_its_own_copy_of_a_list(key, entries, form):
    game = Game(players=2, **{key: form(typed := [*entries])})
    typed.clear()
    assert game.replace(passing=True).given[key] == entries


def test_a_run_is_told_even_if_a_move_is_empty_text():
    game = Game(players=2, turns="in-order", moves=lambda me: ["", "a"], won=lambda hats, moves: True)
    assert "The team wins" in str(play_once(game, Strategy(lambda me: ""), None, seed=0))
