"""Reading one graph from a list of edges, with or without a title, a header or weights.

Where a line could mean two things, it is refused with a message that says how to make it clear.
"""

import re
from functools import lru_cache
from itertools import chain

from hatlab.core.delimited import SEPARATORS, Row, cut, read_sheet
from hatlab.runtime.errors import InputError, brief

_NUMERAL = re.compile("-?[0-9]{1,30}")
_WEIGHT = re.compile(r"[-+]?([0-9]+([.,][0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_WEIGHT_TITLE = re.compile(r"(?i)w|weights?|cost|length|distance|capacity|value|count")
_NOUN = "(node|vertex|player|person|name|id|friend|neighbou?r|partner)"
# The titles of the two ends, with the surest first.
_END_TITLES = [
    re.compile(rf"(?i)(source|src|from|target|dst|dest|destination|to)([ _]?{_NOUN})?"),
    re.compile(rf"(?i){_NOUN}[ _]?[12ab]|[uv]"),
    re.compile(rf"(?i){_NOUN}"),
]
_SECOND_END = re.compile(r"(?i)[td].*|.*[2b]|v")
_NAME_COLUMNS = "name the columns in a first line such as source,target,weight"
_SAY_WHICH = (
    "If it is not part of the graph, start it with #. If it is, put the header source,target above it"
)


def read_edges(text: str) -> tuple[list[str], list[tuple[str, str]]]:
    """The vertices in order, and the edges. `text` has no comments."""
    above, header, below = read_sheet(_as_csv(text), _is_header, _is_edge)
    titles = header.cells if header else []
    rows = _recut([*below] if header else [*above, *below])
    if not titles[2:]:  # empty cells matter only where columns go by their titles
        rows = [row._replace(cells=[*filter(None, row.cells)]) for row in rows]
    if not header:
        rows = _without_counts(_without_title(rows))
    elif early := [row for row in above if row.cells[1:] and _names(rows).issuperset(row.cells[:2])]:
        raise _bad(early[0], f"this looks like an edge, but the header is in line {header.number}")
    if not titles[2:]:
        _check_third_column(rows)
    ends = [_ends(row, titles if titles[2:] else ["source", "target", "weight"]) for row in rows]
    vertices = list(dict.fromkeys(chain(*ends)))
    numbered = any(map(_NUMERAL.fullmatch, vertices))
    for row, pair in zip(rows, ends, strict=True):
        if numbered and not all(map(_NUMERAL.fullmatch, pair)):
            raise _bad(row, "other vertices are numbers, but not all of these")
    edges = [(pair[0], pair[1]) for pair in ends if pair[1:]]
    return sorted(vertices, key=int) if numbered else vertices, edges


def _bad(row: Row, cause: str) -> InputError:
    return InputError(f"line {row.number}: {cause}. The line is {brief(row.text)}")


def _as_csv(text: str) -> str:
    """Without what Python prints round an edge: NetworkX's attributes, brackets and single quotes."""
    text = re.sub(r"(?m)[ \t,;]\{.*\} *$", "", text)
    text = re.sub(r"(?m)^ *[(\[]([^()\[\]\n]*,[^()\[\]\n]*)[)\]],? *$", r"\1", text)
    text = re.sub(r"""(?<![^\s,;])'([^'"\n]*)'(?![^\s,;])""", r'"\1"', text)
    return re.sub(r'(?m)" +(?=[\t,;]|$)', '"', text)


def _is_edge(row: Row) -> bool:
    """Names may hold spaces, so spaces separate only where nothing else does."""
    first, *others = [*filter(None, row.cells)] or [""]
    return row.separator != " " and bool(others) and not re.fullmatch(r"[0-9]+([\s,;]+[0-9]+)+", first)


@lru_cache
def _end_columns(*titles: str) -> list[int]:
    found = ([at for at, title in enumerate(titles) if each.fullmatch(title)] for each in _END_TITLES)
    columns = next((columns for columns in found if len(columns) == 2), [])
    return sorted(columns, key=lambda at: bool(_SECOND_END.fullmatch(titles[at])))


def _is_header(rows: list[Row], at: int) -> bool:
    """Whether these are the titles of two ends, and not vertices that happen to have such names."""
    titles = rows[at].cells
    if not (ends := [titles[column] for column in _end_columns(*titles)]):
        return False
    if rows[at].separator == " " and all(len(row.cells) < len(titles) for row in rows[at + 1 :]):
        return False  # a title, such as "Roads from town to town"
    words = {word for row in rows if row.cells != titles for word in re.split(r'[\s,;|"]+', row.text)}
    if not _END_TITLES[1].fullmatch(ends[0]) or "weight" in map(str.lower, titles):
        return words.isdisjoint(ends) or "weight" in map(str.lower, titles)
    if any(map(_WEIGHT.fullmatch, titles)) or titles[0].lower() == "v" or words & {*ends}:
        return False
    return at == 0 if len(ends[0]) == 1 else bool(titles[2:]) or _series(ends[0]) not in map(_series, words)


def _series(name: str) -> str:
    """The same for `node1` and `node7`, or for `a` and `d`."""
    return re.sub(r"(?<![^ _])[A-Z](?=#?$)", "A", re.sub(r"[0-9]+|(?<![^ _])[a-z]$", "0", name))


def _names(rows: list[Row]) -> set[str]:
    return {name for row in rows for name in row.cells[:2]}


def _tidy(row: Row) -> Row:
    names = (" ".join(cell.strip(",; ").split()) for cell in row.cells)
    return row._replace(cells=[str(int(name)) if _NUMERAL.fullmatch(name) else name for name in names])


def _recut(rows: list[Row]) -> list[Row]:
    """People mix separators, so a row that the file's own does not cut is tried with the others."""
    ways = (
        chain([row], (cut(row.number, row.text, s) for s in SEPARATORS[:-1] if s in row.text)) for row in rows
    )
    rows = [_tidy(next(filter(_is_edge, way), row)) for row, way in zip(rows, ways, strict=True)]
    known = {name for row in rows if _is_edge(row) for name in row.cells}
    has_spaces = any(" " in name for name in known)
    for at, row in enumerate(rows):
        if not _is_edge(row) and row.cells[0] not in known:
            spaced = _tidy(cut(row.number, row.text.replace("\t", " ").rstrip(",;"), " "))
            fitting = [word in known or bool(_NUMERAL.fullmatch(word)) for word in spaced.cells[:2]]
            is_name = not any(fitting) and (has_spaces or row.text[-1] in ",;")
            if not known or all(fitting) or not (is_name or has_spaces or at == 0):
                rows[at] = spaced
            elif fitting[1:] and not is_name:
                raise _bad(row, "this may be one name, a title or an edge. Add quotes, a # or a separator")
    return [row for row in rows if any(row.cells)]


def _without_title(rows: list[Row]) -> list[Row]:
    """Words above numbered vertices are no part of the graph. Above named ones they are in doubt."""
    start = next((at for at, row in enumerate(rows) if any(map(_WEIGHT.fullmatch, row.cells[:2]))), 0)
    if start and sum(len(row.cells) == 2 for row in rows[:start]) <= 1:
        last = rows[start - 1]
        if len(last.cells) == len(rows[start].cells) == 3 and not _WEIGHT_TITLE.fullmatch(last.cells[2]):
            raise _bad(last, f"it is not clear which columns are the ends, so {_NAME_COLUMNS}")
        return rows[start:]
    if not any(row.cells[1:] for row in rows[1:]) or _NUMERAL.fullmatch(rows[0].cells[0]):
        return rows
    first, names = rows[0].cells, _names(rows[1:])
    is_weighted = all(len(row.cells) == 3 for row in rows)
    if is_weighted and not _WEIGHT.fullmatch(first[2]) and names.isdisjoint(first):
        return rows[1:]  # the titles of two ends and a weight
    if not (is_weighted or {*map(_series, first[:2])} & {*map(_series, names)}):
        raise _bad(rows[0], f"this may be a title or a header, as no other line has its names. {_SAY_WHICH}")
    return rows


def _without_counts(rows: list[Row]) -> list[Row]:
    """Many files open with the numbers of vertices and edges. Most such lines could also be an edge."""
    edges, names = [frozenset(row.cells[:2]) for row in rows[1:] if row.cells[1:]], _names(rows[1:])
    if not edges or (first := rows[0].cells)[2:] or not all(map(_NUMERAL.fullmatch, first)):
        return rows
    numbers = [int(name) for name in names if _NUMERAL.fullmatch(name)]
    size, count, counts = int(first[0]), int(first[-1]), (len(edges), len({*edges}))
    least = max([len(names), *numbers])
    fit, is_swapped = (size >= least, count in counts), size in counts and count == len(names) == least
    if not ((all(fit) or is_swapped) if first[1:] else (any(fit) and first[0] not in names)):
        return rows
    is_no_edge = not numbers or (first[1:] and (size == count or all(row.cells[2:] for row in rows[1:])))
    if is_no_edge and len(names) == size:
        return rows[1:]
    raise _bad(rows[0], f"this may count the vertices or edges that follow. {_SAY_WHICH}")


def _check_third_column(rows: list[Row]) -> None:
    """Without titles, a third column is a weight only if every edge has a number there."""
    wide = [row for row in rows if row.cells[2:]]
    for row in wide:
        if row.cells[3:] or not _WEIGHT.fullmatch(row.cells[2]):
            mend = f"Start a title with #, put commas between names that have spaces, or {_NAME_COLUMNS}"
            raise _bad(row, f"an edge is two vertices and perhaps a weight. {mend}")
    if wide and (any(len(row.cells) == 2 for row in rows) or _may_list_neighbours(rows)):
        mend = f"Write one edge a line, or {_NAME_COLUMNS}"
        raise _bad(wide[0], f"the third number may be a weight or another neighbour. {mend}")


def _may_list_neighbours(rows: list[Row]) -> bool:
    """Whether each vertex has a line, with all its neighbours or with those not yet listed."""
    lists = {row.cells[0]: row.cells[1:] for row in rows}
    arcs = {(first, other) for first, rest in lists.items() for other in rest}
    if len(lists) < len(rows) or any(other not in lists or other == first for first, other in arcs):
        return False
    return not all(lists.values()) or all((other, first) in arcs for first, other in arcs)


def _ends(row: Row, titles: list[str]) -> list[str]:
    """The two ends of an edge, or a lone vertex."""
    columns = _end_columns(*titles)
    ends = [*filter(None, map(row.cell, columns))] if row.cells[1:] else row.cells
    weight = next((row.cell(at) for at, title in enumerate(titles) if title.lower() == "weight"), "")
    if any(row.cells[len(titles) :]):
        raise _bad(row, f"the header has only {len(titles)} columns. Put names with spaces in quotes")
    if '"' not in row.text and any(re.search(r"[,;]|^[^(]*\)|\([^)]*$", name) for name in ends):
        raise _bad(row, "it is not clear where the names end. Put each in quotes")
    if len(set(ends)) < len(ends):
        raise _bad(row, "no player may see their own hat, but this edge is a loop")
    if weight and len(ends) < 2:
        raise _bad(row, "this has a weight, but not two ends")
    if re.fullmatch(r"[-+]?(0+[.,]?0*|\.0+)", weight):
        raise _bad(row, "a weight of 0 may mean no edge. Delete the line, or change the weight")
    if any(cell.lower() == "directed" for at, cell in enumerate(row.cells) if at not in columns):
        raise _bad(row, "sight in an edge list goes both ways. For one-way sight, use digraph6")
    return ends
