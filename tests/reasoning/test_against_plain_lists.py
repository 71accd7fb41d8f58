"""Both engines, the strategy and every explanation, against logicians who keep a plain list of deals."""

import math
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.games import games
from support.logicians import rounds_of_knowing, what_is_said

from hatlab import Game, InputError, logician
from hatlab.core.strategy import Strategy
from hatlab.hats.rules import referee
from hatlab.hats.rules.deals import all_deals
from hatlab.hats.rules.view import raised_hands
from hatlab.reasoning.deduction import deduction, follow
from hatlab.reasoning.stages import reason_about
from hatlab.reasoning.survey import survey
from hatlab.symbolic.values import cases_of

ENOUGH_ROUNDS = 8


@st.composite
def telling_games(draw):
    """Most games at random give nothing away, so most of these get a rule that does."""
    game = draw(games())
    tight = [draw(st.integers(1, max(1, game.players - 1))) for _ in range(game.colors)]
    clues = [
        {"supply": tight, "weights": None},
        {"hands": 0},
        {"at_least": [1] + [0] * (game.colors - 1)},
        {},
    ]
    try:
        return game.replace(**draw(st.sampled_from(clues)))
    except InputError:
        return game


@st.composite
def dealt_games(draw):
    game = draw(telling_games())
    return game, draw(st.sampled_from([hats for hats, _ in all_deals(game)]))


@given(dealt_games())
def test_one_deal(dealt):
    game, hats = dealt
    result = reason_about(game, lambda deals: deduction(follow(deals, hats), "game"))
    assert result.knows == rounds_of_knowing(game, hats, game.rounds)
    at_last = tuple(now or later for now, later in zip(result.knows, result.later, strict=True))
    assert at_last == rounds_of_knowing(game, hats, ENOUGH_ROUNDS)

    steps = what_is_said(game, hats, game.rounds)
    assert result.winners == tuple(next((said for said, _ in steps if said), ()))
    assert [each.hats for each in result.candidates] == [deal for deal, _ in all_deals(game)]
    spoken = [(index, event) for index, event in enumerate(result.events) if event.round]
    for (index, event), (said, left) in zip(spoken, steps, strict=False):
        assert (dict(event.named), event.left) == (said, len(left))
        assert [c.hats for c in result.candidates if c.removed_by is None or c.removed_by > index] == left
    assert result.events[-1].left == len(steps[-1][1])


@pytest.mark.slow
@given(telling_games())
def test_all_deals(game):
    result = reason_about(game, partial(survey, name="game"))
    odds = dict(all_deals(game))
    knows = {hats: rounds_of_knowing(game, hats, game.rounds) for hats in odds}
    first = {hats: next((s for s, _ in what_is_said(game, hats, game.rounds) if s), {}) for hats in odds}

    def chance(test):
        return sum(odds[hats] for hats in odds if test(hats)) / sum(odds.values())

    assert {row.hats: row.knows for row in result.by_deal} == knows
    assert result.everybody.chance == chance(lambda hats: all(knows[hats]))
    assert result.nobody.chance == chance(lambda hats: not any(knows[hats]))
    assert sum(word.share.deals for word in result.first) + result.nobody.deals == len(odds)
    for player, own in enumerate(result.players):
        assert own.knows == chance(lambda hats, player=player: knows[hats][player])
        assert own.first == chance(lambda hats, player=player: player in first[hats])
    assert result.settled == all(rounds_of_knowing(game, hats, ENOUGH_ROUNDS) == knows[hats] for hats in odds)


@given(dealt_games())
def test_the_strategy_plays_alike_under_the_referee_and_on_diagrams(dealt):
    game, hats = dealt[0].replace(passing=not dealt[0].timetable.may_wait), dealt[1]
    history = referee.play(game, hats, partial(referee.ask, Strategy(logician)), None).history
    played = [{player: move for player, move in turn.items() if move is not None} for turn in history]

    def moves_here(deals):
        def here(value):
            return next(
                move for move, at in cases_of(deals.space, value) if deals.example(at & deals.only(hats))
            )

        steps = [{player: here(value) for player, value in step.items()} for step in logician.moves_on(deals)]
        return [{player: move for player, move in step.items() if move is not None} for step in steps]

    def as_move(color):
        return color if game.guesses == 1 else frozenset([color])

    expected = [{p: as_move(c) for p, c in said.items()} for said, _ in what_is_said(game, hats, game.rounds)]
    assert reason_about(game, moves_here) == expected
    assert played + [{}] * (len(expected) - len(played)) == expected


@given(dealt_games())
def test_every_explanation_is_true(dealt):
    game, hats = dealt
    result = reason_about(game, lambda deals: deduction(follow(deals, hats), "game", math.inf))
    possible = {deal for deal, _ in all_deals(game)}

    def public(deal):
        return [raised_hands(game, deal), *(said for said, _ in what_is_said(game, deal, game.rounds))]

    def moment(player, round):
        return 1 + player if game.turns == "in-order" else round

    for each in result.explanations:
        me, now, real = each.player, moment(each.player, each.round), public(each.hats)
        alike = {d for d in possible if all(d[seen] == each.hats[seen] for seen in game.seen_by(me))}
        assert real[now].get(me) == each.color
        if each.color is None:
            assert each.twin in alike and each.twin[me] != each.hats[me]
            assert public(each.twin)[:now] == real[:now]
            continue
        ruled_out = {color for ground in each.grounds for color in ground.colors}
        assert ruled_out == set(range(game.colors_per_player[me])) - {each.color}
        for ground in each.grounds:
            assert (ground.by == "rules") == all(deal[me] not in ground.colors for deal in alike)
            if ground.hats:
                assert ground.hats in alike and (ground.hats[me],) == ground.colors
            if ground.by == "hand":
                assert public(ground.hats)[0][ground.player] != real[0][ground.player]
            if ground.by == "word":
                then, other = moment(ground.player, ground.round), public(ground.hats)
                assert then < now and other[:then] == real[:then]
                assert other[then].get(ground.player) != real[then].get(ground.player)
                inner = result.explanations[ground.because]
                assert (inner.hats, inner.player, inner.round) == (ground.hats, ground.player, ground.round)
    assert str(result)


def test_all_deals_of_a_larger_ring():
    game = Game(players=7, sight="cycle", hands=1, at_least=[0, 3], turns="rounds", rounds=4)
    rows = reason_about(game, partial(survey, name="game")).by_deal
    assert all(row.knows == rounds_of_knowing(game, row.hats, game.rounds) for row in rows[::5])
    assert len({row.knows for row in rows}) > 10
