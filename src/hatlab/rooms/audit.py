"""A replay test for hidden state, for protocols that `rooms/reader` does not understand.

It records the visits of one run, and repeats them in reverse order. A different answer shows that the
protocol keeps state outside its fields. Passing the test proves nothing.
"""

import random
from collections.abc import Callable

import numpy as np

from hatlab.rooms import chance
from hatlab.rooms.rules.dice import scripted
from hatlab.rooms.rules.memory import Memory
from hatlab.rooms.rules.prison import Light, light_in_words
from hatlab.rooms.rules.protocol import Protocol
from hatlab.rooms.rules.referee import Referee, run_visit
from hatlab.runtime.errors import InputError
from hatlab.runtime.usercode import blame

_QUESTIONS = 20_000

_Question = tuple[Memory, Light | None, int, list[int]]
"""A memory, the light (`None` at dawn), the day and the rolls."""
_Answer = tuple[Memory, Light | None]


def audit(protocol: Protocol) -> Callable[[], None]:
    """Play a run, then put each visit again in another order. An honest cache gives the same answers.

    The function returned puts them once more, for state that shows only after many visits.
    """
    dice = _generator_states()
    referee = Referee(protocol, False, chance.dice(0, 0))
    seen: list[tuple[_Question, _Answer]] = []

    def at_dawn(who: int) -> None:
        before, after = memories[who], protocol.freeze(referee.prisoners[who])
        seen.append(((before, None, referee.day, []), (after, None)))
        memories[who] = after

    memories = list(map(protocol.freeze, referee.prisoners))
    for visitor in chance.visitors(0, 0, protocol.players, _QUESTIONS):
        light = referee.light
        referee.follow([visitor], at_dawn)
        before, memories[visitor] = memories[visitor], protocol.freeze(referee.prisoners[visitor])
        left = None if referee.declared else referee.light
        seen.append(((before, light, referee.day, referee.rolls[:]), (memories[visitor], left)))
        if referee.declared or len(seen) > _QUESTIONS:
            break
    if _generator_states() != dice:
        raise InputError(
            f"{protocol.name} draws random numbers. For a die that hatlab can follow, use self.roll(sides)"
        )

    def ask_again() -> None:
        for asked, answer in reversed(seen):
            if _ask(protocol, *asked) != answer:
                raise _inconsistent(protocol, *asked[:3])

    ask_again()
    return ask_again


def _inconsistent(protocol: Protocol, memory: Memory, light: Light | None, day: int) -> InputError:
    when = "at dawn" if light is None else f"with {light_in_words(light)}"
    return InputError(
        f"{protocol.name} did two different things on day {day:,}, {when}, "
        f"given the same memory ({protocol.show(memory)}). It must keep no state outside its fields"
    )


def _ask(protocol: Protocol, memory: Memory, light: Light | None, day: int, rolls: list[int]) -> _Answer:
    try:
        return run_visit(protocol, memory, light, day, scripted(rolls))
    except (Exception, SystemExit) as error:
        raise blame(
            error, "The same visit worked before, so the protocol keeps state outside its fields."
        ) from None


def _generator_states() -> tuple[object, object]:
    """Those of `random` and `numpy.random`, which change if users' code draws on them."""
    _, key, position, *_ = np.random.get_state()
    return random.getstate(), (np.asarray(key).tobytes(), position)
