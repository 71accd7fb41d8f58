"""Who can work out what, when, and why?"""

from typing import TYPE_CHECKING, Annotated

from hatlab.commands import options as o
from hatlab.commands.declaring import Option, command
from hatlab.commands.dispatch import ask
from hatlab.commands.tables.running import tabulated

if TYPE_CHECKING:
    from hatlab.reasoning.results import DealSurvey, Deduction, DialogueAnswer


@command("deduce", draws=True)
@tabulated
def deduce(
    puzzle: o.Puzzle,
    *,
    hats: o.Hats = None,
    players: o.Players = None,
    colors: o.Colors = None,
    params: o.Params = None,
    why: Annotated[bool, Option("Unfold every reason to the end.")] = False,
    depth: Annotated[int | None, Option("Unfold the reasons to N levels.", "N", of_question=True)] = None,
    player: Annotated[int | None, Option("Explain only this player.", "P")] = None,
    round: Annotated[int | None, Option("Explain only this round.", "R")] = None,
    time_limit: o.TimeLimit = None,
) -> "Deduction | DealSurvey | DialogueAnswer":
    """Who can work out what, when, and why?

    Perfect logicians play one deal of a hat game or, without `hats`, all of them; or a dialogue is followed
    through. Each conclusion comes with its grounds.
    """
    return ask(deduce, locals(), "Allow more time, or try a smaller size")
