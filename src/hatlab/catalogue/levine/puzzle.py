"""Point at a black hat in your stack.

Each player wears a stack of black and white hats, and sees only the others' stacks.
Each points at a hat in their own. They win if all point at black.

Source: Lionel Levine, 2010. See Buhler and others, "On Levine's Notorious Hat Puzzle" (arXiv
1407.4711).
"""

from hatlab import Game, InputError


def game(*, players: int = 2, height: int = 3, colors: None = None) -> Game:
    if colors is not None:
        raise InputError("levine's hats are black or white, so -k does not apply. Try --set height=4")
    if type(height) is not int or not 1 <= height <= 16:
        raise InputError(f"height must be a whole number from 1 to 16, not {height!r}")
    # A stack is one colour. Its bit i is hat i, and its name lists the hats from hat 0.
    stacks = ["".join("wb"[stack >> hat & 1] for hat in range(height)) for stack in range(2**height)]
    return Game(
        players=players,
        colors=stacks,
        moves=lambda me: range(height),
        won=lambda hats, moves: all(stack >> move & 1 for stack, move in zip(hats, moves, strict=True)),
        guess_in=lambda move: None,  # pointing names no colour
    )
