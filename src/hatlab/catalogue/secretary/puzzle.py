"""Stop at the best candidate.

Candidates come one by one, in a random order. You learn only whether each is the best so far, and
must hire or refuse on the spot. You win if you hire the best of all.

Source: see Thomas Ferguson, "Who Solved the Secretary Problem?", Statistical Science 4 (1989).
"""

from hatlab import Warden


def story(warden: Warden, *, candidates: int = 7) -> bool:
    ranks = warden.shuffle(range(candidates))  # 0 is the best
    for place, rank in enumerate(ranks):
        warden.tell("employer", candidate=place + 1, leads=rank == min(ranks[: place + 1]))
        if warden.ask("employer", "hire", [False, True]):
            return rank == 0
    return False
