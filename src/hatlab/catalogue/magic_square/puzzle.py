"""A row and a column must agree.

Alice fills a random row of a 3 by 3 square with bits whose sum is even, and Bob a random column with
bits whose sum is odd. Neither knows the other's line. They must agree where the two cross.

Source: the Mermin-Peres game. See Greg Egan, "The Mermin-Peres Magic Square Game".
"""

from hatlab import Warden


def story(warden: Warden) -> bool:
    row = warden.pick(range(3))
    column = warden.pick(range(3))
    warden.tell("Alice", row=row)
    warden.tell("Bob", column=column)
    alices = warden.ask("Alice", "bits", ["000", "011", "101", "110"])
    bobs = warden.ask("Bob", "bits", ["001", "010", "100", "111"])
    return alices[column] == bobs[row]
