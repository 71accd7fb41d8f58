"""A hat game's plans: a table, a lookup, or the name of a construction with its parameters."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, TypeVar

from hatlab.core.strategy import Strategy
from hatlab.games.solve.plans import Form, function_of
from hatlab.hats.rules.game import Game
from hatlab.hats.search.problem import Problem
from hatlab.hats.search.strategies.constructions import CONSTRUCTIONS, Guess, Teams
from hatlab.hats.search.strategies.rows import most_turns
from hatlab.hats.search.strategies.short_rules import SHORT_RULES, shared_sum
from hatlab.hats.search.strategies.table import lookup_plan, lookup_strategy, table_strategy
from hatlab.hats.search.strategies.values import odds_of
from hatlab.runtime.errors import InputError, unknown, whole_number
from hatlab.search.findings import Data
from hatlab.synthesis import python, terms

T = TypeVar("T")

FEW_TURNS = 2_500


def construction_plan(name: str, teams: Teams = (), number: int = 0) -> Data:
    return {"form": "construction", "name": name, "teams": [list(team) for team in teams], "number": number}


IDLE = construction_plan("idle")

FOR_EVERYONE = ("fixed-color", "lone-wearer", "shared-sum")
"""Given no teams, these take everyone as one team, and then no seat plays otherwise than another."""


def teams_of(plan: Data, players: int) -> Teams:
    return plan["teams"] or [range(players)] * (plan["name"] in FOR_EVERYONE)


def strategy_of(plan: Data, game: Game) -> Guess:
    """The function of `me`, for a plan that was made for `game`. Its `fits` refuses an unlike game."""
    guess: Any = function_of(plan, _forms(game))
    guess.__name__ = "the strategy found"
    guess.made_from = guess, plan
    if plan["form"] != "rule":  # a rule plays at any size
        guess.fits = partial(_check_fit, game.replace(weight=None, moves=None, won=None, guess_in=None))
    return guess  # type: ignore[no-any-return]


def plan_behind(function: object) -> Data | None:
    """The plan that `strategy_of` made this very function from. A wrapper may have copied its attributes."""
    made, plan = getattr(function, "made_from", (None, None))
    return plan if made is function else None


def _forms(game: Game) -> dict[str, Form]:
    return {
        "table": table_strategy,
        "lookup": partial(lookup_strategy, palettes=game.colors_per_player),
        "construction": partial(_construction, game=game),
    }


def _construction(plan: Data, game: Game) -> Guess:
    if plan["name"] in SHORT_RULES:
        return python.function_of(rule_of(plan, game), readable=True)
    if plan["name"] not in CONSTRUCTIONS:
        raise unknown("construction", plan["name"], [*CONSTRUCTIONS, *SHORT_RULES])
    return _built(CONSTRUCTIONS[plan["name"]], game.colors_per_player, plan, game)


def _built(build: Callable[[Any, Teams, Any], T], given: object, plan: Data, game: Game) -> T:
    teams = [
        [whole_number("a team's player", player, 0, game.players - 1) for player in team]
        for team in teams_of(plan, game.players)
    ]
    number = whole_number("a construction's number", plan["number"], 0, max(game.players, game.colors))
    try:
        return build(given, teams, plan.get("details", number))
    except (LookupError, TypeError, ValueError, ZeroDivisionError):
        raise InputError(f"the {plan['name']} construction cannot take these teams and this number") from None


def rule_of(plan: Data, game: Game) -> terms.Term | None:
    """The plan in the language of rules, if that can say it."""
    if plan["form"] != "construction":
        return terms.read(plan["rule"]) if plan["form"] == "rule" else None
    if plan["name"] in SHORT_RULES:
        return _built(SHORT_RULES[plan["name"]], game, plan, game)
    everyone, is_plain = range(game.players), game.guesses == len(set(game.colors_per_player)) == 1
    if is_plain and plan == construction_plan("modular-sums", [everyone], 1):
        return shared_sum(game, [everyone[bet :: game.colors] for bet in range(game.colors)], 0)
    return None


def score_plan(problem: Problem, plan: Data) -> tuple[Fraction, int]:
    """What a plan is worth, and its fewest right guesses."""
    if known := score_by_theorem(problem, plan):
        return known
    strategy = Strategy(strategy_of(plan, problem.game), "the strategy")
    return score_strategy(problem, strategy, "table" if plan["form"] == "table" else None)


def score_by_theorem(problem: Problem, plan: Data) -> tuple[Fraction, int] | None:
    """`None` in a small game, where every deal can be played, and wherever no theorem applies."""
    game = problem.game
    if plan["form"] != "construction" or most_turns(game) <= FEW_TURNS:
        return None
    if not (odds := _built(partial(odds_of, plan["name"]), game, plan, game)):
        return None
    paid = sum(
        each * (right if problem.counts_right else game.enough(right, wrong))
        for (right, wrong), each in odds.items()
    )
    value = Fraction(paid, odds.total())
    return Fraction(value == 1) if problem.goal == "sure-win" else value, min(right for right, _ in odds)


def how_scored(problem: Problem, plan: Data) -> str:
    if score_by_theorem(problem, plan):
        return f"the theorem of the {plan['name']} construction was applied to the rules again"
    return "the strategy was scored again over every deal"


def score_strategy(problem: Problem, strategy: Strategy, method: str | None = None) -> tuple[Fraction, int]:
    from hatlab.hats.scoring.exact import score

    scored = score(problem.game, strategy, method)
    value = scored.expected_right if problem.counts_right else scored.win
    return Fraction(value == 1) if problem.goal == "sure-win" else value, scored.fewest_right


def is_same_rule(plan: Data) -> bool:
    if plan["form"] == "construction":
        return not plan["teams"] and plan["name"] in (*FOR_EVERYONE, "counted-wait")
    return bool(plan["form"] == "table" and plan["same_rule"])


def lifted(plan: Data, team: Sequence[int], players: int) -> Data:
    """A team's plan for a graph game, in a larger one whose other players name colour 0."""
    if plan["form"] == "construction":
        return plan | {"teams": [[team[seat] for seat in seats] for seats in plan["teams"]]}
    looks: list[list[int]] = [[] for _ in range(players)]
    guesses = [[0] for _ in range(players)]
    for player, seen, own in zip(team, plan["looks"], plan["guesses"], strict=True):
        looks[player], guesses[player] = [team[seat] for seat in seen], own
    return lookup_plan(looks, guesses)


def _check_fit(made_for: Game, game: Game) -> None:
    """A plan can be played in any game whose players have the same kind of views."""
    if not isinstance(game, Game):
        raise InputError("this strategy is for a hat game")
    for key in ("players", "colors", "colors_per_player", "turns", "hands"):
        if (saved := getattr(made_for, key)) != (given := getattr(game, key)):
            hint = {"players": f". Try -n {saved}", "colors": f". Try -k {saved}"}.get(key, "")
            raise InputError(f"this strategy is for a game with {key} = {saved}, not {given}{hint}")
    if made_for.sight != game.sight:
        for player in range(game.players):
            if (saved := made_for.seen_by(player)) != game.seen_by(player):
                raise InputError(f"this strategy is for a game where player {player} sees {list(saved)}")
