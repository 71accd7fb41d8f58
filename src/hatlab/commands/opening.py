"""From PUZZLE, as the user gave it, to a puzzle of one of the families."""

import re
from pathlib import Path
from types import ModuleType
from typing import Any

from hatlab.catalogue import CATALOGUE
from hatlab.core import puzzle_file
from hatlab.core.family import Family, Maker
from hatlab.core.puzzle import Puzzle
from hatlab.core.references import Reference, is_named
from hatlab.hats.family import Hats
from hatlab.islands.family import Islands
from hatlab.reasoning.family import Reasoning
from hatlab.render.words import listing
from hatlab.rooms.family import Rooms
from hatlab.runtime.errors import InputError, LimitError, brief
from hatlab.runtime.usercode import load_module
from hatlab.stories.family import Stories

FAMILIES = (Hats(), Stories(), Rooms(), Reasoning(), Islands())
"""A new family is added here, and nowhere else outside its folder and its page."""

_ENTRIES = {family.entry: family for family in FAMILIES if family.entry}


def open_puzzle(given: Any) -> Puzzle:
    """This runs the code of a `.py` puzzle, so call it inside a worker."""
    if not (isinstance(given, str) and given in CATALOGUE.puzzles()):
        for family in FAMILIES:
            if found := family.from_notation(given):
                return Puzzle(found[0], family, found[1], CATALOGUE)
    if not is_named(given):
        return _of_object(given, getattr(given, "__name__", ""), None, {})
    reference = CATALOGUE.find_puzzle(given)
    if reference.suffix == ".json":
        raise InputError(
            f"{reference.name} is a saved strategy, not a puzzle. Name its puzzle first, and then this file"
        )
    if reference.suffix != ".py":
        return _of_toml(reference)
    module = load_module(reference.path)
    entry = reference.entry or next((name for name in _ENTRIES if hasattr(module, name)), "game")
    if not hasattr(module, entry):
        wanted = [_ENTRIES[entry]] if reference.entry in _ENTRIES else _ENTRIES.values()
        advice = listing([family.to_write for family in wanted], "or")
        raise InputError(
            f"{reference.path}: nothing in the file is called {entry}. "
            f"Write {advice}, or name another with file.py:name"
        )
    return _of_object(getattr(module, entry), entry, reference, {reference.path.resolve(): module})


def family_of(reference: Reference) -> Family:
    """For a catalogue file, without running it."""
    text = reference.text()
    if reference.suffix != ".py":
        return puzzle_file.read_keys(text, reference.name, FAMILIES)[0]
    return next(family for entry, family in _ENTRIES.items() if re.search(rf"(?m)^(def )?{entry}\b", text))


def _of_toml(reference: Reference) -> Puzzle:
    text = reference.text()
    family, found = puzzle_file.read_keys(text, reference.name, FAMILIES)

    def make(**changes: Any) -> Any:
        try:
            if "players" not in found | changes:
                raise InputError("players is missing: add a line such as players = 3")
            return family.from_keys(found, changes, reference.built_in)
        except (InputError, LimitError) as error:
            key = re.split(r"\W", re.sub("^(unknown value of|a player in) ", "", str(error)))[0]
            in_file = not reference.built_in and key not in changes
            where = puzzle_file.locate(text, reference.name, key) if in_file else reference.name
            raise type(error)(f"{where}: {error}") from None

    return Puzzle(reference.name, family, Maker(family.file_keys, make), CATALOGUE, reference)


def _of_object(
    thing: Any, entry: str, reference: Reference | None, modules: dict[Path, ModuleType]
) -> Puzzle:
    name = reference.name if reference else "the puzzle"
    for family in sorted(FAMILIES, key=lambda family: family.entry != entry):
        if maker := family.from_object(thing, name, entry):
            return Puzzle(name, family, maker, CATALOGUE, reference, modules)
    raise InputError(
        f"{name} must be a name, a path, a story, a Game or a function that makes one, not {brief(thing)}"
    )
