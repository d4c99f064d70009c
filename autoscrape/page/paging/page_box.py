"""A pager that is only a box to type a page's number into, as in "Page [1] of 5  Go"."""

import re
from dataclasses import dataclass

from autoscrape.page.controls import BUTTON_TYPES, Control, controls, input_type
from autoscrape.page.forms import labels
from autoscrape.page.forms.fields import kind_of
from autoscrape.page.forms.form import Field, forms
from autoscrape.page.forms.native import value_of
from autoscrape.page.furniture import is_small, outwards, words_of
from autoscrape.page.page import Element, Page, in_page_order
from autoscrape.page.paging.pager_parts import pager_parts
from autoscrape.page.paging.turns import Turn
from autoscrape.text.phrases import PAGE_WORDS, Phrases
from autoscrape.text.words import figures

_PAGE = rf"(?:{PAGE_WORDS}|pg)"
_PAGE_WORD = Phrases(_PAGE)
_CAPTION_REACH = 4  # levels above a box
_ASKS_FOR_PAGE = Phrases(
    r"\W*(?:(?:txt|tb|go|goto|jump|skip|to|current|enter|gehe|zur?|aller|a|la|ir|vai|alla|naar) )*"
    rf"{_PAGE}"
    r" ?(?:no|nr|num|number|index|input|box)?\W*(?:(?:of|von|sur|de|di|van)? ?\d+)?\W*"
)
_OF_PAGES = re.compile(r"(?:of|/|von|sur|de|di|van|z|av|из) ?(\d[\d,.]*)")
_SIZE = Phrases(r"\b(?:per|pro|par|por|size)\b")
_BOOK = Phrases(r"\b(?:book|volume|vol|liber|folio)\b")


@dataclass(frozen=True)
class PageBox:
    field: Field
    button: Control | None  # without one, Enter must do
    last: int | None


def page_box(page: Page) -> PageBox | None:
    """None also where there is a Next, even a greyed one: that knows where the list ends."""
    if not any(_may_ask_for_page(page, box) for box in page.tree.iter("input")):
        return None
    parts = pager_parts(page)
    if parts.numbers or {Turn.NEXT, Turn.ARROW} & set(parts.turns.values()):
        return None
    for form in forms(page):
        # "Book" and "Page" are fields of a search for deeds.
        is_reference = any(_BOOK.are_in(field.label) for field in form.fields)
        for field in form.fields if form.visible else ():
            is_usable = field.kind == "text" and not (field.disabled or field.readonly)
            is_set = field.value.isdecimal() and not is_reference
            is_alone = not field.value and len(form.fields) == 1
            if is_usable and (is_set or is_alone or _last(field)) and asks_for_page(field):
                return PageBox(field, _button_beside(field), _last(field))
    return None


def _may_ask_for_page(page: Page, box: Element) -> bool:
    """Spares most pages of a crawl the reading of their forms."""
    if kind_of(box) != "text" or input_type(box) in ("hidden", *BUTTON_TYPES):
        return False
    if value_of(box).strip().isdecimal():
        return True
    small = [around for around in outwards(box, _CAPTION_REACH) if is_small(around)]
    near = page.text_of(small[-1]) if len(small) > 1 else labels.before(page, box)
    return _PAGE_WORD.are_in(" ".join([near, *box.values(), *labels.declared(page, box)]))


def asks_for_page(field: Field) -> bool:
    names = (*field.captions, words_of(re.split(r"[$:]", field.name)[-1]))
    is_size = any(map(_SIZE.are_in, field.captions))
    if is_size or not any(map(_ASKS_FOR_PAGE.are_all_of, names)):
        return False
    return not pager_parts(field.page).in_record(field.element)


def _last(field: Field) -> int | None:
    stated = _OF_PAGES.match(labels.after(field.page, field.element).strip().lower())
    highest = stated[1] if stated else field.element.get("max", "")
    return figures(highest) if highest[:1].isdecimal() else None


def _button_beside(field: Field) -> Control | None:
    """The first control after it, within the smallest group that holds one."""
    offered = {c.element: c for c in controls(field.page) if c.visible and not c.url}
    for around in outwards(field.element, 2)[1:]:
        if len(around.findall(".//tr")) > 1:
            break
        inside = [element for element in around.iter() if element in offered]
        order = in_page_order([field.element, *inside], field.page.tree)
        for element in order[order.index(field.element) + 1 :][:1]:
            return offered[element]
    return None
