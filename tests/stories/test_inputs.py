"""Numbers, odds and names are read as they were meant, or refused. So is a story past a limit."""

import itertools
import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from support.stories import story_of

from hatlab import Game, InputError, LimitError, solve
from hatlab.commands.dispatch import answer
from hatlab.core import warden as warden_module
from hatlab.core.floats import exact_number
from hatlab.core.story import StoryView
from hatlab.stories import exact
from hatlab.stories.search.unfolding import unfold

ENGINES = {
    "replay": lambda story, strategy: exact.score(story, strategy, "replay"),
    "unfolding": lambda story, strategy: unfold(story),
}


@pytest.mark.parametrize(
    ("number", "meant"),
    [
        (0.1 + 0.2, "3/10"),
        (1 - 0.999, "1/1000"),
        (-2 / 3, "-2/3"),
        (0.333333, "0.333333"),
        (0.123456789012, "0.123456789012"),
        (0.9**10, Fraction(9, 10) ** 10),
        (0.75**10, Fraction(3, 4) ** 10),
        (1e-30, "1e-30"),
        (1e30, "1e30"),
        (0.0, 0),
        (np.float32(0.7), "7/10"),
        (np.array(1 / 7), "1/7"),
        (Decimal(1) / 3, "1/3"),
        (Decimal("0.12345678901234567"), "0.12345678901234567"),
    ],
)
def test_a_float_is_the_short_fraction_that_is_meant(number, meant):
    assert exact_number("it", number) == Fraction(meant)


def test_every_share_is_found_again():
    assert all(exact_number("it", a / b) == Fraction(a, b) for b in (*range(1, 60), 997) for a in range(b))


@pytest.mark.parametrize(
    "number", [math.pi, 2**0.5, math.log(3), 0.9**30, 0.1 + 0.2 - 0.3, 1e14 * math.e, np.float32(1 / 3)]
)
def test_other_floats_are_refused(number):
    with pytest.raises(InputError, match="Fraction"):
        exact_number("it", number)


@pytest.mark.parametrize("method", ["replay", "symbolic"])
def test_floats_in_a_story(method):
    shares = story_of("return warden.pick([0, 1, 2], [1 / 3, 1 / 2, 1 / 6]) / 3")
    assert exact.score(*shares, method).expected_score == Fraction(5, 18)
    for line in (
        "return 2 ** 0.5 if rare else 1",
        "return warden.pick([0, 1], [1, 2 ** 0.5 if rare else 1])",
    ):
        with pytest.raises(InputError, match="Fraction"):
            exact.score(*story_of("rare = warden.pick(range(500)) == 77", line), method)


@pytest.mark.parametrize("method", ["table", "symbolic"])
def test_floats_in_a_game(method):
    def win(**keys):
        return answer("check", Game(players=2, **keys), strategy=lambda me: 0, method=method).win

    assert win(weights=[1 / 3, 1 - 1 / 3]) == Fraction(5, 9)
    assert win(weight=lambda hats: 1 / (1 + sum(hats))) == Fraction(6, 7)
    with pytest.raises(InputError, match="Fraction"):
        win(weight=lambda hats: 2**0.5 if hats[0] else 1)
    with pytest.raises(InputError, match="True or False"):
        win(won=lambda hats, moves: sum(hats) / 2)
    for keys in ({"weights": {9, 1}}, {"supply": {2, 1}}, {"colors": {"red", "blue"}}):
        with pytest.raises(InputError, match="a set has no order"):
            win(**keys)


@pytest.mark.parametrize(
    ("default", "given"), [(Fraction(1, 2), 0.9), (Fraction(1, 2), "9/10"), (0.5, "9/10")]
)
def test_a_parameter_can_be_set_to_a_fraction(default, given):
    def story(warden, *, p=default):
        return p**30

    found = answer("check", story, strategy=lambda me: 0, params={"p": given})
    assert found.expected_score == Fraction(9, 10) ** 30


SLIPS = [
    ("warden.pick({'sun': '9/10', 'rain': 0.1})", "draw the keys"),
    ("warden.pick({'sun': '90%', 'rain': '10%'})", "draw the keys"),
    ("warden.pick({'sun', 'rain'}, [9, 1])", "a set has no order"),
    ("warden.pick(['sun', 'rain'], {9, 1})", "a set has no order"),
    ("deck = warden.shuffle({'red': 2, 'blue': 3})", "each key"),
    ("warden.shuffle([0, 1, 2])", "deck = warden.shuffle"),
    ("warden.tell('Guest', bit=1)", "tells 'Guest', who is never asked, and asks 'guest'"),
    ("warden.tell('guset', bit=1)", "tells 'guset'"),
    ("warden.tell('all', bit=1)", "tells 'all'"),
    ("warden.tell('0', bit=1)", "tells '0', who is never asked, and asks 0"),
]


def with_slip(line):
    asks = "return warden.ask('guest', 'q', [0, 1]) == warden.ask(0, 'q', [0, 1])"
    return story_of("warden.tell(0, hello=1)", "if warden.pick(range(500)) == 77:", f"    {line}", asks)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("line", "words"), SLIPS)
def test_a_slip_on_a_rare_run_is_refused(engine, line, words):
    with pytest.raises(InputError, match=f"line 4: .*{words}"):
        ENGINES[engine](*with_slip(line))


@pytest.mark.parametrize(("line", "words"), SLIPS)
def test_the_symbolic_engine_gives_no_value_to_a_slip(line, words):
    with pytest.raises((InputError, LimitError), match=f"{words}|declined"):
        exact.score(*with_slip(line), "symbolic")


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "lines",
    [
        ["warden.tell('host', car=1)", "warden.tell('guest', goat=0)", "who = 'guest'"],
        ["warden.tell('Alice', x=1)", "who = warden.pick(['Alice', 'Alicia'], [1, 500])"],
        ["warden.tell('p1', x=1)", "who = f'p{warden.pick([0, 1], [500, 1])}'"],
        ["warden.tell([0, 1], x=1)", "who = 0"],
    ],
)
def test_a_player_may_be_told_and_not_asked(engine, lines):
    assert ENGINES[engine](*story_of(*lines, "return warden.ask(who, 'q', [0, 1])"))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("warden.pick(permutations(range(13)))", "options"),
        ("warden.ask(0, 'q', product(range(10), repeat=12))", "options"),
        ("warden.pick(range(10**9), repeat(1))", "options"),
        ("warden.tell(range(10**12), x=1)", "players"),
        ("[warden.tell(who, x=1) for who in count()]", "players"),
    ],
)
def test_limits(engine, line, words):
    with pytest.raises(LimitError, match=f"line 2: too many {words}"):
        ENGINES[engine](*story_of(line, "return True", outside="from itertools import *"))


def test_the_limit_on_players_holds_for_the_parameter():
    with pytest.raises(LimitError, match="too many players"):
        answer("check", "signals", strategy=None, players=10**9)


@pytest.mark.parametrize(
    "make",
    [
        lambda: itertools.permutations(range(12), 4),
        lambda: itertools.combinations(range(30), 4),
        lambda: itertools.combinations_with_replacement(range(22), 4),
        lambda: itertools.product(range(101), "ab", range(70)),
    ],
)
def test_the_number_of_options_is_foreseen(make):
    options = make()
    assert warden_module._foreseen(options, next(options)) == len(list(make()))
    assert warden_module.listed_options(make()) == list(make())


def test_a_long_history_acts_as_a_tuple():
    facts = [("step", step) for step in range(2000)]
    history, same = StoryView(0, {}, facts, "q", [0]).history, tuple(facts)
    facts.append(("later", 0))
    assert history == same and hash(history) == hash(same) and repr(history) == repr(same)
    assert (history[-1], history[::-3], [*reversed(history)]) == (same[-1], same[::-3], [*reversed(same)])
    assert history + same[:1] == same + same[:1] and dict(history) == {"step": 1999}


def test_weights_that_leave_no_deal_at_one_p():
    game = Game(players=2, weights=["(p-1/2)**2", "1"], at_least=[1, 0])
    found = solve(game, time_limit=60)
    assert found.optimal and all(piece.example != Fraction(1, 2) for piece in found.pieces)


def test_a_watched_story_lists_no_more_options_than_another():
    line = "PAY[0] += warden.pick(permutations(range(20)))[0] * 0"
    story = story_of(line, "return True", outside="from itertools import permutations\nPAY = [0]")
    with pytest.raises(LimitError, match="too many options"):
        exact.score(*story)
