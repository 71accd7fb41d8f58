"""Cliques and other groups of players in the sight graph, who see enough of each other to play as a team."""

import itertools
from collections.abc import Iterator

from hatlab.hats.rules.game import Game
from hatlab.hats.search.models.deals import remembered
from hatlab.hats.search.problem import all_see_all

_MOST_CLIQUES = 20_000


@remembered
def friends(game: Game) -> list[set[int]]:
    """For each player, those who see them and are seen by them."""
    seen = [set(game.seen_by(player)) for player in range(game.players)]
    return [{other for other in others if player in seen[other]} for player, others in enumerate(seen)]


@remembered
def cliques(game: Game) -> list[list[int]]:
    """All players, split into teams whose members all see each other. The strongest found is first."""
    if all_see_all(game):
        return [list(range(game.players))]
    if game.sight == "line":
        return [[player] for player in range(game.players)]
    import networkx as nx

    found = itertools.islice(nx.find_cliques(nx.Graph(dict(enumerate(friends(game))))), _MOST_CLIQUES)
    teams, free = [], set(range(game.players))
    luck = [
        guesses / size for guesses, size in zip(game.guesses_per_player, game.colors_per_player, strict=True)
    ]
    for clique in sorted(found, key=lambda team: -sum(luck[player] for player in team)):
        if team := sorted(free.intersection(clique)):
            teams.append(team)
            free.difference_update(team)
    return teams + [[player] for player in sorted(free)]


def some_clique(game: Game) -> list[int]:
    """Players who all see each other, found greedily."""
    if game.sight == "all":
        return list(range(game.players))
    if game.sight == "line":
        return [0]
    links, team, free = friends(game), [], set(range(game.players))
    while free:
        team.append(max(sorted(free), key=lambda player: len(links[player])))
        free &= links[team[-1]]
    return sorted(team)


def chain(game: Game) -> list[int]:
    """Many players, each of whom sees all the later ones."""
    if game.sight in ("all", "line"):
        return list(range(game.players))
    ahead = [sum(1 << seen for seen in game.seen_by(p) if seen > p) for p in range(game.players)]
    team, later = [], (1 << game.players) - 1  # sets of players, as bits
    while later:
        members = (player for player in range(game.players) if later >> player & 1)
        team.append(max(members, key=lambda player: (ahead[player] & later).bit_count()))
        later &= ahead[team[-1]]
    return team


def small_circles(game: Game, most: int) -> Iterator[list[int]]:
    """Connected teams of up to `most` players, smallest first, in which everyone has two friends or more."""
    links = friends(game)
    layer = {frozenset([player]) for player in range(game.players)}
    for _ in range(min(most, game.players - 1) - 1):
        grown = (team | {new} for team in sorted(layer, key=sorted) for p in team for new in links[p] - team)
        layer = set(itertools.islice(grown, _MOST_CLIQUES))
        inner = {team: [len(links[player] & team) for player in team] for team in layer}
        closed = [team for team in layer if min(inner[team]) > 1]
        yield from map(sorted, sorted(closed, key=lambda team: (-sum(inner[team]), sorted(team))))
