"""A show of hands, and then a guess.

All see the others' hats. At the same moment, each raises a hand or does not. Then all must name
their own colour.
"""

from hatlab import Warden


def story(warden: Warden, *, players: int = 3, colors: int = 4) -> bool:
    ring = range(players)
    hats = [warden.pick(range(colors)) for _ in ring]
    raised = []
    for player in ring:
        warden.tell(player, sees=hats[player + 1 :] + hats[:player])  # from the next player on
        raised.append(warden.ask(player, "hand", [0, 1]))
    warden.tell(ring, raised=raised)
    return [warden.ask(player, "hat", range(colors)) for player in ring] == hats
