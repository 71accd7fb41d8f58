"""What the pages about hat games are told, with no server between."""

from fractions import Fraction
from pathlib import Path

import pytest
from support.samples import SAMPLES

from hatlab import Game, InputError
from hatlab.games.page.best import without_advice
from hatlab.games.page.choice import packed
from hatlab.hats.page.choice import counting_argument
from hatlab.hats.search.saved import records
from hatlab.render.blocks import Paragraph, Span
from hatlab.search.words import where_the_rest_is
from hatlab.web.routes import routes
from hatlab.web.shelf import Files

CATALOGUE = Files([]).shelf()


def answer(path, shelf=CATALOGUE, **body):
    return routes()[f"hats/{path}"].model_validate(body).answer(shelf)


@pytest.mark.parametrize("puzzle", [item.name for item in CATALOGUE.listing().items if item.role == "hats"])
def test_every_catalogue_game_can_be_played_from_every_seat(puzzle):
    """With each strategy, and each first move. Later moves keep to that one."""
    sizes = {"players": min(3, answer("describe", puzzle=puzzle).players)}
    for strategy in answer("describe", puzzle=puzzle, params=sizes).strategies:
        for player in range(sizes["players"]):

            def play(*picks, player=player, strategy=strategy.name):
                seat = {"player": player, "picks": picks}
                return answer("play", puzzle=puzzle, params=sizes, strategy=strategy, seed=player, seat=seat)

            for pick, move in enumerate(play().choices):
                assert "(" not in move.words
                assert play(*[pick] * sizes["players"]).won is not None


def test_the_rules_say_what_a_newcomer_needs_and_follow_the_sizes():
    rules = " ".join(answer("describe", puzzle="rainbow", params={"players": 11}).how_to_play)
    for fact in ("11 players", "10 colours", "can repeat", "never see your own", "colour of your own hat"):
        assert fact in rules
    assert "repeat" not in answer("describe", puzzle={"players": 2, "supply": [1, 1]}).how_to_play[0]
    own = Files([Path(__file__).parents[2] / "examples/distinct_hats.py"]).shelf()
    rules = " ".join(answer("describe", own, puzzle="distinct_hats.py").how_to_play)
    assert "nobody may repeat" in rules and "hatlab" not in rules and "permutation" not in rules
    assert "all point at black" in answer("describe", puzzle="levine").how_to_play[0]


@pytest.mark.parametrize("name", ["construction", "functions", "one_way", "responses", "slices"])
def test_a_saved_result_is_played_on_its_own_puzzle_from_a_file_or_a_link(name):
    shelf, record = Files([SAMPLES / f"{name}.json"]).shelf(), records.read(SAMPLES / f"{name}.json")
    win = Fraction(record["lower"]) if record["kind"] == "solution" else 1
    for strategy in (f"{name}.json", {"plan": packed(record["strategy"])}):
        assert Fraction(answer("check", shelf, puzzle=f"{name}.json", strategy=strategy).exact.text) == win
    assert f"{name}.json" not in [item.name for item in answer("describe", shelf, puzzle="ebert").strategies]


@pytest.mark.parametrize("plan", ["", "é", packed({"form": "table"}), packed({"form": "lookup"})[:-8]])
def test_a_damaged_plan_is_refused(plan):
    with pytest.raises(InputError, match="damaged"):
        answer("play", puzzle="ebert", strategy={"plan": plan})


@pytest.mark.parametrize("first", ["guess", "bold"])
def test_a_strategy_keeps_its_name_when_its_file_gains_another(tmp_path, first):
    (file := tmp_path / "own.py").write_text(f"def {first}(me):\n    return 0\n")
    files = Files([file])
    file.write_text(f"def shy(me):\n    return None if me.index else {first}(me)\n{file.read_text()}")
    names = [item.name for item in answer("describe", files.shelf(), puzzle="ebert").strategies]
    assert names[-2:] == ["own.py:shy", f"own.py:{first}"]
    assert answer("check", files.shelf(), puzzle="ebert", strategy="own.py").exact.text == "1/8"


def test_a_request_sets_numbers_and_flags_but_never_text(folder):
    asked = {"shelf": Files([folder / "grows.py"]).shelf(), "puzzle": "ebert", "strategy": "grows.py"}
    assert [control.kind for control in answer("strategy", **asked).parameters] == [
        "whole",
        "choice",
        "fixed",
    ]
    assert answer("check", **asked, strategy_params={"seat": "3", "gone": "1"}).exact.text == "0"
    with pytest.raises(InputError, match="only in its file"):
        answer("check", **asked, strategy_params={"path": "notes.txt"})


@pytest.mark.slow
def test_a_game_too_large_to_count_gets_an_estimate_and_a_lost_deal(tmp_path):
    (file := tmp_path / "crc.py").write_text(
        "import zlib\n\ndef guess(me):\n    return zlib.crc32(bytes(me.sees.values())) % me.colors\n"
    )
    sizes = {"players": 12, "colors": 12}
    chosen = {"shelf": Files([file]).shelf(), "puzzle": "rainbow", "params": sizes, "strategy": "crc.py"}
    score = answer("check", **chosen)
    assert score.exact is None and score.estimate.interval
    assert answer("play", **chosen, **score.details.loss).won is False


def test_a_game_in_which_all_must_guess_is_not_offered_the_logician_and_plays_at_random():
    assert answer("describe", puzzle={"players": 2}).strategies == []
    assert answer("check", puzzle={"players": 2}).exact.text == "3/4"


@pytest.mark.parametrize(
    ("rules", "table", "why", "missed"),
    [
        (
            {"passing": True, "min_right": 2},
            [0, 0, 2, 2],
            "All must be right, and player 1 never guessed.",
            [1],
        ),
        ({"passing": True}, [2, 2, 2, 2], "At least 1 must be right, and nobody guessed.", [0, 1]),
        ({"passing": True, "max_wrong": 0}, [1, 1, 2, 2], "Nobody may be wrong.", []),
        ({"max_right": 1}, [0, 0, 0, 0], "At most 1 may be right.", []),
    ],
)
def test_a_lost_game_says_which_rule_was_broken(rules, table, why, missed):
    run = answer("play", puzzle={"players": 2, **rules}, strategy=table, hats=[0, 0])
    assert (run.won, run.why_lost, run.missed) == (False, why, missed)


def test_a_count_is_told_only_where_it_gives_the_bound():
    ebert = Game(players=3, passing=True, max_wrong=0)
    assert "every 3 wins there must be at least 1 loss" in counting_argument(
        ebert, "crowding", Fraction(3, 4)
    )
    assert "at most 3 of those" in counting_argument(Game(players=3, colors=4), "counting", Fraction(3, 4))
    assert counting_argument(ebert, "crowding", Fraction(5, 8)) is None
    assert counting_argument(ebert.replace(weights=[1, 2]), "crowding", Fraction(3, 4)) is None


def test_a_page_gives_no_advice_about_the_command_line():
    blocks = [
        where_the_rest_is(None, "--out FILE saves it."),
        Paragraph(Span("A longer --time-limit", "quiet")),
    ]
    assert [block.words.text for block in without_advice(blocks)] == [
        "The whole strategy is too long to show here."
    ]
