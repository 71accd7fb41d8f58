"""Hat guessing numbers of directed graphs."""

import itertools

import networkx as nx
import pytest

from hatlab.hats.graphs import from_networkx
from hatlab.hats.search.hat_number import hat_number_of
from hatlab.search.findings import SearchOptions


@pytest.mark.parametrize("arcs", range(0, 64, 3))
def test_three_players(arcs):
    """Without a cycle all can be wrong; any cycle gives two colours; three need every arc."""
    sight = nx.empty_graph(3, nx.DiGraph)
    sight.add_edges_from(arc for at, arc in enumerate(itertools.permutations(range(3), 2)) if arcs >> at & 1)
    number = 1 if nx.is_directed_acyclic_graph(sight) else 3 if arcs == 63 else 2
    found = hat_number_of("arcs", from_networkx(sight), SearchOptions())
    assert (found.lower, found.upper, found.upper_checked) == (number, number, True)
