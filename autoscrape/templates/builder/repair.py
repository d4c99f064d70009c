"""A template for redesigned pages, from the values that the old one extracted before."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from autoscrape.errors import NotOnPage
from autoscrape.page.lists.listing import listings
from autoscrape.page.page import Page
from autoscrape.sampling import spread
from autoscrape.templates.builder.auto import auto_template
from autoscrape.templates.builder.build import build_template
from autoscrape.templates.builder.marks import resembles
from autoscrape.templates.builder.spots import occurrences
from autoscrape.templates.builder.template import Template, rows
from autoscrape.templates.builder.view import as_seen
from autoscrape.templates.syntax import outline
from autoscrape.text.messages import quoted
from autoscrape.text.words import fold, key

Texts = dict[str, str]  # a record's values, by column
_TRIES = 4


def repair_template(
    old: str, before: Sequence[Page], pages: Sequence[Page], given: Mapping[str, str] | None = None
) -> Template:
    """`old` read the pages `before`. `given` has values for columns whose old ones are gone."""
    given = given or {}
    # A heading stands outside its rows, so as an example it would make one record of a group.
    group = "" if outline(old).group in given else outline(old).group
    columns = [column for column in outline(old).columns if column not in (*given, group)]
    seen = [as_seen(page) for page in pages]
    known = _records(old, before, columns) or _by_name(columns, seen)
    surviving = sorted(_surviving(known, seen), key=lambda record: -len(set(record.values())))
    found = {column for record in surviving for column in record}
    if gone := [column for column in columns if column not in found]:
        raise NotOnPage(
            f"No earlier value of {quoted(gone)} is on these pages. Name pages from before the "
            f'change with --before, or give a value as it reads now: --field "{gone[0]}=...".'
        )
    built = []
    for first in surviving[:_TRIES]:
        rest = [next(r for r in surviving if c in r) for c in columns if c not in first]
        with suppress(NotOnPage):
            built.append(build_template(seen, [first, *rest, *filter(None, [given])]))
    if not built:
        raise NotOnPage("The old values no longer stand together. Build a new template instead.")
    best = max(built, key=lambda template: _kept(template, seen, known, columns))
    note = f"It gives {_kept(best, seen, known, columns)} of the old records again, unchanged."
    best = _with_headings(best, group, seen) if group else best
    return replace(best, notes=[*best.notes, note] if before else best.notes)


def _with_headings(template: Template, group: str, pages: Sequence[Page]) -> Template:
    grouped = template.grouped(group)
    if any(group in row for page in pages for row in grouped.rows(page)):
        return grouped
    note = f'No row has a heading now, so "{group}" is left out. Give its value with --field.'
    return replace(template, notes=[*template.notes, note])


def still_reads(old: str, page: Page) -> bool:
    """Whether a page is from before the change: every column comes, under the same headers."""
    template = outline(old)
    filled = {column for row in rows(old, page) for column, value in row.items() if value}
    titles = [tuple(map(fold, listing.headers)) for listing in listings(as_seen(page))]
    same_headers = not template.headers or tuple(map(fold, template.headers)) in titles
    return filled == set(template.columns) and same_headers


def _records(template: str, pages: Sequence[Page], columns: Sequence[str]) -> list[Texts]:
    return [
        {c: row[c] for c in columns if isinstance(row.get(c), str) and key(row[c])}
        for page in pages
        for row in rows(template, page)
    ]


def _by_name(columns: Sequence[str], pages: Sequence[Page]) -> list[Texts]:
    """With no old values to go by, the page's headers and labels may still name the columns."""
    with suppress(NotOnPage):
        auto = auto_template(pages)
        titles = sorted(auto.columns, key=len)
        named = {c: next((title for title in titles if resembles(c, title)), "") for c in columns}
        records = _records(auto.text, pages[:3], titles)
        return [{c: r[title] for c, title in named.items() if title in r} for r in records]
    return []


def _surviving(records: Sequence[Texts], pages: Sequence[Page]) -> Iterator[Texts]:
    """The values of each old record that one new page still shows, if that is most of them."""
    texts = [(page, key(page.text)) for page in pages]

    def showing(record: Texts) -> tuple[int, Page]:
        counts = [(sum(key(v) in text for v in record.values()), page) for page, text in texts]
        return max(counts, key=lambda pair: pair[0])

    likely = sorted(((*showing(r), r) for r in spread(records, 300)), key=lambda each: -each[0])
    for _, page, record in likely[:20]:
        shown = {column: value for column, value in record.items() if occurrences(page, value)}
        if shown and 2 * len(shown) >= len(record):
            yield shown


def _kept(template: Template, pages: Sequence[Page], old: list[Texts], columns: list[str]) -> int:
    def content(record: Texts) -> tuple[str, ...]:
        return tuple(key(record.get(column, "")) for column in columns)

    return len(set(map(content, old)) & set(map(content, _records(template.text, pages, columns))))
