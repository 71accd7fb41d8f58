"""Inlining and shared pieces change nothing but the time."""

import itertools
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.examples import examples
from support.stories import load, plain_value, sources

from hatlab import InputError, LimitError
from hatlab.commands.dispatch import answer
from hatlab.core import warden
from hatlab.runtime.limits import Limit
from hatlab.stories.replay import Orders, replay
from hatlab.stories.team import SamplingWarden

TERMS = [
    "me.told.get('x', 0)",
    "me.told.get('q', 1)",
    "(me.told['y'] if 'y' in me.told else 2)",
    "(me.told.get('y') is None)",
    "sum(me.told.get('pair', ()))",
    "(me.index == 1)",
    "(me.asked == 'q')",
    "max(me.options)",
    "len(me.history)",
    "(me.history[-1][0] == 'x' if me.history else 2)",
    "len([*me.told])",
    "len(repr(me))",
    "me.roll(2)",
]
formulas = st.builds(
    lambda terms, body: "def guess(me):\n    " + body.format(" + ".join(terms)),
    st.lists(st.sampled_from(TERMS), min_size=1, max_size=3),
    st.sampled_from(
        [
            "return me.options[({}) % len(me.options)]",
            "n = {}\n    if n > 1:\n        n = 0\n        return n\n    return me.options[-1]",
            "return {}",  # which may be no option
            "return me.told['x'] % 2 * ({} > 1)",  # which may not have been told
        ]
    ),
)
HEADS = ["if True:", "for i in range(2):", "for a in range(2):", "while (turns := turns + 1) < 3:"]


@st.composite
def inlinable(draw, **kinds):
    """A random story in a loop, with a strategy that is a formula, or else is called."""
    _, first, *middle, last = draw(sources(most_steps=4, **kinds)).split("\n\n")[0].splitlines()
    head = draw(st.sampled_from(HEADS))
    who = draw(st.sampled_from(["a", "0", "'two'", *["i"] * ("i in" in head)]))
    middle += [f"    warden.tell({who}, x=b)", f"    b = warden.ask({who}, 'q', range(3))"]
    lines = ["def story(warden):", first, "    turns = 0", f"    {head}", *(f"    {line}" for line in middle)]
    return "\n".join([*lines, last, draw(formulas)])


def outcome(work):
    try:
        return work()
    except (InputError, LimitError) as error:
        return type(error), str(error)


def sampled(story, strategy):
    """Whether it stayed inlined, after checking that it gives the plain scores or the plain error."""
    sampler, inlined = SamplingWarden(story, strategy), []

    def work():
        inlined.append(sampler.is_inlined)
        return sampler.scores("seed", 30)

    plain = outcome(lambda: SamplingWarden(story, strategy).scores("seed", 30))
    assert outcome(lambda: sampler.inlined_if_possible(work)) == plain
    return inlined == [True], isinstance(plain, list)


@examples(50)
@given(inlinable(hostile=False))
def test_inlined_runs_are_the_plain_ones(source):
    inlined, is_legal = sampled(*load(source))
    assert inlined == is_legal


@examples(25)
@given(inlinable())
def test_inlined_replay_gives_the_plain_value(source):
    story, strategy = load(source)
    if isinstance((plain := outcome(lambda: plain_value(story, strategy)))[0], type):
        with pytest.raises(InputError):
            replay(story, strategy)
    else:
        assert replay(story, strategy)[:2] == plain


@pytest.mark.parametrize(
    ("lines", "guess"),
    [
        ("for p in range(0): pass\n    return warden.ask(p, 'q', range(2))", "0"),
        ("p = 1.0\n    warden.tell(p, x=1)\n    return 1", "0"),
        ("p = [0, 1]\n    warden.tell(p, x=1)\n    return warden.ask(1, 'q', range(2))", "me.told['x']"),
        ("return str(warden.ask(0, 'q', range(2))) == '1'", "True"),
        ("return warden.ask(0, 'q', range(0, 4, 2))", "1"),
        ("n = 1\n    return warden.ask(0, 'q', range(n))", "1"),
        ("range = lambda n: [5]\n    return warden.ask(0, 'q', range(2))", "1"),
        ("try: warden.ask(0, 'q', range(2))\n    except KeyError: pass\n    return 1", "me.told['x']"),
        (
            "x = [1]\n    warden.tell(0, x=x)\n    x[0] = 0\n    return warden.ask(0, 'q', range(2))",
            "me.told['x'][0]",
        ),
        ("while True: warden.ask(0, 'q', range(2))", "0"),
        ("for _ in range(600): warden.tell(0, x=1)\n    return 1", "0"),
        ("for _ in range(40):\n        for _ in range(40): warden.tell(0, x=1)\n    return 1", "0"),
    ],
)
def test_what_the_guards_must_catch(lines, guess, monkeypatch):
    monkeypatch.setattr(warden, "STEPS", Limit("calls", 1000))
    sampled(*load(f"def story(warden, *, n=2):\n    {lines}\nguess = lambda me: {guess}"))


@examples(25)
@given(sources(), st.integers(2, 30))
def test_pieces_add_up_to_the_whole(source, pieces):
    story, strategy = load(source)
    assert replay(story, strategy, pieces * 25_000, workers=1) == replay(story, strategy)


@pytest.mark.parametrize(
    ("items", "start", "stop"), [(0, 0, 1), (3, 2, 5), (8, 5000, 11_000), (9, 45_000, 46_000)]
)
def test_a_piece_of_a_shuffle(items, start, stop):
    every = itertools.permutations(range(items))
    assert [*Orders(items, stop).between(start, stop)] == [*itertools.islice(every, start, stop)]


def test_workers_agree_and_see_a_message_passed_in_a_later_piece():
    source = """
    def story(warden):
        warden.tell(0, coin=(coin := warden.pick(range(4))))
        warden.ask(0, "q", [0])
        warden.tell(1, nothing=None)
        return warden.ask(1, "coin", range(4)) == coin

    def guess(me):
        if cheat and me.told.get("coin") == 3:
            kept[0] = 3
        return kept[0]

    kept, cheat = [0], {}
    """
    assert replay(*load(source.format(False)), 100_000, workers=2) == replay(*load(source.format(False)))
    with pytest.raises(InputError, match="keeps state"):
        replay(*load(source.format(True)), 100_000, workers=2)


def test_the_boxes_in_a_closure():
    tries = 3

    def story(warden, *, players=6):
        boxes = warden.shuffle(range(players))
        for player in range(players):
            for _ in range(tries):
                warden.tell(player, found=(found := boxes[warden.ask(player, "box", range(players))]))
                if found == player:
                    break
            else:
                return False
        return True

    found = answer("check", story, strategy=lambda me: me.told.get("found", me.index), method="replay")
    assert found.win == 1 - Fraction(1, 4) - Fraction(1, 5) - Fraction(1, 6)
