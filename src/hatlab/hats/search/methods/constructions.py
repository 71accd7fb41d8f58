"""Proposing known constructions, such as Hamming codes and modular sums, for the cliques of the sight graph.

A proposal need not be good, because it counts only once it has been scored. `strategies/constructions` and
`strategies/short_rules` have the strategies themselves.
"""

import math
import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction

from hatlab.core.needs import Needs
from hatlab.core.strategy import Strategy
from hatlab.hats.rules.game import COUNTS, ODDS, SEATS, TURNS, Game
from hatlab.hats.search.problem import all_see_all, bearable_wrong, needed_right, palette_odds
from hatlab.hats.search.question import HatQuestion
from hatlab.hats.search.strategies.constructions import Teams
from hatlab.hats.search.strategies.plans import (
    FOR_EVERYONE,
    IDLE,
    construction_plan,
    is_same_rule,
    strategy_of,
)
from hatlab.hats.search.strategies.rows import NotOneRule, most_turns, table_of
from hatlab.hats.search.strategies.table import lookup_plan, table_plan
from hatlab.hats.search.teams import chain, cliques, friends, some_clique
from hatlab.search.findings import Candidate, Data, Findings, SearchState

Proposals = Iterator[tuple[str, Teams, int]]
"""Each is the name of a construction, its teams, and its number, such as a colour."""

_CONSTRUCTIONS = Needs("a construction", *SEATS, *TURNS, *COUNTS, *ODDS, "hands")
_BITS_QUICK_TO_SCORE = 5
_MOST_TURNS_TO_TABLE = 12_000


def run(question: HatQuestion, state: SearchState) -> Findings:
    if question.meets(_CONSTRUCTIONS):
        yield from _candidates(question, cliques(question.game), _MOST_TURNS_TO_TABLE)
    if question.goal != "sure-win" and not state.lower.value:
        yield _idle(question)


def simple(question: HatQuestion, most_turns_to_table: int) -> Iterator[Candidate]:
    """The constructions that can be proposed without listing the cliques of the sight graph."""
    if question.meets(_CONSTRUCTIONS):
        yield from _candidates(question, [some_clique(question.game)], most_turns_to_table)
    if question.goal != "sure-win":
        yield _idle(question)


def _idle(question: HatQuestion) -> Candidate:
    return Candidate(table_plan([], same_rule=True) if question.same_rule else IDLE, "the idle construction")


def _candidates(question: HatQuestion, found: Teams, most_to_table: int) -> Iterator[Candidate]:
    game, proposers = question.game, (_by_speaking, _by_codes, _by_sums, _by_luck, _by_sharing)
    for name, teams, number in (each for propose in proposers for each in propose(question, found)):
        plan = construction_plan(name, teams, number)
        if question.same_rule and name in FOR_EVERYONE and list(map(len, teams)) == [game.players]:
            plan = construction_plan(name, [], number)
        with suppress(NotOneRule):
            if question.same_rule and not is_same_rule(plan):
                if most_turns(game) > most_to_table:
                    continue
                plan = table_of(question, Strategy(strategy_of(plan, game)), random.Random(0))
            yield Candidate(plan, f"the {name} construction")


def _by_speaking(question: HatQuestion, teams: Teams) -> Proposals:
    game = question.game
    if game.timetable.at_once or game.guesses != 1:
        return
    team = chain(game) if game.turns == "in-order" else teams[0]
    team = [player for player in team if game.colors_per_player[player] <= game.colors_per_player[team[0]]]
    cautious = game.may_pass and not question.counts_right and bearable_wrong(game) == 0
    if game.turns == "rounds" and all_see_all(game) and (cautious or question.counts_right):
        yield from (("counted-wait", [], color) for color in _surest(game))
    elif cautious:
        yield from (("last-wearer", [team], color) for color in _surest(game))
    yield "announced-sum", [team], 0
    if _is_capped(question):
        needed = needed_right(game)
        if game.may_pass:
            yield "announced-sum", [team[: needed + 1]], 0
        elif needed < len(team):
            yield "announced-misses", [team], needed


def _by_codes(question: HatQuestion, teams: Teams) -> Proposals:
    game = question.game
    if question.goal != "win" or game.colors < 2:
        return
    team, needed = teams[0], needed_right(game)
    pairs = [player for player in team if game.colors_per_player[player] == 2]
    if game.may_pass and needed == 1 and (game.max_wrong is not None or _is_capped(question)):
        most = (len(pairs) + 1).bit_length() - 1
        for bits in range(max(min(most, _BITS_QUICK_TO_SCORE), 2), most + 1):
            yield "hamming-code", [pairs[: 2**bits - 1]], bits
        if game.colors > 2 or game.weights or question.same_rule:
            yield "lone-wearer", [team if question.same_rule else team[: game.colors]], _likeliest(game)
    for name, votes in (("hamming-vote", needed), ("contrary-vote", game.players - _most_right(game))):
        if len(pairs) == game.players and (copies := 2 * votes - game.players) > 0:
            bits = (game.players // copies + 1).bit_length() - 1
            voters = copies * (2**bits - 1)
            yield name, [team[:voters], *zip(team[voters::2], team[voters + 1 :: 2], strict=True)], bits


def _by_sums(question: HatQuestion, teams: Teams) -> Proposals:
    game = question.game
    needed = max(needed_right(game), 1)
    if question.goal == "sure-win":  # the smallest team that will do is the quickest to score
        shares = [
            [Fraction(game.guesses_per_player[p], game.colors_per_player[p]) for p in team] for team in teams
        ]
        if sum(math.floor(sum(share)) for share in shares) < needed:
            return
        teams = teams[:1] if sum(shares[0]) >= needed else teams
    yield "modular-sums", teams, 1
    if needed > 1 and not question.counts_right:
        yield "modular-sums", teams, needed
        if game.may_pass:
            yield "modular-sums", [teams[0][:needed]], needed
    if _is_capped(question) or question.same_rule:  # all on one remainder
        is_one_sum = len(teams) == len(set(game.colors_per_player)) == 1
        yield ("shared-sum", teams, 0) if is_one_sum else ("modular-sums", teams, game.players)


def _by_sharing(question: HatQuestion, teams: Teams) -> Proposals:
    """Players bet on the remainder of the hats' total, spread so that as many remainders as possible win."""
    game = question.game
    if question.goal != "win" or (game.max_right is None and game.max_wrong is None):
        return
    colors = game.colors_per_player[teams[0][0]]
    team = [player for player in teams[0] if game.colors_per_player[player] == colors]

    def winners(size: int) -> tuple[int, int]:
        """How many remainders win when `size` players bet, and the fewest bets that do."""
        least = max(game.min_right, 0 if game.max_wrong is None else size - game.max_wrong)
        if least > min(_most_right(game), size):
            return 0, 0
        if least * colors <= size <= _most_right(game) * colors:
            return colors, least
        return min(colors - 1, size // least if least else colors), least

    size = max(range(1, len(team) + 1), key=lambda each: winners(each)[0]) if game.may_pass else len(team)
    count, least = winners(size)
    if count == colors:
        yield "shared-sum", [team[first:size:colors] for first in range(min(colors, size))], 0
    elif count:
        backed = count * least
        shares = [team[first:backed:count] for first in range(count if least else 0)]
        yield "shared-sum", [*shares, team[backed:size]] if backed < size else shares, 0


def _by_luck(question: HatQuestion, teams: Teams) -> Proposals:
    game = question.game
    if question.goal != "sure-win":
        few = game.may_pass and not question.counts_right and not question.same_rule
        team = range(game.min_right if few else game.players)
        yield "fixed-color", [team], _likeliest(game)
        if _is_capped(question) and (rarest := _likeliest(game, min)) != _likeliest(game):
            yield "fixed-color", [team], rarest


def _most_right(game: Game) -> int:
    return game.players if game.max_right is None else min(game.max_right, game.players)


def _is_capped(question: HatQuestion) -> bool:
    """Whether too many right guesses can lose."""
    return not question.counts_right and _most_right(question.game) < question.game.players


def _surest(game: Game) -> list[int]:
    """The colours that somebody is likeliest to wear: one that is promised, and the commonest."""
    promised = [color for color, least in enumerate(game.at_least or ()) if least]
    shared = [color for color in promised if color < min(game.colors_per_player)]
    return [*dict.fromkeys([*shared[:1], _likeliest(game)])]


def _likeliest(game: Game, pick: Callable[[Iterable[int]], int] = max) -> int:
    odds = (game.supply or palette_odds(game, game.colors))[: min(game.colors_per_player)]
    return odds.index(pick(odds))


def on_cycles(question: HatQuestion, state: SearchState) -> Findings:
    """A sure win with three colours, for a ring of players whose length is a multiple of 3."""
    game = question.game
    able = [player for player, palette in enumerate(game.colors_per_player) if palette == 3]
    if not question.is_graph_game or game.sight in ("all", "line") or not able:
        return
    import networkx as nx

    graph = nx.Graph(dict(enumerate(friends(game)))).subgraph(able)
    if rings := [ring for ring in nx.cycle_basis(graph) if len(ring) % 3 == 0]:
        yield Candidate(
            _cycle_plan(game, min(rings, key=len)), "a rule for cycles of a length divisible by 3"
        )


def _cycle_plan(game: Game, ring: list[int]) -> Data:
    """Name the colour behind you, plus 1 if the one ahead is the same. Colours shift by 1 at the join."""
    looks: list[list[int]] = [[] for _ in range(game.players)]
    guesses = [[0] for _ in range(game.players)]
    for place, player in enumerate(ring):
        looks[player] = [ring[place - 1], ring[(place + 1) % len(ring)]]
        behind = [(color + (place == 0)) % 3 for color in range(3)]
        ahead = [(color - (player == ring[-1])) % 3 for color in range(3)]
        guesses[player] = [(one + (one == other)) % 3 for one in behind for other in ahead]
    return lookup_plan(looks, guesses)
