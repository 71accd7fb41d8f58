"""Finding a rule: a strategy that is short enough to tell a friend, and that plays at any size.

The method is program synthesis by bottom-up enumeration. `grammar` makes terms from the types of what the
players are told, `candidates` combines them, and `search` races the combinations on sampled runs of
shrunken games. Nothing here is trusted: a rule counts only once `check` has scored it.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from typing import Any, Protocol

from hatlab.synthesis.terms import Term

Decide = Callable[[Any, Sequence[Any]], int]
"""From a player's `me` and their options, the number of the option chosen."""


class Playable(Protocol):
    """All that the search needs of a game."""

    @property
    def options(self) -> Term:
        """The list from which a player answers."""

    @property
    def passes(self) -> Sequence[Any]:
        """Any answers beside those."""

    @property
    def worst_case(self) -> bool:
        """Whether a strategy is worth its least score, and not its mean."""

    def options_at(self, me: Any) -> Sequence[Any]:
        """All that this player may answer."""

    def facts(self, me: Any) -> Iterator[Term]:
        """All that this player may go by."""

    def key(self, me: Any) -> Hashable:
        """Equal for views that no strategy can tell apart."""

    def play(self, seed: int, decide: Decide) -> Fraction | int:
        """The score of one run. The seed decides all luck, and the choices of any enemy."""
