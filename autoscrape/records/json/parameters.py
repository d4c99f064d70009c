"""The parameters of a request, wherever it carries them, and that request with some changed."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from urllib.parse import quote, unquote_plus, urlsplit

from autoscrape.page.forms.submission import URLENCODED, Request
from autoscrape.records.json.parsing import Json, Place, value_at

# A place begins with one of these. It goes on through any JSON that a parameter holds.
QUERY, BODY, PATH = "query", "body", "path"
# Its last step may name an argument that is written in a GraphQL or SQL statement.
INLINE = "inline "
STATEMENTS = ("query", "$query", "sql")
_ARGUMENT = r'(?<![\w$"])({})(\s*:\s*|\s+)(\d+\b|"[^"]*"|null\b)'
_INLINE_NAMES = "offset|skip|page|after|first|limit|take|pageSize|perPage"
_PAGE_IN_PATH = re.compile(r"(?<=/page[/-])\d+(?=/|\.json|$)")
_DEEPEST = 8


def parameters(request: Request) -> dict[Place, Json]:
    found = dict(_leaves(_pairs(urlsplit(request.url).query), (QUERY,)))
    found |= _leaves(_body(request), (BODY,)) if request.body else {}
    if page := _PAGE_IN_PATH.search(urlsplit(request.url).path):
        found[PATH, "page"] = page[0]
    for place, text in list(found.items()):
        if place[-1] in STATEMENTS and isinstance(text, str) and _is_statement(text):
            for name, _, value in re.findall(_ARGUMENT.format(_INLINE_NAMES), text, re.IGNORECASE):
                found.setdefault((*place, INLINE + name), None if value == "null" else value)
    return found


def changed(request: Request, changes: Mapping[Place, Json]) -> Request:
    """All else stays as it was sent. None removes a parameter of the address or of a form."""
    for (where, *place), value in changes.items():
        parts = urlsplit(request.url)
        if where == PATH:
            parts = parts._replace(path=_PAGE_IN_PATH.sub(str(value), parts.path))
        elif where == QUERY:
            parts = parts._replace(query=_changed_pairs(parts.query, tuple(place), value))
        elif _is_form(request):
            request = replace(
                request, body=_changed_pairs(_text(request), (*place,), value).encode()
            )
        else:
            request = replace(
                request, body=_dumped(_put(_body(request), (*place,), value)).encode()
            )
        request = replace(request, url=parts.geturl())
    return request


def home_of(request: Request) -> str:
    """Where a further parameter belongs."""
    return BODY if request.method == "POST" and _body(request) else QUERY


def _is_statement(text: str) -> bool:
    return "{" in text or text.lstrip().upper().startswith("SELECT")


def _is_form(request: Request) -> bool:
    """jQuery calls every body a form, even one that is JSON."""
    return URLENCODED in (request.content_type or "") and _opened(_text(request)) == _text(request)


def _text(request: Request) -> str:
    return (request.body or b"").decode(errors="replace")


def _body(request: Request) -> Json:
    if _is_form(request):
        return _pairs(_text(request))
    value = _opened(_text(request))
    return {} if isinstance(value, str) else value


def _pairs(text: str) -> dict[str, str]:
    pairs = (pair.partition("=") for pair in text.split("&") if pair)
    return {unquote_plus(name): unquote_plus(value) for name, _, value in pairs}


def _opened(value: Json) -> Json:
    """The JSON that a text holds, or else the text."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _leaves(value: Json, place: Place) -> Iterator[tuple[Place, Json]]:
    value = _opened(value)
    if not isinstance(value, dict | list):
        yield place, value
    elif len(place) < _DEEPEST:
        for name, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(inner, (*place, name))


def _changed_pairs(text: str, place: Place, value: Json) -> str:
    name, pairs = str(place[0]), [pair for pair in text.split("&") if pair]
    names = [unquote_plus(pair.partition("=")[0]) for pair in pairs]
    if name not in names:
        pairs, names = [*pairs, quote(name, "$[]")], [*names, name]
    new = _put(_pairs(text).get(name, "{}" if place[1:] else ""), place[1:], value)
    return "&".join(
        f"{pair.partition('=')[0]}={quote(new, '')}" if own == name else pair
        for pair, own in zip(pairs, names, strict=True)
        if own != name or value is not None or place[1:]
    )


def _put(old: Json, place: Place, value: Json) -> Json:
    if not place:
        return str(value) if isinstance(old, str) else value
    if isinstance(old, str) and str(place[0]).startswith(INLINE):
        return _put_inline(old, str(place[0]).removeprefix(INLINE), value)
    if isinstance(old, str):
        return _dumped(_put(json.loads(old or "{}"), place, value))
    new = {} if old is None else old.copy()
    new[place[0]] = _put(value_at(old, place[:1]), place[1:], value)
    return new


def _put_inline(statement: str, name: str, value: Json) -> str:
    def written(found: re.Match[str]) -> str:
        return found[1] + found[2] + json.dumps(value)

    new, count = re.subn(_ARGUMENT.format(name), written, statement, count=1)
    if count:
        return new
    # The first page of a GraphQL connection is asked for without `after`.
    added = f"{name}: {json.dumps(value)}, "
    return re.sub(r"(?<![\w$])(?=first\s*:)", lambda _: added, statement, count=1)


def _dumped(value: Json) -> str:
    return json.dumps(value, separators=(",", ":"))
