"""Reading graphs."""

import random

import networkx as nx
import pytest

from hatlab import InputError, LimitError
from hatlab.hats.graphs import from_networkx, named_graph, read_graphs

SQUARE = ((1, 3), (0, 2), (1, 3), (0, 2))


@pytest.fixture
def read(tmp_path):
    def graphs(content):
        (tmp_path / "graphs").write_bytes(content if isinstance(content, bytes) else content.encode())
        return [graph for _, graph in read_graphs(tmp_path / "graphs")]

    return graphs


@pytest.mark.parametrize(
    ("name", "graph"),
    [
        ("complete:4", nx.complete_graph(4)),
        (" Cycle: 5", nx.cycle_graph(5)),
        ("path:1", nx.path_graph(1)),
        ("bipartite:2, 3", nx.complete_bipartite_graph(2, 3)),
        ("book:3,2", nx.complete_multipartite_graph(1, 1, 1, 2)),
        ("windmill:4,3", nx.windmill_graph(3, 4)),
        ("wheel:4", nx.complete_graph(4)),
        ("wheel:7", nx.wheel_graph(7)),
        ("grid:3,4", nx.grid_2d_graph(3, 4)),
        ("grid:3,1", nx.path_graph(3)),
        ("Petersen", nx.petersen_graph()),
        ("([(0, 1), (1, 2)], 3)", nx.path_graph(3)),
        ("g6:IheA@GUAo", nx.petersen_graph()),
    ],
)
def test_families(name, graph):
    assert nx.is_isomorphic(nx.Graph(dict(enumerate(named_graph(name)))), graph)


@pytest.mark.parametrize(
    ("name", "edges"),
    [
        ("complete:4", "01 02 03 12 13 23"),
        ("cycle:5", "01 04 12 23 34"),
        ("path:4", "01 12 23"),
        ("wheel:6", "01 02 03 04 05 12 15 23 34 45"),
        ("grid:2,3", "01 03 12 14 25 34 45"),
        ("bipartite:2,3", "02 03 04 12 13 14"),
        ("book:2,3", "01 02 03 04 12 13 14"),
        ("windmill:3,3", "01 02 03 04 05 06 12 34 56"),
        ("windmill:3,1", "01 02 12"),
        ("petersen", "01 04 05 12 16 23 27 34 38 49 57 58 68 69 79"),
    ],
)
def test_families_keep_the_numbering_that_saved_results_have(name, edges):
    found = [f"{one}{other}" for one, own in enumerate(named_graph(name)) for other in own if one < other]
    assert found == edges.split()


@pytest.mark.parametrize(
    "name",
    [
        "cycle:2",
        "cycle:",
        "cycle:x",
        "book:3",
        "cylce:4",
        "g6:",
        "g6:C",
        "g6:?",
        "wheel:3",
        "grid:2",
        "petersen:5",
        "g6:&B",
        "g6::",
        "g6:&AO?",
    ],
)
def test_bad_names(name):
    with pytest.raises(InputError):
        named_graph(name)


@pytest.mark.parametrize(
    "name",
    [
        "complete:999999999999",
        "g6:~~~~~~~~",
        "g6::~~~~~~~~",
        "g6:&~~~~~~~~",
        "([],99999999999)",
        "grid:99,99",
    ],
)
def test_huge_graphs_are_refused_at_once(name):
    with pytest.raises(LimitError, match="vertices"):
        named_graph(name)


@pytest.mark.parametrize(
    "content",
    [
        "0 1\n1 2\n2 3\n3 0\n",
        "1\t2\r\n2\t3\r\n\r\n3\t4\r\n4\t1\r\n2\t1",
        '\ufeffSource,Target\n"a","b"\nb,c\nc,d\nd,a\n,\n',
        "# a square\n0 1 {}\n1 2 {'weight': 3}\n2 3 {}\n03;0 # last\n",
        "left right\n0 1\n1 2\n2 3\n3 0\n",
        "name,friend\nAnn,Bob\nBob,Cy\nCy,Di\nDi,Ann\n",
        "Who sees whom\nName;Friend;Since\nAnn;Bob;May\nBob;Cy;May\nCy;Di;June\nDi;Ann;May\n",
        "Roads from town to town\n0 1\n1 2\n2 3\n3 0\n",
        "My square\n4 4\n1 2\n2 3\n3 4\n4 1\n",
        "4 4\n0 1 0.5\n1 2 2\n2 3 1\n3 0 1\n",
        "4 4\na b\nb c\nc d\nd a\n",
        "4\n1 2\n2 3\n3 4\n4 1\n",
        "'Ann Lee' Bob\nBob Cy\nCy Di\nDi 'Ann Lee'\n",
        "Cl\n",
        "sep=;\na;b\nb;c\nc;d\nd;a\n",
        ">>sparse6<<:Cda\n",
        ">>digraph6<<&CUdg\n",
        "# FindStat\n([(0,1),(1,2),(2,3),(0,3)],4) => 2\n",
        "0 1 0.5\n1 2 1e3\n2 3 -2\n3 0 1\n",
        "0 1 1\n1 2 1\n2 3 1\n3 0 1\n",
        "(0, 1),\n(1, 2),\n(2, 3),\n(3, 0)\n",
        "Ann Lee,O'Brien\nO'Brien, D'Arcy Ray\nD'Arcy Ray,Di\nDi,Ann  Lee\n",
        "Gate #1\tF#\t2\nF#\tF\t2\nF\tGate #2\t1 # far\nGate #2\tGate #1\t1\n",
        'gate;next;metres\na a;"b; c";2,5\n"b; c";c;1\nc;d;1\nd;a a;1\n',
        "My square,,\n,,\nfrom,to,weight\na,b,1\nb,c,\nc,d,1\nd,a,1\n",
        ",weight,source,target\n0,7,0,1\n1,7,1,2\n2,7,2,3\n3,7,3,0\n",
        "Source,Target,Type\na,b,Undirected\nb,c,Undirected\nc,d,Undirected\nd,a,Undirected\n",
        "weight,target,source\n1,b,a\n1,c,b\n1,d,c\n1,a,d\n",
        "a,b;\nb c;\nc,d\nd a\n",
        ">>graph6<<Cl\r\n\r\n".encode("utf-16"),
    ],
)
def test_files_as_people_save_them(read, content):
    assert read(content) == [SQUARE]


def test_several_graphs_and_lone_vertices(read):
    assert read("Cl\nA_\n") == [SQUARE, ((1,), (0,))]
    assert read('"Ann Lee",Bob\n"Cy Ray"\n') == [((1,), (0,), ())]
    assert read("Ann Lee,Bob\nCy Ray\n") == read("Ann,Bob\nCy Ray,\n") == [((1,), (0,), ())]
    assert read("from,to,weight\n0,1,5\n2,,\n") == [((1,), (0,), ())]
    assert read("node1 node2\nnode3 node4\n") == read("v u# far\nF# g\n") == [((1,), (0,), (3,), (2,))]
    assert read("0 1\n2\n") == [((1,), (0,), ())]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "no graph"),
        ("0 1\n1.0 2\n", "line 2: other vertices are numbers"),
        ("0 1\n1 1\n", "line 2"),
        ("3 2\n1 2\n1 3\n", "line 1: this may count"),
        ("2 3\n1 2\n1 3\n", "line 1: this may count"),
        ("A path\n5 2\n0 1\n1 0\n1 2\n2 1\n", "line 2: this may count"),
        ("5 2\n1 2 0.5\n2 4 1.5\n", "line 1: this may count"),
        ("3\n0 1\n1 2\n", "line 1: this may count"),
        ("kid,pal\nAnn,Bob\nBob,Cy\n", "line 1: this may be a title or a header"),
        ("My graph\na b\nb c\n", "line 1: this may be a title"),
        ("Friends\nAnn,Bob\n", "line 1: this may be a title"),
        ("Ann alone\nAnn,Bob\n", "line 1: .*a title"),
        ("a,b\nsource,target\nb,c\nc,a\n", "line 1: this looks like an edge"),
        ("0 1\n1 2 3\n", "line 2"),
        ("Cl\nC\n", "line 2"),
        ("0 1 2\n1 0 2\n2 0 1\n", "line 1: .* another neighbour"),
        ("0 1 2\n1\n2\n", "another neighbour"),
        ("0 1 1\n1 2 0.0\n", "line 2: a weight of 0"),
        ("from,to,weight\na,b,1\nTotal,,1\n", "line 3: .*not two ends"),
        ("Ann Lee Bob\n", "line 1: an edge is two"),
        ("id,left,right\n5,0,1\n", "line 1"),
        ("Ann Lee,Bob\nBob Ray\n", "line 2: this may be one name"),
        ("a,b;b,c\n", "where the names end"),
        ("source,target,type\na,b,Directed\n", "line 2: .*digraph6"),
        (":Cda\n;Bd\n", "line 2: .*incremental"),
        ("&A_\n", "line 1: .*own hat"),
        ("([(0,1),(1,3)],3)\n", "line 1: .*no edge"),
        ("([(0,1),(1,2,3)],4)\n", "line 1: .*FindStat"),
        ("Cl\nA_ 2\n", "line 2"),
    ],
)
def test_bad_files(read, content, words):
    with pytest.raises(InputError, match=words):
        read(content)


def test_a_doubtful_first_line_is_settled_as_the_message_says(read):
    assert read("# 3 2\n1 2\n1 3\n") == [((1, 2), (0,), (0,))]
    assert read("source,target\n3 2\n1 2\n1 3\n") == [((1, 2), (0, 2), (0, 1))]
    assert read("source,target\nkid,pal\nAnn,Bob\n") == read("source,target\nkid pal\nAnn Bob\n")


def test_an_arc_lets_its_first_end_see_its_second(read):
    assert read("&BX?\n") == [from_networkx(nx.DiGraph([(0, 1), (0, 2), (1, 2)]))] == [((1, 2), (2,), ())]


@pytest.mark.parametrize("size", [2, 4, 8, 9, 16, 70])
def test_what_networkx_writes_is_read_back_and_named(tmp_path, size):
    graph = nx.gnp_random_graph(size, 0.4, seed=size)
    lines = [nx.to_graph6_bytes(graph), nx.to_sparse6_bytes(graph), f"({graph.edges}, {size})".encode()]
    (tmp_path / "graphs").write_bytes(b"".join(lines))
    found = read_graphs(tmp_path / "graphs")
    assert [(named_graph(name), each) for name, each in found] == [(from_networkx(graph),) * 2] * 3


def test_any_text_gives_graphs_or_a_clear_error(read):
    chance = random.Random(0)
    pieces = [
        *'012ACl_~?@ ,;\n\n\n#{}"é²:&()\t',
        "([",
        "],3)",
        "from,to,weight\n",
        ">>graph6<<",
        "source target\n",
    ]
    for _ in range(600):
        try:
            graphs = read("".join(chance.choices(pieces, k=chance.randint(0, 12))))
        except (InputError, LimitError):
            continue
        for graph in graphs:
            assert all(v != u and u < len(graph) for v, own in enumerate(graph) for u in own)
