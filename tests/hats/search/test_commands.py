"""`solve`, `hat-number` and `verify` as people use them."""

import contextlib
import json
import os
import runpy
from fractions import Fraction
from pathlib import Path

import networkx as nx
import psutil
import pytest
from support.cluster import local_cluster
from support.samples import SAMPLES
from support.solving import best_strategy

import hatlab
from hatlab import Game, InputError
from hatlab.commands.browse import describe
from hatlab.commands.dispatch import answer
from hatlab.core.puzzle import Settings
from hatlab.hats.search.strategies.rows import list_rows
from hatlab.runtime import progress
from hatlab.runtime.workers import isolated
from hatlab.search.findings import SearchOptions

EXAMPLES = Path(__file__).parents[3] / "examples"
EBERT = Game(players=3, passing=True, max_wrong=0)


def test_solve_save_check_and_verify(cli, tmp_path):
    found = cli("solve ebert -n 4 --out best.json --plot best.svg --json").json
    assert (found["kind"], found["lower"], found["upper"], found["optimal"]) == (
        "solution",
        "3/4",
        "3/4",
        True,
    )
    assert found["upper_checked"] and "(checked)" in found["upper_by"]
    assert "<svg" in (tmp_path / "best.svg").read_text()
    assert cli("check ebert best.json -n 4 --json").json["win"] == "3/4"

    saved = json.loads((tmp_path / "best.json").read_text())
    refuted = cli("verify best.json", {"best.json": json.dumps(saved | {"lower": "7/8"})}, status=1)
    assert "does not hold" in refuted.stdout and "3/4, not 7/8" in refuted.stdout


def test_a_game_defined_in_a_cell_is_solved_and_saved(tmp_path):
    game = Game(players=2, moves=lambda me: "LR", won=lambda hats, moves: (moves[0] == moves[1]) == all(hats))
    found = hatlab.solve(game, out=tmp_path / "best.json")
    assert found.lower == found.upper == Fraction(3, 4) == hatlab.check(game, found).win
    assert hatlab.verify(tmp_path / "best.json").upper_verified
    assert "<table" in found._repr_html_()


def test_stopping_gives_the_best_so_far(tmp_path):
    watcher = progress.Watcher(on_offer=lambda best: best.lower and watcher.stop.set())
    with progress.watching(watcher):
        found = hatlab.solve("ebert", players=12, time_limit=300, out=tmp_path / "best.json")
    assert not found.optimal and Fraction(7, 8) <= found.lower < found.upper <= Fraction(12, 13)
    assert str(found).startswith("Not settled")
    assert json.loads((tmp_path / "best.json").read_text())["optimal"] is False


def test_a_worker_that_dies_leaves_the_best_so_far():
    def kill_worker(best):
        if best.lower and not killed:
            killed.extend(set(maker.children()) - others)
            for process in killed:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()

    maker = psutil.Process(isolated(os.getppid))
    others, killed = set(psutil.Process().children()), []
    with progress.watching(progress.Watcher(on_offer=kill_worker)):
        found = hatlab.solve("ebert", players=12, time_limit=300)
    assert found.lower >= Fraction(7, 8) and "ended by SIGKILL" in found.too_large


@pytest.mark.slow
def test_a_game_too_large_to_encode_gets_the_cheap_bounds():
    found = best_strategy(EBERT.replace(players=21), "win", False, SearchOptions())
    assert Fraction(15, 16) == found.lower < found.upper <= Fraction(21, 22)
    assert "too many deals" in found.too_large


@pytest.mark.parametrize(
    ("puzzle", "options", "words"),
    [
        ("ebert", {"maximize": "wins"}, "Did you mean 'win'"),
        ("line", {"same_rule": True}, "speak in order"),
        ("ebert", {"time_limit": 0}, "positive number"),
        ("ebert", {"out": "no/such/folder.json"}, "does not exist"),
        (Game(players=1, moves=lambda me: [print, object()], won=lambda *_: 0), {}, "no lasting name"),
        ("levine", {"params": {"height": 0}}, "height must be"),
    ],
)
def test_bad_questions(puzzle, options, words):
    with pytest.raises(InputError, match=words):
        hatlab.solve(puzzle, **options)


def test_a_dialogue_is_not_solved():
    with pytest.raises(InputError, match="is a dialogue"):
        answer("solve", "cheryl")


def test_the_search_begins_from_a_given_strategy():
    watcher = progress.Watcher(on_offer=lambda best: best.lower > Fraction(3, 4) and watcher.stop.set())
    with progress.watching(watcher):
        found = hatlab.solve("ebert", players=5, start=SAMPLES / "covering.json")
    assert found.lower == Fraction(25, 32) and found.lower_by.startswith("the start")


def test_a_graph_is_the_puzzle_for_its_saved_strategy(tmp_path):
    def value(graph, strategy, **settings):
        return answer("check", graph, strategy=strategy, **settings)

    assert value("g6:DjW", SAMPLES / "graph.json").deals == 3**5
    for entry in json.loads((SAMPLES / "batch.json").read_text())["results"]:
        score = value(entry["name"], SAMPLES / "batch.json")
        assert (score.win, score.deals) == (1, entry["lower"] ** len(entry["graph"]))
    (edges := tmp_path / "edges.txt").write_text("0 1\n1 2\n")
    assert value(edges, lambda me: 0, colors=3).win == 1 - Fraction(2, 3) ** 3
    assert "saved strategy" in describe("g6:DjW", str(SAMPLES / "graph.json"), Settings()).about
    for graph, strategy, settings, words in [
        ("cycle:5", lambda me: 0, {}, "Give -k"),
        ("cycle:5", lambda me: 0, {"colors": 2, "players": 4}, "has 5 players"),
        ("cycle:5", SAMPLES / "graph.json", {}, "player 0 sees"),
        ("cycle:9", SAMPLES / "batch.json", {}, "not this one"),
    ]:
        with pytest.raises(InputError, match=words):
            value(graph, strategy, **settings)


def test_tables_are_short_where_they_can_be():
    assert "2 × white" in str(best_strategy(EBERT, "win", False, SearchOptions()))
    rainbow = best_strategy(Game(players=4, colors=4), "win", False, SearchOptions())
    assert "return (me.index - sum(sees)) % me.colors" in rainbow.rule


def test_every_view_is_listed():
    rows = list_rows(EBERT)
    assert [(row.view.index, row.choices) for row in rows] == [
        (p, (0, 1, None)) for p in range(3) for _ in range(4)
    ]
    assert len(list_rows(Game(players=2, turns="in-order", passing=True))) == 2 + 2 * 3
    # In round 2, a player who passed has heard one of the other's three moves.
    assert len(list_rows(Game(players=2, turns="rounds", rounds=2))) == 2 * (2 + 2 * 3)


def test_a_batch_saves_as_it_goes_and_resumes(tmp_path):
    (graphs := tmp_path / "graphs.g6").write_text("A_\nBw\nCl\nA_\n")
    out = tmp_path / "all.json"

    def interrupt(step):
        assert len(json.loads(out.read_text())["results"]) == 1
        raise KeyboardInterrupt

    with progress.watching(progress.Watcher(interrupt)):
        first = hatlab.hat_number(graphs, out=out, workers=1)
    assert (len(first.results), first.unfinished) == (2, 2)

    second = hatlab.hat_number(graphs, out=out, workers=2)
    assert [each.lower for each in second.results] == [2, 3, 3, 2]
    assert (second.resumed, second.unfinished, second.upper) == (2, 0, 3)
    assert "4 of 4 graphs settled" in str(second) and second.plot().axes
    verdict = hatlab.verify(out)
    assert verdict.lower_verified and verdict.upper_verified and len(verdict.results) == 3


def test_a_batch_out_of_time_still_has_true_bounds_and_is_tried_again(tmp_path):
    [hurried] = hatlab.hat_number(["cycle:4"], out=tmp_path / "all.json", time_limit=0.001).results
    assert hurried.lower <= 3 <= hurried.upper and not hurried.optimal
    again = hatlab.hat_number(["cycle:4"], out=tmp_path / "all.json")
    assert (again.resumed, again.lower, again.upper) == (0, 3, 3)


@pytest.mark.slow
def test_a_batch_on_a_cluster():
    with local_cluster(workers=1) as cluster:
        found = hatlab.hat_number([nx.complete_graph(3), "path:4"], scheduler=cluster.scheduler_address)
    assert [(each.lower, each.upper) for each in found.results] == [(3, 3), (2, 2)]


@pytest.mark.parametrize(
    ("example", "says"),
    [
        pytest.param(
            "two_rows", ["manage 3 colours, and no more than 3", "Both bounds hold"], marks=pytest.mark.slow
        ),
        ("thirty_players", ["15/16", "Proved"]),
    ],
)
def test_examples(example, says, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(EXAMPLES / f"{example}.py"))
    printed = capsys.readouterr().out
    assert all(words in printed for words in says)
