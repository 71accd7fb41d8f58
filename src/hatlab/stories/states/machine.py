"""A story as a machine: a function from a state and a choice to the next state.

A state is a snapshot of the paused functions. Where none can be taken, it is the last state that had one,
with the choices made since, and these are replayed. A story that cannot be compiled at all is replayed from
its first line. Either way, `Warden` itself checks each call, so the calls mean what they always do.
"""

import ast
import copy
import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, MethodType
from typing import Any, NamedTuple, NoReturn, TypeVar

from hatlab.core.story import Fact, Player, Score, Story, changeable_story
from hatlab.core.tapes import StoryTape
from hatlab.core.warden import Lot, Stop, Warden, size_of
from hatlab.runtime.errors import Declined, HatlabError
from hatlab.runtime.state import Tape, watched
from hatlab.runtime.state.reach import Reach
from hatlab.runtime.syntax import FunctionSyntax
from hatlab.runtime.usercode import blame, is_users, place
from hatlab.stories.states.flattening import WAITING
from hatlab.stories.states.liveness import Use
from hatlab.stories.states.program import PAUSED, UNSET, Frame, Point, Program, obstacle_in
from hatlab.stories.states.snapshots import Constant, Snapshots
from hatlab.stories.states.source import Source

T = TypeVar("T")

_WIDE = 32
"""After a fork with so many options, runs are merged at the next checkpoint, before they do more work."""
_MOST_REMEMBERED = 100_000
_CANNOT_PAUSE = "the warden is called from code that cannot be paused"
_ONLY_READ = {Use.READ}

_Path = tuple[tuple[int, int], ...]
"""Choices, each as an index and the number of options."""


class End(NamedTuple):
    score: Score


class Decision(NamedTuple):
    """A question for a player. The options are frozen, as the player sees them."""

    who: Player
    name: str
    options: Sequence[Hashable]


Node = End | Lot | Decision

Told = tuple[tuple[Player, tuple[Fact, ...]], ...]
"""Each player who was told something, with the facts in order."""

Arrival = tuple[Hashable, Node, Told]
"""A state's key, what happens there, and what was told on the way. States with equal keys are the same."""


class _Saved(NamedTuple):
    """The paused functions, innermost first. `values` has all their variables, and then the options."""

    points: tuple[Point, ...]
    values: tuple[Hashable, ...]
    waits_for: Hashable


class _Replayed(NamedTuple):
    """`path` has the choices since `saved`, or since the first line."""

    saved: _Saved | None
    path: _Path


class StoryMachine:
    """Runs compiled code from one state to the next. `note` says why some states are not merged."""

    def __init__(self, story: Story) -> None:
        self.note: str | None = None
        self.frames: list[Frame] = []
        self.stops_at_checkpoint = False
        self._story, self._answer = story, None
        self.warden = _Replayer(story)
        self._programs: dict[tuple[CodeType, int], Program | None] = {}
        self._inner: dict[tuple[str, str, int], FunctionSyntax | None] = {}
        self._beyond: dict[Hashable, Arrival] = {}  # by checkpoint
        self._layouts: dict[tuple[Point, ...], list[set[Use]]] = {}
        (reach := Reach()).add("", [story.function, *story.params.values()])
        cells = [
            cell for each in reach.found if type(each) is FunctionType for cell in each.__closure__ or ()
        ]
        nothing_changes = not (reach.writes_items or reach.calls_out or reach.stores)
        self._snapshots = Snapshots([*reach.found, *cells, self.warden, UNSET], nothing_changes)
        self._probe = _Probe(self.warden, self._snapshots)
        self._first: Callable[..., Any] | None = None
        self.note = self._compile(reach)
        self._watched_advance: Callable[..., Arrival] = self.advance
        if self._first and (reach.places or reach.caches):
            to_watch = story.function, story.params
            self._watched_advance = watched(partial(_advance, self, to_watch), _StepTape)

    def start(self) -> Arrival:
        return self._watched_advance(None, ())

    def step(self, key: Any, node: Node, index: int) -> Arrival:
        choice = index, _count(node)
        if type(key) is _Saved:
            return self._watched_advance(key, (choice,))
        return self._watched_advance(key.saved, (*key.path, choice))

    def _compile(self, reach: Reach) -> str | None:
        function: Any = self._story.function
        if obstacle := obstacle_in(reach):
            return _note(*obstacle)
        try:
            self._first = partial(self._compiled(function).start(function), **self._story.params)
        except Declined as why:
            return _note(self._story.place, str(why))
        return None

    def advance(self, saved: _Saved | None, path: _Path, may_merge: bool = True) -> Arrival:
        """The state that these choices lead to, and what was told after the last of them."""
        warden = self.warden
        self.stops_at_checkpoint = may_merge and len(path) == 1 and path[0][1] >= _WIDE and saved is not None
        returned = self._run(saved, path)
        told = tuple(warden.news.items())
        if warden.stopped_at:
            self.note = self.note or _note(self._story.place, _CANNOT_PAUSE)
            return _Replayed(saved, path), warden.stopped_at, told
        if warden.left or warden._failure:
            raise warden._failure or changeable_story(self._story)
        if returned is not PAUSED:
            score = warden.ending(returned)
            return (type(score) is bool, score), End(score), told
        node = self._probe.node
        try:
            key = self._saved(node)
        except (Declined, RecursionError) as why:
            if node is None:
                return self.advance(saved, path, may_merge=False)
            self.note = self.note or _note(_place_of(point for point, _ in self.frames), str(why))
            return _Replayed(saved, path), node, told
        if node is not None:
            return key, node, told
        if (beyond := self._beyond.get(key)) is None:
            if len(self._beyond) > _MOST_REMEMBERED:
                self._beyond.clear()
            beyond = self._beyond[key] = self.advance(key, ((0, 1),))
        return beyond[0], beyond[1], _joined(told, beyond[2]) if beyond[2] else told

    def _run(self, saved: _Saved | None, path: _Path) -> Any:
        warden = self.warden
        warden.begin([*path[:0:-1]] if saved else [*path[::-1]])
        self._probe.node, self.frames = None, []
        try:
            if saved:
                self._restore(saved, path[0][0])
                returned = self.resume()
            else:
                returned = (self._first or self._story.play)(warden)
        except (Exception, SystemExit, Stop) as error:
            if not warden.stopped_at:
                raise warden.error_for(error) from None
            if not self.note:
                where = str(blame(Declined().with_traceback(error.__traceback__))).partition(": ")[0]
                self.note = _note(where, _CANNOT_PAUSE)
            return None
        return returned

    def _saved(self, node: Node | None) -> _Saved:
        points, values = zip(*self.frames, strict=True)
        if (uses := self._layouts.get(points)) is None:
            uses = self._layouts[points] = [*(use for point in points for use in point.uses), _ONLY_READ]
        options = self._probe.options if node else (None,)
        parts = self._snapshots.take((*sum(values, ()), options), uses)
        return _Saved(points, parts, node[:2] if type(node) is Decision else node)

    def _restore(self, saved: _Saved, index: int) -> None:
        values, start = self._snapshots.restore(saved.values), 0
        self._answer = values[-1][index]
        for point in saved.points:
            self.frames.append((point, values[start : (start := start + len(point.uses))]))

    def resume(self) -> Any:
        """Goes on with the next function inward. The innermost is given the option that was chosen."""
        if not self.frames:
            return self._answer
        point, values = self.frames.pop()
        return point.program.resume(point, values)

    def call(self, function: Any, /, *arguments: Any, **named: Any) -> Any:
        warden = self.warden
        if type(function) is MethodType:
            if function.__self__ is not warden:
                return self.call(function.__func__, function.__self__, *arguments, **named)
            if (name := function.__name__) == "shuffle":
                return self.call(_shuffled, warden, self._probe.shuffle(*arguments, **named))
            if name in WAITING and not (warden.left or warden.stopped_at):
                getattr(self._probe, name)(*arguments, **named)
                return PAUSED
        elif (program := self._program(function)) and program.can_pause:
            function = program.start(function)
        return function(*arguments, **named)

    def use_of_argument(self, function: object, position: int) -> frozenset[Use]:
        return program.use_of_argument(position) if (program := self._program(function)) else frozenset(Use)

    def _program(self, function: Any) -> Program | None:
        if type(function) is not FunctionType:
            return None
        if (key := (function.__code__, id(function.__globals__))) not in self._programs:
            self._programs[key] = None  # which a function that calls itself will see
            if function is _shuffled or is_users(function.__code__.co_filename):
                with suppress(Declined):
                    self._programs[key] = self._compiled(function)
        return self._programs[key]

    def _compiled(self, function: FunctionType) -> Program:
        """An inner function is made by compiled code, so its tree is found by its name and its line."""
        code = getattr(function, "__code__", None)
        source = Source(
            function, code and self._inner.get((code.co_filename, code.co_name, code.co_firstlineno))
        )
        file, inner = function.__code__.co_filename, dict[tuple[str, str, int], FunctionSyntax | None]()
        for node in ast.walk(source.tree):
            if isinstance(node, FunctionSyntax) and node is not source.tree:
                key = file, getattr(node, "name", "<lambda>"), node.lineno
                inner[key] = None if key in inner else copy.deepcopy(node)
        self._inner = inner | self._inner
        try:
            return Program(source, self)
        except (RecursionError, SyntaxError):
            raise Declined("it is nested too deeply") from None


def _advance(machine: StoryMachine, to_watch: object, *arguments: Any) -> Arrival:
    return machine.advance(*arguments)


class _StepTape(Tape):
    noun, for_state, for_chance = StoryTape.noun, StoryTape.for_state, StoryTape.for_chance


class _Replayer(Warden):
    """The warden that the story is handed. It makes the choices that are `left`, and stops at the next."""

    def begin(self, left: list[tuple[int, int]]) -> None:
        self.left = left
        self.news: dict[Player, tuple[Fact, ...]] = {}
        self.stopped_at: Node | None = None
        self._begin_run()

    def _follow(self, node: Node) -> int:
        if not self.left:
            self.stopped_at = self.stopped_at or node
            raise Stop
        index, count = self.left.pop()
        if count != _count(node):
            self.fail(changeable_story(self.story))
        return index

    def _draw(self, lot: Lot) -> int:
        return self._follow(lot)

    def _choose(self, who: Player, name: str, options: Sequence[Hashable]) -> int:
        return self._follow(Decision(who, name, options))

    def _learn(self, players: Sequence[Player], facts: dict[str, Hashable]) -> None:
        if facts and not (self.left or self.stopped_at):
            for player in players:
                self.news[player] = (*self.news.get(player, ()), *facts.items())


class _Probe(Warden):
    """Is called in place of the story's warden at a site, and notes the `node` and its `options`."""

    def __init__(self, warden: Warden, snapshots: Snapshots) -> None:
        super().__init__(warden.story)
        self.node: Node | None = None
        self.options: Sequence[Any] = ()
        self._warden, self._roster, self._snapshots = warden, warden._roster, snapshots
        self._shown: dict[Constant, Sequence[Hashable]] = {}

    def fail(self, error: HatlabError) -> NoReturn:
        self._warden.fail(error)

    def _count_steps(self, steps: int) -> None:
        self._warden._count_steps(steps)

    def _listed(self, what: str, options: Iterable[T], may_be_empty: bool = False) -> Sequence[T]:
        self.options = listed = super()._listed(what, options, may_be_empty)
        return listed

    def _frozen_options(self, name: str, options: Sequence[Any]) -> Sequence[Hashable]:
        self.options = options
        if (constant := self._snapshots.constants.get(id(options))) is None:
            return super()._frozen_options(name, options)
        if constant not in self._shown:
            self._shown[constant] = super()._frozen_options(name, options)
        return self._shown[constant]

    def _draw(self, lot: Lot) -> int:
        self.node = lot
        return 0

    def _choose(self, who: Player, name: str, options: Sequence[Hashable]) -> int:
        self.node = Decision(who, name, options)
        if type(options) is range:
            self.options = options
        self._begin_run()  # so that it keeps no history
        return 0

    def _order(self, count: int) -> Sequence[int]:
        return range(count)


def _shuffled(warden: Warden, items: Sequence[T]) -> tuple[T, ...]:
    """A shuffle as a story of its own, so that it can pause at each lot."""
    order: tuple[T, ...] = ()
    left = tuple(items)
    while left:
        index = warden.pick(range(len(left)))
        order, left = (*order, left[index]), left[:index] + left[index + 1 :]
    return order


def fewest_orders(items: Iterable[object]) -> int:
    """Each order of a shuffle is a state of its own, so shuffling these items makes at least so many."""
    return math.factorial(len({item for item in items if type(item) in (int, str)}))


def choices_at(node: Node) -> Sequence[int]:
    """The indices that can be taken. An option of weight 0 is never drawn."""
    if isinstance(node, Lot):
        return [index for index, each in enumerate(node.odds) if each] if node.odds else range(node.count)
    return () if isinstance(node, End) else choices_among(node.options)


def choices_among(options: Sequence[Hashable]) -> Sequence[int]:
    """An answer stands for the first option that equals it."""
    if type(options) is range or len(set(options)) == len(options):
        return range(size_of(options))
    first: dict[Hashable, int] = {}
    for index, option in enumerate(options):
        first.setdefault(option, index)
    return [*first.values()]


def _count(node: Any) -> int:
    return size_of(node.options) if type(node) is Decision else node.count


def _joined(first: Told, then: Told) -> Told:
    news = dict(first)
    for player, facts in then:
        news[player] = news.get(player, ()) + facts
    return tuple(news.items())


def _place_of(points: Iterable[Point]) -> str:
    point = next(each for each in points if each.program.source.function is not _shuffled)
    return place(point.program.source.function.__code__.co_filename, point.line)


def _note(where: str, why: str) -> str:
    return f"{where}: {why}, so runs are replayed from there, and equal states are not merged."
