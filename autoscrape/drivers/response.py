"""What a server sent, and whether it is a page or a document: judged by content, not by name."""

import re
import string
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from email.message import Message
from pathlib import Path
from typing import IO
from urllib.parse import quote, unquote, urlsplit

import filetype
from w3lib.encoding import html_body_declared_encoding, html_to_unicode, http_content_type_encoding

from autoscrape import limits
from autoscrape.drivers.faults import too_large
from autoscrape.drivers.flow import Flow
from autoscrape.page.forms.submission import Request
from autoscrape.page.markup import as_dom
from autoscrape.page.page import Document, Page
from autoscrape.page.reply import Reply

REDIRECTS = (301, 302, 303, 307, 308)
_OPENS_AS_HTML = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.I)
_OPENS_WITH_TAG = re.compile(rb"(\xef\xbb\xbf)?\s*<")
_HEAD_BYTES = 2048


class Body:
    """Bytes as they arrive: a page stays in memory, a document goes to disk."""

    def __init__(self, headers: dict[str, str], scratch: Path) -> None:
        self._headers = headers
        self._scratch = scratch
        self._judged = False
        self._file: IO[bytes] | None = None
        self.size = 0
        self.flow = Flow()
        self.data = bytearray()
        self.path: Path | None = None

    def write(self, chunk: bytes) -> None:
        self.size += len(chunk)
        self.flow.note(self.size)
        if self._file:
            self._file.write(chunk)
        else:
            self.data += chunk
            if not self._judged and self.size >= _HEAD_BYTES:
                self._judge()
        most = limits.DOWNLOAD_BYTES if self.path else limits.PAGE_BYTES
        promised = self._headers.get("content-length", "") if self._judged else ""
        if self.size > most or (promised.isdecimal() and int(promised) > most):
            self.discard()
            raise too_large("download" if self.path else "page", most)

    @property
    def is_short(self) -> bool:
        """Whether less has come than was promised. A packed reply promises its packed size."""
        promised = self._headers.get("content-length", "")
        as_sent = self._headers.keys().isdisjoint(("content-encoding", "transfer-encoding"))
        return as_sent and promised.isdecimal() and self.size < int(promised)

    def close(self) -> None:
        if not self._judged:
            self._judge()
        if self._file:
            self._file.close()

    def discard(self) -> None:
        if self._file and self.path:
            self._file.close()
            self.path.unlink(missing_ok=True)

    def _judge(self) -> None:
        self._judged = True
        if not _is_page(self._headers, bytes(self.data[:_HEAD_BYTES])):
            self._file = tempfile.NamedTemporaryFile(dir=self._scratch, delete=False)  # noqa: SIM115
            self.path = Path(self._file.name)
            self._file.write(self.data)
            self.data.clear()


def by_name(headers: Iterable[tuple[str, str]]) -> dict[str, str]:
    """With names in lower case, and without cookies, which belong to the visitor and not a page."""
    return {name.lower(): value for name, value in headers if name.lower() != "set-cookie"}


def header_text(name: str, value: bytes) -> str:
    """As a browser reads it. An address keeps its very bytes, whichever encoding they are in."""
    if name == "location":
        return quote(value, safe=f"{string.punctuation} \t")
    try:
        return value.decode()
    except UnicodeDecodeError:
        return value.decode("cp1252", "replace")


def _likely_encoding(data: bytes) -> str:
    """Text in an older encoding is seldom valid as UTF-8. Plain ASCII is read as browsers do."""
    text = data.decode(errors="replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return "utf-8" if text.count("\ufffd") * 3 < beyond_ascii else "cp1252"


def _is_page(headers: dict[str, str], head: bytes) -> bool:
    kind = headers.get("content-type", "").lower()
    attached = headers.get("content-disposition", "").lower().startswith("attachment")
    if _OPENS_AS_HTML.match(head):
        # Spreadsheets are often HTML tables in disguise, but a PDF never is.
        return not attached or "pdf" in kind
    if attached:
        return False
    if _OPENS_WITH_TAG.match(head):
        return not kind or "html" in kind or "pdf" in kind
    return not head or ("html" in kind and not filetype.guess(head))


@dataclass(frozen=True)
class Response:
    url: str  # after redirects
    status: int
    headers: dict[str, str]  # names in lower case
    body: Body
    sets_cookie: bool = False  # known only over HTTP

    def content(self) -> bytes:
        return self.body.path.read_bytes() if self.body.path else bytes(self.body.data)

    def text(self) -> str:
        return html_to_unicode(self.headers.get("content-type"), self.content())[1]

    def unstated_encoding(self) -> str | None:
        """The likely encoding of a page that states none."""
        data = self.content()
        stated = http_content_type_encoding(self.headers.get("content-type"))
        return None if stated or html_body_declared_encoding(data) else _likely_encoding(data)

    def reply(self, request: Request, via: str) -> Reply:
        if self.body.size > limits.PAGE_BYTES:
            self.body.discard()
            raise too_large("reply", limits.PAGE_BYTES)
        reply = Reply(request, self.content(), via, self.status, self.headers)
        self.body.discard()
        return reply

    def document(self, via: str) -> Document | None:
        if not self.body.path or self.status >= 300:
            return None
        disposition = Message()
        disposition["content-disposition"] = self.headers.get("content-disposition", "")
        name = disposition.get_filename() or unquote(urlsplit(self.url).path.rpartition("/")[2])
        return Document(self.url, name or "document", self.body.path, via)

    def page(self, via: str) -> Page:
        """For a document, a blank page that carries it."""
        if self.body.path:
            document = self.document(via)
            documents = (document,) if document else ()
            return Page(self.url, "", "", via, self.status, self.headers, documents=documents)
        likely = self.unstated_encoding()
        kind = f"text/html; charset={likely}" if likely else self.headers.get("content-type")
        encoding, markup = html_to_unicode(kind, self.content())
        dom = as_dom(markup)
        page = ServedPage(
            self.url, dom, dom, via, self.status, self.headers, encoding, sent=markup, response=self
        )
        page.tree  # noqa: B018 (a page that is nested too deeply is refused here, as it arrives)
        return page


@dataclass(eq=False)
class ServedPage(Page):
    """A page with the bytes behind it, from which a browser can show it with no new request."""

    response: Response | None = None


def response_behind(page: Page) -> Response | None:
    return page.response if isinstance(page, ServedPage) else None
