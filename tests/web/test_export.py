"""What a page to hand out holds, and how it is written."""

import base64
import gzip
import json
import random
import re
from fractions import Fraction
from pathlib import Path

import pytest

import hatlab
from hatlab import Game, InputError, LimitError
from hatlab.core.story import Story
from hatlab.core.strategy import Strategy
from hatlab.stories.page.play import Falls, ShownRun, play
from hatlab.stories.page.seats import SeatSearch
from hatlab.stories.states import StateGraph


def held_in(path):
    packed = re.search(r'id="answers">([^<]*)<', path.read_text())[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "page.html"


def test_a_small_game_is_held_whole_with_its_odds(out):
    game = Game(players=3, passing=True, max_wrong=0, weights=["3/4", "1/4"])
    result = hatlab.export(game, "ebert/opposite", out=out)
    assert (result.whole, result.sample, result.bytes) == (True, None, out.stat().st_size)
    page = held_in(out)
    deals = zip(page["held"]["answers"], page["held"]["odds"], strict=True)
    won = sum(odds for deal, odds in deals if deal["answer"][0]["watched"]["won"])
    assert won == pytest.approx(9 / 16)
    assert page["strategies"][0]["worth"]["exact"]["text"] == "9/16"


def test_a_seed_repeats_the_page(out):
    def write(seed):
        hatlab.export("rainbow", "random", out=out, players=2, colors=3, seed=seed)
        return out.read_bytes()

    assert write(1) == write(1) != write(2)


def lopsided(warden):
    first = warden.pick("abc", weights=[3, 0, 1])
    warden.tell("ann", first=first)
    bet = warden.ask("ann", "bet", [0, 1])
    second = warden.pick(range(2 + bet))
    warden.tell("bob", second=second)
    return warden.ask("bob", "say", [0, 1]) == (first == "a") * second


def rolling(me):
    return me.options[me.roll(3) % 2]


@pytest.mark.parametrize(("story", "strategy"), [("monty-hall", "switch"), (lopsided, rolling)])
def test_the_ways_of_a_whole_story_have_the_odds_that_check_finds(out, story, strategy):
    def chance(ways, answer):
        assert sum(way["odds"] for way in ways) == pytest.approx(1)
        return sum(way["odds"] * from_here(way, answer) for way in ways)

    def from_here(way, answer):
        if not (question := way["run"]["question"]):
            return way["run"]["ending"]["won"]
        return sum(odds * chance(way["after"][index], answer) for index, odds in answer(question))

    def as_the_strategy(question):
        return (
            [(int(question["advice"]), 1)]
            if strategy == "switch"
            else [(0, Fraction(2, 3)), (1, Fraction(1, 3))]
        )

    assert hatlab.export(story, strategy, out=out).whole
    [[plays]] = held_in(out)["held"]["answers"]
    exact = float(hatlab.check(story, strategy).win)
    for ways in [plays["watched"], *(ways for _, ways in plays["seats"])]:
        assert chance(ways, as_the_strategy) == pytest.approx(exact)


@pytest.mark.slow
def test_a_seat_with_too_many_ways_is_closed_and_the_teacher_is_told(out):
    def story(warden):
        return warden.ask("ann", "number", range(10**6)) % 2 == warden.ask("bob", "parity", [0, 1])

    result = hatlab.export(story, lambda me: 0, out=out)
    assert held_in(out)["rules"]["seats"] == ["bob"]
    assert "too many ways to play as ann" in str(result)


@pytest.mark.slow
def test_a_run_that_never_ends_is_cut_short_and_the_teacher_is_told(out, tmp_path):
    (tmp_path / "idle.py").write_text(
        "from hatlab import Prisoner\n\nclass Idle(Prisoner):\n"
        "    last: int = 0\n\n"
        "    def visit(self, light, day, players):\n        self.last = day\n        return light\n"
    )
    result = hatlab.export("bulb", tmp_path / "idle.py", "collector", out=out, players=5, seed=1)
    idle, collector = (run["story"] for run in held_in(out)["held"]["answers"][0])
    assert collector["won"] and collector["visits"] == idle["visits"][: collector["days"]]
    assert result.notes[-1] == "A run of idle.py is cut short before anybody declares."
    assert result.bytes < 1_000_000 and tmp_path.name not in json.dumps(held_in(out))


def test_the_page_names_no_folder_of_the_teacher(out, tmp_path):
    (tmp_path / "rules.toml").write_text("players = 2\n")
    (tmp_path / "plan.py").write_text("def guess(me, *, say=0):\n    return say\n")
    hatlab.export(tmp_path / "rules.toml", f"{tmp_path / 'plan.py'},say=1", out=out)
    assert tmp_path.name not in json.dumps(held_in(out)) + out.read_text()
    assert held_in(out)["strategies"][0]["params"] == {"say": "1"}


def test_a_fraction_in_a_strategys_name_is_no_folder(out, tmp_path):
    (tmp_path / "plan.py").write_text("def guess(me, *, p='0'):\n    return 0\n")
    plan = tmp_path / "plan.py"
    result = hatlab.export("ebert", f"{plan},p=1/2", (f"{plan}:guess", {"p": "1/3"}), out=out)
    assert result.strategies == ("plan.py,p=1/2", "plan.py:guess,p='1/3'")


@pytest.mark.parametrize(
    ("arguments", "options", "error", "words"),
    [
        (["ebert", lambda me: 7], {}, InputError, "7"),
        (["line"], {"players": 100}, LimitError, "players to draw"),
        (["bulb"], {"players": 101}, LimitError, "prisoners to draw"),
        (["cheryl", "opposite"], {}, InputError, "takes no strategy"),
    ],
)
def test_a_refusal_leaves_the_old_file(out, arguments, options, error, words):
    out.write_text("old")
    with pytest.raises(error, match=words):
        hatlab.export(*arguments, out=out, **options)
    assert out.read_text() == "old"


def test_only_a_page_is_overwritten(tmp_path):
    with pytest.raises(InputError, match=r"ends in \.html"):
        hatlab.export("ebert", out=tmp_path / "mine.py")


def test_a_page_shows_only_what_the_strategy_uses(out, tmp_path):
    used = "COLOR = 1\n\n\ndef guess(me):\n    return COLOR  # always\n"
    (file := tmp_path / "s.py").write_text(f"MARKS = 'secret'\n{used}def other(me): return MARKS\n")
    hatlab.export("ebert", file, out=out)
    assert held_in(out)["strategies"][0]["source"] == used and "secret" not in str(held_in(out))


@pytest.mark.parametrize(
    ("more", "shown"),
    [
        ("", "Say one.\n\nAll win if all do."),
        ("def guess(me):\n    return 1\n", "Say one."),
    ],
)
@pytest.mark.parametrize(
    "puzzle",
    [
        "game = Game(players=2, won=lambda hats, moves: all(moves))",
        "def story(warden):\n    return warden.ask(0, 'n', [0, 1]) == 1",
    ],
)
def test_the_rules_leave_out_what_may_be_the_solution(out, tmp_path, puzzle, more, shown):
    about = "Say one.\n\nAll win if all do.\n\nSolution: secret."
    (file := tmp_path / "own.py").write_text(f'"""{about}"""\nfrom hatlab import Game\n{puzzle}\n{more}')
    hatlab.export(file, out=out)
    page = held_in(out)
    assert page["rules"].get("story", page["rules"])["about"] == page["item"]["about"] == shown
    assert "secret" not in str(page["rules"]) and page["strategies"][0]["planned"] == bool(more)


def test_with_no_strategy_a_team_that_must_guess_does_so_at_random(out):
    assert "answer at random" in str(hatlab.export(Game(players=2, turns="in-order"), out=out))
    page = held_in(out)
    assert page["script"] == "hats" and page["strategies"][0]["worth"]["exact"]["text"] == "3/4"
    seat = page["held"]["answers"][0]["answer"][0]["seats"][0]
    assert [move["words"] for move in seat["run"]["choices"]] == ["white", "black"]


def test_a_saved_result_brings_its_own_game(out):
    hatlab.export(Path(__file__).parents[1] / "hats/search/samples/slices.json", out=out)
    assert held_in(out)["strategies"][0]["worth"]["exact"]["text"] == "5/9"


def fox(warden):
    hole = warden.worst(range(5))
    for _ in range(6):
        if warden.ask(0, "look", range(5)) == hole:
            return True
        hole = warden.worst([each for each in (hole - 1, hole + 1) if 0 <= each < 5])
    return False


def boxes(warden):
    inside = warden.shuffle(range(6))
    for who in range(6):
        for _ in range(3):
            warden.tell(who, number=(number := inside[warden.ask(who, "box", range(6))]))
            if number == who:
                break
        else:
            return False
    return True


def gossip(warden):
    """The story forgets each word, and the listener does not."""
    for _ in range(3):
        warden.tell([0, 1], word=warden.ask(0, "say", range(3)), coin=warden.pick([0, 1], [1, 2]))
    return warden.ask(1, "sum", range(9))


@pytest.mark.parametrize("function", [fox, boxes, gossip])
@pytest.mark.parametrize("seed", range(4))
def test_a_seats_graph_tells_each_run_as_the_served_page_does(function, seed):
    def guess(me):
        return me.told.get("number", sum(value for _, value in me.history) % len(me.options))

    story, strategy, chance = Story(function), Strategy(guess), random.Random(seed)
    graph = SeatSearch(StateGraph(story), strategy, 0, seed).held()
    for _ in range(10):
        move, steps, answers = graph.start, [], []
        while True:
            steps += [graph.steps[number] for number in move.steps]
            met, moves = graph.stops[move.stop]
            if not moves:
                break
            move = moves[index := chance.randrange(len(moves))]
            answers += [index] * (graph.meetings[met] is not None)
        assert ShownRun(steps, None, graph.meetings[met]) == play(
            story, strategy, Falls.seeded(seed), 0, answers
        )
