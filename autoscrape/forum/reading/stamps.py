"""The dates that a page prints as labels. Every post has one, so they show where posts are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from autoscrape.forum.reading.flow import FlowPiece, TextFlow, flow_of, naming
from autoscrape.page.furniture import outwards
from autoscrape.page.lists.pairs import DIGIT
from autoscrape.page.markup import tag
from autoscrape.page.page import BLOCKS, Element, Page, once, select
from autoscrape.text.words import clean
from autoscrape.values.dates import find_date, stated_moment
from autoscrape.values.written_date import WrittenDate

_LONGEST_LINE = 220
_DATED = re.compile(r"date\b|\btime(?: ?stamp| ?ago)?\b|\bdatum\b")
_QUOTE = re.compile(r"quote|\bzitat|\bcitation")
_SENTENCE = re.compile(r"(?:\b[^\W\d]+,? ){8}.*(?<![ap]\.m)[.!?]$")
_NO_DATE = re.compile(r"(?:\bversion|copyright|©)\W*$", re.IGNORECASE)
_NOT_POSTING = re.compile(
    r"join|regist|since|\bseit\b|anmeld|mitglied|inscri|iscri|dołącz|регистр|注册|登録|birth"
    r"|\bedit|modifi|bearbeit|geändert|bewerkt|редакт|last (?:updated|seen|visit|activ|online)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class When:
    """A date as shown, and the best that the markup says about it."""

    text: str
    date: WrittenDate | None
    exact: str | None = None

    def iso(self, now: datetime, order: str = "DMY") -> str | None:
        written = self.date.iso(now, order) if self.date else None
        # A year in which there were no forums belongs to another calendar, such as the Thai.
        possible = written and 1970 <= int(written[:4]) <= now.year + 1
        return self.exact or (written if possible else None)


@dataclass(frozen=True)
class Stamp:
    when: When
    block: Element
    pieces: range  # those that spell the date
    line: range
    aside: bool  # it is labelled as when someone joined, or something was edited


@once
def stamps(page: Page) -> dict[Element, Stamp]:
    """The likeliest stamp of each block that has any, in document order."""
    flow = flow_of(page)
    found = [*_marked(flow), *_written(flow)]
    for doubtful in (_titled, _unreadable):
        read = {stamp.block for stamp in found}
        found += (stamp for stamp in doubtful(flow) if stamp.block not in read)
    best: dict[Element, Stamp] = {}
    for stamp in sorted(found, key=lambda stamp: stamp.pieces.start):
        if stamp.block not in best or (best[stamp.block].aside and not stamp.aside):
            best[stamp.block] = stamp
    return best


def is_quoted(stamp: Stamp) -> bool:
    """Whether it dates a quotation, and so some other post."""
    return any(_QUOTE.search(f"{tag(e)} {naming(e)}") for e in outwards(stamp.block, 3))


def _unreadable(flow: TextFlow) -> Iterator[Stamp]:
    """Dates in a form that is not understood, where the markup says that they are dates."""
    for number, piece in enumerate(flow.pieces):
        if len(piece.text) < 80 and DIGIT.search(piece.text) and _DATED.search(naming(piece.owner)):
            own = range(number, number + 1)
            when = _when(flow, clean(piece.text), None, [piece.owner])
            yield Stamp(when, piece.block, own, own, _is_aside(flow, piece.owner, own, ""))


def _titled(flow: TextFlow) -> Iterator[Stamp]:
    """A date in a tooltip, over "3d", a time of day, or a gap that a script is meant to fill."""
    for element in select(flow.page.tree, "//*[@title][not(self::img or */*)]"):
        title = element.get("title", "")
        if element in flow.extent and len(title) < 80 and DIGIT.search(title):
            text = flow.text(element)
            if not text or (len(text) < 16 and DIGIT.search(text)):
                when = _when(flow, text, None, [element])
                if when.exact or (when.date and when.date.has_clock and when.date.has_year):
                    yield _stamp_of(flow, element, when, title[:30])


def _stamp_of(flow: TextFlow, element: Element, when: When, label: str = "") -> Stamp:
    block = next((e for e in element.iterancestors() if e.tag in BLOCKS), element)
    own = range(*flow.extent[element])
    return Stamp(when, block, own, own, _is_aside(flow, element, own, label))


def _marked(flow: TextFlow) -> list[Stamp]:
    """<time> elements, whatever they show: a script may be meant to fill them."""
    found = []
    for element in select(flow.page.tree, "//*[self::time or @datetime or @data-time]"):
        if element in flow.extent:
            text = flow.text(element)
            when = _when(flow, text, find_date(text, flow.language), [element])
            if when.exact or when.date or (element.tag == "time" and text):
                found.append(_stamp_of(flow, element, when))
    return found


def _written(flow: TextFlow) -> list[Stamp]:
    found: list[Stamp] = []
    end = 0
    for _, run in groupby(flow.pieces, key=lambda piece: piece.line):
        line = range(end, end := end + len(list(run)))
        pieces = flow.pieces[line.start : end]
        if sum(len(piece.text.strip()) for piece in pieces) <= _LONGEST_LINE:
            parts = [line]
        else:
            parts = [range(n, n + 1) for n in line if _stands_alone(flow, flow.pieces[n])]
        found += filter(None, (_read(flow, part) for part in parts))
    return found


def _stands_alone(flow: TextFlow, piece: FlowPiece) -> bool:
    start, end = flow.extent[piece.owner]
    return end - start == 1 and len(piece.text) < 60


def _read(flow: TextFlow, line: range) -> Stamp | None:
    pieces = flow.pieces[line.start : line.stop]
    text, starts = "", []
    for number, piece in enumerate(pieces):
        # A name that ends in a number must not run into the date beside it.
        text += " | " if number and piece.link is not pieces[number - 1].link else " "
        starts.append(len(text))
        text += clean(piece.text)
    worth_a_look = len(text) < 40 or DIGIT.search(text) or (len(pieces) > 1 and len(text) < 80)
    date = find_date(text, flow.language) if worth_a_look else None
    if not date or _NO_DATE.search(text[: date.start]):
        return None
    first, last = (sum(at <= place for at in starts) - 1 for place in (date.start, date.end - 1))
    own = range(line.start + first, line.start + last + 1)
    owner = pieces[first].owner
    if owner.tag in ("code", "samp") or _SENTENCE.search(clean(pieces[first].text)):
        return None  # somebody's own words
    shown = text[date.start : date.end + text[date.end - 2 :].startswith(".m.")]
    holders = [e for e in outwards(owner, 2) if _within(flow, e, own)]
    when = _when(flow, shown.replace(" | ", " ").replace(" ,", ","), date, holders)
    aside = _is_aside(flow, owner, line, text[: date.start].rpartition("|")[2][-30:])
    return Stamp(when, pieces[first].block, own, line, aside)


def _within(flow: TextFlow, element: Element, own: range) -> bool:
    start, end = flow.extent[element]
    return own.start - 1 <= start and end <= own.stop + 1


def _when(flow: TextFlow, shown: str, date: WrittenDate | None, holders: list[Element]) -> When:
    """The date as shown, or a more exact one from the attributes of the elements that hold it."""
    values = [
        value.strip()
        for holder in holders
        for name, value in sorted(holder.items(), key=lambda pair: pair[0] != "datetime")
        if name in ("title", "content") or re.search("time|date|stamp", name)
    ]
    for value in values:
        full = find_date(value, flow.language) if len(value) < 80 else None
        if full and not full.relative and (not date or _exactness(full) > _exactness(date)):
            date = full
    return When(shown or next(iter(values), ""), date, stated_moment(values))


def _exactness(date: WrittenDate) -> tuple[bool, ...]:
    return not date.relative, date.has_year, date.has_clock, date.has_century


def _is_aside(flow: TextFlow, owner: Element, line: range, label: str) -> bool:
    if not label.strip() and line.start:
        before = flow.pieces[line.start - 1]
        if before.block.tag == "dt" or before.text.rstrip().endswith(":"):
            label = before.text[-30:]
    names = " ".join(map(naming, outwards(owner, 1)))
    return bool(_NOT_POSTING.search(f"{label} {names}"))
