"""The line, with one blind player.

The line with two colours, but one player sees nothing, and the others do not know who. The score is
the number who are right.
"""

from hatlab import Warden


def story(warden: Warden, *, players: int = 8) -> int:
    line = range(players)
    hats = [warden.pick(range(2)) for _ in line]
    blind = warden.pick(line)
    calls: list[int] = []
    for player in line:
        warden.tell(player, heard=calls)
        if player != blind:
            warden.tell(player, sees=hats[player + 1 :])
        calls.append(warden.ask(player, "hat", range(2)))
    return sum(call == hat for call, hat in zip(calls, hats, strict=True))
