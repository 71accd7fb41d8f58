"""Prisoners who visit a room, as the commands see them."""

from collections.abc import Mapping
from dataclasses import fields, replace
from functools import partial
from typing import Any, ClassVar

from hatlab.core.family import Family, Maker
from hatlab.render.words import count
from hatlab.rooms.rules.prison import Prison


class Rooms(Family):
    kind = "bulb"
    noun = "a light-bulb puzzle"
    file_keys = tuple(field.name for field in fields(Prison))
    page = "hatlab.rooms.page.routes:PAGE"
    saved_kinds = ("bulb-solution",)
    bundle = "hatlab.rooms.solve.results:no_bundle"
    answers: ClassVar = {
        "compare": "hatlab.rooms.commands:compare",
        "show": "hatlab.rooms.opening:code_of",
        "check": "hatlab.rooms.commands:check",
        "play": "hatlab.rooms.commands:play",
        "simulate": "hatlab.rooms.commands:simulate",
        "tune": "hatlab.rooms.commands:tune",
        "solve": "hatlab.rooms.solve.solving:solve",
        "verify": "hatlab.rooms.solve.results:verify",
        "export": "hatlab.rooms.page.handout:hand_out",
    }

    def from_keys(self, keys: Mapping[str, Any], changes: Mapping[str, Any], built_in: bool) -> Prison:
        return Prison(**{**keys, **changes})

    def from_object(self, thing: Any, name: str, entry: str) -> Maker | None:
        return Maker(self.file_keys, partial(replace, thing)) if isinstance(thing, Prison) else None

    def in_words(self, rules: Prison) -> tuple[str, ...]:
        several = rules.switches > 1
        room, them = (f"{rules.switches} switches", "them") if several else ("a light", "it")
        unknown = "set in any way, and nobody knows how" if several else "on or off, and nobody knows which"
        move = f"may switch {them}"
        if rules.flips is not None:
            move = f"unless declaring, must flip exactly {count(rules.flips, 'switch', 'switches')}"
        return (
            f"Each day one of {rules.players} prisoners, drawn at random, is taken to a room with {room}.",
            f"The visitor sees the {'switches' if several else 'light'} and{',' * (rules.flips is not None)} "
            f"{move}. At the start {'they are' if several else 'it is'} "
            f"{'off' if rules.light == 'off' else unknown}.",
            *(() if rules.clock else ("There is no clock: nobody knows what day it is.",)),
            "They go free when a visitor rightly declares that all have been in. A wrong declaration loses.",
        )

    def as_keys(self, rules: Prison) -> Mapping[str, Any]:
        return {
            "kind": self.kind,
            **{key: getattr(rules, key) for key in ("players", "light", *rules.keys_in_use)},
        }
