"""A proof of safety by a conserved quantity, like a place invariant of a Petri net.

Each memory has a worth, such as the tokens that its prisoner holds. If a declaration needs more worth than
the prison can hold while somebody is absent, the protocol is safe. `finder` suggests a worth, and `checker`
gives the proof, which rests on `moves`.
"""

import inspect
from dataclasses import dataclass
from operator import methodcaller

from hatlab.core.needs import Needs
from hatlab.rooms.conservation.checker import LedgerChecker
from hatlab.rooms.conservation.finder import SampledRuns
from hatlab.rooms.conservation.moves import Mover, Valuer
from hatlab.rooms.exact.budget import StepBudget
from hatlab.rooms.reader import may_roll, obstacle_in_worth
from hatlab.rooms.rules.protocol import Protocol
from hatlab.runtime.errors import Declined
from hatlab.runtime.versions import signature

NEEDS = Needs("the proof by worth", "players", "light")
STEPS = 20_000_000
"""The steps for a worth that the protocol states."""
STEPS_FOR_A_GUESS = 2_000_000


@dataclass(frozen=True)
class Conservation:
    """If safety is proved, the `moves` that were checked. The `notes` tell of the worth."""

    moves: int | None = None
    notes: tuple[str, ...] = ()


def conserve(protocol: Protocol) -> Conservation:
    """It needs understood code, no dice, and the plain room: one light, a clock, and no rule about flips."""
    if NEEDS.unmet(protocol.prison) or protocol.players < 2 or may_roll(protocol):
        return Conservation()
    sample = SampledRuns(protocol)

    def prove(valuer: Valuer, steps: int) -> int:
        mover = Mover(protocol, valuer, sample.balance, StepBudget("Following the worth", steps))
        return LedgerChecker(mover).check()

    notes: tuple[str, ...] = ()
    if _states_worth(protocol):
        try:
            if unread := obstacle_in_worth(protocol):
                raise Declined(unread.rstrip("."))
            return Conservation(prove(methodcaller("worth"), STEPS))
        except Declined as error:
            notes = (f"The stated worth gave no proof: {error}.",)
    if guess := sample.guess():
        try:
            return Conservation(prove(guess, STEPS_FOR_A_GUESS), (f"The worth that was found: {guess}.",))
        except Declined:
            pass
    return Conservation(None, notes)


def _states_worth(protocol: Protocol) -> bool:
    method = getattr(protocol.written, "worth", None)
    return inspect.isfunction(method) and len(signature(method).parameters) == 1
