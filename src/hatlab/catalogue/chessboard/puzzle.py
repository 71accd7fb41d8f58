"""Turn one coin to point at a square.

Each square of a chessboard has a coin on it, and one hides a key. Alice is shown which, and must turn
over one coin. Bob sees only the coins, and must find the key.

With hostile=true an enemy lays the coins and hides the key.

Source: told in "The impossible chessboard puzzle", a video by 3Blue1Brown.
"""

from hatlab import Warden


def story(warden: Warden, *, squares: int = 64, hostile: bool = False) -> bool:
    board = range(squares)
    choose = warden.worst if hostile else warden.pick
    heads = [choose([0, 1]) for _ in board]
    key = choose(board)
    warden.tell("Alice", heads=heads, key=key)
    turned = warden.ask("Alice", "coin", board)
    heads[turned] ^= 1
    warden.tell("Bob", heads=heads)
    return warden.ask("Bob", "square", board) == key
