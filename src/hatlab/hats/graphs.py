"""Sight graphs as users give them: by name, in a one-line notation, in a file, or as a NetworkX graph.

A GRAPH on the command line is one graph, such as "cycle:5", or a batch of them. NetworkX is slow to import,
so it is loaded only when it is needed.
"""

import os
import re
from collections.abc import Callable, Hashable, Iterable
from pathlib import Path
from typing import Any

from hatlab.core import keys
from hatlab.hats.search.problem import Graph
from hatlab.runtime.errors import HatlabError, InputError, brief, unknown
from hatlab.runtime.files import FilePath, read_text
from hatlab.runtime.limits import Limit

_NO_GRAPHS = (".py", ".toml", ".json")

# For each family: its parameters with their least values, its number of vertices, and its NetworkX graph.
_FAMILIES: dict[str, tuple[dict[str, int], Callable[..., int], Callable[..., Any]]] = {
    "complete": ({"N": 1}, lambda n: n, lambda nx, n: nx.complete_graph(n)),
    "cycle": ({"N": 3}, lambda n: n, lambda nx, n: nx.cycle_graph(n)),
    "path": ({"N": 1}, lambda n: n, lambda nx, n: nx.path_graph(n)),
    "wheel": ({"N": 4}, lambda n: n, lambda nx, n: nx.wheel_graph(n)),
    "grid": ({"M": 1, "N": 1}, lambda m, n: m * n, lambda nx, m, n: nx.grid_2d_graph(m, n)),
    "bipartite": ({"M": 1, "N": 1}, lambda m, n: m + n, lambda nx, m, n: nx.complete_bipartite_graph(m, n)),
    "book": (
        {"SPINE": 1, "PAGES": 1},
        lambda spine, pages: spine + pages,
        lambda nx, spine, pages: nx.complete_multipartite_graph(*[1] * spine, pages),
    ),
    "windmill": (
        {"CLIQUE": 2, "COPIES": 1},
        lambda size, copies: 1 + (size - 1) * copies,
        lambda nx, size, copies: nx.windmill_graph(copies, size) if copies > 1 else nx.complete_graph(size),
    ),
    "petersen": ({}, lambda: 10, lambda nx: nx.petersen_graph()),
}

FILE_BYTES = Limit("bytes in a file of graphs", 20_000_000)
# In "Gate #2" and "F#", the sign is part of the name.
_UP_TO_COMMENT = re.compile(
    r"""(?=```)|[-0-9\s,;.]*+(?=#)|(?:"[^"]*"|[^#]|#(?=[0-9])|(?<=\w)#(?=[\t,;]| *$)|(?<=\b[A-G])#(?= ))*+"""
)

_HEADER = re.compile("^>>(?:graph6|sparse6|digraph6)<<")

_NOTATIONS = {":": "sparse6", "&": "digraph6", "(": "FindStat notation"}
_SIZE_AND_BODY = re.compile("[:&]?(?:~~([?-~]{6})|~([?-~]{3})|([?-}]))([?-~]*)")
_EDGE = re.compile(r"\(\s*([0-9]{1,30})\s*,\s*([0-9]{1,30})\s*\)")
# FindStat's downloads put the value of a statistic after each graph.
_FINDSTAT = re.compile(r"\(\s*\[([^\]]*)\]\s*,\s*([0-9]{1,30})\s*\)(?:\s*=>.*)?")

VERTICES = Limit("vertices", 1_000)


def batch_of(graph: Any) -> list[tuple[str, Graph]] | None:
    """The graphs of a file or a list."""
    if _is_name(graph):
        return None
    if isinstance(graph, str | os.PathLike):
        return read_graphs(graph)
    if hasattr(graph, "edges") or not keys.is_list(graph):
        return None
    if batch := [one_graph(each) for each in graph]:
        return batch
    raise InputError("the list holds no graph")


def one_graph(graph: Any) -> tuple[str, Graph]:
    if isinstance(graph, str):
        return graph.strip(), named_graph(graph)
    if not hasattr(graph, "edges"):
        raise InputError(
            f'a graph is a name such as "cycle:5", a path or a NetworkX graph, not {brief(graph)}'
        )
    return str(graph.name or "the graph").replace(":", " "), from_networkx(graph)


def as_puzzle(puzzle: Any) -> tuple[str, Graph] | None:
    """The graph, if a PUZZLE is one. Whatever can be a puzzle in its own right is left to be that."""
    if hasattr(puzzle, "edges") or (_is_name(puzzle) and ":" in puzzle):
        return one_graph(puzzle)
    if not isinstance(puzzle, str | os.PathLike):
        return None
    try:
        batch = (
            [one_graph(puzzle)] if _is_name(puzzle) else _may_hold_graphs(Path(puzzle)) and batch_of(puzzle)
        )
    except (InputError, OSError):
        return None
    if batch and len(batch) > 1:
        raise InputError(
            f"{puzzle} holds {len(batch):,} graphs, and a puzzle is one, such as {brief(batch[0][0])}"
        )
    return (str(puzzle), batch[0][1]) if batch else None


def _may_hold_graphs(path: Path) -> bool:
    """A puzzle file may have any name, but it sets `players`. A pipe can be read only once."""
    if path.suffix.lower() in _NO_GRAPHS or not path.is_file():
        return False
    return not re.search(r"(?m)^\W*(players|kind)\b", read_text(path, FILE_BYTES))


def _is_name(graph: Any) -> bool:
    return isinstance(graph, str) and not os.path.exists(graph) and not _looks_like_path(graph)  # noqa: PTH110 - never raises


def _looks_like_path(text: str) -> bool:
    return bool(re.search(r"[./\\]", text.partition(":")[0])) or text.find(":") == 1  # or a Windows drive


def named_graph(text: str) -> Graph:
    """The graph of `family:numbers`, of `g6:TEXT`, or in FindStat's notation."""
    if text.lstrip().startswith("("):
        return _from_code(text.strip())
    family, _, rest = text.strip().partition(":")
    family = family.strip().lower()
    if family == "g6":
        return _from_code(rest.strip())
    if family not in _FAMILIES:
        raise InputError(
            f"{brief(text)} is no file, and has an {unknown('family', family, [*_FAMILIES, 'g6'])}"
        )
    least, vertices, build = _FAMILIES[family]
    typed = [part.strip() for part in rest.split(",")] if rest else []
    numbers = [int(part) if re.fullmatch("[0-9]{1,30}", part) else 0 for part in typed]
    if len(numbers) != len(least) or any(n < low for n, low in zip(numbers, least.values(), strict=True)):
        ranges = " and ".join(f"{name} at least {low}" for name, low in least.items())
        form = f"{family}:{','.join(least)}, with {ranges}" if least else f"{family} alone"
        raise InputError(f"{brief(text)} is no graph: write {form}")
    VERTICES.check(vertices(*numbers))
    import networkx as nx

    # A saved result is checked against its graph's name, so a test holds each family to one numbering.
    graph = build(nx, *numbers)
    return from_edges(sorted(graph), graph.edges)


def read_graphs(path: FilePath) -> list[tuple[str, Graph]]:
    """The graphs of a file, each with a name. It has a graph on each line, or is one list of edges."""
    lines = [_UP_TO_COMMENT.findall(line)[0] for line in read_text(path, FILE_BYTES).split("\n")]
    codes = {n: code for n, line in enumerate(lines, 1) if (code := _HEADER.sub("", line.strip()))}
    if not codes:
        raise InputError(f"{path}: the file holds no graph")
    if not _is_code(next(iter(codes.values()))) and any(re.search(r"[\s,;]", c) for c in codes.values()):
        from hatlab.hats.edge_lists import read_edges  # only such a file needs the reader of tables

        try:
            return [(Path(path).name.replace(":", " "), from_edges(*read_edges("\n".join(lines))))]
        except HatlabError as error:
            raise type(error)(f"{path}: {error}") from None
    graphs = []
    for number, code in codes.items():
        try:
            name = "".join(code.partition("=>")[0].split()) if code.startswith("(") else f"g6:{code}"
            graphs.append((name, _from_code(code)))
        except HatlabError as error:
            raise type(error)(f"{path}, line {number}: {error}") from None
    return graphs


def _is_code(line: str) -> bool:
    """Whether the first line of a file is a whole graph, and so no part of a list of edges."""
    if re.match(r"\(\s*\[|[:&][?-~]+$", line):
        return True
    try:
        return bool(_from_code(line))
    except InputError:
        return False


def _from_code(text: str) -> Graph:
    """graph6, sparse6, digraph6 or FindStat's notation. The first character tells which."""
    code = _HEADER.sub("", text)
    if code.startswith(";"):
        raise InputError(f"{brief(text)} is incremental sparse6. Write each graph whole, with copyg -s")
    try:
        return _from_findstat(code) if code.startswith("(") else _from_six_bits(code)
    except ValueError as error:
        notation = _NOTATIONS.get(code[:1], "graph6")
        raise InputError(f"{brief(text)} is not valid {notation}: {error}") from None


def _from_findstat(code: str) -> Graph:
    found = _FINDSTAT.fullmatch(code)
    if not found or re.search(r"[^\s,]", _EDGE.sub("", found[1])):
        raise ValueError("write the edges and then the number of vertices, as in ([(0,1),(1,2)],3)")
    VERTICES.check(size := int(found[2]))
    edges = [(int(one), int(other)) for one, other in _EDGE.findall(found[1])]
    if beyond := [edge for edge in edges if max(edge) >= size]:
        raise ValueError(f"its {size} vertices are numbered from 0, so it can have no edge {beyond[0]}")
    return from_edges(range(size), edges)


def _from_six_bits(code: str) -> Graph:
    import networkx as nx

    if not (found := _SIZE_AND_BODY.fullmatch(code)):
        raise ValueError("it must hold a size and then the edges, all in the characters from ? to ~")
    VERTICES.check(size := int(_bits(found[1] or found[2] or found[3]), 2))
    if code.startswith("&"):
        return _from_matrix(size, found[4])
    try:
        read = nx.from_sparse6_bytes if code.startswith(":") else nx.from_graph6_bytes
        return from_networkx(read(code.encode()))
    except nx.NetworkXError as error:
        raise ValueError(str(error).lower()) from None


def _from_matrix(size: int, body: str) -> Graph:
    """digraph6, for which NetworkX has no reader, holds the whole matrix, row by row."""
    if len(body) != (needed := (size * size + 5) // 6):
        raise ValueError(f"{size} vertices need {needed} characters after the size, not {len(body)}")
    arcs = (divmod(at, size) for at, bit in enumerate(_bits(body)[: size * size]) if bit == "1")
    return from_edges(range(size), arcs, directed=True)


def _bits(text: str) -> str:
    return "".join(f"{ord(letter) - 63:06b}" for letter in text)


def from_edges(
    vertices: Iterable[Hashable], edges: Iterable[tuple[Hashable, Hashable]], directed: bool = False
) -> Graph:
    """A directed edge lets its first end see its second."""
    number = {vertex: place for place, vertex in enumerate(vertices)}
    VERTICES.check(len(number))
    if not number:
        raise InputError("the graph has no vertices")
    neighbours: list[set[int]] = [set() for _ in number]
    for one, other in edges:
        if one == other:
            raise InputError(
                f"vertex {brief(one)} has an edge to itself, but no player may see their own hat"
            )
        neighbours[number[one]].add(number[other])
        if not directed:
            neighbours[number[other]].add(number[one])
    return tuple(tuple(sorted(own)) for own in neighbours)


def from_networkx(graph: Any) -> Graph:
    return from_edges(graph.nodes, graph.edges(), graph.is_directed())
