"""An exhaustion must accept the optimum that trying all strategies gives, and refuse anything less."""

import itertools
import math
import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hatlab import Game
from hatlab.catalogue.levine.puzzle import game as levine
from hatlab.hats.search.bundle.parts.rules import CheckedQuestion, HatRules
from hatlab.hats.search.bundle.parts.slices import by_slices
from hatlab.hats.search.evidence import responses, slices
from hatlab.hats.search.evidence.responses import RussianDolls, gains_of
from hatlab.hats.search.question import HatQuestion
from hatlab.search.evidence.bounds import bound_from
from hatlab.search.search import Search
from hatlab.search.turns import Pace

EBERT = Game(players=3, colors=3, passing=True, max_wrong=0)


def solved(method, game):
    search = Search(HatQuestion(game, "win"), random.Random(0), {method.run: Pace()})
    list(search.steps())
    assert search.state.proved
    return search.state.upper


@st.composite
def two_player_games(draw):
    """With the best chance. In half of them, player 0's moves point into their own stack, and are alike."""
    luck, pointing = random.Random(draw(st.integers(0, 10**6))), draw(st.booleans())
    palettes = [8 if pointing else luck.randint(1, 4), luck.randint(2, 4)]
    deals = list(itertools.product(*map(range, palettes)))
    options = [[3 if pointing else luck.randint(1, 3) for _ in range(8)], [2 if pointing else 3] * 8]
    odds = {hats: 1 + hats[1] if pointing else luck.choice([0, 1, 200]) + (hats == (0, 0)) for hats in deals}
    wins = {key: luck.random() < 0.4 for key in itertools.product(range(8), range(4), range(3), range(3))}

    def won(hats, moves):
        if pointing:
            return wins[hats[0].bit_count(), hats[1], hats[0] >> moves[0] & 1, moves[1]]
        return wins[(*hats, *moves)]

    def best_against(moves):
        def gain(hat, answer):
            return sum(odds[hat, seen] * won((hat, seen), (move, answer)) for seen, move in enumerate(moves))

        return sum(max(gain(hat, answer) for answer in range(options[1][hat])) for hat in range(palettes[0]))

    game = Game(
        players=2,
        colors_per_player=palettes,
        weight=lambda hats: odds[tuple(hats)],
        moves=lambda me: range(options[me.index][me.sees[1 - me.index]]),
        won=won,
        guess_in=lambda move: None,
    )
    best = max(map(best_against, itertools.product(*map(range, options[0][: palettes[1]]))))
    return game, Fraction(best, sum(odds.values())), pointing


@given(two_player_games(), st.randoms())
def test_responses_give_the_optimum_and_no_less_in_any_order(drawn, luck):
    game, best, pointing = drawn
    question, upper = HatQuestion(game, "win"), solved(responses, game)
    assert upper.value == best == bound_from(question, upper.evidence)

    table, _, total = gains_of(question)
    assert RussianDolls(table).moves_alike or not pointing
    order = luck.sample(range(len(table)), len(table))
    rest = [luck.choice([total, luck.randint(0, total)]) for _ in order[1:]]
    with pytest.raises(ValueError, match="some strategy beats"):
        bound_from(question, {"kind": "responses", "order": order, "bounds": [int(best * total) - 1, *rest]})


@pytest.mark.parametrize(("height", "deals"), [(3, 22), (4, 89)])
def test_levine(height, deals):
    assert solved(responses, levine(height=height)).value == Fraction(deals, 4**height)


@pytest.mark.parametrize("palettes", [[2, 2], [3, 4], [2, 2, 2], [2, 3, 2], [3, 2, 2], [6, 2]])
def test_slices_give_the_largest_set_in_which_every_deal_can_be_called(palettes):
    deals = list(itertools.product(*map(range, palettes)))

    def can_win(won):
        views = [[(p, hats[:p], hats[p + 1 :]) for p in range(len(palettes))] for hats in won]
        met = list(itertools.chain(*views))
        return all(any(met.count(view) == 1 for view in own) for own in views)

    best = max(
        size for size in range(len(deals) + 1) if any(map(can_win, itertools.combinations(deals, size)))
    )
    game = Game(players=len(palettes), colors_per_player=palettes, passing=True, max_wrong=0)
    question = HatQuestion(game, "win")
    keys = {"players": len(palettes), "colors": max(palettes), "colors_per_player": palettes}
    in_a_bundle = CheckedQuestion(HatRules(keys | {"passing": True, "max_wrong": 0}, {}), "win")
    assert by_slices(in_a_bundle, {"most": best}) == Fraction(best, len(deals))
    for most in range(best):
        with pytest.raises(ValueError, match="some strategy wins"):
            by_slices(in_a_bundle, {"most": most})
        with pytest.raises(ValueError, match="some strategy wins more"):
            bound_from(question, {"kind": "slices", "most": most})
    assert bound_from(question, solved(slices, game).evidence) == Fraction(best, math.prod(palettes))


@pytest.mark.parametrize(
    "keys",
    [{"weights": [1, 1, 2]}, {"sight": "line"}, {"max_wrong": 1}, {"guesses": 2}, {"turns": "in-order"}],
)
def test_slices_decline_other_rules(keys):
    with pytest.raises(ValueError, match="cannot be cut"):
        bound_from(HatQuestion(EBERT.replace(**keys), "win"), {"kind": "slices", "most": 26})


@pytest.mark.parametrize("keys", [{"players": 3}, {"sight": "line"}, {"turns": "in-order"}, {"hands": 0}])
def test_responses_decline_other_rules(keys):
    evidence = {"kind": "responses", "order": [0, 1], "bounds": [4, 4]}
    with pytest.raises(ValueError, match="not of two players"):
        bound_from(HatQuestion(Game(**{"players": 2} | keys), "win"), evidence)


@pytest.mark.parametrize(("order", "bounds"), [([0], [2]), ([0, 0], [4, 2]), ([0, 1], [4]), ([0, 1], [9, 9])])
def test_responses_need_every_view_once(order, bounds):
    with pytest.raises(ValueError, match="one place and one bound"):
        bound_from(
            HatQuestion(Game(players=2), "win"), {"kind": "responses", "order": order, "bounds": bounds}
        )
