"""The automatic table as a template, with a note on whatever Hext cannot say."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from autoscrape.errors import NotOnPage
from autoscrape.page.lists.kinds import varied
from autoscrape.page.lists.listing import main_listing
from autoscrape.page.page import Page
from autoscrape.records.html.filling import Filling, Place
from autoscrape.records.html.headings import BAND
from autoscrape.records.html.lists import ListReader
from autoscrape.records.html.reader import HtmlReader
from autoscrape.records.model import Values, as_list
from autoscrape.sampling import spread
from autoscrape.templates.builder.draft import Draft
from autoscrape.templates.builder.finish import finish
from autoscrape.templates.builder.records import Records, whole_pages
from autoscrape.templates.builder.spots import Pick
from autoscrape.templates.builder.template import INEXPRESSIBLE, Template
from autoscrape.templates.builder.view import as_seen
from autoscrape.text.messages import quoted

PAGES = 30  # more tell nothing new
_TRACED = 400  # records, among which each column has an example

Places = dict[int, dict[str, Place]]  # by the number of the record, and then by column


def auto_template(
    pages: Sequence[Page], like: str | None = None, details: bool = False
) -> Template:
    """`like` is the shape of the list that a scrape counted, and `details` were opened from it."""
    seen = [as_seen(page) for page in spread(pages, PAGES)]
    reader = HtmlReader.of_single_records(seen, like) if details else None
    if not (reader and reader.has_facts):
        reader = HtmlReader.learn(seen, None if details else like)
    records, places = _listed(reader.main, seen) if reader.main else _single(reader, seen)
    draft = Draft(records, _one_with_each_column(places))
    for column in reader.columns:
        _add(
            draft,
            column.name,
            {n: places[n][column.name] for n in draft.scopes if column.name in places[n]},
        )
    if not draft.columns:
        raise NotOnPage(INEXPRESSIBLE)
    template = finish(draft)
    if reader.main and (band := reader.main.headings.levels.get(BAND)):
        template = template.grouped(band.name)
    return replace(template, notes=list(_differences(template, reader, seen)))


def _listed(reader: ListReader, pages: Sequence[Page]) -> tuple[Records, Places]:
    found = [(page, each) for page in pages if (each := main_listing(page, reader.shape))]
    found.sort(key=lambda pair: -len(pair[1].records))
    same = [(page, each) for page, each in found if len(each.headers) == len(found[0][1].headers)]
    if found[0][1].container.getroottree().getroot() is not found[0][0].tree:
        raise NotOnPage(INEXPRESSIBLE)  # its rows are lines of plain text
    records = Records.of_rows(pages, [each for _, each in same])
    rows = [(page, each, row) for page, each in same for row in each.records]
    chosen = {*records.sample(), *varied(records.scopes, _TRACED)}
    fillings = {n: reader.fill(*rows[n], Filling(places={})) for n in sorted(chosen)}
    return records, {n: filling.places or {} for n, filling in fillings.items()}


def _single(reader: HtmlReader, pages: Sequence[Page]) -> tuple[Records, Places]:
    own = [page for page in pages if reader.read(page).records]
    places = [reader.fill_page(page, Filling(places={})).places or {} for page in own]
    return Records(pages, whole_pages(own).scopes, listed=False), dict(enumerate(places))


def _one_with_each_column(places: Places) -> list[int]:
    """The fullest records come first."""
    chosen: dict[str, int] = {}
    for number in sorted(places, key=lambda n: -len(places[n])):
        chosen = dict.fromkeys(places[number], number) | chosen
    return sorted(set(chosen.values()), key=lambda n: (-len(places[n]), n))


def _add(draft: Draft, name: str, places: dict[int, Place]) -> None:
    picks = {
        n: Pick(p.element, p.attribute, p.part, 0, p.label, p.after) for n, p in places.items()
    }
    # A passage of several siblings stands in the parent of all records, which no rule reaches.
    picks = {n: p for n, p in picks.items() if draft.records.holding(p.element) is not None}
    if not picks:
        return
    home = next(iter(picks))
    if items := places[home].items:
        draft.add_list(name, home, picks[home].element, items)
        return
    with suppress(NotOnPage):  # the comparison will name the column
        draft.add_examples(name, picks, lines=True)


def _differences(template: Template, reader: HtmlReader, pages: Sequence[Page]) -> Iterator[str]:
    """Run both on the sample, and name each column in which they do not agree."""
    differing: dict[str, int] = defaultdict(int)
    expected = found = 0
    for page in pages:
        own = [record.values for record in reader.read(page, raw_links=True).records]
        rows = template.rows(page)
        expected, found = expected + len(own), found + len(rows)
        for one, other in zip(own, rows, strict=True) if len(own) == len(rows) else ():
            for name in one | other:
                differing[name] += _filled(one, name) != _filled(other, name)
    advice = "`autoscrape extract auto` needs no template, and gives it all."
    if expected != found:
        yield f"It gives {found:,} records where the automatic table has {expected:,}. {advice}"
    if names := [name for name, count in differing.items() if count]:
        yield f"A template cannot express {quoted(names)} as the automatic table has it. {advice}"


def _filled(values: Values, name: str) -> list[str]:
    return list(filter(None, as_list(values.get(name))))
