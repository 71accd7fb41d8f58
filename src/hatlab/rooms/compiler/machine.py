"""A translated protocol as machine code, compiled once and kept on disk."""

import hashlib
import sys
import threading
from contextlib import suppress
from functools import cached_property
from types import ModuleType
from typing import Any

import numpy as np

from hatlab.core.needs import Needs
from hatlab.rooms import chance
from hatlab.rooms.chance import Days, Visitors
from hatlab.rooms.compiler.program import ModuleSource, Translation
from hatlab.rooms.rules.prison import Light
from hatlab.rooms.rules.prisoner import Calendar
from hatlab.rooms.rules.protocol import Protocol
from hatlab.runtime import clock
from hatlab.runtime.errors import Declined, InputError
from hatlab.runtime.files import cache_folder, write_whole

NEEDS = Needs("the compiler", "players", "light", "switches", "flips", "clock")

PENDING = -(2**63)
FAILED_CHECKS = (ArithmeticError, LookupError, ValueError, TimeoutError)

_NEVER = 2**62
_TIMETABLE_WORDS = 2**17


class CompiledProtocol:
    """Translating is quick, and raises `Declined`. Compiling waits for the first run."""

    def __init__(self, protocol: Protocol) -> None:
        for key in NEEDS.unmet(protocol.prison):
            raise Declined(f"a room that sets {key}")
        program = Translation(protocol)
        self._program = program
        starts = [protocol.blank] * protocol.players if protocol.rolls_at_start else protocol.starts
        rows = {memory: program.row(memory) for memory in set(starts)}
        self._starts = np.array([rows[memory] for memory in starts], np.int64)
        slots, body = program.constants.slots, program.constants.body
        self._constants = np.array([*reversed(slots), *body], np.int64)
        self._body = self._constants.ctypes.data + 8 * len(slots)
        self._timetables: dict[tuple[int, int], Days] = {}
        self._dawns = _waits(protocol.calendar or Calendar())

    def trials(self, ends: Days, seed: int, first: int, light: Light | None, max_days: int) -> None:
        """Fill `ends`. If a check fails, that raises, and the rest are left as they were."""
        block = np.empty(chance.BLOCK, np.uint32)
        self._run(block, seed, first, -1 if light is None else light, max_days, ends)

    def follow(self, visitors: Visitors, light: Light, seed: int = 0) -> int:
        ends = np.empty(1, np.int64)
        self._run(visitors * np.uint32(self._starts.shape[1]), seed, -1, light, len(visitors), ends)
        return int(ends[0])

    def compile(self) -> Any:
        return self._loaded(self._sources[0])

    @cached_property
    def _sources(self) -> list[ModuleSource]:
        return list(self._program.sources())

    def _loaded(self, source: ModuleSource) -> Any:
        if source.text not in _compiled:
            with clock.stopped():
                _compiled[source.text] = _load(source.text)
        return _compiled[source.text]

    def _run(self, *arguments: Any) -> None:
        source, *others = self._sources
        width = source.columns + 1
        mine = threading.get_ident(), width  # the loop fills it as it goes
        if mine not in self._timetables:
            self._timetables[mine] = np.zeros((_TIMETABLE_WORDS // width if others else 1, width), np.int64)
        timetable = self._timetables[mine]
        memories, dice = np.empty_like(self._starts), np.empty(1, np.int64)
        try:
            self._loaded(source)(self._starts, memories, self._body, self._dawns, timetable, dice, *arguments)
        except FAILED_CHECKS:
            if not others:
                raise
            self._sources = others
            self._run(*arguments)


_compiled: dict[str, Any] = {}


def _waits(calendar: Calendar) -> Days:
    """The dawns as a linked list: each wait, then the place of the next."""
    days = list(calendar.dawns)
    again = next((index for index, day in enumerate(days) if day > calendar.opening), None)
    days.append(_NEVER if again is None else days[again] + calendar.period)
    links = [2 * index for index in range(1, len(days))] + [0 if again is None else 2 * again + 2]
    return np.column_stack([np.diff(days, prepend=0), links]).ravel().astype(np.int64)


def _load(source: str) -> Any:
    """Numba caches only what is in a file. Ours is named by its text."""
    name = "protocol_" + hashlib.sha256(source.encode()).hexdigest()[:32]
    filename = f"<frozen {name}>"
    with suppress(OSError, RuntimeError, InputError):
        path = cache_folder() / f"{name}.py"
        if not path.is_file():
            with write_whole(path) as file:
                file.write(source.encode())
        filename = str(path)
    module = sys.modules[name] = ModuleType(name)
    exec(compile(source, filename, "exec"), vars(module))
    return module.run
