"""The annealer's scoring of protocols, beside the same steps in C. It needs a C compiler, `cc`."""

import math
import random
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import numba
import numpy as np

from benchmarks.measure import print_table
from hatlab.rooms.rules.prison import Prison
from hatlab.rooms.solve.annealing import TableAnnealer
from hatlab.rooms.solve.designs import Design
from hatlab.rooms.solve.loop import (
    MOST_STATES,
    MOST_SWEEPS,
    Array,
    Scratch,
    Shape,
    mean_of,
    mutate,
    scratch_for,
)

CANDIDATES, REPEATS = 5000, 3


@numba.njit
def mutate_all(tables: Array, shape: Shape, scratch: Scratch) -> None:
    mean_of(tables[0], shape, scratch, MOST_STATES, MOST_SWEEPS)
    for table in tables:
        mutate(table, shape, scratch.used)


@numba.njit
def score_all(tables: Array, shape: Shape, scratch: Scratch) -> float:
    total = 0.0
    for table in tables:
        mean = mean_of(table, shape, scratch, MOST_STATES, MOST_SWEEPS)[0]
        total += mean if mean < math.inf else 0
    return total


def annealed(players: int) -> Design:
    """A table like those on which the search spends its time."""
    annealer = TableAnnealer(Prison(players), [], random.Random(0), 1)
    for _ in zip(range(20), annealer.batches(), strict=False):
        pass
    assert annealer.best
    return annealer.best.design


def row(players: int, folder: Path) -> list[object]:
    shape, table, _ = annealed(players)
    tables, scratch = np.repeat(table[None], CANDIDATES, axis=0), scratch_for(shape, len(table))
    mutate_all(tables, shape, scratch)
    tables.tofile(folder / "tables")
    sizes = {"N": players, "TAGS": shape.tags, "HOLDINGS": shape.holdings, "PHASES": len(table)}
    options = ["-O3", "-march=native", *(f"-D{name}={size}" for name, size in sizes.items())]
    subprocess.run(["cc", *options, "-o", folder / "peer", Path(__file__).with_suffix(".c")], check=True)
    score_all(tables[:1], shape, scratch)
    ours = theirs = 0.0
    for _ in range(REPEATS):  # in turns, so that a busy machine slows both alike
        output = subprocess.check_output([folder / "peer", folder / "tables", str(CANDIDATES)])
        total, seconds = map(float, output.split())
        started = time.process_time()
        assert math.isclose(score_all(tables, shape, scratch), total, rel_tol=1e-6)
        ours = max(ours, CANDIDATES / (time.process_time() - started))
        theirs = max(theirs, CANDIDATES / seconds)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return [players, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.2f}", megabytes]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = [row(players, Path(folder)) for players in (4, 5, 7)]
    print_table("Candidates a CPU second", ["prisoners", "hatlab", "C", "ratio", "peak MB"], rows)


if __name__ == "__main__":
    main()
