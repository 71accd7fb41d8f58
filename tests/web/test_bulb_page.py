"""Rooms in a real browser: the race, the run and the controls."""

import json
import re
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

import hatlab

COUNTER = (Path(__file__).parents[2] / "examples/counter.py").read_text()
SERVED = {
    "early.py": COUNTER.replace("players - 1", "players - 2"),
    "reckless.py": COUNTER.replace("players - 1", "players // 20"),
    "typo.py": COUNTER.replace("if light:", "if lihgt:"),
    "three.toml": 'kind = "bulb"\nplayers = 500\nswitches = 3\n',
    "forced.toml": 'kind = "bulb"\nplayers = 4\nswitches = 2\nflips = 1\nclock = false\n',
    "plain.toml": 'kind = "bulb"\nplayers = 4\n',
    "stripes.py": (
        "from hatlab import DECLARE, Param, Prisoner\n\n"
        "class Stripes(Prisoner):\n"
        "    pattern: tuple[int, ...] = Param((5, 2))\n"
        "    dark: bool = Param(False)\n\n"
        "    def visit(self, light, day, players):\n"
        "        if day == 4:\n"
        "            return DECLARE\n"
        "        return 0 if self.dark else self.pattern[(day - 1) % len(self.pattern)]\n"
    ),
}


def answer(address, path, **body):
    reply = httpx.post(f"{address}api/bulb/{path}", json=body, timeout=60, trust_env=False)
    return json.loads(reply.text.splitlines()[-1])["answer"]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).first


def lane(page, name):
    return page.get_by_role("group", name=name, exact=True)


def test_an_unsafe_lane_has_no_time_and_a_broken_one_fails_alone(visit, folder):
    page = visit('bulb?players=100&seed=1&race=["collector","reckless.py","typo.py"]')
    page.route(
        "**/bulb/race", lambda route: route.continue_(post_data=route.request.post_data_json | {"trials": 5})
    )
    button(page, "early.py").click()
    expect(page.get_by_text("Prisoner 0 turns the light off and counts.")).to_be_visible()
    button(page, "Start the race").press("Enter")
    for name, how in (("early.py", "A warden kept one"), ("reckless.py", "Even with random visits")):
        expect(lane(page, name).locator(".figures")).to_have_text("Unsafe")
        expect(lane(page, name)).to_contain_text(how)
        assert not re.search(r"\d", lane(page, name).inner_text())
        expect(lane(page, name).locator("svg")).to_have_count(0)
    expect(lane(page, "typo.py").get_by_role("alert")).to_contain_text("lihgt")
    expect(lane(page, "collector").locator(".bars")).to_be_visible()
    expect(button(page, "Start the race")).to_be_focused()
    expect(page.get_by_role("link", name="Two switches")).to_have_attribute("href", re.compile("early.py"))

    expect(lane(page, "collector")).to_contain_text("10,417.74 days · the exact mean")
    (folder / "early.py").write_text(SERVED["early.py"] + "\n")
    expect(lane(page, "early.py")).to_contain_text("from before a file was saved")
    expect(lane(page, "collector")).to_contain_text("10,417.74 days")
    expect(page.locator(".lane[aria-busy]")).to_have_count(0)


@pytest.mark.slow
def test_the_race_is_compare(address):
    options = {"players": 4, "seed": 3, "trials": 50}
    protocols = [{"name": "windows", "params": {"width": 2}}]
    compared = hatlab.compare("bulb", ["windows"], params={"width": 2}, **options)
    assert (
        answer(address, "race", puzzle="bulb", protocols=protocols, **options)
        == compared.to_dict()["results"]
    )


def test_figures_stay_until_start_and_make_a_curve(visit):
    page = visit('bulb?players=100&seed=1&race=["windows"]', has_touch=True)
    asked = []

    def in_brief(route):
        """Each race has a few trials, and the first runs out of time."""
        asked.append(route.request.post_data_json)
        reply = route.fetch(post_data=asked[-1] | {"trials": 2})
        [result] = json.loads(reply.text().splitlines()[-1])["answer"]
        route.fulfill(json={"answer": [result | {"trials_wanted": 9 if len(asked) == 1 else 2}]})

    page.route("**/bulb/race", in_brief)
    page.route("**/bulb/prove", lambda route: route.fulfill(json={"answer": {}}))
    windows = lane(page, "windows")
    button(page, "Start the race").click()
    expect(windows).to_contain_text("Its time ran out after 2 of 9 runs")
    button(page, "Go on").click()
    expect(button(page, "Start the race")).to_be_enabled()
    figures = windows.locator(".figures").inner_text()

    slider, box = (windows.get_by_role(role, name="Days in a window") for role in ("slider", "spinbutton"))
    slider.focus()
    for key in ["ArrowRight"] * 5 + ["ArrowLeft"] * 5:
        page.keyboard.press(key)
    expect(box).to_have_value("525")
    box.fill("301")
    box.press("Enter")
    expect(windows).to_contain_text("This is with “Days in a window” at 525.")
    assert windows.locator(".figures").inner_text() == figures
    box.fill("302")
    button(page, "Start the race").tap()
    expect(windows.locator(".curve i")).to_have_count(2)
    sent = [(each["minutes"], each["protocols"][0]["params"]) for each in asked]
    assert sent == [(1, {}), (4, {}), (1, {"width": 302})]

    page.route("**/bulb/race", lambda route: None)
    button(page, "Start the race").click()
    button(page, "Stop").click()
    expect(windows).to_contain_text("It was stopped")
    expect(button(page, "Go on")).to_be_enabled()


def test_a_race_stops_only_what_has_changed_and_keeps_its_figures(visit, folder):
    page = visit('bulb?players=4&race=["collector","snowball","windows"]')
    held, dropped = {}, []
    page.route(
        "**/bulb/race",
        lambda route: held.update({route.request.post_data_json["protocols"][0]["name"]: route}),
    )
    page.route("**/bulb/prove", lambda route: route.fulfill(body=""))  # as from a server that has stopped
    page.on(
        "requestfailed",
        lambda it: it.url.endswith("race") and dropped.append(it.post_data_json["protocols"][0]["name"]),
    )
    button(page, "Start the race").click()
    page.get_by_role("group", name="In the race").get_by_role("button", name="windows").click()

    page.evaluate("document.querySelector('h1').id = 'old'")
    saved = next(folder.glob("*.py"))
    saved.write_text(saved.read_text() + "\n")
    expect(page.locator("#old")).to_have_count(0)
    expect(lane(page, "snowball").get_by_role("progressbar")).to_be_visible()
    assert dropped == ["windows"]

    route = held["collector"]
    route.fulfill(response=route.fetch(post_data=route.request.post_data_json | {"trials": 2}))
    expect(lane(page, "collector")).to_contain_text("The server does not answer")
    page.reload()
    expect(lane(page, "collector").locator(".figures")).to_contain_text("2 runs")


def test_the_best_protocol_is_found_watched_and_raced(visit):
    page = visit("bulb?players=20&race=[]")
    page.route(
        "**/bulb/race", lambda route: route.continue_(post_data=route.request.post_data_json | {"trials": 20})
    )
    for name in ("Try 3 prisoners", "Find the best protocol"):
        button(page, name).click()
    expect(page.locator(".best")).to_contain_text("Proved: no protocol does better")
    expect(page.locator(".found")).to_contain_text("declare")
    for name in ("Watch and race it", "Start the race"):
        button(page, name).click()
    expect(lane(page, "best found")).to_contain_text("5.5 days")
    expect(page.locator(".memory dt")).to_have_text("memory")


def test_a_run_takes_drags_and_clicks_while_it_plays(visit):
    days = hatlab.play("bulb", "collector", players=10, seed=1).days
    page = visit("bulb?seed=1", has_touch=True)
    box = page.locator(".nights").bounding_box()

    def at(share):
        return {"x": box["x"] + share * box["width"], "y": box["y"] + 5}

    page.mouse.move(**at(0.1))
    page.mouse.down()
    page.mouse.move(**at(40 / days), steps=3)
    page.mouse.up()
    expect(page).to_have_url(re.compile("day=40"))
    touch = page.context.new_cdp_session(page)
    for kind, points in (("Start", [at(0.9)]), ("Move", [at(0.5)]), ("Move", [at(9 / days)]), ("End", [])):
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(page).to_have_url(re.compile("day=9$"))

    button(page, "Play").click()
    page.get_by_role("button", name="Prisoner 7 has").click(delay=250)
    expect(page.get_by_role("button", name="Prisoner 7 has")).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_text("Prisoner 7 remembers")).to_be_visible()

    page.get_by_role("slider", name="Prisoners", exact=True).focus()
    for _ in range(6):
        page.keyboard.press("ArrowRight")
    expect(page.locator(".inmate")).to_have_count(16)
    ink = page.locator("body").evaluate("body => getComputedStyle(body).color")
    for title in page.locator(".lane h3").all():
        expect(title).to_have_css("color", ink)


def test_rooms_show_their_switches_and_parameters_get_controls(visit):
    page = visit("bulb/two-switches?seed=1&day=1&players=3")
    expect(page.locator(".switch")).to_have_count(2)
    expect(page.locator(".caption")).to_contain_text(re.compile(r"turns switch \d o(n|ff)\."))
    expect(button(page, "collector")).to_have_count(0)

    page.evaluate("location.hash = '#/bulb/three.toml?strategy=gone.py'")
    expect(page.locator(".notice")).to_contain_text(re.compile("at most 100 prisoners.*not 500.*“gone.py”"))
    button(page, "stripes.py").click()
    expect(page.locator(".nights")).to_have_count(3)
    pattern = page.get_by_role("textbox", name="Pattern").first

    def first_day(words):
        expect(page.locator(".task[aria-busy]")).to_have_count(0)
        button(page, "Next day").click()
        expect(page.locator(".caption")).to_contain_text(words)

    first_day("turns switch 0 on and switch 2 on.")
    pattern.fill("[2]")
    pattern.press("Enter")
    expect(page.get_by_text("Before the first day")).to_be_visible()
    first_day("turns switch 1 on.")
    expect(
        page.get_by_role("img", name="Switch 0 is off, switch 1 is on and switch 2 is off")
    ).to_be_visible()
    button(page, "yes").click()
    first_day("leaves the switches alone.")


@pytest.mark.parametrize(
    ("name", "proved"),
    [
        ("early.py", (False, None)),
        ("collector", (True, pytest.approx(10_417.7378))),
        ("groups", (None, None)),
    ],
)
def test_a_short_search_says_only_what_it_has_settled(address, name, proved):
    found = answer(address, "prove", puzzle="bulb", protocol={"name": name})
    assert (found["safe"], found["mean"]) == proved


def test_a_users_room_is_offered_the_built_in_protocols_that_suit_it(address):
    def built_in(puzzle):
        offered = answer(address, "describe", puzzle=puzzle)["protocols"]
        return [each["item"]["name"] for each in offered if each["item"]["built_in"]]

    assert built_in("forced.toml") == ["count-twice"]
    assert {*built_in("plain.toml")} == {*built_in("bulb"), *built_in("small-bulb")}
    assert answer(address, "run", puzzle="forced.toml", protocol={"name": "count-twice"})["story"]["won"]
