"""Tseitin encodings, which turn a decision diagram or a game tree into clauses.

There is a variable for each view and move, and exactly one move of each view is true. A node's variable says
that play from there succeeds. With the variable of a move, it implies that of the child which the move leads
to.
"""

from collections.abc import Callable, Container

from hatlab.search.findings import Data
from hatlab.search.models.diagram import LOST, WON, Diagram
from hatlab.search.models.formula import CLAUSES, Formula
from hatlab.search.models.tree import Ask, Choose, Leaf, Tree

Demands = dict[int, int]
"""For some views, the moves that leave success possible, as the bits of a number."""


def formula_of(diagram: Diagram) -> tuple[Formula, list[range], range]:
    """A weighted MaxSAT formula, its variables for each view's moves, and those for giving up each root.

    Each root is either given up, at the cost of its odds, or must lead to a win.
    """
    says: list[range] = []

    def plan(true: Container[int]) -> Data:
        return diagram.plan([next(at for at, move in enumerate(moves) if move in true) for moves in says])

    formula = Formula(plan, diagram.sure + sum(diagram.odds), diagram.total)
    for view, moves in zip(diagram.views, diagram.moves, strict=True):
        says.append(formula.several(("says", view, at, move) for at, move in enumerate(moves)))
        formula.exactly_one(says[-1])
    lost = formula.several(("missed", share) for share in range(len(diagram.roots)))
    formula.costs = dict(zip(lost, diagram.odds, strict=True))
    _follow_diagram(diagram, formula, says, lost)
    return formula, says, lost


def _follow_diagram(diagram: Diagram, formula: Formula, says: list[range], lost: range) -> None:
    needs: dict[int, Demands] = {WON: {}}
    chains = {WON}  # nodes from which meeting the needs is enough
    for number, (view, children) in enumerate(diagram.nodes):
        first, *others = (needs[child] for child in dict.fromkeys(children) if child != LOST)
        for other in others:
            first = {view: moves | other[view] for view, moves in first.items() if view in other}
        hopeful = sum(1 << move for move, child in enumerate(children) if child != LOST)
        needs[number] = first | {view: hopeful & first.get(view, hopeful)}
        if not others and chains.issuperset(set(children) - {LOST}):
            chains.add(number)

    def demand(node: int, unless: int) -> None:
        CLAUSES.check(len(formula.clauses))
        for view, moves in needs[node].items():
            formula.clauses.append(
                [unless, *(says[view][m] for m in range(len(says[view])) if moves >> m & 1)]
            )

    succeeds: dict[int, int] = {}

    def variable_of(node: int, *meaning: object) -> int:
        succeeds[node] = succeeds.get(node) or formula.fresh(*meaning)
        return succeeds[node]

    for share, (root, given_up) in enumerate(zip(diagram.roots, lost, strict=True)):
        if root == LOST:
            formula.clauses.append([given_up])
            continue
        demand(root, given_up)
        if root not in chains:
            formula.clauses.append([given_up, variable_of(root, "gains", share)])
    for number in reversed(range(len(diagram.nodes))):  # parents come before their children
        if number in chains and number in succeeds:
            demand(number, -succeeds[number])
        elif number in succeeds:
            CLAUSES.check(len(formula.clauses))
            view, children = diagram.nodes[number]
            for at, (move, child) in enumerate(zip(says[view], children, strict=True)):
                if child != WON:
                    onward = [] if child == LOST else [variable_of(child, "after", succeeds[number], at)]
                    formula.clauses.append([-succeeds[number], -move, *onward])


def perfect_formula(tree: Tree, plan_of: Callable[[Choose], Data]) -> Formula:
    """A SAT formula for the highest score in every run. At a lot, a node's variable implies every child's."""

    def plan(true: Container[int]) -> Data:
        return plan_of(lambda view: next(at for at, move in enumerate(says[view]) if move in true))

    formula = Formula(plan, int(tree.most * tree.total), tree.total)
    says = [
        formula.several(("says", number, at, at) for at in range(len(view.options)))
        for number, view in enumerate(tree.views)
    ]
    for moves in says:
        formula.exactly_one(moves)
    yes = formula.fresh("true")
    perfect: list[int] = []  # for each node, a literal that is true only if all runs from it are
    for number, node in enumerate(tree.nodes):
        if isinstance(node, Leaf):
            perfect.append(yes if node.score == tree.most else -yes)
            continue
        below = [perfect[child] for child in node.children]
        if len(set(below)) == 1:
            perfect.append(below[0])
        elif isinstance(node, Ask):
            perfect.append(own := formula.fresh("perfect", number))
            hopeful = [
                (move, then) for move, then in zip(says[node.view], below, strict=True) if then != -yes
            ]
            formula.add([[-own, *(move for move, _ in hopeful)]])
            formula.add([[-own, -move, then] for move, then in hopeful if then != yes])
        elif -yes in below:
            perfect.append(-yes)
        else:
            perfect.append(own := formula.fresh("perfect", number))
            formula.add([[-own, then] for then in below])
    formula.add([[yes], [perfect[-1]]])
    return formula
