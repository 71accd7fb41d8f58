"""Scoring by states gives what replay gives, at sizes that replay cannot reach."""

import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.examples import examples
from support.stories import load, sources

from hatlab import LimitError
from hatlab.core.strategy import Strategy
from hatlab.stories import exact
from hatlab.stories.beliefs import decisions
from hatlab.stories.replay import replay
from hatlab.stories.states.reading import reading_of
from hatlab.stories.states.scoring import Scorer
from hatlab.stories.words import describe

FOX = """
def story(warden, *, holes=17, days=30):
    fox = warden.worst(range(holes))
    for _ in range(days):
        if warden.ask("farmer", "look", range(holes)) == fox:
            return True
        fox = warden.worst([hole for hole in (fox - 1, fox + 1) if 0 <= hole < holes])
    return False

def guess(me):
    return [*range(1, 16), *range(15, 0, -1)][sum(1 for _ in me.history)]
"""
INTERVIEWS = """
def story(warden, *, candidates=100):
    for place in range(1, candidates + 1):
        leads = warden.pick([True, False], [1, place - 1])
        warden.tell("employer", place=place, leads=leads)
        if warden.ask("employer", "hire", [False, True]):
            return leads and warden.pick([True, False], [place, candidates - place])
    return False

def is_late(limit, view):
    return view.told["place"] > limit

def guess(me):
    return is_late(37, me) and me.history[-1][1]
"""
READS = [
    "me.told.get('x', 0)",
    "('y' in me.told)",
    "len(repr(dict(me.told)))",
    "(len(repr(me.history[-2])) if len(me.history) > 1 else 0)",
    "len(repr(me.history))",
    "me.roll(1 + me.roll(2))",
]


@examples(40)
@given(sources(), st.none() | st.lists(st.sampled_from(READS), min_size=1, max_size=2))
def test_the_value_is_that_of_replay(source, reads):
    if reads:
        source += f"\nguess = lambda me: me.options[({' + '.join(reads)}) % len(me.options)]"
    story, strategy = load(source)
    ours, plain = Scorer(story, strategy).value(math.inf, math.inf), replay(story, strategy)
    assert ours == plain._replace(chances=None if plain.hostile else plain.chances)


@pytest.mark.parametrize(("days", "win"), [(30, 1), (29, 0)])
def test_the_fox(days, win):
    found = exact.score(*load(FOX, days=days))
    assert (found.method, found.win, found.losing_run is None) == ("states", win, bool(win))


def test_a_strategy_that_forgets_merges_histories():
    found = exact.score(*load(INTERVIEWS))
    assert found.win == Fraction(37, 100) * sum(Fraction(1, each) for each in range(37, 100))
    assert "over the story's states" in repr(describe(found))


@pytest.mark.parametrize("use", ["str(me)", "[me][0].told", "locals()", "(me := 1)", "print(*[], me)"])
def test_a_view_that_is_handed_on_may_be_read_whole(use):
    assert reading_of(load(f"story = lambda warden: 1\ndef guess(me): return {use}")[1].function) is None


def test_a_refusal_names_the_line_that_stopped_the_merging():
    source = FOX.replace("    for _ in range(days):", "    for _ in (day for day in range(days)):")
    with pytest.raises(LimitError, match="line 5: it holds a value of the type generator"):
        exact.score(*load(source.replace("== fox", "< 0").replace("sum(1 for _ in me.history)", "hash(0)")))


def test_an_endless_story_is_not_scored():
    with pytest.raises(LimitError, match="for ever"):
        exact.score(*load("def story(warden):\n    while warden.pick([0, 1]): pass\n    return 1"), "states")


def test_a_decision_tree_is_scored_by_its_forks():
    """Refuse the first 37, and then hire a leader. There are 2**37 histories, and 100 forks."""
    forks = []
    for place in range(100, 0, -1):
        then = len(forks) - 1 if forks else None
        hires = [(leads, leads and place > 37) for leads in (False, True)]
        forks.append(
            [
                ((("place", place), ("leads", leads)), "hire", None, hire, None if hire else then)
                for leads, hire in hires
            ]
        )
    plan = decisions.plan_of("employer", [tuple(fork) for fork in forks])
    story, rule = load(INTERVIEWS)
    found = exact.score(story, Strategy(decisions.strategy_of(plan)))
    assert (found.method, found.win) == ("states", exact.score(story, rule).win)


def test_equal_facts_whose_types_change_places_are_different_news():
    story, strategy = load("""
        def story(warden):
            x, y = warden.pick([(1, True), (True, 1)])
            warden.tell(0, x=x, y=y)
            return warden.ask(0, "q", [False, True])

        def guess(me):
            return type(me.told["x"]) is bool
    """)
    assert exact.score(story, strategy, "states").win == Fraction(1, 2)


def test_dice_that_never_stop_are_declined():
    source = "story = lambda warden: warden.ask(0, 'q', [1])\ndef guess(me):\n    while not me.roll(2): pass"
    with pytest.raises(LimitError, match="too many ways"):
        exact.score(*load(f"{source}\n    return 1"), "states")
