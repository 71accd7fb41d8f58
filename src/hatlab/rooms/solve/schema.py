"""The shape of a saved protocol, in format 1."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, TypeAdapter, model_validator

from hatlab.search.saved.schema import ByTheorem, Envelope, Exact, StrictModel

Small = Annotated[int, Field(ge=0, le=10**6)]
Days = Annotated[int, Field(ge=1, le=10**6)]


class SavedStage(StrictModel):
    """A rule is a memory and a light, and then those that are left, unless the visitor declares."""

    days: Days
    rules: list[list[Small]]


class SavedTable(StrictModel):
    form: Literal["table"]
    starts: Annotated[list[Small], Field(min_length=1)]
    stages: Annotated[list[SavedStage], Field(min_length=1)]
    period: Days

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if any(len(rule) not in (2, 4) for stage in self.stages for rule in stage.rules):
            raise ValueError("a rule must have 2 numbers or 4")
        if self.period > sum(stage.days for stage in self.stages):
            raise ValueError("the period is longer than all the stages")
        return self


class SavedRoom(StrictModel):
    switches: int
    flips: int | None
    clock: bool


class SavedProtocol(Envelope):
    kind: Literal["bulb-solution"]
    lower: Exact
    upper: Exact
    players: int
    light: str
    room: SavedRoom
    strategy: SavedTable
    evidence: ByTheorem


SAVED: TypeAdapter[Any] = TypeAdapter(Annotated[SavedProtocol, Field(discriminator="kind")])
