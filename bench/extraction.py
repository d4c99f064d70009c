"""`extract` beside a Hext loop and pandas, whole process, with equal records checked.

python -m bench.extraction PRODUCTS_FOLDER [--rows 1000000]
"""

import argparse
import csv
import json
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from bench.datasets import load
from bench.hext_cases import unordered

TEMPLATES = {
    "title and price": '<body>{ <h1 @text:title /> }{ <?* class*="price" @text:price /> }</body>',
    "list items": "<li><a href:link @text:label /></li>",
    "every link": "<a href:link @text:label />",
}
ROWS_TEMPLATE = """<tr>
  <td:nth-child(1) @text:licence />
  <td:nth-child(2) @text:name><a href:link /></td>
  <td:nth-child(3) @text:county />
  <td:nth-child(4) @text:issued />
</tr>"""
HEXT_LOOP = """import hext, json, pathlib, sys
rule = hext.Rule(pathlib.Path(sys.argv[1]).read_text())
for path in sorted(pathlib.Path(sys.argv[2]).iterdir()):
    for record in rule.extract(hext.Html(path.read_bytes().decode())):
        print(json.dumps(record))
"""
PANDAS_LOOP = """import pandas, pathlib, sys
pages = sorted(pathlib.Path(sys.argv[1]).iterdir())
tables = (max(pandas.read_html(path, encoding="utf-8"), key=len) for path in pages)
pandas.concat(tables).to_csv(sys.stdout, index=False)
"""
EXTRACT = [sys.executable, "-m", "autoscrape", "extract"]


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu: float
    megabytes: float  # the peak of the process and its children together

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s ({self.cpu:.2f} s CPU, {self.megabytes:.0f} MB)"


def measure(command: list, output: Path) -> Cost:
    cpu, began, peak = _children_cpu(), time.perf_counter(), 0
    with output.open("wb") as out:
        process = psutil.Popen(command, stdout=out, stderr=subprocess.DEVNULL)
        while True:
            try:
                family = [process, *process.children()]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                code = process.wait(0.02)
                break
            except (psutil.TimeoutExpired, psutil.NoSuchProcess):
                continue
    if code not in (0, 3):
        sys.exit(f"{command} ended with {code}")
    return Cost(time.perf_counter() - began, _children_cpu() - cpu, peak / 1e6)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _records(path: Path) -> list[str]:
    with path.open(encoding="utf-8") as lines:
        return unordered([json.loads(line) for line in lines])


def beside_hext(name: str, pages: list[bytes], folder: Path) -> None:
    saved, template = Path(tempfile.mkdtemp(dir=folder)), folder / "template.hext"
    for number, page in enumerate(pages):
        (saved / f"{number}.html").write_bytes(page)
    template.write_text(TEMPLATES[name])
    theirs = measure([sys.executable, "-c", HEXT_LOOP, template, saved], folder / "theirs")
    ours = measure([*EXTRACT, template, saved, "--format", "jsonl"], folder / "ours")
    if _records(folder / "ours") != _records(folder / "theirs"):
        sys.exit(f"{name}: the records differ")
    print(f"{name:<16}{len(pages):>4} pages  Hext {theirs}  ours {ours}", end="")
    print(f"  {theirs.seconds / ours.seconds:.1f}x", flush=True)


def table_pages(pages: int, rows: int, folder: Path) -> Path:
    """Each has a menu of 260 links, a style sheet and a script around its table."""
    links = "".join(f"<li><a href='/services/{n}'>Service {n}</a></li>" for n in range(260))
    styles = "".join(f".part{n} a {{ margin: {n}px }}" for n in range(400))
    head = f"<!doctype html><style>{styles}</style><script>{'count += 1;' * 1500}</script>"
    titles = "<tr><th>Permit<th>Name<th>Status<th>Filed<th>Fee"
    saved = Path(tempfile.mkdtemp(dir=folder))
    for page in range(pages):
        body = "".join(
            f"<tr><td><a href='/permit/{n}'>P-{n}</a><td>Person {n}<td><span>Open</span>"
            f"<td>{n % 12 + 1}/{n % 28 + 1}/2020<td>${n * 7:,}.00"
            for n in range(page * rows, page * rows + rows)
        )
        html = f"{head}<nav><ul>{links}</ul></nav><main><table>{titles}{body}</table></main>"
        (saved / f"{page:04}.html").write_text(html)
    return saved


def beside_pandas(pages: int, rows: int, folder: Path) -> None:
    saved = table_pages(pages, rows, folder)
    theirs = measure([sys.executable, "-c", PANDAS_LOOP, saved], folder / "theirs")
    ours = measure([*EXTRACT, "auto", saved, "--format", "csv"], folder / "ours")
    with (folder / "theirs").open() as one, (folder / "ours").open() as other:
        pairs = zip(csv.DictReader(one), csv.DictReader(other), strict=True)
        if not all(wanted.items() <= found.items() for wanted, found in pairs):
            sys.exit("The automatic table differs from pandas'")
    print(f"{pages:>4} pages of {rows:>6} rows  pandas {theirs}  ours {ours}", end="")
    print(f"  {theirs.seconds / ours.seconds:.1f}x", flush=True)


def other_commands(pages: int, rows: int, folder: Path) -> None:
    saved, ours = table_pages(pages, rows, folder), EXTRACT[:-1]
    commands = {
        "template --auto": ["template", saved, "--auto"],
        "template --field": ["template", saved, "--field", "permit=P-3"],
        "diff": ["diff", saved, saved],
    }
    for format in ("csv", "jsonl", "xlsx", "sqlite"):
        target = folder / f"typed.{format}"
        commands[f"--types, {format}"] = ["extract", "auto", saved, "--types", "-o", target]
    for name, command in commands.items():
        cost = measure([*ours, *command], folder / "ours")
        print(f"{pages:>4} pages of {rows:>6} rows  {name:<18}{cost}", flush=True)


def to_csv(rows: int, folder: Path) -> None:
    saved, template = Path(tempfile.mkdtemp(dir=folder)), folder / "template.hext"
    head = "<table><tr><th>Licence<th>Name<th>County<th>Issued"
    for first in range(0, rows, 500):
        body = "".join(
            f'<tr><td>{n:07}<td><a href="/person/{n}">Person {n}</a><td>King<td>2020-01-01'
            for n in range(first, min(first + 500, rows))
        )
        (saved / f"{first}.html").write_text(f"{head}{body}</table>")
    template.write_text(ROWS_TEMPLATE)
    cost = measure([*EXTRACT, template, saved, "--format", "csv"], folder / "rows.csv")
    with (folder / "rows.csv").open() as lines:
        next(lines)
        if [int(line[:7]) for line in lines] != list(range(rows)):
            sys.exit("The CSV does not hold each row once and in order")
    print(f"{rows:>9,} records to CSV {cost}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("products", type=Path)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--times", type=int, default=10, help="size of the large run")
    options = parser.parse_args()
    pages = [label["data"] for label in load(options.products)]
    with tempfile.TemporaryDirectory() as folder:
        for name in TEMPLATES:
            beside_hext(name, pages, Path(folder))
        if options.times > 1:
            beside_hext("title and price", pages * options.times, Path(folder))
        for size in ((1, 50), (300, 25), (200, 200), (1, 50_000)):
            beside_pandas(*size, Path(folder))
        for size in ((1, 50), (200, 200)):
            other_commands(*size, Path(folder))
        for rows in (options.rows // 10, options.rows):
            to_csv(rows, Path(folder))


if __name__ == "__main__":
    main()
