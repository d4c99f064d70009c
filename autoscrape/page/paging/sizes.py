"""The control with which a visitor chooses how many rows a page shows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

from autoscrape.page.acting import acts
from autoscrape.page.controls import Control, controls
from autoscrape.page.forms.fields import Field
from autoscrape.page.forms.form import forms
from autoscrape.page.furniture import (
    common_ancestor,
    is_small,
    name_of,
    outwards,
    text_around,
    words_of,
)
from autoscrape.page.lists.listing import Listing
from autoscrape.page.page import Element, Page
from autoscrape.page.paging.numbering import is_named_pager
from autoscrape.page.paging.pager_parts import pager_parts
from autoscrape.page.paging.size_names import may_be_page_size
from autoscrape.text.phrases import ALL_WORDS, Phrases
from autoscrape.text.words import fold

ALL_ROWS = 10**9  # the size that "All" stands for
_LONGEST_CHOICE = 40  # characters, as in "Show 1,000 results per page"

_PAGE = r"(?:pag[ei]\w*|seite|stron\w+|sid[ae]|sivu\w*|stran\w+|oldal\w*|sayfa\w*|страниц\w*)"
_PER_PAGE = Phrases(
    rf"(?:\b(?:per|pro|par|por|pr|na|на|on|a|each|je)\b\W*(?:(?:one|each|a|der) )?|/ ?){_PAGE}",
    r"\bperpage|\bpage ?(?:size|length|len|limit)|seitengro|taille de (?:la )?page|\brpp\b",
    r"(?:tamano|tamanho|dimensione) (?:d\w+ )?pagina|paginagrootte",
    r"每页|每頁|/页|件表示|表示件数|개씩",
)
_OF_ROWS = Phrases(
    r"\b(?:show\w*|display\w*|view|list|rows?|results?|records?|entries|items|hits|lines|limit"
    r"|length|size|\w*zeigen?|anzahl|treffer|ergebnisse|eintrage|zeilen|afficher|lignes|resultats"
    r"|entrees|elements|mostra\w*|ver|filas|resultados|registr?os|exibir|linhas|visualizza|righe"
    r"|risultati|toon|rijen|resultaten|pokaz|wynikow|visa|vis|zobrazit|показ\w+|записей|строк)\b"
)
_OTHER_UNITS = Phrases(
    r"\b(?:miles?|mi|km|kilomet\w+|met(?:er|re)s?|feet|radius|distance|within|umkreis|rayon|days?"
    r"|weeks?|months?|years?|hours?|minutes?|seconds?|tagen?|jours|dias|giorni|age|price|amount"
    r"|quantity|qty|percent|zoom|font|go ?to|jump)\b|[$€£%]"
)
_ALL = Phrases(
    rf"\W*(?:(?:show|view|display) )?(?:{ALL_WORDS}|tod[oa]|wszystkie|все)"
    r"(?: (?:rows|results|records|entries|items))?\W*"
)
_FIGURE = re.compile(r"\d{1,3}(?:[,. ]\d{3})+|\d+")


@dataclass(frozen=True)
class SizeControl:
    sizes: dict[int, Element] = field(default_factory=dict)  # what to press for each
    opener: Element | None = None  # of a widget that lists its sizes only once it is open
    label: str = ""  # folded, if it is a field


def size_control(page: Page, listing: Listing) -> SizeControl | None:
    records = {element for record in listing.records for element in record.elements}

    def is_apart(element: Element) -> bool:
        return records.isdisjoint((element, *element.iterancestors()))

    rows = len(listing.records)
    fields = (f for form in forms(page) if form.visible for f in form.fields if f.kind == "select")
    menus = (_drop_down(field, rows) for field in fields if is_apart(field.element))
    links = [c for c in controls(page) if size_in(c.text) and is_apart(c.element)]
    found = [*filter(None, menus), *_rows_of_links(page, links, rows)]
    return min(found, key=lambda control: not control.sizes, default=None)


def size_in(text: str) -> int | None:
    """The size that a choice names: "50", "50 per page", "Show 50" or "All"."""
    if len(text) > _LONGEST_CHOICE:
        return None
    figures = _FIGURE.findall(text)
    if len(figures) != 1:
        return ALL_ROWS if _ALL.are_all_of(text) else None
    words = _FIGURE.sub("", text).strip(" []()|,")
    if words and not _speaks_of_rows(words):
        return None
    return int(re.sub(r"\D", "", figures[0])) or None


def sizes_among(choices: Iterable[tuple[str, Element]]) -> dict[int, Element]:
    return {size: element for text, element in choices if (size := size_in(text))}


def _speaks_of_rows(words: str) -> bool:
    return _PER_PAGE.are_in(words) or (_OF_ROWS.are_in(words) and not _OTHER_UNITS.are_in(words))


def _are_steps(sizes: Iterable[int]) -> bool:
    """Page numbers and years follow one another; sizes leap."""
    numbers = set(sizes) - {ALL_ROWS}
    return not any(number + 1 in numbers for number in numbers if number > 3) and any(
        number > 4 for number in numbers
    )


def _drop_down(menu: Field, rows: int) -> SizeControl | None:
    page = menu.page
    sizes = sizes_among((o.text, o.element) for o in menu.options if not o.disabled)
    face = menu.element if menu.face is None else menu.face
    if menu.disabled:
        return None
    if menu.options:
        # One option may be a prompt, or "Default".
        if len(sizes) < max(2, len(menu.options) - 1) or not _are_steps(sizes):
            return None
        chosen, control = menu.value, SizeControl(sizes, label=fold(menu.label))
    else:
        near = (page.text_of(e) for e in outwards(face, 3) if is_small(e))
        chosen = menu.value or next(filter(None, near), "")
        control = SizeControl(opener=face, label=fold(menu.label))
        if not size_in(chosen):
            return None
    captions = menu.captions or menu.surroundings
    words = " ".join([*captions, chosen, words_of(menu.name), name_of(menu.element)])
    if _PER_PAGE.are_in(words):
        return control
    if _OTHER_UNITS.are_in(" ".join(captions)):
        return None
    fits = size_in(chosen) == rows
    worded = _OF_ROWS.are_in(words) or _PER_PAGE.are_in(text_around(page, face))
    return control if (worded and (fits or sizes)) or (fits and is_named_pager(face)) else None


def _rows_of_links(page: Page, found: list[Control], rows: int) -> Iterator[SizeControl]:
    """Links or buttons side by side, or in a menu that is closed."""
    turns = (link for row in pager_parts(page).numbers for link in row.links.values())
    numbers = {e for link in turns for e in outwards(link.element, 1)}
    groups: dict[Element, dict[int, Control]] = defaultdict(dict)
    for control in found:
        size = size_in(control.text)
        is_page_number = control.element in numbers and control.text.isdecimal()
        if size and (not is_page_number or _asks_for(control, size)) and not acts(control):
            around = outwards(control.element, 3)[1:]
            holder = next((e for e in around if len(e) > 1), around[0])
            groups[holder].setdefault(size, control)
    for holder, links in groups.items():
        sizes = {size: link.element for size, link in links.items() if not link.disabled}
        if not sizes or not _are_steps(links) or not any(map(page.visible, outwards(holder, 2))):
            continue
        names = " ".join(map(name_of, outwards(holder, 2)))
        words = f"{text_around(page, common_ancestor(sizes.values()))} {names}"
        is_sure = any(_PER_PAGE.are_in(c.text) or _asks_for(c, size) for size, c in links.items())
        if is_sure or _PER_PAGE.are_in(words) or (len(links) > 1 and _speaks_of_rows(words)):
            # A lone button that names the present size opens a list of the others.
            (size, first), *others = links.items()
            opens = not (others or first.url) and size < 2 * rows
            yield SizeControl(opener=_face(first)) if opens else SizeControl(sizes)


def _face(control: Control) -> Element:
    """The part that a pointer would meet. A press there reaches every handler around it."""
    parts = (e for e in control.element.iter("div", "span") if control.page.text_of(e))
    return [control.element, *parts][-1]


def _asks_for(link: Control, size: int) -> bool:
    """Whether its address has the size under a fitting name, as in "?limit=50"."""
    pairs = parse_qsl(urlsplit(link.url or "").query)
    return any(value == str(size) and may_be_page_size(n) for n, value in pairs)
