"""Stories in everyday styles: each engine against playing every run, and `solve` against every strategy."""

from dataclasses import replace
from pathlib import Path

import pytest
from support.cluster import local_cluster
from support.stories import load, plain_value

from hatlab import InputError
from hatlab.commands.dispatch import answer
from hatlab.core.strategy import Strategy
from hatlab.search.findings import SearchOptions
from hatlab.stories import exact, replay
from hatlab.stories.search import unfolding
from hatlab.stories.search.solving import StorySolving
from hatlab.stories.search.unfolding import unfold

STORIES = {
    "options that differ": """
        card = warden.pick(range(3))
        said = warden.ask(0, "say", [each for each in range(3) if each != card])
        warden.tell(1, said=said)
        return warden.ask(1, "card", [each for each in range(3) if each != said]) == card
    """,
    "repeated options": """
        hand = [warden.pick([0, 1]), warden.pick([0, 1])]
        warden.tell(1, shown=warden.ask(0, "show", hand))
        return warden.ask(1, "sum", [1, 2, 1]) == sum(hand)
    """,
    "repeats that only the story can tell apart": """
        return type(warden.ask(0, "row", [(1, 2), [1, 2]])) is list
    """,
    "a list that changes": """
        pile, hand = [0, 1, 2], []
        for player in range(2):
            warden.tell(player, hand=hand)
            hand.append(warden.pick(pile))
            pile.remove(hand[-1])
        return warden.ask(1, "left", range(3)) in pile
    """,
    "weights of 0": """
        coin = warden.pick(range(3), [0, 0.1, "3/10"])
        warden.tell(0, hint=warden.pick([0, 1, 2], [coin - 1, 1, 0]))
        return 100 if coin == 0 else warden.ask(0, "coin", range(3)) / 4 - coin * 0.5
    """,
    "an enemy who moves last": """
        luck = warden.pick([0, 1], [1, 2])
        warden.tell(0, luck=luck)
        bet = warden.ask(0, "bet", range(3))
        loss = warden.worst(range(bet + 1)) + warden.pick([0, 1]) * warden.worst([-1, 1, 2])
        return bet * luck * 1.5 - loss
    """,
    "players from an iterator": """
        line, coin = iter(range(2)), warden.pick([0, 1])
        warden.tell(line, coin=coin)
        return sum(warden.ask(player, "coin", iter([0, 1])) == coin for player in [*line, 0, 1])
    """,
}


def story_of(body, guess="me.options[-1]"):
    lines = "".join(f"    {line.removeprefix(' ' * 8)}\n" for line in body.strip().splitlines())
    return load(f"def story(warden):\n{lines}def guess(me):\n    return {guess}\n")


def best_by_trying(story, table):
    """A strategy is filled in as its views are met."""
    missing = {}

    def guess(me):
        if (view := repr((me.index, me.history, me.asked, me.options))) not in table:
            missing.setdefault(view, me.options)
        return table.get(view, me.options[0])

    value = plain_value(story, Strategy(guess))[0]
    for view, options in missing.items():
        return max(best_by_trying(story, table | {view: option}) for option in options)
    return value


@pytest.mark.parametrize("name", STORIES)
def test_solve_agrees_with_trying_every_strategy(name):
    story, _ = story_of(STORIES[name])
    found, best = StorySolving(story, SearchOptions(), tree_only=True).run(None), best_by_trying(story, {})
    assert (found.lower, found.upper) == (best, best)


@pytest.mark.parametrize("name", STORIES)
@pytest.mark.parametrize("guess", ["me.options[-1]", "me.options[me.roll(len(me.options))]"])
def test_check_agrees_with_playing_every_run(monkeypatch, name, guess):
    monkeypatch.setattr(exact, "_QUICK_STEPS", 0)
    story, strategy = story_of(STORIES[name], guess)
    for method in (None, "replay"):
        assert exact.score(story, strategy, method).expected_score == plain_value(story, strategy)[0]


@pytest.mark.parametrize(
    "told",
    [
        "warden.tell(0, x=[0, False][coin])",
        "warden.tell(0, x=[2, {'a': {[1, 1.0][coin]}}])",
        "warden.ask(0, 'go', [[1, True][coin]])",
    ],
)
def test_solve_refuses_equal_views_that_a_strategy_can_tell_apart(told):
    body = f"coin = warden.pick([0, 1])\n{told}\nreturn warden.ask(0, 'coin', [0, 1]) == coin"
    story, _ = story_of(body)
    assert best_by_trying(story, {}) == 1
    with pytest.raises(InputError, match=r"line [34]: .*equal in Python"):
        unfold(story)


def test_a_set_is_one_fact_however_it_was_built():
    body = "warden.tell(0, x=set(warden.shuffle([0, 8])))\nreturn warden.ask(0, 'q', [0, 1])"
    assert len(unfold(story_of(body)[0]).views) == 1


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("warden.ask(0, 'q', [0, 1, False])", "0 and False are equal"),
        ("warden.pick({0: 9, 1: 1})", r"odds.values\(\)"),
    ],
)
def test_a_call_that_would_mean_something_else_is_refused_even_in_a_rare_run(monkeypatch, call, words):
    monkeypatch.setattr(exact, "_QUICK_STEPS", 0)
    with pytest.raises(InputError, match=words):
        exact.score(*story_of(f"return {call} if warden.pick(range(500)) == 77 else 1"))


def test_the_mend_for_a_dict_of_odds_works():
    body = "odds = {0: 9, 1: 1}\nreturn warden.pick(odds.keys(), odds.values()) + warden.pick(odds.keys())"
    assert exact.score(*story_of(body)).expected_score * 10 == 6


def test_a_file_for_the_other_kind_of_puzzle_is_named():
    tests = Path(__file__).parents[1]
    with pytest.raises(InputError, match="not saved for a hat game"):
        answer("check", "ebert", strategy=tests / "stories/search/samples/pair-format-1.json")
    with pytest.raises(InputError, match="not saved for a story"):
        answer("check", "monty-hall", strategy=min(tests.glob("hats/search/samples/*.json")))


@pytest.mark.slow
def test_a_cluster_gives_the_same_score_and_the_same_tree(monkeypatch):
    monkeypatch.setattr(replay, "_RUNS_IN_A_PIECE", 8)
    monkeypatch.setattr(unfolding, "_JOBS", 4)
    story, _ = story_of(STORIES["an enemy who moves last"])
    with local_cluster(workers=1) as cluster:
        shared = {"scheduler": cluster.scheduler_address}
        assert answer("check", "blind-line", strategy=None, players=3, **shared).expected_score == 2
        found = answer(
            "solve", story.function, maximize="win", same_rule=False, options=SearchOptions(), **shared
        )
        assert found.run(None).instance == StorySolving(story, SearchOptions()).run(None).instance
    with pytest.raises(InputError, match="cannot reach a Dask scheduler"):
        answer("check", "blind-line", strategy=None, players=3, scheduler="")
    with pytest.raises(InputError, match="cannot reach a Dask scheduler"):
        replace(found, scheduler="").run(None)
