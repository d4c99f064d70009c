"""Hext's conformance cases, each through the real `autoscrape extract` command.

python -m bench.hext_cases FOLDER
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.datasets import load


def unordered(records: list[dict]) -> list[str]:
    """Records in a form that compares equal whatever their order and provenance."""
    plain = ({k: v for k, v in record.items() if k != "_file"} for record in records)
    return sorted(json.dumps(record, sort_keys=True) for record in plain)


def fault(case: dict, folder: Path) -> str | None:
    template, page = folder / "case.hext", folder / "case.html"
    template.write_text(case["template"], encoding="utf-8")
    page.write_bytes(case["data"])
    command = [sys.executable, "-m", "autoscrape", "extract", template, page, "--format", "jsonl"]
    result = subprocess.run(command, capture_output=True, check=False)
    if result.returncode:
        return f"exit {result.returncode}: {result.stderr.decode()}"
    records = [json.loads(line) for line in result.stdout.splitlines()]
    return None if unordered(records) == unordered(case["expected"]) else f"gave {records}"


def main(data: Path) -> int:
    cases = load(data)
    with tempfile.TemporaryDirectory() as folder:
        faults = {case["id"]: said for case in cases if (said := fault(case, Path(folder)))}
    for name, said in faults.items():
        print(f"{name}: {said}")
    print(f"{len(cases) - len(faults)} of {len(cases)} cases give their records and exit 0")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
