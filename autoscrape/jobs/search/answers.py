"""What a site's first answer to a search amounts to."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from autoscrape.drivers.driver import Until
from autoscrape.drivers.entry import Entry, words_of
from autoscrape.errors import Ambiguous, NotOnPage, Refused, TryAgain
from autoscrape.jobs.lists.paging import Sheet
from autoscrape.jobs.lists.tally import Tally
from autoscrape.jobs.lists.walk import raise_complaint
from autoscrape.page.lists.listing import Listing, listings, shows_results
from autoscrape.page.lists.pairs import DIGIT, shows_one_record
from autoscrape.page.lists.tables import has_empty_table
from autoscrape.page.notices import trouble
from autoscrape.page.notices.statements import read_statements, statements
from autoscrape.page.notices.voice import asserts, new_words, sentences
from autoscrape.page.page import Page
from autoscrape.page.paging.alphabet import other_letters
from autoscrape.page.paging.pager import next_control
from autoscrape.store.model import Outcome, Verdict
from autoscrape.text.messages import site_says
from autoscrape.text.phrases import DENIAL, INABILITY, MISS
from autoscrape.text.words import fold

_LONGEST_MESSAGE = 300
_WORD = re.compile(r"\w\w")
_FIGURES = re.compile(r"\d{3}|\d[-/.]\d+[-/.]\d")


def answered(before: Page) -> Until:
    """The evidence that a search has been answered: other rows, or another word from the site."""

    def is_answer(page: Page) -> bool:
        if page.alerts or page.documents:
            return True
        says, said = statements(page), statements(before)
        if is_fresh(Sheet.first(page, before=before).listing, before):
            return True
        return (says.empty, says.capped) != (said.empty, said.capped) and bool(
            says.empty or says.capped
        )

    return is_answer


def may_be_left_over(before: Page, after: Page) -> bool:
    """On a form that is used again: whether what it shows could be the last search's answer."""
    if answered(before)(after) or statements(after).empty:
        return False
    return bool(listings(before)) or set(after.lines) <= set(before.lines)


def is_fresh(listing: Listing | None, before: Page) -> bool:
    return listing is not None and all(listing.keys != other.keys for other in listings(before))


def answer_to(entry: Entry, before: Page, page: Page, like: str | None) -> Sheet:
    """The first page of results. A list that has nothing to do with the search is not they."""
    sheet = Sheet.first(page, like, before)
    if not sheet.listing or sheet.says.total:
        return sheet
    echoed = _echoes(before, sheet, entry)
    if _says_none(before, sheet):
        wordy = not any(DIGIT.search(row.text) for row in sheet.records)
        beside = wordy or echoed is False or like not in (None, sheet.listing.shape)
    else:
        news = "" if is_fresh(sheet.listing, before) else new_words(before, page)
        # With nothing typed, the list that stood there may well be the answer.
        denial = DENIAL if any(typed_words(before, entry, shortest=1)) else MISS
        denied = denial.are_in(news) and not sheet.listing.headers and not next_control(page)
        beside = bool(news) and (echoed is False or denied)
    return Sheet(page, None) if beside and not echoed else sheet


def no_results(before: Page, sheet: Sheet, entry: Entry, tally: Tally) -> Verdict | None:
    """The verdict on an answer that has no pages to walk through; None if it has."""
    verdict = _without_rows(before, sheet, entry)
    if verdict is None and (words := _denial_beside(before, sheet, entry)):
        reason = (
            f'the site says "{words}" beside a list, which was not taken for results; '
            "the page is in search_pages"
        )
        verdict = Verdict(Outcome.INCOMPLETE, reason)
    if verdict is None and _is_bare(sheet):
        moved = (sheet.page.url, sheet.page.lines) != (before.url, before.lines)
        if moved and not new_words(before, sheet.page) and has_empty_table(sheet.page):
            verdict = Verdict(Outcome.EMPTY, "its table has no rows", 0, 0)
        elif not set(sheet.page.lines) - set(before.lines):
            hint = "" if entry.natural_click else " Try --form-submit-natural-click or --submit."
            raise Refused(f"The search brought neither records nor a message.{hint}")
        message = _message(before, sheet.page, entry)
        if DENIAL.are_in(message) and not INABILITY.are_in(message):
            verdict = Verdict(Outcome.EMPTY, f'the site says "{message}"', 0, 0)
    if verdict and verdict.outcome == Outcome.EMPTY and tally.saved:
        raise TryAgain("The site found nothing for a search that had results before.")
    return verdict


def with_remark(verdict: Verdict, before: Page, sheet: Sheet, entry: Entry) -> Verdict:
    """A page with no rows that we know is saved all the same, and quoted for the user to judge."""
    if verdict.outcome != Outcome.UNVERIFIED or verdict.rows or not _is_bare(sheet):
        return verdict
    news, message = new_words(before, sheet.page), _message(before, sheet.page, entry)
    if not _WORD.search(news) and other_letters(sheet.page, None, ()):
        return replace(verdict, reason="the page has only its A-to-Z bar")
    is_about_search = any(words in fold(message) for words in typed_words(before, entry))
    if message and not is_about_search and not has_empty_table(sheet.page):
        reason = f'no records, only "{message}"; if that asks for a further step, add --then'
        return replace(verdict, outcome=Outcome.INCOMPLETE, reason=reason)
    return replace(verdict, reason=f'no rows could be made out; the page says "{news[:120]}"')


def _says_none(before: Page, sheet: Sheet) -> bool:
    return sheet.says.empty not in (None, statements(before).empty)


def _denial_beside(before: Page, sheet: Sheet, entry: Entry) -> str | None:
    """The site's words for a miss, beside a list that nothing ties to the search."""
    page = sheet.page
    if not sheet.listing or sheet.listing.headers or sheet.says.total:
        return None
    if next_control(page) or _echoes(before, sheet, entry):
        return None
    if _says_none(before, sheet):
        return sheet.says.empty
    said = sentences(_message(before, page, entry))
    # A list that the search did not even change is doubted on weaker words.
    doubts = MISS if is_fresh(sheet.listing, before) else DENIAL
    return next((words for words in said if asserts(words, doubts)), None)


def _is_bare(sheet: Sheet) -> bool:
    return not (sheet.listing or shows_one_record(sheet.page) or sheet.says.total)


def _message(before: Page, page: Page, entry: Entry) -> str:
    """The news, if it is too short and plain to be a record in a layout that we cannot read."""
    news = rest = new_words(before, page)
    for setting in entry.settings:
        rest = rest.replace(setting.value, "") if len(setting.value) > 2 else rest
    return news if len(news) <= _LONGEST_MESSAGE and not _FIGURES.search(rest) else ""


def _without_rows(before: Page, sheet: Sheet, entry: Entry) -> Verdict | None:
    page = sheet.page
    says, alerted = sheet.says, read_statements(page.alerts)
    fresh = is_fresh(sheet.listing, before)
    if page.status < 400 and fresh and (shows_results(page) or says.total):
        return None
    if page.documents and page.text in ("", before.text):
        return Verdict(Outcome.UNVERIFIED, "the site answered with a document")
    if words := alerted.capped or (None if sheet.listing else says.capped):
        total = alerted.total or says.total
        return Verdict(Outcome.INCOMPLETE, f'the site says "{words}"', total, 0, capped=True)
    is_empty = says.empty or (says.quote if says.total == 0 else None)
    if words := alerted.empty or (None if says.total else is_empty):
        # A prompt that stood there before the search, beside a complaint, is not the answer.
        if not alerted.empty and statements(before).empty == words:
            raise_complaint(page)
        return Verdict(Outcome.EMPTY, f'the site says "{words}"', 0, 0)
    if trouble.complaint(page) != trouble.complaint(before) or page.status >= 400 or not fresh:
        raise_complaint(page)
    if page.alerts and page.text == before.text:
        raise Refused(site_says(page.alerts[-1]))
    is_unchanged = sheet.listing and not fresh and set(page.lines) <= set(before.lines)
    if is_unchanged and _echoes(before, sheet, entry, all) is False:
        raise Refused(
            "The page is the same after the search as before, and its rows do not fit it."
        )
    return None


def _echoes(
    before: Page, sheet: Sheet, entry: Entry, enough: Callable[[Iterable[bool]], bool] = any
) -> bool | None:
    """Whether the rows show what was typed. None if that proves nothing either way."""
    texts = [fold(record.text) for record in sheet.records]
    typed = list(typed_words(before, entry, shortest=1))
    if words := [word for word in typed if len(word) > 1 and any(map(str.isalpha, word))]:
        return all(enough(word in text for text in texts) for word in words)
    for word in typed:
        # A number may be the end of a range, and most texts have a letter somewhere.
        start = re.compile(rf"\b{re.escape(word)}")
        if all(map(start.search, texts)) and (word.isalpha() or len(word) > 2):
            return True
        if word.isalpha() and not any(word in text for text in texts):
            return False
    return None


def typed_words(before: Page, entry: Entry, shortest: int = 2) -> Iterator[str]:
    for setting in entry.settings:
        with suppress(NotOnPage, Ambiguous):
            words = words_of(setting)
            if len(words) >= shortest and entry.field(before, setting).kind == "text":
                yield words
