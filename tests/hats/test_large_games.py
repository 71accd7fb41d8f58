"""What makes large games quick on diagrams, against the referee and against known values."""

import gc
import itertools
import math
import weakref
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, note
from hypothesis import strategies as st
from support.examples import examples
from support.games import brute_force, games
from support.programs import function_in

from hatlab import Game, InputError
from hatlab.core.strategy import Strategy
from hatlab.hats.scoring import diagrams
from hatlab.hats.scoring.exact import score
from hatlab.hats.symbolic.deals import over_all_deals
from hatlab.hats.symbolic.rounds import moves_by_traces
from hatlab.hats.symbolic.view import SymbolicHatView
from hatlab.symbolic.space import Layout, Space
from hatlab.symbolic.sums import combine
from hatlab.symbolic.values import Drawn, mapped, where

NUMBERS = [
    "me.index",
    "me.round",
    "me.round % 2",
    "sum(me.sees.values())",
    "list(me.sees.values()).count(1)",
    "min(sum(me.sees.values()), 2)",
    "sum(move is not None for move in me.heard.values())",
    "(1 in me.heard.values())",
    "len(me.history)",
    "sum(turn * len(said) for turn, said in enumerate(me.history))",
    "(len(me.history[-1]) if me.history else 0)",
    "(sum(me.history[1].values()) if me.round > 2 else 0)",
    "(me.round > 3 and len(me.history[0]))",
    "6 // (me.round + sum(me.sees.values()) - 4)",
]
numbers = st.sampled_from(NUMBERS)
SIGNS = st.sampled_from([">", "==", "<="])
RULE = "    if {} {} {} + {}:\n        return {} % me.colors\n"
rules = st.builds(RULE.format, numbers, SIGNS, numbers, st.integers(0, 2), numbers | st.sampled_from("01"))


def assert_as_the_referee_has_it(game, strategy):
    truth, found = brute_force(game, strategy), score(game, strategy, "symbolic")
    assert (found.win, found.right_counts) == (truth.win, truth.right_counts)
    assert found.fewest_right == min(truth.right_counts)
    assert [(each.right, each.wrong) for each in found.by_player] == [
        *zip(truth.right, truth.wrong, strict=True)
    ]


def outcome(game, strategy):
    try:
        return diagrams.tally(game, strategy, math.inf)
    except InputError as error:
        return str(error)


@given(games(turns=["rounds"]), st.integers(3, 6), st.lists(rules, min_size=1, max_size=3))
def test_traces_change_no_answer_example_or_error(game, rounds, rules):
    note(source := "def guess(me):\n" + "".join(rules))
    game, strategy = game.replace(rounds=rounds), Strategy(function_in(source))
    found = outcome(game, strategy)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(diagrams, "has_traces", lambda game: False)
        plain = outcome(game, strategy)
    if isinstance(plain, str):
        assert found == plain
    else:
        assert (found.worst.hats, found.losing and found.losing.hats) == (
            plain.worst.hats,
            plain.losing and plain.losing.hats,
        )
        assert_as_the_referee_has_it(game, strategy)


def by_hearing(me):
    if any(move is not None for move in me.heard.values()):
        return 0
    return 1 if me.round == sum(me.sees.values()) + 1 else None


def by_history(me):
    if me.history and me.history[-1]:
        return 0
    return 1 if len(me.history) >= sum(me.sees.values()) else None


def at_the_last(me):
    if 1 in me.heard.values():
        return 0 if me.round == me.players else None
    return 1 if me.round > Counter(me.sees.values())[1] else None


@pytest.mark.slow
@pytest.mark.parametrize("function", [by_hearing, by_history, at_the_last])
def test_a_few_runs_for_each_player_serve_all_the_rounds(function, monkeypatch):
    game, runs, move = Game(players=16, turns="rounds", min_right="all"), [], SymbolicHatView.move
    monkeypatch.setattr(SymbolicHatView, "move", lambda *given: runs.append(1) or move(*given))
    # On a busy machine, bitsets would otherwise take over from the diagrams.
    monkeypatch.setattr("hatlab.hats.scoring.bitsets.likely_seconds", lambda *_: float("inf"))
    found = score(game, Strategy(function), "symbolic")
    assert (found.win, found.losing_deal) == (1 - Fraction(1, 2**16), (0,) * 16)
    assert len(runs) <= 10 * game.players


def test_a_strategy_that_rolls_has_no_traces():
    game, strategy = Game(players=2, turns="rounds"), Strategy(lambda me: me.roll(2) or None)
    assert over_all_deals(game, lambda deals: moves_by_traces(deals, strategy), free_size=2) is None
    assert_as_the_referee_has_it(game, strategy)


GUESSES = [
    lambda me: me.roll(me.colors),
    lambda me: min(me.roll(2) * me.index, me.colors - 1),
    lambda me: (me.sees.get(me.index + 1, 0) if me.index % 2 == 0 else me.roll(2)) % me.colors,
    lambda me: (me.index - sum(me.sees.values())) % me.colors,
    lambda me: (me.index // 2 - 2 * sum(me.sees.values())) % me.colors,
]


@given(games(most_players=3, turns=["together"]), st.sampled_from(GUESSES))
def test_guesses_that_are_independent_or_share_a_sum(game, function):
    assert_as_the_referee_has_it(game, Strategy(function))


def test_guessing_by_chance_is_binomial():
    found = score(Game(players=40, colors=7), Strategy(GUESSES[0]))
    assert found.right_counts == {k: Fraction(math.comb(40, k) * 6 ** (40 - k), 7**40) for k in range(41)}


def test_the_diagrams_are_let_go_after_rolls():
    def work(match):
        match.tally()
        return weakref.ref(match.space)

    space = diagrams.on_diagrams(Game(players=3), Strategy(GUESSES[0]), math.inf, work)
    gc.collect()
    assert space() is None


@examples(40)
@given(
    st.lists(st.tuples(st.integers(2, 4), st.integers(-3, 3), st.integers(1, 2)), min_size=2, max_size=3),
    st.integers(-8, 8),
    st.integers(0, 12),
    st.booleans(),
)
def test_a_run_of_a_sums_values(terms, low, length, inside):
    sizes = [size for size, _, _ in terms]
    space = Space(sizes, Layout(tuple(range(len(sizes)))))
    draws = [space.draw(group, size) for group, size in enumerate(sizes)]
    parts = [
        (f, mapped(Drawn(space, draw), lambda v, p=p: v**p))
        for draw, (_, f, p) in zip(draws, terms, strict=True)
    ]

    def test(total):
        return (low <= total <= low + length) == inside

    condition = where(space, combine(space, parts), test)
    for values in itertools.product(*map(range, sizes)):
        point = space.pick(space.all_of(draw.shows(v) for draw, v in zip(draws, values, strict=True)))
        total = sum(factor * value**power for value, (_, factor, power) in zip(values, terms, strict=True))
        assert point.meets(condition) == test(total)
