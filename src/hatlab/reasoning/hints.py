"""Hints for a dialogue that has no answer or many, found by generate and test.

Each candidate rewords the dialogue, by splitting a statement at `&` or changing `knows` to `knew`. It is
offered only if running the reworded dialogue gives an answer where there was none, or fewer answers.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import and_

from hatlab.reasoning.dialogue import Dialogue, Remark
from hatlab.reasoning.formulas import HeldBefore, Joined, Knows, KnowsValue, Not, Statement
from hatlab.reasoning.kripke import KnowledgeState, Revelation
from hatlab.runtime.errors import HatlabError, brief

_WORLDS_TRIED = 1_000_000
_COST_OF_A_STEP = 20


@dataclass(frozen=True)
class Rewording:
    """`lines` has, by the number of a statement, what is said in its place, one part after another."""

    lines: dict[int, list[Statement]]
    words: str


def hints(dialogue: Dialogue, states: Sequence[KnowledgeState], now: int) -> tuple[str, ...]:
    """The first rewording that gives an answer where there is `now` none, or fewer where there are many."""
    if now == 1 or (now and dialogue.claims and dialogue.ask is None):
        return ()
    imagination = states[0].imagination
    allowance = _WORLDS_TRIED + imagination.followed * _COST_OF_A_STEP
    for rewording in _rewordings(dialogue.statements, states):
        first = min(rewording.lines)
        state = states[first - 1]
        try:
            for number, line in enumerate(dialogue.statements[first - 1 :], first):
                parts: Sequence[Statement | Revelation] = (
                    [replace(line, said=part).content for part in rewording.lines.get(number, [line.said])]
                    if isinstance(line, Remark)
                    else [line]
                )
                for at, part in enumerate(parts, 1):
                    if allowance < imagination.followed * _COST_OF_A_STEP:
                        return ()
                    allowance -= len(state.left) + _COST_OF_A_STEP
                    state = state.after(part, whole=at == len(parts)) if state.left else state
            left = list(dialogue._answers(state).values())
        except (HatlabError, RecursionError):
            continue  # a fact need not make sense in a world that the dialogue as written removes
        if left and (not now or len(left) < now):
            answers = f"{len(left):,} answers" if left[1:] else f"one answer, {brief(left[0])}"
            return (rewording.words.format(answers),)
    return ()


def _rewordings(
    lines: Sequence[Remark | Revelation], states: Sequence[KnowledgeState]
) -> Iterator[Rewording]:
    made = {
        number: line.said
        for number, line in enumerate(lines, 1)
        if isinstance(line, Remark) and states[number - 1].left
    }
    try:
        if not states[-1].left:
            yield from _splits(made)
        for number, said in made.items():
            if states[number].left == states[number - 1].left:
                yield from _past_tenses(number, said)
    except RecursionError:
        return


def _splits(made: dict[int, Statement]) -> Iterator[Rewording]:
    why = "Parts joined by & are said at once, so neither draws on the news in the other."
    joined = {number: parts for number, said in reversed(made.items()) if len(parts := _parts(said)) > 1}
    for number, parts in joined.items():
        words = f"Splitting statement {number} into a line for each part would leave {{}}. {why}"
        yield Rewording({number: parts}, words)
    if len(joined) > 1:
        yield Rewording(joined, f"Splitting every statement at its & would leave {{}}. {why}")
    for number, parts in joined.items():
        for cut in range(1, len(parts)) if len(parts) > 2 else ():
            halves = [reduce(and_, half) for half in (parts[:cut], parts[cut:])]
            words = f"Splitting statement {number} in two after part {cut} would leave {{}}. {why}"
            yield Rewording({number: halves}, words)


def _parts(said: Statement) -> list[Statement]:
    return [*said.all_parts()] if isinstance(said, Joined) and said.word == "and" else [said]


def _past_tenses(number: int, said: Statement) -> Iterator[Rewording]:
    for before in range(1, number):
        if (past := _past(said, before)) is said:
            return
        when, knew = ("at the start", "knew") if before == 1 else ("earlier", f"knew with before={before}")
        words = f"If statement {number} is about what was known {when}, write {knew}, not knows."
        yield Rewording({number: [past]}, words + " That would leave {}.")


def _past(said: Statement, before: int) -> Statement:
    """With `knew` for each outermost `knows`; the very same statement if it has none.

    `knows_value` has no past tense to write.
    """
    if isinstance(said, Knows) or (isinstance(said, KnowsValue) and said._about is None):
        return HeldBefore(said, before)
    if isinstance(said, Not) and (inner := _past(said.inner, before)) is not said.inner:
        return ~inner
    if isinstance(said, Joined):
        left, right = (_past(part, before) for part in said.parts)
        return said if (left, right) == said.parts else Joined(left, said.word, right)
    return said
