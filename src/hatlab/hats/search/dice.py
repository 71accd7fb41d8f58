"""A hat game in extensive form, which is the game tree that `search/dice` works on.

Chance deals the hats at the root. Players who move at once are asked one after another, but none of their
views holds the others' moves in that turn. Equal subtrees are stored once.
"""

from collections.abc import Hashable

from hatlab.games.solve.odds import ViewTree
from hatlab.hats.rules.game import Deal, Game, Move
from hatlab.hats.rules.moves import is_right
from hatlab.hats.rules.referee import has_won
from hatlab.hats.rules.timetable import Turn
from hatlab.hats.rules.view import View, view_of
from hatlab.hats.search.models.deals import listed_deals
from hatlab.hats.search.models.symmetry import check_seats_alike
from hatlab.hats.search.strategies.table import Key, key_of, listed_moves, portable, spelling
from hatlab.runtime.limits import Limit
from hatlab.search.models import tree


def view_tree(game: Game, objective: str, same_rule: bool, limit: Limit) -> ViewTree:
    if objective == "fewest-right":
        raise ValueError("odds give an average, and the question is about the worst deal")
    if same_rule:
        check_seats_alike(game)
    unfolder, deals = _Unfolder(game, objective, same_rule, limit), listed_deals(game)
    limit.check(len(deals) * game.players)
    unfolder.number(tree.Chance(tuple(unfolder.after(hats, ()) for hats in deals), tuple(deals.values())))
    entries = [tuple(map(portable, moves)) for _, moves in unfolder.views.values()]
    views = [tree.View(key[0], (), "move", own) for key, own in zip(unfolder.views, entries, strict=True)]
    whole = tree.Tree(views, [*unfolder.nodes], scored=objective != "win")
    return ViewTree(whole, [*unfolder.views], entries, same_rule)


class _Unfolder:
    def __init__(self, game: Game, objective: str, same_rule: bool, limit: Limit) -> None:
        self._game, self._objective, self._same_rule, self._limit = game, objective, same_rule, limit
        self._positions = 0
        self.views: dict[Key, tuple[int, tuple[Move, ...]]] = {}
        self.nodes: dict[tree.Node, int] = {}

    def number(self, node: tree.Node) -> int:
        self._positions += 1
        self._limit.check(self._positions)
        return self.nodes.setdefault(node, len(self.nodes))

    def after(self, hats: Deal, history: tuple[Turn, ...]) -> int:
        """The node for the rest of the game."""
        game, timetable = self._game, self._game.timetable
        if not (speakers := timetable.speakers(history)):
            moves = timetable.final_moves(history)
            if self._objective == "win":
                return self.number(tree.Leaf(int(has_won(game, hats, moves))))
            return self.number(tree.Leaf(self._counts(hats, dict(enumerate(moves)))[0]))
        views = [self._view(view_of(game, player, hats, history)) for player in speakers]
        # Nobody hears the last turn, so only its counts matter, unless the game has its own `won`.
        by_counts = len(history) + 1 == timetable.length and game.won is None
        known: dict[Hashable, int] = {}

        def asking(answers: dict[int, Move]) -> int:
            if (key := (len(answers), self._counts(hats, answers))) in known and by_counts:
                return known[key]
            if len(answers) == len(speakers):
                known[key] = self.after(hats, (*history, timetable.moves_among(answers)))
            else:
                (view, moves), player = views[len(answers)], speakers[len(answers)]
                children = [asking(answers | {player: move}) for move in moves]
                known[key] = self.number(tree.Ask(view, tuple(children)))
            return known[key]

        return asking({})

    def _counts(self, hats: Deal, moves: dict[int, Move]) -> tuple[int, int]:
        right = [is_right(self._game, move, hats[player]) for player, move in moves.items()]
        return right.count(True), right.count(False)

    def _view(self, me: View) -> tuple[int, tuple[Move, ...]]:
        """Its number and its moves, in an order that does not depend on the seat."""
        if (key := key_of(me, self._same_rule)) not in self.views:
            moves = listed_moves(me)
            self.views[key] = len(self.views), tuple(sorted(moves, key=spelling)) if me.game.moves else moves
        return self.views[key]
