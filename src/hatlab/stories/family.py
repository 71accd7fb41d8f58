"""Stories, as the commands see them."""

import inspect
from typing import Any, ClassVar

from hatlab.core import keys
from hatlab.core.family import Maker
from hatlab.core.story import Story
from hatlab.core.strategy import parameters_of, positional_arguments
from hatlab.games.family import SCORING, TeamFamily
from hatlab.runtime.errors import InputError
from hatlab.runtime.usercode import place_of


class Stories(TeamFamily):
    kind = entry = "story"
    to_write = "def story(warden)"
    noun = "a story"
    answers: ClassVar = {
        "solve": "hatlab.stories.search.solving:solve",
        "verify": "hatlab.stories.search.saved:verify",
        **SCORING,
        "export": "hatlab.stories.page.handout:hand_out",
    }
    team_game = "hatlab.stories.team:StoryGame"
    page = "hatlab.stories.page.routes:PAGE"
    saved_kinds = ("story-solution",)
    bundle = "hatlab.stories.search.bundle.contents:contents_of"

    def from_object(self, thing: Any, name: str, entry: str) -> Maker | None:
        if not callable(thing) or inspect.isclass(thing):
            return None
        place, defaults = place_of(thing) or name, parameters_of(thing)
        if positional_arguments(thing) != 1:
            if entry == self.entry:
                raise InputError(f"{place}: a story takes the warden, as in def story(warden, *, players=3)")
            return None

        def make(**changes: Any) -> Story:
            for key, value in (params := defaults | changes).items():
                if value is inspect.Parameter.empty:
                    raise InputError(f"{place}: {key} has no default, so give --set {key}=VALUE")
            for key, limit in (("players", keys.PLAYERS), ("colors", keys.COLORS)):
                if isinstance(params.get(key), int):
                    limit.check(params[key])
            return Story(thing, name, params)

        return Maker(defaults, make)

    def in_words(self, rules: Story) -> tuple[str, ...]:
        settings = ", ".join(f"{name}={value!r}" for name, value in rules.params.items())
        return (
            "A story: the warden draws lots, tells the players things and asks them questions.",
            "A player knows only what they are told, their own answers, and the question with its options.",
            *([f"Its parameters, which --set can change, are {settings}."] if settings else []),
        )
