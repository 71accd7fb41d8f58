"""A room: one run to look into, and protocols raced."""

import ast
import contextlib
import inspect
import itertools
import json
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from pydantic import Field

from hatlab.core.needs import Needs
from hatlab.core.page import (
    Item,
    Name,
    Page,
    Request,
    Shelf,
    StrategyFiles,
    Strict,
    Whole,
    drafting,
    names_bound,
)
from hatlab.core.puzzle import Puzzle, Settings
from hatlab.core.results import describe
from hatlab.core.values import read_settings
from hatlab.games.page.best import ShownBest, search
from hatlab.games.page.choice import Found
from hatlab.rooms.exact.proof import ModelChecker
from hatlab.rooms.opening import open_protocol, try_out
from hatlab.rooms.results import RoomRun, Simulation
from hatlab.rooms.rules.parameters import Parameter
from hatlab.rooms.rules.prison import Prison
from hatlab.rooms.rules.prisoner import Prisoner
from hatlab.rooms.rules.protocol import Protocol
from hatlab.rooms.rules.referee import confirm
from hatlab.rooms.solve.schema import SavedTable
from hatlab.rooms.solve.tables import ProtocolTable, class_of
from hatlab.runtime.errors import HatlabError, LimitError
from hatlab.runtime.limits import Limit

PRISONERS = Limit("prisoners to draw", 100, "The command line takes more.")
SEARCHED = Limit("prisoners for a search on this page", 12, "Try fewer.")
DRAWING = Needs("the drawing of a run", "players", "light", "switches", "flips", "clock")
DAYS_SHOWN = 100_000
_SHARE_OF_STEPS = 0.1  # of those that `check` allows

_Params = dict[Name, Whole | Annotated[str, Field(max_length=5000)]]
"""Text is read as `--set` reads it."""


class ProtocolChoice(Strict):
    """A protocol on the shelf, or else one that a search has `found`."""

    name: Name
    params: _Params = Field(default_factory=dict)
    found: Found | None = None


def check_drawable(prison: Prison) -> None:
    PRISONERS.check(prison.players)
    for key in DRAWING.unmet(prison):
        raise LimitError(f"this page cannot draw a run in a room that sets {key}. Use hatlab play")


class _OfPrison(Request):
    puzzle: Name
    players: Whole | None = None

    def open(self, shelf: Shelf) -> tuple[Puzzle, Prison]:
        PRISONERS.check(self.players or 0)
        puzzle = shelf.puzzle(self.puzzle, "bulb")
        prison: Prison = puzzle.settle(Settings(self.players))[0]
        PRISONERS.check(prison.players)
        return puzzle, prison

    def settings(self, choice: ProtocolChoice) -> Settings:
        typed = (f"strategy.{name}={value}" for name, value in choice.params.items())
        return Settings(self.players, params=read_settings(typed))

    def given(self, puzzle: Puzzle, choice: ProtocolChoice) -> str | type[Prisoner]:
        if not choice.found:
            return choice.name
        table = choice.found.read(
            lambda text: ProtocolTable.from_plan(SavedTable.model_validate_json(text).model_dump())
        )
        return class_of(table, puzzle.settle(Settings(self.players))[0].switches)

    def opened(self, puzzle: Puzzle, choice: ProtocolChoice) -> Protocol:
        return open_protocol(puzzle, self.given(puzzle, choice), self.settings(choice))


@dataclass(frozen=True)
class Slider:
    name: str
    default: int
    low: int
    high: int


@dataclass(frozen=True)
class TextBox:
    """Any other parameter, with its default as it would be typed."""

    name: str
    default: str
    flag: bool


@dataclass(frozen=True)
class ProtocolInfo:
    item: Item
    sliders: list[Slider] = field(default_factory=list)
    boxes: list[TextBox] = field(default_factory=list)


@dataclass(frozen=True)
class PrisonInfo:
    """`players` falls short of `players_wanted` if that is more than the page can draw."""

    players: int
    players_wanted: int
    most_players: int
    rules: tuple[str, ...]
    protocols: list[ProtocolInfo]


class DescribePrison(_OfPrison):
    """The protocols, each with its parameters for this many prisoners, or the `nearest` that can be drawn.

    A default or a range may depend on other parameters, so `params` has those set so far, by protocol.
    """

    nearest: bool = False
    params: dict[Name, _Params] = Field(default_factory=dict)

    def answer(self, shelf: Shelf) -> PrisonInfo:
        if self.nearest:
            wanted = self.players or shelf.puzzle(self.puzzle, "bulb").settle(Settings())[0].players
            fitted = self.model_copy(update={"players": min(wanted, PRISONERS.most), "nearest": False})
            return replace(fitted.answer(shelf), players_wanted=wanted)
        puzzle, prison = self.open(shelf)
        offered = shelf.strategies(puzzle)
        if {
            item.name for item in offered if item.built_in
        } != puzzle.own_strategies.keys():  # some are for other rooms
            offered = [item for item in offered if not item.built_in or self._suits(puzzle, item)] or offered
        protocols = [self._info(puzzle, item) for item in offered]
        rules = tuple(puzzle.family.in_words(prison))
        return PrisonInfo(prison.players, prison.players, PRISONERS.most, rules, protocols)

    def _suits(self, puzzle: Puzzle, item: Item) -> bool:
        with contextlib.suppress(HatlabError):
            try_out(self.opened(puzzle, ProtocolChoice(name=item.name)))
            return True
        return False

    def _info(self, puzzle: Puzzle, item: Item) -> ProtocolInfo:
        for params in (self.params.get(item.name, {}), {}):
            with contextlib.suppress(HatlabError):  # the error shows when the protocol is run
                return _info_of(item, self.opened(puzzle, ProtocolChoice(name=item.name, params=params)))
        return ProtocolInfo(item)


def _info_of(item: Item, protocol: Protocol) -> ProtocolInfo:
    """The class's own docstring comes before that of its file."""
    about = "\n\n".join(filter(None, [inspect.cleandoc(protocol.written.__doc__ or ""), item.about]))
    controls = [_control(each) for each in protocol.parameters.values()]
    return ProtocolInfo(
        replace(item, about=about),
        [each for each in controls if isinstance(each, Slider)],
        [each for each in controls if isinstance(each, TextBox)],
    )


def _control(parameter: Parameter) -> Slider | TextBox:
    name, default = parameter.name, parameter.default
    if parameter.tunable and type(default) is int:
        return Slider(name, default, parameter.low or 0, parameter.high or 0)
    text = default if isinstance(default, str) else json.dumps(default, default=str)
    return TextBox(name, text, isinstance(default, bool))


@dataclass(frozen=True)
class ShownVisits:
    """`fields` gives the kind of each part of a prisoner's memory: bool, int, set or array.

    `meanings` has the docstring of each part that has one.
    """

    fields: dict[str, str]
    meanings: dict[str, str]
    story: RoomRun

    @classmethod
    def of(cls, protocol: Protocol, run: RoomRun) -> "ShownVisits":
        return cls({each.name: each.kind for each in protocol.fields}, _attribute_docs(protocol.written), run)


def _attribute_docs(written: type) -> dict[str, str]:
    docs: dict[str, str] = {}
    for base in reversed(written.__mro__):
        with contextlib.suppress(OSError, TypeError, SyntaxError):  # not every class has its source
            definition: Any = ast.parse(textwrap.dedent(inspect.getsource(base))).body[0]
            for above, below in itertools.pairwise(definition.body):
                match below:
                    case ast.Expr(value=ast.Constant(value=str(text))):
                        docs |= dict.fromkeys(names_bound(above), " ".join(text.replace("`", "").split()))
    return docs


class PlayProtocol(_OfPrison):
    """One run, with every change of the switches and of a memory."""

    command = "play"

    protocol: ProtocolChoice

    def answer(self, shelf: Shelf) -> ShownVisits:
        (puzzle, prison), choice = self.open(shelf), self.protocol
        check_drawable(prison)
        seed, days = self.options["seed"] or 0, self.options["max_days"]
        days = DAYS_SHOWN if days is None else min(days, DAYS_SHOWN)
        given = self.given(puzzle, choice)
        run = shelf.run(self, puzzle, self.settings(choice), strategy=given, seed=seed, max_days=days)
        return ShownVisits.of(self.opened(puzzle, choice), run)


class RaceProtocols(_OfPrison):
    """What `compare` finds of each protocol, in the order given. Each draft has more of its trials."""

    command = "compare"
    slow = True

    protocols: Annotated[list[ProtocolChoice], Field(min_length=1, max_length=16)]
    seed: Whole = 0
    minutes: Annotated[int, Field(ge=1, le=64)] = 1

    @property
    def seconds(self) -> float:  # type: ignore[override]
        return 60 * self.minutes

    def answer(self, shelf: Shelf) -> list[Simulation]:
        puzzle = self.open(shelf)[0]
        results: list[Simulation] = []
        with drafting(lambda ranking: [*results, *ranking.results]):
            for each in self.protocols:
                fixed: dict[str, Any] = {
                    "strategies": [self.given(puzzle, each)],
                    "seed": self.seed,
                    "workers": 1,
                }
                results += shelf.run(self, puzzle, self.settings(each), **fixed).results
        return results


@dataclass(frozen=True)
class Proved:
    """`None` is for what was not settled. A `mean` that is not `exact` was solved for in floating point."""

    safe: bool | None
    terminates: bool | None
    mean: float | None
    exact: bool


class ProveProtocol(_OfPrison):
    """What a short search of every order of visits settles."""

    seconds = 30
    slow = True

    protocol: ProtocolChoice

    def answer(self, shelf: Shelf) -> Proved:
        protocol = self.opened(self.open(shelf)[0], self.protocol)
        search = ModelChecker(protocol)
        safe, wrong = (None, None) if search.obstacle else search.safety(_SHARE_OF_STEPS)
        if wrong:
            confirm(protocol, wrong)
        if not safe:
            return Proved(safe, None, None, False)
        timing = search.timing(_SHARE_OF_STEPS)
        return Proved(True, timing.terminates, timing.mean, timing.mean_exact is not None)


class FindBestProtocol(_OfPrison):
    """Bounds on the least mean day of a safe protocol. Each draft has closer ones."""

    seconds = 60
    slow = True
    command = "solve"

    def answer(self, shelf: Shelf) -> ShownBest:
        puzzle, prison = self.open(shelf)
        SEARCHED.check(prison.players)
        found = search(self, shelf, puzzle, Settings(self.players))
        return ShownBest.of(found, describe(found))


def _protocols_among(named: Mapping[str, ast.stmt], file: ast.Module) -> list[str]:
    """A base may come from another file, so any class that builds on one and has the methods will do."""
    found: list[str] = []
    for name, node in named.items():
        if isinstance(node, ast.ClassDef):
            bases = {ast.unparse(base).rpartition(".")[2] for base in node.bases}
            members = {each for member in node.body for each in names_bound(member)}
            if bases & {"Prisoner", *found} or (bases and members & {"start", "visit", "dawn"}):
                found.append(name)
    return found


PAGE = Page(
    {
        "bulb/describe": DescribePrison,
        "bulb/run": PlayProtocol,
        "bulb/race": RaceProtocols,
        "bulb/best": FindBestProtocol,
        "bulb/prove": ProveProtocol,
    },
    StrategyFiles("protocol", _protocols_among, "a Prisoner", lent=True),
)
