"""Pages that are not what was asked for: a bot wall, a lost session, an error, or not ready yet."""

import re
from collections.abc import Iterator
from itertools import islice

from autoscrape.page.controls import input_type
from autoscrape.page.furniture import is_furniture, name_of
from autoscrape.page.page import SCROLLS, Element, Page, once, select
from autoscrape.page.phrases import LOADING, NOTHING_FOUND, Phrases
from autoscrape.page.records import record_elements, shows_results
from autoscrape.page.statements import statements
from autoscrape.page.trouble_words import (
    BLOCKED,
    BLOCKED_HEADLINE,
    BROKEN,
    BROKEN_HEADLINE,
    EXPIRED,
    FORETOLD,
    INSTRUCTION,
    REJECTED,
)
from autoscrape.page.voice import SUPPOSING, Line, own_lines, sentences

_ARTICLE = 1200  # characters of running text; a page with more has something else to say
_ALARM_NAME = re.compile(r"\b(?:err|errors?|errorlist|danger|invalid|validation|validator)\b")
_HINT_NAME = re.compile(r"\b(?:hint|help|helptext|tips?|description|instructions?|muted|note)\b")
_RED = re.compile(r"(?<![-\w])color\W+(?:red|#f00\b|#[c-f][0-9a-f]0000)", re.IGNORECASE)
_CAPTCHA = re.compile(r"captcha|turnstile|challenges\.|challenge-(?:form|stage)", re.IGNORECASE)
_SPINNER_NAME = re.compile(r"\b(?:spinner|skeleton|throbber|shimmer|loader|loading)\b")
_STYLED_AWAY = re.compile(r"\b(?:hidden|hide|none|invisible|indicator|modal|sr only|template)\b")


@once
def challenge(page: Page) -> str | None:
    """The words of a CAPTCHA, bot wall or refusal that stands between a visitor and the page."""
    for sentence, line in _matching(page, BLOCKED, BLOCKED_HEADLINE):
        if not any(map(_in_letter, line.elements)):
            return sentence
    return _bare_captcha(page)


@once
def session_lost(page: Page) -> str | None:
    """The words with which a site says that it has forgotten the visitor."""
    return next((sentence for sentence, _ in _matching(page, EXPIRED)), None)


@once
def complaint(page: Page) -> str | None:
    """The words of an error page, or of a form's objection to what was typed."""
    for sentence, _ in _matching(page, BROKEN, BROKEN_HEADLINE):
        return sentence
    for sentence, line in _remarks(page):
        if REJECTED.are_in(sentence) or INSTRUCTION.are_in(sentence):
            if _is_news(sentence) and (_is_alarm(line) or _objects(page, sentence, line)):
                return sentence
    return None


def is_complaint(text: str) -> bool:
    """Whether an alert reports an error or rejects the search, rather than finding nothing."""
    return not NOTHING_FOUND.are_in(text) and any(
        BROKEN_HEADLINE.are_all_of(sentence)
        or any(phrases.are_in(sentence) for phrases in (BROKEN, REJECTED, INSTRUCTION))
        for sentence in sentences(text)
        if _is_news(sentence)
    )


@once
def busy(page: Page) -> bool:
    """Whether the page shows that its content is still on the way."""
    if any(map(page.visible, select(page.tree, "//@aria-busy[. = 'true']/.."))):
        return True
    if not page.lines:
        return _is_shell(page)
    waiting = (line for line in own_lines(page) if len(line.text) < 60)
    if any(LOADING.are_all_of(x.text) and _really_shown(page, x.elements[0]) for x in waiting):
        # An endless list keeps its "Loading…" at the foot for whoever scrolls there.
        return not (shows_results(page) and select(page.tree, f"//@{SCROLLS}/.."))
    return not record_elements(page) and _has_spinner(page) and not statements(page).empty


@once
def _remarks(page: Page) -> list[tuple[str, Line]]:
    """The site's own short sentences. Beside results or an article, only its alarms count."""
    lines = own_lines(page)
    prose = sum(len(x.text) for x in lines if len(x.text) > 100 and not _is_aside(x.elements[0]))
    if shows_results(page):
        lines = [line for line in lines if _is_alarm(line)]
    elif prose > _ARTICLE:
        lines = [line for line in lines if _is_announced(line.elements[0])]
    elif sum(len(line.text) for line in lines) < 300 and not record_elements(page):
        lines = [*lines, Line(page.title, (page.tree,))]
    return [(s, x) for x in lines if len(x.text) < 500 for s in sentences(x.text) if len(s) < 250]


def _matching(
    page: Page, within: Phrases, whole: Phrases | None = None
) -> Iterator[tuple[str, Line]]:
    for sentence, line in _remarks(page):
        said = within.are_in(sentence) or (whole is not None and whole.are_all_of(sentence))
        if said and _is_news(sentence) and not _is_value(line) and not _is_aside(line.elements[0]):
            yield sentence, line


def _is_news(sentence: str) -> bool:
    return not (SUPPOSING.are_in(sentence) or FORETOLD.are_in(sentence))


def _around(element: Element, levels: int = 3) -> list[Element]:
    return [element, *islice(element.iterancestors(), levels)]


def _is_aside(element: Element) -> bool:
    return any(map(is_furniture, _around(element, 6)))


def _is_announced(element: Element) -> bool:
    roles = ("alert", "dialog", "alertdialog")
    return any(e.tag == "dialog" or e.get("role") in roles for e in _around(element, 5))


def _is_alarm(line: Line) -> bool:
    return any(
        _is_announced(element)
        or _RED.search(f"{element.get('style')};color:{element.get('color')}")
        or any(_ALARM_NAME.search(name_of(e)) for e in _around(element, 2))
        for element in line.elements
    )


def _is_value(line: Line) -> bool:
    """Whether it is a fact about a record, as in "Outcome: Access denied"."""
    after_label = (
        e.tag in ("td", "dd") and e.getprevious() is not None for e in _around(line.elements[-1], 1)
    )
    labelled = len(line.elements) > 1 and (line.elements[0].text or "").rstrip().endswith(":")
    return (labelled or any(after_label)) and not _is_alarm(line)


def _objects(page: Page, sentence: str, line: Line) -> bool:
    """Unmarked, "enter at least 3 letters" may be a hint that the form always shows."""
    said = statements(page)
    if said.empty or said.total or _is_value(line):
        return False
    near = _around(line.elements[0], 1)
    if any(e.tag in ("label", "small", "li") or _HINT_NAME.search(name_of(e)) for e in near):
        return False
    in_form = next(line.elements[0].iterancestors("form"), None) is not None
    return REJECTED.are_in(sentence) or not (in_form or record_elements(page))


def _in_letter(element: Element) -> bool:
    """Whether it guards a contact, comment or sign-up form, which no scrape needs to pass."""
    return any(
        (field.tag == "textarea" and not _CAPTCHA.search(field.get("name", "")))
        or input_type(field) in ("email", "password")
        or "mail" in field.get("name", "").lower()
        for form in element.iterancestors("form")
        for field in form.iter("input", "textarea")
    )


def _bare_captcha(page: Page) -> str | None:
    """A widget with few words around it and nothing else to fill in."""
    if record_elements(page) or sum(len(line.text) for line in own_lines(page)) > 400:
        return None
    widgets = [
        element
        for element in page.tree.iter("div", "iframe", "img", "input", "form")
        if _CAPTCHA.search(" ".join(element.get(key, "") for key in ("class", "id", "name", "src")))
        and page.visible(_around(element, 1)[-1] if element.tag == "iframe" else element)
    ]
    if not widgets or any("badge" in name_of(e) or _in_letter(e) for e in widgets):
        return None
    fields = (e for e in page.tree.iter("input") if input_type(e) in ("text", "search"))
    if sum(field not in widgets for field in fields) > (widgets[0].tag == "img"):
        return None
    return next(iter(page.lines), "") or page.title or "CAPTCHA"


def _is_shell(page: Page) -> bool:
    content = page.tree.iter("img", "input", "a", "frame", "iframe", "embed", "object", "table")
    scripted = next(page.tree.iter("script"), None) is not None
    return (scripted and next(content, None) is None) or _has_spinner(page)


def _has_spinner(page: Page) -> bool:
    return any(
        _SPINNER_NAME.search(name_of(element))
        and element.tag not in ("input", "button", "html", "body")
        and _really_shown(page, element)
        and not page.text_of(element)
        for element in select(page.tree, "//@class/..")
    )


def _really_shown(page: Page, element: Element) -> bool:
    """Indicators wait unseen in many pages, by rules that only a browser's style sheets hold."""
    return page.visible(element) and not any(
        _STYLED_AWAY.search(name_of(e)) if page.via != "browser" else "indicator" in name_of(e)
        for e in _around(element)
    )
