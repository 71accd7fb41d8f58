"""The shape of a saved story, in format 1."""

from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, JsonValue, Tag, TypeAdapter

from hatlab.search.saved.schema import (
    ByCases,
    ByCeiling,
    ByDuality,
    ByProof,
    BySolver,
    Envelope,
    Exact,
    FromList,
    NamedPlan,
    OverDice,
    Pair,
    RulePlan,
    StrictModel,
    Whole,
)

History = list[Annotated[tuple[str, JsonValue], FromList]]
Children = Annotated[list[Whole], Field(min_length=1)]


class SavedRange(StrictModel):
    range: Annotated[tuple[int, int, int], FromList]


Options = list[JsonValue] | SavedRange
Odds = list[Annotated[int, Field(gt=0)]]
_BY_FIRST_ITEM = Discriminator(
    lambda node: str(node[0]) if isinstance(node, list) and node else None,
    custom_error_type="node",
    custom_error_message="a node is a list that begins with score, chance, enemy or ask",
)
Node = Annotated[
    Annotated[tuple[str, Exact], FromList, Tag("score")]
    | Annotated[tuple[str, Children, Odds], FromList, Tag("chance")]
    | Annotated[tuple[str, Children], FromList, Tag("enemy")]
    | Annotated[tuple[str, Whole, Children], FromList, Tag("ask")],
    _BY_FIRST_ITEM,
]


class SavedTree(StrictModel):
    views: list[Annotated[tuple[int | str, History, str, Options], FromList]]
    nodes: Annotated[list[Node], Field(min_length=1)]


class TablePlan(StrictModel):
    form: Literal["table"]
    same_rule: bool = False
    rows: list[Annotated[tuple[int | str, History, str, Options, Whole], FromList]]


Branch = Annotated[tuple[History, str, Options | None, JsonValue, Whole | None], FromList]


class Decisions(StrictModel):
    form: Literal["decisions"]
    player: int | str
    forks: Annotated[list[list[Branch]], Field(min_length=1)]


Ends = list[Annotated[tuple[Exact, Exact], FromList]]
Onward = list[Annotated[tuple[Whole, Whole, Exact], FromList]]


class SavedModel(StrictModel):
    observations: list[Annotated[tuple[History, str, Options | None], FromList]]
    menus: list[list[JsonValue]]
    patterns: list[list[Whole]]
    states: list[Annotated[tuple[Whole, Whole, list[Whole]], FromList]]
    outcomes: list[Annotated[tuple[Ends, Onward], FromList]]
    start: Whole


class Part(StrictModel):
    only: list[JsonValue]
    most: Exact


class SavedStates(StrictModel):
    """The graph may be packed as text, so its shape is checked when it is read."""

    player: int | str
    hostile: bool
    part: Part | None
    graph: str | dict[str, Any]


class ByLostBeliefs(StrictModel):
    kind: Literal["lost-beliefs"]
    target: Exact
    beliefs: list[Children]


class ByOdds(StrictModel):
    kind: Literal["odds"]
    beliefs: list[list[Annotated[tuple[Whole, Annotated[str, Field(pattern="^[1-9][0-9]*$")]], FromList]]]


Step = Annotated[list[Whole], Field(min_length=2, max_length=2)]
Steps = Annotated[list[Step], Field(min_length=1)]
State = Annotated[
    Annotated[tuple[str, Exact], FromList, Tag("score")]
    | Annotated[tuple[str, Steps, Odds], FromList, Tag("chance")]
    | Annotated[tuple[str, Steps], FromList, Tag("enemy")]
    | Annotated[tuple[str, Steps, Step], FromList, Tag("ask")],
    _BY_FIRST_ITEM,
]


class SavedGraph(StrictModel):
    players: list[int | str]
    questions: list[Annotated[tuple[str, Options], FromList]]
    news: list[list[Annotated[tuple[int | str, History], FromList]]]
    states: list[State]
    start: Step


class Runs(StrictModel):
    model: Literal["runs"]
    level: Exact
    runs: list[list[Whole]]
    symmetries: list[list[Step]]


class ByOccupancy(StrictModel):
    kind: Literal["occupancy"]
    exact_from: Whole


class OddsPlan(StrictModel):
    form: Literal["odds"]
    same_rule: bool
    rows: list[Annotated[tuple[int | str, History, str, Options, list[Pair]], FromList]]


class FirstOption(StrictModel):
    form: Literal["first-option"]


class ByRelaxation(StrictModel):
    kind: Literal["relaxation"]


class Clauses(StrictModel):
    model: Literal["perfect", "shares"]


class Responses(StrictModel):
    model: Literal["losses", "gains", "all-seeing"]
    order: list[int]


Evidence = (
    ByCeiling
    | ByRelaxation
    | BySolver
    | ByDuality[Clauses]
    | ByProof[Clauses | Runs]
    | ByOccupancy
    | ByCases[Responses]
    | ByLostBeliefs
    | ByOdds
)


Plan = Annotated[
    TablePlan | OddsPlan | Decisions | FirstOption | RulePlan | NamedPlan, Field(discriminator="form")
]


class SolvedStory(Envelope):
    kind: Literal["story-solution"]
    lower: Exact | None
    upper: Exact | None
    scored: bool
    same_rule: bool = False
    tree: SavedTree | None
    states: SavedStates | None = None
    graph: SavedGraph | None = None
    strategy: Plan
    evidence: Annotated[Evidence | OverDice[Evidence], Field(discriminator="kind")]


GRAPH: TypeAdapter[Any] = TypeAdapter(SavedModel)
PLAN: TypeAdapter[Any] = TypeAdapter(Plan)
SAVED: TypeAdapter[Any] = TypeAdapter(Annotated[SolvedStory, Field(discriminator="kind")])
