"""How to cut a value out of an element that holds more than the value."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, product

from autoscrape.page.lists.kinds import classes, pattern_of
from autoscrape.page.lists.labels import PREFIX, bare
from autoscrape.page.markup import tag
from autoscrape.page.page import Element
from autoscrape.templates.builder.labels import Label, label_inside, pieces_of
from autoscrape.templates.builder.spots import PASSAGE, Pick, is_same
from autoscrape.templates.builder.view import inner_html, lineage, text_of
from autoscrape.templates.rule import Clause, is_name, literal
from autoscrape.text.words import clean, collapse, key

_MARKUP = "@inner-html"
_PLAIN_SPACES = r':replace(/\xc2\xa0/, " "):collapsews'
_GAP = r"<(?:br|\/p|\/div|\/li)\b[^>]*>"
_TAG = r"<[\/!a-z][^>]*>"
_MARKUP_TO_TEXT = rf':replace(/{_GAP}|\xc2\xa0/, " "):replace(/{_TAG}/, ""):collapsews'
# Hext collapses line ends with the other spaces, so a stand-in holds their places meanwhile.
_MARKUP_TO_LINES = (
    rf':replace(/<\/?(?:br|p|div|li|tr|td|h\d)\b[^>]*>/, "␤"){_MARKUP_TO_TEXT}'
    r':replace(/^(?:␤| )+|(?:␤| )+$/, ""):replace(/ ?(?:␤ ?)+/, "\n")'
)
# Not "border: none" or "overflow: hidden", which leave the text in sight.
_HIDING = r"[^>]*(?:display:\s*none|visibility:\s*hidden|[^:] hidden|-hidden)"
_SEPARATOR = re.compile(r" ?[|·•;] ?| [-–—/] |, | ?\(|\) ?|: ")
_NUMBER = r"\d+(?:[., ]\d{3}\b)*(?:[.,]\d+)?"


@dataclass(frozen=True)
class Cut:
    """A capture that can be tried out before it is written."""

    source: str = "@text"
    pattern: str = ""  # its group is the value
    dropped: str = ""  # markup to remove first
    lines: bool = False  # line breaks are kept

    def read(self, element: Element) -> str:
        if self.source == _MARKUP:
            text = re.sub(self.dropped, "", inner_html(element), flags=re.DOTALL)
        else:
            text = _spaced(element) if self.source == "@text" else element.get(self.source, "")
        if self.source == "checked" and "checked" in element.attrib:
            return "yes"
        if self.pattern:
            match = re.search(self.pattern.replace(r"\xc2\xa0", "\xa0"), text, re.ASCII | re.DOTALL)
            text = match[1] if match else ""
        if self.source == _MARKUP:
            text = re.sub(_TAG, "", re.sub(_GAP, " ", text))
        return clean(text)

    def capture(self, column: str, elements: Sequence[Element]) -> Clause:
        pipes = f':replace(/{self.dropped}/, "")' if self.dropped else ""
        if self.source == "checked":
            pipes += ':replace(/^.*$/, "yes")'
        if self.source == "@text" and any("\xa0" in text_of(element) for element in elements):
            pipes += _PLAIN_SPACES
        if self.pattern:
            # Text has no line ends for "^" and "$" to stop at, so it can have the familiar signs.
            plain = self.pattern.replace(r"(.*?)\Z", "(.*)")
            plain = plain.replace(r"\A", "^").replace(r"\Z", "$")
            pipes += f":filter(/{self.pattern if self.source == _MARKUP else plain}/)"
        to_text = _MARKUP_TO_LINES if self.lines else _MARKUP_TO_TEXT
        return Clause(column, self.source, pipes + to_text * (self.source == _MARKUP))


def cut_for(
    pick: Pick, peers: Sequence[Element], unseen: Sequence[Element], known: Mapping[Element, str]
) -> Cut | None:
    """The cut that gives the picked value, and values most like it from the other records.

    `unseen` holds the scripts and hidden elements inside the peers, and `known` the values of some.
    """
    if pick.part is None:
        return Cut(pick.attribute) if pick.attribute else _unsigned(_whole(unseen), pick, peers)
    value, form = pick.part, pattern_of(pick.part)

    for name in (name for name, text in pieces_of(pick.element).items() if text == value):
        if name == pick.label or (not pick.label and not known):
            # It is all that follows a label, or a whole line, and so it is in the other records.
            known = {peer: pieces_of(peer).get(name, "") for peer in peers} | dict(known)

    def merit(cut: Cut) -> float:
        values = [cut.read(peer) for peer in peers]
        right = sum(key(cut.read(element)) == key(text) for element, text in known.items())
        if len(value) > PASSAGE:
            # A cut that is a few words off on the example loses to one that is exact.
            spare = len(text_of(pick.element)) - len(value)
            off = min(abs(len(key(cut.read(pick.element))) - len(key(value))), 20) / 45
            kept = sum(map(partial(_kept, cut, spare), peers, values))
            return 10 * right + kept - off * len(peers)
        return 10 * right + sum(_likeness(other, form, value) for other in values if other)

    fitting = [cut for cut in _cuts(pick) if is_same(cut.read(pick.element), value)]
    if len(value) <= PASSAGE:
        return max(fitting, key=merit, default=None)
    # A passage with a few words too many is better than none.
    best = max([*fitting, _whole(unseen)], key=merit)
    return best if pick.attribute else _unsigned(best, pick, peers)


def _kept(cut: Cut, spare: int, element: Element, passage: str) -> float:
    """From 0 to 1: how well a cut did. One that drops far more than in the example is suspect."""
    by_name = "\\b[^>]*" in cut.pattern
    excess = len(text_of(element)) - len(passage) > 2 * spare + PASSAGE
    return 0 if not passage else 0.5 if excess and not by_name and cut.pattern else 1


def _likeness(value: str, form: str, example: str) -> float:
    if PREFIX.search(value) and not PREFIX.search(example):
        return -1  # it ran on into the next label
    same = pattern_of(value) == form
    if not same and form != pattern_of("word") and _SEPARATOR.search(example) is None:
        return 0.2 if re.search(r"\d", value) else -0.5
    if form == pattern_of("word") and re.search(r"[^\W\d]{2}", value):
        return 1 if same else 0.9
    return 1 if same else 0.3 if re.search(r"[^\W\d]{2}", value) else -0.5


def has_lines(element: Element) -> bool:
    breaks = element.iterdescendants("br", "p", "div", "li", "td")
    return any(e.tail or e.getnext() is not None for e in breaks)


def with_lines(cut: Cut) -> Cut:
    """The same cut with its line breaks, if it is not made on text that has lost them."""
    return (
        replace(cut, source=_MARKUP, lines=True)
        if cut.source == _MARKUP or not cut.pattern
        else cut
    )


def after_label(label: Label, value: Element) -> Cut:
    """Cuts a labelled element out of its parent, for when Hext has no wrapper to hold on to."""
    announced = _announced(label.text, lineage(value)[1])
    gap = r"[^<]*(?:<(?:\/|br)[^<]*)*"
    return Cut(_MARKUP, rf"{announced}{gap}<{tag(value)}\b[^>]*>(.*?)<\/{tag(value)}>")


def _whole(unseen: Sequence[Element]) -> Cut:
    """The cut for all visible text. Hext's `@text` would include scripts and hidden sort keys."""
    patterns = dict.fromkeys(filter(None, map(_markup_of, unseen)))
    return Cut(_MARKUP, dropped="|".join(patterns)) if patterns else Cut()


def _unsigned(cut: Cut, pick: Pick, peers: Sequence[Element]) -> Cut:
    """The cut without the signature that ends some posts, unless the example has one too."""
    signatures = (
        (last, word)
        for peer in (pick.element, *peers)
        for last in peer[-2:]
        for word in sorted(classes(last))
        if "signature" in word.lower()
    )
    last, word = next(signatures, (None, ""))
    if last is None or last.getparent() is pick.element or (cut.pattern and cut.source != _MARKUP):
        return cut
    rest = rf"<{tag(last)}\b[^>]*{literal(word)}.*"
    return Cut(_MARKUP, cut.pattern, "|".join(filter(None, [cut.dropped, rest])))


def _markup_of(unseen: Element) -> str:
    name = tag(unseen)
    if not is_name(name) or unseen.find(f".//{name}") is not None:
        return ""
    hiding = "" if name in ("script", "style", "noscript") else _HIDING
    return rf"<{name}\b{hiding}.*?<\/{name}>"


def _spaced(element: Element) -> str:
    return collapse(text_of(element).replace("\xa0", " "))


def _cuts(pick: Pick) -> Iterator[Cut]:
    """Every way worth trying, the most lasting first."""
    part, element = pick.part or "", pick.element
    text = element.get(pick.attribute, "") if pick.attribute else _spaced(element)
    found = re.finditer(" ?".join(map(re.escape, part.replace(" ", ""))), text)
    sides = [(text[: match.start()], match[0], text[match.end() :]) for match in found]
    labelled = [each for each in sides if pick.label and bare(each[0]).endswith(pick.label)]
    for before, value, after in labelled or sides[:4]:
        textual: Iterator[Cut] = (
            Cut(pick.attribute or "@text", p) for p in _patterns(before, value, after)
        )
        if len(value) > PASSAGE and not labelled:
            textual = iter(())  # the words beside a passage are the record's own
        if pick.attribute or not len(element):
            yield from textual
            continue
        if labelled and len(pieces_of(element)) > 1:
            yield from _up_to_next_label(element, pick.label)
        if labelled or (_form(value) and element.find("br") is None):
            yield from islice(textual, 1)
        tags = "|".join(dict.fromkeys(tag(child) for child in element if text_of(child)))
        if is_name(tags.replace("|", "")) and element.find("br") is None:
            yield Cut(_MARKUP, dropped=rf"<({tags})\b.*?<\/\1>")
        yield from _between_tags(element, before, value, after)
        yield from textual


def _up_to_next_label(element: Element, label: str) -> Iterator[Cut]:
    """Cuts from the label to the next line break or tag, where an unknown label may start."""
    inner = label_inside(element, label)
    stops = ["<br"] if inner is None else [rf"<{tag(inner)}\b", rf"<br|<{tag(inner)}\b"]
    for stop in (*stops, r"<br[^>]*>[^<:]*:"):
        yield Cut(_MARKUP, rf"{_announced(label, element)}(.*?)(?:{stop}|\Z)")


def _between_tags(element: Element, before: str, value: str, after: str) -> Iterator[Cut]:
    """Cuts in the markup, at the line breaks and tags where the value starts and ends."""
    start, end = len(key(before)), len(key(before + value))
    slack = len(value) // 10 if len(value) > PASSAGE else 0
    # Each with how far it is from the value's start or end.
    leads = [(start + 0.5, r"\A")] * (start <= slack)
    ends: list[tuple[int, str]] = []
    # A separator may stand between the value and the tag, as in "</b> - Austin, TX<br>".
    gap = len(key(re.split(r"\w", before)[-1]))
    at = len(key(element.text or ""))
    closed: Counter[str] = Counter()
    for child in element:
        if is_name(tag(child)) and abs(at - end) <= slack:
            ends += ((abs(at - end), stop) for stop in _stops_at(child))
        at += len(key(text_of(child)))
        closed.update(tag(inner) for inner in child.iter())
        if (
            start
            and -slack <= start - at <= max(slack, gap)
            and (child.tag == "br" or text_of(child))
        ):
            end_tag = "<br[^>]*>" if child.tag == "br" else rf"<\/{literal(tag(child))}>"
            times = f"{{{closed[tag(child)]}}}" * (closed[tag(child)] > 1)
            skip = r"[^\w<]*" * (start - at > slack)
            leads.insert(0, (abs(start - at), rf"\A(?>.*?{end_tag}){times}{skip}"))
        at += len(key(child.tail or ""))
    starts, stops = ([p for _, p in sorted(s, key=lambda pair: pair[0])] for s in (leads, ends))
    if not stops and (separator := _SEPARATOR.match(after)):
        stops.append(rf"(.*?)(?:{literal(separator[0])}|<br|\Z)")
    if not after:
        lines = element.find("br") is not None and not slack
        stops += [r"(.*?)(?:<br|\Z)"] * lines + [r"(.*?)\Z"]
    yield from (Cut(_MARKUP, lead + stop) for lead, stop in product(starts[:4], stops[:8]))


def _stops_at(child: Element) -> Iterator[str]:
    attributes = [value.split()[0] for value in map(str, child.values()) if value.strip()]
    for word in [*sorted(classes(child)), *attributes][:1]:
        if len(word) < 30 and not re.search(r"\d|&", word):
            yield rf"(.*?)(?:<{tag(child)}\b[^>]*{literal(word)}|\Z)"
    yield rf"(.*?)(?:<{tag(child)}\b|\Z)"
    yield rf"(.*)<{tag(child)}\b"


def _announced(label: str, element: Element) -> str:
    """A pattern for the label as this element's markup spells it, up to its colon if it has one."""
    markup = inner_html(element)
    words = r"\s+".join(map(re.escape, bare(label).split()))
    found = re.search(rf"(?:\A|>)[^\w<]*({words}(?:(?:\s|</\w+>)*[:：]|\s*</\w+>))", markup)
    written = r"\s+".join(map(literal, collapse(found[1] if found else label).split(" ")))
    return rf"(?:\A|>)[^\w<]*{written}"


def _patterns(before: str, value: str, after: str) -> Iterator[str]:
    labelled = re.search(r"[^\W\d][.]? ?[:：#=] ?$", before) is not None
    words = [rf"{literal(ending)}\s*" for ending in _endings(before.rstrip())]
    leads = [r"\A"] if not before else words if labelled else []
    stops = list(_stops(after))
    form = _form(value)
    if labelled and not (form and after):
        yield from (f"{lead}(.*?){stops[0]}" for lead in leads)
    if form == _NUMBER and not labelled and not re.search(r"\d", before + after):
        yield rf"\A\D*({form})\D*\Z"  # of two numbers, the first may be a discount or a date
    if form:
        yield from (f"{lead}({form})" for lead in (leads if labelled else ["", *words]))
    leads += [*_counted(before), *words]
    yield from (f"{lead}(.*?){stop}" for lead, stop in product(leads, stops))
    if (count := len(value.split()) - 1) < 6:
        some = rf"\S+(?: \S+){{{count}}}" if count else r"\S+"
        skip = rf"\A(?:\S+ ){{{len(before.split())}}}" if before else r"\A"
        yield from (f"{lead}({some})" for lead in (*leads, skip))
        yield rf"({some})\Z"


def _endings(before: str) -> list[str]:
    """The last words before a value, the likeliest to be its whole label first."""
    tail = re.split(r"\d|[|·•;,(] ?|[:：] (?=.)", before)[-1].split()[-4:]
    endings = [" ".join(tail[start:]) for start in range(len(tail))]
    whole = endings[:1] == [before]
    capital = [ending for ending in reversed(endings) if ending[0].isupper()]
    return list(dict.fromkeys([*endings[:whole], *capital, *endings]))


def _counted(before: str) -> Iterator[str]:
    """Patterns that skip the separators before a value: as many as here, or all of them."""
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
    if sum(map(str.isalpha, value.split())) > 2:
        return ""  # a name with a number in it
    runs = re.findall(r"\d+(?:,\d{3})*|[A-Za-z]+|.", value)
    return "".join(
        r"\d[\d,]*" if run[0].isdigit() and "$" in value else _run_form(run) for run in runs
    )


def _run_form(run: str) -> str:
    return r"\d+" if run.isdigit() else "[A-Za-z]+" if run.isalpha() else literal(run)
