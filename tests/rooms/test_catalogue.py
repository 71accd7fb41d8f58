"""What every built-in protocol must do, and the figures known for each."""

from fractions import Fraction

import pytest
from support.protocols import ask, built_in, ready

from hatlab import InputError
from hatlab.catalogue import CATALOGUE
from hatlab.rooms.engine import Engine
from hatlab.rooms.rules.referee import Referee
from hatlab.rooms.wardens import seek_counterexample

# Each takes seconds to compile.
NAMES = [
    pytest.param(name, marks=() if name == "collector" else pytest.mark.slow)
    for name in CATALOGUE.strategies("bulb")
]

# A mean and its standard error, from a separate simulator.
MEANS_FOR_100 = {
    "special-days": (3_008_000, 7400),
    "windows": (62_480, 150),
    "rebroadcast": (53_850, 50),
    "groups": (50_700, 50),
    "collector": (10_417.738, 0),
    "snowball": (9315.02, 0),
    "binary-tokens": (4486.6, 2.6),
    "two-stage": (3591.5, 1),
    "hybrid": (3343.1, 0.5),
    "overheard": (3179, 2.3),
}


@pytest.fixture(autouse=True)
def compiled_from_the_first_day(monkeypatch):
    """These jobs all need machine code in the end, so the referee's first seconds would be wasted."""
    monkeypatch.setattr("hatlab.rooms.engine._PLAIN_DAYS", 0)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_the_defaults_for_100_have_the_known_mean(name):
    mean, stderr = MEANS_FOR_100[name]
    result = ask("simulate", name, trials=int(5e7 / mean), seed=1, workers=1)
    assert (result.wrong, result.unfinished, result.notes) == (0, 0, ())
    assert abs(result.mean - mean) < 4 * (result.stderr + stderr)


@pytest.mark.parametrize("name", NAMES)
def test_compiled_runs_are_the_referees_at_every_size(name):
    for players, trials, max_days in ((2, 20, 999), (3, 20, 999), (13, 4, 20_001), (70, 1, 6000)):
        protocol = ready(name, players)
        engine = Engine(protocol, eager=True)
        for trial, end in enumerate(engine.trials(5, 0, trials, max_days)):
            referee = Referee(protocol, False)
            referee.follow(engine.visitors(5, trial, max_days))
            assert end == referee.day * referee.won
            assert referee.won or players == 70


@pytest.mark.slow
@pytest.mark.parametrize("name", ["binary-tokens", "two-stage", "hybrid", "overheard"])
def test_the_defaults_for_1000_are_ten_times_as_fast_as_the_collector(name):
    result = ask("simulate", name, 1000, trials=40, seed=1, workers=1)
    assert result.wrong == 0
    assert result.mean < 110_000


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "players", "params"),
    [
        ("special-days", 3, {}),
        ("windows", 3, {"width": 2}),
        ("rebroadcast", 3, {"width": 2}),
        ("groups", 3, {"width": 2, "group": 2}),
        ("collector", 7, {}),
        ("snowball", 7, {}),
        ("binary-tokens", 5, {}),
        ("two-stage", 4, {"badges": 2}),
        ("overheard", 4, {}),
        ("hybrid", 4, {"badges": 2}),
        ("hybrid", 4, {"badges": 3}),
        ("hybrid", 4, {"badges": 4}),
        ("hybrid", 5, {"balls": [[1, 2, 1, 3], [2, 2, 1, 2]], "cycle": [["units", 1, 3], ["tops", 1, 3]]}),
    ],
)
def test_each_is_proved_safe_when_small_and_trials_agree_with_the_proof(name, players, params):
    verdict = ask("check", name, players, params)
    assert (verdict.safe, verdict.terminates, verdict.notes) == (True, True, ())
    trials = ask("simulate", name, players, params, trials=20_000, seed=1, workers=1)
    assert abs(trials.mean - verdict.mean_exact) < 4 * trials.stderr
    assert trials.sd == pytest.approx(verdict.sd, rel=0.05)


def test_exact_means():
    assert ask("check", "collector", 10).mean_exact == Fraction(29809, 252)
    hundred = ask("check", "collector")
    assert hundred.mean_exact == 100 * 99 + 100 * sum(Fraction(1, k) for k in range(1, 100))
    assert hundred.sd == pytest.approx(997.96348, abs=1e-4)
    assert ask("check", "snowball").mean == pytest.approx(9315.02, abs=0.005)


class Unrounded(built_in("hybrid")):
    """Keeps what it heard of a top that was then taken back."""

    def dawn(self, day, players):
        pass

    def announce(self, light):
        self.heard += (self.heard % 2 != light) + self.tops
        self.tops = 0
        return self.heard % 2 == 1


@pytest.mark.slow
def test_an_unsound_hybrid_passes_uniform_trials_but_not_check():
    trials = ask("simulate", Unrounded, trials=20_000, seed=1, workers=1)
    assert trials.wrong == 0
    assert trials.mean < 3343
    assert ask("check", Unrounded, 4).safe is False
    search = seek_counterexample(Engine(ready(Unrounded, 100)), 1, 1e7)
    run = ask("play", Unrounded, visits=search.wrong.visits)
    assert (run.declared, run.won) == (True, False)
    assert seek_counterexample(Engine(ready("hybrid", 100)), 1, 1e7).wrong is None


@pytest.mark.parametrize(
    ("name", "params", "words"),
    [
        ("windows", {"width": 0}, "width is out of range: it must be from 1 to"),
        ("windows", {"width": 2.5}, "width must be a whole number"),
        ("windows", {"widht": 2}, "Did you mean 'width'"),
        ("groups", {"group": 101}, "from 1 to 100, not 101"),
        ("hybrid", {"badges": 5}, "badges must be 2, 3, 4, 6"),
        ("hybrid", {"balls": [[1, 1, 0, 50]]}, "there must be 12 balls"),
        ("hybrid", {"cycle": []}, "at least one stage"),
        ("hybrid", {"cycle": [["badges", 3, 10]]}, "no stage of 'badges' worth 3"),
        ("hybrid", {"cycle": [["units", 1]]}, r"cycle\[0\] must be \[kind, worth, days\]"),
        ("hybrid", {"cycle": [["units", 1, 0]]}, "the days in cycle is out of range"),
        ("overheard", {"badges": 5}, "badges must be even"),
        ("overheard", {"cycle": [["takes", 8, 10]]}, "no stage of 'takes' worth 8"),
        ("two-stage", {"goals": [50, 49]}, "goals must be 10 numbers"),
    ],
)
def test_bad_parameters(name, params, words):
    with pytest.raises(InputError, match=words):
        ask("simulate", name, params=params)
