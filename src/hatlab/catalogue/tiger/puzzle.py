"""Two agents listen for a tiger.

A tiger is behind one of two doors, and treasure behind the other. At each step, two agents who cannot
talk each listen or open a door. They do best to open the same door at the same step.

If both listen, each hears the tiger's true side 85 times in 100. If either opens, the tiger is placed
afresh, and a listener hears only noise. The published model gives an opener noise too, which changes
no best value.

Source: Dec-Tiger, of Nair, Tambe, Yokoo, Pynadath and Marsella, "Taming Decentralized POMDPs" (2003).
"""

from hatlab import Warden

SIDES = ("left", "right")
REWARDS = {
    ("listen", "listen"): -2,
    ("listen", "tiger"): -101,
    ("listen", "treasure"): 9,
    ("tiger", "tiger"): -50,
    ("tiger", "treasure"): -100,
    ("treasure", "treasure"): 20,
}


def story(warden: Warden, *, horizon: int = 3) -> int:
    score, tiger = 0, warden.pick(SIDES)
    for steps_left in reversed(range(horizon)):
        moves = [warden.ask(agent, "move", ["listen", *SIDES]) for agent in range(2)]
        met = ["listen" if move == "listen" else "tiger" if move == tiger else "treasure" for move in moves]
        score += REWARDS[min(met), max(met)]
        if steps_left:
            odds = [85, 15] if tiger == "left" else [15, 85]
            if moves != ["listen", "listen"]:
                tiger, odds = warden.pick(SIDES), [1, 1]
            for agent in range(2):
                if moves[agent] == "listen":
                    warden.tell(agent, growl=warden.pick(SIDES, odds))
    return score
