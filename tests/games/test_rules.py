"""The search for a short rule."""

import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.examples import examples

import hatlab
from hatlab.core.story import Story
from hatlab.games.solve.plans import rule_strategy
from hatlab.hats.search.playable import PlayableHats
from hatlab.runtime.errors import InputError
from hatlab.stories.search.playable import PlayableStory
from hatlab.synthesis import terms
from hatlab.synthesis.python import function_of, source_of
from hatlab.synthesis.samples import PlainRuns, Trees, shrunken, survey
from hatlab.synthesis.search import ROUNDS, RuleSearch
from hatlab.synthesis.terms import sentence_of


def line_in_words(warden, *, players=30):
    colours = ["red", "blue"]
    hats = [warden.pick(colours) for _ in range(players)]
    right = 0
    for player in range(players):
        warden.tell(player, ahead=hats[player + 1 :])
        call = warden.ask(player, "colour", colours)
        warden.tell(range(player + 1, players), call=call)
        right += call == hats[player]
    return right


def pairs_from_one(warden, *, prisoners=4):
    hats = {each: warden.pick(range(1, prisoners + 1)) for each in range(1, prisoners + 1)}
    for each in hats:
        warden.tell(each, others=[pair for pair in hats.items() if pair[0] != each])
    return any([warden.ask(each, "number", range(1, prisoners + 1)) == hats[each] for each in hats])  # noqa: C419


def passing_by_word(warden):
    hats = [warden.pick(["red", "blue"]) for _ in range(3)]
    for player in range(3):
        warden.tell(player, sees={other: hat for other, hat in enumerate(hats) if other != player})
    said = [warden.ask(player, "hat", ["red", "blue", "pass"]) for player in range(3)]
    return {word == hat for word, hat in zip(said, hats, strict=True) if word != "pass"} == {True}


def boxes(warden, *, players=40):
    assert 1 / (players - 2)  # a story that breaks at one small size
    inside = warden.shuffle(range(players))
    for prisoner in range(players):
        for _ in range(players // 2):
            found = inside[warden.ask(prisoner, "box", range(players))]
            warden.tell(prisoner, found=found)
            if found == prisoner:
                break
        else:
            return False
    return True


def board(warden, *, squares=16):
    coins = [warden.pick([0, 1]) for _ in range(squares)]
    key = warden.pick(range(squares))
    warden.tell("first", coins=coins, key=key)
    coins[warden.ask("first", "turn", range(squares))] ^= 1
    warden.tell("second", coins=coins)
    return warden.ask("second", "square", range(squares)) == key


def playable(story, **params):
    return PlayableStory(Story(story, params=params))


GAMES = [
    lambda: playable(line_in_words, players=3),
    lambda: playable(pairs_from_one, prisoners=3),
    lambda: playable(passing_by_word),
    lambda: playable(board, squares=4),
    lambda: PlayableHats(hatlab.Game(players=3, colors=2, turns="rounds", rounds=2, min_right="all"), "win"),
    lambda: PlayableHats(hatlab.Game(players=3, colors=3, sight="line", turns="in-order"), "expected-right"),
]


@pytest.mark.hypothesis
@pytest.mark.parametrize("make", GAMES)
def test_candidates_score_on_trees_as_their_python_does_in_play(make):
    surveyed = survey(make(), 0)
    search = RuleSearch([surveyed], 0)
    trees, plays, expressions = (
        Trees(surveyed, 0, search.features),
        PlainRuns(surveyed, 0),
        search.expressions,
    )
    trees.grow(2_000, 10)
    answers = expressions.answers(expressions.views, 2_000)
    conditions = expressions.conditions(expressions.views)

    @examples(30)
    @given(st.lists(st.integers(0, 10**6), min_size=3, max_size=3))
    def agree(ranks):
        banks = (conditions, answers, answers)
        rows = [bank[rank % len(bank), None] for bank, rank in zip(banks, ranks, strict=True)]
        candidate = search.leaders[0].replaced(0, rows, 1)
        rule, runs = expressions.rule(candidate), range(trees.runs)
        assert np.array_equal(trees.scores(candidate, runs), plays.scores([function_of(rule)], runs))
        assert terms.read(json.loads(json.dumps(rule))) == rule
        assert sentence_of(rule).startswith("If ")

    assert trees.runs == 10
    agree()


def best_rule(*games, rounds=1):
    search = RuleSearch([survey(each, 0) for each in games], 0)
    return [winners for effort in ROUNDS[:rounds] for winners in search.round(effort) if winners][-1][0]


@pytest.mark.parametrize(
    ("story", "sizes", "rounds", "value"),
    [
        (pairs_from_one, [{"prisoners": 2}, {"prisoners": 3}, {"prisoners": 4}], 1, 1),
        pytest.param(passing_by_word, [{}], 2, Fraction(3, 4), marks=pytest.mark.slow),
    ],
)
def test_the_grammar_reads_pairs_mappings_words_and_passes(story, sizes, rounds, value):
    rule = best_rule(*(playable(story, **each) for each in sizes), rounds=rounds)
    assert hatlab.check(story, function_of(rule, readable=True)).win == value


def test_the_same_seed_gives_the_same_rule():
    assert best_rule(playable(line_in_words, players=4)) == best_rule(playable(line_in_words, players=4))


@pytest.mark.parametrize(
    ("params", "sizes"),
    [
        ({"players": 100, "tries": 50}, [(2, 1), (3, 1), (4, 2), (6, 3), (8, 4)]),
        ({"squares": 64, "hostile": True}, [(2,), (3,), (4,), (8,), (16,)]),
        ({"players": 10, "hats": 11}, [(2, 3), (4, 5), (6, 7), (8, 9)]),
        ({"bottles": 1000, "testers": 10}, [(2, 1), (3, 2), (4, 2), (6, 3), (8, 3)]),
        ({"players": 2, "name": "x"}, []),
    ],
)
def test_smaller_sizes_keep_the_kind_of_the_size_asked(params, sizes):
    assert [tuple(each.values()) for each in shrunken(params)] == sizes


@pytest.mark.parametrize(
    "data",
    [["eval", "1"], ["say"], ["say", 1.5], ["say", ["field", ["index"], "__class__"]], [], {"say": 1}],
)
def test_a_saved_rule_holds_only_the_language_of_rules(data):
    with pytest.raises(InputError, match="no part of a rule"):
        terms.read(data)


@pytest.mark.parametrize("rule", [["if", 1, 2, 3], ["say", ["count", 5, 1]], ["index"]])
def test_a_damaged_rule_is_refused(rule):
    with pytest.raises(InputError, match="rule"):
        rule_strategy({"form": "rule", "rule": rule})


def test_a_facts_name_stays_text_in_the_source():
    name = 'a"]\nimport os  # {0}'
    guess = function_of(("remainder", ("told", name), ("options",)))
    assert guess(hatlab.StoryView(0, {}, [(name, 5)], "q", range(3))) == 2
    assert "\nimport" not in source_of(("remainder", ("told", name), ("options",)))


@pytest.mark.slow
def test_a_long_line_gets_its_rule_and_is_proved_by_the_first_guess(tmp_path):
    found = hatlab.solve(line_in_words, out=tmp_path / "rule.py")
    assert (found.lower, found.optimal, found.estimate) == (Fraction(59, 2), True, None)
    assert found.rule in (tmp_path / "rule.py").read_text()
    assert hatlab.check(line_in_words, tmp_path / "rule.py", players=9).expected_score == Fraction(17, 2)


@pytest.mark.slow
def test_an_estimate_is_kept_apart_from_the_bounds():
    found = hatlab.solve(boxes)
    truth = 1 - sum(1 / length for length in range(21, 41))
    assert (found.lower, found.upper, found.optimal) == (0, 1, False)
    assert abs(found.estimate.mean - truth) < 4 * found.estimate.stderr
    assert {"players": 3} in found.rule_best_at
    assert set(found.to_dict()["estimate"]) == {"mean", "stderr", "trials", "seed"}


def test_a_saved_result_holds_the_rule_as_data_and_says_what_cannot_be_checked(tmp_path):
    saved = tmp_path / "best.json"
    assert hatlab.solve(board, out=saved).lower == 1
    assert "def guess" not in saved.read_text()
    verdict = hatlab.verify(saved)
    assert (verdict.lower_verified, verdict.refuted) == (None, False)
    assert "hatlab check" in verdict.lower_reason
    assert hatlab.check(board, saved, params={"squares": 8}).win == 1
