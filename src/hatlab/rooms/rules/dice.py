"""Where `self.roll` gets its numbers. The dice are kept off the prisoner, who could look into them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from hatlab.runtime.errors import InputError, brief, whole_number

Dice = Callable[[int], int]
"""Given the number of sides, the next roll."""

IN_HAND: ContextVar[Dice | None] = ContextVar("dice", default=None)


def roll(sides: int) -> int:
    if (dice := IN_HAND.get()) is None:
        raise InputError("a prisoner can roll only in start and in visit")
    return dice(whole_number("the number of sides of a roll", sides, 1))


@contextmanager
def rolling(dice: Dice | None) -> Iterator[None]:
    token = IN_HAND.set(dice)
    try:
        yield
    finally:
        IN_HAND.reset(token)


def recorded(dice: Dice, rolls: list[int]) -> Dice:
    """The same dice, with each roll added to `rolls`."""

    def next_roll(sides: int) -> int:
        rolls.append(dice(sides))
        return rolls[-1]

    return next_roll


def scripted(rolls: Iterable[int]) -> Dice:
    """Dice that fall as told."""
    script = enumerate(rolls, 1)

    def next_roll(sides: int) -> int:
        for place, value in script:
            if value >= sides:
                raise InputError(
                    f"roll {place:,} is given as {brief(value)}, but must be below {brief(sides)}"
                )
            return value
        raise InputError("the rolls that were given have run out")

    return next_roll
