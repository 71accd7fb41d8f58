"""`--same-rule` on stories, against trying every table that ignores who is asked."""

import itertools
import json
import random
import subprocess
import sys
from fractions import Fraction

import pytest
from support.examples import seeds
from support.stories import load

import hatlab
from hatlab.core.strategy import Strategy
from hatlab.runtime.errors import InputError
from hatlab.search.evidence.bounds import bound_from
from hatlab.search.methods import annealing, branching, cadical, cpsat, relaxation
from hatlab.search.search import Search
from hatlab.search.turns import Pace
from hatlab.stories.replay import replay
from hatlab.stories.search.question import StoryQuestion
from hatlab.stories.search.unfolding import unfold

CORRIDOR = """
def story(warden):
    lights = [warden.pick([0, 1]) for _ in range(2)]
    for who, light in enumerate(lights):
        warden.tell(who, light=light)
    return warden.ask(0, "side", ["left", "right"]) != warden.ask(1, "side", ["left", "right"])
"""
RANDOM_SCORES = """
import random
def story(warden, *, seed=0):
    rules, past = random.Random(seed), []
    for who in range(3):
        past.append(warden.worst([0, 1]) if rules.random() < 0.1 else warden.pick([0, 1], [1, 2]))
        warden.tell(who, fact=(past[-1] + rules.randrange(2)) % 3 if rules.random() < 0.8 else 0)
        past.append(warden.ask(who, "q", [0, 1, 2]))
    return random.Random(repr((seed, past))).randrange(-4, 5)
"""


@pytest.mark.parametrize("seed", seeds(12, quick=1))
def test_each_method_keeps_to_one_rule(seed):
    story = load(RANDOM_SCORES, seed=seed)[0]
    rules = (Strategy(lambda me, by=by: by[me.told["fact"]]) for by in itertools.product(range(3), repeat=3))
    best = max(replay(story, rule).expected for rule in rules)
    question = StoryQuestion(unfold(story).under_one_rule())
    for method in (branching, cadical, annealing, relaxation, cpsat):
        search = Search(question, random.Random(0), {method.run: Pace()})
        for _ in itertools.islice(search.steps(), 10 if method is annealing else None):
            pass
        lower, upper = search.state.lower, search.state.upper
        assert lower.value <= best <= upper.value
        if method is branching:
            assert lower.value == best == bound_from(question, upper.evidence)


@pytest.fixture
def corridor(tmp_path):
    (path := tmp_path / "corridor.py").write_text(CORRIDOR)
    return path


def test_it_is_saved_checked_and_exported(corridor, tmp_path):
    out = tmp_path / "best.json"
    assert hatlab.solve(corridor, out=out).lower == 1
    found = hatlab.solve(corridor, same_rule=True, out=out)
    assert (found.lower, found.upper, found.dice) == (Fraction(1, 2), Fraction(1, 2), False)
    assert hatlab.check(corridor, out).win == Fraction(1, 2)
    verdict = hatlab.verify(out, export=tmp_path / "bundle")
    assert verdict.lower_verified and verdict.upper_verified
    subprocess.run([sys.executable, "check.py"], cwd=tmp_path / "bundle", check=True)

    record = json.loads(out.read_text())
    out.write_text(json.dumps(record | {"same_rule": False}))
    verdict = hatlab.verify(out)
    assert not verdict.lower_verified and not verdict.upper_verified


def test_its_script_does_not_ask_who_plays(corridor, tmp_path):
    hatlab.solve(corridor, same_rule=True, out=(out := tmp_path / "best.py"))
    assert "me.index" not in out.read_text()
    assert hatlab.solve(corridor, same_rule=True, start=out).lower == Fraction(1, 2)


def test_a_start_must_be_one_rule(corridor):
    with pytest.raises(InputError, match="not one rule for all"):
        hatlab.solve(corridor, same_rule=True, start=lambda me: me.options[me.index])
