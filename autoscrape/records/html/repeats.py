"""Parts that come any number of times in a record: a list of its own, or a passage of prose."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from autoscrape.page.lists.kinds import classes
from autoscrape.page.page import BLOCKS, Element
from autoscrape.records.html.fragments import Fragment
from autoscrape.records.html.naming import given_name
from autoscrape.records.html.pieces import Piece, piece_of, route

_PROSE = 160  # characters; a longer piece is a paragraph
_MOST_FIELDS = 10  # more nameless pieces than this in one element are no fields
_MOST_PIECES = 30


@dataclass
class InnerLists:
    items: set[str] = field(default_factory=set)  # routes of the elements that a list is made of
    passages: set[str] = field(default_factory=set)  # of those that are read whole
    paragraphs: set[str] = field(default_factory=set)  # of pieces that join their neighbours
    most: int = 0  # a record with more pieces is a section of a document; 0 for any number

    @classmethod
    def learn(cls, records: Sequence[list[Piece]]) -> "InnerLists":
        repeats = cls(passages=_passages(records))
        records = [repeats.merge(pieces) for pieces in records]
        repeats.items = _items(records)
        repeats.paragraphs = _paragraphs([repeats.merge(pieces) for pieces in records])
        counts = sorted(len(repeats.merge(pieces)) for pieces in records) or [0]
        # Wide records are all about as wide, and the sections of a document are not.
        repeats.most = max(_MOST_PIECES, counts[len(counts) // 5] * 3 // 2)
        return repeats

    def merge(self, pieces: list[Piece]) -> list[Piece]:
        pieces = self._with_repeats_merged(pieces)
        if len(pieces) > self.most > 0 and sum(not piece.label for piece in pieces) > self.most:
            return [pieces[0], piece_of([f for piece in pieces[1:] for f in piece.fragments])]
        return pieces

    def _with_repeats_merged(self, pieces: list[Piece]) -> list[Piece]:
        if not (self.items or self.passages or self.paragraphs):
            return pieces
        merged = []
        for whole, run in groupby(pieces, self._whole):
            parts = list(run)
            if whole is None:
                merged += parts
                continue
            merged.append(piece := piece_of([f for part in parts for f in part.fragments]))
            if isinstance(whole, tuple):
                piece.chain, piece.items = whole, _by_item(piece.fragments, len(whole))
                label = parts[0].announcer
                is_outside = label is not None and whole[-1] not in label.iterancestors()
                piece.label = parts[0].label if is_outside else ""
            elif not isinstance(whole, str):
                piece.chain = piece.chain[: piece.chain.index(whole) + 1]
        return merged

    def _whole(self, piece: Piece) -> tuple[Element, ...] | Element | str | None:
        """What it is merged into: a list, by its chain; a passage, by its element; or a run."""
        for depth, element in enumerate(piece.chain):
            if depth and _item_route(piece.chain[: depth + 1]) in self.items:
                return piece.chain[:depth]
            if route(piece.chain[: depth + 1]) in self.passages:
                return element
        place = route(piece.chain)
        return place if place in self.paragraphs and not piece.label else None


def _by_item(fragments: list[Fragment], depth: int) -> list[list[Fragment]]:
    return [list(item) for _, item in groupby(fragments, lambda each: each.chain[depth:][:1])]


def _item_route(chain: tuple[Element, ...]) -> str:
    item = chain[-1]
    return f"{route(chain)} {len(item) if item.tag == 'tr' else sorted(classes(item))}"


def _inside(pieces: list[Piece]) -> Iterator[tuple[tuple[Element, ...], list[Piece]]]:
    """Each element within a record, by its chain, with the pieces that it holds."""
    held = defaultdict(list)
    for piece in pieces:
        for depth in range(1, len(piece.chain)):
            held[piece.chain[: depth + 1]].append(piece)
    return iter(held.items())


def _passages(records: Sequence[list[Piece]]) -> set[str]:
    """Elements that a person wrote freely into, so that no two records have the same parts."""
    seen = defaultdict(list)
    for pieces in records:
        for chain, held in _inside(pieces):
            if chain[-1].tag in BLOCKS - {"ul", "ol", "table", "tbody", "tr", "dl"}:
                seen[route(chain)].append((len(chain), held))
    found = set()
    for place, holders in seen.items():
        counts = [len(held) for _, held in holders]
        every = [(depth, piece) for depth, held in holders for piece in held]
        free = [p for depth, p in every if _is_free(p, depth)]
        opens_freely = sum(_is_free(held[0], d) for d, held in holders)
        if min(counts) == max(counts) or len(free) < 0.7 * len(every):
            continue
        long_start = sum(len(held[0].text) > _PROSE / 2 for _, held in holders) > len(holders) / 3
        is_prose = long_start and any(len(piece.text) > _PROSE for piece in free)
        is_sprawling = max(counts) > max(_MOST_FIELDS, 2 * min(counts))
        if opens_freely > 0.7 * len(holders) and (is_prose or is_sprawling):
            found.add(place)
    return found


def _is_free(piece: Piece, depth: int) -> bool:
    return not (piece.label or any(map(_is_field, piece.chain[depth:])))


def _is_field(element: Element) -> bool:
    return element.tag in ("h1", "h2", "h3", "h4", "td", "li") or bool(given_name(element))


def _items(records: Sequence[list[Piece]]) -> set[str]:
    """Like siblings whose number differs by the record, and that are not each another field."""
    counts: dict[str, list[int]] = defaultdict(list)
    unlike, headed = Counter[str](), set()
    for pieces in records:
        siblings = defaultdict(list)
        for chain, held in _inside(pieces):
            if chain[-1].tag in ("li", "tr") or given_name(chain[-1]):
                siblings[chain[-2], _item_route(chain)].append((chain[-1], held[0]))
        for (parent, place), items in siblings.items():
            counts[place].append(len(items))
            in_a_row = parent.index(items[-1][0]) - parent.index(items[0][0]) < 2 * len(items) - 1
            starts = {(first.label, first.text[:1].isdigit()) for _, first in items}
            unlike[place] += len(items) > 1 and (len(starts) > 1 or not in_a_row)
            if items[0][0].tag == "tr" and parent.xpath("boolean(../*/tr[th[2]][not(td)])"):
                headed.add(place)
    return {
        place
        for place, found in counts.items()
        if max(found) > 1
        and (min(found) < max(found) or place in headed)
        and unlike[place] <= 0.3 * sum(count > 1 for count in found)
    }


def _paragraphs(records: Sequence[list[Piece]]) -> set[str]:
    lengths, long = defaultdict(list), set()
    for pieces in records:
        free = (piece for piece in pieces if not piece.label)
        for place, run in groupby(free, lambda piece: route(piece.chain)):
            texts = [piece.text for piece in run]
            lengths[place].append(len(texts))
            long |= {place} if len(texts) > 1 and len(texts[0]) > _PROSE else set()
    return {
        place
        for place, found in lengths.items()
        if min(found) < max(found) and (place in long or max(found) > _MOST_FIELDS)
    }
