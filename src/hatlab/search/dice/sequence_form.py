"""One player against an enemy, as a linear program in sequence form (Koller, Megiddo and von Stengel).

A *sequence* is the questions and answers so far. Its variable is the product of those answers' chances.
The program lets an answer depend on the whole sequence. For one player who can recall it, that is the game
itself. A team is treated as one such player, which can only help, so the program is then an upper bound.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from hatlab.render.words import exact_text
from hatlab.runtime.limits import Limit
from hatlab.search.dice.chances import Chances, Mixed, shares
from hatlab.search.findings import Data, Upper
from hatlab.search.models.tree import Ask, Chance, Enemy, Leaf, Tree
from hatlab.search.saved.records import fraction

POSITIONS = Limit("positions in the linear program for dice", 200_000)
_MOST_TO_SOLVE_EXACTLY = 3_000  # unknowns
_ZERO = 1e-9

Linear = dict[int, Fraction]
"""A linear expression: the coefficient of each variable."""


class SequenceProgram:
    """Maximize `gain`, where no variable is negative, row 0 is at most 1, and the others are at most 0.

    Scores are scaled to lie between 0 and 1, so no strategy needs a variable above 1. Variable 0 is the
    empty sequence. Each position of the enemy has a variable that is at most the value of each choice there.
    """

    def __init__(self, tree: Tree) -> None:
        self.tree, self.span, self.variables = tree, tree.most - tree.least or Fraction(1), 1
        self.rows: list[Linear] = [{0: Fraction(1)}]
        self.answers: dict[tuple[int, int], range] = {}  # the sequences that follow a sequence and a view
        sequences: list[dict[int, None]] = [{} for _ in tree.nodes]
        sequences[-1][0], positions = None, 0
        for node, own in zip(reversed(tree.nodes), reversed(sequences), strict=True):
            POSITIONS.check(positions := positions + len(own))
            for sequence in own:
                for child, onward in self._onward(node, sequence):
                    sequences[child][onward] = None
        worths: dict[tuple[int, int], Linear] = {}
        for number, (node, own) in enumerate(zip(tree.nodes, sequences, strict=True)):
            for sequence in own:
                below = [worths[each] for each in self._onward(node, sequence)]
                worths[number, sequence] = self._worth(node, sequence, below)
        self.gain = worths[tree.root, 0]

    def bound(self, multipliers: Mapping[int, Fraction]) -> Fraction:
        """Weak duality. Whatever the weighted rows leave of the gain is paid for in full."""
        if any(weight < 0 or not 0 <= row < len(self.rows) for row, weight in multipliers.items()):
            raise ValueError("a multiplier is negative, or names no inequality")
        left = _sum(
            [self.gain, *(self.rows[row] for row in multipliers)], [1, *(-w for w in multipliers.values())]
        )
        most = multipliers.get(0, 0) + sum(each for each in left.values() if each > 0)
        return self.tree.least + self.span * most

    def chances(self, values: Mapping[int, Fraction]) -> Chances:
        weights = [[Fraction(0)] * len(view.options) for view in self.tree.views]
        for (_, view), answers in self.answers.items():
            for option, variable in enumerate(answers):
                weights[view][option] += values.get(variable, 0)
        return dict(enumerate(map(shares, weights)))

    def _new(self, count: int) -> range:
        self.variables += count
        return range(self.variables - count, self.variables)

    def _onward(self, node: Leaf | Chance | Enemy | Ask, sequence: int) -> list[tuple[int, int]]:
        if not isinstance(node, Ask):
            return [] if isinstance(node, Leaf) else [(child, sequence) for child in node.children]
        if (at := (sequence, node.view)) not in self.answers:
            self.answers[at] = self._new(len(node.children))
            self.rows.append(dict.fromkeys(self.answers[at], Fraction(1)) | {sequence: Fraction(-1)})
        return [*zip(node.children, self.answers[at], strict=True)]

    def _worth(self, node: Leaf | Chance | Enemy | Ask, sequence: int, below: list[Linear]) -> Linear:
        """The node's value, times the variable of the sequence."""
        if isinstance(node, Leaf):
            return {sequence: share} if (share := (node.score - self.tree.least) / self.span) else {}
        if isinstance(node, Enemy):
            own = {self._new(1)[0]: Fraction(1)}
            self.rows += [_sum([own, each], [1, -1]) for each in below]
            return own
        return _sum(below, shares(node.odds) if isinstance(node, Chance) else [1] * len(below))


def bound_from(tree: Tree, evidence: Data) -> Fraction:
    return SequenceProgram(tree).bound({row: fraction(weight) for row, weight in evidence["multipliers"]})


def run(tree: Tree) -> Iterator[Mixed | Upper | None]:
    """HiGHS finds a vertex of the program and of its dual. Each is then worked out again in fractions."""
    from scipy.optimize import linprog  # SciPy is slow to import
    from scipy.sparse import coo_array

    program = SequenceProgram(tree)
    rows, size = program.rows, program.variables
    yield None
    down, across, entries = zip(
        *((i, j, float(a)) for i, row in enumerate(rows) for j, a in row.items()), strict=True
    )
    matrix = coo_array((entries, (down, across)), shape=(len(rows), size)).tocsr()
    limits = [Fraction(at == 0) for at in range(len(rows))]
    gains = [program.gain.get(j, Fraction(0)) for j in range(size)]
    solved = linprog([-float(each) for each in gains], matrix, [*map(float, limits)], method="highs-ds")
    if not solved.success:
        return
    columns: list[Linear] = [{} for _ in range(size)]
    for number, row in enumerate(rows):
        for variable, each in row.items():
            columns[variable][number] = each
    for values in _vertices(solved.x, rows, limits, solved.ineqlin.residual):
        yield Mixed(program.chances(values), "a linear program")
    for multipliers in _vertices(-solved.ineqlin.marginals, columns, gains, solved.lower.marginals):
        written = [[row, exact_text(weight)] for row, weight in multipliers.items()]
        evidence = {"kind": "sequence-form", "multipliers": written}
        yield Upper(program.bound(multipliers), "the best reply to a mixture of the enemy's", evidence)


def _vertices(
    near: Sequence[float], rows: Sequence[Linear], limits: Sequence[Fraction], slacks: Sequence[float]
) -> Iterator[Linear]:
    """Guesses at the exact vertex. The first is rounded, and the second solves the rows without slack."""
    support = [at for at, each in enumerate(near) if each > _ZERO]
    rounded = {at: Fraction(near[at]).limit_denominator(10**5) for at in support}
    is_close = all(abs(each - near[at]) < 1e-13 for at, each in rounded.items())
    yield rounded if is_close else {at: Fraction(round(near[at] * 10**9), 10**9) for at in support}
    if not 0 < len(support) <= _MOST_TO_SOLVE_EXACTLY:
        return
    from sympy import QQ  # SymPy is slow to import
    from sympy.polys.matrices import DomainMatrix

    place, last = {at: column for column, at in enumerate(support)}, len(support)
    tight = (
        {place[at]: each for at, each in row.items() if at in place} | {last: limit}
        for row, limit, slack in zip(rows, limits, slacks, strict=True)
        if abs(slack) < _ZERO
    )
    system = [row for each in tight if (row := {j: QQ(*a.as_integer_ratio()) for j, a in each.items() if a})]
    reduced, pivots = DomainMatrix(dict(enumerate(system)), (len(system), last + 1), QQ).rref()
    if last in pivots:
        return
    exact = dict(rounded)
    for number, entries in reduced.to_sdm().items():
        terms = {j: Fraction(int(each.numerator), int(each.denominator)) for j, each in entries.items()}
        free = (each * rounded[support[j]] for j, each in terms.items() if j not in (pivots[number], last))
        exact[support[pivots[number]]] = max(terms.get(last, Fraction(0)) - sum(free), Fraction(0))
    yield exact


def _sum(rows: Sequence[Linear], weights: Sequence[Fraction | int]) -> Linear:
    total: Linear = defaultdict(Fraction)
    for row, weight in zip(rows, weights, strict=True):
        for variable, each in row.items():
            total[variable] += weight * each
    return dict(total)
