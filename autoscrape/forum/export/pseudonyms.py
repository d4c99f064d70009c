"""Keyed hashes in the place of names and addresses, in fields and wherever text mentions them.

A bare hash could be undone by hashing guesses; without the secret, a keyed one cannot.
"""

import hmac
import html
import re
from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import unquote

from autoscrape.forum.export.collecting import PlacedPost
from autoscrape.forum.export.threads import Board, Thread
from autoscrape.forum.reading.post import Value
from autoscrape.page import urls
from autoscrape.values.date_words import UNSPACED
from autoscrape.values.dates import find_date

_NOBODY = re.compile(
    r"\W*(?:guest|unknown|nobody|hidden|unregistered|deleted|removed|gast|unbekannt|invité|ospite"
    r"|anon(?:ym(?:ous|e|er|us|t)?|im(?:o|a|owy)?|iem)?\d*"
    r"|invitado|anónimo|anônimo|convidado|gość|гость|аноним\w*|inconnu|匿名|游客"
    r"|(?:deleted|removed|former|anonymous|guest|unknown) (?:user|member|account|profile)"
    r"|(?:user|account|profile) (?:deleted|removed)|(?:profil|utilisateur|membre) supprimé"
    r"|(?:gelöschte[rs]|ehemalige[rs]) (?:benutzer|nutzer|mitglied|user))\W*",
    re.IGNORECASE,
)
_WORD = re.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_ADDRESS = re.compile(
    r"(?:https?://|www\.)[^\s<>\"']*[^\s<>\"'.,;:!?)\]]|(?<![\w/])\.{0,2}/[^\s<>\"']*[\w/]"
    r"|(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"
)
_HANDLE = re.compile(r"(?<![\w.])@(?!user-[0-9a-f]{16})([^\W\d_][\w.-]*\w)")
_LINKING = re.compile(r"""\b(href|src|srcset|data-[\w-]+|style|onclick)=("[^"]*"|'[^']*')""")
# In lower case these are words, even where somebody is called Will or Max.
_ALSO_WORDS = frozenset(
    """will may max mark bill art hope joy rob pat sue don can man one you the and not just me new
    good help test user admin red blue sun star der die das ich les des par""".split()  # noqa: SIM905
)
_IMPERSONAL = ("xsd:integer", "xsd:date", "xsd:dateTime")


def is_nobody(name: str, others: Iterable[str] = ()) -> bool:
    """Guests and deleted accounts share a name without being one person."""
    return bool(_NOBODY.fullmatch(name)) or name.casefold() in map(str.casefold, others)


class Pseudonyms:
    def __init__(self, secret: bytes, people: Iterable[str], profiles: set[str]) -> None:
        self.names: dict[str, str] = {}  # those given out, by the real one
        self.addresses: dict[str, str] = {}
        self._secret = secret
        self._profiles = profiles
        self._people = set(people)
        # A forum has too many names for one regular expression; they are looked up by word.
        self._spellings = {_words(name): name for name in sorted(self._people, reverse=True)}
        self._lengths: dict[str, set[int]] = {}
        for words in filter(None, self._spellings):
            self._lengths.setdefault(words[0], set()).add(len(words))
        self._wordless = [name for name in self._people if not _words(name) and len(name) > 1]
        self._thread: tuple[Thread, Thread] | None = None

    def name(self, name: str) -> str:
        if name not in self.names:
            self.names[name] = f"user-{self._hash('name', name)[:16]}"
        return self.names[name]

    def address(self, url: str) -> str:
        if url not in self.addresses:
            self.addresses[url] = f"urn:pseudonym:{self._hash('address', url)[:32]}"
        return self.addresses[url]

    def entry(self, entry: PlacedPost) -> PlacedPost:
        post, site = entry.post, entry.site
        if not self._thread or self._thread[0] is not entry.thread:
            self._thread = (entry.thread, self._hidden_thread(entry.thread, site))
        hidden = replace(
            post,
            text=self.text(post.text, site),
            author=post.author and self.name(post.author),
            author_url=post.author_url and self.address(post.author_url),
            url=post.url and self.address(post.url),
            when=post.when and replace(post.when, text=self._date_text(post.when.text)),
            more=self._values(post.more, site),
        )
        return replace(
            entry,
            post=hidden,
            thread=self._thread[1],
            site=site and self.address(site),
            parent_url=entry.parent_url and self.address(entry.parent_url),
        )

    def text(self, text: str, site: str) -> str:
        """Known names, @handles, e-mail addresses, and links to this site or that hold a name."""
        parts, at = [], 0
        for found in _ADDRESS.finditer(text):
            if self._is_telling(found[0], site):
                parts += [self._without_names(text[at : found.start()]), self.address(found[0])]
                at = found.end()
        return "".join([*parts, self._without_names(text[at:])])

    def _hash(self, kind: str, value: str) -> str:
        return hmac.digest(self._secret, f"{kind} {value}".encode(errors="replace"), "sha256").hex()

    def _hidden_thread(self, thread: Thread, site: str) -> Thread:
        boards = tuple(Board(self.address(b.url), self.text(b.title, site)) for b in thread.boards)
        title, more = self.text(thread.title, site), self._values(thread.more, site)
        return Thread(thread.url and self.address(thread.url), title, boards, more)

    def _date_text(self, text: str) -> str:
        """A configured date may come with its whole line: "by Ann on 3 May". May stays a month."""
        date = find_date(text[:200])
        start, end = (date.start, date.end) if date else (0, 0)
        return self._without_names(text[:start]) + text[start:end] + self._without_names(text[end:])

    def _values(self, values: dict[str, Value], site: str) -> dict[str, Value]:
        return {name: replace(v, text=self._value(v, site)) for name, v in values.items()}

    def _value(self, value: Value, site: str) -> str:
        if value.type == "id":
            return self.address(value.text)
        if value.type == "rdf:HTML":
            unlinked = _LINKING.sub(lambda m: f'{m[1]}="{self.address(m[2][1:-1])}"', value.text)
            parts = re.split(r"(</?\w+|&(?:amp|lt|gt|quot);|urn:pseudonym:\w+)", unlinked)
            return "".join(x if n % 2 else self.text(x, site) for n, x in enumerate(parts))
        return value.text if value.type in _IMPERSONAL else self.text(value.text, site)

    def _is_telling(self, address: str, site: str) -> bool:
        path = "/" + address.split("/", 3)[-1]
        if {address, path} & self._profiles or ("@" in address and "/" not in address):
            return True
        if site and urls.hostname(site).removeprefix("www.") in address.lower():
            return True
        plain = html.unescape(unquote(address))
        return self._replace_names(plain, note=False) != plain

    def _without_names(self, text: str) -> str:
        text = self._replace_names(text, note=True)
        for name in self._wordless:
            text = text.replace(name, self.name(name)) if name in text else text
        return _HANDLE.sub(lambda handle: f"@{self.name(handle[1])}", text) if "@" in text else text

    def _replace_names(self, text: str, *, note: bool) -> str:
        if self._lengths.keys().isdisjoint(_words(text)):
            return text
        words = list(_WORD.finditer(text))
        folded = [word[0].casefold() for word in words]
        parts, at, number = [], 0, 0
        while number < len(words):
            for length in sorted(self._lengths.get(folded[number], ()), reverse=True):
                run = tuple(folded[number : number + length])
                name = self._spellings.get(run)
                start, end = words[number].start(), words[number + len(run) - 1].end()
                if name and self._is_mention(text, start, end, name):
                    written = text[start:end]
                    person = written if written in self._people else name
                    parts += [text[at:start], self.name(person) if note else ""]
                    at, number = end, number + len(run) - 1
                    break
            number += 1
        return "".join([*parts, text[at:]])

    def _is_mention(self, text: str, start: int, end: int, name: str) -> bool:
        written = text[start:end]
        if written in self._people or text[start - 1 : start] == "@":
            return True
        if len(written) < 3:
            return name in text[max(start - len(name), 0) : end + len(name)]
        return written not in _ALSO_WORDS


def _words(text: str) -> tuple[str, ...]:
    return tuple(map(str.casefold, _WORD.findall(text)))
