"""A model as a saved result holds it. The keys are described in `stories/search/bundle/states.md`."""

import base64
import binascii
import json
import zlib
from collections.abc import Collection, Hashable
from fractions import Fraction
from typing import Any

from hatlab.games.tables.spelling import from_json, to_json
from hatlab.render.words import exact_text
from hatlab.runtime.errors import InputError
from hatlab.search.findings import Data
from hatlab.search.saved.records import FILE_BYTES, fraction
from hatlab.stories.beliefs.model import BeliefModel, Number, Observation, Outcome, simplest

_MOST_UNPACKED = 100_000


def written(model: BeliefModel, answers: Collection[Hashable] | None, most: Fraction) -> Data:
    """A model that is not whole has only these `answers`, and then `most` is the most that a run can score.

    States that split their options alike share a pattern, which keeps 100,000 options small.
    """
    patterns: dict[tuple[int, ...], int] = {}
    states = []
    for menu, row in zip(model.menu_at, model.rows, strict=True):
        own = {number: at for at, number in enumerate(dict.fromkeys(row))}
        states.append([menu, patterns.setdefault(tuple(map(own.__getitem__, row)), len(patterns)), [*own]])
    graph = {
        "observations": to_json(tuple(model.observations)),
        "menus": to_json(tuple(model.menus)),
        "patterns": [*map(list, patterns)],
        "states": states,
        "outcomes": [
            [
                [[exact_text(score), exact_text(chance)] for score, chance in ends],
                [[seen, state, exact_text(chance)] for seen, state, chance in onward],
            ]
            for ends, onward in model.outcomes
        ],
        "start": model.start,
    }
    text = json.dumps(graph, separators=(",", ":"))
    packed = len(text) > _MOST_UNPACKED and base64.b64encode(zlib.compress(text.encode(), 3)).decode()
    part = {"only": sorted(map(to_json, answers or ()), key=repr), "most": exact_text(most)}
    return {
        "player": model.player,
        "hostile": model.hostile,
        "part": None if model.is_whole else part,
        "graph": packed or graph,
    }


def unpacked(states: Data) -> Data:
    if not isinstance(graph := states["graph"], str):
        return states
    try:
        text = zlib.decompressobj().decompress(base64.b64decode(graph), FILE_BYTES.most)
        return states | {"graph": json.loads(text)}
    except (ValueError, binascii.Error, zlib.error, RecursionError):
        raise InputError("the file is damaged at states.graph: it cannot be unpacked") from None


def read(states: Data) -> BeliefModel:
    """Of the right shape. The parts are checked to fit together."""
    from hatlab.search.saved.schema import fault_in
    from hatlab.stories.search.schema import GRAPH

    graph = unpacked(states)["graph"]
    if fault_in(graph, GRAPH):
        raise InputError("the file is damaged at states.graph: its parts have the wrong shape")
    try:
        model = BeliefModel(
            states["player"],
            states["hostile"],
            states["part"] is None,
            [Observation(*each) for each in from_json(graph["observations"])],
            [*from_json(graph["menus"])],
            [menu for menu, _, _ in graph["states"]],
            [tuple(map(own.__getitem__, graph["patterns"][at])) for _, at, own in graph["states"]],
            [
                Outcome(
                    tuple((_number(score), _number(chance)) for score, chance in ends),
                    tuple((seen, state, _number(chance)) for seen, state, chance in onward),
                )
                for ends, onward in graph["outcomes"]
            ],
            graph["start"],
        )
        if _fits(model):
            return model
    except LookupError:
        pass
    raise InputError("the file is damaged at states.graph: its parts do not fit together")


def _number(text: str) -> Number:
    return simplest(fraction(text))


def _fits(model: BeliefModel) -> bool:
    menus: dict[Any, int] = {}
    latest = []
    for ends, onward in model.outcomes:
        chances = [way[-1] for way in (*ends, *onward)]
        if not chances or min(chances) <= 0 or not (model.hostile or sum(chances) == 1):
            return False
        for seen, state, _ in onward:
            if menus.setdefault(seen, model.menu_at[state]) != model.menu_at[state]:
                return False
        latest.append(max((state for _, state, _ in onward), default=-1))
    return (
        model.start < len(latest)
        and max(menus, default=-1) < len(model.observations)
        and all(0 < len(menu) == len(set(menu)) for menu in model.menus)
        and all(
            len(row) == len(model.answers_at(state)) and max(map(latest.__getitem__, row)) < state
            for state, row in enumerate(model.rows)
        )
    )
