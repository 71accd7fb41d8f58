"""One program, run by the interpreter and by Python on every deal of a small game."""

import itertools
import textwrap

import pytest

from hatlab import Game
from hatlab.hats.rules.view import view_of
from hatlab.hats.symbolic.deals import PURE, over_all_deals
from hatlab.hats.symbolic.view import SymbolicHatView
from hatlab.runtime.errors import Declined
from hatlab.symbolic.python.contents import Box, DictContent, SetContent
from hatlab.symbolic.python.flow import Fails
from hatlab.symbolic.python.interpreter import Interpreter
from hatlab.symbolic.values import Unknown
from support.programs import function_in

GAME = Game(players=4, colors_per_player=[2, 3, 3, 2])
DEALS = [(0, *others) for others in itertools.product(range(3), range(3), range(2))]


def written_out(value):
    if isinstance(value, dict):
        return "dict", [(repr(key), written_out(item)) for key, item in value.items()]
    if isinstance(value, set):
        return "set", sorted(map(repr, value))
    return (type(value).__name__, [*map(written_out, value)]) if type(value) in (list, tuple) else repr(value)


def at(run, point, value):
    """A symbolic value on one deal."""
    if isinstance(value, Unknown):
        [value] = [each for each, where in value.cases if point.meets(where)]
    if type(value) is tuple:
        return tuple(at(run, point, item) for item in value)
    if not isinstance(value, Box):
        return value
    content = run.content(value)
    if isinstance(content, DictContent):
        keys = [key for guard, key in content.order if point.meets(guard)]
        assert len(keys) == sum(point.meets(guard) for guard, _ in content.slots.values())
        return {key: at(run, point, content.slots[key][1]) for key in keys}
    items = [at(run, point, item) for guard, item in content.entries if point.meets(guard)]
    return set(items) if isinstance(content, SetContent) else value.kind(items)


def natively(function, hats):
    try:
        return written_out(function(view_of(GAME, 0, hats)))
    except Exception:
        return "raises"


def agrees(source):
    """False if the interpreter declines."""
    function = function_in(source)

    def work(deals):
        points = {hats: deals.space.pick(deals.only(hats)) for hats in DEALS}
        run = Interpreter(deals.space, deals.possible, deals.space.true, PURE)
        try:
            value = run.call(function, SymbolicHatView(deals, 0, [], {}))
        except Fails as fails:
            return {hats: "raises" for hats, point in points.items() if point.meets(fails.where)}
        return {hats: written_out(at(run, point, value)) for hats, point in points.items()}

    try:
        found = over_all_deals(GAME, work, seconds=5)
    except Declined:
        return False
    assert found
    assert found == {hats: natively(function, hats) for hats in found}
    return True


def programs(frame, text):
    """A test's parameters: each paragraph of `text`, as the body of the function with which `frame` ends."""
    bodies = text.strip().split("\n\n")
    return [pytest.param(frame + textwrap.indent(body, "    "), id=body[-40:]) for body in bodies]
