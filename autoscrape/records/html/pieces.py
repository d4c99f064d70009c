"""Cutting a record into the parts that its markup separates, and giving each its label.

One record cannot tell a field in bold from a stressed word, or a label from a title with a colon.
What recurs can, so each judgement is first learned from a sample of the list.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from autoscrape.page.lists.kinds import kind
from autoscrape.page.lists.labels import PREFIX, Cue, bare, cue_of, row_of_labels_above
from autoscrape.page.page import BLOCKS, Element
from autoscrape.records.html.fragments import Chain, Fragment, joined, lines_of
from autoscrape.records.html.naming import given_name

_WORD = re.compile(r"[^\W_]")
DRESSING = frozenset({"a", "b", "strong", "i", "em", "font", "span", "u", "nobr", "mark"})
_WITHIN_WORDS = frozenset({"mark", "sup", "sub", "abbr", "acronym", "bdi", "nobr", "code", "u"})
_TITLES = ("h2", "h3", "h4", "h5", "h6", "legend")
_SEPARATORS = re.compile(r"^(?:[\s|,;•·:]|[-–—/](?=\s|$))+|(?:[\s|,;•·]|(?<=\s)[-–—/])+$")
_SENTENCE = 20  # bare words in a line; those that join its fields are fewer
_NUMBERED = re.compile(r"\d\d")
_NEXT_LABEL = re.compile(rf" [|•·] (?={PREFIX.pattern})")


@dataclass(slots=True)
class Piece:
    """What will be one value."""

    fragments: list[Fragment]
    chain: Chain  # down to the smallest element that holds it all
    text: str
    label: str = ""
    announcer: Element | None = None  # the label's element, if it has one of its own
    items: list[list[Fragment]] = field(default_factory=list)  # if it is a list

    @property
    def links(self) -> list[Element]:
        return [link for fragment in self.fragments for link in fragment.links]

    @property
    def is_icon(self) -> bool:
        return all(fragment.is_icon or not fragment.text.strip() for fragment in self.fragments)


def piece_of(fragments: list[Fragment]) -> Piece:
    shown = [f for f in fragments if f.text.strip() and not f.is_icon] or fragments
    chain = shown[0].chain
    for other in (fragment.chain for fragment in shown[1:]):
        while other[: len(chain)] != chain:
            chain = chain[:-1]
    while len(chain) > 1 and _only_dresses(chain[-1], chain[-2]):
        chain = chain[:-1]
    return Piece(fragments, chain, joined(fragments))


def _only_dresses(element: Element, parent: Element) -> bool:
    """A link or a bold face around a value may be missing in the next record."""
    is_alone = len(parent) == 1 and not f"{parent.text or ''}{element.tail or ''}".strip()
    return is_alone and element.tag in DRESSING and not given_name(element)


def route(chain: Chain) -> str:
    """The same for the same part of any record. A record's own classes only tell its state."""
    return "/".join([*(str(root.tag) for root in chain[:1]), *map(kind, chain[1:])])


@dataclass
class Cutter:
    listed: bool = True  # else each record is a whole page, and one may be all there is to go by
    fields: set[str] = field(default_factory=set)  # routes of inline elements that are fields
    labels: set[str] = field(default_factory=set)
    statuses: set[str] = field(default_factory=set)  # routes of values that look like labels
    opens_with_value: bool = False  # though it may look like a label: "Ada Byron: approved"
    labelled: set[tuple[str, Cue]] = field(default_factory=set)  # where and how they mostly stand

    @classmethod
    def learn(cls, records: Sequence[list[Fragment]], listed: bool = True) -> "Cutter":
        cutter = cls(listed, _inline_fields(records))
        cutter._learn_labels([cutter._parts(fragments) for fragments in records])
        return cutter

    def pieces(self, fragments: list[Fragment]) -> list[Piece]:
        parts = self._parts(fragments)
        labels: list[tuple[str, Element | None]] = []
        for part in parts:
            text, cue, element = _as_label(part)
            cue = Cue.NONE if self.statuses and route(part.chain) in self.statuses else cue
            # Whatever follows a label is its value, however bold.
            follows = bool(labels) and labels[-1][1] is not None and cue < Cue.MARKED
            if follows and not self.listed and _is_title(parts[len(labels) - 1]):
                follows = not (text in self.labels and (_is_title(part) or _heads_row(part)))
            is_value = _NUMBERED.search(text) or (self.opens_with_value and not labels)
            usual = (route(part.chain), cue) in self.labelled and not is_value
            alone = not self.listed and cue >= Cue.MARKED and len(text.split()) < 7
            is_label = cue and not follows and (text in self.labels or usual or alone)
            labels.append((text, element) if is_label else ("", None))
        found, at = [], 0
        while at < len(parts):
            part, (label, announcer) = parts[at], labels[at]
            end = _end_of_value(parts, at, [bool(text) for text, _ in labels[at : at + 200]])
            if label and announcer is None:
                found.append(_labelled(parts[at:end], label, None))
            elif label and end > at + 1:
                found.append(_labelled(parts[at + 1 : end], label, announcer))
            elif not label or label not in self.labels:
                found.append(part)
            at = end
        return found if self.listed else _with_labels_above(found)

    def _parts(self, fragments: list[Fragment]) -> list[Piece]:
        parts = []
        for line in lines_of(fragments):
            worded = _holders_of_words(line)
            prose = _prose_in(line)
            units = [self._unit(each, worded, n in prose) for n, each in enumerate(line)]
            runs = groupby(zip(units, line, strict=True), lambda pair: pair[0])
            own = [piece_of([fragment for _, fragment in run]) for _, run in runs]
            for part in own if len(own) > 1 else ():
                part.text = _SEPARATORS.sub("", part.text)
            for part in own:
                if _SEPARATORS.sub("", part.text) or part.links:
                    parts += _at_each_label(part)
        return parts

    def _unit(self, fragment: Fragment, worded: set[Element], in_prose: bool) -> Element:
        """The innermost element around it that is a part of its own."""
        for depth, is_amid_words in _inline_depths(fragment, worded):
            element = fragment.chain[depth]
            is_field = not is_amid_words or route(fragment.chain[: depth + 1]) in self.fields
            if is_field and not in_prose:
                return element
            if cue_of(element) >= Cue.MARKED:
                return element
        return next((e for e in reversed(fragment.chain) if e.tag in BLOCKS), fragment.chain[0])

    def _learn_labels(self, records: Sequence[list[Piece]]) -> None:
        seen = [[(part, *_as_label(part)[:2]) for part in parts] for parts in records]
        self.statuses = _varying_labels(seen)
        for own in seen if self.statuses else ():
            own[:] = [(p, t, Cue.NONE if route(p.chain) in self.statuses else c) for p, t, c in own]
        counts = Counter(text for parts in seen for text in {t for _, t, cue in parts if cue})
        size = len(records)
        for parts in seen:
            # Weak labels come several to a record; one alone may be a status or a highlight.
            weak = [(t, cue) for _, t, cue in parts[:-1] if Cue.NONE < cue < Cue.MARKED]
            steady = {t: cue for t, cue in weak if counts[t] >= max(0.8 * size, 1 + self.listed)}
            for _, text, cue in parts:
                recurs = counts[text] >= max(min(2, size), 0.3 * size * self.listed)
                if (cue >= Cue.MARKED and recurs and (self.listed or size > 1)) or (
                    len(steady) > 1 and (text in steady or (recurs and cue in steady.values()))
                ):
                    self.labels.add(text)
        openings = [counts[parts[0][1]] for parts in seen if parts and parts[0][2]]
        self.opens_with_value = self.listed and openings.count(1) > size / 2 > 1
        at_route, known = Counter[str](), Counter[tuple[str, Cue]]()
        for part, text, cue in (each for parts in seen for each in parts):
            at_route[route(part.chain)] += 1
            recurs = cue >= Cue.MARKED and counts[text] >= min(2, size)
            known[route(part.chain), cue] += bool(cue) and (recurs or text in self.labels)
        self.labelled = {place for place, count in known.items() if count > at_route[place[0]] / 3}


def _varying_labels(records: Sequence[list[tuple[Piece, str, Cue]]]) -> set[str]:
    """Routes that lead to one part of each record, which looks like a label but is a value.

    One kind is a badge that reads "Expired" here and "Active" there. The other is a text that
    only sometimes starts with a word and a colon, such as "Re:".
    """
    found: dict[str, set[tuple[str, Cue]]] = defaultdict(set)
    shared = set()  # routes that lead to several parts of one record
    for parts in records:
        routes = [route(part.chain) for part, _, _ in parts]
        shared |= {place for place, count in Counter(routes).items() if count > 1}
        for place, (part, text, cue) in zip(routes, parts, strict=True):
            is_prefix = cue == Cue.COLON and bare(part.text) != text
            is_badge = cue == Cue.MARKED and part.chain[-1].tag not in ("th", "dt")
            found[place].add((text, cue) if is_prefix or is_badge else ("", Cue.NONE))

    def varies(texts: set[tuple[str, Cue]]) -> bool:
        cues = sorted(cue for _, cue in texts)
        return cues == [Cue.NONE, Cue.COLON] or (len(cues) > 1 and set(cues) == {Cue.MARKED})

    return {place for place, texts in found.items() if place not in shared and varies(texts)}


def _prose_in(line: list[Fragment]) -> range:
    """The places of the fragments that stand amid sentences, where a link is not a field."""
    if len(line) < 3:
        return range(0)
    plain = [n for n, f in enumerate(line) if f.chain[-1].tag in BLOCKS and _WORD.search(f.text)]
    is_prose = sum(len(line[n].text.split()) for n in plain) > _SENTENCE
    return range(plain[0], plain[-1]) if is_prose else range(0)


def _holders_of_words(line: list[Fragment]) -> set[Element]:
    worded = (f for f in line if not f.is_icon and _WORD.search(f.text))
    return {fragment.chain[-1] for fragment in worded}


def _inline_depths(fragment: Fragment, worded: set[Element]) -> Iterator[tuple[int, bool]]:
    """From the inside out: its inline elements, and whether bare words stand beside each."""
    chain = fragment.chain
    for depth in range(len(chain) - 1, 0, -1):
        element = chain[depth]
        if element.tag in BLOCKS:
            return
        if element.tag == "span" and chain[depth - 1].tag in ("pre", "code"):
            continue  # it only colours a word
        is_icon = fragment.is_icon and depth == len(chain) - 1
        if (
            element.tag not in _WITHIN_WORDS
            and not is_icon
            and "highlight" not in element.get("class", "")
        ):
            yield depth, chain[depth - 1] in worded


def _inline_fields(records: Sequence[list[Fragment]]) -> set[str]:
    """Of the inline elements amid bare words: those that most records have, and only a few of."""
    texts: dict[str, list[set[str]]] = defaultdict(list)  # by route, for each record that has it
    named, around = set(), Counter[str]()
    for fragments in records:
        own = defaultdict(set)
        around.update({route(f.chain[:end]) for f in fragments for end in (-1, None)})
        for line in lines_of(fragments):
            worded = _holders_of_words(line)
            for fragment in line:
                for depth, is_amid_words in _inline_depths(fragment, worded):
                    if is_amid_words and _WORD.search(fragment.text):
                        place, element = route(fragment.chain[: depth + 1]), fragment.chain[depth]
                        own[place].add(fragment.text.strip().lower())
                        named |= {place} if given_name(element) else set()
        for place, words in own.items():
            texts[place].append(words)
    fields = set(named)
    for place, found in texts.items():
        usual = len(found) > 0.6 * around[place.rpartition("/")[0]]
        distinct = set().union(*found)
        # A search's own words are often shown in bold, in the middle of a name.
        is_highlight = len(distinct) == 1 < len(found) and not place.endswith("a")
        few = sum(map(len, found)) <= 2 * len(found) or len(distinct) < sum(map(len, found)) / 3
        fields |= {place} if usual and few and not is_highlight else set()
    return fields


def _at_each_label(part: Piece) -> list[Piece]:
    texts = _NEXT_LABEL.split(part.text) if ":" in part.text else [part.text]
    if len(texts) == 1:
        return [part]
    return [Piece(part.fragments, part.chain, text) for text in texts]


def _as_label(part: Piece) -> tuple[str, Cue, Element | None]:
    """The label that it is or starts with, how clearly so, and its element if it is one whole."""
    if part.is_icon or part.fragments[0].links:
        return "", Cue.NONE, None
    prefix = PREFIX.match(part.text)
    if prefix and prefix.end() < len(part.text):
        return bare(prefix[0]), Cue.COLON, None
    cue, holder = Cue.COLON if prefix else Cue.NONE, part.chain[-1]
    for element in reversed(part.fragments[0].chain[1:][-3:]):
        if len(element) > 3 or bare("".join(map(str, element.itertext()))) != bare(part.text):
            break
        cue, holder = max(cue, cue_of(element)), element
    return bare(part.text), cue, holder if cue else None


def _end_of_value(parts: list[Piece], at: int, is_label: list[bool]) -> int:
    """Where the value ends that follows, or shares its part with, the label at `at`."""
    if not is_label[0]:
        return at + 1
    label, stop = (
        parts[at],
        at + next((n for n, x in enumerate(is_label) if n and x), len(is_label)),
    )
    first = at if _as_label(label)[2] is None else at + 1
    if first == stop:
        return stop
    value = parts[first]
    if first > at and _is_left_blank(label, value):
        return first
    shared = sum(a is b for a, b in zip(label.chain, value.chain, strict=False))
    own = value.chain[shared : shared + 1]
    if own and (own[0].tag in BLOCKS or given_name(own[0])):
        inside = (
            own[0] in p.chain or own[0].tag == "dd" == _outer(p, shared) for p in parts[first:stop]
        )
    else:
        # It runs on to the end of its block, but not into a part with a name of its own.
        around = value.chain[:shared]
        inside = (
            p.chain[:shared] == around
            and not any(e.tag in BLOCKS or given_name(e) for e in p.chain[shared:])
            for p in parts[first:stop]
        )
    return first + max(next((n for n, is_in in enumerate(inside) if not is_in), stop - first), 1)


def _is_left_blank(label: Piece, following: Piece) -> bool:
    """The last label of a table has a cell for its value, so what follows the table is not that."""
    _, cue, holder = _as_label(label)
    if cue < Cue.MARKED and any(e.tag == "h1" for e in following.chain):
        return True  # the site's name in bold, above the page's title
    if any(e.tag == "caption" and e not in label.chain for e in following.chain):
        return True  # it names the table that follows
    if _is_title(label) and holder is not None and holder.getnext() is not None:
        return holder.getparent() not in list(following.chain[-1].iterancestors())
    cell = next((e for e in reversed(label.chain) if e.tag in ("th", "td", "dt")), None)
    if cell is None or next(cell.itersiblings("td", "dd"), None) is None:
        return False
    box = next(cell.iterancestors("table", "dl"), None)
    return all(outer is not box for outer in following.fragments[0].chain[-1].iterancestors())


def _is_title(part: Piece) -> bool:
    """The title of a section may stand above one value, but also above labels or a table."""
    return any(element.tag in _TITLES for element in part.chain[-2:])


def _heads_row(part: Piece) -> bool:
    cell = next((e for e in part.chain[-2:] if e.tag in ("th", "td")), None)
    return cell is not None and next(cell.itersiblings("td"), None) is not None


def _outer(part: Piece, depth: int) -> object:
    return part.chain[depth].tag if depth < len(part.chain) else None


def _labelled(parts: list[Piece], label: str, announcer: Element | None) -> Piece:
    piece = parts[0] if len(parts) == 1 else piece_of([f for p in parts for f in p.fragments])
    text = piece.text
    if announcer is None and (prefix := PREFIX.match(text)):
        text = text[prefix.end() :].strip()
    return Piece(piece.fragments, piece.chain, text.removeprefix(":").strip(), label, announcer)


def _with_labels_above(pieces: list[Piece]) -> list[Piece]:
    """In some tables, rows of labels and rows of values take turns."""
    found, label_rows = [], set()
    for piece in pieces:
        cell = next((e for e in reversed(piece.chain) if e.tag == "td"), None)
        if cell is not None and not piece.label and (row := row_of_labels_above(cell)) is not None:
            label_rows.add(row)
            piece.announcer = row[next(cell.iterancestors()).index(cell)]
            piece.label = bare("".join(map(str, piece.announcer.itertext())))
        found.append(piece)
    return [piece for piece in found if label_rows.isdisjoint(piece.chain)]
