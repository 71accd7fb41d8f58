"""The states of a story, numbered as they are met. The package's opening shows how to walk them."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from hatlab.core.facts import types_in
from hatlab.core.story import Story
from hatlab.stories.states.machine import Node, StoryMachine, Told, choices_at
from hatlab.stories.states.snapshots import BARE


class Transition(NamedTuple):
    state: int
    told: Told


class StateGraph:
    """Keeps every state and step that it has met. `steps` counts those that it has worked out."""

    def __init__(self, story: Story) -> None:
        self.story, self._machine, self.steps = story, StoryMachine(story), 0
        self._states: list[tuple[Hashable, Node]] = []
        self._numbers: dict[Hashable, int] = {}
        self._distinct: dict[Hashable, Transition] = {}
        self._steps: dict[int, dict[int, Transition]] = {}
        self._children: dict[int, Sequence[Transition]] = {}
        self.root = self._numbered(*self._machine.start())

    def __len__(self) -> int:
        """The number of states met so far."""
        return len(self._states)

    @property
    def note(self) -> str | None:
        """Why some states are not merged, once any such state has been met."""
        return self._machine.note

    def check_players(self) -> None:
        """Refuses a misspelt player. Each end does this too, but a run that merges comes to none."""
        self._machine.warden._roster.check()

    def node(self, state: int) -> Node:
        return self._states[state][1]

    def choices(self, state: int) -> Sequence[int]:
        return choices_at(self.node(state))

    def step(self, state: int, index: int) -> Transition:
        if (steps := self._steps.get(state)) is None:
            steps = self._steps[state] = {}
            if state in self._children:
                steps.update(zip(self.choices(state), self._children[state], strict=True))
        if (step := steps.get(index)) is None:
            step = steps[index] = self._numbered(*self._machine.step(*self._states[state], index))
        return step

    def children(self, state: int) -> Sequence[Transition]:
        if state not in self._children:
            (key, node), known, step = self._states[state], self._steps.get(state, {}), self._machine.step
            self._children[state] = tuple(
                [known.get(index) or self._numbered(*step(key, node, index)) for index in choices_at(node)]
            )
        return self._children[state]

    def _numbered(self, key: Hashable, node: Node, told: Told) -> Transition:
        """Steps that are alike, down to the types of their facts, are one object."""
        self.steps += 1
        if (number := self._numbers.setdefault(key, len(self._states))) == len(self._states):
            self._states.append((key, node))
        types = [type(fact) in BARE or types_in(fact) for _, facts in told for _, fact in facts]
        if (step := self._distinct.get(key := (number, told, *types))) is None:
            step = self._distinct[key] = Transition(number, told)
        return step
