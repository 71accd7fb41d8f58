"""Two eggs and a hundred floors.

You have two eggs, and a tower of 100 floors. In 14 drops, find the highest floor from which an egg
does not break. It may be the ground, which is floor 0.

Source: Konhauser, Velleman and Wagon, Which Way Did the Bicycle Go?, where the tower has 36 floors.
"""

from hatlab import Warden


def story(warden: Warden, *, floors: int = 100, eggs: int = 2, drops: int = 14) -> bool:
    safe = warden.worst(range(floors + 1))
    for _ in range(drops):
        if not eggs:
            break
        broke = warden.ask("tester", "drop from", range(1, floors + 1)) > safe
        warden.tell("tester", broke=broke)
        eggs -= broke
    return warden.ask("tester", "answer", range(floors + 1)) == safe
