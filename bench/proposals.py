"""Run the command that `inspect` proposes on each third-party site, and say whether it works.

python -m bench.proposals SHARED CASE...
"""

import argparse
import csv
import json
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench.sites import serving

AUTOSCRAPE = [sys.executable, "-m", "autoscrape"]


@contextmanager
def started(shared: Path, name: str) -> Iterator[list[str]]:
    """The case's address, and any steps that only its owner could know, such as a log-in."""
    if name in subprocess.check_output([shared / "sites/serve", "--list"], text=True).split():
        with serving(shared, name) as case:
            words = case["args"]
            steps = [f"--first={words[n + 1]}" for n, word in enumerate(words) if word == "--first"]
            yield [case["url"], *(steps if "password" in str(steps).lower() else [])]
        return
    command = [shared / "apps/run", "--serve", name]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield shlex.split(server.stdout.readline())[1:2]
        finally:
            server.terminate()


def works(name: str, start: list[str]) -> bool:
    """It ends with exit code 0, and a table that it promises has rows.

    Where `inspect` offers a look behind a disclaimer, the command proposed there is judged.
    """
    found = json.loads(subprocess.check_output([*AUTOSCRAPE, "inspect", *start, "--json"]))
    if (also := found["also"]) and shlex.split(also["command"])[1] == "inspect":
        behind = [*AUTOSCRAPE, *shlex.split(also["command"])[1:], "--json"]
        found = json.loads(subprocess.check_output(behind))
    words = shlex.split(found["command"])[1:]
    if len(start) > 1:  # the proposal has a variable in place of the password
        steps = {n + d for n, word in enumerate(words) if word == "--first" for d in (0, 1)}
        words = [word for n, word in enumerate(words) if n not in steps] + start[1:]
    with tempfile.TemporaryDirectory() as folder:
        command = [*AUTOSCRAPE, *words, "--delay", "0"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        table = Path(folder, words[words.index("--export") + 1] if "--export" in words else "none")
        lines = table.read_text("utf-8-sig").splitlines(True) if table.exists() else []
    rows = len(list(csv.DictReader(lines)))
    right = done.returncode == 0 and (rows > 0 or "--export" not in words)
    print(f"{name:<20}{'ok' if right else 'WRONG':<7}exit {done.returncode}, {rows} rows", end="; ")
    print(f"total {found['total']}; {found['command']}", flush=True)
    if not right:
        print(done.stderr[-800:], flush=True)
    return right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="holds sites/ and apps/")
    parser.add_argument("cases", nargs="+")
    options = parser.parse_args()
    rights = []
    for name in options.cases:
        with started(options.shared, name) as start:
            rights.append(works(name, start))
    print(f"{sum(rights)} of {len(rights)}")


if __name__ == "__main__":
    main()
