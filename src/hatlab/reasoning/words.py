"""The answers of `deduce` in words: for one deal, for all deals, and for a dialogue."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from hatlab.hats.colors import hat
from hatlab.hats.rules.deals import deal_text
from hatlab.reasoning.clauses import value_text
from hatlab.reasoning.results import (
    MOST_EXPLANATIONS,
    Announcement,
    ClaimOutcome,
    DealSurvey,
    Deduction,
    DialogueAnswer,
    Explanation,
    LineOutcome,
    Share,
)
from hatlab.render.blocks import Block, NestedList, Paragraph, Span, Table, Words
from hatlab.render.words import count, exact, runs, whole

_LEVELS_IN_A_TREE = 4
_MOST_GROUNDS = 12
_LONG_SILENCE = 5
_MOST_ROWS = 16
_MOST_ANSWERS = 12


def describe(result: Deduction | DealSurvey | DialogueAnswer) -> list[Block]:
    if isinstance(result, Deduction):
        return _describe_deduction(result)
    return _describe_survey(result) if isinstance(result, DealSurvey) else _describe_dialogue(result)


def _describe_deduction(result: Deduction) -> list[Block]:
    rows: list[Sequence[Words]] = [["the rules", "", whole(result.deals)], *_rows(result)]
    blocks: list[Block] = [
        Paragraph(_deal_verdict(result)),
        Table(["when", "what everyone sees or hears", "deals left"], rows, "llr"),
        *_Trees(result.explanations).all(),
    ]
    grounds = [ground for each in result.explanations for ground in each.grounds]
    if any(ground.by == "word" and ground.because is None for ground in grounds):
        hint = "--why unfolds each reason to the end."
        if len(result.explanations) >= MOST_EXPLANATIONS:
            hint = f"This stops at {MOST_EXPLANATIONS:,} explanations. Narrow it with --player and --round."
        blocks.append(Paragraph(Span(hint, "quiet")))
    return blocks


def when(round: int, player: int | None) -> str:
    if player is not None:
        return f"player {player}'s turn"
    return f"round {round}" if round else "hands"


def players(numbers: Sequence[int]) -> str:
    return f"player{'s' * (len(numbers) > 1)} {runs(numbers)}"


def deal_headline(result: Deduction) -> str:
    winners = result.winners
    if not winners:
        return "Nobody knows in time." if any(result.later) else "Nobody will ever know."
    moment = "" if result.turns == "in-order" else f", in round {result.knows[winners[0]]}"
    return f"{players(winners).capitalize()} {'tie for first' if winners[1:] else 'knows first'}{moment}."


def _deal_verdict(result: Deduction) -> list[str | Span]:
    words: list[str | Span] = [f"The hats are {deal_text(result.colors, result.hats)}. "]
    words.append(Span(deal_headline(result), "strong"))
    late = [player for player, round in enumerate(result.later) if round]
    if late:
        rounds = sorted(set(filter(None, result.later)))
        then = f"round{'s' * (len(rounds) > 1)} {runs(rounds)}"
        words.append(f" If the asking went on, {players(late)} would know in {then}.")
    never = [player for player, round in enumerate(result.knows) if not round and player not in late]
    if 0 < len(never) < len(result.hats):
        words.append(f" {players(never).capitalize()} will never know.")
    return words


def _rows(result: Deduction) -> Iterator[list[Words]]:
    for silent, group in groupby(result.events, key=lambda event: event.round > 0 and not event.named):
        events = list(group)
        if silent and len(events) >= _LONG_SILENCE:
            first, last = events[0], events[-1]
            span = f"rounds {first.round}–{last.round}"
            if first.player is not None:
                span = f"turns {first.player}–{last.player}"
            yield [span, Span("silence", "quiet"), whole(last.left)]
        else:
            yield from ([when(e.round, e.player), _happening(result, e), whole(e.left)] for e in events)


def _happening(result: Deduction, event: Announcement) -> Words:
    if not event.round:
        return f"raised by {players(event.raised)}" if event.raised else "none is raised"
    words: list[str | Span] = []
    for color in sorted({color for _, color in event.named}):
        who = [player for player, named in event.named if named == color]
        words += [
            "; " * bool(words),
            f"{players(who)} say{'s' * (len(who) == 1)} ",
            hat(result.colors, color),
        ]
    return words or Span("silence", "quiet")


class _Trees:
    """Explanations as trees. One that is needed twice, or lies too deep, gets a number and its own tree."""

    def __init__(self, explanations: Sequence[Explanation]) -> None:
        self._explanations = explanations
        self._numbers: dict[int, int] = {}
        self._uses = [0] * len(explanations)
        for explanation in explanations:
            for ground in explanation.grounds:
                if ground.because is not None:
                    self._uses[ground.because] += 1
        self._waiting = [index for index, each in enumerate(explanations) if not each.supposed]

    def all(self) -> Iterator[NestedList]:
        for index in self._waiting:
            label = f"[{self._numbers[index]}] " if index in self._numbers else ""
            yield NestedList(label + self._explanations[index].text, self._tree(index, 1).branches)

    def _number(self, index: int) -> int:
        if index not in self._numbers:
            self._waiting.append(index)
        return self._numbers.setdefault(index, len(self._numbers) + 1)

    def _tree(self, index: int, level: int) -> NestedList:
        explanation = self._explanations[index]
        branches = []
        for ground in explanation.grounds[:_MOST_GROUNDS]:
            text, inner = f'"{ground.text}"', ground.because
            if inner is None:
                branches.append(NestedList(text))
            elif level >= _LEVELS_IN_A_TREE or self._uses[inner] > 1:
                branches.append(NestedList([text, Span(f" See [{self._number(inner)}].", "quiet")]))
            else:
                branches.append(NestedList(text, [self._tree(inner, level + 1)]))
        if more := len(explanation.grounds) - len(branches):
            branches.append(NestedList(Span(f"and {more:,} more, which --json lists", "quiet")))
        return NestedList(explanation.text, branches)


def _describe_survey(result: DealSurvey) -> list[Block]:
    blocks: list[Block] = [Paragraph(_survey_verdict(result))]
    if result.first:
        blocks += [_first_words(result), _players(result)]
        if result.by_deal and len(result.by_deal) <= _MOST_ROWS:
            rows = [
                [deal_text(result.colors, row.hats), " ".join(str(round or "–") for round in row.knows)]
                for row in result.by_deal
            ]
            blocks.append(Table(["deal", "round in which each knows"], rows, "ll"))
    return [*blocks, Paragraph(Span("--hats follows one deal, with reasons.", "quiet"))]


def _survey_verdict(result: DealSurvey) -> list[str | Span]:
    def share(part: Share) -> str:
        return f"{whole(part.deals)} (chance {exact(part.chance)})" if part.deals else "none"

    deals = count(result.deals, "deal")
    if result.everybody.deals == result.deals:
        return [Span("Everyone comes to know", "strong"), f", in every one of {deals}."]
    if result.nobody.deals == result.deals:
        said = "Nobody will ever know" if result.settled else "Nobody knows in time"
        words: list[str | Span] = [Span(said, "strong"), f", in any of {deals}."]
    else:
        nobody = f"Nobody does in {share(result.nobody)}." if result.nobody.deals else "Someone always does."
        words = [f"Of {deals}, everyone comes to know in {share(result.everybody)}. {nobody}"]
    return words if result.settled else [*words, " More would be learnt if the asking went on."]


def _first_words(result: DealSurvey) -> Table:
    shares = [(when(first.round, first.player), first.share) for first in result.first]
    if result.nobody.deals:
        shares.append(("never" if result.settled else "not in time", result.nobody))
    rows: list[Sequence[Words]] = [
        [label, whole(share.deals), exact(share.chance), deal_text(result.colors, share.example or ())]
        for label, share in shares
    ]
    return Table(["first to know", "deals", "chance", "for example"], _shortened(rows), "lrrl")


def _players(result: DealSurvey) -> Table:
    rows: list[Sequence[Words]] = [
        [runs([player for player, _ in group]), exact(odds.knows), exact(odds.first)]
        for odds, group in groupby(enumerate(result.players), key=lambda pair: pair[1])
    ]
    return Table(["player", "comes to know", "is first, or ties"], _shortened(rows))


def _shortened(rows: list[Sequence[Words]]) -> list[Sequence[Words]]:
    half = _MOST_ROWS // 2
    if len(rows) <= _MOST_ROWS + 1:
        return rows
    return [*rows[:half], [Span(f"({len(rows) - 2 * half:,} more)", "quiet")], *rows[-half:]]


def _describe_dialogue(result: DialogueAnswer) -> list[Block]:
    made = result.statements[: result.impossible]
    rows: list[Sequence[Words]] = [["", Span("at the start", "quiet"), f"{result.survivors[0]:,}"]]
    rows += [[str(n), spoken(line), f"{result.survivors[n]:,}"] for n, line in enumerate(made, 1)]
    return [
        Paragraph(_dialogue_verdict(result)),
        Table(["", "statement", "worlds left"], rows, "rlr"),
        *_reasons(result),
        *_examples(result),
        *(
            NestedList(_judgement(result, claim), [NestedList(step) for step in claim.why])
            for claim in result.evidence
        ),
        *(Paragraph(Span(note, "quiet")) for note in _notes(result)),
        *(Paragraph(Span(hint, "doubt")) for hint in result.hints),
    ]


def spoken(line: LineOutcome) -> str:
    is_named = not line.speaker or line.text.startswith(f"{line.speaker} ")
    return line.text if is_named else f"{line.speaker}: {line.text}"


def dialogue_headline(result: DialogueAnswer) -> str:
    tested = " among the worlds tested" if result.imagined else ""
    if result.impossible:
        return f"No answer{tested}: statement {result.impossible} cannot be true."
    if is_about_claims(result):
        return f"Claims that hold{tested}: {sum(map(bool, result.claims.values()))} of {len(result.claims)}."
    if result.verdict == "one":
        return f"One answer{tested}: {value_text(result.answers[0], 300)}."
    return f"{len(result.answers):,} answers are left{tested}."


def _judgement(result: DialogueAnswer, claim: ClaimOutcome) -> str:
    left, example = result.survivors[-1], value_text(claim.world)
    if left == 1:
        return f"“{claim.name}” {'fails' if claim.fails_in else 'holds'} in the one world left, {example}."
    if claim.fails_in:
        return f"“{claim.name}” fails in {claim.fails_in:,} of the {left:,} worlds left, such as {example}."
    return f"“{claim.name}” holds in all {left:,} worlds left."


def _notes(result: DialogueAnswer) -> Iterator[str]:
    made = list(enumerate(result.statements[: result.impossible], 1))
    if idle := [number for number, line in made if not line.removed and line.values is None]:
        yield f"Statement{'s' * (len(idle) > 1)} {runs(idle)} removed no world."
    if any(line.values is not None for _, line in made):
        yield "Revealing a value removes no world, but those told can tell apart the worlds where it differs."
    if result.impossible and result.claims:
        yield "No claim is judged, because no world is left."
    if result.imagined:
        yield (
            f"The speakers also thought of {count(result.imagined, 'world')} beyond the "
            f"{result.survivors[0]:,} tested. A world that was not tested may fit the dialogue too."
        )


def is_about_claims(result: DialogueAnswer) -> bool:
    return bool(result.claims) and result.asked is None and result.verdict == "many"


def _dialogue_verdict(result: DialogueAnswer) -> list[str | Span]:
    if number := result.impossible:
        last = result.survivors[number - 1]
        removed = f" It removes the last {'world' if last == 1 else count(last, 'world')}"
        rest = ", so nothing after it is judged." if number < len(result.statements) else "."
        return [Span(dialogue_headline(result), "bad"), removed + rest]
    if is_about_claims(result):
        return [Span(dialogue_headline(result), "good" if all(result.claims.values()) else "bad")]
    if result.verdict == "one":
        return [Span(dialogue_headline(result), "good")]
    shown = [value_text(answer) for answer in result.answers[:_MOST_ANSWERS]]
    if more := len(result.answers) - len(shown):
        shown.append(f"and {more:,} more, which --json lists")
    return [
        Span(dialogue_headline(result), "doubt"),
        f" The dialogue does not choose among {', '.join(shown)}.",
    ]


def _reasons(result: DialogueAnswer) -> Iterator[NestedList]:
    for number, line in enumerate(result.statements, 1):
        if outcomes := [outcome for outcome in result.explained if outcome.removed_by == number]:
            among = ", among them" if line.removed > len(outcomes) else ""
            worlds = [
                NestedList(value_text(outcome.world), [NestedList(step) for step in outcome.why])
                for outcome in outcomes
            ]
            yield NestedList(f"Statement {number} removes {count(line.removed, 'world')}{among}:", worlds)


def _examples(result: DialogueAnswer) -> Iterator[NestedList]:
    if result.examples:
        pairs = zip(result.answers[:_MOST_ANSWERS], result.examples, strict=False)
        yield NestedList(
            f"The question asks for {result.asked}, with {count(result.survivors[-1], 'world')} left:",
            [NestedList(f"It is {value_text(answer)} in {value_text(world)}.") for answer, world in pairs],
        )
