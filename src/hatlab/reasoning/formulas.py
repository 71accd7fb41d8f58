"""The formulas of epistemic logic (S5) with common knowledge, which a dialogue calls statements.

Each says in which worlds of a Kripke model it is true, and why. An agent knows a fact in a world if it is
true in every world that the agent cannot tell from that one. Common knowledge is found by breadth-first
search along such links.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import islice
from types import FunctionType, MethodType
from typing import NoReturn

from hatlab.reasoning.clauses import Clause, Mind, Numbered, ValuePiece, listed, parts_of, written
from hatlab.reasoning.kripke import Among, Fact, KnowledgeState, Observer, Revelation, union
from hatlab.reasoning.source_lines import here
from hatlab.render.words import listing
from hatlab.runtime import versions
from hatlab.runtime.errors import InputError, brief
from hatlab.runtime.limits import Limit
from hatlab.runtime.syntax import syntax_of

_LONGEST_TEXT = 300
COMMON = Limit(
    "imagined worlds in one search for common knowledge",
    20_000,
    "The chain of worlds that someone cannot rule out may have no end, so the matter is not settled. "
    "Nest knows to the depth that you need",
)

Ways = dict[int, tuple[Observer, int] | None]
_MOST_NAMED = 3
_MOST_HEARD = 8
_MOST_IN_MIND = 6
_LONGEST_WHY = 30


class Statement:
    """Something true or false of a world. Join statements with `&` (and), `|` (or) and `~` (not)."""

    def __init__(self, text: str, denial: str = "") -> None:
        self.text, self.denial = _cut(text), _cut(denial or f"not ({text})")
        self.origin = here()

    def true_in(self, state: KnowledgeState, among: Among) -> Among:
        raise NotImplementedError

    def why(self, state: KnowledgeState, world: int) -> Iterator[Clause]:
        """Why it is true in this world, or false, from the outside in. Each clause is to be a sentence."""
        truth = "true" if state.holds(self, world) else "false"
        yield "if it were ", state.worlds.named(world), f", “{self.text}” would be {truth}"

    def __invert__(self) -> Statement:
        return Not(self)

    def __and__(self, other: Statement | Fact) -> Statement:
        return Joined(self, "and", statement(other))

    def __rand__(self, other: Fact) -> Statement:
        return statement(other) & self

    def __or__(self, other: Statement | Fact) -> Statement:
        return Joined(self, "or", statement(other))

    def __ror__(self, other: Fact) -> Statement:
        return statement(other) | self

    def __bool__(self) -> NoReturn:
        raise InputError(
            "a statement is neither true nor false by itself: write &, | and ~ for and, or and not"
        )

    def __repr__(self) -> str:
        return f"<statement: {self.text}>"


def statement(thing: object) -> Statement:
    if isinstance(thing, Statement):
        return thing
    if isinstance(thing, MethodType) and thing.__qualname__.startswith(("Agent.kn", "Agent.says")):
        raise InputError(f"{thing.__name__} needs its brackets: write {thing.__name__}()")
    if isinstance(thing, Revelation):
        raise InputError("reveal makes a line of its own: put it straight into the list of statements")
    if callable(thing):
        check_takes_world("a fact", thing)
        return Plain(thing)
    raise InputError(f"a statement, or a function of the world, is needed here, not {brief(thing)}")


def check_takes_world(what: str, function: Fact) -> None:
    try:
        signature = versions.signature(function, follow_wrapped=False)
    except (TypeError, ValueError):  # some built-in functions do not tell
        return
    try:
        signature.bind(None)
    except TypeError:
        raise InputError(
            f"{what} must be a function of one argument, the world, not of {signature}"
        ) from None


def name_of(function: Fact) -> str:
    """A function as its author would call it: by its name or, for a lambda, by its body."""
    name = getattr(function, "__name__", "<lambda>")
    if name != "<lambda>":
        return name.replace("_", " ").strip()
    syntax = syntax_of(function) if isinstance(function, FunctionType) else None
    return f"`{ast.unparse(syntax.body)}`" if isinstance(syntax, ast.Lambda) else "a fact"


def topic(about: Statement | Fact) -> str:
    """What one knows who knows its value."""
    return f"whether {about.text}" if isinstance(about, Statement) else name_of(about)


class Plain(Statement):
    def __init__(self, fact: Fact) -> None:
        super().__init__(name := name_of(fact), f"not {name}")
        self._fact = fact

    def true_in(self, state: KnowledgeState, among: Among) -> Among:
        value = state.values(self._fact, among)
        for world in sorted(among):
            if value(world) not in (True, False):
                raise InputError(
                    f"{self.text} must be true or false, but is {brief(value(world))} in "
                    f"{state.worlds.show(world)}. To say that someone knows a value, write knows_value"
                )
        return frozenset(filter(value, among))


class Not(Statement):
    def __init__(self, inner: Statement) -> None:
        super().__init__(inner.denial, inner.text)
        self.inner = inner

    def true_in(self, state: KnowledgeState, among: Among) -> Among:
        return among - state.where(self.inner, among)

    def why(self, state: KnowledgeState, world: int) -> Iterator[Clause]:
        return self.inner.why(state, world)


class Joined(Statement):
    def __init__(self, left: Statement, word: str, right: Statement) -> None:
        self.word, self.parts = word, (left, right)
        texts = [
            f"({part.text})" if isinstance(part, Joined) and part.word != word else part.text
            for part in self.parts
        ]
        if not isinstance(left, Joined) and (" that " in left.text or " whether " in left.text):
            texts[0] = f"({left.text})"  # or the rest would read as part of what is known
        super().__init__(f", {word} ".join(texts))

    def true_in(self, state: KnowledgeState, among: Among) -> Among:
        left, right = state.where(self.parts[0], among), state.where(self.parts[1], among)
        return left & right if self.word == "and" else left | right

    def why(self, state: KnowledgeState, world: int) -> Iterator[Clause]:
        holds = state.holds(self, world)
        agreeing = [part for part in self.all_parts() if state.holds(part, world) == holds]
        given = set()
        for part in agreeing if holds == (self.word == "and") else agreeing[:1]:
            if (reason := tuple(part.why(state, world))) not in given:
                given.add(reason)
                yield from reason

    def all_parts(self) -> Iterator[Statement]:
        """The parts of a chain that one word joins."""
        for part in self.parts:
            yield from part.all_parts() if isinstance(part, Joined) and part.word == self.word else [part]


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 3] + "..."


class Knows(Statement):
    """The agent knows that a statement is true."""

    def __init__(self, agent: Observer, inner: Statement) -> None:
        self._that = f"that ({inner.text})" if isinstance(inner, Joined) else f"that {inner.text}"
        super().__init__(f"{agent.name} knows {self._that}", f"{agent.name} does not know {self._that}")
        self._agent, self._inner = agent, inner

    def true_in(self, state: KnowledgeState, among: Among) -> Among:
        groups = state.groups(self._agent, among)
        true = state.where(self._inner, union(groups))
        return among & union(filter(true.issuperset, groups))

    def why(self, state: KnowledgeState, world: int) -> Iterator[Clause]:
        agent, alike = self._agent, frozenset(state.alike(self._agent, world))
        against = alike - state.where(self._inner, alike)
        if not against:
            yield *supposing(state, agent, world), f" would be sure {self._that}", mind(state, agent, world)
            yield from has_ruled_out(state, agent, world)
        elif world in against:
            yield from self._inner.why(state, world)
        else:
            yield cannot_rule_out(state, agent, world, min(against))
            yield from self._inner.why(state, min(against))
            yield "so in ", state.worlds.named(world), f", {agent.name} could not be sure {self._that}"


class KnowsValue(Statement):
    """The agent knows the value of a function of the world, whether a statement is true, or the world."""

    def __init__(self, agent: Observer, about: Statement | Fact | None) -> None:
        self._what = "" if about is None else f" {topic(about)}"
        super().__init__(f"{agent.name} knows{self._what}", f"{agent.name} does not know{self._what}")
        self._agent, self._about = agent, about

    def true_in(self, state: KnowledgeState, among: Among) -> Among:
        groups = state.groups(self._agent, among)
        value = self._value(state, union(groups))
        return among & union(group for group in groups if len(set(map(value, group))) == 1)

    def why(self, state: KnowledgeState, world: int) -> Iterator[Clause]:
        agent, alike = self._agent, state.alike(self._agent, world)
        value = self._value(state, frozenset(alike))
        is_yes_or_no = callable(self._about) and isinstance(value(world), bool)
        what = " whether" * is_yes_or_no + self._what or " the answer"
        if others := [other for other in alike if value(other) != value(world)]:
            yield cannot_rule_out(state, agent, world, others[0])
            differs: Clause = () if self._about is None else ("the two differ on this, ",)
            if callable(self._about) and not is_yes_or_no:
                one, other = (
                    ValuePiece.of(state.worlds.call(self._about, each)) for each in (world, others[0])
                )
                differs = f"{topic(self._about)} is ", one, " in one and ", other, " in the other, "
            yield *differs, f"so {agent.name} would not know{what}"
            return
        fit = (
            f"only {len(alike):,} possibilities, which agree on this" if alike[1:] else "no other possibility"
        )
        yield *supposing(state, agent, world), f" would be left with {fit}", mind(state, agent, world)
        yield from has_ruled_out(state, agent, world)
        yield (f"so {agent.name} would know{what}",)

    def _value(self, state: KnowledgeState, among: Among) -> Callable[[int], object]:
        return int if self._about is None else state.values(self._about, among)


class HeldBefore(Statement):
    """A statement as it stood before the statement of that number was made."""

    def __init__(self, inner: Statement, number: int) -> None:
        self._inner, self._number = inner, number
        self._when: Clause = ("at the start",) if number == 1 else ("before ", Numbered(number))
        super().__init__(f"{written(self._when)}, {inner.text}", f"{written(self._when)}, {inner.denial}")

    def true_in(self, state: KnowledgeState, among: Among) -> Among:
        return state.before(self._number).where(self._inner, among)

    def why(self, state: KnowledgeState, world: int) -> Iterator[Clause]:
        yield "think back to how things stood ", *self._when
        yield from self._inner.why(state.before(self._number), world)


class Common(Statement):
    """True in every world that a chain of "one of them cannot rule out" leads to."""

    def __init__(self, agents: list[Observer], inner: Statement) -> None:
        that = f"common knowledge among {listing([agent.name for agent in agents])} that {inner.text}"
        super().__init__(f"it is {that}", f"it is not {that}")
        self._agents, self._inner = agents, inner

    def true_in(self, state: KnowledgeState, among: Among) -> Among:
        true, false = set[int](), set(among - state.where(self._inner, among))
        for world in sorted(among):
            if world not in true and world not in false:
                ways, end = self._search(state, world, false)
                if end is None and _too_far(state, ways):
                    raise COMMON.passed()
                (true if end is None else false).update(ways)  # chains run both ways, so all fare alike
        return among - false

    def why(self, state: KnowledgeState, world: int) -> Iterator[Clause]:
        if not state.holds(self._inner, world):
            yield from self._inner.why(state, world)
            return
        ways, end = self._search(state, world, ())
        if end is None:
            yield from super().why(state, world)
            return
        links, at = [], end
        while way := ways[at]:
            links.append((*way, at))
            at = way[1]
        yield from (cannot_rule_out(state, *link) for link in reversed(links))
        yield from self._inner.why(state, end)

    def _search(self, state: KnowledgeState, start: int, false: Container[int]) -> tuple[Ways, int | None]:
        """The worlds reached, each with its last link, and the nearest in which the fact fails, if any."""
        ways: Ways = {start: None}
        waiting, opened, imagined = [start], set(), 0
        for world in waiting:
            for agent in self._agents:
                group = state.alike(agent, world)
                if (agent, group[0]) in opened:
                    continue
                opened.add((agent, group[0]))
                new = [other for other in group if other not in ways]
                ways |= dict.fromkeys(new, (agent, world))
                true = state.where(self._inner, frozenset(new))
                for other in new:
                    if other in false or other not in true:
                        return ways, other
                waiting += new
                imagined += sum(other >= state.worlds.listed for other in new)
                if imagined > COMMON.most:
                    return ways, None
        return ways, None


def _too_far(state: KnowledgeState, ways: Ways) -> bool:
    return sum(world >= state.worlds.listed for world in ways) > COMMON.most


def supposing(state: KnowledgeState, agent: Observer, world: int) -> Clause:
    """The opening of a sentence, up to the verb that says what the agent makes of it."""
    worlds = state.worlds
    seen = [worlds.call(member.sees, world) for member in agent._circle() if member.sees]
    heard = [
        worlds.call(told.about, world) if callable(told.about) else then.holds(told.about, world)
        for then, told in state.heard(agent)
    ][::-1]
    told: list[Clause] = [(ValuePiece.of(each),) for each in heard[:_MOST_HEARD]]
    if len(heard) > _MOST_HEARD:
        told.append(("more",))
    clause: Clause = ("if it were ", worlds.named(world), f", {agent.name}")
    if seen:
        clause += (" would see ", *listed([(ValuePiece.of(each),) for each in seen]), ",")
    if told:
        clause += (" would be told ", *listed(told), ",")
    return (*clause, " and") if seen or told else clause


def mind(state: KnowledgeState, agent: Observer, world: int, *first: int) -> Mind:
    """What the agent holds possible in this world, leading with it and the `first` ones."""
    alike = state.alike(agent, world)
    shown = [*dict.fromkeys([world, *first, *alike[:_MOST_IN_MIND]])][:_MOST_IN_MIND]
    return Mind(agent.name, tuple(parts_of(state.worlds[each]) for each in shown), len(alike) - len(shown))


def cannot_rule_out(state: KnowledgeState, agent: Observer, world: int, other: int) -> Clause:
    opening = supposing(state, agent, world)
    return (*opening, " could not rule out ", state.worlds.named(other), mind(state, agent, world, other))


def has_ruled_out(state: KnowledgeState, agent: Observer, world: int) -> Iterator[Clause]:
    """What became of the worlds that the agent could not tell from this one at the start."""
    gone = sorted(set(state.before(1).alike(agent, world)).difference(state.alike(agent, world)))
    named: list[Clause] = [
        (state.worlds.named(other), " by ", Numbered(state.ruled_out_by(agent, world, other)))
        for other in gone[:_MOST_NAMED]
    ]
    if more := len(gone) - len(named):
        named.append((f"{more:,} more",))
    if named:
        yield (f"by then, {agent.name} would have ruled out ", *listed(named))


def sentences(clauses: Iterable[Clause]) -> tuple[Clause, ...]:
    """Each clause must open with words."""
    found: list[Clause] = [
        (f"{str(first)[0].upper()}{str(first)[1:]}", *rest, ".")
        for first, *rest in islice(clauses, _LONGEST_WHY + 1)
    ]
    if len(found) > _LONGEST_WHY:
        found[-1] = ("The reasoning goes on in the same way.",)
    return tuple(found)
