"""Cheap parts of a wide graph are tried before its own formula is built."""

import random
from contextlib import closing

from hatlab.hats.graphs import named_graph
from hatlab.hats.search import schedule
from hatlab.hats.search.models import recipes
from hatlab.hats.search.question import on_graph
from hatlab.search.search import Search
from hatlab.search.turns import Pace


def test_a_cycle_wins_before_the_whole_graph_is_modelled(monkeypatch):
    sizes, build = set(), recipes.sure_formula
    monkeypatch.setattr(recipes, "sure_formula", lambda part: sizes.add(part.game.players) or build(part))
    assert schedule.METHODS[schedule.by_cycles].wait < schedule.METHODS[schedule.by_subgraphs].wait < 0
    search = Search(on_graph(named_graph("petersen"), 3), random.Random(0), {schedule.by_cycles: Pace()})
    with closing(search.steps()) as steps:
        list(steps)
    assert search.state.lower.value == 1 and max(sizes) < 10
