"""Pages that are not what was asked for: a bot wall, a lost session, an error, or not ready yet."""

import re
from collections.abc import Iterator

from autoscrape.page.controls import input_type
from autoscrape.page.furniture import in_furniture, is_dormant, name_of, outwards
from autoscrape.page.lists.listing import record_elements, shows_results
from autoscrape.page.lists.pairs import pairs
from autoscrape.page.notices.statements import statements
from autoscrape.page.notices.trouble_words import (
    BLOCKED,
    BLOCKED_HEADLINE,
    BROKEN,
    BROKEN_HEADLINE,
    CRASHED,
    EXPIRED,
    INSTRUCTION,
    INTERSTITIAL_TITLE,
    LOST_STATE,
    REJECTED,
    REQUEST,
    block_hints,
)
from autoscrape.page.notices.voice import Line, asserts, own_lines, sentences
from autoscrape.page.page import SCROLLS, Element, Page, having, once
from autoscrape.text.phrases import LOADING, NOTHING_FOUND, Phrases

_ARTICLE = 1200  # characters of running text; a page with more has something else to say
_LONGEST_WALL = 20_000  # characters of text, menus included, on a page with only a CAPTCHA
_ALARM_NAME = re.compile(r"\b(?:err|errors?|errorlist|danger|invalid|validation|validator)\b")
_HINT_NAME = re.compile(r"\b(?:hint|help|helptext|tips?|description|instructions?|muted|note)\b")
_RED = re.compile(r"(?<![-\w])color\W+(?:red|#f00\b|#[c-f][0-9a-f]0000)", re.IGNORECASE)
_CAPTCHA = re.compile(r"captcha|turnstile|challenges\.|challenge-(?:form|stage)", re.IGNORECASE)
_CAPTCHA_HINTS = (b"captcha", b"turnstile", b"challenge")
_SPINNER_NAME = re.compile(r"\b(?:spinner|skeleton|throbber|shimmer|loader|(?<!lazy )loading)\b")
_OBJECTIONS = (REJECTED, INSTRUCTION, REQUEST)


@once
def challenge(page: Page) -> str | None:
    """The words of a CAPTCHA, bot wall or refusal that stands between a visitor and the page."""
    if INTERSTITIAL_TITLE.are_all_of(page.title) and "challenge" in page.html:
        return page.title
    for sentence, line in (
        _matching(page, BLOCKED, BLOCKED_HEADLINE) if _mentions_block(page) else ()
    ):
        if not any(map(_in_letter, line.elements)):
            return sentence
    return _bare_captcha(page) if len(page.text) < _LONGEST_WALL else None


@once
def session_lost(page: Page) -> str | None:
    """The words with which a site says that it has forgotten the visitor."""
    return next((sentence for sentence, _ in _matching(page, EXPIRED)), None)


@once
def complaint(page: Page) -> str | None:
    """The words of an error page, or of a form's objection to what was typed."""
    if crash := next((said for said, _ in _remarks(page) if CRASHED.are_in(said)), None):
        return crash
    for sentence, _ in _matching(page, BROKEN, BROKEN_HEADLINE):
        return sentence
    for sentence, line in _remarks(page):
        objection = any(asserts(sentence, phrases) for phrases in _OBJECTIONS)
        objection = objection and not NOTHING_FOUND.are_in(sentence)
        if objection and (_is_alarm(line) or _is_no_hint(page, sentence, line)):
            return sentence
    return None


def is_objection(complaint: str) -> bool:
    """Whether a complaint is about what was typed, so that asking again would not help."""
    fails = any(phrases.are_in(complaint) for phrases in (BROKEN, CRASHED, EXPIRED, LOST_STATE))
    return not fails and any(phrases.are_in(complaint) for phrases in _OBJECTIONS)


def is_complaint(text: str) -> bool:
    """Whether an alert reports an error or rejects the search, rather than finding nothing."""
    return not NOTHING_FOUND.are_in(text) and any(
        BROKEN_HEADLINE.are_all_of(sentence)
        or any(asserts(sentence, phrases) for phrases in (BROKEN, CRASHED, *_OBJECTIONS))
        for sentence in sentences(text)
    )


@once
def busy(page: Page) -> bool:
    """Whether the page shows that its content is still on the way."""
    announced = filter(page.visible, having(page.tree, "aria-busy"))
    if any(element.get("aria-busy") == "true" for element in announced):
        return True
    lines = own_lines(page)
    if any(_says_wait(page, line) for line in lines):
        # An endless list keeps its "Loading…" at the foot for whoever scrolls there.
        return not (shows_results(page) and having(page.tree, SCROLLS))
    if record_elements(page) or sum(len(line.text) for line in lines) > _ARTICLE:
        return False
    return (not lines and _is_shell(page)) or (_has_spinner(page) and not statements(page).empty)


@once
def _remarks(page: Page) -> list[tuple[str, Line]]:
    """The site's own short sentences. Beside results or an article, only its alarms count."""
    lines = own_lines(page)
    prose = sum(len(x.text) for x in lines if len(x.text) > 100 and not in_furniture(x.elements[0]))
    if shows_results(page):
        lines = [line for line in lines if _is_alarm(line)]
    elif prose > _ARTICLE:
        lines = [line for line in lines if _is_announced(line.elements[0])]
    elif sum(len(line.text) for line in lines) < 300 and not record_elements(page):
        lines = [*lines, Line(page.title, (page.tree,))]
    return [(s, x) for x in lines if len(x.text) < 500 for s in sentences(x.text) if len(s) < 250]


def _mentions_block(page: Page) -> bool:
    """Spares most pages the work of telling the site's own words from its records."""
    hints = block_hints(f"{page.title} {page.text}")
    lines = (
        (line.lower() for line in (page.title, *page.lines) if len(line) < 1000) if hints else ()
    )
    suspects = (line for line in lines if any(map(line.__contains__, hints)))
    said = (sentence for line in suspects for sentence in sentences(line))
    return any(BLOCKED.are_in(s) or BLOCKED_HEADLINE.are_all_of(s) for s in said)


def _matching(
    page: Page, within: Phrases, whole: Phrases | None = None
) -> Iterator[tuple[str, Line]]:
    for sentence, line in _remarks(page):
        said = asserts(sentence, within) or (whole is not None and whole.are_all_of(sentence))
        if said and not _is_value(page, line) and not in_furniture(line.elements[0]):
            yield sentence, line


def _is_announced(element: Element) -> bool:
    roles = ("alert", "dialog", "alertdialog")
    return any(e.tag == "dialog" or e.get("role") in roles for e in outwards(element, 5))


def _is_alarm(line: Line) -> bool:
    return any(
        _is_announced(element)
        or _RED.search(f"{element.get('style')};color:{element.get('color')}")
        or any(_ALARM_NAME.search(name_of(e)) for e in outwards(element, 2))
        for element in line.elements
    )


def _is_value(page: Page, line: Line) -> bool:
    """Whether it is one of a record's facts, as in "Outcome: Access denied"."""
    return not _facts(page).isdisjoint(outwards(line.elements[-1], 1)) and not _is_alarm(line)


@once
def _facts(page: Page) -> set[Element]:
    """The values of the page's labelled facts. A single pair is none: it may be "Error: ..."."""
    return {value for _, value in pairs(page)} if len(pairs(page)) > 1 else set()


def _is_no_hint(page: Page, sentence: str, line: Line) -> bool:
    """Unmarked, "enter at least 3 letters" may be a hint that the form always shows."""
    said = statements(page)
    if said.empty or said.total or _is_value(page, line):
        return False
    near = outwards(line.elements[0], 1)
    if any(e.tag in ("label", "small", "li") or _HINT_NAME.search(name_of(e)) for e in near):
        return False
    in_form = next(line.elements[0].iterancestors("form"), None) is not None
    return REJECTED.are_in(sentence) or (INSTRUCTION.are_in(sentence) and not in_form)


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
    if not any(map(page.html.encode("ascii", "ignore").lower().__contains__, _CAPTCHA_HINTS)):
        return None
    widgets = [
        element
        for element in page.tree.iter("div", "iframe", "img", "input", "form")
        if _CAPTCHA.search(" ".join(element.get(key, "") for key in ("class", "id", "name", "src")))
        and page.visible(outwards(element, 1)[-1] if element.tag == "iframe" else element)
    ]
    if not widgets or any("badge" in name_of(e) or _in_letter(e) for e in widgets):
        return None
    if record_elements(page) or sum(len(line.text) for line in own_lines(page)) > 400:
        return None
    fields = (e for e in page.tree.iter("input") if input_type(e) in ("text", "search"))
    if sum(field not in widgets for field in fields) > (widgets[0].tag == "img"):
        return None
    return next((line.text for line in own_lines(page)), page.title or "CAPTCHA")


def _is_shell(page: Page) -> bool:
    content = page.tree.iter("img", "input", "a", "frame", "iframe", "embed", "object", "table")
    scripted = next(page.tree.iter("script"), None) is not None
    return (scripted and next(content, None) is None) or _has_spinner(page)


def _says_wait(page: Page, line: Line) -> bool:
    if len(line.text) > 60 or not LOADING.are_all_of(line.text):
        return False
    element = line.elements[0]
    return _is_lit(page, element) and not in_furniture(element) and not _is_value(page, line)


def _has_spinner(page: Page) -> bool:
    return any(
        _SPINNER_NAME.search(name_of(element))
        and _is_lit(page, element)
        and not page.text_of(element)
        for element in page.tree.iter("div", "span", "i", "svg", "img")
    )


def _is_lit(page: Page, element: Element) -> bool:
    """An "indicator" stays in the page, transparent, between requests."""
    return page.visible(element) and not any(
        is_dormant(page, e) or "indicator" in name_of(e) for e in outwards(element, 3)
    )
