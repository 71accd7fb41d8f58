"""What a command answers when it is given ranges."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, TypeVar

from hatlab.commands.tables.cells import TableLine, lines_of, notes_on_saving
from hatlab.commands.tables.writing import Math, for_people, write
from hatlab.core.results import Result, plain
from hatlab.render.blocks import Block, Paragraph, Span, Table
from hatlab.runtime import outputs
from hatlab.runtime.errors import FaultError
from hatlab.runtime.files import FilePath

R = TypeVar("R", covariant=True)


@dataclass(frozen=True)
class ResultRow(Generic[R]):
    """The `result` for these `values`, or the `failure`. One that could not be saved has both."""

    values: Mapping[str, int]
    result: R | None
    failure: Exception | None = None

    @property
    def error(self) -> str | None:
        return None if self.failure is None else str(self.failure)

    @property
    def faulted(self) -> bool:
        return isinstance(self.failure, FaultError)

    def to_dict(self) -> dict[str, Any]:
        """Where a value that varied takes the name of a key of the result, that is kept as `result_KEY`."""
        own = plain(self.result) or {}
        if saved_in := getattr(self.result, "saved_in", None):
            own["saved_in"] = saved_in
        if self.failure:
            own["error"] = self.error
        kept = {
            key: value for key, value in own.items() if key not in self.values or self.values[key] != value
        }
        return {**self.values, **{f"result_{k}" if k in self.values else k: v for k, v in kept.items()}}

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            """As with any result, the keys of its JSON are attributes."""
            if name.startswith("_") or "values" not in vars(self):
                raise AttributeError(name)
            if name in self.values:
                return self.values[name]
            if self.result is None:
                raise AttributeError(f"the row with {label(self.values)} has no {name}: {self.error}")
            return getattr(self.result, name)


@dataclass(frozen=True)
class ResultTable(Result, Generic[R]):
    """A row for each combination of the settings that `varied`. All rows share the `seed`.

    It is not `finished` if Ctrl-C or the loss of a cluster ended the work.
    """

    kind: ClassVar[Literal["table"]] = "table"

    command: str
    varied: tuple[str, ...]
    rows: tuple[ResultRow[R], ...]
    seed: int | None
    finished: bool = True
    notes: tuple[str, ...] = ()

    @property
    def refuted(self) -> bool:
        return any(isinstance(row.result, Result) and row.result.refuted for row in self.rows)

    @property
    def faulted(self) -> bool:
        return any(row.faulted for row in self.rows)

    @property
    def _lines(self) -> list[TableLine]:
        return [line for row in self.rows for line in lines_of(row.values, row.result, row.error)]

    @property
    def _remarks(self) -> list[str]:
        """What a reader needs to know of the whole."""
        stopped = "The work was stopped early. Rows that were under way give what they had."
        return [] if self.finished else [stopped]

    def _blocks(self) -> list[Block]:
        sheet = for_people(self._lines, self._remarks)
        rows = [[cell.plain if isinstance(cell, Math) else cell for cell in row] for row in sheet.rows]
        under = "\n".join([*sheet.notes, *self._notes_on_files(), *self.notes])
        drawn = Table(sheet.header, rows, sheet.align)
        return [drawn, Paragraph(Span(under, "quiet"))] if under else [drawn]

    def _notes_on_files(self) -> Iterator[str]:
        if saved := [path for row in self.rows if (path := getattr(row.result, "saved_in", None))]:
            yield f"Each row has its own file: {', '.join(saved[:2])}{', ...' if saved[2:] else '.'}"
        for row in self.rows:
            yield from notes_on_saving(row.result)

    def to_dict(self) -> dict[str, Any]:
        whole = {
            name: plain(getattr(self, name)) for name in ("command", "varied", "seed", "finished", "notes")
        }
        return {"kind": self.kind, **whole, "rows": [row.to_dict() for row in self.rows]}

    def save(self, path: FilePath) -> None:
        """Write it as CSV, Markdown or LaTeX, as the name ends in `.csv`, `.md` or `.tex`."""
        outputs.announce(self._write(path))

    def _write(self, path: FilePath) -> tuple[str, ...]:
        """An unfinished table may lack rows that the earlier one has."""
        return write(path, self._lines, self._remarks, keep=not self.finished)


def label(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={value}" for name, value in values.items())
