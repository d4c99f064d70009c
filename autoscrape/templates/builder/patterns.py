"""Regular expressions that take a value out of a longer text, going by what stands beside it."""

import re
from collections.abc import Iterator
from itertools import product

from autoscrape.page.lists.labels import PREFIX
from autoscrape.templates.rule import literal
from autoscrape.text.skeleton import FIGURES, WORDS, Skeleton
from autoscrape.values.dates import is_date

SEPARATOR = re.compile(r" ?[|·•;] ?| [-–—/] |, | ?\(|\) ?|: ")
_NUMBER = r"\d+(?:[., ]\d{3}\b)*(?:[.,]\d+)?"
# How many tokens beside a value are to mark its edge. A lone comma may also be in the next
# value, and a long run is soon broken.
_MARK_LENGTHS = (3, 4, 2, 5, 6, 1)
_MOST_WORDS = 6  # that are counted off


def patterns(before: str, value: str, after: str, skeleton: Skeleton) -> Iterator[str]:
    """Each has the value as its group. The most lasting come first."""
    labelled = re.search(r"[^\W\d][.]? ?[:：#=] ?$", before) is not None
    words = [rf"{literal(ending)}\s*" for ending in _endings(before.rstrip())]
    leads = [r"\A"] if not before else words if labelled else []
    usual = [rf"\s*(?:{mark}|\Z)" for mark in _marks(after, skeleton, is_lead=False)]
    usual = [stop for stop in usual if skeleton.standing or " " in after.strip()]
    stops = [*usual, *_stops(after)] if skeleton.standing else [*_stops(after), *usual]
    form = form_of(value)
    if labelled and not (form and after):
        yield from (f"{lead}(.*?){stops[0]}" for lead in leads)
    if form == _NUMBER and not labelled and not re.search(r"\d", before + after):
        yield rf"\A\D*({form})\D*\Z"  # of two numbers, the first may be a discount or a date
    if form:
        yield from (f"{lead}({form})" for lead in (leads if labelled else ["", *words]))
    marks = [rf"{mark}\s*" for mark in _marks(before, skeleton, is_lead=True)]
    plain = [*_counted(before), *_past_label(before), *words]
    leads += marks + plain if skeleton.standing else plain + marks
    if before and not re.search(r"\d", before) and len(before.split()) < 3:
        leads.append(rf"\A(?:{literal(before)})?")  # such as "The", which others may lack
    yield from (f"{lead}(.*?){stop}" for lead, stop in product(dict.fromkeys(leads), stops))
    yield from (f"{lead}({form})" for lead in (leads if form else ()))
    yield from (f"({form}){stop}" for stop in (stops if form else ()))
    if code := re.fullmatch(r"([A-Za-z]+-?\d+|\d+-)[\w-]+", value, re.ASCII):
        yield rf"({form_of(code[1])}[\w-]*)"  # other codes may only start alike


def word_counts(before: str, value: str, after: str) -> Iterator[str]:
    """The last resort, as for the first name in a full one, where nothing marks the edge."""
    lead = rf"\A(?:\S+ ){{{len(before.split())}}}" if before else r"\A"
    stop = rf"(?: \S+){{{len(after.split())}}}\Z" if after else r"\Z"
    more = len(value.split()) - 1
    some = rf"\S+(?: \S+){{{more}}}" if more else r"\S+"
    counted = [f"{lead}({some})", f"({some}){stop}"] * (more < _MOST_WORDS)
    rest = [f"{lead}(.*?){stop}"]
    yield from counted + rest if more < len((before + after).split()) else rest + counted


def _marks(beside: str, skeleton: Skeleton, *, is_lead: bool) -> list[str]:
    """Patterns for the nearest few tokens beside a value, as far as other records have them too."""
    tokens = list(skeleton.parts(beside))[:: -1 if is_lead else 1][: max(_MARK_LENGTHS) + 1]
    pieces: list[str] = []
    for number, (kind, token) in enumerate(tokens):
        # A month, or the letters of a code, are known by the figures that go with them.
        is_coded = any(k == FIGURES for k, _ in tokens[max(number - 1, 0) : number + 3])
        if kind == WORDS and not (is_coded and token[0].isascii() and number):
            break
        piece = {FIGURES: r"\d+", WORDS: "[A-Za-z]+"}.get(kind) or literal(token[0])
        gap = beside[token.end() :][:1] if is_lead else beside[: token.start()][-1:]
        space = " " * (gap == " " and (number > 0 or token[0].isalnum()))
        pieces.append(piece + space if is_lead else space + piece)
    runs = (pieces[:length] for length in _MARK_LENGTHS if pieces)
    return list(dict.fromkeys("".join(run[::-1] if is_lead else run) for run in runs))


def _endings(before: str) -> list[str]:
    """The last words before a value, the likeliest to be its whole label first."""
    tail = re.split(r"\d|[|·•;,(] ?|[:：] (?=.)", before)[-1].split()[-4:]
    endings = [" ".join(tail[start:]) for start in range(len(tail))]
    whole = endings[:1] == [before]
    capital = [ending for ending in reversed(endings) if ending[0].isupper()]
    return list(dict.fromkeys([*endings[:whole], *capital, *endings]))


def _counted(before: str) -> Iterator[str]:
    """Patterns that skip the separators before a value: as many as here, or all of them."""
    last = [match[0] for match in SEPARATOR.finditer(before) if match.end() == len(before)]
    for separator in last:
        count = before.count(separator)
        yield rf"\A(?>.*?{literal(separator)}){f'{{{count}}}' if count > 1 else ''}"
        yield rf"\A.*{literal(separator)}"


def _past_label(before: str) -> Iterator[str]:
    """A pattern for the nearest label, and for as many parts of its value as stand in between."""
    if found := re.search(r"([^\W\d]+ ?:)([^:]+([.,;] ))$", before):
        label, between, separator = found.groups()
        yield rf"{literal(label)}(?>.*?{literal(separator)}){{{between.count(separator)}}}"


def _stops(after: str) -> Iterator[str]:
    if not after:
        yield r"\Z"
        return
    if separator := SEPARATOR.match(after):
        yield rf"(?:{literal(separator[0])}|\Z)"
    if label := PREFIX.match(after):
        yield rf"\s*(?:{literal(label[0].strip())}|\Z)"
    word = re.match(r"\s*([^\s\d]+)", after)
    if word:
        yield (
            rf"\s*(?:{literal(word[1])}|\Z)" if after[0] != " " else rf"(?: {literal(word[1])}|\Z)"
        )
    yield r"\s*(?:\d|\Z)"
    if separator and len(sign := separator[0].strip()) == 1 and sign in ",;|":
        parts = rf"(?:{literal(sign)}[^{sign}]*){{{after.count(sign)}}}"
        yield rf"\s*{parts}\Z"  # counted from the end, for values that have separators too


def form_of(value: str) -> str:
    """A pattern for values like this one, if it has digits to give it a form."""
    if re.fullmatch(_NUMBER, value) and not re.fullmatch(r"\d+\.\d+\.\d+", value):
        return _NUMBER
    if not re.search(r"\d", value) or len(value) > 30 or not value.isascii():
        return ""
    if sum(map(str.isalpha, value.split())) > 2:
        return ""  # a name with a number in it
    if is_date(value) and re.search("[A-Za-z]{3}", value) and ":" not in value:
        day, month = r"\d+(?:st|nd|rd|th)?", r"[A-Za-z]+\.?"
        if re.fullmatch(form := rf"{month} {day}(?:, ?| )\d{{4}}", value):
            return form
        if re.fullmatch(form := rf"{day} {month},? \d{{4}}", value):
            return form
    runs = re.findall(r"\d+(?:,\d{3})*|[A-Za-z]+|.", value)
    return "".join(
        r"\d[\d,]*" if run[0].isdigit() and "$" in value else _run_form(run) for run in runs
    )


def _run_form(run: str) -> str:
    return r"\d+" if run.isdigit() else "[A-Za-z]+" if run.isalpha() else literal(run)
