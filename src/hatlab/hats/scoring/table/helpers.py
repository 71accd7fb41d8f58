"""Parallel calls of a strategy for the table engine: batches of views are sent to helper processes.

Helpers are used only for code that is known to be pure. Any other code is called in this process, one view
after another, so that its behaviour cannot depend on the number of cores. If a helper fails, this process
repeats the batch, so every error is raised here.
"""

import math
import sys
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from hatlab.core.strategy import Strategy
from hatlab.hats.rules.game import Game
from hatlab.hats.rules.view import Heard
from hatlab.hats.scoring.table.answers import Asker, Replies, ViewBatch
from hatlab.runtime.clock import Stopwatch
from hatlab.runtime.errors import HatlabError
from hatlab.runtime.state import is_pure
from hatlab.runtime.workers import open_pool
from hatlab.symbolic.values import is_plain

_WORTH_HELP_SECONDS = 1.0
_SWITCH_SECONDS = 0.0003
_AHEAD = 3  # batches for each core
_SPOT_CHECKS = 32  # in each batch


class Helpers(ExitStack):
    """`workers` counts this process. `views` is about how many there are in the whole game."""

    def __init__(self, game: Game, strategy: Strategy, workers: int, views: int) -> None:
        super().__init__()
        pure = is_pure(strategy.function, game.moves, game.guess_in, *strategy.params.values())
        self._asker, self._job = Asker(game, strategy, pure), partial(_replies_elsewhere, game, strategy)
        self._workers, self._views, self._ahead = workers, views, 1
        self._threads: ThreadPoolExecutor | None = None
        self._dismissed = workers == 1 or not pure

    def replies(self, batches: Iterator[ViewBatch]) -> Iterator[Replies]:
        """The replies to each batch, in order. This process repeats a batch rather than wait for it."""
        waiting: deque[tuple[ViewBatch, Future[Replies | None]]] = deque()
        while True:
            ahead = 1 if self._dismissed else self._ahead
            waiting.extend((one, self._offer(one)) for one in islice(batches, max(ahead - len(waiting), 0)))
            if not waiting:
                return
            if not waiting[0][1].running() or not self._work_ahead(waiting):
                batch, future = waiting.popleft()
                future.cancel()
                replies = future.result() if future.done() and not future.cancelled() else None
                if replies and not self._agrees(batch, replies):
                    self._dismissed = True
                yield replies if replies and not self._dismissed else self._here(batch)

    def _work_ahead(self, waiting: deque[tuple[ViewBatch, Future[Replies | None]]]) -> bool:
        """Answer a batch that no helper has begun, if there is one."""
        for place, (batch, future) in enumerate(waiting):
            if not self._dismissed and future.cancel():
                waiting[place] = batch, (done := Future[Replies | None]())
                try:
                    done.set_result(self._asker.replies(batch))
                except HatlabError as error:  # an earlier batch may have an error too, which comes first
                    done.set_exception(error)
                return True
        return False

    def _agrees(self, batch: ViewBatch, replies: Replies) -> bool:
        """Ask about a few of the views here. Even pure code can tell processes apart, by `hash(None)`."""
        some = slice(None, None, len(batch.pasts) // _SPOT_CHECKS | 1)
        try:
            ours = self._asker.replies(replace(batch, hats=batch.hats[:, some], pasts=batch.pasts[some]))
        except HatlabError:
            return False
        return [ours.answers[i] for i in ours.chosen] == [replies.answers[i] for i in replies.chosen[some]]

    def _here(self, batch: ViewBatch) -> Replies:
        watch = Stopwatch()
        replies = self._asker.replies(batch)
        seconds = watch.seconds * self._views / len(batch.pasts)
        is_worth_it = seconds > _WORTH_HELP_SECONDS and len(batch.pasts) > 1
        if is_worth_it and not self._threads and not self._dismissed:
            self._start(min(self._workers - 1, math.ceil(seconds)))
        return replies

    def _start(self, helpers: int) -> None:
        self._threads = self.enter_context(ThreadPoolExecutor(helpers))
        self._pool = self.enter_context(open_pool(helpers + 1))  # a pool of one would be this process
        self._ahead = _AHEAD * (helpers + 1)
        self.callback(self._threads.shutdown, wait=False, cancel_futures=True)
        self.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(_SWITCH_SECONDS)  # or a helper idles until its thread here gets a turn

    def _offer(self, batch: ViewBatch) -> Future[Replies | None]:
        return self._threads.submit(self._elsewhere, batch) if self._threads else Future()

    def _elsewhere(self, batch: ViewBatch) -> Replies | None:
        replies = None
        heard = (move for history in batch.histories.values() for turn in history for move in turn.values())
        if not self._dismissed and all(map(is_plain, heard)):
            with suppress(Exception, KeyboardInterrupt):  # which is how a closed pool stops a job
                [(_, replies)] = self._pool.map(self._job, [batch])
        if replies is None:
            self._dismissed = True
        return replies


def _replies_elsewhere(game: Game, strategy: Strategy, batch: ViewBatch) -> Replies | None:
    """Runs in a helper. It gives `None` if a move is not a plain value, since a copy might not equal it."""
    histories = {past: tuple(map(Heard, history)) for past, history in batch.histories.items()}
    replies = Asker(game, strategy, is_pure=True).replies(replace(batch, histories=histories))
    return replies if all(is_plain(o.move) for each in replies.answers for o in each) else None
