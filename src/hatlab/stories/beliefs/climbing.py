"""Which few of many options might be enough to win? Enforced hill climbing, as in conformant planning.

It follows one line of answers, as if nothing were told, and each answer must leave fewer states than before.
Answers that have served already are tried first. The result is only a hint of where to search.
"""

from collections.abc import Generator, Hashable, Iterable
from fractions import Fraction

from hatlab.core.warden import size_of
from hatlab.games.tables.spelling import spelled
from hatlab.stories.beliefs.expansion import STATES
from hatlab.stories.states import Decision, End, StateGraph

_OPTIONS = range(64, 2049)  # fewer are quick to expand whole, and more are sampled


def few_answers(graph: StateGraph, target: Fraction) -> Generator[None, None, set[Hashable] | None]:
    """The spelled answers of a line on which every run scores `target`, if it finds one that uses few."""
    served: dict[int, Hashable] = {}
    belief = _questions(graph, [graph.root.state], target)
    while belief:
        options = [node.options for node in map(graph.node, belief) if isinstance(node, Decision)]
        count = min(map(size_of, options))
        if count not in _OPTIONS or len(served) > count // 8:
            return None
        for option in dict.fromkeys([*(each for each in served if each < count), *range(count)]):
            after = _questions(graph, [graph.step(state, option).state for state in belief], target)
            yield
            if after is not None and len(after) < len(belief):
                served[option], belief = spelled(options[0][option]), after
                break
        else:
            return None
    return {*served.values()} or None


def _questions(graph: StateGraph, states: Iterable[int], target: Fraction) -> list[int] | None:
    """Where these states can next be asked, or `None` if one can end below the target."""
    met, questions = set(states), []
    waiting = [*met]
    while waiting:
        if isinstance(node := graph.node(state := waiting.pop()), Decision):
            questions.append(state)
        elif not isinstance(node, End):
            STATES.check(len(graph) + node.count)
            waiting += (new := {step.state for step in graph.children(state)} - met)
            met |= new
        elif node.score < target:
            return None
    return questions
