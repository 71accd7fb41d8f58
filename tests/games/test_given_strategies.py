"""Strategies that come with a puzzle or from --start, bounds that are not known, and going on from a file."""

import json
from fractions import Fraction

import pytest

import hatlab
from hatlab.commands.dispatch import answer
from hatlab.games.solve.results import solution_record
from hatlab.games.solve.solving import TeamSolving
from hatlab.hats.solving import HatSolving
from hatlab.runtime.errors import InputError
from hatlab.search.findings import SearchOptions
from hatlab.stories.search.solving import StorySolving

PASSWORD = """
def story(warden, *, doors=40):
    keys = [warden.pick([0, 1]) for _ in range(doors)]
    warden.tell("guard", first=keys[0])
    warden.ask("porter", "word", range(1000))
    return warden.ask("guard", "word", range(1000)) == 777 + 111 * keys[0] and keys[-1] == 1
"""
GUESS = """
def guess(me):
    return 777 + 111 * me.told.get("first", 0)
"""
FINDERS = """
def story(warden, *, players=20):
    inside, finders = warden.shuffle(range(players)), 0
    for prisoner in range(players):
        for _ in range(players // 2):
            found = inside[warden.ask(prisoner, "box", range(players))]
            warden.tell(prisoner, found=found)
            if found == prisoner:
                finders += 1
                break
    return finders
"""
FOLLOW = """
def guess(me):
    return me.told.get("found", me.index)
"""


def written(folder, name, *parts):
    (folder / name).write_text("".join(parts))
    return folder / name


@pytest.fixture
def solve(monkeypatch):
    """`solve` in this process, with only the stages that the driver itself adds, and no search for a rule."""
    monkeypatch.setattr(TeamSolving, "suits_rules", False)
    for family in (StorySolving, HatSolving):
        monkeypatch.setattr(family, "stages", lambda self: {})

    def solving(puzzle, params=None, start=None):
        keys = {"maximize": "win", "same_rule": False, "options": SearchOptions(), "scheduler": None}
        return answer("solve", puzzle, players=None, colors=None, params=params, start=start, **keys)

    return solving


def saved(found, path):
    path.write_text(json.dumps({"format": 1} | solution_record(found)))
    return path


def test_a_catalogue_strategy_is_a_lower_bound(solve):
    found = solve("levine", {"players": 4, "height": 2}).run(None)
    value = hatlab.check("levine", "first-black", players=4, params={"height": 2}).win
    assert (found.lower, found.lower_by) == (value, "the puzzle's strategy first-black")


@pytest.mark.parametrize("is_start", [False, True])
def test_a_strategy_with_no_table_is_named_and_verify_says_so(solve, tmp_path, is_start):
    puzzle = written(tmp_path, "doors.py", PASSWORD, GUESS * (not is_start))
    start = written(tmp_path, "mine.py", GUESS) if is_start else None
    solving = solve(puzzle, start=start)
    solving.adopted = lambda *_: None  # as in a story that cannot be unfolded
    found = solving.run(None)
    assert (found.lower, found.plan["form"]) == (Fraction(1, 2), "named")
    assert "only names it" in " ".join(str(found).split())
    verdict = hatlab.verify(file := saved(found, tmp_path / "best.json"))
    assert verdict.lower_verified is None and "only names" in verdict.lower_reason
    with pytest.raises(InputError, match="only names"):
        hatlab.check(puzzle, file)
    earlier = solve(puzzle, start=start).check(file)
    assert (earlier.result.lower, earlier.flaw) == (Fraction(1, 2), None)
    assert solve(puzzle, {"doors": 41}, start).check(file).result is None


def test_a_strategy_that_fails_does_not_stop_the_search(solve, tmp_path):
    puzzle = written(tmp_path, "doors.py", PASSWORD, "def guess(me):\n    return 1 / 0\n")
    assert solve(puzzle).run(None).lower == 0


@pytest.mark.slow
def test_scores_of_unknown_range_have_no_bounds_but_an_estimate(solve, tmp_path, monkeypatch):
    monkeypatch.setattr("hatlab.stories.score_range.score_range", lambda *_: (None, None, None))
    monkeypatch.setattr("hatlab.games.solve.problem._TRIALS", 500)
    found = solve(puzzle := written(tmp_path, "finders.py", FINDERS, FOLLOW)).run(None)
    shown = found.to_dict()
    assert [shown[key] for key in ("lower", "upper", "optimal", "upper_checked")] == [
        None,
        None,
        False,
        False,
    ]
    assert abs(found.estimate.mean - 10) < 4 * found.estimate.stderr
    assert found.estimate_of.endswith("finders.py") and "is not known" in " ".join(str(found).split())
    verdict = hatlab.verify(file := saved(found, tmp_path / "best.json"))
    assert (verdict.lower, verdict.upper_verified, verdict.refuted) == (None, None, False)
    assert "not known" in str(verdict) and solve(puzzle).check(file).flaw is None
    found.plot(tmp_path / "bounds.png")


def test_a_saved_rule_is_scored_again_in_the_story(solve, tmp_path):
    puzzle = written(tmp_path, "doors.py", PASSWORD)
    file = saved(solve(puzzle).run(None), tmp_path / "best.json")
    record = json.loads(file.read_text()) | {"strategy": {"form": "rule", "rule": ["say", 777]}}
    file.write_text(json.dumps(record | {"lower": "1/4"}))
    earlier = solve(puzzle).check(file)
    assert (earlier.result.lower, earlier.flaw) == (Fraction(1, 4), None)
    assert "return 777" in solve(puzzle).run(earlier.result).rule
    file.write_text(json.dumps(record | {"lower": "1/2"}))
    assert "worth 1/4" in solve(puzzle).check(file).flaw
