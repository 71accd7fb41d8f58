"""The table in small batches and on two cores: the same answers, and the same refusals."""

import math
import time
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.games import brute_force, games
from support.programs import function_in

import hatlab
from hatlab import Game, InputError
from hatlab.core.strategy import Strategy
from hatlab.hats.rules.moves import legal_moves
from hatlab.hats.scoring.table import answers, helpers
from hatlab.hats.scoring.table import engine as table
from hatlab.runtime.state import is_pure


def arbitrary(salt):
    def guess(me):
        rolled = me.roll(2) if salt % 2 and me.index == 1 else 0
        moves = list(legal_moves(me))
        return moves[zlib.crc32(repr((salt, me, me.history, rolled)).encode()) % len(moves)]

    return guess


@given(games(most_players=4), st.integers(0, 99), st.sampled_from([1, 3, 7]), st.sampled_from([1, 4, 10]))
def test_any_size_of_batch_and_run(game, salt, batch, run):
    strategy = Strategy(arbitrary(salt))
    whole, truth = table.tally(game, strategy, 1), brute_force(game, strategy)
    assert (whole.win, whole.right, whole.wrong) == (truth.win, truth.right, truth.wrong)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(table, "_BATCH", batch)
        patch.setattr(answers, "_LONGEST_RUN", run)
        assert table.tally(game, strategy, 1) == whole
        patch.setattr(helpers, "is_pure", lambda *code: True)
        assert table.tally(game, strategy, 1) == whole


def test_code_that_keeps_its_views_finds_them_unchanged():
    kept = {}
    table.tally(Game(players=3), Strategy(lambda me: kept.setdefault(repr(me), me) and 0))
    assert kept
    assert all(repr(me) == text for text, me in kept.items())


@pytest.fixture
def helped(monkeypatch):
    """What helpers have handed back. This process dawdles until there are a few."""
    handed, elsewhere, here = [], helpers.Helpers._elsewhere, helpers.Helpers._here

    def noted(self, batch):
        handed.append(replies := elsewhere(self, batch))
        return replies

    def slowly(self, batch):
        until = time.monotonic() + 30
        while self._threads and not handed and time.monotonic() < until:
            time.sleep(0.01)
        time.sleep(0.02 * (len(handed) < 5 and all(handed)))
        return here(self, batch)

    monkeypatch.setattr(helpers.Helpers, "_elsewhere", noted)
    monkeypatch.setattr(helpers.Helpers, "_here", slowly)
    monkeypatch.setattr(helpers, "_WORTH_HELP_SECONDS", -1)
    monkeypatch.setattr(table, "_BATCH", 4)
    return handed


def hashed(me):
    rolled = me.roll(2) if me.index == 1 else 0
    return [0, 1, None][zlib.crc32(repr((me, me.history, rolled)).encode()) % 3]


def test_two_cores_give_the_same_tally(helped):
    game, strategy = Game(players=5, turns="rounds", rounds=2, hands=1), Strategy(hashed)
    alone = table.tally(game, strategy, 1)
    assert table.tally(game, strategy, 2) == alone
    assert len(helped) > 1
    assert all(helped[:2])


def test_two_cores_give_the_first_error(helped):
    strategy = Strategy(lambda me: 1 // (sum(me.sees.values()) != 4 or me.index < 3))
    with pytest.raises(InputError, match=r"(?s)ZeroDivisionError.*player 3,"):
        table.tally(Game(players=5), strategy, 2)
    assert helped


def test_a_helper_that_answers_otherwise_is_dismissed(helped):
    game = Game(players=5, colors=3)
    strategy = Strategy(lambda me: zlib.crc32(repr((me, hash(None), hash("a"))).encode()) % 3)
    assert table.tally(game, strategy, 2) == table.tally(game, strategy, 1)
    assert helped


HEAD = """import functools, hashlib, itertools, math, os, random, sys, time, zlib
from collections import Counter
calls, n, TABLE, FIXED = [], 0, {0: [1, 0]}, (1, 0)
ticks = itertools.count()
@functools.cache
def board():
    return [0]
def bump(cell=[0]):
    cell[0] += 1
    return cell[0]
def counter(n=0):
    def tick():
        nonlocal n
        n += 1
        return n
    return tick
tick, push = counter(), functools.partial(list.append, calls)
def guess(me):
    """


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return int(me.index == 3 and random.random() < 1e-12)", "me.roll"),
        ("calls.append(0); return int(len(calls) > 70)", "keeps state"),
        ("math.calls = vars(math).get('calls', 0) + 1; return int(math.calls > 70)", "keeps state"),
    ],
)
def test_two_cores_refuse_what_one_does(helped, monkeypatch, body, message):
    monkeypatch.setattr(math, "calls", 0, raising=False)
    with pytest.raises(InputError, match=message):
        table.tally(Game(players=5), Strategy(function_in(HEAD + body)), 2)
    assert not helped


def test_side_effects_are_those_of_one_core(helped, tmp_path):
    def logged(me, *, file):
        with file.open("a") as log:
            print(me, file=log)
        return 0

    for workers in (1, 2):
        table.tally(Game(players=4), Strategy(logged, params={"file": tmp_path / str(workers)}), workers)
    assert (tmp_path / "1").read_text() == (tmp_path / "2").read_text()


@pytest.mark.parametrize(
    "body",
    [
        "return zlib.crc32(bytes([me.index, *me.sees.values()])) % me.game.colors",
        "return int(hashlib.sha256(repr(sorted(me.sees.items())).encode()).hexdigest(), 16) % 2",
        "from hashlib import md5; return md5(f'{me.sees}'.encode()).digest()[0] % 2",
        "return TABLE[0][Counter(me.sees.values()).most_common()[0][0]]",
        "own = []; own.append(FIXED[0]); own[0] += me.roll(2); return sum(x for x in own) % 2",
    ],
)
def test_pure_code(body):
    assert is_pure(function_in(HEAD + body))


@pytest.mark.parametrize(
    "body",
    [
        "global n; n ^= 1",
        "guess.last = 0",
        "TABLE[0] = 1",
        "row = TABLE[0]; row += [1]",
        "del TABLE[0][:1]",
        "[row.reverse() for row in TABLE.values()]",
        "board()[0] += 1",
        "bump()",
        "tick()",
        "push(0)",
        "next(ticks)",
        "time.time()",
        "os.environ['A'] = ''",
        "open('log', 'a')",
        "globals()['n'] = 1",
        "guess.__dict__.update(n=1)",
        "functools.cache(abs)",
    ],
)
def test_code_that_is_not_known_to_be_pure(body):
    assert not is_pure(function_in(HEAD + body))


def test_the_number_of_workers_is_checked():
    with pytest.raises(InputError, match="number of workers"):
        hatlab.check("ebert", "opposite", workers=0)
