"""The answer to "which coast is private?". Angles are in radians, anticlockwise from the x axis."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from hatlab.core.results import Result


@dataclass(frozen=True, slots=True)
class Arc:
    """Private coast that faces the directions from `start` to `start + angle`, which may pass 2π."""

    start: float
    angle: float
    length: float


@dataclass(frozen=True, slots=True)
class Island:
    name: str
    x: float
    y: float
    radius: float
    private_length: float
    arcs: tuple[Arc, ...]


@dataclass(frozen=True, slots=True)
class HullEdge:
    """A straight side of the hull, from an arc of `islands[0]` to the next arc, of `islands[1]`."""

    islands: tuple[int, int]
    start: tuple[float, float]
    end: tuple[float, float]


@dataclass(frozen=True)
class Coast(Result):
    """The totals are sums over the arcs. `notes` says what was assumed in reading the islands."""

    kind: ClassVar[Literal["coast"]] = "coast"

    private_length: float
    private_angle: float
    islands: tuple[Island, ...]
    edges: tuple[HullEdge, ...]
    seed: int | None
    notes: tuple[str, ...]
