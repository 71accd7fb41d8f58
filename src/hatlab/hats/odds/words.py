"""Formulas in p, in words."""

from hatlab.core.sizes import with_size
from hatlab.games.solve.instance import MEASURES
from hatlab.hats.odds.results import FormulaPiece, FormulaScore, FormulaSolution
from hatlab.hats.search.words import describe_strategy
from hatlab.hats.words import ENGINES, for_a_shell
from hatlab.render.blocks import Block, Paragraph, Span, Tone
from hatlab.render.words import count
from hatlab.search.words import NO_DICE, the_best


def describe(result: FormulaScore | FormulaSolution) -> list[Block]:
    return _score(result) if isinstance(result, FormulaScore) else _solution(result)


def subject_of(result: FormulaSolution) -> str:
    measure = MEASURES[result.objective] + " found so far" * (not result.optimal)
    return the_best(measure, result.settings, dice=result.dice, same_rule=result.same_rule)


def _score(score: FormulaScore) -> list[Block]:
    win = Span(f"wins with probability {score.win_formula}, over {count(score.deals, 'deal')}.", "strong")
    blocks: list[Block] = [
        Paragraph([with_size(score.settings, f"{score.strategy} "), win]),
        Paragraph(
            f"Right guesses: {score.expected_right_formula} on average, and {score.fewest_right} at worst."
        ),
    ]
    if score.losing_deal:
        hats = Span(f"--hats {for_a_shell(score.game, score.losing_deal)}", "bad")
        blocks.append(Paragraph(["It can lose on ", hats, "."]))
    return [*blocks, Paragraph(Span(f"Exact in p: worked out {ENGINES[score.method]}.", "quiet"))]


def _solution(result: FormulaSolution) -> list[Block]:
    lines: list[str | Span] = [f"{subject_of(result)}:"]
    for piece in result.pieces:
        lines += [f"\n{_span(piece)}: ", Span(str(piece.formula), "strong")]
    blocks: list[Block] = [Paragraph(lines), Paragraph(_standing(result))]
    if not result.dice:
        blocks.append(Paragraph(Span(NO_DICE, "quiet")))
    for piece in result.pieces:
        heading = f"A strategy {_span(piece)}. To save it: --set p={piece.example} --out FILE"
        blocks += [Paragraph(Span(heading, "quiet")), *describe_strategy(piece.game.stand_in, piece.plan)]
    return blocks


def _standing(result: FormulaSolution) -> Span:
    if result.optimal:
        tone: Tone = "good" if result.upper_checked else "doubt"
        rival = "strategy" if result.dice else "rule without dice"
        return Span(f"No {rival} does better at any p, by {result.upper_by}.", tone)
    why = (
        f"No proof was possible: {result.too_large}"
        if result.too_large
        else "Allow more time with --time-limit."
    )
    return Span(f"Not settled: these are only lower bounds. {why}", "doubt")


def _span(piece: FormulaPiece) -> str:
    return f"for p from {_point(piece.low_exact, piece.low)} to {_point(piece.high_exact, piece.high)}"


def _point(exact: str, rounded: float) -> str:
    if "CRootOf" in exact:
        return f"≈ {rounded:.6g} (a root of {exact.removeprefix('CRootOf(').rpartition(',')[0]})"
    return f"{exact} ≈ {rounded:.6g}" if "sqrt" in exact else exact
