"""Child processes for work that can hang or kill an interpreter, as Hext can.

They are plain subprocesses. `multiprocessing` would either run the caller's script again or fork
a process that has threads.
"""

import faulthandler
import os
import pickle
import queue
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

from autoscrape.errors import AutoScrapeError, Refused
from autoscrape.memory import collect_seldom

T = TypeVar("T")
R = TypeVar("R")

SECONDS = 60.0
_MOST_WORKERS = 8
_SERVE = (
    "import sys; sys.path += sys.argv[1:]; from autoscrape.extract.workers import serve; serve()"
)


class Workers:
    """Runs importable functions in children, each call under a deadline. Threads may share it."""

    def __init__(self, count: int | None = None, seconds: float = SECONDS) -> None:
        self._count = count or min(os.cpu_count() or 1, _MOST_WORKERS)
        self._seconds = seconds
        self._idle: queue.LifoQueue[subprocess.Popen[bytes]] = queue.LifoQueue()
        self._children: set[subprocess.Popen[bytes]] = set()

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
        known: Callable[[T], R | None] = lambda _: None,
    ) -> Iterator[tuple[T, R | Refused]]:
        """Each item with its answer, in order, working only a little ahead of the reader.

        No child is asked for an answer that is `known`.
        """

        def attempt(item: T) -> tuple[T, R | Refused]:
            try:
                return item, known(item) or self.call(function, *arguments(item))
            except Refused as refusal:
                return item, refusal

        threads = ThreadPoolExecutor(self._count)
        ahead: deque[Future[tuple[T, R | Refused]]] = deque()
        try:
            for item in items:
                ahead.append(threads.submit(attempt, item))
                if len(ahead) > 4 * self._count:
                    yield ahead.popleft().result()
            while ahead:
                yield ahead.popleft().result()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _start(self) -> subprocess.Popen[bytes]:
        package_home = str(Path(__file__).parents[2])
        child = subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVE, package_home, *filter(None, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is the parent's to handle
        )
        self._children.add(child)
        return child

    def _end(self, child: subprocess.Popen[bytes]) -> int:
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


def serve() -> None:
    """A child's life: answer calls until the parent closes the pipe."""
    collect_seldom()
    while True:
        try:
            function, arguments, seconds = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        # Its watchdog ends the process even while Hext holds the interpreter, and on Windows too.
        faulthandler.dump_traceback_later(seconds, exit=True)
        try:
            answer = function(*arguments)
        except AutoScrapeError as error:
            answer = error
        except Exception as error:
            answer = Refused(f"Reading it failed ({type(error).__name__}: {error}).")
        faulthandler.cancel_dump_traceback_later()
        sys.stdout.buffer.write(pickle.dumps(answer))
        sys.stdout.buffer.flush()
