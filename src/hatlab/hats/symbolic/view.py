"""A hat game's `me` for the symbolic interpreter, and the check that the strategy's move is legal."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

from hatlab.core.strategy import Strategy
from hatlab.hats.rules.game import Move
from hatlab.hats.rules.moves import as_choices, plain_move
from hatlab.hats.rules.timetable import Turn
from hatlab.hats.rules.view import Heard, Sees
from hatlab.hats.symbolic.deals import PURE, Deals
from hatlab.runtime.errors import Declined, whole_number
from hatlab.symbolic.python.attributes import Native, Provided
from hatlab.symbolic.python.comparisons import truth
from hatlab.symbolic.python.contents import Box, DictContent, Guarded, is_a
from hatlab.symbolic.python.flow import Flow, PathEnded
from hatlab.symbolic.python.interpreter import Interpreter
from hatlab.symbolic.python.library import natively
from hatlab.symbolic.python.outside import adopt
from hatlab.symbolic.python.plain import apply, flat, frozen
from hatlab.symbolic.python.sets import contains, members_of
from hatlab.symbolic.space import Condition, Space
from hatlab.symbolic.values import Drawn, Unknown, either, kinds_of, mapped, where


class SymbolicHatView(Provided):
    """`made` holds each player's move so far. In a turn of rounds, `None` is where a player was silent."""

    def __init__(self, deals: Deals, player: int, history: Sequence[Turn], made: Turn) -> None:
        self._deals, self._player, self._history, self._made = deals, player, history, made
        self._game, self._space = deals.game, deals.space
        self._may_roll = False
        self.attribute = cache(self._attribute)  # type: ignore[method-assign]
        self.rolls: list[tuple[Condition, Drawn]] = []
        """For each roll, the condition under which it is made, and its value."""

    def move(self, strategy: Strategy, asked: Condition) -> Any:
        """The move where the player is `asked`. It raises `Fails` if the referee would stop the game."""
        run = Interpreter(self._space, self._deals.possible, asked, PURE)
        run.draws = self.rolls
        params = {name: adopt(self._space, value) for name, value in strategy.params.items()}
        try:
            allowed = self._own_moves(run)
            self._may_roll = True
            answer = run.call(strategy.function, self, **params)
            if isinstance(answer, Unknown) and not answer.plain:
                return flat(run, run.split(answer, partial(self._plain_move, run, allowed)))
            return self._plain_move(run, allowed, answer)
        except PathEnded:
            return None  # no deal that can occur gets here

    def _own_moves(self, run: Flow) -> range | Box | None:
        if not self._game.moves:
            return None
        moves = run.call(self._game.moves, self)
        return moves if type(moves) is range else Box(frozenset, members_of(run, moves))

    def _plain_move(self, run: Flow, allowed: range | Box | None, answer: Any) -> Any:
        kind = answer.kind if isinstance(answer, Box) and is_a(answer, list, set) else None
        if kind:
            answer = frozen(run, answer)
        choices = None
        if allowed is not None:
            choices = as_choices(allowed if isinstance(allowed, range) else run.content(allowed).guards)

        def plain(one: Any) -> Move:
            return plain_move(self._game, self._player, kind(one) if kind else one, choices)

        move = apply(run, plain, answer)
        if isinstance(allowed, Box) and not all(at.valid() for at in run.content(allowed).guards.values()):
            if str in kinds_of(move):
                raise Declined("whether a word is a move or a colour's name depends on the deal")
            passes = where(self._space, move, lambda one: one is None and self._game.may_pass)
            run.throw_if(~(passes | truth(run, contains(run, allowed, move))), ValueError)
        return move

    def _attribute(self, name: str) -> Any:
        game, player, space = self._game, self._player, self._space
        match name:
            case "index":
                return player
            case "players":
                return game.players
            case "colors":
                return game.colors_per_player[player]
            case "game":
                return game.public
            case "round":
                return game.timetable.round_of(len(self._history))
            case "sees":
                return _mapping(Sees, {p: (space.true, self._deals.hats[p]) for p in game.seen_by(player)})
            case "heard":
                speakers = game.timetable.audible(player, len(self._history))
                return _mapping(Heard, {p: (space.true, self._made.get(p)) for p in speakers})
            case "history":
                return tuple(heard_in(self._deals, turn) for turn in self._history)
            case "hands":
                return tuple(either(space, raised, True, False) for raised in self._deals.hands)
            case "color":
                return Native(partial(natively, game.color))
            case "roll":
                return Native(self._roll)
        raise Declined(f"me has no {name}")

    def _roll(self, run: Flow, /, sides: Any) -> Any:
        if not self._may_roll:
            raise Declined("only a strategy may call me.roll")
        sides = apply(run, partial(whole_number, "sides", least=1), sides)
        return run.split(sides, partial(run.draw, self._player))


def silent(space: Space, move: Any) -> Condition:
    return where(space, move, lambda one: one is None)


def heard_in(deals: Deals, turn: Turn) -> Box:
    """One turn of `me.history`. It is cached, so that all players and later turns share it."""
    if (key := ("turn", id(turn))) not in (known := deals.space.interned):
        known[key] = _mapping(Heard, {player: _said(deals, turn[player]) for player in turn}), turn
    heard: Box = known[key][0]
    return heard


def _said(deals: Deals, move: Any) -> Guarded:
    if not deals.game.timetable.may_wait:
        return deals.space.true, move
    spoke = where(deals.space, move, lambda one: one is not None)
    return spoke, mapped(move, lambda one: 0 if one is None else one)


def _mapping(kind: type, slots: dict[int, Guarded]) -> Box:
    order = tuple((guard, key) for key, (guard, _) in slots.items() if guard.satisfiable())
    return Box(kind, DictContent(order, slots))
