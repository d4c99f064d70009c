"""Text that records show and an automatic template leaves behind."""

import re
from collections import Counter
from collections.abc import Iterator

from autoscrape.page.page import Page
from autoscrape.templates.builder.draft import Draft
from autoscrape.templates.builder.fields import CONTROLS
from autoscrape.templates.builder.spots import key
from autoscrape.templates.builder.template import Template
from autoscrape.templates.builder.view import Scope
from autoscrape.templates.matching import as_list
from autoscrape.text.words import clean

_WORD = re.compile(r"[^\W_]+")


def unread(draft: Draft, template: Template) -> dict[int, str]:
    """A piece of such text, by the record. Words that every record has are the site's own."""
    pages = {number: draft.records.page_of(scope[0]) for number, scope in draft.scopes.items()}
    shown = {number: list(_texts(pages[number], scope)) for number, scope in draft.scopes.items()}
    times = Counter(text for texts in shown.values() for text in set(texts))
    rows = {
        match.elements[0]: row
        for page in set(pages.values())
        for match, row in zip(template.matches(page), template.rows(page), strict=False)
    }
    left = {}
    for number, texts in shown.items():
        if row := rows.get(draft.scopes[number][0]):
            values = (value for held in row.values() for value in as_list(held))
            read = key(" ".join([*template.columns, *values]))
            own = (text for text in texts if times[text] < max(len(shown), 2) and text[-1] != ":")
            if lost := [text for text in own if not _is_in(text, read)]:
                left[number] = lost[0]
    return left


def _is_in(text: str, read: str) -> bool:
    """Word by word, since one text may be cut into several columns."""
    return all(key(word) in read for word in _WORD.findall(text))


def _texts(page: Page, scope: Scope) -> Iterator[str]:
    waiting = list(scope)
    while waiting:
        element = waiting.pop()
        texts = [element.tail] if element not in scope or len(scope) > 1 else []
        if page.visible(element) and element.tag not in CONTROLS:
            texts.append(element.text)
            waiting += element
        yield from filter(None, (clean(text or "") for text in texts))
