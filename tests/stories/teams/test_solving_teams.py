"""`solve` on teams from end to end: the answer, the saved graph, `verify` and the bundle."""

import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from support.stories import load

import hatlab
from hatlab.commands.opening import open_puzzle
from hatlab.core.puzzle import Settings
from hatlab.runtime.errors import InputError
from hatlab.search.findings import SearchOptions
from hatlab.search.models.automorphisms import symmetries
from hatlab.search.saved.records import write
from hatlab.search.turns import to_the_end
from hatlab.stories.search.saved import verify
from hatlab.stories.search.solving import StorySolving
from hatlab.stories.teams import sure

SAMPLES = Path(__file__).parent / "samples"
WHISPERS, SAVED = SAMPLES / "whispers.py", SAMPLES / "whispers-format-1.json"

SWITCHES = """
def story(warden, *, count, letters):
    row, letter = warden.worst(range(2**count)), warden.worst(range(letters))
    warden.tell(0, row=row, letter=letter)
    warden.tell(1, row=row ^ warden.ask(0, "flip", [0, *(1 << at for at in range(count))]))
    return warden.ask(1, "letter", range(letters)) == letter
"""
CASINO = """
def story(warden, *, rounds, need):
    bits, lost = [warden.worst([0, 1]) for _ in range(rounds)], 0
    warden.tell(1, bits=bits)
    for bit in bits:
        bets = [warden.ask(who, "bet", [0, 1]) for who in (0, 1)]
        warden.tell(0, other=bets[1], bit=bit)
        lost += bets != [bit, bit]
        if lost > rounds - need:
            return False
    return True
"""


class WithoutRules(StorySolving):
    suits_rules = False


def solving(puzzle, **params):
    story = open_puzzle(puzzle).settle(Settings(params=params))[0]
    return WithoutRules(story, SearchOptions(proof_seconds=600))


def bundle_says(record, folder):
    write(out := folder / "best.json", record)
    hatlab.verify(out, export=folder / "bundle")
    return checked(folder / "bundle")


def checked(bundle):
    return subprocess.run([sys.executable, "check.py"], cwd=bundle, capture_output=True, text=True).stdout


def test_a_score_against_an_enemy_is_proved_and_the_saved_result_is_taken_up_again():
    found = solving(WHISPERS).run(None)
    assert (found.lower, found.upper, found.upper_checked) == (1, 1, True)
    record = json.loads(json.dumps(found.to_record()))
    held = solving(WHISPERS).believed(record)
    assert (held.flaw, held.result.optimal, held.result.upper_checked) == (None, True, True)
    assert "another story" in solving(WHISPERS, colors=2).believed(record).flaw


def test_the_sample_of_format_1_holds():
    verdict = verify(json.loads(SAVED.read_text()))
    assert (verdict.upper, verdict.lower_verified, verdict.upper_verified) == (1, True, True)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (["lower"], "0"),
        (["upper"], "0"),
        (["strategy", "rows"], []),
        (["evidence"], {"kind": "ceiling"}),
        (["evidence"], {"kind": "occupancy", "exact_from": 0}),
        (["evidence", "recipe", "level"], "1"),
        (["evidence", "recipe", "runs"], []),
        (["evidence", "recipe", "runs", 0], [0]),
        (["evidence", "recipe", "runs", 0], [9]),
        (["evidence", "recipe", "symmetries"], [[[1, 2], [2, 1]]]),
        (["graph", "start"], [9999, 0]),
        (["graph", "players"], [0, 0, 1]),
        (["graph", "states", -1], ["ask", [[0, 0]], [0, 0]]),
        (["graph", "states", -1], ["chance", [[0, 0]], [1, 1]]),
        (["graph", "questions", 0, 1], {"range": [0, 10**30, 1]}),
    ],
)
def test_an_altered_file_does_not_pass(path, value):
    record = at = json.loads(SAVED.read_text())
    for key in path[:-1]:
        at = at[key]
    at[path[-1]] = value
    if path[0] == "graph":
        with pytest.raises(InputError, match="damaged"):
            verify(record)
    else:
        assert verify(record).refuted


def test_a_bundle_checks_the_runs_and_the_symmetries(tmp_path, monkeypatch):
    decide = sure._Level._decide

    def breaking(self, clauses, _=()):
        return decide(self, clauses, to_the_end(symmetries([*clauses.says.values()], clauses.nogoods)))

    monkeypatch.setattr(sure._Level, "_decide", breaking)
    record = solving(WHISPERS).run(None).to_record()
    recipe = record["evidence"]["recipe"]
    assert recipe["symmetries"] and "Both bounds hold" in bundle_says(record, tmp_path)
    for change in [{"symmetries": [[[1, 2], [2, 1]]]}, {"symmetries": []}, {"runs": recipe["runs"][:-1]}]:
        write(
            tmp_path / "altered.json", record | {"evidence": record["evidence"] | {"recipe": recipe | change}}
        )
        (tmp_path / "altered.json").replace(tmp_path / "bundle" / "result.json")
        assert "at most 1: FAILS" in checked(tmp_path / "bundle")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "params", "value"),
    [
        (SWITCHES, {"count": 6, "letters": 5}, 1),
        (SWITCHES, {"count": 5, "letters": 5}, 0),
        (CASINO, {"rounds": 7, "need": 4}, 1),
    ],
    ids=["local search", "symmetry", "counterexamples"],
)
def test_sure_wins_that_the_plain_formula_is_slow_to_settle(source, params, value):
    found = WithoutRules(load(source, **params)[0], SearchOptions(proof_seconds=600)).run(None)
    assert (found.lower, found.upper, found.upper_checked) == (value, value, True)


@pytest.mark.slow
def test_the_tiger_at_horizon_5_is_verified_and_its_bundle_says_what_it_leaves_unchecked(tmp_path):
    record = solving("tiger", horizon=5).run(None).to_record()
    verdict = verify(record)
    assert verdict.lower == verdict.upper == Fraction("7.026450983203125")
    assert verdict.lower_verified and verdict.upper_verified
    assert verify(record | {"upper": "7", "optimal": False}).upper_verified is False
    said = bundle_says(record, tmp_path)
    assert f"at least {verdict.lower}: holds" in said and f"at most {verdict.upper}: NOT CHECKED" in said
