"""A workbench for hat and prisoner puzzles. Only what this module exports is public."""

import importlib
from typing import TYPE_CHECKING, Any

# Loaded on first use, so that `hatlab --help` imports no engine. The commands are in the order of that help.
_HOMES = {
    "commands.browse": ["puzzles", "show"],
    "commands.strategies": ["check", "play", "simulate", "compare", "tune"],
    "commands.solve": ["solve", "hat_number"],
    "commands.verify": ["verify"],
    "commands.deduce": ["deduce"],
    "commands.coast": ["coast"],
    "web.serve": ["serve"],
    "web.handout.export": ["export"],
    "core.story": ["StoryView"],
    "core.warden": ["Warden"],
    "hats.rules.game": ["Game"],
    "hats.rules.view": ["View"],
    "reasoning.dialogue": ["Agent", "Dialogue"],
    "reasoning.logician": ["logician"],
    "rooms.rules.prisoner": ["DECLARE", "Array", "Calendar", "Param", "Prisoner"],
    "runtime.errors": ["InputError", "LimitError"],
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names}
_COMMANDS = [name for name, home in _HOME_OF.items() if home.startswith(("commands.", "web."))]

if TYPE_CHECKING:
    from hatlab.commands.browse import puzzles as puzzles
    from hatlab.commands.browse import show as show
    from hatlab.commands.coast import coast as coast
    from hatlab.commands.deduce import deduce as deduce
    from hatlab.commands.solve import hat_number as hat_number
    from hatlab.commands.solve import solve as solve
    from hatlab.commands.strategies import check as check
    from hatlab.commands.strategies import compare as compare
    from hatlab.commands.strategies import play as play
    from hatlab.commands.strategies import simulate as simulate
    from hatlab.commands.strategies import tune as tune
    from hatlab.commands.verify import verify as verify
    from hatlab.core.story import StoryView as StoryView
    from hatlab.core.warden import Warden as Warden
    from hatlab.hats.rules.game import Game as Game
    from hatlab.hats.rules.view import View as View
    from hatlab.reasoning.dialogue import Agent as Agent
    from hatlab.reasoning.dialogue import Dialogue as Dialogue
    from hatlab.reasoning.logician import logician as logician
    from hatlab.rooms.rules.prisoner import DECLARE as DECLARE
    from hatlab.rooms.rules.prisoner import Array as Array
    from hatlab.rooms.rules.prisoner import Calendar as Calendar
    from hatlab.rooms.rules.prisoner import Param as Param
    from hatlab.rooms.rules.prisoner import Prisoner as Prisoner
    from hatlab.runtime.errors import InputError as InputError
    from hatlab.runtime.errors import LimitError as LimitError
    from hatlab.web.handout.export import export as export
    from hatlab.web.serve import serve as serve
else:
    __all__ = sorted(_HOME_OF)

    def __getattr__(name: str) -> Any:
        if name not in _HOME_OF:
            raise AttributeError(f"module 'hatlab' has no attribute {name!r}")
        return getattr(importlib.import_module(f"hatlab.{_HOME_OF[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
