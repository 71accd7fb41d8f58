"""A sure win with three colours, for a ring of players whose length is a multiple of 3."""

from hatlab.hats.rules.game import Game
from hatlab.hats.search.question import HatQuestion
from hatlab.hats.search.strategies.table import lookup_plan
from hatlab.hats.search.teams import friends
from hatlab.search.findings import Candidate, Data, Findings, SearchState


def run(question: HatQuestion, state: SearchState) -> Findings:
    game = question.game
    able = [player for player, palette in enumerate(game.colors_per_player) if palette == 3]
    if not question.is_graph_game or game.sight in ("all", "line") or not able:
        return
    import networkx as nx

    graph = nx.Graph(dict(enumerate(friends(game)))).subgraph(able)
    if rings := [ring for ring in nx.cycle_basis(graph) if len(ring) % 3 == 0]:
        yield Candidate(_plan(game, min(rings, key=len)), "a rule for cycles of a length divisible by 3")


def _plan(game: Game, ring: list[int]) -> Data:
    """Name the colour behind you, plus 1 if the one ahead is the same. Colours shift by 1 at the join."""
    looks: list[list[int]] = [[] for _ in range(game.players)]
    guesses = [[0] for _ in range(game.players)]
    for place, player in enumerate(ring):
        looks[player] = [ring[place - 1], ring[(place + 1) % len(ring)]]
        behind = [(color + (place == 0)) % 3 for color in range(3)]
        ahead = [(color - (player == ring[-1])) % 3 for color in range(3)]
        guesses[player] = [(one + (one == other)) % 3 for one in behind for other in ahead]
    return lookup_plan(looks, guesses)
