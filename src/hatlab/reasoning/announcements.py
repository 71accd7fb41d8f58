"""Model checking for public announcement logic: each statement removes the worlds in which it is false.

What is left gives no answer, one or many, and each claim is then tested in those worlds.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

from hatlab.reasoning.clauses import written
from hatlab.reasoning.dialogue import Dialogue, Remark
from hatlab.reasoning.formulas import Statement, sentences, topic
from hatlab.reasoning.hints import hints
from hatlab.reasoning.kripke import KnowledgeState, Revelation, Worlds
from hatlab.reasoning.results import ClaimOutcome, DialogueAnswer, LineOutcome, WorldOutcome
from hatlab.reasoning.source_lines import PlacedError, placed
from hatlab.runtime import progress
from hatlab.runtime.errors import HatlabError, InputError, LimitError, brief
from hatlab.runtime.limits import Limit

WORLDS_IN_ALL = Limit("worlds left, summed over the statements", 10_000_000, "Try fewer worlds")

_MOST_LISTED = 5000
_EXPLAINED_FOR_EACH = 5


def eliminate(dialogue: Dialogue, name: str, why: bool = False) -> DialogueAnswer:
    """`why` explains some removals by every statement, not just an impossible one, and claims that hold."""
    try:
        worlds = Worlds(dialogue.worlds)
    except InputError as error:
        raise InputError(str(placed(error, dialogue._origin))) from None
    states, lines, explained, kept = [KnowledgeState(worlds)], list[LineOutcome](), list[WorldOutcome](), 0
    for number, said in enumerate(dialogue.statements, 1):
        progress.step("Following the dialogue", number - 1, len(dialogue.statements))
        state = states[-1]
        WORLDS_IN_ALL.check(kept := kept + len(state.left))
        with _working_on(name, f"statement {number}"):
            lines.append(_line(state, said))
            if isinstance(said, Remark) and (why or lines[-1].removed == len(state.left)):
                explained += _explained(state, said)
            # With no world left, everyone would "know" everything: so nothing more is asked.
            states.append(
                state.after(said.content if isinstance(said, Remark) else said) if state.left else state
            )
    end, evidence = states[-1], []
    for claim, fact in dialogue.claims.items() if end.left else ():
        with _working_on(name, f"the claim {brief(claim)}"):
            evidence.append(_judged(end, claim, fact, why))
    with _working_on(name, "ask"):
        answers = dialogue._answers(end)
    survivors = tuple(len(state.left) for state in states)
    return DialogueAnswer(
        puzzle=name,
        verdict="many" if len(answers) > 1 else "one" if answers else "none",
        survivors=survivors,
        answers=tuple(answers.values()),
        impossible=None if end.left else survivors.index(0),
        statements=tuple(lines),
        worlds=_outcomes(states) if worlds.listed <= _MOST_LISTED else None,
        explained=tuple(explained),
        asked=None if dialogue.ask is None else topic(dialogue.ask),
        examples=() if dialogue.ask is None else tuple(worlds[world] for world in answers),
        claims=dict.fromkeys(dialogue.claims) | {each.name: not each.fails_in for each in evidence},
        evidence=tuple(evidence),
        imagined=worlds.imagined,
        hints=hints(dialogue, states, len(answers)),
    )


@contextmanager
def _working_on(name: str, part: str) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise LimitError(f"{name}: {part} is nested too deeply") from None
    except PlacedError as error:
        raise InputError(f"{error}\nThis came up in {part}.") from None
    except HatlabError as error:
        raise type(error)(f"{name}: {part}: {error}") from None


def _line(state: KnowledgeState, said: Remark | Revelation) -> LineOutcome:
    if isinstance(said, Revelation):
        values = set(map(state.values(said.about, state.left, said.origin), state.left))
        to = None if said.to is None else tuple(agent.name for agent in said.to)
        return LineOutcome(None, said.text, 0, len(values), to)
    removed = state.left - state.where(said.content, state.left)
    return LineOutcome(said.speaker.name if said.speaker else None, said.text, len(removed))


def _explained(state: KnowledgeState, remark: Remark) -> Iterator[WorldOutcome]:
    source = f"{remark.speaker.name}'s remark" if remark.speaker else "the announcement"
    quoted = f"“{remark.text}”" + "." * (not remark.text.endswith((".", "!", "?")))
    for world in sorted(state.left - state.where(remark.content, state.left))[:_EXPLAINED_FOR_EACH]:
        ending = "That is why ", state.worlds.named(world), f" contradicts {source} {quoted}"
        why = (*sentences(remark.content.why(state, world)), ending)
        yield WorldOutcome(state.worlds[world], state.number, tuple(map(written, why)), why)


def _judged(state: KnowledgeState, name: str, fact: Statement, why: bool) -> ClaimOutcome:
    failing = state.left - state.where(fact, state.left)
    world = min(failing or state.left)
    reasons = sentences(fact.why(state, world)) if failing or why else ()
    return ClaimOutcome(name, len(failing), state.worlds[world], tuple(map(written, reasons)), reasons)


def _outcomes(states: list[KnowledgeState]) -> tuple[WorldOutcome, ...]:
    removed_by = {
        world: before.number for before, after in pairwise(states) for world in before.left - after.left
    }
    worlds = states[0].worlds
    return tuple(WorldOutcome(worlds[world], removed_by.get(world)) for world in range(worlds.listed))
