"""The warden that a story is handed. This class is the definition of what its five methods mean.

Each engine is a subclass, which says only how a lot falls and how a question is answered.
"""

import gc
import itertools
import math
import operator
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence, Sized
from functools import lru_cache
from typing import Any, NamedTuple, NoReturn, TypeVar, cast

from hatlab.core import keys
from hatlab.core.facts import PLAIN, frozen, types_in
from hatlab.core.misuse import Roster, holds_odds, result_is_dropped
from hatlab.core.story import Fact, Player, Score, Story, StoryView, player_name
from hatlab.core.strategy import Strategy
from hatlab.runtime.errors import HatlabError, InputError, brief
from hatlab.runtime.limits import Limit
from hatlab.runtime.usercode import blame

T = TypeVar("T")

STEPS = Limit("calls of the warden in one run", 1_000_000, "Does the story always end?")
FACTS = Limit("facts told in one run, counted for each player", 20_000_000, "Try a smaller size")

NOBODY: Any = object()
LISTS = {range, list, tuple}

OPTIONS = Limit("options to list for one lot or question", 10_000_000, "A range may be of any length")

_SAMPLE = 10_000


class Lot(NamedTuple):
    """A choice of an index below `count`: by the enemy if `hostile`, and otherwise by chance.

    `odds` are whole numbers, or `None` if even. In a shuffle that is played, `left` numbers the items not
    yet placed, until the next is drawn.
    """

    count: int  # type: ignore[assignment]
    odds: tuple[int, ...] | None = None
    hostile: bool = False
    left: Sequence[int] | None = None


class Stop(BaseException):
    """Ends a run from inside the warden. A story's `except Exception` does not catch it."""


class Warden(ABC):
    """`run` plays the story once, and may be called again."""

    def __init__(self, story: Story) -> None:
        self.story = story
        self.steps = self._facts_told = 0
        self._roster = Roster(story)
        self._histories: defaultdict[Player, list[Fact]] = defaultdict(list)
        self._told: defaultdict[Player, dict[str, Any]] = defaultdict(dict)
        self._failure: HatlabError | None = None

    def pick(self, options: Iterable[T], weights: Iterable[Any] | None = None) -> T:
        """One of the options, by chance."""
        if weights is None and type(options) not in LISTS and holds_odds(options):
            self.fail(
                InputError(
                    f"pick would draw the keys of {brief(options)} evenly. For these odds, write "
                    "pick(odds.keys(), odds.values()), and for even ones pick(odds.keys())"
                )
            )
        listed = self._listed("pick", options)
        count = size_of(listed)
        return listed[
            self._draw(Lot(count, None if weights is None else self._odds(options, weights, count)))
        ]

    def worst(self, options: Iterable[T]) -> T:
        """One of the options, chosen by an enemy who knows the strategy and all that has happened."""
        listed = self._listed("worst", options)
        return listed[self._draw(Lot(size_of(listed), hostile=True))]

    def shuffle(self, items: Iterable[T]) -> tuple[T, ...]:
        """The items in a uniform order."""
        if result_is_dropped("shuffle"):
            self.fail(InputError("shuffle changes nothing in place. Write deck = warden.shuffle(deck)"))
        if type(items) not in LISTS and holds_odds(items):
            self.fail(
                InputError(
                    f"shuffle would take each key of {brief(items)} once. For so many of each, shuffle "
                    "Counter(counts).elements(), and for one of each, counts.keys()"
                )
            )
        listed = self._listed("shuffle", items, may_be_empty=True)
        self._count_steps(size_of(listed))
        order: Any = self._order(len(listed))
        is_numbering = type(listed) is range and listed == range(len(listed))
        return tuple(order if is_numbering else map(listed.__getitem__, order))

    def tell(self, who: Any = NOBODY, /, **facts: Any) -> None:
        """Let a player, or each of several, know these facts."""
        self._count_steps(1)
        if who is NOBODY:  # the first argument is positional, so that a fact may be called who
            who = facts.pop("who", None)
        if type(who) is int or type(who) is str:
            players = [who]
        else:
            players = self._players(who if keys.is_list(who) else [who])
        self._roster.told.update(players)
        self._facts_told += len(players) * len(facts)
        if self._facts_told > FACTS.most:
            self.fail(FACTS.passed())
        for name, value in facts.items():
            if type(value) not in PLAIN:
                try:
                    facts[name] = frozen(value)
                except (InputError, RecursionError) as error:
                    self.fail(InputError(f"the fact {name}: {error}"))
        self._learn(players, facts)
        if len(self._histories) > keys.PLAYERS.most:
            self.fail(keys.PLAYERS.passed())

    def ask(self, who: Player, name: str, options: Iterable[T]) -> T:
        """That player's choice among the options."""
        if type(who) is not int and type(who) is not str:
            who = self._player(who)
        if not isinstance(name, str):
            self.fail(
                InputError(f"a question's name is a string, not {brief(name)}: ask(who, name, options)")
            )
        listed: Any = options
        self._roster.asked.add(who)
        is_listed = type(options) is range or (type(options) in LISTS and len(listed) <= OPTIONS.most)
        if is_listed and options and self.steps < STEPS.most:
            self.steps += 1
        else:
            listed = self._listed(f"the question {name!r} for {player_name(who)}", options)
        shown = listed if type(listed) is range else self._frozen_options(name, listed)
        place = self._choose(who, name, shown)
        self._histories[who].append((name, shown[place]))
        self._told[who][name] = shown[place]
        if len(self._histories) > keys.PLAYERS.most:
            self.fail(keys.PLAYERS.passed())
        return listed[place]  # type: ignore[no-any-return]

    def run(self) -> Score:
        """Play the story once."""
        self._begin_run()
        try:
            returned = self.story.play(self)
        except (Exception, SystemExit, Stop) as error:
            raise self.error_for(error) from None
        return self.ending(returned)

    def error_for(self, raised: BaseException) -> BaseException:
        """What to tell the user, when this has come out of the story."""
        if not isinstance(raised, Stop):
            return self._failure or blame(raised)
        return _placed(self._failure, raised) if self._failure else raised

    def ending(self, returned: Any) -> Score:
        """The score of a run in which the story returned this."""
        if self._failure:  # the story swallowed it with a bare except
            raise self._failure
        self._roster.check()
        return returned if type(returned) is bool else self.story.score(returned)

    def fail(self, error: HatlabError) -> NoReturn:
        """End the run with this error, placed at the story's line."""
        self._failure = self._failure or error
        raise Stop

    @abstractmethod
    def _draw(self, lot: Lot) -> int:
        """The index that falls."""

    @abstractmethod
    def _choose(self, who: Player, name: str, options: Sequence[Hashable]) -> int:
        """The index of the option that the player chooses."""

    def _begin_run(self) -> None:
        self.steps, self._facts_told, self._failure = 0, 0, None
        if self._histories or self._told:
            self._histories.clear()
            self._told.clear()

    def _order(self, count: int) -> Sequence[int]:
        left = list(range(count))
        return [left.pop(self._draw(Lot(len(left)))) for _ in range(count)]

    def _learn(self, players: Sequence[Player], facts: dict[str, Hashable]) -> None:
        pairs = [*facts.items()]
        for player in players:
            self._histories[player] += pairs
            self._told[player] |= facts

    def _count_steps(self, steps: int) -> None:
        self.steps += steps
        if self.steps > STEPS.most:
            self.fail(STEPS.passed())

    def _players(self, who: Iterable[Any]) -> list[Player]:
        players: dict[Player, None] = {}
        for count, each in enumerate(who):
            players[self._player(each)] = None
            if len(players) > keys.PLAYERS.most or count > STEPS.most:
                self.fail(keys.PLAYERS.passed())
        return [*players]

    def _player(self, who: Any) -> Player:
        if isinstance(who, str):
            return str(who)
        if not hasattr(who, "__index__"):
            self.fail(InputError(f"a player is an int or a str, not {brief(who)}"))
        return int(operator.index(who))

    def _listed(self, what: str, options: Iterable[T], may_be_empty: bool = False) -> Sequence[T]:
        self._count_steps(1)
        listed: Any = options
        if type(options) in LISTS:
            if type(options) is not range and len(listed) > OPTIONS.most:
                self.fail(OPTIONS.passed(len(listed)))
        elif not isinstance(options, Iterable):
            hint = f", such as range({options})" if type(options) is int else ""
            self.fail(InputError(f"{what} takes a list of options{hint}, not {brief(options)}"))
        else:
            if (listed := listed_options(options)) is None:
                self.fail(OPTIONS.passed())
            if isinstance(options, set | frozenset):  # whose own order depends on how it was built
                listed.sort(key=in_set_order)
        if not (listed or may_be_empty):
            self.fail(InputError(f"{what} has no options"))
        return cast(Sequence[T], listed)

    def _frozen_options(self, name: str, options: Sequence[Any]) -> Sequence[Hashable]:
        try:
            shown: Any = frozen(options)
            if len(set(shown)) < len(shown):
                _check_repeats(shown)
        except (InputError, RecursionError) as error:
            self.fail(InputError(f"the options of the question {name!r}: {error}"))
        return shown  # type: ignore[no-any-return]

    def _odds(self, options: object, weights: Any, count: int) -> tuple[int, ...]:
        if count > OPTIONS.most:
            self.fail(OPTIONS.passed(count))
        try:
            keys.check_ordered("with weights, the options", options)
            keys.check_ordered("weights", weights)
            if not keys.is_list(weights):
                raise InputError(
                    f"weights must be a list with a number for each option, not {brief(weights)}"
                )
            listed = tuple(itertools.islice(weights, count + 1))
            if len(listed) != count:
                raise InputError(f"weights must have one entry for each of the {count:,} options")
            return (
                whole_odds(*listed)
                if PLAIN.issuperset(map(type, listed))
                else whole_odds.__wrapped__(*listed)
            )
        except InputError as error:
            self.fail(error)


class PlayingWarden(Warden, ABC):
    """A warden whose players follow a strategy."""

    def __init__(self, story: Story, strategy: Strategy) -> None:
        super().__init__(story)
        self.strategy = strategy

    def _choose(self, who: Player, name: str, options: Sequence[Hashable]) -> int:
        history, told = self._histories[who], self._told[who]
        me = StoryView(who, self.story.public_params, history, name, options, self._roll, told)
        try:
            return choice_of(self.strategy, me)
        except HatlabError as error:
            self.fail(error)

    def _order(self, count: int) -> Sequence[int]:
        left = list(range(count))
        return [left.pop(self._draw(Lot(len(left), left=left))) for _ in range(count)]

    def _roll(self, sides: int) -> int:
        self._count_steps(1)
        return self._draw(Lot(sides))


def choice_of(strategy: Strategy, me: StoryView) -> int:
    """The index of the option that a strategy chooses, or an error that says what it did wrong."""
    who, name, options = me.index, me.asked, me.options
    try:
        answer = strategy.call(me)
    except (Exception, SystemExit) as error:
        raise blame(error, f"The view: {me!r}") from None
    try:
        plain: Any = answer if type(answer) in PLAIN else frozen(answer)
        if type(options) is range and type(plain) is not int:  # or it would be sought one by one
            plain = {(whole := int(plain.real)): whole}[plain]
        return options.index(plain)
    except (ValueError, TypeError, ArithmeticError, AttributeError, KeyError, InputError, RecursionError):
        raise InputError(
            f"{strategy.name}: {player_name(who)} answered {brief(answer)} to the question {name!r}, "
            f"whose options are {brief(options, 200)}\nThe view: {me!r}"
        ) from None


def size_of(options: Sequence[Any]) -> int:
    """`len`, which refuses a range of 2**63 or more."""
    return (
        (options[-1] - options[0]) // options.step + 1 if type(options) is range and options else len(options)
    )


def in_set_order(option: object) -> tuple[int, Any]:
    return (0, option) if isinstance(option, int) else (1, repr(option))


@lru_cache(maxsize=256, typed=True)
def whole_odds(*weights: Any) -> tuple[int, ...]:
    odds = [keys.odds(f"weights[{place}]", weight) for place, weight in enumerate(weights)]
    if not any(odds):
        raise InputError("weights are all 0, so nothing can be drawn")
    scale = math.lcm(*(each.denominator for each in odds))
    return tuple(int(each * scale) for each in odds)


def _check_repeats(options: Sequence[Hashable]) -> None:
    """An answer stands for the first option that equals it, so a repeat must be the very same."""
    seen: dict[Hashable, Hashable] = {}
    for option in options:
        if types_in(first := seen.setdefault(option, option)) != types_in(option):
            raise InputError(
                f"{brief(first)} and {brief(option)} are equal in Python, so no answer can choose between "
                "them. Use None or a string for one"
            )


def _placed(error: HatlabError, stop: Stop) -> HatlabError:
    """With the line of the story that called the warden."""
    if "\nThe view: " not in str(error):
        return blame(error.with_traceback(stop.__traceback__))
    asked_at = str(blame(InputError("asked here").with_traceback(stop.__traceback__)))
    return type(error)(f"{error}\n{asked_at}")


def listed_options(options: Iterable[T]) -> list[T] | None:
    """`None` if they are past the limit, which is found without filling the memory first."""
    sized = options[: OPTIONS.most + 1] if type(options) is range else options  # or len may overflow
    if isinstance(sized, Sized) and len(sized) > OPTIONS.most:
        return None
    listed = list(itertools.islice(rest := iter(options), _SAMPLE))
    if len(listed) == _SAMPLE:
        if _foreseen(rest, listed[-1]) > OPTIONS.most:
            return None
        listed += itertools.islice(rest, OPTIONS.most)
    return listed if len(listed) <= OPTIONS.most else None


def _foreseen(iterator: object, item: Any) -> int:
    """The length of one of itertools' combinatoric iterators, and 0 for any other.

    They have no `len`, but each holds a tuple of what it chooses from, besides the last item that it made.
    """
    ways: Any = {
        itertools.permutations: lambda pool: math.perm(len(pool), len(item)),
        itertools.combinations: lambda pool: math.comb(len(pool), len(item)),
        itertools.combinations_with_replacement: lambda pool: math.comb(len(pool) + len(item) - 1, len(item)),
        itertools.product: lambda pools: math.prod(map(len, pools)),
    }
    if type(iterator) not in ways:
        return 0
    pools = [each for each in gc.get_referents(iterator) if type(each) is tuple]
    return int(ways[type(iterator)](pools[0]))
