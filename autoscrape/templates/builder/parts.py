"""How to cut a value out of an element that holds more than the value."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice, product

from autoscrape.page.lists.kinds import WORDY, classes, pattern_of
from autoscrape.page.lists.labels import PREFIX, bare
from autoscrape.page.markup import tag
from autoscrape.page.page import Element, is_hidden_by_markup
from autoscrape.templates.builder.labels import Label, label_inside, pieces_of
from autoscrape.templates.builder.patterns import SEPARATOR, form_of, patterns, word_counts
from autoscrape.templates.builder.spots import PASSAGE, Pick, is_same
from autoscrape.templates.builder.view import inner_html, lineage, text_of
from autoscrape.templates.rule import Clause, is_name, literal
from autoscrape.text.skeleton import WORDS, Side, Skeleton, agreement, is_unbalanced
from autoscrape.text.words import clean, collapse, key
from autoscrape.values.dates import is_date

_MARKUP = "@inner-html"
_VERBATIM = "@strip-tags"  # the text with all its spaces
_COLUMN_GAP = r"(?:\s{2,}|\n|\t)"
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
_HIDING = r"[^>]*(?:display:\s*none|visibility:\s*hidden|(?<!:) hidden\b)"
_LONGEST_LINE = 600  # characters; a longer text is prose, and has no fields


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
        elif self.source == _VERBATIM:
            text = "".join(map(str, element.itertext()))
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
            pipes += f":filter(/{self.pattern if self.source in (_MARKUP, _VERBATIM) else plain}/)"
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
    value = pick.part
    texts = {e: Cut(pick.attribute or "@text").read(e) for e in (pick.element, *peers)}
    skeleton = Skeleton.of(texts.values())
    model = _sides(skeleton, texts[pick.element], value)

    # A long title is still one field of a line, if the other records have the same beside it.
    is_field = len(value) <= PASSAGE or _is_framed(skeleton, model, texts.values())

    @cache
    def fit(peer: Element, other: str) -> float:
        """A value is whole if it is like the example, and so is what is left on each side."""
        likeness = _likeness(other, value)
        around = map(agreement, model, _sides(skeleton, texts[peer], other))
        return likeness if likeness < 0 else likeness / 2 + sum(around)

    for name in (name for name, text in pieces_of(pick.element).items() if text == value):
        if name == pick.label or (not pick.label and not known):
            # It is all that follows a label, or a whole line, and so it is in the other records.
            known = {peer: pieces_of(peer).get(name, "") for peer in peers} | dict(known)

    def merit(cut: Cut) -> float:
        values = [cut.read(peer) for peer in peers]
        right = sum(key(cut.read(element)) == key(text) for element, text in known.items())
        if not is_field:
            # A cut that is a few words off on the example loses to one that is exact.
            spare = len(text_of(pick.element)) - len(value)
            off = min(abs(len(key(cut.read(pick.element))) - len(key(value))), 20) / 45
            kept = sum(map(partial(_kept, cut, spare), peers, values))
            return 10 * right + kept - off * len(peers)
        return 10 * right + sum(fit(*pair) for pair in zip(peers, values, strict=True) if pair[1])

    def fitting(cuts: Iterator[Cut]) -> list[Cut]:
        return [cut for cut in dict.fromkeys(cuts) if is_same(cut.read(pick.element), value)]

    marked = fitting(_cuts(pick, skeleton if is_field else None))
    if is_field:
        return max(marked or fitting(_counting_cuts(pick)), key=merit, default=None)
    # A passage with a few words too many is better than none.
    best = max([*marked, _whole(unseen)], key=merit)
    return best if pick.attribute else _unsigned(best, pick, peers)


def _kept(cut: Cut, spare: int, element: Element, passage: str) -> float:
    """From 0 to 1: how well a cut did. One that drops far more than in the example is suspect."""
    by_name = "\\b[^>]*" in cut.pattern
    excess = len(text_of(element)) - len(passage) > 2 * spare + PASSAGE
    return 0 if not passage else 0.5 if excess and not by_name and cut.pattern else 1


def _sides(skeleton: Skeleton, text: str, value: str) -> tuple[Side, Side]:
    whole = re.search(rf"(?<!\w){re.escape(value)}(?!\w)", text)
    start = whole.start() if whole else text.find(value)
    return skeleton.sides(text[:start], text[start + len(value) :]) if start >= 0 else ((), ())


def _is_framed(skeleton: Skeleton, model: tuple[Side, Side], texts: Collection[str]) -> bool:
    short = len(texts) > 2 and max(map(len, texts)) < _LONGEST_LINE
    return short and all(side[:1] != (WORDS,) for side in model) and bool(skeleton.standing)


def _likeness(value: str, example: str) -> float:
    """From -1 to 1."""
    if is_date(example):
        return 1 if is_date(value) else -1
    form = pattern_of(example)
    if PREFIX.search(value) and not PREFIX.search(example):
        return -1  # it ran on into the next label
    if is_unbalanced(value) and not is_unbalanced(example):
        return -0.5
    same = pattern_of(value) == form
    if not same and form != WORDY and re.search(r"\d", value):
        return 0.2
    if not same and form != WORDY and SEPARATOR.search(example) is None:
        return -0.5
    if form == WORDY and re.search(r"[^\W\d]{2}", value):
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
    if hiding and unseen.get("class") and not is_hidden_by_markup(unseen):
        hiding = f'[^>]*class="{literal(unseen.get("class", ""))}"'  # a style sheet hides it
    return rf"<{name}\b{hiding}.*?<\/{name}>"


def _spaced(element: Element) -> str:
    return collapse(text_of(element).replace("\xa0", " "))


def _places(pick: Pick) -> tuple[list[tuple[str, str, str]], bool]:
    """The text before the part, the part and the text after; and whether its label is there."""
    part, element = pick.part or "", pick.element
    text = element.get(pick.attribute, "") if pick.attribute else _spaced(element)
    found = re.finditer(" ?".join(map(re.escape, part.replace(" ", ""))), text)
    sides = [(text[: match.start()], match[0], text[match.end() :]) for match in found]
    labelled = [each for each in sides if pick.label and bare(each[0]).endswith(pick.label)]
    return labelled or sides[:4], bool(labelled)


def _counting_cuts(pick: Pick) -> Iterator[Cut]:
    for place in _places(pick)[0]:
        yield from (Cut(pick.attribute or "@text", pattern) for pattern in word_counts(*place))


def _cuts(pick: Pick, skeleton: Skeleton | None) -> Iterator[Cut]:
    """Every way worth trying, the most lasting first. A passage has no `skeleton`."""
    element, (places, labelled) = pick.element, _places(pick)
    if element.tag == "pre" and not pick.attribute:  # its columns are lined up by spaces
        skips = (rf"(?>.*?{_COLUMN_GAP}){{{count}}}" if count else "" for count in range(12))
        yield from (Cut(_VERBATIM, rf"\A\s*+{skip}(.*?)(?:{_COLUMN_GAP}|\s*\Z)") for skip in skips)
    for before, value, after in places:
        found = patterns(before, value, after, skeleton or Skeleton())
        textual: Iterator[Cut] = (Cut(pick.attribute or "@text", pattern) for pattern in found)
        if not (skeleton or labelled):
            textual = iter(())  # the words beside a passage are the record's own
        if pick.attribute or not len(element):
            yield from textual
            continue
        if labelled and len(pieces_of(element)) > 1:
            yield from _up_to_next_label(element, pick.label)
        if labelled or (form_of(value) and element.find("br") is None):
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
    if not stops and (separator := SEPARATOR.match(after)):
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
