"""The answer of `solve` on a room, and what a saved one claims."""

from dataclasses import asdict, dataclass, field
from fractions import Fraction
from typing import ClassVar, Literal, NoReturn

from hatlab.core.results import HIDDEN
from hatlab.render.words import exact_text
from hatlab.rooms.exact.proof import ModelChecker
from hatlab.rooms.family import Rooms
from hatlab.rooms.results import Room
from hatlab.rooms.rules.prison import Prison
from hatlab.rooms.rules.prisoner import Prisoner
from hatlab.rooms.rules.protocol import Protocol
from hatlab.rooms.solve.lower import lower_bound
from hatlab.rooms.solve.tables import ProtocolTable, class_of
from hatlab.rooms.words import room_in_words
from hatlab.runtime.errors import InputError
from hatlab.runtime.files import FilePath
from hatlab.runtime.limits import Limit
from hatlab.search.claims import Claim, Ruling
from hatlab.search.findings import Data
from hatlab.search.results import Bounded, Verdict
from hatlab.search.saved.records import Schema, fraction, record_of

PLAYERS = Limit("prisoners for solve", 2000, "Use compare")
SCHEMA = Schema(Rooms, "hatlab.rooms.solve.schema:SAVED")


@dataclass(frozen=True)
class ProtocolEstimate:
    """A built-in protocol that is proved safe, with its mean in trials that played no part in choosing it."""

    protocol: str
    mean: float
    stderr: float | None
    trials: int
    seed: int

    def __str__(self) -> str:
        return f"{self.protocol} takes about {self.mean:,.1f}"


@dataclass(frozen=True, kw_only=True)
class BestProtocol(Bounded):
    """A protocol that is proved safe has the exact mean `upper`, and no safe one has less than `lower`."""

    kind: ClassVar[Literal["bulb-solution"]] = "bulb-solution"
    derived: ClassVar[tuple[str, ...]] = ("players", "light", "room", "dice", "estimate")
    minimises: ClassVar[bool] = True

    lower: Fraction
    upper: Fraction
    prison: Prison = field(metadata=HIDDEN, repr=False)
    rival: ProtocolEstimate | None = field(default=None, metadata=HIDDEN, repr=False)

    @property
    def players(self) -> int:
        return self.prison.players

    @property
    def light(self) -> str:
        return self.prison.light

    @property
    def room(self) -> Room:
        return Room.of(self.prison)

    @property
    def dice(self) -> bool:
        return True

    @property
    def estimate(self) -> ProtocolEstimate | None:
        """A protocol that seems faster than `upper`, but whose exact mean is out of reach. It is no bound."""
        return self.rival if self.rival and self.rival.mean < self.upper else None

    @property
    def table(self) -> ProtocolTable:
        return ProtocolTable.from_plan(self.plan)

    @property
    def strategy(self) -> type[Prisoner]:
        """The protocol that reaches `upper`."""
        return class_of(self.table, self.prison.switches)

    def to_record(self) -> Data:
        """What `--out` saves."""
        return record_of(self)


def exact_mean(prison: Prison, table: ProtocolTable) -> Fraction | None:
    """By the prover of `check`. `None` if it runs out of steps; `ValueError` if the table is at fault."""
    prover = ModelChecker(Protocol(class_of(table, prison.switches), prison, name="the protocol"))
    safe = prover.safety()[0]
    if safe is False:
        raise ValueError("some order of visits leads to a wrong declaration")
    if not safe:
        return None
    timing = prover.timing()
    if timing.terminates is False:
        raise ValueError("some order of visits leads to where nobody can ever declare")
    return timing.mean_exact


class ProtocolClaim(Claim):
    def __init__(self, record: Data) -> None:
        super().__init__(record, fraction(record["lower"]), fraction(record["upper"]))
        room = {key: record["room"][key] for key in asdict(Room())}
        self.prison = Prison(record["players"], record["light"], **room)
        PLAYERS.check(self.prison.players)

    @property
    def dice(self) -> bool:
        return True

    def subject(self) -> str:
        room = room_in_words(self.prison.players, self.prison.light, Room.of(self.prison))
        return f"the least mean day of a safe protocol, with {room}"

    def check_lower(self) -> Ruling:
        bound, argument = lower_bound(self.prison)
        if self.lower > bound:
            raise ValueError(f"the argument gives only {exact_text(bound)}")
        return True, f"{argument}, worked out again"

    def check_upper(self) -> Ruling:
        mean = exact_mean(self.prison, ProtocolTable.from_plan(self.record["strategy"]))
        if mean is None:
            return None, "the protocol has too many states to check"
        if mean != self.upper:
            raise ValueError(f"the protocol takes {exact_text(mean)} days, not {exact_text(self.upper)}")
        return True, "the protocol is safe under every order of visits, and this is its exact mean"

    def bounded(self) -> None:
        return None


def saved_class(path: FilePath) -> type[Prisoner]:
    return SCHEMA.read(
        path, lambda record: class_of(ProtocolTable.from_plan(record["strategy"]), record["room"]["switches"])
    )


def verify(record: Data) -> Verdict:
    return ProtocolClaim(SCHEMA.checked(record)).verdict()


def no_bundle(record: Data) -> NoReturn:
    raise InputError("--export has no bundle for a light-bulb protocol")
