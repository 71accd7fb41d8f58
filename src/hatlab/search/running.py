"""Starting a search in a worker under a time limit, and resuming from and saving to its `--out` file."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Protocol

from hatlab.core.keys import choose_seed
from hatlab.runtime import outputs, progress
from hatlab.runtime.errors import LimitError, TimeLimitError, whole_number
from hatlab.runtime.files import FilePath, has_content, keeping
from hatlab.runtime.limits import check_time_limit
from hatlab.runtime.workers import WORKERS, isolated
from hatlab.search.findings import Data, SearchOptions
from hatlab.search.results import Bounded, Moment
from hatlab.search.saved import records
from hatlab.search.saved.earlier import Found, SavedBounds, best_of

DEFAULT_SECONDS = 45
ADVICE = "Allow more time with --time-limit"
_OPENING_SECONDS = 5  # however short the limit, there is time to start and to try the simple rules
_PROOF_SECONDS, _SAVED_PROOF_SECONDS = 1, 15


class Solving(Protocol[Found]):
    """A family's answer to `solve`, inside a worker. Its result has `to_record()`, which is what is saved."""

    def run(self, earlier: Found | None) -> Found: ...

    def check(self, out: FilePath) -> SavedBounds[Found]:
        """What holds of the result that is saved there."""

    def script(self, found: Found) -> str:
        """The strategy as a file of Python."""


def seconds_of(time_limit: float | None) -> float:
    check_time_limit(time_limit)
    return time_limit or DEFAULT_SECONDS


def options_of(seed: int | None, workers: int | None, saving: bool) -> SearchOptions:
    threads = 1 if workers is None else whole_number("the number of workers", workers, 1)
    WORKERS.check(threads)
    return SearchOptions(
        choose_seed(0 if seed is None else seed), threads, _SAVED_PROOF_SECONDS if saving else _PROOF_SECONDS
    )


def anytime(job: Callable[[], Found], seconds: float) -> Found:
    """The job's answer, or else its best so far, with the time that it took."""
    started = time.monotonic()
    found: Found = isolated(job, time_limit=seconds, grace=_OPENING_SECONDS, advice=ADVICE)
    if not isinstance(found, Bounded):  # formulas have no history of two numbers
        return found
    end = Moment(time.monotonic() - started, found.least, found.most)
    return replace(found, seconds=round(end.seconds, 3), history=(*found.history, end))


def search_and_save(
    out: FilePath,
    check: Callable[[FilePath], SavedBounds[Found]],
    search: Callable[[Found | None], Found],
    record: Callable[[Found], Data],
) -> Found:
    """`check` says what holds of the file, and `search` goes on from that."""
    found: Found
    stamp, earlier = outputs.stamp(out), _earlier(out, check)
    if (old := earlier.result) and old.optimal and old.upper_checked:
        found = old
    else:
        try:
            found = best_of(search(old), old)
        except (LimitError, KeyboardInterrupt) as error:
            if old is None:
                raise
            was_stopped = old.optimal or isinstance(error, TimeLimitError | KeyboardInterrupt)
            found = replace(old, too_large=None if was_stopped else str(error))
    with keeping(found):
        while True:
            data = record(found)
            with outputs.locked(out):
                if outputs.stamp(out) == stamp:
                    notes = records.write(out, data, keep=bool(earlier.flaw))
                    break
            stamp, earlier = outputs.stamp(out), _earlier(out, check)  # another run has saved here meanwhile
            found = best_of(found, earlier.result)
    if earlier.flaw:
        notes = tuple(f"{note.removesuffix('.')}, as {earlier.flaw}." for note in notes)
    elif earlier.result:
        notes += (f"This takes in the result saved in {out}, and keeps the better of each bound.",)
    return replace(found, notes=(*found.notes, *notes), saved_in=str(out))


def _earlier(out: FilePath, check: Callable[[FilePath], SavedBounds[Found]]) -> SavedBounds[Found]:
    if not has_content(out):
        return SavedBounds()
    progress.step(f"Checking {out}")
    return isolated(partial(check, out))
