"""What a page's style sheets hide, for when no browser has looked at it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from lxml import etree
from selectolax.lexbor import LexborHTMLParser, SelectolaxError

_WINDOW = 1366  # pixels wide, like the browser's
_EM = 16
_HIDING = {"display": ("none",), "visibility": ("hidden", "collapse")}
_OFFSCREEN = "offscreen"
_MAY_HIDE = re.compile(r"(?:display|visibility)\s*:\s*(?:none|hid|coll)|clip|:\s*-\d{3}", re.I)
_OUT_OF_SIGHT = re.compile(r"clip:rect\([01](?:px)?\b|clip-path:inset\(50%|(?:left|top):-\d{3,}")
_WIDTH = re.compile(r"\(\s*(min|max)-width\s*:\s*([\d.]+)(px|r?em)\s*\)")
_OLD_PSEUDO_ELEMENTS = ("before", "after", "first-line", "first-letter")
# Longer sheets, and deeper rules, are left unread: no site needs them, and they take seconds.
_LONGEST_SHEET, _DEEPEST = 2_000_000, 8
_REVEALED = ("a", "button", "form", "input", "select", "table", "tr", "li", "article")
_SMALL_PART = 4  # elements


class Rule(NamedTuple):
    weight: tuple[bool, int, int, int]  # whether it is !important, and its specificity
    selector: str
    needs: frozenset[str]  # classes and ids, as ".name" and "#name", without which nothing matches
    property: str
    hides: bool


class Unseen(NamedTuple):
    hidden: list[etree._Element]
    offscreen: list[etree._Element]  # kept for screen readers


def unseen_by(sheets: Iterable[str], tree: etree._Element, dom: str) -> Unseen:
    """The elements that these sheets take from sight. `dom` is the text of the tree."""
    sheets = list(sheets)
    if not any(map(_may_hide, sheets)):
        return Unseen([], [])
    names = {f".{name}" for names in _values(tree, "class") for name in names.split()}
    names.update(f"#{name}" for name in _values(tree, "id"))
    rules = [rule for sheet in sheets for rule in _rules(sheet) if rule.needs <= names]
    if not any(rule.hides for rule in rules):
        return Unseen([], [])
    # Lexbor has the selector engine. Its elements are the tree's own, tag by tag and in order.
    document = LexborHTMLParser(dom, scripting=True)
    winners: dict[tuple[int, str], tuple[str, Rule]] = {}
    for rule in sorted(rules, key=lambda rule: rule.weight):
        for node in _matches(document, rule.selector) if rule.hides or winners else ():
            winners[node.mem_id, rule.property] = node.tag, rule
    by_tag = defaultdict(list)
    for (node_id, _), (tag, rule) in winners.items():
        if rule.hides and tag not in ("html", "body"):
            by_tag[tag].append((node_id, rule))
    found, has_script = Unseen([], []), tree.find(".//script") is not None
    for tag, hits in by_tag.items():
        elements = _paired(document, tree, tag)
        for element, rule in ((elements[n], rule) for n, rule in hits if n in elements):
            if rule.property == _OFFSCREEN:
                found.offscreen.append(element)
            elif not _shows_itself(element, rule) and not (has_script and _may_appear(element)):
                found.hidden.append(element)
    return found


def in_media(sheet: str, media: str | None) -> str:
    return f"@media {media} {{\n{sheet}\n}}" if media and media != "all" else sheet


def _values(tree: etree._Element, attribute: str) -> set[str]:
    return set(tree.xpath(f"//@{attribute}", smart_strings=False))


def _matches(document: LexborHTMLParser, selector: str) -> list[Any]:
    try:
        return document.css(selector)
    except SelectolaxError:  # a browser, too, passes over a selector that it does not know
        return []


def _paired(document: LexborHTMLParser, tree: etree._Element, tag: str) -> dict[int, Any]:
    nodes = _matches(document, tag)
    apart = {e for outer in tree.iter("template", "noscript") for e in outer.iterdescendants()}
    elements = [e for e in tree.iter(tag) if e not in apart] if nodes else []
    is_same = len(nodes) == len(elements)
    return {node.mem_id: e for node, e in zip(nodes, elements, strict=True)} if is_same else {}


def _shows_itself(element: etree._Element, rule: Rule) -> bool:
    return not rule.weight[0] and rule.property in element.get("style", "").lower()


def _may_appear(element: etree._Element) -> bool:
    """A script that was not run may show a list, a row or a control. To lose one would be worse."""
    is_large = any(True for _ in islice(element.iter(), _SMALL_PART, None))
    return is_large or next(element.iter(*_REVEALED), None) is not None


@lru_cache(maxsize=256)
def _may_hide(sheet: str) -> bool:
    return bool(_MAY_HIDE.search(sheet))


@lru_cache(maxsize=256)
def _rules(sheet: str) -> list[Rule]:
    import tinycss2

    if len(sheet) > _LONGEST_SHEET:
        return []
    try:
        return list(_rules_in(tinycss2.parse_stylesheet(sheet, skip_comments=True), 0))
    except RecursionError:
        return []


def _rules_in(parsed: list[Any], depth: int) -> Iterator[Rule]:
    from tinycss2 import parse_blocks_contents, parse_rule_list, serialize

    for rule in parsed:
        if rule.type == "at-rule" and rule.content and depth < _DEEPEST:
            keyword = rule.lower_at_keyword
            if keyword == "layer" or (keyword == "media" and _applies(serialize(rule.prelude))):
                yield from _rules_in(parse_rule_list(rule.content), depth + 1)
        elif rule.type == "qualified-rule":
            words = {token.lower_value for token in rule.content if token.type == "ident"}
            if words.isdisjoint((*_HIDING, "absolute", "clip", "clip-path")):
                continue
            set_here = (d for d in parse_blocks_contents(rule.content) if d.type == "declaration")
            values = {
                d.lower_name: (serialize(d.value).strip().lower(), d.important) for d in set_here
            }
            effects = [(n, v in _HIDING[n], top) for n, (v, top) in values.items() if n in _HIDING]
            if _OUT_OF_SIGHT.search(";".join(f"{n}:{v}" for n, (v, _) in values.items())):
                effects.append((_OFFSCREEN, True, False))
            for tokens in _selectors(rule.prelude) if effects else ():
                if weighed := _weighed(tokens):
                    for name, hides, top in effects:
                        yield Rule((top, *weighed[0]), serialize(tokens), weighed[1], name, hides)


def _applies(queries: str) -> bool:
    """On a desktop's screen."""

    def holds(part: str) -> bool:
        if not (width := _WIDTH.fullmatch(part)) or width[2].count(".") > 1 or width[2] == ".":
            return part in ("", "all", "screen")
        pixels = float(width[2]) * (1 if width[3] == "px" else _EM)
        return pixels <= _WINDOW if width[1] == "min" else pixels >= _WINDOW

    each = (query.strip().removeprefix("only ") for query in queries.lower().split(","))
    return any(all(holds(part.strip()) for part in query.split(" and ")) for query in each)


def _selectors(prelude: list[Any]) -> Iterator[list[Any]]:
    commas = [n for n, token in enumerate(prelude) if token == ","]
    for before, after in zip([-1, *commas], [*commas, len(prelude)], strict=True):
        yield prelude[before + 1 : after]


def _weighed(tokens: list[Any]) -> tuple[tuple[int, int, int], frozenset[str]] | None:
    """A selector's specificity and the names that it needs; None if it selects no element."""
    ids = classes = tags = 0
    needs = set()
    for before, token in zip([None, *tokens], tokens, strict=False):
        is_name = token.type == "ident"
        if before == ":" and (token == ":" or (is_name and token.value in _OLD_PSEUDO_ELEMENTS)):
            return None
        if token.type == "hash":
            ids += 1
            needs.add(f"#{token.value}")
        elif before == "." and is_name:
            classes += 1
            needs.add(f".{token.value}")
        elif before == ":" or token.type == "[] block":
            classes += 1
        else:
            tags += is_name
    return (ids, classes, tags), frozenset(needs)
