"""Which coast is private?"""

import math
import os
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from hatlab.core.keys import choose_seed
from hatlab.islands.chart import ISLANDS, Chart, GivenIsland, Number, chart_of, length
from hatlab.islands.hull import private_coast
from hatlab.islands.reader import FILE_BYTES, read_chart
from hatlab.islands.results import Coast
from hatlab.runtime.errors import HatlabError, InputError, whole_number
from hatlab.runtime.files import FilePath, read_text


def coast(
    islands: FilePath | Iterable[Any] | None = None,
    *,
    radius: float | Fraction | Decimal | None = None,
    random: int | None = None,
    seed: int | None = None,
) -> Coast:
    if (islands is None) == (random is None):
        raise InputError(
            "give either the islands, as in `coast islands.csv`, or a number, as in `--random 20`"
        )
    size = None if radius is None else length("the radius", radius)
    if random is not None:
        count = whole_number("the number of islands", random, 1)
        ISLANDS.check(count)
        return private_coast(scatter(count, size or Fraction(1), choose_seed(seed)))
    if not isinstance(islands, str | os.PathLike):
        return private_coast(chart_of(islands, size))
    text = read_text(islands, FILE_BYTES)
    try:
        return private_coast(read_chart(text, size))
    except HatlabError as error:
        raise type(error)(f"{islands}: {error}") from None


_GRID = 100  # centres lie on a grid of this many steps to a radius
_SEA = 30  # the area for each island, in squared radii


def scatter(count: int, radius: Number, seed: int) -> Chart:
    """Dart throwing: equal islands fall on a round sea. One that hits an earlier one is thrown again."""
    import numpy as np
    from scipy.spatial import KDTree  # It is slow to import.

    rng = np.random.default_rng(seed)
    reach = _GRID * math.sqrt(_SEA * count / math.pi)
    centres = np.empty((0, 2))
    while missing := count - len(centres):
        thrown = reach * np.sqrt(rng.random(missing)) * np.exp(1j * math.tau * rng.random(missing))
        centres = np.vstack([centres, np.column_stack([thrown.real, thrown.imag]).round()])
        clashes = KDTree(centres).query_pairs(2 * _GRID + 1, output_type="ndarray")
        centres = np.delete(centres, clashes[:, 1], axis=0)
    step = Fraction(radius) / _GRID
    sites = [
        GivenIsland(f"island {index}", "", x * step, y * step, radius)
        for index, (x, y) in enumerate(centres.astype(int).tolist(), 1)
    ]
    return Chart(sites, seed=seed)
