"""A picked value that is one item of a list inside its record, and so stands for all of them."""

from collections.abc import Collection

from autoscrape.page.lists.kinds import kind
from autoscrape.page.lists.labels import PREFIX
from autoscrape.page.lists.listing import listings
from autoscrape.page.markup import tag
from autoscrape.page.page import Element
from autoscrape.templates.builder import marks
from autoscrape.templates.builder.draft import Draft, DraftColumn
from autoscrape.templates.builder.locate import locate
from autoscrape.templates.builder.parts import Cut
from autoscrape.templates.builder.records import is_fact
from autoscrape.templates.builder.spots import Pick
from autoscrape.templates.builder.view import lineage, position, text_of
from autoscrape.templates.rule import Clause, Rule


def item_of(draft: Draft, home: int, pick: Pick, others: Collection[Pick]) -> Element | None:
    """The item that holds the pick. `others` are the picks of the other columns."""
    scope, page = draft.scopes[home], draft.records.page_of(pick.element)
    if pick.part or len(scope) > 1:
        return None
    rows = {row.elements[0]: each for each in listings(page) for row in each.records}
    inside = lineage(pick.element, scope)[:-2]
    item = next((step for step in inside if step.tag == "li" or step in rows), None)
    if item is None:
        return None
    if item in rows and rows[item].headers:
        return item
    fellows = _like(item, lineage(item)[1])
    held = (step for other in others for step in lineage(other.element))
    are_fields = any(step in fellows and step is not item for step in held)
    label = draft.labels.of(pick.element, scope)
    has_label = is_fact(page, pick) and label and label.level <= inside.index(item)
    if are_fields or has_label or all(PREFIX.match(text_of(each)) for each in fellows):
        return None
    lengths = {len(_like(item, box)) for box in draft.counterparts(lineage(item)[1], home).values()}
    # In a card, a list of steady length is mostly a way to lay out its fields.
    return item if len(lengths) > 1 or (len(fellows) > 1 and not draft.records.listed) else None


def add_items(draft: Draft, name: str, home: int, pick: Pick, item: Element) -> None:
    """Add a column that holds the picked value of each item."""
    container = lineage(item)[1]
    roots = {number: scope[0] for number, scope in draft.scopes.items()}
    wanted = draft.aligner.counterparts(container, home)
    label = draft.labels.of(container, draft.scopes[home])
    shared = (mark for mark in marks.names(item) if all(map(mark.holds, _like(item, container))))
    rule = Rule(tag(item), [mark.test for mark in shared][:1])
    locate(roots, wanted, home, name, label).attach(draft.rules[0]).children[0] = rule
    path = lineage(pick.element, (item,))[:-1]
    if not pick.attribute and text_of(item) == text_of(pick.element):
        path = []  # other items may lack its link or bold face
    for step in reversed(path):
        rule = rule.child(position(step), tag(step), f":nth-child({position(step)})")
    capture = Clause(name, pick.attribute) if pick.attribute else None
    rule.captures.append(capture or Cut().capture(name, [pick.element]))
    draft.columns.append(DraftColumn(name, wanted, 0, several=True))


def _like(item: Element, container: Element) -> list[Element]:
    return [child for child in container if kind(child) == kind(item)]
