"""Cells that a template leaves blank, cuts short or fills with another value.

The automatic reader says what each record shows. The records that the template did read say which
of those fields a column stands for, so fields that the user did not choose raise no alarm.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from statistics import median_low

from autoscrape.lazy import lazy
from autoscrape.page.lists.kinds import pattern_of
from autoscrape.page.lists.pairs import DIGIT
from autoscrape.page.page import Element, Page
from autoscrape.records.html.cards import Cards, Shown
from autoscrape.records.html.facts import labelled_facts
from autoscrape.records.html.filling import Filling
from autoscrape.records.html.fragments import worded
from autoscrape.records.model import Values, as_list, cell_text
from autoscrape.sampling import spread
from autoscrape.templates.cut_values import cut_short
from autoscrape.templates.matching import Matches
from autoscrape.templates.syntax import Outline, compared
from autoscrape.text.skeleton import FIGURES, Skeleton
from autoscrape.text.words import clean, key
from autoscrape.values.dates import has_date, is_date

Fields = dict[object, str]  # what a record shows: by label, by cell or by the reader's column
_MODELS = 8  # records that show where a column's values stand
_STEADY = 0.75  # the share of those in which the value must be in one and the same field
_LEARNED_FROM = 24


@dataclass(eq=False)
class Read:
    """A record as the template gave it, and as the page shows it."""

    values: Values
    shown: Shown

    @lazy
    def texts(self) -> dict[str, str]:
        return {name: clean(cell_text(value)) for name, value in self.values.items()}

    def has(self, column: str) -> bool:
        return any(as_list(self.values.get(column)))

    @property
    def is_row(self) -> bool:
        return len(self.shown.elements) == 1 and self.shown.elements[0].tag == "tr"

    @lazy
    def has_more(self) -> bool:
        """Whether it shows any words or links that are in none of its values."""
        rest = key(" ".join(self.lines))
        for text in sorted(self.texts.values(), key=len, reverse=True):
            rest = rest.replace(key(text), "", 1)
        links = (a.get("href") for element in self.shown.elements for a in element.iter("a"))
        taken = {None, *(each for value in self.values.values() for each in as_list(value))}
        return any(map(str.isalnum, rest)) or not taken.issuperset(links)

    @lazy
    def nodes(self) -> list[str]:
        return worded(self.shown.fragments())

    @lazy
    def lines(self) -> list[str]:
        page, elements = self.shown.page, self.shown.elements
        tails = [clean(e.tail or "") for e in elements if self.shown.loose]
        return [line for element in elements for line in page.lines_of(element)] + tails


def misread(matches: Matches) -> list[str]:
    """A sentence for each wrong cell of a page, as its other records show it to be."""
    records, columns = matches.records, matches.template.columns
    if not _can_miss(matches.template):
        return []
    gaps = [c for c in columns if len({any(as_list(r.get(c))) for r in records}) > 1]
    cut = {c.column for c in matches.template.captures if ":filter" in c.pipes}
    odd = {column: _odd_values(records, column) for column in _by_place(matches.template)}
    if len(records) < 2 or not (gaps or cut or any(odd.values())):
        return []
    reads = _reads(matches)
    suspects = {
        c: [r for r in reads if not r.has(c) or r.texts[c] in odd.get(c, ())]
        for c in columns
        if c in gaps or odd.get(c)
    }
    found = list(_wrong_cells(suspects, reads))
    for column in (column for column in columns if column in cut):
        own = [read for read in reads if isinstance(read.values.get(column), str)]
        shown = [(read.texts[column], read.lines, list(read.texts.values())) for read in own]
        for value, line in cut_short(shown):
            found.append(f'"{column}" is "{value[:80]}", of "{line[:160]}"')
    return found


def left_blank(matches: Matches, models: Sequence[Matches]) -> list[str]:
    """The same for columns that are blank all over the page, by other pages that have them."""
    reads = _reads(matches)
    gaps = [c for c in matches.template.columns if not any(read.has(c) for read in reads)]
    others = [read for model in models for read in _reads(model)]
    is_single = all(len(each.records) == 1 for each in (matches, *models))
    return list(_wrong_cells(dict.fromkeys(gaps, reads), others, is_single=is_single))


def _can_miss(template: Outline) -> bool:
    """Not if it takes one element whole, as a list of links does: a blank there is the page's."""
    reading = [rule for rule in template.rules if rule.captures]
    is_plain = not any(rule.optional or "nth-" in rule.traits for rule in template.rules)
    return len(reading) > 1 or not is_plain or any(c.pipes for c in template.captures)


def _by_place(template: Outline) -> list[str]:
    """The columns that would take a neighbour's value if a record had a part less.

    Rows of tables are left to the check of their cells.
    """
    if any(rule.tag in ("tr", "td") for rule in template.roots):
        return []
    inner = template.rules[1:]
    unnamed = (rule for rule in inner if "nth-" in rule.traits or not compared(rule))
    return [c.column for rule in unnamed for c in rule.captures if c.source.startswith("@")]


def _odd_values(records: list[Values], column: str) -> set[str]:
    """Those of another kind than nearly all the others, as a date is among names."""
    texts = [clean(cell_text(record[column])) for record in records if record.get(column)]
    kinds = Counter(map(pattern_of, texts))
    if len(kinds) < 2 or max(kinds.values()) < _STEADY * len(texts):
        return set()
    return {text for text in texts if pattern_of(text) != kinds.most_common(1)[0][0]}


def _reads(matches: Matches) -> list[Read]:
    page, roots = matches.page, matches.template.roots
    is_loose = any(rule.tag == "*" for rule in roots[1:])
    scopes = matches.elements if len(roots) == 1 else _with_siblings(matches.elements)
    pairs = zip(matches.records, scopes, strict=True)
    return [Read(values, Shown(page, own, loose=is_loose)) for values, own in pairs if own]


def _with_siblings(scopes: list[list[Element]]) -> list[list[Element]]:
    """Where a record is a run of siblings, one that no rule matched is part of it too."""
    heads = {own[0] for own in scopes if own}

    def up_to_next(head: Element) -> list[Element]:
        return [head, *takewhile(lambda e: e not in heads, islice(head.itersiblings(), 40))]

    runs = [up_to_next(own[0]) if own else [] for own in scopes]
    usual = median_low(map(len, runs))
    return [
        run[: max(usual, run.index(own[-1]) + 1)] if own and own[-1] in run else own
        for own, run in zip(scopes, runs, strict=True)
    ]


def _wrong_cells(
    suspects: dict[str, list[Read]], others: list[Read], *, is_single: bool = False
) -> Iterator[str]:
    models, doubted = {}, {}
    for column, odd in ((column, set(reads)) for column, reads in suspects.items() if reads):
        sound = [read for read in others if read.has(column) and read not in odd]
        doubted[column] = [read for read in suspects[column] if is_single or read.has_more]
        if doubted[column] and len(sound) >= (1 if is_single else 2):
            models[column] = spread(sound, _MODELS)
    needed = list(dict.fromkeys(read for c in models for read in (*models[c], *doubted[c])))
    fields = _fields(needed, is_single=is_single)
    for column, sound in models.items():
        places = _places(column, {read: fields[read] for read in sound})
        usual = [(fields[m].get(place, ""), m.texts[column]) for place in places[:1] for m in sound]
        known = {place for read in sound for place in fields[read]}.difference(places)
        is_usual = len(suspects[column]) <= (1 - _STEADY) * len(others) and not is_single
        for read in doubted[column]:
            own, value = fields[read], read.texts.get(column, "")
            shown = min((own.get(place, "") for place in places), key=len, default="")
            if not (shown and _holds_value(shown, read, usual, value)):
                shown = _in_its_place(column, read, sound) if is_usual else ""
                is_other = not value and any(own.get(place) == shown for place in known)
                shown = "" if is_other or shown == value else shown
            if is_single and not shown and not value:
                shown = _relabelled(own, places, [fields[model] for model in sound], read)
            if shown:
                ours = f'"{value[:80]}"' if value else "blank"
                yield f'"{column}" is {ours}, but the record shows "{shown[:100]}"'


def _in_its_place(column: str, read: Read, models: list[Read]) -> str:
    """In a record with the same run of texts as another, whatever its tags: the one in turn."""
    kinds = list(map(pattern_of, read.nodes))
    for model in models:
        if model.texts[column] in model.nodes and list(map(pattern_of, model.nodes)) == kinds:
            return read.nodes[model.nodes.index(model.texts[column])]
    return ""


def _relabelled(own: Fields, places: list[object], models: list[Fields], read: Read) -> str:
    """The fact that has a new label in the place of the column's, and a value of its kind.

    Other facts are optional, so the page must have just as many as a model, in the same order.
    """
    labels, known = list(own), {label for model in models for label in model}
    for model in (m for m in models if len(m) == len(own) and own.keys().isdisjoint(places)):
        pairs = list(zip(model, labels, strict=True))
        if any(old != new and new in known for old, new in pairs):
            continue
        for old, new in ((old, new) for old, new in pairs if old in places):
            is_taken = key(own[new]) in map(key, read.texts.values())
            if pattern_of(own[new]) == pattern_of(model[old]) and not is_taken:
                return f"{new}: {own[new]}"
    return ""


def _fields(reads: list[Read], *, is_single: bool) -> dict[Read, Fields]:
    if is_single:
        return {read: _facts(read.shown.page) for read in reads}
    loose = [read.shown for read in reads if not read.is_row]
    cards = Cards.learn(spread(loose, _LEARNED_FROM)) if loose else Cards()

    def of_card(read: Read) -> Fields:
        cards.fill(read.shown, filling := Filling())
        return {name: clean(cell_text(value)) for name, value in filling.values.items()}

    return {read: _cells(read) if read.is_row else of_card(read) for read in reads}


def _facts(page: Page) -> Fields:
    return {label.casefold(): clean(text) for label, text in labelled_facts(page).items()}


def _cells(read: Read) -> Fields:
    row, fields = read.shown.elements[0], Fields()
    for place, cell in enumerate(row):
        fields[len(row), place] = read.shown.page.text_of(cell)
        # Of several links, the others may be other kinds of document.
        links = [href for link in cell.iter("a") if (href := link.get("href", "#"))[:1] != "#"]
        fields[len(row), place, len(links)] = "; ".join(links)
    return fields


def _places(column: str, models: dict[Read, Fields]) -> list[object]:
    """The fields in which the column's values stand. Several, if the models cannot tell which."""
    votes: dict[object, float] = defaultdict(float)
    for read, fields in models.items():
        value = key(read.texts[column])
        for place, text in ((place, key(text)) for place, text in fields.items() if text):
            # The template may have taken the field's label with it.
            is_labelled = isinstance(place, str) and value == key(f"{place}: ") + text
            votes[place] += 1 if value == text or is_labelled else 0.9 * (value in text)
    most = max(votes.values(), default=0)
    return [place for place, count in votes.items() if count == most >= _STEADY * len(models)]


def _holds_value(text: str, read: Read, usual: list[tuple[str, str]], value: str) -> bool:
    """`usual` has the same field, and the column's value in it, for other records."""
    is_taken = key(value) in key(text) if value else key(text) in map(key, read.texts.values())
    if is_taken or not any(map(str.isalnum, text)):
        return False
    if all(len(key(field)) <= len(key(value)) for field, value in usual):
        return read.is_row or pattern_of(text) in {pattern_of(field) for field, _ in usual}
    if value:
        return False
    # The value is only part of its field, which may be there without it.
    if all(is_date(part) for _, part in usual):
        return has_date(text)
    skeleton = Skeleton()

    def size(field: str) -> int:
        tokens = skeleton.tokens(field)
        return tokens.count(FIGURES) if DIGIT.search(usual[0][1]) else len(tokens)

    return size(text) >= max(1, min(size(field) for field, _ in usual if field))
