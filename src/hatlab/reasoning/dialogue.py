"""Puzzles in which people who each know a part of the truth talk about what they know."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, ValuesView
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from types import TracebackType
from typing import Any

from hatlab.reasoning.formulas import (
    Common,
    HeldBefore,
    Knows,
    KnowsValue,
    Statement,
    check_takes_world,
    statement,
    topic,
)
from hatlab.reasoning.kripke import Fact, KnowledgeState, Observer, Revelation
from hatlab.reasoning.source_lines import Origin, entry_lines, here, users_frame
from hatlab.render.words import listing
from hatlab.runtime.errors import InputError, brief, whole_number
from hatlab.runtime.limits import Limit

WORLDS = Limit("worlds in a dialogue", 1_000_000)
STATEMENTS = Limit("statements in a dialogue", 10_000)


@dataclass(frozen=True)
class Remark:
    """A statement made in public."""

    speaker: Agent | None
    text: str
    said: Statement

    @cached_property
    def content(self) -> Statement:
        """What the listeners learn."""
        return Knows(self.speaker, self.said) if self.speaker else self.said


@dataclass(frozen=True, eq=False, init=False)
class Agent(Observer):
    """A perfect logician who is told `sees(world)`, and hears all that is said.

    `imagines(world)` can stand in for `sees`. It lists the worlds that the agent cannot tell from that one,
    itself included, and they need not be among the dialogue's own.

    Wherever a method takes a `fact`, that is a statement or a true-or-false function of the world.
    """

    def __init__(self, name: str, sees: Fact | None = None, *, imagines: Fact | None = None) -> None:
        self._become(name, sees, imagines, ())
        if (sees is None) == (imagines is None):
            raise InputError(f"{name} needs either sees or imagines, and not both")
        verb, function = ("imagines", imagines) if sees is None else ("sees", sees)
        if not callable(function):
            raise InputError(f"what {name} {verb} must be a function of the world, not {brief(function)}")
        check_takes_world(f"what {name} {verb}", function)

    def _become(
        self, name: str, sees: Fact | None, imagines: Fact | None, members: Iterable[Observer]
    ) -> None:
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"an agent's name must be text, not {brief(name)}")
        vars(self).update(name=name, sees=sees, imagines=imagines, _members=tuple(members), _origin=here())

    @staticmethod
    def pooled(*agents: Agent, name: str = "") -> Agent:
        """An agent who knows what these know between them, now and after each line."""
        if not _agents("pooled", agents):
            raise InputError("pooled needs at least one agent")
        pool = object.__new__(Agent)
        members = dict.fromkeys(member for agent in agents for member in agent._circle())
        pool._become(name or f"the team of {listing([agent.name for agent in agents])}", None, None, members)
        return pool

    def knows(self, fact: Statement | Fact | None = None) -> Statement:
        """The agent knows that the fact is true or, given none, knows which world this is."""
        return KnowsValue(self, None) if fact is None else Knows(self, statement(fact))

    def knows_value(self, of: Statement | Fact) -> Statement:
        """The agent knows the value of a function of the world, or whether a statement is true."""
        statement(of)
        return KnowsValue(self, of)

    def knew(self, fact: Statement | Fact | None = None, *, before: int = 1) -> Statement:
        """As `knows`, but at the start: or else just before the statement numbered `before`, from 1."""
        return HeldBefore(self.knows(fact), whole_number("before", before, 1))

    def says(self, fact: Statement | Fact, words: str = "") -> Remark:
        """A line of the dialogue. People say only what they know, so all learn that the agent knew it."""
        said = statement(fact)
        return Remark(self, str(words) or said.text, said)


class Dialogue:
    """The possible `worlds`, which are any values, and the `statements` made in public, in order.

    Each is `agent.says(...)`, `Dialogue.reveal(...)`, or a fact that a narrator announces. Equal worlds
    count once. The answers are the values of `ask(world)` that are left, or else the worlds themselves.
    `claims` names facts, each to be tested at the end in every world that is left.
    """

    kind = "dialogue"

    def __init__(
        self,
        worlds: Iterable[Any],
        statements: Iterable[Remark | Revelation | Statement | Fact],
        *,
        ask: Statement | Fact | None = None,
        claims: Mapping[str, Statement | Fact] | None = None,
    ) -> None:
        self.worlds = _listed("worlds", worlds, WORLDS)
        if not self.worlds:
            raise InputError("a dialogue needs at least one world")
        self.statements = tuple(_remarks(_listed("statements", statements, STATEMENTS)))
        if ask is not None:
            _named("ask", ask)
        self.ask = ask
        self.claims = _claims({} if claims is None else claims)
        self._origin = here()

    @staticmethod
    def reveal(f: Statement | Fact, to: Agent | Iterable[Agent] | None = None, words: str = "") -> Revelation:
        """A line that makes known the value of `f(world)`, or whether a statement is true. No world goes.

        With `to`, only those agents learn it, and the others know that they did.
        """
        _named("reveal", f)
        told = None if to is None else tuple(_agents("to", [to] if isinstance(to, Agent | str) else to))
        names = ["everyone"] if told is None else [agent.name for agent in told] or ["nobody"]
        text = f"{listing(names)} {'are' if names[1:] else 'is'} told {topic(f)}"
        return Revelation(f, told, str(words) or text, here())

    @staticmethod
    def common_knowledge(fact: Statement | Fact, among: Iterable[Agent]) -> Statement:
        """These agents all know the fact, all know that they all know it, and so on without end."""
        agents = _agents("among", among)
        if not agents:
            raise InputError("common knowledge needs at least one agent")
        return Common(agents, statement(fact))

    def _answers(self, state: KnowledgeState) -> dict[int, Any]:
        """The different answers that are left, each under the first world that gives it."""
        if self.ask is None:
            return {world: state.worlds[world] for world in sorted(state.left)}
        value = state.values(self.ask, state.left, self._origin)
        firsts: dict[Hashable, int] = {}
        for world in sorted(state.left):
            firsts.setdefault(value(world), world)
        answers = {}
        for comparable, world in firsts.items():
            given = state.worlds.call(self.ask, world) if callable(self.ask) else comparable
            answers[world] = comparable if isinstance(given, Iterator | ValuesView) else given
        return answers

    def __repr__(self) -> str:
        return f"<Dialogue of {len(self.worlds):,} worlds and {len(self.statements):,} statements>"


def _listed(name: str, items: object, limit: Limit) -> tuple[Any, ...]:
    if not isinstance(items, Iterable):
        raise InputError(f"{name} must be a list, not {brief(items)}")
    listed = tuple(islice(items, limit.most + 1))
    if len(listed) > limit.most:
        raise limit.passed()
    return listed


def _agents(name: str, given: object) -> list[Observer]:
    agents = _listed(name, given, STATEMENTS)
    for agent in agents:
        if not isinstance(agent, Agent):
            raise InputError(f"unknown agent {brief(agent)}: {name} takes what Agent(name, sees) returns")
    return list(agents)


def _named(place: str, fact: object) -> Statement:
    try:
        return statement(fact)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _claims(claims: object) -> dict[str, Statement]:
    if not isinstance(claims, Mapping) or not all(isinstance(name, str) for name in claims):
        raise InputError(f'claims must be written as {{"name": fact}}, not {brief(claims)}')
    STATEMENTS.check(len(claims))
    return {name: _named(f"the claim {brief(name)}", fact) for name, fact in claims.items()}


def _remarks(entries: tuple[object, ...]) -> Iterator[Remark | Revelation]:
    # A bare entry calls nothing of ours, so only the source can tell its line.
    are_placed = all(isinstance(entry, Remark | Revelation | Statement) for entry in entries)
    frame = None if are_placed else users_frame()
    lines = entry_lines(frame, len(entries)) if frame else []
    for at, entry in enumerate(entries):
        if isinstance(entry, Remark | Revelation):
            yield entry
            continue
        try:
            said = statement(entry)
        except InputError as error:
            at_entry = TracebackType(None, frame, -1, lines[at]) if frame else None
            raise InputError(f"statement {at + 1}: {error}").with_traceback(at_entry) from None
        if frame and said is not entry:
            said.origin = Origin(frame.f_code.co_filename, lines[at])
        yield Remark(None, said.text, said)
