"""Saving loses nothing, and nothing in an existing file is believed unchecked."""

import errno
import json
import os
import shutil
import tempfile
from fractions import Fraction

import pytest
import typer
from support.samples import SAMPLES, sample

import hatlab
from hatlab import Game, InputError
from hatlab.cli.output import answer
from hatlab.games.solve.results import solution_record
from hatlab.hats.search.hat_number import hat_numbers
from hatlab.hats.search.saved import records
from hatlab.hats.search.strategies.plans import IDLE
from hatlab.hats.search.verification import verify_record
from hatlab.hats.solving import HatSolving
from hatlab.runtime.workers import Pool
from hatlab.search import running
from hatlab.search.findings import SearchOptions, Upper
from hatlab.search.saved.earlier import best_of
from hatlab.search.saved.records import write
from hatlab.search.turns import Pace

EBERT = Game(players=5, passing=True, max_wrong=0)


def saved(path, record):
    path.write_text(json.dumps(record))
    return path


def holds(path):
    verdict = verify_record(records.read(path))
    return verdict.lower_verified and verdict.upper_verified


def checked(record, game=EBERT, objective="win"):
    return HatSolving(game, SearchOptions(), maximize=objective).believed(record)


class Here(Pool):
    size = 1

    def run(self, job, **terms):
        return job()

    def map(self, function, jobs, **options):
        return enumerate(map(function, jobs))

    def _start(self, job, time_limit):
        raise NotImplementedError

    def close(self):
        pass


@pytest.fixture
def here(monkeypatch):
    """No worker processes, which are slow to start."""
    monkeypatch.setattr(running, "isolated", lambda job, **options: job())


@pytest.fixture
def full_disk(monkeypatch):
    def refuse(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", refuse)


def test_a_hurried_run_keeps_what_the_file_has(tmp_path):
    out = saved(
        tmp_path / "keep.json", sample("construction") | {"upper": "1", "evidence": {"kind": "ceiling"}}
    )
    before = records.read(out)
    found = hatlab.solve(records.game_of(before), out=out, time_limit=0.001)
    assert str(found.lower) == before["lower"]
    assert holds(out) and records.read(out)["strategy"] == before["strategy"]
    assert {each.name for each in tmp_path.iterdir()} == {"keep.json", "keep.old1.json"}  # not our output


def test_each_bound_comes_with_its_own_evidence(tmp_path):
    strong_lower = checked(sample("covering") | {"upper": "1", "evidence": {"kind": "ceiling"}}).result
    strong_upper = checked(sample("covering") | {"lower": "0", "strategy": IDLE}).result
    for pair in ((strong_lower, strong_upper), (strong_upper, strong_lower)):
        both = best_of(*pair)
        assert both.optimal and both.upper_checked and both.lower == Fraction(25, 32)
        write(tmp_path / "both.json", solution_record(both))
        assert holds(tmp_path / "both.json")


def test_a_bound_that_fails_is_dropped_and_the_other_kept():
    boast = checked(sample("covering") | {"lower": "13/16"})
    assert (boast.result.lower, boast.result.upper) == (0, Fraction(25, 32)) and "lower" in boast.flaw
    boast = checked(sample("covering") | {"upper": "3/4"})
    assert (boast.result.lower, boast.result.upper) == (Fraction(25, 32), 1) and "upper" in boast.flaw


def test_a_solvers_word_stays_that_and_yields_to_a_strategy():
    word = {"lower": "0", "strategy": IDLE, "upper": "1/2", "evidence": {"kind": "claim", "upper": "1/2"}}
    old = checked(sample("covering") | word).result
    assert not old.upper_checked and "(checked)" not in old.upper_by
    assert best_of(checked(sample("covering")).result, old).upper == Fraction(25, 32)


def test_a_question_is_known_by_its_meaning():
    assert not checked(sample("covering"), EBERT.replace(min_right=1, turns="together")).flaw
    assert checked(sample("covering"), objective="expected-right").result is None
    for change in ({"weights": [2, 1]}, {"sight": "cycle"}, {"won": lambda hats, moves: True}):
        assert checked(sample("covering"), EBERT.replace(**change)).result is None


def test_another_questions_result_is_set_aside(tmp_path, here):
    out = saved(tmp_path / "best.json", sample("covering"))
    found = hatlab.solve("ebert", out=out)
    assert found.lower == Fraction(3, 4) and "best.old1.json" in found.notes[0] and holds(out)
    assert hatlab.hat_number("complete:2", out=out).lower == 2
    assert records.read(tmp_path / "best.old1.json") == sample("covering")
    assert records.read(tmp_path / "best.old2.json")["lower"] == "3/4"


def test_a_run_that_saved_meanwhile_is_taken_in(tmp_path, here):
    def search(earlier):
        saved(out, sample("covering"))
        return checked(sample("covering") | {"lower": "0", "strategy": IDLE}).result

    out = tmp_path / "best.json"
    assert running.search_and_save(
        out, lambda path: checked(records.read(path)), search, solution_record
    ).optimal


@pytest.mark.parametrize(
    ("text", "ask", "words"),
    [
        (json.dumps(sample("batch")), lambda out: hatlab.hat_number("cycle:4", out=out), "batch"),
        (json.dumps(sample("batch")), lambda out: hatlab.solve("ebert", out=out), "batch"),
        (json.dumps(sample("graph")), lambda out: hatlab.hat_number(["cycle:4"], out=out), "not a batch"),
        ("my notes", lambda out: hatlab.hat_number(["cycle:4"], out=out), "another name"),
        ('{"format": 2}', lambda out: hatlab.solve("ebert", out=out), "format 2"),
        ("players = 2", lambda out: hatlab.solve(out.with_name("link"), out=out), "own file"),
        ("A_", lambda out: hatlab.hat_number(out.with_name("link"), out=out), "own file"),
        (
            json.dumps(sample("covering")),
            lambda out: hatlab.solve(EBERT.replace(min_right=2), start=out, out=out),
            "start",
        ),
    ],
    ids=range(8),
)
def test_other_files_are_refused(tmp_path, here, text, ask, words):
    (out := tmp_path / "mine.svg").write_text(text)
    (tmp_path / "link").hardlink_to(out)
    with pytest.raises(InputError, match=words):
        ask(out)
    assert out.read_text() == text


def test_two_outputs_are_never_one_file(cli, tmp_path):
    (tmp_path / "link.png").symlink_to("x.json")
    assert "same file" in cli("solve ebert --out x.json --plot link.png", status=2).stderr


@pytest.mark.parametrize(
    "change", [{"lower": 9, "upper": 9}, {"lower": 1, "upper": 1}, {"strategy": IDLE}, {"lower": "many"}]
)
def test_an_entry_that_fails_is_done_again(tmp_path, change):
    record = sample("batch")
    graphs = [(each["name"], records.graph_of(each)) for each in record["results"]]
    true = [each["lower"] for each in record["results"]]
    record["results"][0] |= change
    found = hat_numbers(graphs, SearchOptions(), 45, Here(), out := saved(tmp_path / "all.json", record))
    assert [each.lower for each in found.results] == [each.upper for each in found.results] == true
    assert found.resumed == len(graphs) - 1 and "not believed" in str(found) and holds(out)
    assert json.loads((tmp_path / "all.old1.json").read_text()) == record


def test_a_place_that_cannot_be_written_is_refused_before_the_work(tmp_path, monkeypatch):
    def deny(**options):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(tempfile, "TemporaryFile", deny)
    for ask in (
        lambda: hatlab.solve("no such puzzle", out=tmp_path / "best.json"),
        lambda: hatlab.hat_number("no such graph", out=tmp_path / "best.json"),
        lambda: hatlab.verify("no such file", export=tmp_path / "new" / "proofs"),
        lambda: answer(pytest.fail, False, tmp_path / "best.png"),
    ):
        with pytest.raises(InputError, match="permission denied"):
            ask()


def test_an_unsaved_answer_reaches_the_caller(tmp_path, here, full_disk):
    shutil.copy(SAMPLES / "covering.json", out := tmp_path / "best.json")
    with pytest.raises(InputError, match="no space") as failure:
        hatlab.solve("ebert", out=out)
    assert failure.value.result.lower == Fraction(3, 4) and records.read(out) == sample("covering")
    with pytest.raises(InputError, match="no space") as failure:
        hat_numbers(
            [("one", ((),)), ("two", ((1,), (0,)))], SearchOptions(), 45, Here(), tmp_path / "all.json"
        )
    assert [each.lower for each in failure.value.result.results] == [1, 2]


@pytest.mark.parametrize("as_json", [False, True])
def test_an_unsaved_answer_is_printed(tmp_path, here, full_disk, capsys, as_json):
    with pytest.raises(typer.Exit) as end:
        answer(lambda: hatlab.solve("ebert", out=tmp_path / "best.json"), as_json, tmp_path / "best.svg")
    printed = capsys.readouterr()
    assert end.value.exit_code == 2 and "best.json" in printed.err and "best.svg" in printed.err
    assert {"lower", "error"} <= json.loads(printed.out).keys() if as_json else "3/4" in printed.out


def test_a_saved_strategy_is_not_advised_to_be_saved(tmp_path, here, monkeypatch):
    monkeypatch.setattr("hatlab.hats.search.words._MOST_WORDS", 1)
    assert "--out FILE" in str(checked(sample("covering")).result)
    text = str(hatlab.solve(EBERT, out=saved(tmp_path / "best.json", sample("covering"))))
    assert "--out" not in text and "The whole strategy is in" in text


def test_a_second_run_begins_from_the_first(tmp_path, here, monkeypatch):
    def stage(state):
        assert state.lower.value == Fraction(25, 32) and state.start == sample("covering")["strategy"]
        state.tighten(Upper(state.lower.value, "a proof", sample("covering")["evidence"]))
        yield

    monkeypatch.setattr(HatSolving, "stages", lambda self: {stage: Pace()})
    out = saved(tmp_path / "best.json", sample("covering") | {"upper": "1", "evidence": {"kind": "ceiling"}})
    assert hatlab.solve(EBERT, out=out).optimal
