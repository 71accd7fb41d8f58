"""The symbolic engine gives what replay gives, or declines."""

import math
import textwrap
from fractions import Fraction

import pytest
from hypothesis import given
from support.examples import examples
from support.stories import load, play_lots, sources

from hatlab import InputError, LimitError
from hatlab.stories import exact


def story_of(body, guess="return me.options[0]", **params):
    body, guess = (textwrap.indent(textwrap.dedent(part).strip(), "    ") for part in (body, guess))
    return load(f"def story(warden, *, size=2):\n{body}\ndef guess(me):\n{guess}\n", **params)


def assert_agrees(story, strategy):
    found, replayed = (exact.score(story, strategy, method) for method in ("symbolic", "replay"))
    for key in ("win", "expected_score", "least_score", "hostile", "scores"):
        assert getattr(found, key) == getattr(replayed, key), key
    assert (found.losing_run is None) == (replayed.losing_run is None)
    if found.losing_run is not None:
        assert play_lots(story, strategy, found.losing_run).score == found.least_score
    return found


@examples(30)
@given(sources())
def test_random_stories(source):
    assert_agrees(*load(source))


@pytest.mark.parametrize(
    ("body", "win"),
    [
        ("return warden.worst([0, 1]) == warden.pick([0, 1])", "1/2"),
        ("return warden.pick([0, 1]) == warden.worst([0, 1])", "0"),
        ("return warden.worst([0, 1]) == warden.ask(0, 'q', [0, 1])", "1/2"),
        ("return warden.ask(0, 'q', [0, 1]) == warden.worst([0, 1])", "0"),
        ("return warden.pick(range(3)) + warden.worst([0, 1]) != warden.pick(range(3), [1, 0, 3])", "5/12"),
        # The last lot is one of a kind, so it lies above the enemy's choices in the diagram.
        ("return sum(warden.worst([0, 1]) for _ in range(2)) != warden.pick(range(3))", "2/3"),
    ],
)
def test_the_enemy_knows_the_past_and_not_the_future(body, win):
    assert assert_agrees(*story_of(body, "return me.roll(2)")).win == Fraction(win)


@pytest.mark.parametrize(
    ("body", "guess"),
    [
        (
            "row = [a]\nwarden.tell(0, row=row)\nrow.append(1)\nreturn warden.ask(0, 'q', range(9))",
            "return len(me.told['row']) + 2 * isinstance(me.told['row'], tuple) + me.params['size']",
        ),
        (
            "warden.tell(who=[a, 0], sees={a: [1], 1: [a, a]})\nreturn warden.ask(0, 'q', range(9))",
            "return len(me.history) + sum(key + len(row) for key, row in me.told['sees'].items())",
        ),
        (
            "rows = [[a], [1]]\nwarden.ask(0, 'q', rows).append(2)\nreturn len(rows[0])",
            "return [1]",
        ),
        ("return warden.pick([0, 1], [85, 15] if a else [15, 85]) + a", "pass"),
        ("return warden.ask(a, 'q', [False, True])", "return me.index % 2"),
        ("return warden.ask(a, 'q', range(4, -1, -2))", "return me.index * 2.0"),
        ("return warden.ask(0, 'q', {9, a, 17})", "return me.options[1]"),
        (
            "if a:\n    warden.tell(0, y=1)\nwarden.tell(0, x=1, y=2)\nreturn ord(warden.ask(0, 'q', 'xy'))",
            "return list(me.told)[0]",
        ),
        (
            "row = [0, 1, 2]\nrow[a] += 3\nreturn row[warden.pick(range(3))] * row[1]",
            "pass",
        ),
    ],
)
def test_facts_options_and_answers(body, guess):
    assert_agrees(*story_of(f"a = warden.pick(range(3))\n{body}", guess))


@pytest.mark.parametrize(
    "use",
    ["isinstance(me.told, dict)", "me.told['a'] == me.told['b']", "len(me.told | {}) > 0"],
)
def test_a_mapping_that_is_told_does_not_pass_for_a_dict(use):
    body = "warden.tell(0, a={0: 0, 1: 1}, b={1: 1, 0: 0})\nreturn warden.ask(0, 'q', [False, True])"
    with pytest.raises(LimitError, match=r"declined: .*line 5"):
        exact.score(*story_of(body, f"return {use}"), "symbolic")


def test_a_name_of_another_class_is_not_taken_for_a_team_of_letters():
    story = load("""
        import enum
        Who = enum.StrEnum("Who", "ann")

        def story(warden):
            warden.tell(Who.ann, x=1)
            return True
    """)
    with pytest.raises(LimitError, match="who is told"):
        exact.score(*story, "symbolic")


def test_a_fact_is_not_told_out_of_turn():
    body = "a, b = (warden.tell(0, x=1) for _ in range(2))\nreturn True"
    with pytest.raises(LimitError, match="side effects"):
        exact.score(*story_of(body), "symbolic")


@pytest.mark.parametrize(
    "line",
    [
        "warden.pick([])",
        "warden.pick(3)",
        "warden.pick([0, 1], [1])",
        "warden.pick([0, 1], [0, 0])",
        "warden.ask(0, 'q', [1, 2])",
        "warden.ask(0, 'q', range(0))",
        "warden.ask(1, 'q', [0])",
        "warden.tell(None, x=1)",
        "return None",
    ],
)
def test_a_rare_mistake_is_worded_as_under_replay_and_the_story_cannot_catch_it(line):
    body = f"""
        if warden.pick([0, 1], [10**9, 1]):
            try:
                {line}
            except Exception:
                pass
        return True
    """
    story, errors = story_of(body, "return 0 // (1 - me.index)"), []
    for method in ("symbolic", "replay"):
        with pytest.raises(InputError) as caught:
            exact.score(*story, method)
        errors.append(str(caught.value))
    assert errors[0] == errors[1]


def test_a_row_of_coins_in_one_number():
    found = exact.score(*story_of("return warden.pick(range(2**80)) ^ 5 != 2**70"))
    assert (found.win, found.losing_run) == (1 - Fraction(1, 2**80), (2**70 + 5,))


def test_many_dice():
    body = "return sum(warden.ask(player, 'q', [0, 1]) for player in range(size)) == 20"
    found = exact.score(*story_of(body, "return me.roll(3) == 0", size=60), "symbolic")
    assert (found.method, found.win) == ("symbolic", Fraction(math.comb(60, 20) * 2**40, 3**60))


@pytest.mark.parametrize("lay", ["pick", "worst"])
def test_the_chessboard(lay):
    body = f"""
        coins = [warden.{lay}([0, 1]) for _ in range(size)]
        key = warden.{lay}(range(size))
        warden.tell(0, coins=coins, key=key)
        coins[warden.ask(0, "turn", range(size))] ^= 1
        warden.tell(1, coins=coins)
        return warden.ask(1, "key", range(size)) == key
    """
    guess = """
        square = me.told.get("key", 0)
        for place, coin in enumerate(me.told["coins"]):
            square ^= place * coin
        return square if square < len(me.options) else 0
    """
    assert assert_agrees(*story_of(body, guess, size=5)).win < 1
    assert exact.score(*story_of(body, guess, size=16)).win == 1


def test_what_is_declined_is_replayed_or_else_named():
    body = "import zlib\nreturn zlib.crc32(bytes(warden.pick([0, 1]) for _ in range(size))) >= 0"
    assert exact.score(*story_of(body, size=12)).method == "replay"
    with pytest.raises(
        LimitError, match=r"Replay was needed .*line 3: .*crc32.*\n.*not merged.\n.*with simulate"
    ):
        exact.score(*story_of(body, size=60))
    with pytest.raises(
        LimitError, match=r"Replay was needed .*line 2: a shuffle of more than.*\n.*with simulate"
    ):
        exact.score(*story_of("return warden.shuffle(range(30)) != ()"))
