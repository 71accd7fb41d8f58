"""`STRATEGY,NAME=VALUE,...`, and ranges."""

from pathlib import Path

import pytest

import hatlab
from hatlab import InputError
from hatlab.commands.browse import describe
from hatlab.commands.dispatch import answer
from hatlab.commands.opening import open_puzzle
from hatlab.core.puzzle import Settings
from hatlab.core.references import path_in
from hatlab.core.values import as_range
from hatlab.rooms.opening import open_field

BOLD = """
def guess(me, *, bold=3, seats=(), word=""):
    return 0 if me.index < bold else None
"""
COIN = """
def story(warden):
    return warden.ask("caller", "Which side?", [0, 1])

def guess(me, *, side=0):
    return side
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bold.py").write_text(BOLD)


def test_two_settings_of_a_hat_strategy_race(cli):
    results = cli("compare ebert bold.py bold.py:guess,bold=1 bold.py,bold=2 --json").json["results"]
    assert [(each["strategy"], each["win"]) for each in results] == [
        ("bold.py:guess,bold=1", "1/2"),
        ("bold.py,bold=2", "1/4"),
        ("bold.py", "1/8"),
    ]


def test_two_settings_for_a_story_race():
    Path("coin.py").write_text(COIN)
    ranking = answer("compare", "coin.py", strategies=["coin.py,side=0", "coin.py,side=1"], trials=5)
    assert [(each.strategy, each.mean) for each in ranking.results] == [
        ("coin.py,side=1", 1),
        ("coin.py,side=0", 0),
    ]


def test_set_is_for_those_with_no_value_of_their_own():
    field = ["windows,width=3", ("windows", {"width": 4}), "windows", "collector"]
    protocols, _ = open_field(open_puzzle("bulb"), field, Settings(3, params={"width": 5}))
    assert {each.name: each.params.get("width") for each in protocols} == {
        "windows,width=3": 3,
        "windows,width=4": 4,
        "windows": 5,
        "collector": None,
    }


def test_a_function_is_paired_with_its_parameters():
    def bold(me, *, count=3):
        return 0 if me.index < count else None

    ranking = hatlab.compare("ebert", (bold, {"count": 2}), (bold, {"count": 1}))
    assert [(each.strategy, each.win) for each in ranking.results] == [
        ("bold,count=1", 0.5),
        ("bold,count=2", 0.25),
    ]


def test_commas_in_brackets_and_quotes_belong_to_the_value():
    shown = describe("ebert", 'bold.py,seats=[[1,2],[3]], Word="a,b=].py",bold=1', Settings())
    assert (shown.parameters, shown.source) == ({"bold": 1, "seats": [[1, 2], [3]], "word": "a,b=].py"}, BOLD)


@pytest.mark.parametrize("name", ["a,b.py", "a=1.py", "a,bold=2.py", "bold.py,bold=2.py", "n=3,k=2/[a.py"])
def test_a_file_may_have_any_name(name):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(BOLD)
    for typed, win in {
        name: 1 / 8,
        f"{name}:guess": 1 / 8,
        f"{name},bold=1": 0.5,
        f"{name}:guess,bold=1": 0.5,
    }.items():
        score = answer("check", "ebert", strategy=typed)
        assert (score.strategy, score.win, path_in(typed)) == (typed, win, Path(name))


@pytest.mark.parametrize(
    ("strategies", "params", "words"),
    [
        (["windows,widht=3"], {}, "windows,widht=3: unknown parameter 'widht'. Did you mean 'width'"),
        (["windows,width"], {}, "takes NAME=VALUE, not 'width'"),
        (["windows,width=3,"], {}, "takes NAME=VALUE, not ''"),
        (["windows,width=3,width=4"], {}, "two values"),
        ([("windows,width=3", {"width": 4})], {}, "set twice"),
        (["windows,light=unknown"], {}, "the puzzle's: give it with --set"),
        (["windows,width=0"], {}, "windows,width=0: width is out of range"),
        (["windows,width=3", "collector"], {"width": 4}, "set twice, here and to 4 by --set"),
        (["windos,width=3"], {}, "Did you mean 'windows'"),
        (["gone.py,width=3"], {}, "gone.py: cannot read"),
        (["go,ne.py"], {}, "go,ne.py: cannot read"),
    ],
)
def test_mistakes(strategies, params, words):
    with pytest.raises(InputError, match=words):
        answer("compare", "bulb", strategies=strategies, players=3, params=params)


def test_a_range_holds_both_its_ends():
    typed = ["2..6", "-1 .. 1", "100..1_000..50", "5..5", range(3)]
    assert [as_range("x", each) for each in typed] == [
        range(2, 7),
        range(-1, 2),
        range(100, 1001, 50),
        range(5, 6),
        range(3),
    ]
    assert {as_range("x", each) for each in (3, 1.5, "1.5", "../a", "wait..", [1, 2])} == {None}


@pytest.mark.parametrize(
    "typed",
    ["6..2", "1..", "..4", "1...4", "0.5..2", "1..n", "1..9..0", "1..2..3..4", "1.." + "9" * 5000, range(0)],
    ids=lambda typed: str(typed)[:12],
)
def test_a_bad_range(typed):
    with pytest.raises(InputError, match=r"^width: .*(range|step)"):
        as_range("width", typed)
