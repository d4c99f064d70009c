"""What a site's first answer to a search amounts to."""

from autoscrape.drivers.driver import Until
from autoscrape.drivers.entry import KEY, Entry
from autoscrape.errors import Ambiguous, NotOnPage, Refused, TryAgain
from autoscrape.jobs.paging import Sheet
from autoscrape.jobs.results import raise_complaint
from autoscrape.jobs.tally import Tally
from autoscrape.page import trouble
from autoscrape.page.page import Page
from autoscrape.page.pairs import pairs
from autoscrape.page.records import main_listing, shows_results
from autoscrape.page.statements import read_statements, statements
from autoscrape.page.text import fold
from autoscrape.store.model import Outcome, Verdict


def answered(before: Page) -> Until:
    """The evidence that a search has been answered: other rows, or another word from the site."""

    def is_answer(page: Page) -> bool:
        if page.alerts or page.documents:
            return True
        says, said = statements(page), statements(before)
        if listing_keys(page) and listing_keys(page) != listing_keys(before):
            return True
        return (says.empty, says.capped) != (said.empty, said.capped) and bool(
            says.empty or says.capped
        )

    return is_answer


def listing_keys(page: Page) -> list[int]:
    listing = main_listing(page)
    return [record.key for record in listing.records] if listing else []


def no_results(before: Page, sheet: Sheet, entry: Entry, tally: Tally) -> Verdict | None:
    """The verdict on an answer that has no pages to walk through; None if it has."""
    page = sheet.page
    verdict = _without_rows(before, sheet, entry)
    if verdict and verdict.outcome == Outcome.EMPTY and tally.saved:
        raise TryAgain("The site found nothing for a search that had results before.")
    if verdict is None and not sheet.listing and not pairs(page) and not statements(page).total:
        news = set(page.lines) - set(before.lines)
        if not news:
            hint = "" if entry.natural_click else " Try --form-submit-natural-click or --submit."
            raise Refused(f"The search brought neither records nor a message.{hint}")
    return verdict


def _without_rows(before: Page, sheet: Sheet, entry: Entry) -> Verdict | None:
    page = sheet.page
    says, alerted = statements(page), read_statements(page.alerts)
    fresh = bool(sheet.listing) and listing_keys(page) != listing_keys(before)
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
        raise Refused(f'The site says "{page.alerts[-1]}".')
    if sheet.listing and not fresh and set(page.lines) <= set(before.lines):
        _require_echo(before, sheet, entry)
    return None


def _require_echo(before: Page, sheet: Sheet, entry: Entry) -> None:
    """Rows that stood there before the search are its results only if they show its words."""
    for setting in entry.settings:
        words = fold(KEY.sub("", setting.value)).strip("%*")
        try:
            typed = entry.field(before, setting).kind == "text" and any(map(str.isalpha, words))
        except (NotOnPage, Ambiguous):
            continue
        if typed and not all(words in fold(record.text) for record in sheet.records):
            raise Refused(f'The page is the same after searching for "{setting}" as before.')
