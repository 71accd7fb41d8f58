"""A solved story on disk: what `verify` accepts, and what `check` and `solve` make of it."""

import json
from fractions import Fraction
from pathlib import Path

import pytest
from support.stories import load

import hatlab
from hatlab.commands.dispatch import answer
from hatlab.core.strategy import Strategy
from hatlab.runtime.errors import InputError
from hatlab.search.findings import SearchOptions
from hatlab.stories.replay import replay
from hatlab.stories.search import solving
from hatlab.stories.search.saved import read_strategy, verify
from hatlab.stories.search.solving import StorySolving

SAMPLES = Path(__file__).parent / "samples"
PAIR, SAVED = SAMPLES / "pair.py", SAMPLES / "pair-format-1.json"


def edited(path, value):
    record = at = json.loads(SAVED.read_text())
    for key in path[:-1]:
        at = at[key]
    at[path[-1]] = value
    return record


def test_the_sample_of_format_1_holds_and_can_be_played():
    verdict = hatlab.verify(SAVED)
    assert (verdict.upper, verdict.lower_verified, verdict.upper_verified) == (Fraction(-1, 4), True, True)
    assert answer("check", PAIR, strategy=SAVED).expected_score == Fraction(-1, 4)


@pytest.mark.parametrize(
    ("path", "value", "side"),
    [
        (["lower"], "0", "lower"),
        (["strategy", "rows"], [], "lower"),
        (["strategy", "rows", 0, 4], 2, "lower"),
        (["upper"], "-1/2", "upper"),
        (["evidence", "splits"], [], "upper"),
        (["evidence", "splits"], [[1, 0]], "upper"),
        (["evidence", "splits"], [[0, -1]], "upper"),
        (["evidence", "recipe", "order"], [0, 0], "upper"),
        (["evidence"], {"kind": "ceiling"}, "upper"),
    ],
)
def test_a_false_claim_fails(path, value, side):
    assert getattr(verify(edited(path, value)), f"{side}_verified") is False


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (["tree", "nodes"], []),
        (["tree", "nodes", -1], ["enemy", [99]]),
        (["tree", "nodes", -1], ["ask", 0, [0]]),
        (["tree", "nodes", -1], ["chance", [0, 1], [1, -1]]),
        (["tree", "views", 0, 3], {"range": [0, 2, 0]}),
        (["tree", "views", 0, 1], [["card", {}]]),
        (["tree", "views"], []),
    ],
)
def test_a_damaged_tree_is_refused(path, value):
    with pytest.raises(InputError, match="damaged"):
        verify(edited(path, value))


def test_out_keeps_the_result_for_other_parameters_aside(tmp_path):
    (out := tmp_path / "best.json").write_text(SAVED.read_text())
    assert "takes in the result" in hatlab.solve(PAIR, out=out).notes[-1]
    (tmp_path / "best.old1.json").unlink(missing_ok=True)
    found = hatlab.solve(PAIR, params={"price": 2}, out=out)
    assert found.upper == Fraction(-1, 2) and "another story" in found.notes[0]
    assert (tmp_path / "best.old1.json").exists()
    assert found.plot().axes[0].get_ylabel() == "average score"


def test_a_file_whose_keys_were_sorted_is_still_for_this_story(tmp_path):
    (out := tmp_path / "best.json").write_text(json.dumps(json.loads(SAVED.read_text()), sort_keys=True))
    assert "takes in the result" in hatlab.solve(PAIR, out=out).notes[-1]


def test_show_does_not_print_the_saved_tree():
    assert "is data, and has no source" in " ".join(str(hatlab.show(PAIR, SAVED)).split())


def test_a_table_refuses_a_view_that_it_lacks():
    with pytest.raises(InputError, match="no row for this view"):
        answer("check", "monty-hall", strategy=SAVED)


def test_every_kind_of_fact_survives_the_file(tmp_path):
    story, _ = load("""
        import dataclasses, enum, fractions
        Suit = enum.Enum("Suit", "RED BLACK")
        Card = dataclasses.make_dataclass("Card", ["rank"], frozen=True)
        FACTS = [None, "1", 1, 0.1, fractions.Fraction(1, 10), float("inf"), b"1", {1, "1"}, {"a": [1]},
                 Suit.RED, Suit.BLACK, Card(1), Card(2), range(2), range(9), (0, 1)]
        def story(warden):
            warden.tell(0, fact=(fact := warden.pick(FACTS)))
            return warden.ask(0, "which", FACTS) is fact
    """)
    record = {"format": 1} | StorySolving(story, SearchOptions(), tree_only=True).run(None).to_record()
    (file := tmp_path / "best.json").write_text(json.dumps(record, allow_nan=False))
    assert replay(story, Strategy(read_strategy(file))).expected == 1


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("return warden.ask(0, 'q', [0, 1]) == random.randrange(2)", "random"),
        ("seen.append(warden.ask(0, 'q', [0, 1])); return len(seen)", "keeps state"),
        ("warden.tell(0, x=warden.pick([{1}, '{1}'])); return warden.ask(0, 'q', [0, 1])", "written alike"),
    ],
)
def test_a_story_that_no_table_can_answer_is_refused(line, words):
    story, _ = load(f"import random\nseen = []\ndef story(warden):\n    {line}\n")
    with pytest.raises(InputError, match=words):
        StorySolving(story, SearchOptions(), tree_only=True).run(None)


def test_saved_states_are_believed_where_the_tree_would_be_chosen(monkeypatch):
    story, _ = load("""
        def story(warden):
            deck = warden.shuffle(range(4))
            warden.tell(0, top=deck[0])
            return warden.ask(0, "higher", [False, True]) == (deck[1] > deck[0])
    """)
    record = {"format": 1} | StorySolving(story, SearchOptions()).run(None).to_record()
    assert record["states"]
    monkeypatch.setattr(solving, "_FEW_ORDERS", 1)
    held = StorySolving(story, SearchOptions()).believed(json.loads(json.dumps(record)))
    assert (held.flaw, held.result.lower, held.result.optimal) == (None, Fraction(5, 6), True)


def test_an_unlucky_run_is_no_sign_of_a_changeable_story():
    story, _ = load("""
        def story(warden):
            warden.tell(0, enemy=(enemy := warden.worst([0, 1])))
            answer = warden.ask(0, "enemy", [0, 1])
            for _ in range(21):  # too many runs to replay
                warden.pick([0, 1])
            return warden.pick([0, 1]) == 1 and answer == enemy
    """)
    found = StorySolving(story, SearchOptions(), same_rule=True).run(None)
    assert found.lower == found.upper == Fraction(1, 2)
