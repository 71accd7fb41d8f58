"""A protocol as a table: a finite-state controller, whose rules change with the stage of the calendar."""

import textwrap
import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from hatlab.rooms.rules.prisoner import Prisoner
from hatlab.runtime.usercode import remember_source
from hatlab.search.findings import Data

FORMAT = 1

Rules = dict[tuple[int, int], tuple[int, int] | None]
"""From a memory and a light to those that the visitor leaves, or to `None` for a declaration."""

_METHODS = """
    memory: int = 0

    def start(self, index, players):
        if players != {players}:
            raise ValueError("this protocol needs -n {players}")
        self.memory = STARTS[index]

    def visit(self, light, day, players):
        rules = RULES[{stage}]
        move = rules.get((self.memory, light), (self.memory, light))
        if move is None:
            return DECLARE
        self.memory, light = move
        return light
"""


class TableStage(NamedTuple):
    """Where there is no rule, the visitor changes nothing."""

    days: int
    rules: Rules


class ProtocolTable(NamedTuple):
    """`starts` has each prisoner's first memory. The last `period` days of the stages repeat for ever."""

    starts: tuple[int, ...]
    stages: tuple[TableStage, ...]
    period: int = 1

    @property
    def opening(self) -> int:
        return sum(stage.days for stage in self.stages) - self.period

    @property
    def memories(self) -> int:
        moves = (move for stage in self.stages for move in stage.rules.values() if move)
        return 1 + max([*self.starts, *(memory for memory, _ in moves)])

    def move(self, stage: int, memory: int, light: int) -> tuple[int, int] | None:
        return self.stages[stage].rules.get((memory, light), (memory, light))

    def spans(self) -> list[tuple[int, int]]:
        """The first and the last day of each stage."""
        spans = [(0, 0)]
        for stage in self.stages:
            spans.append((spans[-1][1] + 1, spans[-1][1] + stage.days))
        return spans[1:]

    def when(self, stage: int) -> str:
        """`On day 1`, `From day 5 on`."""
        first, last = self.spans()[stage]
        if first > self.opening and self.period == 1:
            return f"From day {first} on" if self.opening else "On any day"
        days = f"On day {first}" if first == last else f"On days {first} to {last}"
        return days + f", and again every {self.period} days" * (first > self.opening)

    def as_plan(self) -> Data:
        stages = [
            {"days": days, "rules": [[*found, *(move or ())] for found, move in sorted(rules.items())]}
            for days, rules in self.stages
        ]
        return {"form": "table", "starts": [*self.starts], "stages": stages, "period": self.period}

    @classmethod
    def from_plan(cls, plan: Data) -> Self:
        stages = (
            TableStage(each["days"], {tuple(rule[:2]): tuple(rule[2:]) or None for rule in each["rules"]})
            for each in plan["stages"]
        )
        return cls(tuple(plan["starts"]), tuple(stages), plan["period"])


def source_of(table: ProtocolTable, switches: int, names: Mapping[int, str] | None = None) -> str:
    """The class, in Python. All that comes from the table is numbers."""

    def pair(memory: int, light: int) -> str:
        return f"({memory:d}, {bool(light) if switches == 1 and light < 2 else int(light)})"

    lines = [f"from hatlab import DECLARE, {'Calendar, ' * (len(table.stages) > 1)}Prisoner", ""]
    lines += [f"# Memory {memory}: {name}." for memory, name in (names or {}).items()]
    lines += [
        "# A rule takes the memory and the light that is found to those that are left, or to None, which",
        "# is a declaration. Where there is no rule, the visitor changes nothing.",
        "RULES = (",
    ]
    for number, stage in enumerate(table.stages):
        lines += [f"    {{  # {table.when(number)}."]
        lines += [f"        {pair(*at)}: {to and pair(*to)}," for at, to in sorted(stage.rules.items())]
        lines += ["    },"]
    lines += [")", *_listed("STARTS", table.starts)]
    calendar, stage_now = [], "0"
    if table.stages[1:]:
        lines += _listed("LAST_DAYS", [last for _, last in table.spans()])
        calendar = [f"    calendar = Calendar(opening={table.opening:d}, period={table.period:d})"]
        stage_now = "sum(self.calendar.fold(day) > last for last in LAST_DAYS)"
    lines += ["", "", "class Found(Prisoner):", *calendar]
    return "\n".join(lines) + _METHODS.format(players=len(table.starts), stage=stage_now)


def _listed(name: str, numbers: Sequence[int]) -> list[str]:
    return textwrap.wrap(f"{name} = {tuple(map(int, numbers))}", 100, subsequent_indent="    ")


def class_of(table: ProtocolTable, switches: int) -> type[Prisoner]:
    """It is made from the source, so the code that is proved is the code that is written out."""
    source = source_of(table, switches)
    filename = f"<table {zlib.crc32(source.encode()):08x}>"
    remember_source(filename, source.splitlines(keepends=True))
    names: Data = {"__name__": "_hatlab_table"}
    exec(compile(source, filename, "exec", dont_inherit=True), names)
    found: type[Prisoner] = names["Found"]
    return found
