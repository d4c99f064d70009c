"""What `autoscrape template` asks and shows. All of it goes to standard error."""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from autoscrape.cli.console import say
from autoscrape.errors import UsageError
from autoscrape.extract.sample import Sample
from autoscrape.page.page import Page
from autoscrape.records.model import as_list
from autoscrape.store.run import is_run
from autoscrape.templates.builder import Template
from autoscrape.templates.builder.build import check_name
from autoscrape.templates.builder.spots import nearest
from autoscrape.text.commands import for_shell
from autoscrape.text.messages import printable
from autoscrape.text.words import clean

_SHOWN = 5


def ask_for_example(sample: Sample) -> dict[str, str]:
    say("Choose one record. Name each column, and type its value as the page shows it.")
    example: dict[str, str] = {}
    while name := _ask(f"Column name{' (Enter to finish)' if example else ''}: "):
        try:
            check_name(name)
        except UsageError as error:
            say(str(error))
            continue
        if value := _ask_value(sample, name, [v for n, v in example.items() if n != name]):
            example[name] = value
    if not example:
        raise UsageError('No example was given. Answer, or use --field "name=value" or --auto.')
    return example


def _ask_value(sample: Sample, name: str, earlier: Sequence[str]) -> str:
    near: list[str] = []
    while value := _ask(f"Value of {name}: "):
        if value in map(str, range(1, len(near) + 1)):
            value = near[int(value) - 1]
        if sample.find([*earlier, value]):
            break
        if not sys.stdin.isatty():
            break  # piped answers cannot take a correction; building names the fault
        near = nearest([p for p in sample.pages if sample.shows(p, earlier)], value)
        say(f'"{value}" is not on the page.{" The nearest texts are:" if near else ""}')
        _list(near)
        say(f"Type it again{', or its number' if near else ''}. Enter leaves the column out.")
    return value


def ask_which(column: str, value: str, places: Sequence[str]) -> int:
    say(f'"{value[:60]}" stands in {len(places)} places:')
    _list(places)
    numbers = [str(number) for number in range(1, len(places) + 1)]
    while (answer := _ask(f"Which is the {column}? [1] ") or "1") not in numbers:
        say(f"Type a number from 1 to {len(places)}.")
    return numbers.index(answer)


def _list(choices: Sequence[str]) -> None:
    for number, choice in enumerate(choices, 1):
        say(f"  {number}. {choice[:120]}")


def _ask(question: str) -> str:
    print(printable(question), end="", file=sys.stderr, flush=True)
    return clean(sys.stdin.readline())


def preview(template: Template, pages: Sequence[Page]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    by_page = [template.rows(page) for page in pages]
    rows = [row for found in by_page for row in found]
    width = shutil.get_terminal_size((160, 0)).columns
    lines = [template.columns]
    lines += ([" | ".join(as_list(r.get(c, ""))) for c in template.columns] for r in rows[:_SHOWN])
    if len(rows) == 1 or len(template.columns) > width // 12:
        lines = [list(column[:3]) for column in zip(*lines, strict=True)]
    table = Table(box=None, show_header=False, pad_edge=False)
    for line in lines:
        table.add_row(*(Text(printable(cell[:60]), no_wrap=True) for cell in line))
    Console(stderr=True, width=width).print(table)
    matched = sum(map(bool, by_page))
    where = "the page" if len(pages) == 1 else f"{matched} of the {len(pages)} pages tried"
    say(f"{len(rows)} {'row' if len(rows) == 1 else 'rows'} from {where}.")
    for column in template.columns:
        if blank := sum(not row.get(column) for row in rows):
            say(f'"{column}" is blank in {blank} of them.')
    for note in template.notes:
        say(note)


def _run_around(source: str) -> str:
    """A template is built on one page of a run in order to read them all."""
    folders = Path(source).parents if Path(source).is_file() else ()
    return next((str(folder) for folder in folders if is_run(folder)), source)


def next_step(output: Path, sources: Sequence[str]) -> str:
    sources = list(dict.fromkeys(map(_run_around, sources)))
    named = for_shell(output, *sources[:3]) + " ..." * (len(sources) > 3)
    return f"Saved {output}. Next: autoscrape extract {named} -o records.csv"
