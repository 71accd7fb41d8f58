"""A chart: the islands as they were given, with no number rounded.

`chart_of` makes one from Python's values: tuples, mappings, an array or a data frame. `whole_discs` gives the
same islands in whole numbers, for exact geometry.
"""

import math
import numbers
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

from hatlab.islands.columns import columns_in_order, columns_of
from hatlab.islands.results import Island
from hatlab.runtime.errors import InputError, brief
from hatlab.runtime.limits import Limit

ISLANDS = Limit("islands", 500_000, "Leave out the inner islands: they have no private coast.")
PLACES = Limit("decimal places", 350, "Round the numbers.")
_MAGNITUDE = 100  # as a power of ten; lengths and maps then stay far inside the range of a float

Number = Decimal | Fraction
Disc = tuple[int, int, int]
"""The x, y and radius of an island, in a unit so small that all three are whole."""


class GivenIsland(NamedTuple):
    """One island. `place` tells where it was given, such as `row 3`; `name` may be empty."""

    place: str
    name: str
    x: Number
    y: Number
    radius: Number


@dataclass(frozen=True)
class Chart:
    sites: Sequence[GivenIsland]
    notes: tuple[str, ...] = ()
    seed: int | None = None


def coordinate(what: str, value: object) -> Number:
    """A number as it reads on paper: the float 0.1 is one tenth."""
    if isinstance(value, Decimal):
        number = value
    elif isinstance(value, bool) or not isinstance(value, float | numbers.Real):
        raise InputError(f"{what} is missing" if value is None else f"{what} is not a number: {brief(value)}")
    elif isinstance(value, float) or not isinstance(value, numbers.Rational):
        number = Decimal(str(value))
    elif abs(ratio := Fraction(int(value.numerator), int(value.denominator))) < 10**_MAGNITUDE:
        return ratio
    else:
        raise _too_large(what)
    if not number.is_finite():
        raise InputError(f"{what} must be finite, not {value}")
    if number and number.adjusted() >= _MAGNITUDE:
        raise _too_large(what)
    if number and number.adjusted() < -PLACES.most:
        raise InputError(f"{what} is too close to 0 to work with. Write 0, or use a smaller unit")
    return number


def length(what: str, value: object) -> Number:
    number = coordinate(what, value)
    if number <= 0:
        raise InputError(f"{what} must be positive, not {float(number):g}")
    if float(number) < 10.0**-_MAGNITUDE:
        raise InputError(f"{what} must be at least 1e-{_MAGNITUDE}. Use a smaller unit")
    return number


def _too_large(what: str) -> InputError:
    return InputError(f"{what} must be smaller than 1e{_MAGNITUDE}. Use a larger unit")


def whole_discs(sites: Sequence[GivenIsland]) -> tuple[list[Disc], int]:
    """The islands exactly, and how many of the discs' units make one of the user's."""
    ratios = [value.as_integer_ratio() for site in sites for value in (site.x, site.y, site.radius)]
    bottoms = {bottom for _, bottom in ratios}
    scale, finest = 1, 10**PLACES.most
    for bottom in bottoms:
        scale = math.lcm(scale, bottom)
        if scale > finest:
            raise PLACES.passed()
    factors = {bottom: scale // bottom for bottom in bottoms}
    whole = [top * factors[bottom] for top, bottom in ratios]
    return list(zip(whole[0::3], whole[1::3], whole[2::3], strict=True)), scale


def chart_of(islands: Any, radius: Number | None) -> Chart:
    """`radius`, if given, takes the place of the islands' own."""
    given = list(islice(_each(islands), ISLANDS.most + 1))
    if len(given) > ISLANDS.most:
        raise ISLANDS.passed()
    sites = []
    for index, island in enumerate(given):
        place = f"islands[{index}]"
        try:
            fields = _fields(island, radius is not None)
            x, y = coordinate("x", fields["x"]), coordinate("y", fields["y"])
            size = radius or length("the radius", fields.get("radius", 1))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        name = fields.get("name")
        sites.append(GivenIsland(place, "" if name is None else str(name), x, y, size))
    return Chart(sites)


def _each(islands: Any) -> Iterable[Any]:
    if isinstance(islands, Mapping):  # from each name to its island
        return (
            {"name": name, **island} if isinstance(island, Mapping) else (str(name), *_items(island))
            for name, island in islands.items()
        )
    if hasattr(islands, "columns") and hasattr(islands, "itertuples"):
        return (dict(zip(islands.columns, row, strict=True)) for row in islands.itertuples(index=False))
    try:
        return iter(islands)  # type: ignore[no-any-return]
    except TypeError:
        raise InputError(f"the islands must be a file's path or a list, not {brief(islands)}") from None


def _fields(island: Any, radius_given: bool) -> dict[str, Any]:
    if isinstance(island, Island):
        return {"name": island.name, "x": island.x, "y": island.y, "radius": island.radius}
    if isinstance(island, Mapping):
        keys, values = tuple(map(str, island)), list(island.values())
    else:  # a named tuple and a row of a structured array go by their names too
        keys = (
            getattr(island, "_fields", None) or getattr(getattr(island, "dtype", None), "names", None) or ()
        )
        values = _items(island)
    if keys:
        columns = columns_of(keys, radius_given)
    elif not (columns := columns_in_order(range(len(values)), lambda at: isinstance(values[at], str))):
        raise _not_an_island(island)
    return {meaning: values[index] for meaning, index in columns.items()}


def _items(island: Any) -> list[Any]:
    if isinstance(island, str | bytes | Set):
        raise _not_an_island(island)
    try:
        return list(islice(island, 100))
    except TypeError:
        raise _not_an_island(island) from None


def _not_an_island(value: object) -> InputError:
    forms = "(x, y), (x, y, radius), either with a name first or last, or a mapping with those keys"
    return InputError(f"an island is {forms}, not {brief(value)}")
