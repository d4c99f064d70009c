"""What was learned about a forum, as a file that a person can read and edit."""

import json
import re
import tomllib
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from autoscrape.errors import UsageError
from autoscrape.forum.reading.patterns import local
from autoscrape.lazy import lazy
from autoscrape.plan.checks import web_address
from autoscrape.plan.typed import read_settings
from autoscrape.text.messages import quoted

_LISTS = {
    "entry": "Where the crawl starts.",
    "boards": "Links to boards. Each pattern is a regular expression for a whole path and query.",
    "threads": "Links to the first page of a thread.",
    "pages": "Links to the further pages of a board or thread.",
    "skip": "Links never to follow. These may match any part of a path and query.",
}
_LEARNED = """While `boards` and `threads` are as learned, a listed link that matches neither is
tried too. Once you edit them, only what they match is fetched."""


@dataclass(frozen=True)
class ForumPlan:
    entry: tuple[str, ...]
    boards: tuple[str, ...] = ()
    threads: tuple[str, ...] = ()
    pages: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    learned: str = ""  # the `seal` of the patterns as they were learned
    learned_from: str = ""

    @lazy
    def seal(self) -> str:
        return sha256(json.dumps([self.boards, self.threads]).encode()).hexdigest()[:8]

    @property
    def edited(self) -> bool:
        return self.learned != self.seal

    def is_board(self, url: str) -> bool:
        return _matches(self.boards, url)

    def is_thread(self, url: str) -> bool:
        return _matches(self.threads, url)

    def is_page(self, url: str) -> bool:
        return _matches(self.pages, url)

    def skips(self, url: str) -> bool:
        return any(re.search(pattern, local(url)) for pattern in self.skip)

    def toml(self) -> str:
        parts = ["# What AutoScrape learned about this forum. Delete the file to learn it anew.\n"]
        for name, meaning in _LISTS.items():
            items = "".join(f"\n    {_string(item)}," for item in getattr(self, name))
            parts.append(f"# {meaning}\n{name} = [{items}{items and chr(10)}]\n")
        comment = "".join(f"# {line}\n" for line in _LEARNED.split("\n"))
        about = f"learned = {_string(self.learned)}\nlearned_from = {_string(self.learned_from)}\n"
        return "\n".join([*parts, comment + about])


def load_forum_plan(path: Path) -> ForumPlan:
    text = read_settings(path, "a plan")
    try:
        given = {key.lower(): value for key, value in tomllib.loads(text).items()}
    except (ValueError, RecursionError) as error:
        raise UsageError(
            f"{path} is not TOML: {error}. Put patterns in single quotation marks."
        ) from None
    if unknown := given.keys() - {*_LISTS, "learned", "learned_from"}:
        raise UsageError(
            f"{path} has no use for {quoted(sorted(unknown))}. It takes {quoted(_LISTS)}."
        )
    lists = {name: _strings(path, name, given.get(name, [])) for name in _LISTS}
    entry = tuple(map(web_address, lists.pop("entry")))
    if not entry or not lists["threads"]:
        raise UsageError(f'{path} needs an "entry" and a pattern for "threads". Add them.')
    for name, patterns in lists.items():
        for pattern in patterns:
            try:
                re.compile(pattern)
            except (re.error, RecursionError, OverflowError) as error:
                raise UsageError(
                    f"{path}: '{pattern[:200]}' in \"{name}\" is not a regular expression: {error}."
                ) from None
    learned, learned_from = (str(given.get(name, "")) for name in ("learned", "learned_from"))
    return ForumPlan(entry, **lists, learned=learned, learned_from=learned_from)


def _strings(path: Path, name: str, value: Any) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) and item for item in items):
        raise UsageError(f'{path}: "{name}" is a list of texts, each in quotation marks.')
    return tuple(items)


def _matches(patterns: tuple[str, ...], url: str) -> bool:
    path = local(url)
    return any(re.fullmatch(pattern, path) for pattern in patterns)


def _string(text: str) -> str:
    """In single quotation marks, a pattern's backslashes need no doubling."""
    return f"'{text}'" if "'" not in text and text.isprintable() else json.dumps(text)
