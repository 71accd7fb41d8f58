"""100 prisoners seek their own numbers.

The numbers of 100 prisoners lie in 100 boxes. Each prisoner, alone, may open half of the boxes.
All must find their own number.

Source: Eugene Curtin and Max Warshauer, "The Locker Puzzle", The Mathematical Intelligencer 28 (2006).
"""

from hatlab import Warden


def story(warden: Warden, *, players: int = 100) -> bool:
    inside = warden.shuffle(range(players))
    for prisoner in range(players):
        number, tries = None, players // 2
        while number != prisoner:
            if not tries:
                return False
            number = inside[warden.ask(prisoner, "box", range(players))]
            warden.tell(prisoner, number=number)
            tries -= 1
    return True
