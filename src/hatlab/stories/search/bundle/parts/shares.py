"""A story's score, cut into a sure part and shares that are each gained or missed whole."""

import itertools
from collections import Counter

from hatlab.search.bundle.parts.meanings import Condition, choice
from hatlab.search.bundle.parts.verdict import require
from hatlab.stories.search.bundle.parts.tree import SHARES, TreeQuestion

Cut = tuple[int, list[tuple[Condition, int]]]


def cut_up(story: TreeQuestion) -> Cut:
    cuts: list[Cut] = []
    for kind, children, detail in story.nodes:
        require(kind != "enemy", "a story with an enemy has no shares")
        below, shares = [cuts[child] for child in children], Counter[Condition]()
        if kind == "score":
            sure = int(detail * story.total)
        elif kind == "chance":
            sure = 0
            for (part, pieces), odds in zip(below, detail, strict=True):
                sure += divided(part * odds, sum(detail))
                for condition, amount in pieces:
                    shares[condition] += divided(amount * odds, sum(detail))
        else:  # stack each option's shares on its sure part, and slice across all the stacks
            sure = min(part for part, _ in below)
            begins: dict[int, dict[int, Condition]] = {}
            for option, (height, pieces) in enumerate(below):
                for condition, amount in [*pieces, (False, 0)]:
                    begins.setdefault(height, {})[option] = condition
                    height += amount
            level: dict[int, Condition] = dict.fromkeys(range(len(below)), True)
            for bottom, top in itertools.pairwise(sorted(begins)):
                level |= begins[bottom]
                shares[choice(detail, tuple(level.values()))] += top - bottom
        cuts.append((sure, list(shares.items())))
    return cuts[-1]


def divided(top: int, bottom: int) -> int:
    require(top % bottom == 0, "a share is no whole number")
    return top // bottom


SHARES.append(cut_up)
