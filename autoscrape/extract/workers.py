"""Child processes for work that can hang or kill an interpreter, as Hext can."""

import os
import pickle
import queue
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, islice
from typing import Any, Self, TypeVar

from autoscrape.errors import Refused
from autoscrape.extract.children import Child, start_child

T = TypeVar("T")
R = TypeVar("R")

SECONDS = 60.0
_MOST_WORKERS = 8
_AHEAD = 4  # answers for each child that may wait for their reader


class Workers:
    """Runs importable functions in children, each call under a deadline. Threads may share it."""

    def __init__(self, count: int | None = None, seconds: float = SECONDS) -> None:
        self._count = count or min(os.cpu_count() or 1, _MOST_WORKERS)
        self._seconds = seconds
        self._idle: queue.LifoQueue[Child] = queue.LifoQueue()
        self._children: set[Child] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._idle = queue.LifoQueue()
        for child in list(self._children):
            self._end(child)

    def call(self, function: Callable[..., R], *arguments: object) -> R:
        """Raises Refused if the call took too long or its process died."""
        try:
            child = self._idle.get_nowait()
        except queue.Empty:
            child = self._start()
        assert child.stdin and child.stdout
        began = time.monotonic()
        try:
            child.stdin.write(pickle.dumps((function, arguments, self._seconds)))
            child.stdin.flush()
            answer: R | Exception = pickle.load(child.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            raise Refused(
                self._cause_of_death(self._end(child), time.monotonic() - began)
            ) from None
        except BaseException:
            self._end(child)
            raise
        self._idle.put(child)
        if isinstance(answer, Exception):
            raise answer
        return answer

    def map(
        self,
        function: Callable[..., R],
        items: Iterable[T],
        arguments: Callable[[T], tuple[Any, ...]],
        at_hand: Callable[[T], Callable[[], R] | None] = lambda _: None,
    ) -> Iterator[tuple[T, R | Refused]]:
        """Each item with its answer, in order, working only a little ahead of the reader.

        For an item that needs no child, `at_hand` gives the way to its answer.
        """

        def answered(item: T, answer: Callable[[], R]) -> tuple[T, R | Refused]:
            try:
                return item, answer()
            except Refused as refusal:
                return item, refusal

        tasks: Iterator[tuple[T, Callable[[], R] | None]] = (
            (item, at_hand(item)) for item in items
        )
        first = list(islice(tasks, _AHEAD * self._count))
        # They start soonest while there are no threads.
        while len(self._children) < min(self._count, sum(not own for _, own in first)):
            self._idle.put(self._start())
        threads = ThreadPoolExecutor(self._count)
        ahead: deque[tuple[T, Callable[[], R]]] = deque()
        tasks, first = chain(first, tasks), []
        try:
            for item, own in tasks:
                answer = own or threads.submit(self.call, function, *arguments(item)).result
                ahead.append((item, answer))
                if len(ahead) > _AHEAD * self._count:
                    yield answered(*ahead.popleft())
            while ahead:
                yield answered(*ahead.popleft())
            threads.shutdown()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _start(self) -> Child:
        child = start_child()
        self._children.add(child)
        return child

    def _end(self, child: Child) -> int:
        self._children.discard(child)
        child.kill()
        code = child.wait()
        for pipe in filter(None, (child.stdin, child.stdout)):
            with suppress(OSError):
                pipe.close()
        return code

    def _cause_of_death(self, code: int, seconds: float) -> str:
        if seconds >= self._seconds:
            return (
                f"Reading it took over {self._seconds:g} seconds. A higher --timeout allows more."
            )
        if code == -signal.SIGABRT:
            return "Hext gave up on it. Simplify the template's regular expressions."
        return f"The process that read it died (code {code}), perhaps for lack of memory."
