"""The numbers in a row of an index page, each under a name that is the same in every row."""

import re

from autoscrape.forum.reading.flow import FlowPiece, TextFlow, naming
from autoscrape.forum.reading.stamps import stamps
from autoscrape.page.furniture import outwards
from autoscrape.page.page import Element
from autoscrape.text.words import figures

# Not part of a word, a time or a decimal, and not rounded as in "12K".
_COUNT = re.compile(
    r"(?<![\w.,/#-])(?:\d{1,3}(?:[,.'\s]\d{3})+|\d{1,9})(?![\w:/]|[.,]\d|\s?[kKM]\b)"
)
_WORD = re.compile(r"[^\W\d_]{2,}")
_LONGEST = 50


def counts_in(flow: TextFlow, row: Element) -> dict[str, int]:
    dated = stamps(flow.page)
    dating = {number for e in row.iter() if e in dated for number in dated[e].pieces}
    counts: dict[str, int] = {}
    for number in range(*flow.extent[row]):
        piece = flow.pieces[number]
        text = piece.text.strip()
        if number in dating or len(text) > _LONGEST or _is_title_or_page(piece, text):
            continue
        for count in _COUNT.finditer(text):
            name = _name(flow, number, text[: count.start()].strip(), text[count.end() :].strip())
            while name in counts:
                name += "+"
            counts[name] = figures(count[0])
    return counts


def _is_title_or_page(piece: FlowPiece, text: str) -> bool:
    """Whether it is a title or a page number. A linked count reads "12 replies", and is alone."""
    if piece.link is None:
        return False
    beside = (piece.link.getprevious(), piece.link.getnext())
    names = " ".join(map(naming, outwards(piece.link, 1)))
    return (
        any(other is not None and other.tag == "a" for other in beside)
        or "pag" in f"{names} {piece.link.get('href')}"
        or not re.fullmatch(r"[\d,.]+(?: [a-z]+)?", text)
    )


def _name(flow: TextFlow, number: int, before: str, after: str) -> str:
    """The start of its label, so that "1 reply" and "2 replies" are one; else its class."""
    piece = flow.pieces[number]
    if not before and not after:
        before, after = _label_beside(flow, number)
    words = _WORD.findall(before)[-1:] if before.endswith(":") else _WORD.findall(after)[:1]
    label = words[0] if words else _header_of(flow, piece.block)
    return label[:4].lower() or naming(piece.owner) or naming(piece.block)


def _label_beside(flow: TextFlow, number: int) -> tuple[str, str]:
    previous, piece = flow.pieces[number - 1], flow.pieces[number]
    term = (previous.block.tag, piece.block.tag) == ("dt", "dd") and len(previous.block) < 2
    if term or (previous.line == piece.line and previous.text.strip().endswith(":")):
        return f"{previous.text.strip()}:" if previous.link is None else "", ""
    following = flow.pieces[number + 1 : number + 2]
    return "", "".join(other.text for other in following if other.line == piece.line)


def _header_of(flow: TextFlow, cell: Element) -> str:
    table = next(cell.iterancestors("table"), None) if cell.tag == "td" else None
    head, row = None if table is None else next(table.iter("tr"), None), cell.getparent()
    if head is None or row is None or len(head) != len(row) or head.find("th") is None:
        return ""
    header = head[row.index(cell)]
    return flow.text(header) if header in flow.extent else ""
