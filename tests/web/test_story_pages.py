"""Stories in the browser: every one by its requests, and a few through Chromium."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect
from support.pages import chosen

import hatlab
from hatlab.commands.browse import puzzles
from hatlab.commands.opening import open_puzzle
from hatlab.core.results import describe, plain
from hatlab.games.page.best import ShownBest
from hatlab.runtime.errors import InputError
from hatlab.stories.page.choice import DescribeStory, FindSeats
from hatlab.stories.page.play import PlayStory
from hatlab.web.routes import routes
from hatlab.web.shelf import Files

STORIES = [each.name for each in puzzles() if each.family == "story"]
CheckStrategy = routes()["stories/check"]
SEED = 2  # at which all four prisoners get to the boxes
NUMBER = '''"""Name the <b>number</b>."""
from typing import Literal

def story(warden, *, top=10**20, odds="1/2", side: Literal["near", "far"] = "near", notes="notes.txt"):
    secret = warden.pick(range(3), [odds, 1, 1])
    warden.tell(["Ann", "Bob"], side=side)
    warden.tell("Bob", secret=secret)
    return warden.ask("Ann", "number", range(top)) == secret

def low(me, *, shift=0):
    return shift
'''
LIAR = "def story(warden):\n    return warden.worst([0, 1]) == warden.ask(0, 'coin', [0, 1])\n"
SERVED = {
    "number.py": NUMBER,
    "liar.py": LIAR,
    "stay.py": "def guess(me):\n    return me.told.get('first', 0)\n",
    "hats.py": "def guess(me):\n    return len(me.sees) % 2\n",
    "zero.py": "def guess(me):\n    return 0\n",
}


@pytest.fixture(scope="module")
def shelf(folder):
    return Files(sorted(folder.glob("*.py"))).shelf()


def history(steps, seat):
    return [(fact.name, fact.value) for step in steps if seat in step.who for fact in step.facts]


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=pytest.mark.slow if name == "twelve-coins" else ()) for name in STORIES]
)
def test_every_story_can_be_played_from_every_seat_knowing_only_what_that_seat_is_told(shelf, name):
    strategy = DescribeStory(puzzle=name).answer(shelf).strategies[0].name
    chosen = {"puzzle": name, "strategy": strategy, "params": {"players": "4"} if name == "boxes" else {}}
    seats = FindSeats(**chosen).answer(shelf)
    watched = PlayStory(**chosen, seed=SEED).answer(shelf)
    assert set(seats) == {who for step in watched.steps for who in step.who}
    for seat in seats:
        answers = []
        while (run := PlayStory(**chosen, seed=SEED, seat=seat, answers=answers).answer(shelf)).question:
            known = history(run.steps, seat)
            assert {step.who for step in run.steps} <= {(seat,)} and run.ending is None
            assert known == history(watched.steps, seat)[: len(known)]
            answers.append(run.question.advice)
        assert answers and run == watched


@pytest.mark.slow
def test_a_hundred_prisoners_have_seats_an_estimate_and_a_lost_run(shelf):
    chosen = {"puzzle": "boxes", "strategy": "follow"}
    assert FindSeats(**chosen).answer(shelf) == [*range(100)]
    worth = CheckStrategy(**chosen).answer(shelf)
    assert worth.exact is None and worth.estimate.interval
    assert PlayStory(**chosen, **worth.details.loss).answer(shelf).ending.won is False


def test_parameters_are_numbers_or_listed_words(shelf):
    def value(strategy_params=(), **params):
        chosen = {"strategy": "number.py", "strategy_params": dict(strategy_params), "params": params}
        return CheckStrategy(puzzle="number.py", **chosen).answer(shelf).exact.text

    assert [value(), value(odds="2", side="far"), value({"shift": "1"})] == ["1/5", "1/2", "2/5"]
    for params, complaint in [
        ({"notes": "other.txt"}, "only in its file"),
        ({"odds": "other.txt"}, "takes numbers"),
        ({"side": "up"}, "near or far"),
        ({"top": "1.5"}, "whole number"),
        ({"top": "9" * 25}, "at most"),
    ]:
        with pytest.raises(InputError, match=complaint):
            value(**params)


@pytest.mark.parametrize("stale", [{"lots": "7"}, {"lots": ""}, {"seat": "guest", "answers": [3]}])
def test_a_run_that_no_longer_fits_says_so(shelf, stale):
    with pytest.raises(InputError, match="Start a new run"):
        PlayStory(puzzle="monty-hall", **stale).answer(shelf)


def test_files_offer_their_strategies_to_the_puzzles_that_they_may_suit(shelf):
    def offered(name):
        return {item.name for item in shelf.strategies(open_puzzle(name)) if not item.built_in}

    assert offered("monty-hall") == {"number.py", "stay.py", "zero.py"}
    assert offered("ebert") == {"hats.py", "zero.py"}


def test_a_saved_result_is_offered_to_its_own_kind_of_puzzle(tmp_path):
    hatlab.solve("monty-hall", out=tmp_path / "doors.json")
    shelf = Files([tmp_path / "doors.json"]).shelf()
    assert [item.role for item in shelf.listing().items if not item.built_in] == ["story strategy"]
    assert CheckStrategy(puzzle="monty-hall", strategy="doors.json").answer(shelf).exact.text == "2/3"


@pytest.mark.parametrize(
    ("name", "params", "best"), [("blind-line", {"players": "3"}, "25/12"), ("monty-hall", {}, "2/3")]
)
def test_the_strategy_that_the_search_finds_is_worth_its_bound(ask, name, params, best):
    found = ask("stories/best", puzzle=name, params=params)["answer"]
    worth = ask("stories/check", puzzle=name, params=params, strategy={"plan": found["plan"]})["answer"]
    assert found["optimal"] and found["reached"] == worth["exact"] and found["bound"]["text"] == best


def test_the_best_comes_with_what_the_terminal_prints(ask):
    found = ask("stories/best", puzzle="monty-hall", seed=0)["answer"]
    _, *printed = plain(describe(hatlab.solve("monty-hall", seed=0)))
    assert found["strategy"] and sorted(map(str, found["bounds"] + found["strategy"])) == sorted(
        map(str, printed)
    )


def test_a_bound_that_is_not_known_is_shown_as_no_number():
    shown = ShownBest.of(replace(hatlab.solve("monty-hall"), upper=None, optimal=False), [])
    assert (shown.reached.text, shown.bound) == ("2/3", None)


def test_a_visitor_who_leaves_the_plan_that_was_found_plays_on_without_advice(ask):
    chosen = {
        "puzzle": "monty-hall",
        "seat": "guest",
        "strategy": {"plan": ask("stories/best", puzzle="monty-hall")["answer"]["plan"]},
    }

    def advice(*answers):
        return ask("stories/play", **chosen, answers=answers)["answer"]["question"]["advice"]

    planned = int(advice())
    assert [advice(door) is not None for door in range(3)] == [door == planned for door in range(3)]


def test_a_short_rule_that_was_found_can_be_played_from_its_link(shelf):
    found = ShownBest.of(replace(hatlab.solve("monty-hall"), plan={"form": "rule", "rule": ["say", 0]}), [])
    assert CheckStrategy(puzzle="monty-hall", strategy={"plan": found.plan}).answer(shelf).exact.text == "1/3"


def test_a_found_strategy_in_a_link_of_format_1_opens(shelf):
    picks = [9738402200858, 2, 6715683978146, 1]
    assert CheckStrategy(puzzle="monty-hall", strategy=picks).answer(shelf).exact.text == "2/3"


def test_a_story_that_loses_its_name_stays_on_offer_and_says_so(tmp_path):
    (file := tmp_path / "liar.py").write_text(LIAR)
    files = Files([file])
    files.shelf()
    file.write_text(LIAR.replace("story", "stroy") + "\n")
    with pytest.raises(InputError, match="nothing in the file is called story"):
        DescribeStory(puzzle="liar.py").answer(files.shelf())


@pytest.mark.slow
def test_a_search_that_is_too_large_is_not_settled(ask, monkeypatch):
    monkeypatch.setattr(routes()["stories/best"], "seconds", 10)
    found = ask("stories/best", puzzle="boxes")["answer"]
    assert not found["optimal"] and "--time-limit" not in str(found)


def test_monty_hall_is_played_solved_and_reopened_from_its_link(visit, press):
    page = visit("stories/monty-hall?seed=0")  # the car is behind door 1
    expect(page.locator(".known").first).to_contain_text("66.67%")
    expect(page.locator(".known").first).to_be_hidden()
    page.get_by_role("button", name="Door 0").dblclick()
    expect(page.locator(".caption")).to_contain_text("Stay, or change?")
    expect(page.locator(".board")).not_to_contain_text("car")
    page.get_by_role("button", name="Door 1").press("Enter")
    expect(page.locator(".caption")).to_contain_text("The team wins")
    expect(page.locator(".log")).to_contain_text("The warden hides the car behind door 1.")

    press(page, "stay.py")
    expect(page.locator(".worth")).to_contain_text("1/3")
    press(page, "Find the best possible")
    expect(page.locator(".best")).to_contain_text("Proved")
    expect(page.locator(".found")).to_be_visible()
    page.get_by_text("How is that known?").click()
    expect(page.locator(".report table").first).to_contain_text("at most")
    press(page, "Play this strategy")
    expect(page.locator(".worth")).to_contain_text("2/3")
    press(page, "Show a run that it loses")
    expect(page.locator(".caption")).to_contain_text("The team loses")
    page.reload()
    expect(page.locator(".caption")).to_contain_text("The team loses")
    page.get_by_label("Through the eyes of").select_option("Guest")
    press(page, "Next step")
    expect(page.locator(".log li")).to_have_text(["Guest chooses door 0."])


def test_the_squares_and_the_boxes_are_clicked_on_a_phone(visit, press):
    page = visit("stories/chessboard?seat=Bob&story.squares=16", width=375, has_touch=True)
    expect(page.locator("button.cell")).to_have_count(16)
    expect(page.locator(".cell.keyed, .cell.turned")).to_have_count(0)
    coin, square = (page.locator(part).first.bounding_box() for part in (".coin", ".cell"))
    assert coin["width"] == pytest.approx(coin["height"], abs=1) and coin["width"] > square["width"] / 2
    press(page, "Do as the strategy would")
    expect(page.locator(".cell.keyed.named")).to_have_count(1)

    page.goto(page.url.split("#")[0] + "#/stories/boxes?seed=0&strategy=at random")
    page.get_by_role("button", name="Box 99").tap()
    expect(page.locator(".cell b:not(:empty)")).to_have_count(1)
    expect(page.locator(".worth")).to_contain_text("An estimate, not exact")
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_a_served_story_is_offered_and_followed_as_it_is_saved(visit, folder, press):
    page = visit("")
    page.get_by_role("link", name="stay.py").click()
    page.get_by_role("link", name="Monty Hall").click()
    expect(page.locator(".worth")).to_contain_text("1/3")
    page.get_by_role("link", name="liar.py").click()
    press(page, "Find the best possible")
    expect(page.locator(".best")).to_contain_text("Best possible, without dice")
    expect(chosen(page)).to_contain_text("stay.py")
    press(page, "at random")
    expect(page.locator(".worth")).to_contain_text("1/2")

    page.get_by_role("link", name="number.py").click()
    expect(page.locator(".how")).to_contain_text("Name the <b>number</b>.")
    page.get_by_label("Your answer").fill("99999999999999999999")
    press(page, "Answer")
    expect(page.locator(".log")).to_contain_text("You answer 99999999999999999999 for “number”.")
    press(page, "Increase shift")
    expect(page.locator(".worth")).to_contain_text("2/5")
    (folder / "number.py").write_text(NUMBER.replace("[odds, 1, 1]", "[odds, 3, 1]"))
    expect(page.locator(".worth")).to_contain_text("2/3")
    changed = NUMBER.replace("shift=0", "shift=5") + "\ndef other(me):\n    return 1\n"
    (folder / "number.py").write_text(changed)
    expect(chosen(page)).to_have_text("number.py:low0%")
    expect(page.get_by_label("Shift", exact=True)).to_have_value("5")
    (folder / "number.py").write_text(NUMBER)
