"""Saved results: the stored samples still verify, and every kind of change to one is caught."""

import copy
import json
import random
import subprocess
import sys
from pathlib import Path

import dratify
import pytest
from support.samples import SAMPLES, sample
from support.solving import best_strategy

import hatlab
from hatlab import Game, InputError, LimitError
from hatlab.games.solve.results import solution_record
from hatlab.hats.search.hat_number import hat_number_of
from hatlab.hats.search.saved import records
from hatlab.hats.search.saved.records import read_strategy
from hatlab.hats.search.strategies.plans import IDLE
from hatlab.hats.search.verification import verify_record
from hatlab.search.findings import SearchOptions
from hatlab.search.saved.records import fraction

NAMES = [
    "one_way",
    "construction",
    "covering",
    "duality",
    "fewest",
    "functions",
    "graph",
    "cores",
    "batch",
    "claim",
    "slices",
    "responses",
    "entropy",
    "glued",
    "guesses",
]


@pytest.fixture
def verdict(tmp_path):
    def of(record):
        (tmp_path / "result.json").write_text(json.dumps(record))
        found = verify_record(records.read(tmp_path / "result.json"))
        return found.lower_verified, found.upper_verified

    return of


def changed(name, path, value):
    record = place = sample(name)
    if name == "graph":
        record["name"] = "a label"  # or the name alone would give a changed graph away
    *steps, last = [int(step) if step.isdigit() else step for step in path.split(".")]
    for step in steps:
        place = place[step]
    new = value(place[last]) if callable(value) else value
    assert isinstance(place, list) or place.get(last) != new
    place[last] = new
    return record


@pytest.mark.parametrize("name", NAMES)
def test_files_of_format_1_still_verify(verdict, name):
    assert verdict(sample(name)) == (True, None if name == "claim" else True)


@pytest.mark.parametrize(
    ("name", "path", "value"),
    [
        ("covering", "lower", "26/32"),
        ("covering", "strategy.rows.0.4", lambda move: 1 - move),
        ("covering", "strategy.rows.0.4", 7),
        ("covering", "rules.min_right", 2),
        ("covering", "same_rule", True),
        ("construction", "strategy.number", 2),
        ("construction", "strategy.name", "os.system"),
        ("construction", "strategy.teams", []),
        ("fewest", "lower", "3"),
        ("functions", "functions.won.deals", lambda deals: ["0" * len(deal) for deal in deals]),
        ("graph", "lower", 4),
        (
            "graph",
            "strategy",
            {"form": "lookup", "looks": [[p] for p in range(5)], "guesses": [[0, 1, 2]] * 5},
        ),
        ("batch", "results.1.lower", 4),
        ("batch", "lower", 9),
        ("batch", "results.0.name", "complete:4"),
        ("graph", "lower", 9999),
    ],
)
def test_a_change_that_spoils_the_lower_bound(verdict, name, path, value):
    assert verdict(changed(name, path, value))[0] is False


@pytest.mark.parametrize(
    ("name", "path", "value"),
    [
        ("covering", "upper", "3/4"),
        ("covering", "upper", "7/8"),
        ("covering", "rules.max_wrong", 1),
        ("covering", "rules.weights", [2, 1]),
        ("covering", "evidence.budget", 7),
        ("covering", "evidence.budget", -1),
        ("covering", "evidence.drat", lambda proof: "-1 0\n" + proof),
        ("covering", "evidence.drat", lambda proof: proof[: len(proof) // 2].rpartition("\n")[0]),
        ("covering", "evidence.recipe.symmetries.0.colors.0", [0, 0]),
        ("covering", "evidence.recipe.model", "one-right"),
        ("covering", "evidence", {"kind": "theorem", "name": "covering-excess"}),
        ("covering", "evidence", {"kind": "cores", "parts": []}),
        ("construction", "evidence.name", "first-guess"),
        ("construction", "rules.turns", "in-order"),
        ("duality", "evidence.multipliers", lambda pairs: pairs[: len(pairs) // 2]),
        ("duality", "evidence.multipliers.0.1", -5),
        ("duality", "evidence.scale", 0),
        ("fewest", "upper", "1"),
        ("fewest", "upper", "3/2"),
        ("fewest", "upper", "6"),
        ("functions", "functions.won.deals", lambda deals: ["1" * len(deal) for deal in deals]),
        ("graph", "upper", 2),
        ("graph", "upper", 0),
        ("graph", "graph", lambda _: [[u for u in range(5) if u != v] for v in range(5)]),
        ("graph", "evidence.parts", []),
        ("cores", "evidence.parts.0.budget", 1),
        ("cores", "evidence.parts.0.recipe.groups", [[0, 1]]),
        ("cores", "evidence.parts.0.recipe.symmetries.0.seats", [1, 0, 2]),
        ("cores", "rules.sight", [[1, 2], [0, 2], [0, 1, 3], [2]]),
        ("cores", "rules.colors", 2),
        ("claim", "upper", "1/2"),
        ("batch", "results.0.upper", 1),
    ],
)
def test_a_change_that_spoils_the_upper_bound(verdict, name, path, value):
    assert verdict(changed(name, path, value))[1] is False


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ((SAMPLES / "covering.json").read_text()[:900], "not valid JSON"),
        ("", "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("[1]", "no format key"),
        ('{"format": 2}', "format 2"),
        (json.dumps(changed("covering", "lower", "1/0")), "damaged at lower"),
        (json.dumps(changed("covering", "strategy.rows", 3)), "damaged at strategy.table.rows"),
        (json.dumps(changed("covering", "rules.won", "print")), "unknown key"),
        (json.dumps(changed("graph", "graph.0", [])), "each edge"),
    ],
    ids=range(9),
)
def test_a_damaged_file_gets_a_clear_error(tmp_path, text, words):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(InputError, match=words):
        verify_record(records.read(tmp_path / "bad.json"))


@pytest.mark.parametrize("name", NAMES)
def test_no_mutation_crashes_or_proves_something_false(tmp_path, name):
    chance, original = random.Random(name), sample(name)
    junk = [None, True, -1, 0, 1, 2, 3, 1.5, 10**30, "", "1", "x", [], [[]], [0], [[9]], {}, {"set": 1}]
    for _ in range(60):
        record = place = copy.deepcopy(original)
        top = key = chance.choice([*record, *["strategy", "evidence"] * 3 * ("strategy" in record)])
        while isinstance(place[key], list | dict) and place[key] and chance.random() < 0.8:
            place = place[key]
            key = chance.choice(list(place) if isinstance(place, dict) else range(len(place)))
        place[key] = chance.choice(junk)
        (tmp_path / "fuzz.json").write_text(json.dumps(record))
        try:
            found = verify_record(records.read(tmp_path / "fuzz.json"))
            read_strategy(tmp_path / "fuzz.json")
        except (InputError, LimitError):
            continue
        if top in ("lower", "upper"):
            best = fraction(str(original["lower"]))
            assert found.lower <= best or not found.lower_verified
            assert found.upper >= best or not found.upper_verified


def test_a_file_saved_by_an_editor_is_the_same(tmp_path):
    text = json.dumps(sample("covering"), indent=1).replace("\n", "\r\n")
    (tmp_path / "edited.json").write_text(text, encoding="utf-16")
    assert records.read(tmp_path / "edited.json") == sample("covering")


def test_verify_imports_no_solver():
    code = (
        "import sys; from hatlab.commands.verify import _verify\n"
        "assert not any(_verify(path, None).refuted for path in sys.argv[1:])\n"
        "print([name for name in sys.modules if name.startswith(('pysat', 'ortools', 'scipy.optimize'))])"
    )
    paths = [SAMPLES / f"{name}.json" for name in NAMES]
    assert subprocess.check_output([sys.executable, "-c", code, *paths], text=True).strip() == "[]"


def test_an_exported_proof_passes_another_checker(tmp_path):
    formula, proof = hatlab.verify(SAMPLES / "covering.json", export=tmp_path / "proofs").exported
    checked = dratify.check_proof(dratify.parse_dimacs(Path(formula).read_text()), Path(proof).read_text())
    assert checked.ok and checked.reached_empty


@pytest.mark.slow
def test_functions_too_large_to_save_are_not_called_verified(verdict):
    game = Game(players=40, won=lambda hats, moves: moves[0] == hats[0])
    record = {"format": 1} | solution_record(best_strategy(game, "win", False, SearchOptions()))
    assert verdict(record) == (None, None)


def test_no_formula_is_exported_without_the_rules_that_make_it(tmp_path):
    (tmp_path / "bare.json").write_text(json.dumps(changed("functions", "functions", None)))
    assert hatlab.verify(tmp_path / "bare.json", export=tmp_path / "proofs").exported == ()
    assert "too large to save" in (tmp_path / "proofs" / "README.md").read_text()


def test_a_saved_strategy_refuses_another_game():
    with pytest.raises(InputError, match="Try -n 5"):
        read_strategy(SAMPLES / "covering.json").fits(Game(players=3))


def test_a_batch_is_said_to_hold_graph_by_graph():
    record = sample("batch")
    first = record["results"][0]
    first |= {"lower": 1, "strategy": IDLE, "optimal": False}
    text = " ".join(str(verify_record(record)).split())
    assert f"proved for {len(record['results']) - 1} of" in text
    assert f"{first['name']} 1 {first['upper']} not settled" in text
    assert "for every graph" not in text and "Both bounds" not in text


def test_one_way_sight_is_saved_and_verified(verdict):
    found = hat_number_of("a ring", ((1,), (2,), (0,)), SearchOptions())
    assert (found.lower, found.upper) == (2, 2)
    assert verdict({"format": 1} | records.hat_number_record(found, 1)) == (True, True)


def test_a_bound_just_below_no_right_guess_fails(verdict):
    found = best_strategy(Game(players=2, colors=3), "fewest-right", False, SearchOptions())
    record = solution_record(found) | {"format": 1}
    assert (record["upper"], verdict(record)) == ("0", (True, True))
    assert verdict(record | {"upper": "-1/2", "optimal": False}) == (True, False)
