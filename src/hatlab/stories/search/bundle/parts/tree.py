"""A story as a tree of lots and questions, and the claim about its best strategy."""

import math
from collections.abc import Hashable
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

from hatlab.search.bundle.parts.verdict import (
    CLAIMS,
    Unchecked,
    both_hold,
    bound_by,
    frozen,
    require,
    same,
    trust,
)

SHARES: list[Any] = []  # filled by the part that cuts the score into shares, where the evidence needs it


class TreeQuestion:
    """A node is (kind, children, detail). The detail is a score, the odds, or the number of a view."""

    def __init__(self, tree: Any, same_rule: bool = False) -> None:
        """Under `same_rule`, views that differ only in their player are one, numbered as they first come."""
        own = frozen(tree["views"])
        require(len(set(own)) == len(own), "a view is listed twice")
        keys = [("everyone", *view[1:]) if same_rule else view for view in own]
        self.views = list(dict.fromkeys(keys))
        numbers = {view: at for at, view in enumerate(self.views)}
        self.players = list(dict.fromkeys(view[0] for view in own))
        self.asked_at: dict[int, Any] = {}  # the player at each question
        self.options: dict[Hashable, int] = {at: len(view[3]) for at, view in enumerate(self.views)}
        self.nodes: list[tuple[str, list[int], Any]] = []
        for node in tree["nodes"]:
            match node:
                case "score", score:
                    self.nodes.append(("score", [], Fraction(score)))
                case "chance", children, odds if len(odds) == len(children) and min(odds) > 0:
                    self.nodes.append(("chance", children, odds))
                case "enemy", children if children:
                    self.nodes.append(("enemy", children, None))
                case "ask", view, children if view >= 0 and len(children) == len(own[view][3]) > 0:
                    self.asked_at[len(self.nodes)] = own[view][0]
                    self.nodes.append(("ask", children, numbers[keys[view]]))
                case _:
                    raise ValueError(f"node {len(self.nodes)} is damaged")
            require(
                all(0 <= each < len(self.nodes) - 1 for each in self.nodes[-1][1]), "a child comes too late"
            )
        self.root = len(self.nodes) - 1
        scores = [detail for kind, _, detail in self.nodes if kind == "score"]
        self.floor, self.ceiling = min(scores), max(scores)
        unit, scales = math.lcm(*(score.denominator for score in scores)), list[int]()
        for kind, children, detail in self.nodes:
            scale = math.lcm(unit, *(scales[child] for child in children))
            scales.append(scale * sum(detail) if kind == "chance" else scale)
        self.total = scales[-1]  # every node is worth a whole number over this, whatever the strategy

    def worth(self, allowed: Any) -> Fraction:
        """The score, if at each question the best of the options `allowed(view)` is taken."""

        @cache
        def of(node: int) -> int:
            kind, children, detail = self.nodes[node]
            if kind == "ask":
                return max([of(children[option]) for option in allowed(detail)])
            if kind == "chance":
                return int(
                    sum([of(child) * odds for child, odds in zip(children, detail, strict=True)])
                    // sum(detail)
                )
            return min([of(child) for child in children]) if kind == "enemy" else int(detail * self.total)

        return Fraction(of(self.root), self.total)

    def count_options(self, view: int) -> int:
        return self.options[view]

    def rounded_down(self, bound: Fraction) -> Fraction:
        return Fraction(math.floor(bound * self.total), self.total)

    @cached_property
    def cut_up(self) -> Any:
        return SHARES[0](self)

    sure = property(lambda self: self.cut_up[0])
    shares = property(lambda self: self.cut_up[1])


def check_story(result: Any) -> bool:
    same_rule = bool(result.get("same_rule"))
    story = TreeQuestion(result["tree"], same_rule)
    hostile = any(node[0] == "enemy" for node in result["tree"]["nodes"])
    limits = " with one rule for all" * same_rule + " without dice" * (hostile or same_rule)
    print(f"The best average score{limits}, in a tree of {len(story.nodes)} nodes")
    trust("that the tree in result.json is that of your story, whose code is not in the file")
    if result["strategy"]["form"] in ("rule", "named"):
        raise Unchecked("the strategy reads the story's own values, which the file lacks")
    require(bool(result["strategy"].get("same_rule")) == same_rule, "the strategy is for another question")
    chosen = {frozen(row[:4]): row[4] for row in result["strategy"]["rows"]}

    def option_at(view: int) -> list[int]:
        option = chosen.get(story.views[view])
        require(option in range(story.options[view]), f"the strategy has no legal answer at view {view}")
        return [option]  # type: ignore[list-item]

    def check_upper() -> None:
        require(not ((hostile or same_rule) and result.get("dice")), "the evidence does not cover dice")
        same(bound_by(story, result["evidence"]), Fraction(result["upper"]), "the evidence")

    return both_hold(
        result, lambda: same(story.worth(option_at), Fraction(result["lower"]), "the strategy"), check_upper
    )


CLAIMS["story-solution"] = check_story
