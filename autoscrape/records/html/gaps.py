"""Records that lie between those that were read, known by their text whatever their tags."""

from collections.abc import Container, Iterator
from itertools import groupby

from autoscrape.page.furniture import is_furniture, is_notice
from autoscrape.page.lists.kinds import WORDY, pattern_of
from autoscrape.page.page import Element, Page
from autoscrape.records.html.fragments import fragments_of, worded
from autoscrape.sampling import spread

_MODELS = 12
_FEW = 0.25  # what stands beside more of the records than this is a part of each, left unchosen


def between_records(
    page: Page, records: list[list[Element]], held: Container[Element]
) -> list[str]:
    """The unmatched siblings whose texts run like a record's: say a code, a name and a date."""
    parents = dict.fromkeys(p for own in records if (p := own[0].getparent()) is not None)
    gaps = [
        texts for parent in parents for run in _gaps(parent, held) if (texts := _texts(page, run))
    ]
    if len(records) < 3 or not any(len(texts) > 1 for texts in gaps):
        return []
    runs = {tuple(map(pattern_of, _texts(page, own))) for own in spread(records, _MODELS)}
    # A run of words alone could be a row of headers, or anything else.
    runs = {run for run in runs if len(run) > 2 and len(set(run)) > 1 and WORDY in run}
    found = [text for texts in gaps if (text := _like(texts, runs)) and not is_notice(text)]
    return found if len(found) <= max(1, _FEW * len(records)) else []


def _gaps(parent: Element, held: Container[Element]) -> Iterator[list[Element]]:
    for is_held, run in groupby(parent, held.__contains__):
        if not is_held:
            yield [element for element in run if not is_furniture(element)]


def _texts(page: Page, elements: list[Element]) -> list[str]:
    shown = list(filter(page.visible, elements))
    return worded(fragments_of(page, shown, loose=True)) if shown else []


def _like(texts: list[str], runs: set[tuple[str, ...]]) -> str:
    if len(texts) > 4 * max(map(len, runs), default=0):
        return ""  # a section of the page
    kinds = tuple(map(pattern_of, texts))
    places = (
        (n, len(run)) for run in runs for n in range(len(kinds)) if kinds[n:][: len(run)] == run
    )
    start, length = min(places, default=(0, 0))
    return " ".join(texts[start : start + length])
