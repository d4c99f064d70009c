"""A template from examples: typed values, or elements that were pointed at."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from autoscrape.errors import NotOnPage, UsageError
from autoscrape.page.lists.listing import listings, main_listing
from autoscrape.page.page import Element, Page
from autoscrape.sampling import spread
from autoscrape.templates.builder.align import Aligner
from autoscrape.templates.builder.draft import Draft
from autoscrape.templates.builder.finish import finish
from autoscrape.templates.builder.items import add_items, item_of
from autoscrape.templates.builder.labels import Labels
from autoscrape.templates.builder.marks import is_named
from autoscrape.templates.builder.records import (
    Records,
    is_fact,
    records_like,
    shared_row,
    whole_pages,
)
from autoscrape.templates.builder.sightings import (
    Ask,
    Sighting,
    as_own_facts,
    describe,
    place,
    read_example,
    remoteness,
)
from autoscrape.templates.builder.spots import PASSAGE, Pick, beside_sibling, occurrences, settled
from autoscrape.templates.builder.template import INEXPRESSIBLE, Template
from autoscrape.templates.builder.view import as_seen, lineage, text_of
from autoscrape.templates.rule import RECORD, is_quotable
from autoscrape.text.words import clean, key

Example = Mapping[str, Pick]
_OTHER_PAGES = 12
_TOO_CLOSE_TO_CALL = 0.9


def build_template(
    pages: Sequence[Page], examples: Sequence[Mapping[str, str]], ask: Ask | None = None
) -> Template:
    """Each example gives one record's values by column. The other pages refine the template.

    Where a value stands in several places `ask` chooses; without it, a note names the choice.
    """
    _check(examples)
    for column, value in (pair for example in examples for pair in example.items()):
        if not key(value):
            raise UsageError(f'The column "{column}" has no value. Give one that the page shows.')
    seen = [as_seen(page) for page in pages]
    sightings = [_read(seen, example) for example in examples]
    chosen: list[dict[str, Pick]] = [{} for _ in examples]
    notes: list[str] = []
    for column in dict.fromkeys(column for example in examples for column in example):
        first, *others = (number for number, example in enumerate(examples) if column in example)
        page = sightings[first].page
        options = _ranked(seen, column, [sightings[number] for number in (first, *others)])
        close = [pick for pick in options if pick.cost < options[0].cost + _TOO_CLOSE_TO_CALL]
        answer = 0
        if len(close) > 1:
            places = [describe(page, pick) for pick in close]
            answer = (ask or _noting(notes))(column, clean(examples[first][column]), places)
        chosen[first][column] = close[answer]
        for number in others:
            chosen[number][column] = _at(sightings[number], column, place(page, close[answer]))
    template = pick_template(seen, chosen)
    return replace(template, notes=notes + template.notes)


def _read(pages: Sequence[Page], example: Mapping[str, str]) -> Sighting:
    """Find the example. Values that are both in a list and the page's own facts count as facts."""

    def records(sighting: Sighting) -> Records:
        return _records([sighting.page], [{c: picks[0] for c, picks in sighting.options.items()}])

    sighting = read_example(pages, example)
    if any(len(occurrences(sighting.page, value)) < 2 for value in example.values()):
        return sighting
    listed = records(sighting)
    own = as_own_facts(sighting.page, example, listed) if listed.listed else None
    return own if own and not records(own).listed else sighting


def _noting(notes: list[str]) -> Ask:
    def take_likeliest(column: str, value: str, places: Sequence[str]) -> int:
        notes.append(
            f'The {column} "{value[:60]}" stands in {len(places)} places. Took the one '
            f"{places[0]}, not the one {places[1]}. A further example would settle it."
        )
        return 0

    return take_likeliest


def pick_template(
    pages: Sequence[Page], examples: Sequence[Example], *, whole_lists: bool = False
) -> Template:
    """Each example gives one record's elements by column, from the trees of `as_seen(page)`.

    With `whole_lists`, an item of a list inside its record stands for all of that list's items.
    """
    _check(examples)
    examples = [{column: settled(pick) for column, pick in e.items()} for e in examples]
    seen = [as_seen(page) for page in pages]
    records = _records(seen, examples)
    records, examples = _whole_posts(seen, examples, records) or (records, examples)
    if not records.listed:
        records, examples = _bare_records(seen, examples) or (records, examples)
    if not records.listed and _mixes_rows(records, examples[0]):
        raise NotOnPage("The values are from different rows of a table. Take them all from one.")
    if not records.listed and _is_bare_line(records.pages[0], examples[0]):
        raise NotOnPage(INEXPRESSIBLE)
    homes = [_home(records, example) for example in examples]
    draft = Draft(records, homes)
    draft.labels.values.update(p.element for e in examples for p in e.values() if not p.part)
    for column in dict.fromkeys(column for example in examples for column in example):
        shown = {home: e[column] for home, e in zip(homes, examples, strict=True) if column in e}
        home = next(iter(shown))
        others = [pick for e in examples for name, pick in e.items() if name != column]
        item = item_of(draft, home, shown[home], others) if whole_lists else None
        if item is None:
            draft.examples[column] = home, shown[home]
            draft.add_examples(column, shown)
        else:
            add_items(draft, column, home, shown[home], item)
    return finish(draft)


def _check(examples: Sequence[Mapping[str, object]]) -> None:
    if not examples or not all(examples):
        raise UsageError("An example needs at least one column and its value.")
    for column in (column for example in examples for column in example):
        check_name(column)


def check_name(column: str) -> None:
    if not is_quotable(column) or not re.match(r"[^_\s]", column) or column == RECORD:
        raise UsageError(
            f'"{column}" cannot name a column. Choose a name with no backslash, with one kind '
            'of quotation mark at most, and with no "_" at its start.'
        )


def _records(pages: Sequence[Page], examples: Sequence[Example]) -> Records:
    """The records that the examples stand for, on their own pages and a sample of the others."""
    picks = [list(example.values()) for example in examples]
    roots = [each[0].element.getroottree().getroot() for each in picks]
    own = list(dict.fromkeys(page for root in roots for page in pages if page.tree is root))
    others = spread([page for page in pages if page not in own], _OTHER_PAGES)
    further = [pick for each in picks[1:] for pick in each]
    records = records_like([*own, *others], picks[0], further)
    if records.listed:
        return records
    # Of the other pages, those that lack most of the fields are of another kind.
    aligner = Aligner(dict(enumerate(records.scopes)), Labels(records.scopes, listed=False))
    found = [aligner.counterparts(pick.element, 0, pick.label) for pick in picks[0]]
    alike = [
        scope
        for number, scope in enumerate(records.scopes)
        if number < len(own) or 2 * sum(number in each for each in found) >= len(found)
    ]
    return Records(records.pages, alike, listed=False)


def _whole_posts(
    pages: Sequence[Page], examples: Sequence[Example], records: Records
) -> tuple[Records, Sequence[Example]] | None:
    """Take a passage's parent as the field, if far more records have that.

    The example may sit in a block, such as a coloured one, that only its author uses.
    """
    (column, pick), *others = (pair for example in examples for pair in example.items())
    if others or pick.attribute or pick.part or is_named(pick.element):
        return None
    text, outer = clean(text_of(pick.element)), lineage(pick.element)[:2][-1]
    if len(text) <= PASSAGE or not 1 < len(text_of(outer)) / len(text) < 2:
        return None
    wider = [{column: Pick(outer, part=text)}]
    found = _records(pages, wider)
    more = found.listed and _times(outer, found) > 2 * _times(pick.element, records)
    return (found, wider) if more else None


def _times(element: Element, records: Records) -> int:
    """About how many of the records have an element like this one."""
    home = records.holding(element)
    return 0 if home is None else len(Draft(records, [home]).counterparts(element, home))


def _bare_records(
    pages: Sequence[Page], examples: Sequence[Example]
) -> tuple[Records, Sequence[Example]] | None:
    """Records with no element around each, as in `<a>Ada</a> - Austin<br>`, if these are such."""
    loose = [{c: beside_sibling(pick, e.values()) for c, pick in e.items()} for e in examples]
    before_text = {pick.element for example in loose for pick in example.values() if pick.after}
    if not before_text:
        return None
    records = _records(pages, loose)
    held = {element for scope in records.scopes for element in scope}
    listed = len(records.scopes) > 3 and records.scopes[0][0].tag != "br"
    return (records, loose) if listed and before_text <= held else None


def _is_bare_line(page: Page, example: Example) -> bool:
    """Whether it is one of a list of records that are only text, which Hext cannot tell apart."""
    listing = main_listing(page) if any(pick.part for pick in example.values()) else None
    if listing is None or len(listing.records) < 3 or len(example) < 2:
        return False
    values = [key(p.part or text_of(p.element)) for p in example.values() if not p.attribute]
    rows = (row for row in listing.records if row.is_loose or listing.container.tag == "pre")
    return any(all(value in key(row.text) for value in values) for row in rows)


def _mixes_rows(records: Records, example: Example) -> bool:
    """Whether all its values are in one table's cells under column headers, but not in one row."""
    page = records.pages[0]
    if all(is_fact(page, pick) for pick in example.values()):
        return False
    for listing in (found for found in listings(page) if found.headers):
        table = Records([page], [tuple(row.elements) for row in listing.records], listed=True)
        rows = {table.holding(pick.element) for pick in example.values()}
        if len(rows) > 1 and None not in rows:
            return True
    return False


def _home(records: Records, example: Example) -> int:
    elements = [pick.element for pick in example.values()]
    row = shared_row(records.page_of(elements[0]), elements) if records.tabular else None
    homes = {records.holding(element) for element in (elements if row is None else [row])}
    home = homes.pop()
    if homes or home is None:
        raise NotOnPage(
            "A further example is not one record of the same list as the first. "
            "Take all of its values from a single record of that list."
        )
    return home


def _ranked(pages: Sequence[Page], column: str, sightings: Sequence[Sighting]) -> list[Pick]:
    """The first example's places for a column, less those that other examples rule out."""
    page, options = sightings[0].page, sightings[0].options[column]
    for other in sightings[1:]:
        theirs = {place(other.page, pick) for pick in other.options[column]}
        options = [pick for pick in options if place(page, pick) in theirs] or options
    if len(options) == 1:
        return options
    best = {name: picks[0] for name, picks in sightings[0].options.items()}
    records = _records([page, *spread([p for p in pages if p is not page], 3)], [best])
    if records.listed:
        home = _home(records, best)
        near = [p for p in options if len(best) == 1 or records.holding(p.element) == home]
        return near or options
    # A page of one record may show a value several times, and some places are steadier.
    draft = Draft(whole_pages([records.page_of(s[0]) for s in records.scopes], in_body=False), [0])
    costed = [
        replace(p, cost=0.8 * p.cost + remoteness(page, p) + draft.fragility(column, 0, p))
        for p in options
    ]
    return sorted(costed, key=lambda pick: pick.cost)


def _at(sighting: Sighting, column: str, wanted: object) -> Pick:
    options = sighting.options[column]
    return next((pick for pick in options if place(sighting.page, pick) == wanted), options[0])
