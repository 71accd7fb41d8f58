"""What the pages about hat games keep, as the user clicks quickly, moves about and saves files."""

import itertools

import pytest
from playwright.sync_api import expect
from support.pages import chance, chosen


def control(page, name):
    return page.get_by_role("button", name=name).first


def press_at_once(page, *keys):
    """With no time for an answer in between."""
    page.evaluate("keys => keys.forEach(key => document.querySelector(`[data-key='${key}']`).click())", keys)


@pytest.fixture
def save(folder):
    before = {}

    def write(name, change):
        text = (folder / name).read_text()
        before.setdefault(name, text)
        (folder / name).write_text(change(text))

    yield write
    for name, text in before.items():
        (folder / name).write_text(text)


def test_your_strategy_and_your_table_outlast_other_choices_and_a_save(visit, save):
    page = visit("")
    page.get_by_role("link", name="grows.py").click()
    page.get_by_role("link", name="Guess or pass").click()
    expect(chance(page)).to_have_text("1/2")
    page.locator(".plan button").first.click()
    expect(chosen(page)).to_contain_text("your table")
    save("grows.py", lambda text: f"{text}\ndef second(me):\n    return 1\n")
    expect(page.locator(".notice")).to_contain_text("“grows.py:first” is played again")
    expect(control(page, "grows.py:second")).to_be_visible()
    page.get_by_role("group", name="All in").get_by_role("button", name="yes").click()
    expect(chance(page)).to_have_text("1/8")
    control(page, "Increase players").click()
    page.get_by_role("link", name="your table for 3 players").click()
    expect(chosen(page)).to_contain_text("your table")
    control(page, "grows.py:second").click()
    expect(control(page, "your table")).to_be_visible()
    page.get_by_role("link", name="The line").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("The line")
    expect(chosen(page)).to_contain_text("grows.py:second")


def test_the_page_follows_a_puzzles_file(visit, save):
    page = visit("hats/three.toml?strategy=gone.py&sizes=players:2&hats=0,1")
    expect(page.locator(".notice")).to_contain_text("“gone.py” is not on offer")
    expect(page.get_by_role("button", name="'s hat")).to_have_count(2)
    save("three.toml", lambda text: text.replace("3", "4"))
    expect(page.get_by_role("button", name="'s hat")).to_have_count(4)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_saved_result_opens_from_its_tile_and_every_click_counts_once(visit):
    page = visit("")
    page.get_by_role("link", name="saved.json").click()
    expect(chance(page)).to_have_text("5/9")
    control(page, "Let them answer").dblclick()
    expect(page.locator(".caption")).to_contain_text("The team")

    page = visit("hats/rainbow?sizes=players:2,colors:2")
    control(page, "white").click()
    expect(page.locator(".caption")).to_contain_text("Your hat was")
    control(page, "Play again").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert "picks=0" in page.url

    players = page.get_by_role("group", name="Players", exact=True)
    players.get_by_role("button", name="Increase").hover()
    page.mouse.down()
    press_at_once(page, "Increase players", "Increase players")
    page.mouse.up()
    expect(page.locator(".player")).to_have_count(5)


def test_the_form_keeps_every_press_and_takes_back_what_is_refused(visit):
    page = visit('make?rules={"players":4,"colors":3,"max_wrong":4,"sight":[[],[],[],[]],"supply":[3,3,3]}')
    file, players = page.locator("pre"), page.get_by_role("group", name="Players", exact=True)
    expect(file).to_contain_text("players = 4")
    press_at_once(page, "Decrease players", "0 sees 1", "0 sees 2")
    expect(file).to_contain_text("sight = [[1, 2], [], []]")
    expect(file).to_contain_text("max_wrong = 3")
    press_at_once(page, *["Increase players"] * 7)
    expect(page.get_by_role("alert")).to_contain_text("the stock has 9 hats, too few for 10 players")
    expect(players).to_contain_text("9")
    page.get_by_role("checkbox", name="Player 1 sees player 0").check()
    expect(file).to_contain_text("sight = [[1, 2], [0], [],")
    for typed in ("-1", "1.5"):
        page.get_by_label("Colour 0").fill(typed)
        page.keyboard.press("Tab")
        expect(page.locator(".number-box").first).to_have_text("Type a whole number from 0 to 99.")


def test_the_form_undoes_a_change_and_plays_a_number_that_was_just_typed(visit):
    page = visit('make?rules={"players":3,"supply":[2,2],"sight":[[1],[2],[]]}')
    for name, text in [("A line", '"line"'), ("Undo", "[[1], [2], []]")]:
        control(page, name).click()
        expect(page.locator("pre")).to_contain_text(text)
    page.get_by_label("Colour 0").fill("5")
    page.get_by_role("link", name="Play it").click()
    expect(page.locator(".how")).to_contain_text("5 white")
    control(page, "Take a seat").click()
    expect(page.locator(".choice").first).to_be_focused()
    page.get_by_role("link", name="Make", exact=True).click()
    expect(page.locator("pre")).to_contain_text("[5, 2]")


def test_what_was_found_is_played_even_if_too_large_for_a_table_and_is_there_on_return(visit):
    page = visit('make?rules={"players":4,"colors":4}')
    control(page, "Find the best possible").click()
    expect(chance(page, "Best possible")).to_have_text("1")
    page.get_by_role("link", name="Play it").click()
    expect(chance(page)).to_have_text("1")
    page.go_back()
    expect(page.locator("pre")).to_be_visible()
    expect(chance(page, "Best possible")).to_have_text("1")


@pytest.mark.parametrize("width", [375, 1280])
def test_no_two_players_in_a_ring_overlap(visit, width):
    boxes = visit("", width=width).evaluate("""async () => {
        const { stage } = await import("./js/draw/stage.js");
        const card = document.querySelector("main").appendChild(document.createElement("section"));
        card.className = "card";
        return Array.from({ length: 18 }, (_, more) => {
            const [players, colors] = [3 + more, [{ name: "0", mark: "0", ink: "#000000" }]];
            const game = { players, colors, sight: "cycle", sees: Array(players).fill([]) };
            card.replaceChildren(stage(game, () => ({ hat: 0, says: "pass" })));
            const box = (part) => part.getBoundingClientRect().toJSON();
            const parts = (player) => [...player.querySelectorAll("svg, .bubble")].map(box);
            return [...card.querySelectorAll(".player")].map(parts);
        });
    }""")

    def overlap(one, other):
        sides = (("left", "right"), ("top", "bottom"))
        return all(min(one[high], other[high]) - max(one[low], other[low]) > 3 for low, high in sides)

    def is_crowded(ring):
        pairs = itertools.combinations(ring, 2)
        return any(overlap(*parts) for players in pairs for parts in itertools.product(*players))

    assert [len(ring) for ring in boxes if is_crowded(ring)] == []
