"""Ranges, and the tables that they make."""

import csv
import json
import shutil
import subprocess
import threading
from fractions import Fraction

import pytest
from support.cluster import local_cluster

import hatlab
from hatlab.commands.tables.cells import BoundsCell, CurveCell, EstimateCell, TableLine
from hatlab.commands.tables.writing import write
from hatlab.render.words import decimals
from hatlab.runtime import progress
from hatlab.search.running import search_and_save


class Polynomial:
    def __call__(self, p):
        return 1 - 2 * p**10

    def __str__(self):
        return "1 - 2*p**10"


NASTY = "=1+1;@x |a| \\input{b} $&%#_^~ <i>[c]\né中\x1b"
LINES = [
    TableLine({"n": 1}, {"win": Fraction(3, 4)}, NASTY),
    TableLine({"n": 2}, {"win": EstimateCell(0.7512, 0.0123, 7)}),
    TableLine({"n": 3}, {"win": BoundsCell(Fraction(1, 2), Fraction(2, 3), True)}),
    TableLine({"n": 4}, {"win": BoundsCell(Fraction(1, 2), Fraction(1, 2), False)}),
    TableLine({"n": 5}, {"win": CurveCell(Polynomial())}),
    TableLine({"n": 6}, {"win": Fraction(1, 3**90)}),
    TableLine({"n": 7}, error=NASTY),
]


def test_each_row_is_the_answer_by_itself():
    table = hatlab.simulate("rainbow", "random", players=range(2, 4), colors=range(2, 4), trials=50)
    assert [(row.players, row.colors) for row in table.rows] == [(2, 2), (2, 3), (3, 2), (3, 3)]
    alone = hatlab.simulate("rainbow", "random", players=3, colors=2, trials=50, seed=table.seed)
    assert table.to_dict()["rows"][2] == {"players": 3, "colors": 2, **alone.to_dict()}
    assert len(table.plot().axes[0].containers) == 4  # error bars


def test_a_failed_row_keeps_the_rest_and_each_has_its_own_file(cli, tmp_path):
    rows = cli("solve ebert -n 0..2..2 --out best.json --table best.csv --json").json["rows"]
    assert rows[0].keys() == {"players", "error"}
    assert (rows[1]["lower"], rows[1]["saved_in"]) == ("1/2", "best_players_2.json")
    assert {path.name for path in tmp_path.iterdir()} == {"best.csv", "best_players_2.json"}


def test_a_range_stays_a_list_where_a_list_is_taken():
    def guess(me, *, seats=(0,), color=0):
        return color if me.index in seats else None

    params = {"weights": range(1, 3), "seats": range(2), "color": range(2)}
    table = hatlab.check("ebert", guess, params=params, workers=1)
    assert [(row.values, row.win) for row in table.rows] == [
        ({"color": 0}, Fraction(1, 9)),
        ({"color": 1}, Fraction(4, 9)),
    ]


def test_a_stop_keeps_the_finished_rows_and_the_earlier_table(tmp_path):
    def guess(me):
        while me.players > 2:
            pass
        return 0

    write(file := tmp_path / "t.md", LINES, [])
    earlier, stop = file.read_bytes(), threading.Event()
    with progress.watching(progress.Watcher(lambda step: step.done and stop.set(), stop=stop)):
        table = hatlab.check("ebert", guess, players=range(2, 5), method="table", workers=1, table=file)
    assert [row.error for row in table.rows] == [None, "interrupted", "not run: interrupted"]
    assert "stopped early" in file.read_text("utf-8")
    assert (tmp_path / "t.old1.md").read_bytes() == earlier


def test_a_row_that_is_stopped_is_saved(tmp_path):
    def search(earlier):
        stop.set()
        return found

    found, stop = hatlab.solve("levine", params={"height": 1}), threading.Event()
    with progress.watching(progress.Watcher(stop=stop)):
        search_and_save(tmp_path / "best.json", None, search, lambda found: found.to_record())
    assert json.loads((tmp_path / "best.json").read_text())["lower"] == "1/4"


@pytest.mark.slow
def test_rows_on_a_cluster_find_the_users_files(tmp_path, monkeypatch):
    with local_cluster(1) as cluster:
        monkeypatch.chdir(tmp_path)
        (tmp_path / "mine.py").write_text("def guess(me):\n    return 0\n")
        table = hatlab.check("ebert", "mine.py", players=range(2, 4), scheduler=cluster.scheduler_address)
    assert [row.win for row in table.rows] == [Fraction(1, 4), Fraction(1, 8)]


def test_refusals():
    with pytest.raises(hatlab.LimitError, match="too many rows"):
        hatlab.check("ebert", "opposite", players=range(10**30), colors=range(2, 4))
    with pytest.raises(hatlab.InputError, match="unknown"):
        hatlab.check("ebret", "opposite", players=range(2, 4), workers=1)


def test_a_paper_in_the_way_is_kept(tmp_path):
    (paper := tmp_path / "paper.tex").write_text("\\documentclass{article}")
    hatlab.check("ebert", "opposite", table=paper)
    assert (tmp_path / "paper.old1.tex").read_text() == "\\documentclass{article}"


def test_a_table_says_nothing_of_the_files_behind_it(tmp_path):
    for name in ("first.tex", "again.tex"):
        table = hatlab.solve("ebert", players=range(2, 3), out=tmp_path / "b.json", table=tmp_path / name)
    assert (tmp_path / "first.tex").read_text() == (tmp_path / "again.tex").read_text()
    assert "takes in the result" in " ".join(str(table).split())


def test_no_column_of_csv_mixes_exact_and_estimated(tmp_path):
    for _ in range(2):  # it may replace its own
        write(file := tmp_path / "t.csv", LINES, [])
    rows = [*csv.DictReader(file.read_text("utf-8").splitlines())]
    assert [row["win"] for row in rows] == ["3/4", "", "", "", "", f"1/{3**90}", ""]
    assert (rows[1]["win_estimate"], rows[1]["seed"]) == ("0.7512", "7")
    assert [row["status"] for row in rows[2:4]] == ["not settled", "solver's word"]
    assert rows[0]["strategy"].startswith("'=1+1;'@x")


def test_markdown(tmp_path):
    write(file := tmp_path / "t.md", LINES, [])
    assert file.read_text("utf-8").splitlines()[:11] == [
        "<!-- hatlab table, format 1 -->",
        "",
        "| n | strategy | win | decimal | note |",
        "| ---: | --- | ---: | ---: | --- |",
        r"| 1 | =1+1;\@x \|a\| \\input{b} \$\&%\#\_\^\~ \<i\>\[c\] é中\\x1b | 3/4 | 0.75 |  |",
        "| 2 |  | 0.751 ± 0.012 |  |  |",
        "| 3 |  | [1/2, 2/3] | [0.5, 0.666667] |  |",
        "| 4 |  | 1/2 † | 0.5 |  |",
        r"| 5 |  | 1 - 2p\^10 |  |  |",
        "| 6 |  | ≈ 1.14574e-43 | 1.14574e-43 |  |",
        "| 7 |  | no answer |  | 1 |",
    ]


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        (["1/2", "25/32", "1"], ["0.5000", "0.7812", "1.0000"]),
        (["1/28", "-10/3"], ["0.03571", "-3.33333"]),
        (["1/3", "333333/1000000"], ["0.3333333", "0.3333330"]),
        (["999999/1000000"], ["0.999999"]),
    ],
)
def test_decimals_keep_values_apart(values, texts):
    column = [*map(Fraction, values)]
    assert [*map(decimals(column).get, column)] == texts


def test_latex(tmp_path):
    letters = "".join(map(chr, range(32, 0x250)))
    write(file := tmp_path / "t.tex", LINES, [letters])
    for piece in (r"\textbackslash{}input\{b\} \$\&\%\#\_", r"$1 - 2p^{10}$", r"$1/2^{\dagger}$", "10^{-43}"):
        assert piece in file.read_text("utf-8")
    if shutil.which("pdflatex"):
        (tmp_path / "paper.tex").write_text(r"\documentclass{article}\begin{document}\input{t}\end{document}")
        run = subprocess.run(
            ["pdflatex", "-interaction=nonstopmode", "paper"], cwd=tmp_path, capture_output=True
        )
        assert run.returncode == 0, run.stdout.decode(errors="replace")


def test_an_upper_bound_alone_still_says_that_it_is_a_solvers_word(tmp_path):
    lines = [TableLine({"n": n}, {"best": BoundsCell(None, Fraction(1, 2), n == 1)}) for n in (1, 2)]
    write(tmp_path / "t.md", lines, [])
    text = (tmp_path / "t.md").read_text("utf-8")
    assert "| 1 | ≤ 1/2 |" in text
    assert "| 2 | ≤ 1/2 † |" in text
