"""The bounds that need no tree, against the tree of small stories and known values of large ones."""

import itertools
import math
import re
from fractions import Fraction
from unittest.mock import patch

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support.examples import examples
from support.stories import load, plain_value, sources, story_of

from hatlab.core.strategy import Strategy
from hatlab.stories.score_range import score_range
from hatlab.stories.search.unfolding import unfold
from hatlab.stories.symbolic import relaxation
from hatlab.stories.symbolic.relaxation import first_answer_bound

SECONDS = 60
LINE = """
def story(warden, *, players=30, colors=2):
    hats = [warden.LOT(range(colors)) for _ in range(players)]
    calls = []
    for player in range(players):
        warden.tell(player, heard=calls, sees=hats[player + 1 :])
        calls.append(warden.ask(player, "hat", range(colors)))
    return TOTAL(call == hat for call, hat in zip(calls, hats))
"""
GUESS = """
def story(warden):
    a, b = warden.LOT(range(3)), warden.LOT([0, 1])
    TELL
    first = warden.ask(0, "q", OPTIONS)
    return SCORE
"""


def best_of_all(story):
    tree = unfold(story)
    assume(math.prod(len(view.options) for view in tree.views) <= 1000)
    strategies = itertools.product(*(range(len(view.options)) for view in tree.views))
    return max(tree.value(each.__getitem__) for each in strategies)


@examples(25)
@given(sources(most_steps=7))
def test_no_run_leaves_the_range(source):
    at_random = Strategy(lambda me: me.options[me.roll(len(me.options))])
    least = plain_value(load(source)[0], at_random)[1]
    most = -plain_value(load(re.sub("return (.*)", r"return -(\1)", source))[0], at_random)[1]
    found = score_range(load(source)[0], SECONDS)
    assert found.least <= least <= most <= found.most


@pytest.mark.parametrize("most_views", [0, 64])
@examples(25)
@given(source=sources(most_steps=6), secret=st.sampled_from("abc"))
def test_no_strategy_beats_the_first_answer_bound(most_views, source, secret):
    last_guess = f"\n    return (warden.ask(0, 'q', range(3)) == {secret}) + ("
    story, strategy = load(re.sub("\n    return (.*)", last_guess + r"\1)", source, count=1))
    with patch.object(relaxation, "_MOST_VIEWS", most_views):
        bound = first_answer_bound(story, SECONDS)
    assume(bound)
    assert best_of_all(story) <= bound.value
    assert not bound.covers_dice or plain_value(story, strategy)[0] <= bound.value


@examples(25)
@given(
    lot=st.sampled_from(["pick", "worst"]),
    fact=st.sampled_from(
        ["a", "a + b", "(a, b)", "{a, b}", "{a: b}", "{0: [a], 1: b}", "[1] * a", "'ab'[:a]", "a ^ b", "None"]
    ),
    told=st.sampled_from(["warden.tell(0, x={})", "warden.tell(b, x={})", "a == 1 or warden.tell(0, x={})"]),
    options=st.sampled_from(
        ["range(3)", "[0, 1]", "range(b + 2)", "[b, 2]", "[x for x in range(3) if x != a]"]
    ),
    score=st.sampled_from(["first == a", "first == b", "-abs(first - a - b)", "(first + a) % 3 / 2"]),
    most_views=st.sampled_from([0, 64]),
)
def test_every_kind_of_fact_counts_as_knowledge(lot, fact, told, options, score, most_views):
    source = GUESS.replace("LOT", lot).replace("TELL", told.format(fact))
    story = load(source.replace("OPTIONS", options).replace("SCORE", score))[0]
    with patch.object(relaxation, "_MOST_VIEWS", most_views):
        assert best_of_all(story) <= first_answer_bound(story, SECONDS).value


@pytest.mark.parametrize(
    ("lot", "total", "colors", "most", "value"),
    [
        ("pick", "sum", 3, 30, 29 + Fraction(1, 3)),
        ("pick", "all", 5, 1, Fraction(1, 5)),
        ("worst", "sum", 2, 30, 29),
        ("worst", "all", 2, 1, 0),
    ],
)
def test_the_first_in_a_line_can_only_guess(lot, total, colors, most, value):
    story = load(LINE.replace("LOT", lot).replace("TOTAL", total), colors=colors)[0]
    assert score_range(story, SECONDS)[:2] == (0, most)
    assert first_answer_bound(story, SECONDS)[:2] == (value, lot == "pick")


def test_a_view_that_depends_on_every_lot_may_still_hide_them():
    story, _ = story_of(
        "hats = [warden.pick([0, 1]) for _ in range(20)]",
        "warden.tell(0, parity=sum(hats) % 2)",
        "return warden.ask(0, 'hat', [0, 1]) == hats[0]",
    )
    assert first_answer_bound(story, SECONDS).value == Fraction(1, 2)


def test_chance_and_an_enemy_before_the_first_question_are_declined():
    story, _ = story_of(
        "x = warden.pick([0, 1]) + warden.worst([0, 1])", "return warden.ask(0, 'x', [0, 1]) == x"
    )
    assert first_answer_bound(story, SECONDS) is None


def test_a_long_shuffle_has_a_range_but_no_odds():
    story, _ = story_of(
        "return sum([warden.ask(0, 'x', 'rb') == card for card in warden.shuffle('rb' * 10)])"
    )
    assert score_range(story, SECONDS)[:2] == (0, 20)
    assert first_answer_bound(story, SECONDS) is None


@pytest.mark.parametrize(
    "lines",
    [
        ["for x in deck:", "    if x > 3:", "        return False", "return True"],
        ["return all(x for x in deck) or deck[0] == 2"],
        ["won = True", "for x in deck:", "    won &= x < 3", "return 1 if deck[1] else int(won)"],
        ["def has(x):", "    return x in deck[:5]", "return has(1) and not deck[0]"],
    ],
)
def test_a_win_or_a_loss_is_read_from_the_code(lines):
    story, _ = story_of("deck = warden.shuffle(range(100))", *lines)
    assert score_range(story, 0) == (0, 1, "the story returns only a win or a loss")


@pytest.mark.parametrize(
    ("before", "lines"),
    [
        ("", ["return True and 5"]),
        ("", ["won = True", "won += 4", "return won"]),
        ("", ["won = True", "for won in [5]:", "    pass", "return won"]),
        ("", ["won = True", "[(won := 5) for _ in 'x']", "return won"]),
        ("", ["won = True", "def more():", "    nonlocal won", "    won = 5", "more()", "return won"]),
        ("", ["def won():", "    return True", "won = lambda: 5", "return won()"]),
        ("", ["try:", "    return True", "finally:", "    return 5"]),
        ("won = 5", ["def other():", "    won = True", "return won"]),
        ("all = sum", ["return all([2, 3])"]),
        ("class Rank:\n    def __lt__(self, other):\n        return 5", ["return Rank() < 1"]),
        ("", ["class Rank:", "    __eq__ = lambda *_: 5", "return Rank() == 1"]),
        (
            "class Rank:\n    __eq__ = lambda *_: 5\ndef ranks(x=[Rank()]):\n    return x",
            ["return ranks()[0] == 1"],
        ),
    ],
)
def test_what_only_looks_like_a_truth_value_is_not_taken_for_one(before, lines):
    story, _ = story_of(*lines, outside=before)
    assert story.play(None) == 5
    assert score_range(story, SECONDS).most in (None, 5)


def test_a_story_without_an_end_has_no_known_range():
    story, _ = story_of("days = 0", "while warden.ask(0, 'more', [0, 1]):", "    days += 1", "return days")
    assert score_range(story, 0.2)[:2] == (None, None)
    assert first_answer_bound(story, 0.2) is None


def test_members_of_an_enum_may_be_compared_with_is():
    story, _ = story_of(
        "hats = [warden.pick(list(Hat)) for _ in range(4)]",
        "return sum([warden.ask(seat, 'hat', list(Hat)) is hats[seat] for seat in range(4)])",
        outside="from enum import Enum\nclass Hat(Enum):\n    RED, GREEN, BLUE = 1, 2, 3",
    )
    assert first_answer_bound(story, SECONDS).value == 3 + Fraction(1, 3)
