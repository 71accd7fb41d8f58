"""A bundle's check.py accepts what holds, and nothing that has been changed."""

import ast
import json
import runpy
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import hatlab
from hatlab import InputError
from hatlab.commands.verify import _verify
from hatlab.hats.search.bundle import contents as hats
from hatlab.hats.search.bundle.parts.theorems import THEOREMS as CHECKED_THEOREMS
from hatlab.hats.search.evidence.theorems import THEOREMS
from hatlab.hats.search.saved.schema import SAVED as SAVED_HATS
from hatlab.search.bundle.export import assemble
from hatlab.stories.search.bundle import contents as stories
from hatlab.stories.search.schema import SAVED as SAVED_STORIES

SAMPLES = {path.stem: path for path in Path(__file__).parents[1].glob("*/search/samples/*.json")}


@pytest.fixture
def bundle(tmp_path, tmp_path_factory):
    def export(name):
        if not (first := tmp_path_factory.getbasetemp() / "bundles" / name).exists():
            _verify(SAMPLES[name], first)
        return shutil.copytree(first, tmp_path / name)

    return export


def status(folder):
    """Of check.py, in this process."""
    limits = sys.getrecursionlimit(), sys.get_int_max_str_digits()
    with pytest.raises(SystemExit) as end:
        runpy.run_path(str(folder / "check.py"), run_name="__main__")
    sys.setrecursionlimit(limits[0])
    sys.set_int_max_str_digits(limits[1])
    return end.value.code


def change(folder, place, value):
    record = part = json.loads((folder / "result.json").read_text())
    *steps, last = (int(step) if step.isdecimal() else step for step in place.split("."))
    for step in steps:
        part = part[step]
    part[last] = value(part[last]) if callable(value) else value
    (folder / "result.json").write_text(json.dumps(record))


def names_in(schema):
    if isinstance(schema, dict):
        for key, part in schema.items():
            if key in ("kind", "form", "model") and isinstance(part, dict):
                yield from part.get("enum", [part["const"]] if "const" in part else [])
            yield from names_in(part)


WITH_DICE = {"dice", "sequence-form", "subdivision"}
WITHOUT_A_PART = {"first-option", "named", "relaxation", "rule"}


@pytest.mark.parametrize(
    ("family", "saved", "others"),
    [(hats, SAVED_HATS, {*WITH_DICE, "odds"}), (stories, SAVED_STORIES, WITH_DICE | WITHOUT_A_PART)],
)
def test_every_kind_that_can_be_saved_has_its_part_of_check_py_or_is_listed(family, saved, others):
    assert set(names_in(saved.json_schema())) == family.PARTS.keys() | others


def test_a_result_that_rests_on_the_storys_code_gets_no_bundle(tmp_path):
    hatlab.solve("magic-square", out=(saved := tmp_path / "best.json"))
    record = json.loads(saved.read_text()) | {"evidence": {"kind": "relaxation"}}
    with pytest.raises(hatlab.InputError, match="no bundle can be written"):
        stories.contents_of(record)


def test_every_theorem_is_stated_and_checked():
    assert THEOREMS.keys() == {name for name, theorem in CHECKED_THEOREMS.items() if theorem.__doc__}


@pytest.mark.parametrize("family", [hats, stories])
def test_the_parts_share_no_name_and_import_only_the_standard_library(family):
    tree = ast.parse(assemble([part for parts in family.PARTS.values() for part in parts], "", {}))
    defined = Counter()
    for node in tree.body:
        targets = getattr(node, "targets", [getattr(node, "target", node)])
        defined.update(getattr(each, "id", getattr(each, "name", None)) for each in targets)
    assert [name for name, times in defined.items() if name and times > 1] == []
    imported = {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    imported |= {each.name for node in ast.walk(tree) if isinstance(node, ast.Import) for each in node.names}
    assert {name.split(".")[0] for name in imported} <= sys.stdlib_module_names


@pytest.mark.parametrize(
    "name",
    [*sorted(SAMPLES.keys() - {"claim", "covering"}), pytest.param("covering", marks=pytest.mark.slow)],
)
def test_each_sample_holds(bundle, name, capsys):
    assert status(bundle(name)) == 0, capsys.readouterr().out


def test_a_bare_python_runs_it_and_says_what_it_trusts(bundle):
    command = [sys.executable, "-I", "-S", "check.py"]
    said = subprocess.check_output(command, cwd=(folder := bundle("construction")), text=True)
    assert "the crowding theorem" in said and "Both bounds hold." in said
    assert "n = 7, p = 1/2, m = 1, w = 0, s = 1/2" in (folder / "README.md").read_text()


def test_a_solvers_word_does_not_hold(bundle, capsys):
    assert status(bundle("claim")) == 1
    assert "NOT CHECKED: it is only a solver's word" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "place", "value", "reason"),
    [
        ("covering", "strategy.rows.0.4", 0, "the strategy gives"),
        ("covering", "strategy.rows.0.4", 2, "illegal move"),
        ("covering", "lower", "13/16", "the strategy gives"),
        ("covering", "upper", "3/4", "the evidence gives"),
        ("covering", "rules.max_wrong", 1, "does not follow from the rules"),
        ("covering", "rules.weights", [1, 2], "changes the odds"),
        ("covering", "rules.jokers", 1, "does not know"),
        ("covering", "evidence.budget", lambda budget: budget + 1, "does not follow from the rules"),
        ("covering", "evidence.drat", lambda drat: "1 0\n" + drat, "line 1 of the proof"),
        ("covering", "evidence.drat", "", "of the proof"),
        ("covering", "evidence.recipe.symmetries", [], "does not follow from the rules"),
        ("covering", "evidence.recipe.symmetries.0.colors.0", [0, 0], "colours are lost"),
        ("covering", "evidence.recipe.symmetries.0.colors.1", [1, 0], "does not follow from the rules"),
        ("one_way", "strategy.guesses.0.0", 1, "every guess is wrong"),
        ("one_way", "strategy.looks.0", [0], "cannot see"),
        ("one_way", "graph.0", [1, 2], "at most 2: FAILS"),
        ("one_way", "upper", 1, "at most 1: FAILS"),
        ("one_way", "evidence.recipe.symmetries.0.seats", [1, 0, 2], "changes the sight"),
        ("cores", "rules.sight.0", [1, 3], "at most 0: FAILS"),
        ("entropy", "evidence.rows", lambda rows: rows[1:], "do not add up"),
        ("glued", "strategy.details.0.0.1", 2, "at least 13: FAILS"),
        ("guesses", "rules.guesses", [2, 2, 2], "does not follow from the rules"),
        ("graph", "evidence.parts", [], "other cores"),
        ("batch", "results.0.lower", 3, "every guess is wrong"),
        ("batch", "upper", 1, "the largest upper bound"),
        ("construction", "strategy.number", 2, "the strategy gives"),
        ("construction", "rules.turns", "in-order", "does not apply"),
        ("construction", "rules.supply", [7, 7], "independent hats"),
        ("construction", "rules.players", 40, "too many for this program"),
        ("duality", "evidence.multipliers", [], "the evidence gives"),
        ("duality", "evidence.multipliers.0.1", -1, "negative"),
        ("duality", "rules.supply", [2, 9], "the evidence gives"),
        ("slices", "evidence.most", 14, "some strategy wins 15 deals"),
        ("slices", "rules.max_wrong", 1, "have no slices"),
        ("responses", "evidence.bounds.0", 21, "beats the bound at place 0"),
        ("responses", "evidence.bounds.3", 13, "beats the bound at place 3"),
        ("responses", "evidence.order.0", 3, "a view is missed"),
        ("fewest", "upper", "1", "sure win possible"),
        ("functions", "functions.won.deals", lambda deals: ["1111"] * 4, "does not follow from the rules"),
        ("pair-format-1", "evidence.splits", [], "the evidence gives"),
        ("pair-format-1", "strategy.rows.0.4", 5, "no legal answer"),
        ("pair-format-1", "tree.nodes.0.1", "5", "the strategy gives"),
    ],
)
def test_a_change_is_caught(bundle, capsys, name, place, value, reason):
    change(folder := bundle(name), place, value)
    assert status(folder) == 1
    assert reason in capsys.readouterr().out


@pytest.mark.parametrize("name", ["covering", "one_way", "functions"])
@pytest.mark.parametrize("clause", ["1 0", "-1 0", "0"])
def test_a_clause_that_the_rules_do_not_give_is_caught(bundle, capsys, name, clause):
    with ((folder := bundle(name)) / f"{name}-1.cnf").open("a") as formula:
        print(clause, file=formula)
    assert status(folder) == 1
    assert "does not follow from the rules" in capsys.readouterr().out


def test_a_formula_names_its_question_and_its_variables(bundle):
    text = (bundle("one_way") / "one_way-1.cnf").read_text()
    assert "3 colours" in text and "[[1], [2], [0]]" in text and "player 0, who sees 0 on 1, names 0" in text


def test_no_file_in_the_folder_is_lost(tmp_path):
    for name in ("README.md", "notes.txt"):
        (tmp_path / name).write_text("mine")
    [note] = _verify(SAMPLES["graph"], tmp_path).notes
    assert (tmp_path / "README.old1.md").read_text() == (tmp_path / "notes.txt").read_text() == "mine"
    assert "README.old1.md" in note and not _verify(tmp_path / "result.json", tmp_path).notes


def test_nothing_is_written_unless_all_can_be(tmp_path):
    (tmp_path / "result.json").mkdir()
    with pytest.raises(InputError, match="not an ordinary file"):
        _verify(SAMPLES["graph"], tmp_path)
    with pytest.raises(InputError, match="the file being verified"):
        _verify(shutil.copy(SAMPLES["graph"], tmp_path / "check.py"), tmp_path)
    assert {each.name for each in tmp_path.iterdir()} == {"result.json", "check.py"}
