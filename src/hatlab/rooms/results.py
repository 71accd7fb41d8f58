"""The answers about a light-bulb protocol. Only `mean_exact` is exact; means from trials have a `stderr`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, ClassVar, Literal

from hatlab.core.results import HIDDEN, Result
from hatlab.rooms.exact.chain import Chain
from hatlab.rooms.rules.prison import Light, Prison
from hatlab.rooms.rules.protocol import Protocol

DAYS_A_YEAR = 365.25


@dataclass(frozen=True)
class Room:
    """These keys of the puzzle."""

    switches: int = 1
    flips: int | None = None
    clock: bool = True

    @classmethod
    def of(cls, prison: Prison) -> "Room":
        return cls(prison.switches, prison.flips, prison.clock)


@dataclass(frozen=True, kw_only=True)
class _AboutProtocol(Result):
    """`floor` is the mean day by which everyone has been in, which no safe protocol can beat."""

    strategy: str
    players: int
    light: str
    room: Room = Room()
    params: Mapping[str, Any]
    floor: float
    notes: tuple[str, ...] = ()


def about(protocol: Protocol) -> dict[str, Any]:
    prison = protocol.prison
    facts = {"strategy": protocol.name, "players": prison.players, "light": prison.light}
    return facts | {"room": Room.of(prison), "params": protocol.params, "floor": floor(prison.players)}


def floor(players: int) -> float:
    return players * sum(1 / count for count in range(1, players + 1))


@dataclass(frozen=True)
class WardenReport:
    """What one hostile warden tried."""

    warden: str
    runs: int
    days: int
    won: bool


@dataclass(frozen=True, kw_only=True)
class ProtocolCheck(_AboutProtocol):
    """`safe` and `terminates` are true if proved, false if refuted, and `None` if not settled.

    From `start_light`, `visits` end in a wrong declaration. From `endless_light`, `endless_visits` lead to
    where nobody can ever declare. `rolls` and `endless_rolls` are how the dice fall on the way.
    A `mean` without `mean_exact` was solved for in floating point.
    `not_understood` gives the line that rules out any proof, and its mend.
    `method` names the proof of safety: a "search" of `states`, or "conservation" of worth over `moves`.
    """

    kind: ClassVar[Literal["bulb-check"]] = "bulb-check"

    safe: bool | None = None
    terminates: bool | None = None
    mean_exact: Fraction | None = None
    mean: float | None = None
    sd: float | None = None
    visits: tuple[int, ...] | None = None
    start_light: Light | None = None
    rolls: tuple[int, ...] | None = None
    endless_visits: tuple[int, ...] | None = None
    endless_light: Light | None = None
    endless_rolls: tuple[int, ...] | None = None
    states: int = 0
    method: Literal["search", "conservation"] | None = None
    moves: int | None = None
    wardens: tuple[WardenReport, ...] = ()
    seed: int | None = None
    not_understood: str | None = None
    chain: Chain | None = field(default=None, repr=False, compare=False, metadata=HIDDEN)

    @property
    def refuted(self) -> bool:
        return self.safe is False or self.terminates is False


@dataclass(frozen=True)
class Histogram:
    """`counts[i]` trials ended from day `edges[i]` to the day before `edges[i + 1]`."""

    edges: tuple[int, ...]
    counts: tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class Simulation(_AboutProtocol):
    """If any trial is unfinished there is no `mean`, only `mean_at_least`. `interval` is at 95%.

    `trials` is below `trials_wanted` if the work was stopped. `visits` from `start_light` replay a wrong
    declaration. `beaten_by` names a warden who forced one: `compare` and `tune` give them a brief try.
    """

    kind: ClassVar[Literal["bulb-simulation"]] = "bulb-simulation"

    trials: int
    trials_wanted: int
    seed: int
    max_days: int
    wrong: int
    unfinished: int
    mean: float | None
    stderr: float | None
    interval: tuple[float, float] | None
    sd: float | None
    years: float | None
    mean_at_least: float | None
    quantiles: Mapping[str, int | None]
    histogram: Histogram
    visits: tuple[int, ...] | None = None
    start_light: Light | None = None
    rolls: tuple[int, ...] | None = None
    beaten_by: str | None = None

    @property
    def refuted(self) -> bool:
        return self.wrong > 0

    @property
    def unsafe(self) -> bool:
        return self.wrong > 0 or self.beaten_by is not None


@dataclass(frozen=True, kw_only=True)
class Ranking(Result):
    """Fastest first; then those with unfinished trials; then those shown to be unsafe."""

    kind: ClassVar[Literal["bulb-ranking"]] = "bulb-ranking"

    players: int
    light: str
    floor: float
    seed: int
    results: tuple[Simulation, ...]
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Attempt:
    """Parameters that the tuner tried. The best of these means is flattered by luck."""

    params: Mapping[str, Any]
    mean: float
    stderr: float | None
    trials: int


@dataclass(frozen=True, kw_only=True)
class Tuning(Result):
    """`winner`, whose `mean` and `stderr` these are, and `default` were played on fresh trials."""

    kind: ClassVar[Literal["bulb-tuning"]] = "bulb-tuning"

    strategy: str
    best: Mapping[str, Any]
    mean: float | None
    stderr: float | None
    seed: int
    finished: bool
    winner: Simulation
    default: Simulation
    tried: tuple[Attempt, ...]
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Event:
    """A change to one memory, at dawn or in a visit. A set's change is `{"added": ..., "removed": ...}`."""

    day: int
    prisoner: int
    dawn: bool
    changes: Mapping[str, Any]
    printed: str
    rolls: tuple[int, ...] = ()


@dataclass(frozen=True, kw_only=True)
class RoomRun(_AboutProtocol):
    """One run. The light changed on the days in `switches`, to the `lights` in the same places.

    `memories` are as `start` left them. `rolls` has every roll, those of the start first.
    """

    kind: ClassVar[Literal["bulb-play"]] = "bulb-play"

    won: bool
    declared: bool
    days: int
    everyone_in: int | None
    seed: int | None
    start_light: Light
    visits: tuple[int, ...]
    switches: tuple[int, ...]
    lights: tuple[Light, ...] = ()
    rolls: tuple[int, ...] = ()
    memories: tuple[Mapping[str, Any], ...]
    events: tuple[Event, ...]
