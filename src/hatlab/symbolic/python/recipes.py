"""Models of `itertools`, `deque`, `heapq` and other C code, in Python that the interpreter can follow."""

import operator
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from hatlab.runtime.errors import Declined

Test = Callable[[Any], object]


def accumulate(items: Iterable[Any], func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    total, begun = initial, initial is not None
    if begun:
        yield total
    else:
        total = 0  # keeps the total a number on the deals where no item has come yet
    for item in items:
        total = (total + item if func is None else func(total, item)) if begun else item
        begun = True
        yield total


def compress(items: Iterable[Any], selectors: Iterable[Any]) -> Iterator[Any]:
    return (item for item, chosen in zip(items, selectors, strict=False) if chosen)


def count(start: int, step: int) -> Iterator[int]:
    while True:
        yield start
        start += step


def cycle(items: Iterable[Any]) -> Iterator[Any]:
    saved = []
    for item in items:
        saved.append(item)
        yield item
    while saved:
        yield from saved


def dropwhile(items: Iterable[Any], test: Test) -> Iterator[Any]:
    dropping = True
    for item in items:
        if not (dropping and test(item)):
            dropping = False
            yield item


def islice(items: Iterable[Any], start: int, stop: int | None, step: int) -> Iterator[Any]:
    """It takes no more of the items than Python does."""
    last = None if stop is None else max(start, stop)
    if last == 0:
        return
    for place, item in enumerate(items):
        if place >= start and (place - start) % step == 0:
            yield item
        if place + 1 == last:
            return


def repeat(item: Any, times: int | None) -> Iterator[Any]:
    while times is None:
        yield item
    for _ in range(times):
        yield item


def takewhile(items: Iterable[Any], test: Test) -> Iterator[Any]:
    for item in items:
        if not test(item):
            return
        yield item


def add_counts(counter: dict[Any, Any], counts: dict[Any, Any]) -> None:
    """`Counter.update` with a mapping."""
    adding = bool(counter)
    for key, number in counts.items():
        counter[key] = number + counter[key] if adding else number


def pull(iterator: Any) -> Iterator[Any]:
    """A loop over an object that has `__next__`."""
    while True:
        try:
            item = next(iterator)
        except StopIteration:
            return
        yield item


def extreme(largest: bool, items: Iterable[Any], key: Any, default: tuple[Any, ...]) -> Any:
    """`max` or `min`, one item at a time. `default` holds one value or none."""
    best: Any = 0
    score: Any = 0
    begun = False
    for item in items:
        rival = item if key is None else key(item)
        if not begun or (rival > score if largest else rival < score):
            best, score = item, rival
        begun = True
    if not begun and not default:
        raise ValueError
    return best if begun else default[0]


def decline(reason: str) -> None:
    """Where a recipe would part from the real thing."""
    raise Declined(reason)


class Deque:
    stands_for = deque

    def __init__(self, iterable: Iterable[Any] = (), maxlen: int | None = None) -> None:
        if maxlen is not None and (type(maxlen) is not int or maxlen < 0):
            decline("maxlen is no count")
        self._items: list[Any] = []
        self._most, self._changes = maxlen, 0
        self.extend(iterable)

    @property
    def maxlen(self) -> int | None:
        return self._most

    def append(self, item: Any, /) -> None:
        self._changes += 1
        self._items.append(item)
        if self._most is not None and len(self._items) > self._most:
            del self._items[0]

    def appendleft(self, item: Any, /) -> None:
        self._changes += 1
        self._items.insert(0, item)
        if self._most is not None and len(self._items) > self._most:
            del self._items[-1]

    def extend(self, items: Iterable[Any], /) -> None:
        for item in items:
            self.append(item)

    def extendleft(self, items: Iterable[Any], /) -> None:
        for item in items:
            self.appendleft(item)

    def pop(self) -> Any:
        self._changes += 1
        return self._items.pop()

    def popleft(self) -> Any:
        self._changes += 1
        return self._items.pop(0)

    def rotate(self, steps: int = 1, /) -> None:
        if type(steps) is not int or abs(steps) >= 2**63:
            decline("it rotates by no int; use int()")
        self._changes += 1
        if self._items:
            cut = -steps % len(self._items)
            self._items[:] = self._items[cut:] + self._items[:cut]

    def reverse(self) -> None:
        self._changes += 1
        self._items.reverse()

    def clear(self) -> None:
        self._changes += 1
        self._items.clear()

    def remove(self, item: Any, /) -> None:
        self._changes += 1
        self._items.remove(item)

    def copy(self) -> "Deque":
        return Deque(self._items, self._most)

    def count(self, item: Any, /) -> int:
        return self._items.count(item)

    def index(self, item: Any, /) -> int:
        return self._items.index(item)

    def __len__(self) -> int:
        return len(self._items)

    def __contains__(self, item: Any) -> bool:
        return item in self._items

    def __getitem__(self, place: int) -> Any:
        return self._items[operator.index(place)]

    def __setitem__(self, place: int, item: Any) -> None:
        self._items[operator.index(place)] = item

    def __eq__(self, other: object) -> bool:
        return self._items == other._items if isinstance(other, deque) else NotImplemented  # type: ignore[attr-defined]

    def __iter__(self) -> Iterator[Any]:
        return self._unchanged(self._items, self._changes)

    def __reversed__(self) -> Iterator[Any]:
        return self._unchanged(reversed(self._items), self._changes)

    def _unchanged(self, items: Iterable[Any], changes: int) -> Iterator[Any]:
        for item in items:
            if self._changes != changes:
                break
            yield item
        if self._changes != changes:
            decline("it changes a deque while looping over it; loop over list(...) of it")


def heappush(heap: list[Any], item: Any, /) -> None:
    _check(heap)
    heap.append(item)
    _rise(heap, 0, len(heap) - 1)


def heappop(heap: list[Any], /) -> Any:
    _check(heap)
    least = heap.pop()
    if heap:
        least, heap[0] = heap[0], least
        _sink(heap, 0)
    return least


def heapify(heap: list[Any], /) -> None:
    _check(heap)
    for top in reversed(range(len(heap) // 2)):
        _sink(heap, top)


def _check(heap: Any) -> None:
    if type(heap) is not list:
        decline("a heap must be a list")


def _rise(heap: list[Any], top: int, place: int) -> None:
    if place > top and heap[place] < heap[parent := (place - 1) // 2]:
        heap[place], heap[parent] = heap[parent], heap[place]
        _rise(heap, top, parent)


def _sink(heap: list[Any], top: int) -> None:
    """To a leaf and then back up, as CPython does. That decides the order of ties."""

    def down(place: int, child: int) -> None:
        heap[place], heap[child] = heap[child], heap[place]
        visit(child)

    def visit(place: int) -> None:
        if (left := 2 * place + 1) >= len(heap):
            _rise(heap, top, place)
        elif left + 1 < len(heap) and not heap[left] < heap[left + 1]:
            down(place, left + 1)
        else:
            down(place, left)

    visit(top)
