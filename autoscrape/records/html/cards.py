"""The values of records that stand under no headers: cards, items, lines and whole pages."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field

from autoscrape.page.lists.rows import HEADINGS
from autoscrape.page.lists.tables.table import read_table
from autoscrape.page.page import Element, Page
from autoscrape.records.html.filling import Filling, Place, column_name
from autoscrape.records.html.fragments import Fragment, fragments_of, joined
from autoscrape.records.html.links import LinkColumns
from autoscrape.records.html.naming import given_name, name_for
from autoscrape.records.html.pieces import DRESSING, Cutter, Piece
from autoscrape.records.html.repeats import InnerLists
from autoscrape.records.html.slots import Slot, Slots
from autoscrape.records.model import unused_name
from autoscrape.text.phrases import Phrases
from autoscrape.text.words import clean

_DEEPEST = 1  # a record's lists are read as records too, but theirs are not
_MOST_LISTS = 8  # of one record, that each get a table
_SECTION = Phrases(
    r"(?:[^\W\d]+ ){0,3}(?:details?|information|info|overview|summary|description|history|angaben"
    r"|informationen|informations|informacion|datos|dados|dettagli|gegevens):?"
)
_PLAIN_LINKS = LinkColumns()


@dataclass(frozen=True)
class Shown:
    """One record on its page."""

    page: Page
    elements: Sequence[Element]
    columns: Sequence[Element | None] = ()  # its cells, if it is a table's row
    loose: bool = False  # the bare text after each element is part of it
    skipped: Container[Element] = ()
    lead: str = ""  # bare text before its first element

    def fragments(self) -> list[Fragment]:
        roots = list(self.elements)
        if len(roots) == 1 and not self.loose:
            roots = [_unwrapped(roots[0])]
        tall = [
            c for c in dict.fromkeys(self.columns) if c is not None and c.getparent() not in roots
        ]
        roots = tall + roots if roots[0].tag == "tr" else roots
        found = fragments_of(self.page, roots, loose=self.loose, skipped=self.skipped)
        if self.lead:
            found.insert(0, Fragment(self.lead, (next(roots[0].iterancestors()),), -1, roots[0]))
        return found

    def column_of(self, piece: Piece) -> int:
        cells = (self.columns.index(e) for e in piece.chain[:3] if e in self.columns)
        return next(cells, -1) if self.columns else -1


@dataclass
class _Use:
    """What becomes of the pieces in one slot."""

    name: str
    caption: str | None = None  # words that say nothing about a record, such as "Details"
    links: LinkColumns = _PLAIN_LINKS
    items: "Cards | None" = None
    is_surplus: bool = False  # a list past those that get a table
    is_dropped: bool = False  # a photograph, or an icon that every record has


@dataclass
class Cards:
    cutter: Cutter = field(default_factory=Cutter)
    repeats: InnerLists = field(default_factory=InnerLists)
    slots: Slots = field(default_factory=Slots)
    uses: dict[Slot, _Use] = field(default_factory=dict)

    @classmethod
    def learn(cls, records: Sequence[Shown], taken: Iterable[str] = (), depth: int = 0) -> "Cards":
        """`taken` are names that other columns of the same table have."""
        fragments = [shown.fragments() for shown in records]
        cutter = Cutter.learn(fragments)
        pieces = list(map(cutter.pieces, fragments))
        repeats = InnerLists.learn(pieces) if depth < _DEEPEST else InnerLists()
        cards = cls(cutter, repeats)
        cards.learn_slots(records, list(map(repeats.merge, pieces)), taken, depth)
        return cards

    def learn_slots(
        self,
        records: Sequence[Shown],
        pieces: Sequence[list[Piece]],
        taken: Iterable[str],
        depth: int,
    ) -> None:
        columns = [list(map(r.column_of, own)) for r, own in zip(records, pieces, strict=True)]
        self.slots = Slots.learn(pieces, columns)
        held, links = defaultdict(list), defaultdict(list)
        for shown, own, places in zip(records, pieces, columns, strict=True):
            addresses: set[str] = set()
            for piece, slot in zip(own, self.slots.of(own, places), strict=True):
                held[slot].append((shown, piece))
                links[slot].append((shown.page, piece.links, set(addresses)))
                addresses.update(link.get("href", "") for link in piece.links)
        names, lists = set(taken), 0
        for slot in (slot for slot in self.slots.slots if slot in held):
            use = self.uses[slot] = _use_of(held[slot], len(records), depth)
            use.links = LinkColumns.learn(links[slot])
            use.is_surplus = bool(use.items) and (lists := lists + 1) > _MOST_LISTS
            if not use.is_dropped or any(piece.links for _, piece in held[slot]):
                names.add(name := unused_name(use.name, names))
                use.name = name

    def fill(self, shown: Shown, filling: Filling) -> None:
        self.fill_pieces(shown, self.repeats.merge(self.cutter.pieces(shown.fragments())), filling)

    def fill_pieces(self, shown: Shown, pieces: list[Piece], filling: Filling) -> None:
        slots = self.slots.of(pieces, list(map(shown.column_of, pieces)))
        for piece, slot in zip(pieces, slots, strict=True):
            use = self.uses.get(slot) if slot else None
            if use is None:
                taken = {*filling.values, *(other.name for other in self.uses.values())}
                use = _Use(unused_name(_name(piece), taken), is_dropped=piece.is_icon)
            if piece.items:
                _fill_list(shown.page, piece, use, filling)
                if slot not in self.uses or use.is_surplus:
                    del filling.children[use.name]  # its cell has it all
            elif piece.text and piece.text != use.caption and not use.is_dropped:
                place = None if filling.places is None else _place(shown.page, piece)
                filling.put(use.name, piece.text, place)
            if links := piece.links:
                use.links.fill(shown.page, links, use.name, filling)


def _unwrapped(element: Element) -> Element:
    """The card inside a wrapper, which only some of a list's records may have."""
    while len(element) == 1 and len(element[0]) > 1 and element.tag != "tr":
        if (element.text or "").strip() or (element[0].tail or "").strip() or element[0].tag == "a":
            break
        element = element[0]
    return element


def _use_of(held: list[tuple[Shown, Piece]], records: int, depth: int) -> _Use:
    names = Counter(_name(piece) for _, piece in held)
    use, pieces = _Use(names.most_common(1)[0][0]), [piece for _, piece in held]
    texts = {piece.text for piece in pieces}
    if pieces[0].items:
        items = [_item(shown.page, piece, item) for shown, piece in held for item in piece.items]
        use.items = Cards.learn(list(filter(None, items))[:200], depth=depth + 1)
    elif pieces[0].is_icon and not pieces[0].label:
        tells = len(texts) <= max(2, records / 3) and (len(texts) > 1 or len(pieces) < records)
        use.is_dropped = not tells or all(piece.links for piece in pieces)
    elif len(texts) == 1 and len(pieces) > 2 and not pieces[0].label and _are_captions(pieces):
        use.caption = texts.pop()
        use.name = column_name(use.caption)[:40] or use.name
    return use


def _are_captions(pieces: list[Piece]) -> bool:
    """A heading must be one by its words: a title or a status may be the same in every record."""
    first = pieces[0]
    is_heading = not first.links and any(element.tag in HEADINGS for element in first.chain)
    return (is_heading and _SECTION.are_all_of(first.text)) or _are_controls(pieces)


def _are_controls(pieces: list[Piece]) -> bool:
    """Buttons, or links that each lead elsewhere. Links to one place are values."""
    addresses = {link.get("href") for piece in pieces for link in piece.links}
    pressed = all(any(e.tag in ("a", "button", "input") for e in p.chain) for p in pieces)
    return pressed and len(addresses) != 1


def _name(piece: Piece) -> str:
    if piece.label:
        return column_name(piece.label) or "text"
    inner = piece.chain[1:] if piece.items else piece.fragments[0].chain[1:]
    if piece.items and (name := name_for(inner)) in ("text", "link"):
        name = name_for(piece.items[0][0].chain[len(piece.chain) :][:1])
        return "items" if name == "text" else name
    return name_for(inner or tuple(e for e in piece.chain if e.tag == "a"))


def _item(page: Page, piece: Piece, fragments: list[Fragment]) -> Shown | None:
    own = fragments[0].chain[len(piece.chain) :][:1]
    return Shown(page, own, list(own[0]) if own[0].tag == "tr" else ()) if own else None


def _fill_list(page: Page, piece: Piece, use: _Use, filling: Filling) -> None:
    """A record's own list is a table of its own, and its items also stand in one cell."""
    texts, rows, tag = [], [], ""
    headers = _headers(page, piece)
    for fragments in piece.items:
        if (shown := _item(page, piece, fragments)) and (text := clean(joined(fragments))):
            if headers and shown.elements[0].find("td") is None:
                continue
            item, tag = Filling(filling.base), str(shown.elements[0].tag)
            if headers:
                item.values.update(zip(headers, map(page.text_of, shown.elements[0]), strict=False))
            else:
                (use.items or Cards()).fill(shown, item)
            texts.append(text)
            rows.append({use.name: text} if list(item.values.values()) == [text] else item.values)
    filling.put(use.name, texts, Place(piece.chain[-1], items=tag))
    filling.children[use.name] = rows


def _headers(page: Page, piece: Piece) -> list[str]:
    table = piece.chain[-2] if len(piece.chain) > 1 else None
    names: list[str] = []
    for title in (
        read_table(page, table).titles if table is not None and table.tag == "table" else ()
    ):
        names.append(unused_name(column_name(title) or "text", names))
    return names


def _place(page: Page, piece: Piece) -> Place | None:
    first = next((f for f in piece.fragments if f.text.strip()), piece.fragments[0])
    text = clean(piece.text)
    if first.after is not None:
        return Place(first.after, part=text, after=True)
    if first.attribute and len(piece.fragments) == 1:
        return Place(first.chain[-1], first.attribute)
    chain, label = piece.chain, piece.announcer
    if label is not None:
        # The element that holds both: the label may be bare text in it.
        holder = label if label in chain else next(label.iterancestors())
        outer = chain[chain.index(holder) :][:2][-1] if holder in chain else None
        is_plain = outer is not None and outer.tag in DRESSING and not given_name(outer)
        if outer is holder or is_plain:
            return Place(holder, part=text, label=piece.label)
    if page.text_of(chain[-1]) == text:
        return Place(chain[-1])
    return Place(chain[-1], part=text, label=piece.label)
