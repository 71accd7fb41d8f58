"""Hat strategies as decision tables and codes, and written as Python."""

import ast
import random
import shutil
from dataclasses import replace
from enum import Enum
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.examples import examples
from support.games import brute_force, games
from support.solving import best_strategy

import hatlab
from hatlab import Game
from hatlab.core.strategy import Strategy
from hatlab.games.tables.scripts import guess_in
from hatlab.hats.graphs import one_graph
from hatlab.hats.search.hat_number import hat_number_of
from hatlab.hats.search.instance import HatInstance
from hatlab.hats.search.strategies.constructions import CONSTRUCTIONS
from hatlab.hats.search.strategies.plans import construction_plan, strategy_of
from hatlab.hats.search.strategies.reading import Codewords, moves_of, shortest
from hatlab.hats.search.strategies.rows import moves_made
from hatlab.hats.search.strategies.script import script_of
from hatlab.hats.search.strategies.table import key_of, listed_moves, table_plan
from hatlab.runtime.errors import InputError
from hatlab.search.findings import SearchOptions

EBERT = Game(players=3, passing=True, max_wrong=0)


@pytest.fixture(scope="module")
def solved():
    return best_strategy(EBERT, "win", False, SearchOptions())


def value_of(game, guess):
    return brute_force(game, Strategy(guess))


def table_of(game, guess):
    return table_plan((key_of(me), move) for me, move in moves_made(game, guess))


def at_random(game, seed):
    return table_of(game, lambda me: random.Random(f"{seed} {key_of(me)}").choice(listed_moves(me)))


def assert_written_alike(solved, game, plan):
    written = guess_in([script_of(replace(solved, instance=HatInstance(game), plan=plan), "a game")])
    assert value_of(game, written) == value_of(game, strategy_of(plan, game))


@examples(60)
@given(games(most_players=3), st.integers(0, 999))
def test_a_written_table_scores_the_same(solved, game, seed):
    assert_written_alike(solved, game, at_random(game, seed))


@pytest.mark.parametrize("name", CONSTRUCTIONS)
def test_a_copied_construction_scores_the_same(solved, name, monkeypatch):
    monkeypatch.setattr("hatlab.hats.search.strategies.script.reading_of", lambda game, plan: None)
    turns = "in-order" if name.startswith(("announced", "last")) else "together"
    game = Game(players=4, passing=True, turns=turns)
    details = {"glued-cliques": [[[1, 1, 2]] * 4], "clique-cover": [2]}
    plan = construction_plan(name, [range(4)], 2 if name.endswith("vote") else 1)
    assert_written_alike(solved, game, plan | {"details": details[name]} if name in details else plan)


def test_moves_that_python_cannot_write_down(solved):
    sign = Enum("Sign", "NOD WINK")
    moves = [sign.NOD, (sign.WINK, 1), Fraction(1, 3)]
    game = Game(
        players=3, turns="in-order", moves=lambda me: moves, won=lambda hats, made: made[2] == moves[hats[2]]
    )
    assert_written_alike(solved, game, at_random(game, 1))


def test_a_table_that_fails_on_one_view_is_not_shared():
    game = Game(players=4, colors=3)

    def sums(me):
        return (1 + me.sees[(me.index + 1) % 4] - me.sees[(me.index + 2) % 4]) % 3

    def nearly(me):
        return (sums(me) + (me.index == 3 and set(me.sees.values()) == {2})) % 3

    [everyone] = shortest(game, moves_made(game, sums))
    assert [column.heading for column in everyone.table.columns] == ["hat [me+1]", "hat [me+2]"]
    most, last = shortest(game, moves_made(game, nearly))
    assert (most.condition, most.table, last.title) == ("me.index in [0, 1, 2]", everyone.table, "Player 3")


def test_a_code_is_told_by_its_words():
    game = EBERT.replace(players=7)
    rule = shortest(game, moves_of(game, construction_plan("hamming-code", [range(7)], 3)))
    assert isinstance(rule, Codewords) and len(rule.words) == 16


def test_a_lookup_is_written():
    found = hat_number_of(*one_graph("cycle:4"), SearchOptions())
    assert value_of(found.game, guess_in([script_of(found, "cycle:4")])).win == 1


def test_names_stay_text(solved):
    name = '"""\nraise SystemExit\r\x1b[2J\\N\\'
    game = EBERT.replace(colors=['a"""b', "c\\"])
    script = script_of(replace(solved, instance=HatInstance(game)), name)
    assert "raise SystemExit" in ast.get_docstring(ast.parse(script)) and "\x1b" not in script
    assert value_of(game, guess_in([script])).win == Fraction(3, 4)


def test_a_file_of_ones_own_is_kept(tmp_path):
    out = tmp_path / "best.py"
    out.write_text("# mine\n")
    for _ in range(2):
        hatlab.solve("ebert", out=out)
    assert [file.read_text() for file in tmp_path.glob("*.old*")] == ["# mine\n"]
    assert hatlab.check("ebert", out).win == Fraction(3, 4)
    with pytest.raises(InputError, match="one graph"):
        hatlab.hat_number(["cycle:4", "path:3"], out=out)


def test_a_file_of_format_1_still_plays(tmp_path):
    shutil.copy(Path(__file__).parent / "samples" / "script.txt", tmp_path / "best.py")
    assert hatlab.check("cycle:4", tmp_path / "best.py").win == 1
