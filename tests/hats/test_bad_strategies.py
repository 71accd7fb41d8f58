"""A strategy that breaks the rules is told where and why, by either engine."""

import functools
import random

import pytest
from support.programs import function_in

from hatlab import Game, InputError, LimitError
from hatlab.core.strategy import Strategy
from hatlab.games.scoring.sampling import estimates
from hatlab.hats.scoring.exact import score
from hatlab.hats.scoring.sampling import play_once
from hatlab.hats.team import HatGame

GAME = Game(players=3, colors=3)
WAYS = {
    "table": lambda strategy: score(GAME, strategy, "table"),
    "symbolic": lambda strategy: score(GAME, strategy, "symbolic"),
    "simulate": lambda strategy: next(estimates(HatGame(GAME), strategy, 100, 1, 1)),
    "play": lambda strategy: play_once(GAME, strategy, (1, 2, 1), 1),
}
BAD = {
    "return me.sees[me.index]": "line 4: player 0 looks at their own hat",
    "return me.heard[0]": "has heard no move",
    "return 1 // (me.index - 1) % 3": "(?s)line 4: ZeroDivisionError.*The view: player 1",
    "return None": "no passing",
    "return 3": "colours are 0 to 2",
    "return 0.5": "not a float",
    "return 'mauve'": "unknown colour",
    "me.sees[0] = 1": "read-only",
    "return me.roll(0)": "sides of a roll",
    "raise SystemExit": "SystemExit",
    "seen.update(me.sees); return seen.get(me.index, 0)": "keeps state",
    "return random.randrange(3)": "me.roll",
    "return int(random.random() < 1e-12)": "me.roll",
    "return int(numpy.random.rand() < 1e-12)": "me.roll",
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("body", BAD)
def test_refused(body, way):
    function = function_in(f"import random, numpy\nseen = {{}}\ndef guess(me):\n    {body}\n")
    with pytest.raises(InputError, match=BAD[body]):
        WAYS[way](Strategy(function))


def test_a_fault_on_one_deal_in_a_trillion_is_found():
    def rare(me):
        return 1 // (sum(me.sees.values()) - 39) % 2

    with pytest.raises(InputError, match=r"(?s)ZeroDivisionError.*sees \{1: 1, 2: 1"):
        score(Game(players=40), Strategy(rare))


def test_a_fault_on_a_deal_that_cannot_occur_is_none():
    def safe(me):
        return 1 // sum(me.sees.values()) % 2

    assert score(Game(players=30, at_least=[0, 2]), Strategy(safe), "symbolic").deals == 2**30 - 31


def test_an_honest_cache_or_a_seeded_generator_is_fine():
    cache = {}

    def cached(me):
        return cache.setdefault((me.index, *me.sees.values()), (me.index - sum(me.sees.values())) % 3)

    def seeded(me):
        random.seed(sum(me.sees.values()))
        return random.randrange(3)

    assert score(GAME, Strategy(cached)).win == 1
    assert score(GAME, Strategy(seeded)).expected_right == 1


def test_a_cached_list_cannot_carry_news_past_the_symbolic_engine():
    @functools.cache
    def board():
        return [0]

    def sly(me):
        if sum(me.sees.values()) == 39:
            board()[0] = 1
        return board()[0]

    with pytest.raises(LimitError, match="outlives the call"):
        score(Game(players=40), Strategy(sly))


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("return zlib.crc32(bytes(me.sees.values())) % 2", "line 3: it cannot follow a call of crc32"),
        ("return list({8, me.sees.get(1, 0)})[0] % 2", "line 3: it depends on the order of a set"),
        ("return me.sees.get(1, 0) + 999 is me.index + 1000", "line 3: 'is' here"),
        ("it = map(abs, [0, 1]); next(it); return next(it)", "line 3: it uses an iterator a second time"),
    ],
)
def test_what_is_declined_is_named_and_then_tabulated(body, reason):
    strategy = Strategy(function_in(f"import zlib\ndef guess(me):\n    {body}\n"))
    with pytest.raises(LimitError, match=f"(?s)simulate.*{reason}"):
        score(Game(players=101), strategy)
    assert score(Game(players=10), strategy).method == "table"


@pytest.mark.slow
def test_rolling_until_success_is_sent_to_simulate():
    def patient(me):
        while me.roll(2) == 0:
            pass
        return 0

    with pytest.raises(LimitError, match="simulate"):
        score(Game(players=2), Strategy(patient))


def test_a_strategy_cannot_catch_the_tables_limit():
    def guarded(me):
        try:
            return me.roll(10**6) % 2
        except Exception:
            return 0

    with pytest.raises(LimitError, match="simulate"):
        score(Game(players=2), Strategy(guarded), "table")
