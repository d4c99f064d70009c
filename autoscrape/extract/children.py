"""Starting a child process that answers calls, and its life.

`multiprocessing` would either run the caller's script again or fork a process that has threads.
"""

import faulthandler
import gc
import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from autoscrape.errors import AutoScrapeError, Refused
from autoscrape.memory import collect_seldom, keep_freed_memory

_SERVE = (
    "import sys; sys.path += sys.argv[1:]; from autoscrape.extract.children import serve; serve()"
)
_LARGEST_FORKED = 120_000_000  # bytes; a fork keeps alive all that its parent goes on to free


class Forked:
    """A copy of this process, which is spared our imports. It is handled as a `Popen` is."""

    def __init__(self) -> None:
        (calls, to_child), (from_child, answers) = os.pipe(), os.pipe()
        self._code: int | None = None
        self._pid = os.fork()
        if not self._pid:
            try:
                gc.freeze()  # the parent's garbage is not the child's to close
                os.setsid()
                for place, file in enumerate((calls, answers, os.open(os.devnull, os.O_WRONLY))):
                    os.dup2(file, place)
                os.closerange(3, os.sysconf("SC_OPEN_MAX"))
                serve()
            finally:
                os._exit(1)
        os.close(calls)
        os.close(answers)
        self.stdin, self.stdout = os.fdopen(to_child, "wb"), os.fdopen(from_child, "rb")

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            if self._code is None:
                os.kill(self._pid, signal.SIGKILL)

    def wait(self) -> int:
        with suppress(ChildProcessError):  # the caller's program may reap its children itself
            if self._code is None:
                self._code = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        return self._code or 0


Child = Forked | subprocess.Popen


def start_child() -> Child:
    """It has a session of its own, as Ctrl-C is the parent's to handle."""
    if _can_fork():
        return Forked()
    package_home = str(Path(__file__).parents[2])
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _SERVE, package_home, *filter(None, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def _can_fork() -> bool:
    """Another thread may hold a lock for ever in the copy. Only Linux counts libraries' too."""
    try:
        facts = Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return False
    threads, pages = int(facts[17]), int(facts[21])
    return threads == 1 and pages * os.sysconf("SC_PAGE_SIZE") < _LARGEST_FORKED


def serve() -> None:
    """A child's life: answer calls until the parent closes the pipe."""
    collect_seldom()
    keep_freed_memory()
    calls, answers = os.fdopen(0, "rb", closefd=False), os.fdopen(1, "wb", closefd=False)
    while True:
        try:
            function, arguments, seconds = pickle.load(calls)
        except EOFError:
            return
        _end_after(seconds)
        try:
            answer = function(*arguments)
        except AutoScrapeError as error:
            answer = error
        except Exception as error:
            answer = Refused(f"Reading it failed ({type(error).__name__}: {error}).")
        _end_after(0)
        answers.write(pickle.dumps(answer))
        answers.flush()


def _end_after(seconds: float) -> None:
    """End this process then, even while Hext holds the interpreter. 0 calls that off."""
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_REAL, seconds)
    elif seconds:  # slower, as it starts a thread each time
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()
