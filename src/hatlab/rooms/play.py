"""One run, with everything that changed in it."""

import io
from collections.abc import Iterable
from contextlib import redirect_stdout
from typing import Any

from hatlab.rooms.results import Event, RoomRun, about
from hatlab.rooms.rules.dice import Dice, recorded
from hatlab.rooms.rules.memory import Field, Members, Memory
from hatlab.rooms.rules.prison import Light
from hatlab.rooms.rules.protocol import Protocol
from hatlab.rooms.rules.referee import Referee
from hatlab.runtime import progress

MOST_EVENTS = 500_000
_MOST_PRINTED = 2000


def tell(
    protocol: Protocol, visitors: Iterable[int], light: Light, dice: Dice, seed: int | None = None
) -> RoomRun:
    rolls: list[int] = []
    referee = Referee(protocol, light, recorded(dice, rolls))
    starts = tuple(map(protocol.freeze, referee.prisoners))
    memories = list(starts)
    lights: list[Light] = []
    visits: list[int] = []
    switches: list[int] = []
    events: list[Event] = []
    everyone_in, notes = None, []
    page = io.StringIO()

    def record(who: int, dawn: bool) -> None:
        memory = protocol.freeze(referee.prisoners[who])
        if memory != memories[who] or page.tell() or referee.rolls:
            changes = _changes(protocol, memories[who], memory)
            printed = page.getvalue()[:_MOST_PRINTED].strip()
            events.append(Event(referee.day, who, dawn, changes, printed, tuple(referee.rolls)))
            memories[who] = memory
            page.seek(0)
            page.truncate()

    with redirect_stdout(page):
        for visitor in visitors:
            before = referee.light
            referee.follow([visitor], after_dawn=lambda who: record(who, True))
            record(visitor, False)
            visits.append(visitor)
            if referee.light != before:
                switches.append(referee.day)
                lights.append(referee.light)
            if everyone_in is None and len(referee.been_in) == protocol.players:
                everyone_in = referee.day
            if referee.day % 100_000 == 0:
                progress.step(f"Day {referee.day:,}")
            if referee.declared:
                break
            if len(events) > MOST_EVENTS:
                notes.append(f"The account stops here, after {MOST_EVENTS:,} rolls and changes of memory.")
                break
    return RoomRun(
        **about(protocol),
        notes=tuple(notes),
        won=referee.won,
        declared=referee.declared,
        days=referee.day,
        everyone_in=everyone_in,
        seed=seed,
        start_light=light,
        visits=tuple(visits),
        switches=tuple(switches),
        lights=tuple(lights),
        rolls=tuple(rolls),
        memories=tuple(_shown(protocol, memory) for memory in starts),
        events=tuple(events),
    )


def _shown(protocol: Protocol, memory: Memory) -> dict[str, Any]:
    pairs = zip(protocol.fields, memory, strict=True)
    return {field.name: tuple(Members(field, x)) if field.kind == "set" else x for field, x in pairs}


def _changes(protocol: Protocol, before: Memory, after: Memory) -> dict[str, Any]:
    triples = zip(protocol.fields, before, after, strict=True)
    return {field.name: _change(field, old, new) for field, old, new in triples if old != new}


def _change(field: Field, old: Any, new: Any) -> Any:
    if field.kind != "set":
        return new
    return {"added": tuple(Members(field, new & ~old)), "removed": tuple(Members(field, old & ~new))}
