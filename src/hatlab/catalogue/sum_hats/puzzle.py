"""One hat is the sum of the other two.

Three hats show positive whole numbers, one the sum of the other two. A, B and C pass, and then A says 50.

What are the other two numbers? The players can imagine numbers of any size. The worlds tested are those in
which the last speaker wears `number`, and nobody wears more than twice that.

Source: Donald Aucamp, in MIT Technology Review, October 2003.
"""

from hatlab import Agent, Dialogue

Hats = tuple[int, ...]


def with_third(seat: int, own: int, others: Hats) -> Hats:
    return (*others[:seat], own, *others[seat:])


def player(seat: int) -> Agent:
    def imagines(hats: Hats) -> list[Hats]:
        x, y = hats[:seat] + hats[seat + 1 :]
        return [with_third(seat, own, (x, y)) for own in (x + y, abs(x - y)) if own]

    return Agent("ABC"[seat], imagines=imagines)


def dialogue(*, number: int = 50, passes: int = 3) -> Dialogue:
    players = [player(seat) for seat in range(3)]
    *unsure, last = (players[turn % 3] for turn in range(passes + 1))
    pairs = ((x, y) for x in range(1, 2 * number + 1) for y in (abs(number - x), number + x))
    return Dialogue(
        (with_third(passes % 3, number, (x, y)) for x, y in pairs if 0 < y <= 2 * number),
        [
            *(each.says(~each.knows(), "I don't know my number.") for each in unsure),
            last.says(last.knows(), f"My number is {number}."),
        ],
    )
