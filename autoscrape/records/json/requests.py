"""Which requests may be sent again, and what of them may be stored."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from autoscrape.page.forms.submission import Request
from autoscrape.plan.secret_words import names_credential
from autoscrape.plan.secrets import MASK
from autoscrape.records.json.parameters import PATH, changed, parameters
from autoscrape.records.json.parsing import Place

_CHANGES = frozenset(
    """add approve archive assign buy cancel checkout claim clear confirm consume create delete
    dequeue destroy edit insert mark modify mutation pay pop purchase remove reserve reset save send
    set subscribe unsubscribe update upload vote""".split()  # noqa: SIM905
)
_READS = frozenset("browse fetch find get list load query read search".split())  # noqa: SIM905
_NAMES_ACTION = (
    "action",
    "cmd",
    "command",
    "method",
    "_method",
    "op",
    "operation",
    "operationName",
)
_PAGING_TOKEN = re.compile(r"page|next|skip|continuation", re.IGNORECASE)
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*"|#.*')
_MUTATION = re.compile(r"(?:^|\})[\s,]*(?:mutation|subscription)\b[\s\w]*[({@]")
_SESSION_IN_PATH = re.compile(r"(;jsessionid=|/\(S\()[^/?)]*", re.IGNORECASE)


def only_reads(request: Request) -> bool:
    """Whether nothing about a request that brought records suggests that it changes something."""
    if request.method not in ("GET", "POST"):
        return False
    found = parameters(request)
    texts = [v for at, v in found.items() if at[-1] == "query" and isinstance(v, str) and "{" in v]
    if texts:
        return not any(_MUTATION.search(_STRING_OR_COMMENT.sub("", text)) for text in texts)
    names = [str(value) for place, value in found.items() if place[-1] in _NAMES_ACTION]
    if request.method == "POST":
        if any("persistedQuery" in place for place in found):
            # Only the server has the text of such a GraphQL operation, so its name must vouch.
            return any(_READS.intersection(_words(name)) for name in names) and not any(
                _CHANGES.intersection(_words(name)) for name in names
            )
        names += urlsplit(request.url).path.rstrip("/").split("/")[-1:]
    return not any(_is_change(list(_words(name))) for name in names)


def _is_change(words: list[str]) -> bool:
    """The verb stands first or last, and "getVote" or "claimSearch" only read."""
    return bool(_CHANGES.intersection(words[:1] + words[-1:])) and _READS.isdisjoint(words)


def _words(name: str) -> Iterator[str]:
    stem = re.sub(r"\.(?:php|aspx?|ashx|json|do|action)$", "", name)
    return map(str.lower, re.findall(r"[A-Z]?[a-z]+|[A-Z]+", stem))


def is_secret(place: Place) -> bool:
    names = (str(step) for step in place[1:] if place[0] != PATH)
    return any(names_credential(name) and not _PAGING_TOKEN.search(name) for name in names)


def without_secrets(request: Request) -> Request:
    """For the index. Headers, where cookies and most tokens travel, are never stored at all."""
    found = parameters(request)
    masked = changed(request, {place: MASK for place in found if is_secret(place) and found[place]})
    url = _SESSION_IN_PATH.sub(rf"\1{MASK}", masked.url).replace("%2A" * len(MASK), MASK)
    # What is in a body that we cannot take apart is unknown.
    is_read = any(place[0] == "body" for place in found)
    return Request(request.method, url, masked.body if is_read else None, request.content_type)
