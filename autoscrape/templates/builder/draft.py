"""A template in the making: columns are added one by one, each checked against every record."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from lxml import etree

from autoscrape.errors import NotOnPage
from autoscrape.page.lists.kinds import kind, pattern_of
from autoscrape.page.lists.labels import PREFIX, bare
from autoscrape.page.markup import tag
from autoscrape.page.page import HIDDEN, OFFSCREEN, Element, select
from autoscrape.sampling import spread
from autoscrape.templates.builder import marks, parts
from autoscrape.templates.builder.align import Aligner, Found
from autoscrape.templates.builder.labels import Label, Labels
from autoscrape.templates.builder.locate import Locator, locate
from autoscrape.templates.builder.marks import Mark
from autoscrape.templates.builder.parts import Cut
from autoscrape.templates.builder.records import Records
from autoscrape.templates.builder.spots import PASSAGE, Pick
from autoscrape.templates.builder.view import lineage, text_of
from autoscrape.templates.fallbacks import ELSE
from autoscrape.templates.rule import Rule
from autoscrape.text.words import clean, key

_UNSEEN = f".//*[self::script or self::style or @{HIDDEN} or @{OFFSCREEN}]"
_MOST_ALTERNATIVES = 4


@dataclass(frozen=True)
class DraftColumn:
    name: str
    found: Found  # the element that its capture should read, in each record of the sample
    doubtful: int  # how many records leave it unclear which element that is
    several: bool = False  # it is meant to hold a list of values


class Draft:
    def __init__(self, records: Records, shown: Sequence[int] = ()) -> None:
        """`shown` are the records that examples come from."""
        self.records = records
        self.scopes = {number: records.scopes[number] for number in (*shown, *records.sample())}
        self.labels = Labels(list(self.scopes.values()), records.listed)
        self.aligner = Aligner(self.scopes, self.labels)
        self.columns: list[DraftColumn] = []
        self.examples: dict[str, tuple[int, Pick]] = {}  # the user's, by column, with its record
        first = next(iter(self.scopes))
        heads = {number: scope[0] for number, scope in self.scopes.items()}
        # A rule for each element of a record, and the elements that it stands for.
        own = {tag(heads[number]) for number in (first, *shown)}
        self._members: list[tuple[Rule, Found]] = [(Rule("*" if len(own) > 1 else min(own)), heads)]
        self._cell_aligners: dict[tuple[Element, ...], Aligner] = {}

    @property
    def rules(self) -> list[Rule]:
        return [rule for rule, _ in self._members]

    def add_examples(self, name: str, picks: Mapping[int, Pick], *, lines: bool = False) -> None:
        """Add the column that these records show. One in other markup gets a rule of its own."""
        left = dict(picks)
        for column in (name, *[ELSE + name] * _MOST_ALTERNATIVES):
            if not left:
                return
            home = next(iter(left))
            pick = left.pop(home)
            alike = {n: left.pop(n) for n in self._alike(pick, home, left)}
            self.add(column, home, pick, alike or None, lines=lines)

    def _alike(self, pick: Pick, home: int, others: Mapping[int, Pick]) -> list[int]:
        """The picks that one rule should read with this one: those whose places it would fill."""
        if pick.after or not others:
            return [number for number, other in others.items() if other.after]
        aligner = self._surroundings(pick.element, home)[2]
        reached = aligner.counterparts(pick.element, home, pick.label)
        return [
            number
            for number, other in others.items()
            if (other.element.tag, other.attribute) == (pick.element.tag, pick.attribute)
            and (number in reached or not marks.is_named(pick.element))
        ]

    def add(
        self,
        name: str,
        home: int,
        pick: Pick,
        also: Mapping[int, Pick] | None = None,
        *,
        lines: bool = False,
    ) -> Found:
        """Add the column that `pick` shows in record `home`. Returns its element in each record.

        `lines` keeps the line breaks in its values.
        """
        if pick.after:
            return self._add_bare_text(name, home, pick)
        rule, roots, aligner = self._surroundings(pick.element, home)
        wanted = aligner.counterparts(pick.element, home, pick.label)
        if pick.label and self.records.listed and len(wanted) == 1 < len(roots) and also is None:
            # Words that come in no other record are not a label.
            pick = replace(pick, label="")
            wanted = aligner.counterparts(pick.element, home)
        caption = self._caption(pick, roots, wanted) if not also else None
        wanted = _links_with(caption, roots) | {home: pick.element} if caption else wanted
        wanted = dict(roots) if pick.element is roots[home] and not pick.label else wanted
        wanted |= {n: other.element for n, other in (also or {}).items() if n in roots}
        wanted = {n: e for n, e in wanted.items() if n in roots and roots[n] in lineage(e)}
        known = {p.element: p.part for p in (also or {}).values() if p.part}
        if self.examples and (passages := _paragraphs(wanted, roots, home, pick)):
            wanted = {number: lineage(element)[1] for number, element in wanted.items()}
            known = {wanted[number]: text for number, text in passages.items()}
            pick = replace(pick, part=passages[home])
        elif not (pick.attribute or pick.label):
            wanted = self._lifted(wanted, roots, home, aligner)
        pick = replace(pick, element=wanted[home])
        label = self.labels.of(pick.element, aligner.scopes[home], pick.label)
        cut = self._cut(name, pick, list(wanted.values()), known)
        if lines and not pick.attribute and any(map(parts.has_lines, wanted.values())):
            cut = parts.with_lines(cut)
        read = wanted
        if pick.element is not roots[home]:
            locator = locate(roots, wanted, home, name, label, caption=caption)
            if label and _needs_wrapper(label, locator) and cut == Cut():
                cut, read = parts.after_label(label, locator.path[label.level]), roots
            else:
                if locator.counts_siblings and rule is self.rules[0] and self.records.listed:
                    _require_same_count(rule, roots, wanted)
                rule = locator.attach(rule)
        rule.captures.append(cut.capture(name, list(wanted.values())))
        doubts = sum(target is pick.element for target, _ in aligner.doubtful)
        self.columns.append(DraftColumn(name, {n: read[n] for n in wanted}, doubts))
        return wanted

    def _caption(self, pick: Pick, roots: Found, wanted: Found) -> Mark | None:
        """A word that tells a link from the others of its record, where its place does not."""
        own = next((root for root in roots.values() if root in lineage(pick.element)[1:]), None)
        if own is None or pick.attribute != "href" or not self.records.listed:
            return None
        for mark in marks.captions(pick.element):
            found = _links_with(mark, roots)
            placed = sum(map(mark.holds, wanted.values()))
            is_first = next(filter(mark.holds, own.iter("a"))) is pick.element
            if is_first and len(found) > max(1, len(roots) / 3):
                is_misplaced = any(wanted.get(n) is not link for n, link in found.items())
                is_usual = len(found) > 0.7 * len(wanted) or placed == len(wanted)
                return mark if is_misplaced and is_usual else None
        return None

    def _add_bare_text(self, name: str, home: int, pick: Pick) -> Found:
        rule, roots = self._member(pick.element, home)
        texts = {number: etree.Element("span") for number in roots}
        for number, text in texts.items():
            text.text = roots[number].tail
            text.tag = "pre" if lineage(roots[number])[1].tag == "pre" else "span"
        whole = key(text_of(texts[home])) == key(pick.part or "")
        own = Pick(texts[home], part=None if whole else pick.part)
        rule.after.append(
            self._cut(name, own, [*texts.values()], {}).capture(name, [*texts.values()])
        )
        self.columns.append(DraftColumn(name, roots, 0))
        return roots

    def add_list(self, name: str, home: int, container: Element, items: str) -> None:
        """Add a column that holds the text of each item in a page's list."""
        roots, wanted = self._members[0][1], self.aligner.counterparts(container, home)
        rule = locate(roots, wanted, home, name, None).attach(self.rules[0])
        rule.children[0] = Rule(items, captures=[Cut().capture(name, [container])])
        self.columns.append(DraftColumn(name, wanted, 0, several=True))

    def counterparts(self, element: Element, home: int, own: str = "") -> Found:
        """The same field in each record; in a table, that is in the same column."""
        row = self.scopes[home][0]
        if self.records.tabular and row in lineage(element)[1:]:
            rows = {n: self.records.cells(scope[0]) for n, scope in self.scopes.items()}
            return self._column(rows, element, home)[2].counterparts(element, home, own)
        return self.aligner.counterparts(element, home, own)

    def fragility(self, name: str, home: int, pick: Pick) -> float:
        """How likely a rule for this pick is to fail on other pages, as a cost."""
        roots = self._members[0][1]
        if pick.element is roots[home]:
            return 20
        wanted = self.aligner.counterparts(pick.element, home, pick.label)
        label = self.labels.of(pick.element, self.scopes[home], pick.label)
        missing = 1 - len(wanted) / len(roots)
        # The words around a name in a sentence are the record's own, and no other has them.
        in_prose = not pick.label and any(map(str.isalpha, pick.part or "")) and pick.cost > 3
        return locate(roots, wanted, home, name, label).cost + 8 * missing + 6 * in_prose

    def _surroundings(self, element: Element, home: int) -> tuple[Rule, Found, Aligner]:
        """The smallest part of the record that has a rule of its own: a sibling, or a cell."""
        scope, line = self.scopes[home], lineage(element)
        rule, roots = self._member(next((e for e in line if e in scope), scope[0]), home)
        if roots[home].tag != "tr" or element is roots[home]:
            return rule, roots, self.aligner
        rows = {number: self.records.cells(row) for number, row in roots.items()}
        index, mark, aligner = self._column(rows, element, home)
        cells = {number: cell for number, (cell,) in aligner.scopes.items()}
        # Any row may have a <th> in its first column.
        name = "td" if {cell.tag for cell in cells.values()} == {"td"} and index else "*"
        test = mark.test if mark else f":nth-child({index + 1})"
        return rule.child(index + 1, name, test), cells, aligner

    def _column(
        self, rows: Mapping[int, list[Element]], element: Element, home: int
    ) -> tuple[int, Mark | None, Aligner]:
        """The place of the element's cell, the mark of its column, and an aligner for that."""
        line = lineage(element)
        index = next(n for n, cell in enumerate(rows[home]) if cell in line)
        mark = _column_mark(rows, rows[home][index], "".join(self.records.headers[index:][:1]))
        if mark:
            cells = {n: cell for n, row in rows.items() for cell in row if mark.holds(cell)}
        else:
            cells = {n: row[index] for n, row in rows.items() if index < len(row)}
        fresh = Aligner({number: (cell,) for number, cell in cells.items()}, self.labels)
        return index, mark, self._cell_aligners.setdefault(tuple(cells.values()), fresh)

    def _member(self, root: Element, home: int) -> tuple[Rule, Found]:
        """The rule for one of the siblings that make up a record, and that sibling in each record.

        Hext takes siblings in order, so those before it get rules too.
        """
        scope = self.scopes[home]
        place = 0
        for sibling in scope[: scope.index(root) + 1]:
            known = [n for n, (_, roots) in enumerate(self._members) if roots.get(home) is sibling]
            if known:
                place = known[0]
            elif sibling.tag == root.tag or sibling.tag not in ("br", "hr"):
                place += 1
                self._members.insert(place, self._follower(sibling, home))
        return self._members[place]

    def _follower(self, sibling: Element, home: int) -> tuple[Rule, Found]:
        prefix = PREFIX.match(text_of(sibling))
        labelled = self.aligner.counterparts(sibling, home, bare(prefix[0])) if prefix else {}
        aligned = labelled if len(labelled) > 1 else self.aligner.counterparts(sibling, home)
        roots = {n: e for n, e in aligned.items() if e in self.scopes[n][1:]}
        rivals = {e for scope in self.scopes.values() for e in scope[1:] if e.tag == sibling.tag}
        rivals -= set(roots.values())
        options = marks.names(sibling) + ([marks.begins_with(prefix[0], 1)] if prefix else [])
        if any(scope[1:] and n not in roots for n, scope in self.scopes.items()):
            options += [marks.has_pattern(pattern_of(text_of(sibling)) or "^$", 4)]
        true = (mark for mark in options if all(map(mark.holds, roots.values())))
        tests = [mark.test for mark in true if not any(map(mark.holds, rivals))][:1]
        return Rule(tag(sibling), tests, optional=True), roots

    def _lifted(self, wanted: Found, roots: Found, home: int, aligner: Aligner) -> Found:
        """The cell or labelled element around each value, if it holds no other text."""
        line = lineage(wanted[home], (roots[home],))
        label = self.labels.of(wanted[home], aligner.scopes[home])
        outer = line[label.level] if label and label.element is not None else line[-1]
        if outer.tag not in ("td", "th") and not (label and label.element is not None):
            return wanted
        wider = roots if outer is roots[home] else aligner.counterparts(outer, home)
        same = all(n in wider and text_of(wider[n]) == text_of(e) for n, e in wanted.items())
        named = label and marks.names(wanted[home]) and marks.names(wanted[home])[0].cost < 1
        return {n: e for n, e in wider.items() if n in roots} if same and not named else wanted

    def _cut(self, name: str, pick: Pick, peers: list[Element], known: dict[Element, str]) -> Cut:
        inner = (e for peer in peers if len(peer) for e in select(peer, _UNSEEN))
        hidden = any(HIDDEN in step.attrib for step in lineage(pick.element))
        unseen = [] if hidden else [e for e in inner if text_of(e)]
        cut = parts.cut_for(pick, spread(peers, 40), unseen, known)
        if cut is None:
            whole = text_of(pick.element)[:200]
            raise NotOnPage(
                f'No rule tells the {name} "{pick.part}" from the text around it. '
                f'Give the whole text instead: "{whole}".'
            )
        return cut


def _links_with(caption: Mark, roots: Found) -> Found:
    found = ((n, next(filter(caption.holds, root.iter("a")), None)) for n, root in roots.items())
    return {number: link for number, link in found if link is not None}


def _paragraphs(wanted: Found, roots: Found, home: int, pick: Pick) -> dict[int, str]:
    """Each record's passage, if the example's is one paragraph where others have several."""
    paragraph = pick.element.tag == "p" or (kind(pick.element) == "div" and not pick.element.attrib)
    if not paragraph or pick.part or pick.attribute or pick.element is roots[home]:
        return {}
    runs = {
        number: [text_of(e) for e in lineage(element)[1] if kind(e) == kind(element)]
        for number, element in wanted.items()
    }
    passages = {number: clean(" ".join(run)) for number, run in runs.items()}
    long = sum(len(text) > PASSAGE for text in passages.values()) > len(passages) / 2
    return passages if long and len(runs[home]) == 1 < max(map(len, runs.values())) else {}


def _require_same_count(record: Rule, roots: Found, wanted: Found) -> None:
    """Make the rule demand as many siblings as the example has, for a field known by position.

    A record with more or fewer is then missed, which `extract` reports, instead of misread.
    """
    parents = [lineage(element)[1] for element in wanted.values()]
    if len(parents) < len(roots) or len({len(parent) for parent in parents}) > 1:
        return
    count = marks.has_children(len(parents[0]), 0).test
    if parents[0] in roots.values():
        record.tests += [count] * (count not in record.tests)
        return
    shared = [mark.test for mark in marks.names(parents[0]) if all(map(mark.holds, parents))]
    if not any(search.tests == [count, *shared[:1]] for search in record.searches):
        record.searches.append(Rule(tag(parents[0]), [count, *shared[:1]]))


def _needs_wrapper(label: Label, locator: Locator) -> bool:
    """Whether a label and its unmarked value lie directly in the record, with no wrapper."""
    named = locator.cost < 3 and not locator.errors
    return label.element is not None and label.level + 2 == len(locator.path) and not named


def _column_mark(rows: Mapping[int, list[Element]], cell: Element, header: str) -> Mark | None:
    """A name that the cells of this column bear. Unlike a position, it survives a new column."""
    widest = max(map(len, rows.values()))
    full = [row for row in rows.values() if len(row) == widest]
    for mark in marks.names(cell, header):
        places = [[n for n, other in enumerate(row) if mark.holds(other)] for row in rows.values()]
        steady = len({tuple(map(mark.holds, row)) for row in full}) == 1
        moves = len({place[0] for place in places if place}) > 1
        if steady and max(map(len, places)) == 1 and (moves or marks.resembles(header, mark.test)):
            return mark
    return None
