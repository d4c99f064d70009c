"""The values of a page that shows one record: its title, its labelled facts and its own words."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from autoscrape.page.controls import input_type
from autoscrape.page.furniture import is_furniture, is_notice
from autoscrape.page.lists.listing import Listing, listings
from autoscrape.page.lists.rows import HEADINGS
from autoscrape.page.lists.tables.table import read_table
from autoscrape.page.page import BLOCKS, Element, Page, once
from autoscrape.records.html.cards import Cards, Shown
from autoscrape.records.html.cells import Cells
from autoscrape.records.html.filling import Filling, Place
from autoscrape.records.html.pieces import Cutter, Piece, piece_of
from autoscrape.records.model import unused_name

OTHER_TEXT = "other text"
_OPENS_SECTION = "following-sibling::*[1]/descendant-or-self::*[self::td or self::dd or self::li]"
_MOST_UNLABELLED = 6  # more than this are the paragraphs of a text, and share a column


class _Beside:
    """What is not among a page's facts: its furniture, its forms' fields and its lists."""

    def __init__(self, page: Page, lists: Sequence[Listing]) -> None:
        self._page = page
        self._rows = {e for listing in lists for row in listing.records for e in row.elements}
        tables = (t for each in lists if each.headers for t in each.records[0].cells[:1])
        self._rows.update(next(cell.iterancestors("table"), cell) for cell in tables)

    def __contains__(self, element: object) -> bool:
        assert isinstance(element, Element)
        if element.tag in ("input", "textarea"):
            return _can_be_changed(element)
        if element.tag == "header" and element.find(".//h1") is not None:
            return False
        return element in self._rows or is_furniture(element) or self._is_empty_list(element)

    def _is_empty_list(self, element: Element) -> bool:
        """Its column names and its "No records" are no values."""
        if element.tag != "table" or element.find(".//th") is None:
            return False
        table = read_table(self._page, element)
        rest = [self._page.text_of(cell) for cell in element.iter("td")]
        return bool(table.headers) and not table.rows and all(map(is_notice, filter(None, rest)))


@dataclass
class Facts:
    cards: Cards = field(default_factory=Cards)
    standing: set[str] = field(default_factory=set)  # the site's own words, which every page has
    hints: set[str] = field(default_factory=set)  # on filling a form that each page has
    is_apart: bool = True  # whether its unlabelled texts are few enough for a column each

    plural: set[str] = field(default_factory=set)  # shapes of lists that can have several records

    @classmethod
    def learn(cls, pages: Sequence[Page]) -> "Facts":
        facts = cls(
            plural={e.shape for page in pages for e in listings(page) if len(e.records) > 1}
        )
        records = [_shown(page, listings(page)) for page in pages]
        fragments = [shown.fragments() for shown in records]
        cutter = Cutter.learn(fragments, listed=False)
        pieces = list(map(cutter.pieces, fragments))
        counts = Counter(text for own in pieces for text in {p.text for p in own if not p.label})
        facts.standing = {text for text, count in counts.items() if count == len(pages) > 1}
        if facts.standing:
            facts.standing |= _section_titles(pieces, counts)
        beside = (text for own in pieces for text in {p.text for p in own if _follows_field(p)})
        facts.hints = {text for text, count in Counter(beside).items() if count == len(pages) > 1}
        facts.cards = Cards(cutter)
        sorted_out = [facts._sort_out(own) for own in pieces]
        most = max(sum(not piece.label for piece in own) for _, own in sorted_out)
        facts.is_apart = most <= _MOST_UNLABELLED and len(pages) > 1
        kept = [[p for p in own if p.label or facts.is_apart] for _, own in sorted_out]
        facts.cards.learn_slots(records, kept, ["title"] * any(t for t, _ in sorted_out), 0)
        return facts

    @property
    def labels(self) -> set[str]:
        return {use.name for slot, use in self.cards.uses.items() if slot.look.fixed[0]}

    def lists_on(self, page: Page) -> list[Listing]:
        return [each for each in listings(page) if not self._is_lone_row(each)]

    def is_one_of_them(self, filling: Filling) -> bool:
        """Whether a page that gave these values is of the kind that was learned."""
        return not self.labels.isdisjoint(filling.values) if self.labels else bool(filling.values)

    def fill(self, page: Page, filling: Filling) -> None:
        shown = _shown(page, listings(page))
        title, pieces = self._sort_out(self.cards.cutter.pieces(shown.fragments()))
        if title:
            filling.put("title", title.text, Place(title.chain[-1]))
        self.cards.fill_pieces(shown, [p for p in pieces if p.label or self.is_apart], filling)
        for listing in filter(self._is_lone_row, listings(page)):
            row = Filling(filling.base, None if filling.places is None else {})
            Cells().fill(page, listing, listing.records[0], row)
            for name, value in row.values.items():
                filling.put(unused_name(name, filling.values), value, (row.places or {}).get(name))
        if not self.is_apart and (rest := [piece.text for piece in pieces if not piece.label]):
            filling.put(OTHER_TEXT, "\n".join(rest))

    def _is_lone_row(self, listing: Listing) -> bool:
        """A table that never has a second row is facts, with their labels above them."""
        return (
            bool(listing.headers) and len(listing.records) == 1 and listing.shape not in self.plural
        )

    def _sort_out(self, pieces: list[Piece]) -> tuple[Piece | None, list[Piece]]:
        """The first heading that is the page's own, and the other pieces that are."""
        own = [
            piece
            for piece in pieces
            if piece.label or not (piece.text in self.standing or piece.is_icon or _is_menu(piece))
            if not (piece.text in self.hints and _follows_field(piece))
        ]
        wanted = ("h1", "h2", "h3") if self.standing else ("h1",)
        headings = (e for piece in own if not piece.label for e in piece.chain if e.tag in wanted)
        heading = next(headings, None)
        inside = [piece for piece in own if heading in piece.chain and not piece.label]
        title = piece_of([f for piece in inside for f in piece.fragments]) if inside else None
        return title, [piece for piece in own if not any(piece is other for other in inside)]


@once
def labelled_facts(page: Page) -> dict[str, str]:
    """By label, as far as one page can tell."""
    fragments = _shown(page, listings(page)).fragments()
    pieces = Cutter.learn([fragments], listed=False).pieces(fragments)
    return {piece.label: piece.text for piece in pieces if piece.label}


def _section_titles(pages: list[list[Piece]], counts: Counter[str]) -> set[str]:
    """The headings of lists and groups of facts that only some records have.

    Each is the one text in its place. A status would have others there, on other pages.
    """
    texts = defaultdict(set)
    for pieces in pages:
        before = ""
        for piece in pieces:
            heading = next((e for e in piece.chain if e.tag in HEADINGS), None)
            if piece.label:
                before = piece.label
            elif before and heading is not None and heading.xpath(_OPENS_SECTION):
                texts[before, heading.tag].add(piece.text)
    return {text for own in texts.values() for text in own if len(own) == 1 < counts[text]}


def _shown(page: Page, lists: Sequence[Listing]) -> Shown:
    body = page.tree.find("body")
    return Shown(page, [page.tree if body is None else body], skipped=_Beside(page, lists))


def _can_be_changed(box: Element) -> bool:
    return "readonly" not in box.attrib and "disabled" not in box.attrib


def _follows_field(piece: Piece) -> bool:
    """As "(mm/dd/yyyy)" does, between the label of a search's field and the next."""
    holder = piece.chain[-1]
    beside = holder if holder.tag in BLOCKS else holder.itersiblings(preceding=True)
    boxes = (e for e in beside if e.tag == "input" and input_type(e) in ("text", "date", "search"))
    return any(map(_can_be_changed, boxes))


def _is_menu(piece: Piece) -> bool:
    """A link that leads nowhere, or back: "Print", "Return to results"."""
    return not piece.links and any(element.tag == "a" for element in piece.chain)
