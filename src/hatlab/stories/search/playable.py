"""The adapter through which the search for a short rule (`synthesis`) plays a story."""

import random
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from hatlab.core.story import Player, Score, Story, StoryView
from hatlab.core.warden import Lot, Warden
from hatlab.stories.narration import by_chance
from hatlab.synthesis import Decide
from hatlab.synthesis.terms import Term


class PlayableStory(Warden):
    options: Term = ("options",)
    passes = ()

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self._chance = random.Random()
        self._fall = by_chance(self._chance)
        self._hostility: set[bool] = set()

    @property
    def worst_case(self) -> bool:
        """Whether only an enemy has drawn lots so far. Where chance has a say too, the mean is the guide."""
        return self._hostility == {True}

    def options_at(self, me: StoryView) -> Sequence[Hashable]:
        return me.options

    def facts(self, me: StoryView) -> Iterator[Term]:
        yield from (("index",), ("asked",))
        yield from (("param", name) for name in me.params)
        for name, times in Counter(name for name, _ in me.history).items():
            yield from [("told", name), ("all told", name)][:times]

    def key(self, me: StoryView) -> Hashable:
        return me.index, tuple(me.history), me.asked, me.options

    def play(self, seed: int, decide: Decide) -> Score:
        self._chance.seed(seed)
        self._decide = decide
        return self.run()

    def _draw(self, lot: Lot) -> int:
        self._hostility.add(lot.hostile)
        return self._fall(lot)

    def _choose(self, who: Player, name: str, options: Sequence[Hashable]) -> int:
        history, told = tuple(self._histories[who]), dict(self._told[who])
        return self._decide(
            StoryView(who, self.story.public_params, history, name, options, told=told), options
        )
