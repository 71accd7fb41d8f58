"""The rules of a hat game, the question that an upper bound answers, and the scoring of a strategy.

A view is (player, hats seen, hands, history), and a turn is pairs (player, move). A strategy is a function of
a view, and so can use nothing else.
"""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from hatlab.search.bundle.parts.verdict import Unchecked, bound_by, frozen, require

Hats = tuple[int, ...]
History = tuple[tuple[tuple[int, Any], ...], ...]

TOO_MANY = "the deals are too many for this program to play one by one"
MOST_HATS = 30_000_000  # in all the deals that are listed; raise it if you can wait
DEFAULT_RULES: dict[str, Any] = {
    "kind": "hats", "players": None, "colors": 2, "colors_per_player": None, "weights": None, "supply": None,
    "at_least": None, "hands": None, "sight": "all", "turns": "together", "rounds": None, "passing": False,
    "guesses": 1, "min_right": 1, "max_right": None, "max_wrong": None,
}  # fmt: skip

Strategy = Callable[[Any], Any]
FORMS: dict[str, Callable[["HatRules", Any], Strategy]] = {}
SHORT_CUTS: dict[str, Callable[["HatRules", Any], dict[str, Fraction]]] = {}  # for constructions, by name


class HatRules:
    def __init__(self, keys: Any, tables: Any, same_rule: bool = False) -> None:
        require(keys.keys() <= DEFAULT_RULES.keys(), "the rules have a key that this program does not know")
        require(tables.keys() <= {"weight", "moves", "guess_in", "won"}, "the rules have an unknown function")
        self.keys, self.tables, self.same_rule = DEFAULT_RULES | keys, tables, same_rule
        keys = self.keys
        self.players: int = keys["players"]
        self.seats = range(self.players)
        colors = keys["colors"] if isinstance(keys["colors"], int) else len(keys["colors"])
        self.palettes: list[int] = keys["colors_per_player"] or [colors] * self.players
        self.weights = [Fraction(each) for each in keys["weights"] or [1] * colors]
        self.turns, guesses = keys["turns"], keys["guesses"]
        self.guesses_per_player: list[int] = [guesses] * self.players if isinstance(guesses, int) else guesses
        self.one_guess = set(self.guesses_per_player) == {1}
        self.rounds = (keys["rounds"] or self.players) if self.turns == "rounds" else 1
        self.may_pass = keys["passing"] or self.turns == "rounds"
        self.at_once = self.turns != "in-order" and self.rounds == 1
        self.min_right: int = keys["min_right"]
        self.max_right: int = self.players if keys["max_right"] is None else keys["max_right"]
        self.max_wrong: int = self.players if keys["max_wrong"] is None else keys["max_wrong"]
        require(self.turns in ("together", "in-order", "rounds"), "the turns are damaged")
        require(len(self.guesses_per_player) == self.players, "the guesses do not fit")
        require(min(self.guesses_per_player) > 0, "a player has no guess")
        require(len(self.palettes) == self.players and max(self.palettes) == colors, "the colours do not fit")
        require(len(self.weights) == colors and min(self.weights) >= 0, "the weights do not fit")
        self.own_moves = {frozen(row[:4]): frozen(row[4]) for row in tables.get("moves", ())}
        self.named = {frozen(move): colors for move, colors in tables.get("guess_in", ())}
        self.columns = frozen(tables["won"]["moves"]) if "won" in tables else ()
        # Whether nothing but the weights bears on a hat, and nothing but sight tells of it.
        self.independent = "weight" not in tables and all(
            keys[key] is None for key in ("supply", "at_least", "hands")
        )
        self.plain = self.independent and not tables
        self.fair = self.plain and len(set(self.weights)) == 1
        self.all_must_be_right = self.min_right == self.players or (self.max_wrong == 0 and not self.may_pass)

    @cached_property
    def sight(self) -> list[list[int]]:
        n, sight = self.players, self.keys["sight"]
        if sight == "all":
            return [[q for q in self.seats if q != p] for p in self.seats]
        if sight == "line":
            return [list(range(p + 1, n)) for p in self.seats]
        if sight == "cycle":
            return [sorted({(p - 1) % n, (p + 1) % n} - {p}) for p in self.seats]
        fits = all(q in self.seats and q != p for p, seen in enumerate(sight) for q in seen)
        require(fits and len(sight) == n, "a player sees their own hat, or one that is not there")
        return [sorted(set(seen)) for seen in sight]

    def is_too_large(self) -> bool:
        return math.prod(self.palettes) * self.players > MOST_HATS

    def deals(self) -> Iterator[tuple[Hats, Fraction | int]]:
        """Those that can occur, with their relative odds."""
        if self.is_too_large():
            raise Unchecked(TOO_MANY)
        supply, at_least = self.keys["supply"], self.keys["at_least"] or ()
        for number, hats in enumerate(itertools.product(*map(range, self.palettes))):
            worn = Counter(hats)
            odds: Fraction | int = Fraction(self.tables["weight"][number]) if "weight" in self.tables else 1
            require(odds >= 0, "a deal has negative odds")
            for color, count in worn.items() if supply or self.keys["weights"] else ():
                odds *= math.perm(supply[color], count) if supply else self.weights[color] ** count
            if odds and all(worn[color] >= least for color, least in enumerate(at_least)):
                yield hats, odds

    def speakers(self, history: History) -> list[int]:
        """Who is asked next: nobody, once the game is over."""
        if self.turns == "in-order":
            return list(self.seats[len(history) : len(history) + 1])
        spoken = {player for turn in history for player, _ in turn}
        return [p for p in self.seats if p not in spoken] if len(history) < self.rounds else []

    def after(self, history: History, turn: Any) -> History:
        """In rounds a pass is silence, and that player is asked again."""
        return (*history, tuple((p, move) for p, move in turn if move is not None or self.turns != "rounds"))

    def view(self, player: int, hats: Hats, history: History) -> Any:
        raised = self.keys["hands"]
        hands = () if raised is None else tuple(any(hats[q] == raised for q in seen) for seen in self.sight)
        return player, tuple([hats[q] for q in self.sight[player]]), hands, history

    def as_seen(self, view: Any) -> Any:
        """Under one rule for all, each player counts the seats from their own."""
        if not self.same_rule:
            return view
        player, sees, hands, history = view

        def turned(pairs: Any) -> Any:
            return tuple(sorted(((seat - player) % self.players, each) for seat, each in pairs))

        seen = tuple(hat for _, hat in turned(zip(self.sight[player], sees, strict=True)))
        return 0, seen, hands[player:] + hands[:player], tuple(map(turned, history))

    def moves(self, view: Any) -> list[Any]:
        """The legal moves, with any pass last."""
        colors = range(self.palettes[view[0]])
        moves: list[Any] = list(self.own_moves[view] if "moves" in self.tables else colors)
        if not self.one_guess and "moves" not in self.tables:
            sizes = range(1, min(self.guesses_per_player[view[0]], len(colors)) + 1)
            moves = [frozenset(some) for size in sizes for some in itertools.combinations(colors, size)]
        return moves + [None] * (self.may_pass and None not in moves)

    def is_legal(self, view: Any, move: Any) -> bool:
        """The sets of colours may be too many to list."""
        if self.one_guess or "moves" in self.tables or not isinstance(move, frozenset):
            return self.may_pass if move is None and not self.own_moves else move in self.moves(view)
        return 0 < len(move) <= self.guesses_per_player[view[0]] and move <= {*range(self.palettes[view[0]])}

    def is_right(self, move: Any, hat: int) -> bool | None:
        """`None` if the move is no guess."""
        if "guess_in" in self.tables:
            return None if move is None or self.named[move] is None else hat in self.named[move]
        return None if move is None else hat in move if isinstance(move, frozenset) else hat == move

    def is_enough(self, right: int, wrong: int) -> bool:
        return self.min_right <= right <= self.max_right and wrong <= self.max_wrong

    def outcome(self, hats: Hats, history: History) -> tuple[bool, list[bool | None]]:
        """Whether the team has won, and who is right."""
        made = dict(pair for turn in history for pair in turn)
        right = [self.is_right(made.get(p), hats[p]) for p in self.seats]
        if "won" not in self.tables:
            return self.is_enough(right.count(True), right.count(False)), right
        deal = play = 0
        for p in self.seats:
            deal = deal * self.palettes[p] + hats[p]
            play = play * len(self.columns[p]) + self.columns[p].index(made.get(p))
        return self.tables["won"]["deals"][deal][play] == "1", right

    def is_graph_game(self) -> bool:
        """Whether all guess at once, any right guess wins, and every deal can occur."""
        any_right = self.min_right == 1 and self.max_right >= self.players <= self.max_wrong + 1
        simple = self.plain and self.at_once and not self.same_rule
        return any_right and simple and all(self.weights)


def graph_rules(sight: list[list[int]], palettes: list[int], guesses: int | list[int] = 1) -> HatRules:
    keys = {"players": len(sight), "colors": max(palettes), "colors_per_player": palettes, "sight": sight}
    return HatRules(keys | {"guesses": guesses}, {})


def among(rules: HatRules, team: list[int]) -> HatRules:
    """The graph game of these players alone."""
    sight = [[team.index(q) for q in rules.sight[p] if q in team] for p in team]
    return graph_rules(sight, [rules.palettes[p] for p in team], [rules.guesses_per_player[p] for p in team])


def smallest_whole(odds: list[Any]) -> list[int]:
    scale = math.lcm(*(each.denominator for each in odds))
    common = math.gcd(*(int(each * scale) for each in odds))
    return [int(each * scale) // common for each in odds]


class CheckedQuestion:
    """How much can a strategy be worth? The goal is `win`, `expected-right`, or `sure-win`, which is worth 1
    only if every deal is won."""

    sure = 0

    def __init__(self, rules: HatRules, goal: str) -> None:
        self.rules, self.goal = rules, goal
        self.ceiling = rules.players if goal == "expected-right" else 1
        self.options: dict[Hashable, int] = {}
        self.moves: dict[Hashable, list[Any]] = {}

    @cached_property
    def odds(self) -> dict[Hats, int]:
        deals = dict(self.rules.deals())
        return dict(zip(deals, smallest_whole(list(deals.values())), strict=True))

    @cached_property
    def total(self) -> int:
        """Every deal's chance is a whole number over this."""
        if self.rules.independent:
            return math.prod(sum(smallest_whole(self.rules.weights[:size])) for size in self.rules.palettes)
        return sum(self.odds.values())

    @cached_property
    def shares(self) -> Any:
        return SHARES[0](self)

    def count_options(self, view: Any) -> int:
        if self.rules.same_rule:  # the seat that first meets a view lists its moves
            require(self.shares, "no deal can occur")
        if view not in self.moves:
            self.moves[view] = self.rules.moves(view)
        return self.options.setdefault(view, len(self.moves[view]))

    def rounded_down(self, bound: Fraction) -> Fraction | bool:
        if self.goal == "sure-win":
            return bound >= 1
        return Fraction(math.floor(bound * self.total), self.total) if self.rules.independent else bound


SHARES: list[Any] = []  # filled by the part that unfolds a game, where the evidence needs it


def rule_out(rules: HatRules, evidence: Any) -> None:
    require(
        bound_by(CheckedQuestion(rules, "sure-win"), evidence) < 1, "the evidence leaves a sure win possible"
    )


def idle_move(rules: HatRules, view: Any) -> Any:
    """A pass, or else the first legal move. Under one rule for all, a game's own moves go by spelling."""
    if rules.may_pass:
        return None
    moves = rules.moves(view)
    return (
        min(moves, key=lambda move: repr(thawed(move))) if rules.same_rule and rules.own_moves else moves[0]
    )


def thawed(move: Any) -> Any:
    if isinstance(move, frozenset):
        return {"set": sorted(map(thawed, move), key=repr)}
    return [*map(thawed, move)] if isinstance(move, tuple) else move


def from_table(rules: HatRules, plan: Any) -> Strategy:
    seated = HatRules(rules.keys, rules.tables, plan["same_rule"])
    table = {frozen(row[:4]): frozen(row[4]) for row in plan["rows"]}
    return lambda view: table[seen] if (seen := seated.as_seen(view)) in table else idle_move(seated, view)


def from_lookup(rules: HatRules, plan: Any) -> Strategy:
    def guess(view: Any) -> Any:
        sees, place = dict(zip(rules.sight[view[0]], view[1], strict=True)), 0
        for other in plan["looks"][view[0]]:
            require(other in sees, f"player {view[0]} looks at a hat that they cannot see")
            place = place * rules.palettes[other] + sees[other]
        named = plan["guesses"][view[0]][place]
        return frozenset(named) if isinstance(named, list) else named

    return guess


FORMS.update(table=from_table, lookup=from_lookup)


def legal_strategy(rules: HatRules, plan: Any) -> Strategy:
    if plan["form"] not in FORMS:
        raise Unchecked(f"this program cannot play a strategy of the form {plan['form']!r}")
    strategy = FORMS[plan["form"]](rules, plan)

    @lru_cache(1_000_000)
    def move_at(view: Any) -> Any:
        move = strategy(view)
        if isinstance(move, int) and not (rules.one_guess or rules.own_moves):
            move = frozenset([move])
        require(rules.is_legal(view, move), f"player {view[0]} makes the illegal move {move!r}")
        return move

    return move_at


def score(rules: HatRules, plan: Any) -> dict[str, Fraction]:
    """What the strategy is worth by each objective, from playing every deal."""
    if rules.is_too_large() and plan.get("name") in SHORT_CUTS:
        return SHORT_CUTS[plan["name"]](rules, plan)
    move_at, one_rule = legal_strategy(rules, plan), dict[Any, Any]()
    total = wins = rights = Fraction(0)
    fewest = rules.players
    for hats, odds in rules.deals():
        history: History = ()
        while speakers := rules.speakers(history):
            views = [rules.view(player, hats, history) for player in speakers]
            for view in views if rules.same_rule else ():
                usual = one_rule.setdefault(rules.as_seen(view), move_at(view))
                require(usual == move_at(view), "the strategy is not one rule for all")
            history = rules.after(history, zip(speakers, map(move_at, views), strict=True))
        won, right = rules.outcome(hats, history)
        total, wins, rights = total + odds, wins + odds * won, rights + odds * right.count(True)
        fewest = min(fewest, right.count(True))
    return {"win": wins / total, "expected-right": rights / total, "fewest-right": Fraction(fewest)}
