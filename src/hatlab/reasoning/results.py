"""The answers of `deduce`. All are plain data, so that a page can replay them."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, ClassVar, Literal

from hatlab.core.results import EXACT, HIDDEN, Result
from hatlab.hats.rules.game import Deal
from hatlab.reasoning.clauses import Clause

MOST_EXPLANATIONS = 1000


@dataclass(frozen=True)
class Announcement:
    """Something public, and how many deals fit everything up to it.

    It is the raising of hands (round 0), a round, or the turn of one `player`.
    """

    round: int
    player: int | None
    raised: tuple[int, ...]
    named: tuple[tuple[int, int], ...]
    """Each player who spoke, with their colour."""
    left: int = field(metadata=EXACT)


@dataclass(frozen=True)
class PossibleDeal:
    """A deal that the rules allow, and the index of the event that showed everyone it was not the one."""

    hats: Deal
    removed_by: int | None


@dataclass(frozen=True)
class Ground:
    """Why a player's hat is not one of `colors`, or one case of that.

    For a "hand" or a "word", `player` would have acted otherwise in a deal such as `hats`; a word comes in
    `round`. `because` is then the index of that player's explanation, or `None` where it is left folded:
    `deduce(puzzle, hats=hats, player=player, round=round)` unfolds it. "more" stands for further cases.
    """

    text: str
    colors: tuple[int, ...]
    by: Literal["rules", "hand", "word", "more"]
    hats: Deal | None = None
    player: int | None = None
    round: int | None = None
    because: int | None = None
    clause: Clause = field(default=(), metadata=HIDDEN, repr=False)


@dataclass(frozen=True)
class Explanation:
    """Why `player` names `color` in `round` when the deal is `hats`, or stays silent.

    One who knows has `grounds`. One who does not has a `twin`: a deal that they cannot tell from `hats`,
    in which they wear another colour. `supposed` marks an explanation that only serves another.
    """

    text: str
    hats: Deal
    player: int
    round: int
    color: int | None
    twin: Deal | None
    grounds: tuple[Ground, ...]
    supposed: bool


@dataclass(frozen=True)
class Deduction(Result):
    """What perfect logicians do on one deal.

    `knows` holds the round in which each player names their colour. `later` holds it for those who would
    only do so if the asking went on after the last round. A player with neither will never know.
    """

    kind: ClassVar[Literal["deduction"]] = "deduction"
    puzzle: str
    colors: tuple[str, ...]
    turns: str
    rounds: int
    hats: Deal
    knows: tuple[int | None, ...]
    later: tuple[int | None, ...]
    winners: tuple[int, ...]
    deals: int = field(metadata=EXACT)
    events: tuple[Announcement, ...]
    candidates: tuple[PossibleDeal, ...] | None
    """Every deal, if they are few."""
    explanations: tuple[Explanation, ...]


@dataclass(frozen=True)
class Share:
    """A set of deals: how many, their chance, and one of them."""

    deals: int = field(metadata=EXACT)
    chance: Fraction
    example: Deal | None


@dataclass(frozen=True)
class FirstWord:
    """The deals in which the silence is broken in this round or, in order, by this player."""

    round: int
    player: int | None
    share: Share


@dataclass(frozen=True)
class PlayerOdds:
    """The chances of naming one's colour at all, and of being first to, alone or in a tie."""

    knows: Fraction
    first: Fraction


@dataclass(frozen=True)
class DealRow:
    hats: Deal
    knows: tuple[int | None, ...]


@dataclass(frozen=True)
class DealSurvey(Result):
    """What perfect logicians do over all deals. `settled` says that further rounds would add nothing."""

    kind: ClassVar[Literal["deduction-survey"]] = "deduction-survey"
    puzzle: str
    colors: tuple[str, ...]
    turns: str
    rounds: int
    deals: int = field(metadata=EXACT)
    everybody: Share
    nobody: Share
    first: tuple[FirstWord, ...]
    players: tuple[PlayerOdds, ...]
    settled: bool
    by_deal: tuple[DealRow, ...] | None
    """Every deal, if they are few."""


@dataclass(frozen=True)
class LineOutcome:
    """One statement of a dialogue, with the number of worlds that it removed.

    A line that reveals has the number of `values` that it may show, and the agents it is `to`, if not all.
    """

    speaker: str | None
    text: str
    removed: int
    values: int | None = None
    to: tuple[str, ...] | None = None


@dataclass(frozen=True)
class ClaimOutcome:
    """In how many of the worlds left a claim fails. `why` is about `world`: one of those, if there is one."""

    name: str
    fails_in: int
    world: Any
    why: tuple[str, ...]
    clauses: tuple[Clause, ...] = field(default=(), metadata=HIDDEN, repr=False)


@dataclass(frozen=True)
class WorldOutcome:
    """A world, the number of the statement that removed it (from 1), and why, from the outside in."""

    world: Any
    removed_by: int | None
    why: tuple[str, ...] = ()
    clauses: tuple[Clause, ...] = field(default=(), metadata=HIDDEN, repr=False)


@dataclass(frozen=True)
class DialogueAnswer(Result):
    """What a dialogue leaves. `impossible` numbers the statement, from 1, that removed the last world."""

    kind: ClassVar[Literal["dialogue"]] = "dialogue"
    puzzle: str
    verdict: Literal["none", "one", "many"]
    survivors: tuple[int, ...]
    answers: tuple[Any, ...]
    impossible: int | None
    statements: tuple[LineOutcome, ...]
    worlds: tuple[WorldOutcome, ...] | None
    """Every world, if they are few."""
    explained: tuple[WorldOutcome, ...]
    """Some of the worlds removed, with reasons."""
    hints: tuple[str, ...] = ()
    """Another way to write the dialogue, which was tried and comes nearer to one answer."""
    asked: str | None = None
    """What the answers are the values of, if they are not whole worlds."""
    examples: tuple[Any, ...] = ()
    """With `asked`, a world that gives each answer."""
    claims: dict[str, bool | None] = field(default_factory=dict, hash=False)
    """Whether each holds in every world left. With no world left, none is judged."""
    evidence: tuple[ClaimOutcome, ...] = ()
    imagined: int = 0
    """The worlds that were thought of but not tested."""
