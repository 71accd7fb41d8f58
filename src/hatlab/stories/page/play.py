"""One run, watched or played from a seat. It is a pure function of its request."""

import contextlib
import random
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple

from pydantic import Field, NonNegativeInt

from hatlab.core.page import Name, Shelf, ShownNumber, Whole
from hatlab.core.story import Player, Score, Story, StoryView
from hatlab.core.strategy import Strategy
from hatlab.core.warden import Lot, Stop, choice_of, size_of
from hatlab.games.page.choice import Found, OfStrategy
from hatlab.games.tables.spelling import spelled
from hatlab.render.words import in_words
from hatlab.runtime.errors import HatlabError, InputError
from hatlab.runtime.limits import Limit
from hatlab.stories.narration import Fall, GivenLots, Narrator, by_chance, from_seed, read_lots
from hatlab.stories.page.choice import OfStory
from hatlab.stories.results import StoryEvent
from hatlab.stories.words import steps

EVENTS = Limit("lots, facts and answers in a run to show", 30_000, "Does the story always end?")

_MOST_LISTED = 1_000
_STALE = "The run in this link does not fit the story as it is now. Start a new run."


@dataclass(frozen=True)
class ShownFact:
    """A value in words, and as data to draw."""

    name: str
    text: str
    value: Any

    @classmethod
    def of(cls, name: str, value: object) -> "ShownFact":
        return cls(name, in_words(value), spelled(value))


@dataclass(frozen=True)
class ShownStep:
    """A call of the warden. Its `facts` are the lots drawn, the facts told, or the one answer given."""

    action: str
    who: tuple[Player, ...]
    facts: list[ShownFact]


@dataclass(frozen=True)
class ShownQuestion:
    """An answer is the index of an option. Indices are text, since they may be too large for JavaScript.

    `options` may be only the first of the `count`. If all are a range, `span` has its start and step.
    `advice` is what the strategy would answer, if it has an answer here.
    """

    name: str
    count: str
    options: list[ShownFact]
    span: tuple[str, str] | None
    advice: str | None

    @classmethod
    def of(cls, name: str, options: Sequence[Hashable], advice: str | None = None) -> "ShownQuestion":
        span = (str(options.start), str(options.step)) if isinstance(options, range) else None
        listed = [ShownFact.of(name, each) for each in options[:_MOST_LISTED]]
        return cls(name, str(size_of(options)), listed, span, advice)


@dataclass(frozen=True)
class Ending:
    """`won` is null if the story gives a score."""

    won: bool | None
    score: str

    @classmethod
    def of(cls, score: Score) -> "Ending":
        return cls(score if isinstance(score, bool) else None, ShownNumber.of(score).text)


@dataclass(frozen=True)
class ShownRun:
    """While there is a `question`, the `steps` are only those that the seated player knows."""

    steps: list[ShownStep]
    question: ShownQuestion | None
    ending: Ending | None


class PlayStory(OfStory, OfStrategy):
    """A run as far as the `seat`'s first question after these `answers`, or else to its end.

    The lots fall from the `seed`, unless `lots` gives them, as in `1,0,2`.
    """

    seed: Whole = 0
    lots: Annotated[str, Field(pattern=r"^[\d,]*$")] | None = None
    seat: int | Name | None = None
    answers: list[NonNegativeInt] = Field(default_factory=list)

    def answer(self, shelf: Shelf) -> ShownRun:
        chance = Falls.seeded(self.seed) if self.lots is None else Falls.given(self.lots)
        story, strategy = self.open_both(shelf)
        is_found = isinstance(self.strategy, Found | list)
        return play(story, strategy, chance, self.seat, self.answers, is_found=is_found)


class Falls(NamedTuple):
    """How the warden's lots fall, the players' dice, and those rolled for the advice to the visitor."""

    lots: Fall
    dice: Fall
    advice: Fall

    @classmethod
    def seeded(cls, seed: int) -> "Falls":
        """The dice are apart, so that a seed deals the same to every seat and strategy."""
        dice = by_chance(random.Random(f"dice {seed}"))
        return cls(from_seed(seed), dice, dice)

    @classmethod
    def given(cls, lots: str) -> "Falls":
        return cls(fall := _given(lots), fall, fall)


def play(
    story: Story,
    strategy: Strategy,
    chance: Falls,
    seat: Player | None,
    answers: Sequence[int],
    *,
    is_found: bool = False,
) -> ShownRun:
    """A strategy that `is_found` by a search is only for its own runs, and advises nobody who leaves them."""
    host = _SeatedNarrator(story, strategy, chance, seat, answers, is_found)
    with contextlib.suppress(Stop):
        run = host.narrate()
        if not host.waiting:
            return ShownRun(steps_of(run.events), None, Ending.of(run.score if run.won is None else run.won))
    assert host.waiting
    return host.waiting


def steps_of(events: Sequence[StoryEvent]) -> list[ShownStep]:
    return [*map(_step, steps(events))]


def _known_to(player: Player, events: Sequence[StoryEvent]) -> list[ShownStep]:
    """Only what `me.history` holds: not who else was told, nor which facts were told at once."""
    own = [replace(each, who=(player,), line=None) for each in events if player in each.who]
    return steps_of(own)


def _step(alike: Sequence[StoryEvent]) -> ShownStep:
    first = alike[0]
    if first.who or len(alike) == 1:
        return ShownStep(first.action, first.who, [ShownFact.of(each.name, each.value) for each in alike])
    return ShownStep(first.action, (), [ShownFact.of(first.name, tuple(each.value for each in alike))])


def _given(lots: str) -> Fall:
    given = GivenLots(read_lots(lots))

    def fall(lot: Lot) -> int:
        try:
            return given(lot)
        except InputError:
            raise InputError(_STALE) from None

    return fall


class _SeatedNarrator(Narrator):
    """Gives the visitor's answers for one player, and stops at the first question that has none."""

    def __init__(
        self,
        story: Story,
        strategy: Strategy,
        chance: Falls,
        seat: Player | None,
        answers: Sequence[int],
        is_found: bool,
    ) -> None:
        super().__init__(story, strategy, chance.lots)
        self._chance, self._seat, self._answers = chance, seat, iter(answers)
        self._is_found, self._has_strayed = is_found, False
        self.waiting: ShownRun | None = None

    def _roll(self, sides: int) -> int:
        self._count_steps(1)
        return self._chance.dice(Lot(sides))

    def _roll_for_advice(self, sides: int) -> int:
        self._count_steps(1)
        return self._chance.advice(Lot(sides))

    def _draw(self, lot: Lot) -> int:
        self._check_length()
        return super()._draw(lot)

    def _decide(self, who: Player, name: str, options: Sequence[Hashable]) -> int:
        self._check_length()
        if who != self._seat:
            return super()._decide(who, name, options)
        if (answer := next(self._answers, None)) is None:
            question = ShownQuestion.of(name, options, self._advice(who, name, options))
            self.waiting = self.waiting or ShownRun(_known_to(who, self.events), question, None)
            raise Stop
        if answer >= size_of(options):
            self.fail(InputError(_STALE))
        self._has_strayed |= self._is_found and self._advice(who, name, options) != str(answer)
        return answer

    def _advice(self, who: Player, name: str, options: Sequence[Hashable]) -> str | None:
        me = StoryView(
            who, self.story.public_params, self._histories[who], name, options, self._roll_for_advice
        )
        with contextlib.suppress(HatlabError):  # the visitor may have strayed where the strategy never goes
            return None if self._has_strayed else str(choice_of(self.strategy, me))
        return None

    def _check_length(self) -> None:
        if len(self.events) > EVENTS.most:
            self.fail(EVENTS.passed())
