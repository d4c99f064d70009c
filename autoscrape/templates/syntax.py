"""What a Hext template says: its rules, its columns and the headers it was made for.

Hext alone judges whether a template is valid. This reads one that it has accepted.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from types import ModuleType

from autoscrape.errors import AutoScrapeError, UsageError
from autoscrape.lazy import lazy_pattern
from autoscrape.templates.fallbacks import ELSE
from autoscrape.templates.rule import Clause, Rule
from autoscrape.text.commands import install_command

_STRING = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
_REGEX = r"/(?:\\.|[^/\\])*/"
_ARGUMENTS = rf"\((?:{_STRING}|{_REGEX}|[^()])*\)"
_TRAITS = rf"(?::[\w-]+(?:\((?:{_REGEX}|{_ARGUMENTS}|[^()])*\))?)*"
_BETWEEN_RULES = lazy_pattern(
    rf"\s+|#[^\n]*|(?P<open>\{{)|(?P<close>\}}|</[^>]*>)|<(?P<flags>[?+]*)(?P<tag>[\w*-]+)"
    rf"(?P<traits>{_TRAITS})",
    re.DOTALL,
)
_IN_RULE = lazy_pattern(
    rf"\s*(?:(?P<end>/?>)|(?P<source>@?[\w-]+)(?P<steps>(?::(?:{_STRING}|[\w.-]+(?:{_ARGUMENTS})?))*)"
    rf"(?:(?P<operator>=~|[=^$*]?=)(?P<value>{_STRING}|{_REGEX})[a-z]*)?(?P<flag>[?!]?))",
    re.DOTALL,
)
_STEP = lazy_pattern(rf":({_STRING}|[\w.-]+(?:{_ARGUMENTS})?)", re.DOTALL)
_HEADERS = re.compile(r"^[ \t]*#[ \t]*headers:(.*)$", re.MULTILINE | re.IGNORECASE)
_GROUP = re.compile(r"^[ \t]*#[ \t]*group headings:(.*)\n?", re.MULTILINE | re.IGNORECASE)
_LINKS = ("href", "src", "action", "poster", "cite")


@dataclass(frozen=True, eq=False)
class Outline:
    text: str
    roots: list[Rule]
    rules: list[Rule]  # all of them, as written
    headers: tuple[str, ...]  # "# headers: Name | City", of the table it was made for

    @property
    def captures(self) -> list[Clause]:
        return [capture for rule in self.rules for capture in rule.captures]

    @property
    def group(self) -> str:
        """The column for the heading that a row stands under: "# group headings: district"."""
        return said[1].strip() if (said := _GROUP.search(self.text)) else ""

    @property
    def columns(self) -> list[str]:
        names = dict.fromkeys(capture.column for capture in self.captures)
        names |= {self.group: None} if self.group else {}
        fallbacks = {ELSE + name for name in names}
        return [name for name in names if name not in fallbacks]

    @property
    def link_columns(self) -> list[str]:
        """The columns that only ever hold an address, as the page wrote it."""
        others = {c.column for c in self.captures if c.pipes or c.source not in _LINKS}
        return [column for column in self.columns if column not in (*others, self.group)]


def with_group(text: str, column: str) -> str:
    """The template with this column for its group headings, or with none."""
    return f"# group headings: {column}\n" * bool(column) + _GROUP.sub("", text)


def load_hext() -> ModuleType:
    try:
        import hext
    except ImportError:
        raise AutoScrapeError(
            "Templates need Hext, which is not installed. On Linux or macOS, run "
            f"`{install_command('hext')}`. Hext has no Windows build: there, "
            "`autoscrape extract auto` gives the table "
            "without a template, and WSL runs templates. The saved pages need no second scrape."
        ) from None
    module: ModuleType = hext
    return module


def has_hext() -> bool:
    try:
        return bool(load_hext())
    except AutoScrapeError:
        return False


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
    inside: list[tuple[Rule, bool]] = []  # each open rule, and whether we are within its braces
    at = 0
    while token := _BETWEEN_RULES.match(text, at):
        at = token.end()
        if token["open"] and inside:
            inside.append((inside[-1][0], True))
        elif token["close"]:
            inside.pop()
        elif token["tag"]:
            traits = [token["traits"]] if token["traits"] else []
            rule = Rule(token["tag"].lower(), traits, "?" in token["flags"], offset=at)
            rules.append(rule)
            parent, braced = inside[-1] if inside else (None, False)
            if parent and not braced:
                parent.children[len(parent.children)] = rule
            else:
                (parent.searches if parent else roots).append(rule)
            while (part := _IN_RULE.match(text, at)) and not part["end"]:
                _add(part, rule)
                at = part.end()
            if not part:
                break
            at = part.end()
            if part["end"] == ">":
                inside.append((rule, False))
    if at < len(text):
        line = text.count("\n", 0, at) + 1
        raise UsageError(f"Cannot follow the template at line {line}: {text[at : at + 30]!r}.")
    said = _HEADERS.search(text)
    return Outline(text, roots, rules, tuple(map(str.strip, said[1].split("|"))) if said else ())


def _add(part: re.Match[str], rule: Rule) -> None:
    steps = _STEP.findall(part["steps"])
    if part["operator"] or not steps:
        rule.tests.append(part[0].strip())
        return
    column = steps[-1][1:-1] if steps[-1][0] in "\"'" else steps[-1]
    pipes, span = "".join(f":{step}" for step in steps[:-1]), (part.start("source"), part.end())
    rule.captures.append(Clause(column, part["source"].lower(), pipes, not part["flag"], span))


def sources(rule: Rule) -> set[str]:
    """The attributes, and the likes of @text, that the rule tests or captures."""
    return {test["source"].lower() for test in _tests(rule)} | {c.source for c in rule.captures}


def compared(rule: Rule, *, negated: bool = True) -> list[str]:
    """The sources that it compares with a value. `negated` includes those that must differ."""
    tests = (test for test in _tests(rule) if test["operator"] and (negated or not test["flag"]))
    return [test["source"].lower() for test in tests]


def required(rule: Rule) -> list[tuple[str, str]]:
    """Each source that a matching element must have, with any text that must be in it."""
    found = [(capture.source, "") for capture in rule.captures if capture.required]
    for test in (test for test in _tests(rule) if not test["flag"]):
        plain = test["operator"] not in (None, "=~") and not test["steps"]
        found.append((test["source"].lower(), test["value"][1:-1] if plain else ""))
    return found


def _tests(rule: Rule) -> list[re.Match[str]]:
    """Its tests, less the traits, each split into its parts."""
    return list(filter(None, map(_IN_RULE.fullmatch, rule.tests)))
