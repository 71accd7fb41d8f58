"""Searching for a sure win on parts of a graph.

If a few players can make sure of a right guess, so can all, and a small subgraph is quick to search. The
*cores* (`evidence/cores`) also settle the other side: the graph has a sure win exactly if one of them has.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from fractions import Fraction

from hatlab.hats.rules.game import Game
from hatlab.hats.search.evidence.cores import cores
from hatlab.hats.search.question import HatQuestion, among
from hatlab.hats.search.strategies.plans import lifted
from hatlab.hats.search.teams import friends, small_circles
from hatlab.runtime import clock
from hatlab.search.findings import Candidate, Findings, SearchState, Upper
from hatlab.search.search import Schedule, Search
from hatlab.search.turns import in_turn

_LARGEST_TEAM = 7
_LONGEST_CYCLE = 12
_MOST_TEAMS = 5_000


FindTeams = Callable[[Game], Iterable[list[int]]]


def on_cores(question: HatQuestion, state: SearchState, methods: Schedule[HatQuestion]) -> Findings:
    """Each core gets a search of its own, and the searches take turns."""
    game = question.game
    if not question.is_sure_win_on_graph or game.sight == "all":
        return
    teams = cores(game)
    if teams == [list(range(game.players))]:
        return
    searches = [Search(among(game, team), state.random, methods) for team in teams]
    for _ in in_turn([search.steps() for search in searches]):
        for team, search in zip(teams, searches, strict=True):
            if (lower := search.state.lower).value:
                yield Candidate(lifted(lower.plan, team, game.players), lower.by)
        yield None
    uppers = [search.state.upper for search in searches]
    if not any(upper.value for upper in uppers):
        evidence = {"kind": "cores", "parts": [upper.evidence for upper in uppers]}
        reasons = ", and ".join(["removing leaves and splitting the graph", *sorted({u.by for u in uppers})])
        yield Upper(Fraction(0), reasons, evidence if all(upper.checked for upper in uppers) else None)


def small_teams(game: Game) -> Iterable[list[int]]:
    return small_circles(game, _LARGEST_TEAM)


def bare_cycles(game: Game) -> Iterable[list[int]]:
    """Shortest first. Their formulas are tiny. In a small graph they are among the small teams."""
    if game.players <= _LARGEST_TEAM:
        return []
    import networkx as nx

    cycles = nx.chordless_cycles(nx.Graph(dict(enumerate(friends(game)))), _LONGEST_CYCLE)
    return sorted(itertools.islice(cycles, _MOST_TEAMS), key=len)


def on_teams(
    question: HatQuestion, state: SearchState, find: FindTeams, methods: Schedule[HatQuestion]
) -> Findings:
    """One team of each shape is searched briefly. Each that stays open gets four times as long next time."""
    game = question.game
    if not question.is_graph_game or game.sight in ("all", "line", "cycle"):
        return
    teams = []
    for found in _unlike_teams(game, find(game)):
        teams += [found] if found else []
        yield None
    for seconds in (0.1 * 4**attempt for attempt in itertools.count()):
        unsettled = []
        for team, part in teams:
            search, until = Search(part, state.random, methods), clock.now() + seconds
            with closing(search.steps()) as steps:
                for _ in steps:
                    paused = clock.now()
                    if search.state.closed or paused > until:
                        break
                    yield None
                    until += clock.now() - paused
            if (lower := search.state.lower).value:
                yield Candidate(lifted(lower.plan, team, game.players), f"{lower.by}, on a subgraph")
            elif not search.state.closed and clock.now() > until:
                unsettled.append((team, part))
        if not (teams := unsettled) or state.upper.value < 1:
            return


def _unlike_teams(game: Game, teams: Iterable[list[int]]) -> Iterator[tuple[list[int], HatQuestion] | None]:
    """One of each shape, with `None` for each that repeats a shape."""
    shapes = set()
    for team in itertools.islice(teams, _MOST_TEAMS):
        part = among(game, team)
        shape = _shape(part.game)
        yield None if shape in shapes or len(team) == game.players else (team, part)
        shapes.add(shape)


def _shape(game: Game) -> tuple[int, ...]:
    """A Weisfeiler-Leman hash: equal for games that differ only in their seating, and seldom for others."""
    marks = [*map(hash, zip(game.colors_per_player, game.guesses_per_player, strict=True))]
    for _ in range(3):
        marks = [hash((mark, *sorted(marks[s] for s in game.seen_by(p)))) for p, mark in enumerate(marks)]
    return tuple(sorted(marks))
