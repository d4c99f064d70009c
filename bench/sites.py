"""Run every case of the third-party test sites, and compare the records with those expected.

python -m bench.sites SHARED [--backend NAME] [--driver NAME] [--detect-pager] [CASE...]
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from autoscrape.store.run import Run


@contextmanager
def serving(shared: Path, name: str) -> Iterator[dict]:
    command = [shared / "sites" / "serve", name]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield json.loads(server.stdout.readline())
        finally:
            server.terminate()


def passes(name: str, case: dict, options: argparse.Namespace) -> bool:
    arguments = list(case["args"])
    if options.detect_pager and "--next-match" in arguments:
        at = arguments.index("--next-match")
        del arguments[at : at + 2]
    with tempfile.TemporaryDirectory() as output:
        began = time.perf_counter()
        command = [sys.executable, "-m", "autoscrape", case["url"], *arguments, "--output", output]
        command += ["--driver", options.driver] if options.driver else []
        done = subprocess.run([*command, "--backend", options.backend], capture_output=True)
        seconds = time.perf_counter() - began
        with Run.open(output) as run:
            texts = (page.path.read_text() for page in run.data_pages())
            found = {token for text in texts for token in re.findall(r"REC-\d+", text)}
            outcomes = ", ".join(run.counts().searches) or "crawl"
            over_http = sum(page.via == "http" for page in run.pages())
            pages = sum(run.counts().pages.values())
    expected = set(case["expect"])
    right = found == expected and done.returncode == 0
    print(
        f"{name:<18}{'ok' if right else 'WRONG':<7}exit {done.returncode}  "
        f"{len(found & expected)} of {len(expected)} records, {len(found - expected)} others; "
        f"{outcomes}; {over_http} of {pages} pages over HTTP; {seconds:.1f} s"
    )
    if not right:
        print(done.stderr.decode()[-1500:])
    return right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("cases", nargs="*")
    parser.add_argument("--backend", default="auto")
    parser.add_argument("--driver")
    parser.add_argument("--detect-pager", action="store_true", help="leave --next-match out")
    options = parser.parse_intermixed_args()
    listing = [options.shared / "sites" / "serve", "--list"]
    results = []
    for name in options.cases or subprocess.check_output(listing, text=True).split():
        with serving(options.shared, name) as case:
            results.append(passes(name, case, options))
    print(f"{sum(results)} of {len(results)} cases right")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
