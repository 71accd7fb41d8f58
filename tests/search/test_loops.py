"""A loop gives the same result as plain Python and compiled, and a small job never imports Numba."""

import math
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from support.examples import examples

from hatlab import Game
from hatlab.commands.dispatch import answer
from hatlab.hats.search.methods import codes
from hatlab.hats.search.question import HatQuestion
from hatlab.runtime.loops import Loop
from hatlab.runtime.workers import isolated
from hatlab.search.methods import annealing
from hatlab.search.turns import Rest, in_turn

seeds = st.integers(0, 2**32 - 1)


@examples(20)
@given(seeds, st.integers(1, 30))
def test_the_cover_is_the_same_compiled_or_not(seed, size):
    chance = np.random.default_rng(seed)
    by_row = csr_array((chance.random((size, size)) < 0.15) | np.eye(size, dtype=bool))
    parts = [
        part.astype(np.int64) for each in (by_row, by_row.tocsc()) for part in (each.indptr, each.indices)
    ]
    arguments = *parts, chance.choice([0.1, 0.2, 0.3], size), size + 20, seed
    plain = Loop(codes._cheapest_cover, patience=math.inf).run(0, *arguments)
    assert plain.tolist() == codes.CHEAPEST_COVER.run(math.inf, *arguments).tolist()
    assert (by_row @ plain).all()


@pytest.mark.slow
@examples(10)
@given(seeds, st.integers(2, 3), st.sampled_from([1e-9, 0.3, 3]))
def test_annealing_is_the_same_compiled_or_not(seed, colors, heat):
    game = Game(players=3, colors=colors, passing=True, min_right=2, weights=[1, 2, 7][:colors])
    annealer, ends = annealing.Annealer(HatQuestion(game, "win", False).diagram()), []
    for loop, seconds in (Loop(annealing._anneal, patience=math.inf), 0), (annealing.ANNEAL, math.inf):
        choices, best = np.zeros((2, len(annealer.sizes)), np.int64)
        value = loop.run(seconds, *annealer.graph, annealer.free, choices, best, -1.0, np.full(4, heat), seed)
        ends.append((value, choices.tolist(), best.tolist()))
    assert ends[0] == ends[1]


def test_a_plain_loop_leaves_the_random_stream_of_users_code_alone():
    np.random.seed(1)
    Loop(np.random.seed, patience=1).run(0, 2)
    assert np.random.random() == np.random.RandomState(1).random()


def test_a_resting_task_goes_on_when_the_others_have_ended():
    tasks = [(item for item in items) for items in (["a", Rest(1e9), "a"], "bbb")]
    assert "".join(in_turn(tasks)) == "abbba"


def test_small_jobs_do_not_import_numba():
    def job():
        from hatlab.hats.solving import HatSolving
        from hatlab.search.findings import SearchOptions

        ebert = Game(players=5, passing=True, max_wrong=0)
        assert HatSolving(ebert, SearchOptions(proof_seconds=60)).run(None).upper_checked
        assert answer("simulate", "bulb", strategy="collector", players=10, trials=1000).trials == 1000
        return "numba" in sys.modules

    assert not isolated(job)
