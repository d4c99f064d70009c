"""The Hext syntax tree, and how it is written. syntax.py reads one; the builder makes one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

NUMBER = "as-number"  # the attribute by which a traced rule reports the elements it matched
RECORD = "as-record"  # the name under which it reports a record's own elements
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
_TWO_CLASSES = re.compile(r'class="([^"]*)" class="([^"]*)"(?!!)')
_LINE = 100


@dataclass(frozen=True)
class Clause:
    """A capture that fills a column, such as `@text:name` or `href:link?`."""

    column: str
    source: str = "@text"  # or @inner-html, @strip-tags or an attribute
    pipes: str = ""  # what changes the value on the way, such as ":trim"
    required: bool = False  # an element without the attribute does not match
    span: tuple[int, int] = (0, 0)  # where it stands, in a template that was read

    def __str__(self) -> str:
        name = self.column if is_name(self.column) else _quote(self.column)
        optional = not (self.required or self.source.startswith("@"))
        return f"{self.source}{self.pipes}:{name}{'?' * optional}"


@dataclass(eq=False)
class Rule:
    """What one element must be like, what is taken from it, and the rules for those inside it."""

    tag: str
    tests: list[str] = field(default_factory=list)  # such as ':nth-child(2)' and 'class="row"'
    optional: bool = False
    captures: list[Clause] = field(default_factory=list)
    children: dict[int, "Rule"] = field(default_factory=dict)  # written in the order of the keys
    searches: list["Rule"] = field(default_factory=list)  # in braces: looked for at any depth
    after: list[Clause] = field(default_factory=list)  # captures of the bare text that follows it
    offset: int = 0  # where its tag and traits end, in a template that was read

    @property
    def traits(self) -> str:
        """The tests that are joined to the tag."""
        return "".join(test for test in self.tests if test.startswith(":"))

    @property
    def inner(self) -> list["Rule"]:
        return [*self.children.values(), *self.searches]

    def child(self, position: int, tag: str, test: str) -> "Rule":
        """The rule for a child, which all the columns inside that child share."""
        return self.children.setdefault(position, Rule(tag, [test], optional=True))

    def walk(self) -> Iterator["Rule"]:
        yield self
        for inner in self.inner:
            yield from inner.walk()


def write(rules: Sequence[Rule], traced: bool = False) -> str:
    """Hext source. Traced, it captures the numbers of elements instead of their values."""
    own = [f"{NUMBER}:{RECORD}"] if traced else []
    return "".join(f"{line}\n" for rule in rules for line in _lines(rule, traced, own))


def _lines(rule: Rule, traced: bool, extra: Sequence[str] = ()) -> Iterator[str]:
    tag = rule.tag if is_name(rule.tag) else "*"
    tests = " ".join(test for test in rule.tests if not test.startswith(":"))
    tests = _TWO_CLASSES.sub(r'class="\1 \2"', tests)
    start = f"<{'?' * rule.optional}{tag}{rule.traits} {tests}".rstrip()
    numbers = [Clause(c.column, NUMBER) for c in rule.captures + rule.after]
    parts = [start, *map(str, numbers if traced else rule.captures), *extra]
    whole = " ".join(parts)
    *head, last = [whole] if len(whole) < _LINE else [start, *(f"    {p}" for p in parts[1:])]
    inside = [line for search in rule.searches for line in _braced(list(_lines(search, traced)))]
    for position in sorted(rule.children):
        inside += _lines(rule.children[position], traced)
    yield from head
    if inside:
        yield from (f"{last}>", *(f"  {line}" for line in inside), f"</{tag}>")
    else:
        yield f"{last} />"
    if rule.after:  # to Hext, "*" is any node
        text = Rule("*", optional=rule.optional, captures=[] if traced else rule.after)
        yield from _lines(text, traced)


def _braced(lines: list[str]) -> list[str]:
    joined = f"{{ {' '.join(line.strip() for line in lines)} }}"
    return [joined] if len(joined) < _LINE else ["{", *(f"  {line}" for line in lines), "}"]


def is_name(text: str) -> bool:
    """Whether Hext takes this, unquoted, as a tag, an attribute or a column."""
    return _NAME.fullmatch(text) is not None


def is_quotable(text: str) -> bool:
    """Hext's strings have no escapes."""
    return text.isprintable() and "\\" not in text and not ('"' in text and "'" in text)


def _quote(text: str) -> str:
    return f"'{text}'" if '"' in text else f'"{text}"'


def equals(source: str, text: str) -> str:
    return f"{source}=={_quote(text)}" if is_quotable(text) else f"{source}=~/^{literal(text)}$/"


def starts(source: str, text: str) -> str:
    return f"{source}^={_quote(text)}" if is_quotable(text) else f"{source}=~/^{literal(text)}/"


def literal(text: str) -> str:
    """A regex for exactly this text. Hext's regexes read bytes."""
    return "".join(map(_escaped, text))


def _escaped(letter: str) -> str:
    if letter == "\\" or not letter.isprintable():
        return "".join(f"\\x{byte:02x}" for byte in letter.encode())
    return f"\\{letter}" if letter in "/.^$*+?()[]{}|" else letter
