"""How to cut a value out of an element that holds more than the value."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape, unescape
from itertools import product

from autoscrape.extract.builder.labels import PREFIX, Label
from autoscrape.extract.builder.marks import shape
from autoscrape.extract.builder.rule import Capture, is_name, literal
from autoscrape.extract.builder.spots import Pick, key
from autoscrape.extract.builder.view import collapse, inner_html, text_of
from autoscrape.page.page import Element
from autoscrape.page.text import clean

_MARKUP = "@inner-html"
_PLAIN_SPACES = r':replace(/\xc2\xa0/, " "):collapsews'
_MARKUP_TO_TEXT = (
    r':replace(/<(?:br|\/p|\/div|\/li)\b[^>]*>|&nbsp;/, " "):replace(/<[^>]*>/, "")'
    r':replace(/&lt;/, "<"):replace(/&gt;/, ">"):replace(/&amp;/, "&"):collapsews'
)
_SEPARATOR = re.compile(r" ?[|·•;] ?| [-–—/] |, | ?\(|\) ?|: ")
_NUMBER = r"\d(?:[\d.,]| (?=\d{3}\b))*(?<![.,])"


@dataclass(frozen=True)
class Cut:
    """A capture that can be tried out before it is written."""

    source: str = "@text"
    pattern: str = ""  # its group is the value
    dropped: str = ""  # markup to remove first

    def read(self, element: Element) -> str:
        if self.source == _MARKUP:
            text = re.sub(self.dropped, "", inner_html(element), flags=re.DOTALL)
        else:
            text = _spaced(element) if self.source == "@text" else element.get(self.source, "")
        if self.pattern:
            match = re.search(self.pattern, text, re.ASCII | re.DOTALL)
            text = match[1] if match else ""
        if self.source == _MARKUP:
            text = unescape(re.sub("<[^>]*>", "", re.sub(r"<(?=br|/p|/div|/li)", " <", text)))
        return clean(text)

    def capture(self, column: str, elements: Sequence[Element]) -> Capture:
        pipes = f':replace(/{self.dropped}/, "")' if self.dropped else ""
        if self.source == "@text" and any("\xa0" in text_of(element) for element in elements):
            pipes += _PLAIN_SPACES
        if self.pattern:
            pipes += f":filter(/{self.pattern}/)"
        return Capture(column, self.source, pipes + _MARKUP_TO_TEXT * (self.source == _MARKUP))


def cut_for(
    pick: Pick, peers: Sequence[Element], unseen: Sequence[Element], known: Mapping[Element, str]
) -> Cut | None:
    """The cut that gives the picked value, and values most like it from the other records.

    `unseen` holds the scripts and hidden elements inside the peers, and `known` the values of some.
    """
    if pick.part is None:
        return Cut(pick.attribute) if pick.attribute else _whole(unseen)
    value, form = key(pick.part), shape(pick.part)

    def merit(cut: Cut) -> float:
        values = [cut.read(peer) for peer in peers]
        right = sum(key(cut.read(element)) == key(text) for element, text in known.items())
        return 10 * right + sum(
            _likeness(other, form, pick.part or "") for other in values if other
        )

    fitting = [cut for cut in _cuts(pick) if key(cut.read(pick.element)) == value]
    return max(fitting, key=merit, default=None)


def _likeness(value: str, form: str, example: str) -> float:
    if PREFIX.search(value) and not PREFIX.search(example):
        return -1  # it ran on into the next label
    same = shape(value) == form
    if not same and form != shape("word") and _SEPARATOR.search(example) is None:
        return 0.2 if re.search(r"\d", value) else -0.5
    return 1 if same else 0.3 if re.search(r"[^\W\d]{2}", value) else -0.5


def after_label(label: Label, value: Element) -> Cut:
    """Cuts a labelled element out of its parent, for when Hext has no wrapper to hold on to."""
    end = rf"<\/{value.tag}>"
    return Cut(_MARKUP, rf"{_announced(label.text)}<{value.tag}\b[^>]*>(.*?){end}")


def _whole(unseen: Sequence[Element]) -> Cut:
    """Hext's own text includes scripts and hidden sort keys."""
    patterns = dict.fromkeys(filter(None, map(_markup_of, unseen)))
    return Cut(_MARKUP, dropped="|".join(patterns)) if patterns else Cut()


def _markup_of(unseen: Element) -> str:
    tag = unseen.tag
    if not is_name(tag) or unseen.find(f".//{tag}") is not None:
        return ""
    hiding = "" if tag in ("script", "style", "noscript") else "[^>]*(?:none|hidden)"
    return rf"<{tag}\b{hiding}.*?<\/{tag}>"


def _spaced(element: Element) -> str:
    return collapse(text_of(element).replace("\xa0", " "))


def _cuts(pick: Pick) -> Iterator[Cut]:
    """Every way worth trying, the most lasting first."""
    part, element = pick.part or "", pick.element
    text = element.get(pick.attribute, "") if pick.attribute else _spaced(element)
    found = re.finditer(" ?".join(map(re.escape, part.replace(" ", ""))), text)
    for match in list(found)[:3]:
        before, after = text[: match.start()], text[match.end() :]
        if len(element) and not pick.attribute:
            yield from _markup_cuts(element, before, after)
        for pattern in _patterns(before, match[0], after):
            yield Cut(pick.attribute or "@text", pattern)


def _markup_cuts(element: Element, before: str, after: str) -> Iterator[Cut]:
    """Line breaks and the tags around labels are gone from the text, but mark where values end."""
    for child in element:
        label = clean(text_of(child))
        if label and before.rstrip(" :").endswith(label.rstrip(" :")) and after:
            if label.endswith(":") or before.rstrip().endswith(":") or child.tag in ("b", "strong"):
                for stop in (rf"<{child.tag}\b", rf"<br|<{child.tag}\b"):
                    yield Cut(_MARKUP, rf"{_announced(label)}(.*?)(?:{stop}|\Z)")
    breaks = len(element.findall(".//br"))
    if breaks and before.rstrip().endswith(":"):
        for words in _endings(before.rstrip(" :")):
            yield Cut(_MARKUP, rf"{_announced(words)}(.*?)(?:<br|\Z)")
    elif not before.rstrip().endswith(":"):
        for line in range(min(breaks + 1, 12) if breaks else 0):
            skipped = f"(?>.*?<br[^>]*>){{{line}}}" if line else ""
            yield Cut(_MARKUP, rf"\A{skipped}(.*?)(?:<br|\Z)")
        tags = "|".join(dict.fromkeys(c.tag for c in element if is_name(c.tag) and text_of(c)))
        if tags:
            yield Cut(_MARKUP, dropped=rf"<({tags})\b.*?<\/\1>")


def _announced(label: str) -> str:
    words = r"(?:\s|&nbsp;)+".join(literal(escape(w, False)) for w in label.strip(" :\xa0").split())
    return rf"(?:\A|>)\s*{words}(?=\s*[:<&])(?:[\s:]|&nbsp;|<\/\w+>)*"


def _patterns(before: str, value: str, after: str) -> Iterator[str]:
    labelled = re.search(r"[^\W\d][.]? ?[:：#=] ?$", before) is not None
    words = [rf"{literal(ending)}\s*" for ending in _endings(before.rstrip())]
    leads = [r"\A"] if not before else words if labelled else []
    stops = list(_stops(after))
    form = _form(value)
    yield from (f"{lead}(.*?){stop}" for lead, stop in product(leads, stops[:1]) if labelled)
    if form:
        yield from (f"{lead}({form})" for lead in leads or [""])
    leads += [*_counted(before), *words]
    yield from (f"{lead}(.*?){stop}" for lead, stop in product(leads, stops))
    yield from (f"{lead}({form})" for lead in leads if form)
    count = len(value.split()) - 1
    some = rf"\S+(?: \S+){{{count}}}" if count else r"\S+"
    skip = rf"\A(?:\S+ ){{{len(before.split())}}}" if before else r"\A"
    yield from (f"{lead}({some})" for lead in (*leads, skip))
    if not after:
        yield rf"({some})\Z"


def _endings(before: str) -> list[str]:
    """The last words before a value, the likeliest to be its whole label first."""
    tail = re.split(r"\d|[|·•;,(] ?|[:：] (?=.)", before)[-1].split()[-4:]
    endings = [" ".join(tail[start:]) for start in range(len(tail))]
    whole = endings[:1] == [before]
    capital = [ending for ending in reversed(endings) if ending[0].isupper()]
    return list(dict.fromkeys([*endings[:whole], *capital, *endings]))


def _counted(before: str) -> Iterator[str]:
    """Past so many separators, or past the last."""
    last = [match[0] for match in _SEPARATOR.finditer(before) if match.end() == len(before)]
    for separator in last:
        count = before.count(separator)
        yield rf"\A(?>.*?{literal(separator)}){f'{{{count}}}' if count > 1 else ''}"
        yield rf"\A.*{literal(separator)}"


def _stops(after: str) -> Iterator[str]:
    if not after:
        yield r"\Z"
        return
    if separator := _SEPARATOR.match(after):
        yield rf"(?:{literal(separator[0])}|\Z)"
    if label := PREFIX.match(after):
        yield rf"\s*(?:{literal(label[0].strip())}|\Z)"
    word = re.match(r"\s*([^\s\d]+)", after)
    if word:
        yield (
            rf"\s*(?:{literal(word[1])}|\Z)" if after[0] != " " else rf"(?: {literal(word[1])}|\Z)"
        )
    yield r"\s*(?:\d|\Z)"


def _form(value: str) -> str:
    """A pattern for values like this one, if it has digits to give it a form."""
    if re.fullmatch(_NUMBER, value) and not re.fullmatch(r"\d+\.\d+\.\d+", value):
        return _NUMBER
    if not re.search(r"\d", value) or len(value) > 30 or not value.isascii():
        return ""
    runs = re.findall(r"\d+(?:,\d{3})*|[A-Za-z]+|.", value)
    return "".join(
        r"\d[\d,]*" if run[0].isdigit() and "$" in value else _run_form(run) for run in runs
    )


def _run_form(run: str) -> str:
    return r"\d+" if run.isdigit() else "[A-Za-z]+" if run.isalpha() else literal(run)
