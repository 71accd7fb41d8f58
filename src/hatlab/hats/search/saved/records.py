"""Hat games and graphs as saved results hold them.

A file never holds code, so a game's Python functions are written out as tables of all that they can answer.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

from hatlab.core.results import plain
from hatlab.games.tables.spelling import from_json, to_json
from hatlab.hats.family import Hats
from hatlab.hats.rules.deals import own_weight
from hatlab.hats.rules.game import FUNCTIONS, KEYS, Deal, Game, Move
from hatlab.hats.rules.moves import named_colors
from hatlab.hats.rules.referee import has_won
from hatlab.hats.rules.view import View
from hatlab.hats.search.models.deals import DEALS, listed_deals
from hatlab.hats.search.problem import Graph, graph_game
from hatlab.hats.search.results import HatNumber, made_for
from hatlab.hats.search.strategies.constructions import Guess
from hatlab.hats.search.strategies.plans import strategy_of
from hatlab.hats.search.strategies.rows import PLAYS, every_play, list_rows
from hatlab.hats.search.strategies.table import key_of, listed_moves, portable
from hatlab.render.words import exact_text
from hatlab.runtime.errors import InputError, LimitError, brief, unknown
from hatlab.runtime.files import FilePath
from hatlab.search.findings import Data
from hatlab.search.saved.records import Schema, record_of

SCHEMA = Schema(Hats, "hatlab.hats.search.saved.schema:SAVED", batch_kinds=("hat-numbers",))
OTHER_QUESTION = "it was about another question"


def hat_number_record(result: HatNumber, time_limit: float) -> Data:
    limit = float(time_limit) if math.isfinite(time_limit) else None
    one_way = {"directed": True} if is_directed(result.graph) else {}
    return record_of(result, graph=[list(seen) for seen in result.graph], **one_way, time_limit=limit)


def batch_record(records: Sequence[Data]) -> Data:
    bounds = {key: max(record[key] for record in records) for key in ("lower", "upper")}
    return {"kind": "hat-numbers", **bounds, "results": list(records)}


def read(path: FilePath) -> Data:
    return SCHEMA.read(path, dict)


def graph_of(record: Data) -> Graph:
    return tuple(map(tuple, record["graph"]))


def guesses_of(record: Data) -> int:
    return int(record.get("guesses", 1))


def is_directed(graph: Graph) -> bool:
    arcs = {(v, u) for v, own in enumerate(graph) for u in own}
    return any((u, v) not in arcs for v, u in arcs)


def game_of(record: Data, with_functions: bool = True) -> Game:
    if record["kind"] == "hat-number":
        graph = graph_of(record)
        Game(players=len(graph), sight=graph)  # whatever is wrong with the lists, this names it
        if any(len(set(own)) < len(own) for own in graph) or is_directed(graph) != record.get(
            "directed", False
        ):
            raise InputError("the graph must list each edge once at each end")
        return graph_game(graph, record["lower"], guesses_of(record))
    try:
        return read_game(record["rules"], record["functions"] or {} if with_functions else {})
    except (ValueError, TypeError, RecursionError):
        raise InputError("the tables of the game's functions are damaged") from None


def read_strategy(path: FilePath, graph: Graph | None = None) -> Guess:
    """The strategy in a saved result, as a function of `me`. In a batch, the one for `graph`."""

    def strategy_in(record: Data) -> Guess:
        if record["kind"] == "hat-numbers":
            record = _entry(record["results"], graph)
        game = game_of(record, with_functions=False)
        return made_for(strategy_of(record["strategy"], game), game)

    return SCHEMA.read(path, strategy_in)


def _entry(entries: list[Data], graph: Graph | None) -> Data:
    for each in entries:
        if len(entries) == 1 or graph_of(each) == graph:
            return each
    advice = "but not this one" if graph else "so give one of them as the puzzle"
    raise InputError(f"this holds many graphs, {advice}. The first is {brief(entries[0]['name'])}")


def write_keys(game: Game) -> Data:
    keys = {key: plain(getattr(game, key)) for key in KEYS if key in game.given or key == "colors"}
    named = game.color_names != Game(players=1, colors=game.colors).color_names
    return keys | {"colors": list(game.color_names) if named else game.colors}


def write_functions(game: Game) -> Data | None:
    """`None` if they are too large to write out."""
    try:
        return _tables(game) if any(getattr(game, name) for name in FUNCTIONS) else {}
    except LimitError:
        return None


def read_game(keys: Data, tables: Data) -> Game:
    for key in keys.keys() - set(KEYS):
        raise unknown("key in the rules", key, KEYS)
    if "players" not in keys:
        raise InputError("the rules do not give the number of players")
    game = Game(**keys)
    readers: dict[str, Callable[[Game, Any], Callable[..., Any]]] = {
        "weight": _read_weight,
        "moves": _read_moves,
        "guess_in": _read_guesses,
        "won": _read_wins,
    }
    return game.replace(**{name: readers[name](game, table) for name, table in tables.items()})


def _tables(game: Game) -> Data:
    listed_deals(game)
    tables: Data = {}
    if game.weight:
        stock = listed_deals(game.replace(weight=None))  # the function is never asked about other deals
        tables["weight"] = [
            exact_text(own_weight(game, hats)) if hats in stock else "0" for hats in _deals(game)
        ]
    if not (game.moves or game.guess_in or game.won):
        return tables
    rows = list_rows(game)
    moves: list[dict[Move, None]] = [{} for _ in range(game.players)]
    for row in rows:
        moves[row.view.index] |= dict.fromkeys(row.choices)
    if game.moves:
        tables["moves"] = [[*to_json(key_of(row.view)), to_json(portable(row.choices))] for row in rows]
    if game.moves or game.guess_in:
        named = {move: named_colors(game, move) for own in moves for move in own}
        tables["guess_in"] = [
            [
                to_json(portable(move)),
                None if colors is None else [c for c in range(game.colors) if c in colors],
            ]
            for move, colors in named.items()
        ]
    if game.won:
        tables["won"] = _wins(game, [list(own) for own in moves])
    return tables


def _wins(game: Game, moves: list[list[Move]]) -> Data:
    """For each deal a string, with a 1 for each winning combination of the players' moves."""
    combinations = math.prod(map(len, moves))
    PLAYS.check(combinations * math.prod(game.colors_per_player))
    place_of, deals, plays = _numbering(moves), [], itertools.count()
    for hats in _deals(game):
        marks = bytearray(b"0" * combinations)
        for made in every_play(game, hats, listed_moves) if hats in listed_deals(game) else ():
            PLAYS.check(next(plays))  # in rounds, many plays end in the same moves
            if has_won(game, hats, made):
                marks[place_of(made)] = ord("1")
        deals.append(marks.decode())
    return {"moves": [to_json(portable(tuple(own))) for own in moves], "deals": deals}


def _deals(game: Game) -> list[Deal]:
    DEALS.check(math.prod(game.colors_per_player))
    return list(itertools.product(*map(range, game.colors_per_player)))


def _numbering(choices: Sequence[Sequence[Move]]) -> Callable[[Sequence[Move]], int]:
    digits = [{move: digit for digit, move in enumerate(own)} for own in choices]

    def place_of(made: Sequence[Move]) -> int:
        place = 0
        for own, move in zip(digits, made, strict=True):
            place = place * len(own) + own[move]
        return place

    return place_of


def _read_weight(game: Game, table: list[str]) -> Callable[[Deal], str]:
    weights = dict(zip(_deals(game), table, strict=True))
    return lambda hats: weights[hats]


def _read_moves(game: Game, table: list[list[Any]]) -> Callable[[View], Any]:
    moves = {from_json(row[:4]): from_json(row[4]) for row in table}
    return lambda me: moves[key_of(me)]


def _read_guesses(game: Game, table: list[list[Any]]) -> Callable[[Move], Any]:
    named = {from_json(move): None if colors is None else frozenset(colors) for move, colors in table}
    return lambda move: named[move]


def _read_wins(game: Game, table: Data) -> Callable[[Deal, tuple[Move, ...]], bool]:
    marks = dict(zip(_deals(game), table["deals"], strict=True))
    place_of = _numbering(from_json(table["moves"]))
    return lambda hats, moves: bool(marks[hats][place_of(moves)] == "1")
