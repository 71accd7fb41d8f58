"""The private coast of the islands on the page's map."""

from dataclasses import dataclass

from hatlab.core.page import Page, Request, Shelf
from hatlab.islands.commands import coast
from hatlab.islands.overlap import OverlapError
from hatlab.islands.results import HullEdge, Island
from hatlab.runtime.limits import Limit

ISLANDS = Limit("islands on the map", 60, "The coast command takes far more.")


@dataclass(frozen=True)
class ShownCoast:
    """`one_coast` is the whole coast of a single island, if all have one radius."""

    islands: tuple[Island, ...]
    edges: tuple[HullEdge, ...]
    private_length: float
    private_angle: float
    one_coast: float | None


class FindCoast(Request):
    """The private arcs of islands given as x, y and radius, or null if two overlap."""

    command = "coast"

    islands: list[tuple[float, float, float]]

    def answer(self, shelf: Shelf) -> ShownCoast | None:
        ISLANDS.check(len(self.islands))
        try:
            found = coast(self.islands, **self.options)
        except OverlapError:
            return None
        alike = len({island.radius for island in found.islands}) == 1
        alone = coast(self.islands[:1], **self.options).private_length if alike else None
        return ShownCoast(found.islands, found.edges, found.private_length, found.private_angle, alone)


PAGE = Page({"coast": FindCoast})
