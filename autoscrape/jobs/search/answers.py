"""What a site's first answer to a search amounts to."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from autoscrape.drivers.driver import Until
from autoscrape.drivers.entry import Entry, words_of
from autoscrape.errors import Ambiguous, NotOnPage, Refused, TryAgain
from autoscrape.jobs.lists.paging import ListView
from autoscrape.jobs.lists.tally import Tally
from autoscrape.jobs.lists.walk import raise_complaint
from autoscrape.page.lists.listing import Listing, listings, shows_results
from autoscrape.page.lists.pairs import DIGIT, shows_one_record
from autoscrape.page.lists.tables.table import has_empty_table
from autoscrape.page.notices import trouble
from autoscrape.page.notices.statements import read_statements, statements
from autoscrape.page.notices.voice import asserts, new_words, sentences
from autoscrape.page.page import Page
from autoscrape.page.paging.alphabet import other_letters
from autoscrape.page.paging.pager import next_control
from autoscrape.plan.settings import Setting
from autoscrape.store.model import Outcome, Reason, Verdict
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
        if is_fresh(ListView.first(page, before=before).listing, before):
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


def answer_to(entry: Entry, before: Page, page: Page, like: str | None) -> ListView:
    """The first page of results. A list that has nothing to do with the search is not they."""
    view = ListView.first(page, like, before)
    if not view.listing or view.says.total:
        return view
    echoed = _echoes(before, view, entry)
    if _says_none(before, view):
        wordy = not any(DIGIT.search(row.text) for row in view.records)
        beside = wordy or echoed is False or like not in (None, view.listing.shape)
    else:
        news = "" if is_fresh(view.listing, before) else new_words(before, page)
        # With nothing typed, the list that stood there may well be the answer.
        denial = DENIAL if any(typed_words(before, entry, shortest=1)) else MISS
        denied = denial.are_in(news) and not view.listing.headers and not next_control(page)
        beside = bool(news) and (echoed is False or denied)
    return ListView(page, None) if beside and not echoed else view


def no_results(before: Page, view: ListView, entry: Entry, tally: Tally) -> Verdict | None:
    """The verdict on an answer that has no pages to walk through; None if it has."""
    verdict = _verdict_without_pages(before, view, entry)
    if verdict and verdict.outcome == Outcome.EMPTY and tally.saved:
        raise TryAgain("The site found nothing for a search that had results before.")
    return verdict


def found_nothing(before: Page, view: ListView, entry: Entry) -> bool:
    verdict = _verdict_without_pages(before, view, entry)
    return verdict is not None and verdict.outcome == Outcome.EMPTY


def _verdict_without_pages(before: Page, view: ListView, entry: Entry) -> Verdict | None:
    verdict = _without_rows(before, view, entry)
    if verdict is None and (words := _denial_beside(before, view, entry)):
        reason = (
            f'the site says "{words}" beside a list, which was not taken for results; '
            "the page is in search_pages"
        )
        verdict = Verdict(Outcome.INCOMPLETE, reason)
    if verdict is None and _is_bare(view):
        moved = (view.page.url, view.page.lines) != (before.url, before.lines)
        if moved and not new_words(before, view.page) and has_empty_table(view.page):
            verdict = _empty("its table has no rows")
        elif not set(view.page.lines) - set(before.lines):
            hint = "" if entry.natural_click else " Try --form-submit-natural-click or --submit."
            raise Refused(f"The search brought neither records nor a message.{hint}")
        message = _message(before, view.page, entry)
        if DENIAL.are_in(message) and not INABILITY.are_in(message):
            verdict = _empty(f'the site says "{message}"')
    return verdict


def with_remark(verdict: Verdict, before: Page, view: ListView, entry: Entry) -> Verdict:
    """A page with no rows that we know is saved all the same, and quoted for the user to judge."""
    if verdict.outcome != Outcome.UNVERIFIED or verdict.rows or not _is_bare(view):
        return verdict
    news, message = new_words(before, view.page), _message(before, view.page, entry)
    if not _WORD.search(news) and other_letters(view.page, None, ()):
        return replace(verdict, reason="the page has only its A-to-Z bar")
    is_about_search = any(words in fold(message) for words in typed_words(before, entry))
    if message and not is_about_search and not has_empty_table(view.page):
        reason = f'no records, only "{message}"; if that asks for a further step, add --then'
        return replace(verdict, outcome=Outcome.INCOMPLETE, reason=reason)
    return replace(verdict, reason=f'no rows could be made out; the page says "{news[:120]}"')


def _empty(reason: str) -> Verdict:
    return Verdict(Outcome.EMPTY, reason, 0, 0, code=Reason.NO_RESULTS)


def _says_none(before: Page, view: ListView) -> bool:
    return view.says.empty not in (None, statements(before).empty)


def _denial_beside(before: Page, view: ListView, entry: Entry) -> str | None:
    """The site's words for a miss, beside a list that nothing ties to the search."""
    page = view.page
    if not view.listing or view.listing.headers or view.says.total:
        return None
    if next_control(page) or _echoes(before, view, entry):
        return None
    if _says_none(before, view):
        return view.says.empty
    said = sentences(_message(before, page, entry))
    # A list that the search did not even change is doubted on weaker words.
    doubts = MISS if is_fresh(view.listing, before) else DENIAL
    return next((words for words in said if asserts(words, doubts)), None)


def _is_bare(view: ListView) -> bool:
    return not (view.listing or shows_one_record(view.page) or view.says.total)


def _message(before: Page, page: Page, entry: Entry) -> str:
    """The news, if it is too short and plain to be a record in a layout that we cannot read."""
    news = rest = new_words(before, page)
    for setting in entry.settings:
        rest = rest.replace(setting.value, "") if len(setting.value) > 2 else rest
    return news if len(news) <= _LONGEST_MESSAGE and not _FIGURES.search(rest) else ""


def _without_rows(before: Page, view: ListView, entry: Entry) -> Verdict | None:
    page = view.page
    says, alerted = view.says, read_statements(page.alerts)
    fresh = is_fresh(view.listing, before)
    if page.status < 400 and fresh and (shows_results(page) or says.total):
        return None
    if page.documents and page.text in ("", before.text):
        return Verdict(Outcome.UNVERIFIED, "the site answered with a document")
    if words := alerted.capped or (None if view.listing else says.capped):
        reason, total = f'the site says "{words}"', alerted.total or says.total
        return Verdict(Outcome.INCOMPLETE, reason, total, 0, capped=True, code=Reason.CAP_NOTICE)
    is_empty = says.empty or (says.quote if says.total == 0 else None)
    if words := alerted.empty or (None if says.total else is_empty):
        # A prompt that stood there before the search, beside a complaint, is not the answer.
        if not alerted.empty and statements(before).empty == words:
            _raise_objection(before, page)
        return _empty(f'the site says "{words}"')
    if trouble.complaint(page) != trouble.complaint(before) or page.status >= 400 or not fresh:
        _raise_objection(before, page)
    if page.alerts and page.text == before.text:
        raise Refused(site_says(page.alerts[-1]))
    is_unchanged = view.listing and not fresh and set(page.lines) <= set(before.lines)
    if is_unchanged and _echoes(before, view, entry, all) is False:
        raise Refused(
            "The page is the same after the search as before, and its rows do not fit it."
        )
    return None


def _raise_objection(before: Page, page: Page) -> None:
    """A validator would say the same again. Any other complaint may pass."""
    news = trouble.complaint(page) if trouble.complaint(page) != trouble.complaint(before) else None
    words = news or next(filter(trouble.is_complaint, page.alerts), None)
    answers = page.status in (200, 400, 422) and not trouble.session_lost(page)
    if words and answers and trouble.is_objection(words):
        raise Refused(f"{site_says(words)} Change what is typed into the form.")
    raise_complaint(page)


def _echoes(
    before: Page, view: ListView, entry: Entry, enough: Callable[[Iterable[bool]], bool] = any
) -> bool | None:
    """Whether the rows show what was typed. None if that proves nothing either way."""
    texts = [fold(record.text) for record in view.records]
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
    typed = map(words_of, typed_settings(before, entry))
    return (words for words in typed if len(words) >= shortest)


def typed_settings(before: Page, entry: Entry) -> Iterator[Setting]:
    for setting in entry.settings:
        with suppress(NotOnPage, Ambiguous):
            if entry.field(before, setting).kind == "text":
                yield setting
