"""The narrower searches that together cover a capped one, and when narrowing is pointless."""

import re
from dataclasses import replace
from enum import StrEnum

from autoscrape.jobs.search.query import Query
from autoscrape.jobs.sweep.family import Family
from autoscrape.jobs.sweep.prefixes import WILDCARDS, Prefix
from autoscrape.plan.ranges import Range
from autoscrape.plan.settings import Setting
from autoscrape.store.model import Task
from autoscrape.store.run import Run
from autoscrape.text.phrases import Phrases

_WITH_CENTS = re.compile(r"(?<![\d.,])(\d{1,3}(?:[.,' ]\d{3})+|\d{1,18})[.,]\d\d?(?![.,]?\d)")
# Such fields may leave out the very values typed into them, so their halves overlap.
_EXCLUSIVE = Phrases(r"\b(?:after|before|than|over|under|nach|vor|apres|avant|despues|antes)\b")
_MOST_ALIKE = 3  # parts with the same records, as "Lee" and "Lee%" may have


class Way(StrEnum):
    OPTIONS = "by the options of a field"
    HALVES = "by halving the range"
    LETTERS = "by a longer prefix"
    RARE_LETTERS = "by rare characters"


def halves(run: Run, search: Task, span: Range) -> list[Query]:
    middle = (span.low + span.high) // 2
    # Between 500 and 501 lies 500.50, so with such records the halves share their middle.
    share = not span.dates and not span.decimals and _has_fractions(run, search, span)
    if (share and middle == span.low) or _range_is_ignored(run, search):
        return []
    ends = [(span.low, middle), (middle if share else middle + 1, span.high)]
    if span.high - span.low > 2 and _EXCLUSIVE.are_in(" ".join(span.labels)):
        ends = [(span.low, middle + 1), (middle, span.high)]
    return [replace(Query.of(search), span=span.part(*pair), long_shot=False) for pair in ends]


def longer(run: Run, search: Task, setting: Setting, *, rare: bool) -> list[Query]:
    prefix = Prefix.read(setting.value)
    values = prefix.unlikely() if rare else prefix.likely(run.records(search.id).values())
    part = replace(Query.of(search), lengthened=setting.label, long_shot=rare)
    return [part.having(setting.label, value) for value in values]


def acts_as_prefix(run: Run, search: Task, setting: Setting) -> bool:
    """Whether the site can be taken to have matched the value as the start of something."""
    prefix = Prefix.read(setting.value)
    shown = prefix.following(run.records(search.id).values())
    if not Query.of(search).lengthened:
        return bool(prefix.wildcard) or len(prefix.stem) <= 2 or any(map(str.isalnum, shown))
    parent = next(Family(run).above(search))
    if is_bare_stem(run, search):
        return False
    if _prefix_is_ignored(run, search, parent):
        return False
    return bool(shown) or (prefix.ends_plainly and not _same_records(run, search, parent))


def is_bare_stem(run: Run, part: Task) -> bool:
    """Whether it is the whole name "Lee", which is sent beside "Leea%", "Leeb%" and so on."""
    query, family = Query.of(part), Family(run)
    label, parent = query.lengthened, next(family.above(part), None)
    if not (label and parent) or (query.value(label) or "").endswith(WILDCARDS):
        return False
    siblings = (sibling for cut in family.cuts(parent)[:1] for sibling in family.parts(cut))
    return any((Query.of(each).value(label) or "").endswith(WILDCARDS) for each in siblings)


def may_be_misread(search: Task) -> bool:
    """Whether the site may have dropped its last character, and answered another search."""
    query = Query.of(search)
    value = query.value(query.lengthened) if query.lengthened else None
    return value is not None and not Prefix.read(value).ends_plainly


def _has_fractions(run: Run, search: Task, span: Range) -> bool:
    wholes = _WITH_CENTS.findall("\n".join(run.records(search.id).values()))
    return any(span.low <= int(re.sub(r"\D", "", whole)) < span.high for whole in wholes)


def _range_is_ignored(run: Run, search: Task) -> bool:
    """Two halves of a range have other records, unless the site paid it no heed."""
    family = Family(run)
    parent = next(family.above(search), None)
    siblings = [family.parts(cut) for cut in family.cuts(parent)] if parent else []
    return any(len(pair) == 2 and _same_records(run, *pair) for pair in siblings)


def _prefix_is_ignored(run: Run, search: Task, parent: Task) -> bool:
    """Other letters give other records, unless the site paid the field no heed."""
    family = Family(run)
    by_letter = family.parts(family.cuts(parent)[0]) if family.cuts(parent) else []
    plain = (part for part in by_letter if not may_be_misread(part))
    return sum(_same_records(run, search, part) for part in plain) > _MOST_ALIKE


def _same_records(run: Run, one: Task, other: Task) -> bool:
    return bool(one.verdict.rows) and run.records(one.id).keys() == run.records(other.id).keys()
