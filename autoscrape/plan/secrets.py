"""Keeping passwords and tokens out of everything that is stored or printed.

A secret that could be a word or a number of a record, such as "Springfield" or "2024", is hidden
only where it is named as one, as in "?password=Springfield". Any other is hidden wherever it is.
"""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from html.entities import codepoint2name
from urllib.parse import quote, unquote

from autoscrape import limits
from autoscrape.errors import AutoScrapeError
from autoscrape.page.lists.listing import listings
from autoscrape.page.page import Document, Page
from autoscrape.plan.plan import Plan
from autoscrape.plan.secret_words import is_distinctive, names_secret
from autoscrape.plan.sharing import tokens_in, typed_values
from autoscrape.text.words import clean, fold

MASK = "********"
_LOOK_BACK = 200  # characters before a value in which its name may stand
_TAG = re.compile(r"<[^<>]*>")
_NAMED = re.compile(r"((?:[\w$.-]+ ){0,2}[\w$.-]+)[]\\\"' ]*(?:[=:]|\bis\b)[\\\"' ]*$")
_IN_INPUT = re.compile(r"<input\b[^<>]*\bvalue=[\"']?$", re.IGNORECASE)
_UNSEEN_TYPE = re.compile(r"\btype=[\"']?(?:hidden|password)", re.IGNORECASE)
# Addresses are ASCII, and so is the index's JSON: no site can put one of these into either.
_STAND_IN = re.compile(r"(?<=[=/])‹(\w+)›")


@dataclass
class _Secret:
    label: str
    pattern: re.Pattern[str]
    distinctive: bool
    names: set[str] = field(default_factory=set)

    def is_at(self, match: re.Match[str]) -> bool:
        if self.distinctive:
            return True
        text, start = match.string, match.start()
        before, after = text[max(0, start - _LOOK_BACK) : start], text[match.end() :][:_LOOK_BACK]
        if after[:1].isalnum():
            return False
        if (tag := _IN_INPUT.search(before)) and after[:1] in "\"'>":
            return _UNSEEN_TYPE.search(tag[0] + after.partition(">")[0]) is not None
        named = _NAMED.search(clean(unquote(_TAG.sub(" ", before))).casefold()[-80:])
        if named is None:
            return False
        words = f" {named[1]}"
        return names_secret(words) or any(words.endswith(f" {name}") for name in self.names)


class Secrets:
    """The tokens in a plan's addresses, and the passwords that a run has typed."""

    def __init__(self, plan: Plan | None = None) -> None:
        self._secrets: dict[str, _Secret] = {}  # replaced, never changed: workers read it
        self._typed = {_word(label): value for label, value in typed_values(plan)} if plan else {}
        self._spelt: dict[str, str] = {}  # by label, the secret as an address has it
        for name, token in tokens_in(plan) if plan else ():
            self.add(unquote(token), name)
            self._spelt[self._secrets[unquote(token)].label] = token

    def add(self, value: str, label: str = "", name: str = "") -> None:
        """`label` and `name` are what the user and the site call its field."""
        if not value:
            return
        if value not in self._secrets:
            word = _word(label)
            while word in self._spelt:
                word += "_"
            self._spelt[word] = quote(value, "")
            pattern = re.compile("".join(map(_spellings, value)))
            self._secrets = self._secrets | {value: _Secret(word, pattern, is_distinctive(value))}
        secret = self._secrets[value]
        secret.names = secret.names | {fold(n) for n in (label, name.rpartition("$")[2], name) if n}

    def __len__(self) -> int:
        return len(self._secrets)

    def __contains__(self, value: str) -> bool:
        return value in self._secrets

    def hide(self, text: str) -> str:
        for secret in self._secrets.values():
            text = _replaced(secret, text, MASK)
        return text

    def hide_in(self, page: Page) -> str:
        """Its HTML. A secret that turns out to stand in records is from then on a mere word."""
        for value, secret in self._secrets.items():
            if secret.distinctive and value in page.text:
                sure = (each for each in listings(page) if each.headers or len(each.records) > 2)
                as_word = re.compile(rf"(?<![=/]){re.escape(value)}")
                rows = (row.text for listing in sure for row in listing.records)
                secret.distinctive = not any(map(as_word.search, rows))
        return self.hide(page.html)

    def hide_in_document(self, document: Document) -> Document:
        """JSON may repeat the address that it was asked at. Other files stay as they were sent."""
        if not self._secrets:
            return document
        with document.path.open("rb") as file:
            is_json = file.read(_LOOK_BACK).lstrip()[:1] in (b"{", b"[")
        if is_json and document.path.stat().st_size <= limits.PAGE_BYTES:
            text = document.path.read_bytes().decode(errors="surrogateescape")
            document.path.write_bytes(self.hide(text).encode(errors="surrogateescape"))
        return replace(document, name=self.hide(document.name))

    @contextmanager
    def unprinted(self) -> Iterator[None]:
        """Meanwhile, no log line and no error of ours shows one."""

        def hide_in_record(record: logging.LogRecord) -> bool:
            if self._secrets:
                record.msg, record.args = self.hide(record.getMessage()), None
            return True

        handlers = [*logging.getLogger("autoscrape").handlers, *logging.getLogger().handlers]
        for handler in handlers:
            handler.addFilter(hide_in_record)
        try:
            yield
        except AutoScrapeError as error:
            error.args = (self.hide(str(error)),)
            raise
        finally:
            for handler in handlers:
                handler.removeFilter(hide_in_record)

    def seal(self, text: str) -> str:
        """With a stand-in such as ‹token› for each secret in an address, which `unseal` undoes."""
        for secret in self._secrets.values():
            text = _replaced(secret, text, f"‹{secret.label}›", after=("=", "/"))
        return text

    def unseal(self, text: str) -> str:
        return _STAND_IN.sub(self._meant, text) if "‹" in text else text

    def _meant(self, stand_in: re.Match[str]) -> str:
        label = stand_in[1]
        # A run that resumes reads its addresses before it has seen the password's field.
        if label not in self._spelt and label in self._typed:
            name = re.split(r"[?&;/]", stand_in.string[: stand_in.start() - 1])[-1]
            self.add(self._typed[label], label, name)
        return self._spelt.get(label, stand_in[0])


def _replaced(secret: _Secret, text: str, by: str, after: tuple[str, ...] = ("",)) -> str:
    def replacement(match: re.Match[str]) -> str:
        return by if text.endswith(after, 0, match.start()) and secret.is_at(match) else match[0]

    return secret.pattern.sub(replacement, text)


def _word(label: str) -> str:
    return re.sub(r"\W+", "_", label).strip("_") or "secret"


def _spellings(sign: str) -> str:
    """A pattern for one character as addresses, HTML and scripts may write it."""
    if sign.isascii() and sign.isalnum():
        return sign
    code = ord(sign)
    encoded = {sign.encode(name, "ignore") for name in ("utf-8", "cp1252")} - {b""}
    # An address inside another address is escaped twice.
    forms = ["".join(f"%(?:25)*{byte:02x}" for byte in each) for each in encoded]
    forms += [f"&#0*{code};", f"&#x0*{code:x};", f"%26%23{code}%3b", rf"\\x{code:02x}"]
    forms.append(re.escape("".join(f"\\u{unit}" for unit in _utf16_units(sign))))
    if name := "apos" if sign == "'" else codepoint2name.get(code):
        forms.append(f"&(?:amp;)?{name};")
    if sign == " ":
        forms += [r"\+", "%2b"]
    return rf"(?:(?i:{'|'.join(forms)})|\\?{re.escape(sign)})"


def _utf16_units(sign: str) -> list[str]:
    return sign.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
