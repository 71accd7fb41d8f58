"""The reasoning page's requests: logicians on one deal, and a dialogue remark by remark.

Its words are for a child, so a world is called a case, and a statement a remark.
"""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from hatlab.core.page import Name, Page, Request, Shelf, Whole
from hatlab.core.puzzle import Settings
from hatlab.hats.colors import worn
from hatlab.hats.page.choice import OfGame
from hatlab.hats.page.pieces import ShownDeal, deal
from hatlab.hats.rules.game import Deal, Game
from hatlab.reasoning.clauses import (
    Clause,
    Mind,
    Numbered,
    Piece,
    ValuePiece,
    fields_of,
    listed,
    parts_of,
)
from hatlab.reasoning.results import (
    Announcement,
    ClaimOutcome,
    Deduction,
    DialogueAnswer,
    Explanation,
    LineOutcome,
    WorldOutcome,
)
from hatlab.reasoning.sentences import when_in
from hatlab.reasoning.words import deal_headline, is_about_claims
from hatlab.render.words import count, listing
from hatlab.runtime.errors import InputError

_MOST_ANSWERS = 10


@dataclass(frozen=True)
class Sentence:
    """A sentence as the page draws it: words, with pictures among them."""

    pieces: list[Piece]
    mind: Mind | None

    @classmethod
    def of(cls, clause: Clause) -> "Sentence":
        pieces = [f"remark {each.number}" if isinstance(each, Numbered) else each for each in clause]
        minds = (each for each in pieces if isinstance(each, Mind))
        return cls([each for each in pieces if not isinstance(each, Mind)], next(minds, None))


@dataclass(frozen=True)
class ShownCandidate:
    """`fools` lists the players who see the same hats in it as in the true deal."""

    hats: Deal
    removed_by: int | None
    fools: list[int]


@dataclass(frozen=True)
class ShownDeduction:
    deal: ShownDeal
    turns: str
    deals: str
    events: tuple[Announcement, ...]
    worlds: list[ShownCandidate] | None
    headline: str

    @classmethod
    def of(cls, game: Game, found: Deduction) -> "ShownDeduction":
        def fooled_by(hats: Deal) -> list[int]:
            return [p for p in range(game.players) if all(hats[q] == found.hats[q] for q in game.seen_by(p))]

        worlds = [
            ShownCandidate(each.hats, each.removed_by, fooled_by(each.hats))
            for each in found.candidates or ()
        ]
        dealt = ShownDeal.of(game, found.hats)
        return cls(dealt, game.turns, str(found.deals), found.events, worlds or None, deal_headline(found))


def asked_in(game: Game, turns: str | None) -> Game:
    return game if turns in (None, game.turns) else game.replace(turns=turns, rounds=None)


class OfDeal(OfGame):
    command = "deduce"

    hats: list[Whole] | None = None
    seed: Whole = 0
    turns: Literal["rounds", "in-order"] | None = None

    def deduce(self, shelf: Shelf, **options: Any) -> tuple[Game, Deduction]:
        game = asked_in(self.rules(self.find(shelf)), self.turns)
        try:
            hats = deal(game, self.hats, random.Random(self.seed))
        except InputError:
            if self.hats is None:
                raise
            raise InputError("the rules of this puzzle do not allow the hats in this link.") from None
        found = shelf.run(self, shelf.puzzle_of(game), Settings(), hats=hats, **options)
        assert isinstance(found, Deduction)
        return game, found


class DeduceDeal(OfDeal):
    """What logicians say on `hats`, or else on a deal made from `seed`, and which deals that rules out."""

    def answer(self, shelf: Shelf) -> ShownDeduction:
        return ShownDeduction.of(*self.deduce(shelf))


@dataclass(frozen=True)
class ShownExplanation(Explanation):
    """It answers `question`. `opening` leads to a picture, and `thoughts` has a sentence for each ground."""

    question: str
    opening: str
    thoughts: list[Sentence]
    closing: str


class ExplainDeal(OfDeal):
    """Why a player speaks or stays silent in a round. The first explanation unfolds into the others."""

    seconds = 30
    slow = True

    player: Whole
    round: Whole

    def answer(self, shelf: Shelf) -> list[ShownExplanation]:
        game, found = self.deduce(shelf, why=True, player=self.player, round=self.round)
        return explained(game, found.explanations)


def explained(game: Game, explanations: Iterable[Explanation]) -> list[ShownExplanation]:
    return [_shown(game, each) for each in explanations]


def _shown(game: Game, why: Explanation) -> ShownExplanation:
    who, when = f"player {why.player}", when_in(game, why.round)
    own = game.color_names[why.hats[why.player]]
    hat = worn(game.color_names)
    if why.twin:
        other = game.color_names[why.twin[why.player]]
        before = (
            "their turn"
            if when == "in their turn"
            else f"round {why.round}"
            if why.supposed
            else "this round"
        )
        subject = f"In that case, before {before}," if why.supposed else f"Before {before},"
        question = f"Why would {who} not have known {when}?"
        opening = (
            f"{subject} {who} could not tell these two deals apart. Both fitted all they had seen and heard."
        )
        stays = "would stay" if why.supposed else "stays"
        closing = f"Their {hat} is {own} in one and {other} in the other, so {who} {stays} silent."
    else:
        sees = f"In that case, {who} would see" if why.supposed else f"{who.capitalize()} sees"
        question = f"How would {who} have known {when}?"
        seen = "this" if game.seen_by(why.player) else f"no {hat}"
        opening = f"{sees} {seen}, and {'think' if why.supposed else 'thinks'}:"
        closing = f"So my {hat} must be {own}." if why.grounds else f"My {hat} can only be {own}."
    thoughts = [Sentence.of(ground.clause or (ground.text,)) for ground in why.grounds]
    return ShownExplanation(
        **vars(why), question=question, opening=opening, thoughts=thoughts, closing=closing
    )


@dataclass(frozen=True)
class ShownWorld:
    """`parts` are the world's items in words. `removed_by` counts the statements from 1."""

    parts: tuple[str, ...]
    removed_by: int | None
    why: tuple[str, ...]
    reasons: list[Sentence]

    @classmethod
    def of(cls, outcome: WorldOutcome) -> "ShownWorld":
        reasons = [Sentence.of(clause) for clause in outcome.clauses]
        return cls(parts_of(outcome.world), outcome.removed_by, outcome.why, reasons)


@dataclass(frozen=True)
class ShownClaim:
    holds: bool
    text: str
    reasons: list[Sentence]


@dataclass(frozen=True)
class ShownDialogue:
    """If every world is a pair, `axes` lists the first parts and the second parts, in order.

    The `statements` stop at one that is impossible. `legend` names the parts of a world, if they have names.
    """

    statements: tuple[LineOutcome, ...]
    survivors: tuple[int, ...]
    answers: list[tuple[str, ...]]
    worlds: list[ShownWorld] | None
    axes: list[list[str]] | None
    legend: str | None
    explained: list[ShownWorld]
    verdict: Sentence
    claims: list[ShownClaim]
    notes: list[str]
    hints: tuple[str, ...]

    @classmethod
    def of(cls, found: DialogueAnswer) -> "ShownDialogue":
        worlds = [ShownWorld.of(outcome) for outcome in found.worlds or ()]
        # Two worlds that read alike would share one place in a table.
        are_pairs = worlds and len({each.parts for each in worlds if len(each.parts) == 2}) == len(worlds)
        return cls(
            statements=found.statements[: found.impossible],
            survivors=found.survivors,
            answers=[parts_of(answer) for answer in found.answers[:_MOST_ANSWERS]],
            worlds=worlds or None,
            axes=[_axis([world.parts[at] for world in worlds]) for at in (0, 1)] if are_pairs else None,
            legend=_legend(found),
            explained=[ShownWorld.of(outcome) for outcome in found.explained],
            verdict=Sentence.of(_verdict(found)),
            claims=[_claim(each, found.survivors[-1]) for each in found.evidence],
            notes=list(_notes(found)),
            hints=found.hints,
        )


class DeduceDialogue(Request):
    """The worlds that each statement of a dialogue leaves."""

    seconds = 30
    slow = True
    command = "deduce"

    puzzle: Name

    def answer(self, shelf: Shelf) -> ShownDialogue:
        found = shelf.run(self, shelf.puzzle(self.puzzle, "dialogue"), Settings(), why=True)
        assert isinstance(found, DialogueAnswer)
        return ShownDialogue.of(found)


def _axis(labels: list[str]) -> list[str]:
    distinct = list(dict.fromkeys(labels))
    return sorted(distinct, key=int) if all(map(str.isdecimal, distinct)) else distinct


def _legend(found: DialogueAnswer) -> str | None:
    orders = {tuple(fields_of(outcome.world)) for outcome in found.worlds or found.explained}
    names = [" ".join(parts_of(name)) for name in orders.pop()] if len(orders) == 1 else []
    return f"Each case lists {listing(names)}." if names else None


def _verdict(found: DialogueAnswer) -> Clause:
    opening = "Among the cases tested, " if found.imagined else "So "
    if found.impossible:
        return (f"{opening}nothing fits: remark {found.impossible} cannot be true.",)
    if is_about_claims(found):
        held = sum(map(bool, found.claims.values()))
        return (f"{opening}{held} of {count(len(found.claims), 'claim')} {_be(held)} always true.",)
    answers: list[Clause] = [
        (ValuePiece.of(each, found.asked is None),) for each in found.answers[:_MOST_ANSWERS]
    ]
    if found.verdict == "one":
        return f"{opening}the answer is ", *answers[0], "."
    if more := len(found.answers) - len(answers):
        answers.append((f"{more:,} more",))
    return f"{opening}{len(found.answers):,} answers still fit: ", *listed(answers), "."


def _be(number: int) -> str:
    return "is" if number == 1 else "are"


def _claim(claim: ClaimOutcome, left: int) -> ShownClaim:
    if left == 1:
        fate = f"{'false' if claim.fails_in else 'true'} in the one case left"
    elif claim.fails_in:
        fate = f"false in {claim.fails_in:,} of the {left:,} cases left"
    else:
        fate = f"true in all {left:,} cases left"
    example: Clause = ("Take the case ", ValuePiece.of(claim.world, is_world=True), " as an example.")
    reasons = [Sentence.of(clause) for clause in (*[example] * (left > 1), *claim.clauses)]
    return ShownClaim(not claim.fails_in, f"“{claim.name}” is {fate}.", reasons)


def _notes(found: DialogueAnswer) -> Iterator[str]:
    if found.verdict == "one" and (left := found.survivors[-1]) > 1:
        yield f"{left:,} cases are left, but they give the same answer."
    if found.impossible and found.claims:
        yield "No claim is judged, because no case is left."
    if found.imagined:
        yield (
            f"The speakers also thought of {count(found.imagined, 'case')} beyond the "
            f"{found.survivors[0]:,} tested. A case that was not tested may fit their remarks too."
        )


PAGE = Page(
    {"reasoning/deal": DeduceDeal, "reasoning/why": ExplainDeal, "reasoning/dialogue": DeduceDialogue}
)
