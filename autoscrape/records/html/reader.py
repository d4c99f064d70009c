"""The automatic table: which records some pages hold, and their values on any page like them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from autoscrape.errors import NotOnPage
from autoscrape.page.lists.listing import Listing, listings, main_listing
from autoscrape.page.lists.panels import opened
from autoscrape.page.page import Element, Page
from autoscrape.page.paging.plain_tabs import YEAR_LABEL
from autoscrape.records.html.facts import Facts, labelled_facts
from autoscrape.records.html.filling import Filling, Place
from autoscrape.records.html.gaps import between_records
from autoscrape.records.html.headings import name_of_list
from autoscrape.records.html.lists import Found, ListReader, columns_of
from autoscrape.records.model import Batch, Column, Record, unused_name
from autoscrape.text.messages import quoted
from autoscrape.text.words import fold

_LONG_LIST = 50
_MOST_TABLES = 12  # further lists past these are only named


@dataclass
class HtmlReader:
    """It reads a list's records if it has a `main` list, and else one record from each page."""

    main: ListReader | None = None
    facts: Facts | None = None
    others: dict[str, tuple[str, ListReader]] = field(default_factory=dict)  # by shape, with names
    standing: set[str] = field(default_factory=set)  # shapes of lists that are no page's own
    columns: list[Column] = field(default_factory=list)

    @classmethod
    def learn(cls, pages: Sequence[Page], like: str | None = None, name: str = "") -> "HtmlReader":
        """`like` is the shape of the list that a scrape counted, and `name` the user's choice."""
        pages = list(map(opened, pages))
        found = named_list(pages, name) if name else _counted(pages, like) or main_list(pages)
        if not found:
            if not (described := _described(pages)):
                raise NotOnPage(
                    "Found no list of records, and no labels with values. Give the values of one "
                    'record to `autoscrape template`: --field "name=Ada Lovelace".'
                )
            reader = cls.of_single_records(described)
            rest = [page for page in pages if page not in described]
            reader._learn_others(rest, set(reader.others), [n for n, _ in reader.others.values()])
            return reader
        main = ListReader.learn(found)
        reader = cls(main, columns=main.columns)
        reader._learn_others(pages, {listing.shape for _, listing in found})
        return reader

    @classmethod
    def of_single_records(cls, pages: Sequence[Page], behind: str | None = None) -> "HtmlReader":
        """`behind` is the shape of the list that they were opened from, which they may show."""
        pages = list(map(opened, pages))
        reader = cls(standing={behind or ""} | _standing_lists(pages))
        reader.facts = Facts.learn(pages)
        reader._learn_others(
            pages, reader.standing, [use.name for use in reader.facts.cards.uses.values()]
        )
        reader.columns = columns_of([reader.fill_page(page, Filling(places={})) for page in pages])
        return reader

    @property
    def has_facts(self) -> bool:
        return self.facts is not None and len(self.facts.labels) > 1

    def read(self, page: Page, shape: str | None = None, *, raw_links: bool = False) -> Batch:
        """`shape` is that of the list which the run counted on this page."""
        page, base = opened(page), "" if raw_links else page.base
        if self.facts:
            filling = self.fill_page(page, Filling(base))
            if self.facts.is_one_of_them(filling):
                return Batch([Record(filling.values, children=filling.children)])
        listing, batch = None, Batch([])
        if self.main:
            listing = (shape and main_listing(page, shape)) or main_listing(page, self.main.shape)
        if self.main and listing:
            batch = Batch(self.main.records(page, listing, base), listing.headers)
        taken = {row.elements[0] for row in listing.records} if listing else set()
        for other in (each for each in listings(page) if each.shape not in self.standing):
            if taken.isdisjoint(e for row in other.records for e in row.elements):
                if known := self.others.get(other.shape):
                    batch.further.setdefault(known[0], []).extend(
                        known[1].records(page, other, base)
                    )
                elif _is_worth_naming(other):
                    batch.unread[name_of_list(page, other) or "untitled"] = len(other.records)
        if listing and listing.records[0].elements[0].tag != "tr":  # a table's rows are all read
            rows = [row.elements for row in listing.records]
            batch.missed = between_records(page, rows, _listed([listing, *listings(page)]))
        return batch

    def fill_page(self, page: Page, filling: Filling) -> Filling:
        """A page as one record. Each of its lists is a table of its own, and also one cell."""
        assert self.facts
        self.facts.fill(page, filling)
        for listing in (
            each for each in self.facts.lists_on(page) if each.shape not in self.standing
        ):
            name, reader = self.others.get(listing.shape) or (
                unused_name(name_of_list(page, listing) or "items", filling.values),
                ListReader.learn([(page, listing)]),
            )
            records = reader.records(page, listing, filling.base)
            texts = [*filling.values.get(name, ()), *(record.text for record in records)]
            first = listing.records[0].elements[0]
            filling.put(name, texts, Place(next(first.iterancestors()), items=str(first.tag)))
            filling.children.setdefault(name, []).extend(record.values for record in records)
        return filling

    def _learn_others(
        self, pages: Sequence[Page], known: set[str], taken: Sequence[str] = ()
    ) -> None:
        names = list(taken)
        for shape, found in _by_shape(pages).items():
            is_table = self.facts is not None or any(_is_table(each) for _, each in found)
            if shape not in known and is_table and len(self.others) < _MOST_TABLES:
                names.append(unused_name(_name(found), names))
                self.others[shape] = names[-1], ListReader.learn(found)


def _listed(lists: Sequence[Listing]) -> set[Element]:
    """The elements that are, or hold, a record of one of the lists."""
    own = {element for each in lists for row in each.records for element in row.elements}
    parents = {parent for element in own if (parent := element.getparent()) is not None}
    return own.union(parents, *(parent.iterancestors() for parent in parents))


def _by_shape(pages: Sequence[Page]) -> dict[str, list[Found]]:
    found = defaultdict(list)
    for page in pages:
        for listing in listings(page):
            found[listing.shape].append((page, listing))
    return found


def _name(found: Sequence[Found]) -> str:
    """A heading that differs from page to page names the page, and not the list."""
    name, times = Counter(name_of_list(*each) for each in found).most_common(1)[0]
    return name if name and times > len(found) / 2 else "items"


def _is_table(listing: Listing) -> bool:
    """Whether it has enough to it to be worth a file."""
    several = sum(len(row.lines) > 1 for row in listing.records)
    has_fields = several > max(2, len(listing.records) / 2) and not _is_letter_bar(listing)
    return bool(listing.headers) or has_fields


def _is_letter_bar(listing: Listing) -> bool:
    words = (word for row in listing.records for word in row.text.split())
    return not listing.headers and all(len(word) == 1 and not word.isdigit() for word in words)


def _is_worth_naming(listing: Listing) -> bool:
    is_year_bar = all(YEAR_LABEL.fullmatch(row.text) for row in listing.records)
    is_bar = is_year_bar or _is_letter_bar(listing)
    return bool(listing.headers) or (len(listing.records) > 2 and not is_bar)


def named_list(pages: Sequence[Page], name: str) -> list[Found]:
    names: dict[str, list[Found]] = {}
    for found in _by_shape(pages).values():
        names[unused_name(_name(found), names)] = found
    wanted = fold(name).replace("-", " ")
    exact = [each for each in names if fold(each).replace("-", " ") == wanted]
    fitting = exact or [each for each in names if wanted in fold(each).replace("-", " ")]
    if len(fitting) != 1:
        fault = "Several lists are" if fitting else "No list is"
        raise NotOnPage(f'{fault} named "{name}". Give --list one of {quoted(fitting or names)}.')
    return _counted(pages, names[fitting[0]][0][1].shape)


def _counted(pages: Sequence[Page], shape: str | None) -> list[Found]:
    return [(page, found) for page in pages if shape and (found := main_listing(page, shape))]


def main_list(pages: Sequence[Page]) -> list[Found]:
    """The list with the most records on these pages, unless each page is itself a record."""
    firsts = [(page, listing) for page in pages if (listing := main_listing(page))]
    shapes = Counter(listing.shape for _, listing in firsts for _ in listing.records)
    found = _counted(pages, shapes.most_common(1)[0][0]) if firsts else []
    if not found:
        return []
    page, longest = max(found, key=lambda each: len(each[1].records))
    is_lone_row = len(longest.records) == 1 and any(
        len(e.records) > 1 and e.headers for e in listings(page)
    )
    return [] if is_lone_row or _is_aside(longest, page, pages) else found


def _is_aside(listing: Listing, page: Page, pages: Sequence[Page]) -> bool:
    """The page of one record may hold a short list, but a list may also repeat its search."""
    if len(listing.records) > _LONG_LIST:
        return False
    facts = {other: labelled_facts(other) for other in pages}
    values = Counter(label for label, _ in {fact for own in facts.values() for fact in own.items()})
    own = [label for label in facts[page] if len(pages) == 1 or values[label] > 1]
    return (
        len(own) > 2
        and len(listing.records) <= len(own) * min(len(pages), 3)
        and (len(own) > 3 or len(listing.records) < 10)
    )


def _described(pages: Sequence[Page]) -> list[Page]:
    """The pages that have labelled facts of the usual kind."""
    facts = {page: labelled_facts(page) for page in pages}
    usual = Counter(label for own in facts.values() for label in own).most_common(3)
    alike = (page for page, own in facts.items() if any(label in own for label, _ in usual))
    return [page for page in alike if len(facts[page]) > 1]


def _standing_lists(pages: Sequence[Page]) -> set[str]:
    """Those with no headers that are the same on every page, as a menu or the site's news is."""
    return {
        shape
        for shape, found in _by_shape(pages).items()
        if not found[0][1].headers and len(found) > 1 and len({each.keys for _, each in found}) == 1
    }
