"""Perfect logicians by a plain list of deals: the peer that the decision diagrams are held against."""

from collections import defaultdict

from hatlab.commands.dispatch import dispatch
from hatlab.commands.opening import open_puzzle
from hatlab.core.puzzle import Settings
from hatlab.hats.rules.deals import all_deals
from hatlab.hats.rules.view import raised_hands


def what_is_said(game, hats, rounds):
    """For each round or turn, the colours named in it by player, and the deals that are left after it."""
    hands = raised_hands(game, hats)
    worlds = [deal for deal, _ in all_deals(game) if raised_hands(game, deal) == hands]
    everyone = range(game.players)
    a_round = [[player] for player in everyone] if game.turns == "in-order" else [everyone]
    spoken, steps = set(), []
    for asked in a_round * rounds:
        words = {player: _words(game, player, worlds) for player in asked if player not in spoken}
        worlds = [deal for deal in worlds if all(word[deal] == word[hats] for word in words.values())]
        said = {player: word[hats] for player, word in words.items() if word[hats] is not None}
        spoken |= said.keys()
        steps.append((said, worlds))
    return steps


def rounds_of_knowing(game, hats, rounds):
    turns = game.players if game.turns == "in-order" else 1
    steps = enumerate(what_is_said(game, hats, rounds))
    found = {player: step // turns + 1 for step, (said, _) in steps for player in said}
    return tuple(map(found.get, range(game.players)))


def _words(game, player, worlds):
    """What the player says in each deal: their colour, or None."""
    seen, alike = game.seen_by(player), defaultdict(list)
    for deal in worlds:
        alike[tuple(deal[other] for other in seen)].append(deal)
    words = {}
    for deals in alike.values():
        colors = {deal[player] for deal in deals}
        words.update(dict.fromkeys(deals, colors.pop() if len(colors) == 1 else None))
    return words


def deduce(puzzle, hats=None, players=None, params=None, **options):
    """`hatlab.deduce`, in this process."""
    return dispatch("deduce", open_puzzle(puzzle), Settings(players, None, params), hats=hats, **options)
