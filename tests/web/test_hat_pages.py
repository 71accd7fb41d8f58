"""The hat games and the puzzle maker, in a real browser."""

import re
from fractions import Fraction

from playwright.sync_api import expect
from support.pages import chance

import hatlab


def hats_on(page):
    expect(page.locator(".player").first).to_be_visible()
    return "".join(page.locator(".hat-part text").all_text_contents())


def caption(page):
    return page.locator(".caption")


def test_change_a_hat_play_it_out_and_reopen_the_link(visit, press):
    page = visit("hats/ebert?hats=1,0,1")
    press(page, "Let them answer")
    expect(caption(page)).to_have_text("The team wins!1 right and 0 wrong.")
    press(page, "Player 1's hat: white")
    expect(caption(page)).to_have_text("The team loses.0 right and 3 wrong. Nobody may be wrong.")
    again = visit(page.url)
    expect(caption(again)).to_contain_text("The team loses.")
    assert hats_on(again) == "BBB"


def test_step_along_the_line_and_look_through_a_players_eyes(visit, press):
    page = visit("hats/line?sizes=players:4&strategy=parity&hats=0,1,1,1")
    press(page, "Next player")
    expect(caption(page)).to_contain_text("Player 0 says black.")
    press(page, "To the end")
    press(page, "See as player 1")
    expect(caption(page)).to_contain_text("They see 2 hats, and have heard 1 answer.")
    assert hats_on(page) == "??BB"
    expect(page.locator(".bubble")).to_have_count(2)


def test_take_a_seat_by_keyboard(visit):
    page = visit("hats/ebert?hats=1,0,1&seat=1")
    expect(caption(page)).to_contain_text("You are player 1.")
    assert hats_on(page) == "B?B"
    page.get_by_role("group", name="Your move").get_by_role("button", name="black").press("Enter")
    expect(caption(page)).to_contain_text("Your hat was white. The strategy's move was “white”.")
    expect(page.get_by_text("You have won 0 of 1 game")).to_be_visible()
    page.keyboard.press("Enter")
    expect(caption(page)).to_contain_text("You are player 1.")


def test_wait_in_a_seat_for_the_right_round(visit, press):
    page = visit("hats/timed?sizes=players:3&strategy=count-black&hats=1,1,0&seat=0")
    press(page, "wait")
    expect(page).to_have_url(re.compile("picks=2"))
    expect(caption(page)).to_contain_text("Round 2")
    page.get_by_role("group", name="Your move").get_by_role("button", name="black").click()
    expect(caption(page)).to_contain_text("The team wins!")


def test_hamming_crowds_its_wrong_guesses_into_the_deals_it_loses(visit, press):
    page = visit("hats/ebert?sizes=players:6&strategy=hamming")
    expect(chance(page)).to_have_text("3/4")
    press(page, "Increase players")
    expect(chance(page)).to_have_text("7/8")
    expect(page.get_by_text("112 of 128 deals won.")).to_be_visible()
    expect(page.locator(".deal.lost .pip.wrong")).to_have_count(112)
    press(page, "Show a deal that it loses")
    expect(caption(page)).to_contain_text("0 right and 7 wrong.")


def test_a_deal_that_arrives_late_does_not_outlive_a_resize(visit):
    page, held = visit("hats/ebert"), []
    assert len(hats_on(page)) == 3
    page.route("**/hats/describe", lambda route: held.append(route))
    page.evaluate("""() => ["Deal", "Increase players"].forEach(
        (key) => document.querySelector(`[data-key="${key}"]`).click())""")
    expect(page.get_by_role("progressbar").first).to_be_visible()
    held[0].continue_()
    expect(page.get_by_role("button", name="Player 3's hat")).to_be_visible()


def test_edit_the_table_and_ask_for_the_best(visit, press):
    page = visit("hats/ebert?strategy=one-guesses")
    expect(chance(page)).to_have_text("1/2")
    page.locator(".plan button").first.click()
    page.locator(".plan button", has_text="black").first.click()
    expect(chance(page)).to_have_text("3/8")
    press(page, "Find the best possible")
    expect(chance(page, "Best possible")).to_have_text("3/4")
    press(page, "Play this strategy")
    expect(chance(page)).to_have_text("3/4")


def test_a_long_search_shows_open_bounds_and_can_be_stopped(visit, press):
    page = visit("hats/ebert?sizes=players:5,colors:4&strategy=one-guesses&hats=0,0,0,0,0")
    expect(chance(page)).to_have_text("1/4")
    press(page, "Find the best possible")
    expect(page.get_by_text("Not settled: the best is at most")).to_be_visible()
    press(page, "Player 0's hat: 0")
    expect(page.get_by_role("button", name="Player 0's hat: 1")).to_be_visible()
    page.locator(".best").get_by_role("button", name="Stop").click()
    expect(page.get_by_text("Stopped.")).to_be_visible()
    expect(chance(page, "Best found so far")).to_be_visible()


def test_a_saved_file_reloads_even_after_a_mistake(visit, folder):
    page, file = visit("hats/ebert?strategy=mine.py"), folder / "mine.py"
    expect(chance(page)).to_have_text("1/2")
    original = file.read_text()
    try:
        file.write_text("def guess(me:\n")
        expect(page.get_by_role("alert").first).to_contain_text("line 1: this is not valid Python")
        file.write_text("def guess(me):\n    return 0\n")
        expect(chance(page)).to_have_text("1/8")
    finally:
        file.write_text(original)


def test_names_from_a_file_stay_text(visit, press):
    page = visit("")
    page.get_by_role("link", name="<i>Odd</i>").click()
    expect(page.get_by_role("heading", name="odd.toml", level=1)).to_be_visible()
    press(page, "Take a seat")
    expect(page.get_by_role("group", name="Your move")).to_contain_text("<img src=x>")
    expect(page.locator("main img")).to_have_count(0)


def test_make_solve_download_and_play_a_puzzle(visit, tmp_path, press):
    page = visit("make")
    press(page, "Decrease players")
    expect(page.locator(".player")).to_have_count(3)
    press(page, "Choose player 0")
    press(page, "Join or part players 0 and 2")
    expect(page.locator("pre")).to_contain_text("sight = [[1], [0, 2], [1]]")
    page.get_by_role("checkbox", name="Player 2 sees player 1").uncheck()
    expect(page.locator("pre")).to_contain_text("sight = [[1], [0, 2], []]")
    press(page, "Find the best possible")
    expect(chance(page, "Best possible")).to_have_text("7/9")
    with page.expect_download() as download:
        press(page, "Download puzzle.toml")
    download.value.save_as(tmp_path / "puzzle.toml")
    assert hatlab.solve(tmp_path / "puzzle.toml").lower == Fraction(7, 9)
    press(page, "Play this strategy")
    expect(chance(page)).to_have_text("7/9")
