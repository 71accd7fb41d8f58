"""A construction or a rule is a function, which is at the end of this file. It sees only `me`."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from hatlab.hats.search.bundle.parts.rules import FORMS, HatRules, Strategy, idle_move
from hatlab.search.bundle.parts.verdict import Unchecked

CONSTRUCTIONS: dict[str, Callable[..., Any]] = {}
RULES: list[tuple[Any, Callable[[Any], Any]]] = []  # each with the plan that it was written from


def from_function(rules: HatRules, plan: Any) -> Strategy:
    if plan.get("name") == "idle":
        return lambda view: idle_move(rules, view)
    if plan.get("name") in CONSTRUCTIONS:
        teams, details = plan["teams"] or [rules.seats], plan.get("details", plan["number"])
        guess = CONSTRUCTIONS[plan["name"]](rules.palettes, teams, details)
    elif not (guess := next((rule for source, rule in RULES if source == plan), None)):
        raise Unchecked("this program does not have the function for that strategy")

    def move_at(view: Any) -> Any:
        player, sees, hands, history = view
        heard = {other: None for other in rules.seats if other != player and rules.turns == "rounds"}
        me = SimpleNamespace(
            index=player,
            players=rules.players,
            colors=rules.palettes[player],
            sees=dict(zip(rules.sight[player], sees, strict=True)),
            heard=heard | dict(pair for turn in history for pair in turn),
            round=len(history) + 1 if rules.turns == "rounds" else 1,
            hands=hands,
            game=SimpleNamespace(
                may_pass=rules.may_pass,
                guesses_per_player=rules.guesses_per_player,
                moves=lambda me: rules.own_moves[view],
            ),
        )
        return guess(me)

    return move_at


FORMS.update(construction=from_function, rule=from_function)
