"""Noticing rows that do not answer the search: a filter that the site dropped or ignored."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from autoscrape.drivers.entry import words_of
from autoscrape.errors import Forgotten
from autoscrape.jobs.lists.paging import ListView
from autoscrape.jobs.lists.tally import Tally
from autoscrape.page.lists.rows import Row
from autoscrape.plan.settings import Setting
from autoscrape.records.model import Record, cell_text
from autoscrape.store.model import Advance
from autoscrape.text.phrases import ALL, UNTIL_WORDS
from autoscrape.text.words import fold, letters
from autoscrape.values.dates import dates_in, typed_day

_ENOUGH_ROWS = 5
_DRIFT = 0.05  # a live database's total may move a little during a search
_SINCE = re.compile(r"\b(from|after|since|start\w*|begin\w*|von|ab|du|desde|dal|van|vanaf)\b")
_UNTIL = re.compile(rf"\b({UNTIL_WORDS})\b")
_GENERIC = {"date", "datum", "fecha", "data", "range", "on", "or"}


def restart_if_dropped(
    view: ListView, number: int, tally: Tally, settings: Sequence[Setting]
) -> Iterator[Advance]:
    """Have the search sent again, and walked from page 1, if this page is no longer of it."""
    if why := dropped_filter(view, tally, settings):
        tally.rewind()
        yield Advance(progress=tally.progress())
        raise Forgotten(f"The site dropped the search on page {number}: {why}.")


def dropped_filter(view: ListView, tally: Tally, settings: Sequence[Setting]) -> str | None:
    """Why a later page no longer belongs to the search, if it does not."""
    total = view.says.total
    if total is not None and tally.stated is not None and not tally.approximate:
        grew = total - tally.stated > max(2, tally.stated * _DRIFT)
        # Some sites only count what they have shown so far.
        if grew and total != tally.rows + len(view.records) and total != len(view.records):
            return f"the site's total jumped from {tally.stated} to {total}"
        return None
    texts = [fold(record.text) for record in view.records]
    if tally.echoes is None:
        words = map(words_of, settings)
        enough = len(texts) >= _ENOUGH_ROWS
        tally.echoes = [w for w in words if enough and len(w) > 2 and all(w in t for t in texts)]
    for word in tally.echoes:
        if sum(word in text for text in texts) * 2 < len(texts):
            return f'its rows no longer show "{word}"'
    tally.echoes = [word for word in tally.echoes if all(word in text for text in texts)]
    return None


def ignored_dates(view: ListView, settings: Sequence[Setting]) -> str | None:
    """Why the rows cannot be within the dates searched for, if they cannot."""
    headers = view.listing.headers if view.listing else []
    return _outside_dates(view.records, headers, settings)


def ignored_in_file(records: Sequence[Record], settings: Sequence[Setting]) -> str | None:
    """Why a file's records cannot all answer the search, if they cannot."""
    fields = {letters(name): name for record in records[:1] for name in record.values}
    for setting in settings:
        typed, name = words_of(setting), fields.get(letters(setting.label))
        if name and len(typed) > 2 and typed[0].isalpha() and not ALL.are_in(typed):
            fitting = sum(typed in fold(cell_text(r.values.get(name))) for r in records)
            # With none at all, the file may only spell the value as a code.
            if 0 < fitting < len(records) / 2:
                return f'the site ignored "{setting}": {fitting:,} of {len(records):,} rows fit it'
    return _outside_dates(records, list(fields.values()), settings)


def _outside_dates(
    records: Sequence[Row | Record], names: Sequence[str], settings: Sequence[Setting]
) -> str | None:
    for setting in settings:
        bound = typed_day(setting.value)
        label = fold(setting.label)
        since, until = bool(_SINCE.search(label)), bool(_UNTIL.search(label))
        if bound is None or since == until:
            continue
        subject = set(re.findall(r"\w+", _SINCE.sub("", _UNTIL.sub("", label)))) - _GENERIC
        headers = fold(" ".join(names))
        # A search by one date may well show only another.
        if subject and not any(word[:4] in headers for word in subject):
            continue
        for record in records:
            days = _days_in(record.text)
            if days and (max(days) < bound if since else min(days) > bound):
                return (
                    f'the site ignored "{setting}": it shows "{record.text[:80]}". '
                    "Type the date as the site spells it"
                )
    return None


def _days_in(text: str) -> set[date]:
    """Every day that the text might mean; none if all could be codes, such as 10-11-12."""
    dates = list(dates_in(text))
    sure = any(written.has_century for written in dates)
    return {day for written in dates for day in written.days()} if sure else set()
