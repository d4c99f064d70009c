"""Searches behind real grid and form libraries from npm, each with nothing but --fill.

python -m bench.libraries [--serve] [CASE...]
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import tomllib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from autoscrape.store.run import Run

HERE = Path(__file__).parent
CACHE = Path.home() / ".cache" / "autoscrape" / "libraries"
CASES = tomllib.loads((HERE / "cases.toml").read_text())
TOWNS = ("Ashby", "Carver", "North Carver", "Dunmore")
ROWS = [
    {"ref": f"REC-{n:05}", "town": TOWNS[n % 4], "filed": f"{2019 + n % 5}-{n % 12 + 1:02}-15"}
    for n in range(1, 269)
]
# The pages filter by what each library itself reports, so a widget must really have been set.
PRELUDE = f"""const ROWS = {json.dumps(ROWS)}, TOWNS = {json.dumps(TOWNS)};
const KEYS = ["ref", "town", "filed"], byId = (id) => document.getElementById(id);
const iso = (day) => day ? new Date(day - day.getTimezoneOffset() * 6e4).toJSON().slice(0, 10) : "";
const find = (town, from) =>
  ROWS.filter((r) => (!town || r.town == town) && r.filed >= (from || ""));
const show = (rows) => byId("out").innerHTML = `<p>${{rows.length}} results</p><table>` +
  rows.map((row) => `<tr><td>${{KEYS.map((key) => row[key]).join("<td>")}}`).join("") + "</table>";
"""
FIELDS = {
    "text": '<p><label for="town">Town</label> <input id="town"></p>',
    "select": '<div><label for="town">Town</label> <select id="town"><option value="">Any</option>'
    + "".join(f"<option>{town}</option>" for town in TOWNS)
    + "</select></div>",
    "date": '<p><label for="from">Filed from</label> <input id="from"></p>',
}


def page(case: dict) -> str:
    files = "".join(
        f'<link rel="stylesheet" href="node_modules/{file}">'
        if file.endswith(".css")
        else f'<script src="node_modules/{file}" {case.get("script_type", "")}></script>'
        for file in case["files"]
    )
    fields = "".join(FIELDS[name] for name in case.get("fields", ()))
    form = f'<form onsubmit="search(); return false">{fields}<button>Search</button></form>'
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Permits</title>{files}'
        f'<body><h1>Permits</h1>{form if fields else ""}{case.get("body", "")}<div id="out"></div>'
        f"<script>{PRELUDE}{case['script']}</script>"
    )


def passes(name: str, url: str) -> bool:
    sets = CASES[name].get("sets") or [
        "date" if f == "date" else "town" for f in CASES[name]["fields"]
    ]
    fills = {"town": "Town=Carver", "date": "Filed from=2020-03-04"}
    expected = {
        row["ref"]
        for row in ROWS
        if ("town" not in sets or row["town"] == "Carver")
        and ("date" not in sets or row["filed"] >= "2020-03-04")
    }
    with tempfile.TemporaryDirectory() as output:
        began = time.perf_counter()
        options = [*(f"--fill={fills[each]}" for each in sets), "--output", output]
        command = [sys.executable, "-m", "autoscrape", f"{url}/{name}.html", *options]
        done = subprocess.run(command, capture_output=True, text=True)
        with Run.open(output) as run:
            texts = (
                saved.path.read_text().partition("<script>const")[0] for saved in run.data_pages()
            )
            found = {token for text in texts for token in re.findall(r"REC-\d+", text)}
            outcome = ", ".join(run.counts().searches)
            outcome += f"; {sum(1 for _ in run.data_pages())} pages"
    right = found == expected and done.returncode == 0
    print(
        f"{name:<24}{'ok' if right else 'WRONG':<7}{len(found & expected)} of {len(expected)}, "
        f"{len(found - expected)} others; {outcome}; {time.perf_counter() - began:.1f} s",
        flush=True,
    )
    if not right:
        print(done.stderr[-600:])
    return right


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*")
    parser.add_argument("--serve", action="store_true", help="only serve the pages, to look at")
    options = parser.parse_args()
    CACHE.mkdir(parents=True, exist_ok=True)
    if not (CACHE / "node_modules").exists():
        shutil.copy(HERE / "package.json", CACHE)
        install = ["npm", "install", "--silent", "--ignore-scripts", "--legacy-peer-deps"]
        subprocess.run(install, cwd=CACHE, check=True)
    for name, case in CASES.items():
        (CACHE / f"{name}.html").write_text(page(case))
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=CACHE))
    url = f"http://127.0.0.1:{server.server_port}"
    if options.serve:
        print(url, flush=True)
        server.serve_forever()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    results = [passes(name, url) for name in options.cases or CASES]
    print(f"{sum(results)} of {len(results)} cases right")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
