"""What a site says in its own voice: the visible text outside records, links and options."""

import re
from dataclasses import dataclass
from functools import lru_cache

from lxml import etree

from autoscrape.page import urls
from autoscrape.page.controls import input_type
from autoscrape.page.forms.native import chosen_options, option_text, value_of
from autoscrape.page.furniture import is_dormant, words_of
from autoscrape.page.lists.listing import listings, record_elements
from autoscrape.page.page import BLOCKS, Element, Page, once
from autoscrape.text.phrases import Phrases, plain
from autoscrape.text.words import clean, letters

_BREAKS = BLOCKS | {"a", "label"}
_QUOTED = frozenset({"textarea", "code", "blockquote", "svg", "button"})
_SENTENCE_END = re.compile(
    r"(?<=[^\W\d]{2}[.!?])(?!(?<=\b[Nn]o\.) of )\s+|(?<=\d[.!?])\s+(?=[^\W\d])"
)
_ASIDE_NAME = re.compile(r"\bfacet (?:list|item|value|count)|\b(?:mini ?)?(?:cart|basket)$")
_NUMBERS = re.compile(r"\d+")
_LETTER = re.compile("[A-Z]")  # the current one of an A-to-Z bar
HEDGE = Phrases(
    r"\b(?:if|when|whenever|unless|in case|should you|will|may(?! not)|might|about to|how to|marked"
    r"|wenn|falls|sofern|sollten?|lorsque|en cas|cuando|qualora|caso|indien|jesli|jezeli|hvis"
    r"|pokud|если)\b",
    r"^\W*(?:si|se|als|om) (?:no|non|nao|aucun|vous|votre|su|la|il|er|u|uw|inga|du|hay|ci)\b",
)


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    elements: tuple[Element, ...]  # those whose own text is in it


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def asserts(sentence: str, phrases: Phrases) -> bool:
    """Whether a sentence says one of the phrases as a fact, unlike "if no records are found"."""
    text = plain(sentence)
    match = phrases.pattern.search(text)
    if match is None or text.endswith("?") != match[0].startswith("are you"):
        return False
    conditional = re.match(r"(?: \w+)? (?:if|when|unless)\b", text[match.end() :])
    return not (conditional or HEDGE.are_in(text[: match.end()]))


@once
def own_lines(page: Page) -> list[Line]:
    """A line for each block. A field that holds a number reads as in "Page [2] of 9"."""
    lines: list[Line] = []
    pieces: list[tuple[str, Element]] = []

    def end_line() -> None:
        if text := clean("".join([piece for piece, _ in pieces])):
            lines.append(Line(text, tuple([e for piece, e in pieces if not piece.isspace()])))
        pieces.clear()

    def add(text: str, element: Element) -> None:
        if not pieces and text.isspace():
            return
        # Numbers in neighbouring elements are set apart by style, not parts of one number.
        if pieces and text.lstrip()[:1].isdigit():
            before = "".join(piece for piece, _ in pieces[-2:])
            if before.rstrip()[-1:].isdigit():
                end_line()
        pieces.append((text, element))

    records = record_elements(page)
    walk = etree.iterwalk(page.tree, events=("start", "end"))
    for event, element in walk:
        tag = element.tag
        if pieces and (tag in _BREAKS):
            end_line()
        if event == "end":
            if element.tail and (parent := element.getparent()) is not None:
                add(element.tail, parent)
        elif element in records or not page.visible(element) or _is_quoted(page, element):
            walk.skip_subtree()
        elif tag == "pre" and (rows := _text_rows(page).get(element)):
            walk.skip_subtree()
            lines += (Line(text, (element,)) for text in _around_rows(element, rows))
        elif tag in ("input", "select"):
            walk.skip_subtree()
            if (number := typed_text(element)).isdecimal():
                add(f" [{number}] ", element)
        elif element.text:
            add(element.text, element)
    end_line()
    return lines


@once
def _text_rows(page: Page) -> dict[Element, set[str]]:
    """The letters of each row that was cut from a `<pre>`, by that element."""
    rows: dict[Element, set[str]] = {}
    for row in (row for listing in listings(page) for row in listing.records):
        if row.cut_from is not None:
            rows.setdefault(row.cut_from, set()).add(letters(row.text))
    return rows


def _around_rows(pre: Element, rows: set[str]) -> list[str]:
    """The lines of a text table that stand before its first row, or after its last."""
    lines = list(filter(None, map(clean, "".join(map(str, pre.itertext())).splitlines())))
    places = [place for place, line in enumerate(lines) if letters(line) in rows]
    return lines[: places[0]] + lines[places[-1] + 1 :] if places else lines


def new_words(before: Page, page: Page) -> str:
    """What the site says now and did not before, apart from column names and changed numbers."""
    standing = {_NUMBERS.sub("", line.text) for line in own_lines(before)}
    lines = (line.text for line in own_lines(page) if line.elements[0].tag != "th")
    new = (line for line in lines if _NUMBERS.sub("", line) not in standing)
    return " ".join(line for line in new if not _LETTER.fullmatch(line))


def _is_quoted(page: Page, element: Element) -> bool:
    """Links and options name other pages; they say nothing of this one."""
    tag = element.tag
    if tag == "a":
        leads_away = not element.get("href", "#").startswith(("#", "javascript:"))
        return leads_away and not _is_own_tab(page, element)
    if tag == "label":
        return any(input_type(e) in ("checkbox", "radio") for e in element.iter("input"))
    if tag in _QUOTED:
        return True
    classes, identifier = element.get("class"), element.get("id")
    if not (classes or identifier) or tag in ("html", "body"):
        return False
    return is_dormant(page, element) or _names_aside(classes, identifier)


@lru_cache(maxsize=4096)
def _names_aside(classes: str | None, identifier: str | None) -> bool:
    return bool(_ASIDE_NAME.search(words_of(f"{classes or ''} {identifier or ''}")))


def _is_own_tab(page: Page, link: Element) -> bool:
    """As "List (190)", where it leads to the page that it is on."""
    if not (link.text or "").rstrip().endswith(")"):
        return False
    url = urls.resolve(page.base, link.get("href", ""))
    return url == page.url


def typed_text(field: Element) -> str:
    if field.tag == "input":
        return value_of(field).strip() if input_type(field) in ("text", "number", "tel") else ""
    return next(map(option_text, chosen_options(field)), "").strip()
