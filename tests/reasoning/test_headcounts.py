"""Reasoning by headcounts gives what diagrams give, to the last word of every explanation."""

import math
from functools import partial

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support.logicians import rounds_of_knowing

from hatlab import Game, InputError
from hatlab.hats.rules.deals import all_deals
from hatlab.reasoning.deduction import deduction, follow
from hatlab.reasoning.headcounts import CountedStage
from hatlab.reasoning.stages import reason_about


@st.composite
def dealt_games(draw):
    colors = draw(st.integers(2, 3))
    players = draw(st.integers(3, 8 - colors))
    allowed = tuple(draw(st.sets(st.integers(0, 2 * players), min_size=2)))
    each_colour = partial(st.lists, min_size=colors, max_size=colors)
    rules = {
        "at_least": each_colour(st.integers(0, 2)),
        "supply": each_colour(st.integers(1, players)),
        "hands": st.just(0),
        "weight": st.sampled_from(
            [lambda hats: sum(hats) in allowed, lambda hats: sum(hats) + hats[2] in allowed]
        ),
    }
    keys = draw(st.fixed_dictionaries({}, optional=rules))
    try:
        game = Game(players=players, colors=colors, turns="rounds", rounds=draw(st.integers(1, 6)), **keys)
    except InputError:
        assume(False)
    assume(deals := [hats for hats, _ in all_deals(game)])
    return game, draw(st.sampled_from(deals))


@given(dealt_games())
def test_headcounts_agree_with_diagrams_and_plain_lists(dealt):
    game, hats = dealt

    def work(deals):
        return deduction(follow(deals, hats), "game", math.inf)

    found = reason_about(game, work)
    assert found.knows == rounds_of_knowing(game, hats, game.rounds)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("hatlab.reasoning.deduction.counted_opening", lambda sight, hands: None)
        assert found == reason_about(game, work)


@pytest.mark.parametrize(
    ("keys", "counted"),
    [
        ({"at_least": [0, 2]}, True),
        ({"weight": lambda hats: sum(hats) != 1}, True),
        ({"hands": 1}, True),
        ({"weight": lambda hats: hats[0] or hats[1]}, False),
        ({"weight": lambda hats: any(hats[i - 1] and hats[i] for i in range(4))}, False),
        ({"sight": "cycle"}, False),
    ],
)
def test_only_players_who_are_all_alike_are_counted(keys, counted):
    game = Game(players=4, turns="rounds", **keys)
    stages = reason_about(game, lambda deals: follow(deals, (1, 1, 1, 0)).stages)
    assert isinstance(stages[0], CountedStage) == counted


@pytest.mark.parametrize("keys", [{"hands": 0}, {"weight": lambda hats: 1}])
def test_a_lone_player(keys):
    found = reason_about(
        Game(players=1, colors=1, **keys), lambda deals: deduction(follow(deals, (0,)), "game")
    )
    assert (found.knows, found.events[-1].left) == ((1,), 1)
