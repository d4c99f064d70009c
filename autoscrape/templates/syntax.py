"""What a Hext template says: its rules, its columns and the headers it was made for.

Hext alone judges whether a template is valid. This reads one that it has accepted.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from types import ModuleType

from autoscrape.errors import AutoScrapeError, UsageError
from autoscrape.templates.fallbacks import ELSE

_STRING = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
_REGEX = r"/(?:\\.|[^/\\])*/"
_ARGUMENTS = rf"\((?:{_STRING}|{_REGEX}|[^()])*\)"
_TRAITS = rf"(?::[\w-]+(?:\((?:{_REGEX}|{_ARGUMENTS}|[^()])*\))?)*"
_BETWEEN_RULES = re.compile(
    rf"\s+|#[^\n]*|(?P<open>\{{)|(?P<close>\}}|</[^>]*>)|<(?P<flags>[?+]*)(?P<tag>[\w*-]+)"
    rf"(?P<traits>{_TRAITS})",
    re.DOTALL,
)
_IN_RULE = re.compile(
    rf"\s*(?:(?P<end>/?>)|(?P<source>@?[\w-]+)(?P<steps>(?::(?:{_STRING}|[\w.-]+(?:{_ARGUMENTS})?))*)"
    rf"(?:(?P<operator>=~|[=^$*]?=)(?P<value>{_STRING}|{_REGEX})[a-z]*)?(?P<flag>[?!]?))",
    re.DOTALL,
)
_STEP = re.compile(rf":({_STRING}|[\w.-]+(?:{_ARGUMENTS})?)", re.DOTALL)
_HEADERS = re.compile(r"^[ \t]*#[ \t]*headers:(.*)$", re.MULTILINE | re.IGNORECASE)
_GROUP = re.compile(r"^[ \t]*#[ \t]*group headings:(.*)\n?", re.MULTILINE | re.IGNORECASE)
_LINKS = ("href", "src", "action", "poster", "cite")


@dataclass(frozen=True)
class Clause:
    """One test or capture of a rule, such as `class="row"` or `@text:name`."""

    source: str  # an attribute, or @text, @strip-tags or @inner-html
    column: str | None  # the name it captures under
    piped: bool  # the value is changed on the way
    operator: str | None
    value: str | None  # without its quotes or slashes
    flag: str  # "?" for an optional capture, "!" for a negated test
    span: tuple[int, int]  # where it stands in the text


@dataclass(eq=False)
class Rule:
    tag: str
    traits: str
    optional: bool
    offset: int  # where in the text its clauses begin
    clauses: list[Clause] = field(default_factory=list)
    children: list["Rule"] = field(default_factory=list)
    nested: list["Rule"] = field(default_factory=list)  # those in braces, found at any depth

    def walk(self) -> Iterator["Rule"]:
        waiting = [self]
        while waiting:
            rule = waiting.pop()
            yield rule
            waiting += rule.children + rule.nested


@dataclass(frozen=True, eq=False)
class Outline:
    text: str
    roots: list[Rule]
    rules: list[Rule]  # all of them, as written
    headers: tuple[str, ...]  # "# headers: Name | City", of the table it was made for

    @property
    def clauses(self) -> list[Clause]:
        return [clause for rule in self.rules for clause in rule.clauses]

    @property
    def group(self) -> str:
        """The column for the heading that a row stands under: "# group headings: district"."""
        return said[1].strip() if (said := _GROUP.search(self.text)) else ""

    @property
    def columns(self) -> list[str]:
        names = dict.fromkeys(c.column for c in self.clauses if c.column is not None)
        names |= {self.group: None} if self.group else {}
        fallbacks = {ELSE + name for name in names}
        return [name for name in names if name not in fallbacks]

    @property
    def link_columns(self) -> list[str]:
        """The columns that only ever hold an address, as the page wrote it."""
        others = {c.column for c in self.clauses if c.piped or c.source not in _LINKS}
        return [column for column in self.columns if column not in (*others, self.group)]


def with_group(text: str, column: str) -> str:
    """The template with this column for its group headings, or with none."""
    return f"# group headings: {column}\n" * bool(column) + _GROUP.sub("", text)


def load_hext() -> ModuleType:
    try:
        import hext
    except ImportError:
        raise AutoScrapeError(
            "Templates need Hext, which is not installed. On Linux or macOS, run `pip install "
            "hext`. Hext has no Windows build: there, `autoscrape extract auto` gives the table "
            "without a template, and WSL runs templates. The saved pages need no second scrape."
        ) from None
    module: ModuleType = hext
    return module


def check(text: str, name: str = "The template") -> None:
    """Raise a UsageError that shows the place, unless Hext accepts the template."""
    try:
        load_hext().Rule(text)
    except (ValueError, RuntimeError, TypeError) as error:
        # Hext's message is itself not valid UTF-8 when it points into a letter such as “.
        said = (
            error.object.decode(errors="replace")
            if isinstance(error, UnicodeDecodeError)
            else error
        )
        raise UsageError(f"{name} is not valid Hext. {str(said).rstrip()}") from None


@lru_cache(maxsize=32)
def outline(text: str) -> Outline:
    roots: list[Rule] = []
    rules: list[Rule] = []
    inside: list[tuple[Rule | None, list[Rule]]] = [(None, roots)]  # a rule, and where its own go
    at = 0
    while token := _BETWEEN_RULES.match(text, at):
        at = token.end()
        parent, siblings = inside[-1]
        if token["open"] and parent:
            inside.append((parent, parent.nested))
        elif token["close"]:
            inside.pop()
        elif token["tag"]:
            rule = Rule(token["tag"].lower(), token["traits"], "?" in token["flags"], at)
            siblings.append(rule)
            rules.append(rule)
            while (part := _IN_RULE.match(text, at)) and not part["end"]:
                rule.clauses.append(_clause(part))
                at = part.end()
            if not part:
                break
            at = part.end()
            if part["end"] == ">":
                inside.append((rule, rule.children))
    if at < len(text):
        line = text.count("\n", 0, at) + 1
        raise UsageError(f"Cannot follow the template at line {line}: {text[at : at + 30]!r}.")
    said = _HEADERS.search(text)
    return Outline(text, roots, rules, tuple(map(str.strip, said[1].split("|"))) if said else ())


def _clause(part: re.Match[str]) -> Clause:
    steps = _STEP.findall(part["steps"])
    column = steps.pop() if steps and not part["operator"] else None
    if column and column[0] in "\"'":
        column = column[1:-1]
    value = part["value"] and part["value"][1:-1]
    return Clause(
        part["source"].lower(),
        column,
        bool(steps),
        part["operator"],
        value,
        part["flag"],
        (part.start("source"), part.end()),
    )
