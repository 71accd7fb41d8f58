"""Formulas in p agree with `check` and `solve` at single values of p."""

from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support.examples import examples
from support.games import games
from support.solving import best_strategy
from sympy import QQ, Poly

import hatlab
from hatlab import Game, InputError, LimitError
from hatlab.commands.dispatch import answer
from hatlab.commands.opening import open_puzzle
from hatlab.core.needs import Needs
from hatlab.core.strategy import Strategy
from hatlab.hats.odds import proving, scoring
from hatlab.hats.odds.envelope import envelope, rises_above
from hatlab.hats.odds.solving import SolvingForEveryP
from hatlab.hats.page.choice import sized
from hatlab.hats.rules.weights import P
from hatlab.hats.scoring import exact
from hatlab.search.findings import SearchOptions

EBERT = Game(players=3, passing=True, max_wrong=0, weights=["p", "1 - p"])
WEIGHTS = st.sampled_from(["p", "1 - p", "p/2", "1", 2, "0", "p**2", "1/(2 - p)", "0.3*p*(1 - p)"])
CHANCES = st.fractions(Fraction(1, 50), Fraction(49, 50), max_denominator=50)


@st.composite
def unknown_games(draw, **sizes):
    game = draw(games(**sizes))
    weights = draw(
        st.permutations(
            [draw(st.sampled_from(["p", "1 - p"])), *(draw(WEIGHTS) for _ in range(game.colors - 1))]
        )
    )
    own = draw(st.sampled_from([None, None, lambda hats: 1 + hats[0]]))
    try:
        return game.replace(weights=weights, supply=None, weight=own)
    except InputError:
        assume(False)


def dicey(me):
    seen = sum(me.sees.values())
    if me.game.may_pass and seen % 2:
        return None
    return (seen + me.roll(3) // 2) % me.colors


def solved(game, objective="win"):
    return SolvingForEveryP(game, objective, False, SearchOptions(), None).run(None)


@examples(25)
@given(unknown_games(most_players=3), CHANCES)
def test_a_formula_gives_the_score_at_each_p(game, p):
    plain = exact.score(game.at(p), Strategy(dicey), "table")
    for method in ("table", "symbolic"):
        score = scoring.score(game, Strategy(dicey), method)
        assert (score.win_formula(p), score.expected_right_formula(p)) == (plain.win, plain.expected_right)
        assert (score.deals, score.fewest_right) == (plain.deals, plain.fewest_right)
        assert eval(str(score.win_formula), {"p": p}) == pytest.approx(plain.win)


@examples(15)
@given(
    unknown_games(most_players=2) | unknown_games(most_players=3, most_colors=2, turns=["together"]),
    CHANCES,
    st.sampled_from(["win", "expected-right"]),
)
def test_the_pieces_give_the_optimum_at_each_p(game, p, objective):
    found, plain = (
        solved(game, objective),
        best_strategy(game.at(p), objective, False, SearchOptions(proof_seconds=0)),
    )
    assert found.optimal and found.upper_checked and plain.optimal
    piece = next(piece for piece in found.pieces if p <= piece.high)
    score = exact.score(game.at(p), Strategy(piece.strategy))
    assert piece.formula(p) == plain.lower == (score.win if objective == "win" else score.expected_right)


def test_five_players_change_strategy_at_a_square_root():
    found = solved(EBERT.replace(players=5))
    assert [piece.high_exact for piece in found.pieces] == ["-1 + sqrt(2)", "1/2", "2 - sqrt(2)", "1"]
    assert found.optimal and found.pieces[1].formula("1/2") == Fraction(25, 32)


def test_a_proof_that_fails_leaves_the_solvers_word(monkeypatch):
    monkeypatch.setattr(proving, "checked_proof", lambda solver, formula: None)
    found = solved(EBERT)
    assert found.optimal and not found.upper_checked and "solver's word" in str(found)


def test_at_a_time_limit_the_pieces_are_lower_bounds():
    found = hatlab.solve(EBERT, players=9, time_limit=1)
    assert not found.optimal and found.upper_by is None and "only lower bounds" in str(found)
    assert (found.pieces[0].low, found.pieces[-1].high) == (0, 1)
    assert found.plot().axes


def test_the_envelope_misses_no_narrow_lead_and_takes_no_touch_for_one():
    flat, touching, narrow = (
        Poly(gap - (2 * P**3 - 1) ** 2 * on, P, domain=QQ) for gap, on in ((0, 0), (0, 1), (P / 10**40, 1))
    )
    assert rises_above(narrow, [flat]) and not rises_above(touching, [flat])
    assert [each.highest for each in envelope([flat, touching, narrow])] == [flat, narrow, flat]
    cut = envelope([flat, Poly(2 * P**3 - 1, P, domain=QQ)])[0].high
    assert (str(cut), float(cut)) == ("CRootOf(2*p**3 - 1, 0)", pytest.approx(0.5 ** (1 / 3)))


def test_forty_players():
    score = answer("check", EBERT, strategy="circle/last-black", players=40, params={"turns": "in-order"})
    assert score.to_dict()["win_formula"] == "1 - p**40" and score.win is None


@pytest.mark.parametrize(
    ("weight", "error"),
    [
        ("print(p)", "arithmetic in p"),
        ("2p", "arithmetic in p"),
        ("p**p", "arithmetic in p"),
        ("p**0.5", "arithmetic in p"),
        ("1 - q", "arithmetic in p"),
        ("p/(p - p)", "divides by 0"),
        ("1/(2*p - 1)**2", "divides by 0"),
        ("p - 1", "negative"),
        ("(3*p - 1)**2 - 1e-20", "negative"),
        ("9**9**9**9", "powers"),
        ("(p**9)**9", "powers"),
        ("(9**12)**12", "digits"),
        ("p+" * 200 + "p", "letters"),
    ],
)
def test_bad_weights(weight, error):
    with pytest.raises((InputError, LimitError), match=error):
        Game(players=2, weights=["p", weight])


@pytest.mark.parametrize(
    "use",
    [
        *(lambda c=c: answer(c, EBERT, strategy="ebert/opposite") for c in ("play", "simulate")),
        lambda: answer("deduce", EBERT),
        lambda: sized(open_puzzle(EBERT), {}),
        lambda: SolvingForEveryP(EBERT, "win", False, SearchOptions(saving=True), None),
        *(
            lambda m=m: scoring.score(EBERT, Strategy(lambda me: me.game.weights[0] < 0.5), m)
            for m in ("table", "symbolic")
        ),
    ],
)
def test_what_needs_a_number_says_so(use):
    with pytest.raises(InputError, match="9/10"):
        use()


def test_no_engine_or_theorem_takes_unknown_odds():
    assert Needs.declared and not any(needs.met_by(EBERT) for needs in Needs.declared.values())


def test_a_strategy_keeps_its_own_p():
    def guess(me, *, p=0):
        return p if me.index == 0 else None

    params = {"strategy.p": 1, "puzzle.p": "1/10"}
    assert answer("check", EBERT, strategy=guess, params=params).win == Fraction(9, 10)
