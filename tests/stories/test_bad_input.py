"""Each mistake is named, with its line."""

import pytest
from support.stories import play_lots, story_of

from hatlab import InputError, LimitError
from hatlab.commands.dispatch import answer
from hatlab.core import warden
from hatlab.runtime.limits import Limit
from hatlab.stories import exact, replay


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("warden.pick([])", "pick has no options"),
        ("warden.ask(0, 'q', [])", "question 'q' for player 0 has no options"),
        ("warden.pick(3)", r"such as range\(3\)"),
        ("warden.pick([0, 1], [1])", "each of the 2 options"),
        ("warden.pick([0, 1], [1, -1])", "must not be negative"),
        ("warden.pick([0, 1], [0, 0])", "all 0"),
        ("warden.pick([0, 1], [1, 'x'])", "a number or a fraction"),
        ("warden.tell(0, secret=object())", "the fact secret.*cannot be frozen"),
        ("warden.tell(0, secret=[warden])", "cannot be frozen"),
        ("warden.tell(0.5, x=1)", "a player is an int or a str"),
        ("warden.ask(0, [0, 1], 'q')", "name is a string"),
        ("warden.ask(0, 'q', [print])", "options of the question 'q'"),
        ("1 / 0", "ZeroDivisionError"),
    ],
)
def test_a_bad_call(line, words):
    with pytest.raises(InputError, match=f"line 2: .*{words}"):
        exact.score(*story_of(line, "return True"))


@pytest.mark.parametrize("returned", ["None", "'won'", "float('nan')", "[1]"])
def test_a_story_must_return_a_score(returned):
    with pytest.raises(InputError, match=r"line 1: a story returns True or False"):
        exact.score(*story_of(f"return {returned}"))


@pytest.mark.parametrize("options", ["range(10**30)", "[0, 1]"])
@pytest.mark.parametrize("said", ["None", "-1", "0.5", "'0'", "[0]", "object()"])
@pytest.mark.parametrize("caught", ["Exception", "BaseException"])
def test_an_answer_outside_the_options_cannot_be_hidden(options, said, caught):
    lines = [
        "try:",
        f"    warden.ask('ann', 'door', {options})",
        f"except {caught}:",
        "    pass",
        "return True",
    ]
    with pytest.raises(InputError, match=r"ann answered .* to the question 'door'"):
        exact.score(*story_of(*lines, guess=f"return {said}"))


SECRET = ["coin = warden.pick(range(40))", "warden.tell(0, coin=coin)", "warden.ask(0, 'q', [0])"]


@pytest.mark.parametrize(
    ("lines", "guess", "words"),
    [
        (["return random.random() < 2"], "pass", "story draws on the random module"),
        (["return own.randrange(10**9)"], "pass", "story draws on own"),
        (["kept.append(1)", "return len(kept) > 5"], "pass", "changes kept"),
        (["kept.append(1)", "return warden.pick(range(1000)) + (len(kept) > 500)"], "pass", "changes kept"),
        (["return warden.ask(0, 'q', [0, 1])"], "return random.choice([0, 1])", "strategy draws on"),
        (
            [*SECRET, "return warden.ask(1, 'coin', range(40)) == coin"],
            "kept.extend(me.told.values()); return kept[-1] if me.index else 0",
            "keeps state between calls",
        ),
    ],
)
def test_state_and_stray_randomness_are_refused(lines, guess, words):
    above = "import random\nown, kept = random.Random(), []"
    with pytest.raises(InputError, match=words):
        exact.score(*story_of(*lines, guess=guess, outside=above))


def test_replay_itself_sees_a_message_passed_on_one_rare_run():
    guess = "kept.extend(me.told.values()); return int(me.index == 1 and kept[-1] == 33)"
    story, strategy = story_of(*SECRET, "return warden.ask(1, 'q', [0, 1])", guess=guess, outside="kept = []")
    with pytest.raises(InputError, match="changes kept"):
        replay.replay(story, strategy)


def test_stories_that_are_endless_or_too_large(monkeypatch):
    monkeypatch.setattr(warden, "STEPS", Limit("calls", 1000, warden.STEPS.advice))
    monkeypatch.setattr(replay, "DEPTH", Limit("lots", 50, replay.DEPTH.advice))
    with pytest.raises(LimitError, match=r"line 2: .*always end"):
        exact.score(*story_of("while True: warden.ask(0, 'q', [0, 1])"))
    with pytest.raises(LimitError, match="for ever"):
        exact.score(*story_of("while warden.pick([0, 1]): pass", "return True"), "replay")
    with pytest.raises(LimitError, match="simulate"):
        exact.score(*story_of("return hash(warden.shuffle(range(30))) > 0"))


@pytest.mark.parametrize(
    ("lots", "words"),
    [([], "draws another"), ([1, 0], "draws only 1"), ([3], "numbered 0 to 2"), ([0], "weight is 0")],
)
def test_bad_lots(lots, words):
    with pytest.raises(InputError, match=words):
        play_lots(*story_of("return warden.pick('abc', [0, 1, 1]) == 'b'"), lots)


def test_an_enemy_cannot_be_sampled():
    story, strategy = story_of("return warden.worst([0, 1])")
    with pytest.raises(InputError, match=r"line 2: .*worst"):
        answer("simulate", story.function, strategy=strategy.function, workers=1)
