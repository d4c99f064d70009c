"""`template --auto` on each search case of the third-party test sites, checked cell by cell.

python -m bench.auto_sites SHARED [CASE...]
"""

import importlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from autoscrape.values.dates import whole_date
from bench.sites import serving

# Each search case, and the module that holds its site's records.
CASES = {
    "datasette": "datasette",
    "django-admin": "django_admin",
    "datatables": "datatables",
    "select2": "select2",
    "select2-details": "select2",
    "htmx": "htmx",
}


def autoscrape(*arguments: object) -> subprocess.CompletedProcess:
    command = [sys.executable, "-m", "autoscrape", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def comparable(row: dict, columns: list[str]) -> list[str]:
    """Sites differ in how they capitalise headers and spell dates."""
    cells = {name.lower(): value for name, value in row.items()}
    cells["filed"] = str(min(whole_date(cells["filed"]).days("MDY")))
    return [cells.get(column, "") for column in columns]


def passes(shared: Path, name: str, folder: Path) -> bool:
    with serving(shared, name) as case:
        autoscrape(case["url"], *case["args"], "--output", folder / name)
    autoscrape("template", folder / name, "--auto", "-o", folder / f"{name}.hext")
    done = autoscrape("extract", folder / f"{name}.hext", folder / name, "--format", "jsonl")
    records = importlib.import_module(f"cases.{CASES[name]}").RECORDS
    expected = [record.row() for record in records if record.token in case["expect"]]
    rows = [comparable(json.loads(line), list(expected[0])) for line in done.stdout.splitlines()]
    right = sorted(rows) == sorted(list(row.values()) for row in expected) and not done.returncode
    verdict = "ok" if right else "WRONG"
    print(f"{name:<18}{verdict:<7}exit {done.returncode}  {len(rows)} of {len(expected)} rows")
    return right


def main(shared: Path, names: list[str]) -> int:
    sys.dont_write_bytecode = True
    sys.path.append(str(shared / "sites"))
    with tempfile.TemporaryDirectory() as folder:
        results = [passes(shared, name, Path(folder)) for name in names or CASES]
    print(f"{sum(results)} of {len(results)} cases right")
    return not all(results)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
