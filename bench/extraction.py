"""`extract` beside a Hext loop and pandas, whole process, with equal records checked.

python -m bench.extraction PRODUCTS_FOLDER [--rows 1000000]
"""

import argparse
import compileall
import csv
import json
import re
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import count
from pathlib import Path

import psutil

import autoscrape
from bench.datasets import load
from bench.hext_cases import unordered
from tests.extract.saved import run, search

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
# Around each page's content: a style sheet, a script and a menu of 260 links.
FURNITURE = (
    f"<!doctype html><style>{''.join(f'.part{n} a {{ margin: {n}px }}' for n in range(400))}"
    f"</style><script>{'count += 1;' * 1500}</script><nav><ul>"
    + "".join(f"<li><a href='/services/{n}'>Service {n}</a></li>" for n in range(260))
    + "</ul></nav>"
)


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
        family = [process]
        for look in count():
            try:
                # Listing processes at every look would take its share of a core from the command.
                family = family if look % 10 else [process, *process.children()]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                code = process.wait(0.02)
                break
            except psutil.NoSuchProcess:
                family = [process]
            except psutil.TimeoutExpired:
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
    titles = "<tr><th>Permit<th>Name<th>Status<th>Filed<th>Fee"
    saved = Path(tempfile.mkdtemp(dir=folder))
    for page in range(pages):
        body = "".join(
            f"<tr><td><a href='/permit/{n}'>P-{n}</a><td>Person {n}<td><span>Open</span>"
            f"<td>{n % 12 + 1}/{n % 28 + 1}/2020<td>${n * 7:,}.00"
            for n in range(page * rows, page * rows + rows)
        )
        html = f"{FURNITURE}<main><table>{titles}{body}</table></main>"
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


def thread_pages(pages: int, posts: int, folder: Path) -> Path:
    saved = Path(tempfile.mkdtemp(dir=folder))
    for page in range(pages):
        body = "".join(
            f"<article id=post-{n}><a class=author href='/members/{n % 90}'>walker{n % 90}</a>"
            f"<time datetime=2020-03-{n % 28 + 1:02}T10:00>{n % 28 + 1} March 2020</time>"
            f"<div class=message><p>{f'The path at mile {n} was dry this week. ' * (n % 5 + 1)}"
            "</div></article>"
            for n in range(page * posts, page * posts + posts)
        )
        html = f"{FURNITURE}<main><h1>Trail {page}</h1>{body}</main>"
        (saved / f"{page:04}.html").write_text(html)
    return saved


def other_commands(pages: int, rows: int, folder: Path) -> None:
    """Each beside its Python call, where it has one. A thread has a post for ten rows."""
    saved, threads = table_pages(pages, rows, folder), thread_pages(pages, rows // 10, folder)
    first, searches = min(saved.iterdir()), sorted(saved.iterdir())
    output = run(
        Path(tempfile.mkdtemp(dir=folder)), *(search(p.stem, p.read_text()) for p in searches)
    )
    sample = f"[Page.from_file(p) for p in sorted(Path({str(saved)!r}).iterdir())[:5]]"
    commands: dict[str, tuple[list, str]] = {
        "inspect, one page": (["inspect", first], ""),
        "status --verify": (
            ["status", output, "--verify"],
            f"list(Run.open({str(output)!r}).pages())",
        ),
        "template --auto": (["template", saved, "--auto"], f"auto_template({sample})"),
        "template --field": (
            ["template", saved, "--field", "permit=P-3"],
            f"build_template({sample}, [{{'permit': 'P-3'}}])",
        ),
        "extract, a run": (["extract", "auto", output], f"dataframe('auto', {str(output)!r})"),
        "diff": (["diff", saved, saved], ""),
        "posts": (["posts", threads, "--keys", folder / "keys", "-o", folder / "posts.csv"], ""),
    }
    for format in ("csv", "jsonl", "xlsx", "sqlite", *["parquet"] * bool(find_spec("pyarrow"))):
        target = folder / f"typed.{format}"
        commands[f"--types, {format}"] = (
            ["extract", "auto", saved, "--types", "-o", target],
            f"export('auto', {str(saved)!r}, {str(target)!r}, types=True)",
        )
    for name, (command, call) in commands.items():
        line = f"{name:<18}{measure([*EXTRACT[:-1], *command], folder / 'ours')}"
        if call:
            names = ", ".join(
                name for name in autoscrape.__all__ if re.search(rf"\b{name}[.(]", call)
            )
            script = f"from pathlib import Path; from autoscrape import {names}; {call}"
            line += f"  from Python {measure([sys.executable, '-c', script], folder / 'ours')}"
        print(f"{pages:>4} pages of {rows:>6} rows  {line}", flush=True)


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
    parser.add_argument("--times", type=int, default=5, help="size of the large run")
    options = parser.parse_args()
    # pip has compiled the peers; an editable install may never have been.
    compileall.compile_dir(Path(autoscrape.__file__).parent, quiet=1)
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
