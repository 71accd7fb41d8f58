"""What the warden's methods mean, and the exact value by replay."""

from fractions import Fraction

import pytest
from hypothesis import given
from support.examples import examples
from support.stories import load, plain_value, play_lots, sources

from hatlab.commands.dispatch import answer
from hatlab.games.scoring.sampling import estimates
from hatlab.stories import exact
from hatlab.stories.team import StoryGame


@given(sources())
def test_replay_gives_the_plain_value_and_a_run_that_reaches_the_least(source):
    story, strategy = load(source)
    found = exact.score(story, strategy, "replay")
    assert (found.expected_score, found.least_score) == plain_value(story, strategy)
    if found.losing_run is None:
        assert found.win == 1
    else:
        assert play_lots(story, strategy, found.losing_run).score == found.least_score
    if found.scores:
        assert sum(found.scores.values()) == 1
        assert sum(score * chance for score, chance in found.scores.items()) == found.expected_score


@examples(15)
@given(sources(hostile=False))
def test_samples_agree_with_the_exact_value(source):
    story, strategy = load(source)
    *_, found = estimates(StoryGame(story), strategy, 1000, 1, 1, None)
    assert found.mean == pytest.approx(plain_value(story, strategy)[0], abs=5 * found.stderr + 0.02)


def test_a_player_knows_only_what_they_were_told():
    views = {}

    def story(warden, *, size=2):
        cards = [[1], [2]]
        warden.tell(["a", "b"], cards=cards, who={"k": {3}})
        cards[0].append(9)
        warden.tell(who="b", secret=1)
        return warden.ask("a", "first", [[0, 1]]) == [0, 1] and warden.ask("a", "second", {5, 4}) == 4

    def guess(me):
        views.setdefault(me.asked, {"history": me.history, "told": me.told, "params": me.params})
        return me.options[0]

    assert answer("check", story, strategy=guess, method="replay").win == 1
    seen = views["second"]
    assert seen["history"][:2] == (("cards", ((1,), (2,))), ("who", {"k": {3}}))
    assert "secret" not in seen["told"] and seen["told"]["first"] == (0, 1) and seen["params"] == {"size": 2}
    with pytest.raises(TypeError):
        seen["told"]["note"] = 1


def test_the_enemy_knows_the_past_and_not_the_future():
    early = "def story(warden):\n    return warden.worst([0, 1]) != warden.pick([0, 1])"
    late = "def story(warden):\n    return warden.pick([0, 1]) != warden.worst([0, 1])"
    assert [exact.score(*load(each)).win for each in (early, late)] == [Fraction(1, 2), 0]


def test_views_with_one_hash_are_told_apart():
    source = """
    def story(warden):
        warden.tell(0, x=(x := warden.pick([-1, -2])))
        return warden.ask(0, "x", [-1, -2]) == x

    def guess(me):
        return me.told["x"]
    """
    assert hash(-1) == hash(-2) and exact.score(*load(source), "replay").win == 1


def test_a_shuffles_lots_are_the_items_in_order():
    story, strategy = load("def story(warden):\n    return int(''.join(warden.shuffle('123')))")
    assert play_lots(story, strategy, [2, 0, 1]).score == 312
