"""Opening a protocol as the user gave it: by a catalogue name, as a file or as a class."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from hatlab.core.family import StrategyCode
from hatlab.core.named_strategy import NamedStrategy, named_strategy, settings_of_each
from hatlab.core.puzzle import Puzzle, Settings
from hatlab.core.references import Reference, is_named
from hatlab.core.values import as_range
from hatlab.rooms import chance
from hatlab.rooms.rules.prisoner import Prisoner
from hatlab.rooms.rules.protocol import Protocol, parameters_of
from hatlab.rooms.rules.referee import Referee
from hatlab.rooms.solve.results import BestProtocol, saved_class
from hatlab.runtime.errors import InputError, brief


def open_protocol(puzzle: Puzzle, strategy: Any, settings: Settings) -> Protocol:
    """This runs users' code, so call it inside a worker."""
    found = _entrant(puzzle, strategy)
    prison, params = found.settle(puzzle, settings)
    return Protocol(found.written, prison, params, found.name)


def open_field(
    puzzle: Puzzle, strategies: Sequence[Any], settings: Settings
) -> tuple[list[Protocol], list[str]]:
    """Those to compare. By default they are the built-in ones, with a note for each that does not fit."""
    field = [
        _entrant(puzzle, each) for each in strategies or puzzle.own_strategies or puzzle.general_strategies
    ]
    protocols, notes = [], []
    for found, own in zip(field, settings_of_each(field, settings), strict=True):
        prison, params = found.settle(puzzle, own)
        try:
            protocol = Protocol(found.written, prison, params, found.name)
            if not strategies and (prison.flips is not None or not prison.clock):
                try_out(protocol)
            protocols.append(protocol)
        except InputError as error:
            if strategies or params:
                raise
            notes.append(f"Left out: {error}.")
    if not protocols:
        raise InputError("\n".join([f"no built-in protocol suits {puzzle.name}. Name your own", *notes]))
    return protocols, notes


def try_out(protocol: Protocol) -> None:
    """A protocol that was written for another room breaks this one's rules at once."""
    try:
        Referee(protocol, False, chance.dice(0, 0)).follow(chance.visitors(0, 0, protocol.players, 1000))
    except InputError as error:
        raise InputError(f"{protocol.name} ({str(error).splitlines()[0]})") from None


def open_to_tune(puzzle: Puzzle, strategy: Any, settings: Settings) -> tuple[Protocol, dict[str, range]]:
    """The parameters that were given a range keep their defaults, and the ranges come apart."""
    found = _entrant(puzzle, strategy)
    prison, params = found.settle(puzzle, settings)
    ranges = {name: span for name, value in params.items() if (span := as_range(name, value))}
    fixed = {name: value for name, value in params.items() if name not in ranges}
    return Protocol(found.written, prison, fixed, found.name), ranges


def code_of(puzzle: Puzzle, strategy: Any, settings: Settings) -> StrategyCode:
    protocol = open_protocol(puzzle, strategy, settings)
    return StrategyCode(protocol.name, protocol.written, protocol.params)


def _entrant(puzzle: Puzzle, strategy: Any) -> NamedStrategy[type[Prisoner]]:
    return named_strategy(puzzle, strategy, partial(find_class, puzzle), parameters_of)


def find_class(puzzle: Puzzle, strategy: Any) -> tuple[str, type[Prisoner]]:
    if isinstance(strategy, BestProtocol):
        strategy = strategy.strategy
    if _is_protocol(strategy):
        return strategy.__name__, strategy
    if not is_named(strategy):
        raise InputError(f"a protocol is a name, a path or a subclass of Prisoner, not {brief(strategy)}")
    reference = puzzle.find_strategy(strategy)
    if reference.suffix == ".json":
        return reference.name, saved_class(reference.path)
    if reference.suffix != ".py":
        raise InputError(f"{reference.name}: a protocol is a Python file with a subclass of Prisoner")
    return _class_in(puzzle, reference)


def _class_in(puzzle: Puzzle, reference: Reference) -> tuple[str, type[Prisoner]]:
    module = puzzle.module(reference)
    found: dict[str, type[Prisoner]] = {name: x for name, x in vars(module).items() if _is_protocol(x)}
    own = {name: cls for name, cls in found.items() if cls.__module__ == module.__name__}
    if reference.entry in found:
        return reference.name, found[reference.entry]
    # A class that another here builds on is taken to be its base.
    last = {cls for cls in own.values() if not any(cls in other.__mro__[1:] for other in own.values())}
    if len(last) == 1 and not reference.entry:
        [chosen] = last
        is_plain = len(own) == 1 or reference.built_in
        return reference.name if is_plain else f"{reference.name}:{chosen.__name__}", chosen
    if own:
        raise InputError(f"{reference.name}: name one of {', '.join(own)} with {reference.path.name}:NAME")
    raise InputError(f"{reference.name} has no light-bulb protocol. Write class Mine(Prisoner): ...")


def _is_protocol(thing: object) -> bool:
    return isinstance(thing, type) and issubclass(thing, Prisoner) and thing is not Prisoner
