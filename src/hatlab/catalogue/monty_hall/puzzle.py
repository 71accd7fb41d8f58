"""Change doors, or stay.

A car is behind one of three doors. You choose a door, the host opens another that hides a goat, and
you choose again.

Source: Steve Selvin, in a letter to The American Statistician, 1975.
"""

from hatlab import Warden


def story(warden: Warden, *, doors: int = 3) -> bool:
    car = warden.pick(range(doors))
    chosen = warden.ask("guest", "first", range(doors))
    opened = warden.pick([door for door in range(doors) if door != car and door != chosen])
    warden.tell("guest", opened=opened)
    return warden.ask("guest", "final", range(doors)) == car
