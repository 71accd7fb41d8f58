"""The Kripke model at each point of a dialogue: the worlds left, and each agent's partition of them.

A world goes by its index. The listed worlds are followed from line to line. Those that an agent `imagines`
are built on the fly: each is put through the earlier lines when someone first thinks of it, so a puzzle with
endless worlds needs only those within reach.
"""

from __future__ import annotations

import sys
import traceback
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, Protocol

from hatlab.reasoning.clauses import ValuePiece, value_text
from hatlab.reasoning.equality import ContentKeys
from hatlab.reasoning.source_lines import Origin, PlacedError, placed
from hatlab.runtime.errors import HatlabError, InputError, brief
from hatlab.runtime.limits import Limit
from hatlab.runtime.state import watched
from hatlab.runtime.usercode import blame, is_users

Fact = Callable[[Any], Any]
Among = frozenset[int]
AT_ONCE = Limit("worlds in one answer of imagines", 100_000, "It must list finitely many")
IMAGINED = Limit("imagined worlds", 500_000, "Test fewer worlds, or try fewer statements")
MENTIONED = Limit("worlds in all the answers of imagines", 10_000_000, "Test fewer worlds")
FOLLOWED = Limit("imagined worlds, summed over the statements", 2_000_000, IMAGINED.advice)
_FRAMES_FOR_A_STATEMENT = 50


def _blamed(error: BaseException, context: str) -> HatlabError:
    found = blame(error, context)
    has_line = any(is_users(frame.filename) for frame in traceback.extract_tb(error.__traceback__))
    return PlacedError(str(found)) if has_line and isinstance(found, InputError) else found


@dataclass(frozen=True, eq=False, init=False)
class Observer:
    """Someone who tells worlds apart by what they see, by what they imagine, or as their members can."""

    name: str
    sees: Fact | None
    imagines: Fact | None = field(repr=False)
    _members: tuple[Observer, ...] = field(init=False, repr=False)
    _origin: Origin | None = field(init=False, repr=False)

    def _circle(self) -> tuple[Observer, ...]:
        """Everyone whose knowledge this observer has."""
        return (self, *self._members)


class Worlds:
    """The `listed` worlds, and after them those that someone has imagined. Equal worlds count once."""

    def __init__(self, listed: Iterable[Any]) -> None:
        self._worlds: list[Any] = []
        self._contents = ContentKeys(Observer)
        self._indices: dict[Hashable, int] = {}
        self._values: dict[int, dict[int, Hashable]] = {}
        for world in listed:
            self.index(world)
        self.listed = len(self._worlds)

    def __getitem__(self, world: int) -> Any:
        return self._worlds[world]

    @property
    def imagined(self) -> int:
        return len(self._worlds) - self.listed

    def index(self, value: Any) -> int:
        world = self._indices.setdefault(self._contents.key(value, is_world=True), len(self._worlds))
        if world == len(self._worlds):
            self._worlds.append(value)
        return world

    def call(self, function: Fact, world: int) -> Any:
        try:
            return self._watched(function)(self._worlds[world])
        except (Exception, SystemExit) as error:
            raise _blamed(error, f"The world: {self.show(world)}") from None

    def values(self, function: Fact, among: Among) -> Mapping[int, Hashable]:
        """A function's value in these worlds, and perhaps others. It is asked about each only once."""
        known, call = self._values.setdefault(id(function), {}), self._watched(function)

        def comparable(world: Any) -> Hashable:
            return self._contents.key(call(world))

        for world in sorted(among.difference(known)):
            known[world] = self.call(comparable, world)
        return known

    def _watched(self, function: Fact) -> Fact:
        """One world stands for all, in case the function changes what it is shown."""
        return watched(function, sample=self._worlds[0])

    def show(self, world: int) -> str:
        return value_text(self._worlds[world])

    def named(self, world: int) -> ValuePiece:
        return ValuePiece.of(self._worlds[world], is_world=True)


class ImaginedWorlds:
    """For each agent who imagines, the classes of worlds that look alike before anything is said.

    Each list is checked to be a class of an equivalence relation before anything rests on it.
    """

    def __init__(self, worlds: Worlds) -> None:
        self.followed = 0
        self._worlds = worlds
        self._mentioned = 0
        self._classes: dict[Observer, dict[int, list[int]]] = {}
        self._confined: Observer | None = None

    def classes(self, agent: Observer, among: Among) -> Iterable[list[int]]:
        known = self._classes.setdefault(agent, {})
        for world in sorted(among.difference(known)):
            if world not in known:
                try:
                    alike = sorted(self._checked(agent, world))
                except InputError as error:
                    raise placed(error, agent._origin) from None
                known |= dict.fromkeys(alike, alike)
        self._check_reach()
        return {known[world][0]: known[world] for world in among}.values()

    def labels(self, agent: Observer, among: Among) -> Callable[[int], int]:
        """Something that is equal in two of these worlds just if they look alike."""
        self.classes(agent, among)
        known = self._classes[agent]
        return lambda world: known[world][0]

    def follow(self, worlds: int) -> None:
        self.followed += worlds
        FOLLOWED.check(self.followed)

    def rely_on_list(self, agent: Observer) -> None:
        """An agent who only `sees` takes the listed worlds to be all that there are."""
        self._confined = agent
        self._check_reach()

    def _check_reach(self) -> None:
        if (agent := self._confined) and self._worlds.imagined:
            error = InputError(
                f"{agent.name} only sees, and so thinks of the listed worlds alone, but another agent "
                f"imagines {self._worlds.show(self._worlds.listed)}, which is not listed. "
                f"Write imagines for {agent.name} too, or keep every agent to the list"
            )
            raise placed(error, agent._origin)

    def _checked(self, agent: Observer, world: int) -> Among:
        """Looking alike is reflexive, symmetric and transitive just if all that look alike list the same."""
        assert agent.imagines
        show, start = self._worlds.show, f"what {agent.name} imagines must be"
        first = self._worlds.call(agent.imagines, world)
        alike = self._read(agent, world, first)
        for other in sorted(alike - {world}):
            given = self._worlds.call(agent.imagines, other)
            same = given is first and not isinstance(given, Iterator)
            if same or (theirs := self._read(agent, other, given)) == alike:
                continue
            if world not in theirs:
                raise InputError(
                    f"{start} symmetric: {show(world)} lists {show(other)}, which does not list it in turn"
                )
            last = min(theirs ^ alike)
            one, two = (world, other) if last in theirs else (other, world)
            raise InputError(
                f"{start} transitive: {show(one)} lists {show(two)}, which lists {show(last)}, "
                f"but {show(one)} does not list {show(last)}"
            )
        return alike

    def _read(self, agent: Observer, world: int, given: Any) -> Among:
        worlds = self._worlds
        if not isinstance(given, Iterable) or isinstance(given, str | Mapping):
            raise InputError(
                f"what {agent.name} imagines must be a list of worlds, "
                f"but is {brief(given)} in {worlds.show(world)}"
            )
        listed = worlds.call(lambda _: list(islice(given, AT_ONCE.most + 1)), world)
        if len(listed) > AT_ONCE.most:
            raise AT_ONCE.passed()
        self._mentioned += len(listed)
        alike = frozenset(map(worlds.index, listed))
        for limit, size in ((MENTIONED, self._mentioned), (IMAGINED, worlds.imagined)):
            if size > limit.most:
                raise limit.passed()
        if world not in alike:
            raise InputError(
                f"what {agent.name} imagines must be reflexive: {worlds.show(world)} does not list itself, "
                f"only {brief(listed)}"
            )
        return alike


class Proposition(Protocol):
    """What a state needs of a statement."""

    origin: Origin | None

    def true_in(self, state: KnowledgeState, among: Among) -> Among: ...


@dataclass(frozen=True, eq=False)
class Revelation:
    """A line that makes a value known, whatever it is, to some agents or (for `None`) to all."""

    about: Proposition | Fact
    to: tuple[Observer, ...] | None
    text: str
    origin: Origin | None

    def reaches(self, agent: Observer) -> bool:
        return self.to is None or any(each in self.to for each in agent._circle())


class KnowledgeState:
    """What is known just before one statement. `left` holds the listed worlds that fit all earlier ones."""

    def __init__(self, worlds: Worlds, earlier: KnowledgeState | None = None) -> None:
        self.worlds = worlds
        self.left: Among = earlier.left if earlier else frozenset(range(worlds.listed))
        self.number: int = earlier.number + 1 if earlier else 1
        self.imagination: ImaginedWorlds = earlier.imagination if earlier else ImaginedWorlds(worlds)
        self._earlier = earlier
        self._said: Proposition | None = None
        self._last_revealed: tuple[KnowledgeState, Revelation] | None = None
        self._fits: dict[int, bool] = {}
        self._truths: dict[Proposition, dict[int, bool]] = {}
        self._groups: dict[Observer, dict[int, list[int]]] = {}

    def after(self, said: Proposition | Revelation, whole: bool = True) -> KnowledgeState:
        """Unless it is the `whole` of a statement, more is to come under the same number."""
        following = KnowledgeState(self.worlds, self)
        following.number = self.number + whole
        if isinstance(said, Revelation):
            self.values(said.about, self.left, said.origin)  # so that a mistake shows at this line
            following._last_revealed = self, said
        else:
            following.left = self.where(said, self.left)
            following._said, following._last_revealed = said, self._last_revealed
        self._truths, self._groups = {}, {}  # or a long dialogue would keep them for every statement
        return following

    def before(self, number: int) -> KnowledgeState:
        if number > self.number:
            raise InputError(f"it speaks of the time before statement {number}, which has not come yet")
        state = self
        while state._earlier and state._earlier.number >= number:
            state = state._earlier
        return state

    def where(self, said: Proposition, among: Among) -> Among:
        """Those of these worlds in which it is true. Here as everywhere, they must fit the earlier lines."""
        known = self._truths.setdefault(said, {})
        if new := among.difference(known):
            try:
                true = said.true_in(self, new)
            except InputError as error:
                raise placed(error, said.origin) from None
            known |= dict.fromkeys(new, False) | dict.fromkeys(true, True)
        return frozenset(filter(known.__getitem__, among))

    def holds(self, said: Proposition, world: int) -> bool:
        return bool(self.where(said, frozenset([world])))

    def values(
        self, about: Proposition | Fact, among: Among, origin: Origin | None = None
    ) -> Callable[[int], Hashable]:
        """A function's value, or a statement's truth, in each of these worlds."""
        if not callable(about):
            return self.where(about, among).__contains__
        try:
            return self.worlds.values(about, among).__getitem__
        except InputError as error:
            raise placed(error, origin) from None

    def groups(self, agent: Observer, among: Among) -> Iterable[list[int]]:
        """For each of these worlds, those that the agent cannot tell from it. Each group comes once."""
        known = self._groups.setdefault(agent, {})
        if new := among.difference(known):
            for group in self._told_apart(agent, self._within_reach(agent, new)):
                known |= dict.fromkeys(group, group)
        return {known[world][0]: known[world] for world in among}.values()

    def alike(self, agent: Observer, world: int) -> list[int]:
        [group] = self.groups(agent, frozenset([world]))
        return group

    def heard(self, agent: Observer) -> Iterator[tuple[KnowledgeState, Revelation]]:
        """What has been revealed to the agent, latest first, each with the state in which it was."""
        last = self._last_revealed
        while last:
            if last[1].reaches(agent):
                yield last
            last = last[0]._last_revealed

    def ruled_out_by(self, agent: Observer, world: int, other: int) -> int:
        """The number of the statement from which the agent, in this world, learned that it is not `other`."""
        pair, state = frozenset([world, other]), self
        while state._earlier and state.fitting(pair) != pair:
            state = state._earlier
        number = state.number
        for then, revealed in state.heard(agent):
            if len(set(map(then.values(revealed.about, pair), pair))) > 1:
                number = then.number
        return number

    def fitting(self, among: Among) -> Among:
        """Those of any worlds, listed or imagined, that fit all earlier statements."""
        if not self._earlier:
            return among
        imagined = frozenset(world for world in among if world >= self.worlds.listed)
        if new := imagined.difference(self._fits):
            self.imagination.follow(len(new))
            # Each statement may send someone's thoughts back to the one before.
            sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000 + _FRAMES_FOR_A_STATEMENT * self.number))
            kept = self._earlier.fitting(new)
            kept = kept if self._said is None else self._earlier.where(self._said, kept)
            self._fits |= {world: world in kept for world in new}
        return (among & self.left).union(filter(self._fits.__getitem__, imagined))

    def _within_reach(self, agent: Observer, among: Among) -> Among:
        for member in agent._circle():
            if member.imagines:
                return self.fitting(union(self.imagination.classes(member, among)))
        self.imagination.rely_on_list(agent)
        return self.left

    def _told_apart(self, agent: Observer, among: Among) -> Iterable[list[int]]:
        clues = [then.values(told.about, among, told.origin) for then, told in self.heard(agent)]
        for member in agent._circle():
            if member.sees:
                clues.append(self.values(member.sees, among, member._origin))
            elif member.imagines:
                clues.append(self.imagination.labels(member, among))
        worlds = sorted(among)
        groups: dict[Hashable, list[int]] = {}
        for world, view in zip(worlds, zip(*(map(clue, worlds) for clue in clues), strict=True), strict=True):
            groups.setdefault(view, []).append(world)
        return groups.values()


def union(groups: Iterable[Iterable[int]]) -> Among:
    return frozenset(chain.from_iterable(groups))
