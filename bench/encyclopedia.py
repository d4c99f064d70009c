"""The Wikispeedia articles as a web site, and the topics that are crawled on it."""

import hashlib
import json
import lzma
import re
from dataclasses import dataclass
from html import escape
from pathlib import Path

DATA = Path(__file__).parent / "topic_data"
LAYOUTS = ("inline", "list", "cards")
_MENU = ("United States", "Europe", "Science", "History", "Art", "Sport")


@dataclass(frozen=True)
class Topic:
    id: str
    part: str  # given, held out, tuning or further
    kind: str
    text: str
    category: str
    seeds: list[str]
    budget: int


def load_topics(folder: Path) -> list[Topic]:
    """Three of the data set's ten topics are held out from tuning, as are the ten further ones."""
    parts = {"given": folder / "topics.json"}
    parts |= {name: DATA / f"{name}.json" for name in ("tuning", "further")}
    listed = {part: json.loads(path.read_text()) for part, path in parts.items()}
    ids = sorted((t["id"] for t in listed["given"]), key=lambda id: _digest(id))
    return [
        Topic(
            t["id"],
            "held out" if t["id"] in ids[:9:3] else part,
            *(t[name] for name in ("kind", "topic", "category_prefix", "seeds", "budget")),
        )
        for part, topics in listed.items()
        for t in topics
    ]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


class Encyclopedia:
    """Pages show no categories, and their addresses give nothing away."""

    def __init__(self, folder: Path, layout: str = "inline") -> None:
        with lzma.open(folder / "articles.jsonl.xz", "rt", encoding="utf-8") as lines:
            self.articles = {article["title"]: article for article in map(json.loads, lines)}
        self.titles = {self.path(title): title for title in self.articles}
        self._layout = layout

    def path(self, title: str) -> str:
        return f"/wiki/{_digest(title)[:12]}"

    def is_on(self, title: str, category: str) -> bool:
        return any(f"{c}.".startswith(f"{category}.") for c in self.articles[title]["categories"])

    def html(self, title: str) -> str:
        """Links are `inline`, in a `list` after the text, or "Read more" `cards` under a menu."""
        article = self.articles[title]
        text, links, menu = escape(article["text"]), article["links"], ""
        if self._layout == "inline":
            text, links = self._with_links(text, links)
        if self._layout == "cards":
            menu = f"<nav>{' '.join(self._link(name, name) for name in _MENU)}</nav>"
            items = (f"<h3>{escape(link)}</h3>{self._link(link, 'Read more')}" for link in links)
        else:
            items = (self._link(link, link) for link in links)
        body = "".join(f"<p>{line}</p>" for line in text.split("\n"))
        rest = "".join(f"<li>{item}</li>" for item in items)
        head = f"<!doctype html><meta charset=utf-8><title>{escape(title)}</title>"
        return f"{head}{menu}<h1>{escape(title)}</h1>{body}<ul>{rest}</ul>"

    def _with_links(self, text: str, links: list[str]) -> tuple[str, list[str]]:
        """The text with a link where it first names each title, and the titles that it does not."""
        waiting = {escape(link).lower(): link for link in links}
        names = "|".join(map(re.escape, sorted(waiting, key=len, reverse=True)))

        def link(named: re.Match[str]) -> str:
            target = waiting.pop(named[0].lower(), None)
            return self._link(target, target) if target else named[0]

        text = re.sub(rf"\b(?:{names})\b", link, text, flags=re.IGNORECASE) if links else text
        return text, [link for link in links if self.path(link) not in text]

    def _link(self, title: str, words: str) -> str:
        return f'<a href="{self.path(title)}">{escape(words)}</a>'
