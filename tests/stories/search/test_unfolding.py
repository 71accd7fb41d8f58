"""A story's tree gives every strategy the value that playing it does."""

from unittest.mock import patch

import pytest
from hypothesis import given
from support.examples import examples
from support.stories import load, plain_value, sources, story_of

from hatlab.core.story import StoryView
from hatlab.core.warden import choice_of
from hatlab.runtime import progress
from hatlab.runtime.errors import InputError, LimitError
from hatlab.stories.search import unfolding
from hatlab.stories.search.unfolding import unfold


@examples(40)
@given(sources(most_steps=5, dice=False))
def test_a_strategy_is_worth_the_same_in_the_tree(source):
    story, strategy = load(source)
    tree = unfold(story)

    def choose(view):
        who, *known = tree.views[view]
        return choice_of(strategy, StoryView(who, {}, *known))

    assert tree.value(choose) == plain_value(story, strategy)[0]


@pytest.mark.parametrize(
    ("body", "error", "words"),
    [
        ("return warden.shuffle(range(30))[0]", LimitError, "too many runs"),
        ("return warden.ask(0, 'q', range(10**30))", LimitError, "too many runs"),
        ("while warden.ask(0, 'stop', [1, 0]) == 0: pass\n    return 1", LimitError, "for ever"),
        ("seen.append(0); return warden.ask(0, 'q', [-1, len(seen)])", InputError, "keeps state"),
    ],
)
def test_what_cannot_be_unfolded_is_refused(body, error, words):
    with pytest.raises(error, match=words):
        unfold(load(f"seen = []\ndef story(warden):\n    {body}\n")[0])


def test_runs_that_merge_are_unfolded_once():
    source = "def story(warden):\n    heads = sum(warden.pick([0, 1]) for _ in range(60))\n"
    tree = unfold(load(f"{source}    return warden.ask(0, 'parity', [0, 1]) == heads % 2")[0])
    assert (len(tree.views), tree.value(lambda view: 0)) == (1, 0.5)


def test_progress_rises_and_is_never_complete_before_the_end():
    steps = []
    with progress.watching(progress.Watcher(steps.append)):
        unfold(load("def story(warden):\n    return warden.pick(range(warden.pick([1, 2, 3, 5000]))) > 1")[0])
    shares = [step.done / step.total for step in steps]
    assert len(shares) > 2
    assert shares == sorted(set(shares))
    assert shares[-1] < 1


@pytest.mark.parametrize("steps", [0, 10**9])
@examples(10)
@given(source=sources(most_steps=5, dice=False))
def test_the_graph_of_states_gives_the_same_tree_as_replay(steps, source):
    """A lot of 300 comes first, so that the graph can be given up midway."""
    story = load(source.replace("warden.pick(range(2)), 1, 2", "warden.pick(range(300)) % 2, 1, 2"))[0]
    replayed = unfold(story)
    with patch.multiple(unfolding, _FEW_RUNS=0, _GRAPH_COST=0, _MOST_STEPS=steps):
        assert repr(unfold(story)) == repr(replayed)


def test_facts_that_only_a_strategy_can_tell_apart_are_refused_in_a_story_that_merges():
    story, _ = story_of(
        "for _ in range(20): warden.pick([0, 1])",
        "warden.tell(0, x=warden.pick([0, False]))",
        "return warden.ask(0, 'q', [0, 1])",
    )
    with pytest.raises(InputError, match=r"line \d+: at the question 'q', player 0 knows"):
        unfold(story)
