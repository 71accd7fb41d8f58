"""A story as a graph of numbered states, which is expanded on demand.

A state is a place in the story with its live variables, so runs that come to the same thing share one.
What the players know is no part of it. Each step says what they were told on the way.

    graph = StateGraph(story)
    state, told = graph.root                  # a Transition: the first state, and what was told before it
    match graph.node(state):
        case End(score): ...                  # a bool for a win or a loss, or else a number
        case Lot(count, odds, hostile): ...   # the enemy's if hostile. The odds are whole, or None if even
        case Decision(who, name, options): ...
    for index in graph.choices(state):        # leaves out options of weight 0, and repeated answers
        child, told = graph.step(state, index)
        for player, facts in told: ...        # each player once, with their (name, value) pairs in order
    graph.children(state)                     # the steps of all those choices at once, which is quicker

- A player's history also gains `(name, options[index])` when they answer. That is not in `told`.
- A shuffle of n items is n lots, of n, n - 1, ... options.
- A story that can go on for ever has a graph with cycles, or one without end.
- Facts that are equal in Python, such as 1 and True, make equal steps, though a strategy could tell them
  apart. `hatlab.core.facts.types_in` shows the difference.
- Code that is not understood is replayed. Its states are not merged, and `graph.note` names the line.
"""

from hatlab.core.warden import Lot
from hatlab.stories.states.graph import StateGraph, Transition
from hatlab.stories.states.machine import Decision, End, Node, Told

__all__ = ["Decision", "End", "Lot", "Node", "StateGraph", "Told", "Transition"]
