"""The request that a browser sends when something is pressed, worked out without a browser."""

import re
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from urllib.parse import quote

import webencodings

from autoscrape.page import native, urls
from autoscrape.page.controls import Control
from autoscrape.page.page import Element, Page

Values = Mapping[Element, str | bool]
Entry = tuple[str, str | None]  # a name and its value; None is a file field left empty

URLENCODED, MULTIPART, PLAIN = (
    "application/x-www-form-urlencoded",
    "multipart/form-data",
    "text/plain",
)
_TEXT = r"""\s*\\?(?:'([^'\\]*)\\?'|"([^"\\]*)")\s*"""
_POSTBACK = re.compile(rf"__doPostBack\({_TEXT},{_TEXT}\)")
_POSTBACK_OPTIONS = re.compile(
    rf"WebForm_PostBackOptions\({_TEXT},{_TEXT},\s*\w+\s*,{_TEXT},{_TEXT},\s*\w+\s*,\s*(\w+)"
)
_CANCELS = re.compile(r"(?:^|[;:])\s*(?:return\s*(?:false|!1)|\w+\.preventDefault\(\))")
_NEWLINE = re.compile(r"\r\n|\r|\n")
_COORDINATE = re.compile(rb'((?:^|[?&.])[xy]=|[."][xy]"\r\n\r\n)-?\d+')
_NOT_LINES = ("hidden", "checkbox", "radio", "file", "select", "textarea", *native.BUTTON_TYPES)
_ESCAPES = [
    chr(byte) if re.fullmatch(rb"[\w*.-]", bytes([byte])) else "+" if byte == 32 else f"%{byte:02X}"
    for byte in range(256)
]


@dataclass(frozen=True)
class Request:
    method: str
    url: str
    body: bytes | None = None
    content_type: str | None = None


def request_for(
    page: Page, element: Element, values: Values = MappingProxyType({})
) -> Request | None:
    """What pressing a link or button sends; for a <form>, what Enter in one of its fields sends.

    `values` holds text for inputs, and True or False for options, checkboxes and radio buttons.
    None means that the browser would send nothing, or that only a script could tell.
    """
    if element.tag == "form":
        return _on_enter(page, element, values)
    if element.tag in native.CONTROL_TAGS and native.is_disabled(element):
        return None
    href, onclick = element.get("href", "").strip(), element.get("onclick", "")
    script = f"{onclick};{href if href.lower().startswith('javascript:') else ''}"
    action = None
    if options := _POSTBACK_OPTIONS.search(script):
        target, argument, _, action = _texts(options)
        if options[9] == "true":
            return _post_back(page, target, argument, action, values)
    if call := _POSTBACK.search(script):
        target, argument = _texts(call)
        return _post_back(page, target, argument, action, values)
    if _CANCELS.search(onclick):
        return None
    if native.submits(element):
        form = native.owners(page).get(element)
        return None if form is None else _submit(page, form, element, values, action)
    is_link = element.tag in ("a", "area") and Control(page, element).url and href[0] != "#"
    url = _address(page, href) if is_link else None
    return Request("GET", url) if url else None


def same_request(ours: Request, theirs: Request) -> bool:
    """Whether two requests differ only in a multipart boundary, or where a picture was hit."""
    return _essence(ours) == _essence(theirs)


def _essence(request: Request) -> tuple[str, bytes, bytes, str]:
    kind, _, boundary = (request.content_type or "").partition("; boundary=")
    body = (request.body or b"").replace(boundary.encode(), b"")
    url = request.url.partition("#")[0].encode()
    return request.method.upper(), _without_point(url), _without_point(body), kind


def _without_point(data: bytes) -> bytes:
    return _COORDINATE.sub(rb"\1", data)


def _texts(call: re.Match[str]) -> list[str]:
    groups = call.groups()
    return [
        single or double or "" for single, double in zip(groups[::2], groups[1::2], strict=False)
    ]


def _on_enter(page: Page, form: Element, values: Values) -> Request | None:
    members = _members(page, form)
    if (button := next(filter(native.submits, members), None)) is not None:
        return request_for(page, button, values)
    lines = sum(native.control_type(member) not in _NOT_LINES for member in members)
    return _submit(page, form, None, values, None) if lines <= 1 else None


def _post_back(
    page: Page, target: str, argument: str, action: str | None, values: Values
) -> Request | None:
    """ASP.NET's script fills two hidden fields and submits, with no button and no validation."""
    named = {control.get("name"): control for control in native.owners(page)}
    if "__EVENTTARGET" not in named or "__EVENTARGUMENT" not in named:
        return None
    form = native.owners(page)[named["__EVENTTARGET"]]
    event = {named["__EVENTTARGET"]: target, named["__EVENTARGUMENT"]: argument}
    return None if form is None else _request(page, form, None, {**values, **event}, action)


def _submit(
    page: Page, form: Element, button: Element | None, values: Values, action: str | None
) -> Request | None:
    if _CANCELS.search(form.get("onsubmit", "")):
        return None
    if _setting(form, button, "novalidate") is None and _lacks_required(page, form, values):
        return None
    return _request(page, form, button, values, action)


def _request(
    page: Page, form: Element, button: Element | None, values: Values, action: str | None
) -> Request | None:
    method = (_setting(form, button, "method") or "").lower()
    action = (action or _setting(form, button, "action") or "").strip()
    url = _address(page, action) if action else page.url.partition("#")[0]
    if not url or method == "dialog":
        return None
    encoding = _encoding(*form.get("accept-charset", "").replace(",", " ").split(), page.encoding)
    entries = list(_entries(_members(page, form), button, values, encoding))
    if method != "post":
        return Request("GET", f"{url.partition('?')[0]}?{_urlencoded(entries, encoding)}")
    enctype = (_setting(form, button, "enctype") or "").lower()
    if enctype == MULTIPART:
        boundary = f"----FormBoundary{secrets.token_hex(12)}"
        body = _multipart(entries, encoding, boundary)
        return Request("POST", url, body, f"{MULTIPART}; boundary={boundary}")
    if enctype == PLAIN:
        lines = "".join(f"{name}={value or ''}\r\n" for name, value in entries)
        return Request("POST", url, _encode(lines, encoding), PLAIN)
    return Request("POST", url, _urlencoded(entries, encoding).encode(), URLENCODED)


def _setting(form: Element, button: Element | None, name: str) -> str | None:
    override = None if button is None else button.get(f"form{name}")
    return form.get(name) if override is None else override


def _members(page: Page, form: Element) -> list[Element]:
    return [control for control, owner in native.owners(page).items() if owner is form]


def _lacks_required(page: Page, form: Element, values: Values) -> bool:
    members = _members(page, form)
    required = {
        member.get("name")
        for member in members
        if "required" in member.attrib
        and "readonly" not in member.attrib
        and native.control_type(member) != "hidden"
        and not native.is_disabled(member)
    } - {None, ""}
    entries = _entries(members, None, values, webencodings.UTF8) if required else ()
    return bool(required - {name for name, value in entries if value})


def _entries(
    members: list[Element], button: Element | None, values: Values, encoding: webencodings.Encoding
) -> Iterator[Entry]:
    radios = [member for member in members if native.control_type(member) == "radio"]
    checked = {r.get("name"): r for r in radios if native.is_checked(r) and r not in values}
    checked |= {radio.get("name"): radio for radio in radios if values.get(radio)}
    for member in members:
        name, kind = member.get("name", ""), native.control_type(member)
        if (kind in native.BUTTON_TYPES and member is not button) or native.is_disabled(member):
            continue
        if kind == "image":
            yield from ((f"{name}.{axis}" if name else axis, "0") for axis in "xy")
        elif not name or (kind == "radio" and checked.get(name) is not member):
            continue
        elif kind == "select":
            yield from ((name, native.value_of(option)) for option in _chosen(member, values))
        elif kind == "file":
            yield name, None
        elif kind == "hidden" and name.lower() == "_charset_":
            yield (
                name,
                encoding.name if encoding.name.startswith("windows") else encoding.name.upper(),
            )
        elif kind != "checkbox" or values.get(member, native.is_checked(member)):
            yield name, _value(member, kind, values)
            if direction := member.get("dirname"):
                yield direction, "ltr"


def _chosen(select: Element, values: Values) -> list[Element]:
    options, now = list(select.iter("option")), set(native.chosen_options(select))
    picked = [option for option in options if values.get(option)]
    kept = picked or [option for option in options if option in now and option not in values]
    return [
        o for o in (kept if "multiple" in select.attrib else kept[-1:]) if not native.is_disabled(o)
    ]


def _value(control: Element, kind: str, values: Values) -> str:
    typed = values.get(control)
    value = typed if isinstance(typed, str) else native.value_of(control)
    if kind == "submit" and control.tag == "input" and "value" not in control.attrib:
        return "Submit"
    if kind in _NOT_LINES:
        return value
    line = _NEWLINE.sub("", value)
    return line.strip(" \t\f") if kind in ("email", "url") else line


def _encoding(*names: str) -> webencodings.Encoding:
    known = (
        webencodings.lookup(name) or webencodings.lookup(name.replace("_", "-")) for name in names
    )
    encoding = next(filter(None, known), webencodings.UTF8)
    return webencodings.UTF8 if encoding.name.startswith("utf-16") else encoding


def _encode(text: str, encoding: webencodings.Encoding) -> bytes:
    data: bytes = encoding.codec_info.encode(_NEWLINE.sub("\r\n", text), "xmlcharrefreplace")[0]
    return data


def _urlencoded(entries: list[Entry], encoding: webencodings.Encoding) -> str:
    def escaped(text: str) -> str:
        return _encode(text, encoding).decode("latin-1").translate(_ESCAPES)

    return "&".join(f"{escaped(name)}={escaped(value or '')}" for name, value in entries)


def _multipart(entries: list[Entry], encoding: webencodings.Encoding, boundary: str) -> bytes:
    parts = []
    for name, value in entries:
        safe = _NEWLINE.sub("%0D%0A", name).replace('"', "%22")
        file = '; filename=""\r\nContent-Type: application/octet-stream' if value is None else ""
        header = f'Content-Disposition: form-data; name="{safe}"{file}'
        parts.append(f"--{boundary}\r\n{header}\r\n\r\n{value or ''}\r\n")
    return _encode(f"{''.join(parts)}--{boundary}--\r\n", encoding)


def _address(page: Page, href: str) -> str | None:
    """A browser spells a link's query in the page's encoding, and the rest in UTF-8."""
    path, mark, query = href.partition("#")[0].partition("?")
    if not query.isascii():
        encoding = _encoding(page.encoding)
        query = re.sub(r"[^\0-\x7f]+", lambda run: quote(_encode(run[0], encoding)), query)
    url = urls.resolve(page.base, path + mark + query)
    return url and url.partition("#")[0]
