"""Cutting a page down to the elements that a template could touch.

Nearly all of Hext's time goes into parsing, and Lexbor parses many times faster. Hext skips every
node that fits no rule, so those may go, as long as the rest keep their ancestors, their text where
it is read and their siblings where they are counted.
"""

import re
from collections.abc import Iterable

from selectolax.lexbor import LexborHTMLParser, LexborNode

from autoscrape.templates.rule import Rule
from autoscrape.templates.syntax import required, sources

_NAME = re.compile(r"[a-z][a-z0-9_-]*")
_PLAIN_WORD = re.compile(r"[A-Za-z0-9_./:-]+")
_LOOKS_INSIDE = re.compile("empty|child-count")
_LOOKS_AROUND = re.compile("-child|-of-type")
_STEERING = frozenset({"type", "encoding"})
_ROWS = 10  # this many fitting elements are a list, with too little in each to be worth cutting
_LOOKAHEAD = 3  # levels of a rule's children that its selector checks


def candidates(tree: LexborHTMLParser, rules: Iterable[Rule]) -> list[LexborNode]:
    """In document order, every element that one of the rules might match."""
    selectors = ", ".join(_selector(rule) for rule in rules)
    return tree.css(f":is({selectors})") if selectors else []


def cut_down(tree: LexborHTMLParser, roots: list[Rule]) -> None:
    """Remove from the tree what can have no effect on the records."""
    if any(map(_takes_text_nodes, roots)):
        return
    whole: set[LexborNode] = set()
    kept: set[LexborNode] = set()
    counted: set[LexborNode | None] = {tree.root}  # parents whose children keep their places
    waiting = [(rule, candidates(tree, [rule])) for rule in roots]
    while waiting:
        rule, nodes = waiting.pop()
        for node in nodes:
            _add_with_ancestors(node, kept)
        if _LOOKS_AROUND.search(rule.traits):
            counted.update(node.parent for node in nodes)
        if _reads_content(rule) or (len(nodes) >= _ROWS and rule.children and not rule.searches):
            whole.update(nodes)
        elif parents := set(nodes):
            for inner in rule.children.values():
                waiting.append(
                    (inner, [n for n in candidates(tree, [inner]) if n.parent in parents])
                )
            for inner in rule.searches:
                waiting.append((inner, _below(candidates(tree, [inner]), parents)))
    shells = [tree.root] if tree.root else []
    while shells:
        shell = shells.pop()
        if shell not in whole:
            shells += _strip(shell, kept, keep_places=shell in counted)


def drop_attributes(tree: LexborHTMLParser, wanted: set[str]) -> None:
    """Remove the attributes that no rule names, but not those that steer the parser."""
    wanted = wanted | _STEERING
    for node in tree.css("*"):
        attributes = node.attrs
        for name in [name for name in attributes if name not in wanted]:
            if ":" not in name and name.islower():  # Hext has its own names for those of SVG
                del attributes[name]


def _strip(shell: LexborNode, kept: set[LexborNode], *, keep_places: bool) -> list[LexborNode]:
    """Remove the children that are not needed, and return those that are."""
    children = list(shell.iter(include_text=True))
    needed = [child for child in children if child in kept]
    for child in children:
        if child in kept:
            continue
        # To Hext, an element with no child nodes differs from one whose children do not match.
        if (keep_places and child.is_element_node) or (not needed and child is children[0]):
            while inner := child.first_child:
                inner.decompose(recursive=False)
        else:
            child.decompose(recursive=False)
    return needed


def _add_with_ancestors(node: LexborNode | None, nodes: set[LexborNode]) -> None:
    while node is not None and node not in nodes:
        nodes.add(node)
        node = node.parent


def _below(nodes: list[LexborNode], tops: set[LexborNode]) -> list[LexborNode]:
    known: dict[LexborNode | None, bool] = {None: False, **dict.fromkeys(tops, True)}
    for node in nodes:
        path, above = [], node.parent
        while above is not None and above not in known:
            path.append(above)
            above = above.parent
        known.update(dict.fromkeys(path, known[above]))
    return [node for node in nodes if known[node.parent]]


def _reads_content(rule: Rule) -> bool:
    return (
        bool(_LOOKS_INSIDE.search(rule.traits))
        or any(source[0] == "@" for source in sources(rule))
        or any(map(_takes_text_nodes, rule.inner))
    )


def _takes_text_nodes(rule: Rule) -> bool:
    """To Hext, `*` is any node, unless the rule asks for an attribute."""
    return rule.tag == "*" and not _conditions(rule)


def _selector(rule: Rule, lookahead: int = _LOOKAHEAD) -> str:
    """CSS for all that the rule matches, and perhaps more."""
    parts = [rule.tag if _NAME.fullmatch(rule.tag) else "*", *_conditions(rule)]
    if lookahead:
        needed = (c for c in rule.children.values() if not c.optional and not _takes_text_nodes(c))
        parts += dict.fromkeys(f":has(> {_selector(child, lookahead - 1)})" for child in needed)
    return "".join(parts)


def _conditions(rule: Rule) -> list[str]:
    """CSS for the attributes that the rule requires."""
    return [
        "".join(f'[{name}*="{word}"]' for word in text.split(" ") if _PLAIN_WORD.fullmatch(word))
        or f"[{name}]"
        for name, text in required(rule)
        if _NAME.fullmatch(name)
    ]
