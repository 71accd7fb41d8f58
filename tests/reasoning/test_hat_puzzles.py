import json
from fractions import Fraction

import pytest
from support.logicians import deduce

import hatlab
from hatlab import Game, InputError, LimitError, logician
from hatlab.commands.opening import open_puzzle
from hatlab.core.puzzle import Settings
from hatlab.hats.rules.view import view_of

WALL = Game(players=4, supply=[2, 2], sight=[[1, 2], [2], [], []], turns="rounds")


def words(result):
    return " ".join(str(result).replace("│", " ").split())


@pytest.mark.parametrize(
    ("puzzle", "hats", "knows"),
    [
        ("raised-hands", "red,red,red", (2, 2, 2)),
        ("raised-hands", "red,red,blue", (1, 1, 2)),
        ("raised-hands", "blue,red,blue", (1, 1, 1)),
        ("raised-hands", "blue,blue,blue", (1, 1, 1)),
        ("muddy-children", "muddy,clean,muddy", (2, 3, 2)),
        ("wise-men", "black,white,white", (1, 1, 1)),
        ("wise-men", "black,black,black", (None, None, 1)),
        (WALL, "black,white,white,black", (1, 2, 2, 2)),
        (WALL, "black,white,black,white", (None, 2, 3, None)),
    ],
)
def test_known_deals(puzzle, hats, knows):
    assert deduce(puzzle, hats).knows == knows


def test_asked_in_order_the_second_of_three_reds_wins():
    assert deduce("raised-hands", "red*3", params={"turns": "in-order"}).winners == (1,)


def test_a_hundred_muddy_children_with_every_reason():
    result = deduce("muddy-children", "muddy*60,clean*40", 100, why=True)
    assert result.knows == (60,) * 60 + (61,) * 40
    chain = [each for each in result.explanations if each.color == 1]
    assert [each.round for each in chain] == list(range(60, 0, -1))
    assert "If mine were clean, none would be muddy, but at least one is." in words(result)
    assert json.loads(json.dumps(result.to_dict()))["deals"] == str(2**100 - 1)


def test_never_is_told_from_not_in_time():
    untold = deduce("muddy-children", "muddy*3", params={"at_least": [0, 0]})
    hurried = deduce("muddy-children", "muddy*3", params={"rounds": 2})
    assert untold.knows == hurried.knows == untold.later == (None,) * 3
    assert hurried.later == (3, 3, 3)
    assert "Nobody will ever know" in words(untold)
    assert "ever" not in words(hurried).replace("every", "")
    assert not deduce("muddy-children", params={"rounds": 2}).settled


def test_reasons_unfold_level_by_level():
    outer = "If mine were blue, player 1 would have known in round 1, but stayed silent."
    inner = "If mine were blue, player 2's hand would have stayed down, but it went up."
    folded, unfolded = (deduce("raised-hands", "red*3", player=0, depth=depth) for depth in (1, 2))
    assert outer in words(folded) and inner not in words(folded)
    assert outer in words(unfolded) and inner in words(unfolded)
    [ground] = folded.explanations[-1].grounds
    [opened] = deduce("raised-hands", ground.hats, player=ground.player, round=ground.round).explanations
    assert [each.text for each in opened.grounds] == [inner]


def test_a_round_long_after_the_last_change_can_be_explained():
    [silence] = deduce(WALL, "black,white,black,white", params={"rounds": 9}, player=3, round=9).explanations
    assert (silence.round, silence.twin) == (9, (0, 0, 1, 1))


def test_a_long_line_takes_earlier_speakers_at_their_word():
    game = Game(players=20, supply=[10, 10], sight="line", turns="in-order")
    [explanation] = deduce(game, [0, 1] * 10, player=15).explanations
    [ground] = explanation.grounds
    assert (ground.player, ground.hats[:14]) == (14, (0, 1) * 7)
    assert ground.text.startswith("Given the colours that I have heard")


def test_a_game_with_its_own_weight():
    def neighbours(hats):
        return abs(hats[0] - hats[1]) == 1

    game = Game(players=2, colors=12, weight=neighbours, turns="rounds", rounds=12)
    assert deduce(game, [3, 4]).knows == (5, 4)


def test_all_deals_of_thirty_children():
    result = deduce("muddy-children", players=30)
    assert result.everybody.chance == 1
    assert [word.share.deals for word in result.first][:3] == [30, 435, 4060]


def test_wise_men_are_weighed_by_the_supply():
    assert [odds.first for odds in deduce("wise-men").players] == [Fraction(n, 10) for n in (1, 3, 6)]


def test_a_logician_stays_silent_after_an_impossible_history():
    game = open_puzzle("muddy-children").settle(Settings())[0]
    assert logician(view_of(game, 0, (1, 1, 1), [{1: 1}])) is None


@pytest.mark.parametrize("method", ["table", "symbolic"])
def test_logicians_keep_the_rule_on_passing(method):
    game = Game(players=3, supply=[2, 3], sight="line", turns="in-order", min_right=2)
    assert hatlab.check(game.replace(passing=True), "logician", method=method).win == Fraction(2, 5)
    for strict in (game, Game(players=3, supply=[2, 2], max_wrong=0)):
        with pytest.raises(InputError, match="no passing"):
            hatlab.check(strict, "logician", method=method)
    assert hatlab.check(Game(players=3, supply=[2, 1], min_right=3), "logician", method=method).win == 1


@pytest.mark.parametrize(
    ("puzzle", "options", "message"),
    [
        ("wise-men", {"hats": "white*3"}, "supply has 2"),
        ("muddy-children", {"hats": "clean*3"}, "at_least"),
        ("raised-hands", {"hats": "red,rde,red"}, "unknown colour 'rde'"),
        ("raised-hands", {"hats": "red*3", "player": 3}, "player must be a whole number from 0 to 2"),
        ("raised-hands", {"hats": "red*3", "round": 3}, "everyone has spoken"),
        ("raised-hands", {"hats": "red*3", "depth": 0}, "depth must be"),
        ("raised-hands", {"why": True}, "name it with --hats"),
        ("cheryl", {"hats": "red"}, "does not apply to deduce on a dialogue"),
    ],
)
def test_bad_questions(puzzle, options, message):
    with pytest.raises(InputError, match=message):
        deduce(puzzle, **options)


def test_too_many_players_are_refused():
    with pytest.raises(LimitError, match="too many players"):
        deduce("muddy-children", players=5000)


@pytest.mark.parametrize(
    ("puzzle", "hats", "players", "shown"),
    [
        ("raised-hands", "red*3", None, "4 deals"),
        ("muddy-children", "muddy*9", 9, "round 9"),
        ("wise-men", None, None, "player 2's turn"),
        ("muddy-children", None, 9, "the rules"),
    ],
)
def test_pictures(puzzle, hats, players, shown):
    [axes] = deduce(puzzle, hats, players).plot().axes
    assert any(shown in label.get_text() for label in axes.get_xticklabels() + axes.get_yticklabels())


def test_the_command(cli, tmp_path):
    answer = cli("deduce raised-hands --hats red,red,blue --why --json --plot deals.svg").json
    assert (answer["kind"], answer["knows"], answer["winners"]) == ("deduction", [1, 1, 2], [0, 1])
    assert (tmp_path / "deals.svg").read_text().startswith("<?xml")


def test_logicians_are_refused_a_game_that_cannot_judge_their_silence():
    with pytest.raises(hatlab.InputError, match="None"):
        hatlab.check("levine", "logician")
