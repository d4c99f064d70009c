"""Search terms with letters beyond ASCII, on pages whose encoding is old, wrong or unstated.

A browser spells them in the page's encoding, which need not be the one that the server reads.
"""

from collections.abc import Callable
from dataclasses import replace

from webencodings import Encoding

from autoscrape.drivers.entry import Entry
from autoscrape.drivers.response import response_behind
from autoscrape.jobs.lists.paging import ListView
from autoscrape.jobs.search.answers import found_nothing, typed_settings
from autoscrape.page.forms.form_data import encoding_for
from autoscrape.page.page import Page
from autoscrape.store.model import Outcome, Reason, Verdict

Answer = tuple[Page, ListView]  # the form's page, and the first page of results


class Accents:
    """Learns from the first such search that finds something which spelling the site reads."""

    def __init__(self) -> None:
        self._reads_utf8: bool | None = None

    def search(self, entry: Entry, send: Callable[[Entry], Answer]) -> Answer:
        if is_plain(entry):
            return send(entry)
        known = self._reads_utf8
        before, view = send(replace(entry, in_utf8=bool(known)))
        if known is None and _old_encoding(before, view, entry):
            if not found_nothing(before, view, entry):
                self._reads_utf8 = False if view.listing else self._reads_utf8
            else:
                before, view = send(replace(entry, in_utf8=True))
                self._reads_utf8 = True if view.listing else self._reads_utf8
        return before, view

    def checked(self, empty: Verdict, before: Page, view: ListView, entry: Entry) -> Verdict:
        """A search that found nothing is not empty if its term could not be spelled."""
        if self._reads_utf8 or not (encoding := _old_encoding(before, view, entry)):
            return empty
        for setting in typed_settings(before, entry):
            try:
                encoding.codec_info.encode(setting.value)
            except UnicodeEncodeError as error:
                reason = (
                    f'"{setting.value}" cannot be sent in the form\'s encoding, {encoding.name}, '
                    f'which has no "{setting.value[error.start]}"; try the site\'s own spelling'
                )
                return Verdict(Outcome.INCOMPLETE, reason, code=Reason.UNSENDABLE)
        return empty


def is_plain(entry: Entry) -> bool:
    return all(setting.value.isascii() for setting in entry.settings)


def _old_encoding(before: Page, view: ListView, entry: Entry) -> Encoding | None:
    """The encoding that the term went in, unless that is UTF-8, as it is when a script sends it."""
    is_new_page = response_behind(view.page) or view.page.url != before.url
    if is_plain(entry) or not is_new_page:
        return None
    encoding = encoding_for(entry.form(before).element, before)
    is_typed = not all(setting.value.isascii() for setting in typed_settings(before, entry))
    return encoding if is_typed and encoding.name != "utf-8" else None
